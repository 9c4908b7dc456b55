//! What counting on a strip should cost. A poor estimate is slow or refuses, but is never wrong.

use super::Strip;
use super::frontier::WIDEST;
use crate::machine::{cost::Cost, rates::rates};
use crate::report::rough;
use crate::tour::existence::obstacle;
use crate::{Method, Plan};
use num_traits::ToPrimitive;

/// The most states at one cell of a long strip, for closed and for open tours, by width from 1.
///
/// Widths up to 6 were measured. Width 7 is scaled from the board 7x8, and width 8 from Knuth's
/// count of unpruned states.
const PEAK_STATES: [[f64; 2]; WIDEST] = [
    [1.0, 2.0],
    [1.0, 20.0],
    [100.0, 700.0],
    [900.0, 8e3],
    [4e4, 3.5e5],
    [9.4e5, 1e7],
    [2.5e7, 2.5e8],
    [6e8, 6e9],
];
/// The share of that peak which a board of each length from 1 reaches. Longer boards reach all of
/// it.
const SHARES: [f64; 9] = [0.0, 0.0, 0.0, 0.001, 0.01, 0.08, 0.45, 0.75, 0.9];
/// A cell's states on average, as a share of the peak.
const MEAN: f64 = 0.6;

const SWEEP_OPERATIONS_PER_STATE: f64 = 300.0;
const PLAIN_OPERATIONS_PER_STATE: f64 = 3000.0;
/// Finding a vertex of the transfer matrix, and the engine's reductions of it.
const MATRIX_OPERATIONS_PER_VERTEX: f64 = 10_000.0;
const MATRIX_BYTES_PER_VERTEX: f64 = 330.0;
/// Any method holds many long numbers at once: at least this many bytes a digit for each vertex.
const MATRIX_BYTES_PER_DIGIT: f64 = 0.008;
/// The most digits for which a sweep tries machine words.
pub(super) const WORD_DIGITS: f64 = 19.0;

impl Strip {
    fn peak_states(&self) -> f64 {
        PEAK_STATES[self.width - 1][usize::from(self.open)]
    }

    fn length(&self) -> f64 {
        /// It leaves products with the length finite.
        const MOST: f64 = 1e300;
        self.lengths.end().to_f64().unwrap_or(f64::MAX).min(MOST)
    }

    /// The digits of the longest count, fitted to the published ones.
    pub fn digits(&self) -> f64 {
        const LONG: usize = 100;
        const DIGITS_PER_CELL: f64 = 0.45;
        /// What the long edges take from each column, and the short edges from the length.
        const EDGE_DIGITS: f64 = 0.88;
        const EDGE_COLUMNS: f64 = 3.2;
        /// What the choice of the two ends adds.
        const OPEN_DIGITS: f64 = 3.5;
        let has_tours = obstacle(self.width, LONG, self.open).is_none();
        let a_column =
            if has_tours { DIGITS_PER_CELL * self.width as f64 - EDGE_DIGITS } else { 0.0 };
        let ends = if self.open { OPEN_DIGITS } else { 0.0 };
        (a_column * (self.length() - EDGE_COLUMNS) + ends).max(1.0)
    }

    /// The states that a sweep visits.
    fn visits(&self) -> f64 {
        let columns = self.length();
        let slow_start: f64 = SHARES.iter().take(columns as usize).map(|share| 1.0 - share).sum();
        MEAN * self.peak_states() * self.width as f64 * (columns - slow_start)
    }

    /// Odd strips have two sets of states, which take turns.
    pub fn vertices(&self) -> f64 {
        MEAN * self.peak_states() * (self.width * (1 + self.width % 2)) as f64
    }

    /// The least that the engine needs for counts of so many digits: the matrix, and its reduction.
    pub fn matrix_plan(&self, digits: f64) -> Plan {
        let bytes = self.vertices() * (MATRIX_BYTES_PER_VERTEX + MATRIX_BYTES_PER_DIGIT * digits);
        let seconds = self.vertices() * MATRIX_OPERATIONS_PER_VERTEX * rates().operation;
        Plan { digits, bytes, seconds, ..Plan::default() }
    }

    /// The most states that a sweep holds.
    fn states(&self) -> f64 {
        SHARES.get(self.length() as usize - 1).unwrap_or(&1.0) * self.peak_states()
    }

    /// Sweeping with counts of so many digits, and again by the plain twin if `verify`.
    pub fn sweep_plan(&self, digits: f64, verify: bool) -> Plan {
        /// Adding counts of so many digits takes as long as the rest of a visit.
        const DIGITS_PER_VISIT: f64 = 500.0;
        let (states, width) = (self.states(), self.width);
        let slowdown = if digits > WORD_DIGITS { 2.0 + digits / DIGITS_PER_VISIT } else { 1.0 };
        let seconds = self.visits() * SWEEP_OPERATIONS_PER_STATE * rates().operation * slowdown;
        let sweep = Cost::shared(seconds, states, states * bytes_a_state(digits));
        let note = format!(
            "sweep of a strip {width} wide, with about {} states at once",
            rough(states.ceil())
        );
        Plan {
            method: Method::Dp,
            dimension: states as usize,
            notes: vec![note],
            digits,
            ..Plan::from(if verify { sweep + self.plain_cost() } else { sweep })
        }
    }

    /// Sweeping by the plain twin.
    pub fn plain_cost(&self) -> Cost {
        const DIGITS_PER_VISIT: f64 = 2000.0;
        const BYTES_PER_STATE: f64 = 400.0;
        let a_visit = PLAIN_OPERATIONS_PER_STATE
            * rates().operation
            * (1.0 + self.digits() / DIGITS_PER_VISIT);
        Cost::serial(
            self.visits() * a_visit,
            self.states() * (BYTES_PER_STATE + 2.0 * self.digits()),
        )
    }
}

pub(super) fn bytes_a_state(digits: f64) -> f64 {
    const WITH_A_WORD: f64 = 30.0;
    const WITH_A_LONG_COUNT: f64 = 96.0;
    const BYTES_PER_DIGIT: f64 = 0.6;
    if digits > WORD_DIGITS { WITH_A_LONG_COUNT + BYTES_PER_DIGIT * digits } else { WITH_A_WORD }
}
