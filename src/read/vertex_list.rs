//! Sets of vertices and vectors over them, as typed or as listed in a file.

use super::text::fields::{TextField, spreadsheet_error};
use super::text::input;
use super::text::spellings::Spellings;
use super::{List, column, list_fractions};
use crate::graph::select::Finder;
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::{Context, Error, Graph, Options, Rational, Result};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Text that names some vertices, or gives them weights. `@FILE` stands for the text of a file.
///
/// A label that itself starts with `@` wins over a file. The file is read once, when it is needed.
///
/// ```
/// use matwalk::{Graph, Options, VertexList};
///
/// let (graph, options) = (Graph::from_edges([("a", "b"), ("b", "c")])?, Options::new());
/// assert_eq!(VertexList::new("c,a").indices(&graph, &options)?, [2, 0]);
///
/// let weights = VertexList::new("a=5, c=0.5").weights(&graph, &options)?;
/// assert_eq!(weights, VertexList::new("[5, 0, 1/2]").weights(&graph, &options)?);
/// assert_eq!(graph.walks().left(weights).moves(1).digits()?, "11/2");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VertexList {
    argument: String,
    file: Arc<OnceLock<String>>,
}

impl<T: Into<String>> From<T> for VertexList {
    fn from(argument: T) -> Self {
        Self::new(argument)
    }
}

impl VertexList {
    /// Nothing is read or checked until there is a graph to look in.
    pub fn new(argument: impl Into<String>) -> Self {
        Self { argument: argument.into(), file: Arc::default() }
    }

    /// The vertices that are named: by labels separated by commas, by `all`, or in a file that has
    /// one label on each line.
    pub fn indices(&self, graph: &Graph, options: &Options) -> Result<Vec<usize>> {
        self.vertices(graph, true, &Context::new(options))
    }

    pub(super) fn vertices(
        &self,
        graph: &Graph,
        takes_all: bool,
        context: &Context,
    ) -> Result<Vec<usize>> {
        let (mut finder, mut vertices) = (graph.finder(), Vec::new());
        let typed = finder.resolve(&self.argument, takes_all, &mut |vertex| vertices.push(vertex));
        self.or_from_file(typed.map(|()| vertices), context, |text| {
            let mut vertices = Vec::new();
            for (number, line) in (1..).zip(text.lines()) {
                match labelled(&mut finder, line) {
                    Err(_) if is_blank(line) => {}
                    vertex => {
                        vertices.push(vertex.map_err(|e| e.at(format_args!("line {number}")))?)
                    }
                }
            }
            Ok(vertices)
        })
    }

    /// A weight for each vertex: from a list in the order of the vertices, from pairs such as
    /// `a=5,c=7`, or from a file that holds either of those, or lines of a label and a number.
    pub fn weights(&self, graph: &Graph, options: &Options) -> Result<Vec<Rational>> {
        let typed = weights(&self.argument, graph);
        self.or_from_file(typed, &Context::new(options), |text| weights(text, graph))
    }

    /// What was typed, or if that made no sense and names a file, what `read` makes of the file.
    fn or_from_file<T>(
        &self,
        typed: Result<T>,
        context: &Context,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let Some(path) = self.argument.strip_prefix('@').filter(|_| typed.is_err()) else {
            return typed;
        };
        let text = match self.file.get() {
            Some(text) => text,
            // Most likely these are labels, and one of them is wrong.
            None if path.contains([',', '=']) && !Path::new(path).exists() => return typed,
            None => {
                let text = input::read_text(path, &context.delegated())?;
                self.file.get_or_init(|| text)
            }
        };
        read(text).map_err(|error| error.at(input::name(Path::new(path))))
    }
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || (line.starts_with('#') && spreadsheet_error(line).is_none())
}

/// The vertex with this label, which may be in quotes.
fn labelled(finder: &mut Finder<'_>, label: &str) -> Result<usize> {
    finder.find(label).map_or_else(|| finder.require(&TextField(label.trim()).text()), Ok)
}

