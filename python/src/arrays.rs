//! Arrays under local rules. Python's rules are called on the calling thread, and the rest runs apart.

use crate::control::Control;
use crate::errors::{Result, bad_input};
use crate::graph::Graph;
use crate::keyword::Keyword;
use matwalk::{ArrayAutomaton, Arrays, CellStep};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use std::sync::Arc;
use std::time::Instant;

/// For each state, the value, the next state and the mark of each step, and the state's ending.
type States = Vec<(Vec<(u32, u32, u32)>, Option<u32>)>;

/// What a rule reads the array by.
#[pyclass(frozen, module = "matwalk._native")]
struct At {
    cells: matwalk::At,
    values: Py<PyList>,
}

#[pymethods]
impl At {
    fn __call__<'py>(
        &self,
        py: Python<'py>,
        r: isize,
        c: isize,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.cells.get(r, c).map(|value| self.values.bind(py).get_item(value)).transpose()
    }
}

#[pyclass(frozen, module = "matwalk._native")]
pub struct Automaton(Arc<ArrayAutomaton>);

#[pymethods]
impl Automaton {
    /// Rebuilds an automaton from its `parts`.
    #[new]
    fn new(py: Python<'_>, width: usize, states: States, control: &Control) -> Result<Self> {
        Self::built(py, control, move |options| {
            let step = |(value, to, mark)| CellStep { value, to, mark };
            let states = states.into_iter();
            let states =
                states.map(|(steps, ending)| (steps.into_iter().map(step).collect(), ending));
            ArrayAutomaton::from_parts(width, &Vec::from_iter(states), &options)
        })
    }

    #[staticmethod]
    fn of_rules<'py>(
        values: Bound<'py, PyList>,
        width: Bound<'py, PyAny>,
        rules: Vec<Bound<'py, PyAny>>,
        mark: Option<Bound<'py, PyAny>>,
        is_renamed: bool,
        control: &Control,
    ) -> Result<Self> {
        let py = values.py();
        let call = |function: &Bound<'py, PyAny>, cells: &matwalk::At| {
            control.report(py)?;
            function.call1((At { cells: cells.clone(), values: values.clone().unbind() },))
        };
        let mut arrays = Arrays::new(values.len(), Keyword::new("width", width).size()?)
            .renamed(is_renamed)
            .options(control.options.clone().since(Instant::now()));
        for rule in &rules {
            arrays = arrays.try_rule(|at| truth(&call(rule, at)?))?;
        }
        if let Some(mark) = &mark {
            arrays = arrays.try_mark(|at| whole_mark(call(mark, at)?))?;
        }
        Self::built(py, control, move |_| arrays.automaton())
    }

    fn parts(&self) -> (usize, States) {
        let state = |state| {
            let steps = self.0.steps(state).iter().map(|step| (step.value, step.to, step.mark));
            (steps.collect(), self.0.ending(state))
        };
        (self.0.width(), (0..self.0.state_count()).map(state).collect())
    }

    fn graph(
        &self,
        py: Python<'_>,
        whole_rows: bool,
        is_marked: bool,
        control: &Control,
    ) -> Result<Graph> {
        let automaton = Arc::clone(&self.0);
        let build =
            if whole_rows { ArrayAutomaton::transfer_matrix } else { ArrayAutomaton::graph };
        Ok(control
            .run(py, move |options| {
                build(&ArrayAutomaton::clone(&automaton).marked(is_marked), &options)
            })?
            .into())
    }
}

impl Automaton {
    fn built(
        py: Python<'_>,
        control: &Control,
        build: impl FnOnce(matwalk::Options) -> matwalk::Result<ArrayAutomaton> + Send + 'static,
    ) -> Result<Self> {
        Ok(Self(Arc::new(control.run(py, build)?)))
    }
}

fn truth(outcome: &Bound<'_, PyAny>) -> Result<bool> {
    if outcome.is_instance_of::<PyIterator>() || outcome.is_callable() {
        return Err(bad_input(
            "a rule gave a generator or a function, which would always count as true; put all() \
             or any() round a generator",
        ));
    }
    Ok(outcome.is_truthy()?)
}

/// True counts as 1, in Python's own type or in numpy's.
pub fn whole_mark(mark: Bound<'_, PyAny>) -> Result<u32> {
    mark.extract::<u32>()
        .or_else(|_| mark.extract::<bool>().map(u32::from))
        .map_err(|_| Keyword::new("a mark", mark).unfit("a whole number from 0 to 2**32 - 1"))
}
