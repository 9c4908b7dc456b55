//! The characteristic and minimal polynomials of a matrix, as users ask for them and read them.

mod check;
mod determinant;
mod factors;
mod maps;

use super::dialect::{Dialect, sum};
use super::prime::PrimeModulus;
use crate::fraction::{self, Division};
use crate::machine::cost::Cost;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::question::{Exponents, Numbers, Scale};
use crate::rational::over_common_denominator;
use crate::write::label::json_list;
use crate::{Context, Format, Graph, Options, Plan, Rational, Result, ring};
use factors::ComponentFactors;
use num_bigint::BigInt;
use std::{f64::consts::LOG10_2, fmt, io::Write};

/// A polynomial in x, with integers, fractions or residues for its coefficients.
///
/// It prints from its highest power down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    numerators: Vec<BigInt>,
    /// The same coefficients in lowest terms.
    fractions: Vec<Rational>,
}

impl Polynomial {
    /// The monic polynomial for a graph's matrix B/d, from that for B. Its roots are d times smaller.
    fn of(graph: &Graph, coefficients: Vec<BigInt>, context: &Context) -> Result<Self> {
        let scale = Scale::new(1.into(), graph.denominator().clone());
        let depths = Division {
            moves: &Exponents::from_zero(coefficients.len()),
            width: 1,
            scale: &scale,
            modulus: context.options.checked_modulus()?,
            notation: ring::Notation::Binary,
        };
        let mut fractions = Vec::new();
        let keep = &mut |numbers: Numbers<'_>| {
            numbers.try_for_each(|fraction| {
                fractions.push(fraction.exact().to_rational());
                Ok(())
            })
        };
        fraction::divide(depths, context, keep, |sink| {
            coefficients.into_iter().rev().try_for_each(|c| sink((&ring::Count::Integer(c)).into()))
        })?;
        fractions.reverse();
        Ok(Self { numerators: over_common_denominator(&fractions).0, fractions })
    }

    /// The coefficients, constant term first.
    ///
    /// If some are fractions, these are the numerators over their least common denominator, which
    /// is the last of them.
    pub fn coefficients(&self) -> &[BigInt] {
        &self.numerators
    }

    /// The coefficients as fractions, constant term first.
    pub fn rational_coefficients(&self) -> &[Rational] {
        &self.fractions
    }

    /// Refuses a format that [`Self::write`] would, before any work is done.
    pub fn check_output(format: Format) -> Result<()> {
        use Format::{Gp, Json, Latex, List, Mathematica, Plain, Text};
        format.among(&[Text, Plain, List, Json, Gp, Mathematica, Latex], "a polynomial").map(drop)
    }

    /// Writes a line: the coefficients as plain, list or json, or the polynomial as text, gp,
    /// mathematica or latex.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        Self::check_output(format)?;
        let coefficients = || self.fractions.iter().map(Rational::to_string);
        let line = match format {
            Format::Plain => Vec::from_iter(coefficients()).join(" "),
            Format::List => Vec::from_iter(coefficients()).join(", "),
            Format::Json => format!("{{\"coefficients\": {}}}", json_list(coefficients())),
            _ => self.spelled(Dialect::of(format)),
        };
        Ok(writeln!(out, "{line}")?)
    }

    fn spelled(&self, dialect: Dialect) -> String {
        let term = |(power, coefficient): (usize, &Rational)| {
            dialect.share(coefficient, &[&dialect.power("x", power)])
        };
        sum(&Vec::from_iter(self.fractions.iter().enumerate().rev().filter_map(term)))
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(Dialect::Text))
    }
}

/// det(xI - A) for a graph's matrix A, over the integers or under any modulus.
///
/// ```
/// use matwalk::{Graph, Options, Piece, formula::characteristic_polynomial};
///
/// let polynomial = characteristic_polynomial(&Graph::keypad(Piece::KNIGHT), &Options::new())?;
/// assert_eq!(polynomial.to_string(), "x^10 - 10*x^8 + 32*x^6 - 40*x^4 + 16*x^2");
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn characteristic_polynomial(graph: &Graph, options: &Options) -> Result<Polynomial> {
    graph.require_numbers("a characteristic polynomial")?;
    let context = &Context::new(options);
    context.options.require_one_method("a polynomial")?;
    let matrix = &graph.entries().cleared(context)?.numerators;
    Polynomial::of(graph, characteristic(matrix, context)?, context)
}

/// The same for a matrix of integers, as its coefficients.
pub(super) fn characteristic(matrix: &SparseMatrix, context: &Context) -> Result<Vec<BigInt>> {
    let modulus = context.options.checked_modulus()?;
    let factors = ComponentFactors::characteristic(matrix, modulus);
    let block = factors.largest_block();
    admit(&factors, || check::characteristic_cost(matrix, block, context), context)?;
    let found =
        context.timed("polynomial", || factors.expanded(Progress::of(context, "polynomial")))?;
    if context.options.verify {
        context.timed("verify", || check::characteristic(matrix, &found, context))?;
    }
    Ok(found)
}

/// The monic m of least degree with m(A) = 0, over the integers or modulo a prime.
///
/// ```
/// use matwalk::{Graph, Options, Piece, formula::minimal_polynomial};
///
/// let polynomial = minimal_polynomial(&Graph::keypad(Piece::KNIGHT), &Options::new())?;
/// assert_eq!(polynomial.to_string(), "x^7 - 8*x^5 + 16*x^3 - 8*x");
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn minimal_polynomial(graph: &Graph, options: &Options) -> Result<Polynomial> {
    graph.require_numbers("a minimal polynomial")?;
    let context = &Context::new(options);
    context.options.require_one_method("a polynomial")?;
    PrimeModulus::of(context, "a minimal polynomial")?;
    let matrix = &graph.entries().cleared(context)?.numerators;
    let prime = context.options.checked_modulus()?;
    let factors = ComponentFactors::minimal(matrix, prime);
    admit(&factors, || check::horner_cost(matrix, factors.degree(), context), context)?;
    let found =
        context.timed("polynomial", || factors.expanded(Progress::of(context, "polynomial")))?;
    if context.options.verify {
        context.timed("verify", || check::minimal(matrix, &found, context))?;
    }
    Polynomial::of(graph, found, context)
}

fn admit(
    factors: &ComponentFactors<'_>,
    checking: impl FnOnce() -> Cost,
    context: &Context,
) -> Result<()> {
    let cost = factors.cost() + if context.options.verify { checking() } else { Cost::default() };
    let primes = if context.options.modulus.is_none() { ", modulo many primes" } else { "" };
    let note = match factors.largest_block() {
        0 => "components: the paths and cycles give the polynomial".into(),
        rows => format!("dense elimination on {rows} rows{primes}"),
    };
    let plan = Plan {
        dimension: factors.largest_block(),
        notes: vec![note],
        digits: factors.bits().max(1.0) * LOG10_2,
        bytes: cost.bytes,
        seconds: cost.seconds,
        ..Plan::default()
    };
    let way_out =
        "ask for it modulo a prime under 2^32 (`Options::modulo`), or for the formula of one count";
    context.admit(&plan, way_out)
}
