//! What every reader is given: the text, and the conventions to read it by.
//!
//! Readers count no lines. They point at the slice that is at fault, and its line is found then.

use super::polynomial::Polynomial;
use super::{heading, input};
use crate::InputFormat;
use crate::label::WEIGHTS_NOTE;
use crate::machine::heartbeat::{pulse_over, pulsing};
use crate::matrix::limits;
use crate::number::cell::{is_infinity, is_number};
use crate::progress::Progress;
use crate::{Context, Error, Result, Semiring, Zeros};
use std::cmp::Ordering;
use std::fmt::Display;

/// How deep brackets, subgraphs and elements may nest.
const MAX_NESTING: usize = 100;

/// The choices that change counts, and the limits to read within.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conventions {
    pub(crate) format: Option<InputFormat>,
    pub(crate) skip_lines: Option<usize>,
    pub(crate) directed: Option<bool>,
    pub(crate) multi: bool,
    pub(crate) weights: bool,
    pub(crate) any_weights: bool,
    /// Whether the weights are marks.
    pub(crate) by_weight: bool,
    /// Whether an entry may be a polynomial.
    pub(crate) polynomials: bool,
    pub(crate) loops_twice: bool,
    pub(crate) pattern: bool,
    pub(crate) semiring: Option<Semiring>,
    pub(crate) zeros: Option<Zeros>,
    pub(crate) expects_matrix: bool,
    pub(crate) context: Context,
}

impl Conventions {
    /// How the better of two costs compares with the other, if the entries are costs.
    pub(crate) fn preference(&self) -> Option<Ordering> {
        self.semiring.and_then(Semiring::preference).filter(|_| !self.pattern)
    }

    /// Whether the weights of edges are read.
    pub(crate) fn weighs(&self) -> bool {
        self.weights || self.any_weights || self.by_weight || self.preference().is_some()
    }

    /// Whether a cell is meant as an entry, and not as a label.
    pub(crate) fn is_entry(&self, cell: &str) -> bool {
        // A letter by itself may be a label.
        let is_polynomial = || {
            cell.contains(['+', '*', '^']) && Polynomial::parse(cell.trim_matches('"')).is_some()
        };
        is_number(cell)
            || (self.preference().is_some() && is_infinity(cell))
            || (self.polynomials && is_polynomial())
    }

    /// The settings that were given and that only a list of edges can follow.
    pub(crate) fn edge_flags(&self) -> impl Iterator<Item = &'static str> + use<> {
        let flags = [
            (self.directed == Some(true), "`Source::directed`"),
            (self.directed == Some(false), "`Source::directed(false)`"),
            (self.multi, "`Source::multi`"),
            (self.weights, "`Source::weights`"),
            (self.loops_twice, "`Source::loops_twice`"),
        ];
        flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1)
    }

    /// Whether one of those settings says that the input is a list of edges.
    pub(crate) fn wants_edges(&self) -> bool {
        self.edge_flags().next().is_some()
    }

    /// A warning for each of those settings, for an input that settles such things itself.
    pub(crate) fn unheeded(&self, input: &str) -> Vec<String> {
        self.edge_flags().map(|flag| format!("{flag} changes nothing in {input}")).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    /// The input from the line `first_line` on.
    pub(crate) text: &'a str,
    pub(crate) first_line: usize,
    /// The part to read.
    pub(crate) body: &'a str,
    /// The format that a setting or the extension states.
    pub(crate) format: Option<InputFormat>,
    pub(crate) conventions: &'a Conventions,
}

impl<'a> Document<'a> {
    /// The same document from `place` on.
    pub(crate) fn starting_at(self, place: &str) -> Self {
        Self { body: &self.text[self.offset(place)..], ..self }
    }

    /// The same document, to be read in this format.
    pub(crate) fn read_as(self, format: InputFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The same, but without the text before `place`. In a file of many graphs, this keeps the
    /// search for a line's number short.
    pub(crate) fn cut_at(self, place: &str) -> Self {
        let text = &self.text[self.offset(place)..];
        Self { text, body: text, first_line: self.line(place), ..self }
    }

    /// A document for the body as it has been rewritten, line for line.
    pub(crate) fn rewritten<'t>(self, text: &'t str) -> Document<'t>
    where
        'a: 't,
    {
        Document { text, body: text, first_line: self.line(self.body), ..self }
    }

    /// The start of the body, to try a format on. An error there does not scan the rest of a large
    /// file.
    pub(crate) fn head(self, bytes: usize) -> Self {
        let end = (0..=bytes.min(self.body.len())).rfind(|&end| self.body.is_char_boundary(end));
        let text = &self.body[..end.unwrap_or(0)];
        Self { text, body: text, ..self }
    }

    /// The same, up to the end of a line, or else of an item in a list.
    pub(crate) fn first_lines(self, bytes: usize) -> Self {
        let head = self.head(bytes).body;
        let end = head.rfind('\n').or_else(|| head.rfind(',')).filter(|_| bytes < self.body.len());
        self.head(end.unwrap_or(bytes))
    }

