//! The entries of an input on their way to a graph: as counts, as marks, or as the costs of a semiring.

use super::document::Conventions;
use super::entry::Entry;
use crate::graph::marks::MarkedMatrix;
use crate::matrix::costs::CostTriplets;
use crate::matrix::fractions::{FractionMatrix, RationalTriplets};
use crate::matrix::sparse::Triplets;
use crate::{Error, MarkedArc, Marks, Result, Zeros};
use num_bigint::BigInt;
use num_rational::Ratio;
use num_traits::Zero;

pub(crate) enum Arcs {
    /// The numbers, and apart from them the terms of any polynomials.
    Counts(RationalTriplets, Marks),
    /// An arc for each weight, which is its mark.
    Weights(Marks),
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
            None if conventions.by_weight => Self::Weights(Marks::default()),
            None => Self::Counts(RationalTriplets::default(), Marks::default()),
        }
    }

    /// Where a quick reader may put counts that are integers.
    pub(crate) fn integers(&mut self) -> Option<&mut Triplets> {
        if let Self::Counts(counts, _) = self { Some(&mut counts.integers) } else { None }
    }

    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, entry: &Entry) {
        match (self, entry) {
            (_, Entry::NoArc) => {}
            (Self::Counts(counts, _), Entry::Narrow(value)) => counts.push(row, column, value),
            (Self::Counts(counts, _), Entry::Wide(value)) => counts.push(row, column, &**value),
            (Self::Counts(_, marks), Entry::Polynomial(polynomial)) => {
                marks.letter = Some(polynomial.letter);
                let terms = polynomial.terms.iter().cloned();
                marks.arcs.extend(terms.map(|(mark, weight)| MarkedArc {
                    from: row,
                    to: column,
                    weight,
                    mark,
                }));
            }
            (Self::Weights(marks), entry) => {
                // An entry that is no mark has been refused, but the reader of a format may still negate one.
                let mark =
                    if let Entry::Narrow(mark) = entry { u32::try_from(*mark).ok() } else { None };
                marks.arcs.push(MarkedArc {
                    from: row,
                    to: column,
                    weight: BigInt::from(mark.is_some()).into(),
                    mark: mark.unwrap_or(0),
                });
            }
            (Self::Counts(counts, _), Entry::Fraction(above, below)) => {
                counts.push_short(row, column, *above, *below)
            }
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
    pub(crate) fn listed(self, size: usize) -> Result<MarkedMatrix> {
        match self {
            Self::Counts(counts, marks) if marks.letter.is_none() => {
                Ok(counts.build(size, size)?.into())
            }
            Self::Counts(counts, mut marks) => {
                let numbers = counts.build(size, size)?;
                let constant = |(from, to, entry)| MarkedArc {
                    from,
                    to,
                    weight: numbers.value(entry),
                    mark: 0,
                };
                marks.arcs.extend(numbers.numerators().entries().map(constant));
                MarkedMatrix::of(marks, size)
            }
            Self::Weights(marks) if marks.arcs.iter().any(|arc| arc.weight.is_zero()) => {
                Err(Error::input(
                    "`Source::by_weight` adds up whole weights from 0, and this matrix has others",
                ))
            }
            Self::Weights(marks) => MarkedMatrix::of(marks, size),
            Self::Costs { mut arcs, zeros, meaning, .. } => {
                if meaning != Some(Zeros::Gaps) {
                    zeros
                        .into_iter()
                        .for_each(|(row, column)| arcs.push(row as usize, column as usize, 0));
                }
                Ok(FractionMatrix::of_costs(arcs.build(size, size)?).into())
            }
        }
    }

    /// The same for a matrix that has a cell for every entry. Its zeros are arcs only if that is clear.
    pub(crate) fn full(mut self, size: usize) -> Result<MarkedMatrix> {
        if let Self::Costs { zeros, meaning: None, numbers, .. } = &self
            && *numbers == size * size
            && zeros.iter().any(|(row, column)| row != column)
        {
            return Err(Error::input(
                "the matrix has zeros off its diagonal and no inf, so a zero could be an arc that costs \
                 nothing or no arc at all: pass `Source::zeros(arcs)` or `Source::zeros(gaps)`",
            ));
        }
        if let Self::Weights(marks) = &mut self {
            marks.arcs.retain(|arc| arc.mark > 0 || arc.weight.is_zero());
        }
        self.listed(size)
    }
}
