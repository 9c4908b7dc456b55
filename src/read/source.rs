//! Where graphs come from, and the settings for reading them.

use super::VertexList;
use super::alterations::Alterations;
use super::text::document::Conventions;
use crate::graph::problem::ProblemConditions;
use crate::{Context, Graph, InputFormat, Options, Piece, Semiring, Zeros};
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
    pub(super) origin: Origin,
    pub(super) conventions: Conventions,
    pub(super) piece: Option<Piece>,
    pub(super) alterations: Alterations,
    pub(super) index: Option<usize>,
    pub(super) member: Option<String>,
    pub(super) conditions: ProblemConditions,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Argument(PathBuf),
    File(PathBuf),
    Text(String),
    Graph(Arc<Graph>),
}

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

    /// Labels a board's squares with their chess names, such as `a1`.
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
}

// Reading changes nothing in a source, so a panic in an observer cannot leave it half changed.
impl UnwindSafe for Source {}
impl RefUnwindSafe for Source {}
