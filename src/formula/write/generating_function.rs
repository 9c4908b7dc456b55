//! The generating function as a ratio of integer polynomials.

use super::Page;
use crate::formula::Formula;
use crate::formula::closed_form::primitive;
use crate::formula::dialect::{Dialect, Summand, sum};
use crate::formula::factors::Factorization;
use crate::machine::sort;
use crate::polynomial::integer_polynomial::inflate;
use crate::polynomial::integer_polynomial::stretched;
use crate::rational::over_common_denominator;
use crate::rational::times;
use crate::{Context, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, Pow};

impl Formula {
    /// The generating function Σ a(n) xⁿ, with its denominator factored. Its spelling may change.
    ///
    /// ```
    /// let tripling = matwalk::formula::Recurrence::new([3], [1])?.formula()?;
    /// assert_eq!(tripling.generating_function()?, "1/(1 - 3*x)");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn generating_function(&self) -> Result<String> {
        let context = &Context::new(&self.options);
        let analysis = context.timed("factors", || self.analysis(context))?;
        let page = Page {
            formula: self,
            signature: self.rational_signature(),
            initial: self.rational_initial(),
            factors: analysis.as_ref().map(|analysis| &analysis.factors),
            roots: None,
            dialect: Dialect::Text,
        };
        context.stoppable("writing", || Ok(page.generating_function(page.factors)))
    }
}

impl Page<'_> {
    /// With `factors`, the denominator is shown as their product.
    pub(super) fn generating_function(&self, factors: Option<&Factorization>) -> String {
        let Self { formula, dialect, .. } = self;
        let (stride, mut parts) = match factors {
            Some(Factorization { stride, list, .. }) => (
                *stride,
                Vec::from_iter(list.iter().map(|each| (&each.polynomial[..], each.multiplicity))),
            ),
            None => (1, vec![(formula.lasting_part(), 1)]),
        };
        parts.retain(|(polynomial, _)| polynomial.len() > 1);
        sort::stable_by_key(&mut parts, |(f, _)| (f.len(), f[0].magnitude(), f[0].sign()));

        // Each factor is cleared of fractions, which multiplies it by its constant term.
        let (ratio, mut cleared) = (Pow::pow(formula.scale().1, stride), BigInt::one());
        let mut below = vec![];
        for (polynomial, multiplicity) in parts {
            let mut factor = primitive(stretched(polynomial, &ratio)).0;
            factor.reverse();
            cleared *= Pow::pow(&factor[0], multiplicity);
            below.push((dialect.polynomial(&inflate(&factor, stride), 0), multiplicity));
        }
        let cleared = Rational::from_integer(cleared);
        let above = Vec::from_iter(formula.rational_numerator().iter().map(|c| times(c, &cleared)));
        let (above, constant) = over_common_denominator(&above);
        let above = dialect.polynomial(&above, formula.offset.min(0));
        match &below[..] {
            [] => dialect.over(&above, &constant),
            [(only, 1)] if constant.is_one() => dialect.fraction(&above, only),
            _ => dialect.fraction(&above, &[product(&constant, &below, *dialect)]),
        }
    }
}

/// A product of powers that can stand below a line.
fn product(constant: &BigInt, factors: &[(Vec<Summand>, usize)], dialect: Dialect) -> Summand {
    let powers = factors
        .iter()
        .map(|(factor, multiplicity)| dialect.power(&dialect.bracket(&sum(factor)), multiplicity));
    let powers: Vec<String> = powers.collect();
    let product = dialect.multiple(constant, &Vec::from_iter(powers.iter().map(String::as_str)));
    let product = product.expect("the constant is positive");
    let stands_alone = dialect == Dialect::Latex || (powers.len() == 1 && constant.is_one());
    if stands_alone { product } else { Summand::positive(dialect.bracket(&product.size)) }
}
