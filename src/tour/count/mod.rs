//! Counting tours, as walks among the states of a sweep along the board.

mod cost;
mod frontier;
mod plain;
mod state_table;
mod strip;
mod sweep;
mod transfer;

#[cfg(feature = "internals")]
pub use plain::count_plainly;

use super::existence::no_cells;
use crate::write::list::{ListWriter, write_count};
use crate::{Context, Error, Format, Options, Plan, Result, Walks};
use frontier::WIDEST;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use std::io::Write;
use std::ops::RangeInclusive;

/// All the tours of a board, to be counted. See [`on`].
///
/// A tour and its reverse count once. Rotations and reflections count separately.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tours {
    rows: BigInt,
    columns: BigInt,
    open: bool,
    summary: bool,
    options: Options,
}

/// The closed tours of a board. Its shorter side may be up to 8, and the other of any size.
///
/// ```
/// use matwalk::{Options, tour};
///
/// assert_eq!(tour::on(6, 6).count()?, 9862.into());
/// assert_eq!(tour::on(5, 5).open(true).count()?, 864.into());
/// let last_digits = tour::on(3, 10u64.pow(18)).options(Options::new().modulo(1000)).count()?;
/// assert!(last_digits < 1000.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn on(rows: impl Into<BigInt>, columns: impl Into<BigInt>) -> Tours {
    Tours {
        rows: rows.into(),
        columns: columns.into(),
        open: false,
        summary: false,
        options: Options::new(),
    }
}

/// Boards of one width, and of each length in a range.
struct Strip {
    width: usize,
    lengths: RangeInclusive<BigInt>,
    open: bool,
}

impl Tours {
    /// Counts every path through all the cells, whether or not its ends are a move apart.
    pub fn open(mut self, open: bool) -> Self {
        self.open = open;
        self
    }

    /// Writes long counts as [`Walks::summary`] does.
    pub fn summary(mut self, summary: bool) -> Self {
        self.summary = summary;
        self
    }

