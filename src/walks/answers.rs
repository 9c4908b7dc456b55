//! Answers as Rust values.

use super::ends::Ends;
use super::{Per, Shape, Walks};
use crate::Context;
use crate::engine::ENGINE;
use crate::question::{Layout, Question, Value, Want};
use crate::ring::Notation;
use crate::{Error, Format, Graph, Plan, Rational, Result, power_if_small};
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
        Ok(self.collect(Shape::Count, INTEGERS)?.0.remove(0))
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
        self.table_of(INTEGERS)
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
        self.each_of(per, INTEGERS)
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
        Ok(self.collect(Shape::Series, INTEGERS)?.0)
    }

    /// The count for each length (a row) and each start or end (a column).
    pub fn series_each(&self, per: Per) -> Result<DMatrix<BigInt>> {
        self.series_each_of(per, INTEGERS)
    }
}

/// Answers that may be fractions. They are in lowest terms.
impl Walks<'_> {
    /// The count in decimal, as `p` or `p/q`. The work is done in decimal, so nothing is converted.
    pub fn digits(&self) -> Result<String> {
        let context = &Context::new(&self.options);
        let count = self.question(Shape::Count, context)?.0;
        let count = Question { notation: Notation::Decimal, ..count };
        let text = |count: &Value<'_>| Ok(count.with_text(Format::Plain, <[u8]>::to_vec));
        let digits = ENGINE.collect(&count, context, text)?.remove(0);
        Ok(String::from_utf8(digits).expect("digits are ASCII"))
    }

    /// The same as [`Self::count`], as a fraction.
    pub fn rational_count(&self) -> Result<Rational> {
        Ok(self.collect(Shape::Count, RATIONALS)?.0.remove(0))
    }

    /// The same as [`Self::table`], in fractions.
    ///
    /// ```
    /// let chain = matwalk::Graph::from_rows([[7, 3], [4, 6]])?.random_walk()?;
    /// assert_eq!(chain.power(5).rational_table()?[(0, 0)].to_string(), "57247/100000");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn rational_table(&self) -> Result<DMatrix<Rational>> {
        self.table_of(RATIONALS)
    }

    /// The same as [`Self::each`], in fractions.
    pub fn rational_each(&self, per: Per) -> Result<Vec<(String, Rational)>> {
        self.each_of(per, RATIONALS)
    }

    /// The same as [`Self::series`], in fractions.
    pub fn rational_series(&self) -> Result<Vec<Rational>> {
        Ok(self.collect(Shape::Series, RATIONALS)?.0)
    }

    /// The same as [`Self::series_each`], in fractions.
    pub fn rational_series_each(&self, per: Per) -> Result<DMatrix<Rational>> {
        self.series_each_of(per, RATIONALS)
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
        let context = &Context::new(&self.options);
        ENGINE.answer(&self.question(shape, context)?.0, context, &mut |numbers| {
            numbers.try_for_each(|number| take(number.finite()?.exact().to_rational()))
        })
    }

    /// How an answer of this shape would be worked out, and what that should cost.
    ///
    /// It heeds [`Self::significant_digits`] and [`Self::summary`]. Only the quick preparations are
    /// made, such as reducing the matrix. A plan that is past the limits is returned like any other.
    ///
    /// ```
    /// use matwalk::{Graph, Piece, Shape};
    ///
    /// let keypad = Graph::keypad(Piece::KNIGHT);
    /// let walks = keypad.walks().moves(10u64.pow(15));
    /// assert!((3.5e14..3.7e14).contains(&walks.plan(Shape::Count)?.digits()));
    /// assert!(walks.significant_digits(10).plan(Shape::Count)?.seconds() < 1.0);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn plan(&self, shape: Shape) -> Result<Plan> {
        let context = &Context::new(&self.options).for_a_part();
        ENGINE.plan(&self.written_question(shape, context)?, context)
    }

    /// The question behind an answer that is written plainly, whether it is split by a statistic or not.
    pub(crate) fn written_question(&self, shape: Shape, context: &Context) -> Result<Question> {
        Ok(if self.is_split() {
            self.split_to_write(shape, Format::Plain, context)?.question
        } else {
            self.question_to_write(shape, Format::Plain, context)?.0
        })
    }
}

/// A kind of number that an answer can be returned in.
pub(crate) struct Kind<T> {
    /// Its significant digits, unless it is exact.
    pub(crate) digits: Option<usize>,
    pub(crate) convert: fn(&Value<'_>) -> Result<T>,
}

pub(super) const INTEGERS: Kind<BigInt> = Kind { digits: None, convert: integer };
pub(super) const RATIONALS: Kind<Rational> =
    Kind { digits: None, convert: |number| Ok(number.finite()?.exact().to_rational()) };

impl Walks<'_> {
    pub(super) fn table_of<T: Scalar>(&self, kind: Kind<T>) -> Result<DMatrix<T>> {
        let (entries, ends) = self.collect(Shape::Table, kind)?;
        Ok(DMatrix::from_row_iterator(ends.from.len(), ends.to.len(), entries))
    }

    /// Each number of a list, beside the label of its vertex.
    pub(super) fn each_of<T>(&self, per: Per, kind: Kind<T>) -> Result<Vec<(String, T)>> {
        let (numbers, ends) = self.collect(Shape::Each(per), kind)?;
        let labels = ends.side(per).labels(self.graph);
        Context::new(&self.options).stoppable("labelling", || Ok(labels.zip(numbers).collect()))
    }

    pub(super) fn series_each_of<T: Scalar>(&self, per: Per, kind: Kind<T>) -> Result<DMatrix<T>> {
        let (entries, ends) = self.collect(Shape::SeriesEach(per), kind)?;
        let width = ends.side(per).len();
        let height = entries.len().checked_div(width).unwrap_or(0);
        Ok(DMatrix::from_row_iterator(height, width, entries))
    }

    /// Every number of an answer, and the vertices that it is about.
    pub(super) fn collect<T>(&self, shape: Shape, kind: Kind<T>) -> Result<(Vec<T>, Ends)> {
        let context = &Context::new(&self.options);
        let (question, ends) = self.question(shape, context)?;
        let want = kind.digits.into_iter().try_fold(question.want, Want::rounded)?;
        let question = Question { want, layout: Layout::Held, ..question };
        Ok((ENGINE.collect(&question, context, kind.convert)?, ends))
    }
}

fn integer(number: &Value<'_>) -> Result<BigInt> {
    match number.finite()?.exact().denominator {
        None => Ok(number.count().to_bigint()),
        Some(_) => Err(Error::input(
            "the answer has a fraction in it: ask for it with a method such as \
             `Walks::rational_count` or `Walks::rational_table`",
        )),
    }
}
