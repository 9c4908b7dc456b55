//! The questions about a graph's walks. Vertices are indices here.

use crate::array::Array;
use crate::control::Control;
use crate::errors::Result;
use crate::formula::{Formula, TableFormula};
use crate::graph::{Entries, Graph, entries};
use crate::keyword::{self, Keyword};
use crate::numbers::{Integer, Numbers, int, list, number};
use crate::period::Period;
use crate::tracing::{Traced, WalkList, pick};
use matwalk::nalgebra::DMatrix;
use matwalk::{Options, Per, Rational, Shape, SparseWords};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use std::sync::Arc;

/// What one keyword does to a question.
type Setting = Arc<dyn for<'a> Fn(matwalk::Walks<'a>) -> matwalk::Walks<'a> + Send + Sync>;

/// The setting that calls `apply` with this value.
fn with<T: Clone + Send + Sync + 'static>(
    value: T,
    apply: for<'a> fn(matwalk::Walks<'a>, T) -> matwalk::Walks<'a>,
) -> Setting {
    Arc::new(move |walks| apply(walks, value.clone()))
}

/// The Python half passes a flag only if it is true.
fn setting(keyword: &Keyword<'_>) -> Result<Setting> {
    let indices = || keyword.value.extract::<Vec<usize>>();
    let vector = || Numbers::of(&keyword.value).map(Numbers::into_fractions);
    let range = || {
        keyword
            .value
            .extract()
            .map(|(Integer(first), last): (_, Option<Integer>)| (first, last.map(|last| last.0)))
    };
    Ok(match &*keyword.name {
        "moves" => with(range()?, |walks, (first, last)| match last {
            Some(last) => walks.moves_in(first..=last),
            None => walks.moves_from(first),
        }),
        "vertices" => with(range()?, |walks, (first, last)| match last {
            Some(last) => walks.vertices_in(first..=last),
            None => walks.vertices_from(first),
        }),
        "exactly" => {
            let (least, most) = range()?;
            let marks =
                u64::try_from(least).ok().zip(most.map_or(Ok(u64::MAX), u64::try_from).ok());
            let (least, most) = marks.ok_or_else(|| {
                crate::errors::bad_input("exactly must be 0 or more, and under 2**64")
            })?;
            with(least..=most, |walks, marks| walks.exactly(marks))
        }
        "up_to" => with(keyword.size()?, |walks, most| walks.up_to(most as u64)),
        "limit" => Arc::new(|walks| walks.limit()),
        "average" => Arc::new(|walks| walks.average()),
        "mean" => Arc::new(|walks| walks.mean()),
        "semiring" => with(keyword.parsed()?, |walks, semiring| walks.semiring(semiring)),
        "until" => with(indices()?, |walks, ends| walks.until_indices(ends)),
        "step" => with(keyword.integer()?, |walks, step| walks.step(step)),
        "offset" => with(keyword.integer()?, |walks, offset| walks.offset(offset)),
        "source" => with(indices()?, |walks, starts| walks.from_indices(starts)),
        "target" => with(indices()?, |walks, ends| walks.to_indices(ends)),
        "left" => with(vector()?, |walks, weights| walks.left(weights)),
        "right" => with(vector()?, |walks, weights| walks.right(weights)),
        "closed" => Arc::new(|walks| walks.closed()),
        "self_avoiding" => Arc::new(|walks| walks.self_avoiding()),
        "digits" => with(keyword.size()?, |walks, digits| walks.significant_digits(digits)),
        "summary" => Arc::new(|walks| walks.summary(true)),
        "nonzero" => Arc::new(|walks| walks.nonzero(true)),
        _ => return Err(keyword.unknown()),
    })
}

/// Which walks are meant, and the shape of the answer.
#[pyclass(frozen, module = "matwalk._native")]
#[derive(Clone)]
pub struct Walks {
    graph: Arc<matwalk::Graph>,
    #[pyo3(get)]
    is_power: bool,
    shape: Shape,
    settings: Vec<Setting>,
}

