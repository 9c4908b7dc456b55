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
use super::board::{PackedBoard, cell_at};
use super::position::Position;
use super::stage::{Stage, WHOLE_CELLS};

/// The most moves that the blank walks before they are handed out.
const LONGEST_WALK: usize = 32;

/// The eight cells around a tile, clockwise from the top left, each with the move to the next.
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

    fn after(self, step: Move) -> Self {
        self.plus(step.offset())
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

/// A way round a tile, from a place on its [`RING`] to the side that it is heading for.
struct Detour {
    start: usize,
    length: usize,
    clockwise: bool,
    heading: Move,
}

impl Detour {
    fn step(&self, done: usize) -> Move {
        if self.clockwise {
            RING[(self.start + done) % 8].1
        } else {
            RING[(self.start + 7 - done) % 8].1.reversed()
        }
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

    /// Sets `moves` to the next few: none only when the position is solved.
    pub(super) fn advance(&mut self, moves: &mut Vec<Move>) {
        moves.clear();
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
        let board = PackedBoard::placing(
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
            let board = PackedBoard::placing(places.map(|(tile, spot)| (tile, on_grid(spot, top))));
            return self.follow(self.last_pair, board, moves);
        }
        self.lead(tile, goal.after(Up), blank, moves);
    }

    /// Takes the blank toward the tile or, once it is there, the tile a step toward `target`.
    fn lead(&mut self, tile: Spot, target: Spot, blank: Spot, moves: &mut Vec<Move>) {
        let [vertical, horizontal] = self.headings(tile, target);
        // To start along the longer axis leaves the most turns.
        let wide = tile.column.abs_diff(target.column) > tile.row.abs_diff(target.row);
        let (first, second) = if wide { (horizontal, vertical) } else { (vertical, horizontal) };
        // A line's last tile may be on its target already, and wait there for the blank.
        let heading = first.or(second).unwrap_or(Up);
        let Some(start) = blank.on_ring(tile) else {
            return self.approach(tile, heading, blank, moves);
        };
        let mut detour = self.detour(tile, start, heading);
        if let Some(other) = first.and(second).map(|heading| self.detour(tile, start, heading))
            && other.length < detour.length
        {
            detour = other;
        }
        for done in 0..detour.length {
            self.play(detour.step(done), moves);
        }
        self.play(detour.heading.reversed(), moves);
    }

    /// Walks the blank toward the side that the tile will leave by, as far as the ring.
    fn approach(&mut self, tile: Spot, heading: Move, mut blank: Spot, moves: &mut Vec<Move>) {
        while blank.on_ring(tile).is_none() && moves.len() < LONGEST_WALK {
            let [vertical, horizontal] = self.headings(blank, tile.after(heading));
            let step = vertical.or(horizontal).expect("locked cells are in nobody's way");
            self.play(step, moves);
            blank = blank.after(step);
        }
    }

    /// The vertical and the horizontal move toward `to`, where each is needed and open.
    #[inline]
    fn headings(&self, from: Spot, to: Spot) -> [Option<Move>; 2] {
        let toward = |gap: isize, back, forth| {
            let step = if gap < 0 { back } else { forth };
            (gap != 0 && self.is_open(from.after(step))).then_some(step)
        };
        [toward(to.row - from.row, Up, Down), toward(to.column - from.column, Left, Right)]
    }

    /// The shorter open way round the tile. There is one: the ring's open cells are in one piece.
    #[inline]
    fn detour(&self, tile: Spot, start: usize, heading: Move) -> Detour {
        let end = tile.after(heading).on_ring(tile).expect("a neighbour is on the ring");
        let length = (8 + end - start) % 8;
        let is_open = |first: usize, length: usize| {
            (first + 1..first + length).all(|place| self.is_open(tile.plus(RING[place % 8].0)))
        };
        let clockwise =
            if length <= 4 { is_open(start, length) } else { !is_open(end, 8 - length) };
        Detour { start, length: if clockwise { length } else { 8 - length }, clockwise, heading }
    }

    #[inline]
    fn is_open(&self, Spot { row, column }: Spot) -> bool {
        let end = if row == self.goal.row { self.goal.column + 1 } else { self.frame.columns };
        (0..self.frame.rows).contains(&row) && (0..end).contains(&column)
    }

    fn follow(&mut self, stage: &Stage, board: PackedBoard, moves: &mut Vec<Move>) {
        let mut route = Vec::new();
        stage.solve(board, &mut route);
        for step in route {
            self.play(step, moves);
        }
    }

    /// Makes a move that is given as the frame sees it.
    #[inline(always)]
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
