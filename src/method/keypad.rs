//! The knight on the keypad from key 1, as a 2x2 matrix.
//!
//! Keys 1, 3, 7 and 9 are alike, as are 4 and 6, and 2 and 8. Two moves act on the pair (walks at 4
//! or 6, walks at 2 or 8) by M = \[\[4,2\],\[2,2\]\]. With a the top left entry of Mᵉ, 2e keys give
//! a/2 walks and 2e − 1 keys give a/4.
//!
//! Half of any power of M is \[\[b + c, b\],\[b, c\]\], so a squaring takes two numbers to two. The last
//! one is a sum of two squares. The cost is about that of three products of the answer's length.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::Cost;
use crate::matrix::model::GrowthModel;
use crate::matrix::system::System;
use crate::progress::Progress;
use crate::question::{Exponents, Sink};
use crate::ring::{Arithmetic, Integers, Ring, Term};
use crate::{Method, Plan, Result};
use nalgebra::{Matrix2, SMatrix};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Where a knight can go from each key.
const MOVES: [&[u32]; 10] =
    [&[4, 6], &[6, 8], &[7, 9], &[4, 8], &[0, 3, 9], &[], &[0, 1, 7], &[2, 6], &[1, 3], &[2, 4]];

/// The most keys whose count fits a `u128`.
const MAX_SMALL_KEYS: usize = 108;

/// The compiler steps the 2x2 matrix, so that a run-time call is one load.
static SMALL_COUNTS: [u128; MAX_SMALL_KEYS] = {
    let (mut counts, mut keys) = ([1; MAX_SMALL_KEYS], 2);
    let (mut at_4_or_6, mut at_2_or_8) = (1, 1);
    loop {
        counts[keys - 1] = at_4_or_6 + at_2_or_8;
        if keys == MAX_SMALL_KEYS {
            break counts;
        }
        counts[keys] = 3 * at_4_or_6 + 2 * at_2_or_8;
        (at_4_or_6, at_2_or_8) = (4 * at_4_or_6 + 2 * at_2_or_8, 2 * at_4_or_6 + 2 * at_2_or_8);
        keys += 2;
    }
};

/// The knight's walks that press `keys` keys from key 1, with no allocation.
///
/// It is `None` for no keys, and past 108 keys, where the count outgrows a `u128`.
///
/// ```
/// const TEN: Option<u128> = matwalk::keypad::small_count(10);
/// assert_eq!(TEN, Some(1424));
/// ```
#[inline]
pub const fn small_count(keys: u64) -> Option<u128> {
    if keys >= 1 && keys <= MAX_SMALL_KEYS as u64 {
        Some(SMALL_COUNTS[keys as usize - 1])
    } else {
        None
    }
}

/// The knight's adjacency matrix on the keypad, with the keys in the order 0 to 9.
///
/// ```
/// let power = matwalk::power(&matwalk::keypad::matrix(), 9)?;
/// assert_eq!(power.row(1).sum(), 1424.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn matrix() -> SMatrix<u8, 10, 10> {
    SMatrix::from_fn(|from, to| MOVES[from].contains(&(to as u32)).into())
}

pub(crate) struct Keypad;

impl Algorithm for Keypad {
    fn name(&self) -> &'static str {
        "repeated squaring of the keypad's 2x2 matrix"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    /// A method that is asked for by name takes the matrix as given.
    fn serves(&self, method: Method) -> bool {
        method == Method::Auto
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// The earlier squarings together cost a little more than the last one.
        const SQUARINGS: f64 = 2.3;
        const BYTES_PER_WORD: f64 = 34.0;
        let (moves, arithmetic) = (&problem.moves, &problem.arithmetic);
        let is_one_count = matches!(moves, Exponents::Sum { .. }) && !moves.is_range();
        if !(arithmetic.is_exact() && is_one_count && is_asked_by(&problem.system)) {
            return None;
        }
        let growth = GrowthModel::steady(0.0, (3.0 + 5f64.sqrt()).log2() / 2.0);
        let words = arithmetic.words(growth.bits(moves.reals().1));
        let last = arithmetic.sums_seconds(1.0, 2.0, 2.0, (words / 2.0, words / 2.0));
        let cost = Cost::shared(SQUARINGS * last, words, BYTES_PER_WORD * words);
        Some(Estimate {
            growth,
            longest_sum: 4.0,
            is_optimal: true,
            ..Estimate::new(problem, cost)
        })
    }

