//! Finding where a grid's labels and entries are, from the measurements of its rows.

use super::{Grid, GridRow};
use crate::number::cell;
use crate::read::formats::links::EDGE_FIELDS;
use crate::read::formats::names::respelt;
use crate::read::formats::rows::{align, distinct, is_numbering, is_small_matrix};
use crate::read::text::fields::TextField;
use crate::{Rational, Result};
use num_bigint::BigInt;
use num_traits::Signed;
use std::iter::repeat;

/// Where a grid's entries are, and what its rows and columns are called.
pub(super) struct GridShape<'g, 'a> {
    pub(super) body: &'g [GridRow<'a>],
    pub(super) has_row_labels: bool,
    pub(super) labels: Option<Vec<String>>,
    /// The vertex of each row, where both the rows and the columns have labels.
    pub(super) order: Option<Vec<usize>>,
    /// The first line that had to be passed over to find this shape.
    pub(super) title: Option<&'a str>,
}

/// It is `None` for rows that do not have the shape, and an error if they were clearly meant to.
type Found<'g, 'a> = Result<Option<GridShape<'g, 'a>>>;

impl<'a> Grid<'a> {
    pub(super) fn shape(&self) -> Found<'_, 'a> {
        let has_titles = self.document.conventions.skip_lines != Some(0);
        let titles = self.rows.iter().take_while(|row| has_titles && row.could_be_title()).count();
        for skipped in 0..=titles {
            let (above, rows) = self.rows.split_at(skipped);
            let mut titles = above.iter().filter(|row| row.filled > 0);
            // The last lines of a list of edges may be square by chance.
            let by_chance = rows.len() <= EDGE_FIELDS && titles.clone().count() >= rows.len();
            // A line as wide as the rows is their header, or one of them.
            let is_as_wide = |title: &GridRow| {
                title.filled > 1 && rows.first().is_some_and(|row| row.spans(title.filled))
            };
            if (by_chance && !self.is_matrix) || above.last().is_some_and(is_as_wide) {
                continue;
            }
            if let Some(shape) = self.shape_of(rows)? {
                return Ok(Some(GridShape { title: titles.next().map(|row| row.place), ..shape }));
            }
        }
        Ok(None)
    }

    fn shape_of<'g>(&self, rows: &'g [GridRow<'a>]) -> Found<'g, 'a> {
        let Some((first, body)) = rows.split_first() else { return Ok(None) };
        if body.iter().any(|row| row.words > 0) {
            return Ok(None);
        }
        if let Some(shape) = self.labelled_both_ways(first, body)? {
            return Ok(Some(shape));
        }
        if self.announces_edges && first.filled <= EDGE_FIELDS {
            return Ok(None);
        }
        let (size, numeric) = (body.len(), |rows: &[GridRow]| rows.iter().all(GridRow::is_numeric));
        let plain =
            GridShape { body: rows, has_row_labels: false, labels: None, order: None, title: None };
        // Where zeros are written out, an empty last column is only a trailing separator.
        let writes_zeros = rows.iter().any(|row| row.has_zero);
        let reaches = !writes_zeros || rows.iter().any(|row| row.filled > size);
        if span(rows, size + 1) && numeric(rows) && reaches {
            if first.first.is_empty() && (writes_zeros || self.lacks_one_label(first, body)) {
                let message = "this could be a header that has lost a label, or a row of entries: \
                               give every label, or write 0 in the first cell";
                return Err(self.document.error(first.place, message));
            }
            return self.unless_edges(plain);
        }
        if self.announces_edges {
            return Ok(None);
        }
        if size > 0 && span(body, size) && numeric(body) && first.filled == size {
            return self.labelled_above(first, GridShape { body, ..plain });
        }
        let is_wide = self.is_matrix || size + 2 > EDGE_FIELDS;
        let labels = texts(rows.iter().map(|row| row.first));
        let fits = is_wide
            && span(rows, size + 2)
            && first.words == 0
            && rows.iter().all(GridRow::is_labelled)
            && distinct(&labels).is_ok();
        Ok(fits.then_some(GridShape { has_row_labels: true, labels: Some(labels), ..plain }))
    }

