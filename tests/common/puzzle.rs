//! The rules of the sliding puzzle, written apart from the solver, for its tests and benchmark.

use matwalk::slide::{Blank, Solver};

#[derive(Clone, Copy, Debug)]
pub struct Puzzle {
    pub rows: usize,
    pub columns: usize,
    pub blank: Blank,
}

impl Puzzle {
    pub fn solver(self) -> Solver {
        Solver::new().size(self.rows, self.columns).blank(self.blank)
    }

    pub fn solved(self) -> Vec<u32> {
        let mut tiles: Vec<u32> = (0..(self.rows * self.columns) as u32).collect();
        tiles.rotate_left(usize::from(self.blank == Blank::Last));
        tiles
    }

    /// A solvable position, each as likely as any other.
    pub fn shuffled(self, rng: &mut fastrand::Rng) -> Vec<u32> {
        let mut tiles = self.solved();
        let home = blank_cell(&tiles);
        loop {
            let mut swaps = 0;
            for cell in 1..tiles.len() {
                let other = rng.usize(..=cell);
                tiles.swap(cell, other);
                swaps += usize::from(other != cell);
            }
            let colour = |cell| cell / self.columns + cell % self.columns;
            if (swaps + colour(home) + colour(blank_cell(&tiles))).is_multiple_of(2) {
                return tiles;
            }
            tiles = self.solved();
        }
    }

    /// The cell that a step of so many rows and columns leads to, if it is on the board.
    pub fn beside(self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let row = (cell / self.columns).checked_add_signed(down)?;
        let column = (cell % self.columns).checked_add_signed(right)?;
        (row < self.rows && column < self.columns).then_some(row * self.columns + column)
    }

    /// Checks that the blank's steps solve the position, and counts them.
    pub fn replay(self, start: &[u32], steps: impl Iterator<Item = (isize, isize)>) -> usize {
        let (mut tiles, mut blank, mut count) = (start.to_vec(), blank_cell(start), 0);
        for step in steps {
            let next = self.beside(blank, step).expect("the blank stays on the board");
            tiles.swap(blank, next);
            (blank, count) = (next, count + 1);
        }
        assert!(tiles == self.solved(), "{self:?} is not solved from {start:?}");
        count
    }
}

pub fn blank_cell(tiles: &[u32]) -> usize {
    tiles.iter().position(|&tile| tile == 0).expect("there is a blank")
}
