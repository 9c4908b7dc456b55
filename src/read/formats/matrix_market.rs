//! Matrix Market: `coordinate` entries in any order, or an `array` by columns.

use super::coordinates::Coordinates;
use super::reading::Reading;
use crate::graph::{labels::Labels, require_vertices};
use crate::number::excerpt;
use crate::read::text::arcs::Arcs;
use crate::read::text::document::{Document, split_line, starts_with};
use crate::read::text::entry::{self, Entries, Entry};
use crate::{Error, Graph, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Banner {
    is_array: bool,
    has_values: bool,
    symmetry: Symmetry,
}

/// The matrix so far.
struct Filling {
    size: usize,
    symmetry: Symmetry,
    /// Under `Source::pattern`, the mirror of an entry is 1 as well.
    pattern: bool,
    triplets: Arcs,
    listed: usize,
    /// Whether an entry was given below the diagonal, and above it.
    sides: [bool; 2],
}

pub(crate) fn is_banner(line: &str) -> bool {
    line.starts_with('%') && starts_with(line.trim_start_matches(['%', ' ']), "MatrixMarket")
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.trim_end_matches([',', ';', ' ', '\t']).split_whitespace();
    words.take_while(|word| !word.starts_with(['%', '#']))
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let (first, mut rest) = split_line(document.body.trim_start());
    let banner = Banner::of(first).map_err(|error| document.locate(first, error))?;
    let sizes = loop {
        let line;
        (line, rest) = split_line(rest);
        if words(line).next().is_some() || rest.is_empty() {
            break line;
        }
    };
    let (size, promised) = banner.sizes(sizes).map_err(|error| document.locate(sizes, error))?;
    // An entry takes at least two bytes, whatever the header promises.
    let mirrors = if banner.symmetry == Symmetry::General { 1.0 } else { 2.0 };
    let arcs = promised.min(rest.len() / 2) as f64 * mirrors;
    if banner.has_values {
        document.admit(size, arcs)?;
    } else {
        document.admit_unweighted(size, arcs, 0.0)?;
    }
    let (symmetry, pattern) = (banner.symmetry, document.conventions.pattern);
    let triplets = Arcs::new(document.conventions);
    let mut filling = Filling { size, symmetry, pattern, triplets, listed: 0, sides: [false; 2] };
    let mut entries = Entries::of(document);
    let mut array_places = (0..size).flat_map(|column| {
        let first_row = [0, column, column + 1][symmetry as usize];
        (first_row..size).map(move |row| (row, column))
    });
    while !rest.is_empty() {
        if !banner.is_array && symmetry != Symmetry::Skew {
            rest = filling.add_usual_lines(rest, banner.has_values);
        }
        let line;
        (line, rest) = split_line(rest);
        let added = if banner.is_array {
            words(line).try_for_each(|word| filling.add(array_places.next(), entries.read(word)?))
        } else {
            filling.add_coordinates(line, banner.has_values, &mut entries)
        };
        added.map_err(|error| document.locate(line, error))?;
    }
    if filling.listed != promised {
        return Err(document.miscounted(sizes, promised, "entry", filling.listed));
    }
    let is_full = banner.is_array && symmetry != Symmetry::Skew;
    let matrix = if is_full { filling.triplets.full(size) } else { filling.triplets.listed(size) };
    let graph = Graph::labelled(matrix?, Labels::From(1));
    let places = || graph.matrix().entries().filter(|(row, column, _)| row <= column).count();
    if filling.sides == [true; 2] && places() < promised {
        return Err(document.error(
            first,
            "each entry of a symmetric matrix stands for its mirror too, but this file has \
     entries on both sides of the diagonal; if it lists both triangles, this line must say general",
        ));
    }
    let kind = words(first.trim_start_matches(['%', ' '])).skip(2).collect::<Vec<_>>().join(" ");
    Ok(Reading::new(graph, format!("Matrix Market, {}", kind.to_lowercase())))
}

impl Banner {
    fn of(line: &str) -> Result<Self> {
        let lowered = line.to_ascii_lowercase();
        let mut words = words(lowered.trim_start_matches(['%', ' ']));
        let [Some("matrixmarket"), Some("matrix"), Some(layout), Some(field), symmetry, None] =
            std::array::from_fn(|_| words.next())
        else {
            return Err(Error::input(
                "Matrix Market starts with a line like \
                 \"%%MatrixMarket matrix coordinate integer general\"",
            ));
        };
        let unknown = |word: &str, known: &str| {
            Err(Error::input(format!("{:?} cannot be read: it must be {known}", excerpt(word))))
        };
        let is_array = match layout {
            "array" => true,
            "coordinate" => false,
            _ => return unknown(layout, "coordinate or array"),
        };
        let has_values = match field {
            "integer" | "unsigned-integer" | "real" | "double" => true,
            "pattern" if !is_array => false,
            _ => return unknown(field, "integer, real or, with coordinates, pattern"),
        };
        let symmetry = match symmetry.unwrap_or("general") {
            "general" => Symmetry::General,
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" => Symmetry::Skew,
            other => return unknown(other, "general, symmetric or skew-symmetric"),
        };
        Ok(Self { is_array, has_values, symmetry })
    }

    /// The side of the matrix, and how many entries follow.
    fn sizes(&self, line: &str) -> Result<(usize, usize)> {
        let numbers: Option<Vec<usize>> = words(line).map(entry::natural).collect();
        let (height, width, listed) = match (numbers.as_deref(), self.is_array) {
            (Some(&[height, width]), true) => (height, width, None),
            (Some(&[height, width, listed]), false) => (height, width, Some(listed)),
            (_, true) => return Err(Error::input("the size is missing: ROWS COLUMNS")),
            (_, false) => return Err(Error::input("the size is missing: ROWS COLUMNS ENTRIES")),
        };
        if height != width {
            return Err(Error::input(format!("a {height}x{width} matrix is not square")));
        }
        require_vertices(height)?;
        let [all, triangle] = [height * height, height * (height + 1) / 2];
        Ok((height, listed.unwrap_or([all, triangle, triangle - height][self.symmetry as usize])))
    }
}

impl Filling {
    /// Adds an entry at its place. One too many has none, and is only counted.
    fn add(&mut self, place: Option<(usize, usize)>, value: Entry) -> Result<()> {
        self.listed += 1;
        let Some((row, column)) = place else { return Ok(()) };
        self.triplets.push(row, column, &value);
        match self.symmetry {
            Symmetry::Skew if row == column && value != Entry::Narrow(0) => {
                return Err(Error::input("a skew-symmetric matrix has no diagonal entries"));
            }
            _ if row == column => return Ok(()),
            Symmetry::General => return Ok(()),
            Symmetry::Skew if !self.pattern => self.triplets.push(column, row, &value.negated()),
            _ => self.triplets.push(column, row, &value),
        }
        self.sides[usize::from(row < column)] = true;
        Ok(())
    }

    fn add_coordinates(
        &mut self,
        line: &str,
        has_value: bool,
        entries: &mut Entries,
    ) -> Result<()> {
        let mut words = words(line);
        let (row, column, value) = match std::array::from_fn(|_| words.next()) {
            [None, _, _, _] => return Ok(()),
            [Some(row), Some(column), None, _] if !has_value => (row, column, Entry::Narrow(1)),
            [Some(row), Some(column), Some(value), None] if has_value => {
                (row, column, entries.read(value)?)
            }
            _ if has_value => return Err(Error::input("an entry is ROW COLUMN VALUE")),
            _ => return Err(Error::input("an entry of a pattern is ROW COLUMN")),
        };
        self.add(Some((entry::vertex(row, self.size)?, entry::vertex(column, self.size)?)), value)
    }

    /// [`Self::add_coordinates`] for the usual lines. It gives the text from the first other line on.
    fn add_usual_lines<'a>(&mut self, text: &'a str, has_values: bool) -> &'a str {
        let is_symmetric = self.symmetry == Symmetry::Symmetric;
        let lines =
            Coordinates { size: self.size, has_values, is_symmetric, is_pattern: self.pattern };
        let Some(integers) = self.triplets.integers() else { return text };
        let run = lines.read(text.as_bytes(), integers);
        self.listed += run.lines;
        self.sides = [0, 1].map(|side| self.sides[side] || run.sides[side]);
        &text[run.bytes..]
    }
}
