//! Folds a table into a few random combinations of its rows and columns (Freivalds), so that checking
//! it costs about what checking one count does.
//!
//! If q is the least prime factor of the modulus, a random combination of numbers that are not all
//! zero is zero with a chance of at most 1/q. So t combinations on each side miss a wrong table with a
//! chance of at most 2/qᵗ.

use super::residues::PlainResidues;
use super::vectors::{ResidueVector, VectorSum, dot, rows_of, transposed};
use crate::machine::heartbeat::pulsing;
use crate::matrix::system::{Pairing, System};
use num_bigint::BigInt;
use num_traits::Zero;

/// A wrong table passes less often than once in two to this power.
const CONFIDENCE_BITS: f64 = 20.0;

/// How many combinations give that confidence. For a fresh 61-bit prime, one does.
pub(super) fn trials(modulus: Option<&BigInt>) -> usize {
    const MAX_TRIAL_DIVISOR: u32 = 1 << 11;
    let Some(modulus) = modulus else { return 1 };
    let least_factor = (2..MAX_TRIAL_DIVISOR).find(|divisor| (modulus % divisor).is_zero());
    let bits = f64::from(least_factor.unwrap_or(MAX_TRIAL_DIVISOR)).log2();
    ((CONFIDENCE_BITS + 1.0) / bits).ceil() as usize
}

/// The weight of each item in some random combinations.
///
/// If there are no more items than combinations, each item is a combination by itself.
struct Mixing<E> {
    weights: Vec<Vec<E>>,
    combinations: usize,
}

impl<E: Clone + Default> Mixing<E> {
    fn new<R: PlainResidues<Element = E>>(ring: &R, items: usize, trials: usize) -> Self {
        let weight = |item: usize, at: usize| {
            if items > trials { ring.random() } else { ring.of_word((item == at).into()) }
        };
        let combinations = items.min(trials);
        let weights =
            pulsing(0..items).map(|item| (0..combinations).map(|at| weight(item, at)).collect());
        Self { weights: weights.collect(), combinations }
    }

    fn is_random(&self) -> bool {
        self.weights.len() > self.combinations
    }

    fn of_vectors<R: PlainResidues<Element = E>>(
        &self,
        ring: &R,
        vectors: &[ResidueVector<R>],
        size: usize,
    ) -> Vec<ResidueVector<R>> {
        let mut accumulator = VectorSum::new(ring, size);
        let combination = |at: usize| {
            accumulator.combination(self.weights.iter().map(|weights| &weights[at]).zip(vectors))
        };
        (0..self.combinations).map(combination).collect()
    }
}

/// A system whose answer is a few numbers for each length: a block.
pub(super) struct Folded<'a, R: PlainResidues> {
    pub(super) ring: &'a R,
    /// A move takes a right vector to its product with `forward`, and a left vector to its product with `backward`.
    pub(super) forward: Vec<ResidueVector<R>>,
    pub(super) backward: Vec<ResidueVector<R>>,
    pub(super) right_vectors: Vec<ResidueVector<R>>,
    pub(super) left_vectors: Vec<ResidueVector<R>>,
    pub(super) pairing: Pairing,
    /// Matched readings count as one row, and a total as one entry.
    rows: Mixing<R::Element>,
    columns: Mixing<R::Element>,
}

impl<'a, R: PlainResidues> Folded<'a, R> {
    pub(super) fn new(ring: &'a R, system: &System, trials: usize) -> Self {
        let (size, pairing) = (system.dimension(), system.pairing);
        let (mut right_vectors, mut left_vectors) =
            (rows_of(ring, &system.right_vectors), rows_of(ring, &system.left_vectors));
        let shape = match pairing {
            Pairing::Every => [right_vectors.len(), left_vectors.len()],
            Pairing::Matched => [1, right_vectors.len()],
            Pairing::Total => [1, 1],
        };
        let [rows, columns] = shape.map(|items| Mixing::new(ring, items, trials));
        if pairing == Pairing::Every {
            (right_vectors, left_vectors) = (
                rows.of_vectors(ring, &right_vectors, size),
                columns.of_vectors(ring, &left_vectors, size),
            );
        }
        let backward = rows_of(ring, &system.matrix);
        Self {
            ring,
            forward: transposed(&backward),
            backward,
            right_vectors,
            left_vectors,
            pairing,
            rows,
            columns,
        }
    }

    /// The rows of the matrix.
    pub(super) fn size(&self) -> usize {
        self.forward.len()
    }

    /// The numbers in a block.
    pub(super) fn width(&self) -> usize {
        self.rows.combinations * self.columns.combinations
    }

    /// The left vectors that read one right vector.
    pub(super) fn lefts_of(&self, right: usize) -> &[ResidueVector<R>] {
        if self.pairing == Pairing::Every {
            &self.left_vectors
        } else {
            &self.left_vectors[right..=right]
        }
    }

