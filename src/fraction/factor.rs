//! The factors of a denominator, and how often each divides a numerator.
//!
//! Nothing is factored into primes. The factors are only coprime to each other, and one is split
//! when a numerator turns out to share a part of it. A factor that divides a long numerator many
//! times is removed with a ladder: a power of the factor, its square, its fourth power, and so on.

use crate::machine::heartbeat::pulse;
use crate::progress::{Interrupted, Progress};
use crate::rational::without_powers;
use crate::ring::bigint::gcd;
use crate::ring::natural::{LongDivisor, Natural, Naturals, WideDivisor, WordDivisor};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

/// So many divisions by a word cost about as much as one descent of the ladder.
const WORD_DIVISIONS: u64 = 24;

/// A number with fewer limbs is used up by plain divisions before the ladder would repay its cost.
const LADDER_FROM_LIMBS: usize = 200;

/// A number that divides the denominator for n moves `fixed + n·per_move` times.
#[derive(Clone, Debug)]
pub(crate) struct FactorPower {
    pub(crate) value: BigInt,
    pub(crate) fixed: u64,
    pub(crate) per_move: u64,
}

impl FactorPower {
    pub(super) fn exponent(&self, moves: u64) -> u64 {
        self.per_move.saturating_mul(moves).saturating_add(self.fixed)
    }

    pub(super) fn with_value(&self, value: BigInt) -> Self {
        Self { value, ..*self }
    }
}

/// The same product, as powers of numbers over 1 that are coprime to each other.
pub(crate) fn coprime_basis(mut pending: Vec<FactorPower>) -> Vec<FactorPower> {
    let mut basis: Vec<FactorPower> = Vec::new();
    while let Some(a) = pending.pop() {
        let commons = basis.iter().map(|b| gcd(&a.value, &b.value));
        let Some((at, common)) = commons.enumerate().find(|(_, common)| !common.is_one()) else {
            basis.extend((!a.value.is_one()).then_some(a));
            continue;
        };
        let mut shared = FactorPower { value: common, fixed: 0, per_move: 0 };
        for power in [a, basis.swap_remove(at)] {
            let (rest, times) = without_powers(power.value.clone(), &shared.value);
            shared.fixed += times * power.fixed;
            shared.per_move += times * power.per_move;
            pending.push(power.with_value(rest));
        }
        pending.push(shared);
    }
    basis
}

/// Why a factor could not be cancelled.
pub(super) enum Obstacle {
    /// The numerator shares this proper part of it.
    Part(BigInt),
    Interrupted(Interrupted),
}

impl From<Interrupted> for Obstacle {
    fn from(reason: Interrupted) -> Self {
        Self::Interrupted(reason)
    }
}

/// A numerator that is being cancelled. Its value is `number / due`.
///
/// Small divisors are gathered in `due`, so that they share one division.
pub(super) struct Numerator {
    pub(super) number: Natural,
    pub(super) due: u64,
}

impl Numerator {
    /// Carries out the division that is due.
    pub(super) fn settle(&mut self, naturals: &Naturals) {
        if self.due > 1 {
            self.number = naturals.divide_by_word(std::mem::take(&mut self.number), self.due);
            self.due = 1;
        }
    }
}

/// One member of the basis, with what it takes to divide by it.
pub(super) struct CoprimeFactor {
    pub(super) power: FactorPower,
    divisor: StepDivisor,
    /// The step is the factor to this exponent: its highest power that fits a word, or else itself.
    step: u64,
    /// The step, its square, its fourth power and so on, as far as they have been needed.
    ladder: Vec<LongDivisor>,
    /// How many divisions by a word to try first. There are none while numerators need the ladder.
    patience: u64,
}

/// What gives remainders modulo the step.
enum StepDivisor {
    Word(WordDivisor),
    Wide(WideDivisor),
}

impl CoprimeFactor {
    pub(super) fn new(power: FactorPower, naturals: &Naturals) -> Self {
        let (divisor, step) = match power.value.to_u64() {
            Some(word) => {
                let step = u64::MAX.ilog(word);
                (StepDivisor::Word(naturals.word_divisor(word.pow(step))), step)
            }
            None => (StepDivisor::Wide(naturals.wide_divisor(power.value.clone())), 1),
        };
        Self { power, divisor, step: step.into(), ladder: Vec::new(), patience: WORD_DIVISIONS }
    }

    /// The factor as a divisor, if it has several words.
    pub(super) fn wide(&self) -> Option<&WideDivisor> {
        if let StepDivisor::Wide(wide) = &self.divisor { Some(wide) } else { None }
    }

