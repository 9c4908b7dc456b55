//! Tilings of a strip, by the broken profile.
//!
//! Cells are visited row after row, and a state is the set of cells that are covered already, from
//! the current one on. A cell that is still free is the first cell of its tile, so each tiling is
//! made in exactly one way.

mod tile;

use super::Graph;
use super::spelling::{LaidTile, Spelling, Subject};
use super::strip::{self, Bits, Cells, Frame, Legend, Pace, Rule, Step, Successors, Wrap};
use crate::number::excerpt;
use crate::{Context, Error, Options, Rational, Result};
use num_traits::One;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use tile::{ListedTile, Tile};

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
    counted: Vec<String>,
    fixed: bool,
    wrap: Option<Wrap>,
    options: Options,
}

impl Tilings {
    /// A strip whose rows have this many cells. It needs [tiles](Self::tiles).
    pub fn new(width: usize) -> Self {
        Self {
            width,
            tiles: Vec::new(),
            counted: Vec::new(),
            fixed: false,
            wrap: None,
            options: Options::new(),
        }
    }

    /// Allows any number of each of these tiles, separated by commas or new lines. Calls add up.
    ///
    /// A tile is `domino`, a rectangle of rows and columns such as `2x3`, a polyomino's usual letter
    /// and size such as `L3` or `P5`, or a drawing such as `##/#.`. A shape given twice counts once.
    /// `2*domino` has the weight 2, and a tiling counts as the product of its tiles' weights.
    pub fn tiles(mut self, tiles: impl Into<String>) -> Self {
        self.tiles.push(tiles.into());
        self
    }

    /// Keeps each tile as it is given. Otherwise it may be turned and flipped.
    pub fn fixed(mut self, fixed: bool) -> Self {
        self.fixed = fixed;
        self
    }

    /// Marks each tile of these shapes, which must be among the [tiles](Self::tiles).
    pub fn by(mut self, tiles: impl Into<String>) -> Self {
        self.counted.push(tiles.into());
        self
    }

