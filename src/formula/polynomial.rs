//! The characteristic and minimal polynomials of a matrix.
//!
//! Both are found modulo primes, in cubic time each, until the primes' product passes a bound that
//! proves the result. The characteristic polynomial's coefficients are sums of minors, so they are
//! at most ∏(1 + ‖row‖₂) by Hadamard. A candidate minimal m has m(A) = 0 modulo each prime used,
//! and no entry of m(A) exceeds Σ |m\[i\]| ‖A‖ⁱ.

use super::notation::{Notation, Summand, sum};
use super::prime::Prime;
use super::reduced;
use crate::fraction::{self, Fraction, Scale};
use crate::matrix::residue_matrix;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::method::Moves;
use crate::polynomial::{lift, wide_prime};
use crate::rational::over_common_denominator;
use crate::ring::word::integers;
use crate::ring::word::{self, Modulus, NARROW_PRIME_BITS};
use crate::write::label::json_list;
use crate::{Error, ErrorKind, Event, Format, Graph, Options, Plan, Rational, Result, ring};
use nalgebra::DMatrix;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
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
    fn of(graph: &Graph, coefficients: Vec<BigInt>, options: &Options) -> Result<Self> {
        let scale = Scale { factor: 1.into(), base: graph.denominator().clone() };
        let count = coefficients.len() as u64;
        let depths = Moves::Series { first: 0u8.into(), step: 1u8.into(), count };
        let mut fractions = Vec::new();
        let keep = &mut |fraction: Fraction<'_>| {
            fractions.push(fraction.to_rational());
            Ok(())
        };
        fraction::divide(&depths, &scale, ring::Notation::Binary, options, keep, |sink| {
            coefficients.into_iter().rev().try_for_each(|c| sink(&ring::Count::Integer(c)))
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
            _ => self.spelled(Notation::of(format)),
        };
        Ok(writeln!(out, "{line}")?)
    }

    fn spelled(&self, notation: Notation) -> String {
        let term = |(power, coefficient): (usize, &Rational)| {
            let (above, below, power) =
                (coefficient.numer(), coefficient.denom(), notation.power("x", power));
            if coefficient.is_integer() {
                return notation.multiple(above, &[&power]);
            }
            let [top, bottom] = [above, below]
                .map(|term| [Summand { negative: false, size: term.magnitude().to_string() }]);
            let size = notation.product(&[&notation.fraction(&top, &bottom), &power]);
            Some(Summand { negative: above.is_negative(), size })
        };
        sum(&Vec::from_iter(self.fractions.iter().enumerate().rev().filter_map(term)))
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(Notation::Text))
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
    let (matrix, modulus) = (graph.matrix(), options.checked_modulus()?);
    let image = |modulus| residue_matrix::characteristic(&residues(matrix, modulus), modulus);
    let twin =
        |modulus| residue_matrix::without_inverses(&residues(matrix, modulus).transpose(), modulus);
    const CHECKED: &str = "the polynomial, against a Hessenberg form of the transposed matrix";
    if let Some(word) = modulus.and_then(BigInt::to_u64).map(Modulus::new) {
        let fast = word.is_narrow() && word::is_prime(word.get());
        admit(matrix, 64.0, 1.0, if fast { 2e-10 } else { 1.5e-9 }, options)?;
        let found = options.timed("polynomial", || Ok(image(word)))?;
        verify(|| twin(word) == found, CHECKED, options)?;
        return Polynomial::of(graph, integers(found), options);
    }
    let bits = Sizes::of(matrix).minor_bits;
    admit(matrix, bits, bits / NARROW_PRIME_BITS as f64, 2e-10, options)?;
    let exact = lift_to(|_| bits, image, options)?;
    let prime = word::random_prime();
    verify(|| twin(prime) == prime.of_each(&exact), CHECKED, options)?;
    Polynomial::of(graph, exact.into_iter().map(|c| reduced(c, options)).collect(), options)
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
    let (matrix, prime) = (graph.matrix(), Prime::of(options, "a minimal polynomial")?);
    let image = |prime| residue_matrix::minimal(&residues(matrix, prime), prime);
    let m = match prime {
        Some(prime @ Prime::Word(word)) => {
            admit(matrix, 64.0, 1.0, 3.0 * prime.product_seconds(), options)?;
            options.timed("polynomial", || Ok(integers(image(word))))?
        }
        Some(prime @ Prime::Wide(wide)) => {
            let density = matrix.len() as f64 / (matrix.height() as f64).powi(2);
            let seconds = prime.product_seconds() * (matrix.height() as f64 * density + 3.0);
            admit(matrix, wide.bits() as f64, 1.0, seconds, options)?;
            options.timed("polynomial", || modulo_wide_prime(matrix, wide, options))?
        }
        None => {
            let Sizes { minor_bits, norm_bits } = Sizes::of(matrix);
            admit(matrix, minor_bits, 2.0 * minor_bits / NARROW_PRIME_BITS as f64, 5e-10, options)?;
            let entry_bits = |m: &[BigInt]| {
                let terms =
                    m.iter().enumerate().map(|(i, c)| c.bits() as f64 + i as f64 * norm_bits);
                terms.fold(0.0, f64::max) + (m.len() as f64).log2()
            };
            // With the full degree it is the characteristic polynomial, and that bound will do.
            let full = |m: &[BigInt]| m.len() > matrix.height();
            lift_to(|m| if full(m) { minor_bits } else { entry_bits(m) }, image, options)?
        }
    };
    let check = || {
        let modulus = options.modulus.clone().unwrap_or_else(|| word::random_prime().get().into());
        annihilates(matrix, &m, &random_vector(matrix.height()), &modulus)
    };
    verify(check, "m(A)v = 0 for a fresh random v, by Horner's rule", options)?;
    Polynomial::of(graph, m, options)
}

