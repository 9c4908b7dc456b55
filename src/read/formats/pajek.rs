//! Pajek: `*Vertices N` and their names, then sections of arcs and edges between numbers from 1.
//!
//! A heading such as `*Edges :2`, or a line such as `2: 1 3`, names a relation. Each is a graph.

use super::links::{Links, Repeats};
use super::network::by_names_or_ids;
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::matrix::limits;
use crate::number::cell;
use crate::number::excerpt;
use crate::read::text::document::{Document, counted, starts_with};
use crate::read::text::entry;
use crate::read::text::xml;
use std::collections::BTreeMap;
use std::iter::Peekable;

/// The parts of a project file that describe vertices, and have a `*Vertices` line of their own.
const NOT_NETWORKS: [&str; 5] = ["*partition", "*vector", "*permutation", "*cluster", "*hierarchy"];

struct PajekParser<'a> {
    document: Document<'a>,
    count: usize,
    /// In a two-mode network, how many vertices the first side has.
    first_side: Option<usize>,
    names: Vec<(usize, String)>,
    relations: BTreeMap<usize, Links<'a>>,
    /// The relation that the heading of this section names, or else 0.
    relation: usize,
}

pub(crate) fn starts(line: &str) -> bool {
    // The line may be a whole file, in which even the first word is long.
    let may_be = line.trim_start().starts_with(['*', '"']);
    let heading = may_be.then(|| words(line).next()).flatten().unwrap_or("");
    ["*vertices", "*network"].iter().any(|known| known.eq_ignore_ascii_case(heading))
}

pub(crate) fn read(mut document: Document) -> Result<Vec<Reading>> {
    let (mut lines, mut readings) = (document.content_lines().peekable(), Vec::new());
    while let Some(line) = lines.next() {
        if starts_with(line, "*vertices") {
            document = document.cut_at(line);
            readings.extend(PajekParser::new(document, line)?.network(&mut lines)?);
        } else if is_no_network(line) {
            lines.next_if(|line| starts_with(line, "*vertices"));
            section(&mut lines).for_each(drop);
        } else if starts_with(line, "*description") {
            section(&mut lines).for_each(drop);
        } else if !starts_with(line, "*network") {
            return Err(document.error(line, "a Pajek network starts with \"*Vertices N\""));
        }
    }
    Ok(readings)
}

fn is_no_network(heading: &str) -> bool {
    NOT_NETWORKS.iter().any(|name| starts_with(heading, name))
}

/// The lines up to the next heading.
fn section<'a>(
    lines: &mut Peekable<impl Iterator<Item = &'a str>>,
) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(|| lines.next_if(|line| !line.starts_with('*')))
}

/// The words of a line. One in quotes may hold spaces.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = Some(line.trim_start()).filter(|rest| !rest.is_empty())?;
        let quoted = rest.strip_prefix('"').and_then(|inner| inner.split_once('"'));
        let word;
        (word, line) =
            quoted.or_else(|| rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        Some(word)
    })
}

impl<'a> PajekParser<'a> {
    fn new(document: Document<'a>, heading: &str) -> Result<Self> {
        let mut sizes = words(heading).skip(1).map(entry::natural);
        let missing = || document.error(heading, "the number of vertices is missing");
        let count = sizes.next().flatten().ok_or_else(missing)?;
        require_vertices(count).map_err(|error| document.locate(heading, error))?;
        let first_side = sizes.next().flatten().filter(|side| (1..count).contains(side));
        Ok(Self {
            document,
            count,
            first_side,
            names: Vec::new(),
            relations: BTreeMap::new(),
            relation: 0,
        })
    }

