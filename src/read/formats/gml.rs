//! GML: lists of keys and values, in which a value is a number, a string or a list in brackets.

use super::links::Repeats;
use super::network::Network;
use super::reading::Reading;
use crate::Result;
use crate::label::LABELS_NOTE;
use crate::machine::heartbeat::pulse_over;
use crate::number::excerpt;
use crate::read::text::document::{Document, split_line};
use crate::read::text::{heading, xml};
use std::borrow::Cow;

/// A place in the text. It is cheap to copy, so that a list can be gone through twice.
#[derive(Clone, Copy)]
struct GmlTokens<'a> {
    document: Document<'a>,
    rest: &'a str,
}

/// Whether `graph [` comes first, after at most the lines that say who wrote the file.
pub(crate) fn starts(document: Document) -> bool {
    const HEAD_BYTES: usize = 1 << 10;
    let document = document.head(HEAD_BYTES);
    let mut tokens = GmlTokens { document, rest: document.body };
    while let Ok(Some((key, value))) = tokens.pair(0) {
        if !["creator", "version", "comment"].iter().any(|name| is(key, name)) {
            return is(key, "graph") && value == "[";
        }
    }
    false
}

pub(crate) fn read(mut document: Document) -> Result<Vec<Reading>> {
    let (mut tokens, mut readings) = (GmlTokens { document, rest: document.body }, Vec::new());
    let is_by_labels = heading::has_note(document.text, LABELS_NOTE);
    while let Some((key, value)) = tokens.pair(0)? {
        if is(key, "graph") && value == "[" {
            document = document.cut_at(key);
            readings.push(graph(document, &mut tokens, is_by_labels)?);
        } else {
            tokens.skip(value, 0)?;
        }
    }
    if readings.is_empty() {
        return Err(document.error(document.body, "\"graph [\" is missing"));
    }
    Ok(readings)
}

/// Nodes and `directed` may follow the edges, so those wait for a second pass.
fn graph<'a>(
    document: Document<'a>,
    tokens: &mut GmlTokens<'a>,
    is_by_labels: bool,
) -> Result<Reading> {
    let (mut network, mut again, mut directed) = (Network::new(document, "GML"), *tokens, None);
    let required = |value: Option<&'a str>, name: &str, place: &str| {
        value
            .map(text)
            .ok_or_else(|| document.error(place, format_args!("this {place} has no {name}")))
    };
    while let Some((key, value)) = tokens.pair(1)? {
        if is(key, "node") && value == "[" {
            let [id, label, name] = tokens.values(["id", "label", "name"])?;
            let vertex = network.declare(required(id, "id", key)?);
            network.label(vertex, label.or(name).map(text));
        } else if is(key, "directed") {
            directed = Some(direction(document, value)?);
        } else {
            tokens.skip(value, 1)?;
        }
    }
    while let Some((key, value)) = again.pair(1)? {
        if !is(key, "edge") || value != "[" {
            again.skip(value, 1)?;
            continue;
        }
        // Gephi calls the weight `value`, and gives each edge its own direction.
        let [source, target, weight, value, own] =
            again.values(["source", "target", "weight", "value", "directed"])?;
        let from = network.vertex(required(source, "source", key)?);
        let to = network.vertex(required(target, "target", key)?);
        let own = own.map(|own| direction(document, own)).transpose()?;
        network.join((from, to), own.or(directed), weight.or(value).map(text).as_deref(), key)?;
    }
    // networkx numbers the ids by position, and means a label where the two clash.
    network.prefers_labels = is_by_labels || network.has_clash();
    network.finish(Repeats::Parallel)
}

fn is(key: &str, name: &str) -> bool {
    key.eq_ignore_ascii_case(name)
}

fn direction(document: Document, value: &str) -> Result<bool> {
    match &*text(value) {
        "0" => Ok(false),
        "1" => Ok(true),
        _ => Err(document.error(value, "directed must be 0 or 1")),
    }
}

/// A value without its quotes, and with entities such as `&#233;` resolved.
fn text(value: &str) -> Cow<'_, str> {
    xml::unescaped(value.trim_matches('"'))
}

impl<'a> GmlTokens<'a> {
    /// A bracket, a string with its quotes, or a word. It is empty at the end.
    fn next(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = split_line(self.rest).1.trim_start();
        }
        let length = if let Some(inner) = self.rest.strip_prefix('"') {
            let unclosed = || self.document.error(inner, "a quote is opened and never closed");
            inner.find('"').ok_or_else(unclosed)? + 2
        } else {
            let end = self.rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"'));
            end.map_or(self.rest.len(), |end| end.max(1))
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        pulse_over(token);
        Ok(token)
    }

    /// The next key and the first token of its value, or `None` where a list this deep ends.
    fn pair(&mut self, depth: usize) -> Result<Option<(&'a str, &'a str)>> {
        let key = self.next()?;
        let fault = match key {
            "" if depth == 0 => return Ok(None),
            "]" if depth > 0 => return Ok(None),
            "" => "the file is cut short: a ']' is missing".into(),
            _ if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                format!("expected a key, and found {:?}", excerpt(key))
            }
            _ => match self.next()? {
                "" | "]" => format!("the key {:?} has no value", excerpt(key)),
                value => return Ok(Some((key, value))),
            },
        };
        Err(self.document.error(key, fault))
    }

    /// Passes over the rest of a value that is a list.
    fn skip(&mut self, value: &str, depth: usize) -> Result<()> {
        if value == "[" {
            let depth = self.document.nest(value, depth)?;
            while let Some((_, inner)) = self.pair(depth)? {
                self.skip(inner, depth)?;
            }
        }
        Ok(())
    }

    /// The plain values of these keys in the list that has just been opened.
    fn values<const N: usize>(&mut self, keys: [&str; N]) -> Result<[Option<&'a str>; N]> {
        const DEPTH: usize = 2;
        let mut values = [None; N];
        while let Some((key, value)) = self.pair(DEPTH)? {
            self.skip(value, DEPTH)?;
            if let Some(at) = keys.iter().position(|name| is(key, name)).filter(|_| value != "[")
                && values[at].replace(value).is_some()
            {
                return Err(self.document.error(key, format_args!("{key} is given twice")));
            }
        }
        Ok(values)
    }
}
