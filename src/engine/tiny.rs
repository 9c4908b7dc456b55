//! Questions so small that planning them would take longer than answering, as in a stream of graphs.
//!
//! No number exceeds the sum of the seeds' sizes, times that of the probes', times the number of
//! lengths, times the heaviest row's sum to the power of the moves. Where that fits a machine integer,
//! a few seeds at a time are stepped on the stack, with no check of their sums.

use super::Question;
use crate::machine::cost::Cost;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::{Exponents, Sink};
use crate::ring::Count;
use crate::{Method, Options, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{PrimInt, ToPrimitive};

pub(super) const MOST_ROWS: usize = 32;

/// How many seeds are stepped side by side, and how many if their numbers fit in 32 bits.
const LANES: usize = 4;
const HALF_WORD_LANES: usize = 16;

/// The most rows of lanes that are added in all, which takes about as long as a plan does.
const MOST_SUMS: usize = 20_000;

/// Gives `sink` the answer, if the question is tiny and nobody has asked how it is to be answered.
pub(super) fn answer(
    question: &Question,
    options: &Options,
    sink: &mut Sink<'_>,
) -> Option<Result<()>> {
    const AT_MOST: Cost = Cost { seconds: 1e-3, bytes: 1e6 };
    let (system, Exponents::Sum { first, last }) = (&question.system, &question.moves) else {
        return None;
    };
    let is_left_open = options.method == Method::Auto && !options.verify && !options.is_observed();
    (is_left_open && system.dimension() <= MOST_ROWS).then_some(())?;
    let moves = (usize::from(first.to_u8()?), usize::from(last.to_u8()?));
    let sums =
        system.seeds.height().div_ceil(LANES) * moves.1 * system.matrix.len() + system.readings();
    (sums <= MOST_SUMS && options.limits().allow(AT_MOST)).then_some(())?;

    let ends = |rows: &SparseMatrix| Some(rows.narrow_norm()? * rows.height() as f64);
    let growth = system.matrix.narrow_norm()?.powi(moves.1 as i32);
    let bound =
        ends(&system.seeds)? * ends(&system.probes)? * (moves.1 - moves.0 + 1) as f64 * growth;
    // Half of each range is far more than rounding can take from the bound.
    let mut counts = match bound {
        _ if bound < (i32::MAX / 2) as f64 && system.seeds.height() > LANES => {
            counts::<i32, HALF_WORD_LANES>(system, moves)
        }
        _ if bound < (i64::MAX / 2) as f64 => counts::<i64, LANES>(system, moves),
        _ if bound < (i128::MAX / 2) as f64 => counts::<i128, LANES>(system, moves),
        _ => return None,
    };
    if system.pairing == Pairing::Total {
        counts[0] = counts.iter().sum();
        counts.truncate(1);
    }
    let modulus = options.checked_modulus().ok()?;
    Some(counts.into_iter().try_for_each(|count| match modulus {
        None => sink(&Count::Small(count)),
        Some(modulus) => sink(&Count::Integer(BigInt::from(count).mod_floor(modulus))),
    }))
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

/// What each probe reads off each of its seeds.
fn counts<T: PrimInt + Into<i128>, const N: usize>(
    system: &System,
    (first, last): (usize, usize),
) -> Vec<i128> {
    let (mut counts, width) = (vec![0; system.readings()], system.probes_of(0).len());
    for start in (0..system.seeds.height()).step_by(N) {
        let seeds = start..system.seeds.height().min(start + N);
        let [mut state, mut next] =
            [&mut [[T::zero(); N]; MOST_ROWS], &mut [[T::zero(); N]; MOST_ROWS]];
        for seed in seeds.clone() {
            for (vertex, entry) in system.seeds.row(seed) {
                state[vertex][seed - start] = value(&system.seeds, entry);
            }
        }
        for moves in 0..=last {
            if moves > 0 {
                (0..system.dimension()).for_each(|row| next[row] = dot(&system.matrix, row, state));
                std::mem::swap(&mut state, &mut next);
            }
            for seed in seeds.clone().filter(|_| moves >= first) {
                for (count, probe) in counts[seed * width..].iter_mut().zip(system.probes_of(seed))
                {
                    *count += dot(&system.probes, probe, state)[seed - start].into();
                }
            }
        }
    }
    counts
}