    /// The lines that are neither blank nor comments, trimmed.
    pub(crate) fn content_lines(self) -> impl Iterator<Item = &'a str> {
        self.body
            .lines()
            .inspect(|line| pulse_over(line))
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with(['#', '%']))
    }

    /// Where a slice of the text starts.
    #[inline]
    pub(crate) fn offset(&self, place: &str) -> usize {
        place.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr())
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let before = &self.text.as_bytes()[..offset.min(self.text.trim_end().len())];
        self.first_line + memchr::memchr_iter(b'\n', before).count()
    }

    pub(crate) fn line(&self, place: &str) -> usize {
        self.line_at(self.offset(place))
    }

    pub(crate) fn locate(&self, place: &str, error: Error) -> Error {
        error.at(format_args!("line {}", self.line(place)))
    }

    pub(crate) fn error(&self, place: &str, message: impl Display) -> Error {
        self.locate(place, Error::input(message.to_string()))
    }

    /// The error for a header at `place` that promises another number of things than follow it.
    pub(crate) fn miscounted(
        &self,
        place: &str,
        promised: usize,
        noun: &str,
        held: usize,
    ) -> Error {
        self.error(place, format_args!("it promises {} but holds {held}", counted(promised, noun)))
    }

    /// The error for a first line that is data, or else the last line to skip.
    pub(crate) fn skip_or_keep(&self, place: &str, readings: &str) -> Error {
        let line = self.line(place);
        self.error(place, format_args!("this could be {readings}: pass `Source::skip_lines({line})` or `Source::skip_lines(0)`"))
    }

    /// Refuses a text whose spelling is in `doubt`. That is only a warning if the caller has stated the
    /// format, which is `format`, or if matwalk wrote the text.
    pub(crate) fn unless_stated(
        &self,
        doubt: Option<String>,
        format: InputFormat,
    ) -> Result<Option<String>> {
        let Some(doubt) = doubt else { return Ok(None) };
        if self.conventions.format.is_some() || heading::has_note(self.text, WEIGHTS_NOTE) {
            return Ok(Some(doubt));
        }
        let is_csv = self.format == Some(InputFormat::Csv)
            && matches!(format, InputFormat::Matrix | InputFormat::Edges);
        let format = if is_csv { InputFormat::Csv } else { format };
        Err(Error::input(format!(
            "{doubt}. To read the input just as it is, pass `InputFormat::{format:?}`"
        )))
    }

    /// The empty slice after the last character.
    pub(crate) fn end(&self) -> &'a str {
        &self.text[self.text.len()..]
    }

    /// Refuses a graph of this size, whose arcs may have weights, if it does not fit beside the
    /// text.
    pub(crate) fn admit(&self, vertices: usize, arcs: f64) -> Result<()> {
        self.admit_unweighted(vertices, arcs, arcs * limits::BYTES_PER_WEIGHT)
    }

    /// The same for arcs with no weights, when the reader holds `more_bytes` of its own.
    pub(crate) fn admit_unweighted(
        &self,
        vertices: usize,
        arcs: f64,
        more_bytes: f64,
    ) -> Result<()> {
        let more_bytes = more_bytes + self.text.len() as f64;
        limits::admit_within(vertices as f64, arcs, more_bytes, &self.conventions.context)
    }

    /// The same for a text that is parsed whole, in which any run of digits may be an entry.
    pub(crate) fn admit_entries(&self) -> Result<()> {
        let runs = self.body.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        self.admit(0, pulsing(runs).count() as f64)
    }

    /// Reports that reading has come as far as `place`.
    pub(crate) fn report(&self, place: &str) -> Result<()> {
        let share = self.offset(place) as f64 / self.text.len() as f64;
        Ok(Progress::of(&self.conventions.context, input::STAGE).report(share)?)
    }

    /// Reports that the whole text is read, so that the work that is left can be cancelled.
    pub(crate) fn report_end(&self) -> Result<()> {
        Ok(Progress::of(&self.conventions.context, input::STAGE).report(1.0)?)
    }

    /// Refuses to go deeper than the stack is sure to allow.
    pub(crate) fn nest(&self, place: &str, depth: usize) -> Result<usize> {
        if depth == MAX_NESTING {
            let error = Error::limit(format!("nesting is past the limit of {MAX_NESTING} levels"));
            return Err(self.locate(place, error));
        }
        Ok(depth + 1)
    }

    /// The warning for a title that starts at `place` and was passed over.
    pub(crate) fn skipped_title(&self, place: &str) -> String {
        let title = crate::number::excerpt(place.lines().next().unwrap_or("").trim());
        format!("line {}: {title:?} was skipped as a title", self.line(place))
    }
}

/// The first line and what follows it.
#[inline]
pub(crate) fn split_line(text: &str) -> (&str, &str) {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => {
            pulse_over(&text[..=end]);
            (&text[..end], &text[end + 1..])
        }
        None => (text, &text[text.len()..]),
    }
}

/// Whether `text` starts with `prefix` in any letter case.
pub(crate) fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// A count with its noun, as in `1 edge` and `2 edges`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// The inside of a Markdown code block, as text copied from a chat or a wiki comes.
pub(crate) fn unfenced(text: &str) -> &str {
    let inside = || {
        let (_language, code) = text.trim().strip_prefix("```")?.split_once('\n')?;
        code.strip_suffix("```")
    };
    inside().unwrap_or(text)
}