    /// Adds to a block what `left_vectors` read off the `state` that a right vector has come to.
    pub(super) fn read(
        &self,
        right: usize,
        state: &ResidueVector<R>,
        left_vectors: &[ResidueVector<R>],
        block: &mut [R::Element],
    ) {
        let (ring, one) = (self.ring, self.ring.of_word(1));
        let add = |sum: &mut R::Element, weight: &R::Element, value: &R::Element| {
            *sum = ring.plus_product(sum, weight, value);
        };
        for (at, left) in left_vectors.iter().enumerate() {
            let value = dot(ring, left, state);
            match self.pairing {
                Pairing::Every => add(&mut block[right * left_vectors.len() + at], &one, &value),
                Pairing::Total => add(&mut block[0], &one, &value),
                Pairing::Matched => {
                    let weighted = block.iter_mut().zip(&self.columns.weights[right]);
                    weighted.for_each(|(sum, weight)| add(sum, weight, &value));
                }
            }
        }
    }

    /// Words for the end of a sentence, if the folding leaves anything to chance.
    pub(super) fn describe(&self) -> String {
        match self.width() {
            _ if !self.rows.is_random() && !self.columns.is_random() => String::new(),
            1 => ", in a random combination of all the entries".into(),
            width => format!(", in {width} random combinations of all the entries"),
        }
    }

    pub(super) fn tally(&self) -> Tally<'_, R> {
        let (row, block) = (
            vec![R::Sum::default(); self.columns.combinations],
            vec![R::Sum::default(); self.width()],
        );
        Tally { folded: self, place: (0, 0), row, block }
    }
}

/// Each row is a block of memory, and freeing millions would hold up a cancellation.
impl<R: PlainResidues> Drop for Folded<'_, R> {
    fn drop(&mut self) {
        const MANY_ROWS: usize = 100_000;
        if self.size() >= MANY_ROWS {
            let lists = [
                &mut self.forward,
                &mut self.backward,
                &mut self.right_vectors,
                &mut self.left_vectors,
            ];
            let lists = lists.map(std::mem::take);
            // A thread of its own leaves the caller's pool free. If none can start, they are freed here.
            std::thread::Builder::new().spawn(move || drop(lists)).ok();
        }
    }
}

/// Folds the answer itself, number by number.
pub(super) struct Tally<'a, R: PlainResidues> {
    folded: &'a Folded<'a, R>,
    /// The row and column of the next number.
    place: (usize, usize),
    row: Vec<R::Sum>,
    block: Vec<R::Sum>,
}

impl<R: PlainResidues> Tally<'_, R> {
    /// Takes the next number, and gives the block if that completes it.
    pub(super) fn add(&mut self, value: &R::Element) -> Option<Vec<R::Element>> {
        let (Folded { ring, rows, columns, .. }, (row, column)) = (self.folded, self.place);
        for (sum, weight) in self.row.iter_mut().zip(&columns.weights[column]) {
            ring.add_product(sum, weight, value);
        }
        self.place.1 = (column + 1) % columns.weights.len();
        if self.place.1 != 0 {
            return None;
        }
        self.fold_row();
        self.place.0 = (row + 1) % rows.weights.len();
        (self.place.0 == 0).then(|| reduced(*ring, &mut self.block))
    }

    /// Takes so many zeros, and says whether each block that they complete `agrees`.
    pub(super) fn skip(
        &mut self,
        mut zeros: u64,
        agrees: &mut dyn FnMut(Vec<R::Element>) -> bool,
    ) -> bool {
        let (height, width) = (self.folded.rows.weights.len(), self.folded.columns.weights.len());
        while zeros > 0 {
            // All but the last number of a block can be passed over at once.
            let before_last = height * width - 1 - (self.place.0 * width + self.place.1);
            let passed = zeros.min(before_last as u64);
            self.place.1 += passed as usize;
            if self.place.1 >= width {
                self.fold_row();
                self.place = (self.place.0 + self.place.1 / width, self.place.1 % width);
            }
            if zeros > passed && !self.add(&R::Element::default()).is_none_or(&mut *agrees) {
                return false;
            }
            zeros = (zeros - passed).saturating_sub(1);
        }
        true
    }

    fn fold_row(&mut self) {
        let Folded { ring, rows, .. } = self.folded;
        let values = reduced(*ring, &mut self.row);
        for (sums, weight) in self.block.chunks_mut(values.len()).zip(&rows.weights[self.place.0]) {
            sums.iter_mut()
                .zip(&values)
                .for_each(|(sum, value)| ring.add_product(sum, weight, value));
        }
    }
}

/// The residues of some sums, which start again from zero.
fn reduced<R: PlainResidues>(ring: &R, sums: &mut [R::Sum]) -> Vec<R::Element> {
    sums.iter_mut().map(|sum| ring.reduce(std::mem::take(sum))).collect()
}
