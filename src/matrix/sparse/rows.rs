//! Sparse rows in some scalars: those of a stored matrix, and those that a kernel has computed.

use super::SparseMatrix;
use super::scalars::{Scalars, Stop};
use std::borrow::Cow;

/// The entries of one row.
pub(crate) struct Row<'a, V> {
    pub(crate) columns: &'a [u32],
    /// It is `None` if all are one.
    pub(crate) values: Option<&'a [V]>,
}

impl<V: Clone> Row<'_, V> {
    /// The entry in one column. The columns must be in order.
    pub(crate) fn get<S: Scalars<Value = V>>(&self, scalars: &S, column: usize) -> Option<V> {
        let at = self.columns.binary_search(&(column as u32)).ok()?;
        Some(self.values.map_or_else(|| scalars.small(1), |values| values[at].clone()))
    }

    /// The entries left of column `limit`, if there is a limit. Then the columns must be in order.
    #[inline(always)]
    pub(crate) fn before(self, limit: Option<u32>) -> Self {
        let Some(limit) = limit else { return self };
        let len = self.columns.partition_point(|&column| column < limit);
        Self { columns: &self.columns[..len], values: self.values.map(|values| &values[..len]) }
    }
}

/// Rows of entries. A matrix acts on a vector by adding up its rows, each times the vector's entry.
pub(crate) struct Rows<'a, V: Clone> {
    starts: Cow<'a, [usize]>,
    columns: Cow<'a, [u32]>,
    values: Option<Cow<'a, [V]>>,
}

impl<'a, V: Clone> Rows<'a, V> {
    pub(crate) fn of<S: Scalars<Value = V>>(
        scalars: &S,
        matrix: &'a SparseMatrix,
    ) -> Result<Self, Stop> {
        let values = (!matrix.is_all_ones()).then(|| scalars.weights(matrix)).transpose()?;
        Ok(Self {
            starts: matrix.0.starts[..].into(),
            columns: matrix.0.columns[..].into(),
            values,
        })
    }

    pub(crate) fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many entries there are.
    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> Row<'_, V> {
        let span = self.starts[row]..self.starts[row + 1];
        let values = self.values.as_ref().map(|values| &values[span.clone()]);
        Row { columns: &self.columns[span], values }
    }
}

/// Rows that are being computed, one after another.
pub(crate) struct NewRows<V> {
    starts: Vec<usize>,
    pub(super) columns: Vec<u32>,
    pub(super) values: Vec<V>,
}

impl<V: Clone> NewRows<V> {
    /// No rows yet, and room for so many, with one entry each.
    pub(crate) fn with_capacity(rows: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, columns: Vec::with_capacity(rows), values: Vec::with_capacity(rows) }
    }

    #[inline]
    pub(super) fn push(&mut self, column: u32, value: V) {
        self.columns.push(column);
        self.values.push(value);
    }

    #[inline]
    pub(super) fn end_row(&mut self) {
        self.starts.push(self.columns.len());
    }

    /// Adds a last row, which is `factor` times another.
    #[inline]
    pub(crate) fn push_multiple<S: Scalars<Value = V>>(
        &mut self,
        scalars: &S,
        row: Row<'_, V>,
        factor: &V,
    ) -> Result<(), Stop> {
        for (at, &column) in row.columns.iter().enumerate() {
            let value = match row.values {
                Some(values) => scalars.product(factor, &values[at])?,
                None => factor.clone(),
            };
            self.push(column, value);
        }
        self.end_row();
        Ok(())
    }

    /// The columns and values of each row.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u32], &[V])> {
        let spans = self.starts.windows(2).map(|ends| ends[0]..ends[1]);
        spans.map(|span| (&self.columns[span.clone()], &self.values[span]))
    }

    /// The rows of all the parts, in order.
    pub(crate) fn joined(parts: Vec<Self>) -> Rows<'static, V> {
        let (rows, entries) = parts.iter().fold((0, 0), |(rows, entries), part| {
            (rows + part.starts.len() - 1, entries + part.columns.len())
        });
        let mut all = Self::with_capacity(rows);
        all.columns.reserve_exact(entries);
        all.values.reserve_exact(entries);
        for mut part in parts {
            let before = all.columns.len();
            all.starts.extend(part.starts[1..].iter().map(|start| before + start));
            all.columns.append(&mut part.columns);
            all.values.append(&mut part.values);
        }
        Rows {
            starts: all.starts.into(),
            columns: all.columns.into(),
            values: Some(all.values.into()),
        }
    }
}
