//! Grids of numbers, with or without labels: plain text, CSV and TSV.
//!
//! A first pass measures each row. The shape then tells where the labels are, or that the lines are
//! no matrix at all but edges. A second pass reads the entries.

use super::document::{Document, split_line};
use super::entry::{self, Entries, is_elision};
use super::fields::{Records, TextField};
use super::format::InputFormat;
use super::marks::Marks;
use super::names::respelt;
use super::reading::Reading;
use super::rows::{at_entry, match_labels, misshapen};
use super::{contest, edge_list, plain_grid};
use crate::matrix::rational::RationalTriplets;
use crate::number::excerpt;
use crate::{Error, Graph, Result};

/// Past this many more rows than columns, lines are not measured further.
const SPARE_ROWS: usize = 64;

/// A line of an edge list has at most two ends and a weight.
const EDGE_FIELDS: usize = 3;

/// Collections of networks add a time or two to their long lists of edges.
const TIMED_EDGE_FIELDS: usize = 5;

/// The measure of a record.
#[derive(Clone, Copy)]
struct GridRow<'a> {
    place: &'a str,
    first: TextField<'a>,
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
        !self.first.is_empty() && !self.first.is_number()
    }

    fn is_numeric(&self) -> bool {
        self.words == 0 && !self.is_labelled()
    }

    /// A row with more numbers than words is data, even if gone wrong.
    fn could_be_title(&self) -> bool {
        self.numbers + usize::from(self.first.is_number())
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
}

/// Where a grid's entries are, and what its rows and columns are called.
struct GridShape<'g, 'a> {
    body: &'g [GridRow<'a>],
    has_row_labels: bool,
    labels: Option<Vec<String>>,
    /// The vertex of each row, where their labels put them in another order than the columns.
    order: Option<Vec<usize>>,
    doubt: Option<String>,
}

/// The matrix, if the document is only a square of plain integers, which is read far faster.
pub(super) fn read_plain(document: Document) -> Result<Option<Reading>> {
    let reading = |matrix| Reading::new(Graph::from_sparse(matrix), "a matrix, by rows");
    Ok(plain_grid::read(document)?
        .map(|matrix| reading(matrix).warning(document.conventions.unheeded("a matrix"))))
}

/// Reads lines of fields as a matrix if they have the shape of one, and else as edges.
pub(super) fn read(document: Document, format: Option<InputFormat>) -> Result<Reading> {
    let records = Records::of(document);
    let is_forced = format == Some(InputFormat::Matrix);
    let announces_edges = !is_forced && edge_list::is_announced(document, records);
    let mut grid = Grid::measure(document, records, is_forced)?;
    let has_empty_rows = grid.rows.iter().any(|row| row.filled == 0);
    let never_writes_zero = !grid.rows.iter().any(|row| row.has_zero);
    let has_gaps = records.indent > 0 || grid.rows.iter().any(GridRow::has_gaps);
    grid.rows.retain(|row| row.filled > 0);

    // Where empty cells stand for zeros, so may whole rows and columns of them.
    let mut grids = vec![grid];
    if never_writes_zero && (has_empty_rows || records.indent > 0) {
        let whole = Grid::measure(document, records.unindented(), is_forced)?;
        grids.insert(usize::from(!has_gaps), whole);
    }
    for grid in &grids {
        if let Some((title, shape)) = grid.shape() {
            let is_narrow = shape.body[0].filled <= EDGE_FIELDS;
            if announces_edges && shape.order.is_none() && (is_narrow || shape.labels.is_some()) {
                break;
            }
            let title = title.map(|title| document.skipped_title(title));
            return Ok(grid.fill(shape)?.warning(title));
        }
    }
    let grid = grids.iter().find(|grid| grid.rows.iter().all(|row| row.filled > 0));
    let is_matrix = is_forced || document.conventions.expects_matrix;
    let announces_edges =
        announces_edges || (!is_matrix && edge_list::numbered_rows(records).is_some());
    match grid.filter(|_| !announces_edges).and_then(|grid| grid.fault(is_forced)) {
        Some(fault) => Err(fault),
        None => {
            let doubt = "it is not square, and was read as an edge list; \
                         `InputFormat::Edges` says so";
            let doubt =
                (document.conventions.expects_matrix && !announces_edges).then(|| doubt.into());
            Ok(edge_list::read(document, format)?.warning(doubt))
        }
    }
}

