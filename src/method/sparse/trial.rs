//! Estimates from trying a few right vectors, for about as long as it takes to read the matrix.

use crate::matrix::sparse::SparseMatrix;

/// The most right vectors that are tried, and the fewest if there are as many.
const MOST_TRIED: usize = 96;
const FEWEST_TRIED: usize = 3;

/// What stepping the live vertices of some right vectors comes to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trial {
    /// The entries that are added.
    pub(super) work: f64,
    /// The steps that are taken before the walks die out.
    pub(super) steps: f64,
    /// The vertices that are live at the end.
    pub(super) live: f64,
}

/// Work of a few passes over the matrix.
fn budget(matrix: &SparseMatrix) -> f64 {
    (2 * matrix.len() + 4 * matrix.height()) as f64
}

impl Trial {
    /// The sum over a population, from members spread evenly through it. `of_one` gives a trial, and
    /// the share of it that belongs to the member.
    pub(super) fn of_all(
        matrix: &SparseMatrix,
        population: usize,
        mut of_one: impl FnMut(usize) -> (Self, f64),
    ) -> Self {
        /// Its multiples fill the unit interval as evenly as any number's do.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let (mut sum, mut tried, mut spent) = (Self::default(), 0, 0.0);
        while tried < population.min(MOST_TRIED) && (tried < FEWEST_TRIED || spent < budget(matrix))
        {
            tried += 1;
            let (one, share) =
                of_one(((tried as f64 * GOLDEN).fract() * population as f64) as usize);
            spent += one.work;
            let one = one.times(share);
            sum = Self {
                work: sum.work + one.work,
                steps: sum.steps + one.steps,
                live: sum.live + one.live,
            };
        }
        sum.times(population as f64 / tried.max(1) as f64)
    }

    fn times(self, factor: f64) -> Self {
        Self { work: self.work * factor, steps: self.steps * factor, live: self.live * factor }
    }

    /// One right vector, for so many moves. `step` makes a move, and gives its work and the live vertices.
    ///
    /// Past the budget, the work is taken to go on growing as the same power of the moves.
    pub(super) fn of_one(
        matrix: &SparseMatrix,
        moves: u64,
        mut step: impl FnMut() -> (u64, usize),
    ) -> Self {
        let mut trial = Self { live: 1.0, ..Self::default() };
        // The trial as it stood at the last two powers of two.
        let (mut earlier, mut later) = (trial, trial);
        for done in 1..=moves {
            let (work, live) = step();
            trial = Self { work: trial.work + work as f64, steps: done as f64, live: live as f64 };
            if done.is_power_of_two() {
                (earlier, later) = (later, trial);
            }
            if live == 0 {
                break;
            }
            if trial.work > budget(matrix) && earlier.work > 0.0 {
                let power =
                    (trial.work / earlier.work).log2() / (trial.steps / earlier.steps).log2();
                let (stretch, left) = (moves as f64 / trial.steps, (moves - done) as f64);
                let work = trial.work * stretch.powf(power.max(1.0));
                let live = trial.live * stretch.powf((power - 1.0).max(0.0));
                return Self {
                    work: work.min(trial.work + left * budget(matrix)),
                    steps: moves as f64,
                    live: live.min(matrix.height() as f64),
                };
            }
        }
        trial
    }
}