#[pymethods]
impl Walks {
    #[new]
    fn new(
        graph: &Graph,
        command: &str,
        per: Bound<'_, PyAny>,
        keywords: &Bound<'_, PyDict>,
    ) -> Result<Self> {
        let shape = match (command, side(Keyword::new("per", per))?) {
            ("count", None) => Shape::Count,
            ("count", Some(per)) => Shape::Each(per),
            ("series", None) => Shape::Series,
            ("series", Some(per)) => Shape::SeriesEach(per),
            _ => Shape::Table,
        };
        let settings = Keyword::all(keywords).map(|keyword| setting(&keyword));
        let (graph, is_power) = (Arc::clone(&graph.0), command == "power");
        Ok(Self { graph, is_power, shape, settings: settings.collect::<Result<_>>()? })
    }

    #[getter]
    fn is_series(&self) -> bool {
        matches!(self.shape, Shape::Series | Shape::SeriesEach(_))
    }

    /// The exact answer: a number, a list of numbers, or a list of such lists.
    fn numbers<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyAny>> {
        Ok(match self.shape {
            Shape::Count => number(py, &self.ask(py, control, |walks| walks.rational_count())?)?,
            Shape::Series => {
                list(py, self.ask(py, control, |walks| walks.rational_series())?)?.into_any()
            }
            Shape::Each(per) => {
                let counts = self.ask(py, control, move |walks| walks.rational_each(per))?;
                list(py, counts.into_iter().map(|(_, count)| count))?.into_any()
            }
            Shape::SeriesEach(per) => {
                rows(py, self.ask(py, control, move |walks| walks.rational_series_each(per))?)?
            }
            _ => rows(py, self.ask(py, control, |walks| walks.rational_table())?)?,
        })
    }

    fn write(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (question, format) = (self.clone(), keyword::format(format)?);
        control.write(sink, move |options, out| {
            let walks = question.walks(options);
            match question.shape {
                Shape::Count => walks.write_count(format, out),
                Shape::Series => walks.write_series(format, out),
                Shape::Each(per) => walks.write_each(per, format, out),
                Shape::SeriesEach(per) => walks.write_series_each(per, format, out),
                _ if question.is_power => walks.write_matrix(format, out),
                _ => walks.write_table(format, out),
            }
        })
    }

