//! graph6 for a simple graph, sparse6 for loops, parallel edges or many vertices, and digraph6 for
//! arcs that go one way. The last two can also be asked for by name.

use super::graph::admit_dense;
use super::listing::{Listing, MAX_PARALLEL};
use crate::{Error, Format, Result};
use std::io::{self, Write};

/// Packs bits six to a character.
struct Sextets<'a> {
    out: &'a mut dyn Write,
    pending: u8,
    count: u32,
}

pub(super) fn write(listing: &Listing, format: Format, out: &mut dyn Write) -> Result<()> {
    let (matrix, size) = (listing.graph.matrix(), listing.graph.vertex_count());
    let (is_plain, fits) = (listing.graph.is_unweighted(), admit_dense(size, Format::Graph6));
    let mut sextets = Sextets { out, pending: 0, count: 0 };
    match (listing.symmetric, listing.repeats()) {
        (true, _)
            if format == Format::Graph6 && is_plain && fits.is_ok() && listing.loops() == 0 =>
        {
            sextets.start("", size)?;
            (0..size).try_for_each(|row| sextets.row(matrix.columns(row), row))?;
        }
        (true, Some(repeats)) if format != Format::Digraph6 => {
            sparse(listing, repeats, &mut sextets)?
        }
        (false, _) if format == Format::Sparse6 => {
            return Err(Error::input("sparse6 cannot hold directions: use digraph6 or edges"));
        }
        _ if is_plain => {
            fits?;
            sextets.start("&", size)?;
            (0..size).try_for_each(|row| sextets.row(matrix.columns(row), size))?;
        }
        _ => {
            return Err(Error::input(format!(
                "only sparse6 holds multiplicities, on undirected edges and from 1 to {MAX_PARALLEL}: \
                 use edges, or `Source::pattern` to leave them out"
            )));
        }
    }
    sextets.push(0, sextets.room())?;
    Ok(writeln!(out)?)
}

fn sparse(listing: &Listing, repeats: &[i64], sextets: &mut Sextets) -> io::Result<()> {
    let size = listing.graph.vertex_count();
    let width = usize::BITS - (size - 1).leading_zeros();
    sextets.start(":", size)?;
    let mut current = 0;
    for (high, low, entry) in listing.graph.matrix().entries().filter(|(high, low, _)| low <= high)
    {
        if high > current + 1 {
            sextets.push(1 << width | high, width + 1)?;
            current = high;
        }
        for _ in 0..repeats[entry] {
            sextets.push((high - current) << width | low, width + 1)?;
            current = high;
        }
    }
    // Padding of all ones would here read as a loop on the last vertex.
    if size.is_power_of_two() && current + 2 == size && sextets.room() > width {
        sextets.push(0, 1)?;
    }
    sextets.push(usize::MAX, sextets.room())
}

impl Sextets<'_> {
    fn start(&mut self, prefix: &str, size: usize) -> io::Result<()> {
        let (marker, bits) = match size {
            ..63 => ("", 6),
            63..258_048 => ("~", 18),
            _ => ("~~", 36),
        };
        write!(self.out, "{prefix}{marker}")?;
        self.push(size, bits)
    }

    /// A bit for each column under `width`.
    fn row(&mut self, columns: &[u32], width: usize) -> io::Result<()> {
        let mut ones = columns.iter().peekable();
        (0..width as u32)
            .try_for_each(|column| self.push(ones.next_if_eq(&&column).is_some().into(), 1))
    }

    /// The low `bits` of `value`, the highest first.
    fn push(&mut self, value: usize, bits: u32) -> io::Result<()> {
        for bit in (0..bits).rev() {
            self.pending = self.pending << 1 | (value as u64 >> bit & 1) as u8;
            self.count += 1;
            if self.count == 6 {
                self.out.write_all(&[self.pending + b'?'])?;
                (self.pending, self.count) = (0, 0);
            }
        }
        Ok(())
    }

    /// The bits that would fill the last character.
    fn room(&self) -> u32 {
        (6 - self.count) % 6
    }
}
