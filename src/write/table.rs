//! Tables, written an entry at a time so that they need not fit in memory.

use super::aligned::AlignedWriter;
use super::heat_map::HeatMap;
use super::{ALWAYS_IN_FULL, label, latex, summary_if};
use crate::{Error, Format, Result};
use std::io::{self, Write};

const FORMATS: [Format; 10] = {
    use Format::*;
    [Text, Plain, Csv, Tsv, Json, Latex, Svg, Mtx, Gp, Mathematica]
};

/// The most columns that amsmath's `pmatrix` takes.
const PMATRIX_COLUMNS: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableStyle {
    /// Whether `text` and `svg` show labels. `csv` and `json` always do, and the others never.
    pub(crate) labelled: bool,
    /// Whether long numbers give way to their [`summary`](super::summary).
    pub(crate) summary: bool,
    /// The same, but for `text` alone.
    pub(crate) shorten: bool,
}

/// Takes a table's entries row by row. It writes nothing before the first.
pub(crate) struct TableWriter<'a> {
    out: &'a mut dyn Write,
    layout: Layout,
    rows: Vec<String>,
    columns: Vec<String>,
    summary: bool,
    row: usize,
    column: usize,
    /// Short entries from the middle of a row, which are written together.
    pending: Vec<u8>,
}

enum Layout {
    Streamed(Format, Punctuation),
    Aligned(AlignedWriter),
    HeatMap(HeatMap),
}

/// What stands round the entries of a format that needs no look ahead.
struct Punctuation {
    opening: String,
    between_entries: &'static str,
    between_rows: &'static str,
    closing: &'static str,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        format: Format,
        rows: Vec<String>,
        columns: Vec<String>,
        style: TableStyle,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        format.among(&FORMATS, "a table")?;

        require_readable(format, style.summary)?;
        let layout = match format {
            Format::Text => Layout::Aligned(AlignedWriter::new(&rows, &columns, style.labelled)),
            Format::Svg => Layout::HeatMap(HeatMap::new(rows.len(), columns.len(), style.labelled)),
            _ => Layout::Streamed(format, Punctuation::of(format, &rows, &columns)),
        };
        let summary = style.summary || (style.shorten && format == Format::Text);
        Ok(Self { out, layout, rows, columns, summary, row: 0, column: 0, pending: Vec::new() })
    }

    /// The next entry, as ASCII decimal.
    #[inline]
    pub(crate) fn entry(&mut self, number: &[u8]) -> Result<()> {
        let is_inside = self.column > 0 && self.column + 1 < self.columns.len();
        match self.layout {
            // A table of residues spends most of its time here.
            Layout::Streamed(Format::Plain, _) if is_inside && number.len() <= ALWAYS_IN_FULL => {
                self.pending.push(b' ');
                match number {
                    [digit] => self.pending.push(*digit),
                    _ => self.pending.extend_from_slice(number),
                }
                self.column += 1;
                Ok(())
            }
            _ => self.write_entry(number),
        }
    }

    /// The next few entries.
    pub(crate) fn words(&mut self, numbers: &[u64]) -> Result<()> {
        let mut text = itoa::Buffer::new();
        let is_plain = matches!(self.layout, Layout::Streamed(Format::Plain, _));
        let is_row = self.column == 0 && numbers.len() == self.columns.len();
        match numbers {
            // The entries between a row's ends need only a space before each.
            [first, inner @ .., last] if is_plain && is_row => {
                self.write_entry(text.format(*first).as_bytes())?;
                push_after_spaces(inner, &mut self.pending);
                self.column += inner.len();
                self.write_entry(text.format(*last).as_bytes())
            }
            _ => numbers.iter().try_for_each(|number| self.entry(text.format(*number).as_bytes())),
        }
    }

    fn write_entry(&mut self, number: &[u8]) -> Result<()> {
        let (row, column, out) = (self.row, self.column, &mut *self.out);
        if !self.pending.is_empty() {
            out.write_all(&self.pending)?;
            self.pending.clear();
        }
        let shown = summary_if(self.summary, number);
        match &mut self.layout {
            Layout::Aligned(text) => text.entry(column, &shown, out)?,
            Layout::HeatMap(map) => map.entry(row, column, number),
            Layout::Streamed(format, punctuation) => {
                out.write_all(punctuation.before(row, column).as_bytes())?;
                match format {
                    Format::Csv | Format::Tsv if column == 0 => {
                        write!(out, "{}{}", label::csv(&self.rows[row]), format.delimiter())?
                    }
                    Format::Mtx if number.contains(&b'/') => require_fractions(Format::Mtx)?,
                    Format::Mtx => write_coordinates(row, column, out)?,
                    _ => {}
                }
                out.write_all(&if *format == Format::Latex {
                    latex(&shown)
                } else {
                    (*shown).into()
                })?;
            }
        }
        let row_ends = column + 1 == self.columns.len();
        (self.row, self.column) = if row_ends { (row + 1, 0) } else { (row, column + 1) };
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<()> {
        debug_assert_eq!((self.row, self.column), (self.rows.len(), 0), "entries are missing");
        match self.layout {
            Layout::Streamed(_, punctuation) => {
                self.out.write_all(punctuation.closing.as_bytes())?
            }
            Layout::Aligned(mut text) => text.flush(self.out)?,
            Layout::HeatMap(map) => map.draw(&self.rows, &self.columns, self.out)?,
        }
        Ok(())
    }
}

