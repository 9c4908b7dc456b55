//! Polynomials: products, division, far terms, shortest recurrences and roots.
//!
//! A polynomial is a slice with its constant term first. A monic m stands for the recurrence
//! Σ m\[i\] a(n + i) = 0, so its factors of x delay where that recurrence starts.

pub(crate) mod berlekamp_massey;
mod fourier_term;
pub(crate) mod integer_polynomial;
pub(crate) mod lift;
pub(crate) mod low_factors;
pub(crate) mod prime_polynomial;
pub(crate) mod residue_polynomial;
mod residue_product;
pub(crate) mod root_radius;
mod small_transform;
pub(crate) mod wide_prime;
