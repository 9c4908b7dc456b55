//! Sparse and dense matrices, their products and their Krylov bases. Nothing here knows of labels.

#[allow(dead_code, reason = "the methods are moving to it")]
pub(crate) mod float_product;
mod hessenberg;
pub(crate) mod inverse;
mod krylov;
pub(crate) mod model;
pub(crate) mod rational;
pub(crate) mod residue_matrix;
pub(crate) mod run;
pub(crate) mod sparse;
mod strips;
pub(crate) mod sweep;
pub(crate) mod system;
