//! Polynomials: products, division, far terms, shortest recurrences and roots.
//!
//! A polynomial is a slice with its constant term first. A monic m stands for the recurrence
//! Σ m\[i\] a(n + i) = 0, so its factors of x delay where that recurrence starts.

pub(crate) mod berlekamp_massey;
mod binary;
pub(crate) mod binomials;
pub(crate) mod bostan_mori;
pub(crate) mod cost;
mod cyclotomic;
mod divisor;
pub(crate) mod integer_polynomial;
pub(crate) mod lift;
pub(crate) mod low_factors;
pub(crate) mod prime_polynomial;
mod product;
mod quadratic_form;
mod quotient_ring;
pub(crate) mod rational_lift;
pub(crate) mod reeds_sloane;
pub(crate) mod root_radius;
pub(crate) mod unit_circle;

pub(crate) use cyclotomic::RootsOfUnity;
pub(crate) use divisor::Divisor;
pub(crate) use product::{extend, has_fast_series, product, product_part, reversed, series};
pub(crate) use quotient_ring::{QuotientRing, has_table, power_of_x};

#[cfg(test)]
mod tests;
