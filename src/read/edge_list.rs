//! Edge lists: `u v` a line, with or without a header.

use super::contest;
use super::document::{Document, starts_with};
use super::doubts::{Doubts, LONGEST_TITLE};
use super::entry::natural;
use super::fields::{Records, TextField};
use super::format::InputFormat;
use super::links::{Links, Repeats};
use super::marks::Marks;
use super::names::VertexNames;
use super::reading::Reading;
use crate::Result;
use crate::number::excerpt;

const SOURCE_NAMES: [&str; 8] =
    ["source", "from", "src", "fromnode", "node1", "id1", "numericid1", "origin"];
const TARGET_NAMES: [&str; 9] =
    ["target", "to", "dst", "tonode", "node2", "id2", "numericid2", "destination", "dest"];
const WEIGHT_NAMES: [&str; 5] = ["weight", "weights", "multiplicity", "count", "value"];

/// Which fields hold what.
#[derive(Clone, Copy)]
struct Columns {
    source: usize,
    target: usize,
    weight: Option<usize>,
    /// Whether that column is only the next one, and may hold anything.
    weight_is_guess: bool,
    /// Gephi's `Type`, which is `Directed` or `Undirected`.
    direction: Option<usize>,
}

impl Columns {
    const UNNAMED: Self =
        Self { source: 0, target: 1, weight: Some(2), weight_is_guess: false, direction: None };

    fn named(header: &[TextField]) -> Option<Self> {
        let find = |names: &[&str]| {
            header.iter().position(|field| {
                let name = field.text().to_ascii_lowercase().replace([' ', '_', '.'], "");
                names.contains(&name.strip_suffix("id").unwrap_or(&name))
            })
        };
        let (source, target) = (find(&SOURCE_NAMES)?, find(&TARGET_NAMES)?);
        let direction = find(&["type"]);
        let third = (source.max(target) + 1..).find(|&column| Some(column) != direction);
        let weight = find(&WEIGHT_NAMES[..1]).or_else(|| find(&WEIGHT_NAMES));
        Some(Self {
            source,
            target,
            weight: weight.or(third),
            weight_is_guess: weight.is_none(),
            direction,
        })
    }

    fn shifted(self) -> Self {
        let (weight, direction) = (self.weight.map(|at| at + 1), self.direction.map(|at| at + 1));
        Self { source: self.source + 1, target: self.target + 1, weight, direction, ..self }
    }
}

/// A header's columns, the title above it if there is one, and the records below.
fn header(mut records: Records<'_>) -> Option<(Columns, Option<&str>, Records<'_>)> {
    let (mut fields, mut title, mut lines) = (Vec::new(), None, 0);
    while lines <= LONGEST_TITLE {
        let place = records.next_filled(&mut fields).ok()??;
        if let Some(columns) = Columns::named(&fields) {
            // R's write.table numbers the rows, and gives that column no name.
            let width = fields.len();
            records.clone().next_filled(&mut fields).ok()?;
            let numbered = fields.len() == width + 1 && fields[0].0 == "\"1\"";
            return Some((if numbered { columns.shifted() } else { columns }, title, records));
        }
        if fields.iter().all(|field| field.is_number()) {
            break;
        }
        (title, lines) = (title.or(Some(place)), lines + 1);
    }
    None
}

/// The records below a header like pandas's `,0,1`, if the first of them are numbered in turn.
pub(super) fn numbered_rows(records: Records<'_>) -> Option<Records<'_>> {
    let (mut below, mut fields) = (records, Vec::new());
    below.next_filled(&mut fields).ok()??;
    let (corner, names) = fields.split_first()?;
    let is_usual =
        (0..).zip(names).all(|(at, name)| !name.is_number() || natural(&name.text()) == Some(at));
    let (is_header, mut rows) =
        (corner.is_empty() && (2..=3).contains(&names.len()) && is_usual, below);
    let mut number =
        || rows.next_filled(&mut fields).ok()?.and_then(|_| natural(&fields[0].text()));
    (is_header && matches!([number()?, number()?], [0, 1] | [1, 2])).then_some(below)
}

/// Whether one of Gephi's values in a `Type` column means a directed edge. Other values describe the
/// kind of edge, and say nothing of its direction.
fn gephi_direction(kind: TextField) -> Option<bool> {
    let known = [("directed", true), ("undirected", false), ("mutual", false)];
    known.into_iter().find(|known| known.0.eq_ignore_ascii_case(&kind.text())).map(|known| known.1)
}

/// Whether a header or a comment says that these records are edges.
pub(super) fn is_announced(document: Document, records: Records) -> bool {
    announced_direction(document).is_some() || header(records).is_some()
}

pub(super) fn announced_direction(document: Document) -> Option<bool> {
    let lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(['#', '%']));
    comments.find_map(|comment| match comment.trim_start_matches([' ', '#', '%', '\t']) {
        comment if starts_with(comment, "directed") || starts_with(comment, "asym ") => Some(true),
        comment => starts_with(comment, "undirected").then_some(false),
    })
}

