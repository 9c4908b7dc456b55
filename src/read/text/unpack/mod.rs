//! Compressed files and archives, which are told by their first bytes and unpacked in memory.

#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "archives")]
mod members;

use crate::read::text::input::Input;
use crate::{Context, Error, Result};
#[cfg(feature = "archives")]
use archive::open;

/// A graph may be compressed inside an archive that is compressed itself. The limit stops an archive
/// that contains itself from being unpacked for ever.
const MAX_LAYERS: usize = 4;

/// A tar archive is made of blocks of this size, and ends with two that are empty.
const TAR_BLOCK: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Gzip,
    Bzip2,
    Zip,
    Tar,
}

impl Container {
    fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', ..] => Some(Self::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => is_tar(head).then_some(Self::Tar),
        }
    }

    fn name(self) -> &'static str {
        ["gzip", "bzip2", "zip", "tar"][self as usize]
    }
}

/// The oldest tar archives have no signature, but every header holds the sum of its bytes in octal.
fn is_tar(head: &[u8]) -> bool {
    const CHECKSUM: std::ops::Range<usize> = 148..156;
    let Some(header) = head.first_chunk::<TAR_BLOCK>().filter(|header| header.contains(&0)) else {
        return false;
    };
    let byte = |at| u32::from(if CHECKSUM.contains(&at) { b' ' } else { header[at] });
    let stated = String::from_utf8_lossy(&header[CHECKSUM]);
    u32::from_str_radix(stated.trim_matches([' ', '\0']), 8)
        == Ok((0..header.len()).map(byte).sum())
}

/// What is inside all the layers of `input`. In an archive, that is `member` or the one graph file.
pub(crate) fn unpacked(
    mut input: Input,
    mut member: Option<&str>,
    context: &Context,
) -> Result<Input> {
    for _ in 0..=MAX_LAYERS {
        let Some(packing) = Container::of(&input.head) else {
            return match member {
                Some(_) => Err(no_archive()),
                None => Ok(input),
            };
        };
        let is_archive = matches!(packing, Container::Zip | Container::Tar);
        let warning = input.warning.take();
        input = open(packing, input, member.take_if(|_| is_archive), context)?;
        input.warning = input.warning.or(warning);
    }
    Err(Error::limit(format!("it is packed in more than {MAX_LAYERS} layers")))
}

pub(crate) fn no_archive() -> Error {
    Error::input("`Source::member` needs a zip or tar archive")
}

#[cfg(not(feature = "archives"))]
fn open(packing: Container, _: Input, _: Option<&str>, _: &Context) -> Result<Input> {
    let name = packing.name();
    Err(Error::input(format!(
        "it is a {name} file: unpack it, or build matwalk with its \"archives\" feature"
    )))
}
