//! The walks themselves.

use crate::control::Control;
use crate::errors::Result;
use crate::keyword::Keyword;
use matwalk::{Pick, Walk};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// A walk as Python gets it.
#[derive(IntoPyObject)]
pub enum Traced {
    Vertices(Vec<usize>),
    Rows(Vec<Vec<u32>>),
    Text(String),
}

impl Traced {
    /// An array is text, unless it is wanted `as_rows`.
    pub fn of(walk: &Walk, as_rows: bool) -> Self {
        match walk.vertices() {
            Some(vertices) => Self::Vertices(vertices),
            None if as_rows => Self::Rows(walk.rows().unwrap_or_default()),
            None => Self::Text(walk.to_string()),
        }
    }
}

/// The walks that the keywords `rank`, or `sample` and `seed`, pick.
pub fn pick(keywords: &Bound<'_, pyo3::types::PyDict>) -> Result<Pick> {
    let (mut count, mut seed) = (None, 0);
    for keyword in Keyword::all(keywords) {
        match &*keyword.name {
            "rank" => return Ok(Pick::Rank(keyword.integer()?)),
            "sample" => count = Some(keyword.size()? as u64),
            "seed" => {
                seed = keyword
                    .integer()?
                    .try_into()
                    .map_err(|_| keyword.unfit("from 0 to 2**64 - 1"))?
            }
            _ => return Err(keyword.unknown()),
        }
    }
    Ok(count.map_or(Pick::All, |count| Pick::Sample { count, seed }))
}

#[pyclass(frozen, module = "matwalk._native")]
pub struct WalkList(pub Arc<Mutex<matwalk::WalkList>>);

#[pymethods]
impl WalkList {
    /// Up to so many more walks.
    fn take(
        &self,
        py: Python<'_>,
        count: usize,
        as_rows: bool,
        control: &Control,
    ) -> Result<Vec<Traced>> {
        let list = Arc::clone(&self.0);
        control.run(py, move |options| {
            let walks =
                list.lock().unwrap_or_else(PoisonError::into_inner).next_batch(count, &options)?;
            Ok(walks.iter().map(|walk| Traced::of(walk, as_rows)).collect())
        })
    }
}
