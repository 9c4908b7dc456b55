//! Faults that tests inject, to see the verifier catch them, and a trace of the route that runs.
//!
//! `MATWALK_FAULT` names a layer, and `MATWALK_TRACE` turns on the trace. Only a build with debug
//! assertions reads them, so a released binary has no such switch.

use std::sync::LazyLock;

/// The layers that a check must be independent of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultLayer {
    Inversion,
    Semiring,
    Levels,
    Transitivity,
    Transposition,
    Residues,
    Totals,
    Rebasing,
    Denominators,
    Rounding,
    LastDigits,
    Reduction,
    Search,
    Polynomial,
    Kernel,
    LowestTerms,
    Digits,
    Printing,
}

#[cfg(debug_assertions)]
pub(crate) fn is_in(layer: FaultLayer) -> bool {
    static FAULTY: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("MATWALK_FAULT").ok());
    FAULTY.as_ref().is_some_and(|name| *name == format!("{layer:?}"))
}

#[cfg(not(debug_assertions))]
#[inline(always)]
pub(crate) fn is_in(_: FaultLayer) -> bool {
    false
}

/// Writes a line that nobody has to observe, so that a test can tell whether observing changes it.
#[inline(always)]
pub(crate) fn trace(line: impl FnOnce() -> String) {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("MATWALK_TRACE").is_some());
    if cfg!(debug_assertions) && *IS_ON {
        eprintln!("{}", line());
    }
}
