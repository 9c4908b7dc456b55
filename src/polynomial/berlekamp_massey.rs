//! The shortest recurrence of a list of terms modulo a prime.
//!
//! When the best recurrence so far misses a term, a multiple of the last one that had to be
//! lengthened cancels the miss. The answer is unique if there are at least twice as many terms as
//! its degree. N terms and degree d cost about 2Nd products.

use crate::ring::word::Modulus;

/// The monic m of least degree with Σ m\[i\] terms\[n + i\] = 0 wherever the terms reach.
pub(crate) fn shortest(terms: &[u64], prime: Modulus) -> Vec<u64> {
    let mut best = vec![1];
    // The last recurrence to be lengthened, the count of terms at its miss, and -1 / that miss.
    let (mut older, mut older_end, mut older_scale) = (vec![], 0, 0);
    for end in 1..=terms.len() {
        let start = end - best.len();
        let miss = prime.dot(&best, &terms[start..end]);
        if miss == 0 {
            continue;
        }
        let (factor, older_start) = (prime.mul(miss, older_scale), older_end - older.len());
        if older_start > start || (older_start == start && !older.is_empty()) {
            prime.add_multiple(&mut best[older_start - start..], factor, &older);
            continue;
        }
        let delay = if older.is_empty() { end } else { start - older_start };
        let mut longer = [&vec![0; delay][..], &best].concat();
        prime.add_multiple(&mut longer, factor, &older);
        older = std::mem::replace(&mut best, longer);
        older_end = end;
        older_scale = prime.neg(prime.inverse(miss).expect("the modulus is prime"));
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digits(mut number: u64, length: usize) -> Vec<u64> {
        (0..length).map(|_| (number % 3, number /= 3).0).collect()
    }

    #[test]
    fn matches_a_search_of_all_recurrences_on_every_short_list() {
        let prime = Modulus::new(3);
        for terms in (0..3u64.pow(7)).map(|number| digits(number, 7)) {
            let fits = |m: &[u64]| terms.windows(m.len()).all(|window| prime.dot(m, window) == 0);
            let least = (0..=7).find(|&degree| {
                let mut all = (0..3u64.pow(degree)).map(|number| digits(number, degree as usize));
                all.any(|low| fits(&[low, vec![1]].concat()))
            });
            let found = shortest(&terms, prime);
            assert!(fits(&found) && found.last() == Some(&1), "{terms:?}");
            assert_eq!(Some(found.len() as u32 - 1), least, "{terms:?}");
        }
    }
}
