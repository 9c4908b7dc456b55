//! Integer matrices in compressed rows, and the kernels that touch only what is not zero.

pub(crate) mod accumulator;
pub(crate) mod map;
pub(crate) mod meeting;
pub(crate) mod rows;
pub(crate) mod scalars;
mod transpose;
mod triplets;
pub(crate) mod wedges;

pub(crate) use triplets::Triplets;

use crate::machine::heartbeat::{pulse, pulsing};
use crate::ring::word::Modulus;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock, Weak};

/// The values of a matrix's stored entries: machine words until one does not fit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Values {
    Narrow(Vec<i64>),
    Wide(Vec<BigInt>),
}

impl Values {
    /// Narrow if all fit, since equal matrices must be stored alike however they were built.
    fn of(values: Vec<BigInt>) -> Self {
        let narrowed: Option<Vec<i64>> = values.iter().map(BigInt::to_i64).collect();
        narrowed.map_or(Self::Wide(values), Self::Narrow)
    }

    fn picked(&self, entries: impl Iterator<Item = usize>) -> Self {
        let entries = pulsing(entries);
        match self {
            Self::Narrow(values) => Self::Narrow(entries.map(|entry| values[entry]).collect()),
            Self::Wide(values) => Self::of(entries.map(|entry| values[entry].clone()).collect()),
        }
    }
}

/// A matrix whose rows hold their non-zero entries, each column once and in order.
///
/// It never changes, so its clones share their storage and cost nothing.
#[derive(Clone, Debug)]
pub(crate) struct SparseMatrix(Arc<SparseStorage>);

#[derive(Debug)]
struct SparseStorage {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    /// It is `None` exactly when every value is one.
    values: Option<Values>,
    /// Those ones, once somebody asks to see them.
    ones: OnceLock<Values>,
    is_symmetric: OnceLock<bool>,
    /// The bits of the largest value. Nearly every estimate asks for them.
    bits: OnceLock<u64>,
    /// The matrix that this one was transposed from, for as long as that lives.
    transpose: Weak<SparseStorage>,
}

impl SparseStorage {
    fn new(width: usize, starts: Vec<usize>, columns: Vec<u32>, values: Option<Values>) -> Self {
        let are_ones = |values: &Values| match values {
            Values::Narrow(values) => values.iter().all(|&value| value == 1),
            Values::Wide(_) => false,
        };
        Self {
            width,
            starts,
            columns,
            values: values.filter(|values| !are_ones(values)),
            ones: OnceLock::new(),
            is_symmetric: OnceLock::new(),
            bits: OnceLock::new(),
            transpose: Weak::new(),
        }
    }

    fn content(&self) -> impl Eq + Hash + '_ {
        (self.width, &self.starts, &self.columns, &self.values)
    }
}

impl PartialEq for SparseMatrix {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.content() == other.0.content()
    }
}

impl Eq for SparseMatrix {}

impl Hash for SparseMatrix {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.content().hash(state);
    }
}

impl SparseMatrix {
    /// Each row's `columns` must rise, and no value may be zero. No `values` stand for ones.
    pub(crate) fn new(
        width: usize,
        starts: Vec<usize>,
        columns: Vec<u32>,
        values: Option<Values>,
    ) -> Self {
        Self(Arc::new(SparseStorage::new(width, starts, columns, values)))
    }

    pub(crate) fn identity(size: usize) -> Self {
        Self::new(size, pulsing(0..=size).collect(), (0..size as u32).collect(), None)
    }

    /// The square matrix with a one for each bit that is set in a row.
    pub(crate) fn of_bits(rows: &[u64]) -> Self {
        let mut columns =
            Vec::with_capacity(rows.iter().map(|row| row.count_ones() as usize).sum());
        let mut starts = Vec::with_capacity(rows.len() + 1);
        starts.push(0);
        for &row in rows {
            let mut rest = row;
            while rest != 0 {
                columns.push(rest.trailing_zeros());
                rest &= rest - 1;
            }
            starts.push(columns.len());
        }
        Self::new(rows.len(), starts, columns, None)
    }

