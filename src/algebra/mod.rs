//! Matrices and polynomials. Nothing here knows of graphs or files.
//!
//! A polynomial is a slice with its constant term first. A monic m stands for the recurrence
//! Σ m\[i\] a(n + i) = 0, so its factors of x delay where that recurrence starts.

pub(crate) mod berlekamp_massey;
mod hessenberg;
mod krylov;
pub(crate) mod lift;
pub(crate) mod residue_matrix;
pub(crate) mod residue_polynomial;
pub(crate) mod sparse;
mod strips;
