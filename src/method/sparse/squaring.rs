//! Repeated squaring of a matrix whose powers stay sparse, as those of weighted maps, of small blocks
//! and of paths into small components do.
//!
//! The exponent is taken from its lowest bit up, so that the right vectors ride along as rows. A range needs
//! no sum of matrices, which would fill in: with s(k) = v + … + M^(k−1)·v, s(2k) = s(k) + Mᵏ·s(k).

use super::neighbourhoods::LiveStepping;
use super::output::Output;
use super::workers::Workers;
use super::{Prices, SparseAlgorithm};
use crate::Method;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::accumulator::Accumulator;
use crate::matrix::sparse::rows::{NewRows, Rows};
use crate::matrix::sparse::scalars::{Scalars, Stop};
use crate::matrix::system::Pairing;
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Exponents, over_squarings};
use num_bigint::BigUint;

pub(crate) struct SparseSquaring;

impl SparseAlgorithm for SparseSquaring {
    const NAME: &'static str = "sparse squaring";
    const METHOD: Method = Method::Squaring;
    const STUDY_OPERATIONS: f64 = 100.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        const OPERATIONS_PER_ROW: f64 = 20.0;
        /// How often a squaring also multiplies the states, for one length and for a range.
        const PASSES: f64 = 0.5;
        const PASSES_FOR_A_RANGE: f64 = 2.5;
        let (system, fill, last) = (&problem.system, problem.fill(), problem.moves.last());
        let (rows, right_vectors) =
            (system.dimension() as f64, system.right_vectors.height() as f64);
        let (width, (first_moves, last_moves)) = (fill.entries / rows, problem.moves.reals());
        let (spread, passes) = if problem.moves.is_range() {
            ((width * (last_moves - first_moves + 1.0)).min(fill.reach), PASSES_FOR_A_RANGE)
        } else {
            (width, PASSES)
        };
        let states = (system.right_vectors.len() as f64 * spread).min(right_vectors * rows);
        let a_row = OPERATIONS_PER_ROW * rates().operation;
        let a_squaring = |moves: f64| {
            let products = fill.products + passes * states * width;
            products * Prices::of(problem, moves).product + (rows + passes * right_vectors) * a_row
        };
        let prices = Prices::of(problem, last_moves);
        let terms = match problem.moves {
            Exponents::Series { count, .. } => count as f64,
            Exponents::Sum { .. } => 1.0,
        };
        let reading = terms
            * ((states * (width + 1.0) + system.left_vectors.len() as f64) * prices.product
                + right_vectors * a_row);
        let seconds = a_squaring(last_moves / 2.0) + over_squarings(&last, a_squaring) + reading;
        let held = 3.0 * (fill.entries + passes * states) * (4.0 + prices.slot + prices.heap / 2.0)
            + prices.accumulators(problem, 3.0, 2.0, 0.0);
        let entries = if system.pairing == Pairing::Every { states } else { problem.numbers() };
        Some(prices.estimate(problem, Cost::shared(seconds, rows, held), entries))
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let (problem, system) = (job.problem, &job.problem.system);
        let make = || Accumulator::new(scalars, system.dimension());
        let products = SparseMultiplier { scalars, job, workers: Workers::new(&make) };
        let (right_vectors, left_vectors) =
            (Rows::of(scalars, &system.right_vectors)?, Rows::of(scalars, &system.left_vectors)?);
        let Exponents::Series { first, step, count } = &problem.moves else {
            let (first, last) = (problem.moves.first(), problem.moves.last());
            let states = products.advanced(right_vectors, first, &(last - first + 1u8))?;
            return match system.pairing {
                Pairing::Every => LiveStepping::reading(scalars, job, &states, output),
                _ => products.read(&states, &left_vectors, |counts| {
                    output.matched(scalars, problem, counts)
                }),
            };
        };
        let one = BigUint::from(1u8);
        let mut states = products.advanced(right_vectors, first, &one)?;
        let identity = SparseMatrix::identity(system.dimension());
        let stride = (*count > 1)
            .then(|| products.advanced(Rows::of(scalars, &identity)?, step, &one))
            .transpose()?;
        let progress = Progress::of(job.context, "stepping");
        for index in 0..*count {
            if let Some(stride) = stride.as_ref().filter(|_| index > 0) {
                let progress = progress.at(index as f64 / *count as f64);
                states = products.product_plus(&states, stride, None, progress)?;
            }
            let mut total = S::Value::default();
            products.read(&states, &left_vectors, |counts| {
                for count in counts {
                    scalars.add(&mut total, &count?)?;
                }
                Ok(())
            })?;
            output.number(scalars, index as usize, &total)?;
        }
        Ok(())
    }
}

