//! Edge lists: `u v` a line, with or without a header.

use super::contest;
use super::document::{Document, starts_with};
use super::entry::is_number;
use super::fields::{Field, Records};
use super::format::InputFormat;
use super::links::{Links, Repeats};
use super::marks::Marks;
use super::names::Names;
use super::reading::Reading;
use crate::Result;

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

/// `format` is what a flag or an extension says, which rules a contest file out.
pub(super) fn read<'a>(document: Document<'a>, format: Option<InputFormat>) -> Result<Reading> {
    let records = Records::of(document);
    let (announced, header) = (announced_direction(document), header(records));
    if format.is_none() && announced.is_none() && contest::fits(records) {
        let message = "this could be \"n m\" before m edges, or itself an edge: \
                       choose `InputFormat::Contest` or `InputFormat::Edges`";
        return Err(document.error(document.body.trim_start(), message));
    }
    if header.is_none() && document.conventions.skip_lines != Some(0) {
        refuse_title(document, records)?;
    }
    let (columns, title, mut records) = header.unwrap_or((Columns::UNNAMED, None, records));
    let (mut names, mut links) = (Names::new(document.body.len()), Links::new(document));
    let (mut fields, mut doubts) = (Vec::new(), header.is_none().then(|| Doubts::new(document)));
    let mut marks = Marks::default();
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
        if let Some(to) = to {
            let kind = columns.direction.and_then(field).map(Field::text);
            let typed = kind.map(|kind| kind.eq_ignore_ascii_case("directed"));
            let directed = document.conventions.directed.or(typed).or(announced).unwrap_or(false);
            let counts = |weight: Field<'a>| {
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
    let (vertices, renumbered) = names.sorted();
    links.renumber(&renumbered);
    let reading = links.finish(vertices, Repeats::Unstated, "an edge list")?;
    let reading = reading.warning(marks.warnings(document, records.separator)?);
    let title = title.map(|title| document.skipped_title(title));
    Ok(reading.warning(title).warning(doubts.into_iter().flat_map(Doubts::warnings)))
}

/// Almost any text is an edge list. These are the signs that one with no header was not meant so.
struct Doubts<'a> {
    document: Document<'a>,
    /// The first line, and the last vertex that it names.
    first: Option<(&'a str, usize)>,
    later_lines: usize,
    /// Whether a later line names one of those vertices, as it would not a word of a title.
    first_recurs: bool,
    /// How many fields the first edge has.
    width: Option<usize>,
    /// The first line with more than a weight after its ends.
    wide: Option<&'a str>,
    /// The first lone label that holds a separator.
    joined: Option<&'a str>,
}

impl<'a> Doubts<'a> {
    fn new(document: Document<'a>) -> Self {
        let (first, width, wide, joined) = Default::default();
        Self { document, first, later_lines: 0, first_recurs: false, width, wide, joined }
    }

    #[inline]
    fn note(&mut self, place: &'a str, fields: &[Field], (from, to): (usize, usize)) -> Result<()> {
        match self.first {
            None => self.first = Some((place, from.max(to))),
            Some((_, last)) => {
                self.later_lines += 1;
                self.first_recurs |= from.min(to) <= last;
            }
        }
        let fault = match fields {
            [label] => return self.note_lone(place, label.0),
            [_, target, ..] if target.is_empty() => "this edge has no target",
            [_, Field("->" | "--" | "<-" | "<->"), _, ..] => {
                "write an edge as two labels with no arrow, or put the edges inside \
                 digraph { } to make the file DOT"
            }
            _ => match (*self.width.get_or_insert(fields.len()), fields.len()) {
                (..=3, ..=3) => return Ok(()),
                (first, this) if first == this => {
                    self.wide.get_or_insert(place);
                    return Ok(());
                }
                _ => {
                    "the lines differ in their number of fields: an edge is two labels and \
                     perhaps a weight, and a label with spaces needs quotes"
                }
            },
        };
        Err(self.document.error(place, fault))
    }

    fn note_lone(&mut self, place: &'a str, label: &str) -> Result<()> {
        let mut parts = label.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
        if label.starts_with(['"', '(', '[']) || parts.clone().count() < 2 {
            return Ok(());
        }
        if parts.all(is_number) {
            let message =
                format!("{:?} has another separator than the other lines", excerpt(label));
            return Err(self.document.error(place, message));
        }
        self.joined.get_or_insert(place);
        Ok(())
    }

    fn warnings(self) -> impl Iterator<Item = String> {
        let is_settled = self.document.conventions.skip_lines.is_some() || self.first_recurs;
        let first = self.first.map(|first| first.0).filter(|_| !is_settled && self.later_lines > 1);
        let title = first
            .filter(|line| line.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic));
        let doubts = [
            (
                title,
                "these labels occur nowhere else; if they are a title, pass `Source::skip_lines(1)`",
            ),
            (self.wide, "fields after the third are ignored; a label with spaces needs quotes"),
            (self.joined, "this is read as one label, as the other lines use another separator"),
        ];
        doubts.into_iter().filter_map(move |(place, doubt)| {
            Some(format!("line {}: {doubt}", self.document.line(place?)))
        })
    }
}

/// A third field, or the weight in a Python dictionary.
fn weight_in(field: Field) -> Option<Field> {
    let text = field.0.trim_matches('"');
    if !text.starts_with('{') {
        return Some(field);
    }
    let (_, value) = text.split_once("'weight':").or_else(|| text.split_once("\"weight\":"))?;
    value.split([',', '}']).next().map(|value| Field(value.trim()))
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
