//! Any board, a move at a time (Parberry, 1995 and 2015).
//!
//! Fill the far row or column, whichever is shorter, lock it, and go on until one table solves the
//! rest. The blank walks to each tile, then leads it home by circling it: 3 moves a step where the
//! tile turns and 5 where it goes straight, so it zigzags while it can. A small table puts in the
//! last tile of a line.
//!
//! The next moves depend only on the cells of the blank and one tile, so the work between two moves
//! is constant, apart from one look at each tile that is already home. An n x n board takes
//! (8/3)n³ moves on average and at most 5n³, as leading terms, and 8 bytes a cell.

use super::Move::{self, Down, Left, Right, Up};
use super::board::{Board, cell_at};
use super::position::Position;
use super::stage::{Stage, WHOLE_CELLS};

/// The eight cells round a tile, clockwise from the top left, each with the move to the next.
const RING: [((isize, isize), Move); 8] = [
    ((-1, -1), Right),
    ((-1, 0), Right),
    ((-1, 1), Down),
    ((0, 1), Down),
    ((1, 1), Left),
    ((1, 0), Left),
    ((1, -1), Up),
    ((0, -1), Up),
];

/// A cell as the [`Frame`] sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Spot {
    row: isize,
    column: isize,
}

impl Spot {
    fn plus(self, (rows, columns): (isize, isize)) -> Self {
        Self { row: self.row + rows, column: self.column + columns }
    }

    /// The moves toward `goal` along each axis on which it differs, the vertical one first.
    fn headings(self, goal: Self) -> [Option<Move>; 2] {
        let toward =
            |from, to, less, more| (from != to).then_some(if to < from { less } else { more });
        [toward(self.row, goal.row, Up, Down), toward(self.column, goal.column, Left, Right)]
    }

    /// Its place on the [`RING`] round `centre`.
    fn on_ring(self, centre: Self) -> Option<usize> {
        const PLACES: [[Option<usize>; 3]; 3] =
            [[Some(0), Some(1), Some(2)], [Some(7), None, Some(3)], [Some(6), Some(5), Some(4)]];
        let (row, column) = (self.row - centre.row + 1, self.column - centre.column + 1);
        *PLACES.get(row as usize)?.get(column as usize)?
    }
}

/// The unsolved corner of the board, seen so that the line to fill next is its bottom row.
#[derive(Clone, Copy, Debug)]
struct Frame {
    rows: isize,
    columns: isize,
    transposed: bool,
}

impl Frame {
    fn upright(self) -> Self {
        if self.rows >= self.columns {
            return self;
        }
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed }
    }

    /// The frame once its bottom row is filled, or `None` if one table solves it.
    fn peeled(&self) -> Option<Self> {
        let rest = Self { rows: self.rows - 1, ..*self };
        (self.rows * self.columns > WHOLE_CELLS as isize).then(|| rest.upright())
    }
}

/// A way round a tile, from a place on its [`RING`].
#[derive(Clone, Copy)]
struct Detour {
    start: usize,
    length: usize,
    clockwise: bool,
}

impl Detour {
    fn moves(self) -> impl Iterator<Item = Move> {
        (0..self.length).map(move |done| match self.clockwise {
            true => RING[(self.start + done) % 8].1,
            false => RING[(self.start + 7 - done) % 8].1.reversed(),
        })
    }
}

/// A position part of the way to being solved.
#[derive(Clone, Debug)]
pub(super) struct Greedy {
    tiles: Vec<u32>,
    cells: Vec<u32>,
    stride: u32,
    frame: Frame,
    /// The cell to fill next. Those to its right are locked.
    goal: Spot,
    last_pair: &'static Stage,
    finish: &'static Stage,
}

impl Greedy {
    pub(super) fn new(Position { rows, columns, tiles }: Position) -> Self {
        let mut cells = vec![0; tiles.len()];
        for (cell, &tile) in (0..).zip(&tiles) {
            cells[tile as usize] = cell;
        }
        let frame = Frame { rows: rows as isize, columns: columns as isize, transposed: false };
        let frame = frame.upright();
        let last = std::iter::successors(Some(frame), Frame::peeled).last().unwrap_or(frame);
        Self {
            tiles,
            cells,
            stride: columns as u32,
            frame,
            goal: Spot { row: frame.rows - 1, column: frame.columns - 1 },
            last_pair: Stage::last_pair(),
            finish: Stage::whole(last.rows as usize, last.columns as usize),
        }
    }

    /// Appends the next few moves: none only when the position is solved.
    pub(super) fn advance(&mut self, moves: &mut Vec<Move>) {
        while let Some(rest) = self.frame.peeled() {
            let tile = self.spot_of(self.cell(self.goal));
            if tile != self.goal {
                return self.bring_nearer(tile, moves);
            }
            self.goal.column -= 1;
            if self.goal.column < 0 {
                self.frame = rest;
                self.goal = Spot { row: rest.rows - 1, column: rest.columns - 1 };
            }
        }
        let Frame { rows, columns, .. } = self.frame;
        let homes = (0..rows).flat_map(|row| (0..columns).map(move |column| Spot { row, column }));
        let board = Board::placing(
            homes.map(|home| (on_grid(home, 0), on_grid(self.spot_of(self.cell(home)), 0))),
        );
        self.follow(self.finish, board, moves);
    }

