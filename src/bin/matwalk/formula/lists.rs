//! Lists of integers: typed, pasted, or in a file.

use crate::selection::usage;
use matwalk::num_bigint::BigInt;
use matwalk::{Result, parse_integer};
use std::{fs, io, path::Path};

/// The text of a list, and the name that messages give it.
pub struct List {
    name: String,
    text: String,
    in_file: bool,
}

/// Terms, with their first index if they came as a b-file.
pub struct Terms {
    pub values: Vec<BigInt>,
    pub first_index: Option<BigInt>,
}

impl List {
    /// The argument called `name` itself, or the file after an `@`, or standard input for `-`.
    pub fn of(argument: &str, name: &str) -> Result<Self> {
        match argument.strip_prefix('@').or((argument == "-").then_some(argument)) {
            Some(path) => Self::of_file(path),
            None => Ok(Self { name: name.into(), text: argument.into(), in_file: false }),
        }
    }

    /// The same, but a file needs no `@`.
    pub fn of_either(argument: &str, name: &str) -> Result<Self> {
        let list = Self::of(argument, name)?;
        let named = argument.contains(char::is_alphabetic) && !argument.contains([',', ' ', '\n']);
        let is_file = || Path::new(argument).exists() || (named && list.values().is_err());
        if !list.in_file && is_file() { Self::of_file(argument) } else { Ok(list) }
    }

    fn of_file(path: &str) -> Result<Self> {
        let name = if path == "-" { "standard input" } else { path };
        let mut bytes = vec![];
        let read = match path {
            "-" => io::Read::read_to_end(&mut io::stdin(), &mut bytes).map(|_| bytes),
            _ => fs::read(path),
        };
        let bytes = read.map_err(|cause| usage(format!("cannot read {name}: {cause}")))?;
        Ok(Self { name: name.into(), text: decode(&bytes), in_file: true })
    }

    /// The integers, apart by commas or white space.
    pub fn values(&self) -> Result<Vec<BigInt>> {
        let mut values = self.bare_words().unwrap_or_default();
        if !values.is_empty() {
            return Ok(values);
        }
        for (line, text) in self.lines() {
            for field in fields(text) {
                values.push(self.integer(field, line, values.len() + 1)?);
            }
        }
        if values.is_empty() {
            return Err(usage("the list is empty: give integers such as 1,2,3").at(&self.name));
        }
        Ok(values)
    }

    /// The list, if it is nothing but machine words. Long lists are, and this is far quicker.
    fn bare_words(&self) -> Option<Vec<BigInt>> {
        let mut values = vec![];
        for part in self.text.split(',') {
            let before = values.len();
            for word in part.split_ascii_whitespace() {
                values.push(word.parse::<i64>().ok()?.into());
            }
            if values.len() == before {
                return None;
            }
        }
        Some(values)
    }

    /// The same as [`Self::values`], unless each line is an index and a term, as in a b-file or CSV.
    pub fn terms(&self) -> Result<Terms> {
        let mut rows: Vec<_> = self.lines().map(|(line, text)| (line, fields(text))).collect();
        let plain = || Ok(Terms { values: self.values()?, first_index: None });
        // A list of two numbers a line has a comma after them, or no even steps in the first column.
        let wrapped = self.lines().any(|(_, text)| text.ends_with(','));
        let pairs = rows.iter().filter(|(_, fields)| fields.len() == 2).count();
        if wrapped || pairs < 2 || 2 * pairs <= rows.len() {
            return plain();
        }
        if !rows[0].1.concat().contains(|c: char| c.is_ascii_digit()) {
            rows.remove(0);
        }
        let (mut indices, mut values) = (vec![], vec![]);
        for (line, fields) in &rows {
            indices.push(self.integer(fields[0], *line, values.len() + 1)?);
            values.push(self.integer(fields[fields.len() - 1], *line, values.len() + 1)?);
        }
        let steps: Vec<BigInt> = indices.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        let even = steps.iter().filter(|&step| *step == steps[0] && *step > BigInt::ZERO).count();
        if 2 * even <= steps.len() || (steps.len() == 1 && steps[0] != 1.into()) {
            return plain();
        }
        for (at, (line, fields)) in rows.iter().enumerate() {
            let expected = &indices[0] + &steps[0] * at;
            if fields.len() != 2 || indices[at] != expected {
                let message = format!("this b-file needs the index {expected} and one term here");
                return Err(usage(message).at(format_args!("{}, line {line}", self.name)));
            }
        }
        Ok(Terms { values, first_index: indices.into_iter().next() })
    }

    /// Each line that holds anything, with its number, and without comments or list brackets.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text.lines().flat_map(|line| line.split('\r')).map(|line| {
            let line =
                line.split('#').next().unwrap_or(line).trim().trim_matches(['[', ']', '{', '}']);
            let inner = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let line = inner.filter(|inner| !inner.contains(')')).unwrap_or(line);
            line.trim_end_matches("...").trim_end_matches('…').trim()
        });
        (1..).zip(lines).filter(|(_, line)| !line.is_empty())
    }

    fn integer(&self, field: &str, line: usize, position: usize) -> Result<BigInt> {
        let value = match field.trim_matches(['"', '\'']) {
            "" => Err(usage("it is empty: write a zero as 0")),
            field => field.parse::<i64>().map(BigInt::from).or_else(|_| parse_integer(field)),
        };
        value.map_err(|error| {
            let line = if self.in_file { format!(", line {line}") } else { String::new() };
            error.at(format_args!("{}{line}, entry {position}", self.name))
        })
    }
}

/// A line's entries. Nothing between two commas is an empty one.
fn fields(line: &str) -> Vec<&str> {
    let parts = line.strip_suffix(',').unwrap_or(line).split([',', ';']).map(str::trim);
    parts.flat_map(|part| part.split_whitespace().chain(part.is_empty().then_some(""))).collect()
}

/// UTF-8, or UTF-16 under its byte order mark. Whatever else there is can only be in a comment.
fn decode(bytes: &[u8]) -> String {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into(),
    };
    let units: Vec<u16> = bytes[2..].as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
