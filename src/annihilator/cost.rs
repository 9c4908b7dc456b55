//! What each search should cost, and how large a polynomial it should find.

use super::Search;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::{Headroom, Model};
use crate::matrix::system::{Pairing, System};
use crate::polynomial::lift::most_bits;
use crate::ring::word::{self, PRIME_BITS};
use crate::ring::{Arithmetic, LIMB_BITS, Notation, Radix};
use num_bigint::BigInt;

/// A polynomial's degree, and the words in its coefficients.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PolynomialSize {
    pub(crate) degree: f64,
    pub(crate) words: f64,
}

impl PolynomialSize {
    pub(crate) fn of(polynomial: &[BigInt], arithmetic: &Arithmetic) -> Self {
        let words = match arithmetic {
            Arithmetic::Exact(_) => (most_bits(polynomial) as f64 / LIMB_BITS).ceil().max(1.0),
            _ => arithmetic.words(0.0),
        };
        Self { degree: (polynomial.len() as f64 - 1.0).max(1.0), words }
    }

    /// What to expect of a polynomial of this degree, before a search has found it.
    pub(crate) fn likely(model: Model<'_>, degree: usize, stride: usize) -> Self {
        /// Even roots on the unit circle give coefficients that grow with the degree.
        const LEAST_BITS_A_ROOT: f64 = 0.3;
        let degree = degree.max(1) as f64;
        let bits_a_root = (0.5 * model.growth.rate * stride as f64).max(LEAST_BITS_A_ROOT);
        let words = match model.arithmetic {
            Arithmetic::Exact(_) => (degree * bits_a_root / LIMB_BITS).max(1.0),
            modular => modular.words(0.0),
        };
        Self { degree, words }
    }
}

/// So many terms of a random projection.
pub(crate) fn projection_cost(system: &System, terms: f64) -> Cost {
    let (arcs, rows, rates) = (system.matrix.len() as f64, system.dimension() as f64, rates());
    Cost::serial(terms * (2.0 * arcs * rates.word_product + 4.0 * rows * rates.word_reduction), 0.0)
}

impl Search {
    /// The cheapest search for a polynomial of this degree, in moves that lie `stride` apart.
    pub(crate) fn cheapest(model: Model<'_>, degree: usize, stride: usize) -> (Self, Cost) {
        let radix = model.headroom.radix.map(|radix| radix.in_notation(Notation::Binary));
        let headroom = Headroom { radix, in_lanes: radix.is_some() };
        let radix = radix.unwrap_or(Radix::widest(Notation::Binary));
        let exact = Model { arithmetic: &Arithmetic::Exact(radix), headroom, ..model };
        let words = exact.words(2.0 * degree as f64 * stride as f64) as usize;

        let modulus = model.arithmetic.word();
        let prime = modulus.filter(|modulus| word::is_prime(modulus.get()));
        let searches = [
            Some((Self::Integers(radix, words), exact)),
            modulus.map(|modulus| (Self::Characteristic(modulus), model)),
            prime.map(|prime| (Self::Prime(prime), model)),
        ];
        let costed = |(search, model): (Self, Model<'_>)| {
            (search, search.cost(model, PolynomialSize::likely(model, degree, stride), stride))
        };
        let costs = searches.into_iter().flatten().map(costed);
        costs.min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)).expect("one search always serves")
    }

    /// `model` has the arithmetic that this search sweeps in.
    fn cost(self, model: Model<'_>, size: PolynomialSize, stride: usize) -> Cost {
        const BYTES_A_TERM: f64 = 100.0;
        let (system, rates, PolynomialSize { degree, words }) = (model.system, rates(), size);
        let (rows, steps) = (system.dimension() as f64, 2.0 * degree * stride as f64);
        let (mean, longest) = (model.words(steps / 2.0), model.words(steps));
        let terms = |share: f64| {
            model.sweep(share * steps, mean, longest) + model.reading(2.0 * share * degree, mean)
        };
        let berlekamp_massey =
            degree * (3.0 * degree * rates.word_product + 40.0 * rates.word_reduction);
        let projection = projection_cost(system, steps).seconds + berlekamp_massey;
        let primes = 1.5 + words * LIMB_BITS / PRIME_BITS as f64;
        let setup = Cost::serial(600.0 * rates.allocation, 2.0 * degree * BYTES_A_TERM);
        setup
            + match (self, system.pairing) {
                (Self::Characteristic(modulus), pairing) => {
                    let passes = if word::is_prime(modulus.get()) { 1.4 } else { 6.0 };
                    let product = if modulus.is_narrow() {
                        3.0 * rates.multiply_add
                    } else {
                        rates.word_product
                    };
                    let an_entry = 6.0 * rates.word_reduction + passes * rows * product;
                    let cubic = Cost::serial(rows * rows * an_entry, 40.0 * rows * rows);
                    if pairing == Pairing::Total { cubic + terms(0.5) } else { cubic }
                }
                (Self::Prime(_), Pairing::Total) => {
                    terms(1.0) + Cost::serial(berlekamp_massey, 0.0)
                }
                (Self::Prime(_), _) => Cost::serial(projection, 0.0),
                (Self::Integers(..), Pairing::Total) => {
                    let an_image = berlekamp_massey + degree * mean * rates.word_reduction;
                    let proof = degree * degree * longest * rates.operation;
                    let bytes = degree * (BYTES_A_TERM + 16.0 * longest);
                    terms(1.0) + Cost::shared(primes * an_image + proof, primes, bytes)
                }
                (Self::Integers(..), _) => {
                    Cost::shared((primes + 0.5) * projection, primes, 8.0 * degree * words)
                }
            }
    }
}
