//! A matrix of polynomials in y between two sets of vectors, and the ordinary systems that it makes.
//!
//! One of those has levels: a copy of the graph for each power of y, where an arc climbs by its mark.
//! Its matrix is block Toeplitz.

use super::limits::{BYTES_PER_WEIGHT, admit_within};
use crate::machine::heartbeat::pulsing;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::rational::log2_of_size;
use crate::{Context, Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// The values of k that are kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    pub(crate) least: u64,
    /// The highest level that is told apart from the others.
    pub(crate) top: u64,
    /// Whether the top level stands for every greater k too.
    pub(crate) is_open: bool,
}

impl Levels {
    pub(crate) const ALL: Self = Self { least: 0, top: 0, is_open: true };

    /// The level after a mark, unless that is past all that are kept.
    pub(crate) fn after(self, level: u64, mark: u32) -> Option<u64> {
        let sum = level.saturating_add(mark.into());
        (sum <= self.top || self.is_open).then_some(sum.min(self.top))
    }

    /// Whether a walk counts that is at this level before its last mark.
    pub(crate) fn keeps(self, level: u64, mark: u32) -> bool {
        self.after(level, mark).is_some_and(|level| level >= self.least)
    }
}

/// weight·yᵐᵃʳᵏ, at one place of a matrix.
#[derive(Clone, Debug)]
pub(crate) struct Monomial {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) mark: u32,
    pub(crate) weight: BigInt,
}

/// A matrix of polynomials with integer coefficients.
#[derive(Clone, Debug)]
pub(crate) struct Monomials {
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) terms: Vec<Monomial>,
}

impl Monomials {
    /// Rows with a column for each vertex, which gives its mark.
    pub(crate) fn of_rows(rows: &SparseMatrix, mark: impl Fn(usize) -> u32) -> Self {
        let term = |(row, column, entry)| Monomial {
            row,
            column,
            mark: mark(column),
            weight: rows.value(entry),
        };
        Self {
            height: rows.height(),
            width: rows.width(),
            terms: rows.entries().map(term).collect(),
        }
    }

    pub(crate) fn transposed(&self) -> Self {
        let term =
            |term: &Monomial| Monomial { row: term.column, column: term.row, ..term.clone() };
        Self {
            height: self.width,
            width: self.height,
            terms: self.terms.iter().map(term).collect(),
        }
    }

    pub(crate) fn degree(&self) -> u64 {
        self.terms.iter().map(|term| term.mark.into()).max().unwrap_or(0)
    }

    /// The sum of the sizes of the coefficients in each row.
    fn row_sums(&self) -> Vec<BigInt> {
        let mut sums = vec![BigInt::zero(); self.height];
        self.terms.iter().for_each(|term| sums[term.row] += term.weight.abs());
        sums
    }

    /// The sums of what `value` makes of the terms at each place.
    fn summed(&self, value: &dyn Fn(&Monomial) -> BigInt) -> SparseMatrix {
        let mut entries = Triplets::default();
        pulsing(&self.terms).for_each(|term| entries.push_wide(term.row, term.column, value(term)));
        entries.build(self.height, self.width)
    }

    /// The matrix of arcs with a copy of each vertex for each level. Vertex v at level k is k·size + v.
    pub(crate) fn on_levels(&self, levels: Levels, context: &Context) -> Result<SparseMatrix> {
        let (size, copies) = (self.width, levels.top as f64 + 1.0);
        let arcs = copies * self.terms.len() as f64;
        admit_within(copies * size as f64, arcs, arcs * BYTES_PER_WEIGHT, context).map_err(
            |error| {
                error.at(format_args!(
                    "with a copy of the graph for each k from 0 to {}",
                    levels.top
                ))
            },
        )?;
        let mut entries = Triplets::default();
        for level in pulsing(0..=levels.top) {
            for Monomial { row, column, mark, weight } in &self.terms {
                if let Some(next) = levels.after(level, *mark) {
                    entries.push_wide(
                        level as usize * size + row,
                        next as usize * size + column,
                        weight.clone(),
                    );
                }
            }
        }
        let count = size * (levels.top as usize + 1);
        Ok(entries.build(count, count))
    }

    /// These rows as starts on the levels.
    pub(crate) fn starts_on(&self, levels: Levels) -> SparseMatrix {
        let mut starts = Triplets::default();
        for Monomial { row, column, mark, weight } in &self.terms {
            if let Some(level) = levels.after(0, *mark) {
                starts.push_wide(*row, level as usize * self.width + column, weight.clone());
            }
        }
        starts.build(self.height, self.width * (levels.top as usize + 1))
    }

    /// These rows as ends on the levels that are kept: all together, or else with a row for each.
    pub(crate) fn ends_on(&self, levels: Levels, is_split: bool) -> SparseMatrix {
        let (mut ends, copies) = (Triplets::default(), levels.top as usize + 1);
        for Monomial { row, column, mark, weight } in &self.terms {
            for level in pulsing(0..copies).filter(|&level| levels.keeps(level as u64, *mark)) {
                let line = if is_split { row * copies + level + *mark as usize } else { *row };
                ends.push_wide(line, level * self.width + column, weight.clone());
            }
        }
        ends.build(self.height * if is_split { copies } else { 1 }, self.width * copies)
    }
}

