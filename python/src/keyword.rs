//! Keyword arguments, each read as the type that its setting takes, or else refused by its name.

use crate::errors::{Raised, Result, bad_input};
use crate::numbers::{Integer, int};
use matwalk::Format;
use matwalk::num_bigint::{BigInt, Sign};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use std::path::PathBuf;
use std::str::FromStr;

pub struct Keyword<'py> {
    pub name: String,
    pub value: Bound<'py, PyAny>,
}

impl<'py> Keyword<'py> {
    pub fn new(name: impl Into<String>, value: Bound<'py, PyAny>) -> Self {
        Self { name: name.into(), value }
    }

    pub fn all(keywords: &Bound<'py, PyDict>) -> impl Iterator<Item = Self> {
        keywords.iter().map(|(name, value)| Self::new(name.to_string(), value))
    }

    /// The Python half has refused whatever is neither true nor false.
    pub fn flag(&self) -> Result<bool> {
        Ok(self.value.is_truthy()?)
    }

    pub fn text(&self) -> Result<String> {
        let text = self.value.cast::<PyString>().map_err(|_| self.unfit("text"))?;
        text.extract().map_err(|_| self.unfit("text without lone surrogates"))
    }

    pub fn parsed<T: FromStr<Err = matwalk::Error>>(&self) -> Result<T> {
        Ok(self.text()?.parse()?)
    }

    pub fn integer(&self) -> Result<BigInt> {
        if let Ok(word) = self.value.cast_exact::<pyo3::types::PyInt>() {
            return Ok(word.extract::<Integer>()?.0);
        }
        let numbers = self.value.py().import("matwalk._numbers")?;
        Ok(numbers.call_method1("integer", (&self.value, &self.name))?.extract::<Integer>()?.0)
    }

    pub fn fraction(&self) -> Result<matwalk::Rational> {
        let numbers = self.value.py().import("matwalk._numbers")?;
        let (Integer(above), Integer(below)) =
            numbers.call_method1("ratio", (&self.value,))?.extract()?;
        Ok(matwalk::Rational::new_raw(above, below))
    }

    /// A number from 0. One that is too large becomes the largest, which the library then judges.
    pub fn size(&self) -> Result<usize> {
        let size = self.integer()?;
        if size.sign() == Sign::Minus {
            return Err(self.unfit("0 or more"));
        }
        Ok(size.try_into().unwrap_or(usize::MAX))
    }

    /// The error for a value that is not what is `wanted`.
    pub fn unfit(&self, wanted: &str) -> Raised {
        let numbers = self.value.py().import("matwalk._numbers");
        match numbers.and_then(|numbers| numbers.call_method1("shown", (&self.value,))) {
            Ok(shown) => bad_input(format!("{} must be {wanted}, and is {shown}", self.name)),
            Err(failure) => failure.into(),
        }
    }

    /// The error for a name that the Python half takes and this half does not know.
    pub fn unknown(&self) -> Raised {
        bad_input(format!("no setting is called {}", self.name))
    }
}

/// The format that an argument names.
pub fn format(name: Bound<'_, PyAny>) -> Result<Format> {
    Keyword::new("format", name).parsed()
}

/// The name of the format that a file's extension stands for, if any.
#[pyfunction]
pub fn format_of(path: PathBuf) -> Option<String> {
    Format::of_path(path).map(|format| format.to_string())
}

/// Refuses a path that an answer must not be written to.
#[pyfunction]
pub fn check_path(path: PathBuf, has_format: bool) -> Result<()> {
    Ok(Format::check_path(path, has_format)?)
}

/// An integer as the command line reads it, such as `1e9+7`.
#[pyfunction]
pub fn parse_integer<'py>(text: Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let py = text.py();
    Ok(int(py, &matwalk::parse_integer(&Keyword::new("a range", text).text()?)?)?)
}
