//! Counting by carrying every state's count across the board, with no matrix.
//!
//! A step changes how many moves a cell has only at the cell swept and its targets. States that
//! differ in that at any other cell share no successor, so they are kept in separate shards. Each
//! shard is stepped by itself, in a table that fits the cache, and freed before the next. So only
//! one generation of states is ever in memory. (Jensen splits his polygon counts in this way.)

use super::frontier::{CellStep, State, StateBatch};
use super::state_table::StateTable;
use crate::Result;
use crate::machine::{heartbeat, threads};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

const STATES_PER_SHARD: usize = 1 << 12;
const MOST_SHARDS: usize = 1 << 12;
/// Equal blocks let the allocator reuse all that is freed.
const STATES_PER_BLOCK: usize = 256;

/// States and their counts, in blocks.
type Shard<T> = Vec<Vec<(State, T)>>;

/// The tours of each length. `watch` is told the cells swept and the states held, and may stop it.
pub(super) fn count<T: Clone + Send + Sync + From<u8>>(
    width: usize,
    lengths: RangeInclusive<usize>,
    open: bool,
    add: impl Fn(&mut T, &T) + Sync,
    watch: impl Fn(usize, usize) -> Result<()>,
) -> Result<Vec<T>> {
    let step_at = |cell: usize| {
        let left =
            [lengths.start(), lengths.end()].map(|length| length.saturating_sub(cell / width));
        CellStep::new(width, cell % width, left)
    };
    let (mut shards, mut tours) = (vec![vec![vec![(State::start(open), T::from(1))]]], Vec::new());
    for cell in 0..width * lengths.end() {
        let states = shards.iter().flatten().map(Vec::len).sum::<usize>();
        watch(cell, states)?;
        let next = step_at(cell + 1);
        let fan = (states / STATES_PER_SHARD).next_power_of_two().min(MOST_SHARDS);
        shards = advance(shards, &step_at(cell), &next, fan, &add);
        if (cell + 1) % width == 0 && lengths.contains(&((cell + 1) / width)) {
            let mut sum = T::from(0);
            let shard = shards[next.family(State::TOUR) as usize % fan].iter().flatten();
            shard.filter(|entry| entry.0 == State::TOUR).for_each(|entry| add(&mut sum, &entry.1));
            tours.push(sum);
        }
    }
    Ok(tours)
}

/// Takes one step, and deals the new states into `fan` shards for the `next`.
fn advance<T: Clone + Send>(
    shards: Vec<Shard<T>>,
    step: &CellStep,
    next: &CellStep,
    fan: usize,
    add: &(impl Fn(&mut T, &T) + Sync),
) -> Vec<Shard<T>> {
    let workers = rayon::current_num_threads().min(shards.len());
    let waiting = Mutex::new(shards);
    let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let work = |_| {
        let (mut dealt, mut table) = (vec![Shard::new(); fan], StateTable::default());
        let (mut counts, mut batch) = (Vec::<T>::new(), StateBatch::default());
        while let Some(shard) = take() {
            table.reset(3 * shard.iter().map(Vec::len).sum::<usize>());
            for block in shard {
                heartbeat::beat();
                step.expand(block.iter().map(|entry| entry.0), &mut batch);
                for (&source, &successor) in batch.sources.iter().zip(&batch.states) {
                    let count = &block[source as usize].1;
                    match counts.get_mut(table.number(successor)) {
                        Some(sum) => add(sum, count),
                        None => counts.push(count.clone()),
                    }
                }
            }
            for (&state, count) in table.states().iter().zip(counts.drain(..)) {
                if let Some(state) = step.settle(state) {
                    push(&mut dealt[next.family(state) as usize & (fan - 1)], (state, count));
                }
            }
        }
        dealt
    };
    let merge = |mut all: Vec<Shard<T>>, more: Vec<Shard<T>>| {
        all.iter_mut().zip(more).for_each(|(shard, blocks)| shard.extend(blocks));
        all
    };
    threads::map(true, workers, work).into_iter().reduce(merge).unwrap_or_default()
}

#[inline]
fn push<T>(shard: &mut Shard<T>, entry: (State, T)) {
    if shard.last().is_none_or(|block| block.len() == STATES_PER_BLOCK) {
        shard.push(Vec::with_capacity(STATES_PER_BLOCK));
    }
    shard.last_mut().expect("there is a block").push(entry);
}
