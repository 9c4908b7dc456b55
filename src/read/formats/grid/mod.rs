//! Grids of numbers, with or without labels: plain text, CSV and TSV.
//!
//! A first pass measures each row. From those measurements, `shape` finds where the labels are. If
//! the rows have no such shape, `fault` decides whether they are a damaged matrix or a list of
//! edges. A second pass reads the entries.

mod fault;
mod shape;

use crate::InputFormat;
use crate::number::cell;
use crate::read::formats::links::EDGE_FIELDS;
use crate::read::formats::plain_grid;
use crate::read::formats::reading::Reading;
use crate::read::formats::rows::at_entry;
use crate::read::text::arcs::Arcs;
use crate::read::text::document::Document;
use crate::read::text::entry::{Entries, Entry};
use crate::read::text::fields::{Records, TextField};
use crate::read::text::polynomial::lone_letter;
use crate::read::text::spellings::Spellings;
use crate::{Graph, Result};
use shape::GridShape;

/// The first pass stops once it has seen this many more rows than columns.
const SPARE_ROWS: usize = 64;

/// What the first pass notes about one row.
#[derive(Clone, Copy)]
struct GridRow<'a> {
    place: &'a str,
    first: TextField<'a>,
    starts_with_entry: bool,
    width: usize,
    /// The width without the empty cells at the end.
    filled: usize,
    /// Of the cells after the first: how many are numbers, and how many are neither that nor empty.
    numbers: usize,
    words: usize,
    has_zero: bool,
    /// How many cells are neither empty nor a plain zero.
    nonzero: usize,
}

impl GridRow<'_> {
    fn spans(&self, width: usize) -> bool {
        (self.filled..=self.width).contains(&width)
    }

    fn is_labelled(&self) -> bool {
        !self.first.is_empty() && !self.starts_with_entry
    }

    fn is_numeric(&self) -> bool {
        self.words == 0 && !self.is_labelled()
    }

    /// A row with more numbers than words is data, even if it is damaged.
    fn could_be_title(&self) -> bool {
        self.numbers + usize::from(self.starts_with_entry)
            <= self.words + usize::from(self.is_labelled())
    }

    fn has_gaps(&self) -> bool {
        self.filled > usize::from(!self.first.is_empty()) + self.numbers + self.words
    }
}

struct Grid<'a> {
    document: Document<'a>,
    records: Records<'a>,
    rows: Vec<GridRow<'a>>,
    /// Whether the lines cannot be edges, by a flag or because a matrix is wanted.
    is_matrix: bool,
    /// Whether a header or a comment says that they are edges.
    announces_edges: bool,
}

/// The matrix, if the document is only a square of plain integers, which is read far faster.
pub(crate) fn read_plain(document: Document) -> Result<Option<Reading>> {
    let Some(matrix) = plain_grid::read(document)? else { return Ok(None) };
    let (size, mut costs) = (matrix.height(), Arcs::new(document.conventions));
    let graph = if costs.integers().is_some() || document.conventions.by_weight {
        Graph::from_sparse(matrix)
    } else {
        let Some(values) = matrix.narrow_values() else { return Ok(None) };
        for row in 0..size {
            let mut entries = matrix.row(row).peekable();
            for column in 0..size {
                let cost =
                    entries.next_if(|entry| entry.0 == column).map_or(0, |entry| values[entry.1]);
                costs.push(row, column, &Entry::Narrow(cost));
            }
        }
        Graph::from_sparse(costs.full(size)?)
    };
    Ok(Some(
        Reading::new(graph, "a matrix, by rows").warning(document.conventions.unheeded("a matrix")),
    ))
}

/// Reads lines of fields that can only be a matrix.
pub(crate) fn read(document: Document) -> Result<Reading> {
    let reading = try_read(document.read_as(InputFormat::Matrix), false)?;
    reading.ok_or_else(|| document.error(document.body, "it is not a matrix"))
}

/// Reads lines of fields as a matrix, unless they may well be a list of edges.
pub(crate) fn try_read(document: Document, announces_edges: bool) -> Result<Option<Reading>> {
    let records = Records::of(document);
    let measure =
        |records, spare_rows| Grid::measure(document, records, announces_edges, spare_rows, None);
    let mut grid = measure(records, SPARE_ROWS)?;
    let has_empty_rows = grid.rows.iter().any(|row| row.filled == 0);
    let never_writes_zero = !grid.rows.iter().any(|row| row.has_zero);
    let has_gaps = records.indent > 0 || grid.rows.iter().any(GridRow::has_gaps);
    grid.rows.retain(|row| row.filled > 0);
    if let Some(letter) = grid.letter_of_polynomials() {
        let mut grid = Grid::measure(document, records, announces_edges, SPARE_ROWS, Some(letter))?;
        grid.rows.retain(|row| row.filled > 0);
        if let Some(shape) = grid.shape()? {
            return grid.fill(shape).map(Some);
        }
        if let Some(fault) = grid.fault() {
            return Err(fault);
        }
    }
    // Only a table with labels can have far more rows than columns.
    if grid.rows.len() > SPARE_ROWS
        && grid
            .shape()?
            .is_some_and(|shape| shape.order.is_some() && shape.body.len() >= shape.body[0].width)
    {
        grid = measure(records, usize::MAX)?;
        grid.rows.retain(|row| row.filled > 0);
    }

    // Where empty cells stand for zeros, so may whole rows and columns of them.
    let mut grids = vec![grid];
    if never_writes_zero && (has_empty_rows || records.indent > 0) {
        grids.insert(usize::from(!has_gaps), measure(records.unindented(), SPARE_ROWS)?);
    }
    for grid in &grids {
        if let Some(shape) = grid.shape()? {
            return grid.fill(shape).map(Some);
        }
    }
    let grid = grids.iter().find(|grid| grid.rows.iter().all(|row| row.filled > 0));
    let is_narrow = |grid: &Grid| grid.rows.iter().all(|row| row.filled <= EDGE_FIELDS);
    let are_edges = |grid: &Grid| {
        announces_edges
            || (document.conventions.wants_edges() && !grid.is_forced() && is_narrow(grid))
    };
    grid.filter(|grid| !are_edges(grid)).and_then(Grid::fault).map_or(Ok(None), Err)
}