/// Base-2 logarithms of bounds.
struct Sizes {
    /// On any coefficient of the characteristic polynomial.
    minor_bits: f64,
    /// On any row's sum of sizes.
    norm_bits: f64,
}

impl Sizes {
    fn of(matrix: &SparseMatrix) -> Self {
        let log = |value: BigInt| {
            let dropped = value.bits().saturating_sub(64);
            (value >> dropped).to_f64().expect("it fits a word").log2() + dropped as f64 + 1e-6
        };
        let mut sizes = Self { minor_bits: 0.0, norm_bits: 0.0 };
        for row in 0..matrix.height() {
            let values = matrix.span(row).map(|entry| matrix.value(entry).abs());
            let squares: BigInt = values.clone().map(|value| value.pow(2)).sum();
            let norm = log(squares) / 2.0;
            sizes.minor_bits += norm.max(0.0) + (1.0 + (-norm.abs()).exp2()).log2();
            sizes.norm_bits = sizes.norm_bits.max(log(values.sum()));
        }
        sizes
    }
}

/// Plans for `images` eliminations, in which each n³ products take `product_seconds` apiece.
fn admit(
    matrix: &SparseMatrix,
    bits: f64,
    images: f64,
    product_seconds: f64,
    options: &Options,
) -> Result<()> {
    let (size, images) = (matrix.height() as f64, images.ceil().max(1.0));
    let threads = images.min(rayon::current_num_threads() as f64);
    let joining = size * images * bits / 64.0 * 4e-9;
    let plan = Plan {
        dimension: matrix.height(),
        notes: vec![format!("dense elimination on {size} rows; passes: up to {images}")],
        digits: bits * LOG10_2,
        bytes: 48.0 * size * size * threads + size * bits / 4.0,
        seconds: 1.4 * size.powi(3) * product_seconds * images / threads + joining,
        ..Plan::default()
    };
    options
        .admit(&plan, "use --mod with a prime under 2^32, or `formula` for one count's recurrence")
}

/// Joins images until their primes pass twice the bound that `bits` gives for the candidate.
fn lift_to(
    bits: impl Fn(&[BigInt]) -> f64,
    image: impl Fn(Modulus) -> Vec<u64> + Sync,
    options: &Options,
) -> Result<Vec<BigInt>> {
    options.timed("polynomial", || {
        lift::lift_until(word::narrow_primes(), image, |joined| {
            let share = joined.product.bits() as f64 / (bits(&joined.coefficients) + 3.0);
            options.progress("polynomial", share)?;
            Ok(share >= 1.0)
        })
    })
}

fn residues(matrix: &SparseMatrix, modulus: Modulus) -> DMatrix<u64> {
    // Both polynomials are those of the transpose, which is the quicker to fill.
    let mut dense = DMatrix::zeros(matrix.width(), matrix.height());
    for (row, column, entry) in matrix.entries() {
        dense[(column, row)] = match matrix.values() {
            Values::Narrow(values) => modulus.of_i64(values[entry]),
            Values::Wide(values) => modulus.of_big(&values[entry]),
        };
    }
    dense
}

fn verify(check: impl FnOnce() -> bool, what: &str, options: &Options) -> Result<()> {
    match options.verify.then(check) {
        None => Ok(()),
        Some(true) => options.tell(Event::Verified(what)),
        Some(false) => Err(Error::new(ErrorKind::Mismatch, format!("this check failed: {what}"))),
    }
}

/// The shortest recurrence of u·Aⁿ·v divides the minimal polynomial, and for random u and v it is
/// nearly always that polynomial, which it proves by having the full degree or by m(A) = 0.
fn modulo_wide_prime(
    matrix: &SparseMatrix,
    prime: &BigInt,
    options: &Options,
) -> Result<Vec<BigInt>> {
    let size = matrix.height();
    'attempt: loop {
        let u = random_vector(size);
        let orbit =
            std::iter::successors(Some(random_vector(size)), |v| Some(apply(matrix, v, prime)));
        let terms = orbit.take(2 * size).map(|v| u.iter().zip(v).map(|(u, v)| u * v).sum());
        let m = wide_prime::shortest(&terms.collect::<Vec<_>>(), prime);
        for column in 0..if m.len() > size { 0 } else { size } {
            options.progress("proof", column as f64 / size as f64)?;
            let unit: Vec<BigInt> = (0..size).map(|row| (row == column).into()).collect();
            if !annihilates(matrix, &m, &unit, prime) {
                continue 'attempt;
            }
        }
        return Ok(m);
    }
}

fn random_vector(size: usize) -> Vec<BigInt> {
    (0..size).map(|_| fastrand::u64(..).into()).collect()
}

fn apply(matrix: &SparseMatrix, v: &[BigInt], modulus: &BigInt) -> Vec<BigInt> {
    let products = |row| matrix.row(row).map(|(column, entry)| matrix.value(entry) * &v[column]);
    (0..v.len()).map(|row| products(row).sum::<BigInt>() % modulus).collect()
}

/// Whether m(A)v = 0 under the modulus.
fn annihilates(matrix: &SparseMatrix, m: &[BigInt], v: &[BigInt], modulus: &BigInt) -> bool {
    let value = m.iter().rev().fold(vec![BigInt::ZERO; v.len()], |sum, c| {
        apply(matrix, &sum, modulus).into_iter().zip(v).map(|(sum, v)| sum + c * v).collect()
    });
    value.iter().all(|entry| (entry % modulus).is_zero())
}
