//! The description of a Markov chain, as text or JSON.

use super::label;
use crate::walks::Kind;
use crate::{Chain, Class, Fate, Format, Result};
use std::io::Write;

impl Chain {
    /// Writes the classes and the fate of each state, exactly or to so many `digits`.
    pub fn write(&self, format: Format, digits: Option<usize>, mut out: impl Write) -> Result<()> {
        format.among(&[Format::Text, Format::Json], "a chain")?;
        let convert = |value: &crate::question::Value<'_>| {
            Ok(value.with_text(Format::Plain, |text| String::from_utf8_lossy(text).into_owned()))
        };
        let fates = self.fates_in(&Kind { digits, convert })?;
        if format == Format::Json {
            self.write_json(&fates, &mut out)
        } else {
            self.write_text(&fates, &mut out)
        }
    }

    fn write_text(&self, fates: &[Fate<String>], out: &mut dyn Write) -> Result<()> {
        if self.is_by_columns() {
            writeln!(out, "The columns add up to 1, so a move goes from a column to a row.")?;
        }
        for (class, number) in self.classes().iter().zip(1..) {
            let kind = if class.is_closed { "closed" } else { "transient" };
            let period =
                class.period.map_or("no cycle".into(), |period| format!("period {period}"));
            writeln!(out, "Class {number} is {kind}, with {period}.")?;
            for &state in &class.states {
                write!(out, "  {}: ", label::shown(&self.graph.label(state)))?;
                match &fates[state] {
                    Fate::Recurrent { stationary } => {
                        writeln!(out, "stationary share {stationary}")?
                    }
                    Fate::Transient { chances, moves } => {
                        for (chance, number) in chances.iter().zip(1..).filter(|at| at.0 != "0") {
                            write!(out, "ends in class {number} with chance {chance}; ")?;
                        }
                        writeln!(out, "expected moves {moves}")?;
                    }
                }
            }
        }
        Ok(())
    }

    fn write_json(&self, fates: &[Fate<String>], out: &mut dyn Write) -> Result<()> {
        let sums = if self.is_by_columns() { "columns" } else { "rows" };
        write!(out, "{{\"sums\": \"{sums}\", \"classes\": [")?;
        for (at, Class { states, is_closed, period }) in self.classes().iter().enumerate() {
            let labels = label::json_list(states.iter().map(|&state| self.graph.label(state)));
            let (comma, period) = (
                if at == 0 { "" } else { ", " },
                period.map_or("null".into(), |period| period.to_string()),
            );
            write!(
                out,
                "{comma}{{\"states\": {labels}, \"closed\": {is_closed}, \"period\": {period}"
            )?;
            let (mut numbers, mut rows) = (Vec::new(), Vec::new());
            for &state in states {
                match &fates[state] {
                    Fate::Recurrent { stationary } => numbers.push(stationary),
                    Fate::Transient { chances, moves } => {
                        numbers.push(moves);
                        rows.push(label::json_list(chances));
                    }
                }
            }
            let numbers = label::json_list(numbers);
            if *is_closed {
                write!(out, ", \"stationary\": {numbers}}}")?;
            } else {
                write!(out, ", \"chances\": [{}], \"moves\": {numbers}}}", rows.join(", "))?;
            }
        }
        Ok(writeln!(out, "]}}")?)
    }
}
