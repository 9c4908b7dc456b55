//! A table as aligned text.
//!
//! Entries are held back so that the widths of the columns can be measured. Once too many are held,
//! they are written out, and later entries are written as they come.

use super::label;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// This is more text than anyone reads, and small enough to leave out of the estimate of memory.
const HELD_BYTES: usize = 2 << 20;

/// Lining up with an entry wider than any screen would only bury the others in spaces.
const WIDEST_ALIGNED: usize = 400;

const GUTTER: usize = 2;

pub(super) struct AlignedWriter {
    /// The labels of the rows and of the columns.
    labels: Option<(Vec<String>, Vec<String>)>,
    margin: usize,
    widths: Vec<usize>,
    /// Entries not yet written, each ended by a newline.
    held: Vec<u8>,
    written: usize,
}

impl AlignedWriter {
    pub(super) fn new(rows: &[String], columns: &[String], labelled: bool) -> Self {
        let mut widths = vec![0; columns.len()];
        let mut margin = 0;
        let labels = labelled.then(|| {
            let safe = |all: &[String]| all.iter().map(|l| label::shown(l)).collect();
            let (rows, columns): (Vec<String>, Vec<String>) = (safe(rows), safe(columns));
            let width = |label: &String| label.width().min(WIDEST_ALIGNED);
            margin = rows.iter().map(width).max().unwrap_or(0);
            widths = columns.iter().map(width).collect();
            (rows, columns)
        });
        Self { labels, margin, widths, held: Vec::new(), written: 0 }
    }

    pub(super) fn entry(
        &mut self,
        column: usize,
        number: &[u8],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if number.len() <= WIDEST_ALIGNED {
            self.widths[column] = self.widths[column].max(number.len());
        }
        if self.written == 0 && self.held.len() + number.len() < HELD_BYTES {
            self.held.extend_from_slice(number);
            self.held.push(b'\n');
            return Ok(());
        }
        self.flush(out)?;
        self.write(number, out)
    }

    pub(super) fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (held, mut start) = (std::mem::take(&mut self.held), 0);
        for end in memchr::memchr_iter(b'\n', &held) {
            self.write(&held[start..end], out)?;
            start = end + 1;
        }
        Ok(())
    }

    fn write(&mut self, number: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let (row, column) = (self.written / self.widths.len(), self.written % self.widths.len());
        if let Some((rows, columns)) = self.labels.as_ref().filter(|_| column == 0) {
            if row == 0 {
                pad(self.margin, out)?;
                for (label, width) in columns.iter().zip(&self.widths) {
                    pad(GUTTER + width.saturating_sub(label.width()), out)?;
                    out.write_all(label.as_bytes())?;
                }
                writeln!(out)?;
            }
            out.write_all(rows[row].as_bytes())?;
            pad(self.margin.saturating_sub(rows[row].width()), out)?;
        }
        let gutter = if column == 0 && self.labels.is_none() { 0 } else { GUTTER };
        pad(gutter + self.widths[column].saturating_sub(number.len()), out)?;
        out.write_all(number)?;
        self.written += 1;
        if column + 1 == self.widths.len() { writeln!(out) } else { Ok(()) }
    }
}

fn pad(spaces: usize, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&[b' '; GUTTER + WIDEST_ALIGNED][..spaces])
}
