//! Lists and drawings as people type them, with each mistake shown at its place.
//!
//! Commas and new lines separate the items of a list, and `/` separates the rows of a drawing.
//! A backslash takes any special meaning from the character after it.

use crate::{Error, Rational, Result, parse_rational};

/// One character of a text.
#[derive(Clone, Copy, Debug)]
pub(in crate::graph) struct Symbol {
    pub(in crate::graph) letter: char,
    is_escaped: bool,
    /// Where it starts in the text, in bytes.
    pub(in crate::graph) at: usize,
}

impl Symbol {
    /// Whether this is `letter` with no backslash before it.
    pub(in crate::graph) fn is(self, letter: char) -> bool {
        self.letter == letter && !self.is_escaped
    }

    pub(in crate::graph) fn is_space(self) -> bool {
        self.letter.is_whitespace() && !self.is_escaped
    }
}

/// A text and its symbols.
pub(in crate::graph) struct Typed<'a> {
    text: &'a str,
    pub(in crate::graph) symbols: Vec<Symbol>,
}

impl<'a> Typed<'a> {
    pub(in crate::graph) fn new(text: &'a str) -> Result<Self> {
        let (mut letters, mut symbols) = (text.char_indices(), Vec::new());
        while let Some((at, letter)) = letters.next() {
            let is_escaped = letter == '\\';
            let Some(letter) =
                (if is_escaped { letters.next().map(|next| next.1) } else { Some(letter) })
            else {
                return Err(mistake(text, at, "a backslash needs a character after it"));
            };
            symbols.push(Symbol { letter, is_escaped, at });
        }
        Ok(Self { text, symbols })
    }

    pub(in crate::graph) fn mistake(&self, symbol: Symbol, message: &str) -> Error {
        mistake(self.text, symbol.at, message)
    }

    /// The items of the list, each a `noun`. There is at least one, and none is empty.
    pub(in crate::graph) fn items(&self, noun: &str) -> Result<Vec<&[Symbol]>> {
        let mut items = Vec::new();
        for line in self.symbols.split(|symbol| symbol.is('\n')).map(trimmed) {
            if !line.is_empty() {
                items.extend(self.parts(line, ',', noun)?);
            }
        }
        if items.is_empty() {
            return Err(Error::input(format!("the list is empty, and needs at least one {noun}")));
        }
        Ok(items)
    }

    /// The rows of an item that is a drawing. They are equally long, and none is empty.
    pub(in crate::graph) fn rows(&self, item: &[Symbol]) -> Result<Vec<Vec<Symbol>>> {
        self.rows_of(item, |row| Ok(row.to_vec()))
    }

    /// The same, where `read` gives the cells of a row.
    pub(in crate::graph) fn rows_of<T>(
        &self,
        item: &[Symbol],
        read: impl Fn(&[Symbol]) -> Result<Vec<T>>,
    ) -> Result<Vec<Vec<T>>> {
        let typed = self.parts(item, '/', "row")?;
        let rows = typed.iter().map(|row| read(row)).collect::<Result<Vec<_>>>()?;
        let width = rows[0].len();
        match rows.iter().position(|row| row.len() != width) {
            None => Ok(rows),
            Some(at) => {
                let message = format!(
                    "this row has length {} and the first has length {width}; fill out the shorter one with dots",
                    rows[at].len()
                );
                Err(self.mistake(typed[at][0], &message))
            }
        }
    }

    /// The number that some symbols spell. They follow or precede `beside`.
    pub(in crate::graph) fn weight(&self, symbols: &[Symbol], beside: Symbol) -> Result<Rational> {
        let text: String = symbols.iter().map(|symbol| symbol.letter).collect();
        let message = "a weight is a number such as 2, 0.3 or 1/4";
        parse_rational(text.trim())
            .map_err(|_| self.mistake(symbols.first().copied().unwrap_or(beside), message))
    }

    /// The first and last letter of each range such as `a-z`. A letter by itself is both.
    pub(in crate::graph) fn ranges(&self, mut symbols: &[Symbol]) -> Result<Vec<[Symbol; 2]>> {
        let mut ranges = Vec::new();
        while let [first, after @ ..] = symbols {
            let last;
            (last, symbols) = match after {
                [dash, last, after @ ..] if dash.is('-') => (last, after),
                _ => (first, after),
            };
            if last.letter < first.letter {
                return Err(self.mistake(*first, "this range of letters runs backwards"));
            }
            ranges.push([*first, *last]);
        }
        Ok(ranges)
    }

    /// Splits `symbols`, which are not empty, into parts that must not be.
    fn parts<'s>(
        &self,
        symbols: &'s [Symbol],
        separator: char,
        noun: &str,
    ) -> Result<Vec<&'s [Symbol]>> {
        let mut end = 0;
        let parts = symbols.split(|symbol| symbol.is(separator)).map(|part| {
            end += part.len() + 1;
            Some(trimmed(part)).filter(|part| !part.is_empty()).ok_or_else(|| {
                let at = end.min(symbols.len()) - 1;
                self.mistake(symbols[at], &format!("a {noun} is missing beside this {separator:?}"))
            })
        });
        parts.collect()
    }
}

pub(in crate::graph) fn trimmed(symbols: &[Symbol]) -> &[Symbol] {
    let start = symbols.iter().take_while(|symbol| symbol.is_space()).count();
    let end = symbols.iter().rposition(|symbol| !symbol.is_space()).map_or(start, |last| last + 1);
    &symbols[start..end]
}

/// An error that quotes the line of `text` that holds byte `at`, and points at that byte.
pub(in crate::graph) fn mistake(text: &str, at: usize, message: &str) -> Error {
    Error::input(message).shown_in(text, at..at)
}
