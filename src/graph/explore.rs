//! Building a graph from a start state and a rule, by breadth-first search within the limits.

use super::Graph;
use super::numbering::Numbering;
use crate::machine::heartbeat::pulsing;
use crate::matrix::limits::{MAX_ARCS, MAX_VERTICES};
use crate::matrix::sparse::Triplets;
use crate::progress::Progress;
use crate::report::{size, span};
use crate::{Context, Error, Options, Result};
use std::hash::{Hash, Hasher};
use std::time::{Duration, Instant};

/// What a state and an arc cost at the peak, beyond the state itself. This counts the hash table,
/// the room that growing vectors reserve, and the matrix that is made of them.
const BYTES_PER_STATE: f64 = 80.0;
const BYTES_PER_ARC: f64 = 56.0;

/// The limits are checked once in so many states and arcs.
const STEPS_BETWEEN_CHECKS: usize = 64;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(20);

impl Graph {
    /// The graph of every state that can be reached from `start`: a transfer matrix in a few lines.
    ///
    /// `successors` gives the states that one move leads to, and a state given twice is two arcs.
    /// The graph carries its own start and ends, so its [walks](Self::walks) lead from `start` to
    /// the states that `accept` marks. Vertices are numbered from 0 as their states are first met.
    ///
    /// ```
    /// // Strings of 0 and 1 with no three ones in a row. A state is the current run of ones.
    /// let next = |run: &u8| [0, run + 1].into_iter().filter(|run| *run < 3);
    /// let strings = matwalk::Graph::explore(0, next, |_| true)?;
    /// assert_eq!(strings.walks().moves(10).count()?, 504.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// A search that outgrows free memory or 20 million states ends in an error of the kind
    /// [`Limit`](crate::ErrorKind::Limit). [`Self::try_explore`] takes other limits.
    pub fn explore<S: Hash + Eq, I: IntoIterator<Item = S>>(
        start: S,
        mut successors: impl FnMut(&S) -> I,
        mut accept: impl FnMut(&S) -> bool,
    ) -> Result<Self> {
        let successors = |state: &S| successors(state).into_iter().map(Ok);
        Self::try_explore(start, successors, |state| Ok(accept(state)), &Options::new())
    }

    /// The same as [`Self::explore`], for rules that can fail. The first error ends the search.
    ///
    /// The search keeps to the limits of `options`, whose observer can watch it and cancel it.
    ///
    /// ```
    /// use matwalk::{Error, ErrorKind, Graph, Options};
    ///
    /// let options = Options::new().max_memory(1_000_000);
    /// let endless = Graph::try_explore(0u64, |n| [Ok(n + 1)], |_| Ok::<_, Error>(true), &options);
    /// assert_eq!(endless.unwrap_err().kind(), ErrorKind::Limit);
    /// ```
    pub fn try_explore<S, I, E>(
        start: S,
        mut successors: impl FnMut(&S) -> I,
        accept: impl FnMut(&S) -> Result<bool, E>,
        options: &Options,
    ) -> Result<Self, E>
    where
        S: Hash + Eq,
        I: IntoIterator<Item = Result<S, E>>,
        E: From<Error>,
    {
        let context = &Context::new(options);
        let once_each = |state: &S| successors(state).into_iter().map(|next| Ok((next?, 1)));
        let found = Exploration::within(context).run(start, once_each, accept)?;
        let (mut arcs, count) = (Triplets::default(), found.states.len());
        let matrix = context.stoppable("exploring", || {
            pulsing(&found.arcs).for_each(|arc| arcs.push(arc.from as usize, arc.to as usize, 1));
            Ok(arcs.build(count, count))
        })?;
        Ok(Self::from_sparse(matrix).starting_at_zero(found.ends, 1))
    }
}

/// A move from one state to another. The caller chooses what the tag means: a letter, or a number
/// of ways.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) tag: u32,
}

/// All that a search has found. The start is state 0.
pub(crate) struct Explored<S> {
    pub(crate) states: Numbering<S>,
    pub(crate) arcs: Vec<Arc>,
    /// The accepted states, in order.
    pub(crate) ends: Vec<usize>,
}

