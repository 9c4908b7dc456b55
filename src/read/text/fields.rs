//! Lines split into fields, for grids, CSV and edge lists.
//!
//! Between commas, semicolons or tabs, csv-core says where a field ends. Text that is not stated to be
//! CSV may also have blanks for its separator, comments, and networkx's `(0, 1)` with no quotes.

use super::document::{Document, split_line, starts_with};
use crate::label::unguarded;
use crate::machine::heartbeat::pulse_over;
use crate::number::cell::{SIGNS, ambiguous_comma, is_named_fraction, is_number, marks_thousands};
use crate::number::excerpt;
use crate::{Error, InputFormat, Result};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::{borrow::Cow, cell::RefCell};

/// How many lines are looked at to choose the separator.
const SAMPLE: usize = 64;

/// A bracket that does not close this soon is an ordinary character. The bound keeps reading linear.
const LONGEST_BRACKETS: usize = 1 << 12;

/// What a spreadsheet writes in a cell whose formula failed. These must not be skipped as comments.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

/// The error of a spreadsheet that `text` starts with, if any.
pub(crate) fn spreadsheet_error(text: &str) -> Option<&'static str> {
    SPREADSHEET_ERRORS.into_iter().find(|error| text.starts_with(error))
}

/// A field as it stands in the text, quotes and all.
#[derive(Clone, Copy)]
pub(crate) struct TextField<'a>(pub(crate) &'a str);

impl<'a> TextField<'a> {
    pub(crate) fn is_empty(self) -> bool {
        matches!(self.0, "" | "\"\"")
    }

    pub(crate) fn is_number(self) -> bool {
        is_number(self.0)
    }

    /// Without its quotes, or the apostrophe that keeps a label from being run as a formula.
    #[inline]
    pub(crate) fn text(self) -> Cow<'a, str> {
        unguarded(match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
            inner => inner.unwrap_or(self.0).into(),
        })
    }
}

/// The records of a document, without its comments and blank lines.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    document: Document<'a>,
    pub(crate) rest: &'a str,
    /// `None` stands for runs of blanks.
    pub(crate) separator: Option<char>,
    /// How many columns on the left are empty throughout.
    pub(crate) indent: usize,
    /// How many fields the last record had, up to its last filled one. It is 0 above the data.
    last_width: usize,
}

impl<'a> Records<'a> {
    /// Chooses the separator that most of the first lines use.
    pub(crate) fn of(document: Document<'a>) -> Self {
        let blanks =
            Self { document, rest: document.body, separator: None, indent: 0, last_width: 0 };
        if super::heading::lists_vertices(document) {
            return blanks;
        }
        let (first, rest) = split_line(document.body);
        // Excel's way to name the separator.
        if starts_with(first, "sep=") && matches!(&first["sep=".len()..], "," | ";" | "\t" | "|") {
            return Self { rest, separator: first.chars().last(), ..blanks };
        }
        let candidates = ['\t', ';', ','].map(|c| Self { separator: Some(c), ..blanks });
        let second = split_line(rest).0;
        let has_tab_corner = first.starts_with('\t')
            && !second.starts_with(char::is_whitespace)
            && first.matches('\t').count() == second.matches('\t').count();
        let mut chosen = blanks;

        let mut best = if blanks.is_csv() { 0 } else { blanks.support().0 };
        // Long lines are slow to try with a separator that the whole input lacks.
        let occurs = |c: char| memchr::memchr(c as u8, document.body.as_bytes()).is_some();
        for candidate in candidates.into_iter().rev().filter(|at| at.separator.is_some_and(occurs))
        {
            let (support, indent) = candidate.support();
            // Only a table's header starts with a comma, or with a tab that the next line lacks.
            let is_sure = candidate.separator.is_some_and(|c| first.starts_with(c))
                && (first.starts_with(',') || has_tab_corner);
            let support = if is_sure { usize::MAX } else { support };
            if support > 0 && support >= best {
                (chosen, best) = (Self { indent, ..candidate }, support);
            }
        }
        chosen
    }