    /// A row for each of `columns`, with a one there.
    pub(crate) fn picking(columns: &[usize], width: usize) -> Self {
        let starts = pulsing(0..=columns.len()).collect();
        Self::new(width, starts, columns.iter().map(|&column| column as u32).collect(), None)
    }

    /// One row, with a one at each of `columns`, which all differ.
    pub(crate) fn marking(columns: &[usize], width: usize) -> Self {
        let mut columns = Vec::from_iter(columns.iter().map(|&column| column as u32));
        columns.sort_unstable();
        Self::new(width, vec![0, columns.len()], columns, None)
    }

    #[inline]
    pub(crate) fn height(&self) -> usize {
        self.0.starts.len() - 1
    }

    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.0.width
    }

    /// How many entries are not zero.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.columns.len()
    }

    /// Where a row's entries lie in [`Self::values`].
    #[inline(always)]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.0.starts[row]..self.0.starts[row + 1]
    }

    #[inline(always)]
    pub(crate) fn columns(&self, row: usize) -> &[u32] {
        &self.0.columns[self.span(row)]
    }

    /// A matrix of ones stores them only from the first call on.
    #[inline]
    pub(crate) fn values(&self) -> &Values {
        let ones = || {
            self.0.ones.get_or_init(|| Values::Narrow(pulsing(0..self.len()).map(|_| 1).collect()))
        };
        self.0.values.as_ref().unwrap_or_else(ones)
    }

    /// The values, if each fits a word.
    #[inline]
    pub(crate) fn narrow_values(&self) -> Option<&[i64]> {
        if let Values::Narrow(values) = self.values() { Some(values) } else { None }
    }

    pub(crate) fn value(&self, entry: usize) -> BigInt {
        match &self.0.values {
            None => 1.into(),
            Some(Values::Narrow(values)) => values[entry].into(),
            Some(Values::Wide(values)) => values[entry].clone(),
        }
    }

    /// The residue of a stored value.
    #[inline]
    pub(crate) fn residue(&self, entry: usize, modulus: Modulus) -> u64 {
        match self.values() {
            Values::Narrow(values) => modulus.of_i64(values[entry]),
            Values::Wide(values) => modulus.of_big(&values[entry]),
        }
    }

    /// A row's columns, each with the index of its value.
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        self.columns(row).iter().map(|&column| column as usize).zip(self.span(row))
    }

    /// Lets a long pass over the rows be cancelled at this one.
    #[inline(always)]
    pub(crate) fn pulse(&self, row: usize) {
        let entries = self.span(row);
        pulse(entries.start + row..entries.end + row + 1);
    }

    /// Where each row's entries lie, for a long pass that may be cancelled.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        (0..self.height()).inspect(|&row| self.pulse(row)).map(|row| self.span(row))
    }

    /// Every row and column that holds a value, with that value's index.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        (0..self.height())
            .inspect(|&row| self.pulse(row))
            .flat_map(|row| self.row(row).map(move |(column, entry)| (row, column, entry)))
    }

    /// The most entries in one row.
    pub(crate) fn longest_row(&self) -> usize {
        self.spans().map(|span| span.len()).max().unwrap_or(0)
    }

    /// The largest sum of the entries' sizes in a row, and at least one, if every entry fits a word.
    /// An entry of one has the size one.
    pub(crate) fn heaviest_row(&self, size: impl Fn(i64) -> f64) -> Option<f64> {
        if self.is_all_ones() {
            return Some(self.longest_row().max(1) as f64);
        }
        let values = self.narrow_values()?;
        let sum = |span: Range<usize>| values[span].iter().map(|value| size(*value)).sum();
        Some(self.spans().map(sum).fold(1.0, f64::max))
    }

    /// The same for absolute values, which is the infinity norm.
    pub(crate) fn narrow_norm(&self) -> Option<f64> {
        self.heaviest_row(|value| (value as f64).abs())
    }

    /// The row that an entry lies in.
    pub(crate) fn row_of(&self, entry: usize) -> usize {
        self.0.starts.partition_point(|&start| start <= entry) - 1
    }

    /// The first column of each row, unless the row is empty.
    pub(crate) fn first_columns(&self) -> impl Iterator<Item = Option<usize>> + '_ {
        self.spans().map(|span| self.0.columns[span].first().map(|&column| column as usize))
    }

    pub(crate) fn is_identity(&self) -> bool {
        let is_diagonal = || self.first_columns().eq((0..self.width()).map(Some));
        self.is_all_ones() && self.len() == self.width() && is_diagonal()
    }

    /// Whether each row of a square matrix is the one before, turned one place to the right.
    pub(crate) fn is_circulant(&self) -> bool {
        let next = |vertex: usize| (vertex + 1) % self.height();
        self.entries().all(|(row, column, entry)| {
            let found = self.columns(next(row)).binary_search(&(next(column) as u32));
            found.is_ok_and(|at| {
                self.is_all_ones()
                    || self.value(self.span(next(row)).start + at) == self.value(entry)
            })
        })
    }

    /// Whether each column holds one entry, and that is a one.
    pub(crate) fn covers_each_column_once(&self) -> bool {
        let mut is_covered = vec![false; self.width()];
        let is_new = |&column: &u32| !std::mem::replace(&mut is_covered[column as usize], true);
        self.is_all_ones() && self.len() == self.width() && self.0.columns.iter().all(is_new)
    }

    #[inline]
    pub(crate) fn is_all_ones(&self) -> bool {
        self.0.values.is_none()
    }

    /// A one in place of each entry.
    pub(crate) fn pattern(&self) -> Self {
        if self.is_all_ones() {
            return self.clone();
        }
        Self::new(self.width(), self.0.starts.clone(), self.0.columns.clone(), None)
    }

    pub(crate) fn has_negatives(&self) -> bool {
        match &self.0.values {
            None => false,
            Some(Values::Narrow(values)) => values.iter().any(Signed::is_negative),
            Some(Values::Wide(values)) => values.iter().any(Signed::is_negative),
        }
    }

    /// Whether two rows hold the same entries.
    pub(crate) fn rows_match(&self, a: usize, b: usize) -> bool {
        self.columns(a) == self.columns(b)
            && match &self.0.values {
                None => true,
                Some(Values::Narrow(values)) => values[self.span(a)] == values[self.span(b)],
                Some(Values::Wide(values)) => values[self.span(a)] == values[self.span(b)],
            }
    }

    /// The bits of the largest value.
    pub(crate) fn bits(&self) -> u64 {
        *self.0.bits.get_or_init(|| match &self.0.values {
            None => u64::from(self.len() > 0),
            Some(Values::Narrow(values)) => {
                let all = values.iter().fold(0, |all, value| all | value.unsigned_abs());
                (u64::BITS - all.leading_zeros()).into()
            }
            Some(Values::Wide(values)) => values.iter().map(BigInt::bits).max().unwrap_or(0),
        })
    }

    /// The given rows, with the columns that have a `place`. Places must rise with the columns.
    pub(crate) fn selected(
        &self,
        rows: &[u32],
        width: usize,
        place: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (mut starts, mut columns, mut kept) = (vec![0], Vec::new(), Vec::new());
        for &row in rows {
            self.pulse(row as usize);
            for (column, entry) in self.row(row as usize) {
                if let Some(place) = place(column) {
                    columns.push(place as u32);
                    kept.extend((!self.is_all_ones()).then_some(entry));
                }
            }
            starts.push(columns.len());
        }
        let values = self.0.values.as_ref().map(|values| values.picked(kept.into_iter()));
        Self::new(width, starts, columns, values)
    }

    /// Moves each entry to the place that `place` gives, or drops it. Entries that meet add up.
    pub(crate) fn mapped(
        &self,
        height: usize,
        width: usize,
        place: impl Fn(usize, usize) -> Option<(usize, usize)>,
    ) -> Self {
        let mut triplets = Triplets::default();
        for (row, column, entry) in self.entries() {
            if let Some((row, column)) = place(row, column) {
                match &self.0.values {
                    None => triplets.push(row, column, 1),
                    Some(Values::Narrow(values)) => triplets.push(row, column, values[entry]),
                    Some(Values::Wide(values)) => {
                        triplets.push_wide(row, column, values[entry].clone())
                    }
                }
            }
        }
        triplets.build(height, width)
    }
}
