//! Benchmarks of the tour module.
fn main() {}
