//! Crout's factorisation of a sparse matrix modulo a word, with its pivots on the diagonal.
//!
//! Each strong component is eliminated by itself, in Markowitz's order, which keeps the fill small, and
//! as a dense matrix once little of it is left empty. Where the powers of |M| tend to zero, no principal
//! minor of I − M is zero, so any order will do.

use super::dense::{DENSE_FROM_ROWS, DenseFactors, HalfWords};
use super::{WAY_OUT, zero_pivot};
use crate::machine::cost::Cost;
use crate::machine::heartbeat::{beat, pulse_at, pulsing};
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::reduce::components::Components;
use crate::ring::word::{self, Modulus, WideSum};
use crate::{Context, Result};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

/// A sparse product costs about so many dense ones.
const SPARSE_PRICE: usize = 12;

/// The limits are looked at only for work of at least so many products.
const NOTABLE_PRODUCTS: usize = 1 << 20;

/// An entry in the rows that are left, in the lists of their columns, and in the factors.
const BYTES_PER_ENTRY: f64 = 40.0;

/// Columns, each with a residue.
type Row = Vec<(u32, u64)>;

/// The two triangular factors, as the steps that turn a right side into the solution.
pub(super) struct Factorization {
    modulus: Modulus,
    /// Each step sets one unknown to a combination of unknowns. This is that one, and how many terms it has.
    steps: Vec<(u32, u32)>,
    places: Vec<u32>,
    factors: Vec<u64>,
    cores: Vec<Core>,
}

/// What is left of a component once its sparse pivots are gone, if that is large.
struct Core {
    /// How many of the steps come before it.
    after: usize,
    vertices: Vec<u32>,
    factors: DenseFactors,
}

impl Factorization {
    /// A prime that divides a pivot is rare, unless the pivot is zero.
    pub(super) fn modulo_a_prime(matrix: &SparseMatrix, context: &Context) -> Result<Self> {
        const TRIES: usize = 2;
        // A narrow prime gives half the bits in each step, but lanes take several of its products at once.
        let narrow = HalfWords::suit(matrix).then(|| word::narrow_primes().next()).flatten();
        let primes = narrow.into_iter().chain(word::primes().take(TRIES));
        primes
            .map(|prime| Self::of(matrix, prime, context))
            .find_map(Result::transpose)
            .ok_or_else(zero_pivot)?
    }

    /// It is `None` if a pivot has no inverse.
    pub(super) fn of(
        matrix: &SparseMatrix,
        modulus: Modulus,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (components, size) = (Components::of(matrix), matrix.height());
        let mut work = Elimination {
            done: Self {
                modulus,
                steps: Vec::new(),
                places: Vec::new(),
                factors: Vec::new(),
                cores: Vec::new(),
            },
            rows: vec![Row::new(); size],
            lower: vec![Row::new(); size],
            diagonal: vec![0; size],
            slots: vec![0; size],
            inverses: FxHashMap::default(),
            context,
        };
        for component in pulsing(0..components.len()) {
            let members = components.members(component);
            for row in members.iter().map(|&row| row as usize) {
                for (column, entry) in matrix.row(row) {
                    let residue = matrix.residue(entry, modulus);
                    if column == row {
                        work.diagonal[row] = residue;
                    } else if components.component_of(column) == component {
                        work.rows[row].push((column as u32, residue));
                    } else {
                        work.lower[row].push((column as u32, residue));
                    }
                }
            }
            if !work.eliminate(members, &components)? {
                return Ok(None);
            }
        }
        Ok(Some(work.done))
    }

    pub(super) fn modulus(&self) -> Modulus {
        self.modulus
    }

    /// How many products one solution takes.
    pub(super) fn len(&self) -> usize {
        self.factors.len() + self.cores.iter().map(|core| core.factors.len()).sum::<usize>()
    }

    pub(super) fn solve(&self, unknowns: &mut [u64]) {
        let (mut done, mut used) = (0, 0);
        for Core { after, vertices, factors } in &self.cores {
            used = self.take_steps(&self.steps[done..*after], used, unknowns);
            done = *after;
            let mut own = Vec::from_iter(vertices.iter().map(|&vertex| unknowns[vertex as usize]));
            factors.solve(&mut own);
            vertices.iter().zip(own).for_each(|(&vertex, value)| unknowns[vertex as usize] = value);
        }
        self.take_steps(&self.steps[done..], used, unknowns);
    }

