//! Running the library while the interpreter goes on.
//!
//! Each call borrows a pool of threads for itself, so that no call waits behind another and a child
//! of `fork` can start afresh. The calling thread waits without the interpreter lock, and wakes
//! often to let signals in and to pass progress on.

use crate::errors::{Result, bad_input, internal_fault};
use crate::numbers::Integer;
use matwalk::{Error, ErrorKind, Options};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const WAKE_EVERY: Duration = Duration::from_millis(25);
const MAX_IDLE_POOLS: usize = 4;

/// As much as a main thread has, which is where the command line computes.
const STACK_BYTES: usize = 8 << 20;

static IDLE_POOLS: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

/// Only a holder of the interpreter lock takes this one, so `os.fork` never finds it taken.
fn idle_pools(_: Python<'_>) -> MutexGuard<'static, Vec<ThreadPool>> {
    IDLE_POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a child of `fork`, which has none of its parent's threads and must not wait for them.
#[pyfunction]
pub fn forget_threads(py: Python<'_>) {
    idle_pools(py).drain(..).for_each(std::mem::forget);
}

fn borrow_pool(py: Python<'_>) -> matwalk::Result<ThreadPool> {
    let new = || ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let idle = idle_pools(py).pop();
    idle.map_or_else(new, Ok)
        .map_err(|error| Error::new(ErrorKind::Limit, format!("cannot start threads: {error}")))
}

/// What the working threads and the calling one tell each other.
#[derive(Default)]
struct Watch {
    is_cancelled: AtomicBool,
    /// The stage and its share, if they have changed since they were passed on.
    news: Mutex<Option<(String, f64)>>,
}

/// The settings of one call.
#[pyclass(frozen, module = "matwalk._native")]
pub struct Control {
    pub options: Options,
    progress: Option<Py<PyAny>>,
    watch: Arc<Watch>,
}

#[pymethods]
impl Control {
    #[new]
    fn new(
        modulus: Option<Integer>,
        method: &str,
        verify: bool,
        max_memory: Option<u64>,
        max_time: Option<f64>,
        progress: Option<Py<PyAny>>,
    ) -> Result<Self> {
        let mut options = Options::new().method(method.parse()?).verify(verify);
        options = modulus.map(|modulus| modulus.0).into_iter().fold(options, Options::modulo);
        options = max_memory.into_iter().fold(options, Options::max_memory);
        if let Some(seconds) = max_time {
            if seconds.is_nan() || seconds < 0.0 {
                return Err(bad_input("max_time is a number of seconds, 0 or more"));
            }
            options =
                options.max_time(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        }
        let (watch, is_shown) = (Arc::new(Watch::default()), progress.is_some());
        let shared = Arc::clone(&watch);
        let options = options.on_progress(move |stage, share| {
            if is_shown && let Ok(mut news) = shared.news.try_lock() {
                *news = Some((stage.to_owned(), share));
            }
            match shared.is_cancelled.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        Ok(Self { options, progress, watch })
    }
}

impl Control {
    /// Runs `work` on other threads. After an exception here it is cancelled, and ends on its own.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Options) -> matwalk::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (pool, options) = (borrow_pool(py)?, self.options.clone());
        let (sender, mut receiver) = mpsc::sync_channel(1);
        pool.spawn(move || {
            // A panic leaves nothing to send, and after an interruption nobody is listening.
            if let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| work(options))) {
                sender.send(outcome).ok();
            }
        });
        let outcome = loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(WAKE_EVERY)) {
                Ok(outcome) => break outcome,
                Err(RecvTimeoutError::Disconnected) => return Err(internal_fault()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let attended = py.check_signals().and_then(|()| self.show_progress(py));
            attended.inspect_err(|_| self.watch.is_cancelled.store(true, Relaxed))?;
        };
        let mut idle = idle_pools(py);
        if idle.len() < MAX_IDLE_POOLS {
            idle.push(pool);
        }
        Ok(outcome?)
    }

    /// Runs `write` as [`Self::run`] does, and gives what it wrote.
    pub fn text(
        &self,
        py: Python<'_>,
        write: impl FnOnce(&mut Vec<u8>) -> matwalk::Result<()> + Send + 'static,
    ) -> Result<String> {
        self.run(py, |_| {
            let mut text = Vec::new();
            write(&mut text)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }

    /// Gives the caller's function the latest progress, if there is any.
    pub fn show_progress(&self, py: Python<'_>) -> PyResult<()> {
        let Some(show) = &self.progress else { return Ok(()) };
        let news = self.watch.news.lock().unwrap_or_else(PoisonError::into_inner).take();
        news.map_or(Ok(()), |news| show.call1(py, news).map(drop))
    }
}
