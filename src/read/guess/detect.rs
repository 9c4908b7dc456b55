//! Telling the format from the text, and finding where the data start under a title.
//!
//! The first lines are tried in turn against the signature of each format. A line that starts no
//! format and is not a comment counts as a title. Text with no signature at all is left to `lines`,
//! which goes by the shape of its fields.

use crate::InputFormat;
use crate::label::NEIGHBOURS_NOTE;
use crate::number::cell::is_number;
use crate::read::formats::{
    adjacency, arrows, dimacs, dot, gexf, gml, graph6, json, konect, latex, literal, matrix_market,
    pairs, pajek, pasted, sparse_display,
};
use crate::read::text::document::{Document, split_line};
use crate::read::text::fields::Records;
use crate::read::text::heading;
use crate::read::text::xml;

/// How many lines may stand above the data, not counting comments and blank lines.
const LONGEST_TITLE: usize = 20;

/// The same for formats that have no heading, and are told by the look of their lines alone.
const LONGEST_BARE_TITLE: usize = 2;

/// The reader that a text calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Lines of fields, whose shape tells a matrix from an edge list.
    Fields,
    Literal,
    Latex,
    Markdown,
    /// A grid under MATLAB's `1.0e+03 *`.
    Scaled,
    /// `(row,column) value` on each line.
    SparseDisplay,
    Named(InputFormat),
}

pub(crate) struct Detected<'a> {
    pub(crate) syntax: Syntax,
    pub(crate) document: Document<'a>,
    pub(crate) title: Option<&'a str>,
}

