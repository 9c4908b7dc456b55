//! The minimal polynomials of maps and of acyclic graphs, from their structure alone.
//!
//! The longest path on no cycle gives the power of x. A map's cycles then give the least common
//! multiple of their binomials x^L − w.

use super::factors::ComponentFactor;
use crate::Result;
use crate::machine::sort;
use crate::matrix::sparse::map::Map;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::progress::Progress;
use crate::rational::log2_of_size;
use crate::reduce::components::Components;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use std::collections::{BTreeMap, BTreeSet};

/// The power of x and the other factors of the minimal polynomial, if the structure alone gives them.
pub(super) fn known_minimal(
    matrix: &SparseMatrix,
    prime: Option<&BigInt>,
) -> Option<(usize, Vec<ComponentFactor>)> {
    let reduced = |weight: BigInt| prime.map_or(weight.clone(), |prime| weight.mod_floor(prime));
    let components = Components::of(matrix);
    let cyclic =
        Vec::from_iter((0..components.len()).filter(|&at| components.is_cyclic(matrix, at)));
    let zeros = components.longest_passage(matrix);
    if !Map::fits(matrix) && !Map::fits(&matrix.transposed()) {
        // The longest paths of an acyclic graph must not cancel.
        let is_positive = || match matrix.values() {
            Values::Narrow(values) => values.iter().all(|value| *value > 0),
            Values::Wide(values) => values.iter().all(BigInt::is_positive),
        };
        return (cyclic.is_empty() && prime.is_none() && is_positive())
            .then(|| (zeros, Vec::new()));
    }
    let is_lost = |entry: usize| reduced(matrix.value(entry)).is_zero();
    if prime.is_some() && (0..matrix.len()).any(is_lost) {
        return None;
    }
    let cycle = |&at: &usize| {
        Some((components.members(at).len(), reduced(components.cycle_weight(matrix, at)?)))
    };
    let cycles: BTreeSet<(usize, BigInt)> = cyclic.iter().map(cycle).collect::<Option<_>>()?;
    Some((zeros, least_common_multiple(cycles, prime)?))
}

/// The least common multiple of distinct binomials x^L − w, if it can be told which roots they share.
fn least_common_multiple(
    cycles: BTreeSet<(usize, BigInt)>,
    prime: Option<&BigInt>,
) -> Option<Vec<ComponentFactor>> {
    /// Far more than rounding can take from the logarithm of a root's size.
    const SLACK: f64 = 1e-9;
    let binomial = |(length, weight)| ComponentFactor::Binomial(length, weight);
    let one_length = cycles.first().map(|first| first.0) == cycles.last().map(|last| last.0);
    if one_length {
        return Some(cycles.into_iter().map(binomial).collect());
    }
    let (units, others): (Vec<_>, Vec<_>) =
        cycles.into_iter().partition(|cycle| cycle.1.abs().is_one());
    if let Some(prime) = prime {
        let has_repeated_roots =
            |cycle: &(usize, BigInt)| (BigInt::from(cycle.0) % prime).is_zero();
        if !others.is_empty() || units.iter().any(has_repeated_roots) {
            return None;
        }
    }
    // Binomials of different lengths share no root if their roots differ in size.
    let log_size =
        |(length, weight): &(usize, BigInt)| (log2_of_size(weight) / *length as f64, *length);
    let mut sizes = Vec::from_iter(others.iter().map(log_size));
    sort::stable_by(&mut sizes, |a, b| a.0.total_cmp(&b.0));
    let are_apart =
        |pair: &[(f64, usize)]| pair[0].1 == pair[1].1 || pair[1].0 > pair[0].0 * (1.0 + SLACK);
    if !sizes.windows(2).all(are_apart) {
        return None;
    }
    // The roots of x^L + 1 are those of x^2L − 1 that x^L − 1 lacks.
    let orders = units.iter().flat_map(|(length, weight)| {
        if weight.is_one() {
            divisors(*length)
        } else {
            divisors(2 * length).into_iter().filter(|order| length % order != 0).collect()
        }
    });
    Some(
        others
            .into_iter()
            .map(binomial)
            .chain([ComponentFactor::Cyclotomic(orders.collect())])
            .collect(),
    )
}

fn divisors(number: usize) -> Vec<usize> {
    let small = (1..=number.isqrt()).filter(|divisor| number.is_multiple_of(*divisor));
    Vec::from_iter(BTreeSet::from_iter(small.flat_map(|divisor| [divisor, number / divisor])))
}

/// The degree of a product of cyclotomic polynomials.
pub(super) fn cyclotomic_degree(orders: &BTreeSet<usize>) -> usize {
    orders.iter().map(|&order| totient(order)).sum()
}

fn totient(number: usize) -> usize {
    let is_prime = |divisor: &usize| divisors(*divisor).len() == 2;
    divisors(number).into_iter().filter(is_prime).fold(number, |rest, prime| rest - rest / prime)
}

/// The product of the cyclotomic polynomials of these orders.
///
/// It is ∏ (x^d − 1)^e(d), where the e(k) of the multiples k of d add up to one if d is among
/// the orders, and else to zero. Each of those factors is one pass over a power series.
pub(super) fn cyclotomic_product(
    orders: &BTreeSet<usize>,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    let mut owed = BTreeMap::from_iter(orders.iter().map(|&order| (order, 1i64)));
    let degree = cyclotomic_degree(orders);
    let mut series = vec![BigInt::ZERO; degree + 1];
    series[0] = BigInt::one();
    // Read from its highest power down, each factor is 1 − x^d.
    while let Some((order, exponent)) = owed.pop_last() {
        for divisor in divisors(order).into_iter().filter(|&divisor| divisor < order) {
            *owed.entry(divisor).or_insert(0) -= exponent;
        }
        for _ in 0..exponent.abs() {
            progress.report(1.0 - owed.len() as f64 / (orders.len() + owed.len()) as f64)?;
            for step in order..=degree {
                let at = if exponent > 0 { degree + order - step } else { step };
                let (lower, own) = series.split_at_mut(at);
                if exponent > 0 {
                    own[0] -= &lower[at - order]
                } else {
                    own[0] += &lower[at - order]
                }
            }
        }
    }
    series.reverse();
    Ok(series)
}
