//! The read layer.

pub(crate) mod exports {}
