//! Recurrences, and their terms.

use crate::control::Control;
use crate::errors::Result;
use crate::formula::Formula;
use crate::keyword::{self, Keyword};
use crate::numbers::{Integer, Numbers, int, list, number};
use crate::period::Period;
use matwalk::formula::{self, Equations, Tail};
use matwalk::num_bigint::BigInt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::RangeInclusive;

#[pyclass(frozen, module = "matwalk._native")]
pub struct Recurrence(pub formula::Recurrence);

#[pymethods]
impl Recurrence {
    /// The sequence called `name`, or else the first, of those that `text` defines.
    #[staticmethod]
    fn typed(
        text: Bound<'_, PyAny>,
        name: Option<Bound<'_, PyAny>>,
        initial: &Bound<'_, PyAny>,
        offset: Integer,
        control: &Control,
    ) -> Result<Self> {
        let (py, text) = (text.py(), Keyword::new("the recurrence", text).text()?);
        let name = name.map(|name| Keyword::new("of", name).text()).transpose()?;
        let initial = Numbers::of(initial)?.into_fractions();
        let read = move |options| {
            Equations::with_initial(&text, initial, offset.0)?.recurrence(name.as_deref(), &options)
        };
        control.run(py, read).map(Self)
    }

    #[staticmethod]
    fn of_generating_function(text: Bound<'_, PyAny>, control: &Control) -> Result<Self> {
        let (py, text) = (text.py(), Keyword::new("gf", text).text()?);
        control.run(py, move |_| formula::Recurrence::from_generating_function(&text)).map(Self)
    }

    #[staticmethod]
    fn of_signature(
        signature: &Bound<'_, PyAny>,
        initial: &Bound<'_, PyAny>,
        offset: Integer,
    ) -> Result<Self> {
        let [signature, initial] =
            [Numbers::of(signature)?, Numbers::of(initial)?].map(Numbers::into_fractions);
        Ok(Self(formula::Recurrence::from_fractions(signature, initial)?.offset(offset.0)))
    }

    #[staticmethod]
    fn resembles(text: Bound<'_, PyAny>) -> bool {
        text.extract::<String>().is_ok_and(|text| Equations::resembles(&text))
    }

    fn period(&self, py: Python<'_>, control: &Control) -> Result<Period> {
        let recurrence = self.0.clone();
        control.run(py, |options| recurrence.options(options).period()).map(Period)
    }

    fn equivalent_index<'py>(
        &self,
        py: Python<'py>,
        tower: &str,
        least: Integer,
        control: &Control,
    ) -> Result<Bound<'py, PyAny>> {
        let (recurrence, tower) = (self.0.clone(), tower.parse()?);
        Ok(int(
            py,
            &control.run(py, move |options| {
                recurrence.options(options).equivalent_index(&tower, least.0)
            })?,
        )?)
    }

    fn formula(&self, py: Python<'_>, control: &Control) -> Result<Formula> {
        let recurrence = self.0.clone();
        Ok(control.run(py, |options| recurrence.options(options).formula())?.into())
    }
}

/// The terms in a range, or their sum.
#[pyclass(frozen, module = "matwalk._native")]
#[derive(Clone)]
pub struct Terms {
    recurrence: formula::Recurrence,
    indices: RangeInclusive<BigInt>,
    is_sum: bool,
    /// If there is one, it takes the place of the indices.
    tail: Option<Tail>,
}

#[pymethods]
impl Terms {
    #[new]
    fn new(
        recurrence: &Recurrence,
        first: Option<Integer>,
        last: Option<Integer>,
        is_sum: bool,
        keywords: &Bound<'_, PyDict>,
    ) -> Result<Self> {
        let (mut recurrence, mut limit) = (recurrence.0.clone(), Tail::Limit);
        for keyword in Keyword::all(keywords) {
            recurrence = match &*keyword.name {
                "digits" => recurrence.significant_digits(keyword.size()?),
                "summary" => recurrence.summary(keyword.flag()?),
                "average" => {
                    limit = Tail::Average;
                    recurrence
                }
                _ => return Err(keyword.unknown()),
            };
        }
        let [first, last] = [first, last].map(|end| end.map(|end| end.0));
        let tail = last.is_none().then(|| first.clone().map_or(limit, Tail::SumFrom));
        Ok(Self {
            recurrence,
            indices: first.unwrap_or_default()..=last.unwrap_or_default(),
            is_sum,
            tail,
        })
    }

    fn numbers<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyAny>> {
        let Self { recurrence, indices, is_sum, tail } = self.clone();
        if let Some(tail) = tail {
            return Ok(number(
                py,
                &control.run(py, |options| recurrence.options(options).long_run(tail))?,
            )?);
        }
        if is_sum {
            let sum = control.run(py, |options| recurrence.options(options).sum(indices))?;
            return Ok(number(py, &sum)?);
        }
        let terms = control.run(py, |options| recurrence.options(options).series(indices))?;
        Ok(list(py, terms)?.into_any())
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (Self { recurrence, indices, is_sum, tail }, format) =
            (self.clone(), keyword::format(format)?);
        control.write(sink, move |options, out| {
            let recurrence = recurrence.options(options);
            if let Some(tail) = tail {
                recurrence.write_long_run(tail, format, out)
            } else if is_sum {
                recurrence.write_sum(indices, format, out)
            } else {
                recurrence.write_series(indices, format, out)
            }
        })
    }
}
