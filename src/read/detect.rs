//! Telling the format from the text, and finding where the data start under a title.

use super::document::{Document, split_line};
use super::entry::is_number;
use super::format::InputFormat;
use super::{dimacs, dot, graph6, graphml, literal, matrix_market, rows};

/// How many lines may stand above the data, not counting comments and blank lines.
const LONGEST_TITLE: usize = 20;

/// The reader that a text calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Lines of fields, whose shape tells a matrix from an edge list.
    Fields,
    Literal,
    Json,
    Latex,
    Named(InputFormat),
}

pub(super) struct Detected<'a> {
    pub(super) syntax: Syntax,
    pub(super) document: Document<'a>,
    pub(super) title: Option<&'a str>,
}

pub(super) fn detect(document: Document<'_>, format: Option<InputFormat>) -> Detected<'_> {
    use InputFormat::*;
    let allows = |syntax: Syntax| match (format, syntax) {
        (None, _) => true,
        (Some(format), Syntax::Named(named)) => named == format,
        (Some(format), _) => format == Matrix,
    };
    // Sites that collect networks give Matrix Market files the extension of edge lists.
    let by_extension = document.conventions.format.is_none();
    let (mut rest, mut title, mut title_lines) = (document.body, None, 0);
    while !rest.is_empty() && title_lines < LONGEST_TITLE {
        let line;
        (line, rest) = split_line(rest);
        let line = line.trim();
        if line.is_empty() {
            continue;
        }
        let here = document.starting_at(line);
        let found = signatures(here, line, title_lines, format)
            .find(|(syntax, _)| allows(*syntax) || (by_extension && *syntax == Syntax::Named(Mtx)));
        if let Some((syntax, start)) = found {
            let title = title.filter(|title: &&str| !title.ends_with('='));
            return Detected { syntax, document: document.starting_at(start), title };
        }
        if is_data(line) && format.is_none_or(|format| format == Matrix) {
            break;
        }
        if let Some(comment) = line.strip_prefix("/*") {
            let inside = document.starting_at(comment).body;
            rest = inside.split_once("*/").map_or("", |(_, after)| after);
        } else if !(line.starts_with(['#', '%'])
            || line.starts_with("//")
            || dimacs::is_comment(line))
        {
            (title, title_lines) = (title.or(Some(line)), title_lines + 1);
        }
    }
    let syntax = match format {
        None if is_damaged_graph6(document.body) => Syntax::Named(Graph6),
        None | Some(Matrix) if is_one_line_matrix(document.body) => Syntax::Literal,
        None | Some(Matrix | Csv) => Syntax::Fields,
        Some(format) => Syntax::Named(format),
    };
    Detected { syntax, document, title: None }
}

/// Each format that could start on this line, the surest first, with the place where it would.
fn signatures<'a>(
    here: Document<'a>,
    line: &'a str,
    title_lines: usize,
    format: Option<InputFormat>,
) -> impl Iterator<Item = (Syntax, &'a str)> {
    use {InputFormat::*, Syntax::*};
    let is_comment = line.starts_with('#') || line.starts_with("//") || line.starts_with("/*");
    let is_graph6 = match format {
        // Only a line that could be nothing else is a title, lest a damaged graph pass for one.
        Some(Graph6) => !line.contains(' ') && !is_comment,
        _ => graph6::has_header(line) || leads_graph6(here.body, line, title_lines),
    };
    let named = [
        (Mtx, matrix_market::is_banner(line)),
        (GraphMl, graphml::starts(line)),
        (Dimacs, dimacs::problem(line).is_some()),
        (Dot, !is_comment && dot::starts(here)),
        (Graph6, is_graph6),
    ];
    let named = named.into_iter().filter(|found| found.1).map(move |found| (Named(found.0), line));
    let json = rows::is_json_object(here.body).then_some((Json, line));
    let latex = (!line.starts_with(['#', '%']) && rows::latex_body(line).is_some())
        .then_some((Latex, line));
    let literal = literal::start(line).filter(|_| !is_data(line)).map(|start| (Literal, start));
    named.chain(json).chain(latex).chain(literal)
}

/// Whether a line starts with two numbers, or is the header of a table.
fn is_data(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let Some(first) = words.next() else { return false };
    let is_header = line.starts_with([',', ';']) || line.starts_with("[,1]");
    is_header || (is_number(first) && words.next().is_some_and(is_number))
}

/// A short word can be graph6 by chance, as the lone label `Bo` is, so it needs company.
fn leads_graph6(text: &str, line: &str, title_lines: usize) -> bool {
    const UNLIKELY_BY_CHANCE: usize = 5;
    graph6::is_graph(line) && {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let company =
            lines.clone().take(LONGEST_TITLE).filter(|line| graph6::is_graph(line)).count();
        let is_alone = title_lines == 0 && lines.nth(1).is_none();
        is_alone || line.len() >= UNLIKELY_BY_CHANCE || company > title_lines.max(1)
    }
}

/// As an edge list, lines of only these characters would have no edge at all.
fn is_damaged_graph6(text: &str) -> bool {
    text.lines().all(|line| graph6::is_spelt_right(line.trim()))
}

/// `1 2; 3 4`, with no brackets.
fn is_one_line_matrix(text: &str) -> bool {
    let (line, rest) = split_line(text.trim());
    let rows = || line.split_terminator(';').map(str::trim);
    rest.is_empty() && rows().count() > 1 && rows().all(is_data)
}
