//! The time and memory that a piece of work should take.

use super::rates::rates;
use super::threads;
use std::ops::Add;

/// The sizes of a machine word and of a byte, for use in estimates.
pub(crate) const WORD_BITS: f64 = u64::BITS as f64;
pub(crate) const WORD_BYTES: f64 = size_of::<u64>() as f64;
pub(crate) const BYTE_BITS: f64 = u8::BITS as f64;

/// The mean length of a polynomial's coefficients, or of a power's entries, as a share of the longest.
pub(crate) const MEAN_LENGTH: f64 = 0.7;

/// What each thread past the first adds, as a share of the first one's speed.
const THREAD_GAIN: f64 = 0.85;

/// Seconds on the clock, and bytes at the peak.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) bytes: f64,
}

impl Cost {
    /// Work that no limit allows.
    pub(crate) const ENDLESS: Self = Self { seconds: f64::INFINITY, bytes: 0.0 };

    /// Work on one thread. An estimate that has overflowed counts as endless.
    pub(crate) fn serial(seconds: f64, bytes: f64) -> Self {
        let endless = |value: f64| if value.is_nan() { f64::INFINITY } else { value };
        Self { seconds: endless(seconds), bytes: endless(bytes) }
    }

    /// Work that takes `seconds` on one thread, and that at most `tasks` threads can share.
    pub(crate) fn shared(seconds: f64, tasks: f64, bytes: f64) -> Self {
        let wake = rates().thread_wake;
        if seconds <= wake {
            return Self::serial(seconds, bytes);
        }
        let threads = tasks.min(threads::usable() as f64).max(1.0);
        let speed = 1.0 + THREAD_GAIN * (threads - 1.0);
        let spread = Self::serial(seconds / speed, bytes);
        Self { seconds: spread.seconds.max(wake), ..spread }
    }

    /// The same work, so many times in a row.
    pub(crate) fn repeated(self, times: f64) -> Self {
        Self::serial(times * self.seconds, self.bytes)
    }

    /// This work and another, both of which hold their memory until the end.
    pub(crate) fn beside(self, other: Self) -> Self {
        Self { seconds: self.seconds + other.seconds, bytes: self.bytes + other.bytes }
    }

    /// The same work, while so many more bytes are held.
    pub(crate) fn holding(self, bytes: f64) -> Self {
        Self::serial(self.seconds, self.bytes + bytes)
    }
}

/// One phase after another.
impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { seconds: self.seconds + other.seconds, bytes: self.bytes.max(other.bytes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_count_only_as_far_as_the_work_and_the_machine_allow() {
        let cores = std::thread::available_parallelism().unwrap().get();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores + 6).build().unwrap();
        pool.install(|| {
            assert_eq!(Cost::shared(10.0, 1.0, 0.0).seconds, 10.0);
            assert!(Cost::shared(10.0, 2.0, 0.0).seconds >= 5.0);
            assert!(Cost::shared(10.0, 1e9, 0.0).seconds >= 10.0 / cores as f64);
        });
    }
}
