//! The library's errors as the package's exceptions, in the package's words.

use matwalk::{Error, ErrorKind};
use pyo3::PyErr;

pyo3::import_exception!(matwalk, InputError);
pyo3::import_exception!(matwalk, LimitError);
pyo3::import_exception!(matwalk, NoSolutionError);

mod base {
    pyo3::import_exception!(matwalk, Error);
}

/// An exception that `?` can make of either an exception or an error of the library.
pub struct Raised(pub PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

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
        let (kind, message) = (error.kind(), error.mentioning(argument_for).to_string());
        Self(match kind {
            ErrorKind::Input => InputError::new_err(message),
            ErrorKind::Limit => LimitError::new_err(message),
            ErrorKind::NoSolution => NoSolutionError::new_err(message),
            _ => base::Error::new_err(message),
        })
    }
}

pub fn bad_input(message: impl Into<String>) -> Raised {
    Raised(InputError::new_err(message.into()))
}

pub fn internal_fault() -> Raised {
    Raised(base::Error::new_err("matwalk failed inside, which is a fault of its own"))
}

/// The keyword argument that stands for a setting of the library.
pub fn argument_for(setting: &str) -> Option<String> {
    let (owner, call) = setting.split_once("::")?;
    let (name, value) = call.trim_end_matches(')').split_once('(').unwrap_or((call, ""));
    Some(match (owner, name, value) {
        ("Method", ..) => format!("method={:?}", name.to_lowercase()),
        ("InputFormat", ..) => format!("format={:?}", name.to_lowercase()),
        (_, "input_format", _) => "format=".into(),
        (_, "modulo", _) => "mod=".into(),
        (_, "matching", _) => "match=".into(),
        (_, "from", _) => "source=".into(),
        (_, "to", _) => "target=".into(),
        (_, _, "false") => format!("{name}=False"),
        (_, "directed" | "multi" | "weights" | "loops_twice" | "pattern" | "whole_rows", _) => {
            format!("{name}=True")
        }
        _ => format!("{name}={value}"),
    })
}
