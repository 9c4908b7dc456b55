//! Sliding puzzles.

use crate::control::Control;
use crate::errors::Result;
use crate::keyword::{self, Keyword};
use matwalk::slide::{Solver, parse_tiles};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Writes the moves that solve a position, which is typed as on the command line.
#[pyfunction]
pub fn slide(
    position: Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
    format: Bound<'_, PyAny>,
    sink: &Bound<'_, PyAny>,
    control: &Control,
) -> Result<()> {
    let mut solver = Solver::new();
    for keyword in Keyword::all(keywords) {
        solver = match &*keyword.name {
            "optimal" => solver.optimal(keyword.flag()?),
            "blank" => solver.blank(keyword.parsed()?),
            "size" => {
                let size = keyword.value.extract().map_err(|_| keyword.unfit("a board's size"));
                size.map(|(rows, columns)| solver.size(rows, columns))?
            }
            _ => return Err(keyword.unknown()),
        };
    }
    let (position, format) = (Keyword::new("position", position).text()?, keyword::format(format)?);
    control.write(sink, move |options, out| {
        solver.options(options).solve(&parse_tiles(&position)?)?.write(format, out)
    })
}
