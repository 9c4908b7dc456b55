//! Edge lists: `u v` a line, with or without a header.

use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::number::excerpt;
use crate::read::text::document::Document;
use crate::read::text::entry::natural;
use crate::read::text::fields::{Records, TextField};
use crate::read::text::heading;
use crate::read::text::spellings::Spellings;
use crate::{InputFormat, Result};

/// How many lines a title may take.
pub(crate) const LONGEST_TITLE: usize = 5;

const SOURCE_NAMES: &str = "source from src fromnode node1 id1 numericid1 origin";
const TARGET_NAMES: &str = "target to dst tonode node2 id2 numericid2 destination dest";
const WEIGHT_NAMES: &str =
    "weights w wt multiplicity count n frequency freq value probability prob p rate";

/// What the weights are also called, where they are costs.
const COST_NAMES: &str = "cost length distance";

/// Columns of numbers that nobody means for weights. An id's name is empty once it is tidied.
const OTHER_NAMES: &str = " key index year time timestamp date label directed";

/// Which fields hold what.
#[derive(Clone, Copy)]
struct Columns {
    source: usize,
    target: usize,
    weight: Option<usize>,
    /// Gephi's `Type`, which may be `Directed` or `Undirected`.
    kind: Option<usize>,
    /// A yes or a no.
    directed: Option<usize>,
}

/// Whether a column's heading is one of these names, however it is punctuated.
pub(crate) fn is_among(names: &str, field: &TextField) -> bool {
    let name = field.text().to_ascii_lowercase().replace([' ', '_', '.', '#'], "");
    names.split(' ').any(|known| known == name.strip_suffix("id").unwrap_or(&name))
}

impl Columns {
    const UNNAMED: Self =
        Self { source: 0, target: 1, weight: Some(2), kind: None, directed: None };

    fn named(header: &[TextField], are_costs: bool) -> Option<Self> {
        let find = |names| header.iter().position(|field| is_among(names, field));
        let (source, target) = (find(SOURCE_NAMES)?, find(TARGET_NAMES)?);
        let is_plain = header.iter().filter(|field| is_among(WEIGHT_NAMES, field)).count() == 1;
        let cost = find(COST_NAMES).filter(|_| are_costs);
        let weight = find("weight edgeweight").or(cost).or(find(WEIGHT_NAMES).filter(|_| is_plain));
        Some(Self {
            source,
            target,
            weight,
            kind: find("type"),
            directed: find("directed isdirected"),
        })
    }

    fn shifted(self) -> Self {
        let [weight, kind, directed] =
            [self.weight, self.kind, self.directed].map(|at| Some(at? + 1));
        Self { source: self.source + 1, target: self.target + 1, weight, kind, directed }
    }
}

/// A line that names the columns.
pub(crate) struct Header<'a> {
    columns: Columns,
    names: Vec<TextField<'a>>,
    title: Option<&'a str>,
    below: Records<'a>,
}

impl<'a> Header<'a> {
    /// A header with a source and a target, perhaps under a title.
    pub(crate) fn named(document: Document<'a>) -> Option<Self> {
        if document.conventions.skip_lines == Some(0) || heading::lists_vertices(document) {
            return None;
        }
        let (mut below, mut names, mut row) = (Records::of(document), Vec::new(), Vec::new());
        let (mut title, mut width_above) = (None, 0);
        for _ in 0..=LONGEST_TITLE {
            let place = below.next_filled(&mut names).ok()??;
            // A line as wide as this one is an edge, and then so is this.
            if let Some(columns) =
                Columns::named(&names, document.conventions.preference().is_some())
                    .filter(|_| width_above != names.len())
            {
                below.clone().next_filled(&mut row).ok()?;
                // R's write.table numbers the rows, and gives that column no name.
                if row.len() == names.len() + 1 && row[0].0 == "\"1\"" {
                    names.insert(0, TextField(""));
                    return Some(Self { columns: columns.shifted(), names, title, below });
                }
                return Some(Self { columns, names, title, below });
            }
            if names.iter().all(|field| field.is_number()) {
                break;
            }
            (title, width_above) = (title.or(Some(place)), names.len());
        }
        None
    }

    /// A header like pandas's `,0,1`, if the first rows below it are numbered in turn.
    pub(crate) fn numbered(document: Document<'a>) -> Option<Self> {
        let (mut below, mut names, mut row) = (Records::of(document), Vec::new(), Vec::new());
        below.next_filled(&mut names).ok()??;
        let (corner, labels) = names.split_first()?;
        let is_usual = (0..).zip(labels).all(|(at, name)| {
            (!name.is_number() && !name.is_empty()) || natural(&name.text()) == Some(at)
        });
        let (is_header, mut rows) =
            (corner.is_empty() && (2..=3).contains(&labels.len()) && is_usual, below);
        let mut number = || rows.next_filled(&mut row).ok()?.and_then(|_| natural(&row[0].text()));
        let is_numbered = is_header && matches!([number()?, number()?], [0, 1] | [1, 2]);
        is_numbered.then_some(Self {
            columns: Columns::UNNAMED.shifted(),
            names,
            title: None,
            below,
        })
    }

    /// Whether a square of numbers follows, with a label on each row.
    pub(crate) fn is_above_square(&self) -> bool {
        let (mut below, mut row, size) = (self.below, Vec::new(), self.names.len() - 1);
        let are_numbers = std::iter::from_fn(|| {
            below.next_filled(&mut row).ok()?.map(|_| row[1..].iter().all(|cell| cell.is_number()))
        });
        are_numbers.take(size + 1).eq(vec![true; size])
    }

