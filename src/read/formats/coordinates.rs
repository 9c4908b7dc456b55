//! The usual lines of a large Matrix Market file, read on all threads.
//!
//! Such a line is two or three short integers with one space between them. Reading stops at any other
//! line, which is left to the general reader, and that is also the plain twin of this one.

use crate::machine::threads;
use crate::matrix::sparse::Triplets;
use crate::number::plain_integer;

/// So much is read before threads are called in, and then at most so much by each at a time.
const FIRST_BYTES: usize = 1 << 16;
const PIECE_BYTES: usize = 1 << 20;

/// How the lines are to be read.
#[derive(Clone, Copy)]
pub(crate) struct Coordinates {
    pub(crate) size: usize,
    pub(crate) has_values: bool,
    /// Whether each entry stands for its mirror too.
    pub(crate) is_symmetric: bool,
    /// Whether any value but zero counts as one.
    pub(crate) is_pattern: bool,
}

/// What a run of lines came to.
#[derive(Default)]
pub(crate) struct CoordinateRun {
    pub(crate) bytes: usize,
    pub(crate) lines: usize,
    /// Whether an entry was mirrored from below the diagonal, and from above it.
    pub(crate) sides: [bool; 2],
}

impl Coordinates {
    /// Adds the entries of the usual lines that `text` starts with.
    pub(crate) fn read(self, text: &[u8], triplets: &mut Triplets) -> CoordinateRun {
        let mut run = self.read_until(text, FIRST_BYTES, triplets);
        let mut is_going = run.bytes >= FIRST_BYTES;
        while is_going && run.bytes < text.len() {
            // Pieces grow with the run, so that an unusual line wastes little.
            let line_after = |start: &usize| {
                let from = text.len().min(start + run.bytes.min(PIECE_BYTES));
                Some(memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |at| from + at + 1))
            };
            let ends = std::iter::successors(Some(run.bytes), line_after);
            let ends = Vec::from_iter(ends.take(2 * threads::usable() + 1));
            let pieces = threads::map(true, ends.len() - 1, |at| {
                let mut piece = Triplets::default();
                (self.read_until(&text[ends[at]..], ends[at + 1] - ends[at], &mut piece), piece)
            });
            for ((more, piece), end) in pieces.into_iter().zip(&ends[1..]) {
                triplets.append(piece);
                (run.bytes, run.lines) = (run.bytes + more.bytes, run.lines + more.lines);
                run.sides = [0, 1].map(|side| run.sides[side] || more.sides[side]);
                is_going = run.bytes == *end;
                if !is_going {
                    break;
                }
            }
        }
        run
    }

    /// The same on one thread, for the lines that start before `end`.
    fn read_until(self, text: &[u8], end: usize, triplets: &mut Triplets) -> CoordinateRun {
        let (mut run, mut last_row) = (CoordinateRun::default(), RowCache::EMPTY);
        while run.bytes < end
            && let Some((row, column, value, after)) = self.line(text, run.bytes, &mut last_row)
        {
            triplets.push(row, column, value);
            if self.is_symmetric && row != column {
                triplets.push(column, row, value);
                run.sides[usize::from(row < column)] = true;
            }
            (run.bytes, run.lines) = (after, run.lines + 1);
        }
        run
    }

    /// A row and a column from 0, a value, and the start of the next line.
    #[inline(always)]
    fn line(
        self,
        text: &[u8],
        start: usize,
        last_row: &mut RowCache,
    ) -> Option<(usize, usize, i64, usize)> {
        let vertex =
            |number: i64| Some((number as usize).wrapping_sub(1)).filter(|v| *v < self.size);
        let (row, at) = last_row.read(text, start)?;
        let (column, at) = digits_before(if self.has_values { b' ' } else { b'\n' }, text, at)?;
        let (value, at) = match self.has_values {
            false => (1, at),
            true if text.get(at..)?.starts_with(b"1\n") => (1, at + 2),
            true if *text.get(at)? == b'-' => {
                digits_before(b'\n', text, at + 1).map(|(size, at)| (-size, at))?
            }
            true => digits_before(b'\n', text, at)?,
        };
        let value = if self.is_pattern { (value != 0).into() } else { value };
        Some((vertex(row)?, vertex(column)?, value, at))
    }
}

/// The row of the last line. Most files go row by row, so the next line often starts alike.
struct RowCache {
    row: i64,
    /// Its digits and the space after them: as a word, as a mask on a word, and how many they are.
    text: u64,
    mask: u64,
    length: usize,
}

impl RowCache {
    /// It matches no line.
    const EMPTY: Self = Self { row: 0, text: 1, mask: 0, length: 0 };

    /// The number that a line starts with, and the place after the space that follows it.
    #[inline(always)]
    fn read(&mut self, text: &[u8], start: usize) -> Option<(i64, usize)> {
        let word = u64::from_le_bytes(*text.get(start..)?.first_chunk()?);
        if word & self.mask == self.text {
            return Some((self.row, start + self.length));
        }
        let (row, after) = digits_before(b' ', text, start)?;
        let length = after - start;
        if let Some(unused) = size_of::<u64>().checked_sub(length) {
            let mask = u64::MAX >> (8 * unused);
            *self = Self { row, text: word & mask, mask, length };
        }
        Some((row, after))
    }
}

/// The number of 1 to 18 digits between `start` and an `end`, and the place after that.
#[inline(always)]
fn digits_before(end: u8, text: &[u8], start: usize) -> Option<(i64, usize)> {
    let window: &[u8; 19] = text.get(start..)?.first_chunk()?;
    if let Some((value, length)) = plain_integer::short(*window.first_chunk()?) {
        return (window[length] == end).then_some((value as i64, start + length + 1));
    }
    let mut value = 0i64;
    for (length, &byte) in window.iter().enumerate() {
        if !byte.is_ascii_digit() {
            return (length > 0 && byte == end).then_some((value, start + length + 1));
        }
        value = value.wrapping_mul(10).wrapping_add((byte - b'0').into());
    }
    None
}
