//! One vector of residues of half a word, stepped by adding alone.
//!
//! A weight w counts as w parallel arcs. Rows are sorted by length and taken a few at a time, so
//! the loops have no branch to mispredict and their sums overlap. Residues are balanced and a row
//! has under 2^19 arcs, so a sum is under 2^50: exact in a double, as is its remainder. The
//! quotient is within 1/2 + 2^-33 of the true one, so the remainder fits 32 bits with its sign.

use crate::machine::simd::{self, nearest_quotient, to_double, to_integer};
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::ring::word::Modulus;
use std::ops::Range;

pub(crate) const MAX_MODULUS: u64 = (1 << 32) - 4;
const MAX_ROW_ARCS: u64 = 1 << 19;

/// Weights may make at most so many times as many arcs as the matrix has entries.
const MAX_MEAN_WEIGHT: u64 = 3;

/// The rows that are added up side by side.
const GROUP: usize = 8;

/// The rows that are reduced together, while their sums are in the first cache.
const STRETCH: usize = 256;

/// Whether the weights and the modulus allow these steps, forward and backward.
pub(super) fn suits(matrix: &SparseMatrix, modulus: Modulus) -> bool {
    let Values::Narrow(weights) = matrix.values() else { return false };
    if modulus.get() > MAX_MODULUS {
        return false;
    }
    let mut loads = vec![[0; 2]; matrix.height()];
    for (row, column, entry) in matrix.entries() {
        let weight = modulus.of_i64(weights[entry]);
        loads[row][0] += weight;
        loads[column][1] += weight;
    }
    loads.iter().flatten().all(|&load| load < MAX_ROW_ARCS)
        && loads.iter().map(|load| load[0]).sum::<u64>() <= MAX_MEAN_WEIGHT * matrix.len() as u64
}

/// A matrix, as the move into each of its layers.
pub(super) struct NarrowMatrix {
    modulus: f64,
    /// The layer that each layer is reached from.
    sources: Vec<usize>,
    layers: Vec<NarrowLayer>,
    /// Where each vertex lies within its layer's vector.
    pub(super) places: Vec<u32>,
}

struct NarrowLayer {
    /// For each group of rows, how many arcs the longest has.
    lengths: Vec<u32>,
    /// The place that each row of a group reads next. A row that has ended reads a zero.
    arcs: Vec<[u32; GROUP]>,
}

impl NarrowMatrix {
    /// A move leads `advance` layers on. The matrix must be one that [`suits`].
    pub(super) fn new(
        matrix: &SparseMatrix,
        layers: &[usize],
        advance: usize,
        modulus: Modulus,
    ) -> Self {
        let Values::Narrow(weights) = matrix.values() else {
            unreachable!("wide weights do not suit")
        };
        let copies = |entry: usize| modulus.of_i64(weights[entry]) as usize;
        let lengths: Vec<usize> =
            (0..matrix.height()).map(|row| matrix.span(row).map(copies).sum()).collect();
        let (mut places, ranges) =
            (vec![0; matrix.height()], layers.windows(2).map(|ends| ends[0]..ends[1]));
        let sorted = |rows: Range<usize>| {
            let mut rows: Vec<usize> = rows.collect();
            rows.sort_by_key(|&row| std::cmp::Reverse(lengths[row]));
            rows.iter().zip(0..).for_each(|(&row, place)| places[row] = place);
            rows
        };
        let orders: Vec<Vec<usize>> = ranges.map(sorted).collect();
        let period = orders.len();
        let sources: Vec<usize> =
            (0..period).map(|layer| (layer + period - advance) % period).collect();
        let layer = |(rows, &source): (&Vec<usize>, &usize)| {
            let zero = orders[source].len() as u32;
            let mut layer = NarrowLayer { lengths: Vec::new(), arcs: Vec::new() };
            for rows in rows.chunks(GROUP) {
                let (start, length) = (layer.arcs.len(), lengths[rows[0]]);
                layer.lengths.push(length as u32);
                layer.arcs.resize(start + length, [zero; GROUP]);
                for (lane, &row) in rows.iter().enumerate() {
                    let reads = matrix.row(row).flat_map(|(column, entry)| {
                        std::iter::repeat_n(places[column], copies(entry))
                    });
                    layer.arcs[start..]
                        .iter_mut()
                        .zip(reads)
                        .for_each(|(arcs, place)| arcs[lane] = place);
                }
            }
            // One group more keeps a zero after the last row.
            layer.lengths.push(0);
            layer
        };
        let layers = orders.iter().zip(&sources).map(layer).collect();
        Self { modulus: modulus.get() as f64, sources, layers, places }
    }

