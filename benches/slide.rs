//! Benchmarks of the slide module.
fn main() {}
