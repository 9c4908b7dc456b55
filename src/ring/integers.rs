//! The integers, in limbs of the answer's radix.

use super::arithmetic::{schoolbook_seconds, transform_seconds};
use super::carry::{carry, carry_each};
use super::long::{INLINE_LIMBS, Long, PADDING};
use super::schoolbook::{MAX_LOAD, SchoolbookRow};
use super::{Convolutions, Count, Notation, Packing, Radix, Ring, Term};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::{
    DOT_GROUP_POINTS, DOTS_SIDE_BY_SIDE, SHARED_TRANSFORMS_FROM_WORDS, SIDE_BY_SIDE_FROM_WORDS,
    THREADS_FROM_POINTS,
};
use crate::ntt::{self, Workspace};
use num_bigint::BigInt;
use std::sync::{Mutex, PoisonError};

/// Carrying through a sum takes about as long as adding so many rows to it.
const CARRYING_ROWS: f64 = 8.0;

/// A small weight and the two numbers that it multiplies.
type WeightedProduct<'a> = (i32, &'a Long, &'a Long);

/// Exact arithmetic on [`Long`]s of one radix.
#[derive(Debug)]
pub(crate) struct Integers {
    pub(super) radix: Radix,
    idle: Mutex<Vec<Workspace>>,
}

impl Integers {
    /// The ring, with no scratch space yet.
    pub(crate) fn new(radix: Radix) -> Self {
        Self { radix, idle: Mutex::default() }
    }