    /// Takes steps whose terms start where so many are `used`, and says how many are used then.
    fn take_steps(&self, steps: &[(u32, u32)], mut used: usize, unknowns: &mut [u64]) -> usize {
        for &(target, count) in steps {
            let (terms, mut sum) = (used..used + count as usize, WideSum::default());
            used = terms.end;
            for (&place, &factor) in self.places[terms.clone()].iter().zip(&self.factors[terms]) {
                sum.add_product(factor, unknowns[place as usize]);
            }
            unknowns[target as usize] = sum.residue(self.modulus);
        }
        used
    }

    /// Adds the step that takes these multiples from an unknown, and then scales it.
    fn push_step(&mut self, target: u32, multiples: impl Iterator<Item = (u32, u64)>, scale: u64) {
        let (modulus, start) = (self.modulus, self.factors.len());
        for (place, factor) in multiples.filter(|multiple| multiple.1 != 0) {
            self.places.push(place);
            self.factors.push(modulus.neg(modulus.mul(factor, scale)));
        }
        if self.factors.len() > start || scale != 1 {
            self.places.push(target);
            self.factors.push(scale);
            self.steps.push((target, (self.factors.len() - start) as u32));
        }
    }
}

struct Elimination<'a> {
    done: Factorization,
    /// What is left of each row, off the diagonal. That of a pivot is its row of U.
    rows: Vec<Row>,
    /// Each row's entries in the columns that have been eliminated.
    lower: Vec<Row>,
    diagonal: Vec<u64>,
    /// Where each column was last seen, in a row or in the dense matrix.
    slots: Vec<u32>,
    /// Chains of many small components have few different pivots.
    inverses: FxHashMap<u64, Option<u64>>,
    context: &'a Context,
}

