//! A basis made of chains v, vA, vA², .., each ended where it falls into the span so far.
//!
//! In that basis A is block triangular with companion blocks, so its characteristic polynomial is
//! the product of the chains' relations. And r(A) commutes with A, so it is known on a whole chain
//! from v·r(A). The basis costs 4n³/3 products, and r(A) 2n³ more, plus n³ for each further chain.
//! Elimination needs units to divide by: modulo a composite there may be no such basis to find.

use crate::matrix::strips::{Piece, Strips, WIDTH, combine, grain};
use crate::polynomial::residue_polynomial;
use crate::ring::word::Modulus;
use rayon::prelude::*;

pub(super) struct Basis<'a> {
    matrix: &'a Strips,
    modulus: Modulus,
    chains: Vec<Vec<Vec<u64>>>,
    echelon: Echelon,
    pub(super) characteristic: Vec<u64>,
}

impl<'a> Basis<'a> {
    pub(super) fn new(matrix: &'a Strips, modulus: Modulus) -> Option<Self> {
        if modulus.get() == 1 {
            return None;
        }
        let size = matrix.width();
        let (mut echelon, mut rng) = (Echelon::new(size, modulus), fastrand::Rng::with_seed(0));
        let (mut chains, mut characteristic) = (vec![], vec![1]);
        while echelon.steps.len() < size {
            let start = (0..size).map(|_| rng.u64(..modulus.get())).collect();
            let (chain, relation) = echelon.follow(start, matrix)?;
            if !chain.is_empty() {
                characteristic = residue_polynomial::product(&characteristic, &relation, modulus);
                chains.push(chain);
            }
        }
        Some(Self { matrix, modulus, chains, echelon, characteristic })
    }

    pub(super) fn chains(&self) -> usize {
        self.chains.len()
    }

    /// r(A), from the image under it of each row of the basis.
    pub(super) fn evaluate(&self, r: &[u64]) -> Strips {
        let size = self.matrix.width();
        let chains = self.chains.par_iter().with_min_len(grain(size.pow(3)));
        let images: Vec<_> = chains.map(|chain| self.images(chain, r)).collect();
        self.echelon.solve(images.iter().flatten())
    }

    /// v·r(A) for the start v of each chain. If these are zero, so is r(A).
    pub(super) fn start_images(&self, r: &[u64]) -> impl Iterator<Item = Vec<u64>> {
        self.chains.iter().map(|chain| self.start_image(chain, r))
    }

    fn images(&self, chain: &[Vec<u64>], r: &[u64]) -> Vec<Vec<u64>> {
        self.orbit(self.start_image(chain, r)).take(chain.len()).collect()
    }

    fn orbit(&self, start: Vec<u64>) -> impl Iterator<Item = Vec<u64>> {
        std::iter::successors(Some(start), |row| Some(self.matrix.times(row, self.modulus)))
    }

    fn start_image(&self, chain: &[Vec<u64>], r: &[u64]) -> Vec<u64> {
        let (last, known) = chain.split_last().expect("no chain is empty");
        let mut first = vec![0; last.len()];
        let rows = known.iter().cloned().chain(self.orbit(last.clone()));
        r.iter().zip(rows).for_each(|(&c, row)| self.modulus.add_multiple(&mut first, c, &row));
        first
    }
}

/// The monic m of least degree with row · m(A) = 0.
pub(super) fn annihilator(row: Vec<u64>, matrix: &Strips, prime: Modulus) -> Vec<u64> {
    Echelon::new(row.len(), prime).follow(row, matrix).expect("the modulus is prime").1
}

/// Rows in echelon form, with the steps that brought them there.
struct Echelon {
    modulus: Modulus,
    /// Row c leads with a 1 in column c, or is zero.
    rows: Strips,
    /// Step i made row c = Σ step\[k\] * row k + step\[c\] * input i, where c is its last index.
    steps: Vec<Vec<u64>>,
}

