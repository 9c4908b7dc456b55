//! The words of Graphviz's DOT language.

use super::document::{Document, split_line};
use crate::Result;
use crate::machine::heartbeat::pulse_over;
use crate::number::excerpt;
use std::borrow::Cow;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 10] = ["--", "->", "{", "}", "[", "]", ";", ",", "=", ":"];

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum DotToken<'a> {
    Name(Cow<'a, str>),
    /// A keyword in lower case, or punctuation.
    Fixed(&'static str),
    End,
}

/// A stream of tokens, with one looked ahead.
pub(crate) struct DotTokens<'a> {
    document: Document<'a>,
    pub(crate) next: DotToken<'a>,
    /// The text from the next token on.
    pub(crate) place: &'a str,
    rest: &'a str,
}

impl<'a> DotTokens<'a> {
    pub(crate) fn new(document: Document<'a>) -> Result<Self> {
        let body = document.body;
        let mut tokens = Self { document, next: DotToken::End, place: body, rest: body };
        tokens.advance()?;
        Ok(tokens)
    }

    /// Takes the next token if it is this keyword or mark.
    pub(crate) fn eat(&mut self, fixed: &'static str) -> Result<bool> {
        let found = self.next == DotToken::Fixed(fixed);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Takes the next token if it is a name.
    pub(crate) fn name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let DotToken::Name(name) = &mut self.next else { return Ok(None) };
        let name = std::mem::take(name);
        self.advance()?;
        Ok(Some(name))
    }

    pub(crate) fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match self.next {
            DotToken::End => "the end".into(),
            _ => format!("{:?}", excerpt(&self.place[..self.place.len() - self.rest.len()])),
        };
        Err(self.document.error(self.place, format_args!("expected {what}, and found {found}")))
    }

    fn advance(&mut self) -> Result<()> {
        self.skip_comments()?;
        pulse_over(&self.place[..self.place.len() - self.rest.len()]);
        self.place = self.rest;
        self.next = if self.rest.is_empty() {
            DotToken::End
        } else if let Some(mark) = MARKS.into_iter().find(|mark| self.rest.starts_with(mark)) {
            self.rest = &self.rest[mark.len()..];
            DotToken::Fixed(mark)
        } else if self.rest.starts_with('"') {
            DotToken::Name(self.joined_strings()?)
        } else if self.rest.starts_with('<') {
            DotToken::Name(self.html()?.into())
        } else {
            let word = self.word()?;
            let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
            keyword.map_or(DotToken::Name(word.into()), DotToken::Fixed)
        };
        Ok(())
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest = split_line(self.rest).1;
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || self.document.error(comment, "a comment is never closed");
                self.rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    /// An identifier or a numeral.
    fn word(&mut self) -> Result<&'a str> {
        let in_name =
            |c: char| c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace());
        let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let mut rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        if rest.len() == unsigned.len() {
            rest = self.rest;
        }
        // Graphviz would split `1e3` or `2nd` in two, with a warning. One name is what was meant.
        let length = self.rest.len() - rest.trim_start_matches(in_name).len();
        if length == 0 {
            let stray = self.rest.chars().next().unwrap_or_default();
            let message = format!("{stray:?} does not belong: a name that holds it needs quotes");
            return Err(self.document.error(self.rest, message));
        }
        let word;
        (word, self.rest) = self.rest.split_at(length);
        Ok(word)
    }

    /// `"one" + "two"`.
    fn joined_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut text = self.string()?;
        while let Some(more) = self.rest.trim_start().strip_prefix('+').map(str::trim_start)
            && more.starts_with('"')
        {
            self.rest = more;
            text.to_mut().push_str(&self.string()?);
        }
        Ok(text)
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        let (mut text, mut rest) = (Cow::Borrowed(""), &self.rest[1..]);
        while let Some(at) = rest.find(['"', '\\']) {
            text += &rest[..at];
            let (kept, length) = match rest.as_bytes()[at..] {
                [b'"', ..] => {
                    self.rest = &rest[at + 1..];
                    return Ok(text);
                }
                [_, b'"', ..] => ("\"", 2),
                [_, b'\\', ..] => ("\\\\", 2),
                [_, b'\n', ..] => ("", 2),
                _ => ("\\", 1),
            };
            text += kept;
            rest = &rest[at + length..];
        }
        Err(self.document.error(self.rest, "a quote is opened and never closed"))
    }

    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0usize;
        let end = self.rest.find(|c| {
            depth = depth + usize::from(c == '<') - usize::from(c == '>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.document.error(self.rest, "a '<' is never closed"))?;
        let inner = &self.rest[1..end];
        self.rest = &self.rest[end + 1..];
        Ok(inner)
    }
}
