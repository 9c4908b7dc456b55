//! Faults that tests inject, to see the verifier catch them.
//!
//! `MATWALK_FAULT` names a layer. Only a build with debug assertions reads it, so a released binary
//! has no such switch.

/// The layers that a check must be independent of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultLayer {
    Reduction,
    Search,
    Kernel,
    Printing,
}

#[cfg(debug_assertions)]
pub(crate) fn is_in(layer: FaultLayer) -> bool {
    static FAULTY: std::sync::LazyLock<Option<FaultLayer>> = std::sync::LazyLock::new(|| {
        let name = std::env::var("MATWALK_FAULT").ok()?;
        let layers =
            [FaultLayer::Reduction, FaultLayer::Search, FaultLayer::Kernel, FaultLayer::Printing];
        layers.into_iter().find(|layer| name == format!("{layer:?}"))
    });
    *FAULTY == Some(layer)
}

#[cfg(not(debug_assertions))]
#[inline(always)]
pub(crate) fn is_in(_: FaultLayer) -> bool {
    false
}
