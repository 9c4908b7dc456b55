//! Named graphs and files.

use crate::control::Control;
use crate::errors::{Result, argument_for, bad_input};
use crate::graph::Graph;
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "matwalk._native")]
pub struct Source(matwalk::Source);

#[pymethods]
impl Source {
    #[new]
    fn new(argument: PathBuf, is_file: bool) -> Self {
        Self(if is_file { matwalk::Source::file(argument) } else { matwalk::Source::new(argument) })
    }

    /// The same source with one more setting.
    fn setting(&self, name: &str, value: &Bound<'_, PyAny>) -> Result<Self> {
        let unfit = |_| bad_input(format!("{name} cannot be {value:?}"));
        let text = || value.extract::<String>().map_err(unfit);
        let size = || value.extract::<usize>().map_err(unfit);
        let source = self.0.clone();
        Ok(Self(match name {
            "piece" => source.piece(text()?.parse()?),
            "format" => source.input_format(text()?.parse()?),
            "without" => source.without([text()?]),
            "avoid" => source.avoid(text()?),
            "contain" => source.contain(text()?),
            "match" => source.matching(text()?),
            "tiles" => source.tiles(text()?),
            "width" => source.width(size()?),
            "skip_lines" => source.skip_lines(size()?),
            "index" => source.index(size()?),
            "fixed" => source.fixed(value.is_truthy()?),
            "whole_rows" => source.whole_rows(value.is_truthy()?),
            "directed" => source.directed(value.is_truthy()?),
            "multi" => source.multi(value.is_truthy()?),
            "weights" => source.weights(value.is_truthy()?),
            "loops_twice" => source.loops_twice(value.is_truthy()?),
            "pattern" => source.pattern(value.is_truthy()?),
            _ => return Err(bad_input(format!("no setting is called {name}"))),
        }))
    }

    /// The graph, and the warnings about it.
    fn read(&self, py: Python<'_>, control: &Control) -> Result<(Graph, Vec<String>)> {
        let source = self.0.clone();
        let reading = control.run(py, |options| source.options(options).read())?;
        let reading = reading.mentioning(argument_for);
        let warnings = reading.warnings().to_vec();
        Ok((reading.into_graph().into(), warnings))
    }
}
