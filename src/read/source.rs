//! Opening a GRAPH argument, whatever it stands for.

use super::VertexList;
use super::alterations::Alterations;
use super::formats::reading::Reading;
use super::formats::{latex, literal, pasted};
use super::parse::{Stream, listed};
use super::text::document::{Conventions, counted};
use super::text::input::{self, Input};
use super::text::{decode, unpack};
use crate::InputFormat;
use crate::graph::builtin::{self, Builtin};
use crate::graph::problem::{NamedProblem, ProblemConditions};
use crate::{Context, Error, Graph, Options, Piece, Result, Semiring, Zeros};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where graphs come from, and how to read them. Each setting is the flag of the same name.
///
/// ```
/// use matwalk::{Piece, Source};
///
/// let board = Source::new("board:3x3").piece(Piece::KING).without(["b2"]).read()?.into_graph();
/// assert_eq!((board.vertex_count(), board.arc_count()), (8, 24));
///
/// let reading = Source::text("a b 5\nb c 2").read()?;
/// assert!(reading.warnings()[0].contains("`Source::weights`"));
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    origin: Origin,
    pub(super) conventions: Conventions,
    piece: Option<Piece>,
    pub(super) alterations: Alterations,
    index: Option<usize>,
    member: Option<String>,
    pub(super) conditions: ProblemConditions,
}

#[derive(Clone, Debug)]
enum Origin {
    Argument(PathBuf),
    File(PathBuf),
    Text(String),
    Graph(Arc<Graph>),
}

/// The graphs of a [`Source`], in order.
pub struct Readings(Stream);

impl Source {
    /// What a GRAPH argument stands for: a name such as `board:8x8` or `puzzle:2x3`, a literal, a file,
    /// or `-` for standard input. For text that must not name a file, use [`Self::text`].
    pub fn new(argument: impl AsRef<Path>) -> Self {
        Self::of(Origin::Argument(argument.as_ref().into()))
    }

