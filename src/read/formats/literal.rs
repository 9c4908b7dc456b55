//! Matrices as pasted from Python, numpy, SymPy, Sage, Mathematica, PARI, MATLAB, Maple and Maxima.
//!
//! The text is parsed into nested groups first, and the rows are then found in those.

use super::pasted::after_maxima_label;
use super::reading::Reading;
use super::rows;
use crate::machine::heartbeat::pulse_over;
use crate::number::cell::{is_infinity, is_named_fraction, is_number, is_scalar_type, unqualified};
use crate::number::excerpt;
use crate::read::text::document::{Document, split_line};
use crate::read::text::entry::{elision, is_elision};
use crate::{Error, ErrorKind, Result};

/// Calls that leave a matrix as it is. Any other, such as `Transpose`, must not be passed over.
const CONSTRUCTORS: [&str; 9] = [
    "array",
    "asarray",
    "mat",
    "matrix",
    "matrixform",
    "tensor",
    "immutablematrix",
    "immutabledensematrix",
    "mutabledensematrix",
];

pub(crate) const OPENERS: [char; 4] = ['[', '{', '(', '<'];
const CLOSERS: [char; 4] = [']', '}', ')', '>'];

enum LiteralItem<'a> {
    Word(&'a str),
    /// A `;`, a `|` or the end of a line.
    Break(char),
    Group(Box<BracketGroup<'a>>),
}

struct BracketGroup<'a> {
    /// The text from the opening bracket on.
    place: &'a str,
    items: Vec<LiteralItem<'a>>,
}

fn is_constructor(name: &str) -> bool {
    CONSTRUCTORS.iter().any(|known| known.eq_ignore_ascii_case(unqualified(name)))
}

/// Where a literal starts on this line, past any name that it is given.
pub(crate) fn start(line: &str) -> Option<&str> {
    let in_maxima =
        after_maxima_label(line).or(line.split_once(':').map(|parts| parts.1.trim_start()));
    let in_maxima = in_maxima.filter(|value| value.starts_with("matrix("));
    [Some(line), assigned(line), in_maxima].into_iter().flatten().find(|value| opens(value))
}

/// What follows `A =`, `%1 =` or `Out[1]:`.
pub(crate) fn assigned(line: &str) -> Option<&str> {
    let in_name = |c: char| c.is_alphanumeric() || "_%[]/ ".contains(c);
    let (name, rest) = line.split_at(line.find(|c| !in_name(c))?);
    let value = rest.strip_prefix([':', '='])?;
    let assigns = name.ends_with(']') || rest.starts_with('=') || value.starts_with('=');
    assigns.then(|| value.trim_start_matches(['=', ' ', '\t']))
}

fn opens(line: &str) -> bool {
    let Some((name, inner)) = line.split_once(OPENERS) else { return false };
    let first = inner.trim_start().split([',', ';', '|', ' ', '\t', ']', '}', '>']).next();
    match (name, line.as_bytes()[name.len()]) {
        // networkx writes `(0, 0) (0, 1) {}` for an edge.
        ("", b'(') => inner.trim_start().starts_with(['(', '[']) && !line.ends_with('}'),
        ("", _) => first.is_some_and(|word| {
            word.is_empty() || word.starts_with(OPENERS) || is_number(word) || is_infinity(word)
        }),
        (name, b'(' | b'[') => {
            let is_call = name.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
            is_constructor(name) || (is_call && inner.starts_with(OPENERS))
        }
        _ => false,
    }
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    document.admit_entries()?;
    let mut parser = LiteralParser { document, rest: document.body };
    let mut outer = parser.group(None, 0)?;
    // The text itself is a group only where it has a bracket for each row, as PARI prints, or none.
    if let [LiteralItem::Group(_)] = outer.values().collect::<Vec<_>>()[..] {
        outer = outer.into_groups().next().expect("it has one");
    }
    let by_columns = outer.has('|') && !outer.has(';');
    let rows = outer.rows(document)?;
    let could_be_edges =
        |width: usize| rows.len() != width && rows.iter().all(|row| row.len() == width);
    let description =
        if by_columns { "a matrix literal, by columns" } else { "a matrix literal, by rows" };
    rows::square(document, &rows, by_columns, description).map_err(|error| {
        let is_open = !document.conventions.expects_matrix && error.kind() == ErrorKind::Input;
        if is_open && (could_be_edges(2) || could_be_edges(3)) && !document.body.contains(';') {
            return Error::input(format!(
                "{error}; if each row is an edge, pass `InputFormat::Pairs`"
            ));
        }
        error
    })
}

