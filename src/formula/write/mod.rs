//! A formula in each output format.

mod generating_function;
mod oeis;
mod program;

pub(super) use program::{closed_definition, comment, preamble};

use super::analysis::Analysis;
use super::asymptotic::Asymptotic;
use super::closed_form::ClosedForm;
use super::dialect::{Dialect, sum};
use super::factors::Factorization;
use super::{Evidence, Formula, Growth, GrowthKind, WAY_OUT, cost};
use crate::machine::cost::Cost;
use crate::machine::threads;
use crate::polynomial::lift::most_bits;
use crate::report::span;
use crate::write::label::terminal;
use crate::{Context, Format, Plan, Rational, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use serde_json::Value;
use std::f64::consts::LOG10_2;
use std::io::{self, Write};

/// From this order, the lists of a formula are worth a thread each.
const THREADS_FROM_ORDER: usize = 1000;

impl Formula {
    /// Refuses a format that [`Self::write`] would, before any work is done.
    pub fn check_output(format: Format) -> Result<()> {
        use Format::{Gp, Json, Latex, Mathematica, Oeis, Sympy, Text};
        format.among(&[Text, Json, Gp, Mathematica, Latex, Sympy, Oeis], "a formula").map(drop)
    }

    /// Writes the recurrence, generating function, growth and closed form as text, json, gp,
    /// mathematica, latex, sympy or oeis.
    ///
    /// ```
    /// use matwalk::{Format, Options, formula::guess};
    ///
    /// let mut out = Vec::new();
    /// guess(&[1, 3, 9].map(Into::into), &Options::new())?.write(Format::Gp, &mut out)?;
    /// assert!(String::from_utf8_lossy(&out).contains("gf = 1/(1 - 3*x);"));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        Self::check_output(format)?;
        let context = &Context::new(&self.options);
        let analysis = context.timed("factors", || self.analysis(context))?;
        let with_roots = analysis.as_ref().filter(|_| format != Format::Oeis);
        context.admit(&self.plan(with_roots), WAY_OUT)?;
        let page = Page {
            formula: self,
            signature: self.rational_signature(),
            initial: self.rational_initial(),
            factors: analysis.as_ref().map(|analysis| &analysis.factors),
            roots: with_roots.map(RootFormulas::of).transpose()?,
            dialect: Dialect::of(format),
        };
        let out = &mut Waiting { out: &mut out, context };
        context.stoppable("writing", || {
            match format {
                Format::Json => page.json(out)?,
                Format::Gp | Format::Mathematica | Format::Sympy => page.program(out)?,
                Format::Latex => page.latex(out)?,
                Format::Oeis => page.oeis(out)?,
                _ => page.text(out)?,
            }
            Ok(())
        })
    }

    fn plan(&self, analysis: Option<&Analysis<'_>>) -> Plan {
        /// The signature is written three times, and the terms and the numerator once each.
        const WRITINGS: f64 = 2.5;
        let (polynomial, terms) = (self.lasting_part(), self.initial());
        let [own_bits, term_bits] = [polynomial, terms].map(|values| most_bits(values) as f64);
        let nonzero =
            |values: &[BigInt]| values.iter().filter(|value| !value.is_zero()).count() as f64;
        let (count, bits) = (nonzero(polynomial) + nonzero(terms), own_bits + term_bits);
        let pairs = if self.modulus().is_some() {
            count
        } else {
            nonzero(polynomial) * nonzero(terms) / 2.0
        };
        let cancelling = if self.scaled.scale.is_one() { 0.0 } else { count * cost::gcd(bits) };
        let writing = WRITINGS * count * cost::decimal(bits) + cancelling;
        let bytes = (terms.len() + polynomial.len()) as f64 * 4.0 * cost::bytes(0.0) + count * bits;
        let mut total = Cost::serial(pairs * cost::product(own_bits, term_bits) + writing, bytes);
        let mut notes = vec![format!("formula: order {}", polynomial.len() - 1)];
        if let Some(analysis) = analysis {
            let (growth, closed_form) = (analysis.growth_cost(), analysis.closed_form_cost());
            notes.push(format!("growth rate: {} digits, {}", self.digits, span(growth.seconds)));
            notes.push(format!("closed form: {}", span(closed_form.seconds)));
            let asymptotic = analysis.asymptotic_cost();
            notes.push(format!("asymptotic form: {}", span(asymptotic.seconds)));
            total = (growth + closed_form + asymptotic + total).holding(bytes);
        }
        let digits = own_bits.max(term_bits) * LOG10_2;
        Plan { notes, digits, seconds: total.seconds, bytes: total.bytes, ..Plan::default() }
    }
}

