//! The characteristic and minimal polynomials of a matrix.

use crate::control::Control;
use crate::errors::Result;
use crate::graph::Graph;
use crate::keyword;
use crate::numbers::list;
use matwalk::{Options, formula};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::sync::Arc;

#[pyclass(frozen, module = "matwalk._native")]
#[derive(Clone)]
pub struct Polynomial {
    graph: Arc<matwalk::Graph>,
    is_minimal: bool,
}

#[pymethods]
impl Polynomial {
    #[new]
    fn new(graph: &Graph, is_minimal: bool) -> Self {
        Self { graph: Arc::clone(&graph.0), is_minimal }
    }

    /// The coefficients, constant term first.
    fn numbers<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyList>> {
        let question = self.clone();
        let polynomial = control.run(py, move |options| question.find(&options))?;
        Ok(list(py, polynomial.rational_coefficients().iter().cloned())?)
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (question, format) = (self.clone(), keyword::format(format)?);
        formula::Polynomial::check_output(format)?;
        control.write(sink, move |options, out| question.find(&options)?.write(format, out))
    }
}

impl Polynomial {
    fn find(&self, options: &Options) -> matwalk::Result<formula::Polynomial> {
        if self.is_minimal {
            formula::minimal_polynomial(&self.graph, options)
        } else {
            formula::characteristic_polynomial(&self.graph, options)
        }
    }
}