    fn describe(&self, _: &Problem<'_>, plan: &mut Plan) {
        plan.notes.push("symmetry: two moves act as the 2x2 matrix [[4,2],[2,2]]".into());
        plan.dimension = 2;
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Arithmetic::Exact(radix) = job.arithmetic() else {
            unreachable!("it was estimated as exact")
        };
        let (ring, keys) = (Integers::new(*radix), job.moves().first() + 1u8);
        let progress = Progress::of(job.context, "squaring");
        let count = count(&ring, &keys, progress)?;
        ring.release_scratch();
        sink((&progress.at(1.0).during(|| ring.count(&count))?).into())
    }
}

/// Whether a system asks for the knight's walks from key 1 to anywhere.
fn is_asked_by(system: &System) -> bool {
    let System { matrix, right_vectors, left_vectors, .. } = system;
    matrix.height() == MOVES.len()
        && MOVES.iter().enumerate().all(|(key, moves)| matrix.columns(key) == *moves)
        && (right_vectors.height(), right_vectors.len()) == (1, MOVES.len())
        && (left_vectors.height(), left_vectors.columns(0)) == (1, &[1])
        && [matrix, right_vectors, left_vectors].iter().all(|part| part.is_all_ones())
}

fn count<R: Ring>(ring: &R, keys: &BigUint, progress: Progress<'_>) -> Result<R::Element> {
    if let Some(count) = keys.to_u64().and_then(small_count) {
        return Ok(ring.element(&count.into()));
    }
    let exponent: BigUint = (keys + 1u8) >> 1;
    let (mut b, mut c) = (ring.small(1), ring.small(1));
    let squaring = [
        vec![Term::new(2, 0, 0), Term::new(4, 0, 1)],
        vec![Term::new(2, 0, 0), Term::new(2, 1, 1)],
    ];
    let mixed = |b: &R::Element, c: &R::Element, rows: Matrix2<i64>| {
        [0, 1].map(|row| ring.combination(&[(rows[(row, 0)], b), (rows[(row, 1)], c)])).into()
    };
    // The step that an odd bit calls for waits, so that the last can merge with the mixing below.
    let mut waiting = None;
    for bit in (1..exponent.bits() - 1).rev() {
        if let Some(step) = waiting {
            (b, c) = mixed(&b, &c, step);
        }
        let standing = progress.at_squaring(bit + 1, exponent.bits(), R::GROWS);
        let mut squared =
            standing.during(|| ring.sums_of_products(&[&b, &c], &squaring))?.into_iter();
        (b, c) = squared.next().zip(squared.next()).expect("two sums were asked for");
        waiting = exponent.bit(bit).then(|| Matrix2::new(4, 2, 2, 2));
    }
    let standing = progress.at_squaring(1, exponent.bits(), R::GROWS);
    // With a = b + c, the top left entry is 4(a² + b²) for an even e, and 8(a² + (a + b)²) for an odd.
    let (weight, rows) = match (exponent.bit(0), keys.bit(0)) {
        (false, odd) => (if odd { 1 } else { 2 }, Matrix2::new(1, 1, 1, 0)),
        (true, true) => (2, Matrix2::new(1, 1, 2, 1)),
        (true, false) => (1, Matrix2::new(2, 2, 4, 2)),
    };
    (b, c) = mixed(&b, &c, waiting.map_or(rows, |step| rows * step));
    let squares = vec![Term::new(weight, 0, 0), Term::new(weight, 1, 1)];
    Ok(standing.during(|| ring.sums_of_products(&[&b, &c], &[squares]))?.remove(0))
}
