//! Lists of numbers: typed, pasted, in a file, or as an OEIS b-file.

use super::text::fields::spreadsheet_error;
use super::text::spellings::Spellings;
use super::text::{decode, input};
use super::{column, list_fractions};
use crate::matrix::limits;
use crate::number::plain_integer;
use crate::progress::Progress;
use crate::{Context, Error, Options, Rational, Result, parse_integer, parse_rational};
use num_bigint::BigInt;
use num_traits::{One, Signed};
use std::borrow::Cow;
use std::path::Path;

/// A number in a vector, with the least block that the allocator gives its digits.
const BYTES_PER_NUMBER: f64 = 64.0;

/// The memory for a character of the list, as text and as part of a number.
const BYTES_PER_CHARACTER: f64 = 1.5;

/// Progress is reported each time this many more numbers are read.
const REPORT_EVERY: usize = 1 << 12;

/// Numbers separated by commas, semicolons or white space, with or without brackets.
///
/// ```
/// use matwalk::List;
///
/// assert_eq!(List::text("[1, 2^3, -5]").integers()?, [1.into(), 8.into(), (-5).into()]);
///
/// let b_file = List::text("# Powers of 3\n1 3\n2 9\n3 27\n").terms()?;
/// assert_eq!(b_file.values, List::text("3, 9, 27").rationals()?);
/// assert_eq!(b_file.first_index, Some(1.into()));
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct List {
    text: String,
    /// What messages call the file that the text is from.
    file: Option<String>,
    context: Context,
}

/// The terms of a sequence, from [`List::terms`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The terms, in order.
    pub values: Vec<Rational>,
    /// The index of the first term, if the list gives indices.
    pub first_index: Option<BigInt>,
    /// How far apart the indices are. It is 1 if the list gives none.
    pub step: BigInt,
}

/// How one number of a list is read, when it is more than a plain integer.
type NumberSyntax<T> = fn(&str) -> Result<T>;

