//! The computer that the work runs on: its SIMD path, its threads and its memory.

pub(crate) mod buffer;
pub(crate) mod call;
pub(crate) mod cost;
pub(crate) mod fault;
mod fork;
pub(crate) mod heartbeat;
pub(crate) mod memory;
mod on_exit;
pub(crate) mod rates;
pub(crate) mod simd;
pub(crate) mod sort;
pub(crate) mod threads;
pub(crate) mod tuning;