/// The polynomials starts·arcsⁿ·endsᵀ. They go by start, and then by end.
#[derive(Clone, Debug)]
pub(crate) struct Marked {
    pub(crate) arcs: Monomials,
    pub(crate) starts: Monomials,
    pub(crate) ends: Monomials,
    pub(crate) pairing: Pairing,
}

impl Marked {
    pub(crate) fn size(&self) -> usize {
        self.arcs.width
    }

    /// How many polynomials one length has.
    pub(crate) fn lines(&self) -> usize {
        match self.pairing {
            Pairing::Every => self.starts.height * self.ends.height,
            Pairing::Matched => self.starts.height,
            Pairing::Total => 1,
        }
    }

    pub(crate) fn total_of_marks(&self) -> f64 {
        [&self.arcs, &self.starts, &self.ends]
            .iter()
            .flat_map(|matrix| &matrix.terms)
            .map(|term| f64::from(term.mark))
            .sum()
    }

    pub(crate) fn has_negatives(&self) -> bool {
        [&self.arcs, &self.starts, &self.ends]
            .iter()
            .flat_map(|matrix| &matrix.terms)
            .any(|term| term.weight.is_negative())
    }

    /// A bound on the bits in the sum of the sizes of a polynomial's coefficients, after so many arcs.
    pub(crate) fn bits(&self, arcs: f64) -> f64 {
        let bits = |sum: BigInt| log2_of_size(&sum.max(BigInt::one()));
        let total = |rows: &Monomials| bits(rows.row_sums().into_iter().sum());
        arcs * bits(self.arcs.row_sums().into_iter().max().unwrap_or_default())
            + total(&self.starts)
            + total(&self.ends)
            + 1.0
    }

    /// The system for the polynomials' values at one y.
    pub(crate) fn evaluated(&self, power_of_y: &dyn Fn(u32) -> BigInt) -> System {
        self.summed(&|term| &term.weight * power_of_y(term.mark))
    }

    /// The system whose numbers bound the sizes of the polynomials' coefficients.
    pub(crate) fn majorant(&self) -> System {
        self.summed(&|term| term.weight.abs())
    }

    fn summed(&self, value: &dyn Fn(&Monomial) -> BigInt) -> System {
        let [arcs, starts, ends] =
            [&self.arcs, &self.starts, &self.ends].map(|matrix| matrix.summed(value));
        system(&arcs, starts, ends, self.pairing)
    }

    /// The system for the coefficients up to y^`top`, lowest first.
    pub(crate) fn on_levels(&self, top: u64, context: &Context) -> Result<System> {
        if self.pairing != Pairing::Every {
            return self.unpaired(context)?.on_levels(top, context);
        }
        let levels = Levels { least: 0, top, is_open: false };
        let arcs = self.arcs.on_levels(levels, context)?;
        let readings = (self.ends.terms.len().max(self.ends.height)) as f64 * (top as f64 + 1.0);
        admit_within(readings, readings, readings * BYTES_PER_WEIGHT, context)?;
        let (starts, ends) = (self.starts.starts_on(levels), self.ends.ends_on(levels, true));
        Ok(system(&arcs, starts, ends, Pairing::Every))
    }

    /// How many arcs that system has, at most.
    pub(crate) fn arcs_on_levels(&self, top: u64) -> f64 {
        let copies = if self.pairing == Pairing::Every { 1 } else { self.starts.height };
        (top as f64 + 1.0) * copies as f64 * self.arcs.terms.len() as f64
    }

    /// The same polynomials from one start, on a copy of the graph for each pair of a start and its end.
    fn unpaired(&self, context: &Context) -> Result<Self> {
        const BYTES_PER_TERM: f64 = 100.0;
        let (size, copies) = (self.size(), self.starts.height);
        let (width, arcs) = (size * copies, copies as f64 * self.arcs.terms.len() as f64);
        admit_within(width as f64, arcs, arcs * BYTES_PER_TERM, context)
            .map_err(|error: Error| error.at("with a copy of the graph for each start"))?;
        let copy = |first: usize| {
            self.arcs.terms.iter().map(move |arc| Monomial {
                row: first + arc.row,
                column: first + arc.column,
                ..arc.clone()
            })
        };
        let on_copies = |rows: &Monomials, height: usize| {
            let term = |term: &Monomial| Monomial {
                row: term.row % height,
                column: term.row * size + term.column,
                ..term.clone()
            };
            Monomials { height, width, terms: rows.terms.iter().map(term).collect() }
        };
        Ok(Self {
            arcs: Monomials {
                height: width,
                width,
                terms: (0..width).step_by(size).flat_map(copy).collect(),
            },
            starts: on_copies(&self.starts, 1),
            ends: on_copies(&self.ends, self.lines()),
            pairing: Pairing::Every,
        })
    }
}

fn system(
    arcs: &SparseMatrix,
    starts: SparseMatrix,
    ends: SparseMatrix,
    pairing: Pairing,
) -> System {
    let mut system = System::new(arcs.transposed(), starts, ends, pairing);
    if system.readings() == 1 {
        system.pairing = Pairing::Total;
    }
    system
}
