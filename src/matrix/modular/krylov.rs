//! A basis K made of chains v, vA, vA², .., each ended where its next row has no unit for a pivot.
//!
//! In that basis A only shifts, but for the last row of each chain, whose image is that chain's
//! *relation*. Modulo a prime a relation reaches no later chain, so the characteristic polynomial
//! is the product of one polynomial for each chain. Modulo a composite it may, and Samuelson's
//! formula then adds one chain at a time. Nothing is ever divided but by a unit, so the modulus need
//! not be factored. The starts are random, which bears only on how many chains there are.
//!
//! The basis costs 4n³/3 products. With c chains, r(A) costs 2n³ + c²n² more.

use super::elimination::Elimination;
use super::{DenseRow, ModularScalars, Operator, Strips, polynomial_product};
use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use std::ops::Range;

struct Chain<R: ModularScalars> {
    /// Its place in the basis.
    rows: Range<usize>,
    /// The multiples of the basis that cancel the row after its last.
    relation: DenseRow<R>,
}

pub(super) struct KrylovBasis<'a, R: ModularScalars> {
    ring: &'a R,
    rows: Vec<DenseRow<R>>,
    chains: Vec<Chain<R>>,
    elimination: Elimination<'a, R>,
}

impl<'a, R: ModularScalars> KrylovBasis<'a, R> {
    pub(super) fn new(
        ring: &'a R,
        matrix: &Operator<'_, R>,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let (size, mut rng) = (matrix.size(), fastrand::Rng::with_seed(0));
        let mut basis = Self::empty(ring, size);
        let (mut places, mut ends) = (Vec::<Range<usize>>::new(), Vec::new());
        while basis.rows.len() < size {
            let start = (0..size).map(|_| ring.small(rng.i64(0..1 << 29))).collect();
            let (first, likely) = (basis.rows.len(), places.last().map_or(size, Range::len));
            let end = basis.follow(start, matrix, likely, progress.part(0.0, 0.9))?;
            if basis.rows.len() > first {
                places.push(first..basis.rows.len());
                ends.push(end);
            }
        }
        for (places, ends) in places.chunks(R::WIDTH).zip(ends.chunks(R::WIDTH)) {
            progress.report(0.9)?;
            let relations = places.iter().cloned().zip(basis.elimination.relations(ends));
            basis.chains.extend(relations.map(|(rows, relation)| Chain { rows, relation }));
        }
        Ok(basis)
    }

    fn empty(ring: &'a R, size: usize) -> Self {
        Self {
            ring,
            rows: Vec::new(),
            chains: Vec::new(),
            elimination: Elimination::new(ring, size),
        }
    }

    /// Takes in the chain from `next`, whose length is `likely`, and gives the row after its last.
    fn follow(
        &mut self,
        mut next: DenseRow<R>,
        matrix: &Operator<'_, R>,
        likely: usize,
        progress: Progress<'_>,
    ) -> Result<DenseRow<R>, Interrupted> {
        let (size, likely_end) = (matrix.size(), self.rows.len() + likely);
        while self.rows.len() < size {
            let rank = self.rows.len();
            let wanted = likely_end.checked_sub(rank).map_or(size, |left| left + 1);
            let mut batch = vec![next];
            while batch.len() < wanted.min(size - rank).min(R::WIDTH) {
                batch.push(matrix.step(self.ring, &batch[batch.len() - 1]));
            }
            progress.report(rank as f64 / size as f64)?;
            let rest = batch.split_off(self.elimination.insert(&batch));
            self.rows.append(&mut batch);
            if let Some(end) = rest.into_iter().next() {
                return Ok(end);
            }
            next = matrix.step(self.ring, &self.rows[self.rows.len() - 1]);
        }
        Ok(next)
    }