    fn bring_nearer(&mut self, tile: Spot, moves: &mut Vec<Move>) {
        let (blank, goal) = (self.spot_of(0), self.goal);
        if goal.column > 0 {
            return self.lead(tile, goal, blank, moves);
        }
        // The last tile of a line cannot go in without moving its neighbour.
        let top = goal.row - 2;
        if [tile, blank].iter().all(|spot| spot.row >= top && spot.column < 2) {
            let places = [(0, blank), (on_grid(goal, top), tile)];
            let board = Board::placing(places.map(|(tile, spot)| (tile, on_grid(spot, top))));
            return self.follow(self.last_pair, board, moves);
        }
        self.lead(tile, goal.plus(Up.offset()), blank, moves);
    }

    /// Takes the blank a step toward the tile or, once it is there, the tile a step toward `target`.
    fn lead(&mut self, tile: Spot, target: Spot, blank: Spot, moves: &mut Vec<Move>) {
        // To start along the longer axis leaves the most turns.
        let mut headings = tile.headings(target);
        if tile.column.abs_diff(target.column) > tile.row.abs_diff(target.row) {
            headings.reverse();
        }
        let mut headings = self.open_moves(tile, headings);
        let Some(start) = blank.on_ring(tile) else {
            let front = headings.next().map_or(tile, |heading| tile.plus(heading.offset()));
            let step = self.open_moves(blank, blank.headings(front)).next();
            return self.play(step.expect("the locked cells hide nothing"), moves);
        };
        let detours = headings.filter_map(|way| Some((self.detour(tile, start, way)?, way)));
        let (detour, heading) =
            detours.min_by_key(|(detour, _)| detour.length).expect("the open ring is in one piece");
        for step in detour.moves().chain([heading.reversed()]) {
            self.play(step, moves);
        }
    }

    /// The shorter open way round the tile to the cell that `heading` would take it to.
    fn detour(&self, tile: Spot, start: usize, heading: Move) -> Option<Detour> {
        let end = tile.plus(heading.offset()).on_ring(tile)?;
        let clockwise = Detour { start, length: (8 + end - start) % 8, clockwise: true };
        let counter = Detour { start, length: 8 - clockwise.length, clockwise: false };
        let ways = if clockwise.length <= 4 { [clockwise, counter] } else { [counter, clockwise] };
        ways.into_iter().find(|way| {
            let first = if way.clockwise { start } else { end };
            (first..first + way.length).all(|place| self.is_open(tile.plus(RING[place % 8].0)))
        })
    }

    fn open_moves(
        &self,
        from: Spot,
        moves: [Option<Move>; 2],
    ) -> impl Iterator<Item = Move> + use<> {
        let open = moves.map(|step| step.filter(|step| self.is_open(from.plus(step.offset()))));
        open.into_iter().flatten()
    }

    fn is_open(&self, Spot { row, column }: Spot) -> bool {
        let end = if row == self.goal.row { self.goal.column + 1 } else { self.frame.columns };
        (0..self.frame.rows).contains(&row) && (0..end).contains(&column)
    }

    fn follow(&mut self, stage: &Stage, board: Board, moves: &mut Vec<Move>) {
        let mut route = Vec::new();
        stage.solve(board, &mut route);
        for step in route {
            self.play(step, moves);
        }
    }

    /// Makes a move that is given as the frame sees it.
    #[inline]
    fn play(&mut self, step: Move, moves: &mut Vec<Move>) {
        let step = if self.frame.transposed { step.transposed() } else { step };
        let ((rows, columns), from) = (step.offset(), self.cells[0]);
        let to = from.wrapping_add_signed(rows as i32 * self.stride as i32 + columns as i32);
        let tile = std::mem::take(&mut self.tiles[to as usize]);
        self.tiles[from as usize] = tile;
        (self.cells[0], self.cells[tile as usize]) = (to, from);
        moves.push(step);
    }

    /// The board's number for a cell, which is also the tile that belongs there.
    fn cell(&self, Spot { row, column }: Spot) -> usize {
        let (row, column) = if self.frame.transposed { (column, row) } else { (row, column) };
        (row * self.stride as isize + column) as usize
    }

    fn spot_of(&self, tile: usize) -> Spot {
        let cell = self.cells[tile];
        let (row, column) = ((cell / self.stride) as isize, (cell % self.stride) as isize);
        if self.frame.transposed { Spot { row: column, column: row } } else { Spot { row, column } }
    }
}

/// A spot's cell on the 4x4 grid of the stage tables, laid with its first row on `top`.
fn on_grid(spot: Spot, top: isize) -> u8 {
    cell_at((spot.row - top) as usize, spot.column as usize)
}
