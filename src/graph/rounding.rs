//! Chains whose probabilities miss 1 because they were rounded.
//!
//! Entries are exact, so a row that adds up to 1 − ε loses that share at every move. After n moves
//! the answer is off by a factor of up to (1 − ε)ⁿ, which a great exponent takes to zero.

use super::Graph;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::number::{decimal_places, excerpt};
use crate::rational::{log2_of_size, lowest_terms};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use std::f64::consts::LOG2_10;
use std::ops::RangeInclusive;

/// A sum that is further from 1 than one part in so many is meant as it is.
const NEARLY: u32 = 500;

/// The share by which rounding may move an answer.
const TOLERATED_DRIFT: f64 = 0.01;

/// The significant digits with which single floats are printed in full.
const SINGLE_DIGITS: RangeInclusive<i64> = 7..=9;

/// Double floats are printed in full with at least so many.
const DOUBLE_DIGITS: i64 = 15;

/// Keeps logarithms that are equal on paper from comparing as unequal.
const SLACK: f64 = 1e-6;

impl Graph {
    /// Refuses a Markov chain whose rounded probabilities would spoil a power of it.
    ///
    /// That is so if all rows, or all columns, add up to within 0.002 of 1, none is further from 1
    /// than the rounding of its decimals explains, and `greatest_exponent` moves can make that
    /// change an answer by over 1%. `None` stands for an infinite exponent.
    ///
    /// ```
    /// use matwalk::{Graph, num_rational::Ratio};
    ///
    /// let thirds = [333, 666, 500, 500].map(|thousandths| Ratio::new(thousandths, 1000));
    /// let chain = Graph::from_rows(thirds.chunks(2))?;
    /// assert!(chain.check_rounding(Some(&5.into())).is_ok());
    /// assert!(chain.check_rounding(Some(&1000.into())).is_err());
    /// assert!(chain.random_walk()?.check_rounding(None).is_ok());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn check_rounding(&self, greatest_exponent: Option<&BigInt>) -> Result<()> {
        // Decimals always share a denominator.
        if self.entries.own_denominators().is_some() {
            return Ok(());
        }
        let one = self.denominator();
        if one.is_one() || greatest_exponent.is_some_and(Zero::is_zero) {
            return Ok(());
        }
        let by_rows = worst_row(self.matrix(), one);
        if by_rows.as_ref().is_some_and(|row| row.miss.is_zero()) {
            return Ok(());
        }
        let transposed = self.matrix().transposed();
        let by_columns = worst_row(&transposed, one);
        // The rows and the columns each bound the drift, so the lesser miss counts.
        let sides = [("row", self.matrix(), by_rows), ("column", &transposed, by_columns)];
        let sides =
            sides.into_iter().filter_map(|(side, matrix, worst)| Some((side, matrix, worst?)));
        let mut sides = Vec::from_iter(sides);
        let drifts = |worst: &WorstRow| worst.drifts(one, greatest_exponent);
        if !sides.iter().all(|(.., worst)| drifts(worst)) {
            return Ok(());
        }
        sides.retain(|(_, matrix, _)| (0..matrix.height()).all(|row| is_rounded(matrix, row, one)));
        let Some((side, _, worst)) = sides.first() else { return Ok(()) };
        let miss = lowest_terms(worst.miss.abs(), one.clone());
        let sign = if worst.miss.is_negative() { '-' } else { '+' };
        let rescale = if *side == "row" { "" } else { "transpose the matrix and " };
        Err(Error::input(format!(
            "the {side} {:?} adds up to 1 {sign} {}, as rounded probabilities do, and so many \
             moves would make that change the answer by over 1%; write fractions such as 1/3, or \
             {rescale}let `Graph::random_walk` divide each row by its sum, or pass \
             `Graph::as_typed` to take the entries as they are",
            excerpt(&self.label(worst.row)),
            excerpt(&miss.to_string()),
        )))
    }
}

/// The row whose sum is furthest from 1.
struct WorstRow {
    row: usize,
    /// The numerator of its sum less 1.
    miss: BigInt,
}

impl WorstRow {
    fn drifts(&self, one: &BigInt, exponent: Option<&BigInt>) -> bool {
        if self.miss.is_zero() {
            return false;
        }
        let log2_miss = log2_of_size(&self.miss) - log2_of_size(one);
        exponent
            .is_none_or(|moves| log2_miss + log2_of_size(moves) > TOLERATED_DRIFT.log2() + SLACK)
    }
}

fn miss(matrix: &SparseMatrix, row: usize, one: &BigInt) -> BigInt {
    let sum: BigInt = match matrix.values() {
        Values::Narrow(values) => {
            values[matrix.span(row)].iter().map(|&value| i128::from(value)).sum::<i128>().into()
        }
        Values::Wide(values) => values[matrix.span(row)].iter().sum(),
    };
    sum - one
}

