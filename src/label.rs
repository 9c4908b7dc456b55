//! Labels as text: how they are protected, and which look alike. The readers and the writers must agree
//! on these, and on the comments that make a file read back with no setting.

use crate::machine::{heartbeat::pulsing, sort};
use crate::number::excerpt;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::hash::BuildHasher;
use unicode_normalization::UnicodeNormalization;

/// A comment in a file's first lines that does what `Source::weights` does.
pub(crate) const WEIGHTS_NOTE: &str = "The weights are multiplicities.";

/// A comment in GML, whose ids can only be integers.
pub(crate) const LABELS_NOTE: &str = "The vertices go by their labels.";

/// A comment above lists of neighbours, which may look just like edges.
pub(crate) const NEIGHBOURS_NOTE: &str = "Each line is a vertex and its neighbours.";

/// The start of a comment that gives every label, in order, as a JSON list.
pub(crate) const VERTICES_NOTE: &str = "Vertices: ";

/// A spreadsheet may start a cell after any of these, whichever separator the file was written with.
const CELL_ENDS: [char; 3] = [';', '\t', '\n'];

/// Whether a spreadsheet would run this cell, were it not for apostrophes at its start.
fn looks_like_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches(['\'', '"', ' ']);
    let number = cell.trim_end_matches(CELL_ENDS);
    let is_number = number.parse::<f64>().is_ok() && number.ends_with(|c: char| c.is_ascii_digit());
    cell.starts_with(['\t', '\r']) || (cell.starts_with(['=', '+', '-', '@']) && !is_number)
}

/// Puts an apostrophe before each formula. In text that is not for spreadsheets, only a formula
/// that has one already gets another, since [`unguarded`] takes one off.
pub(crate) fn guarded(label: &str, is_for_spreadsheet: bool) -> Cow<'_, str> {
    let needs_guard =
        |cell: &str| (is_for_spreadsheet || cell.starts_with('\'')) && looks_like_formula(cell);
    let cells = || label.split_inclusive(CELL_ENDS);
    if !cells().any(needs_guard) {
        return label.into();
    }
    cells().flat_map(|cell| [if needs_guard(cell) { "'" } else { "" }, cell]).collect()
}

/// The inverse of [`guarded`].
#[inline]
pub(crate) fn unguarded(label: Cow<'_, str>) -> Cow<'_, str> {
    if !label.bytes().any(|byte| byte == b'\'') {
        return label;
    }
    let cells = label.split_inclusive(CELL_ENDS);
    let bare = cells.map(|cell| {
        cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
    });
    bare.collect::<String>().into()
}

/// Whether a field without quotes has a bracket with no partner, or a colon or a bar at its end.
/// Those inside a label are common, as in `GO:0008150` and `sp|P04637|P53`.
pub(crate) fn is_stray(label: &str) -> bool {
    if label.starts_with('"') || label.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    let is_unbalanced = |[opener, closer]: [char; 2]| {
        label.matches(opener).count() != label.matches(closer).count()
    };
    let has_loose = |mark: char| {
        // An IPv6 address may start or end with two colons.
        (label.starts_with(mark) || label.ends_with(mark)) && !label.contains("::")
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_unbalanced)
        || has_loose(':')
        || has_loose('|')
}

/// What to say of two labels that may be one, since they differ only in letter case, in a full stop at
/// the end, or in how Unicode spells their letters.
pub(crate) fn near_twins(labels: &[String]) -> Option<String> {
    let is_folded = |label: &String| {
        label.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
            && !label.ends_with('.')
    };
    if labels.iter().all(is_folded) {
        return None;
    }
    let hash = |label: &String| FxBuildHasher.hash_one(folded(label));
    let mut hashed: Vec<(u64, usize)> = pulsing(labels).map(hash).zip(0..).collect();
    sort::unstable(&mut hashed);
    let alike = hashed.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let (a, b) = alike
        .map(|pair| (&labels[pair[0].1], &labels[pair[1].1]))
        .find(|(a, b)| folded(a) == folded(b) && !is_genotype(a))?;
    let difference = if a.nfkd().eq(b.nfkd()) {
        "how Unicode spells their letters"
    } else if a.ends_with('.') != b.ends_with('.') {
        "a full stop"
    } else {
        "letter case"
    };
    let (a, b) = (excerpt(a), excerpt(b));
    Some(format!(
        "{a:?} and {b:?} differ only in {difference}: if they are one vertex, spell them alike"
    ))
}

fn folded(label: &str) -> String {
    let label = label.strip_suffix('.').unwrap_or(label);
    if label.is_ascii() {
        label.to_ascii_lowercase()
    } else {
        label.nfkd().flat_map(char::to_lowercase).collect()
    }
}

/// Whether a label is doubled letters such as `Aa` or `AABb`, whose case is all their meaning.
fn is_genotype(label: &str) -> bool {
    let (pairs, rest) = label.as_bytes().as_chunks::<2>();
    rest.is_empty()
        && pairs.iter().all(|[a, b]| a.is_ascii_alphabetic() && a.eq_ignore_ascii_case(b))
}
