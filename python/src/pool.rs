//! The threads that the library runs on.
//!
//! Each call borrows a pool for itself, so that no call waits behind another and a child of `fork`
//! can start afresh.

use matwalk::{Error, ErrorKind, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_IDLE_POOLS: usize = 4;

/// As much as a main thread has, which is where the command line computes.
const STACK_BYTES: usize = 8 << 20;

static IDLE_POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

pub struct Pool {
    pub threads: ThreadPool,
    /// How many threads were asked for. Zero leaves that to rayon.
    size: usize,
}

impl Pool {
    pub fn borrow(py: Python<'_>, size: usize) -> Result<Self> {
        let mut idle = idle_pools(py);
        if let Some(place) = idle.iter().rposition(|pool| pool.size == size) {
            return Ok(idle.remove(place));
        }
        match ThreadPoolBuilder::new().num_threads(size).stack_size(STACK_BYTES).build() {
            Ok(threads) => Ok(Self { threads, size }),
            Err(cause) => {
                Err(Error::new(ErrorKind::Limit, format!("cannot start threads: {cause}")))
            }
        }
    }

    pub fn give_back(self, py: Python<'_>) {
        let mut idle = idle_pools(py);
        if idle.len() == MAX_IDLE_POOLS {
            idle.remove(0);
        }
        idle.push(self);
    }
}

/// Only a holder of the interpreter lock takes this one, so `os.fork` never finds it taken.
fn idle_pools(_: Python<'_>) -> MutexGuard<'static, Vec<Pool>> {
    IDLE_POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a child of `fork`, which has none of its parent's threads and must not wait for them.
#[pyfunction]
pub fn forget_threads(py: Python<'_>) {
    idle_pools(py).drain(..).for_each(std::mem::forget);
}
