//! The tour layer.