fn push_after_spaces(numbers: &[u64], text: &mut Vec<u8>) {
    // Numbers under this power of two have one digit, and their bits together show it.
    const ONE_DIGIT: u64 = 8;
    if numbers.iter().fold(0, |bits, number| bits | number) < ONE_DIGIT {
        return text.extend(numbers.iter().flat_map(|&digit| [b' ', b'0' + digit as u8]));
    }
    let mut digits = itoa::Buffer::new();
    for &number in numbers {
        text.push(b' ');
        text.extend_from_slice(digits.format(number).as_bytes());
    }
}

pub(super) fn require_entries(rows: usize, columns: usize) -> Result<()> {
    if rows == 0 || columns == 0 {
        return Err(Error::input("no vertices are selected, so there is no table to write"));
    }
    Ok(())
}

/// Refuses to `summarise` numbers in a format that a program would then fail to read.
fn require_readable(format: Format, summarise: bool) -> Result<()> {
    if summarise && matches!(format, Format::Mtx | Format::Gp | Format::Mathematica) {
        return Err(Error::input(format!(
            "a summary cannot be written as {format}, since it could not be read back: use text, \
             csv or json, or leave out `Walks::summary`"
        )));
    }
    Ok(())
}

/// Refuses a format that has no way to write a fraction.
pub(crate) fn require_fractions(format: Format) -> Result<()> {
    if format == Format::Mtx {
        return Err(Error::input("mtx cannot hold exact fractions: use csv, json or plain"));
    }
    Ok(())
}

/// Matrix Market's `array` goes by columns, so a stream of rows must be `coordinate`.
pub(super) fn matrix_market_header(height: usize, width: usize, entries: usize) -> String {
    format!("%%MatrixMarket matrix coordinate integer general\n{height} {width} {entries}\n")
}

pub(super) fn write_coordinates(row: usize, column: usize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{} {} ", row + 1, column + 1)
}

impl Punctuation {
    fn of(format: Format, rows: &[String], columns: &[String]) -> Self {
        let (height, width) = (rows.len(), columns.len());
        let (opening, between_entries, between_rows, closing) = match format {
            Format::Csv | Format::Tsv => {
                let delimiter = format.delimiter();
                let header =
                    columns.iter().map(|column| format!("{delimiter}{}", label::csv(column)));
                (header.collect::<String>() + "\n", delimiter, "\n", "\n")
            }
            Format::Json => {
                let (rows, columns) = (label::json_list(rows), label::json_list(columns));
                let head =
                    format!("{{\"rows\": {rows}, \"columns\": {columns}, \"counts\": [\n[\"");
                (head, "\", \"", "\"],\n[\"", "\"]\n]}\n")
            }
            Format::Mtx => (matrix_market_header(height, width, height * width), "\n", "\n", "\n"),
            // Without a semicolon, gp would read a vector.
            Format::Gp if height == 1 => ("Mat([".into(), ", ", "", "])\n"),
            Format::Gp => ("[".into(), ", ", "; ", "]\n"),
            Format::Mathematica => ("{{".into(), ", ", "},\n {", "}}\n"),
            Format::Latex if width <= PMATRIX_COLUMNS => {
                ("\\begin{pmatrix}\n".into(), " & ", " \\\\\n", "\n\\end{pmatrix}\n")
            }
            Format::Latex => {
                let head = format!("\\left(\\begin{{array}}{{{}}}\n", "r".repeat(width));
                (head, " & ", " \\\\\n", "\n\\end{array}\\right)\n")
            }
            _ => (String::new(), " ", "\n", "\n"),
        };
        Self { opening, between_entries, between_rows, closing }
    }

