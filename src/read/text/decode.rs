//! From bytes to text: encodings, line ends, and files that are not text at all.

use crate::{Error, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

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

/// Refuses a file that starts with `head`, if it is no text.
pub(crate) fn require_text(head: &[u8]) -> Result<()> {
    if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(Error::input(*advice));
    }
    if Encoding::for_bom(head).is_none() && head.contains(&0) {
        return Err(Error::input(
            "it holds null bytes, so it is not text, or is UTF-16 with no byte-order mark: save it as UTF-8",
        ));
    }
    Ok(())
}

/// The text of these bytes. `admit` is asked before they are copied.
pub(crate) fn decode(bytes: Vec<u8>, admit: impl Fn(usize) -> Result<()>) -> Result<String> {
    /// No byte of any encoding becomes more than this many in UTF-8.
    const GROWTH: usize = 3;
    let stated = Encoding::for_bom(&bytes).map(|bom| bom.0).or_else(|| declared_in_xml(&bytes));
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if stated.is_none_or(|stated| stated == UTF_8) => return Ok(tidy(text)),
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    admit(GROWTH * bytes.len())?;
    let encoding = stated.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    });
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let damaged =
        || Error::input(format!("it is damaged as {}: save it as UTF-8", encoding.name()));
    Ok(tidy(text.ok_or_else(damaged)?.into_owned()))
}

fn declared_in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    let end = memchr::memchr(b'>', bytes.strip_prefix(b"<?xml")?)? + "<?xml>".len();
    let mut reader = quick_xml::Reader::from_reader(&bytes[..end]);
    let quick_xml::events::Event::Decl(declaration) = reader.read_event().ok()? else {
        return None;
    };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// Drops byte-order marks, which joined files have in the middle too, and ends lines with `\n`.
/// It works in place, so that a large text is never held twice.
pub(crate) fn tidy(mut text: String) -> String {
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
