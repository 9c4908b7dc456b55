//! Quoting and escaping labels, so that no format takes their characters for its own syntax.

use crate::label::{guarded, is_stray};
use std::borrow::Cow;

/// One CSV field. An apostrophe keeps a spreadsheet from running it as a formula.
pub(crate) fn csv(label: &str) -> Cow<'_, str> {
    field(label, false)
}

/// One field of an edge list.
pub(super) fn word(label: &str) -> Cow<'_, str> {
    field(label, true)
}

/// A label among others on a line that people read.
pub(super) fn shown(label: &str) -> String {
    terminal(&word(label)).into_owned()
}

fn field(label: &str, ends_at_space: bool) -> Cow<'_, str> {
    let label = guarded(label, !ends_at_space);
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

/// The label at the start of a line of counts. It has quotes only if it would not read back without.
pub(super) fn key(label: &str) -> Cow<'_, str> {
    let is_bare = !label.is_empty() && label.trim() == label && !label.starts_with(['#', '"']);
    if is_bare { terminal(label) } else { shown(label).into() }
}

/// Whether a terminal acts on a character, and does not just show it.
pub(super) fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Text that cannot move a terminal's cursor, recolour it or reverse the digits after it.
pub(crate) fn terminal(label: &str) -> Cow<'_, str> {
    if !label.contains(is_active) {
        return label.into();
    }
    label
        .chars()
        .map(|c| if is_active(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// The content of an XML element.
pub(super) fn xml(label: &str) -> String {
    quick_xml::escape::escape(terminal(label)).into_owned()
}
