//! Picking vertices by label, and removing them.

use super::labels::Labels;
use super::{Graph, require_vertices};
use crate::number::excerpt;
use crate::{Error, Result};
use rustc_hash::FxHashSet;

/// How many labels an error quotes.
const LABELS_SHOWN: usize = 10;

impl Graph {
    /// The row of the matrix that has this label or, on a flat board, this chess name.
    pub fn vertex(&self, label: &str) -> Option<usize> {
        let find = |label: &str| self.labels.find(label, self.vertex_count());
        find(label).or_else(|| {
            let numbered = !matches!(self.labels, Labels::Names(_));
            let cell = self.board.as_ref().filter(|_| numbered)?.square(label)?;
            find(&(cell + 1).to_string())
        })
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
        let mut new_index = vec![Some(0); self.vertex_count()];
        for value in labels {
            self.resolve(value.as_ref(), false, &mut |vertex| new_index[vertex] = None)?;
        }
        let kept: Vec<usize> = (0..new_index.len()).filter(|&at| new_index[at].is_some()).collect();
        require_vertices(kept.len())?;
        let labels = self.labels.keeping(&kept);
        if let Some(board) = &self.board {
            return Self::on_board(board.keeping(&kept), labels);
        }
        kept.iter().enumerate().for_each(|(new, &old)| new_index[old] = Some(new));
        let place = |row: usize, column: usize| new_index[row].zip(new_index[column]);
        Ok(Self::labelled(self.matrix.mapped(kept.len(), kept.len(), place), labels))
    }

    /// The vertices that labels, lists of labels and `all` stand for: in that order, each once.
    pub(crate) fn select(&self, values: &[String]) -> Result<Vec<usize>> {
        let (mut chosen, mut seen) = (Vec::new(), FxHashSet::default());
        for value in values {
            self.resolve(value, true, &mut |vertex| {
                if seen.insert(vertex) {
                    chosen.push(vertex);
                }
            })?;
        }
        Ok(chosen)
    }

    fn resolve(&self, value: &str, takes_all: bool, visit: &mut dyn FnMut(usize)) -> Result<()> {
        if let Some(vertex) = self.vertex(value) {
            visit(vertex);
            return Ok(());
        }
        for label in value.split(',') {
            match self.vertex(label).or_else(|| self.vertex(label.trim())) {
                Some(vertex) => visit(vertex),
                None if takes_all && label.trim().eq_ignore_ascii_case("all") => {
                    (0..self.vertex_count()).for_each(&mut *visit);
                }
                None => return Err(self.unknown(label)),
            }
        }
        Ok(())
    }

    fn unknown(&self, label: &str) -> Error {
        let last = self.vertex_count() - 1;
        let known = if let Labels::From(first) = self.labels {
            format!("{first} to {}", first + last as u64)
        } else {
            let quote = |label: &str| excerpt(label).escape_debug().to_string();
            let shown: Vec<_> = self.labels().take(LABELS_SHOWN).map(|l| quote(&l)).collect();
            shown.join(", ") + if last < LABELS_SHOWN { "" } else { ", ..." }
        };
        Error::input(format!("no vertex is called {:?}: the labels are {known}", excerpt(label)))
    }
}