/// The count of one right vector after another.
type VectorCounts<'a, V> = dyn Iterator<Item = Result<V, Stop>> + 'a;

struct SparseMultiplier<'a, S: Scalars> {
    scalars: &'a S,
    job: &'a Job<'a>,
    workers: Workers<'a, Accumulator<'a, S>>,
}

impl<'a, S: Scalars> SparseMultiplier<'a, S> {
    /// The sum of the rows after each of `count` numbers of moves, from `first` on.
    fn advanced<'r>(
        &self,
        rows: Rows<'r, S::Value>,
        first: &BigUint,
        count: &BigUint,
    ) -> Result<Rows<'r, S::Value>, Stop> {
        let bits = first.bits().max(count.bits());
        let mut power = Rows::of(self.scalars, self.job.problem.transposed())?;
        // After b bits, `run` adds up 2^b lengths, and `sum` as many as the low bits of `count` say.
        let (mut run, mut sum) = (Some(rows), None::<Rows<'r, S::Value>>);
        for bit in 0..bits {
            let share = 1.0 / bits as f64;
            let progress = Progress::of(self.job.context, "squaring").at(bit as f64 * share);
            let times = |rows: &Rows<'_, S::Value>, plus: Option<&Rows<'_, S::Value>>| {
                self.product_plus(rows, &power, plus, progress)
            };
            if let Some(current) = run.take() {
                let is_last = bit + 1 == count.bits();
                run = (!is_last).then(|| times(&current, Some(&current))).transpose()?;
                sum = match sum {
                    Some(sum) if count.bit(bit) => Some(times(&sum, Some(&current))?),
                    None if count.bit(bit) => Some(current),
                    unchanged => unchanged,
                };
            }
            if first.bit(bit) {
                for rows in [&mut run, &mut sum].into_iter().flatten() {
                    *rows = times(rows, None)?;
                }
            }
            // The last bit of `count` uses no power, unless a lower bit is set.
            let is_needed = bit + 1 < first.bits()
                || bit + 2 < count.bits()
                || (bit + 1 < count.bits() && sum.is_some());
            if is_needed && power.len() > 0 {
                power = times(&power, None)?;
            }
        }
        Ok(sum.expect("a range holds a length"))
    }

    /// `rows` times `matrix`, and `plus` added to that.
    fn product_plus(
        &self,
        rows: &Rows<'_, S::Value>,
        matrix: &Rows<'_, S::Value>,
        plus: Option<&Rows<'_, S::Value>>,
        progress: Progress<'_>,
    ) -> Result<Rows<'static, S::Value>, Stop> {
        let (scalars, one) = (self.scalars, self.scalars.small(1));
        let width = 4.0 + matrix.len() as f64 / matrix.height() as f64;
        let work = (rows.len() + rows.height()) as f64 * width * self.job.words as f64;
        let parts = self.workers.collect((rows.height(), work), progress, &|sum, part, _| {
            let mut product = NewRows::with_capacity(part.len());
            for index in part {
                let row = rows.row(index);
                if let ([inner], None) = (row.columns, plus) {
                    let factor = row.values.map_or(&one, |values| &values[0]);
                    product.push_multiple(scalars, matrix.row(*inner as usize), factor)?;
                    continue;
                }
                sum.add_product(row, matrix)?;
                plus.into_iter().try_for_each(|plus| sum.add_row(plus.row(index), &one))?;
                sum.drain_into(&mut product);
            }
            Ok(product)
        })?;
        Ok(NewRows::joined(parts))
    }

    /// Gives `take` the dot product of each state with its own left vector.
    fn read(
        &self,
        states: &Rows<'_, S::Value>,
        left_vectors: &Rows<'_, S::Value>,
        take: impl FnOnce(&mut VectorCounts<'_, S::Value>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.workers.with_workspace(|left| {
            take(&mut (0..states.height()).map(|right| {
                left.load(left_vectors.row(right))?;
                left.dot_row(states.row(right))
            }))?;
            left.clear();
            Ok(())
        })
    }
}
