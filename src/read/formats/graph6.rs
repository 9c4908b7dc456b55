//! graph6, sparse6 and digraph6, as Brendan McKay defines them for nauty: a graph a line, six bits
//! a character.

use super::reading::Reading;
use crate::graph::require_vertices;
use crate::matrix::limits;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::read::text::document::{Conventions, counted, starts_with};
use crate::{Error, Graph, Result};

/// Each character is its six bits plus this.
const BIAS: u8 = 63;
const LAST: u8 = BIAS + 0b11_1111;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Graph6Kind {
    Graph,
    Sparse,
    Digraph,
}

/// A line, taken apart but not yet decoded.
struct Graph6Line<'a> {
    kind: Graph6Kind,
    size: usize,
    data: &'a [u8],
}

fn without_header(line: &str) -> &str {
    let headers = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
    let header = headers.into_iter().find(|header| starts_with(line, header));
    line[header.map_or(0, str::len)..].trim_end_matches([',', ';']).trim()
}

pub(crate) fn has_header(line: &str) -> bool {
    line.starts_with(">>") && !line.starts_with(">>>") && without_header(line).len() < line.len()
}

/// Whether a line has only the characters of these formats.
pub(crate) fn is_spelt_right(line: &str) -> bool {
    let line = line.strip_prefix([':', '&']).unwrap_or(line);
    line.bytes().all(|byte| (BIAS..=LAST).contains(&byte))
}

/// Whether a line is also just as long as its size demands.
pub(crate) fn is_graph(line: &str) -> bool {
    !line.is_empty() && is_spelt_right(line) && Graph6Line::of(line).is_ok()
}

/// The graph on this line, unless the line is blank or a comment.
pub(crate) fn read(line: &str, conventions: &Conventions) -> Result<Option<Reading>> {
    let line = without_header(line.trim());
    if line.is_empty() || line.starts_with(['#', '%']) {
        return Ok(None);
    }
    let line = Graph6Line::of(line)?;
    require_vertices(line.size)?;
    let name = ["graph6", "sparse6", "digraph6"][line.kind as usize];
    let graph =
        Graph::from_sparse(line.small_matrix().map_or_else(|| matrix(&line, conventions), Ok)?);
    let unheeded = Conventions {
        directed: conventions.directed,
        weights: conventions.weights,
        ..Conventions::default()
    }
    .unheeded(name);
    Ok(Some(Reading::new(graph, name).warning(unheeded)))
}

fn matrix(line: &Graph6Line<'_>, conventions: &Conventions) -> Result<SparseMatrix> {
    limits::admit_within(line.size as f64, line.most_arcs() as f64, 0.0, &conventions.context)?;
    let mut triplets = Triplets::default();
    let mut join = |from: usize, to: usize| {
        triplets.push(from, to, 1);
        if line.kind != Graph6Kind::Digraph && (from != to || conventions.loops_twice) {
            triplets.push(to, from, 1);
        }
    };
    if line.kind == Graph6Kind::Sparse {
        line.sparse_edges(join);
    } else {
        let mut bits = line.bits();
        for major in 0..line.size {
            let minors = 0..if line.kind == Graph6Kind::Graph { major } else { line.size };
            minors.zip(&mut bits).filter(|bit| bit.1).for_each(|(minor, _)| join(major, minor));
        }
    }
    Ok(triplets.build(line.size, line.size))
}

impl<'a> Graph6Line<'a> {
    fn of(line: &'a str) -> Result<Self> {
        let (kind, rest) = match line.split_at_checked(1) {
            Some((":", rest)) => (Graph6Kind::Sparse, rest),
            Some(("&", rest)) => (Graph6Kind::Digraph, rest),
            Some((";", _)) => {
                return Err(Error::input(
                    "incremental sparse6 is not read: convert it with copyg -s",
                ));
            }
            _ => (Graph6Kind::Graph, line),
        };
        if let Some(stray) = rest.chars().find(|c| !(BIAS.into()..=LAST.into()).contains(c)) {
            return Err(Error::input(format!("{stray:?} does not occur in graph6")));
        }
        let (size, data) = match rest.as_bytes() {
            [LAST, LAST, rest @ ..] => rest.split_at_checked(6),
            [LAST, rest @ ..] => rest.split_at_checked(3),
            rest => rest.split_at_checked(1),
        }
        .ok_or_else(|| Error::input("graph6 is cut short before its size ends"))?;
        let size = size.iter().fold(0, |size, byte| size << 6 | u128::from(byte - BIAS));
        let needed = match kind {
            Graph6Kind::Graph => (size * size.saturating_sub(1) / 2).div_ceil(6),
            Graph6Kind::Digraph => (size * size).div_ceil(6),
            Graph6Kind::Sparse => data.len() as u128,
        };
        if needed != data.len() as u128 {
            let fault = if needed > data.len() as u128 { "cut short" } else { "too long" };
            return Err(Error::input(format!(
                "as graph6 it is {fault}: {size} vertices take {needed} after the size, and it \
                 has {}; `Source::input_format` names another format",
                counted(data.len(), "character")
            )));
        }
        Ok(Self { kind, size: size.try_into().unwrap_or(usize::MAX), data })
    }

    /// The matrix of a plain graph6 line with at most 64 vertices, as long streams have.
    fn small_matrix(&self) -> Option<SparseMatrix> {
        let mut rows = [0u64; u64::BITS as usize];
        let rows = rows.get_mut(..self.size).filter(|_| self.kind == Graph6Kind::Graph)?;
        let mut characters = self.data.iter();
        let (mut unread, mut unread_count) = (0u128, 0);
        for vertex in 1..self.size {
            // The next bits say which of the earlier vertices are neighbours, from vertex 0 on.
            while unread_count < vertex {
                unread = unread << 6 | u128::from(characters.next()? - BIAS);
                unread_count += 6;
            }
            unread_count -= vertex;
            let first_is_lowest = ((unread >> unread_count) as u64).reverse_bits();
            let neighbours = first_is_lowest >> (u64::BITS as usize - vertex);
            rows[vertex] = neighbours;
            for (earlier, row) in rows[..vertex].iter_mut().enumerate() {
                *row |= (neighbours >> earlier & 1) << vertex;
            }
        }
        Some(SparseMatrix::of_bits(rows))
    }

    /// At least as many as the graph has arcs. It takes no memory to find.
    fn most_arcs(&self) -> usize {
        let ones =
            || self.data.iter().map(|byte| (byte - BIAS).count_ones() as usize).sum::<usize>();
        match self.kind {
            Graph6Kind::Digraph => ones(),
            Graph6Kind::Graph => 2 * ones(),
            Graph6Kind::Sparse => {
                let mut edges = 0;
                self.sparse_edges(|_, _| edges += 1);
                2 * edges
            }
        }
    }

    fn bits(&self) -> impl Iterator<Item = bool> + use<'a> {
        self.data.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - BIAS) >> bit & 1 == 1))
    }

    /// Each group of bits may step the current vertex, then jumps to a vertex or joins one to it.
    fn sparse_edges(&self, mut join: impl FnMut(usize, usize)) {
        let width = (usize::BITS - (self.size - 1).leading_zeros()) as usize;
        let (mut bits, mut current) = (self.bits(), 0);
        for _ in 0..6 * self.data.len() / (width + 1) {
            current += usize::from(bits.next() == Some(true));
            let other = bits.by_ref().take(width).fold(0, |sum, bit| sum << 1 | usize::from(bit));
            if other > current {
                current = other;
            } else if current < self.size {
                join(other, current);
            }
        }
    }
}
