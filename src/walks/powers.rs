//! Powers of the matrix, whose exponents may be negative.

use super::{Lengths, Shape, Walks};
use crate::{Error, Graph, Result};
use num_bigint::BigInt;
use num_traits::Signed;

impl Graph {
    /// The matrix to this power, as a question that takes vectors and options like any other.
    ///
    /// A negative exponent raises the [inverse](Self::inverse). To add up a range of powers, follow
    /// this with [`Walks::moves_in`].
    ///
    /// ```
    /// let matrix = matwalk::Graph::from_rows([[2, 1], [5, 3]])?;
    /// assert_eq!(matrix.power(-3).table()?[(1, 0)], (-120).into());
    /// assert_eq!(matrix.power(-3).right([1, 0]).modulo(100).table()?[1], 80.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn power(&self, exponent: impl Into<BigInt>) -> Walks<'_> {
        Walks { is_power: true, ..self.walks() }.moves(exponent)
    }
}

impl Walks<'_> {
    /// The exponents of the inverse, if those of this power are negative.
    pub(super) fn natural_exponents(
        &self,
        lengths: &Lengths,
        shape: Shape,
    ) -> Result<Option<Lengths>> {
        let Lengths { range, counts_vertices, .. } = lengths;
        if !self.is_power || *counts_vertices || !range.start().is_negative() || range.is_empty() {
            return Ok(None);
        }
        let (first, last) = (range.start(), range.end());
        if last.is_positive() {
            return Err(Error::input(format!(
                "the range {first}..{last} has exponents of both signs: ask for {first}..0 and \
                 1..{last}, and add them"
            )));
        }
        if self.semiring.is_some() {
            return Err(Error::input("under `Walks::semiring`, an exponent cannot be negative"));
        }
        if shape.is_series() || self.self_avoiding {
            return Err(Error::input(
                "walks cannot have a negative length: ask the inverse for them",
            ));
        }
        Ok(Some(Lengths { range: -last..=-first, ..*lengths }))
    }
}
