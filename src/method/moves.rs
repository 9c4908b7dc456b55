//! The numbers of moves that a question asks about.

use crate::matrix::model::real;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

#[derive(Clone, Debug)]
pub(crate) enum Moves {
    /// One answer, added up over `first..=last`.
    Sum { first: BigUint, last: BigUint },
    /// An answer for each of `first`, `first + step`, and so on.
    Series { first: BigUint, step: BigUint, count: u64 },
}

impl Moves {
    pub(crate) fn exactly(moves: BigUint) -> Self {
        Self::Sum { first: moves.clone(), last: moves }
    }

    pub(crate) fn first(&self) -> &BigUint {
        let (Self::Sum { first, .. } | Self::Series { first, .. }) = self;
        first
    }

    pub(crate) fn last(&self) -> BigUint {
        match self {
            Self::Sum { last, .. } => last.clone(),
            Self::Series { first, step, count } => first + step * (count - 1),
        }
    }

    /// The first and the last, for estimates.
    pub(crate) fn reals(&self) -> (f64, f64) {
        match self {
            Self::Sum { first, last } => (real(first), real(last)),
            Self::Series { first, .. } => (real(first), real(&self.last())),
        }
    }

    pub(crate) fn is_range(&self) -> bool {
        matches!(self, Self::Sum { first, last } if first != last)
    }

    /// The period if every length is the same modulo it, and else one.
    pub(crate) fn stride(&self, period: usize) -> usize {
        match self {
            Self::Series { step, .. } if step % period == BigUint::ZERO => period,
            Self::Sum { first, last } if first == last => period,
            _ => 1,
        }
    }
}

/// A number of steps that the planner has admitted.
pub(super) fn steps(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}

/// The sum of `seconds(k)` over the exponents k that powering to `n` squares.
pub(super) fn over_squarings(n: &BigUint, seconds: impl Fn(f64) -> f64) -> f64 {
    // The earlier ones are either negligible or all alike.
    const EXAMINED: u64 = 10;
    let (squarings, n) = (n.bits().saturating_sub(1), real(n));
    let after = |halvings: u64| seconds(n * 0.5f64.powi(halvings.min(960) as i32));
    let examined: f64 = (1..=squarings.min(EXAMINED)).map(after).sum();
    match squarings.saturating_sub(EXAMINED) {
        0 => examined,
        earlier => examined + earlier as f64 * after(EXAMINED + earlier.div_ceil(2)),
    }
}
