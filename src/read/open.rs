//! Opening a source, whatever it stands for: a named graph, a literal or a file.

use super::formats::reading::Reading;
use super::formats::{latex, literal, pasted};
use super::parse::{Stream, listed};
use super::source::{Origin, Source};
use super::text::document::{Conventions, counted};
use super::text::input::{self, Input};
use super::text::{decode, unpack};
use crate::graph::builtin::{self, Builtin};
use crate::graph::problem::{NamedProblem, ProblemConditions};
use crate::{Context, Error, Graph, InputFormat, Result};
use std::fmt;
use std::path::Path;

/// The graphs of a [`Source`], in order.
pub struct Readings(Stream);

impl Source {
    /// The one graph. It is an error if there are several and no [index](Self::index).
    pub fn read(&self) -> Result<Reading> {
        let mut readings = self.readings()?;
        let first = readings.next().expect("an input with no graph is an error")?;
        match readings.next().transpose()? {
            None => Ok(first),
            Some(_) => Err(self.named(Error::input(
                "it holds several graphs: pick one with `Source::index`, counting from 1",
            ))),
        }
    }

    /// Every graph. A stream of graph6 lines is read as it is asked for.
    ///
    /// ```
    /// let readings = matwalk::Source::text("Bw\nDQc\n").readings()?;
    /// let sizes: Vec<_> = readings.flatten().map(|r| r.into_graph().vertex_count()).collect();
    /// assert_eq!(sizes, [3, 5]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn readings(&self) -> Result<Readings> {
        // The clock starts now, and not when the options were set.
        let context = Context::new(&self.conventions.context.options);
        let mut conventions = Conventions { context, ..self.conventions.clone() };
        let stream =
            conventions.context.stoppable(input::STAGE, || self.pick(self.open(&conventions)?));
        let stream = stream.map_err(|error| self.named(error))?;
        let is_typed = self.literal().is_some();
        let (name, mut alterations) = (self.name(), self.alterations.clone());
        // Words and tilings are built with their marks.
        if self.problem().is_some() {
            alterations.by.clear();
        }
        Ok(Readings(Box::new(stream.enumerate().map(move |(earlier, reading)| {
            // A limit on time is for each graph of a stream, however long the others were counted.
            if earlier > 0 && conventions.context.options.max_time.is_some() {
                conventions.context = Context::new(&conventions.context.options);
            }
            let mut reading = reading.map_err(|error| within(name.as_deref(), error))?;
            reading.warnings.append(&mut reading.warnings_about_input);
            let mut reading = alterations.apply(reading, &conventions, is_typed)?;
            if let Some(name) = &name {
                for warning in &mut reading.warnings {
                    *warning = format!("{name}: {warning}");
                }
            }
            Ok(reading)
        }))))
    }

    /// What messages call this source.
    fn name(&self) -> Option<String> {
        match &self.origin {
            Origin::Text(_) | Origin::Graph(_) => None,
            _ if self.literal().is_some() => Some("the literal".into()),
            Origin::Argument(path) | Origin::File(path) => Some(input::name(path)),
        }
    }

    fn named(&self, error: Error) -> Error {
        within(self.name().as_deref(), error)
    }

    fn pick(&self, stream: Stream) -> Result<Stream> {
        let mut stream = stream.peekable();
        if stream.peek().is_none() {
            return Err(Error::input("it holds no graph"));
        }
        let Some(index) = self.index else { return Ok(Box::new(stream)) };
        if index == 0 {
            return Err(Error::input("`Source::index` counts from 1"));
        }
        let (mut count, mut about_input, mut is_guess) = (0, Vec::new(), false);
        for reading in stream {
            let mut reading = reading?;
            about_input.append(&mut reading.warnings_about_input);
            is_guess |= reading.is_guess;
            count += 1;
            if count == index {
                (reading.warnings_about_input, reading.is_guess) = (about_input, is_guess);
                return Ok(listed(vec![reading]));
            }
        }
        Err(Error::input(format!(
            "`Source::index` is {index}, but it holds {}",
            counted(count, "graph")
        )))
    }

    fn argument(&self) -> Option<&str> {
        if let Origin::Argument(argument) = &self.origin { argument.to_str() } else { None }
    }

    fn builtin(&self) -> Option<Builtin<'_>> {
        self.argument().and_then(Builtin::of)
    }

    fn problem(&self) -> Option<NamedProblem<'_>> {
        self.argument().and_then(NamedProblem::of)
    }

    /// The argument, if it is a graph written out and not the name of a file.
    fn literal(&self) -> Option<&str> {
        self.argument().filter(|text| is_written_out(text) && !Path::new(text).exists())
    }

    fn is_file(&self) -> bool {
        match (self.builtin(), &self.origin) {
            (Some(builtin), _) => matches!(builtin, Builtin::Layout(_)),
            (None, Origin::Argument(_)) => self.problem().is_none() && self.literal().is_none(),
            (None, origin) => matches!(origin, Origin::File(_)),
        }
    }

    /// Refuses settings that do not go with each other, or with this kind of source.
    fn check_settings(&self) -> Result<()> {
        let Self { conventions, alterations, .. } = self;
        self.conditions.check(self.problem())?;
        let (is_problem, are_costs) =
            (self.problem().is_some(), conventions.preference().is_some());
        let changes_arcs = conventions.pattern
            || alterations.removes()
            || alterations.random_walk
            || alterations.no_loops;
        let fault = if conventions.zeros.is_some() && !are_costs {
            "`Source::zeros` is for costs, and needs `Source::semiring` with min-plus or max-plus"
        } else if are_costs
            && (is_problem || alterations.random_walk || alterations.discount.is_some())
        {
            "words, tilings, `Source::random_walk` and `Source::discount` give no costs, so their \
             only `Source::semiring` is boolean"
        } else if are_costs && (conventions.by_weight || !alterations.by.is_empty()) {
            "a statistic goes with no `Source::semiring` but boolean"
        } else if self.member.is_some() && !self.is_file() {
            return Err(unpack::no_archive());
        } else if self.piece.is_some() && !self.builtin().is_some_and(Builtin::takes_piece) {
            "`Source::piece` needs keypad, board:, torus: or layout:"
        } else if is_problem && conventions.by_weight {
            "words and tilings have no edges for `Source::by_weight` to add up: use `Source::by`"
        } else if is_problem && changes_arcs {
            "words and tilings take no `Source::pattern`, `Source::without`, `Source::no_loops` or \
             `Source::random_walk`"
        } else {
            return Ok(());
        };
        Err(Error::input(fault))
    }

    /// The graphs before any alteration. These `conventions` are the source's own, with a fresh clock.
    fn open(&self, conventions: &Conventions) -> Result<Stream> {
        self.check_settings()?;
        let (context, member) = (&conventions.context, self.member.as_deref());
        let named = |graph, description: String| {
            Reading::new(graph, description).warning(conventions.unheeded("a named graph"))
        };
        if let Some(problem) = self.problem() {
            let conditions =
                ProblemConditions { by: self.alterations.by.clone(), ..self.conditions.clone() };
            let (graph, description, warnings) = conditions.build(problem, context)?;
            return Ok(listed(vec![named(graph, description).warning(warnings)]));
        }
        if let Some(builtin) = self.builtin() {
            let drawing = |path: &str| conventions.drawing(Input::open(Path::new(path))?, member);
            let (graph, description) =
                builtin.build(self.piece.unwrap_or_default(), context, drawing)?;
            return Ok(listed(vec![named(graph, description)]));
        }
        if let Some(text) = self.literal() {
            let format = conventions.format.or(Some(InputFormat::Matrix));
            return conventions.parse(&decode::tidy(text.into()), format);
        }
        match &self.origin {
            Origin::Text(text) => {
                conventions.parse(&decode::tidy(text.clone()), conventions.format)
            }
            Origin::Graph(graph) => {
                let reading = Reading::new(Graph::clone(graph), "a matrix");
                Ok(listed(vec![reading.warning(conventions.unheeded("a matrix"))]))
            }
            Origin::File(path) => conventions.load(Input::open_file(path)?, member),
            Origin::Argument(path) => conventions.load(open_argument(path)?, member),
        }
    }
}

