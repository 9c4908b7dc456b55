//! Graphs, and the questions about their walks. Vertices are indices here.

use crate::control::Control;
use crate::errors::{Raised, Result};
use crate::formula::Formula;
use crate::numbers::{Integer, Numbers, cells, index_bytes, list, number};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, Options, Rational, Walks};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::sync::Arc;

/// The rows and the columns of some entries as arrays' bytes, and their values.
type Entries<'py> = (Vec<u8>, Vec<u8>, Bound<'py, PyList>);

#[pyclass(frozen, module = "matwalk._native")]
pub struct Graph(Arc<matwalk::Graph>);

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
        let numbers = Numbers::of(values)?;
        let build = move |_| match numbers {
            Numbers::Words(words) => from_entries(size, place, words),
            Numbers::Fractions(fractions) => from_entries(size, place, fractions),
        };
        Ok(control.run(values.py(), build)?.into())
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
            control.show_progress(accept.py())?;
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

    fn labels(&self) -> Vec<String> {
        self.0.labels().map(Into::into).collect()
    }

    fn vertex(&self, label: &str) -> Option<usize> {
        self.0.vertex(label)
    }

    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Entries<'py>> {
        entries(py, self.0.arcs().collect())
    }

    fn ends(&self) -> Option<Vec<usize>> {
        Some(self.0.ends()?.map(|(vertex, _)| vertex).collect())
    }

    /// The same graph, starting at vertex 0 and ending at these.
    fn with_ends(&self, ends: Vec<usize>) -> Result<Self> {
        let graph = matwalk::Graph::clone(&self.0).with_starts([(0, 1)])?;
        Ok(graph.with_ends(ends.into_iter().map(|end| (end, 1)))?.into())
    }

    fn relabelled(&self, labels: Vec<String>) -> Result<Self> {
        Ok(matwalk::Graph::clone(&self.0).relabelled(labels)?.into())
    }

    fn write(&self, py: Python<'_>, format: &str, control: &Control) -> Result<String> {
        let (graph, format) = (Arc::clone(&self.0), format.parse::<Format>()?);
        control.text(py, move |text| graph.write(format, text))
    }
}

fn from_entries(
    size: usize,
    place: impl Fn(usize) -> (usize, usize),
    values: Vec<impl matwalk::Number>,
) -> matwalk::Result<matwalk::Graph> {
    let arc = |(entry, value)| {
        let (from, to) = place(entry);
        (from, to, value)
    };
    matwalk::Graph::from_weighted_arcs(size, values.into_iter().enumerate().map(arc))
}

fn entries(py: Python<'_>, arcs: Vec<(usize, usize, Rational)>) -> PyResult<Entries<'_>> {
    let rows = index_bytes(arcs.iter().map(|arc| arc.0));
    let columns = index_bytes(arcs.iter().map(|arc| arc.1));
    Ok((rows, columns, list(py, arcs.into_iter().map(|arc| arc.2))?))
}

/// Which walks are meant.
#[pyclass(frozen, module = "matwalk._native")]
#[derive(Clone)]
pub struct Question {
    graph: Arc<matwalk::Graph>,
    /// The first and last numbers of moves, and the step between them.
    moves: [BigInt; 3],
    sources: Option<Vec<usize>>,
    targets: Option<Vec<usize>>,
    is_closed: bool,
    is_power: bool,
}

#[pymethods]
impl Question {
    #[new]
    fn new(
        graph: &Graph,
        moves: [Integer; 3],
        sources: Option<Vec<usize>>,
        targets: Option<Vec<usize>>,
        is_closed: bool,
        is_power: bool,
    ) -> Self {
        let (graph, moves) = (Arc::clone(&graph.0), moves.map(|number| number.0));
        Self { graph, moves, sources, targets, is_closed, is_power }
    }

    fn count<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyAny>> {
        Ok(number(py, &self.ask(py, control, |walks| walks.rational_count())?)?)
    }

    fn series<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyList>> {
        Ok(list(py, self.ask(py, control, |walks| walks.rational_series())?)?)
    }

    fn table<'py>(&self, py: Python<'py>, control: &Control) -> Result<Vec<Bound<'py, PyList>>> {
        let mut table = self.ask(py, control, |walks| walks.rational_table())?;
        // Each entry is freed once Python has its copy.
        let rows = table.row_iter_mut().map(|mut row| list(py, row.iter_mut().map(std::mem::take)));
        Ok(rows.collect::<PyResult<_>>()?)
    }

    /// The entries of the table that are not zero.
    fn entries<'py>(&self, py: Python<'py>, control: &Control) -> Result<Entries<'py>> {
        let arcs = self.ask(py, control, |walks| {
            let mut arcs = Vec::new();
            walks.for_each_nonzero(|row, column, value| {
                arcs.push((row, column, value));
                Ok(())
            })?;
            Ok(arcs)
        })?;
        Ok(entries(py, arcs)?)
    }

    fn formula(&self, py: Python<'_>, control: &Control) -> Result<Formula> {
        Ok(self.ask(py, control, |walks| walks.formula())?.into())
    }
}

impl Question {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        control: &Control,
        answer: impl FnOnce(Walks<'_>) -> matwalk::Result<T> + Send + 'static,
    ) -> Result<T> {
        let question = self.clone();
        control.run(py, move |options| answer(question.walks(options)))
    }

    fn walks(&self, options: Options) -> Walks<'_> {
        let [first, last, step] = self.moves.clone();
        let mut walks = if self.is_power { self.graph.power(0) } else { self.graph.walks() };
        walks = walks.moves_in(first..=last).step(step).options(options);
        walks = self.sources.iter().cloned().fold(walks, Walks::from_indices);
        walks = self.targets.iter().cloned().fold(walks, Walks::to_indices);
        if self.is_closed { walks.closed() } else { walks }
    }
}
