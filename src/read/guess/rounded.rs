//! Numbers that are read as they are spelt, but may not be what was meant.

use crate::read::text::document::Document;

use crate::number::excerpt;

/// From 10^11 on, spreadsheets show a number with an exponent, and round it.
const SPREADSHEET_EXPONENT: usize = 11;

/// From this exponent on, a double no longer holds every integer.
const DOUBLE_EXPONENT: usize = 16;

/// A warning for the first number like `1.23457E+15`, which a program has most likely rounded.
pub(crate) fn warning(document: Document) -> Option<String> {
    let text = Some(document.body).filter(|_| !document.conventions.pattern)?;
    let number = memchr::memchr_iter(b'+', text.as_bytes()).find_map(|plus| {
        let before = text[..plus].strip_suffix(['e', 'E'])?;
        let whole = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let (start, decimals) = match whole
            .strip_suffix(['.', ','])
            .filter(|whole| whole.ends_with(|c: char| c.is_ascii_digit()))
        {
            Some(digit) if before.len() - whole.len() > 1 || whole.ends_with('.') => {
                (digit.len() - 1, &before[whole.len()..])
            }
            _ => (whole.len(), ""),
        };
        let after = text[plus + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let end = text.len() - after.len();
        let exponent: usize = text[plus + 1..end].parse().ok().filter(|_| start < before.len())?;
        let lacks_digits = decimals.len() < exponent
            && (exponent >= SPREADSHEET_EXPONENT
                || (decimals.len() > 1 && !decimals.ends_with('0')));
        (lacks_digits || exponent >= DOUBLE_EXPONENT).then(|| &text[start..end])
    })?;
    Some(format!(
        "line {}: {} is taken as exact, but looks rounded; if it is, save the number with all its \
         digits, as text in a spreadsheet",
        document.line(number),
        excerpt(number)
    ))
}
