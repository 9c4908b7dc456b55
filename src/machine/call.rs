//! One call of the library, as the threads and the buffers that serve it know it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub(crate) struct Call {
    is_over: AtomicBool,
    held_bytes: AtomicU64,
}

impl Call {
    /// Lets go of the threads that wait for more of its work.
    pub(crate) fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// The bytes in its long numbers and workspaces. What other threads of the process hold is not
    /// among them.
    pub(crate) fn held_bytes(&self) -> u64 {
        self.held_bytes.load(Relaxed)
    }
}

/// Bytes that count toward a call's memory for as long as this lives.
#[derive(Debug)]
pub(crate) struct Charge {
    call: Arc<Call>,
    bytes: u64,
}

impl Charge {
    pub(crate) fn new(call: Arc<Call>, bytes: usize) -> Self {
        call.held_bytes.fetch_add(bytes as u64, Relaxed);
        Self { call, bytes: bytes as u64 }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.call.held_bytes.fetch_sub(self.bytes, Relaxed);
    }
}
