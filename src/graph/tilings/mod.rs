//! Tilings of a strip, by the broken profile.
//!
//! Cells are visited row after row, and a state is the set of cells that are covered already, from
//! the current one on. A cell that is still free is the first cell of its tile, so each tiling is
//! made in exactly one way.

mod tile;

use super::Graph;
use super::strip::{self, Bits, Pace, Rule, Successors};
use crate::{Context, Error, Options, Result};
use std::collections::BTreeSet;
use std::ops::Range;
use tile::Tile;

/// The ways to cover a strip with tiles, with no gap and no overlap.
///
/// Their [graph](Self::graph) carries its own start and ends, and a move is a row of the strip.
/// Mistakes in the tiles are reported when it is built.
///
/// ```
/// let chessboards = matwalk::Tilings::new(8).tiles("domino").graph()?;
/// assert_eq!(chessboards.walks().moves(8).count()?, 12_988_816.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tilings {
    width: usize,
    tiles: Vec<String>,
    fixed: bool,
    options: Options,
}

impl Tilings {
    /// A strip whose rows have this many cells. It needs [tiles](Self::tiles).
    pub fn new(width: usize) -> Self {
        Self { width, tiles: Vec::new(), fixed: false, options: Options::new() }
    }

    /// Allows any number of each of these tiles, separated by commas or new lines. Calls add up.
    ///
    /// A tile is `domino`, a rectangle of rows and columns such as `2x3`, a polyomino's usual letter
    /// and size such as `L3` or `P5`, or a drawing such as `##/#.`. A shape given twice counts once.
    pub fn tiles(mut self, tiles: impl Into<String>) -> Self {
        self.tiles.push(tiles.into());
        self
    }

    /// Keeps each tile as it is given. Otherwise it may be turned and flipped.
    pub fn fixed(mut self, fixed: bool) -> Self {
        self.fixed = fixed;
        self
    }

    /// Sets the limits and the observer for building the graph.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Builds the graph that is quickest to count on.
    ///
    /// It may take [several arcs](Graph::arcs_per_move) to fill a row, which its walks allow for.
    pub fn graph(&self) -> Result<Graph> {
        strip::graph(&self.placements()?, self.width, Pace::Fastest, &Context::new(&self.options))
    }

    /// Builds a graph in which one arc is a whole row. For wide strips it has far more arcs.
    pub fn transfer_matrix(&self) -> Result<Graph> {
        strip::graph(&self.placements()?, self.width, Pace::WholeRows, &Context::new(&self.options))
    }

    fn placements(&self) -> Result<Placements> {
        strip::check_width(self.width)?;
        if self.tiles.is_empty() {
            return Err(Error::input(
                "say which tiles to use with `Tilings::tiles`, such as domino, 2x3 or L3",
            ));
        }
        let mut shapes = BTreeSet::new();
        for list in &self.tiles {
            for tile in Tile::parse(list).map_err(|error| error.at("`Tilings::tiles`"))? {
                shapes.extend(if self.fixed { vec![tile] } else { tile.turned_and_flipped() });
            }
        }
        shapes.retain(|shape| shape.width() <= self.width);
        Ok(Placements::of(&shapes, self.width))
    }
}

/// A tile with its first cell on the current one.
struct Placement {
    /// Where the current cell may be, for the tile to stay on the strip.
    columns: Range<usize>,
    cells: Bits,
}

struct Placements {
    width: usize,
    /// How many cells a state looks ahead: whole rows, so that a mirror image fits too.
    size: usize,
    all: Vec<Placement>,
    is_symmetric: bool,
}

impl Placements {
    fn of(shapes: &BTreeSet<Tile>, width: usize) -> Self {
        let size = shapes.iter().map(Tile::height).max().unwrap_or(1) * width;
        let place = |shape: &Tile| {
            let (_, indent) = shape.cells()[0];
            let mut cells = Bits::new(size);
            for (row, column) in shape.cells() {
                cells.insert(row * width + column - indent);
            }
            Placement { columns: indent..indent + width - shape.width() + 1, cells }
        };
        let is_symmetric = shapes.iter().all(|shape| shapes.contains(&shape.mirrored()));
        Self { width, size, all: shapes.iter().map(place).collect(), is_symmetric }
    }
}

impl Rule for Placements {
    type State = Bits;

    fn start(&self) -> Bits {
        Bits::new(self.size)
    }

    fn successors(&self, covered: &Bits, column: usize) -> Successors<Bits> {
        if covered.contains(0) {
            return Successors::from_iter([(covered.clone().shifted_down(), 1)]);
        }
        let fits =
            |tile: &&Placement| tile.columns.contains(&column) && !tile.cells.intersects(covered);
        let laid = |tile: &Placement| (covered.union(&tile.cells).shifted_down(), 1);
        self.all.iter().filter(fits).map(laid).collect()
    }

    fn accepts(&self, covered: &Bits) -> bool {
        covered.is_empty()
    }

    fn mirrored(&self, covered: &Bits) -> Option<Bits> {
        let width = self.width;
        let image = |cell: usize| cell / width * width + (width - 1 - cell % width);
        self.is_symmetric.then(|| covered.mapped(image))
    }
}