/// What an exact formula has beyond its recurrence.
struct RootFormulas {
    growth: Growth,
    closed_form: ClosedForm,
    asymptotic: Option<Asymptotic>,
}

impl RootFormulas {
    fn of(analysis: &Analysis<'_>) -> Result<Self> {
        let context = analysis.context;
        Ok(Self {
            growth: context.timed("growth rate", || analysis.growth())?,
            closed_form: context.timed("closed form", || analysis.closed_form())?,
            asymptotic: context.timed("asymptotic form", || analysis.asymptotic())?,
        })
    }
}

/// The caller's writer, for use within stoppable work.
struct Waiting<'a> {
    out: &'a mut dyn Write,
    context: &'a Context,
}

impl Write for Waiting<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.context.waiting(|| self.out.write(bytes))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.context.waiting(|| self.out.flush())
    }
}

/// Everything that is written about a formula, worked out once for whichever format is asked for.
struct Page<'a> {
    formula: &'a Formula,
    signature: Vec<Rational>,
    initial: Vec<Rational>,
    factors: Option<&'a Factorization>,
    roots: Option<RootFormulas>,
    dialect: Dialect,
}

/// The term at an index.
pub(super) fn term(index: &str) -> String {
    format!("a({index})")
}

impl Page<'_> {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, signature, .. } = self;
        writeln!(out, "{} for n >= {}", self.recurrence(), formula.holds_from())?;
        writeln!(out, "status: {}", self.status())?;
        writeln!(out, "order: {}", signature.len())?;
        writeln!(out, "signature: ({})", self.dialect.numbers(signature))?;
        match &self.initial[..] {
            [] => writeln!(out, "initial terms: none")?,
            terms => writeln!(
                out,
                "initial terms, from a({}): {}",
                formula.offset,
                self.dialect.numbers(terms)
            )?,
        }
        writeln!(out, "generating function: {}", self.generating_function(self.factors))?;
        if let Some(RootFormulas { growth, closed_form, asymptotic }) = &self.roots {
            match growth.kind() {
                kind @ (GrowthKind::Exponential | GrowthKind::Decaying) => {
                    writeln!(out, "growth: {kind}, rate {}", growth.rate())?
                }
                kind => writeln!(out, "growth: {kind}")?,
            }
            writeln!(out, "closed form, for n >= {}:", closed_form.from)?;
            for line in closed_form.equations(term, self.dialect) {
                writeln!(out, "  {line}")?;
            }
            for line in asymptotic.iter().flat_map(|form| form.statements(self.dialect)) {
                writeln!(out, "asymptotic: {line}")?;
            }
        }
        formula.meaning().map_or(Ok(()), |meaning| writeln!(out, "meaning: {}", terminal(meaning)))
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (formula, roots) = (self.formula, self.roots.as_ref());
        let list = |at: usize| match at {
            0 => json_numbers(&formula.rational_numerator()),
            1 => json_numbers(&self.signature),
            2 => json_numbers(&self.initial),
            _ => json_numbers(&formula.rational_denominator()),
        };
        let lists = threads::map(self.signature.len() >= THREADS_FROM_ORDER, 4, list);
        let [numerator, signature, initial, denominator] =
            lists.try_into().expect("there are four");
        let text = |value: Option<String>| Value::from(value).to_string();
        let mut fields = vec![
            ("signature", signature),
            ("holds_from", formula.holds_from().to_string()),
            ("offset", formula.offset.to_string()),
            ("initial", initial),
            ("numerator", numerator),
            ("denominator", denominator),
            ("proved", formula.is_proved().to_string()),
            ("growth", text(roots.map(|roots| roots.growth.rate().into()))),
            ("growth_kind", text(roots.map(|roots| roots.growth.kind().to_string()))),
            ("closed_form", text(roots.map(|roots| roots.closed_form.line(term)))),
            (
                "asymptotic",
                text(roots.and_then(|roots| roots.asymptotic.as_ref()).map(Asymptotic::line)),
            ),
        ];
        fields.extend(formula.spare().map(|spare| ("spare", spare.to_string())));
        fields.extend(formula.modulus().map(|modulus| ("modulus", format!("\"{modulus}\""))));
        fields.extend(formula.meaning().map(|meaning| ("meaning", text(Some(meaning.into())))));
        for (place, (key, value)) in fields.iter().enumerate() {
            write!(out, "{}\"{key}\": {value}", if place == 0 { "{" } else { ", " })?;
        }
        writeln!(out, "}}")
    }

    fn latex(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, dialect, .. } = self;
        for note in [Some(&*self.status()), formula.meaning()].into_iter().flatten() {
            writeln!(out, "{}", comment(note, *dialect))?;
        }
        let modulo =
            formula.modulus().map_or(String::new(), |modulus| format!(r" \pmod{{{modulus}}}"));
        let mut lines =
            vec![format!(r"{}{modulo} \qquad (n \ge {})", self.recurrence(), formula.holds_from())];
        let initial = self.initial.iter().zip(formula.offset..);
        let initial =
            Vec::from_iter(initial.map(|(term, n)| format!("a({n}) = {}", dialect.number(term))));
        lines.extend((!initial.is_empty()).then(|| initial.join(r",\ ")));
        lines
            .push(format!(r"\sum_n a(n) x^n = {}{modulo}", self.generating_function(self.factors)));
        if let Some(RootFormulas { growth, closed_form, asymptotic }) = &self.roots {
            let rate = match (growth.kind(), growth.rate().split_once('e')) {
                (_, Some((digits, power))) => format!(r"{digits}\ldots \cdot 10^{{{power}}}"),
                (GrowthKind::Exponential | GrowthKind::Decaying, _) => {
                    format!(r"{}\ldots", growth.rate())
                }
                _ => growth.rate().into(),
            };
            lines.push(format!(r"\limsup |a(n)|^{{1/n}} = {rate}"));
            let equations = closed_form.equations(term, *dialect).into_iter();
            lines.extend(
                equations.map(|line| format!(r"{line} \qquad (n \ge {})", closed_form.from)),
            );
            lines.extend(asymptotic.iter().flat_map(|form| form.statements(*dialect)));
        }
        lines.iter().try_for_each(|line| writeln!(out, r"\[ {line} \]"))
    }

    fn status(&self) -> String {
        let status = match self.formula.evidence {
            Evidence::Matrix => "proved from the matrix".into(),
            Evidence::Recurrence => "proved from the recurrence".into(),
            Evidence::Guess { spare } => {
                let terms = spare.saturating_add(2 * self.initial.len());
                format!("a guess that fits all {terms} terms, with {spare} to spare")
            }
        };
        match self.formula.modulus() {
            Some(modulus) => format!("{status}, modulo {modulus}"),
            None => status,
        }
    }

    fn recurrence(&self) -> String {
        let earlier = self.signature.iter().zip(1..).filter(|(c, _)| !c.is_zero());
        let earlier =
            earlier.filter_map(|(c, back)| self.dialect.share(c, &[&format!("a(n-{back})")]));
        format!("a(n) = {}", sum(&earlier.collect::<Vec<_>>()))
    }
}

/// A JSON list of strings, which hold numbers of any length.
fn json_numbers(values: &[Rational]) -> String {
    let (mut list, mut digits) = (String::from("["), itoa::Buffer::new());
    for (place, value) in values.iter().enumerate() {
        list.push_str(if place == 0 { "\"" } else { ",\"" });
        match value.numer().to_i64().filter(|_| value.is_integer()) {
            Some(word) => list.push_str(digits.format(word)),
            None => list.push_str(&Dialect::of(Format::Json).number(value)),
        }
        list.push('"');
    }
    list + "]"
}
