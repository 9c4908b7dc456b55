//! The values of Python and JSON: words, strings, lists, tuples, sets and dictionaries.
//!
//! A value is only a slice of the text, and is taken apart when it is asked for its items. So no
//! tree is built, numbers keep every digit, and an error knows its line.

use super::document::{Document, split_line};
use crate::Result;
use crate::machine::heartbeat::{pulse_at, pulse_over};
use crate::number::excerpt;
use std::borrow::Cow;

const OPENERS: [char; 3] = ['(', '[', '{'];

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(crate) text: &'a str,
    document: Document<'a>,
}

/// An item of a list, or a key and its value.
pub(crate) type Item<'a> = (Option<Value<'a>>, Value<'a>);

impl<'a> Value<'a> {
    /// The value at the start of `text`, and what follows it.
    pub(crate) fn split(document: Document<'a>, text: &'a str) -> Result<(Self, &'a str)> {
        let ends_word = |c: char| c.is_whitespace() || "()[]{},:;\"'#".contains(c);
        let word = text.find(ends_word).unwrap_or(text.len());
        let length = match text.as_bytes().get(word) {
            Some(b'(' | b'[' | b'{') => word + bracketed(document, &text[word..])?,
            Some(b'"' | b'\'') if word == 0 => quoted(document, text)?,
            _ if word == 0 => return Err(misplaced(document, text)),
            _ => word,
        };
        let (text, rest) = text.split_at(length);
        pulse_over(text);
        Ok((Self { text, document }, skip_blanks(rest)))
    }

    /// The one value that the document holds, without a call such as `EdgeView(...)` around it.
    pub(crate) fn whole(document: Document<'a>) -> Result<Self> {
        let (value, rest) = Self::split(document, skip_blanks(document.body))?;
        match skip_blanks(rest.trim_start_matches(';')) {
            "" => Ok(value.unwrapped()),
            rest => Err(misplaced(document, rest)),
        }
    }

    /// The argument of a call with only one, such as `np.int64(1)`, or else the value itself.
    fn unwrapped(self) -> Self {
        let inside = || {
            let (name, argument) = self.text.strip_suffix(')')?.split_once('(')?;
            let is_name =
                !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
            let (value, rest) =
                Self::split(self.document, Some(argument).filter(|_| is_name)?).ok()?;
            rest.is_empty().then_some(value)
        };
        inside().unwrap_or(self)
    }

    pub(crate) fn is_container(self) -> bool {
        self.text.starts_with(OPENERS) || self.text == "set()"
    }

    /// Whether this is a dictionary, and no set. An empty one is both.
    pub(crate) fn is_dictionary(self) -> bool {
        let has_key = |item: Result<Item>| item.is_ok_and(|item| item.0.is_some());
        self.text.starts_with('{') && self.items().next().is_none_or(has_key)
    }

