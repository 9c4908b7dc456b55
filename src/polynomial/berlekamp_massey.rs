//! The shortest recurrence of a list of terms modulo a prime of any width.
//!
//! Massey keeps two polynomials: C, the best recurrence so far, and B, the last one that had to be
//! lengthened, which gains a factor x with each term. When C misses a term, a multiple of B cancels
//! the miss. The answer is unique if there are at least twice as many terms as its degree.
//!
//! A run of k steps acts on (C, B) as a 2x2 matrix of polynomials, and depends only on the next k
//! misses of each. So the first half of a run is worked out by itself, its matrix gives the misses
//! for the second half, and the two matrices are multiplied, as in the half-gcd. Degree d costs
//! O(d log² d). Where C misses nothing there is no run, so further terms cost one product.

use super::product::product_part;
use crate::progress::{Interrupted, Progress};
use crate::ring::{Arithmetic, Convolutions, Residues, Term};

/// How many steps are taken one by one, modulo a prime of so many bits. A matrix mostly has half that
/// degree, so these are a little under powers of two, for which transforms are cheapest.
fn plain_steps(bits: u64) -> usize {
    match bits {
        ..=31 => 244,
        32..=64 => 122,
        _ => 30,
    }
}

/// Runs of so many steps report their progress.
const REPORT_FROM_STEPS: usize = 400;

/// Rows for the new C and B, each with its factors of the old C and B.
type PolynomialMatrix<E> = [[Vec<E>; 2]; 2];

/// The memory that a search modulo a word takes for each term, if half of them fix the recurrence.
pub(crate) const BYTES_PER_TERM: f64 = 220.0;

/// The time that a search of so many terms takes, if half of them fix the recurrence.
pub(crate) fn seconds(field: &Arithmetic, count: f64) -> f64 {
    /// A step on words is charged as if its run had at most this many terms.
    const SATURATED_RUN: f64 = 120.0;
    const PRODUCTS_PER_TERM: f64 = 1.5;
    /// Joining two halves multiplies 2x2 matrices of polynomials: the products, operands and sums.
    const JOIN_PRODUCTS: f64 = 16.0;
    const JOIN_TRANSFORMS: (f64, f64) = (16.0, 8.0);
    let (words, plain_steps) =
        (field.words(0.0), plain_steps(field.bits(0.0).ceil() as u64) as f64);
    let run = count.min(plain_steps);
    let plain = match field {
        Arithmetic::Word(_) => {
            field.sums_seconds(2.0, run.min(SATURATED_RUN) / 3.0, 0.0, (words, words))
        }
        _ => field.sums_seconds(run / 2.0, PRODUCTS_PER_TERM * run, 0.0, (words, words)),
    };
    let runs = std::iter::successors(Some(count), |run| Some(run / 2.0));
    let level = |run: f64| {
        count / run * field.convolutions_seconds(run / 4.0, words, JOIN_TRANSFORMS, JOIN_PRODUCTS)
    };
    count * plain + runs.take_while(|&run| run > plain_steps).map(level).sum::<f64>()
}

/// The monic m of least degree with Σ m\[i\]·terms\[n + i\] = 0 wherever the terms reach.
pub(crate) fn shortest_recurrence<F: Residues>(
    field: &F,
    terms: &[F::Element],
    progress: Progress<'_>,
) -> Result<Vec<F::Element>, Interrupted> {
    let plain_steps = plain_steps(field.integer(&field.small(-1)).bits());
    BerlekampMassey { field, plain_steps, done: 0, length: 0, total: terms.len(), progress }
        .run(terms)
}

struct BerlekampMassey<'a, F> {
    field: &'a F,
    plain_steps: usize,
    /// The terms that C fits.
    done: usize,
    /// The order of C's recurrence, which may be more than its degree.
    length: usize,
    total: usize,
    progress: Progress<'a>,
}

