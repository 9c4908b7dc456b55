//! Finding where a grid's labels and entries are, from the measurements of its rows.

use super::{Grid, GridRow};
use crate::Result;
use crate::read::fields::TextField;
use crate::read::links::EDGE_FIELDS;
use crate::read::names::respelt;
use crate::read::rows::match_labels;
use crate::read::{contest, entry};
use std::iter::repeat;

/// Where a grid's entries are, and what its rows and columns are called.
pub(super) struct GridShape<'g, 'a> {
    pub(super) body: &'g [GridRow<'a>],
    pub(super) has_row_labels: bool,
    pub(super) labels: Option<Vec<String>>,
    /// The vertex of each row, where their labels put them in another order than the columns.
    pub(super) order: Option<Vec<usize>>,
    pub(super) doubt: Option<String>,
}

impl<'a> Grid<'a> {
    /// The shape of the rows, and the title that had to be passed over to find it.
    pub(super) fn shape(&self) -> Option<(Option<&'a str>, GridShape<'_, 'a>)> {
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
            let could_be_header =
                first.first.is_empty() && (writes_zeros || self.lacks_one_label(first, body));
            let corner = could_be_header.then(|| {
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

    /// Whether the first row and the first column would be the same labels, but for one of them.
    fn lacks_one_label(&self, header: &GridRow<'a>, body: &[GridRow<'a>]) -> bool {
        let above = self.cells(header).into_iter().skip(1).chain(repeat(TextField("")));
        let pairs = above.zip(body.iter().map(|row| row.first));
        let (agreeing, differing): (Vec<_>, Vec<_>) = pairs.partition(|(a, b)| a.0 == b.0);
        let labels = texts(agreeing.iter().map(|pair| pair.0));
        let are_labels = !labels.contains(&String::new()) && match_labels(&labels, &labels).is_ok();
        differing.len() == 1 && labels.len() > 1 && are_labels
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

    /// The shape of a header above rows that start with labels. It is an error if that is clearly
    /// what was meant, but the labels of the rows and the columns do not match.
    pub(super) fn labelled_both_ways<'g>(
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
