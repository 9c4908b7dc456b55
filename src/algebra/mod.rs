//! Matrices and polynomials. Nothing here knows of graphs or files.

pub(crate) mod sparse;
