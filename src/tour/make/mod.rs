//! Making a tour, in time linear in the cells.
//!
//! `divide` builds a tour directly. The other generators first lay a *tourney*, which is a set of
//! disjoint cycles that covers the board, and `join` then merges those cycles by switching `rails`.
//! The generators work on a board that is at least as wide as it is high.

mod block;
mod covers;
mod divide;
mod ends;
mod join;
mod rails;
mod warnsdorff;

use super::Tour;
use super::existence::{no_cells, obstacle};
use super::tourney::Tourney;
use crate::budget::Limits;
use crate::{Context, Error, Options, Result, report};
use fastrand::Rng;
use std::{fmt, str::FromStr};

/// Visit numbers and the labels of cycles are 32 bits.
const MOST_CELLS: usize = 4_000_000_000;

/// The memory for a cell while cycles are joined. Otherwise a cell takes one byte.
const JOINING_BYTES_PER_CELL: f64 = 8.0;
/// A board with fewer rows than this has too few rails to join the cycles of a tourney.
const LOWEST_TOURNEY: usize = 5;
/// How many times obfuscation switches every rail.
const SHATTERS: usize = 16;
/// On the smallest boards a tourney may be impossible to join. After this many, `divide` is used.
const ATTEMPTS: usize = 8;

/// A way to make a tour. Boards with a side under 5 are always divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Generator {
    /// The fastest.
    #[default]
    Auto,
    /// Halve the board down to small blocks, and splice their tours.
    Divide,
    /// Join the cycles of concentric frames two cells thick.
    Braid,
    /// Join the four cycles of each 4x4 block.
    Cover,
    /// Join the cycles of random walks that follow Warnsdorff's rule.
    Warnsdorff,
}

const NAMES: [(Generator, &str); 5] = [
    (Generator::Auto, "auto"),
    (Generator::Divide, "divide"),
    (Generator::Braid, "braid"),
    (Generator::Cover, "cover"),
    (Generator::Warnsdorff, "warnsdorff"),
];

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|named| name.eq_ignore_ascii_case(named.1));
        found.map(|named| named.0).ok_or_else(|| {
            let names = NAMES.map(|named| named.1).join(", ");
            Error::input(format!("no generator is called {name:?}: use {names}"))
        })
    }
}

/// The settings for a tour. See [`make`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Maker {
    rows: usize,
    columns: usize,
    open: bool,
    generator: Generator,
    obfuscate: bool,
    seed: u64,
    options: Options,
}

/// The settings for a closed tour of a board. [`Maker::build`] makes the tour.
///
/// ```
/// use matwalk::tour::{self, Generator};
///
/// let tour = tour::make(7, 9).open(true).generator(Generator::Braid).seed(1).build()?;
/// assert_eq!(tour.cells().count(), 63);
/// assert!(tour::make(7, 9).build().is_err());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn make(rows: usize, columns: usize) -> Maker {
    let (generator, options) = (Generator::Auto, Options::new());
    Maker { rows, columns, open: false, generator, obfuscate: false, seed: 0, options }
}

impl Maker {
    /// Asks for a tour whose ends are not a move apart.
    pub fn open(mut self, open: bool) -> Self {
        self.open = open;
        self
    }

    /// Picks the generator.
    pub fn generator(mut self, generator: Generator) -> Self {
        self.generator = generator;
        self
    }

    /// Shuffles the tour until the generator's pattern is gone.
    pub fn obfuscate(mut self, obfuscate: bool) -> Self {
        self.obfuscate = obfuscate;
        self
    }

    /// Sets the seed, which is 0 by default. A seed gives one tour on any number of threads.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Lets the options' observer cancel the work.
    ///
    /// ```
    /// use matwalk::{ErrorKind, Options, tour};
    ///
    /// let impatient = Options::new().on_progress(|_, _| std::ops::ControlFlow::Break(()));
    /// let tour = tour::make(3000, 3000).obfuscate(true).options(impatient).build();
    /// assert_eq!(tour.unwrap_err().kind(), ErrorKind::Cancelled);
    /// ```
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Makes the tour, or says with [`NoSolution`](crate::ErrorKind::NoSolution) why there is none.
    pub fn build(&self) -> Result<Tour> {
        self.admit()?;
        Context::new(&self.options).stoppable("making the tour", || Ok(self.generate()))
    }

    fn generate(&self) -> Tour {
        let (width, height) = (self.rows.max(self.columns), self.rows.min(self.columns));
        let mut rng = Rng::with_seed(self.seed);
        let joined = self.tourney_layer().and_then(|lay| {
            (0..ATTEMPTS).find_map(|_| {
                let mut board = Tourney::empty(width, height);
                lay(&mut board, &mut rng);
                self.finish(board, &mut rng)
            })
        });
        let board = joined.unwrap_or_else(|| {
            let board = divide::tour(width, height, self.open, &mut rng);
            let attempts = if self.obfuscate && width > 1 { ATTEMPTS } else { 0 };
            (0..attempts).find_map(|_| self.finish(board.clone(), &mut rng)).unwrap_or(board)
        });
        Tour::of_tourney(board, self.rows > self.columns)
    }

    fn admit(&self) -> Result<()> {
        let Self { rows, columns, open, .. } = *self;
        if rows == 0 || columns == 0 {
            return Err(no_cells(rows, columns));
        }
        if let Some(reason) = obstacle(rows, columns, open) {
            let kind = if open { "open" } else { "closed" };
            let hint = obstacle(rows, columns, true)
                .map_or("; it has an open one (`Maker::open`)", |_| "");
            return Err(Error::no_solution(format!(
                "{rows}x{columns} has no {kind} tour: {reason}{hint}"
            )));
        }
        let joins = self.obfuscate || self.tourney_layer().is_some();
        let bytes = rows as f64 * columns as f64 * if joins { JOINING_BYTES_PER_CELL } else { 1.0 };
        let excess = if rows.saturating_mul(columns) > MOST_CELLS {
            format!("has more than {MOST_CELLS} cells, which is the limit")
        } else if !Limits::default().allow_bytes(bytes) {
            format!(
                "would take about {} of memory, which is more than is free",
                report::size(bytes)
            )
        } else {
            return Ok(());
        };
        Err(Error::limit(format!("a tour of {rows}x{columns} {excess}; take a smaller board")))
    }

    /// The function that lays the tourney, or `None` if `divide` is to make the tour.
    fn tourney_layer(&self) -> Option<fn(&mut Tourney, &mut Rng)> {
        match self.generator {
            _ if self.rows.min(self.columns) < LOWEST_TOURNEY => None,
            Generator::Auto | Generator::Divide => None,
            Generator::Braid => Some(covers::braid),
            Generator::Cover => Some(covers::four_cover),
            Generator::Warnsdorff => Some(covers::walks),
        }
    }

    /// Makes a tour of a tourney, unless its pieces cannot be joined.
    fn finish(&self, mut board: Tourney, rng: &mut Rng) -> Option<Tourney> {
        if self.open && board.height >= LOWEST_TOURNEY {
            let steps = if self.obfuscate { board.moves.len() } else { 0 };
            ends::wander(&mut board, steps, rng);
        }
        if self.obfuscate {
            // A rail that meets no other would be back where it was after the full shatters.
            rails::shatter(&mut board, rng, |_, rng| rng.bool());
            (0..SHATTERS).for_each(|_| rails::shatter(&mut board, rng, |_, _| true));
        }
        join::join(&mut board, rng).then_some(board)
    }
}