    fn before(&self, row: usize, column: usize) -> &str {
        match (row, column) {
            (0, 0) => &self.opening,
            (_, 0) => self.between_rows,
            _ => self.between_entries,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(names: &str) -> Vec<String> {
        names.split(' ').map(String::from).collect()
    }

    fn written(format: Format, style: TableStyle, entries: &[&str]) -> String {
        let (rows, columns, mut out) = (labels("a 東京"), labels("x long\n"), Vec::new());
        let mut table = TableWriter::new(format, rows, columns, style, &mut out).unwrap();
        entries.iter().for_each(|entry| table.entry(entry.as_bytes()).unwrap());
        table.finish().unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_lines_up_by_display_width() {
        let (entries, bare) = (["1", "20", "-300", "0"], TableStyle::default());
        let labelled = written(Format::Text, TableStyle { labelled: true, ..bare }, &entries);
        assert_eq!(
            labelled,
            "         x  \"long\\n\"\na        1        20\n東京  -300         0\n"
        );
        assert_eq!(written(Format::Text, bare, &entries), "   1  20\n-300   0\n");
    }

    #[test]
    fn whole_rows_of_words_read_as_single_entries_do() {
        let mut out = Vec::new();
        let (rows, columns) = (labels("a b c"), labels("w x y z"));
        let mut table =
            TableWriter::new(Format::Plain, rows, columns, TableStyle::default(), &mut out)
                .unwrap();
        for words in [&[10, 7, 0, 1][..], &[0, 8, u64::MAX, 2], &[5], &[6, 77, 8]] {
            table.words(words).unwrap();
        }
        table.finish().unwrap();
        assert_eq!(out, b"10 7 0 1\n0 8 18446744073709551615 2\n5 6 77 8\n");
    }

    #[test]
    fn text_past_its_budget_loses_nothing() {
        let long = "7".repeat(3 << 19);
        let text = written(Format::Text, TableStyle::default(), &["1", &long, &long, "4"]);
        assert!(text == format!("1  {long}\n{long}  4\n"));
    }

    #[test]
    fn only_long_numbers_are_shortened() {
        let (forty, long) = ("1234567890".repeat(4), format!("-9{}", "1234567890".repeat(4)));
        let entries = [&*forty, &long, "0", "0"];
        let short = "-91234567890123456789...12345678901234567890 (41 digits)";
        let summary = TableStyle { summary: true, ..TableStyle::default() };
        assert_eq!(written(Format::Plain, summary, &entries), format!("{forty} {short}\n0 0\n"));
        let terminal = TableStyle { shorten: true, ..TableStyle::default() };
        assert!(written(Format::Text, terminal, &entries).contains(short));
        assert!(written(Format::Csv, terminal, &entries).contains(&long));
    }

    #[test]
    fn nothing_is_written_before_the_first_entry() {
        let mut out = Vec::new();
        for format in FORMATS.into_iter().chain([Format::Dot]) {
            let table =
                TableWriter::new(format, labels("a"), labels("a"), TableStyle::default(), &mut out);
            assert_eq!(table.is_ok(), format != Format::Dot);
        }
        assert!(out.is_empty());
    }

    #[test]
    fn a_heat_map_is_on_a_log_scale() {
        let power = |zeros: usize| format!("1{}", "0".repeat(zeros));
        let map =
            written(Format::Svg, TableStyle::default(), &["1", &power(300), &power(900), "0"]);
        let fills: Vec<_> = map.split("fill=\"#").skip(2).take(4).map(|rest| &rest[..6]).collect();
        // A third of the way from 1 to 10^900 is the second of the four colours.
        assert_eq!(fills, ["fde792", "f08e48", "2c1660", "eceff1"]);
        assert!(map.contains(">1.00e900<") && map.contains(">1.00e450<") && map.contains(">1<"));
    }
}