    fn is_csv(&self) -> bool {
        self.document.format == Some(InputFormat::Csv)
    }

    pub(crate) fn unindented(self) -> Self {
        Self { indent: 0, ..self }
    }

    /// How well this separator explains the first lines, and how far they are all indented.
    fn support(mut self) -> (usize, usize) {
        const SPLITS: usize = 4;
        const ONLY_TRAILS: usize = 1;
        let (mut support, mut indent, mut fields) = (0, usize::MAX, Vec::new());
        for _ in 0..SAMPLE {
            match self.next(&mut fields) {
                Ok(Some(_)) => {}
                Ok(None) => break,
                // A fault after a separator is the line's, and will be reported as such.
                Err(_) => {
                    support += if fields.is_empty() { 0 } else { SPLITS };
                    break;
                }
            }
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            indent = indent.min(fields.iter().position(|f| !f.is_empty()).unwrap_or(usize::MAX));
            // Splitting at the wrong separator leaves the right one inside the fields.
            let clean = !fields.iter().any(|field| self.holds_others(field.0));
            support += match (filled, fields.len()) {
                _ if !clean => 0,
                (2.., _) => SPLITS,
                (_, 2..) => ONLY_TRAILS,
                _ => 0,
            };
        }
        (support, if indent == usize::MAX { 0 } else { indent })
    }

    /// Whether a field seems to be several, because the true separator is another one.
    fn holds_others(&self, field: &str) -> bool {
        if self.separator.is_none() || field.starts_with('"') || bracketed(field) == field.len() {
            return false;
        }
        // A no-break space marks thousands, and separates nothing.
        let mut words = field.split_ascii_whitespace();
        let numbers = words.clone().nth(1).is_some() && words.all(is_number);
        let last_opened = [" (", " [", " {"].iter().filter_map(|opener| field.rfind(opener)).max();
        let cuts_brackets = last_opened.is_some_and(|at| bracketed(&field[at + 1..]) == 0);
        let is_cut = (cuts_brackets
            || field.contains(" \"") && field.matches('"').count() % 2 == 1)
            && !self.is_csv();
        (numbers && !(self.is_csv() && self.separator == Some('\t')))
            || is_cut
            || field.contains('\t')
    }

