//! A formula in each output format.

use super::closed_form::{Class, ClosedForm, Term};
use super::notation::{Notation, Summand, joined, shifted, sum};
use super::period::MAX_EXPONENT;
use super::{Formula, Growth, GrowthKind};
use crate::ring::surd::Surd;
use crate::{Format, Result};
use num_bigint::BigInt;
use serde_json::Value;
use std::io::{self, Write};

impl Formula {
    /// Refuses a format that [`Self::write`] would, before any work is done.
    pub fn check_output(format: Format) -> Result<()> {
        use Format::{Gp, Json, Latex, Mathematica, Text};
        format.among(&[Text, Json, Gp, Mathematica, Latex], "a formula").map(drop)
    }

    /// Writes the recurrence, generating function, growth and closed form as text, json, gp,
    /// mathematica or latex.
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
        let growth = self.options.timed("growth rate", || self.growth())?;
        let closed_form = self.options.timed("closed form", || ClosedForm::of(self))?;
        let page = Page { formula: self, growth, closed_form, notation: Notation::of(format) };
        Ok(match format {
            Format::Json => page.json(&mut out),
            Format::Gp => page.gp(&mut out),
            Format::Mathematica => page.mathematica(&mut out),
            Format::Latex => page.latex(&mut out),
            _ => page.text(&mut out),
        }?)
    }
}

struct Page<'a> {
    formula: &'a Formula,
    growth: Option<Growth>,
    closed_form: Option<ClosedForm>,
    notation: Notation,
}

