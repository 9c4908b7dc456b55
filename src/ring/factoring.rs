//! Factors of integers of any length, and proofs that they are prime.

use super::bigint::gcd;
use super::elliptic::try_curve;
use super::primes::{is_probable_prime, proper_factor};
use super::word::{self, Modulus};
use crate::progress::Progress;
use crate::{Context, Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::time::Instant;

/// Nobody can say how long a number will hold out. So with no limit on time, the search has this long.
const DEFAULT_SECONDS: f64 = 30.0;

/// Wide numbers are first divided by the primes below this.
const TRIAL_DIVISORS: u64 = 1 << 10;

/// The same for a word, where Pollard's rho soon does better.
const WORD_DIVISORS: u64 = 1 << 7;

/// The factoring for one answer, which has one allowance of time and does nothing twice.
pub(crate) struct Factoring<'a> {
    context: &'a Context,
    seconds_left: f64,
    factors: FxHashMap<BigInt, BigInt>,
    proved: FxHashSet<BigInt>,
}

impl<'a> Factoring<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        let seconds_left =
            context.options.max_time.map_or(DEFAULT_SECONDS, |_| context.seconds_limit());
        Self { context, seconds_left, factors: FxHashMap::default(), proved: FxHashSet::default() }
    }

    /// Whether a number is prime and fits a word. No prime is tested twice.
    pub(crate) fn is_prime_word(&mut self, n: &BigInt) -> bool {
        let Some(word) = n.to_u64() else { return false };
        self.proved.contains(n) || (word::is_prime(word) && self.proved.insert(n.clone()))
    }

    /// Two factors of a number over 1, the greater first, unless it is almost surely prime.
    pub(crate) fn split(&mut self, n: &BigInt) -> Result<Option<[BigInt; 2]>> {
        if self.is_prime_word(n) {
            return Ok(None);
        }
        let factor = match (n.to_u64(), self.factors.get(n)) {
            (Some(word), _) => (2..WORD_DIVISORS)
                .find(|&divisor| word.is_multiple_of(divisor))
                .unwrap_or_else(|| proper_factor(word))
                .into(),
            (None, Some(known)) => known.clone(),
            (None, None) => match small_factor(n) {
                Some(factor) => factor,
                None if is_probable_prime(n) => return Ok(None),
                None => self.search(n)?,
            },
        };
        let other = n / &factor;
        Ok(Some(if other > factor { [other, factor] } else { [factor, other] }))
    }

    fn search(&mut self, n: &BigInt) -> Result<BigInt> {
        /// The bound of the first curve, and by how much each raises it.
        const FIRST_BOUND: u64 = 100;
        const RISE: u64 = 80;
        let exponents = 2..=(n.bits() / u64::from(TRIAL_DIVISORS.ilog2())) as u32;
        let root =
            |exponent: u32| Some(n.nth_root(exponent)).filter(|root| root.pow(exponent) == *n);
        let mut found =
            exponents.filter(|&exponent| word::is_prime(exponent.into())).find_map(root);
        let (began, mut curve) = (Instant::now(), 0);
        while found.is_none() {
            Progress::unmeasured(self.context, "factoring").report(0.0)?;
            if began.elapsed().as_secs_f64() > self.seconds_left {
                let digits = n.to_string().len();
                return Err(Error::limit(format!(
                    "this needs the factors of a number of {digits} digits, and none was found in \
                     time; a longer `Options::max_time` lets the search go on",
                )));
            }
            found = try_curve(n, curve, FIRST_BOUND + RISE * curve);
            curve += 1;
        }
        self.seconds_left -= began.elapsed().as_secs_f64();
        Ok(self.factors.entry(n.clone()).or_insert(found.expect("the loop has ended")).clone())
    }

    /// Each prime of a positive number, with its exponent. Those over a word are not yet proved.
    pub(crate) fn primes(&mut self, n: &BigInt) -> Result<BTreeMap<BigInt, u32>> {
        let (mut pending, mut primes) =
            (Vec::from_iter((!n.is_one()).then(|| n.clone())), BTreeMap::new());
        while let Some(part) = pending.pop() {
            match self.split(&part)? {
                Some(factors) => pending.extend(factors),
                None => *primes.entry(part).or_insert(0) += 1,
            }
        }
        Ok(primes)
    }

    /// Proves that a number which [`Self::split`] has left whole is prime.
    pub(crate) fn prove_prime(&mut self, n: &BigInt) -> Result<()> {
        if n.to_u64().is_some() || self.proved.contains(n) {
            return Ok(());
        }
        let is_mersenne = n.magnitude().count_ones() == n.bits();
        if !(if is_mersenne { lucas_lehmer(n) } else { self.pocklington(n)? }) {
            return Err(Error::failed_check("each factor of the period is prime"));
        }
        self.proved.insert(n.clone());
        Ok(())
    }

    /// If each prime power in a factor F of n - 1 divides the order of some number modulo every prime of
    /// n, those primes are all 1 modulo F. So n is prime if F² > n.
    fn pocklington(&mut self, n: &BigInt) -> Result<bool> {
        let units: BigInt = n - 1;
        let (mut pending, mut known) = (vec![units.clone()], BigInt::one());
        while &known * &known <= *n {
            pending.sort_unstable_by(|a, b| b.cmp(a));
            let part = pending.pop().expect("the parts multiply to n - 1");
            if let Some(factors) = self.split(&part)? {
                pending.extend(factors);
                continue;
            }
            if !known.is_multiple_of(&part) {
                self.prove_prime(&part)?;
                let is_witness = |base: u64| {
                    let power = BigInt::from(base).modpow(&(&units / &part), n);
                    gcd(&(&power - 1), n).is_one() && power.modpow(&part, n).is_one()
                };
                // Under the extended Riemann hypothesis, a prime has a witness below 2 ln² n.
                if !(2..n.bits().pow(2)).any(is_witness) {
                    return Ok(false);
                }
            }
            known *= part;
        }
        Ok(true)
    }
}

fn small_factor(n: &BigInt) -> Option<BigInt> {
    let divides = |divisor: &u64| Modulus::new(*divisor).of_big(n) == 0;
    std::iter::once(2).chain((3..TRIAL_DIVISORS).step_by(2)).find(divides).map(Into::into)
}

/// Whether a number 2ᵖ - 1 is prime.
fn lucas_lehmer(n: &BigInt) -> bool {
    (2..n.bits()).fold(BigInt::from(4), |term, _| (&term * &term - 2) % n).is_zero()
}
