//! What each search should cost, and how large a polynomial it should find.

use super::{Search, prime_powers, traces};
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::characteristic;
use crate::matrix::model::{Headroom, Model};
use crate::matrix::sweep::two_sided;
use crate::matrix::system::{Pairing, System};
use crate::polynomial::{berlekamp_massey, lift::most_bits, reeds_sloane};
use crate::ring::primes::{self, PrimePower};
use crate::ring::word::{self, Modulus, PRIME_BITS};
use crate::ring::{Arithmetic, LIMB_BITS, Notation, Radix};
use num_bigint::BigInt;

/// A polynomial's degree, and the words in its coefficients.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PolynomialSize {
    pub(crate) degree: f64,
    pub(crate) words: f64,
    /// Over the integers, about the bits in the product of the roots outside the unit circle.
    pub(crate) measure: f64,
}

impl PolynomialSize {
    pub(crate) fn of(polynomial: &[BigInt], arithmetic: &Arithmetic) -> Self {
        let degree = (polynomial.len() as f64 - 1.0).max(1.0);
        if !arithmetic.is_exact() {
            return Self { degree, words: arithmetic.words(0.0), measure: 0.0 };
        }
        // Landau's bound on that product is the Euclidean norm, and most reach about half of it.
        let bits = most_bits(polynomial);
        let is_large = |c: &&BigInt| c.bits() + 1 >= bits.max(2);
        let large = polynomial.iter().filter(is_large).count().max(1) as f64;
        let measure = (bits as f64 + large.log2() / 2.0 - 2.0).max(0.0);
        Self { degree, words: (bits as f64 / LIMB_BITS).ceil().max(1.0), measure }
    }

    /// What to expect of a polynomial of this degree, before a search has found it.
    pub(crate) fn likely(model: Model<'_>, degree: usize, stride: usize) -> Self {
        /// Even roots on the unit circle give coefficients that grow with the degree.
        const LEAST_BITS_PER_ROOT: f64 = 0.3;
        /// Where entries are wide, a typical root is within about so many bits of the largest.
        const BITS_UNDER_THE_LARGEST: f64 = 6.0;
        let degree = degree.max(1) as f64;
        let rate = model.growth.rate * stride as f64;
        let bits_a_root = (rate / 2.0).max(rate - BITS_UNDER_THE_LARGEST).max(LEAST_BITS_PER_ROOT);
        let words = match model.arithmetic {
            Arithmetic::Exact(_) => (degree * bits_a_root / LIMB_BITS).max(1.0),
            modular => modular.words(0.0),
        };
        let measure = if model.arithmetic.is_exact() { degree * bits_a_root / 2.0 } else { 0.0 };
        Self { degree, words, measure }
    }
}

/// The cost of so many terms of a random projection.
pub(crate) fn projection_cost(system: &System, terms: f64) -> Cost {
    let (arcs, rows, rates) = (system.matrix.len() as f64, system.dimension() as f64, rates());
    Cost::serial(terms * (3.0 * arcs * rates.word_product + 4.0 * rows * rates.word_reduction), 0.0)
}

/// What lifting spends on finding one more prime, and on joining its image to so many words.
fn a_prime_seconds(words: f64) -> f64 {
    /// Testing the candidates for one prime takes about this many modular products.
    const PRIMALITY_PRODUCTS: f64 = 2500.0;
    (PRIMALITY_PRODUCTS + words / 2.0) * rates().word_reduction
}

/// The cost of enough totals modulo a word to show a recurrence of this degree.
fn totals_cost(model: Model<'_>, modulus: Modulus, degree: f64, stride: usize) -> Cost {
    // Looking at every weight would take too long, and small ones are what leaves headroom.
    let has_small_weights = model.headroom.radix.is_some();
    if model.system.readings() == 1 && modulus.get() <= two_sided::MAX_MODULUS && has_small_weights
    {
        return two_sided::cost(model.system, stride, 2.0 * degree);
    }
    let model = Model { arithmetic: &Arithmetic::Word(modulus), ..model };
    model.sweep(2.0 * degree * stride as f64, 1.0, 1.0) + model.reading(2.0 * degree, 1.0)
}

/// The cost of [`Search::PrimePowers`], if the modulus is a product of prime powers that fit words.
fn prime_powers_cost(model: Model<'_>, degree: f64, stride: usize) -> Option<Cost> {
    /// On fewer rows, the other searches take less than factoring may.
    const FROM_DEGREE: f64 = 48.0;
    let factors = match model.arithmetic {
        _ if degree < FROM_DEGREE => None,
        Arithmetic::Exact(_) => None,
        Arithmetic::Word(modulus) => primes::prime_powers(&modulus.get().into()),
        Arithmetic::Wide(modulus) => primes::prime_powers(modulus),
    };
    let factors = factors.filter(|factors| !factors.is_empty())?;
    let seconds = |&factor: &PrimePower| match factor.exponent {
        1 => berlekamp_massey::seconds(&Arithmetic::Word(Modulus::new(factor.prime)), 2.0 * degree),
        _ => reeds_sloane::seconds(factor, 2.0 * degree),
    };
    let (count, bytes) = (factors.len() as f64, 2.0 * degree * berlekamp_massey::BYTES_PER_TERM);
    let fitting = Cost::shared(factors.iter().map(seconds).sum(), count, count * bytes);
    let groups = prime_powers::groups(&factors).into_iter();
    Some(
        groups
            .fold(fitting, |cost, (modulus, _)| cost + totals_cost(model, modulus, degree, stride)),
    )
}

