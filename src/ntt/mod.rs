//! Exact convolution.
