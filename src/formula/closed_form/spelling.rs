//! A closed form as equations, or as an expression for a program.

use super::root_sum::RootSum;
use super::surds::SurdTerm;
use super::{ClassForm, ClosedForm};
use crate::formula::dialect::{Dialect, Summand, shifted, sum};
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
        dialect: Dialect,
    ) -> Vec<String> {
        if self.period() == 1 || self.classes.iter().all(ClassForm::is_zero) {
            return vec![format!("{} = {}", subject("n"), self.classes[0].spelled("n", dialect))];
        }
        let stride = dialect.product(&[&self.period().to_string(), "k"]);
        let equation = |(remainder, value): (usize, String)| {
            format!("{} = {value}", subject(&shifted(&stride, remainder as i64)))
        };
        let mut lines: Vec<String> = self.cases(dialect).map(equation).collect();
        if lines.len() < self.period() {
            let otherwise =
                if dialect == Dialect::Latex { r"\quad \mbox{otherwise}" } else { "otherwise" };
            lines.push(format!("{} = 0 {otherwise}", subject("n")));
        }
        lines
    }

    /// Its value in n. With a period over 1 it also uses k, which is n over the period, rounded down.
    pub(crate) fn expression(&self, dialect: Dialect) -> String {
        if self.period() == 1 || self.classes.iter().all(ClassForm::is_zero) {
            return self.classes[0].spelled("n", dialect);
        }
        dialect.by_remainder(self.period(), self.cases(dialect))
    }

    /// Each remainder whose terms are not all zero, and their value in k.
    fn cases(&self, dialect: Dialect) -> impl Iterator<Item = (usize, String)> {
        let classes = self.classes.iter().enumerate().filter(|(_, class)| !class.is_zero());
        classes.map(move |(remainder, class)| (remainder, class.spelled("k", dialect)))
    }
}

impl ClassForm {
    fn spelled(&self, variable: &str, dialect: Dialect) -> String {
        let from_first = shifted(variable, -self.first);
        let mut summands =
            Vec::from_iter(self.sums.iter().map(|sum| sum.summand(&from_first, dialect)));
        let variable = shifted(variable, -self.origin);
        for term in &self.terms {
            let first = term.summand(Surd::clone, &variable, dialect);
            if !term.is_pair() {
                summands.push(first);
                continue;
            }
            let pair = [first, term.summand(Surd::conjugate, &variable, dialect)];
            if dialect == Dialect::Gp {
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
fn as_base(variable: &str, dialect: Dialect) -> String {
    if variable.len() > 1 { dialect.bracket(variable) } else { variable.into() }
}

impl SurdTerm {
    /// The term, or its conjugate: `view` is applied to each of its numbers.
    fn summand(&self, view: fn(&Surd) -> Surd, variable: &str, dialect: Dialect) -> Summand {
        let root = dialect.root(&self.field.radicand);
        let parts = |number: &Surd, factor: &str| {
            let Surd { rational, irrational, .. } = view(number);
            [
                dialect.multiple(&rational, &[factor]),
                dialect.multiple(&irrational, &[&root, factor]),
            ]
        };
        let base: Vec<Summand> = parts(&self.base, "").into_iter().flatten().collect();
        let power = dialect.raised(&dialect.over(&base, &self.base.denominator), variable);

        let variable = as_base(variable, dialect);
        let coefficients = self.numerator.iter().enumerate().rev();
        let factor =
            coefficients.flat_map(|(degree, c)| parts(c, &dialect.power(&variable, degree)));
        let (negative, factor) = without_sign(factor.flatten().collect());
        let factor = if power.is_empty() && !negative {
            factor
        } else {
            vec![dialect.times(&factor, &power)]
        };
        Summand { negative, size: dialect.over(&factor, &self.denominator) }
    }
}

/// Whether a sum starts with a minus sign, and the sum with that sign taken out.
fn without_sign(mut summands: Vec<Summand>) -> (bool, Vec<Summand>) {
    let negative = summands[0].negative;
    summands.iter_mut().for_each(|part| part.negative ^= negative);
    (negative, summands)
}

impl RootSum {
    fn summand(&self, variable: &str, dialect: Dialect) -> Summand {
        // A program's x is known to be free, which its r might not be.
        let letter = if matches!(dialect, Dialect::Gp | Dialect::Sympy) { "x" } else { "r" };
        let falling = |coefficients: &[BigInt]| {
            Vec::from_iter(dialect.polynomial_in(letter, coefficients, 0).into_iter().rev())
        };
        let (g, (negative, h)) =
            (sum(&falling(&self.polynomial)), without_sign(falling(&self.numerator)));
        let part = || {
            let above = dialect.times(&h, &dialect.power(letter, variable));
            dialect.fraction(&[above], &falling(&derivative(&self.polynomial)))
        };
        let total = match dialect {
            Dialect::Text => format!("sum({} over the roots r of {g})", part()),
            Dialect::Latex => format!(r"\sum_{{{g} = 0}} {}", part()),
            Dialect::Mathematica => format!("RootSum[Function[r, {g}], Function[r, {}]]", part()),
            Dialect::Gp | Dialect::Sympy => format!("rootsum({g}, {}, {variable})", sum(&h)),
        };
        let weight = dialect.power(&as_base(variable, dialect), self.degree);
        let size = match dialect {
            Dialect::Latex => {
                let share = dialect
                    .over(&[Summand::positive(dialect.product(&[&weight]))], &self.denominator);
                dialect.times(&[Summand::positive(share)], &total).size
            }
            _ => dialect
                .over(&[Summand::positive(dialect.product(&[&weight, &total]))], &self.denominator),
        };
        Summand { negative, size }
    }
}
