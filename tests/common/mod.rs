//! What several tests share.

pub mod puzzle;
#[cfg(all(feature = "cli", unix))]
pub mod shell;
pub mod textbook;