/// It is `None` unless every row is nearly a distribution.
fn worst_row(matrix: &SparseMatrix, one: &BigInt) -> Option<WorstRow> {
    if matrix.has_negatives() {
        return None;
    }
    let mut worst = WorstRow { row: 0, miss: BigInt::ZERO };
    for row in 0..matrix.height() {
        let miss = miss(matrix, row, one);
        if miss.abs() * NEARLY > *one {
            return None;
        }
        if miss.magnitude() > worst.miss.magnitude() {
            worst = WorstRow { row, miss };
        }
    }
    Some(worst)
}

/// An entry that can be written with a decimal point.
struct Decimal {
    log2: f64,
    places: i64,
}

impl Decimal {
    fn of(numerator: BigInt, one: &BigInt) -> Option<Self> {
        let log2 = log2_of_size(&numerator) - log2_of_size(one);
        let (_, denominator) = lowest_terms(numerator, one.clone()).into_raw();
        Some(Self { log2, places: decimal_places(denominator)? as i64 })
    }

    /// The zeros between the point and the first significant digit.
    fn leading_zeros(&self) -> i64 {
        (-self.log2 / LOG2_10 - SLACK).floor() as i64
    }

    fn significant_digits(&self) -> i64 {
        self.places - self.leading_zeros()
    }
}

/// Whether rounding explains by how much a row misses 1.
///
/// `0.5` may stand for `0.500`, so each entry is taken to be as precise as the best in its row, in
/// places or in significant digits. Floats that are printed in full were rounded in binary.
fn is_rounded(matrix: &SparseMatrix, row: usize, one: &BigInt) -> bool {
    let miss = miss(matrix, row, one);
    if miss.is_zero() {
        return true;
    }
    let log2_miss = log2_of_size(&miss) - log2_of_size(one);
    let decimals = matrix.span(row).filter_map(|entry| Decimal::of(matrix.value(entry), one));
    let decimals = Vec::from_iter(decimals);
    let places = decimals.iter().map(|entry| entry.places).max().unwrap_or(0);
    let digits = decimals.iter().map(Decimal::significant_digits).max().unwrap_or(0);
    // Everything is measured in misses, since a miss may be too small for a float.
    let half_unit = |entry: &Decimal| {
        let last_place = places.min(entry.leading_zeros() + digits);
        (-(last_place as f64) * LOG2_10 - log2_miss).exp2() / 2.0
    };
    let is_single = |entry: &Decimal| {
        let value = entry.log2.exp2();
        (f64::from(value as f32) / value - 1.0).abs() < f64::from(f32::EPSILON).powi(2)
    };
    let was_widened = digits >= DOUBLE_DIGITS && decimals.iter().all(is_single);
    let epsilon = match digits {
        _ if decimals.len() < 2 => 0.0,
        _ if was_widened || SINGLE_DIGITS.contains(&digits) => f32::EPSILON.into(),
        DOUBLE_DIGITS.. => f64::EPSILON,
        _ => 0.0,
    };
    let in_binary = ((epsilon * decimals.len() as f64 / 2.0).log2() - log2_miss).exp2();
    decimals.iter().map(half_unit).sum::<f64>() + in_binary > 1.0 - SLACK
}

#[cfg(test)]
mod tests {
    use crate::{Graph, parse_rational};

    fn is_refused(rows: &str, exponent: Option<u64>) -> bool {
        let row = |row: &str| Vec::from_iter(row.split(' ').map(|x| parse_rational(x).unwrap()));
        let chain = Graph::from_rows(rows.split("; ").map(row)).unwrap();
        chain.check_rounding(exponent.map(Into::into).as_ref()).is_err()
    }

    #[test]
    fn rounded_chains_are_refused_from_the_exponent_that_moves_them() {
        for (rows, harmless, harmful) in [
            ("0.6666666666666666 0.3333333333333333; 0.5 0.5", 10u64.pow(13), 10u64.pow(15)),
            ("0.6666666666666666 0.5; 0.3333333333333333 0.5", 10u64.pow(13), 10u64.pow(15)),
            ("0.30000000000000004 0.7; 1 0", 10u64.pow(14), 10u64.pow(15)),
            ("0.33333334 0.6666667; 1 0", 100_000, 1_000_000),
            ("0.3333333432674408 0.6666666865348816; 1 0", 100_000, 1_000_000),
            ("0.333 0.333 0.333; 1 0 0; 0 0.5 0.5", 10, 11),
            ("0.988 0.0123; 0.5 0.5", 30, 40),
        ] {
            assert!(!is_refused(rows, Some(harmless)), "{rows}");
            assert!(is_refused(rows, Some(harmful)) && is_refused(rows, None), "{rows}");
        }
    }

    #[test]
    fn exact_chains_and_leaks_that_are_meant_pass() {
        for rows in [
            "0.9 0.1; 0.5 0.5",
            "0.999",
            "0.9 0.0985; 0.5 0.5",
            "0.33 0.66; 0.5 0.5",
            "1/3 1997/3000; 1/2 1/2",
            "0.666 0.333; 0.334 0.667",
            "1.333 -0.334; 0.5 0.5",
        ] {
            assert!(!is_refused(rows, None), "{rows}");
        }
    }
}
