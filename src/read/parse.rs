//! From an open file to its graphs, by the reader that its format calls for.

use super::formats::reading::Reading;
use super::formats::{
    adjacency, contest, dimacs, dot, gexf, gml, graph6, graphml, json, konect, latex,
    matrix_market, metis, pairs, pajek, pasted, prism, sparse_display,
};
use super::guess::detect::{Detected, Syntax, detect};
use super::guess::{foreign, lines};
use super::text::document::{Conventions, Document, split_line, unfenced};
use super::text::input::{self, Input};
use super::text::{heading, unpack};
use crate::InputFormat;
use crate::label::WEIGHTS_NOTE;
use crate::{Error, Result};
use std::io::{BufRead, BufReader, Cursor};

pub(super) type Stream = Box<dyn Iterator<Item = Result<Reading>> + Send>;

impl Conventions {
    /// A layout's text, with the lines to skip left blank so that the others keep their numbers.
    pub(super) fn drawing(&self, input: Input, member: Option<&str>) -> Result<String> {
        let text = unpack::unpacked(input, member, &self.context)?.text(&self.context)?;
        let body = self.after_skipped_lines(&text);
        Ok("\n".repeat(text[..text.len() - body.len()].lines().count()) + body)
    }

    fn after_skipped_lines<'a>(&self, text: &'a str) -> &'a str {
        let skipped = text.split_inclusive('\n').take(self.skip_lines.unwrap_or(0));
        &text[skipped.map(str::len).sum()..]
    }

    /// The graphs in a file, or in that `member` of an archive.
    pub(super) fn load(&self, input: Input, member: Option<&str>) -> Result<Stream> {
        let mut input = unpack::unpacked(input, member, &self.context)?;
        if self.format.is_none() {
            foreign::refuse_extension(&input.path)?;
        }
        let (format, unpacking) =
            (self.format.or_else(|| InputFormat::hinted_by(&input.path)), input.warning.take());
        if self.is_graph6_stream(&input.head, format) {
            let stream = self.graph6_lines(BufReader::new(input.into_reader()), 1);
            return Ok(introduced(stream, Vec::from_iter(unpacking), format.is_none()));
        }
        let text = input.text(&self.context)?;
        Ok(introduced(self.parse(&text, format)?, Vec::from_iter(unpacking), false))
    }

    /// Whether a long input is line after line of plain graph6, as `geng` writes without end.
    fn is_graph6_stream(&self, head: &[u8], format: Option<InputFormat>) -> bool {
        let is_graph6 = |head: &str| {
            let (first, rest) = split_line(head);
            let starts_well = graph6::has_header(first) || graph6::is_graph(first);
            starts_well && graph6::is_graph(split_line(rest).0)
        };
        head.len() == input::HEAD_BYTES
            && self.skip_lines.unwrap_or(0) == 0
            && format.is_none_or(|format| format == InputFormat::Graph6)
            && str::from_utf8(head).is_ok_and(is_graph6)
    }

    /// The graph on each line, up to the first line that is wrong.
    fn graph6_lines(&self, mut lines: impl BufRead + Send + 'static, first_line: usize) -> Stream {
        let (conventions, mut line) = (self.clone(), String::new());
        let (mut numbers, mut has_failed) = (first_line.., false);
        Box::new(std::iter::from_fn(move || {
            while !has_failed {
                let number = numbers.next()?;
                line.clear();
                let reading = match lines.read_line(&mut line) {
                    Ok(0) => return None,
                    Ok(_) => graph6::read(&line, &conventions),
                    Err(error) => Err(input::unreadable(error)),
                };
                has_failed = reading.is_err();
                if let Some(reading) = reading.transpose() {
                    return Some(reading.map_err(|error| error.at(format_args!("line {number}"))));
                }
            }
            None
        }))
    }

    pub(super) fn parse(&self, text: &str, format: Option<InputFormat>) -> Result<Stream> {
        let body = unfenced(self.after_skipped_lines(text));
        let text = &text[..body.as_ptr().addr() - text.as_ptr().addr() + body.len()];
        if body.trim_start().is_empty() {
            return Err(Error::input("it is empty"));
        }
        let weights = self.weights || heading::has_note(body, WEIGHTS_NOTE);
        let conventions = &Self { weights, ..self.clone() };
        let document = Document { text, first_line: 1, body, format, conventions };
        let Detected { syntax, document, title } = detect(document);
        let stream = match syntax {
            Syntax::Named(InputFormat::Graph6) => self
                .graph6_lines(Cursor::new(document.body.to_owned()), document.line(document.body)),
            Syntax::Named(InputFormat::Dot) => listed(dot::read(document)?),
            Syntax::Named(InputFormat::GraphMl) => listed(graphml::read(document)?),
            Syntax::Named(InputFormat::Gexf) => listed(gexf::read(document)?),
            Syntax::Named(InputFormat::Gml) => listed(gml::read(document)?),
            Syntax::Named(InputFormat::Pajek) => listed(pajek::read(document)?),
            _ => listed(vec![read_one(document, syntax)?]),
        };
        let is_guess =
            format.is_none() || matches!(syntax, Syntax::Named(named) if Some(named) != format);
        Ok(introduced(
            stream,
            Vec::from_iter(title.map(|title| document.skipped_title(title))),
            is_guess,
        ))
    }
}

