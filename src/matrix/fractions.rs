//! A matrix of fractions as it is stored: over one denominator or, where that would be far longer than
//! any entry's own, with a denominator for each entry.

use super::rational::{RationalMatrix, map_values};
use super::sparse::{SparseMatrix, Triplets};
use crate::machine::cost::{BYTE_BITS, Cost};
use crate::machine::heartbeat::{beat, pulsing};
use crate::rational::{self, Number, Rational, lcm, lowest_terms};
use crate::ring::bigint;
use crate::{Context, Error, Plan, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_hash::{FxHashMap, FxHashSet};
use std::f64::consts::LOG2_E;
use std::sync::OnceLock;

#[derive(Clone, Debug)]
pub(crate) struct FractionMatrix {
    numerators: SparseMatrix,
    /// Each entry's denominator in lowest terms, in the same places as the numerators. It is `None` if
    /// they are all over `common`.
    own: Option<SparseMatrix>,
    /// The least common denominator, which is worked out only on demand if the entries have their own.
    common: OnceLock<BigInt>,
    /// The [codes](super::costs) of the arcs' costs, if they have any. Every entry is then 1.
    costs: Option<RationalMatrix>,
}

impl From<RationalMatrix> for FractionMatrix {
    fn from(RationalMatrix { numerators, denominator }: RationalMatrix) -> Self {
        Self { numerators, own: None, common: denominator.into(), costs: None }
    }
}

impl From<SparseMatrix> for FractionMatrix {
    fn from(numerators: SparseMatrix) -> Self {
        RationalMatrix::from(numerators).into()
    }
}

impl FractionMatrix {
    /// The entries must be in lowest terms.
    pub(crate) fn with_own(numerators: SparseMatrix, denominators: SparseMatrix) -> Self {
        if denominators.is_all_ones() {
            return numerators.into();
        }
        Self { numerators, own: Some(denominators), common: OnceLock::new(), costs: None }
    }

    pub(crate) fn of_costs(codes: RationalMatrix) -> Self {
        let arcs: Self = codes.numerators.pattern().into();
        Self { costs: Some(codes), ..arcs }
    }

    pub(crate) fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    /// The codes of its own costs, or else of its entries as costs.
    pub(crate) fn costs(&self, context: &Context) -> Result<RationalMatrix> {
        if let Some(costs) = &self.costs {
            return Ok(costs.clone());
        }
        let RationalMatrix { numerators, denominator } = self.cleared(context)?;
        Ok(RationalMatrix {
            numerators: map_values(&numerators, |_, cost| 2 * cost + 1),
            denominator,
        })
    }

    /// The entries come in order, each place once, and none is zero.
    fn listed(
        (height, width): (usize, usize),
        entries: impl Iterator<Item = (usize, usize, Rational)>,
    ) -> Self {
        let (mut above, mut below) = (Triplets::default(), Triplets::default());
        for (row, column, value) in entries {
            let (numerator, denominator) = value.into_raw();
            above.push_wide(row, column, numerator);
            below.push_wide(row, column, denominator);
        }
        Self::with_own(above.build(height, width), below.build(height, width))
    }

    /// Over [`Self::own_denominators`] if there are any, and else over [`Self::common_denominator`].
    pub(crate) fn numerators(&self) -> &SparseMatrix {
        &self.numerators
    }

    pub(crate) fn own_denominators(&self) -> Option<&SparseMatrix> {
        self.own.as_ref()
    }

    pub(crate) fn common_denominator(&self) -> &BigInt {
        self.common.get_or_init(|| {
            let distinct = Vec::from_iter(self.own.iter().flat_map(distinct_values));
            rational::by_halves(distinct, &|a, b| lcm(&a, &b)).unwrap_or_else(BigInt::one)
        })
    }

    pub(crate) fn is_of_integers(&self) -> bool {
        self.own.is_none() && self.common_denominator().is_one()
    }

    /// The value that is stored at this index.
    pub(crate) fn value(&self, entry: usize) -> Rational {
        let numerator = self.numerators.value(entry);
        match &self.own {
            Some(own) => Rational::new_raw(numerator, own.value(entry)),
            None => lowest_terms(numerator, self.common_denominator().clone()),
        }
    }

    pub(crate) fn is_symmetric(&self) -> bool {
        let costs = self.costs.iter().map(|codes| &codes.numerators);
        self.numerators.is_symmetric()
            && self.own.iter().chain(costs).all(SparseMatrix::is_symmetric)
    }

    /// The matrix after a change that moves or drops entries, and never makes two of them meet.
    pub(crate) fn rearranged(&self, change: impl Fn(&SparseMatrix) -> SparseMatrix) -> Self {
        if let Some(codes) = &self.costs {
            return Self::of_costs(RationalMatrix {
                numerators: change(&codes.numerators),
                ..codes.clone()
            });
        }
        let numerators = change(&self.numerators);
        match &self.own {
            Some(own) => Self::with_own(numerators, change(own)),
            None => RationalMatrix::new(numerators, self.common_denominator().clone()).into(),
        }
    }

    /// The matrix after a change to its numerators that keeps their places, and their factors.
    pub(crate) fn with_numerators(&self, change: impl Fn(&SparseMatrix) -> SparseMatrix) -> Self {
        Self { numerators: change(&self.numerators), ..self.clone() }
    }

    /// Every entry times a fraction in lowest terms.
    pub(crate) fn times(&self, factor: &Rational) -> Self {
        let matrix = &self.numerators;
        if self.own.is_none() || factor.is_zero() {
            let numerators = map_values(matrix, |_, value| value * factor.numer());
            let common = if factor.is_zero() {
                BigInt::one()
            } else {
                self.common_denominator() * factor.denom()
            };
            return RationalMatrix::new(numerators, common).into();
        }
        let scaled =
            |(row, column, entry)| (row, column, rational::times(&self.value(entry), factor));
        Self::listed((matrix.height(), matrix.width()), matrix.entries().map(scaled))
    }

    /// Each row over its sum. No entry may be negative.
    pub(crate) fn with_rows_normalised(&self) -> Self {
        let matrix = &self.numerators;
        let shape = (matrix.height(), matrix.width());
        if self.own.is_some() {
            let sum = |span: std::ops::Range<usize>| rational::sum(span.map(|at| self.value(at)));
            let sums = Vec::from_iter(matrix.spans().map(sum));
            let share = |row: usize, entry| rational::times(&self.value(entry), &sums[row].recip());
            return Self::listed(shape, matrix.entries().map(|(i, j, at)| (i, j, share(i, at))));
        }
        let sums = matrix.spans().map(|span| span.map(|entry| matrix.value(entry)).sum());
        let sums: Vec<BigInt> = sums.collect();
        let distinct: FxHashSet<&BigInt> = sums.iter().filter(|sum| !sum.is_zero()).collect();
        let Some(common) = short_common_denominator(distinct.iter().copied(), matrix.len()) else {
            let share = |row: usize, entry| lowest_terms(matrix.value(entry), sums[row].clone());
            return Self::listed(shape, matrix.entries().map(|(i, j, at)| (i, j, share(i, at))));
        };
        let factors: FxHashMap<_, _> = distinct.iter().map(|&sum| (sum, &common / sum)).collect();
        let scaled = map_values(matrix, |row, value| value * &factors[&sums[row]]);
        RationalMatrix::new(scaled, common).into()
    }

    /// A bound on the length of the common denominator, which is quick to find.
    pub(crate) fn common_denominator_bits(&self) -> f64 {
        self.own
            .as_ref()
            .map_or_else(|| self.common_denominator().bits() as f64, |own| bounds_on_bits(own).0)
    }

    /// What [`Self::cleared`] takes.
    pub(crate) fn clearing_cost(&self) -> Cost {
        /// The triplets and the matrix each hold every numerator, and so does a copy in the ring.
        const COPIES: f64 = 4.0;
        let Some(own) = &self.own else { return Cost::default() };
        let (bits, product_bits) = bounds_on_bits(own);
        let entries = own.len() as f64;
        let per_entry = 8.0 * bigint::product_seconds(own.bits() as f64, bits);
        let multiples = 4.0 * (product_bits / bits) * bigint::gcd_seconds(bits);
        Cost::serial(multiples + entries * per_entry, COPIES * entries * bits / BYTE_BITS)
    }

    /// The entries over their least common denominator, if that is within the limits.
    pub(crate) fn cleared(&self, context: &Context) -> Result<RationalMatrix> {
        const WAY_OUT: &str = "the entries have too many different denominators for this question";
        if self.own.is_some() {
            context.check(&Plan::from(self.clearing_cost()), WAY_OUT)?;
            return context.stoppable("clearing denominators", || Ok(self.over_common()));
        }
        Ok(self.over_common())
    }

    /// The same, whatever it takes.
    pub(crate) fn over_common(&self) -> RationalMatrix {
        let denominator = self.common_denominator().clone();
        let Some(own) = &self.own else {
            return RationalMatrix { numerators: self.numerators.clone(), denominator };
        };
        let mut numerators = Triplets::default();
        for (row, column, entry) in own.entries() {
            beat();
            let factor = bigint::quotient(&denominator, &own.value(entry));
            numerators.push_wide(row, column, factor * self.numerators.value(entry));
        }
        RationalMatrix { numerators: numerators.build(own.height(), own.width()), denominator }
    }
}

/// Bounds on the lengths of the least common multiple and the product of the different values.
fn bounds_on_bits(matrix: &SparseMatrix) -> (f64, f64) {
    let distinct = distinct_values(matrix);
    let product_bits: f64 = distinct.iter().map(|value| value.bits() as f64).sum();
    // The least common multiple of all numbers up to n is about eⁿ.
    let greatest = distinct.iter().max().and_then(BigInt::to_f64).unwrap_or(f64::INFINITY);
    (product_bits.min(LOG2_E * greatest), product_bits)
}

fn distinct_values(matrix: &SparseMatrix) -> FxHashSet<BigInt> {
    matrix.entries().map(|(_, _, entry)| matrix.value(entry)).collect()
}

/// The least common multiple of positive denominators, unless it would make so many entries far longer.
fn short_common_denominator<'a>(
    mut denominators: impl Iterator<Item = &'a BigInt> + Clone,
    entries: usize,
) -> Option<BigInt> {
    /// A matrix of up to so many bits is small either way.
    const SMALL_BITS: u64 = 1 << 23;
    // Decimals always pass, since 10ᵏ is under twice as long as 5ᵏ.
    let longest = denominators.clone().map(BigInt::bits).max().unwrap_or(0);
    let most = (2 * longest).max(u64::BITS.into()).max(SMALL_BITS / entries.max(1) as u64);
    denominators.try_fold(BigInt::one(), |common, next| {
        Some(lcm(&common, next)).filter(|common| common.bits() <= most)
    })
}

