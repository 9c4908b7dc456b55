//! Numbers on their way in and out. Long integers cross as bytes, in linear time.

use crate::errors::{Result, bad_input};
use matwalk::num_bigint::{BigInt, Sign};
use matwalk::{Rational, parse_rational};
use num_traits::{Float, One, ToPrimitive};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString};
use std::fmt::LowerExp;

/// A long loop over Python's objects lets Ctrl-C in this often.
const NUMBERS_BETWEEN_SIGNALS: usize = 1024;

/// A Python `int` of any size, as an argument.
pub struct Integer(pub BigInt);

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(word) = object.extract::<i64>() {
            return Ok(Self(word.into()));
        }
        let py = object.py();
        let magnitude = object.cast::<PyInt>()?.abs()?;
        let bits: usize = magnitude.call_method0(intern!(py, "bit_length"))?.extract()?;
        let layout = (bits.div_ceil(8), intern!(py, "little"));
        let bytes = magnitude.call_method1(intern!(py, "to_bytes"), layout)?;
        let sign = if object.lt(0)? { Sign::Minus } else { Sign::Plus };
        Ok(Self(BigInt::from_bytes_le(sign, bytes.extract()?)))
    }
}

pub fn int<'py>(py: Python<'py>, value: &BigInt) -> PyResult<Bound<'py, PyAny>> {
    static FROM_BYTES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if let Some(word) = value.to_i64() {
        return Ok(PyInt::new(py, word).into_any());
    }
    let words = value.iter_u64_digits();
    let bytes = PyBytes::new_with(py, words.len() * size_of::<u64>(), |bytes| {
        let places = bytes.as_chunks_mut().0.iter_mut();
        places.zip(words).for_each(|(place, word)| *place = word.to_le_bytes());
        Ok(())
    })?;
    let find = || py.get_type::<PyInt>().getattr("from_bytes").map(Bound::unbind);
    let from_bytes = FROM_BYTES.get_or_try_init(py, find)?.bind(py);
    let magnitude = from_bytes.call1((bytes, intern!(py, "little")))?;
    if value.sign() == Sign::Minus { magnitude.neg() } else { Ok(magnitude) }
}

/// An `int` if the value is one, and a `Fraction` otherwise.
pub fn number<'py>(py: Python<'py>, value: &Rational) -> PyResult<Bound<'py, PyAny>> {
    static FRACTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let numerator = int(py, value.numer())?;
    if value.denom().is_one() {
        return Ok(numerator);
    }
    let fraction = FRACTION.import(py, "matwalk._numbers", "from_lowest_terms")?;
    fraction.call1((numerator, int(py, value.denom())?))
}

pub fn list<'py>(
    py: Python<'py>,
    values: impl IntoIterator<Item = Rational>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (index, value) in values.into_iter().enumerate() {
        allow_signals(py, index)?;
        list.append(number(py, &value)?)?;
    }
    Ok(list)
}

fn allow_signals(py: Python<'_>, index: usize) -> PyResult<()> {
    if index.is_multiple_of(NUMBERS_BETWEEN_SIGNALS) { py.check_signals() } else { Ok(()) }
}

/// Many exact numbers: machine words until one is something else.
pub enum Numbers {
    Words(Vec<i64>),
    Fractions(Vec<Rational>),
}

