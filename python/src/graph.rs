//! Graphs. Vertices are indices here.

use crate::control::Control;
use crate::errors::{Raised, Result};
use crate::keyword;
use crate::numbers::{Integer, Numbers, cells, index_bytes, list};
use matwalk::{MarkedArc, Marks, Rational};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::sync::Arc;

/// The rows and the columns of some entries as arrays' bytes, and their values.
pub type Entries<'py> = (Vec<u8>, Vec<u8>, Bound<'py, PyList>);

/// The arcs, their marks, the marks of starting and of ending at each vertex, and the letter of polynomials.
type MarkedEntries<'py> = (Entries<'py>, Vec<u32>, Vec<u32>, Vec<u32>, Option<char>);

#[pyclass(frozen, module = "matwalk._native")]
pub struct Graph(pub Arc<matwalk::Graph>);

impl From<matwalk::Graph> for Graph {
    fn from(graph: matwalk::Graph) -> Self {
        Self(Arc::new(graph))
    }
}

#[pymethods]
impl Graph {
    /// With no `places`, the values are those of the whole matrix, row by row.
    #[new]
    fn new(
        size: usize,
        places: Option<(&[u8], &[u8])>,
        values: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<Self> {
        let indices = |bytes| Vec::from_iter(cells(bytes, u64::from_ne_bytes));
        let places = places.map(|(rows, columns)| (indices(rows), indices(columns)));
        let place = move |entry: usize| match &places {
            Some((rows, columns)) => (rows[entry] as usize, columns[entry] as usize),
            None => (entry / size, entry % size),
        };
        let (numbers, is_cancelled) = (Numbers::of(values)?, control.cancellation());
        let build = move |_| match numbers {
            Numbers::Words(words) => from_entries(size, place, words, is_cancelled),
            Numbers::Fractions(fractions) => from_entries(size, place, fractions, is_cancelled),
        };
        Ok(control.run(values.py(), build)?.into())
    }

    /// The graph whose arcs, at these places, have these costs.
    #[staticmethod]
    fn of_costs(
        size: usize,
        places: (&[u8], &[u8]),
        costs: &Bound<'_, PyAny>,
        semiring: Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<Self> {
        let [rows, columns] =
            [places.0, places.1].map(|bytes| Vec::from_iter(cells(bytes, u64::from_ne_bytes)));
        let (py, semiring) = (costs.py(), keyword::Keyword::new("semiring", semiring).parsed()?);
        let costs = Numbers::of(costs)?.into_fractions().into_iter().enumerate();
        let arcs = costs.map(move |(at, cost)| (rows[at] as usize, columns[at] as usize, cost));
        Ok(control.run(py, move |_| matwalk::Graph::from_costs(size, arcs, semiring))?.into())
    }

    /// The graph with these marks, which are given as `marks` gives them.
    #[staticmethod]
    fn of_marks<'py>(
        size: usize,
        entries: (Vec<u8>, Vec<u8>, Bound<'py, PyAny>),
        marks: Vec<Bound<'py, PyAny>>,
        first: Vec<u32>,
        last: Vec<u32>,
        letter: Option<char>,
    ) -> Result<Self> {
        let places =
            cells(&entries.0, u64::from_ne_bytes).zip(cells(&entries.1, u64::from_ne_bytes));
        let arcs = places.zip(Numbers::of(&entries.2)?.into_fractions()).zip(marks).map(
            |(((from, to), weight), mark)| {
                Ok(MarkedArc {
                    from: from as usize,
                    to: to as usize,
                    weight,
                    mark: crate::arrays::whole_mark(mark)?,
                })
            },
        );
        Ok(matwalk::Graph::from_marks(
            size,
            Marks { arcs: arcs.collect::<Result<_>>()?, first, last, letter },
        )?
        .into())
    }

    fn marks<'py>(&self, py: Python<'py>) -> PyResult<Option<MarkedEntries<'py>>> {
        let Some(Marks { arcs, first, last, letter }) = self.0.marks().cloned() else {
            return Ok(None);
        };
        let marks = arcs.iter().map(|arc| arc.mark).collect();
        let arcs = arcs.into_iter().map(|arc| (arc.from, arc.to, arc.weight)).collect();
        Ok(Some((entries(py, arcs)?, marks, first, last, letter)))
    }

    #[getter]
    fn has_marks(&self) -> bool {
        self.0.marks().is_some()
    }

    /// The letter of its entries, if they are polynomials.
    #[getter]
    fn letter(&self) -> Option<char> {
        self.0.marks()?.letter
    }

