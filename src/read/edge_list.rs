//! Edge lists: `u v` a line, with or without a header, and the `n m` files of programming contests.

use super::document::{Document, counted, starts_with};
use super::entry::{self, is_number};
use super::fields::{Field, Records};
use super::format::InputFormat;
use super::links::{Links, Repeats};
use super::names::Names;
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::number::excerpt;

/// How many lines a title may take.
const LONGEST_TITLE: usize = 5;

const SOURCE_NAMES: [&str; 7] = ["source", "from", "src", "fromnode", "node1", "id1", "origin"];
const TARGET_NAMES: [&str; 8] =
    ["target", "to", "dst", "tonode", "node2", "id2", "destination", "dest"];
const WEIGHT_NAMES: [&str; 5] = ["weight", "weights", "multiplicity", "count", "value"];

/// Which fields hold what.
#[derive(Clone, Copy)]
struct Columns {
    source: usize,
    target: usize,
    weight: Option<usize>,
    /// Gephi's `Type`, which is `Directed` or `Undirected`.
    direction: Option<usize>,
}

impl Columns {
    const UNNAMED: Self = Self { source: 0, target: 1, weight: Some(2), direction: None };

    fn named(header: &[Field]) -> Option<Self> {
        let find = |names: &[&str]| {
            header.iter().position(|field| {
                let name = field.text().to_ascii_lowercase().replace([' ', '_', '.'], "");
                names.contains(&name.strip_suffix("id").unwrap_or(&name))
            })
        };
        let (source, target) = (find(&SOURCE_NAMES)?, find(&TARGET_NAMES)?);
        let direction = find(&["type"]);
        let third = (source.max(target) + 1..).find(|&column| Some(column) != direction);
        let weight = find(&WEIGHT_NAMES[..1]).or_else(|| find(&WEIGHT_NAMES)).or(third);
        Some(Self { source, target, weight, direction })
    }

    fn shifted(self) -> Self {
        let (weight, direction) = (self.weight.map(|at| at + 1), self.direction.map(|at| at + 1));
        Self { source: self.source + 1, target: self.target + 1, weight, direction }
    }
}

