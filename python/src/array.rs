//! Long vectors that numpy takes over without a copy.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::any::Any;

/// A vector of integers for `numpy.asarray`, which keeps this object alive as the array's base.
#[pyclass(frozen, module = "matwalk._native")]
pub struct Array {
    address: usize,
    length: usize,
    /// The type of a cell in numpy's notation, such as `i8`.
    cell: String,
    /// Rust never reads it again, so numpy may write to it.
    _owner: Box<dyn Any + Send + Sync>,
}

impl Array {
    /// numpy reads the cells as signed, so an unsigned one must leave its top bit clear.
    pub fn new<T: num_traits::PrimInt + Send + Sync + 'static>(mut cells: Vec<T>) -> Self {
        let (address, length) = (cells.as_mut_ptr() as usize, cells.len());
        Self { address, length, cell: format!("=i{}", size_of::<T>()), _owner: Box::new(cells) }
    }
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), false);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.length,))?;
        interface.set_item("typestr", &self.cell)?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}
