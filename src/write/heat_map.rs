//! A table as a heat map on a log scale. Of a large table, only the entries' magnitudes are kept.

use super::svg;
use std::io::{self, Write};

/// Past this many rows or columns, a cell shows the largest entry of a block.
const MAX_CELLS: usize = 256;

/// With up to this many rows and columns, each cell shows its number.
const MAX_CAPTIONED: usize = 16;

/// A number with more characters than this is rounded in its cell.
const LONGEST_CAPTION: usize = 7;

/// From this share of the ramp on, a cell is dark enough for white text.
const DARK: f64 = 0.5;

/// Colours from the least magnitude to the greatest: light to dark, so that print keeps the order.
const RAMP: [[f64; 3]; 4] =
    [[253.0, 231.0, 146.0], [240.0, 142.0, 72.0], [176.0, 52.0, 104.0], [44.0, 22.0, 96.0]];
const ZERO_COLOUR: &str = "#eceff1";

const MARGIN: f64 = 16.0;
const FONT: f64 = 12.0;
const TITLE_FONT: f64 = 15.0;
const TITLE_HEIGHT: f64 = 30.0;
const BAR_WIDTH: f64 = 16.0;
const BAR_HEIGHT: f64 = 160.0;
const TICKS: usize = 5;
/// The map's longer side, and a cell's side, unless the captions need more.
const MAP_SIDE: usize = 768;
const CELL_SIDE: usize = 32;
/// A cell is this much wider than its caption.
const CAPTION_ROOM: f64 = 1.15;
/// Cells of at least this side have a line between them.
const RULED_FROM_SIDE: f64 = 8.0;
/// The space between a label and what it names.
const GAP: f64 = 6.0;
/// The height of a row of upright labels, and how far above the map their middles are.
const LABELS_HEIGHT: f64 = 18.0;
const LABELS_RISE: f64 = 11.0;

/// The common logarithm of an entry's size, and its sign.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct SignedLogarithm {
    log: f64,
    negative: bool,
}

pub(super) struct HeatMap {
    /// How many rows and how many columns a cell stands for.
    block: (usize, usize),
    width: usize,
    /// `None` is zero.
    cells: Vec<Option<SignedLogarithm>>,
    /// What each cell says, in a small map.
    captions: Option<Vec<String>>,
    labelled: bool,
}

impl HeatMap {
    pub(super) fn new(rows: usize, columns: usize, labelled: bool) -> Self {
        let block = (rows.div_ceil(MAX_CELLS), columns.div_ceil(MAX_CELLS));
        let width = columns.div_ceil(block.1);
        let captions =
            (rows.max(columns) <= MAX_CAPTIONED).then(|| vec!["0".into(); rows * columns]);
        Self { block, width, cells: vec![None; rows.div_ceil(block.0) * width], captions, labelled }
    }

    pub(super) fn entry(&mut self, row: usize, column: usize, number: &[u8]) {
        let digits = number.strip_prefix(b"-").unwrap_or(number);
        let log = match super::terms(digits) {
            Some((above, below)) => logarithm(above) - logarithm(below),
            None => logarithm(digits),
        };
        let entry = Some(SignedLogarithm { log, negative: digits.len() < number.len() });
        let cell = &mut self.cells[row / self.block.0 * self.width + column / self.block.1];
        if log.is_finite() && entry > *cell {
            *cell = entry;
        }
        if let Some(captions) = &mut self.captions {
            captions[row * self.width + column] = match number.len() {
                ..=LONGEST_CAPTION => String::from_utf8_lossy(number).into(),
                _ => format!(
                    "{}{}",
                    if digits.len() < number.len() { "-" } else { "" },
                    scientific(log)
                ),
            };
        }
    }