    /// What a container holds. Anything else gives an error.
    pub(crate) fn items(self) -> impl Iterator<Item = Result<Item<'a>>> {
        let inside = self.text.split_once(OPENERS).filter(|_| self.is_container());
        let mut rest = inside.map(|(_, inside)| skip_blanks(&inside[..inside.len() - 1]));
        std::iter::from_fn(move || {
            let item = match rest {
                Some("") => return None,
                Some(text) => self.item(text),
                None => Err(self.error("is not a list")),
            };
            rest = Some(item.as_ref().map_or("", |item| item.1));
            Some(item.map(|item| item.0))
        })
    }

    fn item(self, text: &'a str) -> Result<(Item<'a>, &'a str)> {
        let (first, rest) = Self::split(self.document, text)?;
        let (item, rest) = match rest.strip_prefix(':') {
            Some(rest) => {
                let (value, rest) = Self::split(self.document, skip_blanks(rest))?;
                ((Some(first.unwrapped()), value.unwrapped()), rest)
            }
            None => ((None, first.unwrapped()), rest),
        };
        match rest.strip_prefix(',') {
            None if !rest.is_empty() => Err(misplaced(self.document, rest)),
            after => Ok((item, skip_blanks(after.unwrap_or(rest)))),
        }
    }

    /// The items of a list, a tuple or a set.
    pub(crate) fn elements(self) -> impl Iterator<Item = Result<Self>> {
        self.items().map(|item| match item? {
            (Some(key), _) => Err(key.error("is a key, where a list is needed")),
            (None, element) => Ok(element),
        })
    }

    /// The keys and values of a dictionary.
    pub(crate) fn entries(self) -> impl Iterator<Item = Result<(Self, Self)>> {
        self.items().map(|item| {
            let (key, value) = item?;
            Ok((key.ok_or_else(|| value.error("needs a key and a colon before it"))?, value))
        })
    }

    /// A dictionary's values for these keys. `null` and `None` count as none, and a key in another
    /// letter case counts only if the exact one is missing.
    pub(crate) fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Self>; N]> {
        let (mut exact, mut alike) = ([None; N], [None; N]);
        for entry in self.entries() {
            let (key, value) = entry?;
            let name = key.label();
            let at = keys.iter().position(|known| known.eq_ignore_ascii_case(&name));
            let Some(at) = at.filter(|_| !matches!(value.text, "null" | "None")) else { continue };
            if keys[at] != name {
                alike[at].get_or_insert(value);
            } else if exact[at].replace(value).is_some() {
                return Err(key.error("is given twice"));
            }
        }
        Ok(std::array::from_fn(|at| exact[at].or(alike[at])))
    }

    /// The name of the vertex that this stands for. JSON's `[0,1]` is Python's tuple `(0, 1)`.
    pub(crate) fn label(self) -> Cow<'a, str> {
        if let Some(quoted) = self.text.strip_prefix(['"', '\'']) {
            let inner = &quoted[..quoted.len() - 1];
            if !inner.contains('\\') {
                return inner.into();
            }
            let in_python = || inner.replace("\\'", "'").replace("\\\\", "\\");
            return serde_json::from_str(self.text).unwrap_or_else(|_| in_python()).into();
        }
        let parts = self.text.starts_with(['(', '[']).then(|| {
            self.elements().map(|part| part.ok().map(|part| part.text)).collect::<Option<Vec<_>>>()
        });
        parts.flatten().map_or(self.text.into(), |parts| format!("({})", parts.join(", ")).into())
    }

    /// The weight that this is, or that it holds as a dictionary of attributes.
    pub(crate) fn weight(self) -> Result<Option<&'a str>> {
        let weight = if self.is_dictionary() { self.fields(["weight"])?[0] } else { Some(self) };
        Ok(weight.map(|weight| weight.text))
    }

    pub(crate) fn truth(self) -> Result<bool> {
        match self.text {
            "true" | "True" | "1" => Ok(true),
            "false" | "False" | "0" => Ok(false),
            _ => Err(self.error("is neither true nor false")),
        }
    }

    /// An error that quotes this value and goes on with `fault`.
    pub(crate) fn error(self, fault: &str) -> crate::Error {
        self.document.error(self.text, format_args!("{:?} {fault}", excerpt(self.text)))
    }
}

pub(crate) fn skip_blanks(mut text: &str) -> &str {
    text = text.trim_start();
    while text.starts_with('#') {
        text = split_line(text).1.trim_start();
    }
    text
}

fn misplaced(document: Document, place: &str) -> crate::Error {
    match excerpt(split_line(place).0) {
        text if text.is_empty() => document.error(place, "a value is missing"),
        text => document.error(place, format_args!("{text:?} does not belong there")),
    }
}

/// The length of the string that `text` starts with, quotes and all.
fn quoted(document: Document, text: &str) -> Result<usize> {
    let (bytes, mut length) = (text.as_bytes(), 1);
    while let Some(at) = bytes.get(length..).and_then(|rest| memchr::memchr2(bytes[0], b'\\', rest))
    {
        if bytes[length + at] != b'\\' {
            return Ok(length + at + 1);
        }
        length += at + 2;
    }
    Err(document.error(text, "a quote is opened and never closed"))
}

/// The length up to the bracket that closes the one that `text` starts with.
fn bracketed(document: Document, text: &str) -> Result<usize> {
    let (mut closers, mut at) = (Vec::new(), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' | b'\'' => at += quoted(document, &text[at..])? - 1,
            b'#' => at += split_line(&text[at..]).0.len() - 1,
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            b')' | b']' | b'}' if closers.pop() != Some(byte) => {
                return Err(misplaced(document, &text[at..]));
            }
            _ => {}
        }
        pulse_at(at);
        at += 1;
        if closers.is_empty() {
            return Ok(at);
        }
        document.nest(text, closers.len() - 1)?;
    }
    let missing = char::from(closers.pop().unwrap_or_default());
    Err(document.error(text, format_args!("the text is cut short: a {missing:?} is missing")))
}
