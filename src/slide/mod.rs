//! The slide layer.
