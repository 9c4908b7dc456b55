//! The graph layer.

pub(crate) mod exports {}
