//! Answers to so many proved digits.

use super::answers::Kind;
use super::{Per, Shape, Walks};
use crate::{Approximation, Result};
use nalgebra::DMatrix;

/// Answers to so many significant digits, at any exponent. The error of each number is proved to be
/// under one unit of its last digit. Digits that cannot be decided within the limits are an error.
impl Walks<'_> {
    /// The same as [`Self::count`], to so many digits.
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT);
    /// let count = keypad.walks().from("1").vertices(10u64.pow(18)).approximate_count(5)?;
    /// assert_eq!(count.to_string(), "8.6023e359502638081969330");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn approximate_count(&self, digits: usize) -> Result<Approximation> {
        Ok(self.collect(Shape::Count, rounded(digits))?.0.remove(0))
    }

    /// The same as [`Self::table`], to so many digits.
    ///
    /// ```
    /// let chain = matwalk::Graph::from_rows([[7, 3], [4, 6]])?.random_walk()?;
    /// let limit = chain.power(u128::MAX).approximate_table(3)?;
    /// assert_eq!(limit[(1, 0)].to_f64(), 0.571);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn approximate_table(&self, digits: usize) -> Result<DMatrix<Approximation>> {
        self.table_of(rounded(digits))
    }

    /// The same as [`Self::each`], to so many digits.
    pub fn approximate_each(
        &self,
        per: Per,
        digits: usize,
    ) -> Result<Vec<(String, Approximation)>> {
        self.each_of(per, rounded(digits))
    }

    /// The same as [`Self::series`], to so many digits.
    pub fn approximate_series(&self, digits: usize) -> Result<Vec<Approximation>> {
        Ok(self.collect(Shape::Series, rounded(digits))?.0)
    }

    /// The same as [`Self::series_each`], to so many digits.
    pub fn approximate_series_each(
        &self,
        per: Per,
        digits: usize,
    ) -> Result<DMatrix<Approximation>> {
        self.series_each_of(per, rounded(digits))
    }
}

pub(super) fn rounded(digits: usize) -> Kind<Approximation> {
    Kind { digits: Some(digits), convert: |number| Ok(number.finite()?.to_approximation()) }
}