    pub(super) fn with_workspace<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut workspace = idle().pop().unwrap_or_default();
        let outcome = work(&mut workspace);
        idle().push(workspace);
        outcome
    }

    /// One sum whose weights are all one.
    fn one_sum(&self, terms: &[WeightedProduct<'_>]) -> Long {
        let costs = Costs::of(terms.iter().copied());
        if !costs.favour_lone_transforms() {
            return self.by_schoolbook(terms);
        }
        // No transform serves twice, so a few at a time cost the same and stay in cache.
        let groups: Vec<_> = terms.chunks((DOT_GROUP_POINTS / costs.longest).max(2)).collect();
        let mut parts = threads::map(2 * costs.longest <= DOT_GROUP_POINTS, groups.len(), |at| {
            let operands: Vec<&Long> = groups[at].iter().flat_map(|&(_, a, b)| [a, b]).collect();
            let sum = (0..operands.len()).step_by(2).map(|left| Term::new(1, left, left + 1));
            self.by_transform(&operands, &[sum.collect()]).remove(0)
        });
        if parts.len() == 1 { parts.remove(0) } else { self.total(&parts) }
    }

    fn total(&self, parts: &[Long]) -> Long {
        let one = self.small(1);
        self.by_schoolbook(&Vec::from_iter(parts.iter().map(|part| (1, &one, part))))
    }

    fn by_schoolbook(&self, terms: &[WeightedProduct<'_>]) -> Long {
        let (mut rows, mut small) = (Vec::new(), [0i128; 2 * INLINE_LIMBS - 1]);
        for &(weight, a, b) in terms {
            let (short, long) = by_length(a, b);
            let short = short.limbs();
            match long.padded() {
                _ if short.is_empty() => {}
                Some(padded) => rows.extend(SchoolbookRow::of(weight, short, padded)),
                None => {
                    for (i, x) in short.iter().enumerate() {
                        let x = i128::from(*x as i64 * i64::from(weight));
                        for (sum, y) in small[i..].iter_mut().zip(long.limbs()) {
                            *sum += x * i128::from(*y as i64);
                        }
                    }
                }
            }
        }
        let used = small.iter().rposition(|sum| *sum != 0).map_or(0, |top| top + 1);
        let small = Long::from_coefficients(self.radix, &small[..used]);
        if rows.is_empty() {
            return small;
        }
        let mut one = [0.0; 2 * PADDING + 1];
        one[PADDING] = 1.0;
        rows.extend(SchoolbookRow::of(1, small.limbs(), &one));
        self.add_up(&rows)
    }

    fn add_up(&self, rows: &[SchoolbookRow<'_>]) -> Long {
        let load: usize = rows.iter().map(SchoolbookRow::load).sum();
        if load > MAX_LOAD {
            let pieces: Vec<_> =
                rows.chunks(rows.len().div_ceil(load.div_ceil(MAX_LOAD))).collect();
            return self.total(&threads::map(true, pieces.len(), |at| self.add_up(pieces[at])));
        }
        let len = SchoolbookRow::span(rows);
        let parallel = schoolbook_seconds(rows.len() as f64 + CARRYING_ROWS, len as f64)
            >= rates().thread_wake;
        carry(self.radix, len, &rows, parallel)
    }

    /// Schoolbook sums in one pass over their long factors, if they allow it. Weights are all one.
    fn side_by_side<'a>(&self, sums: &[Vec<WeightedProduct<'a>>]) -> Option<Vec<Long>> {
        let rows_of = |terms: &Vec<WeightedProduct<'a>>| {
            let mut rows = Vec::new();
            for &(weight, a, b) in terms {
                let (short, long) = by_length(a, b);
                if rows.len() + short.len() > MAX_LOAD {
                    return None;
                }
                rows.extend(SchoolbookRow::of(weight, short.limbs(), long.padded()?));
            }
            (!Costs::of(terms.iter().copied()).favour_lone_transforms()).then_some(rows)
        };
        let rows: Vec<_> = sums.iter().map(rows_of).collect::<Option<_>>()?;
        let sources: Vec<_> =
            rows.iter().map(|rows| (SchoolbookRow::span(rows), &rows[..])).collect();
        Some(carry_each(self.radix, &sources))
    }

    /// Spends no transform on an operand that is zero, or on a sum with no terms.
    fn by_transform_without_zeros(&self, operands: &[&Long], sums: &[Vec<Term>]) -> Vec<Long> {
        let (mut used, mut places) = (Vec::new(), vec![None; operands.len()]);
        let mut place = |operand: u32| {
            *places[operand as usize].get_or_insert_with(|| {
                used.push(operands[operand as usize]);
                used.len() - 1
            })
        };
        let counts = |term: &&Term| {
            term.weight != 0
                && [term.left, term.right].iter().all(|at| operands[*at as usize].len() > 0)
        };
        let mut renamed = |term: &Term| Term::new(term.weight, place(term.left), place(term.right));
        let (wanted, kept): (Vec<usize>, Vec<Vec<Term>>) = (0..sums.len())
            .map(|at| (at, sums[at].iter().filter(counts).map(&mut renamed).collect::<Vec<_>>()))
            .filter(|(_, sum)| !sum.is_empty())
            .unzip();
        let mut results = vec![Long::default(); sums.len()];
        for (at, result) in wanted.into_iter().zip(self.by_transform(&used, &kept)) {
            results[at] = result;
        }
        results
    }

    fn by_transform(&self, operands: &[&Long], sums: &[Vec<Term>]) -> Vec<Long> {
        let limbs: Vec<&[f64]> = operands.iter().map(|operand| operand.limbs()).collect();
        let length =
            |term: &Term| limbs[term.left as usize].len() + limbs[term.right as usize].len();
        let lengths: Vec<usize> =
            sums.iter().map(|sum| sum.iter().map(length).max().unwrap_or(0)).collect();
        let parallel = lengths.iter().sum::<usize>() >= THREADS_FROM_POINTS;
        let results = self.with_workspace(|workspace| {
            let results = ntt::convolve(workspace, &limbs, sums)?;
            // A few results are each shared out in pieces, so that one thread's heap holds them all.
            Some(threads::map(parallel && sums.len() > 2, sums.len(), |at| {
                carry(self.radix, lengths[at], &results[at], parallel)
            }))
        });
        results.unwrap_or_else(|| {
            // The narrowest radix holds 2^34 products of limbs, and the planner admits fewer.
            let narrower = self.radix.narrower().expect("the sum is within the planner's limit");
            let regrouped: Vec<Long> =
                operands.iter().map(|long| long.regrouped(self.radix, narrower)).collect();
            let results =
                Self::new(narrower).by_transform(&regrouped.iter().collect::<Vec<_>>(), sums);
            results.iter().map(|long| long.regrouped(narrower, self.radix)).collect()
        })
    }
}

#[inline]
fn by_length<'a>(a: &'a Long, b: &'a Long) -> (&'a Long, &'a Long) {
    if a.len() <= b.len() { (a, b) } else { (b, a) }
}

fn without_zeros<'a>(
    pairs: impl Iterator<Item = (&'a Long, &'a Long)>,
) -> Vec<WeightedProduct<'a>> {
    pairs.filter(|(a, b)| a.len() > 0 && b.len() > 0).map(|(a, b)| (1, a, b)).collect()
}

/// What the two ways to multiply would cost, gathered term by term.
#[derive(Default)]
struct Costs {
    schoolbook: f64,
    terms: usize,
    longest: usize,
}