impl Page<'_> {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, .. } = self;
        writeln!(out, "{} for n >= {}", self.recurrence(), formula.holds_from())?;
        writeln!(out, "status: {}", self.status())?;
        writeln!(out, "order: {}", formula.signature().len())?;
        writeln!(out, "signature: ({})", joined(&formula.signature(), ", "))?;
        match formula.initial() {
            [] => writeln!(out, "initial terms: none")?,
            terms => {
                writeln!(out, "initial terms, from a({}): {}", formula.offset, joined(terms, ", "))?
            }
        }
        writeln!(out, "generating function: {}", self.generating_function())?;
        let Some(growth) = &self.growth else { return Ok(()) };
        match growth.kind() {
            GrowthKind::Exponential => {
                writeln!(out, "growth: exponential, rate {}", growth.rate())?
            }
            kind => writeln!(out, "growth: {kind}")?,
        }
        let Some(form) = &self.closed_form else {
            return writeln!(
                out,
                "closed form: none in square roots, for any period up to {MAX_EXPONENT}"
            );
        };
        writeln!(out, "closed form, for n >= {}:", form.from)?;
        equations(form, self.notation).iter().try_for_each(|line| writeln!(out, "  {line}"))
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, growth, closed_form, notation } = self;
        let strings = |values: &[BigInt]| values.iter().map(BigInt::to_string).collect::<Value>();
        let mut fields = vec![
            ("signature", strings(&formula.signature())),
            ("holds_from", formula.holds_from().into()),
            ("offset", formula.offset.into()),
            ("initial", strings(formula.initial())),
            ("numerator", strings(&formula.numerator())),
            ("denominator", strings(&formula.denominator())),
            ("proved", formula.is_proved().into()),
            ("growth", growth.as_ref().map(Growth::rate).into()),
            ("growth_kind", growth.as_ref().map(|growth| growth.kind().to_string()).into()),
            (
                "closed_form",
                closed_form.as_ref().map(|form| closed_form_line(form, *notation)).into(),
            ),
        ];
        fields.extend(formula.spare().map(|spare| ("spare", spare.into())));
        fields.extend(self.modulus().map(|modulus| ("modulus", modulus.to_string().into())));
        let fields: Vec<_> =
            fields.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect();
        writeln!(out, "{{{}}}", fields.join(", "))
    }

    fn gp(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, .. } = self;
        writeln!(
            out,
            r"\\ {}; the recurrence holds for n >= {}",
            self.status(),
            formula.holds_from()
        )?;
        writeln!(out, "signature = [{}];", joined(&formula.signature(), ", "))?;
        writeln!(out, "initial = [{}];", joined(formula.initial(), ", "))?;
        writeln!(out, "gf = {};", self.generating_function())?;
        let term = "polcoef(gf + O(x^(n + 1)), n)";
        match self.modulus() {
            Some(modulus) => writeln!(out, "a(n) = {term} % {modulus};")?,
            None => writeln!(out, "a(n) = {term};")?,
        }
        if let Some(growth) = &self.growth {
            writeln!(out, "growth = {};", growth.rate())?;
        }
        let Some(form) = &self.closed_form else { return Ok(()) };
        writeln!(out, r"\\ the closed form holds for n >= {}", form.from)?;
        let period = form.classes.len();
        let cases =
            cases(form, self.notation).map(|(j, value)| format!("n % {period} == {j}, {value}, "));
        match &form.classes[..] {
            [only] => writeln!(out, "closed(n) = {};", class(only, "n", self.notation)),
            _ => writeln!(
                out,
                r"closed(n) = my(k = n \ {period}); if({}0);",
                String::from_iter(cases)
            ),
        }
    }

    fn mathematica(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, .. } = self;
        writeln!(
            out,
            "(* {}; the recurrence holds for n >= {} *)",
            self.status(),
            formula.holds_from()
        )?;
        writeln!(out, "signature = {{{}}};", joined(&formula.signature(), ", "))?;
        writeln!(out, "initial = {{{}}};", joined(formula.initial(), ", "))?;
        writeln!(out, "gf = {};", self.generating_function())?;
        let term = "SeriesCoefficient[gf, {x, 0, n}]";
        match self.modulus() {
            Some(modulus) => writeln!(out, "a[n_] := Mod[{term}, {modulus}];")?,
            None => writeln!(out, "a[n_] := {term};")?,
        }
        if let Some(growth) = &self.growth {
            writeln!(out, "growth = {};", growth.rate().replace('e', "*^"))?;
        }
        let Some(form) = &self.closed_form else { return Ok(()) };
        writeln!(out, "(* the closed form holds for n >= {} *)", form.from)?;
        let period = form.classes.len();
        let cases = cases(form, self.notation).map(|(j, value)| format!("{j}, {value}, "));
        let value = match &form.classes[..] {
            [only] => class(only, "n", self.notation),
            _ => format!(
                "With[{{k = Quotient[n, {period}]}}, Switch[Mod[n, {period}], {}_, 0]]",
                String::from_iter(cases)
            ),
        };
        writeln!(out, "closed[n_] := Simplify[{value}];")
    }

    fn latex(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, .. } = self;
        writeln!(out, "% {}", self.status())?;
        let modulo =
            self.modulus().map_or(String::new(), |modulus| format!(r" \pmod{{{modulus}}}"));
        let mut lines =
            vec![format!(r"{}{modulo} \qquad (n \ge {})", self.recurrence(), formula.holds_from())];
        let initial = formula.initial().iter().zip(formula.offset..);
        let initial: Vec<String> = initial.map(|(term, n)| format!("a({n}) = {term}")).collect();
        lines.extend((!initial.is_empty()).then(|| initial.join(r",\ ")));
        lines.push(format!(r"\sum_n a(n) x^n = {}{modulo}", self.generating_function()));
        lines.extend(self.growth.as_ref().map(|growth| {
            let rate = match (growth.kind(), growth.rate().split_once('e')) {
                (_, Some((digits, power))) => format!(r"{digits}\ldots \cdot 10^{{{power}}}"),
                (GrowthKind::Exponential, _) => format!(r"{}\ldots", growth.rate()),
                _ => growth.rate().into(),
            };
            format!(r"\limsup |a(n)|^{{1/n}} = {rate}")
        }));
        if let Some(form) = &self.closed_form {
            let equations = equations(form, self.notation).into_iter();
            lines.extend(equations.map(|line| format!(r"{line} \qquad (n \ge {})", form.from)));
        }
        lines.iter().try_for_each(|line| writeln!(out, r"\[ {line} \]"))
    }

    fn modulus(&self) -> Option<&BigInt> {
        self.formula.options.modulus.as_ref()
    }

    fn status(&self) -> String {
        let status = match self.formula.spare() {
            Some(spare) => {
                let terms = spare + 2 * self.formula.initial().len();
                format!("a guess that fits all {terms} terms, with {spare} to spare")
            }
            None => "proved from the matrix".into(),
        };
        self.modulus()
            .map_or_else(|| status.clone(), |modulus| format!("{status}, modulo {modulus}"))
    }

    fn recurrence(&self) -> String {
        let signature = self.formula.signature();
        let earlier = signature.iter().zip(1..);
        let earlier =
            earlier.filter_map(|(c, back)| self.notation.multiple(c, &[&format!("a(n-{back})")]));
        format!("a(n) = {}", sum(&earlier.collect::<Vec<_>>()))
    }

    fn generating_function(&self) -> String {
        let Self { formula, notation, .. } = self;
        let numerator = notation.polynomial(&formula.numerator(), formula.offset.min(0));
        notation.fraction(&numerator, &notation.polynomial(&formula.denominator(), 0))
    }
}