/// One search, and what it has spent.
pub(crate) struct Exploration<'a> {
    context: &'a Context,
    max_states: usize,
    bytes_per_state: f64,
    began: Instant,
    max_seconds: f64,
    reported: Option<Instant>,
    steps: usize,
    /// How many states have been weighed, and their bytes.
    weighed: usize,
    state_bytes: f64,
}

impl<'a> Exploration<'a> {
    pub(crate) fn within(context: &'a Context) -> Self {
        Self {
            context,
            max_states: MAX_VERTICES,
            bytes_per_state: BYTES_PER_STATE,
            began: Instant::now(),
            max_seconds: context.seconds_limit(),
            reported: None,
            steps: 0,
            weighed: 0,
            state_bytes: 0.0,
        }
    }

    pub(crate) fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Sets aside so many more bytes for each state, for what the caller will make of it.
    pub(crate) fn bytes_per_state(self, bytes: usize) -> Self {
        Self { bytes_per_state: self.bytes_per_state + bytes as f64, ..self }
    }

    /// `successors` gives each next state with the tag of its arc.
    pub(crate) fn run<S, I, E>(
        mut self,
        start: S,
        mut successors: impl FnMut(&S) -> I,
        mut accept: impl FnMut(&S) -> Result<bool, E>,
    ) -> Result<Explored<S>, E>
    where
        S: Hash + Eq,
        I: IntoIterator<Item = Result<(S, u32), E>>,
        E: From<Error>,
    {
        let mut found = Explored { states: Numbering::new(), arcs: Vec::new(), ends: Vec::new() };
        found.states.number(start);
        let mut from = 0;
        while from < found.states.len() {
            self.step(&mut found, from)?;
            let state = &found.states.items()[from];
            if accept(state)? {
                found.ends.push(from);
            }
            for next in successors(state) {
                let (next, tag) = next?;
                let to = found.states.number(next);
                found.arcs.push(Arc { from: from as u32, to: to as u32, tag });
                self.step(&mut found, from)?;
            }
            from += 1;
        }
        Ok(found)
    }

    #[inline]
    fn step<S: Hash + Eq>(&mut self, found: &mut Explored<S>, done: usize) -> Result<()> {
        let is_due = self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS);
        self.steps += 1;
        if !is_due {
            return Ok(());
        }
        // The newest state stands for all since the last check.
        let states = found.states.len();
        let bytes = bytes_of(&found.states.items()[states - 1]) + self.bytes_per_state;
        self.state_bytes += (states - self.weighed) as f64 * bytes;
        self.weighed = states;
        self.check(done, states, found.arcs.len())?;
        if found.states.has_room(STEPS_BETWEEN_CHECKS) {
            return Ok(());
        }
        let standing = Progress::of(self.context, "exploring").at(done as f64 / states as f64);
        Ok(standing.meanwhile(|| found.states.make_room(STEPS_BETWEEN_CHECKS))?)
    }

    fn check(&mut self, done: usize, states: usize, arcs: usize) -> Result<()> {
        let (context, now) = (self.context, Instant::now());
        let bytes = self.state_bytes + arcs as f64 * BYTES_PER_ARC;
        let limit = if states > self.max_states {
            format!("{} states", self.max_states)
        } else if arcs > MAX_ARCS {
            format!("{MAX_ARCS} arcs")
        } else if !context.fits_memory(bytes) {
            format!("{} of memory (`Options::max_memory`)", size(context.memory_limit() as f64))
        } else if (now - self.began).as_secs_f64() > self.max_seconds {
            format!("{} (`Options::max_time`)", span(self.max_seconds))
        } else if self.reported.is_none_or(|then| now - then >= TIME_BETWEEN_REPORTS) {
            self.reported = Some(now);
            context.expect(bytes);
            return Ok(Progress::of(context, "exploring").report(done as f64 / states as f64)?);
        } else {
            return Ok(());
        };
        Err(Error::limit(format!(
            "the automaton was still growing at {states} states when it passed the limit of \
             {limit}; try a smaller problem"
        )))
    }
}

/// About how many bytes a state holds. What it keeps on the heap shows in how much it hashes.
fn bytes_of<S: Hash>(state: &S) -> f64 {
    struct ByteCount(u64);

    impl Hasher for ByteCount {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len() as u64;
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut hashed = ByteCount(0);
    state.hash(&mut hashed);
    // A growing vector of states reserves up to as much again.
    (2 * size_of::<S>()) as f64 + hashed.finish() as f64
}
