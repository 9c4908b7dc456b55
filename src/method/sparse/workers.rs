//! Sharing many small tasks among threads, each of which has a large workspace of its own.

use crate::machine::sort;
use crate::machine::threads;
use crate::matrix::sparse::scalars::Stop;
use crate::progress::Progress;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// A task adds about this many words, which takes a fraction of a millisecond.
pub(super) const TASK_WORK: f64 = 6e4;

/// Each thread's tasks in one wave, whose results are held until they are handed over.
const TASKS_PER_WAVE: usize = 8;

/// What a task does with its workspace and its items. It reports on its own part of the work.
type Work<'a, W, T> = dyn Fn(&mut W, Range<usize>, Progress<'_>) -> Result<T, Stop> + Sync + 'a;

/// How many items there are, and about how many words they add in all.
pub(super) type Load = (usize, f64);

/// Items, cut into tasks.
#[derive(Clone, Copy)]
struct Tasks {
    items: usize,
    items_each: usize,
}

impl Tasks {
    fn of((items, work): Load) -> Self {
        let items_each = (TASK_WORK * items as f64 / work) as usize;
        Self { items, items_each: items_each.clamp(1, items.max(1)) }
    }

    fn len(self) -> usize {
        self.items.div_ceil(self.items_each)
    }

    fn items(self, task: usize) -> Range<usize> {
        task * self.items_each..self.items.min((task + 1) * self.items_each)
    }
}

pub(super) struct Workers<'a, W> {
    /// The workspaces that are not in use. They are made as threads need them.
    idle: Mutex<Vec<W>>,
    make: &'a (dyn Fn() -> W + Sync),
}

impl<'a, W: Send> Workers<'a, W> {
    pub(super) fn new(make: &'a (dyn Fn() -> W + Sync)) -> Self {
        Self { idle: Mutex::default(), make }
    }

    /// Work that fails may leave its workspace in any state, so that one is not used again.
    pub(super) fn with_workspace<T>(
        &self,
        work: impl FnOnce(&mut W) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut workspace = spare.unwrap_or_else(self.make);
        let result = work(&mut workspace)?;
        idle().push(workspace);
        Ok(result)
    }

    /// Does all the work, and gives each task's result, in order.
    pub(super) fn collect<T: Send>(
        &self,
        load: Load,
        progress: Progress<'_>,
        work: &Work<'_, W, T>,
    ) -> Result<Vec<T>, Stop> {
        let tasks = Tasks::of(load);
        self.wave(tasks, 0..tasks.len(), progress, work)
    }

    /// Does all the work, and gives up the workspaces.
    pub(super) fn into_workspaces(
        self,
        load: Load,
        progress: Progress<'_>,
        work: &Work<'_, W, ()>,
    ) -> Result<Vec<W>, Stop> {
        self.collect(load, progress, work)?;
        Ok(self.idle.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Hands each task's result to `take`, in order, while other threads go on with the next tasks.
    pub(super) fn stream<T: Send>(
        &self,
        load: Load,
        progress: Progress<'_>,
        work: &Work<'_, W, T>,
        take: &mut dyn FnMut(T) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (tasks, width) = (Tasks::of(load), TASKS_PER_WAVE * threads::usable());
        let wave = |first| self.wave(tasks, first..tasks.len().min(first + width), progress, work);
        let mut results = wave(0)?;
        for first in (width..tasks.len()).step_by(width) {
            let (mut finished, mut taken, mut next) = (results.into_iter(), Ok(()), Ok(Vec::new()));
            threads::alongside(&mut || next = wave(first), &mut || {
                taken = finished.try_for_each(&mut *take);
            });
            results = taken.and(next)?;
        }
        results.into_iter().try_for_each(take)
    }

    fn wave<T: Send>(
        &self,
        tasks: Tasks,
        wave: Range<usize>,
        progress: Progress<'_>,
        work: &Work<'_, W, T>,
    ) -> Result<Vec<T>, Stop> {
        let (next, share) = (AtomicUsize::new(wave.start), 1.0 / tasks.len() as f64);
        let run = |task: usize| {
            let part = progress.part(task as f64 * share, share);
            part.report(0.0)?;
            self.with_workspace(|workspace| work(workspace, tasks.items(task), part))
        };
        let worker = |_| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let results =
                taken.take_while(|task| *task < wave.end).map(|task| Ok((task, run(task)?)));
            results.collect::<Result<Vec<_>, Stop>>().inspect_err(|_| next.store(wave.end, Relaxed))
        };
        let mut results = Vec::with_capacity(wave.len());
        for part in threads::map(true, threads::usable().min(wave.len()), worker) {
            results.extend(part?);
        }
        sort::stable_by_key(&mut results, |result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
    }
}
