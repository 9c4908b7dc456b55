//! A series with a column for each vertex, written as it is computed.

use super::list::{LIST_FORMATS, brackets};
use super::{label, summary_if};
use crate::{Format, Result};
use num_bigint::BigInt;
use std::io::Write;

/// Takes the counts line by line. It writes nothing before the first.
pub(crate) struct ColumnsWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    labels: Vec<String>,
    /// The index of the first line, and how far apart the indices are.
    indices: (BigInt, BigInt),
    summarise: bool,
    line: u64,
    column: usize,
}

impl<'a> ColumnsWriter<'a> {
    /// There must be at least one label.
    pub(crate) fn new(
        format: Format,
        labels: Vec<String>,
        indices: (BigInt, BigInt),
        summarise: bool,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        format.among(&LIST_FORMATS, "a series for each vertex")?;
        Ok(Self { out, format, labels, indices, summarise, line: 0, column: 0 })
    }

    fn index(&self, line: u64) -> String {
        (&self.indices.0 + &self.indices.1 * line).to_string()
    }

    fn opening(&self) -> String {
        let header = |spell: &dyn Fn(&str) -> String| -> String {
            self.labels.iter().map(|label| spell(label)).chain(["\n".into()]).collect()
        };
        match self.format {
            Format::Text => "# n".to_owned() + &header(&|name| format!(" {}", label::shown(name))),
            Format::Csv | Format::Tsv => {
                let delimiter = self.format.delimiter();
                "n".to_owned() + &header(&|name| format!("{delimiter}{}", label::csv(name)))
            }
            format => brackets(format).0.into(),
        }
    }

    /// What starts the next line, what stands between its counts, and what ends it.
    fn punctuation(&self) -> (&'static str, &'static str, &'static str) {
        match self.format {
            Format::Csv | Format::Tsv => (self.format.delimiter(), self.format.delimiter(), "\n"),
            Format::Json => ("[\"", "\", \"", "\"]"),
            Format::Gp => ("[", ", ", "]"),
            Format::Mathematica => ("{", ", ", "}"),
            Format::List => ("", ", ", "\n"),
            _ => (" ", " ", "\n"),
        }
    }

    /// The next count, in ASCII.
    pub(crate) fn entry(&mut self, number: &[u8]) -> Result<()> {
        let (start, between, end) = self.punctuation();
        if self.column == 0 {
            let opening = if self.line == 0 { self.opening() } else { String::new() };
            let lead = match self.format {
                Format::Text | Format::Plain | Format::Csv | Format::Tsv => self.index(self.line),
                Format::Json | Format::Gp | Format::Mathematica if self.line > 0 => ", ".into(),
                _ => String::new(),
            };
            write!(self.out, "{opening}{lead}")?;
        }
        self.out.write_all(if self.column == 0 { start } else { between }.as_bytes())?;
        self.out.write_all(&summary_if(self.summarise, number))?;
        self.column += 1;
        if self.column == self.labels.len() {
            (self.line, self.column) = (self.line + 1, 0);
            self.out.write_all(end.as_bytes())?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.out.write_all(brackets(self.format).1.as_bytes())?;
        if self.format == Format::Json {
            let indices = label::json_list((0..self.line).map(|line| self.index(line)));
            let labels = label::json_list(&self.labels);
            writeln!(self.out, "\"indices\": {indices}, \"labels\": {labels}}}")?;
        }
        Ok(())
    }
}
