//! From bytes to text: encodings, line ends, and files that are not text at all.

use crate::{Error, Result};

/// The first bytes of files that people pass by mistake.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"\xfd7zXZ", "it is compressed with xz: pipe it through xz -dc, and read -"),
    (b"\x28\xb5\x2f\xfd", "it is compressed with zstd: pipe it through zstd -dc, and read -"),
    (b"7z\xbc\xaf", "it is a 7z archive: unpack it first"),
    (b"\xd0\xcf\x11\xe0", "it is an .xls workbook: save the sheet as CSV"),
    (b"\x93NUMPY", "it is a NumPy .npy file: save the array as text, with numpy.savetxt"),
    (b"MATLAB 5.0 MAT", "it is a MATLAB .mat file: save the matrix with writematrix or mmwrite"),
    (b"MATLAB 7.3 MAT", "it is a MATLAB .mat file: save the matrix with writematrix or mmwrite"),
];

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// UTF-8, or else Windows-1252.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// The encoding of a file that starts with `head`, unless it is no text.
    pub(super) fn of(head: &[u8]) -> Result<Self> {
        if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::input(*advice));
        }
        let encoding = match head {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Self::Utf16(u16::from_be_bytes),
            _ => Self::Bytes,
        };
        let has_null = match encoding {
            Self::Utf16(_) => head.as_chunks().0.contains(&[0, 0]),
            Self::Bytes => memchr::memchr(0, head).is_some(),
        };
        if has_null {
            return Err(Error::input("it holds null bytes, so it is not text: save it as UTF-8"));
        }
        Ok(encoding)
    }

    /// The text, and a warning if the encoding is a guess. `admit` is asked before bytes are copied.
    pub(super) fn decode(
        self,
        bytes: Vec<u8>,
        admit: impl Fn(usize) -> Result<()>,
    ) -> Result<(String, Option<String>)> {
        let size = bytes.len();
        let (text, warning) = match self {
            Self::Utf16(unit) => {
                admit(size + size / 2)?;
                (utf16(&bytes, unit)?, None)
            }
            Self::Bytes => match String::from_utf8(bytes) {
                Ok(text) => (text, None),
                Err(error) => {
                    let characters = error.as_bytes().iter().copied().map(windows_1252);
                    admit(characters.clone().map(char::len_utf8).sum())?;
                    let warning = "it is not UTF-8, and was read as Windows-1252";
                    (characters.collect(), Some(warning.into()))
                }
            },
        };
        Ok((tidy(text), warning))
    }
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
/// It works in place, so that a large text is never held twice.
pub(super) fn tidy(mut text: String) -> String {
    const DOS_END_OF_FILE: char = '\x1a';
    const MARK: &[u8] = "\u{feff}".as_bytes();
    text.truncate(text.trim_end_matches(DOS_END_OF_FILE).len());
    let next_untidy = |bytes: &[u8]| memchr::memchr2(b'\r', MARK[0], bytes);
    let Some(first) = next_untidy(text.as_bytes()) else { return text };
    let (mut bytes, mut read, mut kept) = (text.into_bytes(), first, first);
    while read < bytes.len() {
        match &bytes[read..] {
            [b'\r', b'\n', ..] => read += 1,
            [b'\r', ..] => bytes[read] = b'\n',
            rest if rest.starts_with(MARK) => read += MARK.len(),
            rest => {
                let length = next_untidy(&rest[1..]).map_or(rest.len(), |at| at + 1);
                bytes.copy_within(read..read + length, kept);
                (read, kept) = (read + length, kept + length);
            }
        }
    }
    bytes.truncate(kept);
    String::from_utf8(bytes).expect("only whole characters were dropped")
}