impl Numbers {
    /// From a list of numbers, or from the name of a machine type and an array's bytes.
    pub fn of(given: &Bound<'_, PyAny>) -> Result<Self> {
        let (py, mut numbers) = (given.py(), Self::Words(Vec::new()));
        if let Ok(list) = given.cast::<PyList>() {
            for (index, item) in list.iter().enumerate() {
                allow_signals(py, index)?;
                numbers.push_object(&item)?;
            }
            return Ok(numbers);
        }
        let (kind, bytes): (Bound<'_, PyString>, Bound<'_, PyBytes>) = given.extract()?;
        let bytes = bytes.as_bytes();
        match kind.to_str()? {
            "int64" => return Ok(Self::Words(cells(bytes, i64::from_ne_bytes).collect())),
            "uint64" => cells(bytes, u64::from_ne_bytes).for_each(|word| match word.to_i64() {
                Some(word) => numbers.push_word(word),
                None => numbers.push(Rational::from_integer(word.into())),
            }),
            "float32" => numbers.push_floats(py, cells(bytes, f32::from_ne_bytes))?,
            "float64" => numbers.push_floats(py, cells(bytes, f64::from_ne_bytes))?,
            kind => return Err(bad_input(format!("an array of {kind} cannot be read"))),
        }
        Ok(numbers)
    }

    pub fn into_fractions(self) -> Vec<Rational> {
        match self {
            Self::Words(words) => words.into_iter().map(whole).collect(),
            Self::Fractions(fractions) => fractions,
        }
    }

    fn push_object(&mut self, item: &Bound<'_, PyAny>) -> Result<()> {
        static RATIO: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if item.is_exact_instance_of::<PyInt>() {
            match item.extract() {
                Ok(word) => self.push_word(word),
                Err(_) => self.push(Rational::from_integer(item.extract::<Integer>()?.0)),
            }
        } else if let Ok(float) = item.cast::<PyFloat>() {
            self.push_float(float.value())?;
        } else {
            let ratio = RATIO.import(item.py(), "matwalk._numbers", "ratio")?;
            let (Integer(numerator), Integer(denominator)) = ratio.call1((item,))?.extract()?;
            match numerator.to_i64().filter(|_| denominator.is_one()) {
                Some(word) => self.push_word(word),
                None => self.push(Rational::new_raw(numerator, denominator)),
            }
        }
        Ok(())
    }

    fn push_floats<F: Float + LowerExp>(
        &mut self,
        py: Python<'_>,
        floats: impl Iterator<Item = F>,
    ) -> Result<()> {
        floats.enumerate().try_for_each(|(index, float)| {
            allow_signals(py, index)?;
            self.push_float(float)
        })
    }

    /// A float stands for the shortest decimal that rounds to it, which is what `repr` shows.
    fn push_float<F: Float + LowerExp>(&mut self, float: F) -> Result<()> {
        // From here on two integers share a float: at 2^53 for doubles.
        let rounded_from = (F::one() + F::one()) / F::epsilon();
        if !float.is_finite() {
            return Err(bad_input(format!("{float:e} is not a finite number")));
        }
        if float.abs() >= rounded_from {
            return Err(bad_input(format!(
                "the float {float:e} is so large that it may have been rounded; give it as an int"
            )));
        }
        match float.to_i64().filter(|_| float.fract().is_zero()) {
            Some(word) => self.push_word(word),
            None => self.push(parse_rational(&format!("{float:e}"))?),
        }
        Ok(())
    }

    fn push_word(&mut self, word: i64) {
        match self {
            Self::Words(words) => words.push(word),
            Self::Fractions(fractions) => fractions.push(whole(word)),
        }
    }

    fn push(&mut self, fraction: Rational) {
        let mut fractions = std::mem::replace(self, Self::Words(Vec::new())).into_fractions();
        fractions.push(fraction);
        *self = Self::Fractions(fractions);
    }
}

fn whole(word: i64) -> Rational {
    Rational::from_integer(word.into())
}

/// The cells of an array, from its bytes.
pub fn cells<T, const SIZE: usize>(
    bytes: &[u8],
    read: fn([u8; SIZE]) -> T,
) -> impl Iterator<Item = T> {
    bytes.as_chunks().0.iter().map(move |cell| read(*cell))
}

/// Indices as the bytes of an array of 64-bit integers.
pub fn index_bytes(indices: impl Iterator<Item = usize>) -> Vec<u8> {
    indices.flat_map(|index| (index as u64).to_ne_bytes()).collect()
}