/// Chooses the reader, among those that the stated format allows.
pub(crate) fn detect(document: Document<'_>) -> Detected<'_> {
    use InputFormat::*;
    let format = document.format;
    if heading::has_note(document.body, NEIGHBOURS_NOTE) {
        return Detected { syntax: Syntax::Named(Adjlist), document, title: None };
    }
    let longest_title = if document.conventions.skip_lines == Some(0) { 1 } else { LONGEST_TITLE };
    let has_fields = heading::lists_vertices(document) || has_empty_corner(document);
    let is_set = document.conventions.format.is_some();
    let (mut rest, mut title, mut title_lines) = (document.body, None, 0);
    while !rest.is_empty() && title_lines < longest_title && !has_fields {
        let line;
        (line, rest) = split_line(rest);
        let line = line.trim();
        if line.is_empty() {
            continue;
        }
        let allows = |syntax| format.is_none_or(|format| allows(format, is_set, syntax));
        if let Some((syntax, start)) =
            signature(document.starting_at(line), line, title_lines, allows)
        {
            let title = title.filter(|title: &&str| !is_decoration(title, syntax));
            // A sparse display has its size in its title.
            let document = if syntax == Syntax::SparseDisplay {
                document
            } else {
                document.starting_at(start)
            };
            return Detected { syntax, document, title };
        }
        if is_data(line) && matches!(format, None | Some(Matrix | Csv | Edges)) {
            break;
        }
        if let Some(comment) = line.strip_prefix("/*") {
            let inside = document.starting_at(comment).body;
            rest = inside.split_once("*/").map_or("", |(_, after)| after);
        } else if !(is_comment(line) || dimacs::is_comment(line)) {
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

/// Whether a text may be read in `syntax`, though a setting or an extension says `format`.
fn allows(format: InputFormat, is_set: bool, syntax: Syntax) -> bool {
    use InputFormat::*;
    match syntax {
        Syntax::Named(named) if named == format => true,
        Syntax::Named(Json) if format == Matrix => true,
        // These turn up by chance in other text.
        Syntax::Named(Graph6 | Dimacs) => false,
        // Sites that collect networks give all sorts of files the extension of edge lists.
        Syntax::Named(named) => !is_set && (named == Mtx || matches!(format, Matrix | Csv | Edges)),
        Syntax::Markdown => matches!(format, Matrix | Csv | Edges),
        _ => format == Matrix,
    }
}

/// The first allowed format whose signature fits this line, and the place where its data start.
///
/// The tests are listed from the most certain to the least.
fn signature<'a>(
    here: Document<'a>,
    line: &'a str,
    title_lines: usize,
    allows: impl Fn(Syntax) -> bool,
) -> Option<(Syntax, &'a str)> {
    use {InputFormat::*, Syntax::*};
    // Only a table's header starts with a comma, whatever its labels look like.
    if line.starts_with(',') {
        return None;
    }
    let is_code = !is_comment(line) && !line.starts_with("/*");
    let is_graph6 = || match here.format {
        // Only a line that could be nothing else is a title, lest a damaged graph pass for one.
        Some(Graph6) => !line.contains(' ') && is_code,
        _ => graph6::has_header(line) || leads_graph6(here.body, line, title_lines),
    };
    let value = literal::assigned(line).unwrap_or(line);
    let at_value = here.starting_at(value);
    // Where fields are stated, a look alone counts only if the first line has no fields to give.
    let has_fields = || {
        let mut fields = Vec::new();
        Records::of(here).next_filled(&mut fields).is_ok()
            && fields.get(1).is_some_and(|second| !arrows::is_mark(second.0))
            // Among numbered vertices, nobody calls one `0:`.
            && !(fields[0].0.strip_suffix(':').is_some_and(is_number) && fields[1].is_number())
    };
    let is_open =
        !matches!(here.format, Some(Csv | Edges)) || (is_code && title_lines == 0 && !has_fields());
    let may_be_bare = is_code
        && is_open
        && title_lines <= LONGEST_BARE_TITLE
        && (title_lines == 0 || here.content_lines().nth(title_lines).is_some());
    let literal = literal::start(line).filter(|_| !is_data(line));
    // Maple's `<-1` is no arrow.
    let is_maple = literal.is_some_and(|text| {
        text.trim_start_matches(|c: char| c.is_alphabetic() || c == '(').starts_with('<')
    });
    let is_display =
        line.starts_with(pasted::TALL_BRACKETS[0]) || pasted::r_arguments(line).is_some();
    let tests: [(Syntax, &str, &dyn Fn() -> bool); 20] = [
        (Named(Mtx), line, &|| matrix_market::is_banner(line)),
        (Named(Konect), line, &|| konect::starts(line)),
        (Named(Adjlist), line, &|| adjacency::has_networkx_heading(here.body)),
        (Named(Gexf), line, &|| xml::starts(line) && gexf::starts(here)),
        (Named(GraphMl), line, &|| xml::starts(line)),
        (Named(Dimacs), line, &|| dimacs::problem(line).is_some()),
        (Named(Pajek), line, &|| pajek::starts(line)),
        (Named(Dot), line, &|| is_code && dot::starts(here)),
        (Named(Gml), line, &|| is_code && gml::starts(here)),
        (Named(Graph6), line, &is_graph6),
        (Named(Json), value, &|| json::starts(at_value)),
        (Latex, line, &|| is_code && latex::starts(line)),
        (Markdown, line, &|| is_code && pasted::starts_markdown(here, is_open)),
        (Scaled, line, &|| pasted::scale(line).is_some()),
        (Literal, line, &|| is_code && (is_display || pasted::is_maxima_display(here))),
        (Named(Pairs), value, &|| is_open && pairs::starts_list(at_value.body)),
        (SparseDisplay, line, &|| {
            title_lines <= LONGEST_BARE_TITLE + 1 && sparse_display::starts(here)
        }),
        (Named(Pairs), value, &|| {
            may_be_bare
                && !is_maple
                && (pairs::are_tuple_lines(at_value) || arrows::are_marked(at_value))
        }),
        (Literal, literal.unwrap_or(line), &|| literal.is_some()),
        (Named(Adjlist), line, &|| may_be_bare && adjacency::are_colon_lines(here)),
    ];
    let found = tests.into_iter().find(|(syntax, _, fits)| allows(*syntax) && fits());
    found.map(|(syntax, start, _)| (syntax, start))
}

/// Whether a header stands over the numbers of a table, and its corner is a tab or spaces.
fn has_empty_corner(document: Document) -> bool {
    let (header, rest) = split_line(document.body);
    if !header.starts_with([' ', '\t']) || rest.starts_with(char::is_whitespace) {
        return false;
    }
    let mut records = Records::of(document);
    let [labels, row] = [(); 2].map(|()| {
        let mut fields = Vec::new();
        records.next(&mut fields).map_or(Vec::new(), |_| fields)
    });
    let corner = usize::from(labels.first().is_some_and(|first| !first.is_empty()));
    row.len() > 1
        && row.len() == labels.len() + corner
        && row[1..].iter().all(|cell| cell.is_number())
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//")
}

/// Whether a line above the data only names or frames them, and need not be mentioned.
fn is_decoration(title: &str, syntax: Syntax) -> bool {
    title.ends_with('=')
        || (syntax == Syntax::Latex && latex::leaves_unchanged(title))
        || (syntax == Syntax::SparseDisplay && sparse_display::is_heading(title))
}

/// Whether a line starts with two numbers, or is the header of a table.
fn is_data(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let Some(first) = words.next() else { return false };
    let is_header =
        line.starts_with([',', ';']) || line.starts_with("[,1]") || line.starts_with("[1,] ");
    is_header || (is_number(first) && words.next().is_some_and(is_number))
}

/// Whether graph6 starts on this line. A short word such as the label `Bo` can be graph6 by chance,
/// so it counts only if it is the whole text or other lines are graph6 too.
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

/// Whether every line has only the characters of graph6. As an edge list, such a text would have no
/// edge.
fn is_damaged_graph6(text: &str) -> bool {
    let is_barred = text.lines().all(|line| line.contains('|'));
    !is_barred && text.lines().all(|line| graph6::is_spelt_right(line.trim()))
}

/// Whether the text is a matrix such as `1 2; 3 4`, with no brackets.
fn is_one_line_matrix(text: &str) -> bool {
    let (line, rest) = split_line(text.trim());
    let rows = || line.split_terminator(';').map(str::trim);
    rest.is_empty() && rows().count() > 1 && rows().all(is_data)
}
