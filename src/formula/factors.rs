//! The factors of a recurrence's polynomial that are cheap to find.

use super::cost;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::polynomial::integer_polynomial::{deflate, divide, squarefree_decomposition};
use crate::polynomial::lift::most_bits;
use crate::polynomial::low_factors::low_factors;
use crate::progress::Progress;
use crate::{Context, Result};
use num_bigint::BigInt;

/// A monic polynomial with distinct roots. If its degree is over 2, it has no factor of degree 1 or 2.
#[derive(Clone, Debug)]
pub(super) struct SquarefreeFactor {
    pub(super) polynomial: Vec<BigInt>,
    pub(super) multiplicity: usize,
}

/// A polynomial as h(x^`stride`), where h is `deflated`.
#[derive(Clone, Debug)]
pub(super) struct Factorization {
    pub(super) stride: usize,
    pub(super) deflated: Vec<BigInt>,
    /// The factors of h, of which no two share a root.
    pub(super) list: Vec<SquarefreeFactor>,
}

impl SquarefreeFactor {
    /// Whether its roots are rational or quadratic.
    pub(super) fn is_low(&self) -> bool {
        self.polynomial.len() <= 3
    }
}

impl Factorization {
    /// Factors a monic polynomial that has no factor of x.
    pub(super) fn of(polynomial: &[BigInt], context: &Context) -> Result<Self> {
        let (deflated, stride) = deflate(polynomial);
        cost::check(Self::cost(&deflated), super::WAY_OUT, context)?;
        let layers =
            squarefree_decomposition(&deflated, Progress::unmeasured(context, "factoring"))?;
        let (mut list, mut multiplicity) = (vec![], 0);
        for (place, (layer, times)) in layers.iter().enumerate() {
            Progress::of(context, "factoring").report(place as f64 / layers.len() as f64)?;
            multiplicity += times;
            let own = match layers.get(place + 1) {
                Some((next, _)) => divide(layer, next).expect("each layer holds the next"),
                None => layer.clone(),
            };
            let (low, rest) = low_factors(&own, context)?;
            let found = low.into_iter().chain((rest.len() > 1).then_some(rest));
            list.extend(found.map(|polynomial| SquarefreeFactor { polynomial, multiplicity }));
        }
        Ok(Self { stride, deflated, list })
    }

    fn cost(f: &[BigInt]) -> Cost {
        /// Euclid's algorithm runs on the whole polynomial about this many times.
        const GCDS: f64 = 6.0;
        /// Refining a root evaluates the polynomial about this many times at full precision.
        const EVALUATIONS: f64 = 40.0;
        let (degree, bits) = ((f.len() - 1) as f64, most_bits(f) as f64);
        let refining = EVALUATIONS * degree * cost::product(bits, bits / degree.max(1.0));
        let seconds = GCDS * degree * degree * rates().word_product + refining;
        Cost::serial(seconds, 4.0 * degree * cost::bytes(bits))
    }
}