    /// Joins the ends of the strip, or its sides, so that tiles may lie across the seam.
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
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
        self.build(Pace::Fastest)
    }

    /// Builds a graph in which one arc is a whole row. For wide strips it has far more arcs.
    pub fn transfer_matrix(&self) -> Result<Graph> {
        self.build(Pace::WholeRows)
    }

    /// A warning for each tile that is too wide for the strip, however it may be turned.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for listed in parse(&self.tiles, "`Tilings::tiles`")? {
            if self.positions(listed.tile).iter().all(|shape| self.layings(shape).is_empty()) {
                let (name, width) = (excerpt(&listed.name), self.width);
                let turning =
                    if self.fixed { " without being turned (`Tilings::fixed`)" } else { "" };
                warnings.push(format!("the tile {name} does not fit a strip {width} wide{turning}, so no tiling uses it"));
            }
        }
        Ok(warnings)
    }

    fn build(&self, pace: Pace) -> Result<Graph> {
        let context = &Context::new(&self.options);
        let cells = self.cells(true, context)?;
        let graph = context.stoppable("trimming", || cells.into_graph(pace, context))?;
        Ok(graph.standing_for(Subject::Tilings(self.clone().options(Options::new())), self.width))
    }

    pub(super) fn cells(&self, merges_mirrors: bool, context: &Context) -> Result<Cells> {
        let (shapes, width) = (self.shapes()?, self.width);
        let size = shapes.keys().map(Tile::height).max().unwrap_or(1) * width;
        let (mut all, mut tiles, mut kinds) =
            (Vec::new(), Vec::new(), vec![vec![(0, Rational::one())]]);
        for (index, (shape, (weight, mark))) in shapes.iter().enumerate() {
            for (columns, offsets) in self.layings(shape) {
                let (mut cells, kind) = (Bits::new(size), kinds.len() as u32);
                offsets.iter().for_each(|&offset| cells.insert(offset));
                all.push(Placement { columns, cells, step: Step { kind, mark: *mark } });
                tiles.push(LaidTile { offsets, shape: index });
                kinds.push(vec![(kind, weight.clone())]);
            }
        }
        let is_symmetric =
            shapes.iter().all(|(shape, value)| shapes.get(&shape.mirrored()) == Some(value));
        let legend = Legend {
            kinds,
            spelling: Spelling::Tiles { width, tiles },
            has_marks: !self.counted.is_empty(),
        };
        let frame = Frame { width, wrap: self.wrap, merges_mirrors };
        strip::cells(&Placements { width, size, all, is_symmetric }, legend, frame, context)
    }

    fn positions(&self, tile: Tile) -> Vec<Tile> {
        if self.fixed { vec![tile] } else { tile.turned_and_flipped() }
    }

    /// The ways to lay a shape: the columns that its first cell may have, and how far each cell lies after that one.
    fn layings(&self, shape: &Tile) -> Vec<(Range<usize>, Vec<usize>)> {
        let width = self.width;
        let shifted = |shift: usize, columns: usize| {
            let place = |(row, column): &(usize, usize)| row * width + (column + shift) % width;
            let cells = BTreeSet::from_iter(shape.cells().iter().map(place));
            let first = *cells.first()?;
            // A tile that goes round the strip must not lie on itself.
            (cells.len() == shape.cells().len())
                .then(|| (first..first + columns, cells.iter().map(|cell| cell - first).collect()))
        };
        let flat = (width + 1).saturating_sub(shape.width());
        let crossing = (flat..width).filter(|_| self.wrap.is_some_and(Wrap::joins_width));
        let within = (flat > 0).then(|| shifted(0, flat)).flatten();
        within.into_iter().chain(crossing.filter_map(|shift| shifted(shift, 1))).collect()
    }

    /// Each position of each tile that fits, with its weight and its mark.
    fn shapes(&self) -> Result<BTreeMap<Tile, (Rational, u32)>> {
        strip::check_width(self.width)?;
        if self.tiles.is_empty() {
            return Err(Error::input(
                "say which tiles to use with `Tilings::tiles`, such as domino, 2x3 or L3",
            ));
        }
        let mut shapes = BTreeMap::new();
        for listed in parse(&self.tiles, "`Tilings::tiles`")? {
            let weight = listed.weight.unwrap_or_else(Rational::one);
            for shape in self.positions(listed.tile) {
                if shapes.entry(shape).or_insert((weight.clone(), 0)).0 != weight {
                    let name = excerpt(&listed.name);
                    return Err(Error::input(format!(
                        "the tile {name} is given twice, with different weights; if its position matters, pass `Tilings::fixed`"
                    )));
                }
            }
        }
        for listed in parse(&self.counted, "`Tilings::by`")? {
            let name = excerpt(&listed.name);
            if listed.weight.is_some() || !shapes.contains_key(&listed.tile) {
                return Err(Error::input(format!(
                    "`Tilings::by` takes some of the tiles, without weights, and {name} is not given so"
                )));
            }
            for shape in self.positions(listed.tile) {
                shapes.entry(shape).and_modify(|(_, mark)| *mark = 1);
            }
        }
        shapes.retain(|shape, _| !self.layings(shape).is_empty());
        Ok(shapes)
    }
}

fn parse(lists: &[String], setting: &str) -> Result<Vec<ListedTile>> {
    let lists = lists.iter().map(|list| Tile::parse(list).map_err(|error| error.at(setting)));
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// A tile with its first cell on the current one.
struct Placement {
    /// Where the current cell may be, for the tile to stay on the strip.
    columns: Range<usize>,
    cells: Bits,
    step: Step,
}

struct Placements {
    width: usize,
    /// How many cells a state looks ahead: whole rows, so that a mirror image fits too.
    size: usize,
    all: Vec<Placement>,
    is_symmetric: bool,
}

impl Rule for Placements {
    type State = Bits;

    fn start(&self) -> Bits {
        Bits::new(self.size)
    }

    fn successors(&self, covered: &Bits, column: usize) -> Successors<Bits> {
        if covered.contains(0) {
            return Successors::from_iter([(covered.clone().shifted_down(), Step::default())]);
        }
        let fits =
            |tile: &&Placement| tile.columns.contains(&column) && !tile.cells.intersects(covered);
        let laid = |tile: &Placement| (covered.union(&tile.cells).shifted_down(), tile.step);
        self.all.iter().filter(fits).map(laid).collect()
    }

    fn accepts(&self, covered: &Bits) -> bool {
        covered.is_empty()
    }

    fn skipped(&self, covered: &Bits) -> Option<Bits> {
        Some(covered.clone().shifted_down())
    }

    fn mirrored(&self, covered: &Bits) -> Option<Bits> {
        let width = self.width;
        let image = |cell: usize| cell / width * width + (width - 1 - cell % width);
        self.is_symmetric.then(|| covered.mapped(image))
    }
}
