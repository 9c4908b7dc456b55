//! Sparse and dense matrices, their products and their Krylov bases. Nothing here knows of labels.

mod hessenberg;
mod krylov;
pub(crate) mod residue_matrix;
pub(crate) mod sparse;
mod strips;
pub(crate) mod sweep;
pub(crate) mod system;
