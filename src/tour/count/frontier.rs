//! The states of a sweep along a strip, and the step from each to the next.
//!
//! Cells are swept column by column, and sweeping one gives it the moves that it lacks. What lies
//! behind then matters only through the next 2w + 1 cells: each is untouched, finished, or the end
//! of a path whose other end is known. An open tour is a cycle through one more vertex, the
//! outside, which is next to every cell. A cycle may close only if it finishes whole columns.
//!
//! A state is six bits a cell. An end holds the distance to its mate, so states need no
//! renumbering, and a step takes constant time.

/// The widest strip whose states fit.
pub(super) const WIDEST: usize = 8;

const BITS: usize = 6;
const UNTOUCHED: u32 = 0;
const FINISHED: u32 = 1;
/// This bit marks the end of a path, whose other end is its mate. The five bits below it hold the
/// mate's place less the cell's own, modulo 32, or 0 if the mate is the outside. For the outside
/// itself, they hold its mate's place.
const END: u32 = 32;
/// The place of the outside, after those of all the cells.
const OUTSIDE: usize = 2 * WIDEST + 2;
/// The bits of all the cells.
const CELLS: u128 = (1 << (BITS * OUTSIDE)) - 1;
/// The lowest bit of each cell.
const ONES: u128 = CELLS / 63;
/// This bit is set once the cycle has closed.
const CLOSED: u128 = 1 << (BITS * (OUTSIDE + 1));

/// All that the rest of the board needs to know about the swept cells. Place 0 is the next cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(8))]
pub(super) struct State(u128);

impl State {
    /// A tour of all the columns swept.
    pub const TOUR: Self = Self(CLOSED | (FINISHED as u128) << (BITS * OUTSIDE));

    pub fn start(open: bool) -> Self {
        Self(0).with(OUTSIDE, if open { UNTOUCHED } else { FINISHED })
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        scramble(self.0)
    }

    #[inline(always)]
    fn at(self, place: usize) -> u32 {
        (self.0 >> (BITS * place)) as u32 & 63
    }

    #[inline(always)]
    fn with(self, place: usize, value: u32) -> Self {
        Self(self.0 & !(63 << (BITS * place)) | u128::from(value) << (BITS * place))
    }

    #[inline(always)]
    fn ends(self) -> u128 {
        self.0 >> 5 & ONES
    }

    #[inline(always)]
    fn finished(self) -> u128 {
        self.0 & ONES & !self.ends()
    }

    /// The other end of the path at a place. An untouched cell is a path by itself.
    #[inline(always)]
    fn mate(self, place: usize) -> usize {
        match self.at(place) {
            UNTOUCHED => place,
            value if place == OUTSIDE => (value - END) as usize,
            END => OUTSIDE,
            value => (place + value as usize) % 32,
        }
    }

    #[inline(always)]
    fn with_mate(self, place: usize, mate: usize) -> Self {
        let distance = match (place, mate) {
            (OUTSIDE, _) => mate,
            (_, OUTSIDE) => 0,
            _ => mate.wrapping_sub(place) % 32,
        };
        self.with(place, END | distance as u32)
    }

    /// Drops the cell at place 0.
    #[inline(always)]
    fn shifted(self) -> Self {
        let nearer = u128::from(self.at(OUTSIDE) >= END) << (BITS * OUTSIDE);
        Self(((self.0 & !CELLS) - nearer) | (self.0 & CELLS) >> BITS)
    }
}

#[inline(always)]
fn scramble(bits: u128) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed =
        fold(bits as u64 ^ 0x243f_6a88_85a3_08d3, (bits >> 64) as u64 ^ 0x1319_8a2e_0370_7344);
    fold(mixed, 0x9e37_79b9_7f4a_7c15)
}

/// States, each with the index of the one that it follows.
#[derive(Default)]
pub(super) struct StateBatch {
    pub states: Vec<State>,
    pub sources: Vec<u32>,
}

/// The sweeping of one cell.
pub(super) struct CellStep {
    width: usize,
    row: usize,
    /// The places that the cell may move to.
    targets: Vec<usize>,
    /// The cells that are neither swept nor targets.
    bystanders: u128,
    /// The cells that have a neighbour in the state one column on, two rows up and two rows down,
    /// and two columns on, a row up.
    linked: [u128; 3],
    /// In each cell's bits, its neighbours beyond the state.
    beyond: u128,
}

impl CellStep {
    /// For a strip of which at least `least` and at most `most` columns are left, counting this one.
    pub fn new(width: usize, row: usize, [least, most]: [usize; 2]) -> Self {
        const AHEAD: [(usize, isize); 4] = [(1, -2), (1, 2), (2, -1), (2, 1)];
        let ahead = |place: usize| {
            let (x, y) = ((row + place) / width, (row + place) % width);
            AHEAD.map(|(right, down)| {
                let y = y.checked_add_signed(down).filter(|&y| y < width && x + right < most)?;
                Some((x + right) * width + y - row)
            })
        };
        let (mut linked, mut beyond, last) = ([0; 3], 0, 2 * width + 1);
        for place in 1..=last {
            let cell = 1 << (BITS * place);
            for (direction, neighbour) in ahead(place).into_iter().enumerate() {
                match neighbour {
                    Some(neighbour) if neighbour <= last => linked[direction] |= cell,
                    Some(_) => beyond += cell,
                    None => {}
                }
            }
        }
        // Untouched cells past the end of a shorter board would be starved by the end of the longest.
        let required = least.max(most.saturating_sub(2));
        let optional =
            (0..OUTSIDE).filter(|&place| place > last || (row + place) / width >= required);
        beyond += optional.map(|place| 2 << (BITS * place)).sum::<u128>();
        let mut targets: Vec<usize> = ahead(0).into_iter().flatten().collect();
        let bystanders = targets.iter().fold(ONES ^ 1, |cells, place| cells ^ 1 << (BITS * place));
        // Only a board of one cell is toured with both ends in one place.
        targets.extend(std::iter::repeat_n(OUTSIDE, if width == 1 { 2 } else { 1 }));
        Self { width, row, targets, bystanders, linked, beyond }
    }

