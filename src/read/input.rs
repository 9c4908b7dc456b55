//! From bytes to text: encodings, line ends, and files that are not text at all.

use crate::graph::board::limits;
use crate::{Error, Options, Result};
use std::io::{self, Read};
use std::{fs::File, path::Path};

/// What progress reports call all reading.
pub(super) const STAGE: &str = "reading";

/// Places in the text are kept in 32 bits.
const MAX_BYTES: usize = 4_000_000_000;

/// Enough to tell a stream of graphs, or a file that is no text, before the rest is read.
pub(super) const HEAD_BYTES: usize = 1 << 16;

/// The first bytes of files that people pass by mistake.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"\x1f\x8b", "it is compressed: pipe it through gzip -dc, and read -"),
    (b"\xfd7zXZ", "it is compressed: pipe it through xz -dc, and read -"),
    (b"\x28\xb5\x2f\xfd", "it is compressed: pipe it through zstd -dc, and read -"),
    (b"BZh91AY", "it is compressed: pipe it through bzip2 -dc, and read -"),
    (b"PK\x03\x04", "it is a workbook or a zip archive: save it as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "it is a workbook: save it as CSV"),
    (b"\x93NUMPY", "it is a binary array: save it with numpy.savetxt"),
];

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// The text of a file, or of standard input for `-`, as matwalk's own readers see it.
///
/// It may be in UTF-8, UTF-16 or Windows-1252, and its lines come back ended by `\n`. A text past the
/// memory limit of `options` is refused.
pub fn read_text(path: impl AsRef<Path>, options: &Options) -> Result<String> {
    let read = |(mut reader, size): Opened| text(head(&mut reader)?, &mut reader, size, options);
    let (text, _guessed_encoding) =
        open(path.as_ref()).and_then(read).map_err(|error| error.at(name(path.as_ref())))?;
    Ok(text)
}

/// A reader, and its size if that is known.
pub(super) type Opened = (Box<dyn Read + Send>, u64);

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Opened> {
    if path == Path::new("-") { Ok((Box::new(io::stdin()), 0)) } else { open_file(path) }
}

pub(super) fn open_file(path: &Path) -> Result<Opened> {
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    Ok((Box::new(file), size))
}

/// What messages call the input that [`open`] opens.
pub(super) fn name(path: &Path) -> String {
    if path == Path::new("-") {
        return "standard input".into();
    }
    path.to_string_lossy().replace(char::is_control, "?")
}

pub(super) fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => Error::limit("it is larger than the free memory"),
        _ => Error::input(format!("cannot read it: {error}")),
    }
}

/// The first [`HEAD_BYTES`], or all if there are fewer.
pub(super) fn head(reader: &mut dyn Read) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    reader.take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
    Ok(head)
}

fn admit(size: u64, options: &Options) -> Result<()> {
    if size > MAX_BYTES as u64 {
        return Err(Error::limit(format!("it is past the limit of {MAX_BYTES} bytes")));
    }
    limits::admit_bytes(size as f64, "its text", options)
}

/// Reads on from the `head` of about `size` bytes. A guessed encoding comes with a warning.
pub(super) fn text(
    head: Vec<u8>,
    reader: &mut dyn Read,
    size: u64,
    options: &Options,
) -> Result<(String, Option<String>)> {
    let (encoding, mut bytes) = (encoding(&head)?, head);
    let mut asked = HEAD_BYTES;
    while bytes.len() == asked {
        asked = if size >= asked as u64 { size as usize + 1 } else { asked + asked / 2 };
        admit(asked as u64, options)?;
        let more = asked - bytes.len();
        bytes.reserve_exact(more);
        reader.take(more as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    let (text, warning) = match encoding {
        Encoding::Utf16(unit) => (utf16(&bytes, unit)?, None),
        Encoding::Bytes => match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let warning = "it is not UTF-8, and was read as Windows-1252";
                (error.as_bytes().iter().copied().map(windows_1252).collect(), Some(warning.into()))
            }
        },
    };
    admit(text.len() as u64, options)?;
    Ok((tidy(text), warning))
}

fn encoding(head: &[u8]) -> Result<Encoding> {
    if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(Error::input(*advice));
    }
    let encoding = match head {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Encoding::Utf16(u16::from_be_bytes),
        _ => Encoding::Bytes,
    };
    let has_null = match encoding {
        Encoding::Utf16(_) => head.as_chunks().0.contains(&[0, 0]),
        Encoding::Bytes => memchr::memchr(0, head).is_some(),
    };
    if has_null {
        return Err(Error::input("it holds null bytes, so it is not text: save it as UTF-8"));
    }
    Ok(encoding)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (units, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(units.iter().copied().map(unit)).collect();
    let whole = text.ok().filter(|_| odd.is_empty());
    whole.ok_or_else(|| Error::input("it starts as UTF-16 but is damaged: save it as UTF-8"))
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = byte.checked_sub(0x80).and_then(|at| FROM_0X80.chars().nth(at.into()));
    special.unwrap_or(byte.into())
}

/// Drops byte-order marks, which joined files have in the middle too, and ends lines with `\n`.
pub(super) fn tidy(mut text: String) -> String {
    const DOS_END_OF_FILE: char = '\x1a';
    text.truncate(text.trim_end_matches(DOS_END_OF_FILE).len());
    if memchr::memchr2(b'\r', 0xef, text.as_bytes()).is_none() {
        return text;
    }
    let mut tidied = String::with_capacity(text.len());
    for (at, piece) in text.split('\r').enumerate() {
        if at > 0 && !piece.starts_with('\n') {
            tidied.push('\n');
        }
        tidied.extend(piece.split('\u{feff}'));
    }
    tidied
}
