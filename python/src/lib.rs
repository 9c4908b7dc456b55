//! The native half of the Python package. It translates numbers, runs the library, and no more.
//!
//! The Python half, in `matwalk/`, checks arguments and speaks to other packages. The signatures
//! of this module are in `matwalk/_native.pyi`.

mod control;
mod errors;
mod formula;
mod graph;
mod numbers;
mod small;
mod source;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::control::{Control, forget_threads};
    #[pymodule_export]
    use crate::formula::{Formula, guess, solve, terms};
    #[pymodule_export]
    use crate::graph::{Graph, Question};
    #[pymodule_export]
    use crate::small::small_power;
    #[pymodule_export]
    use crate::source::Source;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