pub(super) fn closed_form_line(form: &ClosedForm, notation: Notation) -> String {
    format!("{} for n >= {}", equations(form, notation).join("; "), form.from)
}

fn equations(form: &ClosedForm, notation: Notation) -> Vec<String> {
    if let [only] = &form.classes[..] {
        return vec![format!("a(n) = {}", class(only, "n", notation))];
    }
    let stride = notation.product(&[&form.classes.len().to_string(), "k"]);
    let equation =
        |(j, value): (usize, String)| format!("a({}) = {value}", shifted(&stride, j as i64));
    let mut lines: Vec<String> = cases(form, notation).map(equation).collect();
    if lines.len() < form.classes.len() {
        let otherwise =
            if notation == Notation::Latex { r"\quad \mbox{otherwise}" } else { "otherwise" };
        lines.push(format!("a(n) = 0 {otherwise}"));
    }
    lines
}

/// Each remainder whose terms are not all zero, and their value in k.
fn cases(form: &ClosedForm, notation: Notation) -> impl Iterator<Item = (usize, String)> {
    let classes = form.classes.iter().enumerate().filter(|(_, each)| !each.terms.is_empty());
    classes.map(move |(remainder, each)| (remainder, class(each, "k", notation)))
}

fn class(class: &Class, variable: &str, notation: Notation) -> String {
    let variable = shifted(variable, -class.origin);
    let mut summands = vec![];
    for term in &class.terms {
        let first = summand(term, Surd::clone, &variable, notation);
        if !term.is_pair() {
            summands.push(first);
            continue;
        }
        let pair = [first, summand(term, Surd::conjugate, &variable, notation)];
        if notation == Notation::Gp {
            // gp cannot add different square roots, so each pair must first become a fraction.
            summands.push(Summand { negative: false, size: format!("simplify({})", sum(&pair)) });
        } else {
            summands.extend(pair);
        }
    }
    sum(&summands)
}

/// A term, or its conjugate: `view` is applied to each of its numbers.
fn summand(term: &Term, view: fn(&Surd) -> Surd, variable: &str, notation: Notation) -> Summand {
    let root = notation.root(&term.field.radicand);
    let parts = |number: &Surd, factor: &str| {
        let Surd { rational, irrational, .. } = view(number);
        [notation.multiple(&rational, &[factor]), notation.multiple(&irrational, &[&root, factor])]
    };
    let whole = |value: &BigInt| notation.polynomial(std::slice::from_ref(value), 0);

    let base: Vec<Summand> = parts(&term.base, "").into_iter().flatten().collect();
    let power = match notation.fraction(&base, &whole(&term.base.denominator)) {
        one if one == "1" => String::new(),
        base if base.chars().all(char::is_numeric) => notation.power(&base, variable),
        base => notation.power(&notation.bracket(&base), variable),
    };

    let variable = if variable.len() > 1 { notation.bracket(variable) } else { variable.into() };
    let coefficients = term.numerator.iter().enumerate().rev();
    let factor = coefficients.flat_map(|(degree, c)| parts(c, &notation.power(&variable, degree)));
    let mut factor: Vec<Summand> = factor.flatten().collect();
    let negative = factor[0].negative;
    factor.iter_mut().for_each(|part| part.negative ^= negative);
    if !power.is_empty() || negative {
        let bracketed = Some(notation.factor(&factor)).filter(|factor| factor != "1");
        let size = notation.product(&[&bracketed.unwrap_or_default(), &power]);
        factor = vec![Summand { negative: false, size }];
    }
    Summand { negative, size: notation.fraction(&factor, &whole(&term.denominator)) }
}
