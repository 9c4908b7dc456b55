//! The engine's promises beside its answers: limits that hold, and checks that can fail.

mod growth;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
mod structure;
#[cfg(all(feature = "cli", unix))]
mod verify;