impl Search {
    /// The searches for a polynomial of this degree, in moves that lie `stride` apart.
    pub(crate) fn candidates(model: Model<'_>, degree: usize, stride: usize) -> Vec<(Self, Cost)> {
        let radix = model.headroom.radix.map(|radix| radix.in_notation(Notation::Binary));
        let headroom = Headroom { radix, in_lanes: radix.is_some() };
        let radix = radix.unwrap_or(Radix::widest(Notation::Binary));
        let exact = Model { arithmetic: &Arithmetic::Exact(radix), headroom, ..model };
        let words = exact.words(2.0 * degree as f64 * stride as f64) as usize;

        let modulus = model.arithmetic.word();
        let prime = modulus.filter(|modulus| word::is_prime(modulus.get()));
        let searches = [
            Some((Self::Integers(radix, words), exact)),
            (!model.arithmetic.is_exact()).then_some((Self::Characteristic, model)),
            traces::are_traces(model.system).then_some((Self::Traces, model)),
            prime.map(|prime| (Self::Prime(prime), model)),
        ];
        let costed = |(search, model): (Self, Model<'_>)| {
            (search, search.cost(model, PolynomialSize::likely(model, degree, stride), stride))
        };
        let is_whole =
            model.system.pairing == Pairing::Total && degree >= model.system.order_bound(stride);
        let by_factors =
            (is_whole && prime.is_none()).then(|| prime_powers_cost(model, degree as f64, stride));
        let by_factors = by_factors.flatten().map(|cost| (Self::PrimePowers, cost));
        searches.into_iter().flatten().map(costed).chain(by_factors).collect()
    }

    /// `model` has the arithmetic that this search sweeps in.
    fn cost(self, model: Model<'_>, size: PolynomialSize, stride: usize) -> Cost {
        const BYTES_PER_TERM: f64 = 100.0;
        const SETUP_ALLOCATIONS: f64 = 600.0;
        /// Lifting takes about this many more primes than the coefficients fill, to see them settle.
        const SPARE_PRIMES: f64 = 1.5;
        let (system, rates, PolynomialSize { degree, words, .. }) = (model.system, rates(), size);
        let steps = 2.0 * degree * stride as f64;
        let (mean, longest) = (model.words(steps / 2.0), model.words(steps));
        let terms = |share: f64| {
            model.sweep(share * steps, mean, longest) + model.reading(2.0 * share * degree, mean)
        };
        let prime = model.arithmetic.word().unwrap_or(Modulus::new(1 << PRIME_BITS));
        let berlekamp_massey = berlekamp_massey::seconds(&Arithmetic::Word(prime), 2.0 * degree);
        let projection = projection_cost(system, steps).seconds + berlekamp_massey;
        let primes = SPARE_PRIMES + words * LIMB_BITS / PRIME_BITS as f64;
        let lifting = Cost::serial(primes * a_prime_seconds(degree * words), 0.0);
        let setup =
            Cost::serial(SETUP_ALLOCATIONS * rates.allocation, 2.0 * degree * BYTES_PER_TERM);
        setup
            + match (self, system.pairing) {
                (Self::Traces, _) => traces::cost(model),
                (Self::Characteristic, pairing) => {
                    let cubic =
                        characteristic::cost(&system.matrix, model.arithmetic.modulus().as_ref());
                    if pairing == Pairing::Total { cubic + terms(0.5) } else { cubic }
                }
                (Self::Prime(prime), Pairing::Total) => {
                    totals_cost(model, prime, degree, stride)
                        + Cost::serial(
                            berlekamp_massey,
                            2.0 * degree * berlekamp_massey::BYTES_PER_TERM,
                        )
                }
                (Self::PrimePowers, _) => unreachable!("its cost needs the factors"),
                (Self::Prime(_), _) => Cost::serial(projection, 0.0),
                (Self::Integers(..), Pairing::Total) => {
                    let an_image = berlekamp_massey + degree * mean * rates.word_reduction;
                    let proof = degree * degree * longest * rates.operation;
                    let bytes = degree * (BYTES_PER_TERM + 2.0 * WORD_BYTES * longest);
                    terms(1.0) + Cost::shared(primes * an_image + proof, primes, bytes) + lifting
                }
                (Self::Integers(..), _) => {
                    let entry_words = system.matrix.bits() as f64 / f64::from(u64::BITS);
                    let reducing = system.matrix.len() as f64 * entry_words * rates.word_reduction;
                    let images = (primes + 0.5) * (projection + reducing);
                    Cost::shared(images, primes, WORD_BYTES * degree * words) + lifting
                }
            }
    }
}
