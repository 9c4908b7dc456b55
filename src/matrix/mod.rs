//! Sparse and dense matrices, their products and their Krylov bases. Nothing here knows of labels.

pub(crate) mod ball;
mod berkowitz;
pub(crate) mod bits;
pub(crate) mod characteristic;
mod chinese;
pub(crate) mod costs;
pub(crate) mod float_product;
pub(crate) mod fractions;
pub(crate) mod inverse;
pub(crate) mod limits;
pub(crate) mod marked;
pub(crate) mod model;
pub(crate) mod modular;
pub(crate) mod multimodular;
pub(crate) mod rational;
pub(crate) mod run;
pub(crate) mod small_power;
pub(crate) mod sparse;
pub(crate) mod sweep;
pub(crate) mod system;
