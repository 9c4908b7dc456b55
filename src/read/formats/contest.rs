//! The files of programming contests: a line of sizes, and then edges or the rows of a matrix.
//!
//! Above edges, the line is `n m` or `n m k`, or only `n` for a tree. Above a matrix it is `n` or
//! `n k`. The `k` belongs to the question, and not to the graph.

use super::grid;
use super::links::{Links, Repeats};
use super::reading::Reading;
use crate::InputFormat;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::number::excerpt;
use crate::read::text::document::Document;
use crate::read::text::entry;
use crate::read::text::fields::{Records, TextField};

/// A line of sizes has at most this many numbers, and so has an edge.
const MOST_NUMBERS: usize = 3;

#[derive(Clone)]
struct DeclaredSizes<'a> {
    document: Document<'a>,
    place: &'a str,
    numbers: Vec<TextField<'a>>,
    vertices: usize,
    /// The records after this line.
    below: Records<'a>,
}

impl<'a> DeclaredSizes<'a> {
    fn of(document: Document<'a>) -> Option<Self> {
        let (mut below, mut numbers) = (Records::of(document), Vec::new());
        let place = below.next_filled(&mut numbers).ok()??;
        let vertices = entry::natural(numbers[0].0)?;
        let fits = numbers.len() <= MOST_NUMBERS && numbers.iter().all(|field| field.is_number());
        fits.then_some(Self { document, place, numbers, vertices, below })
    }

    fn edges(&self) -> Option<usize> {
        self.numbers.get(1).map_or(self.vertices.checked_sub(1), |field| entry::natural(field.0))
    }

    /// Whether vertices are numbered from 0 or from 1. It is `None` unless exactly the promised
    /// number of edges follows, with all their ends in range.
    fn first_vertex(&self) -> Option<usize> {
        let (mut records, mut fields, mut left) = (self.below, Vec::new(), self.edges()?);
        let (mut least, mut greatest) = (1, 0);
        while records.next_filled(&mut fields).ok()?.is_some() {
            left = left.checked_sub(1).filter(|_| (2..=MOST_NUMBERS).contains(&fields.len()))?;
            for field in &fields[..2] {
                let end = entry::natural(field.0).filter(|&end| end <= self.vertices)?;
                (least, greatest) = (least.min(end), greatest.max(end));
            }
        }
        (left == 0 && self.vertices > 0 && (least == 1 || greatest < self.vertices))
            .then_some(least)
    }

    /// The warning that the numbers after the first `used` are no part of the graph.
    fn unused(&self, used: usize) -> Option<String> {
        let unused: Vec<_> = self.numbers.iter().skip(used).map(|field| field.0).collect();
        (!unused.is_empty()).then(|| {
            let (line, unused) = (self.document.line(self.place), excerpt(&unused.join(" ")));
            format!("line {line} was read as the size, and its {unused:?} is not used")
        })
    }
}

/// Refuses an edge list whose first line could as well give sizes.
pub(crate) fn refuse_sizes(document: Document) -> Result<()> {
    let Some(sizes) = DeclaredSizes::of(document) else { return Ok(()) };
    let choice = if sizes.edges() != Some(0) && sizes.first_vertex().is_some() {
        "`InputFormat::Contest`"
    } else if SizedMatrix::of(document).is_some() && !document.conventions.wants_edges() {
        "`InputFormat::Matrix`"
    } else if let [rows, columns, entries] = sizes.numbers[..]
        && rows.0 == columns.0
        && (DeclaredSizes { numbers: vec![rows, entries], ..sizes.clone() })
            .first_vertex()
            .is_some()
    {
        "`Source::skip_lines(1)`"
    } else {
        return Ok(());
    };
    Err(document.error(sizes.place, format_args!("this could give the sizes of what follows, or be an edge: pass {choice} or `InputFormat::Edges`")))
}

/// A line that starts with `n`, and then `n` rows of `n` numbers.
pub(crate) struct SizedMatrix<'a>(DeclaredSizes<'a>);

impl<'a> SizedMatrix<'a> {
    pub(crate) fn of(document: Document<'a>) -> Option<Self> {
        let sizes = DeclaredSizes::of(document)
            .filter(|sizes| sizes.vertices > 0 && sizes.below.indent == 0)?;
        let rows = document.starting_at(sizes.below.rest);
        let (mut records, mut fields, mut left) = (Records::of(rows), Vec::new(), sizes.vertices);
        while records.next_filled(&mut fields).ok()?.is_some() {
            let is_row =
                fields.len() == sizes.vertices && fields.iter().all(|field| field.is_number());
            left = left.checked_sub(1).filter(|_| is_row)?;
        }
        (left == 0).then_some(Self(sizes))
    }

