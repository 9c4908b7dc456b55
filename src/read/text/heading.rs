//! What the comments above the data state.

use super::document::Document;
use crate::label::VERTICES_NOTE;

/// Whether one of the first lines is this comment, in the syntax of any format.
pub(crate) fn has_note(text: &str, note: &str) -> bool {
    const LINES: usize = 3;
    const OPENINGS: [&str; 6] = ["# ", "% ", "// ", "c ", "<!-- ", "{\"graph\": {\"comment\": \""];
    let comments = text.trim_start().lines().take(LINES).map(str::trim_start);
    let mut comments =
        comments.filter_map(|line| OPENINGS.iter().find_map(|mark| line.strip_prefix(mark)));
    comments.any(|comment| comment.starts_with(note))
}

fn comments(document: Document<'_>) -> impl Iterator<Item = &str> {
    let lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map_while(|line| {
        Some(line.strip_prefix(['#', '%'])?.trim_start_matches([' ', '#', '%', '\t']))
    })
}

/// Whether a comment lists the labels. Only matwalk writes one, so nothing below it is in doubt.
pub(crate) fn lists_vertices(document: Document) -> bool {
    comments(document).any(|comment| {
        comment.strip_prefix(VERTICES_NOTE).is_some_and(|list| list.starts_with("[\""))
    })
}

/// Every label in order, if a comment lists them.
pub(crate) fn vertices(document: Document) -> Option<Vec<String>> {
    comments(document)
        .find_map(|comment| serde_json::from_str(comment.strip_prefix(VERTICES_NOTE)?).ok())
}

/// Whether edges are directed, by a comment such as `Directed graph` or `directed: false`.
pub(crate) fn direction(document: Document) -> Option<bool> {
    comments(document).find_map(|comment| {
        let words = comment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_filler = |word: &String| ["is", "graph", "type"].contains(&&**word);
        let mut words = words.map(str::to_lowercase).filter(|word| !is_filler(word));
        let is_directed = match &*words.next()? {
            "directed" | "asym" => true,
            "undirected" => false,
            _ => return None,
        };
        let next = words.next().unwrap_or_default();
        let has_value = comment.contains([':', '=']) || words.next().is_none();
        let is_denied = has_value && truth(&next) == Some(false);
        (next != "by").then_some(is_directed != is_denied)
    })
}

/// A yes or a no, as programs write them in a comment or a cell.
pub(crate) fn truth(word: &str) -> Option<bool> {
    match &*word.to_ascii_lowercase() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" => Some(false),
        _ => None,
    }
}