impl<F: Residues> BerlekampMassey<'_, F> {
    /// Takes the terms in blocks, each as long as all before it.
    fn run(mut self, terms: &[F::Element]) -> Result<Vec<F::Element>, Interrupted> {
        let (field, one) = (self.field, self.field.small(1));
        // B is `older` times x to the power `gap`.
        let (mut best, mut older, mut gap) = (vec![one.clone()], vec![one.clone()], 1);
        self.progress.report(0.0)?;
        while self.done < terms.len() {
            let end = terms.len().min(self.plain_steps.max(2 * self.done));
            let misses =
                self.standing(end).during(|| product_part(field, &best, terms, self.done..end))?;
            let hits = misses.iter().take_while(|miss| F::is_zero(miss)).count();
            (self.done, gap) = (self.done + hits, gap + hits);
            if self.done == end {
                continue;
            }
            older.splice(..0, vec![F::Element::default(); gap]);
            let mut older_misses =
                self.standing(end).during(|| product_part(field, &older, terms, self.done..end))?;
            if self.length == 0 {
                // No recurrence has been lengthened yet, so any miss but zero will do.
                older_misses[0] = one.clone();
            }
            let matrix = self.steps([&misses[hits..], &older_misses])?;
            let [[new_best], [new_older]] =
                self.standing(end).during(|| self.times(&matrix, [[&best], [&older]]))?;
            (best, older, gap) = (new_best, new_older, 0);
        }
        let scale = field.inverse(&best[0]).expect("the modulus is prime");
        best.resize(self.length + 1, F::Element::default());
        Ok(best.iter().rev().map(|c| field.dot([(c, &scale)].into_iter())).collect())
    }

    /// What the products for a run of so many steps report through.
    fn standing(&self, steps: usize) -> Progress<'_> {
        let standing = self.progress.at(self.done as f64 / self.total as f64);
        if steps >= REPORT_FROM_STEPS { standing } else { Progress::none() }
    }

    /// The matrix of as many steps as there are `misses` of C and of B.
    fn steps(
        &mut self,
        misses: [&[F::Element]; 2],
    ) -> Result<PolynomialMatrix<F::Element>, Interrupted> {
        let count = misses[0].len();
        if count <= self.plain_steps || misses[0].iter().all(F::is_zero) {
            return Ok(self.one_by_one(misses));
        }
        // The first part is the longest run short of the whole that halves evenly into plain runs.
        let half = self.plain_steps << ((count - 1) / self.plain_steps).ilog2();
        let first = self.steps(misses.map(|misses| &misses[..half]))?;
        let [best, older] =
            self.standing(count).during(|| self.later_misses(&first, misses, half))?;
        let second = self.steps([&best, &older])?;
        let first = first.each_ref().map(|row| row.each_ref().map(Vec::as_slice));
        self.standing(count).during(|| self.times(&second, first))
    }

    /// Massey's steps, with no division. A row holds its two polynomials interleaved.
    fn one_by_one(&mut self, misses: [&[F::Element]; 2]) -> PolynomialMatrix<F::Element> {
        let (field, zero) = (self.field, F::Element::default);
        let pairs = misses[0].iter().zip(misses[1]).rev();
        let reversed: Vec<_> =
            pairs.flat_map(|(best, older)| [best.clone(), older.clone()]).collect();
        let (mut best, mut older) = (vec![field.small(1), zero()], vec![zero(), field.small(1)]);
        let (mut older_miss, mut gap, mut mended) = (misses[1][0].clone(), 0, Vec::new());
        for start in (0..reversed.len()).step_by(2).rev() {
            let miss = field.inner_product(&best, &reversed[start..]);
            if !F::is_zero(&miss) {
                raise(&mut older, std::mem::take(&mut gap));
                let len = best.len().max(older.len());
                for row in [&mut best, &mut older, &mut mended] {
                    row.resize(len, zero());
                }
                field.combine_up_to_a_unit(
                    &mut mended,
                    (&older_miss, &best),
                    (&field.neg(&miss), &older),
                );
                std::mem::swap(&mut best, &mut mended);
                if 2 * self.length <= self.done {
                    std::mem::swap(&mut older, &mut mended);
                    (older_miss, self.length) = (miss, self.done + 1 - self.length);
                }
                while older.last_chunk().is_some_and(|top: &[_; 2]| top.iter().all(F::is_zero)) {
                    older.truncate(older.len() - 2);
                }
            }
            (self.done, gap) = (self.done + 1, gap + 2);
        }
        raise(&mut older, gap);
        let entry =
            |row: &[_], column| trimmed::<F>(row[column..].iter().step_by(2).cloned().collect());
        [best, older].map(|row| [0, 1].map(|column| entry(&row, column)))
    }

    /// The misses from `start` on, of the C and B that `matrix` makes.
    ///
    /// They come in blocks that fill a cyclic transform of about twice the matrix's degree.
    fn later_misses(
        &self,
        matrix: &PolynomialMatrix<F::Element>,
        misses: [&[F::Element]; 2],
        start: usize,
    ) -> [Vec<F::Element>; 2] {
        let degree = matrix.iter().flatten().map(Vec::len).max().unwrap_or(1) - 1;
        let (end, block) = (misses[0].len(), start.next_power_of_two().max(2 * degree) - degree);
        let mut operands: Vec<&[F::Element]> = matrix.iter().flatten().map(Vec::as_slice).collect();
        let mut sums = Vec::new();
        for first in (start..end).step_by(block) {
            sums.extend([0, 2].map(|row| row_times_column(row, operands.len(), 1)));
            operands.extend(misses.map(|misses| &misses[first - degree..end.min(first + block)]));
        }
        let wanted = degree..degree + block.min(end - start);
        let job = Convolutions { operands: &operands, raised: None, sums: &sums, wanted };
        let mut later = [Vec::new(), Vec::new()];
        for (index, part) in self.field.convolutions(&job).into_iter().enumerate() {
            let room = end - start - later[index % 2].len();
            later[index % 2].extend(part.into_iter().take(room));
        }
        later
    }

    /// `matrix` times another of two rows. After the last term B is of no use, so its row is empty.
    fn times<const COLUMNS: usize>(
        &self,
        matrix: &PolynomialMatrix<F::Element>,
        other: [[&[F::Element]; COLUMNS]; 2],
    ) -> [[Vec<F::Element>; COLUMNS]; 2] {
        let left = matrix[..if self.done == self.total { 1 } else { 2 }].as_flattened();
        let operands = left.iter().map(Vec::as_slice).chain(other.into_iter().flatten());
        let row = |row| {
            (0..COLUMNS).map(move |column| row_times_column(row, left.len() + column, COLUMNS))
        };
        let mut job = Convolutions {
            operands: &Vec::from_iter(operands),
            raised: None,
            sums: &Vec::from_iter((0..left.len()).step_by(2).flat_map(row)),
            wanted: 0..usize::MAX,
        };
        job.wanted.end = job.span();
        let mut entries = self.field.convolutions(&job).into_iter().map(trimmed::<F>);
        [(); 2].map(|()| [(); COLUMNS].map(|()| entries.next().unwrap_or_default()))
    }
}

