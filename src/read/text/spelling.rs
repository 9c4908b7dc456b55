//! Numbers and labels that are read as they are spelt, but may not be what was meant.

use super::document::Document;
use crate::machine::{heartbeat::pulsing, sort};
use crate::number::excerpt;
use std::hash::{Hash, Hasher};
use unicode_normalization::UnicodeNormalization;

/// From 10^11 on, spreadsheets show a number with an exponent, and round it.
const SPREADSHEET_EXPONENT: usize = 11;

/// From this exponent on, a double no longer holds every integer.
const DOUBLE_EXPONENT: usize = 16;

/// A warning for the first number like `1.23457E+15`, which a program has most likely rounded.
pub(crate) fn rounded(document: Document) -> Option<String> {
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

/// A warning for labels that differ only in letter case, and one for those that differ only in how
/// Unicode composes their letters.
pub(crate) fn near_twins(labels: &[String]) -> Vec<String> {
    let is_usual =
        |label: &String| label.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if labels.iter().all(is_usual) {
        return Vec::new();
    }
    let folded = |label: &String| label.nfd().flat_map(char::to_lowercase).collect::<String>();
    let hash = |label: &String| {
        let mut hasher = rustc_hash::FxHasher::default();
        if label.is_ascii() { label.to_ascii_lowercase() } else { folded(label) }.hash(&mut hasher);
        hasher.finish()
    };
    let mut hashed: Vec<(u64, usize)> = pulsing(labels).map(hash).zip(0..).collect();
    sort::unstable(&mut hashed);
    let alike = hashed.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let twins = alike
        .map(|pair| (&labels[pair[0].1], &labels[pair[1].1]))
        .filter(|(a, b)| folded(a) == folded(b));
    let (composed, cased): (Vec<_>, Vec<_>) = twins.partition(|(a, b)| a.nfd().eq(b.nfd()));
    let kinds = [(cased, "letter case"), (composed, "how Unicode spells their letters")];
    let warning = |(twins, difference): (Vec<(&String, &String)>, &str)| {
        let (a, b) = twins.first().map(|(a, b)| (excerpt(a), excerpt(b)))?;
        Some(format!(
            "{a:?} and {b:?} differ only in {difference}, and are two vertices; if they are one, \
             spell them alike"
        ))
    };
    kinds.into_iter().filter_map(warning).collect()
}