    /// Whether the lines are surely no edges: by their width, or because a matrix is wanted.
    pub(crate) fn is_meant(&self) -> bool {
        let DeclaredSizes { document, vertices, ref numbers, .. } = self.0;
        let is_wanted = document.conventions.expects_matrix && !document.conventions.wants_edges();
        is_wanted
            || document.format == Some(InputFormat::Matrix)
            || vertices > MOST_NUMBERS
            || (vertices == MOST_NUMBERS && numbers.len() == 1)
    }

    pub(crate) fn read(&self, first_label: u64) -> Result<Reading> {
        let sizes = &self.0;
        let rows = sizes.document.starting_at(sizes.below.rest);
        let mut reading = grid::read_plain(rows)?.map_or_else(|| grid::read(rows), Ok)?;
        if first_label > 0 {
            *reading.graph = reading
                .graph
                .relabelled((first_label..).take(sizes.vertices).map(|label| label.to_string()))?;
        }
        reading.description = "a line of sizes above a matrix".into();
        let states_width = sizes.numbers.get(1).is_some_and(|width| width.0 == sizes.numbers[0].0);
        Ok(reading.warning(sizes.unused(1 + usize::from(states_width))))
    }
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let Some((sizes, edges)) =
        DeclaredSizes::of(document).and_then(|sizes| Some((sizes.clone(), sizes.edges()?)))
    else {
        let message = "a contest file starts with its sizes, such as \"n m\"; `Source::skip_lines` passes a title";
        return Err(document.error(document.body.trim_start(), message));
    };
    let (first_vertex, matrix) = (sizes.first_vertex(), SizedMatrix::of(document));
    if let Some(matrix) = &matrix
        && (first_vertex.is_none() || (first_vertex == Some(0) && matrix.is_meant()))
    {
        return matrix.read(1);
    }
    if matrix.is_some() && first_vertex == Some(0) && !document.conventions.wants_edges() {
        return Err(document.error(
            sizes.place,
            "a matrix or edges could follow: pass `InputFormat::Matrix`, or for edges \
 `Source::directed` or `Source::directed(false)`",
        ));
    }
    require_vertices(sizes.vertices).map_err(|error| document.locate(sizes.place, error))?;
    let first_vertex = first_vertex.unwrap_or_else(|| usize::from(!names_zero(sizes.below)));
    let (mut links, directed) = (Links::new(document), document.conventions.directed == Some(true));
    let (mut records, mut fields) = (sizes.below, Vec::new());
    while let Some(place) = records.next_filled(&mut fields)? {
        let ends = fields.iter().map(|field| field.0);
        add_numbered(document, &mut links, (first_vertex, sizes.vertices), directed, ends, place)?;
    }
    if links.len() != edges {
        return Err(document.miscounted(sizes.place, edges, "edge", links.len()));
    }
    let vertices = (sizes.vertices, Labels::From(first_vertex as u64));
    let reading = links.finish(vertices, Repeats::Unstated, "a contest file")?;
    Ok(reading.warning(sizes.unused(2)))
}

fn names_zero(mut records: Records) -> bool {
    let mut fields = Vec::new();
    while let Ok(Some(_)) = records.next_filled(&mut fields) {
        if fields.iter().take(2).any(|field| field.0 == "0") {
            return true;
        }
    }
    false
}

/// Adds the edge `U V` or `U V WEIGHT`, whose ends are among `count` numbers from `first` on.
pub(crate) fn add_numbered<'a>(
    document: Document,
    links: &mut Links,
    (first, count): (usize, usize),
    directed: bool,
    mut fields: impl Iterator<Item = &'a str>,
    place: &str,
) -> Result<()> {
    let [Some(from), Some(to), weight, None] = std::array::from_fn(|_| fields.next()) else {
        return Err(document.error(place, "an edge is two vertices and perhaps a weight"));
    };
    let vertex = |text: &str| match first {
        1 => entry::vertex(text, count).map_err(|error| document.locate(place, error)),
        _ => entry::natural(text).filter(|&vertex| vertex < count).ok_or_else(|| {
            let (text, last) = (excerpt(text), count - 1);
            document.error(
                place,
                format_args!(
                    "{text:?} is out of range: there is a vertex 0, so the last is {last}"
                ),
            )
        }),
    };
    links.add((vertex(from)?, vertex(to)?), directed, weight, place)
}
