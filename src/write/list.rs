//! One count, and lists of counts by label or by index.

use super::{ALWAYS_IN_FULL, label, latex, summary_if};
use crate::{Format, Result};
use num_bigint::BigInt;
use std::borrow::Cow;
use std::io::Write;

/// The formats of a list, whether each of its items is one count or a row of them.
pub(super) const LIST_FORMATS: [Format; 8] = {
    use Format::*;
    [Text, Plain, Csv, Tsv, Json, List, Gp, Mathematica]
};

/// What stands before and after the counts of a list, in the formats that have brackets. JSON goes on
/// with the keys.
pub(super) fn brackets(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::Json => ("{\"counts\": [", "], "),
        Format::Gp => ("[", "]\n"),
        Format::Mathematica => ("{", "}\n"),
        _ => ("", ""),
    }
}

/// Checks that a lone count can take `format`, and gives what writes one.
pub(crate) fn write_count(
    format: Format,
    summarise: bool,
) -> Result<impl Fn(&[u8], &mut dyn Write) -> Result<()>> {
    use Format::*;
    format.among(&[Text, Plain, Csv, Tsv, Json, List, Gp, Mathematica, Latex], "a count")?;
    let (opening, closing) = if format == Json { ("{\"count\": \"", "\"}\n") } else { ("", "\n") };
    Ok(move |number: &[u8], out: &mut dyn Write| {
        out.write_all(opening.as_bytes())?;
        let shown = summary_if(summarise, number);
        out.write_all(&if format == Latex { latex(&shown) } else { (*shown).into() })?;
        Ok(out.write_all(closing.as_bytes())?)
    })
}

/// What a line of a list starts with. A number needs no quoting, and no room on the heap.
pub(crate) enum ListKey {
    Number(u64),
    Text(String),
}

impl From<ListKey> for String {
    fn from(key: ListKey) -> Self {
        match key {
            ListKey::Number(number) => number.to_string(),
            ListKey::Text(text) => text,
        }
    }
}

/// Takes a list's counts in order. It writes nothing before the first.
pub(crate) struct ListWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    keys: Box<dyn Iterator<Item = ListKey> + 'a>,
    /// The keys again, for JSON, which lists them apart.
    again: Box<dyn Iterator<Item = ListKey> + 'a>,
    /// What one key is called in CSV, and all of them in JSON.
    names: (&'static str, &'static str),
    summarise: bool,
    written: usize,
    line: Vec<u8>,
}

impl<'a> ListWriter<'a> {
    pub(crate) fn by_label(
        format: Format,
        labels: impl Iterator<Item = ListKey> + Clone + 'a,
        summarise: bool,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        Self::new(format, labels, ("label", "labels"), summarise, out)
    }

    pub(crate) fn by_index(
        format: Format,
        first: BigInt,
        step: BigInt,
        summarise: bool,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        let indices = std::iter::successors(Some(first), move |index| Some(index + &step));
        let key = |index: BigInt| {
            u64::try_from(&index).map_or_else(|_| ListKey::Text(index.to_string()), ListKey::Number)
        };
        Self::new(format, indices.map(key), ("n", "indices"), summarise, out)
    }

    fn new(
        format: Format,
        keys: impl Iterator<Item = ListKey> + Clone + 'a,
        names: (&'static str, &'static str),
        summarise: bool,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        format.among(&LIST_FORMATS, "a list of counts")?;
        Ok(Self {
            out,
            format,
            keys: Box::new(keys.clone()),
            again: Box::new(keys),
            names,
            summarise,
            written: 0,
            line: Vec::new(),
        })
    }

    /// Gives the indices another name in CSV.
    pub(super) fn keyed_by(self, name: &'static str) -> Self {
        Self { names: (name, self.names.1), ..self }
    }

    fn opening(&self) -> String {
        match self.format {
            Format::Csv | Format::Tsv => {
                format!("{}{}count\n", self.names.0, self.format.delimiter())
            }
            format => brackets(format).0.into(),
        }
    }

    /// The next count, as ASCII decimal.
    pub(crate) fn entry(&mut self, number: &[u8]) -> Result<()> {
        self.begin_line();
        let after: &[u8] = match self.format {
            Format::Text | Format::Plain | Format::Csv | Format::Tsv => b"\n",
            Format::Json => b"\"",
            _ => b"",
        };
        self.written += 1;
        if number.len() <= ALWAYS_IN_FULL {
            self.line.extend_from_slice(number);
            self.line.extend_from_slice(after);
            return Ok(self.out.write_all(&self.line)?);
        }
        self.out.write_all(&self.line)?;
        self.out.write_all(&summary_if(self.summarise, number))?;
        Ok(self.out.write_all(after)?)
    }

    /// Sets the line to what stands before the next count.
    fn begin_line(&mut self) {
        self.line.clear();
        if self.written == 0 {
            self.line.extend(self.opening().bytes());
        }
        match self.format {
            Format::Text | Format::Plain => self.push_key(label::key, " "),
            Format::Csv | Format::Tsv => self.push_key(label::csv, self.format.delimiter()),
            _ if self.written > 0 => self.line.extend(b", "),
            _ => {}
        }
        if self.format == Format::Json {
            self.line.push(b'"');
        }
    }

    fn push_key(&mut self, quoted: fn(&str) -> Cow<'_, str>, separator: &str) {
        match self.keys.next().expect("each count has a key") {
            ListKey::Number(number) => {
                self.line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            }
            ListKey::Text(text) => self.line.extend_from_slice(quoted(&text).as_bytes()),
        }
        self.line.extend(separator.bytes());
    }

    pub(crate) fn finish(self) -> Result<()> {
        if self.written == 0 {
            self.out.write_all(self.opening().as_bytes())?;
        }
        self.out.write_all(brackets(self.format).1.as_bytes())?;
        Ok(match self.format {
            Format::Json => {
                let keys = label::json_list(self.again.take(self.written).map(String::from));
                writeln!(self.out, "\"{}\": {keys}}}", self.names.1)
            }

            Format::List => writeln!(self.out),
            _ => Ok(()),
        }?)
    }
}
