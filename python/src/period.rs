//! Periods, and towers.

use crate::control::Control;
use crate::errors::Result;
use crate::keyword;
use crate::numbers::int;
use matwalk::{ErrorKind, formula, parse_integer};
use pyo3::prelude::*;

#[pyclass(frozen, module = "matwalk._native")]
pub struct Period(pub formula::Period);

#[pymethods]
impl Period {
    /// The period, and where it holds from.
    fn numbers<'py>(&self, py: Python<'py>) -> Result<[Bound<'py, PyAny>; 2]> {
        Ok([int(py, self.0.length())?, int(py, self.0.holds_from())?])
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (period, format) = (self.0.clone(), keyword::format(format)?);
        control.write(sink, move |_, out| period.write(format, out))
    }
}

/// Whether this is a number that is too long to write out.
#[pyfunction]
pub fn is_tower(text: Bound<'_, PyAny>) -> bool {
    let is_too_long =
        |text: String| parse_integer(&text).is_err_and(|error| error.kind() == ErrorKind::Limit);
    text.extract().is_ok_and(is_too_long)
}
