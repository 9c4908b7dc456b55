//! Matrices as programs display them. Each is rewritten, line for line, for another reader.

use super::reading::Reading;
use super::{grid, literal, rows};
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::read::text::document::{Document, split_line};
use crate::{InputFormat, Result};

/// Whether a Markdown table starts here: a header above its rule or, if `is_open`, a row between bars.
pub(crate) fn starts_markdown(document: Document, is_open: bool) -> bool {
    let mut lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or("");
    let is_row = first.len() > 1 && first.starts_with('|') && first.ends_with('|');
    (is_open && (is_row || is_rule(first)))
        || (first.contains('|') && lines.next().is_some_and(is_rule))
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:+ \t".contains(c))
}

pub(crate) fn markdown_as_csv(document: Document) -> Result<String> {
    let cell = |cell: &str| {
        let cell = cell.trim();
        let unmarked = |mark| cell.strip_prefix(mark)?.strip_suffix(mark);
        let cell = ["**", "`", "$"].into_iter().find_map(unmarked).unwrap_or(cell);
        let needs_quotes = cell.contains([',', ';', '"', '#', '%'])
            || (cell.contains(' ') && !cell.split_whitespace().all(is_number));
        if needs_quotes { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.into() }
    };
    let row = |line: &str| match line.trim() {
        line if line.is_empty() || is_rule(line) => Ok("\n".into()),
        line if line.contains('|') => {
            let line = line.strip_prefix('|').unwrap_or(line);
            let cells: Vec<String> =
                line.strip_suffix('|').unwrap_or(line).split('|').map(cell).collect();
            Ok(cells.join(",") + "\n")
        }
        line => Err(document
            .error(line, format_args!("{:?} is not a row of the table: remove it", excerpt(line)))),
    };
    document.body.lines().map(row).collect()
}

/// The factor on a line such as MATLAB's `1.0e+03 *`.
pub(crate) fn scale(line: &str) -> Option<&str> {
    line.strip_suffix('*').map(str::trim).filter(|factor| is_number(factor))
}

/// A grid under its scale line. The scale becomes each entry's exponent.
pub(crate) fn read_scaled(document: Document) -> Result<Reading> {
    let (first, rows) = split_line(document.body);
    let exponent = scale(first.trim()).and_then(|factor| factor.split_once(['e', 'E']));
    let exponent = exponent.filter(|parts| {
        parts.0.trim_end_matches('0').trim_end_matches('.') == "1" && parts.0 != "10"
    });
    let Some(exponent) = exponent.and_then(|parts| parts.1.parse::<i16>().ok()) else {
        return Err(document.error(first, "this factor is not applied: multiply the entries by it"));
    };
    let (mut text, mut may_be_rounded, mut lacks_digits) = (String::from("\n"), false, false);
    for line in rows.lines() {
        for word in line.split_whitespace() {
            if !is_number(word) {
                let message = "is not a number: save the whole matrix with writematrix, or show it with mat2str";
                return Err(document.error(word, format_args!("{:?} {message}", excerpt(word))));
            }
            if let Some((_, decimals)) = word.split_once('.') {
                may_be_rounded |=
                    !decimals.ends_with('0') || i64::from(exponent) >= decimals.len() as i64;
                lacks_digits |= i64::from(exponent) > decimals.len() as i64;
            }
            text += &format!("{word}e{exponent} ");
        }
        text.push('\n');
    }
    let doubt = may_be_rounded.then(|| {
        let line = document.line(first);
        format!(
            "line {line}: entries under a scale are shown rounded, and mat2str gives every digit"
        )
    });
    let doubt =
        if lacks_digits { document.unless_stated(doubt, InputFormat::Matrix)? } else { doubt };
    Ok(grid::read(document.rewritten(&text))?.warning(doubt))
}

/// What follows the label in Maxima's `(%o1) ...`.
pub(crate) fn after_maxima_label(line: &str) -> Option<&str> {
    let (label, rest) = line.trim_start().strip_prefix("(%")?.split_once(')')?;
    label.chars().all(char::is_alphanumeric).then(|| rest.trim_start())
}

