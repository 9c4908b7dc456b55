//! The walks themselves, as lines or as pictures.

use super::{drawing, label, svg};
use crate::graph::spelling::Spelling;
use crate::{Error, Format, Graph, Pick, Result, Walk, Walks};
use std::collections::BTreeSet;
use std::io::{self, Write};

/// More cells than this make a file that no viewer opens.
const MAX_DRAWN_CELLS: usize = 200_000;
const CELL: f64 = 24.0;
const MARGIN: f64 = 8.0;
/// Pictures stand side by side up to this width.
const PAGE_WIDTH: f64 = 960.0;
const FILLS: [&str; 8] =
    ["#f4efe6", "#8fb8de", "#f2b880", "#a5cfa0", "#d9a5c7", "#f0dd88", "#b5aee0", "#e89a94"];

impl Walks<'_> {
    /// Writes a line for each walk that is picked, as it is found. As SVG, it draws them side by side.
    ///
    /// ```
    /// use matwalk::{Format, Graph, Pick};
    ///
    /// let mut out = Vec::new();
    /// Graph::path(3)?.walks().from("1").moves(1).write_walks(&Pick::All, Format::Text, &mut out)?;
    /// assert_eq!(out, b"1 0\n1 2\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write_walks(&self, pick: &Pick, format: Format, mut out: impl Write) -> Result<()> {
        use Format::*;
        format.among(&[Text, Plain, Csv, Tsv, Json, Svg], "walks")?;
        if format == Svg {
            return self.draw_walks(pick, &mut out);
        }
        let mut opening = "{\"walks\": [";
        self.for_each_walk(pick, |walk| {
            if format == Json {
                let before = std::mem::replace(&mut opening, ", ");
                return Ok(write!(out, "{before}{}", as_json(&walk))?);
            }
            Ok(write_line(&walk, format, &mut out)?)
        })?;
        if format == Json {
            writeln!(out, "{}]}}", opening.trim_start_matches(", "))?;
        }
        Ok(())
    }

    fn draw_walks(&self, pick: &Pick, out: &mut dyn Write) -> Result<()> {
        let (mut pictures, mut cells) = (Vec::new(), 0);
        self.for_each_walk(pick, |walk| {
            let ground = if walk.vertices().is_some() { self.graph.vertex_count() } else { 1 };
            cells += ground + walk.symbols().len();
            if cells > MAX_DRAWN_CELLS {
                return Err(Error::limit(format!("these walks are past a picture's limit of {MAX_DRAWN_CELLS} cells: draw fewer, with `Walks::sample` or `Walks::at_rank`")));
            }
            let mut body = Vec::new();
            pictures.push((draw(&walk, self.graph, &mut body)?, body));
            Ok(())
        })?;
        let (width, height) = pictures
            .iter()
            .fold((MARGIN, MARGIN), |(x, y), (size, _)| (size.0.max(x), size.1.max(y)));
        let across = ((PAGE_WIDTH / width) as usize).clamp(1, pictures.len().max(1));
        svg::open(
            width * across as f64,
            height * pictures.len().div_ceil(across).max(1) as f64,
            out,
        )?;
        for (place, (_, body)) in pictures.iter().enumerate() {
            let (x, y) = (width * (place % across) as f64, height * (place / across) as f64);
            writeln!(out, "<g transform=\"translate({x:.1} {y:.1})\">")?;
            out.write_all(body)?;
            writeln!(out, "</g>")?;
        }
        Ok(writeln!(out, "</svg>")?)
    }
}

fn as_json(walk: &Walk) -> String {
    match &*walk.spelling {
        Spelling::Vertices(labels) => {
            label::json_list(walk.symbols().iter().map(|&vertex| labels.get(vertex as usize)))
        }
        _ => label::json(&walk.to_string()),
    }
}

fn write_line(walk: &Walk, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let is_table = matches!(format, Format::Csv | Format::Tsv);
    let Spelling::Vertices(labels) = &*walk.spelling else {
        let text = walk.to_string();
        return writeln!(
            out,
            "{}",
            if is_table { label::csv(&text) } else { label::terminal(&text) }
        );
    };
    let mut line = String::new();
    for (at, &vertex) in walk.symbols().iter().enumerate() {
        if at > 0 {
            line += if is_table { format.delimiter() } else { " " };
        }
        match labels.number(vertex as usize) {
            Some(number) => line += itoa::Buffer::new().format(number),
            None if is_table => line += &label::csv(&labels.get(vertex as usize)),
            None => line += &label::shown(&labels.get(vertex as usize)),
        }
    }
    writeln!(out, "{line}")
}

/// Draws one walk, and gives the picture's width and height.
fn draw(walk: &Walk, graph: &Graph, out: &mut dyn Write) -> io::Result<(f64, f64)> {
    let Some(rows) = walk.rows() else {
        return drawing::draw_walk(graph, &walk.vertices().unwrap_or_default(), out);
    };
    let (width, cells) = (rows.first().map_or(0, Vec::len), rows.concat());
    let corner = |cell: usize| {
        (MARGIN + CELL * (cell % width) as f64, MARGIN + CELL * (cell / width) as f64)
    };
    if let Spelling::Tiles { tiles, .. } = &*walk.spelling {
        let mut outline = String::new();
        for (tile, places) in walk.laid(tiles) {
            for cell in places {
                let (x, y) = corner(cell);
                svg::square(x, y, CELL, FILLS[(tile.shape + 1) % FILLS.len()], out)?;
                if cell % width > 0 && cells[cell - 1] != cells[cell] {
                    outline += &format!("M{x} {y}v{CELL}");
                }
                if cell >= width && cells[cell - width] != cells[cell] {
                    outline += &format!("M{x} {y}h{CELL}");
                }
            }
        }
        let (across, down) = (CELL * width as f64, CELL * rows.len() as f64);
        writeln!(
            out,
            "<path d=\"{outline}M{MARGIN} {MARGIN}h{across}v{down}h-{across}z\" fill=\"none\" stroke=\"#333\" stroke-width=\"2\" stroke-linecap=\"square\"/>"
        )?;
    } else {
        let used = Vec::from_iter(BTreeSet::from_iter(&cells));
        writeln!(out, "<g text-anchor=\"middle\">")?;
        for (cell, value) in cells.iter().enumerate() {
            let (x, y) = corner(cell);
            svg::square(
                x,
                y,
                CELL - 1.0,
                FILLS[used.partition_point(|other| *other < value) % FILLS.len()],
                out,
            )?;
            let letter = char::from_u32(*value)
                .filter(|_| matches!(*walk.spelling, Spelling::Letters { .. }));
            svg::text(
                x + CELL / 2.0,
                y + CELL / 2.0,
                &letter.map_or_else(|| value.to_string(), String::from),
                out,
            )?;
        }
        writeln!(out, "</g>")?;
    }
    Ok((2.0 * MARGIN + CELL * width as f64, 2.0 * MARGIN + CELL * rows.len() as f64))
}