    /// A file, whatever it is called.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::of(Origin::File(path.as_ref().into()))
    }

    /// The content of a file, or a literal.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Origin::Text(text.into()))
    }

    /// A graph that is in memory already, so that the settings can change it as they would a file's.
    ///
    /// ```
    /// let source = matwalk::Source::graph(matwalk::Graph::from_rows([[0, 5], [7, 0]])?);
    /// assert_eq!(source.pattern(true).read()?.graph().walks().moves(1).count()?, 2.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn graph(graph: impl Into<Arc<Graph>>) -> Self {
        Self::of(Origin::Graph(graph.into())).expect_matrix(true)
    }

    fn of(origin: Origin) -> Self {
        let (conventions, conditions) = (Conventions::default(), ProblemConditions::default());
        Self {
            origin,
            conventions,
            conditions,
            piece: None,
            alterations: Alterations::default(),
            index: None,
            member: None,
        }
    }

    /// The piece on a keypad, board, torus or layout. It is the knight unless set.
    pub fn piece(mut self, piece: Piece) -> Self {
        self.piece = Some(piece);
        self
    }

    /// Removes these vertices, as [`Graph::without`](crate::Graph::without) does.
    pub fn without(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.alterations.without.extend(labels.into_iter().map(Into::into));
        self
    }

    /// Reads this format, whatever the extension and the content suggest.
    pub fn input_format(mut self, format: InputFormat) -> Self {
        self.conventions.format = Some(format);
        self
    }

    /// The direction of edges, where the format has none.
    pub fn directed(mut self, directed: bool) -> Self {
        self.conventions.directed = Some(directed);
        self
    }

    /// Counts an edge each time it is listed.
    pub fn multi(mut self, multi: bool) -> Self {
        self.conventions.multi = multi;
        self
    }

    /// Takes the weights of edges for multiplicities.
    pub fn weights(mut self, weights: bool) -> Self {
        self.conventions.weights = weights;
        self
    }

    /// Uses the weights of edges if there are any. Unlike [`Self::weights`], it suits a matrix too.
    pub fn any_weights(mut self, any_weights: bool) -> Self {
        self.conventions.any_weights = any_weights;
        self
    }

    /// Puts 2 on the diagonal for an undirected loop.
    pub fn loops_twice(mut self, twice: bool) -> Self {
        self.conventions.loops_twice = twice;
        self
    }

    /// Reads every non-zero entry as 1, fractions too.
    pub fn pattern(mut self, pattern: bool) -> Self {
        self.conventions.pattern = pattern;
        self
    }

    /// Reads the entries as costs, if this semiring has them. See [`Graph::from_costs`](crate::Graph::from_costs).
    ///
    /// The weights of edges are then read, and an edge with none costs 1. In a full matrix, an infinity or an
    /// empty cell is no arc.
    pub fn semiring(mut self, semiring: Semiring) -> Self {
        self.conventions.semiring = Some(semiring);
        self
    }

    /// Says what a cost of zero is. A full matrix needs this if it has zeros off its diagonal, and no infinity.
    pub fn zeros(mut self, zeros: Zeros) -> Self {
        self.conventions.zeros = Some(zeros);
        self
    }

    /// Drops every loop, before any [random walk](Self::random_walk) is made.
    pub fn no_loops(mut self, no_loops: bool) -> Self {
        self.alterations.no_loops = no_loops;
        self
    }

    /// Divides each row by its sum, once any vertices have been removed.
    ///
    /// See [`Graph::random_walk`](crate::Graph::random_walk).
    pub fn random_walk(mut self, random_walk: bool) -> Self {
        self.alterations.random_walk = random_walk;
        self
    }

    /// Labels a board's squares with their [chess names](Graph::with_chess_names).
    pub fn chess(mut self, chess: bool) -> Self {
        self.alterations.chess = chess;
        self
    }

    /// Reverses every arc, before any [random walk](Self::random_walk) is made.
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.alterations.transpose = transpose;
        self
    }

    /// Multiplies each move by a factor, after any [random walk](Self::random_walk) is made.
    pub fn discount(mut self, factor: impl crate::Number) -> Self {
        self.alterations.discount = Some(factor.to_rational());
        self.whole_rows(true)
    }

    /// The same as [`Self::without`], for labels that may be listed in a file.
    pub fn without_list(mut self, list: VertexList) -> Self {
        self.alterations.without_lists.push(list);
        self
    }

    /// Passes over the first lines. Zero says that the first line is data, however it looks.
    pub fn skip_lines(mut self, lines: usize) -> Self {
        self.conventions.skip_lines = Some(lines);
        self
    }

    /// Takes only this graph of several, counted from 1.
    pub fn index(mut self, index: usize) -> Self {
        self.index = Some(index);
        self
    }

    /// Reads this file of a zip or tar archive that holds several. Its folders may be left out.
    pub fn member(mut self, name: impl Into<String>) -> Self {
        self.member = Some(name.into());
        self
    }

    /// Says that a matrix is wanted, so that a small square grid is not taken for edges.
    pub fn expect_matrix(mut self, expect: bool) -> Self {
        self.conventions.expects_matrix = expect;
        self
    }

    /// Reads within the limits of these options, and reports progress to their observer.
    ///
    /// The time counts from when reading starts, or from [`Options::since`].
    ///
    /// ```
    /// use matwalk::{ErrorKind, Options, Source};
    ///
    /// let source = Source::new("complete:5000").options(Options::new().max_memory(100_000_000));
    /// assert_eq!(source.read().unwrap_err().kind(), ErrorKind::Limit);
    /// ```
    pub fn options(mut self, options: Options) -> Self {
        self.conventions.context = Context::new(&options);
        self
    }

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
        let is_typed = matches!(&self.origin, Origin::Argument(path) if inline(path).is_some());
        let (name, mut alterations) = (self.name(), self.alterations.clone());
        // Words and tilings are built with their marks.
        if matches!(&self.origin, Origin::Argument(path) if path.to_str().and_then(NamedProblem::of).is_some())
        {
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
            Origin::Argument(path) if inline(path).is_some() => Some("the literal".into()),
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

    fn open(&self, conventions: &Conventions) -> Result<Stream> {
        let argument = match &self.origin {
            Origin::Argument(argument) => argument.to_str(),
            _ => None,
        };
        let (builtin, problem) =
            (argument.and_then(Builtin::of), argument.and_then(NamedProblem::of));
        self.conditions.check(problem)?;
        let are_costs = conventions.preference().is_some();
        if conventions.zeros.is_some() && !are_costs {
            return Err(Error::input(
                "`Source::zeros` is for costs, and needs `Source::semiring` with min-plus or max-plus",
            ));
        }
        if are_costs
            && (problem.is_some()
                || self.alterations.random_walk
                || self.alterations.discount.is_some())
        {
            return Err(Error::input(
                "words, tilings, `Source::random_walk` and `Source::discount` give no costs, so their only `Source::semiring` is boolean",
            ));
        }
        if (conventions.by_weight || !self.alterations.by.is_empty()) && are_costs {
            return Err(Error::input("a statistic goes with no `Source::semiring` but boolean"));
        }
        let member = self.member.as_deref();
        let is_file = match &self.origin {
            _ if builtin.is_some() || problem.is_some() => {
                matches!(builtin, Some(Builtin::Layout(_)))
            }
            Origin::Argument(path) => inline(path).is_none(),
            origin => matches!(origin, Origin::File(_)),
        };
        if member.is_some() && !is_file {
            return Err(unpack::no_archive());
        }
        if self.piece.is_some() && !builtin.is_some_and(Builtin::takes_piece) {
            return Err(Error::input("`Source::piece` needs keypad, board:, torus: or layout:"));
        }
        let named = |(graph, description): (_, String)| {
            listed(vec![
                Reading::new(graph, description).warning(conventions.unheeded("a named graph")),
            ])
        };
        if let Some(problem) = problem {
            if conventions.by_weight {
                return Err(Error::input(
                    "words and tilings have no edges for `Source::by_weight` to add up: use `Source::by`",
                ));
            }
            if conventions.pattern
                || self.alterations.removes()
                || self.alterations.random_walk
                || self.alterations.no_loops
            {
                return Err(Error::input(
                    "words and tilings take no `Source::pattern`, `Source::without`, `Source::no_loops` or \
                     `Source::random_walk`",
                ));
            }
            let conditions =
                ProblemConditions { by: self.alterations.by.clone(), ..self.conditions.clone() };
            let (graph, description, warnings) = conditions.build(problem, &conventions.context)?;
            let reading =
                Reading::new(graph, description).warning(conventions.unheeded("a named graph"));
            return Ok(listed(vec![reading.warning(warnings)]));
        }
        if let Some(builtin) = builtin {
            let drawing = |path: &str| conventions.drawing(Input::open(Path::new(path))?, member);
            return Ok(named(builtin.build(
                self.piece.unwrap_or_default(),
                &conventions.context,
                drawing,
            )?));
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
            Origin::Argument(path) => match inline(path) {
                Some(text) => conventions.parse(
                    &decode::tidy(text.into()),
                    conventions.format.or(Some(InputFormat::Matrix)),
                ),
                None => conventions.load(open_argument(path)?, member),
            },
        }
    }
}

fn within(name: Option<&str>, error: Error) -> Error {
    match name {
        Some(name) => error.at(name),
        None => error,
    }
}

/// An argument that is a graph written out, and not the name of a file.
fn inline(argument: &Path) -> Option<&str> {
    let text = argument.to_str()?;
    let is_written_out = text.starts_with(literal::OPENERS)
        || literal::start(text.trim_start()).is_some()
        || text.contains([';', '\n'])
        || pasted::r_arguments(text).is_some()
        || text.contains("->")
        || is_list_of_edges(text)
        || latex::starts(text);
    (is_written_out && !argument.exists()).then_some(text)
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

// Reading changes nothing in a source, so a panic in an observer cannot leave it half changed.
impl UnwindSafe for Source {}
impl RefUnwindSafe for Source {}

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
