//! Large grids of plain integers, read on all threads straight into the matrix.
//!
//! One pass counts the entries of each row that are not zero, so that every row knows its place.
//! A second reads them. At anything unusual this gives way to the general reader of grids, which is
//! its plain twin and words the errors.

use crate::Result;
use crate::machine::threads;
use crate::matrix::limits;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::number::plain_integer::{self, Integer};
use crate::progress::Progress;
use crate::read::text::document::Document;
use crate::read::text::input;
use num_bigint::BigInt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A smaller grid could be a list of edges, which the general reader has to weigh.
const LEAST_SIZE: usize = 4;

/// Less text than this is not worth sharing among threads.
const THREADS_FROM_BYTES: usize = 1 << 16;

/// How a matrix stores its entries.
trait Stored: Clone + Default + Send {
    /// The greatest single digit that fits.
    const LAST_DIGIT: u8 = b'9';

    /// It is `None` for an integer that does not fit.
    fn of(integer: Integer) -> Option<Self>;

    /// The value of an ASCII digit, up to the last.
    fn of_digit(digit: u8) -> Self;
}

/// An entry of a plain graph, which takes no room.
#[derive(Clone, Default)]
struct One;

impl Stored for One {
    const LAST_DIGIT: u8 = b'1';

    #[inline(always)]
    fn of(integer: Integer) -> Option<Self> {
        matches!(integer, Integer::Narrow(1)).then_some(Self)
    }

    #[inline(always)]
    fn of_digit(_: u8) -> Self {
        Self
    }
}

impl Stored for i64 {
    #[inline(always)]
    fn of(integer: Integer) -> Option<Self> {
        match integer {
            Integer::Narrow(value) => Some(value),
            Integer::Wide(_) => None,
        }
    }

    #[inline(always)]
    fn of_digit(digit: u8) -> Self {
        (digit - b'0').into()
    }
}

impl Stored for BigInt {
    #[inline(always)]
    fn of(integer: Integer) -> Option<Self> {
        Some(integer.into())
    }

    fn of_digit(digit: u8) -> Self {
        (digit - b'0').into()
    }
}

struct PlainGrid<'a> {
    document: Document<'a>,
    rows: Vec<&'a [u8]>,
    /// A space stands for any run of blanks.
    separator: u8,
    /// Where each row's entries start among those of the matrix.
    starts: Vec<usize>,
}

/// The matrix, if the document is nothing but a square of plain integers.
pub(crate) fn read(document: Document) -> Result<Option<SparseMatrix>> {
    let Some(grid) = PlainGrid::measure(document) else { return Ok(None) };
    // Each attempt stops at the first entry that does not fit, which is seldom far.
    let (columns, values) = if let Some((columns, _)) = grid.entries::<One>(0)? {
        (columns, None)
    } else if let Some((columns, values)) = grid.entries::<i64>(0)? {
        (columns, Some(Values::Narrow(values)))
    } else if let Some((columns, values)) = grid.entries::<BigInt>(document.body.len() / 2)? {
        (columns, Some(Values::Wide(values)))
    } else {
        return Ok(None);
    };
    Ok(Some(SparseMatrix::new(grid.rows.len(), grid.starts, columns, values)))
}