impl<'a> Grid<'a> {
    fn is_forced(&self) -> bool {
        self.document.format == Some(InputFormat::Matrix)
    }

    /// A cell that is only this `letter` counts as an entry.
    fn measure(
        document: Document<'a>,
        records: Records<'a>,
        announces_edges: bool,
        spare_rows: usize,
        letter: Option<char>,
    ) -> Result<Self> {
        let is_entry = |cell: &str| {
            document.conventions.is_entry(cell) || (letter.is_some() && lone_letter(cell) == letter)
        };
        let (mut rows, mut fields, mut reader) = (Vec::new(), Vec::new(), records);
        let (mut widest, mut filled_rows) = (0, 0);
        while filled_rows <= spare_rows.saturating_add(widest)
            && let Some(place) = reader.next(&mut fields)?
        {
            let filled = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1);
            let cells = fields.iter().skip(1).filter(|field| !field.is_empty());
            let numbers = cells.clone().filter(|field| is_entry(field.0)).count();
            let zeros =
                fields.iter().filter(|field| cell::small_integer(field.0) == Some(0)).count();
            let (first, width) = (fields.first().copied().unwrap_or(TextField("")), fields.len());
            let words = cells.count() - numbers;
            let (has_zero, nonzero) = (zeros > 0, 1 + numbers + words - zeros);
            let starts_with_entry = is_entry(first.0);
            rows.push(GridRow {
                place,
                first,
                starts_with_entry,
                width,
                filled,
                numbers,
                words,
                has_zero,
                nonzero,
            });
            if width > SPARE_ROWS {
                document.report(place)?;
            }
            (widest, filled_rows) = (widest.max(width), filled_rows + usize::from(filled > 0));
        }
        let is_matrix =
            document.format == Some(InputFormat::Matrix) || document.conventions.expects_matrix;
        Ok(Self { document, records, rows, is_matrix, announces_edges })
    }

    /// The letter that stands for a polynomial, if it is the only word among the entries of a matrix.
    fn letter_of_polynomials(&self) -> Option<char> {
        let (conventions, first) = (self.document.conventions, self.rows.first()?);
        let has_labels = first.first.is_empty();
        let is_matrix = has_labels || self.is_matrix || first.filled > EDGE_FIELDS;
        if !conventions.polynomials
            || !is_matrix
            || self.announces_edges
            || conventions.wants_edges()
        {
            return None;
        }
        let margin = usize::from(has_labels);
        let worded = self.rows[margin..]
            .iter()
            .filter(|row| row.words > 0 || (!has_labels && row.is_labelled()));
        let cells = worded.flat_map(|row| self.cells(row).into_iter().skip(margin));
        // A letter in the corner alone may head the labels.
        let is_word = |cell: &TextField| {
            !cell.is_empty()
                && !conventions.is_entry(cell.0)
                && !std::ptr::eq(cell.0, first.first.0)
        };
        let mut letters = cells.filter(is_word).map(|cell| lone_letter(cell.0));
        let letter = letters.next()?;
        letter.filter(|_| letters.all(|other| other == letter))
    }

    fn cells(&self, row: &GridRow<'a>) -> Vec<TextField<'a>> {
        let (mut records, mut fields) = (self.records, Vec::new());
        records.rest = row.place;
        records.next(&mut fields).expect("the row was split once before");
        fields.truncate(row.filled);
        fields
    }

    fn fill(&self, shape: GridShape<'_, 'a>) -> Result<Reading> {
        let (mut entries, mut triplets) =
            (Entries::of(self.document), Arcs::new(self.document.conventions));
        let mut spellings = Spellings::default();
        self.document
            .admit(shape.body.len(), shape.body.iter().map(|row| row.nonzero as f64).sum())?;
        for (at, row) in shape.body.iter().enumerate() {
            self.document.report(row.place)?;
            let vertex = shape.order.as_ref().map_or(at, |order| order[at]);
            let cells = self.cells(row).into_iter().skip(shape.has_row_labels.into()).enumerate();
            for (column, cell) in cells.filter(|(_, cell)| !cell.is_empty()) {
                spellings.note(cell.0);
                let entry = self.records.number(cell).and_then(|number| entries.read(&number));
                let at_place = |error| self.document.locate(cell.0, at_entry(error, at, column));
                triplets.push(vertex, column, &entry.map_err(at_place)?);
            }
        }
        let size = shape.labels.as_ref().map_or(shape.body.len(), Vec::len);
        let matrix = triplets.full(size)?;
        let reading = match shape.labels {
            Some(labels) => Reading::new(Graph::with_labels(matrix, labels), "a table with labels"),
            None => Reading::new(Graph::from_sparse(matrix), "a matrix, by rows"),
        };
        let doubt = spellings.check(self.document, self.records.separator, InputFormat::Matrix)?;
        let title = shape.title.map(|title| self.document.skipped_title(title));
        Ok(reading
            .warning(doubt)
            .warning(title)
            .warning(self.document.conventions.unheeded("a matrix")))
    }
}