/// A header's columns, the title above it if there is one, and the records below.
fn header(mut records: Records<'_>) -> Option<(Columns, Option<&str>, Records<'_>)> {
    let (mut fields, mut title, mut lines) = (Vec::new(), None, 0);
    while lines <= LONGEST_TITLE {
        let place = next_filled(&mut records, &mut fields).ok()??;
        if let Some(columns) = Columns::named(&fields) {
            // R's write.table numbers the rows, and gives that column no name.
            let width = fields.len();
            next_filled(&mut records.clone(), &mut fields).ok()?;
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

/// Whether a header or a comment says that these records are edges.
pub(super) fn is_announced(document: Document, records: Records) -> bool {
    announced_direction(document).is_some() || header(records).is_some()
}

fn announced_direction(document: Document) -> Option<bool> {
    let lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(['#', '%']));
    comments.find_map(|comment| match comment.trim_start_matches([' ', '#', '%', '\t']) {
        comment if starts_with(comment, "directed") || starts_with(comment, "asym ") => Some(true),
        comment => starts_with(comment, "undirected").then_some(false),
    })
}

/// The next record that is not all empty, less the empty fields at its end.
#[inline]
fn next_filled<'a>(
    records: &mut Records<'a>,
    fields: &mut Vec<Field<'a>>,
) -> Result<Option<&'a str>> {
    while let Some(place) = records.next(fields)? {
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        if records.separator == Some('\t') && !fields.is_empty() && !fields[0].is_empty() {
            // Tabs that only line the columns up.
            let padding = fields[1..].iter().take_while(|field| field.is_empty()).count();
            fields.drain(1..=padding);
        }
        if !fields.is_empty() {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

pub(super) fn read(document: Document, format: Option<InputFormat>) -> Result<Reading> {
    let records = Records::of(document);
    let announced = announced_direction(document);
    let header = header(records);
    if header.is_none() {
        if format.is_none() && announced.is_none() && fits_contest(records) {
            let message = "this could be \"n m\" before m edges, or itself an edge: \
                           choose --input-format contest or --input-format edges";
            return Err(document.error(document.body.trim_start(), message));
        }
        if document.conventions.skip_lines != Some(0) {
            refuse_title(document, records)?;
        }
    }
    let (columns, title, mut records) = header.unwrap_or((Columns::UNNAMED, None, records));
    let mut warnings = Vec::from_iter(title.map(|title| document.skipped_title(title)));
    let (mut names, mut links) = (Names::new(document.body.len()), Links::new(document));
    let (mut fields, mut first_line) = (Vec::new(), FirstLine::default());
    let (mut wide, mut spaced) = (None, None);
    while let Some(place) = next_filled(&mut records, &mut fields)? {
        let field = |column: usize| fields.get(column).copied().filter(|field| !field.is_empty());
        let Some(source) = field(columns.source) else {
            return Err(document.error(place, "this edge has no source"));
        };
        let from = names.vertex(source.text());
        let Some(target) = field(columns.target) else {
            if header.is_none() && fields.len() > 1 {
                return Err(document.error(place, "this edge has no target"));
            }
            spaced = spaced.or(lone_label(document, source)?);
            first_line.note(place, from, from);
            continue;
        };
        if target.0.starts_with(['-', '<']) && matches!(target.0, "->" | "--" | "<-" | "<->") {
            let message = "write an edge as two labels with no arrow, or put the edges \
                           inside digraph { } to make the file DOT";
            return Err(document.error(place, message));
        }
        let to = names.vertex(target.text());
        first_line.note(place, from, to);
        let typed =
            || Some(columns.direction.and_then(field)?.text().eq_ignore_ascii_case("directed"));
        let directed = document.conventions.directed.or_else(typed).or(announced).unwrap_or(false);
        let weight = columns.weight.and_then(field).and_then(weight_in);
        links.add((from, to), directed, weight, place)?;
        if fields.len() > 3 && header.is_none() {
            wide.get_or_insert(place);
        }
    }
    let mut warn = |place: Option<&str>, message: &str| {
        warnings.extend(place.map(|place| format!("line {}: {message}", document.line(place))));
    };
    warn(wide, "fields after the third are ignored; a label with spaces needs quotes");
    warn(spaced, "this is read as one label, as the other lines use another separator");
    if header.is_none() && document.conventions.skip_lines.is_none() {
        let message = "these labels occur nowhere else; if they are a title, pass --skip-lines 1";
        warn(first_line.stranded(), message);
    }
    let count = names.len();
    let (labels, renumbered) = names.sorted();
    links.renumber(&renumbered);
    let count = if let Labels::Names(names) = &labels { names.len() } else { count };
    Ok(links.finish((count, labels), Repeats::Unstated, "an edge list")?.warning(warnings))
}

/// Tells whether the first line shares a label with any other, as a title would not.
#[derive(Default)]
struct FirstLine<'a> {
    /// Its place, and the last vertex that it names.
    first: Option<(&'a str, usize)>,
    others: usize,
    recurs: bool,
}

impl<'a> FirstLine<'a> {
    #[inline]
    fn note(&mut self, place: &'a str, from: usize, to: usize) {
        match self.first {
            None => self.first = Some((place, from.max(to))),
            Some((_, last)) => {
                self.others += 1;
                self.recurs |= from.min(to) <= last;
            }
        }
    }

    fn stranded(&self) -> Option<&'a str> {
        let (place, _) = self.first.filter(|_| self.others > 1 && !self.recurs)?;
        place.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic).then_some(place)
    }
}

/// Refuses a lone label that is surely an edge with another separator, and gives one that may be.
fn lone_label<'a>(document: Document, label: Field<'a>) -> Result<Option<&'a str>> {
    let mut parts = label.0.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
    if label.0.starts_with(['"', '(', '[']) || parts.clone().count() < 2 {
        return Ok(None);
    }
    if parts.all(is_number) {
        let message = format!("{:?} has another separator than the other lines", excerpt(label.0));
        return Err(document.error(label.0, message));
    }
    Ok(Some(label.0))
}