impl<'a> BracketGroup<'a> {
    fn has(&self, mark: char) -> bool {
        self.items.iter().any(|item| matches!(item, LiteralItem::Break(found) if *found == mark))
    }

    fn values(&self) -> impl Iterator<Item = &LiteralItem<'a>> {
        self.items.iter().filter(|item| !matches!(item, LiteralItem::Break(_)))
    }

    fn into_groups(self) -> impl Iterator<Item = Self> {
        self.items.into_iter().filter_map(|item| match item {
            LiteralItem::Group(group) => Some(*group),
            _ => None,
        })
    }

    fn rows(&self, document: Document<'a>) -> Result<Vec<Vec<&'a str>>> {
        if self.values().any(|item| matches!(item, LiteralItem::Group(_))) {
            let row = |item: &LiteralItem<'a>| match item {
                LiteralItem::Group(row) if row.has(';') => Err(misplaced(document, row.place)),
                LiteralItem::Group(row) => words(document, &row.items),
                _ => Err(misplaced(document, item.place())),
            };
            return self.values().map(row).collect();
        }
        let marks: &[char] = if self.has('|') && !self.has(';') { &['|'] } else { &[';', '\n'] };
        let rows =
            self.items.split(|item| matches!(item, LiteralItem::Break(c) if marks.contains(c)));
        rows.filter(|row| !row.is_empty()).map(|row| words(document, row)).collect()
    }
}

impl<'a> LiteralItem<'a> {
    fn place(&self) -> &'a str {
        match self {
            Self::Word(word) => word,
            Self::Group(group) => group.place,
            Self::Break(_) => "",
        }
    }
}

fn words<'a>(document: Document<'a>, items: &[LiteralItem<'a>]) -> Result<Vec<&'a str>> {
    let word = |item: &LiteralItem<'a>| match item {
        LiteralItem::Word(word) => Some(Ok(*word)),
        LiteralItem::Group(group) => Some(Err(misplaced(document, group.place))),
        LiteralItem::Break(_) => None,
    };
    let words: Vec<&str> = items.iter().filter_map(word).collect::<Result<_>>()?;
    if !document.conventions.polynomials {
        return Ok(words);
    }
    // A sign that stands by itself joins the terms of a polynomial, as in `x + 1`.
    let is_sign = |word: &str| matches!(word, "+" | "-");
    let entries = words.chunk_by(|a, b| is_sign(a) || is_sign(b)).flat_map(|run| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let whole = &document.text[document.offset(first)..document.offset(last) + last.len()];
        if whole.contains(char::is_alphabetic) { vec![whole] } else { run.to_vec() }
    });
    Ok(entries.collect())
}

fn misplaced(document: Document, place: &str) -> Error {
    let text = excerpt(split_line(place).0);
    document.error(place, format_args!("{text:?} does not belong: a matrix is rows of numbers"))
}

struct LiteralParser<'a> {
    document: Document<'a>,
    rest: &'a str,
}

