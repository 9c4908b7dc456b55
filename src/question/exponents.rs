//! The numbers of moves that a question asks about.

use crate::matrix::model::real;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

#[derive(Clone, Debug)]
pub(crate) enum Exponents {
    /// One answer, added up over `first..=last`.
    Sum { first: BigUint, last: BigUint },
    /// An answer for each of `first`, `first + step`, and so on.
    Series { first: BigUint, step: BigUint, count: u64 },
}

/// Numbers of moves that all fit a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallExponents {
    pub(crate) first: u64,
    pub(crate) step: u64,
    pub(crate) count: u64,
    /// Whether their counts add up to one answer.
    pub(crate) is_summed: bool,
}

impl SmallExponents {
    pub(crate) fn exactly(moves: u64) -> Self {
        Self { first: moves, step: 1, count: 1, is_summed: true }
    }

    pub(crate) fn last(self) -> u64 {
        self.first + self.step * (self.count - 1)
    }
}

/// Those of some lengths that a period divides.
pub(crate) struct Multiples {
    /// The lengths over the period.
    pub(crate) quotients: Exponents,
    /// In a series, the index of the first of them, and how far apart they lie.
    pub(crate) offset: usize,
    pub(crate) spacing: usize,
}

impl Exponents {
    pub(crate) fn exactly(moves: BigUint) -> Self {
        Self::Sum { first: moves.clone(), last: moves }
    }

    /// The lengths from 0 on, so many of them.
    pub(crate) fn from_zero(count: usize) -> Self {
        Self::Series { first: BigUint::ZERO, step: 1u8.into(), count: count as u64 }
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

    /// How many lengths have an answer of their own.
    pub(crate) fn answers(&self) -> u64 {
        if let Self::Series { count, .. } = self { *count } else { 1 }
    }

    /// The first and the last of the moves that one of those answers adds up.
    pub(crate) fn range_of(&self, answer: usize) -> (BigUint, BigUint) {
        match self {
            Self::Sum { first, last } => (first.clone(), last.clone()),
            Self::Series { first, step, .. } => {
                let moves = first + step * answer;
                (moves.clone(), moves)
            }
        }
    }

    pub(crate) fn is_range(&self) -> bool {
        matches!(self, Self::Sum { first, last } if first != last)
    }

    pub(crate) fn is_series(&self) -> bool {
        matches!(self, Self::Series { .. })
    }

    pub(crate) fn lengths(&self) -> Option<SmallExponents> {
        let last = self.last().to_u64().filter(|last| *last < u64::MAX)?;
        let first = steps(self.first());
        Some(match self {
            Self::Sum { .. } => {
                SmallExponents { count: last - first + 1, ..SmallExponents::exactly(first) }
            }
            Self::Series { step, count, .. } => {
                SmallExponents { first, step: steps(step), count: *count, is_summed: false }
            }
        })
    }

    /// The lengths that `period` divides, if there are any.
    pub(crate) fn multiples_of(&self, period: usize) -> Option<Multiples> {
        let residue = |moves: &BigUint| steps(&(moves % period)) as i64;
        match self {
            Self::Sum { first, last } => {
                let (first, last) = ((first + (period - 1)) / period, last / period);
                let quotients = (first <= last).then_some(Self::Sum { first, last })?;
                Some(Multiples { quotients, offset: 0, spacing: 1 })
            }
            Self::Series { first, step, count } => {
                // Solve first + offset·step = 0 modulo the period.
                let bezout = residue(step).extended_gcd(&(period as i64));
                let (quotient, remainder) = residue(first).div_rem(&bezout.gcd);
                let spacing = period / bezout.gcd as usize;
                let offset = (-quotient * bezout.x).rem_euclid(spacing as i64) as u64;
                if !(remainder == 0 && offset < *count) {
                    return None;
                }
                let quotients = Self::Series {
                    first: (first + step * offset) / period,
                    step: step / bezout.gcd as usize,
                    count: (count - offset).div_ceil(spacing as u64),
                };
                Some(Multiples { quotients, offset: offset as usize, spacing })
            }
        }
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
pub(crate) fn steps(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}

/// The sum of `seconds(k)` over the exponents k that powering to `n` squares.
pub(crate) fn over_squarings(n: &BigUint, seconds: impl Fn(f64) -> f64) -> f64 {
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