    /// A number with a point for its decimal comma, and no marks between thousands.
    pub(crate) fn number(&self, cell: TextField<'a>) -> Result<Cow<'a, str>> {
        if cell.0.bytes().all(is_plain) {
            return Ok(cell.0.into());
        }
        let text = cell.0.trim_matches('"');
        let parts = text.split_once(',').filter(|_| !is_named_fraction(text));
        let Some((before, after)) = parts else { return Ok(text.into()) };
        let unsigned = |part: &'a str| part.trim_start_matches(SIGNS);
        if !marks_thousands(unsigned(text.split('.').next().unwrap_or(text)), ',') {
            if before.contains('.') && !marks_thousands(unsigned(before), '.') {
                return Err(Error::input(format!("{:?} is not a number", excerpt(text))));
            }
            return Ok(format!("{}.{after}", before.replace('.', "")).into());
        }
        if self.separator == Some(',') || after.contains([',', '.']) {
            return Ok(text.replace(',', "").into());
        }
        Err(ambiguous_comma(text))
    }

    /// Fills `fields` with the next record, and gives the text from its start.
    #[inline]
    pub(crate) fn next(&mut self, fields: &mut Vec<TextField<'a>>) -> Result<Option<&'a str>> {
        while !self.rest.is_empty() {
            let start = self.rest;
            fields.clear();
            if !self.split_plain(fields) {
                self.split(fields)?;
            }
            pulse_over(&start[..start.len() - self.rest.len()]);
            if !matches!(fields[..], [] | [TextField("")]) {
                self.last_width =
                    fields.iter().rposition(|field| !field.is_empty()).unwrap_or(0) + 1;
                fields
                    .drain(..fields.iter().take(self.indent).take_while(|f| f.is_empty()).count());
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// The next record that is not all empty, less the empty fields at its end.
    #[inline]
    pub(crate) fn next_filled(
        &mut self,
        fields: &mut Vec<TextField<'a>>,
    ) -> Result<Option<&'a str>> {
        while let Some(place) = self.next(fields)? {
            while fields.pop_if(|field| field.is_empty()).is_some() {}
            let Some(first) = fields.first() else { continue };
            if self.separator == Some('\t') && !first.is_empty() && !self.is_csv() {
                // These tabs only line the columns up.
                let padding = fields[1..].iter().take_while(|field| field.is_empty()).count();
                fields.drain(1..=padding);
            }
            return Ok(Some(place));
        }
        Ok(None)
    }

    /// [`Self::split`] for the lines of large files, which are plain numbers and single separators. It
    /// leaves any other line as it is.
    #[inline]
    fn split_plain(&mut self, fields: &mut Vec<TextField<'a>>) -> bool {
        let (line, mut start) = (self.rest, 0);
        for (at, byte) in line.bytes().enumerate().filter(|(_, byte)| !is_plain(*byte)) {
            if at == start || (byte != b'\n' && char::from(byte) != self.separator.unwrap_or(' ')) {
                break;
            }
            fields.push(TextField(&line[start..at]));
            start = at + 1;
            if byte == b'\n' {
                self.rest = &line[start..];
                return true;
            }
        }
        fields.clear();
        false
    }

    #[inline]
    fn split(&mut self, fields: &mut Vec<TextField<'a>>) -> Result<()> {
        loop {
            self.skip_blanks();
            let length = match self.rest.as_bytes().first() {
                Some(b'#' | b'%') if !self.is_comment(fields)? => self.bare(0),
                None | Some(b'\n' | b'#' | b'%') => {
                    if self.separator.is_some() && !fields.is_empty() {
                        fields.push(TextField(&self.rest[..0]));
                    }
                    self.rest = split_line(self.rest).1;
                    return Ok(());
                }
                Some(b'"') => self.quoted()?,
                Some(b'(' | b'[' | b'{') if !(self.is_csv() && self.separator.is_some()) => {
                    self.bare(bracketed(self.rest))
                }
                Some(_) => self.bare(0),
            };
            let (field, rest) = self.rest.split_at(length);
            self.rest = rest;
            // A separator of another kind may trail a field, as MATLAB's `;` ends a row.
            let trimmed = TextField(field.trim_end_matches([',', ';']));
            let Some(separator) = self.separator else {
                fields.extend(Some(trimmed).filter(|field| !field.0.is_empty()));
                continue;
            };
            self.skip_blanks();
            let Some(rest) = self.rest.strip_prefix(separator) else {
                fields.push(if self.is_csv() && !trimmed.is_number() {
                    TextField(field)
                } else {
                    trimmed
                });
                self.rest = split_line(self.rest).1;
                return Ok(());
            };
            fields.push(TextField(field));
            self.rest = rest;
        }
    }

    /// Whether the `#` or `%` here, after these fields, starts a comment and not a label like `#rust`.
    fn is_comment(&self, fields: &[TextField]) -> Result<bool> {
        let line = split_line(self.rest).0.trim_end();
        if let Some(failure) = spreadsheet_error(line) {
            return Err(self
                .document
                .error(line, format_args!("a cell holds the error {failure}")));
        }
        let after = line.trim_start_matches(['#', '%']);
        let is_spaced =
            after.starts_with([' ', '\t']) && !after.starts_with(self.separator.unwrap_or('\n'));
        let has_begun = self.last_width > 0;
        let is_whole = has_begun && fields.len() >= self.last_width.max(2);
        let verdict = match self.separator {
            None => (fields.len() != 1 || line.contains(char::is_whitespace)).then_some(true),
            Some(_) if !fields.is_empty() => Some((is_spaced || is_whole) && !self.is_csv()),
            Some(separator) if !line.contains(separator) => Some(true),
            Some(_) if is_spaced => (!has_begun || !self.is_csv()).then_some(true),
            Some(_) if self.is_csv() => Some(false),
            Some(_) if self.document.format == Some(InputFormat::Edges) => Some(true),
            Some(separator) if after.starts_with(separator) => Some(false),
            Some(_) => (!has_begun).then_some(true),
        };
        verdict.ok_or_else(|| {
            let advice = "put a label in double quotes, and remove a comment";
            self.document.error(
                line,
                format_args!(
                    "{:?} could be a comment, or start with a label: {advice}",
                    excerpt(line)
                ),
            )
        })
    }

    #[inline]
    fn is_blank(&self, c: char) -> bool {
        c.is_whitespace() && c != '\n' && Some(c) != self.separator
    }

    #[inline]
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(|c| self.is_blank(c));
    }

    /// The length of an unquoted field, which is known to be at least `start`.
    #[inline]
    fn bare(&self, start: usize) -> usize {
        let rest = &self.rest[start..];
        let Some(separator) = self.separator else {
            return start + rest.find(char::is_whitespace).unwrap_or(rest.len());
        };
        let field = &rest[..csv_field(rest, separator)];
        // Only after a number does a comment start in mid-field: `Gate #2` is a label.
        let number = field
            .split_once('#')
            .map(|parts| parts.0)
            .filter(|before| before.ends_with(' ') && is_number(before.trim_end()));
        start + number.unwrap_or(field).trim_end().len()
    }

    /// The length of a field that starts with a quote. CSV parsers would pass over its faults.
    fn quoted(&self) -> Result<usize> {
        let mut end = 0;
        while self.rest[end..].starts_with('"') {
            let Some(inner) = self.rest[end + 1..].find('"') else {
                return Err(self.document.error(self.rest, "a quote is opened and never closed"));
            };
            end += inner + 2;
        }
        let stray =
            self.rest[end..].chars().find(|&c| self.separator.is_none() || !self.is_blank(c));
        if stray.is_some_and(|c| !c.is_whitespace() && c != '#' && Some(c) != self.separator) {
            let message = "text follows a closing quote: write a quote inside quotes as two";
            return Err(self.document.error(self.rest, message));
        }
        Ok(end)
    }
}

/// The length of the field that `text` starts with.
fn csv_field(text: &str, separator: char) -> usize {
    const SEPARATORS: [u8; 4] = *b",;\t|";
    thread_local! {
        // A reader takes longer to build than a line takes to read.
        static READERS: RefCell<[Reader; 4]> = SEPARATORS.map(|byte| ReaderBuilder::new().delimiter(byte).build()).into();
    }
    if text.starts_with('\n') {
        return 0;
    }
    let kind = SEPARATORS.iter().position(|&byte| char::from(byte) == separator).unwrap_or(0);
    READERS.with_borrow_mut(|readers| {
        let (reader, mut unquoted, mut length) = (&mut readers[kind], [0; 64], 0);
        reader.reset();
        while length < text.len() {
            let (outcome, taken, _) = reader.read_field(&text.as_bytes()[length..], &mut unquoted);
            length += taken;
            if let ReadFieldResult::Field { .. } = outcome {
                return length - 1;
            }
        }
        length
    })
}

/// The length up to the bracket that closes the first on the same line, or 0 if none does.
fn bracketed(text: &str) -> usize {
    let (mut depth, mut quote) = (0, None);
    for (at, byte) in text.bytes().take(LONGEST_BRACKETS).enumerate() {
        match byte {
            b'\n' => break,
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            b'\'' | b'"' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => {
                return if &text.as_bytes()[1..at] == b"," { 0 } else { at + 1 };
            }
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    0
}

/// Whether a byte is a minus sign, a point, a slash or a digit.
#[inline]
fn is_plain(byte: u8) -> bool {
    matches!(byte, b'-'..=b'9')
}
