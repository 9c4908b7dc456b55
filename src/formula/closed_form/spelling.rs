//! A closed form as equations, or as an expression for a program.

use super::root_sum::RootSum;
use super::surds::SurdTerm;
use super::{ClassForm, ClosedForm};
use crate::formula::notation::{Dialect, Summand, shifted, sum};
use crate::polynomial::integer_polynomial::derivative;
use crate::ring::surd::Surd;
use num_bigint::BigInt;

impl ClosedForm {
    pub(crate) fn period(&self) -> usize {
        self.classes.len()
    }

    pub(crate) fn has_root_sums(&self) -> bool {
        self.classes.iter().any(|class| !class.sums.is_empty())
    }

    /// Its equations on one line, with their range.
    pub(crate) fn line(&self, subject: impl Fn(&str) -> String) -> String {
        format!("{} for n >= {}", self.equations(subject, Dialect::Text).join("; "), self.from)
    }

    /// An equation for each class. `subject` gives the left side for an index.
    pub(crate) fn equations(
        &self,
        subject: impl Fn(&str) -> String,
        notation: Dialect,
    ) -> Vec<String> {
        if self.period() == 1 || self.classes.iter().all(ClassForm::is_zero) {
            return vec![format!("{} = {}", subject("n"), self.classes[0].spelled("n", notation))];
        }
        let stride = notation.product(&[&self.period().to_string(), "k"]);
        let equation = |(remainder, value): (usize, String)| {
            format!("{} = {value}", subject(&shifted(&stride, remainder as i64)))
        };
        let mut lines: Vec<String> = self.cases(notation).map(equation).collect();
        if lines.len() < self.period() {
            let otherwise =
                if notation == Dialect::Latex { r"\quad \mbox{otherwise}" } else { "otherwise" };
            lines.push(format!("{} = 0 {otherwise}", subject("n")));
        }
        lines
    }

    /// Its value in n. With a period over 1 it also uses k, which is n over the period, rounded down.
    pub(crate) fn expression(&self, notation: Dialect) -> String {
        if self.period() == 1 || self.classes.iter().all(ClassForm::is_zero) {
            return self.classes[0].spelled("n", notation);
        }
        notation.by_remainder(self.period(), self.cases(notation))
    }

    /// Each remainder whose terms are not all zero, and their value in k.
    fn cases(&self, notation: Dialect) -> impl Iterator<Item = (usize, String)> {
        let classes = self.classes.iter().enumerate().filter(|(_, class)| !class.is_zero());
        classes.map(move |(remainder, class)| (remainder, class.spelled("k", notation)))
    }
}

impl ClassForm {
    fn spelled(&self, variable: &str, notation: Dialect) -> String {
        let from_first = shifted(variable, -self.first);
        let mut summands =
            Vec::from_iter(self.sums.iter().map(|sum| sum.summand(&from_first, notation)));
        let variable = shifted(variable, -self.origin);
        for term in &self.terms {
            let first = term.summand(Surd::clone, &variable, notation);
            if !term.is_pair() {
                summands.push(first);
                continue;
            }
            let pair = [first, term.summand(Surd::conjugate, &variable, notation)];
            if notation == Dialect::Gp {
                // gp cannot add different square roots, so each pair must first become a fraction.
                summands.push(Summand::positive(format!("simplify({})", sum(&pair))));
            } else {
                summands.extend(pair);
            }
        }
        sum(&summands)
    }
}

/// A variable that can be raised to a power.
fn as_base(variable: &str, notation: Dialect) -> String {
    if variable.len() > 1 { notation.bracket(variable) } else { variable.into() }
}

impl SurdTerm {
    /// The term, or its conjugate: `view` is applied to each of its numbers.
    fn summand(&self, view: fn(&Surd) -> Surd, variable: &str, notation: Dialect) -> Summand {
        let root = notation.root(&self.field.radicand);
        let parts = |number: &Surd, factor: &str| {
            let Surd { rational, irrational, .. } = view(number);
            [
                notation.multiple(&rational, &[factor]),
                notation.multiple(&irrational, &[&root, factor]),
            ]
        };
        let base: Vec<Summand> = parts(&self.base, "").into_iter().flatten().collect();
        let power = notation.raised(&notation.over(&base, &self.base.denominator), variable);

        let variable = as_base(variable, notation);
        let coefficients = self.numerator.iter().enumerate().rev();
        let factor =
            coefficients.flat_map(|(degree, c)| parts(c, &notation.power(&variable, degree)));
        let (negative, factor) = without_sign(factor.flatten().collect());
        let factor = if power.is_empty() && !negative {
            factor
        } else {
            vec![notation.times(&factor, &power)]
        };
        Summand { negative, size: notation.over(&factor, &self.denominator) }
    }
}

/// Whether a sum starts with a minus sign, and the sum with that sign taken out.
fn without_sign(mut summands: Vec<Summand>) -> (bool, Vec<Summand>) {
    let negative = summands[0].negative;
    summands.iter_mut().for_each(|part| part.negative ^= negative);
    (negative, summands)
}

impl RootSum {
    fn summand(&self, variable: &str, notation: Dialect) -> Summand {
        // A program's x is known to be free, which its r might not be.
        let letter = if matches!(notation, Dialect::Gp | Dialect::Sympy) { "x" } else { "r" };
        let falling = |coefficients: &[BigInt]| {
            Vec::from_iter(notation.polynomial_in(letter, coefficients, 0).into_iter().rev())
        };
        let (g, (negative, h)) =
            (sum(&falling(&self.polynomial)), without_sign(falling(&self.numerator)));
        let part = || {
            let above = notation.times(&h, &notation.power(letter, variable));
            notation.fraction(&[above], &falling(&derivative(&self.polynomial)))
        };
        let total = match notation {
            Dialect::Text => format!("sum({} over the roots r of {g})", part()),
            Dialect::Latex => format!(r"\sum_{{{g} = 0}} {}", part()),
            Dialect::Mathematica => format!("RootSum[Function[r, {g}], Function[r, {}]]", part()),
            Dialect::Gp | Dialect::Sympy => format!("rootsum({g}, {}, {variable})", sum(&h)),
        };
        let weight = notation.power(&as_base(variable, notation), self.degree);
        let size = match notation {
            Dialect::Latex => {
                let share = notation
                    .over(&[Summand::positive(notation.product(&[&weight]))], &self.denominator);
                notation.times(&[Summand::positive(share)], &total).size
            }
            _ => notation.over(
                &[Summand::positive(notation.product(&[&weight, &total]))],
                &self.denominator,
            ),
        };
        Summand { negative, size }
    }
}
