//! One budget of time and memory, which every phase of a call draws on.
//!
//! Work is refused by its estimate, before it starts. Since an estimate can be wrong, the budget also
//! watches the work as it reports its progress, and stops it once it has clearly outrun a limit.

use crate::machine::call::Call;
use crate::machine::cost::Cost;
use crate::machine::heartbeat::Interrupted;
use crate::machine::{memory, sort};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The time limit, unless the caller sets one.
const A_DAY: Duration = Duration::from_secs(86_400);

/// Estimates are rough, so work that was admitted may take this many times its limit, and a moment more.
const OVERTIME_FACTOR: f64 = 1.5;
const OVERTIME_GRACE: Duration = Duration::from_millis(200);

/// How often the watch looks at the time and the memory.
const WATCH_EVERY: Duration = Duration::from_millis(20);

/// An estimate of memory counts as wrong once the call holds twice that and this much.
const MEMORY_GRACE: u64 = 64 << 20;

/// What the next phase may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) seconds: f64,
    /// `None` stands for whatever the system has free.
    pub(crate) bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(None, None, Duration::ZERO)
    }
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
        // Asking the system would cost a small question a tenth of its time.
        const ALWAYS_FREE: f64 = 16e6;
        (self.bytes.is_none() && bytes <= ALWAYS_FREE) || bytes <= self.memory() as f64
    }

    pub(crate) fn allow(self, cost: Cost) -> bool {
        cost.seconds <= self.seconds && self.allow_bytes(cost.bytes)
    }

    /// The quickest of some ways that is within the limits, or else the quickest of all. Of equals,
    /// the first wins.
    ///
    /// Every choice of an algorithm, a search or a check is made here.
    pub(crate) fn cheapest<T>(
        self,
        ways: impl IntoIterator<Item = T>,
        cost: impl Fn(&T) -> Cost,
    ) -> Option<T> {
        // In this order, the system is not asked for its free memory on behalf of a way that loses anyhow.
        let mut ways = Vec::from_iter(ways);
        sort::stable_by(&mut ways, |a, b| cost(a).seconds.total_cmp(&cost(b).seconds));
        let allowed = ways.iter().position(|way| self.allow(cost(way)));
        ways.into_iter().nth(allowed.unwrap_or(0))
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
    pub(crate) call: Arc<Call>,
}

impl Budget {
    pub(crate) fn new(began: Instant) -> Self {
        Self {
            began,
            waited: AtomicU64::new(0),
            next_look: AtomicU64::new(WATCH_EVERY.as_nanos() as u64),
            planned_bytes: AtomicU64::new(0),
            call: Arc::default(),
        }
    }

    /// When the call would have begun, had it never waited.
    pub(crate) fn began(&self) -> Instant {
        self.began + Duration::from_nanos(self.waited.load(Relaxed))
    }

    pub(crate) fn spent(&self) -> Duration {
        self.began().elapsed()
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
        head_start: Duration,
        max_time: Option<Duration>,
        max_memory: Option<u64>,
    ) -> Result<(), Interrupted> {
        let spent = self.spent();
        if (spent.as_nanos() as u64) < self.next_look.load(Relaxed) {
            return Ok(());
        }
        let is_overrun = |limit: &Duration| {
            spent.saturating_sub(head_start + OVERTIME_GRACE).div_f64(OVERTIME_FACTOR) > *limit
        };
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
        let held = self.call.held_bytes();
        if held.saturating_sub(MEMORY_GRACE) / 2 <= self.planned_bytes.load(Relaxed) {
            return Ok(());
        }
        let limit = max_memory.unwrap_or_else(|| held + memory::available());
        if DOUBLING_FACTOR * held > limit { Err(Interrupted::OutOfMemory(limit)) } else { Ok(()) }
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.call.end();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::buffer::Buffer;
    use crate::machine::heartbeat::Heartbeat;

    #[test]
    fn work_is_stopped_only_well_past_its_time_limit() {
        let seconds = Duration::from_secs;
        let after = |spent| {
            let mut budget = Budget::new(Instant::now());
            budget.began -= seconds(spent);
            budget
        };
        assert_eq!(after(25).watch(Duration::ZERO, Some(seconds(20)), None), Ok(()));
        assert_eq!(
            after(31).watch(Duration::ZERO, Some(seconds(20)), None),
            Err(Interrupted::OutOfTime(seconds(20)))
        );
        assert_eq!(after(31).watch(Duration::ZERO, None, None), Ok(()));
    }

    #[test]
    fn work_that_outgrows_its_estimate_is_stopped_for_its_own_memory_alone() {
        let (budget, limit) = (Budget::new(Instant::now()), 200 << 20);
        let elsewhere = Buffer::<f64>::zeroed(100 << 17);
        assert_eq!(budget.watch_memory(Some(limit)), Ok(()));
        let mut own = Buffer::default();
        let mut grow = || own = elsewhere.clone();
        Heartbeat::run(Arc::clone(&budget.call), None, ("", 0.0), &mut grow).unwrap();
        assert_eq!(budget.watch_memory(Some(limit)), Err(Interrupted::OutOfMemory(limit)));
        budget.expect(1e12);
        assert_eq!(budget.watch_memory(Some(limit)), Ok(()));
        drop(own);
        assert_eq!(budget.call.held_bytes(), 0);
    }
}