impl Costs {
    #[inline]
    fn of<'a>(terms: impl Iterator<Item = WeightedProduct<'a>>) -> Self {
        terms.fold(Self::default(), |costs, (_, a, b)| {
            let (short, long) = (a.len().min(b.len()), a.len().max(b.len()));
            Self {
                schoolbook: costs.schoolbook + schoolbook_seconds(short as f64, long as f64),
                terms: costs.terms + 1,
                longest: costs.longest.max(short + long),
            }
        })
    }

    /// For one sum, in which no transform serves twice.
    fn favour_lone_transforms(&self) -> bool {
        self.favour_transform(2 * self.terms + 1)
    }

    fn favour_transform(&self, transforms: usize) -> bool {
        let seconds =
            || transform_seconds(self.longest as f64, transforms as f64, self.terms as f64);
        self.longest >= 2 * SHARED_TRANSFORMS_FROM_WORDS && seconds() < self.schoolbook
    }
}

impl Ring for Integers {
    type Element = Long;
    const GROWS: bool = true;

    fn element(&self, value: &BigInt) -> Long {
        Long::from_bigint(self.radix, value)
    }

    fn integer(&self, element: &Long) -> BigInt {
        element.to_bigint(self.radix)
    }

    fn count(&self, element: &Long) -> Count {
        match (element.to_small(self.radix), self.radix.notation) {
            (Some(small), _) => Count::Small(small),
            (None, Notation::Decimal) => Count::Digits(element.to_digits(self.radix)),
            (None, Notation::Binary) => Count::Integer(self.integer(element)),
        }
    }

    fn size(element: &Long) -> usize {
        element.len()
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Long, &'a Long)> + Clone) -> Long {
        self.one_sum(&without_zeros(pairs))
    }

    fn dots<'a, Pairs>(
        &self,
        parallel: bool,
        count: usize,
        pairs: impl Fn(usize) -> Pairs + Sync,
    ) -> Vec<Long>
    where
        Pairs: Iterator<Item = (&'a Long, &'a Long)> + Clone,
    {
        let is_long = |(a, b): (&Long, &Long)| a.len().max(b.len()) >= SIDE_BY_SIDE_FROM_WORDS;
        if !(parallel && (0..count).filter_map(|at| pairs(at).next()).any(is_long)) {
            return threads::map(parallel, count, |at| self.dot(pairs(at)));
        }
        let batch = |first: usize| {
            let batch = first..count.min(first + DOTS_SIDE_BY_SIDE);
            let sums: Vec<_> = batch.map(|at| without_zeros(pairs(at))).collect();
            let one_by_one = || threads::map(true, sums.len(), |at| self.one_sum(&sums[at]));
            self.side_by_side(&sums).unwrap_or_else(one_by_one)
        };
        (0..count).step_by(DOTS_SIDE_BY_SIDE).flat_map(batch).collect()
    }

    fn sums_of_products(&self, operands: &[&Long], sums: &[Vec<Term>]) -> Vec<Long> {
        let factors = |term: &Term| {
            (term.weight, operands[term.left as usize], operands[term.right as usize])
        };
        let costs = Costs::of(sums.iter().flatten().map(factors));
        if costs.favour_transform(operands.len() + sums.len()) {
            return self.by_transform_without_zeros(operands, sums);
        }
        let parallel = costs.schoolbook >= rates().thread_wake;
        threads::map(parallel, sums.len(), |at| {
            self.by_schoolbook(&Vec::from_iter(sums[at].iter().map(factors)))
        })
    }

    fn convolutions(&self, job: &Convolutions<'_, Long>) -> Vec<Vec<Long>> {
        super::integer_convolution::convolutions(self, job)
    }

    fn small(&self, value: i64) -> Long {
        self.pack(&[value.into()])
    }

    fn should_hold(&self, products: f64, size: usize) -> bool {
        self.radix.should_hold(products, size as f64 * self.radix.bits())
    }

    fn release_scratch(&self) {
        self.idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(Workspace::is_worth_keeping);
    }

    fn packing(&self) -> Option<Packing> {
        Some(Packing { base: self.radix.base() as f64, carries: true })
    }

    fn unpack(&self, element: &Long, mut take: impl FnMut(usize, f64)) {
        element.limbs().iter().enumerate().for_each(|(at, limb)| take(at, *limb));
    }

    fn pack(&self, coefficients: &[i128]) -> Long {
        Long::from_coefficients(self.radix, coefficients)
    }
}