    /// Whether the first row and the first column would be the same labels, but for one of them.
    fn lacks_one_label(&self, header: &GridRow<'a>, body: &[GridRow<'a>]) -> bool {
        let above = self.cells(header).into_iter().skip(1).chain(repeat(TextField("")));
        let pairs = above.zip(body.iter().map(|row| row.first));
        let (agreeing, differing): (Vec<_>, Vec<_>) = pairs.partition(|(a, b)| a.0 == b.0);
        let labels = texts(agreeing.iter().map(|pair| pair.0));
        let are_labels = !labels.contains(&String::new()) && distinct(&labels).is_ok();
        differing.len() == 1 && labels.len() > 1 && are_labels
    }

    /// A square of two or three rows is also a list of edges.
    fn unless_edges<'g>(&self, shape: GridShape<'g, 'a>) -> Found<'g, 'a> {
        let is_small = (2..=EDGE_FIELDS).contains(&shape.body.len())
            && !shape.body.iter().any(GridRow::has_gaps);
        let ends = shape
            .body
            .iter()
            .flat_map(|row| self.cells(row).into_iter().take(2))
            .map(|cell| cell.0);
        let is_matrix = !is_small
            || self.is_forced()
            || is_small_matrix(self.document.conventions, ends, "`InputFormat::Edges`")?;
        Ok(is_matrix.then_some(shape))
    }

    /// A header, with or without a corner, above rows that start with labels.
    fn labelled_both_ways<'g>(
        &self,
        header: &GridRow<'a>,
        body: &'g [GridRow<'a>],
    ) -> Found<'g, 'a> {
        let has_corner =
            span(body, header.filled) && body.iter().all(|row| row.filled <= header.filled);
        let fits =
            if has_corner { !header.starts_with_entry } else { span(body, header.filled + 1) };
        let cells = self.cells(header);
        let labels = &cells[usize::from(has_corner).min(cells.len())..];
        let all_given =
            !labels.iter().chain(body.iter().map(|row| &row.first)).any(|l| l.is_empty());
        // `,1` above `1,` is an edge with its zeros left out.
        let is_unlabelled = header.is_numeric() && body.iter().all(|row| row.filled == 1);
        let is_indented = header.place.starts_with(' ');
        let is_lone_label = labels.len() == 1 && !has_corner && !self.is_matrix && !is_indented;
        if !fits
            || body.is_empty()
            || labels.is_empty()
            || !all_given
            || is_unlabelled
            || is_lone_label
        {
            return Ok(None);
        }
        let mut columns = texts(labels.iter().copied());
        let mut rows = texts(body.iter().map(|row| row.first));
        if !rows.iter().all(|row| columns.contains(row)) {
            (rows, columns) = (respelt(rows), respelt(columns));
        }
        let (shared, is_square) =
            (rows.iter().filter(|row| columns.contains(row)).count(), rows.len() == columns.len());
        let is_full = body.iter().all(|row| row.filled == columns.len() + 1 && !row.has_gaps());
        let has_names = body.iter().any(GridRow::is_labelled);
        let is_marked = (header.first.is_empty() && is_full)
            || is_indented
            || header.place.starts_with(['"', '[', 'V']);
        let are_distinct = distinct(&rows).is_ok() && distinct(&columns).is_ok();
        let is_wide = columns.len() >= EDGE_FIELDS;
        let is_meant = if is_square && shared == rows.len() {
            are_distinct || has_names
        } else if self.announces_edges && !is_square {
            false
        } else if shared > 0 {
            // Without a corner or names, the header may be a line of sizes, or a short row.
            (are_distinct && (is_marked || header.is_labelled()))
                || (has_names && (is_square || header.first.is_empty()))
        } else {
            !self.announces_edges
                && is_square
                && (is_marked
                    || (is_wide && (has_names || is_numbering(&rows)) && !header.is_numeric()))
        };
        if !is_meant {
            return Ok(None);
        }
        if !self.is_forced() && self.has_totals(&rows, &columns, &body[body.len() - 1]) {
            let message = "the last row or column could hold totals: remove them, or pass \
                           `InputFormat::Matrix` if it is a vertex";
            return Err(self.document.error(header.place, message));
        }
        let (labels, order) =
            align(&rows, &columns).map_err(|error| self.document.locate(header.place, error))?;
        Ok(Some(GridShape {
            body,
            has_row_labels: true,
            labels: Some(labels),
            order: Some(order),
            title: None,
        }))
    }

    /// Whether a table ends in margins, as spreadsheets and pandas add them.
    fn has_totals(&self, rows: &[String], columns: &[String], last: &GridRow<'a>) -> bool {
        const NAMES: [&str; 5] = ["all", "grand total", "sum", "total", "totals"];
        let margin = |labels: &[String]| {
            labels.last().filter(|label| NAMES.contains(&&*label.to_lowercase())).cloned()
        };
        match (margin(rows), margin(columns)) {
            (None, None) => false,
            (Some(row), None) => !columns.contains(&row),
            (None, Some(column)) => !rows.contains(&column),
            (Some(_), Some(_)) => {
                let value = |cell| cell::value(&self.records.number(cell).ok()?).ok();
                let mut parts = Vec::from_iter(self.cells(last).into_iter().filter_map(value));
                let Some(total) = parts.pop().filter(|_| parts.len() > 1) else { return false };
                // Rounded cells add up only roughly.
                const TOTAL_TO_ONE_PART_IN: u32 = 100;
                (parts.iter().sum::<Rational>() - &total).abs() * BigInt::from(TOTAL_TO_ONE_PART_IN)
                    < total.abs()
            }
        }
    }

    /// A header above rows that have no labels.
    fn labelled_above<'g>(&self, header: &GridRow<'a>, shape: GridShape<'g, 'a>) -> Found<'g, 'a> {
        let labels = respelt(texts(self.cells(header)));
        let (is_wide, is_csv) = (labels.len() > EDGE_FIELDS, self.records.separator.is_some());
        let is_header = if header.is_numeric() {
            // pandas numbers the columns from 0, and other numbers are more likely a row too many.
            is_csv
                && (labels[0] == "0" || is_wide)
                && is_numbering(&labels)
                && self.document.conventions.skip_lines != Some(0)
        } else {
            is_csv || self.is_matrix || is_wide
        };
        if !is_header || header.has_gaps() || distinct(&labels).is_err() {
            return Ok(None);
        }
        self.unless_edges(GridShape { labels: Some(labels), ..shape })
    }
}

fn span(rows: &[GridRow], width: usize) -> bool {
    rows.iter().all(|row| row.spans(width))
}

fn texts<'a>(labels: impl IntoIterator<Item = TextField<'a>>) -> Vec<String> {
    labels.into_iter().map(|label| label.text().into()).collect()
}
