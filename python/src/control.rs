//! Running the library while the interpreter goes on.
//!
//! The calling thread waits without the interpreter lock. It wakes often to let signals in, and it
//! alone calls Python: to pass on progress, notes and whatever the library writes.

use crate::errors::{Raised, Result, internal_fault};
use crate::keyword::Keyword;
use crate::pool::Pool;
use matwalk::{Event, Options, Plan};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const WAKE_EVERY: Duration = Duration::from_millis(10);
const MAX_THREADS: usize = 1024;

/// Text goes to Python in pieces of at most this size.
const PIECE_BYTES: usize = 1 << 18;

/// What the working threads and the calling one tell each other.
#[derive(Default)]
struct Watch {
    is_cancelled: AtomicBool,
    /// The stage and its share, if they have changed since they were passed on.
    news: Mutex<Option<(String, f64)>>,
    /// The lines that wait to be printed on standard error.
    notes: Mutex<Vec<String>>,
    /// The plan at which a dry run stopped.
    plan: OnceLock<Plan>,
}

/// What the caller wants to hear of.
#[derive(Clone, Copy, Default)]
struct Reports {
    explain: bool,
    time: bool,
    compare: bool,
    dry_run: bool,
}

/// The settings of one call.
#[pyclass(frozen, module = "matwalk._native")]
pub struct Control {
    pub options: Options,
    threads: usize,
    progress: Option<Py<PyAny>>,
    watch: Arc<Watch>,
}

#[pymethods]
impl Control {
    #[new]
    fn new(keywords: &Bound<'_, PyDict>) -> Result<Self> {
        let (mut options, mut reports) = (Options::new(), Reports::default());
        let (mut threads, mut progress) = (0, None);
        for keyword in Keyword::all(keywords) {
            match &*keyword.name {
                "mod" => options = options.modulo(keyword.integer()?),
                "method" => options = options.method(keyword.parsed()?),
                "verify" => options = options.verify(keyword.flag()?),
                "compare" => reports.compare = keyword.flag()?,
                "max_memory" => options = options.max_memory(keyword.size()? as u64),
                "max_time" => options = options.max_time(duration(&keyword)?),
                "explain" => reports.explain = keyword.flag()?,
                "time" => reports.time = keyword.flag()?,
                "dry_run" => reports.dry_run = keyword.flag()?,
                "threads" => threads = thread_count(&keyword)?,
                "progress" => progress = Some(keyword.value.unbind()),
                _ => return Err(keyword.unknown()),
            }
        }
        let (watch, is_shown) = (Arc::new(Watch::default()), progress.is_some());
        let shared = Arc::clone(&watch);
        options = options.compare(reports.compare).on_progress(move |stage, share| {
            if is_shown && let Ok(mut news) = shared.news.try_lock() {
                *news = Some((stage.to_owned(), share));
            }
            shared.go_on()
        });
        if reports.explain || reports.time || reports.compare || reports.dry_run {
            let shared = Arc::clone(&watch);
            options = options.observe(move |event| shared.hear(event, reports));
        }
        Ok(Self { options, threads, progress, watch })
    }

    /// Refuses memory of Python's own that is past the limit.
    fn admit_memory(&self, bytes: u64, what: &str) -> Result<()> {
        Ok(self.options.admit_memory(bytes, what)?)
    }
}

fn duration(keyword: &Keyword<'_>) -> Result<Duration> {
    match keyword.value.extract::<f64>() {
        Ok(seconds) if seconds >= 0.0 && !keyword.value.is_instance_of::<PyBool>() => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err(keyword.unfit("a number of seconds, 0 or more")),
    }
}

fn thread_count(keyword: &Keyword<'_>) -> Result<usize> {
    match keyword.size()? {
        count @ 1..=MAX_THREADS => Ok(count),
        _ => Err(keyword.unfit(&format!("from 1 to {MAX_THREADS}"))),
    }
}