/// Operands `row` and the next, times operands `column` and the one `stride` after it.
fn row_times_column(row: usize, column: usize, stride: usize) -> Vec<Term> {
    vec![Term::new(1, row, column), Term::new(1, row + 1, column + stride)]
}

/// Puts `places` zeros in front.
#[inline]
fn raise<E: Clone + Default>(row: &mut Vec<E>, places: usize) {
    row.splice(..0, std::iter::repeat_n(E::default(), places));
}

fn trimmed<F: Residues>(mut a: Vec<F::Element>) -> Vec<F::Element> {
    a.truncate(a.iter().rposition(|c| !F::is_zero(c)).map_or(0, |top| top + 1));
    a
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::{reversed, series};
    use crate::ring::WideResidues;
    use crate::ring::convolution_tests::residues;
    use crate::ring::word::Modulus;
    use num_bigint::BigInt;

    fn in_runs_of<F: Residues>(
        plain_steps: usize,
        field: &F,
        terms: &[F::Element],
    ) -> Vec<F::Element> {
        let (total, progress) = (terms.len(), Progress::none());
        BerlekampMassey { field, plain_steps, done: 0, length: 0, total, progress }
            .run(terms)
            .unwrap()
    }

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
            for found in [1, 7].map(|steps| in_runs_of(steps, &prime, &terms)) {
                assert!(fits(&found) && found.last() == Some(&1), "{terms:?}");
                assert_eq!(Some(found.len() as u32 - 1), least, "{terms:?}");
            }
        }
    }

    /// Long stretches of zeros or of one short recurrence make the matrices lopsided.
    #[test]
    fn halves_agree_with_single_steps_on_irregular_lists() {
        let mut rng = fastrand::Rng::with_seed(5);
        for prime in [2, 3, 998_244_353].map(Modulus::new) {
            for _ in 0..12 {
                let mut terms = Vec::new();
                for _ in 0..4 {
                    let period = rng.usize(1..30);
                    let value = |_| if rng.bool() { 0 } else { rng.u64(..prime.get()) };
                    let pattern: Vec<u64> = (0..period).map(value).collect();
                    terms.extend(pattern.iter().cycle().take(rng.usize(..200)));
                }
                let plain = in_runs_of(terms.len().max(1), &prime, &terms);
                assert!(terms.windows(plain.len()).all(|window| prime.dot(&plain, window) == 0));
                assert_eq!(in_runs_of(rng.usize(2..40), &prime, &terms), plain);
            }
        }
    }

    #[test]
    fn recovers_long_recurrences_modulo_primes_of_every_width() {
        fn check<F: Residues>(field: &F, prime: &BigInt, order: usize) {
            let low = residues(&mut fastrand::Rng::with_seed(6), order, prime);
            let m = [field.elements(&low), vec![field.small(1)]].concat();
            // The terms from 0, .., 0, 1 obey no shorter recurrence.
            let mut terms = vec![F::Element::default(); order - 1];
            let impulse =
                series(field, &[field.small(1)], &reversed(&m), 3 * order, Progress::none());
            terms.extend(impulse.unwrap());
            assert_eq!(shortest_recurrence(field, &terms, Progress::none()), Ok(m));
        }
        for prime in [2, 998_244_353, (1 << 31) - 1, (1 << 63) - 25, u64::MAX - 58] {
            check(&Modulus::new(prime), &prime.into(), 700);
        }
        for prime in [127, 521].map(|bits| (BigInt::from(1) << bits) - 1) {
            check(&WideResidues::new(&prime), &prime, 150);
        }
    }
}