enum Inserted {
    Independent,
    /// These multiples of the echelon's rows cancel it.
    Dependent(Vec<u64>),
}

impl Echelon {
    fn new(size: usize, modulus: Modulus) -> Self {
        Self { modulus, rows: Strips::zero(size, size), steps: vec![] }
    }

    /// Takes in the chain from `row`, and gives it with its relation.
    fn follow(&mut self, mut row: Vec<u64>, matrix: &Strips) -> Option<(Vec<Vec<u64>>, Vec<u64>)> {
        let mut chain = vec![];
        loop {
            if let Inserted::Dependent(factors) = self.insert(&row)? {
                let relation = self.relation(factors, chain.len());
                return Some((chain, relation));
            }
            let next = matrix.times(&row, self.modulus);
            chain.push(std::mem::replace(&mut row, next));
        }
    }

    /// Reduces a row and keeps what is left. It is `None` if that leads with no unit.
    fn insert(&mut self, row: &[u64]) -> Option<Inserted> {
        let modulus = self.modulus;
        let (mut factors, mut rest) = (Vec::with_capacity(row.len()), vec![0; row.len()]);
        let mut scale = None;
        for (index, strip) in self.rows.strips.iter().enumerate() {
            let columns = index * WIDTH..row.len().min((index + 1) * WIDTH);
            let mut piece = combine(&factors, strip, modulus).0;
            modulus.add_multiple(&mut piece, 1, &row[columns.clone()]);
            for (place, column) in columns.enumerate() {
                let Piece(pivot_row) = &strip[column];
                if scale.is_none() && piece[place] != 0 && pivot_row[place] == 0 {
                    scale = Some(modulus.inverse(piece[place])?);
                }
                if let Some(scale) = scale {
                    rest[column] = modulus.mul(piece[place], scale);
                } else {
                    factors.push(modulus.neg(piece[place]));
                    modulus.add_multiple(&mut piece, factors[column], pivot_row);
                }
            }
        }
        let Some(scale) = scale else { return Some(Inserted::Dependent(factors)) };
        self.rows.set_row(factors.len(), &rest);
        let mut step = vec![scale; factors.len() + 1];
        step.iter_mut()
            .zip(factors)
            .for_each(|(entry, factor)| *entry = modulus.mul(factor, scale));
        self.steps.push(step);
        Some(Inserted::Independent)
    }

    /// The monic relation between a dependent row and the last `length` inputs, up to earlier ones.
    fn relation(&self, mut factors: Vec<u64>, length: usize) -> Vec<u64> {
        let mut relation = vec![1; length + 1];
        for (coefficient, step) in relation[..length].iter_mut().rev().zip(self.steps.iter().rev())
        {
            let column = step.len() - 1;
            let factor = factors[column];
            *coefficient = self.modulus.mul(factor, step[column]);
            self.modulus.add_multiple(&mut factors[..column], factor, step);
        }
        relation
    }

    /// The matrix that takes each input to its image, once the inputs are a basis.
    fn solve<'a>(&self, images: impl Iterator<Item = &'a Vec<u64>>) -> Strips {
        let (size, modulus) = (self.steps.len(), self.modulus);
        let mut solution = Strips::zero(size, size);
        for (step, image) in self.steps.iter().zip(images) {
            solution.set_row(step.len() - 1, image);
        }
        let mut back_steps = self.rows.to_rows();
        back_steps.iter_mut().for_each(|entry| *entry = modulus.neg(*entry));
        back_steps.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal = 1);
        let strips = solution.strips.par_iter_mut().with_min_len(grain(WIDTH * size * size));
        strips.for_each(|strip| {
            for step in &self.steps {
                strip[step.len() - 1] = combine(step, strip, modulus);
            }
            for (row, step) in back_steps.chunks(size).enumerate().rev() {
                strip[row] = combine(&step[row..], &strip[row..], modulus);
            }
        });
        solution
    }
}
