//! Everything that goes to stderr: notes, timings and the progress bar.

use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

const QUIET_SPELL: Duration = Duration::from_secs(1);
const BAR_STEPS: f64 = 1e6;

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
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
    let mut shown = bar();
    let bar = shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        ProgressBar::new(BAR_STEPS as u64).with_style(style.expect("the template is valid"))
    });
    bar.set_position((share * BAR_STEPS) as u64);
    if bar.message() != stage {
        bar.set_message(stage.to_owned());
        bar.reset_eta();
    }
}

pub fn clear_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}
