//! Checking digits against those that another route gives.
//!
//! Rounded digits are found again with a few more. Those are within one of their own units of the
//! true number, so comparing the two proves the first ones' error a second time.

use super::reader::WantedDigits;
use super::route::DigitsRoute;
use super::solver::{DigitsSolver, Solution};
use super::{Approximation, DigitsProblem};
use crate::{Method, Options, Result};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

const MORE_DIGITS: usize = 3;

/// Another route is preferred to the first as long as it takes at most this many times as long, or
/// at most so many seconds.
const PATIENCE: f64 = 20.0;
const LEAST_PATIENCE_SECONDS: f64 = 5.0;

pub(super) fn check(problem: DigitsProblem<'_>, first: &Solution, options: &Options) -> Result<()> {
    let goal = match first.goal {
        WantedDigits::Rounded(digits) => WantedDigits::Rounded(digits + MORE_DIGITS),
        WantedDigits::Leading => WantedDigits::Leading,
    };
    let quiet = options.for_a_part().method(Method::Auto);
    let mut solver = DigitsSolver::new(problem, first.places.clone(), goal, &quiet);
    if let Some(route) = first.route {
        // A recurrence may have been needed because no power of the matrix can settle the digits.
        let least = if route == DigitsRoute::Recurrence { 0.0 } else { LEAST_PATIENCE_SECONDS };
        solver.avoid(route, (PATIENCE * first.seconds).max(least));
    }
    let attempt = solver.attempt().expect("a recurrence can always be tried");
    let second = solver.solve(attempt)?;
    let agree = |(first, second): (&Approximation, &Approximation)| match goal {
        WantedDigits::Rounded(_) => is_within_a_unit(first, second),
        WantedDigits::Leading => first == second,
    };
    let how = match second.route {
        None => "the exact answer".to_owned(),
        Some(route) if second.route == first.route => {
            format!("{} at a higher precision", route.description())
        }
        Some(route) => route.description().to_owned(),
    };
    let holds = first.digits.iter().zip(&second.digits).all(agree);
    options.confirm(holds, &format!("the leading digits agree with {how}"))
}

/// Whether every number within a unit of `fine` is within a unit of `coarse`.
fn is_within_a_unit(coarse: &Approximation, fine: &Approximation) -> bool {
    let zero = Approximation::zero();
    if *coarse == zero || *fine == zero {
        return coarse == fine;
    }
    // Rounding up to a power of ten moves the last digit by one place.
    let places = (coarse.exponent() - fine.exponent()).to_u32();
    places.filter(|places| *places as usize <= MORE_DIGITS + 1).is_some_and(|places| {
        let unit = BigInt::from(10).pow(places);
        (coarse.significand() * &unit - fine.significand()).abs() < unit
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_digit_sign_or_exponent_is_caught() {
        let number = |is_negative, digits: &str, place: i64| Approximation {
            is_negative,
            digits: digits.into(),
            place: place.into(),
        };
        let fine = number(false, "999996", 7);
        assert!(is_within_a_unit(&number(false, "100", 8), &fine));
        assert!(is_within_a_unit(&number(false, "999", 7), &fine));
        for wrong in [number(false, "998", 7), number(true, "100", 8), number(false, "100", 7)] {
            assert!(!is_within_a_unit(&wrong, &fine));
        }
        assert!(!is_within_a_unit(&Approximation::zero(), &fine));
    }
}