    pub(super) fn draw(
        &self,
        rows: &[String],
        columns: &[String],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let height = self.cells.len() / self.width;
        let widest_caption =
            self.captions.iter().flatten().map(|text| svg::text_width(text)).fold(0.0, f64::max);
        let side = ((MAP_SIDE / height.max(self.width)).min(CELL_SIDE) as f64)
            .max((widest_caption * FONT * CAPTION_ROOM).ceil());
        let room = |labels: &[String]| {
            let widest = labels.iter().map(|label| svg::text_width(label)).fold(0.0, f64::max);
            if self.labelled { (widest * FONT).ceil() + GAP } else { 0.0 }
        };
        let upright = room(columns) <= side;
        let (left, top) = (
            MARGIN + room(rows),
            MARGIN + TITLE_HEIGHT + if upright { LABELS_HEIGHT } else { room(columns) },
        );
        let legend = Legend::of(self);
        let legend_left = left + side * self.width as f64 + 1.5 * MARGIN;
        let bottom = top + legend.height().max(side * height as f64);
        let title = if self.labelled {
            "Walks from row to column".into()
        } else {
            format!("A {}×{} matrix", rows.len(), columns.len())
        };
        let right =
            (legend_left + legend.width()).max(MARGIN + TITLE_FONT * svg::text_width(&title));
        svg::open(right + MARGIN, bottom + MARGIN, out)?;
        writeln!(out, "<g font-size=\"{TITLE_FONT}\" font-weight=\"bold\">")?;
        svg::text(MARGIN, MARGIN + TITLE_FONT / 2.0, &title, out)?;
        writeln!(out, "</g>")?;
        self.draw_cells((left, top), side, &legend, out)?;
        if self.labelled {
            let stride = (FONT / side).ceil() as usize;
            let shown = |cells| (0..cells).step_by(stride).map(|at| (at, (at as f64 + 0.5) * side));
            writeln!(out, "<g text-anchor=\"end\">")?;
            for (row, y) in shown(height) {
                svg::text(left - GAP, top + y, &rows[row * self.block.0], out)?;
            }
            let turn = if upright { "text-anchor=\"middle\"" } else { "transform=\"rotate(-90)\"" };
            writeln!(out, "</g>\n<g {turn}>")?;
            for (column, x) in shown(self.width) {
                let (x, y) =
                    if upright { (left + x, top - LABELS_RISE) } else { (GAP - top, left + x) };
                svg::text(x, y, &columns[column * self.block.1], out)?;
            }
            writeln!(out, "</g>")?;
        }
        legend.draw(legend_left, top, out)?;
        writeln!(out, "</svg>")
    }

    fn draw_cells(
        &self,
        (left, top): (f64, f64),
        side: f64,
        legend: &Legend,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "<g shape-rendering=\"crispEdges\">")?;
        let inner = if side >= RULED_FROM_SIDE { side - 1.0 } else { side };
        for (at, cell) in self.cells.iter().enumerate() {
            let x = left + (at % self.width) as f64 * side;
            let y = top + (at / self.width) as f64 * side;
            let fill = cell.map_or(ZERO_COLOUR.into(), |cell| colour(legend.share(cell.log)));
            svg::square(x, y, inner, &fill, out)?;
            if let Some(captions) = &self.captions {
                let is_dark = cell.is_some_and(|cell| legend.share(cell.log) >= DARK);
                writeln!(
                    out,
                    "<g text-anchor=\"middle\" fill=\"{}\">",
                    if is_dark { "white" } else { "black" }
                )?;
                svg::text(x + inner / 2.0, y + inner / 2.0, &captions[at], out)?;
                writeln!(out, "</g>")?;
            } else if cell.is_some_and(|cell| cell.negative) {
                minus(x, y, inner, out)?;
            }
        }
        writeln!(out, "</g>")
    }
}

struct Legend {
    /// The least and greatest logarithms, unless every entry is zero.
    range: Option<(f64, f64)>,
    /// The lines under the bar: a sample's colour, whether it has a minus, and the words.
    keys: Vec<(Option<String>, bool, String)>,
}

impl Legend {
    const KEY_PITCH: f64 = 22.0;
    /// The space between the bar and the first key.
    const KEY_GAP: f64 = 14.0;

    fn of(map: &HeatMap) -> Self {
        let logs = || map.cells.iter().flatten().map(|cell| cell.log);
        let mut keys = vec![(Some(ZERO_COLOUR.into()), false, "0".into())];
        if map.captions.is_none() && map.cells.iter().flatten().any(|cell| cell.negative) {
            keys.push((Some(colour(0.5)), true, "negative".into()));
        }
        keys.push((None, false, "log scale".into()));
        if map.block != (1, 1) {
            keys.push((None, false, format!("largest of {}x{}", map.block.0, map.block.1)));
        }
        Self { range: logs().reduce(f64::min).zip(logs().reduce(f64::max)), keys }
    }