/// Integers and fractions in any order, on their way to a [`FractionMatrix`].
#[derive(Clone, Debug, Default)]
pub(crate) struct RationalTriplets {
    pub(crate) integers: Triplets,
    /// The row, column and numerator of the entries that have each denominator.
    fractions: FxHashMap<BigInt, Vec<(u32, u32, BigInt)>>,
    /// The row, column, numerator and denominator of the fractions that came as words.
    short: Vec<(u32, u32, i64, u32)>,
}

impl RationalTriplets {
    #[inline]
    pub(crate) fn push_short(&mut self, row: usize, column: usize, above: i64, below: u32) {
        self.short.push((row as u32, column as u32, above, below));
    }

    /// The common denominator of the short fractions, if they are the only ones and it fits a word.
    fn word_denominator(&self) -> Option<i64> {
        let raise =
            |common: i64, &(.., below): &(u32, u32, i64, u32)| match common % i64::from(below) {
                0 => Some(common),
                rest => common.checked_mul(i64::from(below) / rest.gcd(&below.into())),
            };
        pulsing(&self.short).try_fold(1, raise).filter(|_| self.fractions.is_empty())
    }

    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, value: impl Number) {
        match value.word() {
            Some(0) => {}
            Some(word) => self.integers.push(row, column, word),
            None => {
                let (numerator, denominator) = value.to_rational().into_raw();
                self.push_fraction(row, column, numerator, denominator);
            }
        }
    }

    /// The fraction need not be in lowest terms.
    pub(crate) fn push_fraction(
        &mut self,
        row: usize,
        column: usize,
        numerator: BigInt,
        denominator: BigInt,
    ) {
        if denominator.is_negative() {
            self.push_fraction(row, column, -numerator, -denominator);
        } else if denominator.is_one() {
            self.integers.push_wide(row, column, numerator);
        } else {
            let alike = self.fractions.entry(denominator).or_default();
            alike.push((row as u32, column as u32, numerator));
        }
    }

    /// Adds up repeated entries and drops zeros.
    pub(crate) fn build(mut self, height: usize, width: usize) -> Result<FractionMatrix> {
        let integers = std::mem::take(&mut self.integers).build(height, width);
        if self.fractions.is_empty() && self.short.is_empty() {
            return Ok(integers.into());
        }
        if let Some(common) = self.word_denominator() {
            return Ok(over_a_word(&integers, &self.short, common).into());
        }
        for (row, column, above, below) in pulsing(std::mem::take(&mut self.short)) {
            self.push_fraction(row as usize, column as usize, above.into(), below.into());
        }
        if self.fractions.keys().any(BigInt::is_zero) {
            return Err(Error::input("an entry has zero for its denominator"));
        }
        let entries = integers.len() + self.fractions.values().map(Vec::len).sum::<usize>();
        let Some(common) = short_common_denominator(self.fractions.keys(), entries) else {
            return Ok(with_own_denominators(&integers, self.fractions));
        };
        let mut numerators = Triplets::default();
        for (row, column, entry) in integers.entries() {
            numerators.push_wide(row, column, bigint::product(&integers.value(entry), &common));
        }
        for (denominator, alike) in self.fractions {
            let factor = bigint::quotient(&common, &denominator);
            for (row, column, numerator) in alike {
                let numerator = bigint::product(&numerator, &factor);
                numerators.push_wide(row as usize, column as usize, numerator);
            }
        }
        Ok(RationalMatrix::new(numerators.build(height, width), common).into())
    }
}