    fn write_chain(
        &self,
        digits: Option<Bound<'_, PyAny>>,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let digits =
            digits.map(|digits| keyword::Keyword::new("digits", digits).size()).transpose()?;
        let (graph, format) = (Arc::clone(&self.0), keyword::format(format)?);
        control.write(sink, move |options, out| {
            graph.chain()?.options(options).write(format, digits, out)
        })
    }

    /// The caller numbers the states as they are first met, so a state is its vertex.
    #[staticmethod]
    fn explore(
        successors: &Bound<'_, PyAny>,
        accept: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<Self> {
        let next = |state: &usize| {
            let (states, failure) = match successors.call1((state,)).and_then(|all| all.try_iter())
            {
                Ok(states) => (Some(states), None),
                Err(failure) => (None, Some(Err(failure))),
            };
            let states = states.into_iter().flatten().chain(failure);
            states.map(|state| Ok::<usize, Raised>(state?.extract()?))
        };
        let is_end = |state: &usize| {
            control.report(accept.py())?;
            Ok(accept.call1((state,))?.is_truthy()?)
        };
        Ok(matwalk::Graph::try_explore(0, next, is_end, &control.options)?.into())
    }

    #[getter]
    fn vertex_count(&self) -> usize {
        self.0.vertex_count()
    }

    #[getter]
    fn arc_count(&self) -> usize {
        self.0.arc_count()
    }

    #[getter]
    fn arcs_per_move(&self) -> usize {
        self.0.arcs_per_move()
    }

    /// Refuses a chain whose rounded probabilities would spoil so many moves. `None` is no bound.
    fn check_rounding(
        &self,
        py: Python<'_>,
        moves: Option<Integer>,
        control: &Control,
    ) -> Result<()> {
        // Integers need no thread.
        if self.0.is_of_integers() {
            return Ok(());
        }
        let (graph, moves) = (Arc::clone(&self.0), moves.map(|moves| moves.0));
        control.run(py, move |_| graph.check_rounding(moves.as_ref()))
    }

    fn is_symmetric(&self) -> bool {
        self.0.is_symmetric()
    }

    fn label(&self, vertex: usize) -> String {
        self.0.label(vertex).into()
    }

    fn labels(&self) -> Vec<String> {
        self.0.labels().map(Into::into).collect()
    }

    fn vertex(&self, label: &str) -> Option<usize> {
        self.0.vertex(label)
    }

    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Entries<'py>> {
        entries(py, self.0.arcs().collect())
    }

    fn starts(&self) -> Option<Vec<usize>> {
        Some(self.0.starts()?.map(|(vertex, _)| vertex).collect())
    }

    fn ends(&self) -> Option<Vec<usize>> {
        Some(self.0.ends()?.map(|(vertex, _)| vertex).collect())
    }

    fn flags_for_own_ends(&self, format: Bound<'_, PyAny>) -> Result<Option<String>> {
        Ok(self.0.flags_for_own_ends(keyword::format(format)?))
    }

    /// The same graph, with starts and ends of its own.
    fn between(&self, starts: Vec<usize>, ends: Vec<usize>) -> Result<Self> {
        let [starts, ends] = [starts, ends].map(|side| side.into_iter().map(|vertex| (vertex, 1)));
        Ok(matwalk::Graph::clone(&self.0).with_starts(starts)?.with_ends(ends)?.into())
    }

    fn relabelled(&self, labels: Vec<String>) -> Result<Self> {
        Ok(matwalk::Graph::clone(&self.0).relabelled(labels)?.into())
    }

    fn write(
        &self,
        both_arcs: bool,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (graph, format) = (Arc::clone(&self.0), keyword::format(format)?);
        control.write(sink, move |_, out| {
            if both_arcs { graph.write_both_arcs(format, out) } else { graph.write(format, out) }
        })
    }
}

fn from_entries(
    size: usize,
    place: impl Fn(usize) -> (usize, usize),
    values: Vec<impl matwalk::Number>,
    is_cancelled: impl Fn() -> bool,
) -> matwalk::Result<matwalk::Graph> {
    let arc = |(entry, value)| {
        let (from, to) = place(entry);
        (from, to, value)
    };
    // Nobody waits for the graph of a cancelled call.
    let arcs = values.into_iter().enumerate().map(arc).take_while(|_| !is_cancelled());
    matwalk::Graph::from_weighted_arcs(size, arcs)
}

pub fn entries(py: Python<'_>, arcs: Vec<(usize, usize, Rational)>) -> PyResult<Entries<'_>> {
    let rows = index_bytes(arcs.iter().map(|arc| arc.0));
    let columns = index_bytes(arcs.iter().map(|arc| arc.1));
    Ok((rows, columns, list(py, arcs.into_iter().map(|arc| arc.2))?))
}