    fn network(
        mut self,
        lines: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> Result<Vec<Reading>> {
        for line in section(lines) {
            let mut words = words(line);
            let vertex = self.vertex(words.next(), line)?;
            self.names.extend(words.next().map(|word| (vertex, xml::unescaped(word).into_owned())));
        }
        while let Some(heading) = lines.next_if(|line| !starts(line) && !is_no_network(line)) {
            let number =
                heading.split('"').next().and_then(|start| words(start.split_once(':')?.1).next());
            self.relation = number.and_then(entry::natural).unwrap_or(0);
            if self.relation > 0 {
                self.links(self.relation);
            }
            match &*heading.split([' ', '\t', ':']).next().unwrap_or("").to_ascii_lowercase() {
                "*description" => {
                    section(lines).for_each(drop);
                    Ok(())
                }
                "*arcs" => section(lines).try_for_each(|line| self.edge(line, true)),
                "*edges" => section(lines).try_for_each(|line| self.edge(line, false)),
                "*arcslist" => section(lines).try_for_each(|line| self.neighbours(line, true)),
                "*edgeslist" => section(lines).try_for_each(|line| self.neighbours(line, false)),
                "*matrix" => self.matrix(heading, section(lines)),
                _ => {
                    let message = format!("{:?} is no section of a network", excerpt(heading));
                    Err(self.document.error(heading, message))
                }
            }?;
        }
        // One name is enough to make every vertex need a label in words.
        let named = if self.names.is_empty() { 0 } else { self.count };
        self.document.admit_unweighted(self.count, 0.0, named as f64 * limits::BYTES_PER_NAME)?;
        if self.relations.is_empty() {
            self.links(0);
        }
        let numbers = (1..=named).map(|number| number.to_string()).collect();
        let (labels, doubt) = if named == 0 {
            (Labels::From(1), None)
        } else {
            by_names_or_ids(numbers, self.names, true)
        };
        let finish = |links: Links| {
            let reading =
                links.finish((self.count, labels.clone()), Repeats::Parallel, "a Pajek network")?;
            Ok(reading.warning(doubt.clone()))
        };
        self.relations.into_values().map(finish).collect()
    }

    fn links(&mut self, relation: usize) -> &mut Links<'a> {
        self.relations.entry(relation).or_insert_with(|| Links::new(self.document))
    }

    /// The relation that a line is in, and its other words.
    fn split<'l>(&self, line: &'l str) -> (usize, impl Iterator<Item = &'l str> + use<'l>) {
        let own = line
            .split_once(':')
            .and_then(|(number, rest)| Some((entry::natural(number.trim())?, rest)));
        let (relation, rest) = own.unwrap_or((self.relation, line));
        (relation, words(rest))
    }

    fn vertex(&self, word: Option<&str>, line: &str) -> Result<usize> {
        let word = word.ok_or_else(|| self.document.error(line, "this edge has no target"))?;
        entry::vertex(word, self.count).map_err(|error| self.document.locate(line, error))
    }

    /// Two vertices, perhaps a weight, and then how to draw the edge.
    fn edge(&mut self, line: &str, directed: bool) -> Result<()> {
        let (relation, mut words) = self.split(line);
        let ends = (self.vertex(words.next(), line)?, self.vertex(words.next(), line)?);
        self.links(relation).add(
            ends,
            directed,
            words.next().filter(|word| cell::is_number(word)),
            line,
        )
    }

    fn neighbours(&mut self, line: &str, directed: bool) -> Result<()> {
        let (relation, mut words) = self.split(line);
        let from = self.vertex(words.next(), line)?;
        words.try_for_each(|word| {
            let to = self.vertex(Some(word), line)?;
            self.links(relation).add((from, to), directed, None, line)
        })
    }

    /// A square of arcs or, in a two-mode network, the edges from the first side to the second.
    fn matrix(&mut self, heading: &str, lines: impl Iterator<Item = &'a str>) -> Result<()> {
        let (height, skipped) = self.first_side.map_or((self.count, 0), |side| (side, side));
        let (width, mut held) = (self.count - skipped, 0);
        let (relation, directed) = (self.relation, self.first_side.is_none());
        self.links(relation).weighs = true;
        for word in lines.flat_map(words) {
            if held < height * width
                && !cell::is_zero(word).map_err(|error| self.document.locate(word, error))?
            {
                let ends = (held / width, skipped + held % width);
                self.links(relation).add(ends, directed, Some(word), word)?;
            }
            held += 1;
        }
        self.links(relation).weighs = self.document.conventions.weighs();
        if held != height * width {
            let needed = counted(height * width, "entry");
            return Err(self
                .document
                .error(heading, format_args!("the matrix needs {needed} but holds {held}")));
        }
        Ok(())
    }
}
