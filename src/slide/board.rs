//! A position on the 4x4 grid, in one word. Smaller puzzles use the grid's top left corner.

use super::Move;

/// The cells along each side of the grid.
pub(super) const SIDE: usize = 4;

/// The tiles in three groups, whose moves are counted apart.
pub(super) const GROUPS: [[u8; 5]; 3] = [[1, 4, 5, 8, 9], [2, 3, 6, 7, 11], [10, 12, 13, 14, 15]];

/// The ways to give a cell to each tile of a group, clashes included.
pub(super) const GROUP_KEYS: usize = 1 << 20;

const EACH_NIBBLE: u64 = 0x1111_1111_1111_1111;

/// The bit at which each tile's cell is kept: a group's tiles side by side, and the blank on top.
const SHIFTS: [u32; 16] = {
    let (mut shifts, mut slot) = ([60; 16], 0);
    while slot < 15 {
        shifts[GROUPS[slot / 5][slot % 5] as usize] = 4 * slot as u32;
        slot += 1;
    }
    shifts
};

/// The cell of each tile, in four bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PackedBoard(u64);

impl PackedBoard {
    pub(super) const SOLVED: Self = {
        let (mut cells, mut tile) = (0, 0);
        while tile < 16 {
            cells |= (tile as u64) << SHIFTS[tile];
            tile += 1;
        }
        Self(cells)
    };

    /// A board with each of these tiles on its cell.
    pub(super) fn placing(places: impl IntoIterator<Item = (u8, u8)>) -> Self {
        places.into_iter().fold(Self::SOLVED, |board, (tile, cell)| board.swapped(tile, cell))
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub(super) fn cell_of(self, tile: u8) -> u8 {
        (self.0 >> SHIFTS[usize::from(tile & 15)]) as u8 & 15
    }

    #[inline]
    pub(super) fn blank(self) -> u8 {
        self.cell_of(0)
    }

    /// The cells of a group's tiles, the first tile's lowest.
    #[inline]
    pub(super) fn group_key(self, group: usize) -> usize {
        (self.0 >> (20 * group)) as usize % GROUP_KEYS
    }

    /// Exchanges `tile` with whatever is on `cell`.
    #[inline]
    pub(super) fn swapped(self, tile: u8, cell: u8) -> Self {
        // The tile on `cell` is the one whose four bits do not differ from it anywhere.
        let differs = self.0 ^ (EACH_NIBBLE * u64::from(cell));
        let differs = differs | differs >> 1;
        let occupant = !(differs | differs >> 2) & EACH_NIBBLE;
        let both = occupant | 1 << SHIFTS[usize::from(tile)];
        Self(self.0 ^ (both * u64::from(self.cell_of(tile) ^ cell)))
    }

    /// The board after a move that stays on the grid.
    #[inline]
    pub(super) fn after(self, step: Move) -> Self {
        self.swapped(0, beside(self.blank(), step))
    }

    /// The position reflected in the diagonal through the blank's home. It is as hard as this one.
    pub(super) fn transposed(self) -> Self {
        let reflect = |cell: u8| cell % 4 * 4 + cell / 4;
        Self::placing((0..16).map(|tile| (reflect(tile), reflect(self.cell_of(tile)))))
    }
}

/// The number of the cell in this row and column.
pub(super) fn cell_at(row: usize, column: usize) -> u8 {
    (row * SIDE + column) as u8
}

/// The cell one move away, which must be on the grid.
#[inline]
pub(super) fn beside(cell: u8, step: Move) -> u8 {
    const STRIDES: [i8; 4] = [-4, 4, -1, 1];
    cell.wrapping_add_signed(STRIDES[step as usize])
}

/// A set of moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exits(u8);

impl Exits {
    #[inline]
    pub(super) fn contains(self, step: Move) -> bool {
        self.0 >> step as u8 & 1 == 1
    }

    /// Those that pass a test, which is made on all before any branch depends on it.
    #[inline]
    pub(super) fn passing(self, test: impl Fn(Move) -> bool) -> Self {
        Self(self.fold(0, |kept, step| kept | u8::from(test(step)) << step as u8))
    }

    /// These moves, less the one that would undo `last`.
    #[inline]
    pub(super) fn onward_from(self, last: Move) -> Self {
        Self(self.0 & !(1 << last.reversed() as u8))
    }
}

impl Iterator for Exits {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let step = *Move::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(step)
    }
}

/// A rectangle in the grid's top left corner, within which the blank moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    rows: usize,
    columns: usize,
    exits: [Exits; 16],
}

impl Area {
    pub(super) const GRID: Self = Self::new(SIDE, SIDE);

    pub(super) const fn new(rows: usize, columns: usize) -> Self {
        let (mut exits, mut cell) = ([Exits(0); 16], 0);
        while cell < 16 {
            let (row, column) = (cell / SIDE, cell % SIDE);
            let (up, down) = ((row > 0) as u8, (row + 1 < rows) as u8);
            let (left, right) = ((column > 0) as u8, (column + 1 < columns) as u8);
            exits[cell] = Exits(up | down << 1 | left << 2 | right << 3);
            cell += 1;
        }
        Self { rows, columns, exits }
    }

    pub(super) fn len(&self) -> usize {
        self.rows * self.columns
    }

    /// Its cells, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = u8> + Clone {
        (0..self.len()).map(|index| cell_at(index / self.columns, index % self.columns))
    }

    /// The moves from `cell` that stay inside.
    #[inline]
    pub(super) fn exits(&self, cell: u8) -> Exits {
        self.exits[usize::from(cell & 15)]
    }
}

#[cfg(test)]
impl PackedBoard {
    /// The end of a long random walk, of either parity, from the solved position.
    pub(super) fn scrambled(area: &Area, rng: &mut fastrand::Rng) -> Self {
        (0..rng.usize(2000..3000)).fold(Self::SOLVED, |board, _| {
            let exits: Vec<Move> = area.exits(board.blank()).collect();
            board.after(exits[rng.usize(..exits.len())])
        })
    }

    /// Whether these moves stay on the grid and end at the solved position.
    pub(super) fn is_solved_by(self, moves: &[Move]) -> bool {
        let end = moves.iter().try_fold(self, |board, &step| {
            Area::GRID.exits(board.blank()).contains(step).then(|| board.after(step))
        });
        end == Some(Self::SOLVED)
    }
}