    /// The monic m of least degree with `row`·m(A) = 0, modulo a prime.
    pub(super) fn annihilator(
        ring: &'a R,
        matrix: &Operator<'_, R>,
        row: DenseRow<R>,
        progress: Progress<'_>,
    ) -> Result<DenseRow<R>, Interrupted> {
        let mut basis = Self::empty(ring, row.len());
        let end = basis.follow(row, matrix, matrix.size(), progress)?;
        let mut relation = basis.elimination.relations(&[end]).remove(0);
        relation.push(ring.small(1));
        Ok(relation)
    }

    /// The first row of each chain. A polynomial in A that annihilates them is zero.
    pub(super) fn starts(&self) -> impl ExactSizeIterator<Item = &DenseRow<R>> {
        self.chains.iter().map(|chain| &self.rows[chain.rows.start])
    }

    /// The first chain's polynomial. Modulo a prime it is the annihilator of that chain's start.
    pub(super) fn first_polynomial(&self) -> DenseRow<R> {
        self.polynomial_of(&self.chains[0])
    }

    fn polynomial_of(&self, chain: &Chain<R>) -> DenseRow<R> {
        [&chain.relation[chain.rows.clone()], &[self.ring.small(1)]].concat()
    }

    /// The chains in groups whose relations reach no later group: the diagonal blocks of A.
    fn blocks(&self) -> Vec<&[Chain<R>]> {
        let (mut blocks, mut first, mut reach) = (Vec::new(), 0, 0);
        for (at, chain) in self.chains.iter().enumerate() {
            let last = chain.relation.iter().rposition(|entry| *entry != R::Element::default());
            reach = reach.max(last.unwrap_or(0));
            if reach < chain.rows.end {
                blocks.push(&self.chains[first..=at]);
                first = at + 1;
            }
        }
        blocks
    }

    /// About how many products Samuelson's formula will take.
    pub(super) fn bordering_products(&self) -> f64 {
        let products = |block: &[Chain<R>]| {
            let size = block[block.len() - 1].rows.end - block[0].rows.start;
            ((block.len() - 1) as f64 * size as f64).powi(2) / 2.0
        };
        self.blocks().into_iter().map(products).sum()
    }

    /// det(xI − A), with the constant first.
    pub(super) fn characteristic(
        &self,
        progress: Progress<'_>,
    ) -> Result<DenseRow<R>, Interrupted> {
        let mut characteristic = vec![self.ring.small(1)];
        for block in self.blocks() {
            let mut polynomial = self.polynomial_of(&block[0]);
            for count in 2..=block.len() {
                polynomial = self.bordered(&polynomial, &block[..count], progress)?;
            }
            characteristic = polynomial_product(self.ring, &characteristic, &polynomial);
        }
        Ok(characteristic)
    }

    /// The characteristic polynomial of A's block on `chains`, from that on all but the last.
    ///
    /// If a last row (R, a) and column (C, a) border M, the polynomial of M is multiplied by
    /// x − a − Σ R·Mⁱ·C/x^(i+1). A row that only shifts has R = 0 and a = 0.
    fn bordered(
        &self,
        polynomial: &[R::Element],
        chains: &[Chain<R>],
        progress: Progress<'_>,
    ) -> Result<DenseRow<R>, Interrupted> {
        let (ring, (last, earlier)) = (self.ring, chains.split_last().expect("there are two"));
        let (first, corner) = (chains[0].rows.start, last.rows.end - 1);
        let size = corner - first;
        // Mⁱ·C is a window that slides along, in which the chains' last rows are written over.
        let mut column = vec![R::Element::default(); 2 * size];
        column[size - 1] = ring.small(1);
        for chain in earlier {
            column[chain.rows.end - 1 - first] = ring.neg(&chain.relation[corner]);
        }
        let mut series = vec![ring.small(1), last.relation[corner].clone()];
        for step in 0..size {
            progress.report(1.0)?;
            let window = &column[step..][..size];
            let times = |chain: &Chain<R>| ring.dot(chain.relation[first..].iter().zip(window));
            series.push(times(last));
            for (chain, sum) in earlier.iter().zip(Vec::from_iter(earlier.iter().map(times))) {
                column[step + chain.rows.end - first] = ring.neg(&sum);
            }
        }
        // From the top down, the powers of x that the shifting rows bring are only zeros at the end.
        let from_the_top =
            |at: usize| ring.dot(polynomial.iter().rev().zip(series[..=at].iter().rev()));
        Ok((0..series.len()).rev().map(from_the_top).collect())
    }

