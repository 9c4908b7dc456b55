//! Answers as Rust values.

use super::ends::Ends;
use super::{Per, Shape, Walks};
use crate::fraction::Fraction;
use crate::ring::Notation;
use crate::{Error, Graph, Rational, Result, power_if_small};
use nalgebra::{DMatrix, Dim, Matrix, RawStorage, Scalar};
use num_bigint::BigInt;

/// A square integer matrix to any power, exactly.
///
/// For fractions, vectors, a modulus or other options, see [`Graph::power`].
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
    let exponent = exponent.into();
    if let Some(power) = u64::try_from(&exponent).ok().and_then(|n| power_if_small(matrix, n)) {
        return Ok(power);
    }
    let matrix = DMatrix::from_iterator(matrix.nrows(), matrix.ncols(), matrix.iter().cloned());
    Graph::from_matrix(&matrix)?.power(exponent).table()
}

/// Answers in integers. Each is an error if a number in it turns out to be a fraction.
impl Walks<'_> {
    /// How many walks there are. The work is done in binary, so nothing is converted.
    pub fn count(&self) -> Result<BigInt> {
        Ok(self.collect(Shape::Count, integer)?.remove(0))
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
        self.table_of(integer)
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
        self.each_of(per, integer)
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
        self.collect(Shape::Series, integer)
    }

    /// The count for each length (a row) and each start or end (a column).
    pub fn series_each(&self, per: Per) -> Result<DMatrix<BigInt>> {
        self.series_each_of(per, integer)
    }
}

/// Answers that may be fractions. They are in lowest terms.
impl Walks<'_> {
    /// The count in decimal, as `p` or `p/q`. The work is done in decimal, so nothing is converted.
    pub fn digits(&self) -> Result<String> {
        let mut digits = String::new();
        self.answer(&self.ends(Shape::Count)?, Shape::Count, Notation::Decimal, &mut |count| {
            count.spell(|text| digits.push_str(str::from_utf8(text).expect("digits are ASCII")));
            Ok(())
        })?;
        Ok(digits)
    }

    /// The same as [`Self::count`], as a fraction.
    pub fn rational_count(&self) -> Result<Rational> {
        Ok(self.collect(Shape::Count, rational)?.remove(0))
    }

    /// The same as [`Self::table`], in fractions.
    ///
    /// ```
    /// let chain = matwalk::Graph::from_rows([[7, 3], [4, 6]])?.random_walk()?;
    /// assert_eq!(chain.power(5).rational_table()?[(0, 0)].to_string(), "57247/100000");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn rational_table(&self) -> Result<DMatrix<Rational>> {
        self.table_of(rational)
    }

    /// The same as [`Self::each`], in fractions.
    pub fn rational_each(&self, per: Per) -> Result<Vec<(String, Rational)>> {
        self.each_of(per, rational)
    }

    /// The same as [`Self::series`], in fractions.
    pub fn rational_series(&self) -> Result<Vec<Rational>> {
        self.collect(Shape::Series, rational)
    }

    /// The same as [`Self::series_each`], in fractions.
    pub fn rational_series_each(&self, per: Per) -> Result<DMatrix<Rational>> {
        self.series_each_of(per, rational)
    }

    /// Gives `take` the numbers of an answer one at a time, as they are computed.
    ///
    /// The whole answer then need not fit in memory. If `take` fails, the work stops with its error.
    ///
    /// ```
    /// use matwalk::{Graph, Piece, Shape};
    ///
    /// let mut longest = 0;
    /// Graph::keypad(Piece::KNIGHT).walks().moves_in(0..=99).for_each(Shape::Series, |count| {
    ///     longest = count.numer().bits().max(longest);
    ///     Ok(())
    /// })?;
    /// assert_eq!(longest, 122);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn for_each(
        &self,
        shape: Shape,
        mut take: impl FnMut(Rational) -> Result<()>,
    ) -> Result<()> {
        let ends = self.ends(shape)?;
        self.answer(&ends, shape, Notation::Binary, &mut |number| take(number.to_rational()))
    }
}

type Convert<T> = fn(Fraction<'_>) -> Result<T>;

impl Walks<'_> {
    fn table_of<T: Scalar>(&self, convert: Convert<T>) -> Result<DMatrix<T>> {
        let ends = self.ends(Shape::Table)?;
        let entries = self.collect_between(&ends, Shape::Table, convert)?;
        Ok(DMatrix::from_row_iterator(ends.from.len(), ends.to.len(), entries))
    }

    fn each_of<T>(&self, per: Per, convert: Convert<T>) -> Result<Vec<(String, T)>> {
        let ends = self.ends(Shape::Each(per))?;
        let counts = self.collect_between(&ends, Shape::Each(per), convert)?;
        self.labelled(&ends, per, counts)
    }

    /// Puts each number of a list beside the label of its vertex.
    pub(super) fn labelled<T>(
        &self,
        ends: &Ends,
        per: Per,
        numbers: Vec<T>,
    ) -> Result<Vec<(String, T)>> {
        let labels = ends.side(per).labels(self.graph);
        self.options.stoppable("labelling", || Ok(labels.zip(numbers).collect()))
    }

    fn series_each_of<T: Scalar>(&self, per: Per, convert: Convert<T>) -> Result<DMatrix<T>> {
        let ends = self.ends(Shape::SeriesEach(per))?;
        let entries = self.collect_between(&ends, Shape::SeriesEach(per), convert)?;
        let width = ends.side(per).len();
        let height = entries.len().checked_div(width).unwrap_or(0);
        Ok(DMatrix::from_row_iterator(height, width, entries))
    }

    fn collect<T>(&self, shape: Shape, convert: Convert<T>) -> Result<Vec<T>> {
        self.collect_between(&self.ends(shape)?, shape, convert)
    }

    fn collect_between<T>(&self, ends: &Ends, shape: Shape, convert: Convert<T>) -> Result<Vec<T>> {
        let walks = Self { options: self.options.holding_the_answer(), ..self.clone() };
        let mut numbers = Vec::new();
        walks.answer(ends, shape, Notation::Binary, &mut |number| {
            numbers.push(convert(number)?);
            Ok(())
        })?;
        Ok(numbers)
    }
}

fn integer(number: Fraction<'_>) -> Result<BigInt> {
    match number.denominator {
        None => Ok(number.numerator.to_bigint()),
        Some(_) => Err(Error::input(
            "the answer has a fraction in it: ask for it with a method such as \
             `Walks::rational_count` or `Walks::rational_table`",
        )),
    }
}

fn rational(number: Fraction<'_>) -> Result<Rational> {
    Ok(number.to_rational())
}