/// Reads a format that holds one graph.
fn read_one(document: Document, syntax: Syntax) -> Result<Reading> {
    use InputFormat::*;
    let matrix = |reading: Reading| reading.warning(document.conventions.unheeded("a matrix"));
    let literal = || pasted::read_literal(document).map(matrix);
    match syntax {
        Syntax::Named(Mtx) => matrix_market::read(document).map(matrix),
        Syntax::Named(Dimacs) => dimacs::read(document),
        Syntax::Named(Contest) => contest::read(document),
        Syntax::Named(Konect) => konect::read(document),
        Syntax::Named(Adjlist) => adjacency::read(document),
        Syntax::Named(Json) => json::read(document),
        Syntax::Named(Metis) => read_metis(document),
        Syntax::Named(Prism) => prism::read(document),
        Syntax::Named(Pairs) if pairs::is_matrix(document)? => literal(),
        Syntax::Named(Pairs) => pairs::read(document),
        Syntax::Literal => literal(),
        Syntax::Latex => latex::read(document).map(matrix),
        Syntax::Scaled => pasted::read_scaled(document),
        Syntax::SparseDisplay => sparse_display::read(document).map(matrix),
        Syntax::Markdown => {
            let text = pasted::markdown_as_csv(document)?;
            lines::read(document.rewritten(&text).read_as(document.format.unwrap_or(Csv)))
        }
        Syntax::Fields | Syntax::Named(_) => lines::read(document),
    }
}

/// All sorts of files are called `.graph`, so one that does not even start as METIS is tried as others.
fn read_metis(document: Document) -> Result<Reading> {
    if document.conventions.format.is_some() {
        return metis::read(document);
    }
    if !metis::has_header(document) {
        return lines::read(Document { format: None, ..document });
    }
    metis::read(document).map_err(|fault| {
        Error::new(
            fault.kind(),
            format!("{fault}; if it is not METIS, name its format with `Source::input_format`"),
        )
    })
}

pub(super) fn listed(readings: Vec<Reading>) -> Stream {
    Box::new(readings.into_iter().map(Ok))
}

/// Tells the first graph what is known of the input as a whole.
fn introduced(stream: Stream, mut warnings: Vec<String>, mut is_guess: bool) -> Stream {
    Box::new(stream.map(move |reading| {
        let mut reading = reading?;
        reading.warnings_about_input.append(&mut warnings);
        reading.is_guess |= std::mem::take(&mut is_guess);
        Ok(reading)
    }))
}