fn weights(text: &str, graph: &Graph) -> Result<Vec<Rational>> {
    let (mut finder, mut weights) = (graph.finder(), vec![None; graph.vertex_count()]);
    let mut weigh = |label: &str, number: &str| {
        let (vertex, weight) = (labelled(&mut finder, label)?, list_fractions::one(number)?);
        match weights[vertex].replace(weight) {
            Some(_) => Err(Error::input(format!("{:?} has a weight already", excerpt(label)))),
            None => Ok(()),
        }
    };
    let is_data = |fields: &[TextField]| {
        let is_own_header = matches!(fields, [TextField("label"), TextField("count")]);
        !is_own_header && graph.vertex(&fields[0].text()).is_some()
    };
    if !column::read(text, is_data, |row| weigh(row.key.0, &row.number))? {
        let Some(pairs) = pairs(text, graph)? else { return weights_in_order(text, graph) };
        Spellings::check_list(text, pairs.iter().map(|pair| pair.1))?;
        for (position, (label, number)) in (1..).zip(pairs) {
            weigh(label, number).map_err(|error| error.at(format_args!("entry {position}")))?;
        }
    }
    Ok(weights.into_iter().map(Option::unwrap_or_default).collect())
}

fn weights_in_order(text: &str, graph: &Graph) -> Result<Vec<Rational>> {
    let (weights, size) = (List::text(text).rationals()?, graph.vertex_count());
    if weights.len() != size {
        return Err(Error::input(format!(
            "the vector has length {}, and needs a number for each of the {size} vertices; \
             to give only some, write pairs such as {}=1",
            weights.len(),
            excerpt(&graph.label(0))
        )));
    }
    Ok(weights)
}

/// Each label and its number, unless the text is a plain list.
fn pairs<'t>(text: &'t str, graph: &Graph) -> Result<Option<Vec<(&'t str, &'t str)>>> {
    let lines = || text.lines().map(str::trim).filter(|line| !is_blank(line));
    // A count for each vertex is written so as text, whatever its labels hold. One line of two
    // numbers is rather a list, if there are two vertices.
    let mut finder = graph.finder();
    let counts = lines().map(|line| {
        line.rsplit_once(' ')
            .filter(|(label, number)| is_number(number) && labelled(&mut finder, label).is_ok())
    });
    if let Some(rows) = counts.collect::<Option<Vec<_>>>()
        && !matches!(rows[..], [(first, _)] if is_number(first) && graph.vertex_count() == 2)
        && !rows.is_empty()
    {
        return Ok(Some(rows));
    }
    if lines().any(|line| line.contains('=')) {
        let assigned = lines().map(assignments).collect::<Result<Vec<_>>>()?;
        return Ok(Some(assigned.concat()));
    }

    let is_word = |text: &str| !text.is_empty() && !text.contains(['[', ']', '(', ')', ',', ';']);
    let is_name = |text: &str| is_word(text) && text.starts_with(char::is_alphabetic);
    let rows = lines().map(|line| match line.rsplit_once(',') {
        Some((label, number)) if is_name(label) => Some((label, number)),
        _ => line.rsplit_once(char::is_whitespace).filter(|(label, number)| {
            is_word(number)
                && (is_name(label) || is_word(label) && label.split_whitespace().count() == 1)
        }),
    });
    let rows: Option<Vec<_>> = rows.collect();
    if rows.is_none() && lines().count() > 1 && lines().all(is_two_numbers) {
        return Err(Error::input(
            "each line could be a label and a number, two numbers, or one with a decimal comma: \
             write label=number, or decimals with a point",
        ));
    }
    Ok(rows.filter(|rows| rows.len() > 1 || rows.iter().any(|row| is_name(row.0))))
}

fn is_two_numbers(line: &str) -> bool {
    line.split_once(',').is_some_and(|(a, b)| [a, b].into_iter().all(is_number))
}

/// The `label=number` pairs of one line. A label may hold commas, and so may a number in brackets
/// or between semicolons.
fn assignments(line: &str) -> Result<Vec<(&str, &str)>> {
    let bracketed = line.strip_prefix(['[', '{']).and_then(|rest| rest.strip_suffix([']', '}']));
    let separator = if line.contains(';') { ';' } else { ',' };
    let (mut rest, mut pairs) = (bracketed.unwrap_or(line), Vec::new());
    while !rest.trim().is_empty() {
        let (label, after) = rest.split_once('=').ok_or_else(|| {
            Error::input(format!("{:?} has no weight: write label=number", excerpt(rest.trim())))
        })?;
        let mut depth = 0;
        let end = after.find(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            c == separator && depth == 0
        });
        pairs.push((label.trim(), &after[..end.unwrap_or(after.len())]));
        rest = end.map_or("", |end| &after[end + 1..]);
    }
    Ok(pairs)
}
