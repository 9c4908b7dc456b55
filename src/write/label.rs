//! Quoting and escaping labels, so that no format takes their characters for its own syntax.

use crate::read::{is_stray, looks_like_formula};
use std::borrow::Cow;

/// One CSV field. An apostrophe keeps a spreadsheet from running it as a formula.
pub(crate) fn csv(label: &str) -> Cow<'_, str> {
    field(label, false)
}

/// One field of an edge list.
pub(super) fn word(label: &str) -> Cow<'_, str> {
    field(label, true)
}

fn field(label: &str, ends_at_space: bool) -> Cow<'_, str> {
    // The reader takes one such apostrophe off in either format.
    let guarded = looks_like_formula(label) && (!ends_at_space || label.starts_with('\''));
    let label = if guarded { Cow::from(format!("'{label}")) } else { label.into() };
    let special =
        |c: char| ",;\"#([{".contains(c) || c.is_control() || (ends_at_space && c.is_whitespace());
    let looks_foreign = ends_at_space && is_stray(&label);
    let bare = !label.is_empty()
        && label.trim() == label
        && !label.starts_with(['%', '<', '>'])
        && !label.contains(special)
        && !looks_foreign;
    if bare { label } else { format!("\"{}\"", label.replace('"', "\"\"")).into() }
}

/// A quoted DOT name. A backslash is doubled, or Graphviz would take `\n` and `\N` for commands.
pub(super) fn dot(label: &str) -> String {
    format!("\"{}\"", label.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A JSON string, with its quotes.
pub(crate) fn json(label: &str) -> String {
    serde_json::Value::from(label).to_string()
}

/// A JSON array of strings.
pub(crate) fn json_list(labels: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut list = String::from("[");
    for (at, label) in labels.into_iter().enumerate() {
        list.extend([if at == 0 { "" } else { ", " }, &json(label.as_ref())]);
    }
    list + "]"
}

/// Text that cannot move a terminal's cursor, recolour it or reverse the digits after it.
pub(crate) fn terminal(label: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !label.contains(acts) {
        return label.into();
    }
    label.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// The content of an XML element.
pub(super) fn xml(label: &str) -> String {
    quick_xml::escape::escape(terminal(label)).into_owned()
}
