//! Tables as a line for each entry that is not zero.

use super::table::matrix_market_header;
use super::{label, summary_if};
use crate::label::{VERTICES_NOTE, WEIGHTS_NOTE};
use crate::matrix::sparse::scalars::Counts;
use crate::question::SparseRun;
use crate::{Format, Result};
use std::io::Write;

/// Lines are passed on once they come to this much.
const BUFFER_BYTES: usize = 1 << 17;

/// Matrix Market states its entries first, so lines are held back. Past this much, counts that were
/// quick to find are only counted, and then found again.
const HELD_BYTES: usize = 1 << 23;

/// A label of up to this many bytes is copied in one piece, with whatever follows it.
const PIECE: usize = 16;

/// Labels as lines have them, each with its space.
struct Fields {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Fields {
    fn new(format: Format, labels: impl Iterator<Item = String>) -> Self {
        let (mut text, mut starts) = (Vec::new(), vec![0]);
        for (label, number) in labels.zip(1usize..) {
            match format {
                Format::Mtx => text.extend(itoa::Buffer::new().format(number).as_bytes()),
                _ => text.extend(label::word(&label).as_bytes()),
            }
            text.push(b' ');
            starts.push(text.len());
        }
        text.extend([0; PIECE]);
        Self { text, starts }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn append(&self, at: usize, line: &mut Vec<u8>) {
        let (start, end) = (self.starts[at], self.starts[at + 1]);
        if end - start > PIECE {
            return line.extend_from_slice(&self.text[start..end]);
        }
        let length = line.len() + end - start;
        line.extend_from_slice(&self.text[start..start + PIECE]);
        line.truncate(length);
    }
}

/// The comments with which a table's edges read back. A whole table keeps its rows of zeros too.
fn heading(rows: &[String], columns: &[String]) -> String {
    let heading = format!("# Directed graph\n# {WEIGHTS_NOTE}\n");
    if rows == columns {
        format!("{heading}# {VERTICES_NOTE}{}\n", label::json_list(rows))
    } else {
        heading
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WriterStage {
    Holding,
    Counting,
    Streaming,
}

/// Takes a table's entries row by row, in one pass or two. Its zeros may be left out.
pub(crate) struct SparseTableWriter<'a> {
    out: &'a mut dyn Write,
    rows: Fields,
    columns: Fields,
    summary: bool,
    stage: WriterStage,
    lines: Vec<u8>,
    /// The most bytes of lines that may be held back.
    room: usize,
    entries: usize,
    /// Whether an entry that the header must cover has a decimal point or an exponent.
    is_real: bool,
}

impl<'a> SparseTableWriter<'a> {
    /// For edges or Matrix Market, when `free_bytes` of memory may be used.
    pub(crate) fn new(
        format: Format,
        [rows, columns]: [impl Iterator<Item = String>; 2],
        summary: bool,
        free_bytes: u64,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        format
            .among(&[Format::Edges, Format::Mtx], "a table without its zeros (`Walks::nonzero`)")?;
        if summary {
            format.among(&[Format::Edges], "a summary of a table without its zeros")?;
        }
        let (rows, columns, lines) = if format == Format::Edges {
            let (rows, columns) = (Vec::from_iter(rows), Vec::from_iter(columns));
            let heading = heading(&rows, &columns).into_bytes();
            (
                Fields::new(format, rows.into_iter()),
                Fields::new(format, columns.into_iter()),
                heading,
            )
        } else {
            (Fields::new(format, rows), Fields::new(format, columns), Vec::new())
        };
        let stage =
            if format == Format::Mtx { WriterStage::Holding } else { WriterStage::Streaming };
        // A vector that grows needs three times its length for a moment, and the work needs some too.
        const FREE_PER_HELD_BYTE: u64 = 6;
        let room = (free_bytes / FREE_PER_HELD_BYTE).try_into().unwrap_or(usize::MAX);
        Ok(Self { out, rows, columns, summary, stage, lines, room, entries: 0, is_real: false })
    }

    /// One entry, as ASCII decimal.
    pub(crate) fn entry(&mut self, row: usize, column: usize, number: &[u8]) -> Result<()> {
        if number == b"0" {
            return Ok(());
        }
        self.entries += 1;
        self.is_real |=
            self.stage != WriterStage::Streaming && memchr::memchr2(b'.', b'e', number).is_some();
        if self.stage != WriterStage::Counting {
            self.rows.append(row, &mut self.lines);
            self.columns.append(column, &mut self.lines);
            self.lines.extend_from_slice(&summary_if(self.summary, number));
            self.lines.push(b'\n');
        }
        self.pass_on(self.room)
    }

    pub(crate) fn row(&mut self, index: usize, row: &SparseRun<'_>) -> Result<()> {
        let Counts::Words(words) = row.counts else {
            return row.try_for_each(|at, count| {
                count.with_decimal(|text| self.entry(index, at as usize, text))
            });
        };
        self.entries += words.iter().filter(|word| **word != 0).count();
        if self.stage == WriterStage::Counting {
            return Ok(());
        }
        let mut lines = std::mem::take(&mut self.lines);
        for (&column, &word) in row.columns.iter().zip(words).filter(|entry| *entry.1 != 0) {
            self.rows.append(index, &mut lines);
            self.columns.append(column as usize, &mut lines);
            if let 1..10 = word {
                lines.extend_from_slice(&[b'0' + word as u8, b'\n']);
            } else {
                lines.extend_from_slice(itoa::Buffer::new().format(word).as_bytes());
                lines.push(b'\n');
            }
        }
        self.lines = lines;
        self.pass_on(self.room.min(HELD_BYTES))
    }

    fn pass_on(&mut self, room: usize) -> Result<()> {
        match self.stage {
            WriterStage::Holding if self.lines.len() > room => self.stage = WriterStage::Counting,
            WriterStage::Streaming if self.lines.len() >= BUFFER_BYTES => {
                self.out.write_all(&self.lines)?
            }
            _ => return Ok(()),
        }
        self.lines.clear();
        Ok(())
    }

    /// Ends a pass, and says whether the entries must all be given once more.
    pub(crate) fn end_pass(&mut self) -> Result<bool> {
        let stage = std::mem::replace(&mut self.stage, WriterStage::Streaming);
        if stage != WriterStage::Streaming {
            let header = matrix_market_header(self.rows.len(), self.columns.len(), self.entries);
            let header = if self.is_real { header.replace("integer", "real") } else { header };
            self.out.write_all(header.as_bytes())?;
        }
        self.out.write_all(&self.lines)?;
        self.lines.clear();
        Ok(stage == WriterStage::Counting)
    }
}