impl Watch {
    fn go_on(&self) -> ControlFlow<()> {
        if self.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn hear(&self, event: Event<'_>, reports: Reports) -> ControlFlow<()> {
        let note = match event {
            Event::Planned(plan) if reports.explain => Some(plan.to_string()),
            Event::Verified(what) if reports.explain => Some(format!("verified: {what}")),
            Event::Compared(times) => Some(times.to_string()),
            Event::Timed(phase, time) if reports.time => {
                Some(format!("{phase}: {:.3} ms", time.as_secs_f64() * 1e3))
            }
            _ => None,
        };
        lock(&self.notes).extend(note);
        if let Event::Planned(plan) = event
            && reports.dry_run
        {
            self.plan.get_or_init(|| plan.clone());
            return ControlFlow::Break(());
        }
        self.go_on()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the work sends to the calling thread.
enum Message<T> {
    Text(Vec<u8>),
    Done(matwalk::Result<T>),
}

/// Sends text to the calling thread. Once that has stopped listening, writing fails.
struct Pipe<'a, T>(&'a SyncSender<Message<T>>);

impl<T> Write for Pipe<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        self.0.send(Message::Text(piece.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Control {
    /// Runs `work` on other threads. After an exception here it is cancelled, and ends on its own.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Options) -> matwalk::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.attend(py, None, |options, _| work(options))
    }

    /// Runs `write` in the same way, and calls `sink` with the bytes as they are written.
    pub fn write(
        &self,
        sink: &Bound<'_, PyAny>,
        write: impl FnOnce(Options, &mut dyn Write) -> matwalk::Result<()> + Send + 'static,
    ) -> Result<()> {
        self.attend(sink.py(), Some(sink), |options, pipe| {
            let mut out = BufWriter::with_capacity(PIECE_BYTES, pipe);
            write(options, &mut out)?;
            Ok(out.flush()?)
        })
    }

    /// Tells a loop of this module's own whether the call has been cancelled.
    pub fn cancellation(&self) -> impl Fn() -> bool + Send + 'static + use<> {
        let watch = Arc::clone(&self.watch);
        move || watch.go_on().is_break()
    }

    /// Gives the caller's function the latest progress, and prints the notes.
    pub fn report(&self, py: Python<'_>) -> PyResult<()> {
        let notes = std::mem::take(&mut *lock(&self.watch.notes));
        for note in notes {
            py.import("matwalk._errors")?.call_method1("note", (note,))?;
        }
        let Some(show) = &self.progress else { return Ok(()) };
        let news = lock(&self.watch.news).take();
        news.map_or(Ok(()), |news| show.call1(py, news).map(drop))
    }

    fn attend<T: Send + 'static>(
        &self,
        py: Python<'_>,
        sink: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(Options, Pipe<'_, T>) -> matwalk::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (pool, options) = (Pool::borrow(py, self.threads)?, self.options.clone());
        let (sender, mut receiver) = mpsc::sync_channel(1);
        pool.threads.spawn(move || {
            // A panic leaves nothing to send, and after an interruption nobody is listening.
            if let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| work(options, Pipe(&sender)))) {
                sender.send(Message::Done(outcome)).ok();
            }
        });
        let outcome = loop {
            let waiting = &mut receiver;
            let passed_on = match (py.detach(move || waiting.recv_timeout(WAKE_EVERY)), sink) {
                (Ok(Message::Done(outcome)), _) => break outcome,
                (Ok(Message::Text(text)), Some(sink)) => {
                    sink.call1((PyBytes::new(py, &text),)).map(drop)
                }
                (Err(RecvTimeoutError::Disconnected), _) => return Err(internal_fault()),
                _ => Ok(()),
            };
            let attended =
                passed_on.and_then(|()| py.check_signals()).and_then(|()| self.report(py));
            attended.inspect_err(|_| self.watch.is_cancelled.store(true, Relaxed))?;
        };
        pool.give_back(py);
        self.report(py)?;
        outcome.map_err(|error| Raised::with_plan(&error, self.watch.plan.get().or(error.plan())))
    }
}
