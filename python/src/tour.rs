//! Knight's tours.

use crate::control::Control;
use crate::errors::Result;
use crate::keyword::{self, Keyword};
use crate::numbers::{Integer, int, list};
use matwalk::num_bigint::BigInt;
use matwalk::{Rational, tour};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::Arc;

#[pyclass(frozen, module = "matwalk._native")]
pub struct Tour(Arc<tour::Tour>);

#[pymethods]
impl Tour {
    #[staticmethod]
    fn make(
        rows: Bound<'_, PyAny>,
        columns: Bound<'_, PyAny>,
        keywords: &Bound<'_, PyDict>,
        control: &Control,
    ) -> Result<Self> {
        let (rows, columns) = (Keyword::new("rows", rows), Keyword::new("columns", columns));
        let mut maker = tour::make(rows.size()?, columns.size()?);
        for keyword in Keyword::all(keywords) {
            maker = match &*keyword.name {
                "open" => maker.open(keyword.flag()?),
                "generator" => maker.generator(keyword.parsed()?),
                "obfuscate" => maker.obfuscate(keyword.flag()?),
                "seed" => {
                    let seed = keyword.integer()?.try_into();
                    maker.seed(seed.map_err(|_| keyword.unfit("from 0 to 2**64 - 1"))?)
                }
                _ => return Err(keyword.unknown()),
            };
        }
        Ok(Self(control.run(keywords.py(), |options| maker.options(options).build())?.into()))
    }

    /// The tour that a written grid of visit numbers describes.
    #[staticmethod]
    fn check(py: Python<'_>, grid: &[u8], control: &Control) -> Result<Self> {
        let grid = grid.to_vec();
        Ok(Self(control.run(py, move |_| tour::check(&grid[..]))?.into()))
    }

    #[getter]
    fn rows(&self) -> usize {
        self.0.rows()
    }

    #[getter]
    fn columns(&self) -> usize {
        self.0.columns()
    }

    #[getter]
    fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    fn cells(&self) -> Vec<(usize, usize)> {
        self.0.cells().collect()
    }

    /// The shares of the moves, and of the turns.
    fn shares(&self) -> ([f64; 8], [f64; 8]) {
        let shares = self.0.shares();
        (shares.moves(), shares.turns())
    }

    fn write(
        &self,
        stats: bool,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (tour, format) = (Arc::clone(&self.0), keyword::format(format)?);
        control.write(sink, move |_, out| {
            if stats { tour.shares().write(format, out) } else { tour.write(format, out) }
        })
    }
}

/// The number of tours of a board, or of each board up to a last number of columns.
#[pyclass(frozen, module = "matwalk._native")]
#[derive(Clone)]
pub struct Tours {
    tours: tour::Tours,
    last: Option<BigInt>,
}

#[pymethods]
impl Tours {
    #[new]
    fn new(
        rows: Integer,
        columns: Integer,
        last: Option<Integer>,
        keywords: &Bound<'_, PyDict>,
    ) -> Result<Self> {
        let mut tours = tour::on(rows.0, columns.0);
        for keyword in Keyword::all(keywords) {
            tours = match &*keyword.name {
                "open" => tours.open(keyword.flag()?),
                "summary" => tours.summary(keyword.flag()?),
                _ => return Err(keyword.unknown()),
            };
        }
        Ok(Self { tours, last: last.map(|last| last.0) })
    }

    fn numbers<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyAny>> {
        let Self { tours, last } = self.clone();
        let Some(last) = last else {
            return Ok(int(py, &control.run(py, |options| tours.options(options).count())?)?);
        };
        let counts = control.run(py, |options| tours.options(options).series_to(last))?;
        Ok(list(py, counts.into_iter().map(Rational::from_integer))?.into_any())
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (Self { tours, last }, format) = (self.clone(), keyword::format(format)?);
        control.write(sink, move |options, out| match last {
            Some(last) => tours.options(options).write_series_to(last, format, out),
            None => tours.options(options).write_count(format, out),
        })
    }
}
