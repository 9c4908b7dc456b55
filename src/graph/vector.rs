//! Vertices with a weight each: where walks start, or where they end.

use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::rational::{Rational, over_common_denominator};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

/// A sparse vector of fractions. Its vertices all differ, and keep the order they were given in.
#[derive(Clone, Debug)]
pub(crate) struct Vector {
    pub(crate) vertices: Vec<usize>,
    /// A numerator for each vertex, unless they are all 1.
    pub(crate) numerators: Option<Vec<BigInt>>,
    pub(crate) denominator: BigInt,
}

impl Vector {
    /// The weight 1 on each of these vertices, which all differ.
    pub(crate) fn ones(vertices: Vec<usize>) -> Self {
        Self { vertices, numerators: None, denominator: BigInt::one() }
    }

    /// The weights of a vertex that comes more than once add up.
    pub(crate) fn weighted(
        pairs: impl IntoIterator<Item = (usize, Rational)>,
        vertex_count: usize,
    ) -> Result<Self> {
        let (listed, weights): (Vec<usize>, Vec<Rational>) = pairs.into_iter().unzip();
        listed.iter().try_for_each(|&vertex| require_within(vertex, vertex_count))?;
        if weights.iter().any(|weight| weight.denom().is_zero()) {
            return Err(Error::input("a weight has zero for its denominator"));
        }
        let (weights, denominator) = over_common_denominator(&weights);
        let (mut vertices, mut numerators) = (Vec::new(), Vec::<BigInt>::new());
        let mut places = FxHashMap::default();
        for (vertex, weight) in listed.into_iter().zip(weights) {
            let place = *places.entry(vertex).or_insert(vertices.len());
            if place == vertices.len() {
                vertices.push(vertex);
                numerators.push(weight);
            } else {
                numerators[place] += weight;
            }
        }
        let numerators = (!numerators.iter().all(BigInt::is_one)).then_some(numerators);
        Ok(Self { vertices, numerators, denominator })
    }

    /// The numerator of the vertex at this place in [`Self::vertices`].
    pub(crate) fn numerator(&self, place: usize) -> BigInt {
        self.numerators.as_ref().map_or_else(BigInt::one, |numerators| numerators[place].clone())
    }

    /// Gives each vertex the number that `renumber` gives it, or drops it.
    pub(crate) fn renumbered(&self, renumber: impl Fn(usize) -> Option<usize>) -> Self {
        let places = self.vertices.iter().enumerate();
        let (kept, vertices): (Vec<usize>, Vec<usize>) =
            places.filter_map(|(place, &vertex)| Some((place, renumber(vertex)?))).unzip();
        let numerators = self.numerators.as_ref();
        Self {
            vertices,
            numerators: numerators.map(|all| kept.iter().map(|&at| all[at].clone()).collect()),
            denominator: self.denominator.clone(),
        }
    }

    /// The product entry by entry, on the vertices that both have, in the order of this one.
    pub(crate) fn times(&self, other: &Self) -> Self {
        let is_all_ones = other.numerators.is_none() && other.denominator.is_one();
        if is_all_ones && self.vertices == other.vertices {
            return self.clone();
        }
        let places: FxHashMap<usize, usize> = other.vertices.iter().copied().zip(0..).collect();
        let mut product = self.renumbered(|vertex| places.contains_key(&vertex).then_some(vertex));
        if other.numerators.is_some() {
            let times = |(at, vertex)| product.numerator(at) * other.numerator(places[vertex]);
            product.numerators = Some(product.vertices.iter().enumerate().map(times).collect());
        }
        product.denominator *= &other.denominator;
        product
    }

    /// The numerators as one row.
    pub(crate) fn row(&self, width: usize) -> SparseMatrix {
        match &self.numerators {
            None => SparseMatrix::marking(&self.vertices, width),
            Some(_) => self.placed(1, width, |_| 0),
        }
    }

    /// A row for each vertex, which holds its numerator alone.
    pub(crate) fn rows(&self, width: usize) -> SparseMatrix {
        match &self.numerators {
            None => SparseMatrix::picking(&self.vertices, width),
            Some(_) => self.placed(self.vertices.len(), width, |place| place),
        }
    }

    fn placed(&self, height: usize, width: usize, row: impl Fn(usize) -> usize) -> SparseMatrix {
        let mut triplets = Triplets::default();
        for (place, &vertex) in self.vertices.iter().enumerate() {
            triplets.push_wide(row(place), vertex, self.numerator(place));
        }
        triplets.build(height, width)
    }
}

/// Refuses an index that is no vertex's.
pub(crate) fn require_within(vertex: usize, vertex_count: usize) -> Result<()> {
    if vertex >= vertex_count {
        let last = vertex_count - 1;
        return Err(Error::input(format!(
            "there is no vertex {vertex}: the indices are 0 to {last}"
        )));
    }
    Ok(())
}