    /// The first chain's polynomial, if it is short and annihilates A, as it does where the rank is low.
    pub(super) fn short_annihilator(
        &self,
        progress: Progress<'_>,
    ) -> Result<Option<DenseRow<R>>, Interrupted> {
        const LEAST_GAIN: usize = 3;
        let m = self.first_polynomial();
        if LEAST_GAIN * m.len() > self.rows.len() {
            return Ok(None);
        }
        let (relations, zero) = (self.relations(), R::Element::default());
        for chain in &self.chains {
            if self.image(chain, &m, &relations, progress)?.iter().any(|entry| *entry != zero) {
                return Ok(None);
            }
        }
        Ok(Some(m))
    }

    /// The rows of M that do more than shift.
    fn relations(&self) -> Strips<R> {
        Strips::from_fn(self.chains.len(), self.rows.len(), |chain, column| {
            self.ring.neg(&self.chains[chain].relation[column])
        })
    }

    /// `row`·M.
    fn step(&self, row: &[R::Element], relations: &Strips<R>) -> DenseRow<R> {
        let ends = Vec::from_iter(self.chains.iter().map(|chain| row[chain.rows.end - 1].clone()));
        let mut next = relations.times(self.ring, &ends);
        for Chain { rows, .. } in &self.chains {
            let shifted = next[rows.start + 1..rows.end].iter_mut().zip(&row[rows.start..]);
            shifted.for_each(|(sum, entry)| *sum = self.ring.add(sum, entry));
        }
        next
    }

    /// A chain's start times r(M).
    fn image(
        &self,
        Chain { rows, .. }: &Chain<R>,
        r: &[R::Element],
        relations: &Strips<R>,
        progress: Progress<'_>,
    ) -> Result<DenseRow<R>, Interrupted> {
        // Horner's rule only shifts until it reaches the chain's end.
        let (low, high) = r.split_at(r.len().saturating_sub(rows.len()));
        let mut image = vec![R::Element::default(); self.rows.len()];
        image[rows.start..][..high.len()].clone_from_slice(high);
        for coefficient in low.iter().rev() {
            progress.report(0.0)?;
            image = self.step(&image, relations);
            image[rows.start] = self.ring.add(&image[rows.start], coefficient);
        }
        Ok(image)
    }

    /// r(A), which is K⁻¹·r(M)·K for the matrix M of A in this basis.
    pub(super) fn evaluate(
        &self,
        r: &[R::Element],
        progress: Progress<'_>,
    ) -> Result<Strips<R>, Interrupted> {
        let (ring, size, relations) = (self.ring, self.rows.len(), self.relations());
        // The solution comes out negated, so the images go in negated.
        let r = Vec::from_iter(r.iter().map(|coefficient| ring.neg(coefficient)));
        let images_of = |at: usize| {
            let chain = &self.chains[at];
            let mut images = vec![self.image(chain, &r, &relations, progress)?];
            while images.len() < chain.rows.len() {
                progress.report(0.0)?;
                images.push(self.step(&images[images.len() - 1], &relations));
            }
            Ok(images)
        };
        let parallel = super::strips::threads_for(ring, 4 * size * size) > 1;
        let mut images = Vec::with_capacity(size);
        for chain in threads::map(parallel, self.chains.len(), images_of) {
            images.append(&mut chain?);
        }
        let mut basis = Strips::zero(size, size);
        self.rows.iter().enumerate().for_each(|(at, row)| basis.set_row(at, row));
        self.elimination.solve(&images, &basis, progress)
    }
}
