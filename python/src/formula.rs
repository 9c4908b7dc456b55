//! Formulas of sequences and of tables.

use crate::control::Control;
use crate::errors::Result;
use crate::keyword::{self, Keyword};
use crate::numbers::{Integer, Numbers, int, list};
use crate::recurrence::Recurrence;
use matwalk::List;
use matwalk::formula::{self, Evidence};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::path::PathBuf;
use std::sync::Arc;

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

    #[getter]
    fn numerator<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.0.rational_numerator())
    }

    #[getter]
    fn denominator<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.0.rational_denominator())
    }

    fn with_digits(&self, digits: Bound<'_, PyAny>) -> Result<Self> {
        Ok(self.0.clone().digits(Keyword::new("digits", digits).size()?)?.into())
    }

    fn recurrence(&self) -> Recurrence {
        Recurrence(self.0.recurrence())
    }

    /// The kind of growth, and its rate.
    fn growth(&self, py: Python<'_>, control: &Control) -> Result<Option<(String, String)>> {
        let growth = self.derive(py, control, formula::Formula::growth)?;
        Ok(growth.map(|growth| (growth.kind().to_string(), growth.rate().into())))
    }

    /// The verdict on a claim: from where it holds, where it first fails, and both in words.
    fn check(
        &self,
        claim: Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<(Option<i64>, Option<i64>, String)> {
        let (py, claim) = (claim.py(), Keyword::new("a claim", claim).text()?);
        let formula = self.0.clone();
        let verdict = control.run(py, move |options| formula.options(options).check(&claim))?;
        let text = verdict.to_string();
        Ok((verdict.holds_from, verdict.failure.map(|failure| failure.n), text))
    }

    fn generating_function(&self, py: Python<'_>, control: &Control) -> Result<String> {
        self.derive(py, control, formula::Formula::generating_function)
    }

    fn closed_form(&self, py: Python<'_>, control: &Control) -> Result<Option<String>> {
        self.derive(py, control, formula::Formula::closed_form)
    }

    fn asymptotic(&self, py: Python<'_>, control: &Control) -> Result<Option<String>> {
        self.derive(py, control, formula::Formula::asymptotic)
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (formula, format) = (self.0.clone(), keyword::format(format)?);
        control.write(sink, move |options, out| formula.options(options).write(format, out))
    }
}

impl Formula {
    fn derive<T: Send + 'static>(
        &self,
        py: Python<'_>,
        control: &Control,
        part: fn(&formula::Formula) -> matwalk::Result<T>,
    ) -> Result<T> {
        let formula = self.0.clone();
        control.run(py, move |options| part(&formula.options(options)))
    }
}

#[pyclass(frozen, module = "matwalk._native")]
pub struct TableFormula(pub Arc<formula::TableFormula>);

#[pymethods]
impl TableFormula {
    #[getter]
    fn holds_from(&self) -> i64 {
        self.0.holds_from()
    }

    fn entry(&self, row: usize, column: usize) -> Option<String> {
        self.0.entry(row, column)
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (formula, format) = (Arc::clone(&self.0), keyword::format(format)?);
        control.write(sink, move |_, out| formula.write(format, out))
    }
}

/// Some terms, their first index if they come with indices, and how far apart those are.
type IndexedTerms<'py> = (Bound<'py, PyList>, Option<Bound<'py, PyAny>>, Bound<'py, PyAny>);

#[pyfunction]
pub fn read_terms<'py>(
    py: Python<'py>,
    path: PathBuf,
    control: &Control,
) -> Result<IndexedTerms<'py>> {
    let terms = control.run(py, move |options| List::file(path, &options)?.terms())?;
    let first_index = terms.first_index.map(|index| int(py, &index)).transpose()?;
    Ok((list(py, terms.values)?, first_index, int(py, &terms.step)?))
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
