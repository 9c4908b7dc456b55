//! The formula layer.