    /// Sets the modulus, the method, the limits and the observer.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    fn context(&self) -> Context {
        Context::new(&self.options)
    }

    /// How many there are.
    pub fn count(&self) -> Result<BigInt> {
        self.one(|walks| walks.count(), Ok)
    }

    /// How many there are, in decimal, with no conversion of a long count.
    pub fn digits(&self) -> Result<String> {
        self.one(|walks| walks.digits(), |count| Ok(count.to_string()))
    }

    /// Writes the count as [`Walks::write_count`] does.
    pub fn write_count(&self, format: Format, mut out: impl Write) -> Result<()> {
        write_count(format, self.summary)?(self.digits()?.as_bytes(), &mut out)
    }

    /// The counts of this board and of each longer one, up to `columns` columns, from one sweep.
    ///
    /// ```
    /// let counts = matwalk::tour::on(3, 9).series_to(12)?;
    /// assert_eq!(counts, [0, 16, 0, 176].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn series_to(&self, columns: impl Into<BigInt>) -> Result<Vec<BigInt>> {
        let last = columns.into();
        match self.series_strip(&last)? {
            Some(strip) if strip.suits_the_engine(&self.context()) => {
                strip.by_engine(&self.context(), |walks| walks.step(strip.width).series())
            }
            Some(strip) => strip.by_sweep(&self.context()),
            None => self.one_by_one(last),
        }
    }

    /// Writes those counts as [`Walks::write_series`] does, each after its number of columns.
    pub fn write_series_to(
        &self,
        columns: impl Into<BigInt>,
        format: Format,
        mut out: impl Write,
    ) -> Result<()> {
        let (first, last) = (self.columns.clone(), columns.into());
        if let Some(strip) =
            self.series_strip(&last)?.filter(|strip| strip.suits_the_engine(&self.context()))
        {
            return strip.by_engine(&self.context(), |walks| {
                walks
                    .step(strip.width)
                    .offset(first)
                    .summary(self.summary)
                    .write_series(format, out)
            });
        }
        let mut writer =
            ListWriter::by_index(format, first, BigInt::one(), self.summary, &mut out)?;
        self.series_to(last)?
            .iter()
            .try_for_each(|count| writer.entry(count.to_string().as_bytes()))?;
        writer.finish()
    }

    fn one<T>(
        &self,
        of_walks: fn(Walks<'_>) -> Result<T>,
        of_count: fn(BigInt) -> Result<T>,
    ) -> Result<T> {
        self.check()?;
        let (width, length) = ((&self.rows).min(&self.columns), (&self.rows).max(&self.columns));
        if self.is_ruled_out(length, width) {
            let notes = vec!["both sides are odd, so no tour is closed".into()];
            self.context().admit(&Plan { notes, digits: 1.0, ..Plan::default() }, "")?;
            if self.options.verify {
                self.check_no_tour(width, length)?;
            }
            return of_count(BigInt::ZERO);
        }
        let strip = self.strip(width, length.clone()..=length.clone())?;
        if strip.suits_the_engine(&self.context()) {
            strip.by_engine(&self.context(), of_walks)
        } else {
            of_count(strip.by_sweep(&self.context())?.remove(0))
        }
    }

    fn check(&self) -> Result<()> {
        let Self { rows, columns, .. } = self;
        if *rows.min(columns) < BigInt::one() {
            return Err(no_cells(rows, columns));
        }
        self.options.checked_modulus().map(drop)
    }

    /// A closed tour has as many cells of each colour.
    fn is_ruled_out(&self, rows: &BigInt, columns: &BigInt) -> bool {
        !self.open && rows.is_odd() && columns.is_odd()
    }

    /// By a plain sweep where that is quick, and else by counting the cells of each colour.
    fn check_no_tour(&self, width: &BigInt, length: &BigInt) -> Result<()> {
        let strip = self.strip(width, length.clone()..=length.clone());
        if let Some(strip) = strip.ok().filter(Strip::is_quick_plainly) {
            return strip.compare_plainly(
                &[BigInt::ZERO],
                &self.context(),
                "a plain sweep finds no tour either",
            );
        }
        let [rows, columns] = [width, length].map(|side| [(side + 1) / 2, side / 2]);
        let dark: BigInt = &rows[0] * &columns[0] + &rows[1] * &columns[1];
        let light: BigInt = &rows[0] * &columns[1] + &rows[1] * &columns[0];
        let what = format!(
            "the board has {dark} cells of one colour and {light} of the other, so no closed tour can alternate between them"
        );
        self.context().confirm(dark != light, &what)
    }

    fn strip(&self, width: &BigInt, lengths: RangeInclusive<BigInt>) -> Result<Strip> {
        let narrow = width.to_usize().filter(|width| *width <= WIDEST).ok_or_else(|| {
            Error::limit(format!(
                "a board {width} wide has ten billion states or more; \
                 tours can be counted only if one side is at most {WIDEST}"
            ))
        })?;
        Ok(Strip { width: narrow, lengths, open: self.open })
    }

    /// The strip for a series, unless its boards are better swept the other way.
    fn series_strip(&self, last: &BigInt) -> Result<Option<Strip>> {
        const ALWAYS_QUICK: usize = 5;
        self.check()?;
        let Self { rows, columns: first, .. } = self;
        if last < first {
            return Err(Error::input(format!(
                "the range {first}..{last} is empty: put the smaller end first"
            )));
        }
        let longest = last - u8::from(self.is_ruled_out(rows, last));
        let is_lengthwise = *rows <= ALWAYS_QUICK.into() || longest >= *rows;
        is_lengthwise.then(|| self.strip(rows, first.clone()..=last.clone())).transpose()
    }

    /// The longest board goes first, so that a refusal is quick.
    fn one_by_one(&self, last: BigInt) -> Result<Vec<BigInt>> {
        let lengths = std::iter::successors(Some(last), |length| Some(length - 1));
        let count = |columns| Self { columns, ..self.clone() }.count();
        let mut counts: Vec<BigInt> = lengths
            .take_while(|length| *length >= self.columns)
            .map(count)
            .collect::<Result<_>>()?;
        counts.reverse();
        Ok(counts)
    }
}

#[cfg(test)]
mod tests;
