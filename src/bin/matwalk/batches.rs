//! Answers a long stream of graphs on several threads, in the order of the input.
//!
//! The work goes in rounds. In a round, the threads take turns to read a batch of graphs, and each
//! answers its own batch into a buffer. A thread gives up its batch at the first graph that is slow,
//! has a warning or fails. The calling thread then writes the buffers in order, and answers what was
//! given up in the ordinary way. So limits, messages and errors are those of one graph at a time.

use matwalk::{Graph, Reading, Readings, Result};
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The size of a batch and of a round, in vertices and arcs.
const BATCH_SIZE: usize = 1 << 15;
const ROUND_SIZE: usize = 1 << 20;

/// Even a graph with one vertex takes as much memory as this many arcs.
const OVERHEAD_OF_A_GRAPH: usize = 128;

/// A batch is given up once its answers take this many bytes.
const MOST_BUFFERED_BYTES: usize = 1 << 18;

/// Only one thread can read at a time, so further threads would only wait.
const MOST_THREADS: usize = 4;

/// Writes one graph's answer, or fails if that would take long.
type QuickAnswer<'a> = dyn Fn(&Graph, &mut dyn Write) -> Result<()> + Sync + 'a;

/// Writes the answer for every graph, by `quick_answer` where that works and otherwise by `answer`.
pub fn answer_all(
    readings: Readings,
    quick_answer: &QuickAnswer<'_>,
    mut answer: impl FnMut(Reading, &mut dyn Write) -> Result<()>,
    out: &mut dyn Write,
) -> Result<()> {
    let feed = Mutex::new(Feed { readings, has_ended: false, batches: 0, left_in_round: 0 });
    while !lock(&feed).has_ended {
        for batch in round(&feed, quick_answer) {
            out.write_all(&batch.answers)?;
            for reading in batch.unanswered {
                answer(reading?, out)?;
            }
        }
    }
    Ok(())
}

/// The batches of the next round, in order.
fn round(feed: &Mutex<Feed>, quick_answer: &QuickAnswer<'_>) -> Vec<Batch> {
    lock(feed).left_in_round = ROUND_SIZE;
    let finished = Mutex::new(Vec::new());
    let work = || {
        for mut batch in std::iter::from_fn(|| lock(feed).next_batch()) {
            batch.answer(quick_answer);
            lock(&finished).push(batch);
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(MOST_THREADS) {
            scope.spawn(|_| work());
        }
        work();
    });
    let mut batches = std::mem::take(&mut *lock(&finished));
    batches.sort_by_key(|batch| batch.number);
    batches
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The graphs that no thread has taken yet.
struct Feed {
    readings: Readings,
    /// Whether the input has run out, or has given an error.
    has_ended: bool,
    /// How many batches have been handed out.
    batches: usize,
    left_in_round: usize,
}

impl Feed {
    fn next_batch(&mut self) -> Option<Batch> {
        if self.has_ended || self.left_in_round == 0 {
            return None;
        }
        let mut unanswered = Vec::with_capacity(BATCH_SIZE / OVERHEAD_OF_A_GRAPH);
        let mut size = 0;
        while size < BATCH_SIZE && !self.has_ended {
            let next = self.readings.next();
            match &next {
                Some(Ok(reading)) => size += size_of_graph(reading.graph()),
                Some(Err(_)) | None => self.has_ended = true,
            }
            unanswered.extend(next);
        }
        self.left_in_round = self.left_in_round.saturating_sub(size);
        self.batches += 1;
        Some(Batch { number: self.batches, answers: Vec::new(), unanswered })
    }
}

fn size_of_graph(graph: &Graph) -> usize {
    OVERHEAD_OF_A_GRAPH + graph.vertex_count() + graph.arc_count()
}

/// Consecutive graphs: the answers for the first of them, and then the others.
struct Batch {
    number: usize,
    answers: Vec<u8>,
    unanswered: Vec<Result<Reading>>,
}

impl Batch {
    fn answer(&mut self, quick_answer: &QuickAnswer<'_>) {
        let mut answered = 0;
        while let Some(Ok(reading)) = self.unanswered.get(answered) {
            let length = self.answers.len();
            let may_try = reading.warnings().is_empty() && length < MOST_BUFFERED_BYTES;
            if !may_try || quick_answer(reading.graph(), &mut self.answers).is_err() {
                self.answers.truncate(length);
                break;
            }
            answered += 1;
        }
        self.unanswered.drain(..answered);
    }
}
