//! The shortest recurrence of a list of terms modulo a prime power p^e (Reeds and Sloane).
//!
//! It is Massey's algorithm, but a miss can only be cancelled by one with no more factors p. So
//! there are e recurrences, which start with 1, p, p² and so on, and for each number of factors p
//! the most useful one that has missed by no more. N terms and degree d cost about 2eNd products.

use crate::machine::rates::rates;
use crate::progress::{Interrupted, Progress};
use crate::ring::primes::PrimePower;
use crate::ring::word::Modulus;
use std::rc::Rc;

/// A recurrence that once missed a term.
struct Older {
    /// With the coefficient of the latest term last.
    coefficients: Vec<u64>,
    /// How many terms it had fitted by then, and one more, less its order. More is better.
    reach: usize,
    /// Its miss is a unit times this power of p.
    power: u64,
    /// −1 over that unit.
    scale: u64,
}

/// What [`shortest_recurrence`] takes on so many terms, if half of them fix the recurrence.
pub(crate) fn seconds(factor: PrimePower, count: f64) -> f64 {
    const MULTIPLY_ADDS: f64 = 4.0;
    const WORD_PRODUCTS: f64 = 1.5;
    let rates = rates();
    let in_lanes =
        if factor.value() < 1 << 31 { MULTIPLY_ADDS * rates.multiply_add } else { f64::INFINITY };
    let product = in_lanes.min(WORD_PRODUCTS * rates.word_product);
    f64::from(factor.exponent) * count * (count / 2.0 * product + 3.0 * rates.allocation)
}

/// A monic m of least degree with Σ m\[i\]·terms\[n + i\] = 0 wherever the terms reach.
pub(crate) fn shortest_recurrence(
    factor: PrimePower,
    terms: &[u64],
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    let (modulus, PrimePower { prime, exponent }) = (Modulus::new(factor.value()), factor);
    let mut current: Vec<Vec<u64>> = (0..exponent).map(|power| vec![prime.pow(power)]).collect();
    // At first a miss can only be passed over, by a recurrence that starts after it.
    let none = Rc::new(Older { coefficients: vec![], reach: 0, power: 1, scale: 0 });
    let mut older = vec![none; exponent as usize];
    for end in 1..=terms.len() {
        progress.step(end as u64, terms.len() as u64, true)?;
        let mut next_older = older.clone();
        for recurrence in &mut current {
            let start = end - recurrence.len();
            let miss = modulus.dot(recurrence, &terms[start..end]);
            if miss == 0 {
                continue;
            }
            let factors = (1..exponent).take_while(|&k| miss.is_multiple_of(prime.pow(k))).count();
            let reach = start + 1;
            if reach > next_older[factors].reach {
                let power = prime.pow(factors as u32);
                let scale =
                    modulus.neg(modulus.inverse(miss / power).expect("no factor p is left"));
                let better =
                    Rc::new(Older { coefficients: recurrence.clone(), reach, power, scale });
                let worse = next_older[factors..].iter_mut().filter(|older| older.reach < reach);
                worse.for_each(|older| *older = Rc::clone(&better));
            }
            let older = &older[factors];
            recurrence.splice(..0, vec![0; reach.saturating_sub(older.reach)]);
            let multiple = modulus.mul(older.scale, miss / older.power);
            let offset = older.reach.saturating_sub(reach);
            modulus.add_multiple(&mut recurrence[offset..], multiple, &older.coefficients);
        }
        older = next_older;
    }
    Ok(current.swap_remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_search_of_all_recurrences() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (prime, exponent, count) in [(2, 2, 8), (2, 3, 6), (3, 2, 5), (2, 4, 4)] {
            let factor = PrimePower { prime, exponent };
            let (base, modulus) = (factor.value(), Modulus::new(factor.value()));
            for _ in 0..60 {
                let term = |_| rng.u64(..base) * prime.pow(rng.u32(..exponent)) % base;
                let terms: Vec<u64> = (0..count).map(term).collect();
                let fits =
                    |m: &[u64]| terms.windows(m.len()).all(|window| modulus.dot(m, window) == 0);
                let found = shortest_recurrence(factor, &terms, Progress::none()).unwrap();
                assert!(fits(&found) && found.last() == Some(&1), "{terms:?}");
                // If any shorter one fitted, so would one that is shorter by just one.
                let Some(shorter) = (found.len() as u32).checked_sub(2) else { continue };
                let digits =
                    |number: u64| (0..shorter).map(move |place| number / base.pow(place) % base);
                let mut all =
                    (0..base.pow(shorter)).map(|number| Vec::from_iter(digits(number).chain([1])));
                assert!(!all.any(|m| fits(&m)), "{terms:?}");
            }
        }
    }

    #[test]
    fn is_never_longer_than_the_recurrence_that_made_the_terms() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (prime, exponent) in [(2, 9), (5, 9), (2, 63), (3, 40), (1_000_003, 2)] {
            let (factor, order) = (PrimePower { prime, exponent }, 30);
            let modulus = Modulus::new(factor.value());
            let mut value = |_| modulus.mul(rng.u64(..modulus.get()), prime.pow(rng.u32(..2)));
            let [signature, mut terms] =
                [(); 2].map(|()| Vec::from_iter((0..order).map(&mut value)));
            (0..3 * order).for_each(|n| terms.push(modulus.dot(&signature, &terms[n..])));
            let found = shortest_recurrence(factor, &terms[..2 * order], Progress::none()).unwrap();
            assert!(found.len() <= order + 1);
            assert!(terms.windows(found.len()).all(|window| modulus.dot(&found, window) == 0));
        }
    }
}