    /// A list of counts by k in place of each number of the answer. Rounded ones are text.
    fn distributions<'py>(
        &self,
        py: Python<'py>,
        digits: Option<Bound<'py, PyAny>>,
        control: &Control,
    ) -> Result<Bound<'py, PyList>> {
        let shape = self.shape;
        let Some(digits) = digits else {
            let lines = self.ask(py, control, move |walks| walks.distributions(shape))?;
            return Ok(PyList::new(
                py,
                lines.into_iter().map(|line| list(py, line)).collect::<PyResult<Vec<_>>>()?,
            )?);
        };
        let digits = Keyword::new("digits", digits).size()?;
        let lines =
            self.ask(py, control, move |walks| walks.approximate_distributions(shape, digits))?;
        Ok(PyList::new(
            py,
            lines.iter().map(|line| Vec::from_iter(line.iter().map(ToString::to_string))),
        )?)
    }

    fn write_bivariate(
        &self,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (question, format) = (self.clone(), keyword::format(format)?);
        control.write(sink, move |options, out| {
            question.walks(options).bivariate_formula()?.write(format, out)
        })
    }

    fn listing(&self, py: Python<'_>, control: &Control) -> Result<WalkList> {
        Ok(WalkList(Arc::new(self.ask(py, control, |walks| walks.list())?.into())))
    }

    fn picked(
        &self,
        picks: &Bound<'_, PyDict>,
        as_rows: bool,
        control: &Control,
    ) -> Result<Vec<Traced>> {
        let pick = pick(picks)?;
        self.ask(picks.py(), control, move |walks| {
            let mut found = Vec::new();
            walks.for_each_walk(&pick, |walk| {
                found.push(Traced::of(&walk, as_rows));
                Ok(())
            })?;
            Ok(found)
        })
    }

    fn write_walks(
        &self,
        picks: &Bound<'_, PyDict>,
        format: Bound<'_, PyAny>,
        sink: &Bound<'_, PyAny>,
        control: &Control,
    ) -> Result<()> {
        let (question, pick, format) = (self.clone(), pick(picks)?, keyword::format(format)?);
        control.write(sink, move |options, out| {
            question.walks(options).write_walks(&pick, format, out)
        })
    }

    /// The entries of the table that are not zero.
    fn entries<'py>(&self, py: Python<'py>, control: &Control) -> Result<Entries<'py>> {
        let arcs = self.ask(py, control, |walks| {
            let mut arcs = Vec::new();
            walks.for_each_nonzero(|row, column, value| {
                arcs.push((row, column, value));
                Ok(())
            })?;
            Ok(arcs)
        })?;
        Ok(entries(py, arcs)?)
    }

    /// The table in compressed rows: their starts, the columns and the values. It is `None` unless
    /// every entry is an integer of 64 bits.
    fn sparse_words(&self, py: Python<'_>, control: &Control) -> Result<Option<[Array; 3]>> {
        let words = self.ask(py, control, |walks| walks.sparse_words())?;
        Ok(words.map(|SparseWords { row_starts, columns, values }| {
            [Array::new(row_starts), Array::new(columns), Array::new(values)]
        }))
    }

    fn formula(&self, py: Python<'_>, control: &Control) -> Result<Formula> {
        Ok(self.ask(py, control, |walks| walks.formula())?.into())
    }

    fn period(&self, py: Python<'_>, control: &Control) -> Result<Period> {
        self.ask(py, control, |walks| walks.period()).map(Period)
    }

    fn equivalent_length<'py>(
        &self,
        py: Python<'py>,
        tower: &str,
        least: Integer,
        control: &Control,
    ) -> Result<Bound<'py, PyAny>> {
        let (tower, shape) = (tower.parse()?, self.shape);
        Ok(int(
            py,
            &self.ask(py, control, move |walks| walks.equivalent_length(&tower, shape, least.0))?,
        )?)
    }

    fn table_formula(&self, py: Python<'_>, control: &Control) -> Result<TableFormula> {
        Ok(TableFormula(self.ask(py, control, |walks| walks.table_formula())?.into()))
    }
}

impl Walks {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        control: &Control,
        answer: impl FnOnce(matwalk::Walks<'_>) -> matwalk::Result<T> + Send + 'static,
    ) -> Result<T> {
        let question = self.clone();
        control.run(py, move |options| answer(question.walks(options)))
    }

    fn walks(&self, options: Options) -> matwalk::Walks<'_> {
        let walks = if self.is_power { self.graph.power(0) } else { self.graph.walks() };
        self.settings.iter().fold(walks.options(options), |walks, setting| setting(walks))
    }
}

fn side(per: Keyword<'_>) -> Result<Option<Per>> {
    match per.value.extract::<Option<&str>>() {
        Ok(None) => Ok(None),
        Ok(Some("start")) => Ok(Some(Per::Start)),
        Ok(Some("end")) => Ok(Some(Per::End)),
        _ => Err(per.unfit(r#""start" or "end""#)),
    }
}

/// A list of rows. Each entry is freed once Python has its copy.
fn rows(py: Python<'_>, mut table: DMatrix<Rational>) -> PyResult<Bound<'_, PyAny>> {
    let rows = table.row_iter_mut().map(|mut row| list(py, row.iter_mut().map(std::mem::take)));
    Ok(PyList::new(py, rows.collect::<PyResult<Vec<_>>>()?)?.into_any())
}
