//! The engine's promises beside its answers: limits that hold, and checks that can fail.

mod compare;
mod easy;
pub mod forced;
mod growth;
mod layers;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
mod planner;
mod structure;
#[cfg(all(feature = "cli", unix))]
mod verify;
