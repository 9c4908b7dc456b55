//! The entries of an input on their way to a graph: as counts, or as the costs of a semiring.

use super::document::Conventions;
use super::entry::Entry;
use crate::matrix::costs::CostTriplets;
use crate::matrix::fractions::{FractionMatrix, RationalTriplets};
use crate::matrix::sparse::Triplets;
use crate::{Error, Result, Zeros};
use num_rational::Ratio;

pub(crate) enum Arcs {
    Counts(RationalTriplets),
    Costs {
        arcs: CostTriplets,
        /// The places of a full matrix that hold a zero, which may or may not be an arc.
        zeros: Vec<(u32, u32)>,
        meaning: Option<Zeros>,
        /// How many entries have been numbers.
        numbers: usize,
    },
}

impl Arcs {
    pub(crate) fn new(conventions: &Conventions) -> Self {
        match conventions.preference() {
            Some(preference) => {
                let (arcs, meaning) = (CostTriplets::new(preference), conventions.zeros);
                Self::Costs { arcs, zeros: Vec::new(), meaning, numbers: 0 }
            }
            None => Self::Counts(RationalTriplets::default()),
        }
    }

    /// Where a quick reader may put counts that are integers.
    pub(crate) fn integers(&mut self) -> Option<&mut Triplets> {
        if let Self::Counts(counts) = self { Some(&mut counts.integers) } else { None }
    }

    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, entry: &Entry) {
        match (self, entry) {
            (_, Entry::NoArc) => {}
            (Self::Counts(counts), Entry::Narrow(value)) => counts.push(row, column, value),
            (Self::Counts(counts), Entry::Fraction(above, below)) => {
                counts.push_short(row, column, *above, *below)
            }
            (Self::Counts(counts), Entry::Wide(value)) => counts.push(row, column, &**value),
            (Self::Costs { arcs, zeros, numbers, .. }, entry) => {
                *numbers += 1;
                match entry {
                    Entry::Wide(cost) => arcs.push(row, column, &**cost),
                    Entry::Fraction(above, below) => {
                        arcs.push(row, column, Ratio::new_raw(*above, (*below).into()))
                    }
                    Entry::Narrow(cost) if *cost != 0 => arcs.push(row, column, cost),
                    _ => zeros.push((row as u32, column as u32)),
                }
            }
        }
    }

    /// The matrix of a list, in which a cost of zero is an arc unless the caller says otherwise.
    pub(crate) fn listed(self, size: usize) -> Result<FractionMatrix> {
        match self {
            Self::Counts(counts) => counts.build(size, size),
            Self::Costs { mut arcs, zeros, meaning, .. } => {
                if meaning != Some(Zeros::Gaps) {
                    zeros
                        .into_iter()
                        .for_each(|(row, column)| arcs.push(row as usize, column as usize, 0));
                }
                Ok(FractionMatrix::of_costs(arcs.build(size, size)?))
            }
        }
    }

    /// The same for a matrix that has a cell for every entry. Its zeros are arcs only if that is clear.
    pub(crate) fn full(self, size: usize) -> Result<FractionMatrix> {
        if let Self::Costs { zeros, meaning: None, numbers, .. } = &self
            && *numbers == size * size
            && zeros.iter().any(|(row, column)| row != column)
        {
            return Err(Error::input(
                "the matrix has zeros off its diagonal and no inf, so a zero could be an arc that costs \
                 nothing or no arc at all: pass `Source::zeros(arcs)` or `Source::zeros(gaps)`",
            ));
        }
        self.listed(size)
    }
}
