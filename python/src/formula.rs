//! Recurrences and their formulas.

use crate::control::Control;
use crate::errors::Result;
use crate::numbers::{Integer, Numbers, int, list};
use matwalk::formula::{self, Equations, Evidence, Recurrence};
use matwalk::{Format, Options};
use pyo3::prelude::*;
use pyo3::types::PyList;

#[pyclass(frozen, module = "matwalk._native")]
pub struct Formula(formula::Formula);

impl From<formula::Formula> for Formula {
    fn from(formula: formula::Formula) -> Self {
        Self(formula)
    }
}

#[pymethods]
impl Formula {
    /// Rebuilds a formula from its getters' values, and the modulus in `control`.
    #[new]
    fn new(
        signature: &Bound<'_, PyAny>,
        initial: &Bound<'_, PyAny>,
        first_index: i64,
        evidence: (bool, Option<usize>),
        meaning: Option<String>,
        control: &Control,
    ) -> Result<Self> {
        let py = initial.py();
        let [signature, initial] =
            [Numbers::of(signature)?, Numbers::of(initial)?].map(Numbers::into_fractions);
        let evidence = match evidence {
            (_, Some(spare)) => Evidence::Guess { spare },
            (true, None) => Evidence::Matrix,
            (false, None) => Evidence::Recurrence,
        };
        let rebuild = move |options| {
            formula::Formula::from_parts(
                signature,
                initial,
                evidence,
                meaning.as_deref(),
                &options,
            )?
            .offset(first_index)
        };
        Ok(control.run(py, rebuild)?.into())
    }

    #[getter]
    fn signature<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.0.rational_signature())
    }

    #[getter]
    fn initial<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.0.rational_initial())
    }

    #[getter]
    fn holds_from(&self) -> i64 {
        self.0.holds_from()
    }

    #[getter]
    fn first_index(&self) -> i64 {
        self.0.first_index()
    }

    #[getter]
    fn modulus<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.modulus().map(|modulus| int(py, modulus)).transpose()
    }

    /// Whether it is proved from a matrix and, for a guess, the terms to spare.
    #[getter]
    fn evidence(&self) -> (bool, Option<usize>) {
        (self.0.evidence() == Evidence::Matrix, self.0.spare())
    }

    #[getter]
    fn meaning(&self) -> Option<&str> {
        self.0.meaning()
    }

    fn write(&self, py: Python<'_>, format: &str, control: &Control) -> Result<String> {
        let formula = self.0.clone().options(control.options.clone());
        let format: Format = format.parse()?;
        control.text(py, move |text| formula.write(format, text))
    }
}

fn recurrence(text: &str, name: Option<&str>, options: &Options) -> matwalk::Result<Recurrence> {
    text.parse::<Equations>()?.recurrence(name, options)
}

/// The terms from `first` to `last` of the sequence that `text` defines.
#[pyfunction]
pub fn terms<'py>(
    py: Python<'py>,
    text: String,
    name: Option<String>,
    first: Integer,
    last: Integer,
    control: &Control,
) -> Result<Bound<'py, PyList>> {
    let terms = control.run(py, move |options| {
        let sequence = recurrence(&text, name.as_deref(), &options)?;
        match first.0 == last.0 {
            true => Ok(vec![sequence.rational_term(first.0)?]),
            false => sequence.series(first.0..=last.0),
        }
    })?;
    Ok(list(py, terms)?)
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    text: String,
    name: Option<String>,
    control: &Control,
) -> Result<Formula> {
    let solve = move |options| recurrence(&text, name.as_deref(), &options)?.formula();
    Ok(control.run(py, solve)?.into())
}

/// Terms that are fractions allow coefficients that are.
#[pyfunction]
pub fn guess(
    terms: &Bound<'_, PyAny>,
    offset: Integer,
    fractions: bool,
    control: &Control,
) -> Result<Formula> {
    let (py, terms) = (terms.py(), Numbers::of(terms)?.into_fractions());
    let guess = move |options| {
        let formula = if fractions || terms.iter().any(|term| !term.is_integer()) {
            formula::guess_fractions(terms, &options)
        } else {
            formula::guess(
                &Vec::from_iter(terms.into_iter().map(|term| term.into_raw().0)),
                &options,
            )
        };
        formula?.offset(offset.0)
    };
    Ok(control.run(py, guess)?.into())
}