impl<'a> LiteralParser<'a> {
    /// The items up to the bracket that closes `opener`, or up to the end.
    fn group(&mut self, opener: Option<char>, depth: usize) -> Result<BracketGroup<'a>> {
        let (document, place) = (self.document, self.rest);
        let depth = document.nest(place, depth)?;
        let closer = OPENERS.iter().position(|&c| Some(c) == opener).map(|kind| CLOSERS[kind]);
        self.rest = &self.rest[opener.map_or(0, char::len_utf8)..];
        let (mut items, mut after_comma, mut after_value) = (Vec::new(), false, false);
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
            let next = self.rest.chars().next();
            match next {
                _ if next == closer => {
                    self.rest = &self.rest[closer.map_or(0, char::len_utf8)..];
                    return Ok(BracketGroup { place, items });
                }
                None => {
                    let missing = closer.unwrap_or_default();
                    return Err(document.error(place, format_args!("a {missing:?} is missing")));
                }
                Some('#' | '%') => self.rest = &self.rest[split_line(self.rest).0.len()..],
                Some(',') if !after_value => {
                    return Err(document.error(self.rest, "an entry is missing before a comma"));
                }
                Some(',') => (self.rest, after_comma, after_value) = (&self.rest[1..], true, false),
                Some(mark @ (';' | '|' | '\n' | ':' | '$'))
                    if !matches!(mark, ':' | '$') || closer.is_none() =>
                {
                    self.rest = &self.rest[1..];
                    items
                        .extend((mark != '\n' || !after_comma).then_some(LiteralItem::Break(mark)));
                }
                Some(_) => {
                    items.extend(self.value(depth)?);
                    (after_comma, after_value) = (false, true);
                }
            }
        }
    }

    /// A number, a group or a call. A keyword argument, such as `dtype=int8`, is none.
    fn value(&mut self, depth: usize) -> Result<Option<LiteralItem<'a>>> {
        let (document, start) = (self.document, self.rest);
        if let Some(opener) = start.chars().next().filter(|c| OPENERS.contains(c)) {
            return Ok(Some(LiteralItem::Group(self.group(Some(opener), depth)?.into())));
        }
        if is_named_fraction(start) && !start.starts_with("- ") {
            self.word();
            while let Some(opener) = self.rest.chars().next().filter(|c| "([{".contains(*c)) {
                self.group(Some(opener), depth)?;
            }
            return Ok(Some(LiteralItem::Word(&start[..start.len() - self.rest.len()])));
        }
        let word = self.word();
        if word.is_empty() {
            return Err(misplaced(document, start));
        }
        if is_elision(word) {
            return Err(document.locate(word, elision()));
        }
        if let Some(value) = self.rest.trim_start_matches(' ').strip_prefix('=') {
            self.rest = value.trim_start();
            // Maple's `scan=columns` and numpy's `order` would turn the matrix round.
            if !["dtype", "datatype", "shape", "device", "sparse"].contains(&word) {
                return Err(misplaced(document, word));
            }
            return self.value(document.nest(word, depth)?).map(|_| None);
        }
        let Some(opener) = self.rest.chars().next().filter(|c| matches!(c, '(' | '[')) else {
            return Ok(Some(LiteralItem::Word(word)));
        };
        let arguments = self.group(Some(opener), depth)?;
        if is_scalar_type(word) {
            return Ok(Some(LiteralItem::Word(&start[..start.len() - self.rest.len()])));
        }
        if word == "Mat" && matches!(arguments.items[..], [LiteralItem::Word(_)]) {
            return Ok(Some(LiteralItem::Group(arguments.into())));
        }
        // Maxima's arguments are the rows.
        let are_groups = arguments.values().all(|item| matches!(item, LiteralItem::Group(_)));
        if word == "matrix" && are_groups && arguments.values().count() > 1 {
            return Ok(Some(LiteralItem::Group(arguments.into())));
        }
        // Beside the entries stand at most sizes and a ring, which the entries settle.
        let mut groups = arguments.into_groups();
        match (groups.next(), groups.next()) {
            (Some(entries), None) if is_constructor(word) => {
                Ok(Some(LiteralItem::Group(entries.into())))
            }
            _ => Err(misplaced(document, start)),
        }
    }

    /// Up to a separator or a bracket, except the brackets of an expression like `2^(3+4)`.
    fn word(&mut self) -> &'a str {
        let is_expression = self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && !is_named_fraction(self.rest);
        let mut depth = 0usize;
        let end = self.rest.find(|c: char| {
            match c {
                '(' if is_expression => depth += 1,
                ')' if depth > 0 => depth -= 1,
                _ => return c.is_whitespace() || "[]{}()<>,;|=:".contains(c),
            }
            false
        });
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        pulse_over(word);
        word
    }
}
