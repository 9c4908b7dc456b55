//! A rectangle of letters, classes and wildcards, to avoid, to contain or to count.

use super::alphabet::Alphabet;
use crate::Result;
use crate::graph::strip::typed::{Symbol, Typed};
use crate::machine::sort;

/// The letters that one place of a pattern takes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cell {
    Any,
    Letter(char),
    /// They rise.
    Class(Box<[char]>),
}

impl Cell {
    pub(super) fn takes(&self, letter: char) -> bool {
        *self == Self::Any || self.named().binary_search(&letter).is_ok()
    }

    pub(super) fn named(&self) -> &[char] {
        match self {
            Self::Any => &[],
            Self::Letter(letter) => std::slice::from_ref(letter),
            Self::Class(letters) => letters,
        }
    }

    fn of(letters: Vec<char>) -> Self {
        if let [letter] = letters[..] { Self::Letter(letter) } else { Self::Class(letters.into()) }
    }

    fn intersection(&self, other: &Self) -> Self {
        match self {
            Self::Any => other.clone(),
            _ => Self::of(
                self.named().iter().copied().filter(|&letter| other.takes(letter)).collect(),
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub(super) width: usize,
    /// Row after row.
    pub(super) cells: Vec<Cell>,
}

impl Pattern {
    /// The patterns of some lists, sorted and each once. Only an array's have several rows.
    pub(super) fn parse(
        lists: &[String],
        alphabet: &Alphabet<'_>,
        is_array: bool,
    ) -> Result<Vec<Self>> {
        let mut patterns = Vec::new();
        for list in lists {
            let typed = Typed::new(list)?;
            for item in typed.items("pattern")? {
                if !is_array && let Some(&slash) = item.iter().find(|symbol| symbol.is('/')) {
                    let message =
                        "'/' starts a new row, and only arrays (`Words::width`) have rows";
                    return Err(typed.mistake(slash, message));
                }
                let rows = typed.rows_of(item, |row| cells_of(row, &typed, alphabet))?;
                patterns.push(Self { width: rows[0].len(), cells: rows.concat() });
            }
        }
        Ok(Self::sorted(patterns))
    }

    pub(super) fn sorted(mut patterns: Vec<Self>) -> Vec<Self> {
        sort::stable_by(&mut patterns, Ord::cmp);
        patterns.dedup();
        patterns
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = char> {
        self.cells.iter().flat_map(Cell::named).copied()
    }

    /// With left and right exchanged.
    pub(super) fn mirrored(&self) -> Self {
        let mut image = self.clone();
        image.cells.chunks_mut(self.width).for_each(<[_]>::reverse);
        image
    }

    /// Patterns whose occurrences in a flat array are those of this one in an array whose rows wrap.
    ///
    /// They are itself, and one of the full width for each column from which it crosses the seam.
    pub(super) fn round_rows_of(&self, width: usize) -> Vec<Self> {
        let across = |start: usize| {
            let mut cells = vec![Cell::Any; self.height() * width];
            for (at, cell) in self.cells.iter().enumerate() {
                let place = at / self.width * width + (start + at % self.width) % width;
                cells[place] = cells[place].intersection(cell);
            }
            Self { width, cells }
        };
        let crossing = (width + 1).saturating_sub(self.width)..width;
        (self.width <= width)
            .then(|| self.clone())
            .into_iter()
            .chain(crossing.map(across))
            .collect()
    }
}

fn cells_of(mut row: &[Symbol], typed: &Typed<'_>, alphabet: &Alphabet<'_>) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    while let [first, rest @ ..] = row {
        row = rest;
        cells.push(match alphabet.objection_to(first.letter) {
            _ if first.is('.') => Cell::Any,
            None => Cell::Letter(first.letter),
            Some(_) if first.is('[') => {
                let end = rest.iter().position(|symbol| symbol.is(']'));
                let end = end.ok_or_else(|| {
                    typed.mistake(
                        *first,
                        "this class has no ']'; write its letters side by side, as in [AT]",
                    )
                })?;
                row = &rest[end + 1..];
                let letters = class_of(&rest[..end], typed, alphabet)?;
                if letters.is_empty() {
                    return Err(typed.mistake(*first, "this class has no letter"));
                }
                Cell::of(letters)
            }
            Some(objection) => return Err(typed.mistake(*first, &objection)),
        });
    }
    Ok(cells)
}

/// The letters that stand between brackets: `AT`, a range `a-f`, or `^A` for all the others.
fn class_of(inside: &[Symbol], typed: &Typed<'_>, alphabet: &Alphabet<'_>) -> Result<Vec<char>> {
    let is_negated = inside.first().is_some_and(|symbol| symbol.is('^'));
    let ranges = typed.ranges(&inside[usize::from(is_negated)..])?;
    for &end in ranges.as_flattened() {
        if let Some(objection) = alphabet.objection_to(end.letter) {
            return Err(typed.mistake(end, &objection));
        }
    }
    let is_taken = |letter: &char| {
        ranges.iter().any(|[first, last]| (first.letter..=last.letter).contains(letter))
            != is_negated
    };
    Ok(alphabet.letters().filter(is_taken).collect())
}