fn within(name: Option<&str>, error: Error) -> Error {
    match name {
        Some(name) => error.at(name),
        None => error,
    }
}

/// Whether an argument looks like a matrix or a list of edges.
fn is_written_out(text: &str) -> bool {
    text.starts_with(literal::OPENERS)
        || literal::start(text.trim_start()).is_some()
        || text.contains([';', '\n'])
        || pasted::r_arguments(text).is_some()
        || text.contains("->")
        || is_list_of_edges(text)
        || latex::starts(text)
}

/// Whether the text is like `1-2, 2-3`. A dot or a slash would rather suggest the name of a file.
fn is_list_of_edges(text: &str) -> bool {
    let has_dash_inside = |item: &str| item.trim().trim_matches('-').contains('-');
    text.contains(',') && text.split(',').all(has_dash_inside) && !text.contains(['.', '/'])
}

fn open_argument(argument: &Path) -> Result<Input> {
    if argument != Path::new("-") && argument.extension().is_none() && !argument.exists() {
        return Err(Error::input(format!(
            "there is no such file. A graph can also be a matrix such as '[[1,1],[1,0]]', or one of \
             these names: {}",
            builtin::FORMS
        )));
    }
    Input::open(argument)
}

impl Iterator for Readings {
    type Item = Result<Reading>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl fmt::Debug for Readings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Readings").finish_non_exhaustive()
    }
}
