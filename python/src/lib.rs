//! The native half of the Python package. It translates numbers, runs the library, and no more.
//!
//! The Python half, in `matwalk/`, checks arguments and speaks to other packages. The signatures
//! of this module are in `matwalk/_native.pyi`.

mod array;
mod arrays;
mod control;
mod errors;
mod formula;
mod graph;
mod keyword;
mod numbers;
mod period;
mod polynomial;
mod pool;
mod recurrence;
mod slide;
mod small;
mod source;
mod tour;
mod tracing;
mod walks;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrays::Automaton;
    #[pymodule_export]
    use crate::control::Control;
    #[pymodule_export]
    use crate::formula::{Formula, TableFormula, guess, read_terms};
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::keyword::{check_path, format_of, parse_integer};
    #[pymodule_export]
    use crate::period::{Period, is_tower};
    #[pymodule_export]
    use crate::polynomial::Polynomial;
    #[pymodule_export]
    use crate::pool::forget_threads;
    #[pymodule_export]
    use crate::recurrence::{Recurrence, Terms};
    #[pymodule_export]
    use crate::slide::slide;
    #[pymodule_export]
    use crate::small::small_power;
    #[pymodule_export]
    use crate::source::Source;
    #[pymodule_export]
    use crate::tour::{Tour, Tours};
    #[pymodule_export]
    use crate::tracing::WalkList;
    #[pymodule_export]
    use crate::walks::Walks;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
