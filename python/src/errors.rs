//! The library's errors as the package's exceptions. `matwalk/_errors.py` puts them in its words.

use matwalk::{Error, ErrorKind, Plan};
use pyo3::prelude::*;

/// An exception that `?` can make of either an exception or an error of the library.
pub struct Raised(pub PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

impl Raised {
    /// The exception for an error, which tells of the work that was planned.
    pub fn with_plan(error: &Error, plan: Option<&Plan>) -> Self {
        let figures = plan.map(|plan| {
            let (method, text) = (plan.method().to_string(), plan.to_string());
            (method, plan.dimension(), plan.digits(), plan.bytes(), plan.seconds(), text)
        });
        let arguments = (format!("{:?}", error.kind()), error.to_string(), figures);
        Self(Python::attach(|py| {
            let errors = py.import("matwalk._errors");
            let exception = errors.and_then(|errors| errors.call_method1("exception", arguments));
            exception.map_or_else(|failure| failure, PyErr::from_value)
        }))
    }
}

impl From<PyErr> for Raised {
    fn from(exception: PyErr) -> Self {
        Self(exception)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self::with_plan(&error, error.plan())
    }
}

pub fn bad_input(message: impl Into<String>) -> Raised {
    Error::new(ErrorKind::Input, message).into()
}

pub fn internal_fault() -> Raised {
    Error::new(ErrorKind::Mismatch, "matwalk failed inside, which is a fault of its own").into()
}
