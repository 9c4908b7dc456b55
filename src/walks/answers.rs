//! Answers as Rust values.

use super::question::Shape;
use super::{Per, Walks};
use crate::ring::Notation;
use crate::{Graph, Result, engine};
use nalgebra::{DMatrix, Dim, Matrix, RawStorage, Scalar};
use num_bigint::BigInt;

/// A square integer matrix to any power, exactly.
///
/// For a modulus or other options, ask [`Graph::from_matrix`] for [`Walks::table`].
///
/// ```
/// use matwalk::nalgebra::Matrix2;
///
/// let power = matwalk::power(&Matrix2::new(1, 1, 1, 0), 100)?;
/// assert_eq!(power[(0, 1)].to_string(), "354224848179261915075");
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn power<T, R, C, S>(
    matrix: &Matrix<T, R, C, S>,
    exponent: impl Into<BigInt>,
) -> Result<DMatrix<BigInt>>
where
    T: Scalar + Into<BigInt>,
    R: Dim,
    C: Dim,
    S: RawStorage<T, R, C>,
{
    let matrix = DMatrix::from_iterator(matrix.nrows(), matrix.ncols(), matrix.iter().cloned());
    Graph::from_matrix(&matrix)?.walks().moves(exponent).table()
}

impl Walks<'_> {
    /// How many walks there are. The work is done in binary, so nothing is converted.
    pub fn count(&self) -> Result<BigInt> {
        Ok(self.integers(Shape::Count)?.remove(0))
    }

    /// How many walks there are, in decimal. The work is done in decimal, so nothing is converted.
    pub fn digits(&self) -> Result<String> {
        let mut digits = String::new();
        self.answer(&self.ends(Shape::Count)?, Shape::Count, Notation::Decimal, &mut |count| {
            count.spell(|text| digits.push_str(str::from_utf8(text).expect("digits are ASCII")));
            Ok(())
        })?;
        Ok(digits)
    }

    /// The count for each start (a row) and end (a column).
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT);
    /// let table = keypad.walks().from("4").to("4,6").moves(2).table()?;
    /// assert_eq!(table.as_slice(), [3.into(), 1.into()]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn table(&self) -> Result<DMatrix<BigInt>> {
        let ends = self.ends(Shape::Table)?;
        Ok(DMatrix::from_row_iterator(ends.from.len(), ends.to.len(), self.integers(Shape::Table)?))
    }

    /// The label and count of each start, or of each end.
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT);
    /// let degrees = keypad.walks().moves(1).each(matwalk::Per::Start)?;
    /// assert_eq!(degrees[4], ("4".to_owned(), 3.into()));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn each(&self, per: Per) -> Result<Vec<(String, BigInt)>> {
        let ends = self.ends(Shape::Each(per))?;
        let labels = self.labels(if per == Per::Start { &ends.from } else { &ends.to });
        Ok(labels.into_iter().zip(self.integers(Shape::Each(per))?).collect())
    }

    /// The count for each length in the range.
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT);
    /// let counts = keypad.walks().from("1").vertices_in(1..=5).series()?;
    /// assert_eq!(counts, [1, 2, 5, 10, 26].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn series(&self) -> Result<Vec<BigInt>> {
        self.integers(Shape::Series)
    }

    pub(super) fn labels(&self, vertices: &[usize]) -> Vec<String> {
        vertices.iter().map(|&vertex| self.graph.label(vertex).into_owned()).collect()
    }

    fn integers(&self, shape: Shape) -> Result<Vec<BigInt>> {
        let walks = Self { options: self.options.holding_the_answer(), ..self.clone() };
        engine::collect(|sink| walks.answer(&self.ends(shape)?, shape, Notation::Binary, sink))
    }
}