    /// Divides the numerator by this factor as often as it goes, up to `left` times. It returns how
    /// many of those are unused. If any are, the numerator is now coprime to the factor.
    pub(super) fn cancel(
        &mut self,
        numerator: &mut Numerator,
        mut left: u64,
        naturals: &Naturals,
        progress: Progress<'_>,
    ) -> Result<u64, Obstacle> {
        let StepDivisor::Word(word) = &self.divisor else {
            let mut common = self.shared_with(&numerator.number);
            if common == self.power.value {
                left = self.descend(&mut numerator.number, left, naturals, progress)?;
                common = self.shared_with(&numerator.number);
            }
            return if left == 0 || common.is_one() {
                Ok(left)
            } else {
                Err(Obstacle::Part(common))
            };
        };
        let word = word.clone();
        let (mut remainder, mut divisions) = (word.remainder(&numerator.number), 0);
        while remainder == 0 && left >= self.step {
            if divisions >= self.patience && numerator.number.len() >= LADDER_FROM_LIMBS {
                let before = left;
                left = self.descend(&mut numerator.number, left, naturals, progress)?;
                let was_deep = (before - left) / self.step > WORD_DIVISIONS;
                self.patience = if was_deep { 0 } else { WORD_DIVISIONS };
            } else {
                let number = std::mem::take(&mut numerator.number);
                pulse(0..number.len());
                numerator.number = naturals.divide_by_word(number, word.get());
                (left, divisions) = (left - self.step, divisions + 1);
            }
            remainder = word.remainder(&numerator.number);
        }
        // The remainder now has the factor as often as the numerator has, as far as that matters.
        let (value, mut divisor) = (self.power.value.to_u64().expect("it is a word"), 1);
        while left > 0 && remainder.is_multiple_of(value) {
            (remainder, divisor, left) = (remainder / value, divisor * value, left - 1);
        }
        let common = (remainder % value).gcd(&value);
        if left > 0 && common > 1 {
            return Err(Obstacle::Part(common.into()));
        }
        if numerator.due.checked_mul(divisor).is_none() {
            numerator.settle(naturals);
        }
        numerator.due *= divisor;
        Ok(left)
    }

    /// The greatest common divisor of a wide factor and a number.
    fn shared_with(&self, number: &Natural) -> BigInt {
        gcd(&self.wide().expect("the factor is wide").congruent(number), &self.power.value)
    }

    /// Removes every whole step from `number`, but no more than `left` factors, in the time of a
    /// few products. It returns how many of those are unused.
    ///
    /// If n = q·P + r for a power P of the step, and r is not zero, then n has the step as often
    /// as r has. Either way the search goes on in a number half as long.
    fn descend(
        &mut self,
        number: &mut Natural,
        left: u64,
        naturals: &Naturals,
        progress: Progress<'_>,
    ) -> Result<u64, Interrupted> {
        let rungs = self.rungs_for(number.len(), naturals, progress)?;
        let (mut rest, mut steps, mut set_aside) = (std::mem::take(number), 0u64, Vec::new());
        for (level, rung) in self.ladder[..rungs].iter().enumerate().rev() {
            progress.squaring(level as u64, rungs as u64, false)?;
            let (quotient, remainder) = naturals.divide(&rest, rung);
            if remainder.is_zero() {
                (rest, steps) = (quotient, steps + (1 << level));
            } else {
                rest = remainder;
                set_aside.push((quotient, &rung.value));
            }
        }
        // Each quotient that was set aside comes back, times what the removal has left of its rung.
        let mut weight = self.ladder[0].value.clone();
        while let Some((quotient, rung)) = set_aside.pop() {
            progress.report(1.0)?;
            rest = naturals.add(&rest, &naturals.multiply(&quotient, &weight));
            if set_aside.iter().any(|(quotient, _)| !quotient.is_zero()) {
                weight = naturals.multiply(&weight, rung);
            }
        }
        let removed = steps * self.step;
        if removed > left {
            let excess = std::iter::once((&self.power.value, removed - left));
            rest = naturals.multiply(&rest, &naturals.product_of_powers(excess, progress)?);
        }
        *number = rest;
        Ok(left.saturating_sub(removed))
    }

    /// How many rungs it takes for the last one's square to pass every number of `len` limbs.
    fn rungs_for(
        &mut self,
        len: usize,
        naturals: &Naturals,
        progress: Progress<'_>,
    ) -> Result<usize, Interrupted> {
        loop {
            let is_enough = |rung: &LongDivisor| 2 * (rung.value.len() - 1) >= len;
            if let Some(top) = self.ladder.iter().position(is_enough) {
                return Ok(top + 1);
            }
            progress.report(0.0)?;
            let next = match self.ladder.last() {
                Some(last) => naturals.multiply(&last.value, &last.value),
                None => naturals.of(&self.power.value.pow(self.step as u32)),
            };
            self.ladder.push(naturals.long_divisor(next));
        }
    }
}