impl Elimination<'_> {
    /// Adds the steps of one component, and says whether every pivot had an inverse.
    fn eliminate(&mut self, members: &[u32], components: &Components) -> Result<bool> {
        let (pivots, core) = if members.len() <= SPARSE_PRICE / 2 {
            (Vec::new(), members.to_vec())
        } else {
            let Some(parts) = self.sparsely(members, components)? else { return Ok(false) };
            parts
        };
        if !self.densely(core)? {
            return Ok(false);
        }
        for &pivot in pulsing(pivots.iter().rev()) {
            self.done.push_step(pivot, take(&mut self.rows[pivot as usize]).into_iter(), 1);
        }
        Ok(true)
    }

    fn inverse(&mut self, pivot: u64) -> Option<u64> {
        let modulus = self.done.modulus;
        *self.inverses.entry(pivot).or_insert_with(|| modulus.inverse(pivot))
    }

    fn check(&self, products: f64, entries: f64) -> Result<()> {
        let cost = Cost::serial(products * rates().word_product, entries * BYTES_PER_ENTRY);
        self.context.check(&cost.into(), WAY_OUT)
    }

    /// The pivots that are cheap, in order, and the vertices that are left.
    fn sparsely(
        &mut self,
        members: &[u32],
        components: &Components,
    ) -> Result<Option<(Vec<u32>, Vec<u32>)>> {
        let (modulus, place) =
            (self.done.modulus, |vertex: u32| components.place_of(vertex as usize));
        // The rows that have had an entry in each column, and how many of them are left.
        let mut users = vec![Vec::new(); members.len()];
        for &row in pulsing(members) {
            self.rows[row as usize].iter().for_each(|&(column, _)| users[place(column)].push(row));
        }
        let mut heights = Vec::from_iter(users.iter().map(Vec::len));
        let (mut entries, mut checked) = (heights.iter().sum::<usize>(), NOTABLE_PRODUCTS);
        let first_price = |&vertex: &u32| self.rows[vertex as usize].len() * heights[place(vertex)];
        let mut prices = Vec::from_iter(members.iter().map(first_price).map(Some));
        let mut queue =
            BinaryHeap::from_iter(prices.iter().flatten().copied().zip(0..).map(Reverse));
        let mut pivots = Vec::new();
        while let Some(Reverse((price, at))) = queue.pop() {
            let left = members.len() - pivots.len();
            if prices[at] != Some(price) {
                continue;
            } else if price * SPARSE_PRICE >= left * left {
                break;
            } else if entries > checked {
                self.check(
                    (price * SPARSE_PRICE) as f64 * left as f64 / 3.0,
                    2.0 * entries as f64,
                )?;
                checked = entries + entries / 4;
            }
            pulse_at(pivots.len());
            let pivot = members[at];
            let Some(inverse) = self.inverse(self.diagonal[pivot as usize]) else {
                return Ok(None);
            };
            self.done.push_step(pivot, take(&mut self.lower[pivot as usize]).into_iter(), inverse);
            let mut upper = take(&mut self.rows[pivot as usize]);
            for (column, value) in &mut upper {
                *value = modulus.mul(*value, inverse);
                heights[place(*column)] -= 1;
            }
            prices[at] = None;
            let mut changed = take(&mut users[at]);
            changed.retain(|&row| prices[place(row)].is_some());
            for &row in &changed {
                self.clear(row, pivot, &upper, |filled| {
                    users[place(filled)].push(row);
                    heights[place(filled)] += 1;
                    entries += 1;
                });
            }
            for vertex in changed.into_iter().chain(upper.iter().map(|entry| entry.0)) {
                let (at, length) = (place(vertex), self.rows[vertex as usize].len());
                let price = length * heights[at];
                if prices[at].replace(price) != Some(price) {
                    queue.push(Reverse((price, at)));
                }
            }
            self.rows[pivot as usize] = upper;
            pivots.push(pivot);
        }
        let core = members.iter().zip(prices).filter_map(|(&vertex, price)| price.map(|_| vertex));
        Ok(Some((pivots, core.collect())))
    }

    /// Takes a multiple of the pivot's row from another, and tells of each column that it fills.
    fn clear(&mut self, target: u32, pivot: u32, upper: &Row, mut fill: impl FnMut(u32)) {
        const LONG_ROW: usize = 1 << 10;
        let (modulus, row) = (self.done.modulus, &mut self.rows[target as usize]);
        if row.len() > LONG_ROW {
            beat();
        }
        let at = row.iter().position(|entry| entry.0 == pivot).expect("the row uses the pivot");
        let (_, multiple) = row.swap_remove(at);
        self.lower[target as usize].push((pivot, multiple));
        row.iter().zip(0..).for_each(|(entry, at)| self.slots[entry.0 as usize] = at);
        for &(column, value) in upper {
            let change = modulus.mul(multiple, value);
            let slot = row.get_mut(self.slots[column as usize] as usize);
            if let Some((_, entry)) = slot.filter(|entry| entry.0 == column) {
                *entry = modulus.sub(*entry, change);
            } else if column == target {
                self.diagonal[column as usize] =
                    modulus.sub(self.diagonal[column as usize], change);
            } else {
                row.push((column, modulus.neg(change)));
                fill(column);
            }
        }
    }

    /// Eliminates the vertices that are left, and says whether every pivot had an inverse.
    fn densely(&mut self, vertices: Vec<u32>) -> Result<bool> {
        let size = vertices.len();
        if size.saturating_pow(3) > NOTABLE_PRODUCTS {
            self.check((size as f64).powi(3) / 3.0, (size as f64).powi(2))?;
        }
        vertices.iter().zip(0..).for_each(|(&vertex, at)| self.slots[vertex as usize] = at);
        let mut cells = vec![0; size * size];
        for (at, vertex) in vertices.iter().map(|&vertex| vertex as usize).enumerate() {
            cells[at * size + at] = self.diagonal[vertex];
            for (column, value) in take(&mut self.rows[vertex]) {
                cells[at * size + self.slots[column as usize] as usize] = value;
            }
        }
        let Some(factors) = DenseFactors::of(cells, self.done.modulus, |pivot| self.inverse(pivot))
        else {
            return Ok(false);
        };
        if size >= DENSE_FROM_ROWS {
            for &vertex in &vertices {
                self.done.push_step(vertex, take(&mut self.lower[vertex as usize]).into_iter(), 1);
            }
            self.done.cores.push(Core { after: self.done.steps.len(), vertices, factors });
            return Ok(true);
        }
        for (at, lower, scale, _) in factors.rows() {
            let earlier = take(&mut self.lower[vertices[at] as usize]).into_iter();
            let own = vertices.iter().copied().zip(lower.iter().copied());
            self.done.push_step(vertices[at], earlier.chain(own), scale);
        }
        for (at, .., upper) in factors.rows().rev() {
            let later = vertices[at + 1..].iter().copied().zip(upper.iter().copied());
            self.done.push_step(vertices[at], later, 1);
        }
        Ok(true)
    }
}