/// Whether rows in brackets start here that have Maxima's label to their left.
pub(crate) fn is_maxima_display(document: Document) -> bool {
    after_maxima_label(split_line(document.body).0).is_some_and(|rest| rest.starts_with('['))
}

/// The arguments of R's `matrix(c(...), ...)`, which may be assigned with `<-`.
pub(crate) fn r_arguments(text: &str) -> Option<&str> {
    let (name, arguments) = text.split_once("matrix(")?;
    let name = name.trim();
    let is_named = name.is_empty() || ["<-", "="].iter().any(|mark| name.ends_with(mark));
    let data = arguments.trim_start();
    let data = data.strip_prefix("data").map_or(data, |rest| rest.trim_start_matches([' ', '=']));
    data.strip_prefix("c(").filter(|_| is_named)
}

/// R fills a matrix by columns, unless it is told `byrow = TRUE`.
fn read_r(document: Document, arguments: &str) -> Result<Reading> {
    document.admit_entries()?;
    let fault = || {
        document.error(
            arguments,
            "write a square matrix as matrix(c(...), nrow = N), perhaps with ncol and byrow",
        )
    };
    let arguments = arguments.trim_end_matches([';', ' ', '\t', '\n']).strip_suffix(')');
    let (entries, settings) = arguments.and_then(|all| all.rsplit_once(')')).ok_or_else(fault)?;
    let entries = Vec::from_iter(entries.split(',').map(str::trim));
    let (size, mut by_columns, mut is_sized) = (entries.len().isqrt(), true, entries.len() == 1);
    for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let (name, value) = setting.split_once('=').unwrap_or(("", setting));
        match (name.trim(), value.trim()) {
            ("" | "byrow", "TRUE" | "T") => by_columns = false,
            ("" | "byrow", "FALSE" | "F") => {}
            ("" | "nrow" | "ncol", side) if side.trim_end_matches('L').parse() == Ok(size) => {
                is_sized = true
            }
            _ => return Err(fault()),
        }
    }
    if !is_sized || size * size != entries.len() {
        return Err(fault());
    }
    let rows = Vec::from_iter(entries.chunks(size).map(Vec::from));
    rows::square(document, &rows, by_columns, "a matrix from R")
}

/// The tall brackets of SymPy's pretty print, on the left and on the right.
pub(crate) const TALL_BRACKETS: [[char; 3]; 2] = [['⎡', '⎢', '⎣'], ['⎤', '⎥', '⎦']];

/// A literal, once the labels, tall brackets, spacing and broken lines of its display are gone.
pub(crate) fn read_literal(document: Document) -> Result<Reading> {
    let body = document.body;
    if let Some(arguments) = r_arguments(body) {
        return read_r(document, arguments);
    }
    if body.starts_with(TALL_BRACKETS[0]) {
        let text = body.replace(TALL_BRACKETS[0], "[").replace(TALL_BRACKETS[1], "]");
        return read_literal(document.rewritten(&text));
    }
    let is_spacing =
        |line: &str| line.trim().strip_prefix("[ ").is_some_and(|rest| rest.trim_start() == "]");
    if !body.contains("\\\n") && !body.contains("(%") && !body.lines().skip(1).any(is_spacing) {
        return literal::read(document);
    }
    let (mut text, mut is_continued) = (String::with_capacity(body.len()), false);
    for line in body.lines().map(|line| after_maxima_label(line).unwrap_or(line)) {
        let line = if is_continued { line.trim_start_matches([' ', '\t', '>']) } else { line };
        let broken = line.strip_suffix('\\');
        is_continued = broken.is_some();
        text.push_str(if is_spacing(line) { "" } else { broken.unwrap_or(line) });
        text.extend((!is_continued).then_some('\n'));
    }
    literal::read(document.rewritten(&text))
}
