//! The one error type.

use crate::Plan;
use std::{fmt, io, ops::Range};
use unicode_width::UnicodeWidthStr;

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call gave no answer. Its text names the cause, and what to do about it where that is known.
///
/// The text names a setting in backticks, as in `Options::max_time`. A program that has its own
/// names for the settings can put those in with [`Self::mentioning`].
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<io::Error>,
    plan: Option<Box<Plan>>,
    /// Whether only one algorithm has failed, so that another may yet answer.
    is_dead_end: bool,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The answer is no: no such tour, an unsolvable position, no confirmed recurrence.
    NoSolution,
    /// The question or its input is malformed.
    Input,
    /// The work is past a stated limit, and was refused.
    Limit,
    /// Verification found a difference.
    Mismatch,
    /// The answer could not be written.
    Output,
    /// The observer asked to stop.
    Cancelled,
}

impl Error {
    /// An error of this kind, for callers that add checks of their own.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None, plan: None, is_dead_end: false }
    }

    /// The broad class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts a place, such as a file name or a line, before the message.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    /// For work that was refused as too large, its estimated digits, memory and time.
    ///
    /// ```
    /// let doubling = matwalk::Graph::from_arcs(1, [(0, 0, 2)])?;
    /// let refusal = doubling.walks().moves(10u64.pow(15)).count().unwrap_err();
    /// assert!(refusal.plan().unwrap().digits() > 1e14);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_deref()
    }

    /// Replaces each setting that the message names with what `name` gives for it, if anything.
    ///
    /// ```
    /// use matwalk::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Limit, "raise `Options::max_time`");
    /// let error = error.mentioning(|setting| setting.strip_prefix("Options::").map(Into::into));
    /// assert_eq!(error.to_string(), "raise max_time");
    /// ```
    #[must_use]
    pub fn mentioning(mut self, name: impl Fn(&str) -> Option<String>) -> Self {
        let mut pieces = self.message.split('`').peekable();
        let mut message = pieces.next().unwrap_or_default().to_owned();
        while let Some(piece) = pieces.next() {
            match pieces.peek().and_then(|_| name(piece)) {
                Some(name) => message.extend([&*name, pieces.next().unwrap_or_default()]),
                None => message.extend(["`", piece]),
            }
        }
        self.message = message;
        self
    }

    /// Puts the place before the message, and under it `text` with these bytes marked.
    pub(crate) fn shown_in(mut self, text: &str, place: Range<usize>) -> Self {
        /// At most this many characters are quoted on each side of the first mark.
        const CONTEXT: usize = 40;
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        let (before, after) = text.split_at(place.start);
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let passed = before.chars().count();
        let left: String =
            before.chars().skip(passed.saturating_sub(CONTEXT)).map(printable).collect();
        let right = after.chars().take_while(|letter| *letter != '\n').take(CONTEXT);
        let right: String = right.map(printable).collect();
        let marked: String = right.chars().take(text[place].chars().count()).collect();
        let (indent, marks) = (" ".repeat(left.width()), "^".repeat(marked.width().max(1)));
        self.message += &format!("\n  {left}{right}\n  {indent}{marks}");
        if text.trim_end().contains('\n') {
            self.at(format_args!("line {line}, column {}", passed + 1))
        } else {
            self.at(format_args!("column {}", passed + 1))
        }
    }

    pub(crate) fn with_plan(self, plan: &Plan) -> Self {
        Self { plan: Some(Box::new(plan.clone())), ..self }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// An algorithm has found that it cannot finish. It is a limit only if no other can either.
    pub(crate) fn dead_end(message: impl Into<String>) -> Self {
        Self { is_dead_end: true, ..Self::limit(message) }
    }

    pub(crate) fn is_dead_end(&self) -> bool {
        self.is_dead_end
    }

    /// Verification has found that `claim` is false.
    pub(crate) fn failed_check(claim: &str) -> Self {
        Self::new(ErrorKind::Mismatch, format!("verification failed: it is not true that {claim}"))
    }

    pub(crate) fn no_solution(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NoSolution, message)
    }
}

/// A failed write. Failed reads are [`ErrorKind::Input`], and are built where the name is known.
impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let message = format!("cannot write the answer: {source}");
        Self { source: Some(source), ..Self::new(ErrorKind::Output, message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_ref().map(|source| source as _)
    }
}

/// The outcome of a step that the answer can do without. It is `None` if a limit refused the step.
pub(crate) fn within_limits<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        outcome => outcome.map(Some),
    }
}
