//! Everything that goes to stderr: notes, timings and the progress bar.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

const QUIET_SPELL: Duration = Duration::from_secs(1);
const BAR_STEPS: f64 = 1e6;

/// A stage that falls back by this share has started again.
const RESTART_SHARE: f64 = 0.5;

static SHOWN: Mutex<Option<ShownStage>> = Mutex::new(None);

/// The stage that has a bar.
struct ShownStage {
    bar: ProgressBar,
    /// When it was first seen, and how far it had come then.
    first: (Instant, f64),
    furthest: f64,
}

fn shown() -> MutexGuard<'static, Option<ShownStage>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes a line to stderr. A closed stderr is no reason to lose the answer.
pub fn note(line: impl Display) {
    clear_progress();
    writeln!(io::stderr(), "{line}").ok();
}

pub fn note_time(phase: &str, time: Duration) {
    note(format_args!("{phase}: {:.3} ms", time.as_secs_f64() * 1e3));
}

/// Shows a bar with the time left, on a terminal, once work has lasted about a second.
pub fn progress(stage: &str, share: f64) {
    static BEGAN: OnceLock<Option<Instant>> = OnceLock::new();
    let began = BEGAN.get_or_init(|| io::stderr().is_terminal().then(Instant::now));
    if began.is_none_or(|began| began.elapsed() < QUIET_SPELL) {
        return;
    }
    let mut shown = shown();
    // A name can come again for the next answer, and threads report a little out of order.
    shown.take_if(|shown| shown.bar.prefix() != stage || share < shown.furthest - RESTART_SHARE);
    let ShownStage { bar, first, furthest } = shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%{msg}");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_prefix(stage.to_owned());
        let bar = bar.with_style(style.expect("the template is valid"));
        ShownStage { bar, first: (Instant::now(), share), furthest: 0.0 }
    });
    *furthest = furthest.max(share);
    bar.set_position((*furthest * BAR_STEPS) as u64);
    if let Some(left) = time_left(first.0.elapsed(), first.1, *furthest) {
        bar.set_message(format!(", {} left", HumanDuration(left)));
    }
}

/// The time that a stage still needs, if it went from one share to another in `elapsed`.
fn time_left(elapsed: Duration, from: f64, to: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - to) / (to - from)).ok()
}

/// Dropping an unfinished bar wipes it.
pub fn clear_progress() {
    shown().take();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_counts_only_the_work_that_was_watched() {
        let seconds = Duration::from_secs;
        assert_eq!(time_left(seconds(2), 0.25, 0.5), Some(seconds(4)));
        assert_eq!(time_left(seconds(2), 0.25, 0.25), None);
    }
}
