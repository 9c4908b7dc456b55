//! One count, and lists of counts by label or by index.

use super::{label, latex, require_readable, summary};
use crate::{Format, Result};
use num_bigint::BigInt;
use std::io::Write;

/// Checks that a lone count can take `format`, and gives what writes one.
pub(crate) fn write_count(
    format: Format,
    summarise: bool,
) -> Result<impl Fn(&[u8], &mut dyn Write) -> Result<()>> {
    use Format::*;
    format.among(&[Text, Plain, Csv, Tsv, Json, List, Gp, Mathematica, Latex], "a count")?;
    require_readable(format, summarise)?;
    let (opening, closing) = if format == Json { ("{\"count\": \"", "\"}\n") } else { ("", "\n") };
    Ok(move |number: &[u8], out: &mut dyn Write| {
        out.write_all(opening.as_bytes())?;
        let shown = if summarise { summary(number) } else { number.into() };
        out.write_all(&if format == Latex { latex(&shown) } else { (*shown).into() })?;
        Ok(out.write_all(closing.as_bytes())?)
    })
}

fn write_number(number: &[u8], summarise: bool, out: &mut dyn Write) -> Result<()> {
    Ok(if summarise { out.write_all(&summary(number)) } else { out.write_all(number) }?)
}

/// Takes a list's counts in order. It writes nothing before the first.
pub(crate) struct ListWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    keys: Box<dyn Iterator<Item = String> + 'a>,
    /// The keys again, for JSON, which lists them apart.
    again: Box<dyn Iterator<Item = String> + 'a>,
    /// What one key is called in CSV, and all of them in JSON.
    names: (&'static str, &'static str),
    summarise: bool,
    written: usize,
}

impl<'a> ListWriter<'a> {
    pub(crate) fn by_label(
        format: Format,
        labels: impl Iterator<Item = String> + Clone + 'a,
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
        Self::new(format, indices.map(|index| index.to_string()), ("n", "indices"), summarise, out)
    }

    fn new(
        format: Format,
        keys: impl Iterator<Item = String> + Clone + 'a,
        names: (&'static str, &'static str),
        summarise: bool,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        use Format::*;
        format.among(&[Text, Plain, Csv, Tsv, Json, List, Gp, Mathematica], "a list of counts")?;
        require_readable(format, summarise)?;
        Ok(Self {
            out,
            format,
            keys: Box::new(keys.clone()),
            again: Box::new(keys),
            names,
            summarise,
            written: 0,
        })
    }

    fn opening(&self) -> String {
        match self.format {
            Format::Csv | Format::Tsv => {
                format!("{}{}count\n", self.names.0, self.format.delimiter())
            }
            Format::Json => "{\"counts\": [".into(),
            Format::Gp => "[".into(),
            Format::Mathematica => "{".into(),
            _ => String::new(),
        }
    }

    /// The next count, as ASCII decimal.
    pub(crate) fn entry(&mut self, number: &[u8]) -> Result<()> {
        let before = if self.written == 0 { self.opening() } else { String::new() };
        let comma = if self.written == 0 { "" } else { ", " };
        let mut key = || self.keys.next().expect("each count has a key");
        let after = match self.format {
            Format::Text | Format::Plain => {
                self.out.write_all(label::terminal(&key()).as_bytes())?;
                self.out.write_all(b" ").map(|()| "\n")
            }
            Format::Csv | Format::Tsv => {
                write!(self.out, "{before}{}{}", label::csv(&key()), self.format.delimiter())
                    .map(|()| "\n")
            }
            Format::Json => write!(self.out, "{before}{comma}\"").map(|()| "\""),
            _ => write!(self.out, "{before}{comma}").map(|()| ""),
        }?;
        self.written += 1;
        write_number(number, self.summarise, self.out)?;
        Ok(self.out.write_all(after.as_bytes())?)
    }

    pub(crate) fn finish(self) -> Result<()> {
        if self.written == 0 {
            self.out.write_all(self.opening().as_bytes())?;
        }
        Ok(match self.format {
            Format::Json => {
                let keys = label::json_list(self.again.take(self.written));
                writeln!(self.out, "], \"{}\": {keys}}}", self.names.1)
            }
            Format::Gp => writeln!(self.out, "]"),
            Format::Mathematica => writeln!(self.out, "}}"),
            Format::List => writeln!(self.out),
            _ => Ok(()),
        }?)
    }
}