/// Reads the edges. If a setting or an extension has given a `format`, the text cannot be a contest
/// file.
pub(super) fn read<'a>(document: Document<'a>, format: Option<InputFormat>) -> Result<Reading> {
    let records = Records::of(document);
    let numbered = || Some((Columns::UNNAMED.shifted(), None, numbered_rows(records)?));
    let (announced, header) = (announced_direction(document), header(records).or_else(numbered));
    let is_unannounced = announced.is_none() && header.is_none();
    let is_open = format.is_none() && is_unannounced;
    let size_line = if is_open { contest::doubt_edge_list(document)? } else { None };
    if header.is_none() && document.conventions.skip_lines != Some(0) {
        refuse_title(document, records)?;
    }
    let (columns, title, mut records) = header.unwrap_or((Columns::UNNAMED, None, records));
    let is_guess = is_unannounced && format != Some(InputFormat::Edges);
    let (mut names, mut links) = (VertexNames::new(document.body.len()), Links::new(document));
    let (mut fields, mut doubts) =
        (Vec::new(), header.is_none().then(|| Doubts::new(document, is_guess)));
    let (mut marks, mut has_directions, mut other_kind) = (Marks::default(), false, None);
    while let Some(place) = records.next_filled(&mut fields)? {
        let field = |column: usize| fields.get(column).copied().filter(|field| !field.is_empty());
        let source = field(columns.source);
        let source = source.ok_or_else(|| document.error(place, "this edge has no source"))?;
        let from = names.vertex(source.text());
        let to = field(columns.target).map(|target| names.vertex(target.text()));
        if let Some(doubts) = &mut doubts {
            doubts.note(place, &fields, (from, to.unwrap_or(from)))?;
        }
        let weight = columns.weight.and_then(field).and_then(weight_in);
        let weight = weight.filter(|weight| !columns.weight_is_guess || weight.is_number());
        if let Some(to) = to {
            let kind = columns.direction.and_then(field);
            let typed = kind.and_then(gephi_direction);
            has_directions |= typed.is_some();
            other_kind = other_kind.or(kind.filter(|_| typed.is_none()));
            let directed = document.conventions.directed.or(typed).or(announced).unwrap_or(false);
            let counts = |weight: TextField<'a>| {
                if document.conventions.weights {
                    marks.note(weight.0);
                    records.number(weight)
                } else {
                    Ok(weight.0.into())
                }
            };
            let weight =
                weight.map(counts).transpose().map_err(|error| document.locate(place, error))?;
            links.add((from, to), directed, weight.as_deref(), place)?;
        } else if weight.is_some() {
            return Err(document.error(place, "this edge has no target"));
        }
    }
    let doubts = doubts.map(Doubts::finish).transpose()?.unwrap_or_default();
    let reading = names.finish(links, Repeats::Unstated, "an edge list")?;
    let reading = reading.warning(marks.warnings(document, records.separator)?);
    let reading = reading.warning(other_kind.filter(|_| has_directions).map(|kind| {
        let (line, kind) = (document.line(kind.0), excerpt(kind.0));
        format!("line {line}: the type {kind:?} is neither Directed nor Undirected, so it sets no direction")
    }));
    let title = title.map(|title| document.skipped_title(title));
    Ok(reading.warning(title).warning(size_line).warning(records.doubt()).warning(doubts))
}

/// A third field, or the weight in a Python dictionary.
fn weight_in(field: TextField) -> Option<TextField> {
    let text = field.0.trim_matches('"');
    if !text.starts_with('{') {
        return Some(field);
    }
    let (_, value) = text.split_once("'weight':").or_else(|| text.split_once("\"weight\":"))?;
    value.split([',', '}']).next().map(|value| TextField(value.trim()))
}

/// Refuses lines of words above lines that are all numbers, since a title looks just like an edge.
fn refuse_title(document: Document, mut records: Records) -> Result<()> {
    let mut fields = Vec::new();
    let (mut first, mut last, mut worded, mut numbered) = (None, "", 0, 0);
    let mut only_words = false;
    while let Some(place) = records.next_filled(&mut fields)? {
        let ends = &fields[..fields.len().min(2)];
        if ends.iter().all(|field| field.is_number()) {
            numbered += 1;
        } else {
            (first, last, worded) = (first.or(Some(place)), place, worded + 1);
            only_words |= !ends.iter().any(|field| field.is_number());
        }
        if worded == 0
            || worded > LONGEST_TITLE
            || (numbered > 0 && last.as_ptr() == place.as_ptr())
        {
            return Ok(());
        }
    }
    match first {
        Some(first) if numbered > 0 && (worded == 1 || only_words) => {
            let (text, lines) = (excerpt(first.lines().next().unwrap_or("")), document.line(last));
            Err(document.error(
                first,
                format_args!(
                    "{text:?} is not numbers, as the lines below are: if it is a title, pass \
                 `Source::skip_lines({lines})`, and if it is an edge, `Source::skip_lines(0)`"
                ),
            ))
        }
        _ => Ok(()),
    }
}