/// A third field, or the weight in a Python dictionary.
fn weight_in(field: Field<'_>) -> Option<&str> {
    let text = field.0.trim_matches('"');
    if !text.starts_with('{') {
        return Some(text);
    }
    let (_, value) = text.split_once("'weight':").or_else(|| text.split_once("\"weight\":"))?;
    value.split([',', '}']).next().map(str::trim)
}

/// Refuses lines of words above lines that are all numbers, since a title looks just like an edge.
fn refuse_title(document: Document, mut records: Records) -> Result<()> {
    let mut fields = Vec::new();
    let (mut first, mut last, mut worded, mut numbered) = (None, "", 0, 0);
    let mut only_words = false;
    while let Some(place) = next_filled(&mut records, &mut fields)? {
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
                 --skip-lines {lines}, and if it is an edge, --skip-lines 0"
                ),
            ))
        }
        _ => Ok(()),
    }
}

/// The `n` and `m` of a contest file's first line.
fn contest_sizes(fields: &[Field]) -> Option<(usize, usize)> {
    let [vertices, edges] = fields else { return None };
    entry::natural(vertices.0).zip(entry::natural(edges.0))
}

fn fits_contest(mut records: Records) -> bool {
    let mut fields = Vec::new();
    let first = next_filled(&mut records, &mut fields).ok().flatten();
    let Some((vertices @ 1.., mut edges)) = first.and_then(|_| contest_sizes(&fields)) else {
        return false;
    };
    while let Ok(Some(_)) = next_filled(&mut records, &mut fields) {
        let in_range = |field: &Field| entry::vertex(field.0, vertices).is_ok();
        if edges == 0 || !(2..=3).contains(&fields.len()) || !fields[..2].iter().all(in_range) {
            return false;
        }
        edges -= 1;
    }
    edges == 0
}

pub(super) fn read_contest(document: Document) -> Result<Reading> {
    let (mut records, mut fields) = (Records::of(document), Vec::new());
    let first = next_filled(&mut records, &mut fields)?.unwrap_or(document.end());
    let Some((vertices, edges)) = contest_sizes(&fields) else {
        let message =
            "a contest file starts with two numbers, \"n m\"; --skip-lines passes a title";
        return Err(document.error(first, message));
    };
    require_vertices(vertices).map_err(|error| document.locate(first, error))?;
    let (mut links, directed) = (Links::new(document), document.conventions.directed == Some(true));
    while let Some(place) = next_filled(&mut records, &mut fields)? {
        let ends = fields.iter().map(|field| field.0);
        add_numbered(document, &mut links, vertices, directed, ends, place)?;
    }
    if links.len() != edges {
        let (promised, held) = (counted(edges, "edge"), links.len());
        return Err(document.error(first, format_args!("it promises {promised} but holds {held}")));
    }
    links.finish((vertices, Labels::From(1)), Repeats::Unstated, "a contest file")
}

/// Adds the edge `U V` or `U V WEIGHT`, whose ends are numbered from 1 to `vertices`.
pub(super) fn add_numbered<'a>(
    document: Document,
    links: &mut Links,
    vertices: usize,
    directed: bool,
    mut fields: impl Iterator<Item = &'a str>,
    place: &str,
) -> Result<()> {
    let [Some(from), Some(to), weight, None] = std::array::from_fn(|_| fields.next()) else {
        return Err(document.error(place, "an edge is two vertices and perhaps a weight"));
    };
    let vertex =
        |text| entry::vertex(text, vertices).map_err(|error| document.locate(place, error));
    links.add((vertex(from)?, vertex(to)?), directed, weight, place)
}
