//! Answers that are split by a statistic: lists by k, triangles, and polynomials.

use super::list::{LIST_FORMATS, ListKey, ListWriter, brackets, write_count};
use super::table::require_entries;
use super::{TableStyle, TableWriter, label, latex, summary_if};
use crate::question::Value;
use crate::{Context, Error, Format, Result, Shape, Walks};
use std::borrow::Cow;
use std::io::Write;

impl Walks<'_> {
    /// Writes an answer of any shape, with a distribution in place of each number.
    pub(super) fn write_split(
        &self,
        shape: Shape,
        format: Format,
        labelled: bool,
        out: &mut dyn Write,
    ) -> Result<()> {
        let context = &Context::new(&self.options);
        let split = self.split_to_write(shape, format, context)?;
        let ends = &split.ends;
        let lines = |take: &mut dyn FnMut(&[String]) -> Result<()>| {
            split.answer(context, &mut |line| {
                let text = |value: &Value<'_>| {
                    value.with_text(format, |text| ascii(summary_if(self.summary, text)))
                };
                take(&Vec::from_iter(line.iter().map(text)))
            })
        };
        let letter = self.graph.marks().and_then(|marks| marks.letter);
        let polynomial = |line: &[String]| {
            let terms = line.iter().enumerate().map(|(power, coefficient)| {
                (&**coefficient, monomial(letter.unwrap_or('y'), power as i64, format))
            });
            sum_of_terms(terms, format)
        };
        let (first, step) = self.indices();
        let mut list = match (shape, letter) {
            (Shape::SeriesEach(_), _) => {
                return Err(Error::input(
                    "a series is split by k or by vertex, but not by both: keep one k with `Walks::exactly`",
                ));
            }
            (Shape::Table, _) => {
                if self.nonzero || matches!(format, Format::Mtx | Format::Svg | Format::Edges) {
                    return Err(Error::input(
                        "a table of polynomials is written in full, as text, plain, csv, tsv, json, latex, gp or mathematica",
                    ));
                }
                let [rows, columns] =
                    [&ends.from, &ends.to].map(|side| Vec::from_iter(side.labels(self.graph)));
                require_entries(rows.len(), columns.len())?;
                let mut table = TableWriter::new(
                    format,
                    rows,
                    columns,
                    TableStyle { labelled, ..TableStyle::default() },
                    out,
                )?;
                lines(&mut |line| table.entry(polynomial(line).as_bytes()))?;
                return table.finish();
            }
            (Shape::Count, Some(_)) => {
                let write = write_count(format, false)?;
                return lines(&mut |line| write(polynomial(line).as_bytes(), out));
            }
            (Shape::Count, None) => {
                let mut list =
                    ListWriter::by_index(format, 0.into(), 1.into(), false, out)?.keyed_by("k");
                lines(&mut |line| line.iter().try_for_each(|count| list.entry(count.as_bytes())))?;
                return list.finish();
            }
            (Shape::Series, None) => {
                let indices = (0u64..).map(|line| (&first + &step * line).to_string());
                return write_triangle(format, ("n", "indices"), indices, &lines, out);
            }
            (Shape::Each(per), None) => {
                return write_triangle(
                    format,
                    ("label", "labels"),
                    ends.side(per).labels(self.graph),
                    &lines,
                    out,
                );
            }
            (Shape::Series, Some(_)) => ListWriter::by_index(format, first, step, false, out)?,
            (Shape::Each(per), Some(_)) => ListWriter::by_label(
                format,
                ends.side(per).labels(self.graph).map(ListKey::Text),
                false,
                out,
            )?,
        };
        lines(&mut |line| list.entry(polynomial(line).as_bytes()))?;
        list.finish()
    }
}

fn ascii(text: Cow<'_, [u8]>) -> String {
    String::from_utf8(text.into_owned()).expect("numbers are ASCII")
}

/// Calls a function with each line of counts.
type Lines<'a> = dyn Fn(&mut dyn FnMut(&[String]) -> Result<()>) -> Result<()> + 'a;

/// Writes a line for each key, with its counts by k. `names` is what one key is called in CSV, and all of them in JSON.
fn write_triangle(
    format: Format,
    names: (&str, &str),
    mut keys: impl Iterator<Item = String>,
    lines: &Lines<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    use Format::*;
    format.among(&LIST_FORMATS, "a triangle of counts")?;
    let delimiter = format.delimiter();
    let (opening, between) = match format {
        Csv | Tsv => (format!("{}{delimiter}k{delimiter}count\n", names.0), ""),
        Json | Gp | Mathematica => (brackets(format).0.into(), ", "),
        _ => (String::new(), ""),
    };
    let mut written = Vec::new();
    lines(&mut |counts| {
        let key = keys.next().expect("each line has a key");
        out.write_all(if written.is_empty() { &opening } else { between }.as_bytes())?;
        match format {
            Csv | Tsv => counts.iter().enumerate().try_for_each(|(k, count)| {
                writeln!(out, "{}{delimiter}{k}{delimiter}{count}", label::csv(&key))
            }),
            Json => write!(out, "{}", label::json_list(counts)),
            Gp => write!(out, "[{}]", counts.join(", ")),
            Mathematica => write!(out, "{{{}}}", counts.join(", ")),
            List => writeln!(out, "{}", counts.join(", ")),
            _ => writeln!(out, "{} {}", label::key(&key), counts.join(" ")),
        }?;
        written.push(key);
        Ok(())
    })?;
    if written.is_empty() {
        out.write_all(opening.as_bytes())?;
    }
    out.write_all(brackets(format).1.as_bytes())?;
    if format == Json {
        writeln!(out, "\"{}\": {}}}", names.1, label::json_list(written))?;
    }
    Ok(())
}

/// A power of a letter, which is empty for the power 0.
pub(crate) fn monomial(letter: char, power: i64, format: Format) -> String {
    match (power, format) {
        (0, _) => String::new(),
        (1, _) => letter.into(),
        (_, Format::Latex) => format!("{letter}^{{{power}}}"),
        (_, Format::Sympy) => format!("{letter}**{power}"),
        _ => format!("{letter}^{power}"),
    }
}

/// Coefficients and their monomials as a sum with no spaces, such as `1-4*x+x^2`.
pub(crate) fn sum_of_terms<'a>(
    terms: impl Iterator<Item = (&'a str, String)>,
    format: Format,
) -> String {
    let mut sum = String::new();
    for (coefficient, monomial) in terms.filter(|(coefficient, _)| *coefficient != "0") {
        let size = coefficient.trim_start_matches('-');
        if size != coefficient || !sum.is_empty() {
            sum.push(if size == coefficient { '+' } else { '-' });
        }
        if size != "1" || monomial.is_empty() {
            sum += &match size.split_once('/') {
                _ if format == Format::Latex => ascii(latex(size.as_bytes())),
                Some((above, below)) if format == Format::Sympy => {
                    format!("Rational({above},{below})")
                }
                _ => size.into(),
            };
            sum.extend((!monomial.is_empty() && format != Format::Latex).then_some('*'));
        }
        sum += &monomial;
    }
    if sum.is_empty() { "0".into() } else { sum }
}
