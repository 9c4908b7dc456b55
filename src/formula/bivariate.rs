//! The generating function in x and y of counts that are split by a statistic.
//!
//! With y = 2^B, the engine proves an ordinary recurrence, whose coefficients are read back as
//! polynomials P and Q in y (Kronecker's substitution). Let S be the true series. Each coefficient of
//! Q·S − P is a polynomial that vanishes at 2^B, so it is zero if its own coefficients are under 2^B.
//! That is checked by a bound, for as many powers of x as prove the identity. No shorter recurrence
//! holds for every y, since none holds for this one.

use super::fractions::in_use;
use super::{exactly, without_trailing_zeros};
use crate::engine::ENGINE;
use crate::machine::cost::{BYTE_BITS, Cost};
use crate::matrix::marked::Marked;
use crate::matrix::model::real;
use crate::question::{Exponents, Question, Want, steps};
use crate::rational::lowest_terms;
use crate::ring::bigint::{power, product};
use crate::ring::word::random_prime;
use crate::write::distribution::{monomial, sum_of_terms};
use crate::write::label;
use crate::{Context, Format, Rational, Result, Shape, Walks};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use std::io::Write;

/// For each power of x from the lowest, the coefficients of the powers of y from 0.
type Bivariate<T> = Vec<Vec<T>>;

/// The sum of a(n, k) xⁿ yᵏ, where a(n, k) counts the walks of length n that have the statistic k.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BivariateFormula {
    numerator: Bivariate<Rational>,
    denominator: Bivariate<Rational>,
    first_index: i64,
    modulus: Option<BigInt>,
}

impl Walks<'_> {
    /// The generating function of the [distributions](Self::distribution), proved and in lowest terms.
    ///
    /// Lengths are taken and numbered as in [`Self::formula`]. Under a modulus, the coefficients are
    /// the residues of the exact ones.
    ///
    /// ```
    /// let words = matwalk::Words::new("01").by("11").graph()?;
    /// assert_eq!(words.walks().bivariate_formula()?.to_string(), "(1+x-x*y)/(1-x-x*y-x^2+x^2*y)");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn bivariate_formula(&self) -> Result<BivariateFormula> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a formula")?;
        self.check_split()?;
        let (marked, scale, _) = self.marked(Shape::Series)?;
        let (first, step) = self.endless_lengths()?;
        let first_index = self.offset_of_formula()?;
        // A whole move acts on the smallest layer of a strip.
        let order = self.graph.vertex_count() / self.graph.arcs_per_move() + 1;
        let last = real(&first) + 2.0 * order as f64 * real(&step);
        let moves = |count| Exponents::Series { first: first.clone(), step: step.clone(), count };
        let [numerator, denominator] = context.stoppable("planning", || {
            lowest_terms_of(&marked, moves(2), marked.bits(last), context)
        })?;
        if context.options.verify {
            check([&numerator, &denominator], &marked, moves(2 * order as u64), context)?;
        }
        let modulus = context.options.checked_modulus()?.cloned();
        let scaled =
            |rows: Bivariate<BigInt>, mut divisor: BigInt| -> Result<Bivariate<Rational>> {
                let ratio = power(&scale.base, steps(&step));
                let row = |row: Vec<BigInt>| {
                    let next = &divisor * &ratio;
                    let divisor = std::mem::replace(&mut divisor, next);
                    row.into_iter()
                        .map(|above| in_use(lowest_terms(above, divisor.clone()), &context.options))
                        .collect()
                };
                rows.into_iter().map(row).collect()
            };
        let first_divisor = power(&scale.base, steps(&first)) * &scale.factor;
        Ok(BivariateFormula {
            numerator: scaled(numerator, first_divisor)?,
            denominator: scaled(denominator, BigInt::one())?,
            first_index,
            modulus,
        })
    }
}

/// The numerator and the denominator. The terms that prove them have up to `term_bits` bits.
fn lowest_terms_of(
    marked: &Marked,
    moves: Exponents,
    term_bits: f64,
    context: &Context,
) -> Result<[Bivariate<BigInt>; 2]> {
    let mut spare_bits = term_bits / 2.0 + f64::from(u32::BITS);
    loop {
        let bits = (term_bits + spare_bits).ceil();
        context.check(
            &Cost::serial(0.0, marked.total_of_marks() * bits / BYTE_BITS).into(),
            "keep one k with `Walks::exactly`",
        )?;
        let bits = bits as u64;
        let question = Question::new(
            marked.evaluated(&|mark| BigInt::one() << (bits * u64::from(mark))),
            moves.clone(),
        );
        let exact = exactly(context);
        let (sequence, _) = ENGINE.shortest_recurrence(&question.under(&exact.options)?, &exact)?;
        let below = Vec::from_iter(sequence.polynomial.iter().rev().cloned());
        let above = (0..sequence.degree())
            .map(|at| (0..=at).map(|lag| product(&below[lag], &sequence.terms[at - lag])).sum());
        let sides = [Vec::from_iter(above), below].map(|side| unpacked(side, bits));
        let sizes: BigInt = sides.iter().flatten().flatten().map(Signed::abs).sum();
        if (sizes.bits() as f64) < spare_bits - 1.0 {
            return Ok(sides);
        }
        spare_bits *= 2.0;
    }
}