fn over_a_word(
    integers: &SparseMatrix,
    short: &[(u32, u32, i64, u32)],
    common: i64,
) -> RationalMatrix {
    let mut numerators = Triplets::default();
    for &(row, column, above, below) in pulsing(short) {
        let (row, column, factor) = (row as usize, column as usize, common / i64::from(below));
        match above.checked_mul(factor) {
            Some(word) => numerators.push(row, column, word),
            None => numerators.push_wide(row, column, BigInt::from(above) * factor),
        }
    }
    for (row, column, entry) in integers.entries() {
        numerators.push_wide(row, column, integers.value(entry) * common);
    }
    RationalMatrix::new(numerators.build(integers.height(), integers.width()), common.into())
}

fn with_own_denominators(
    integers: &SparseMatrix,
    fractions: FxHashMap<BigInt, Vec<(u32, u32, BigInt)>>,
) -> FractionMatrix {
    let whole = |(row, column, entry)| ((row, column), integers.value(entry).into());
    let mut entries: Vec<((usize, usize), Rational)> = integers.entries().map(whole).collect();
    for (denominator, alike) in pulsing(fractions) {
        entries.extend(alike.into_iter().map(|(row, column, numerator)| {
            ((row as usize, column as usize), lowest_terms(numerator, denominator.clone()))
        }));
    }
    entries.sort_unstable_by_key(|entry| entry.0);
    let sums = entries.chunk_by_mut(|a, b| a.0 == b.0).map(|alike| {
        let (row, column) = alike[0].0;
        (row, column, rational::sum(alike.iter_mut().map(|entry| std::mem::take(&mut entry.1))))
    });
    FractionMatrix::listed(
        (integers.height(), integers.width()),
        sums.filter(|sum| !sum.2.is_zero()),
    )
}