    /// The values in a vector on a layer. Those past its vertices are zero.
    pub(super) fn len(&self, layer: usize) -> usize {
        self.layers[layer].lengths.len() * GROUP
    }

    /// Room for a vector on any layer. A power of two lets a mask stand in for checking bounds.
    pub(super) fn zeros(&self) -> Vec<i32> {
        let longest = (0..self.layers.len()).map(|layer| self.len(layer)).max();
        vec![0; longest.unwrap_or(1).next_power_of_two()]
    }

    /// The layer that a move leads to.
    pub(super) fn after(&self, layer: usize) -> usize {
        (2 * layer + self.layers.len() - self.sources[layer]) % self.layers.len()
    }

    /// Sets `target` to the vector on `layer` that follows `source`. Both come from [`Self::zeros`].
    pub(super) fn step(&self, layer: usize, source: &[i32], target: &mut [i32]) {
        let target = &mut target[..self.len(layer)];
        let (NarrowLayer { lengths, arcs }, mut sums) =
            (&self.layers[layer], [[0; GROUP]; STRETCH / GROUP]);
        let (mut arcs, reciprocal) = (&arcs[..], self.modulus.recip());
        for (target, lengths) in target.chunks_mut(STRETCH).zip(lengths.chunks(STRETCH / GROUP)) {
            arcs = add_up(lengths, arcs, source, &mut sums);
            simd::vectorize(
                #[inline(always)]
                || {
                    for (target, &sum) in target.iter_mut().zip(sums.as_flattened()) {
                        let sum = to_double(sum);
                        let quotient = nearest_quotient(sum, reciprocal);
                        *target = to_integer(quotient.mul_add(-self.modulus, sum)) as i32;
                    }
                },
            );
        }
    }
}

/// Adds up some groups of rows, and gives the arcs that are left. Scalar loads are the fastest here.
#[inline(never)]
fn add_up<'a>(
    lengths: &[u32],
    mut arcs: &'a [[u32; GROUP]],
    source: &[i32],
    sums: &mut [[i64; GROUP]],
) -> &'a [[u32; GROUP]] {
    let mask = source.len() - 1;
    let source = &source[..=mask];
    for (sums, &length) in sums.iter_mut().zip(lengths) {
        let (own, later) = arcs.split_at(length as usize);
        let mut totals = [0; GROUP];
        for places in own {
            for (total, &place) in totals.iter_mut().zip(places) {
                *total += i64::from(source[place as usize & mask]);
            }
        }
        (*sums, arcs) = (totals, later);
    }
    arcs
}

/// The sum of products of under 2^32 balanced residues.
pub(super) fn dot(a: &[i32], b: &[i32], modulus: Modulus) -> u64 {
    /// No product is this large, so adding it leaves no sign to carry along.
    const BIAS: i64 = 1 << 62;
    let (wrapped, high) = simd::vectorize(
        #[inline(always)]
        || {
            let (mut wrapped, mut high) = (0u64, 0u64);
            for (&a, &b) in a.iter().zip(b) {
                let product = (i64::from(a) * i64::from(b)).wrapping_add(BIAS) as u64;
                wrapped = wrapped.wrapping_add(product);
                high = high.wrapping_add(product >> 32);
            }
            (wrapped, high)
        },
    );
    let biased = (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32));
    let bias = a.len().min(b.len()) as u128 * BIAS as u128;
    modulus.sub(modulus.reduce(biased), modulus.reduce(bias))
}