    /// A hash that is the same for any two states with a successor in common, before it is settled.
    #[inline(always)]
    pub fn family(&self, state: State) -> u64 {
        scramble(state.finished() & self.bystanders | (state.ends() & self.bystanders) << 1)
    }

    /// Fills `batch` with the successors of some states, yet to be [settled](Self::settle).
    pub fn expand(&self, states: impl Iterator<Item = State>, batch: &mut StateBatch) {
        batch.states.clear();
        batch.sources.clear();
        for (state, source) in states.zip(0..) {
            self.successors(state, &mut batch.states);
            batch.sources.resize(batch.states.len(), source);
        }
    }

    /// Appends a state for each way to give the cell its moves.
    #[inline(always)]
    fn successors(&self, state: State, found: &mut Vec<State>) {
        let (mut free, mut count) = ([0; 8], 0);
        for &target in &self.targets {
            free[count % 8] = target;
            count += usize::from(state.at(target) != FINISHED);
        }
        match state.at(0) {
            FINISHED => found.push(state),
            UNTOUCHED if state.0 & CLOSED != 0 => {}
            UNTOUCHED => {
                for (index, &one) in free[..count].iter().enumerate() {
                    for &other in &free[..index] {
                        found.extend(self.join(state.with(0, FINISHED), one, other));
                    }
                }
            }
            _ => {
                for &target in &free[..count] {
                    found.extend(self.join(state, 0, target));
                }
            }
        }
    }

    /// Moves on to the next cell, unless a state just stepped is seen to lead nowhere.
    #[inline(always)]
    pub fn settle(&self, state: State) -> Option<State> {
        let next = (state.0 & CLOSED != 0 || !self.is_starved(state)).then(|| state.shifted())?;
        Some(if self.row + 1 == self.width { self.or_its_mirror(next) } else { next })
    }

    /// Links the paths at two places.
    #[inline(always)]
    fn join(&self, state: State, one: usize, other: usize) -> Option<State> {
        let (first, last) = (state.mate(one), state.mate(other));
        let state = state.with(one, FINISHED).with(other, FINISHED);
        if first != other {
            return Some(state.with_mate(first, last).with_mate(last, first));
        }
        let touched = (128 - (state.0 & CELLS).leading_zeros() as usize).div_ceil(BITS);
        let tour = State::TOUR.0 | ONES & ((1 << (BITS * touched)) - 1);
        (state.0 | CLOSED == tour && (self.row + touched).is_multiple_of(self.width))
            .then_some(State(tour))
    }

    /// Whether the cells ahead lack more moves than their neighbours and the outside can give.
    #[inline(always)]
    fn is_starved(&self, state: State) -> bool {
        let (unfinished, ends) = (state.finished() ^ ONES, state.ends());
        let distances = [self.width.saturating_sub(2), self.width + 2, 2 * self.width - 1];
        // Each cell's bits hold 4, plus the neighbours left to it, less the moves that it lacks.
        let mut spare = 4 * ONES + self.beyond + ends - 2 * unfinished;
        for (linked, distance) in self.linked.into_iter().zip(distances) {
            spare += unfinished >> (BITS * distance) & linked;
            spare += (unfinished & linked) << (BITS * distance);
        }
        let short = !(spare >> 2 | spare >> 3) & ONES;
        let shortfall = || short.count_ones() + (short & !spare).count_ones();
        match state.at(OUTSIDE) {
            FINISHED => short != 0,
            UNTOUCHED => shortfall() > 2,
            _ => shortfall() > 1,
        }
    }

    /// The lesser of a state between columns and its image upside down, which has as many tours.
    #[inline(always)]
    fn or_its_mirror(&self, state: State) -> State {
        let flip = |place: usize| {
            (if place < self.width { 1 } else { 3 } * self.width - 1).wrapping_sub(place)
        };
        let outside = state.at(OUTSIDE);
        let outside = if outside >= END { END + flip(state.mate(OUTSIDE)) as u32 } else { outside };
        let mut image = 0;
        for place in (0..2 * self.width).rev() {
            let (source, value) = (flip(place), state.at(flip(place)));
            let distance = flip((source + value as usize) % 32).wrapping_sub(place) as u32 % 32;
            image = image << BITS | u128::from(if value > END { END | distance } else { value });
        }
        State(state.0.min(State(image | state.0 & CLOSED).with(OUTSIDE, outside).0))
    }
}
