//! Every walk in order, by a depth-first search that enters no dead end.

use super::automaton::{Automaton, Front};
use super::{Span, Walk};
use crate::graph::numbering::Numbering;
use crate::machine::heartbeat::pulse_at;
use crate::matrix::limits::admit_bytes;
use crate::{Context, Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;

/// The walks of a question, in order. See [`Walks::list`](crate::Walks::list).
pub struct WalkList {
    search: Search,
    /// Whether the weights are numbers of parallel arcs.
    has_copies: bool,
    /// How often the current walk is still to come.
    copies: BigInt,
}

impl WalkList {
    pub(super) fn new(search: Search) -> Self {
        let has_copies = search.automaton.denominator.is_one() && !search.automaton.has_negatives();
        Self { search, has_copies, copies: BigInt::zero() }
    }

    pub(super) fn has_copies(&self) -> bool {
        self.has_copies
    }

    /// The next walk, unless there is none or `search_on` says to give up the search for it.
    pub(super) fn advance(
        &mut self,
        search_on: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Option<Walk>> {
        if !self.copies.is_positive() {
            let Some(weight) = self.search.advance(search_on)? else { return Ok(None) };
            self.copies = if self.has_copies { weight } else { BigInt::one() };
        }
        self.copies -= 1;
        Ok(Some(self.search.walk()))
    }

    /// Up to `count` more walks. The search for them keeps to the limits of `options`, and can be cancelled.
    pub fn next_batch(&mut self, count: usize, options: &crate::Options) -> Result<Vec<Walk>> {
        let context = Context::new(options);
        let progress = crate::progress::Progress::unmeasured(&context, "listing");
        let next = || self.advance(&mut || Ok(progress.report(0.0)?)).transpose();
        std::iter::from_fn(next).take(count).collect()
    }
}

impl Iterator for WalkList {
    type Item = Walk;

    fn next(&mut self) -> Option<Walk> {
        self.advance(&mut || Ok(())).expect("nothing stops this search")
    }
}

impl fmt::Debug for WalkList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WalkList").finish_non_exhaustive()
    }
}

/// Which vertices a walk may repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Any,
    None,
    /// The last may be the first.
    Closing,
}

pub(super) struct Search {
    pub(super) automaton: Automaton,
    span: Span,
    repeats: Repeats,
    /// Sets of states. Each is that of the states from which a walk can be finished, after some numbers of symbols.
    live_sets: Vec<Vec<bool>>,
    /// The set for each number of symbols.
    live_at: Vec<u32>,
    symbols: Vec<u32>,
    visited: FxHashSet<u32>,
    /// For each start of the current walk, its front and the least symbol that is still to be tried there.
    stack: Vec<(Front, u32)>,
    /// Whether the walk that ends at the top of the stack has yet to be given.
    is_fresh: bool,
    steps: u32,
}

impl Search {
    pub(super) fn new(
        automaton: Automaton,
        span: Span,
        repeats: Repeats,
        context: &Context,
    ) -> Result<Self> {
        // The sets soon come round again, so each is worked out once.
        let (mut sets, mut earlier) = (Numbering::new(), FxHashMap::default());
        let (mut live_at, mut later) =
            (vec![0; span.most + 1], sets.number(vec![false; automaton.len()]));
        for depth in (0..=span.most).rev() {
            pulse_at(depth);
            let key = (later, depth >= span.least);
            later = match earlier.get(&key) {
                Some(&known) => known,
                None => {
                    admit_bytes(
                        (sets.len() * automaton.len()) as f64,
                        "listing these walks",
                        context,
                    )?;
                    let set = one_symbol_earlier(&automaton, &sets.items()[later], key.1);
                    *earlier.entry(key).or_insert(sets.number(set))
                }
            };
            live_at[depth] = later as u32;
        }
        let (symbols, visited, stack) = Default::default();
        let mut search = Self {
            automaton,
            span,
            repeats,
            live_sets: sets.into_items(),
            live_at,
            symbols,
            visited,
            stack,
            is_fresh: false,
            steps: 0,
        };
        search.restart();
        Ok(search)
    }

    pub(super) fn restart(&mut self) {
        (self.symbols, self.visited) = Default::default();
        (self.stack, self.is_fresh) = (vec![(Automaton::start(), 0)], true);
    }

    pub(super) fn walk(&self) -> Walk {
        Walk::new(self.symbols.clone(), &self.automaton)
    }

    /// Moves to the next walk, and gives its weight over a power of the denominator.
    pub(super) fn advance(
        &mut self,
        search_on: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Option<BigInt>> {
        const STEPS_BETWEEN_REPORTS: u32 = 1 << 14;
        while let Some((front, least)) = self.stack.last_mut() {
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(STEPS_BETWEEN_REPORTS) {
                search_on()?;
            }
            let depth = self.symbols.len();
            if std::mem::take(&mut self.is_fresh) && depth >= self.span.least {
                let weight = self.automaton.ending_of(front);
                if !weight.is_zero() {
                    return Ok(Some(weight));
                }
            }
            let has_closed = self.repeats == Repeats::Closing
                && depth > 1
                && self.symbols[0] == self.symbols[depth - 1];
            let live = self
                .live_at
                .get(depth + 1)
                .filter(|_| !has_closed)
                .map(|&set| &self.live_sets[set as usize]);
            let Some((symbol, next)) =
                live.and_then(|live| self.automaton.next(front, *least, |state| live[state]))
            else {
                self.stack.pop();
                if let Some(symbol) =
                    self.symbols.pop().filter(|_| self.repeats != Repeats::Any && !has_closed)
                {
                    self.visited.remove(&symbol);
                }
                continue;
            };
            *least = symbol + 1;
            let closes = self.repeats == Repeats::Closing && self.symbols.first() == Some(&symbol);
            if self.repeats == Repeats::Any || closes || self.visited.insert(symbol) {
                self.symbols.push(symbol);
                self.stack.push((next, 0));
                self.is_fresh = true;
            }
        }
        Ok(None)
    }

    /// How many symbols the current walk is short of the longest.
    pub(super) fn shortfall(&self) -> usize {
        self.span.most - self.symbols.len()
    }
}

/// The states that lead to one of `later` by a step, or at which a walk ends if it `may_end`.
fn one_symbol_earlier(automaton: &Automaton, later: &[bool], may_end: bool) -> Vec<bool> {
    let is_live = |state| {
        pulse_at(state);
        (may_end && automaton.ending(state).is_some())
            || automaton.steps(state).iter().any(|step| later[step.to as usize])
    };
    (0..automaton.len()).map(is_live).collect()
}

/// A number of symbols that no walk has more than.
pub(super) fn longest(automaton: &Automaton) -> Result<usize> {
    // The states from which some walk ends, and then those from which one ends after more and more symbols.
    let (mut live, mut length) = (vec![false; automaton.len()], 0);
    loop {
        let more = one_symbol_earlier(automaton, &live, true);
        if more == std::mem::replace(&mut live, more.clone()) {
            break;
        }
    }
    loop {
        let fewer = one_symbol_earlier(automaton, &live, false);
        if !fewer[0] {
            return Ok(length);
        }
        if fewer == live {
            return Err(Error::input(
                "there are walks of ever greater lengths, so give the range an end, as in 0..100",
            ));
        }
        (live, length) = (fewer, length + 1);
    }
}