/// The balanced digits of each number in the base 2^`bits`, without the zero numbers at the end.
fn unpacked(packed: Vec<BigInt>, bits: u64) -> Bivariate<BigInt> {
    let half = BigInt::one() << (bits - 1);
    let digits = |mut number: BigInt| {
        let mut digits = Vec::new();
        while !number.is_zero() {
            let rest = (&number + &half) >> bits;
            digits.push(number - (&rest << bits));
            number = rest;
        }
        digits
    };
    without_trailing_zeros(packed).into_iter().map(digits).collect()
}

/// Multiplies the counts by the denominator, at a random y and modulo a fresh prime.
fn check(
    sides: [&Bivariate<BigInt>; 2],
    marked: &Marked,
    moves: Exponents,
    context: &Context,
) -> Result<()> {
    let (prime, y) = (BigInt::from(random_prime().get()), BigInt::from(fastrand::u64(..)));
    let value = |row: &Vec<BigInt>| {
        row.iter().rev().fold(BigInt::zero(), |sum, coefficient| (sum * &y + coefficient) % &prime)
    };
    let [above, below] = sides.map(|side| Vec::from_iter(side.iter().map(value)));
    let question = Question::new(marked.evaluated(&|mark| y.modpow(&mark.into(), &prime)), moves);
    let terms = ENGINE.integers(
        &Question { want: Want::Residues(prime.clone()), ..question },
        &context.for_a_part(),
    )?;
    let holds = |at: usize| {
        let sum: BigInt = below.iter().zip(terms[..=at].iter().rev()).map(|(a, b)| a * b).sum();
        (sum - above.get(at).cloned().unwrap_or_default()).is_multiple_of(&prime)
    };
    context.confirm(
        (0..terms.len()).all(holds),
        &format!("it gives the first {} counts at a random y", terms.len()),
    )
}

impl BivariateFormula {
    /// For each power of x from the [first index](Self::first_index), the coefficients of the powers of y from 0.
    pub fn numerator(&self) -> &[Vec<Rational>] {
        &self.numerator
    }

    /// The same for the denominator, from its constant term 1.
    pub fn denominator(&self) -> &[Vec<Rational>] {
        &self.denominator
    }

    /// The index of the first length.
    pub fn first_index(&self) -> i64 {
        self.first_index
    }

    /// Refuses a format that [`Self::write`] does not take.
    pub fn check_output(format: Format) -> Result<()> {
        use Format::*;
        format
            .among(
                &[Text, Plain, Json, Gp, Mathematica, Latex, Sympy, Oeis],
                "a generating function in x and y",
            )
            .map(drop)
    }

    /// Writes it as text, plain, json, gp, mathematica, latex, sympy or oeis.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        Self::check_output(format)?;
        let quotient = self.quotient(format);
        let modulo =
            self.modulus.as_ref().map_or(String::new(), |modulus| format!(" (mod {modulus})"));
        let lists = |side: &Bivariate<Rational>| {
            Vec::from_iter(
                side.iter().map(|row| label::json_list(row.iter().map(Rational::to_string))),
            )
            .join(", ")
        };
        Ok(match format {
            Format::Text => writeln!(
                out,
                "generating function: {quotient}{modulo}\nThe power of x is the length, and that of y is k. This is proved from the matrix."
            ),
            Format::Oeis => writeln!(out, "G.f.: {quotient}{modulo}."),
            Format::Sympy => writeln!(
                out,
                "from sympy import Rational, symbols\n\nx, y = symbols(\"x y\")\ngf = {quotient}"
            ),
            Format::Json => writeln!(
                out,
                "{{\"generating_function\": \"{quotient}\", \"numerator\": [{}], \"denominator\": [{}], \"offset\": {}}}",
                lists(&self.numerator),
                lists(&self.denominator),
                self.first_index
            ),
            _ => writeln!(out, "{quotient}"),
        }?)
    }

    fn quotient(&self, format: Format) -> String {
        let spelt = |side: &Bivariate<Rational>, lowest: i64| {
            let mut terms = Vec::new();
            for (n, row) in (lowest..).zip(side) {
                for (k, coefficient) in (0..).zip(row) {
                    let (x, y) = (monomial('x', n, format), monomial('y', k, format));
                    let times = if x.is_empty() || y.is_empty() || format == Format::Latex {
                        ""
                    } else {
                        "*"
                    };
                    terms.push((coefficient.to_string(), [&*x, times, &y].concat()));
                }
            }
            sum_of_terms(
                terms.iter().map(|(coefficient, monomial)| (&**coefficient, monomial.clone())),
                format,
            )
        };
        let (above, below) =
            (spelt(&self.numerator, self.first_index), spelt(&self.denominator, 0));
        match format {
            _ if below == "1" => above,
            Format::Latex => format!("\\frac{{{above}}}{{{below}}}"),
            _ if above.contains(['+', '-', '/']) => format!("({above})/({below})"),
            _ => format!("{above}/({below})"),
        }
    }
}

impl std::fmt::Display for BivariateFormula {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.quotient(Format::Plain))
    }
}
