//! The write layer.

pub(crate) mod exports {}