impl List {
    /// The list that is written in `text`.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: decode::tidy(text.into()), file: None, context: Context::default() }
    }

    /// The list in a file, or on standard input for `-`. It is read within the limits of `options`.
    pub fn file(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (text, name) = (input::read_text(&path, options)?, input::name(path.as_ref()));
        Ok(Self { text, file: Some(name), context: Context::new(options) })
    }

    /// What an argument stands for: the file after an `@`, standard input for `-`, or else itself.
    pub fn new(argument: &str, options: &Options) -> Result<Self> {
        match argument.strip_prefix('@').or((argument == "-").then_some(argument)) {
            Some(path) => Self::file(path, options),
            None => Ok(Self { context: Context::new(options), ..Self::text(argument) }),
        }
    }

    /// Every number, as an integer.
    pub fn integers(&self) -> Result<Vec<BigInt>> {
        self.check_spellings()?;
        self.numbers(parse_integer)
    }

    /// Every number, as a fraction. Between semicolons, a comma is a decimal comma.
    ///
    /// ```
    /// let halves = matwalk::List::text(r"1/2, 0.5, \frac{1}{2}, Fraction(1, 2)").rationals()?;
    /// assert_eq!(halves, matwalk::List::text("0,5; 0,5; 5e-1; 2^-1").rationals()?);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn rationals(&self) -> Result<Vec<Rational>> {
        self.with_plain_fractions()?.numbers(parse_rational)
    }

    /// The same, except that the indices are left out if each line is an index and a term, as in a
    /// b-file or a CSV file.
    pub fn terms(&self) -> Result<Terms> {
        let Some(b_file) = self.table_as_b_file().map_err(|error| self.in_file(error))? else {
            return self.with_plain_fractions()?.indexed();
        };
        let terms = b_file.indexed()?;
        if terms.first_index.is_none() {
            let message = "a table needs two rows or more, and indices that rise in even steps";
            return Err(self.in_file(Error::input(message)));
        }
        Ok(terms)
    }

    /// The index and the term of each row, line for line, if the text is a table with a header.
    fn table_as_b_file(&self) -> Result<Option<Self>> {
        let (mut text, mut line) = (String::new(), 1);
        let is_table = column::read(
            &self.text,
            |_| false,
            |row| {
                text.extend(std::iter::repeat_n('\n', row.line - line));
                text.extend([&row.key.text(), " ", &list_fractions::with_slashes(&row.number)?]);
                line = row.line;
                Ok(())
            },
        )?;
        Ok(is_table.then(|| self.rewritten(text)))
    }

    fn rewritten(&self, text: String) -> Self {
        Self { text, file: self.file.clone(), context: self.context.clone() }
    }

    fn in_file(&self, error: Error) -> Error {
        self.file.iter().fold(error, Error::at)
    }

    /// Refuses numbers that a spreadsheet may have spelt its own way.
    fn check_spellings(&self) -> Result<()> {
        if memchr::memchr3(b'.', b'/', b'+', self.text.as_bytes()).is_none() {
            return Ok(());
        }
        // Between semicolons or tabs, a comma may be a decimal comma.
        let separators: &[char] =
            if self.text.contains([';', '\t']) { &[';', '\t', ' '] } else { &[',', ' '] };
        let cells = self.lines().flat_map(|line| line.1.split(separators));
        let cells = cells.map(|cell| cell.trim_end_matches(','));
        Spellings::check_list(&self.text, cells).map_err(|error| self.in_file(error))
    }

    fn with_plain_fractions(&self) -> Result<Cow<'_, Self>> {
        self.check_spellings()?;
        let marks = [b';', b'\\', b'F', b'R'];
        if marks.iter().all(|&mark| memchr::memchr(mark, self.text.as_bytes()).is_none()) {
            return Ok(Cow::Borrowed(self));
        }
        let text = list_fractions::plainly(&self.text).map_err(|error| self.in_file(error))?;
        Ok(Cow::Owned(self.rewritten(text)))
    }

    fn numbers<T: From<BigInt>>(&self, syntax: NumberSyntax<T>) -> Result<Vec<T>> {
        if let Some(values) = self.plain_integers()? {
            return Ok(values);
        }
        let mut values = self.reserve(self.lines().map(|line| fields(line.1).count()).sum())?;
        for (line, text) in self.lines() {
            for field in fields(text) {
                values.push(self.number(field, line, values.len(), syntax)?);
            }
        }
        if values.is_empty() {
            let error = Error::input("the list is empty: give numbers such as 1,2,3");
            return Err(self.in_file(error));
        }
        Ok(values)
    }

    /// The list, if it holds only plain integers and single separators. Long lists do, and this is
    /// several times as fast as going by lines and fields.
    fn plain_integers<T: From<BigInt>>(&self) -> Result<Option<Vec<T>>> {
        let text = self.text.trim().as_bytes();
        let is_start = |pair: (&u8, &u8)| !pair.0.is_ascii_digit() & pair.1.is_ascii_digit();
        let starts = text.iter().zip(text.iter().skip(1)).filter(|&pair| is_start(pair)).count();
        let (mut values, mut rest) = (self.reserve(starts + 1)?, text);
        loop {
            let Some((value, after)) = plain_integer::leading(rest) else { return Ok(None) };
            values.push(BigInt::from(value).into());
            rest = match after {
                [] => return Ok(Some(values)),
                [b',' | b' ' | b'\n' | b'\t', rest @ ..] => rest.trim_ascii_start(),
                _ => return Ok(None),
            };
            if values.len().is_multiple_of(REPORT_EVERY) {
                Progress::of(&self.context, input::STAGE)
                    .report(1.0 - rest.len() as f64 / text.len() as f64)?;
            }
        }
    }

    fn indexed(&self) -> Result<Terms> {
        let Some((first, step)) = self.progression()? else {
            return Ok(Terms {
                values: self.numbers(parse_rational)?,
                first_index: None,
                step: BigInt::one(),
            });
        };
        let (mut values, mut expected) = (self.reserve(self.rows().count())?, first.clone());
        for (line, text) in self.rows() {
            let mut fields = fields(text);
            let [index, term, extra] = std::array::from_fn(|_| fields.next());
            let index = self.number(index.unwrap_or(""), line, values.len(), parse_integer)?;
            let Some(term) = term.filter(|_| extra.is_none() && index == expected) else {
                let message = format!("this b-file needs the index {expected} and one term here");
                return Err(Error::input(message).at(self.place(line)));
            };
            values.push(self.number(term, line, values.len(), parse_rational)?);
            expected += &step;
        }
        Ok(Terms { values, first_index: Some(first), step })
    }

    /// The first index and the step, if most lines are an index and a term.
    ///
    /// A plain list with two numbers on each line differs in that commas end its lines, or its first
    /// column moves by no even steps.
    fn progression(&self) -> Result<Option<(BigInt, BigInt)>> {
        if !self.text.trim().contains('\n') {
            return Ok(None);
        }
        let is_pair = |line: &(usize, &str)| fields(line.1).take(3).count() == 2;
        let pairs = self.lines().filter(is_pair).count();
        let is_wrapped = || self.lines().any(|line| line.1.ends_with(','));
        if pairs < 2 || 2 * pairs <= self.lines().count() || is_wrapped() {
            return Ok(None);
        }
        let mut indices = self.rows().enumerate().map(|(position, (line, text))| {
            self.number(fields(text).next().unwrap_or(""), line, position, parse_integer).ok()
        });
        let [Some(Some(first)), Some(Some(mut last))] = [indices.next(), indices.next()] else {
            return Ok(None);
        };
        let step = &last - &first;
        let (mut steps, mut even_steps) = (1, 1);
        for index in indices.flatten() {
            steps += 1;
            even_steps += usize::from(&index - &last == step);
            last = index;
        }
        if 2 * even_steps <= steps || (steps == 1 && !step.is_one()) {
            return Ok(None);
        }
        if step.is_negative() {
            let message = "the indices in the first column fall, and a b-file's must rise: reverse \
                           the lines, or keep only the column of terms. If every number is a term, \
                           end the lines with commas";
            return Err(self.in_file(Error::input(message)));
        }
        Ok(step.is_positive().then_some((first, step)))
    }

    /// Room for `count` numbers, if the memory limit allows it.
    fn reserve<T>(&self, count: usize) -> Result<Vec<T>> {
        let bytes = count as f64 * BYTES_PER_NUMBER + BYTES_PER_CHARACTER * self.text.len() as f64;
        limits::admit_bytes(bytes, "this list", &self.context)?;
        Ok(Vec::with_capacity(count))
    }

    /// Each line that holds anything, with its number, and without comments, fences or list brackets.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text.lines().map(|line| {
            let comment = line.find('#').filter(|&at| spreadsheet_error(&line[at..]).is_none());
            let line = comment.map_or(line, |at| &line[..at]);
            let line = line.trim().trim_matches(['[', ']', '{', '}']);
            let inner = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let line = inner.filter(|inner| !inner.contains(')')).unwrap_or(line);
            line.trim_end_matches("...").trim_end_matches('…').trim()
        });
        (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with("```"))
    }

    /// The lines below a header such as `n,count`, if there is one.
    fn rows(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut lines = self.lines().peekable();
        lines.next_if(|line| !line.1.contains(|c: char| c.is_ascii_digit()));
        lines
    }

    /// The number in a field, which has `position` others before it.
    fn number<T: From<BigInt>>(
        &self,
        field: &str,
        line: usize,
        position: usize,
        syntax: NumberSyntax<T>,
    ) -> Result<T> {
        if (position + 1).is_multiple_of(REPORT_EVERY) {
            let offset = field.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
            Progress::of(&self.context, input::STAGE)
                .report(offset as f64 / self.text.len() as f64)?;
        }
        if let Some((value, [])) = plain_integer::leading(field.as_bytes()) {
            return Ok(BigInt::from(value).into());
        }
        let value = match field.trim_matches(['"', '\'']) {
            "" => Err(Error::input("it is empty: write a zero as 0")),
            field => syntax(field),
        };
        value.map_err(|error| match self.file {
            Some(_) => error.at(format_args!("{}, entry {}", self.place(line), position + 1)),
            None => error.at(format_args!("entry {}", position + 1)),
        })
    }

    fn place(&self, line: usize) -> String {
        let file = self.file.as_ref().map_or(String::new(), |file| format!("{file}, "));
        format!("{file}line {line}")
    }
}

/// A line's entries. Nothing between two commas is an empty one.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.strip_suffix(',').unwrap_or(line).split([',', ';']).map(str::trim);
    parts.flat_map(|part| part.split_whitespace().chain(part.is_empty().then_some(part)))
}
