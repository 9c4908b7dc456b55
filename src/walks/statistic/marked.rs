//! A matrix of polynomials in y between two sets of vectors, and the ordinary questions that it makes.

use super::levels::Levels;
use crate::graph::limits::{BYTES_PER_WEIGHT, admit_within};
use crate::machine::heartbeat::pulsing;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::question::{Exponents, Question, Scale};
use crate::rational::{log2_of_size, over_common_denominator};
use crate::walks::{Ends, Per, Shape, Walks};
use crate::{Context, Error, Graph, Optimum, Result, Semiring};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};

/// weight·yᵐᵃʳᵏ, at one place of a matrix.
#[derive(Clone, Debug)]
pub(crate) struct Monomial {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) mark: u32,
    pub(super) weight: BigInt,
}

/// A matrix of polynomials with integer coefficients.
#[derive(Clone, Debug)]
pub(crate) struct Monomials {
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) terms: Vec<Monomial>,
}

impl Monomials {
    /// Rows with a column for each vertex, which gives its mark.
    pub(super) fn of_rows(rows: &SparseMatrix, mark: impl Fn(usize) -> u32) -> Self {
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

    pub(super) fn transposed(&self) -> Self {
        let term =
            |term: &Monomial| Monomial { row: term.column, column: term.row, ..term.clone() };
        Self {
            height: self.width,
            width: self.height,
            terms: self.terms.iter().map(term).collect(),
        }
    }

    pub(super) fn degree(&self) -> u64 {
        self.terms.iter().map(|term| term.mark.into()).max().unwrap_or(0)
    }

    /// The sum of the sizes of the coefficients in each row.
    fn row_sums(&self) -> Vec<BigInt> {
        let mut sums = vec![BigInt::zero(); self.height];
        self.terms.iter().for_each(|term| sums[term.row] += term.weight.abs());
        sums
    }

    fn evaluated(&self, power_of_y: &dyn Fn(u32) -> BigInt) -> SparseMatrix {
        let mut entries = Triplets::default();
        pulsing(&self.terms).for_each(|term| {
            entries.push_wide(term.row, term.column, &term.weight * power_of_y(term.mark))
        });
        entries.build(self.height, self.width)
    }

    /// The matrix of arcs with a copy of each vertex for each level. Vertex v at level k is k·size + v.
    pub(super) fn on_levels(&self, levels: Levels, context: &Context) -> Result<SparseMatrix> {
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
    pub(super) fn starts_on(&self, levels: Levels) -> SparseMatrix {
        let mut starts = Triplets::default();
        for Monomial { row, column, mark, weight } in &self.terms {
            if let Some(level) = levels.after(0, *mark) {
                starts.push_wide(*row, level as usize * self.width + column, weight.clone());
            }
        }
        starts.build(self.height, self.width * (levels.top as usize + 1))
    }

    /// These rows as ends on the levels that are kept: all together, or else with a row for each.
    pub(super) fn ends_on(&self, levels: Levels, is_split: bool) -> SparseMatrix {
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

/// The polynomials starts·arcsⁿ·endsᵀ, each over its scale. They go by start, and then by end.
#[derive(Clone, Debug)]
pub(crate) struct Marked {
    pub(super) arcs: Monomials,
    pub(super) starts: Monomials,
    pub(super) ends: Monomials,
    pub(super) pairing: Pairing,
    pub(crate) scale: Scale,
}

impl Walks<'_> {
    /// The arcs over their common denominator, without those that leave an end at which walks stop.
    pub(super) fn marked_arcs(&self, ends: &Ends) -> Result<(Monomials, BigInt)> {
        let size = self.graph.vertex_count();
        let mut is_stop = vec![false; size];
        ends.to.vector.vertices.iter().for_each(|&end| is_stop[end] = self.has_stops());
        let arcs = Vec::from_iter(
            self.marks("a distribution")?.arcs.iter().filter(|arc| !is_stop[arc.from]),
        );
        let (weights, denominator) =
            over_common_denominator(&Vec::from_iter(arcs.iter().map(|arc| arc.weight.clone())));
        let terms = arcs.iter().zip(weights).map(|(arc, weight)| Monomial {
            row: arc.from,
            column: arc.to,
            mark: arc.mark,
            weight,
        });
        Ok((Monomials { height: size, width: size, terms: terms.collect() }, denominator))
    }

    /// The polynomials that an answer of this shape has for each length.
    pub(crate) fn marked(&self, shape: Shape) -> Result<(Marked, Ends)> {
        let (marks, ends) = (self.marks("a distribution")?, self.ends(shape)?);
        let ((arcs, base), size) = (self.marked_arcs(&ends)?, self.graph.vertex_count());
        let is_paired = self.closed && ends.from.len() > 0;
        let rows = |per: Per| {
            let is_each = is_paired
                || [Shape::Table, Shape::Each(per), Shape::SeriesEach(per)].contains(&shape);
            if is_each { ends.side(per).each(size) } else { ends.side(per).vector.row(size) }
        };
        let pairing = match shape {
            _ if !is_paired => Pairing::Every,
            Shape::Count | Shape::Series => Pairing::Total,
            _ => Pairing::Matched,
        };
        let marked = Marked {
            arcs,
            starts: Monomials::of_rows(&rows(Per::Start), |vertex| marks.of_first(vertex)),
            ends: Monomials::of_rows(&rows(Per::End), |vertex| marks.of_last(vertex)),
            pairing,
            scale: Scale::new(ends.denominator(), base),
        };
        Ok((marked, ends))
    }
}

impl Marked {
    pub(super) fn size(&self) -> usize {
        self.arcs.width
    }

    /// How many polynomials one length has.
    pub(super) fn lines(&self) -> usize {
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

    pub(super) fn has_negatives(&self) -> bool {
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

    /// A bound on the degrees for the lengths from `first` to `last`, or from `first` on, if there is one.
    pub(super) fn degree(
        &self,
        first: &BigUint,
        last: Option<&BigUint>,
        context: &Context,
    ) -> Result<Option<u64>> {
        let costs = self.arcs.terms.iter().map(|arc| (arc.row, arc.column, arc.mark));
        let graph = Graph::from_costs(self.size(), costs, Semiring::MaxPlus)?;
        let vertices = |rows: &Monomials| Vec::from_iter(rows.terms.iter().map(|term| term.column));
        let mut options = context.for_a_part().delegated().method(crate::Method::Auto);
        options.modulus = None;
        let walks = graph
            .walks()
            .options(options)
            .semiring(Semiring::MaxPlus)
            .from_indices(vertices(&self.starts))
            .to_indices(vertices(&self.ends));
        let walks = match last {
            Some(last) => walks.moves_in(first.clone()..=last.clone()),
            None => walks.moves_from(first.clone()),
        };
        Ok(match walks.optimum()? {
            Optimum::Finite(most) => {
                (most.to_integer() + self.starts.degree() + self.ends.degree()).to_u64()
            }
            Optimum::NegativeInfinity => Some(0),
            Optimum::Infinity => None,
        })
    }

    /// The question for the numerators' values at one y.
    pub(crate) fn evaluated(
        &self,
        power_of_y: &dyn Fn(u32) -> BigInt,
        moves: Exponents,
    ) -> Question {
        let [arcs, starts, ends] =
            [&self.arcs, &self.starts, &self.ends].map(|matrix| matrix.evaluated(power_of_y));
        Question::new(system(&arcs, starts, ends, self.pairing), moves)
    }

    /// The question for the numerators' coefficients up to y^`top`, lowest first.
    pub(super) fn on_levels(
        &self,
        top: u64,
        moves: Exponents,
        context: &Context,
    ) -> Result<Question> {
        if self.pairing != Pairing::Every {
            return self.unpaired(context)?.on_levels(top, moves, context);
        }
        let levels = Levels { least: 0, top, is_open: false };
        let arcs = self.arcs.on_levels(levels, context)?;
        let readings = (self.ends.terms.len().max(self.ends.height)) as f64 * (top as f64 + 1.0);
        admit_within(readings, readings, readings * BYTES_PER_WEIGHT, context)?;
        Ok(Question::new(
            system(
                &arcs,
                self.starts.starts_on(levels),
                self.ends.ends_on(levels, true),
                Pairing::Every,
            ),
            moves,
        ))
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
            scale: self.scale.clone(),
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