impl<'a> Grid<'a> {
    fn measure(document: Document<'a>, records: Records<'a>, is_forced: bool) -> Result<Self> {
        let (mut rows, mut fields, mut reader) = (Vec::new(), Vec::new(), records);
        let (mut widest, mut filled_rows) = (0, 0);
        while filled_rows <= widest + SPARE_ROWS
            && let Some(place) = reader.next(&mut fields)?
        {
            let filled = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1);
            let cells = fields.iter().skip(1).filter(|field| !field.is_empty());
            let numbers = cells.clone().filter(|field| field.is_number()).count();
            let zeros =
                fields.iter().filter(|field| entry::small_integer(field.0) == Some(0)).count();
            let (first, width) = (fields.first().copied().unwrap_or(TextField("")), fields.len());
            let words = cells.count() - numbers;
            let (has_zero, nonzero) = (zeros > 0, 1 + numbers + words - zeros);
            rows.push(GridRow { place, first, width, filled, numbers, words, has_zero, nonzero });
            if width > SPARE_ROWS {
                document.report(place)?;
            }
            (widest, filled_rows) = (widest.max(width), filled_rows + usize::from(filled > 0));
        }
        Ok(Self {
            document,
            records,
            rows,
            is_matrix: is_forced || document.conventions.expects_matrix,
        })
    }

    fn cells(&self, row: &GridRow<'a>) -> Vec<TextField<'a>> {
        let (mut records, mut fields) = (self.records, Vec::new());
        records.rest = row.place;
        records.next(&mut fields).expect("the row was split once before");
        fields.truncate(row.filled);
        fields
    }

    /// The shape of the rows, and the title that had to be passed over to find it.
    fn shape(&self) -> Option<(Option<&'a str>, GridShape<'_, 'a>)> {
        let titles = self.rows.iter().take_while(|row| row.could_be_title()).count();
        (0..=titles).find_map(|skipped| {
            let (above, rows) = self.rows.split_at(skipped);
            let mut titles = above.iter().filter(|row| row.filled > 0);
            let shape = self.shape_of(rows)?;
            // The last lines of a list of edges may be square by chance.
            let by_chance = rows.len() <= EDGE_FIELDS && titles.clone().count() >= rows.len();
            (self.is_matrix || !by_chance).then(|| (titles.next().map(|row| row.place), shape))
        })
    }

    fn shape_of<'g>(&self, rows: &'g [GridRow<'a>]) -> Option<GridShape<'g, 'a>> {
        let (first, body) = rows.split_first()?;
        if body.iter().any(|row| row.words > 0) {
            return None;
        }
        let span = |rows: &[GridRow], width: usize| rows.iter().all(|row| row.spans(width));
        let numeric = |rows: &[GridRow]| rows.iter().all(GridRow::is_numeric);
        let size = body.len();
        if size > 0 && span(body, size + 1) {
            match self.labelled_both_ways(first, body) {
                Ok(None) => {}
                Ok(shape) => return shape,
                Err(_) => return None,
            }
        }
        let plain =
            GridShape { body: rows, has_row_labels: false, labels: None, order: None, doubt: None };
        // Where zeros are written out, an empty last column is only a trailing separator.
        let writes_zeros = rows.iter().any(|row| row.has_zero);
        let reaches = !writes_zeros || rows.iter().any(|row| row.filled > size);
        if span(rows, size + 1) && numeric(rows) && reaches {
            let is_small =
                (2..=EDGE_FIELDS).contains(&rows.len()) && !rows.iter().any(GridRow::has_gaps);
            let corner = (writes_zeros && first.first.is_empty()).then(|| {
                let line = self.document.line(first.place);
                format!(
                    "line {line}: this row was read as entries, since it does not label the rows"
                )
            });
            return Some(GridShape { doubt: corner.or(self.doubt(is_small, rows.len())), ..plain });
        }
        if size > 0 && span(body, size) && numeric(body) && first.filled == size {
            return self.labelled_above(first, GridShape { body, ..plain });
        }
        let is_wide = self.is_matrix || size + 2 > EDGE_FIELDS;
        if is_wide
            && span(rows, size + 2)
            && first.words == 0
            && rows.iter().all(GridRow::is_labelled)
        {
            let labels = texts(rows.iter().map(|row| row.first));
            match_labels(&labels, &labels).ok()?;
            return Some(GridShape { has_row_labels: true, labels: Some(labels), ..plain });
        }
        None
    }

    fn doubt(&self, could_be_edges: bool, size: usize) -> Option<String> {
        (could_be_edges && !self.is_matrix).then(|| {
            let is_contest = !matches!(contest::doubt_edge_list(self.document), Ok(None));
            let contest =
                if is_contest { ", or `InputFormat::Contest` if sizes come first" } else { "" };
            format!(
                "it was read as a {size}x{size} matrix, but could be a list of edges; \
                 `InputFormat::Matrix` or `InputFormat::Edges` settles it{contest}"
            )
        })
    }

    /// A header above rows that start with labels. It fails where that is surely meant, but wrong.
    fn labelled_both_ways<'g>(
        &self,
        header: &GridRow<'a>,
        body: &'g [GridRow<'a>],
    ) -> Result<Option<GridShape<'g, 'a>>> {
        let size = body.len();
        let has_corner = header.filled == size + 1;
        let cells = self.cells(header);
        let fits = if has_corner { !header.first.is_number() } else { header.filled == size };
        let labels = &cells[usize::from(has_corner).min(cells.len())..];
        let all_given =
            !labels.iter().chain(body.iter().map(|row| &row.first)).any(|l| l.is_empty());
        // `,1` above `1,` is an edge with its zeros left out.
        let is_unlabelled = header.is_numeric() && body.iter().all(|row| row.filled == 1);
        let is_lone_label =
            size == 1 && !has_corner && !self.is_matrix && !header.place.starts_with(' ');
        if !fits || !all_given || is_unlabelled || is_lone_label {
            return Ok(None);
        }
        let mut columns = texts(labels.iter().copied());
        let mut rows = texts(body.iter().map(|row| row.first));
        if match_labels(&rows, &columns).is_err() {
            (rows, columns) = (respelt(rows), respelt(columns));
        }
        let shape = |labels, order| GridShape {
            body,
            has_row_labels: true,
            labels: Some(labels),
            order,
            doubt: None,
        };
        let mismatch = match match_labels(&rows, &columns) {
            Ok(order) => return Ok(Some(shape(columns, Some(order)))),
            Err(mismatch) => mismatch,
        };
        // R and pandas number the side that was given no labels.
        let is_plain_header =
            header.first.is_empty() || header.place.trim_start().starts_with(['"', '[', 'V']);
        if is_plain_header && !rows.iter().any(|row| columns.contains(row)) {
            let named = [(&columns, &rows), (&rows, &columns)].into_iter();
            let mut named = named.filter(|(numbered, _)| is_numbering(numbered)).map(|pair| pair.1);
            if let Some(labels) = named.find(|labels| match_labels(labels, labels).is_ok()) {
                let unbracketed =
                    labels.iter().map(|label| label.trim_matches(['[', ',', ']']).into());
                return Ok(Some(shape(unbracketed.collect(), None)));
            }
        }
        let is_full = body.iter().all(|row| row.filled == size + 1 && !row.has_gaps());
        let is_meant =
            header.first.is_empty() && is_full && match_labels(&columns, &columns).is_ok();
        if is_meant || body.iter().any(GridRow::is_labelled) { Err(mismatch) } else { Ok(None) }
    }

    /// A header above rows that have no labels.
    fn labelled_above<'g>(
        &self,
        header: &GridRow<'a>,
        shape: GridShape<'g, 'a>,
    ) -> Option<GridShape<'g, 'a>> {
        let labels = respelt(texts(self.cells(header)));
        let (size, is_csv) = (labels.len(), self.records.separator.is_some());
        match_labels(&labels, &labels).ok()?;
        let could_be_edges = size <= EDGE_FIELDS;
        let doubt = if header.is_numeric() {
            // pandas numbers the columns from 0, and other numbers are more likely a row too many.
            let is_usual = labels[0] == "0" || !could_be_edges;
            (is_csv && is_usual && is_numbering(&labels)).then_some(())?;
            let line = self.document.line(header.place);
            let doubt = format!("line {line}: this row of numbers was read as the header");
            self.doubt(could_be_edges, size).or((labels[0] != "0").then_some(doubt))
        } else {
            (is_csv || self.is_matrix || !could_be_edges).then_some(())?;
            self.doubt(could_be_edges, size)
        };
        (!header.has_gaps()).then_some(GridShape { labels: Some(labels), doubt, ..shape })
    }

    fn fill(&self, shape: GridShape<'_, 'a>) -> Result<Reading> {
        let (mut entries, mut triplets) = (Entries::of(self.document), RationalTriplets::default());
        let mut marks = Marks::default();
        self.document
            .admit(shape.body.len(), shape.body.iter().map(|row| row.nonzero as f64).sum())?;
        for (at, row) in shape.body.iter().enumerate() {
            self.document.report(row.place)?;
            let vertex = shape.order.as_ref().map_or(at, |order| order[at]);
            let cells = self.cells(row).into_iter().skip(shape.has_row_labels.into()).enumerate();
            for (column, cell) in cells.filter(|(_, cell)| !cell.is_empty()) {
                marks.note(cell.0);
                let entry = self.records.number(cell).and_then(|number| entries.read(&number));
                let at_place = |error| self.document.locate(cell.0, at_entry(error, at, column));
                entry.map_err(at_place)?.add_to(&mut triplets, vertex, column);
            }
        }
        let matrix = triplets.build(shape.body.len(), shape.body.len())?;
        let reading = match shape.labels {
            Some(labels) => Reading::new(Graph::with_labels(matrix, labels), "a table with labels"),
            None => Reading::new(Graph::from_sparse(matrix), "a matrix, by rows"),
        };
        let reading = reading.warning(marks.warnings(self.document, self.records.separator)?);
        Ok(reading.warning(shape.doubt).warning(self.document.conventions.unheeded("a matrix")))
    }

    /// Why rows with no shape are a matrix gone wrong, unless they may well be edges.
    fn fault(&self, is_forced: bool) -> Option<Error> {
        let document = self.document;
        let is_title = |row: &&GridRow| !row.is_numeric() && row.numbers < row.words.max(1);
        let titles = self.rows.iter().take_while(is_title).count();
        let rows = &self.rows[titles.min(self.rows.len().saturating_sub(1))..];
        let is_header = |row: &GridRow| row.first.is_empty() && row.filled >= EDGE_FIELDS;
        let has_corner = self.rows.iter().take(titles + 1).any(is_header);
        let width = rows.iter().map(|row| row.filled).max().unwrap_or(0);
        let numbers: usize =
            rows.iter().map(|row| row.numbers + usize::from(row.first.is_number())).sum();
        let words: usize = rows.iter().map(|row| row.words + usize::from(row.is_labelled())).sum();
        let wants_matrix = self.is_matrix && document.conventions.edge_flags().next().is_none();
        let is_long_list = rows.len() > SPARE_ROWS && width <= TIMED_EDGE_FIELDS;
        let looks_like_matrix = (width > EDGE_FIELDS && !is_long_list)
            || (width == rows.len() && titles == 0)
            || (wants_matrix && words == 0 && rows.iter().any(|row| row.filled != 2));
        if !(is_forced || has_corner || (looks_like_matrix && numbers >= 3 * words && numbers > 0))
        {
            return None;
        }
        let hint = if is_forced || has_corner {
            ""
        } else {
            "; for edges, pass `InputFormat::Edges`, and for lists of neighbours `InputFormat::Adjlist`"
        };
        Some(self.first_fault(titles, has_corner).map_or_else(
            || Error::input("it holds no numbers"),
            |(place, fault)| document.error(place, format_args!("{fault}{hint}")),
        ))
    }

    fn first_fault(&self, titles: usize, has_corner: bool) -> Option<(&'a str, String)> {
        let corner = self.rows.iter().position(|row| row.first.is_empty()).filter(|_| has_corner);
        let start = corner.map_or(titles, |header| header + 1).min(self.rows.len().checked_sub(1)?);
        let rows = &self.rows[start..];
        let margin = usize::from(has_corner || rows.iter().all(GridRow::is_labelled));
        for row in rows.iter().filter(|row| !row.is_numeric()) {
            let mut cells = self.cells(row).into_iter().skip(margin.min(row.filled - 1));
            if let Some(word) = cells.find(|cell| !cell.is_empty() && !cell.is_number()) {
                let fault = format!("{:?} is not a number", excerpt(&word.text()));
                return Some((
                    word.0,
                    if is_elision(word.0) { entry::elision().to_string() } else { fault },
                ));
            }
        }
        let widest = rows.iter().map(|row| row.filled).max().unwrap_or(0);
        let lengths = rows.iter().map(|row| row.width.min(widest).saturating_sub(margin));
        if let Some((row, fault)) = misshapen(lengths, "row") {
            let is_cut = rows.len() > SPARE_ROWS + widest - titles.min(SPARE_ROWS) && row == 0;
            let too_tall = "the matrix is not square: it has far more rows than columns";
            return Some((rows[row].place, if is_cut { too_tall.into() } else { fault }));
        }
        let header = &self.rows[start.saturating_sub(1)];
        let fault = match self.labelled_both_ways(header, rows) {
            Err(mismatch) => mismatch.to_string(),
            Ok(_) => {
                format!("{:?} does not label each column once", excerpt(split_line(header.place).0))
            }
        };
        Some((header.place, fault))
    }
}

fn texts<'a>(labels: impl IntoIterator<Item = TextField<'a>>) -> Vec<String> {
    labels.into_iter().map(|label| label.text().into()).collect()
}

/// Whether labels only count the rows or columns: `0 1 2`, `V1 V2 V3` or `[,1] [,2] [,3]`.
fn is_numbering(labels: &[String]) -> bool {
    let number = |label: &String| entry::natural(label.trim_matches(['V', 'X', '[', ',', ']']));
    let counts_from =
        |first: usize| (first..).zip(labels).all(|(at, label)| number(label) == Some(at));
    counts_from(0) || counts_from(1)
}
