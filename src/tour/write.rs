//! A tour as a grid of visit numbers, or as a picture.

use super::Tour;
use crate::budget::Limits;
use crate::{Error, Format, Result, report};
use std::io::{self, Write};

/// On a board with no longer side, the picture numbers the cells.
const MAX_NUMBERED_SIDE: usize = 16;

impl Tour {
    /// Writes the tour. Text, plain and json give each cell's visit number from 1; svg draws it.
    ///
    /// ```
    /// let mut grid = Vec::new();
    /// matwalk::tour::make(6, 6).build()?.write(matwalk::Format::Plain, &mut grid)?;
    /// assert!(grid.starts_with(b"1 "));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        let (rows, columns) = (self.rows(), self.columns());
        match format.among(&[Format::Text, Format::Plain, Format::Json, Format::Svg], "a tour")? {
            Format::Svg => return Ok(self.draw(&mut out)?),
            Format::Json => {
                let (visits, closed) = (self.visits()?, self.is_closed());
                writeln!(
                    out,
                    r#"{{"rows": {rows}, "columns": {columns}, "closed": {closed}, "visits": ["#
                )?;
                out.write_all(b"[")?;
                write_grid(&visits, columns, 0, [", ", "],\n["], &mut out)?;
                out.write_all(b"]\n]}")?;
            }
            format => {
                let width = if format == Format::Text { (rows * columns).ilog10() + 1 } else { 0 };
                write_grid(&self.visits()?, columns, width as usize, [" ", "\n"], &mut out)?;
            }
        }
        Ok(writeln!(out)?)
    }

    fn visits(&self) -> Result<Vec<u32>> {
        let (columns, cells) = (self.columns(), self.rows() * self.columns());
        let bytes = size_of::<u32>() as f64 * cells as f64;
        if !Limits::default().allow_bytes(bytes) {
            return Err(Error::limit(format!(
                "numbering the cells would take {} of memory, which is more than is free; \
                 a picture in svg and `Tour::shares` need none",
                report::size(bytes)
            )));
        }
        let mut visits = vec![0; cells];
        for ((row, column), visit) in self.cells().zip(1..=u32::MAX) {
            visits[row * columns + column] = visit;
        }
        Ok(visits)
    }

    /// A cell is one unit. The start is a green dot, and the end of an open tour a red one.
    fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        /// The longer side has about so many pixels, within the bounds for a cell.
        const PIXELS: usize = 800;
        const LEAST_CELL_PIXELS: usize = 4;
        const MOST_CELL_PIXELS: usize = 48;
        let (rows, columns) = (self.rows(), self.columns());
        let scale = (PIXELS / rows.max(columns)).clamp(LEAST_CELL_PIXELS, MOST_CELL_PIXELS);
        let (width, height) = (columns * scale, rows * scale);
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {columns} {rows}">
<title>A knight's tour of {rows}x{columns}</title>
<defs><pattern id="cells" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2H0z" fill="#fbf8f1"/><path d="M1 0h1v1H0v1h1z" fill="#e9e2d2"/>
</pattern></defs>
<rect width="{columns}" height="{rows}" fill="url(#cells)"/>
<g transform="translate(.5 .5)" fill="none" stroke="#1f3a5f" stroke-width=".1" stroke-linejoin="round" stroke-linecap="round">"##
        )?;
        // XML readers refuse very long attributes.
        const MOVES_PER_PATH: usize = 4096;
        let start = self.cells().next().expect("a board has a cell");
        let mut last = start;
        write!(out, r#"<path d="M{} {}"#, start.1, start.0)?;
        for (made, cell) in
            self.cells().chain(self.is_closed().then_some(start)).enumerate().skip(1)
        {
            write!(
                out,
                "l{} {}",
                cell.1 as isize - last.1 as isize,
                cell.0 as isize - last.0 as isize
            )?;
            if made % MOVES_PER_PATH == 0 {
                write!(out, "\"/>\n<path d=\"M{} {}", cell.1, cell.0)?;
            }
            last = cell;
        }
        writeln!(out, r#""/>"#)?;
        let is_numbered = rows.max(columns) <= MAX_NUMBERED_SIDE;
        let radius = if is_numbered { ".35" } else { ".25" };
        for ((row, column), colour) in
            [(last, "#c0392b"), (start, "#1e8449")].into_iter().skip(self.is_closed().into())
        {
            writeln!(
                out,
                r#"<circle cx="{column}" cy="{row}" r="{radius}" fill="{colour}" stroke="none"/>"#
            )?;
        }
        if is_numbered {
            self.draw_numbers(out)?;
        }
        writeln!(out, "</g>\n</svg>")
    }

    /// Each cell's visit number, on a disc that leaves a rim of the start's and the end's colour.
    fn draw_numbers(&self, out: &mut impl Write) -> io::Result<()> {
        // Some viewers round a font's size, so the numbers are drawn large and scaled down.
        writeln!(
            out,
            r##"<g transform="scale(.01)" stroke="none" font-family="sans-serif" font-size="26" text-anchor="middle">"##
        )?;
        for ((row, column), visit) in self.cells().zip(1..) {
            let (x, y) = (100 * column, 100 * row);
            writeln!(
                out,
                r##"<circle cx="{x}" cy="{y}" r="26" fill="#fff"/><text x="{x}" y="{y}" dy=".35em" fill="#000">{visit}</text>"##
            )?;
        }
        writeln!(out, "</g>")
    }
}

fn write_grid(
    visits: &[u32],
    columns: usize,
    width: usize,
    [between_cells, between_rows]: [&str; 2],
    out: &mut impl Write,
) -> io::Result<()> {
    const BATCH: usize = 1 << 16;
    let (mut text, mut digits, mut gap) = (Vec::new(), itoa::Buffer::new(), "");
    for row in visits.chunks_exact(columns) {
        for &visit in row {
            let digits = digits.format(visit);
            text.extend(gap.bytes());
            text.resize(text.len() + width.saturating_sub(digits.len()), b' ');
            text.extend_from_slice(digits.as_bytes());
            gap = between_cells;
            if text.len() >= BATCH {
                out.write_all(&text)?;
                text.clear();
            }
        }
        gap = between_rows;
    }
    out.write_all(&text)
}
