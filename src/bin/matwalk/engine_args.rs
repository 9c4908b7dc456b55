//! The options that every counting command takes.

use crate::console;
use crate::values::{parse_duration, parse_size};
use clap::Args;
use matwalk::num_bigint::BigInt;
use matwalk::{Event, Method, Options, parse_integer};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ops::ControlFlow, time::Duration, time::Instant};

#[derive(Args, Debug)]
#[command(next_help_heading = "Computing")]
pub struct EngineArgs {
    /// Give answers modulo M, which may be any positive integer
    #[arg(long = "mod", value_name = "M", value_parser = parse_integer, allow_hyphen_values = true)]
    modulus: Option<BigInt>,
    /// How to compute: auto, dp, squaring or recurrence
    #[arg(long, default_value = "auto")]
    method: Method,
    /// Answer by every method, and show their times side by side
    #[arg(long, conflicts_with_all = ["method", "dry_run"])]
    compare: bool,
    /// Recompute by another route, and check the digits as printed
    #[arg(long)]
    verify: bool,
    /// Say how the input was read, the reductions, the method and the estimated cost
    #[arg(long)]
    explain: bool,
    /// Explain what would be done, and stop before the work
    #[arg(long)]
    dry_run: bool,
    /// Say how long each phase took
    #[arg(long)]
    time: bool,
    /// Refuse work that needs more memory, such as 500M or 4GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// Refuse work estimated to take longer, such as 90s, 10m or 2h [default: a day]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    max_time: Option<Duration>,
    /// When the work on the current graph began. Reading it and answering share the limit on time.
    #[arg(skip = Mutex::new(Instant::now()))]
    began: Mutex<Instant>,
}

impl EngineArgs {
    pub fn explains(&self) -> bool {
        self.explain || self.dry_run
    }

    /// Whether each answer comes with a plan, timings or a confirmation on stderr.
    pub fn writes_notes(&self) -> bool {
        self.explains() || self.time || self.verify || self.compare
    }

    fn clock(&self) -> MutexGuard<'_, Instant> {
        self.began.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts the limit on time afresh, for the next graph of a stream.
    pub fn restart(&self) {
        *self.clock() = Instant::now();
    }

    /// Runs a phase that lies outside the library, for `--time`.
    pub fn timed<T>(&self, phase: &str, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = work();
        self.note_time(phase, began.elapsed());
        outcome
    }

    pub fn note_time(&self, phase: &str, time: Duration) {
        if self.time {
            console::note_time(phase, time);
        }
    }

    /// These flags for the library. A dry run cancels the work once it is planned.
    pub fn options(&self) -> Options {
        self.options_stopping_over(f64::NEG_INFINITY)
    }

    /// The same for a stage whose result is needed to plan the next. A dry run lets a quick one run.
    pub fn options_for_a_first_stage(&self) -> Options {
        const QUICK_SECONDS: f64 = 2.0;
        self.options_stopping_over(QUICK_SECONDS)
    }

    /// The options for one of many small questions that are answered side by side. They refuse any
    /// work that is not small, and report nothing.
    pub fn options_for_quick_work(&self) -> Options {
        const MOST_BYTES: u64 = 8 << 20;
        const MOST_TIME: Duration = Duration::from_millis(5);
        self.options_without_limits()
            .max_memory(self.max_memory.map_or(MOST_BYTES, |bytes| bytes.min(MOST_BYTES)))
            .max_time(self.max_time.map_or(MOST_TIME, |time| time.min(MOST_TIME)))
    }

    fn options_without_limits(&self) -> Options {
        let options = Options::new().method(self.method).verify(self.verify).compare(self.compare);
        match &self.modulus {
            Some(modulus) => options.modulo(modulus.clone()),
            None => options,
        }
    }

    fn options_stopping_over(&self, seconds: f64) -> Options {
        let (explain, dry_run, time) = (self.explains(), self.dry_run, self.time);
        let mut options = self.options_without_limits();
        if let Some(bytes) = self.max_memory {
            options = options.max_memory(bytes);
        }
        if let Some(duration) = self.max_time {
            options = options.max_time(duration).since(*self.clock());
        }
        options = options.on_progress(|stage, share| {
            console::progress(stage, share);
            ControlFlow::Continue(())
        });
        if !self.writes_notes() {
            return options;
        }
        options.observe(move |event| {
            match event {
                Event::Planned(plan) if explain => console::note(plan),
                Event::Timed(phase, duration) if time => console::note_time(phase, duration),
                Event::Compared(times) => console::note(times),
                Event::Verified(what) => console::note(format_args!("verified: {what}")),
                _ => {}
            }
            match event {
                Event::Planned(plan) if dry_run && plan.seconds() > seconds => {
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            }
        })
    }
}
