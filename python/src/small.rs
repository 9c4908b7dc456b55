//! Powers so small that waking a thread, or even making a graph, would cost more than they do.

use crate::numbers::{Integer, int};
use matwalk::nalgebra::DMatrix;
use matwalk::num_bigint::BigInt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};

/// The largest matrices that the library powers on the calling thread: exactly, and modulo a word.
const MAX_SIZE: usize = 64;
const MAX_MODULAR_SIZE: usize = 12;

/// The power of a short list of lists of `int`, or `None` for anything that needs the long way.
///
/// That includes every mistake, which the long way explains.
#[pyfunction]
pub fn small_power<'py>(
    matrix: &Bound<'py, PyAny>,
    exponent: &Bound<'py, PyAny>,
    modulus: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyList>>> {
    let py = matrix.py();
    // The transpose of the power is the power of the transpose, so rows may be stored as columns.
    let Some(power) = power(matrix, exponent, modulus) else { return Ok(None) };
    let rows = PyList::empty(py);
    for column in power.as_slice().chunks(power.nrows()) {
        let entries = column.iter().map(|entry| int(py, entry));
        rows.append(PyList::new(py, entries.collect::<PyResult<Vec<_>>>()?)?)?;
    }
    Ok(Some(rows))
}

fn power(
    matrix: &Bound<'_, PyAny>,
    exponent: &Bound<'_, PyAny>,
    modulus: &Bound<'_, PyAny>,
) -> Option<DMatrix<BigInt>> {
    let (matrix, exponent) = (transpose_of(matrix)?, word(exponent)?);
    if modulus.is_none() {
        return matwalk::power_if_small(&matrix, exponent);
    }
    let is_quick = matrix.nrows() <= MAX_MODULAR_SIZE && exponent > 0;
    matwalk::power_mod(&matrix, exponent, word(modulus).filter(|_| is_quick)?).ok()
}

fn word(number: &Bound<'_, PyAny>) -> Option<u64> {
    number.cast_exact::<PyInt>().ok()?.extract().ok()
}

fn transpose_of(matrix: &Bound<'_, PyAny>) -> Option<DMatrix<BigInt>> {
    let rows = matrix.cast_exact::<PyList>().ok()?;
    let size = Some(rows.len()).filter(|size| (1..=MAX_SIZE).contains(size))?;
    let mut entries = Vec::with_capacity(size * size);
    for row in rows {
        for entry in row.cast_exact::<PyList>().ok().filter(|row| row.len() == size)? {
            entries.push(entry.cast_exact::<PyInt>().ok()?.extract::<Integer>().ok()?.0);
        }
    }
    (entries.len() == size * size).then(|| DMatrix::from_vec(size, size, entries))
}