impl<'a> PlainGrid<'a> {
    fn measure(document: Document<'a>) -> Option<Self> {
        let (text, mut start) = (document.body.trim_ascii().as_bytes(), 0);
        let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
        let mut lines =
            ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii());
        let first = lines.next()?;
        let separator = [b',', b';'].into_iter().find(|mark| first.contains(mark)).unwrap_or(b' ');
        let size = count_starts(first, |byte| byte.is_ascii_digit());
        let rows: Vec<_> = [first].into_iter().chain(lines.take(size)).collect();
        if size < LEAST_SIZE || rows.len() != size {
            return None;
        }
        let nonzero = |row: usize| count_starts(rows[row], |byte| matches!(byte, b'1'..=b'9'));
        let mut starts = vec![0];
        starts.extend(threads::map(text.len() >= THREADS_FROM_BYTES, size, nonzero));
        (1..=size).for_each(|row| starts[row] += starts[row - 1]);
        Some(Self { document, rows, separator, starts })
    }

    /// The columns and values of all rows, whose digits take `digit_bytes` apart from themselves.
    fn entries<T: Stored>(&self, digit_bytes: usize) -> Result<Option<(Vec<u32>, Vec<T>)>> {
        let (size, context) = (self.rows.len(), &self.document.conventions.context);
        let count = self.starts[size];
        let bytes = count * (size_of::<u32>() + size_of::<T>()) + digit_bytes;
        limits::admit_counts(size as f64, count as f64)?;
        limits::admit_bytes((bytes + self.document.text.len()) as f64, "this matrix", context)?;

        let (mut columns, mut values) = (vec![0; count], vec![T::default(); count]);
        let (mut free_columns, mut free_values) = (&mut columns[..], &mut values[..]);
        let shares = self.starts.windows(2).map(|span| {
            let length = ..span[1] - span[0];
            free_columns.split_off_mut(length).zip(free_values.split_off_mut(length))
        });
        let shares: Vec<_> = shares.flatten().collect();
        let (rows, progress) = (self.rows.iter().zip(shares), Progress::of(context, input::STAGE));
        let parallel = self.document.body.len() >= THREADS_FROM_BYTES;
        let is_unusual = AtomicBool::new(false);
        progress.try_for_each(parallel, rows, |(row, (columns, values))| {
            if !is_unusual.load(Relaxed) && self.read_row(row, columns, values).is_none() {
                is_unusual.store(true, Relaxed);
            }
            Ok(())
        })?;
        Ok((!is_unusual.into_inner()).then_some((columns, values)))
    }

    /// Fills `columns` and `values` exactly, or fails.
    fn read_row<T: Stored>(&self, row: &[u8], columns: &mut [u32], values: &mut [T]) -> Option<()> {
        let size = self.rows.len();
        if row.len() == 2 * size - 1 {
            return self.read_digits(row, columns, values);
        }
        let (mut rest, mut filled) = (row, 0);
        for column in 0..size {
            if column > 0 {
                rest = self.after_separator(rest)?;
            }
            let integer;
            (integer, rest) = plain_integer::leading(rest)?;
            if !matches!(integer, Integer::Narrow(0)) {
                *columns.get_mut(filled)? = column as u32;
                values[filled] = T::of(integer)?;
                filled += 1;
            }
        }
        (rest.is_empty() && filled == columns.len()).then_some(())
    }

    /// A row of single digits. Zeros come at random, so each entry is written and a zero is then
    /// overwritten, which spares a branch.
    fn read_digits<T: Stored>(
        &self,
        row: &[u8],
        columns: &mut [u32],
        values: &mut [T],
    ) -> Option<()> {
        let (pairs, [last]) = row.as_chunks::<2>() else { return None };
        let separator = pairs[0][1];
        self.after_separator(&[separator])?;
        let is_digit = |byte: u8| (b'0'..=T::LAST_DIGIT).contains(&byte);
        let fits =
            |all: bool, &[digit, after]: &[u8; 2]| all & is_digit(digit) & (after == separator);
        if !pairs.iter().fold(is_digit(*last), fits) {
            return None;
        }
        let mut filled = 0;
        for (column, digit) in (0..).zip(pairs.iter().map(|pair| pair[0]).chain([*last])) {
            let (Some(place), Some(value)) = (columns.get_mut(filled), values.get_mut(filled))
            else {
                break;
            };
            (*place, *value) = (column, T::of_digit(digit));
            filled += usize::from(digit != b'0');
        }
        Some(())
    }

    #[inline(always)]
    fn after_separator<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (&mark, rest) = text.split_first()?;
        let separates = mark == self.separator || (mark == b'\t' && self.separator == b' ');
        separates.then(|| rest.trim_ascii_start())
    }
}

/// How many runs of digits start with a byte that `counts`.
fn count_starts(row: &[u8], counts: impl Fn(u8) -> bool) -> usize {
    // Sums that fit a byte let the compiler add a vector of them at a time.
    const BLOCK: usize = 224;
    let Some((&first, later)) = row.split_first() else { return 0 };
    let in_block = |(before, bytes): (&[u8], &[u8])| {
        let starts =
            before.iter().zip(bytes).map(|(before, &byte)| !before.is_ascii_digit() & counts(byte));
        usize::from(starts.map(u8::from).sum::<u8>())
    };
    usize::from(counts(first))
        + row.chunks(BLOCK).zip(later.chunks(BLOCK)).map(in_block).sum::<usize>()
}
