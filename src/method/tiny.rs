//! Questions so small that planning them would take longer than answering, as in a stream of graphs.
//!
//! No number exceeds the sum of the right vectors' sizes, times that of the left vectors', times the number of
//! lengths, times the heaviest row's sum to the power of the moves. Where that fits a machine integer,
//! a few right vectors at a time are stepped on the stack, with no check of their sums.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::GrowthModel;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::question::{Exponents, Sink};
use crate::ring::Count;
use crate::{Method, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{PrimInt, ToPrimitive};

const MOST_ROWS: usize = 32;

/// How many right vectors are stepped side by side, and how many if their numbers fit in 32 bits.
const LANES: usize = 4;
const HALF_WORD_LANES: usize = 16;

/// The most rows of lanes that are added in all, which takes about as long as a plan does.
const MOST_SUMS: usize = 20_000;

/// The bits of a bound that each type holds. One is the sign, and one more is far more than rounding can
/// take from the bound.
const HALF_WORD_BITS: f64 = i32::BITS as f64 - 2.0;
const WORD_BITS: f64 = i64::BITS as f64 - 2.0;
const DOUBLE_WORD_BITS: f64 = i128::BITS as f64 - 2.0;

/// It reads only the question, and so needs no look at the matrix from the planner.
pub(crate) struct Tiny;

impl Algorithm for Tiny {
    fn name(&self) -> &'static str {
        "matrix-vector products in machine words"
    }

    fn method(&self) -> Method {
        Method::Dp
    }

    /// A method that is asked for by name is timed in its general form.
    fn serves(&self, method: Method) -> bool {
        method == Method::Auto
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let (system, (first, last)) = (&problem.system, lengths(&problem.moves)?);
        if system.dimension() > MOST_ROWS {
            return None;
        }
        let sums = system.right_vectors.height().div_ceil(LANES) * last * system.matrix.len()
            + system.readings();
        if sums > MOST_SUMS {
            return None;
        }
        let ends = |rows: &SparseMatrix| Some(rows.narrow_norm()? * rows.height() as f64);
        let power = system.matrix.narrow_norm()?.powi(last as i32);
        let bound = ends(&system.right_vectors)?
            * ends(&system.left_vectors)?
            * (last - first + 1) as f64
            * power;
        let growth = GrowthModel::steady(bound.log2(), 0.0);
        let cost = Cost::serial((sums * LANES) as f64 * rates().operation, 0.0);
        let estimate = Estimate { growth, is_optimal: true, ..Estimate::new(problem, cost) };
        (growth.start < DOUBLE_WORD_BITS).then_some(estimate)
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (system, moves) = (&job.problem.system, lengths(job.moves()).expect("they are few"));
        let mut counts = match job.bits {
            ..HALF_WORD_BITS if system.right_vectors.height() > LANES => {
                counts::<i32, HALF_WORD_LANES>(system, moves)
            }
            ..WORD_BITS => counts::<i64, LANES>(system, moves),
            _ => counts::<i128, LANES>(system, moves),
        };
        if job.problem.is_total() {
            counts[0] = counts.iter().sum();
            counts.truncate(1);
        }
        counts.into_iter().try_for_each(|count| {
            let count = match job.problem.modulus() {
                None => Count::Small(count),
                Some(modulus) => Count::Integer(BigInt::from(count).mod_floor(modulus)),
            };
            sink((&count).into())
        })
    }
}

/// The first and the last length of a sum, if they are short.
fn lengths(moves: &Exponents) -> Option<(usize, usize)> {
    let Exponents::Sum { first, last } = moves else { return None };
    Some((first.to_u8()?.into(), last.to_u8()?.into()))
}

/// One row times each lane's vector.
#[inline(always)]
fn dot<T: PrimInt, const N: usize>(
    matrix: &SparseMatrix,
    row: usize,
    state: &[[T; N]; MOST_ROWS],
) -> [T; N] {
    let terms = matrix.columns(row).iter().map(|&column| state[column as usize % MOST_ROWS]);
    let add = |a: [T; N], b: [T; N]| std::array::from_fn(|lane| a[lane] + b[lane]);
    if matrix.is_all_ones() {
        return terms.fold([T::zero(); N], add);
    }
    let weighted =
        terms.zip(matrix.span(row)).map(|(term, at)| term.map(|x| x * value::<T>(matrix, at)));
    weighted.fold([T::zero(); N], add)
}

fn value<T: PrimInt>(matrix: &SparseMatrix, entry: usize) -> T {
    let stored = || matrix.narrow_values().expect("the bound has read every entry")[entry];
    if matrix.is_all_ones() { T::one() } else { T::from(stored()).expect("it is within the bound") }
}

/// What each left vector reads off each of its right vectors.
fn counts<T: PrimInt + Into<i128>, const N: usize>(
    system: &System,
    (first, last): (usize, usize),
) -> Vec<i128> {
    let (mut counts, width) = (vec![0; system.readings()], system.lefts_of(0).len());
    for start in (0..system.right_vectors.height()).step_by(N) {
        let right_vectors = start..system.right_vectors.height().min(start + N);
        let [mut state, mut next] =
            [&mut [[T::zero(); N]; MOST_ROWS], &mut [[T::zero(); N]; MOST_ROWS]];
        for right in right_vectors.clone() {
            for (vertex, entry) in system.right_vectors.row(right) {
                state[vertex][right - start] = value(&system.right_vectors, entry);
            }
        }
        for moves in 0..=last {
            if moves > 0 {
                (0..system.dimension()).for_each(|row| next[row] = dot(&system.matrix, row, state));
                std::mem::swap(&mut state, &mut next);
            }
            for right in right_vectors.clone().filter(|_| moves >= first) {
                for (count, left) in counts[right * width..].iter_mut().zip(system.lefts_of(right))
                {
                    *count += dot(&system.left_vectors, left, state)[right - start].into();
                }
            }
        }
    }
    counts
}
