//! From an open file to its graphs, by the reader that its format calls for.

use super::detect::{Detected, Syntax, detect};
use super::document::{Conventions, Document, split_line};
use super::format::InputFormat;
use super::reading::Reading;
use super::{
    contest, dimacs, dot, edge_list, graph6, graphml, grid, input, literal, matrix_market, rows,
};
use crate::{Error, Result};
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

pub(super) type Stream = Box<dyn Iterator<Item = Result<Reading>> + Send>;

impl Conventions {
    /// A layout's text, with the lines to skip left blank so that the others keep their numbers.
    pub(super) fn drawing(&self, mut reader: impl Read, size: u64) -> Result<String> {
        let (text, _) = input::text(input::head(&mut reader)?, &mut reader, size, &self.options)?;
        let body = self.after_skipped_lines(&text);
        Ok("\n".repeat(text[..text.len() - body.len()].lines().count()) + body)
    }

    fn after_skipped_lines<'a>(&self, text: &'a str) -> &'a str {
        let skipped = text.split_inclusive('\n').take(self.skip_lines.unwrap_or(0));
        &text[skipped.map(str::len).sum()..]
    }

    /// The graphs in a file of about `size` bytes.
    pub(super) fn load(&self, path: &Path, (mut reader, size): input::Opened) -> Result<Stream> {
        let format = self.format.or_else(|| InputFormat::of_path(path));
        let head = input::head(&mut reader)?;
        if self.is_graph6_stream(&head, format) {
            return Ok(self.graph6_lines(BufReader::new(Cursor::new(head).chain(reader)), 1));
        }
        let (text, warning) = input::text(head, &mut reader, size, &self.options)?;
        Ok(with_warning(self.parse(&text, format)?, warning))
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

    fn graph6_lines(&self, lines: impl BufRead + Send + 'static, first_line: usize) -> Stream {
        let (conventions, mut failed) = (self.clone(), false);
        let readings = (first_line..).zip(lines.lines()).filter_map(move |(number, line)| {
            let reading =
                line.map_err(input::unreadable).and_then(|l| graph6::read(&l, &conventions));
            reading.map_err(|error| error.at(format_args!("line {number}"))).transpose()
        });
        Box::new(
            readings.take_while(move |reading| !std::mem::replace(&mut failed, reading.is_err())),
        )
    }

    pub(super) fn parse(&self, text: &str, format: Option<InputFormat>) -> Result<Stream> {
        let body = unfenced(self.after_skipped_lines(text));
        let text = &text[..body.as_ptr().addr() - text.as_ptr().addr() + body.len()];
        if body.trim_start().is_empty() {
            return Err(Error::input("it is empty"));
        }
        let document = Document { text, first_line: 1, body, conventions: self };
        let Detected { syntax, document, title } = detect(document, format);
        let matrix = |reading: Reading| vec![reading.warning(self.unheeded("a matrix"))];
        let stream = match syntax {
            Syntax::Named(InputFormat::Graph6) => self
                .graph6_lines(Cursor::new(document.body.to_owned()), document.line(document.body)),
            Syntax::Named(InputFormat::Dot) => listed(dot::read(document)?),
            Syntax::Named(InputFormat::GraphMl) => listed(graphml::read(document)?),
            Syntax::Named(InputFormat::Mtx) => listed(matrix(matrix_market::read(document)?)),
            Syntax::Named(InputFormat::Dimacs) => listed(vec![dimacs::read(document)?]),
            Syntax::Named(InputFormat::Contest) => listed(vec![contest::read(document)?]),
            Syntax::Named(InputFormat::Edges) => listed(vec![edge_list::read(document, format)?]),
            Syntax::Named(InputFormat::Matrix | InputFormat::Csv) | Syntax::Fields => {
                listed(vec![grid::read(document, format)?])
            }
            Syntax::Literal => listed(matrix(literal::read(document)?)),
            Syntax::Json => listed(matrix(rows::read_json(document)?)),
            Syntax::Latex => listed(matrix(rows::read_latex(document)?)),
        };
        Ok(with_warning(stream, title.map(|title| document.skipped_title(title))))
    }
}

/// The inside of a Markdown code block, as text copied from a chat or a wiki comes.
fn unfenced(text: &str) -> &str {
    let inside = || {
        let (_language, code) = text.trim().strip_prefix("```")?.split_once('\n')?;
        code.strip_suffix("```")
    };
    inside().unwrap_or(text)
}

pub(super) fn listed(readings: Vec<Reading>) -> Stream {
    Box::new(readings.into_iter().map(Ok))
}

/// Gives the first graph a warning about the input as a whole.
fn with_warning(stream: Stream, mut warning: Option<String>) -> Stream {
    Box::new(stream.map(move |reading| Ok(reading?.warning(warning.take()))))
}
