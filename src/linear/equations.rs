//! The matrix I − M, with its rows or its columns multiplied up to integers.

use crate::matrix::fractions::FractionMatrix;
use crate::matrix::rational::map_values;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::rational::lcm;
use crate::ring::bigint::{product, quotient};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};
use std::sync::Arc;

/// A common denominator of up to so many bits is as quick to work with as any.
const SHORT_BITS: u64 = 40;

#[derive(Clone, Debug)]
pub(crate) struct Equations {
    /// It has the entries of M off its diagonal, in the same places.
    pub(crate) matrix: SparseMatrix,
    scales: Scales,
}

/// The positive numbers that I − M has been multiplied by.
#[derive(Clone, Debug)]
enum Scales {
    Common(BigInt),
    Rows(Arc<[BigInt]>),
    Columns(Arc<[BigInt]>),
}

impl Equations {
    pub(crate) fn of(fractions: &FractionMatrix) -> Self {
        let numerators = fractions.numerators();
        let is_short = fractions.own_denominators().is_none()
            && fractions.common_denominator().bits() <= SHORT_BITS;
        if is_short {
            let scales = Scales::Common(fractions.common_denominator().clone());
            return Self::less(numerators, scales);
        }
        let values = Vec::from_iter(numerators.entries().map(|(.., entry)| fractions.value(entry)));
        let [mut rows, mut columns] = [(); 2].map(|()| vec![BigInt::one(); numerators.height()]);
        let (mut row_bits, mut column_bits) = (0, 0);
        for (row, _, entry) in numerators.entries() {
            row_bits += raise(&mut rows[row], values[entry].denom());
        }
        let are_columns_shorter = numerators.entries().all(|(_, column, entry)| {
            column_bits += raise(&mut columns[column], values[entry].denom());
            column_bits < row_bits
        });
        let scales = if are_columns_shorter {
            Scales::Columns(columns.into())
        } else {
            Scales::Rows(rows.into())
        };
        let mut scaled = Triplets::default();
        for (row, column, entry) in numerators.entries() {
            let factor = quotient(scales.at(row, column), values[entry].denom());
            scaled.push_wide(row, column, product(&factor, values[entry].numer()));
        }
        Self::less(&scaled.build(numerators.height(), numerators.width()), scales)
    }

    /// The scales on the diagonal, less the scaled entries of M.
    fn less(scaled: &SparseMatrix, scales: Scales) -> Self {
        let (mut entries, words) = (Triplets::default(), scaled.narrow_values());
        let negate = |entries: &mut Triplets, row, (column, entry): (usize, usize)| match words
            .and_then(|words| words[entry].checked_neg())
        {
            Some(word) => entries.push(row, column, word),
            None => entries.push_wide(row, column, -scaled.value(entry)),
        };
        // Entries that come in order need no sorting.
        for row in 0..scaled.height() {
            scaled.pulse(row);
            let (of_row, scale) = (scaled.row(row), scales.at(row, row));
            of_row.clone().filter(|at| at.0 < row).for_each(|at| negate(&mut entries, row, at));
            match (of_row.clone().find(|at| at.0 == row), scale.to_i64()) {
                (Some((_, entry)), _) => entries.push_wide(row, row, scale - scaled.value(entry)),
                (None, Some(word)) => entries.push(row, row, word),
                (None, None) => entries.push_wide(row, row, scale.clone()),
            }
            of_row.filter(|at| at.0 > row).for_each(|at| negate(&mut entries, row, at));
        }
        Self { matrix: entries.build(scaled.height(), scaled.height()), scales }
    }

    pub(crate) fn size(&self) -> usize {
        self.matrix.height()
    }

    pub(crate) fn transposed(&self) -> Self {
        let scales = match self.scales.clone() {
            Scales::Rows(scales) => Scales::Columns(scales),
            Scales::Columns(scales) => Scales::Rows(scales),
            common => common,
        };
        Self { matrix: self.matrix.transposed(), scales }
    }

    /// The equations of the matrix that has zeros in these rows, and is otherwise M.
    pub(crate) fn without_rows(&self, is_dropped: impl Fn(usize) -> bool) -> Self {
        let size = self.size();
        let mut entries = Triplets::default();
        for row in 0..size {
            self.matrix.pulse(row);
            if is_dropped(row) {
                entries.push_wide(row, row, self.scales.at(row, row).clone());
                continue;
            }
            for (column, entry) in self.matrix.row(row) {
                entries.push_wide(row, column, self.matrix.value(entry));
            }
        }
        Self { matrix: entries.build(size, size), scales: self.scales.clone() }
    }

    /// The equations of the sizes of M's entries.
    pub(crate) fn of_sizes(fractions: &FractionMatrix) -> Self {
        Self::of(
            &fractions.with_numerators(|numerators| map_values(numerators, |_, value| value.abs())),
        )
    }

    /// The system whose numbers left·matrix⁻¹·right are those of these vectors and of I − M.
    pub(super) fn between(
        &self,
        lefts: &SparseMatrix,
        rights: &SparseMatrix,
        pairing: Pairing,
    ) -> System {
        let scaled = |vectors: &SparseMatrix| {
            let mut entries = Triplets::default();
            for (row, at, entry) in vectors.entries() {
                entries.push_wide(row, at, product(&vectors.value(entry), self.scales.at(at, at)));
            }
            entries.build(vectors.height(), vectors.width())
        };
        let (lefts, rights) = match self.scales {
            Scales::Columns(_) => (scaled(lefts), rights.clone()),
            _ => (lefts.clone(), scaled(rights)),
        };
        System::new(self.matrix.clone(), rights, lefts, pairing)
    }
}

impl Scales {
    fn at(&self, row: usize, column: usize) -> &BigInt {
        match self {
            Self::Common(scale) => scale,
            Self::Rows(scales) => &scales[row],
            Self::Columns(scales) => &scales[column],
        }
    }
}

/// Makes a scale a multiple of a denominator, and says by how many bits it has grown.
fn raise(scale: &mut BigInt, denominator: &BigInt) -> u64 {
    let before = scale.bits();
    if scale != denominator && !scale.is_multiple_of(denominator) {
        *scale = lcm(scale, denominator);
    }
    scale.bits() - before
}
