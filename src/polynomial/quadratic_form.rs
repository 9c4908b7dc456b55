//! Quadratic forms with short coefficients, at long arguments.
//!
//! If its coefficients can serve as weights, a form takes one transform for each argument and one for its
//! value. Gauss's reduction shortens them by changes of variable. It brings 2x² + 20xy + 52y² to twice a
//! sum of two squares.

use crate::ring::{MAX_WEIGHT, Ring, Term};
use num_integer::Integer;
use std::borrow::Cow;

/// Reduction seldom brings a form of more variables down to weights.
const MOST_REDUCED_VARIABLES: usize = 6;

/// `content`·Σ `gram[i][j]`·s_i·s_j, where s is `basis` times the arguments.
pub(super) struct QuadraticForm {
    content: i64,
    gram: Vec<Vec<i64>>,
    basis: Vec<Vec<i64>>,
}

impl QuadraticForm {
    /// Σ `terms[i + j]`·r_i·r_j, reduced.
    pub(super) fn of_hankel(terms: &[i32]) -> Self {
        let size = terms.len().div_ceil(2);
        let content = terms.iter().fold(0, |common, &term| common.gcd(&i64::from(term))).max(1);
        let square = |entry: &dyn Fn(usize, usize) -> i64| {
            Vec::from_iter((0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()))
        };
        let gram = square(&|i, j| i64::from(terms[i + j]) / content);
        let mut form = Self { content, gram, basis: square(&|i, j| (i == j).into()) };
        let pairs =
            || (0..size).flat_map(|i| (0..size).filter(move |&j| j != i).map(move |j| (i, j)));
        while size <= MOST_REDUCED_VARIABLES
            && let Some(lighter) = pairs()
                .find_map(|(i, j)| form.sheared(i, j).filter(|next| next.load() < form.load()))
        {
            form = lighter;
        }
        form
    }

    /// The same form in s_i + q·s_j in place of s_i, for the q that all but completes its square.
    fn sheared(&self, i: usize, j: usize) -> Option<Self> {
        let q = (self.gram[i][j] as f64 / self.gram[i][i] as f64).round();
        let q = q.is_finite().then_some(q as i64)?;
        // No entry outgrows 32 bits, so no product overflows.
        let plus = |a: i64, times: i64, b: i64| i32::try_from(a + times * b).ok().map(i64::from);
        let (mut gram, mut basis) = (self.gram.clone(), self.basis.clone());
        for k in 0..gram.len() {
            gram[j][k] = plus(gram[j][k], -q, gram[i][k])?;
            basis[i][k] = plus(basis[i][k], q, basis[j][k])?;
        }
        for row in &mut gram {
            row[j] = plus(row[j], -q, row[i])?;
        }
        Some(Self { content: self.content, gram, basis })
    }

    fn load(&self) -> i64 {
        self.gram.iter().flatten().map(|entry| entry.abs()).sum()
    }

    /// The form's value, if the transform should hold it.
    pub(super) fn at<R: Ring>(&self, ring: &R, arguments: &[R::Element]) -> Option<R::Element> {
        let longest = arguments.iter().map(R::size).max()?;
        let suits = |factor: &i64| {
            let are_weights = self
                .gram
                .iter()
                .flatten()
                .all(|entry| 2 * (entry * factor).abs() <= MAX_WEIGHT.into());
            are_weights && ring.should_hold((self.load() * factor) as f64, longest)
        };
        // The content costs a pass over the value, unless the weights have room for it.
        let factor = [self.content, 1].into_iter().find(suits)?;

        let changed = |(at, row): (usize, &Vec<i64>)| {
            let terms =
                Vec::from_iter(row.iter().copied().zip(arguments).filter(|term| term.0 != 0));
            if terms.len() == 1 && row[at] == 1 {
                Cow::Borrowed(&arguments[at])
            } else {
                Cow::Owned(ring.combination(&terms))
            }
        };
        let variables = Vec::from_iter(self.basis.iter().enumerate().map(changed));
        let weighted = |term: Term| {
            let entry = self.gram[term.left as usize][term.right as usize];
            Term { weight: term.weight * (entry * factor) as i32, ..term }
        };
        let sum = square_terms(0..variables.len())
            .map(weighted)
            .filter(|term| term.weight != 0)
            .collect();
        let value = ring
            .sums_of_products(&Vec::from_iter(variables.iter().map(Cow::as_ref)), &[sum])
            .remove(0);
        drop(variables);
        Some(match self.content / factor {
            1 => value,
            rest => ring.combination(&[(rest, &value)]),
        })
    }
}

/// The products that make up the square of a sum of these operands, with the doubled ones side by side.
pub(super) fn square_terms(
    operands: impl Iterator<Item = usize> + Clone,
) -> impl Iterator<Item = Term> {
    let earlier = operands.clone();
    let pairs = operands.clone().flat_map(move |i| {
        earlier.clone().take_while(move |&j| j < i).map(move |j| Term::new(2, i, j))
    });
    pairs.chain(operands.map(|at| Term::new(1, at, at)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::{Integers, Notation, Radix};
    use num_bigint::BigInt;

    #[test]
    fn the_example_becomes_two_squares() {
        let form = QuadraticForm::of_hankel(&[2, 10, 52]);
        assert_eq!((form.content, form.gram), (2, vec![vec![1, 0], vec![0, 1]]));
    }

    #[test]
    fn reduction_keeps_the_value() {
        let (mut rng, ring) =
            (fastrand::Rng::with_seed(1), Integers::new(Radix::widest(Notation::Decimal)));
        let mut evaluated = 0;
        for _ in 0..500 {
            let (size, top, content) = (
                rng.usize(1..=4),
                rng.choice([2, 20, 2000]).unwrap(),
                rng.choice([1, 6, 1000]).unwrap(),
            );
            let terms = Vec::from_iter((1..2 * size).map(|_| content * rng.i32(-top..=top)));
            let r = Vec::from_iter((0..size).map(|_| BigInt::from(rng.i128(..)).pow(3)));
            if let Some(value) = QuadraticForm::of_hankel(&terms).at(&ring, &ring.elements(&r)) {
                let pairs = (0..size * size).map(|at| at.div_rem(&size));
                assert_eq!(
                    ring.integer(&value),
                    pairs.map(|(i, j)| &r[i] * &r[j] * terms[i + j]).sum()
                );
                evaluated += 1;
            }
        }
        assert!(evaluated > 300, "{evaluated}");
    }
}
