//! Named graphs and files, and the settings that change a graph.

use crate::control::Control;
use crate::errors::Result;
use crate::graph::Graph;
use crate::keyword::Keyword;
use matwalk::Reading;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// A graph, a line on how it was read, and the warnings about it.
type Read = (Graph, String, Vec<String>);

#[pyclass(frozen, module = "matwalk._native")]
pub struct Source(matwalk::Source);

#[pymethods]
impl Source {
    #[new]
    fn new(argument: PathBuf, is_file: bool) -> Self {
        Self(if is_file { matwalk::Source::file(argument) } else { matwalk::Source::new(argument) })
    }

    #[staticmethod]
    fn of_graph(graph: &Graph) -> Self {
        Self(matwalk::Source::graph(Arc::clone(&graph.0)))
    }

    /// The same source with one more setting.
    fn setting(&self, name: &str, value: Bound<'_, PyAny>) -> Result<Self> {
        let (source, keyword) = (self.0.clone(), Keyword::new(name, value));
        Ok(Self(match name {
            "piece" => source.piece(keyword.parsed()?),
            "without" => source.without([keyword.text()?]),
            "input_format" => source.input_format(keyword.parsed()?),
            "directed" => source.directed(keyword.flag()?),
            "undirected" => source.directed(!keyword.flag()?),
            "multi" => source.multi(keyword.flag()?),
            "weights" => source.weights(keyword.flag()?),
            "loops_twice" => source.loops_twice(keyword.flag()?),
            "pattern" => source.pattern(keyword.flag()?),
            "no_loops" => source.no_loops(keyword.flag()?),
            "random_walk" => source.random_walk(keyword.flag()?),
            "chess" => source.chess(keyword.flag()?),
            "transpose" => source.transpose(keyword.flag()?),
            "discount" => source.discount(keyword.fraction()?),
            "semiring" => source.semiring(keyword.parsed()?),
            "zeros" => source.zeros(keyword.parsed()?),
            "any_weights" => source.any_weights(keyword.flag()?),
            "skip_lines" => source.skip_lines(keyword.size()?),
            "index" => source.index(keyword.size()?),
            "member" => source.member(keyword.text()?),
            "avoid" => source.avoid(keyword.text()?),
            "contain" => source.contain(keyword.text()?),
            "match" => source.matching(keyword.text()?),
            "width" => source.width(keyword.size()?),
            "tiles" => source.tiles(keyword.text()?),
            "fixed" => source.fixed(keyword.flag()?),
            "by" => source.by(keyword.text()?),
            "by_weight" => source.by_weight(keyword.flag()?),
            "letter_weights" => source.letter_weights(keyword.text()?),
            "wrap" => source.wrap(keyword.parsed()?),
            "polynomials" => source.polynomials(keyword.flag()?),
            "whole_rows" => source.whole_rows(keyword.flag()?),
            "expect_matrix" => source.expect_matrix(keyword.flag()?),
            _ => return Err(keyword.unknown()),
        }))
    }

    fn read(&self, py: Python<'_>, control: &Control) -> Result<Read> {
        let source = self.0.clone();
        control.run(py, |options| source.options(options).read().map(parts))
    }

    fn read_all(&self, py: Python<'_>, control: &Control) -> Result<Vec<Read>> {
        let (source, is_cancelled) = (self.0.clone(), control.cancellation());
        control.run(py, move |options| {
            let readings = source.options(options).readings()?.take_while(|_| !is_cancelled());
            readings.map(|reading| reading.map(parts)).collect()
        })
    }
}

fn parts(reading: Reading) -> Read {
    let (description, warnings) = (reading.description().into(), reading.warnings().to_vec());
    (reading.into_graph().into(), description, warnings)
}