    fn share(&self, log: f64) -> f64 {
        let spread = self.range.filter(|(least, greatest)| least < greatest);
        spread.map_or(1.0, |(least, greatest)| (log - least) / (greatest - least))
    }

    /// Values down the bar, each with its share of the way up.
    fn ticks(&self) -> Vec<(f64, String)> {
        let Some((least, greatest)) = self.range else { return Vec::new() };
        let evenly =
            (0..TICKS).map(|at| greatest - (greatest - least) * at as f64 / (TICKS - 1) as f64);
        let mut ticks: Vec<_> =
            evenly.map(rounded).map(|(log, text)| (self.share(log), text)).collect();
        ticks.dedup_by(|next, kept| next.1 == kept.1);
        ticks
    }

    fn width(&self) -> f64 {
        let texts = self.ticks().into_iter().map(|tick| tick.1);
        let texts = texts.chain(self.keys.iter().map(|key| key.2.clone()));
        BAR_WIDTH + GAP + FONT * texts.map(|text| svg::text_width(&text)).fold(0.0, f64::max)
    }

    fn height(&self) -> f64 {
        const SPARE: f64 = 10.0;
        BAR_HEIGHT + SPARE + Self::KEY_PITCH * self.keys.len() as f64
    }

    fn draw(&self, left: f64, top: f64, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "<linearGradient id=\"legend\" x1=\"0\" y1=\"1\" x2=\"0\" y2=\"0\">")?;
        for share in (0..RAMP.len()).map(|stop| stop as f64 / (RAMP.len() - 1) as f64) {
            write!(out, "<stop offset=\"{share:.3}\" stop-color=\"{}\"/>", colour(share))?;
        }
        writeln!(
            out,
            "</linearGradient>\n<rect x=\"{left}\" y=\"{top}\" width=\"{BAR_WIDTH}\" \
             height=\"{BAR_HEIGHT}\" fill=\"url(#legend)\"/>"
        )?;
        let beside = left + BAR_WIDTH + GAP;
        for (share, text) in self.ticks() {
            svg::text(beside, top + BAR_HEIGHT * (1.0 - share), &text, out)?;
        }
        for (line, (sample, negative, text)) in self.keys.iter().enumerate() {
            let y = top + BAR_HEIGHT + Self::KEY_GAP + Self::KEY_PITCH * line as f64;
            if let Some(fill) = sample {
                svg::square(left, y, BAR_WIDTH, fill, out)?;
            }
            if *negative {
                minus(left, y, BAR_WIDTH, out)?;
            }
            svg::text(
                if sample.is_some() { beside } else { left },
                y + BAR_WIDTH / 2.0,
                text,
                out,
            )?;
        }
        Ok(())
    }
}

/// The common logarithm of a natural number in decimal.
fn logarithm(digits: &[u8]) -> f64 {
    let (leading, rest) = digits.split_at(digits.len().min(f64::DIGITS as usize));
    let leading = leading.iter().fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
    leading.log10() + rest.len() as f64
}

/// A number near `10^log` that is short to write, and its own logarithm.
fn rounded(log: f64) -> (f64, String) {
    if (0.0..6.0).contains(&log) {
        let whole = 10f64.powf(log).round();
        return (whole.log10(), whole.to_string());
    }
    (log, scientific(log))
}

/// `10^log` to three digits.
fn scientific(log: f64) -> String {
    // The nudge keeps 9.996e7 from printing as 10.00e7.
    let exponent = (log + 0.000_22).floor();
    format!("{:.2}e{exponent}", 10f64.powf(log - exponent))
}

fn colour(share: f64) -> String {
    let along = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let stop = (along as usize).min(RAMP.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (from, to) = (RAMP[stop][channel], RAMP[stop + 1][channel]);
        (from + (to - from) * (along - stop as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn minus(x: f64, y: f64, side: f64, out: &mut dyn Write) -> io::Result<()> {
    let (x, y, length, weight) = (x + side / 4.0, y + side / 2.0, side / 2.0, side / 8.0);
    writeln!(out, "<path d=\"M{x} {y}h{length}\" stroke=\"#00b8d4\" stroke-width=\"{weight}\"/>")
}
