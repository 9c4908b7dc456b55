//! A formula as a program for PARI/GP, Mathematica or SymPy. All define the same names.

use super::{Page, RootFormulas};
use crate::formula::closed_form::ClosedForm;
use crate::formula::dialect::{Dialect, shifted};
use crate::write::label::terminal;
use std::io::{self, Write};

/// By Euler's identity, the sum is the top coefficient of h·xᵏ modulo g.
const GP_ROOT_SUM: &str = r"\\ rootsum(g, h, k) is the sum of h(r)*r^k/g'(r) over the roots r of g
rootsum(g, h, k) = polcoef(lift(h*Mod(x, g)^k), poldegree(g) - 1)/pollead(g);";

const SYMPY_OPENING: &str = r#"from sympy import Eq, Float, Lambda, Matrix, Piecewise, Poly, Rational, RootSum, Symbol
from sympy import expand, radsimp, sqrt, sympify

x = Symbol("x")"#;

const SYMPY_EXACT: &str = r#"

def exact(value):
    """A number is multiplied out, so that its square roots cancel. A formula is left alone."""
    value = sympify(value)
    return value if value.free_symbols else expand(radsimp(expand(value)))"#;

const SYMPY_ROOT_SUM: &str = r#"

def rootsum(g, h, k):
    """The sum of h(r)*r**k/g'(r) over the roots r of g."""
    if not k.is_Integer:
        return RootSum(g, Lambda(x, h*x**k/g.diff(x)), x, auto=False)
    g = Poly(g, x, domain="QQ")
    return Poly(h*x**k, x, domain="QQ").rem(g).nth(g.degree() - 1)/g.LC()"#;

const SYMPY_BY_REMAINDER: &str = r#"

def by_remainder(j, cases):
    """The case for the remainder j, or 0 if there is none."""
    if j.is_Integer:
        return cases[j]() if j in cases else 0
    return Piecewise(*[(case(), Eq(j, i)) for i, case in cases.items()], (0, True))"#;

/// A note that a program or a document passes over.
pub(crate) fn comment(note: &str, dialect: Dialect) -> String {
    // A label may hold anything. It must not end the comment, or tell Python the file's encoding.
    let note = terminal(note).replace("coding:", "coding :").replace("coding=", "coding =");
    match dialect {
        Dialect::Gp => format!(r"\\ {note}"),
        Dialect::Mathematica => format!("(* {} *)", note.replace('*', " * ")),
        Dialect::Latex => format!("% {note}"),
        Dialect::Text | Dialect::Sympy => format!("# {note}"),
    }
}

/// What a program must start with.
pub(crate) fn preamble(dialect: Dialect, out: &mut dyn Write) -> io::Result<()> {
    if dialect == Dialect::Sympy { writeln!(out, "{SYMPY_OPENING}") } else { Ok(()) }
}

/// Defines `closed`, and the helpers that it needs. `value` is made of the expressions of `forms`,
/// which all have one period and one range.
pub(crate) fn closed_definition(
    forms: &[ClosedForm],
    value: &str,
    dialect: Dialect,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (period, has_root_sums) = (forms[0].period(), forms.iter().any(ClosedForm::has_root_sums));
    let range = comment(&format!("the closed form holds for n >= {}", forms[0].from), dialect);
    match dialect {
        Dialect::Mathematica if period == 1 => {
            writeln!(out, "{range}\nclosed[n_] := Simplify[{value}];")
        }
        Dialect::Mathematica => {
            writeln!(
                out,
                "{range}\nclosed[n_] := Simplify[With[{{k = Quotient[n, {period}]}}, {value}]];"
            )
        }
        Dialect::Sympy => {
            let helpers = [
                (true, SYMPY_EXACT),
                (has_root_sums, SYMPY_ROOT_SUM),
                (period > 1, SYMPY_BY_REMAINDER),
            ];
            for (_, helper) in helpers.iter().filter(|(is_needed, _)| *is_needed) {
                writeln!(out, "{helper}")?;
            }
            let k = if period == 1 { String::new() } else { format!("    k = n // {period}\n") };
            writeln!(out, "\n\n{range}\ndef closed(n):\n    n = sympify(n)\n{k}    return {value}")
        }
        _ => {
            if has_root_sums {
                writeln!(out, "{GP_ROOT_SUM}")?;
            }
            let k = if period == 1 { String::new() } else { format!(r"my(k = n \ {period}); ") };
            writeln!(out, "{range}\nclosed(n) = {k}{value};")
        }
    }
}

impl Page<'_> {
    pub(super) fn program(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { formula, dialect, .. } = *self;
        let status =
            format!("{}; the recurrence holds for n >= {}", self.status(), formula.holds_from());
        for note in [Some(&*status), formula.meaning()].into_iter().flatten() {
            writeln!(out, "{}", comment(note, dialect))?;
        }
        preamble(dialect, out)?;
        let (open, close) = if dialect == Dialect::Mathematica { ('{', '}') } else { ('[', ']') };
        let end = if dialect == Dialect::Sympy { "" } else { ";" };
        writeln!(out, "signature = {open}{}{close}{end}", dialect.numbers(&self.signature))?;
        writeln!(out, "initial = {open}{}{close}{end}", dialect.numbers(&self.initial))?;
        let function = self.generating_function(None);
        match dialect {
            Dialect::Sympy => writeln!(out, "gf = sympify({function})")?,
            _ => writeln!(out, "gf = {function};")?,
        }
        writeln!(out, "{}", self.term_definition())?;
        let Some(RootFormulas { growth, closed_form, asymptotic }) = &self.roots else {
            return Ok(());
        };
        let value = closed_form.expression(dialect);
        let (gap, value) = match dialect {
            Dialect::Sympy => ("\n\n", format!("exact({value})")),
            _ => ("", value),
        };
        writeln!(out, "{gap}growth = {}{end}", dialect.decimal(growth.rate()))?;
        closed_definition(std::slice::from_ref(closed_form), &value, dialect, out)?;
        let Some(asymptotic) = asymptotic else { return Ok(()) };
        let value = asymptotic.expression(dialect);
        match dialect {
            Dialect::Mathematica => writeln!(out, "asymptotic[n_] := {value};"),
            Dialect::Sympy => {
                if asymptotic.period() > 1 && closed_form.period() == 1 {
                    writeln!(out, "{SYMPY_BY_REMAINDER}")?;
                }
                writeln!(out, "\n\ndef asymptotic(n):\n    n = sympify(n)\n    return {value}")
            }
            _ => writeln!(out, "asymptotic(n) = {value};"),
        }
    }

    /// Defines `a`, which does not use the closed form.
    fn term_definition(&self) -> String {
        let modulus = self.formula.modulus();
        let reduced =
            |term: &str| modulus.map_or(term.into(), |modulus| format!("{term} % {modulus}"));
        match self.dialect {
            Dialect::Mathematica => {
                let term = "SeriesCoefficient[gf, {x, 0, n}]";
                let term = modulus.map_or(term.into(), |modulus| format!("Mod[{term}, {modulus}]"));
                format!("a[n_] := {term};")
            }
            Dialect::Sympy => {
                let next = reduced("sum(c*term for c, term in zip(signature, reversed(terms)))");
                let place = shifted("n", -self.formula.offset);
                format!(
                    "\n\ndef a(n):\n    terms = list(initial)\n    while len(terms) <= {place}:\n        \
                     terms.append({next})\n    return sympify(terms[{place}] if {place} >= 0 else 0)"
                )
            }
            _ => format!("a(n) = {};", reduced("polcoef(gf + O(x^(n + 1)), n)")),
        }
    }
}
