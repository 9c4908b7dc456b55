//! The self_avoiding layer.
