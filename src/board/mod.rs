//! The board layer.

pub(crate) mod exports {}
