//! One budget of time and memory, which every phase of a call draws on.
//!
//! Work is refused by its estimate, before it starts. Since an estimate can be wrong, the budget also
//! watches the work as it reports its progress, and stops it once it has clearly outrun a limit.

use crate::machine::cost::Cost;
use crate::machine::memory;
use crate::progress::Interrupted;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The time limit, unless the caller sets one.
const A_DAY: Duration = Duration::from_secs(86_400);

/// Estimates are good to about this factor, so work may take this much longer than its limit.
const OVERTIME_FACTOR: u32 = 3;
const OVERTIME_GRACE: Duration = Duration::from_secs(1);

/// How often the watch asks the system about memory.
const WATCH_EVERY: Duration = Duration::from_millis(20);

/// An estimate of memory counts as wrong once the process has grown by twice that and this much.
const MEMORY_GRACE: u64 = 64 << 20;

/// What the next phase may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) seconds: f64,
    /// `None` stands for whatever the system has free.
    pub(crate) bytes: Option<u64>,
}

impl Limits {
    pub(crate) fn new(
        max_time: Option<Duration>,
        max_memory: Option<u64>,
        spent: Duration,
    ) -> Self {
        /// A phase is always allowed the limit divided by this.
        const LEAST_PART: u32 = 4;
        let limit = max_time.unwrap_or(A_DAY);
        // Earlier phases have already been admitted, so their overtime must not starve a short one.
        let left = limit.saturating_sub(spent).max(limit / LEAST_PART);
        Self { seconds: left.as_secs_f64(), bytes: max_memory }
    }

    pub(crate) fn memory(self) -> u64 {
        self.bytes.unwrap_or_else(memory::available)
    }

    pub(crate) fn allow_bytes(self, bytes: f64) -> bool {
        // Asking the system costs a small question a tenth of its time.
        const ALWAYS_FREE: f64 = 2e6;
        (self.bytes.is_none() && bytes <= ALWAYS_FREE) || bytes <= self.memory() as f64
    }

    pub(crate) fn allow(self, cost: Cost) -> bool {
        cost.seconds <= self.seconds && self.allow_bytes(cost.bytes)
    }
}

/// What one call has used so far.
#[derive(Debug)]
pub(crate) struct Budget {
    began: Instant,
    /// Nanoseconds spent waiting for whoever takes the answer, which do not count.
    waited: AtomicU64,
    /// When to look at memory next, in nanoseconds from the start.
    next_look: AtomicU64,
    /// The most memory that any admitted phase was estimated to need.
    planned_bytes: AtomicU64,
    first_resident: OnceLock<u64>,
}

impl Budget {
    pub(crate) fn new() -> Self {
        Self {
            began: Instant::now(),
            waited: AtomicU64::new(0),
            next_look: AtomicU64::new(WATCH_EVERY.as_nanos() as u64),
            planned_bytes: AtomicU64::new(0),
            first_resident: OnceLock::new(),
        }
    }

    pub(crate) fn spent(&self) -> Duration {
        self.began.elapsed().saturating_sub(Duration::from_nanos(self.waited.load(Relaxed)))
    }

    /// Runs `wait` off the clock.
    pub(crate) fn excluding<T>(&self, wait: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = wait();
        self.waited.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        outcome
    }

    /// Notes the memory that a phase is expected to need.
    pub(crate) fn expect(&self, bytes: f64) {
        self.planned_bytes.fetch_max(bytes as u64, Relaxed);
    }

    /// Stops work that has outrun a limit. The default limit of a day only ever refuses.
    pub(crate) fn watch(
        &self,
        max_time: Option<Duration>,
        max_memory: Option<u64>,
    ) -> Result<(), Interrupted> {
        let spent = self.spent();
        if (spent.as_nanos() as u64) < self.next_look.load(Relaxed) {
            return Ok(());
        }
        let is_overrun =
            |limit: &Duration| spent.saturating_sub(OVERTIME_GRACE) / OVERTIME_FACTOR > *limit;
        if let Some(limit) = max_time.filter(is_overrun) {
            return Err(Interrupted::OutOfTime(limit));
        }
        self.watch_memory(max_memory)?;
        self.next_look.store((spent + WATCH_EVERY).as_nanos() as u64, Relaxed);
        Ok(())
    }

    /// Once the estimate has proved wrong, the work goes on only while its numbers can double again.
    fn watch_memory(&self, max_memory: Option<u64>) -> Result<(), Interrupted> {
        /// While the numbers double, the old ones are held beside the new.
        const DOUBLING_FACTOR: u64 = 3;
        let Some(resident) = memory::resident() else { return Ok(()) };
        let grown = resident.saturating_sub(*self.first_resident.get_or_init(|| resident));
        if grown.saturating_sub(MEMORY_GRACE) / 2 <= self.planned_bytes.load(Relaxed) {
            return Ok(());
        }
        let limit = max_memory.unwrap_or_else(|| grown + memory::available());
        if DOUBLING_FACTOR * grown > limit { Err(Interrupted::OutOfMemory(limit)) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_stopped_only_well_past_its_time_limit() {
        let seconds = Duration::from_secs;
        let after = |spent| Budget { began: Instant::now() - seconds(spent), ..Budget::new() };
        assert_eq!(after(6).watch(Some(seconds(2)), None), Ok(()));
        assert_eq!(after(8).watch(Some(seconds(2)), None), Err(Interrupted::OutOfTime(seconds(2))));
        assert_eq!(after(8).watch(None, None), Ok(()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn work_that_outgrows_its_estimate_is_stopped_before_the_limit() {
        let budget = Budget { first_resident: OnceLock::from(0), ..Budget::new() };
        let held = std::hint::black_box(vec![1u8; 100 << 20]);
        assert_eq!(budget.watch_memory(Some(200 << 20)), Err(Interrupted::OutOfMemory(200 << 20)));
        budget.expect(1e12);
        assert_eq!(budget.watch_memory(Some(200 << 20)), Ok(()));
        drop(held);
    }
}
