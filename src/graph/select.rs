//! Picking vertices by label, and removing them.

use super::board::file_name;
use super::labels::Labels;
use super::vector::{Vector, require_within};
use super::{Graph, require_vertices};
use crate::number::excerpt;
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// How many labels an error quotes.
const LABELS_SHOWN: usize = 10;

/// Making an index of the names costs about as much as so many searches through them.
const SEARCHES_BEFORE_INDEX: usize = 16;

impl Graph {
    /// The row of the matrix that has this label or, on a flat board, this chess name.
    pub fn vertex(&self, label: &str) -> Option<usize> {
        self.finder().find(label)
    }

    /// The ranks and files of a board whose cells have chess names. A pad's keys have their own names.
    pub(crate) fn chessboard(&self) -> Option<(usize, usize)> {
        let &[ranks, files] = &self.board.as_ref()?.sides[..] else { return None };
        matches!(self.labels, Labels::From(_) | Labels::Numbers(_)).then_some((ranks, files))
    }

    /// The same flat board, with labels such as `a1` in place of numbers.
    pub(crate) fn with_chess_names(self) -> Result<Self> {
        let (ranks, files) = self
            .chessboard()
            .ok_or_else(|| Error::input("`Source::chess` needs a flat board, such as board:8x8"))?;
        let name = |vertex| {
            let cell =
                self.number(vertex).expect("a board's cells are numbered from 1") as usize - 1;
            format!("{}{}", file_name(cell % files), ranks - cell / files)
        };
        Ok(Self { labels: Labels::Names((0..self.vertex_count()).map(name).collect()), ..self })
    }

    pub(crate) fn finder(&self) -> Finder<'_> {
        Finder { graph: self, searches: 0, index: None }
    }

    /// The graph that is left when these vertices go. On a board they become gaps.
    ///
    /// ```
    /// use matwalk::{Graph, Piece};
    ///
    /// let ring = Graph::board(&[3, 3], Piece::ROOK)?.without(["b2"])?;
    /// assert_eq!((ring.vertex_count(), ring.arc_count()), (8, 24));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn without(&self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (mut gone, mut finder) = (Vec::new(), self.finder());
        for value in labels {
            finder.resolve(value.as_ref(), false, &mut |vertex| gone.push(vertex))?;
        }
        self.without_indices(gone)
    }

    /// The same as [`Self::without`], for vertices that are given by their rows.
    pub(crate) fn without_indices(
        &self,
        vertices: impl IntoIterator<Item = usize>,
    ) -> Result<Self> {
        let mut new_index = vec![Some(0); self.vertex_count()];
        for vertex in vertices {
            require_within(vertex, self.vertex_count())?;
            new_index[vertex] = None;
        }
        let kept: Vec<usize> = (0..new_index.len()).filter(|&at| new_index[at].is_some()).collect();
        require_vertices(kept.len())?;
        kept.iter().enumerate().for_each(|(new, &old)| new_index[old] = Some(new));
        let labels = self.labels.keeping(&kept);
        let board = self.board.as_ref().map(|board| board.keeping(&kept));
        let graph = match board {
            // A gap stops a piece that slides, so its moves are found afresh.
            Some(board) if self.is_unweighted() && self.marks.is_none() => {
                let moves = Self::on_board(board, labels)?;
                if self.has_loops() { moves } else { moves.without_loops() }
            }
            board => {
                let place = |row: usize, column: usize| new_index[row].zip(new_index[column]);
                let matrix =
                    self.entries.rearranged(|all| all.mapped(kept.len(), kept.len(), place));
                Self { board, ..Self::labelled(matrix, labels) }
            }
        };
        let rest = |vector: &Vector| vector.renumbered(|vertex| new_index[vertex]);
        let (starts, ends) = (self.own_starts().map(rest), self.own_ends().map(rest));
        let marks = self.marks().map(|marks| marks.keeping(&kept).into());
        Ok(Self { starts, ends, marks, arcs_per_move: self.arcs_per_move, ..graph })
    }
}

/// Looks up labels. Once it has been asked for many, it makes an index of the names.
pub(crate) struct Finder<'a> {
    graph: &'a Graph,
    searches: usize,
    index: Option<FxHashMap<&'a str, usize>>,
}

impl Finder<'_> {
    pub(crate) fn find(&mut self, label: &str) -> Option<usize> {
        let Graph { labels, board, .. } = self.graph;
        let find = |label: &str| labels.find(label, self.graph.vertex_count());
        let Labels::Names(names) = labels else {
            return find(label).or_else(|| find(&(board.as_ref()?.square(label)? + 1).to_string()));
        };
        self.searches += 1;
        if self.searches <= SEARCHES_BEFORE_INDEX {
            return find(label);
        }
        let index = || names.iter().map(String::as_str).zip(0..).collect();
        self.index.get_or_insert_with(index).get(label).copied()
    }

    /// The vertex with this label, which may have spaces around it.
    pub(crate) fn require(&mut self, label: &str) -> Result<usize> {
        let vertex = self.find(label).or_else(|| self.find(label.trim()));
        vertex.ok_or_else(|| self.unknown(label))
    }

    /// Visits the vertices that a label, a list of labels or `all` stands for.
    pub(crate) fn resolve(
        &mut self,
        value: &str,
        takes_all: bool,
        visit: &mut dyn FnMut(usize),
    ) -> Result<()> {
        if let Some(vertex) = self.find(value) {
            visit(vertex);
            return Ok(());
        }
        for label in value.split(',') {
            match self.require(label) {
                Err(_) if takes_all && label.trim().eq_ignore_ascii_case("all") => {
                    (0..self.graph.vertex_count()).for_each(&mut *visit);
                }
                vertex => visit(vertex?),
            }
        }
        Ok(())
    }

    fn unknown(&self, label: &str) -> Error {
        let last = self.graph.vertex_count() - 1;
        let known = if let Labels::From(first) = self.graph.labels {
            format!("{first} to {}", first + last as u64)
        } else {
            let quote = |label: &str| excerpt(label).escape_debug().to_string();
            let shown: Vec<_> = self.graph.labels().take(LABELS_SHOWN).map(|l| quote(&l)).collect();
            shown.join(", ") + if last < LABELS_SHOWN { "" } else { ", ..." }
        };
        let squares = self.graph.chessboard().map_or(String::new(), |(ranks, files)| {
            format!(", and the squares are also called a1 to {}{ranks}", file_name(files - 1))
        });
        let label = excerpt(label);
        Error::input(format!("no vertex is called {label:?}: the labels are {known}{squares}"))
    }
}