    /// Refuses to leave out weights that were asked for, only because of their column's name.
    fn require_weights(&self, document: Document) -> Result<()> {
        let Columns { source, target, weight, .. } = self.columns;
        let mut row = Vec::new();
        self.below.clone().next_filled(&mut row)?;
        let is_spare = |&at: &usize| {
            at != source
                && at != target
                && row[at].is_number()
                && !is_among(OTHER_NAMES, &self.names[at])
        };
        match (0..row.len().min(self.names.len())).find(is_spare) {
            Some(at) if weight.is_none() && document.conventions.weighs() => {
                let name = self.names[at].0;
                let otherwise = if document.conventions.weights {
                    "leave out `Source::weights`"
                } else {
                    "pass `Source::pattern`"
                };
                Err(document.error(name, format_args!("no column is named as the weight: if {:?} is it, call it weight, and otherwise {otherwise}", excerpt(name))))
            }
            _ => Ok(()),
        }
    }
}

/// Whether one of Gephi's values in a `Type` column means a directed edge. Other values describe the
/// kind of edge, and say nothing of its direction.
fn gephi_direction(kind: TextField) -> Option<bool> {
    let known = [("directed", true), ("undirected", false), ("mutual", false)];
    known.into_iter().find(|known| known.0.eq_ignore_ascii_case(&kind.text())).map(|known| known.1)
}

/// Reads the edges. `watch` sees each line, with its fields and its ends, and may refuse it.
pub(crate) fn read<'a>(
    document: Document<'a>,
    header: Option<Header<'a>>,
    mut watch: impl FnMut(&'a str, &[TextField<'a>], (usize, usize)) -> Result<()>,
) -> Result<Reading> {
    header.iter().try_for_each(|header| header.require_weights(document))?;
    let unnamed = || Header {
        columns: Columns::UNNAMED,
        names: Vec::new(),
        title: None,
        below: Records::of(document),
    };
    let Header { columns, names: headings, title, below: mut records } =
        header.unwrap_or_else(unnamed);
    let (mut names, mut links) = (VertexNames::declared_in(document), Links::new(document));
    let (conventions, announced) = (document.conventions, heading::direction(document));
    let (mut fields, mut spellings) = (Vec::new(), Spellings::default());
    let (mut has_directions, mut other_kind) = (false, None);
    while let Some(place) = records.next_filled(&mut fields)? {
        let field = |column: usize| fields.get(column).copied().filter(|field| !field.is_empty());
        let source = field(columns.source);
        let source = source.ok_or_else(|| document.error(place, "this edge has no source"))?;
        let from = names.vertex(source.text());
        let to = field(columns.target).map(|target| names.vertex(target.text()));
        watch(place, &fields, (from, to.unwrap_or(from)))?;
        let weight = columns.weight.and_then(field).and_then(weight_in);
        let Some(to) = to else {
            if fields.len() > columns.source.max(columns.target)
                && fields[fields.len() - 1].is_number()
            {
                return Err(document.error(place, "this edge has no target"));
            }
            continue;
        };
        let kind = columns.kind.and_then(field);
        let mut own = kind.and_then(gephi_direction);
        has_directions |= own.is_some();
        other_kind = other_kind.or(kind.filter(|_| own.is_none()));
        if let Some(cell) = columns.directed.and_then(field) {
            let unclear =
                || document.error(place, "the column \"directed\" must hold true or false");
            own = Some(heading::truth(&cell.text()).ok_or_else(unclear)?);
        }
        let directed = conventions.directed.or(own).or(announced).unwrap_or(false);
        let weight = match weight {
            Some(weight) if conventions.weighs() => {
                spellings.note(weight.0);
                Some(records.number(weight).map_err(|error| document.locate(place, error))?)
            }
            weight => weight.map(|weight| weight.0.into()),
        };
        links.add((from, to), directed, weight.as_deref(), place)?;
    }
    if let Some(kind) = other_kind.filter(|_| has_directions && conventions.directed.is_none()) {
        return Err(document.error(
            kind.0,
            format_args!(
                "the type {:?} is neither Directed nor Undirected, as the others are",
                excerpt(kind.0)
            ),
        ));
    }
    let reading =
        names.finish(links, Repeats::Unstated, Some(InputFormat::Edges), "an edge list")?;
    // In CSV, a header is the rule. Between blanks, `from to` may be an edge between two words.
    if let [first, _] = headings[..]
        && records.separator.is_none()
        && headings.iter().any(|name| reading.graph.vertex(&name.text()).is_some())
    {
        return Err(document.skip_or_keep(first.0, "a header or an edge"));
    }
    let title = title.map(|title| document.skipped_title(title));
    let doubt = spellings.check(document, records.separator, InputFormat::Edges)?;
    Ok(reading.warning(doubt).warning(title))
}

/// A third field, or the weight in a Python dictionary.
fn weight_in(field: TextField) -> Option<TextField> {
    let text = field.0.trim_start_matches('"');
    if !text.starts_with('{') {
        return Some(field);
    }
    let (_, value) = text.split_once("'weight':").or_else(|| text.split_once("\"weight\":"))?;
    value.split([',', '}']).next().map(|value| TextField(value.trim()))
}
