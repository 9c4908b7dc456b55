//! The functions that keep a recurrence linear: those that are periodic, and binomials.

use super::allowance::too_large;
use super::linear::{
    Forcing, Linear, MAX_DEGREE, MAX_PERIOD, Monomial, Parser, Scope, multiplicities, not_linear,
    too_long_a_period,
};
use super::parser::ExpressionValue;
use super::token::TokenKind;
use crate::rational::over_common_denominator;
use crate::ring::bigint::gcd;
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

fn fraction(above: i64, below: i64) -> Rational {
    Rational::new(above.into(), below.into())
}

impl<'a> Parser<'a> {
    /// Reads a function and its arguments, or π, if that is what comes next.
    pub(super) fn function(&mut self) -> Result<Option<Linear<'a>>> {
        let (token, place) = (self.peek(0), self.next);
        let name = match token.kind {
            TokenKind::Open('⌋') => "floor".into(),
            TokenKind::Open(_) => "ceiling".into(),
            _ => self.spelling(token).to_lowercase(),
        };
        self.next += usize::from(!matches!(token.kind, TokenKind::Open(_)));
        let is_call = matches!(self.peek(0).kind, TokenKind::Open(_));
        match &*name {
            "pi" | "π" if self.scope.is_angle => {
                let pi = Monomial { pis: 1, ..Monomial::of_degree(0) };
                return Ok(Some(Linear::of_forcing(Forcing::from([(pi, Rational::one())]))));
            }
            "mod" | "%" | r"\bmod" if !is_call => {
                return Err(self.mistake(token.span, WHOLE_MODULUS));
            }
            "floor" | "ceil" | "ceiling" | "round" | "abs" | "sin" | "cos" | "mod" | "gcd"
            | "binomial" | "binom"
                if is_call => {}
            "sqrt" | "exp" | "log" | "ln" | "tan" | "sinh" | "cosh" if is_call => {
                self.skip_bracket();
                let reason = format!("{name} is not understood: every value must be a fraction");
                return Err(self.mistake(self.since(token.span), reason));
            }
            "c" if is_call && self.has_two_arguments() => {}
            _ => {
                self.next = place;
                return Ok(None);
            }
        }
        let outer = std::mem::replace(&mut self.scope.is_angle, matches!(&*name, "sin" | "cos"));
        let arguments = self.bracketed(Self::list);
        self.scope.is_angle = outer;
        let outcome = apply(&name, arguments?, &mut self.scope);
        self.placed(token.span, outcome).map(Some)
    }

    /// Whether the bracket that comes next has a comma in it.
    fn has_two_arguments(&mut self) -> bool {
        let start = self.next;
        self.skip_bracket();
        let inside = &self.tokens[start..std::mem::replace(&mut self.next, start)];
        inside.iter().any(|token| token.kind == TokenKind::Separator)
    }
}

const WHOLE_MODULUS: &str =
    "a remainder of terms is not linear: for the whole sequence modulo M, use `Options::modulo`";

fn apply<'a>(name: &str, arguments: Vec<Linear<'a>>, scope: &mut Scope) -> Result<Linear<'a>> {
    if name != "mod" && arguments.iter().any(|argument| !argument.terms.is_empty()) {
        return Err(not_linear(&format!("this takes {name} of a term")));
    }
    let half = Linear::number(fraction(1, 2));
    match (name, &arguments[..]) {
        ("floor", [x]) => x.clone().floor(scope),
        ("ceil" | "ceiling", [x]) => Ok(x.clone().negated().floor(scope)?.negated()),
        ("round", [x]) => x.clone().plus(half, scope)?.floor(scope),
        ("abs", [x]) => Ok(Linear::number(x.periodic("abs", scope)?.abs())),
        ("cos", [x]) => x.turns()?.cosine(scope),
        ("sin", [x]) => x.turns()?.plus(Linear::number(fraction(-1, 4)), scope)?.cosine(scope),
        ("mod", [x, modulus]) => x.clone().modulo(modulus, scope),
        ("gcd", [x, y]) if x.varies() => x.common_divisor(y, scope),
        ("gcd", [x, y]) => y.common_divisor(x, scope),
        ("binomial" | "binom" | "c", [top, bottom]) => top.binomial(bottom, scope),
        ("mod" | "gcd" | "binomial" | "binom" | "c", _) => {
            Err(Error::input("this takes two arguments"))
        }
        _ => Err(Error::input("this takes one argument")),
    }
}

impl Linear<'_> {
    /// The value of an argument that must be the same throughout the class.
    fn periodic(&self, name: &str, scope: &mut Scope) -> Result<&Rational> {
        let error = || Error::input(format!("{name} is understood only of what is periodic"));
        self.as_number().ok_or_else(|| self.not_constant(error(), scope))
    }

    /// What is past the integer below, which a fine enough class keeps the same.
    ///
    /// The numerators obey a recurrence of some order K, which can run backwards modulo their
    /// denominator. So their residues repeat as soon as the first K do.
    fn fractional_part(&self, scope: &mut Scope) -> Result<Rational> {
        let (shapes, coefficients): (Vec<_>, Vec<_>) = self.forcing().into_iter().unzip();
        let (numerators, below) = over_common_denominator(&coefficients);
        let repeats = |shape: &Monomial| {
            shape.pis == 0 && shape.base.is_integer() && gcd(shape.base.numer(), &below).is_one()
        };
        if !shapes.iter().all(repeats) {
            return Err(Error::input(
                "the remainders of this do not repeat from the start, so it cannot be rounded or reduced here",
            ));
        }
        scope.is_natural |= shapes.iter().any(|shape| !shape.base.abs().is_one());
        let order: usize = multiplicities(shapes.iter().cloned()).values().sum();
        let (class, mut powers, mut residues) = (scope.class, numerators, Vec::new());
        for t in 0..=MAX_PERIOD / class.period + order as i64 {
            let (n, mut sum) = (BigInt::from(class.period * t + class.remainder), BigInt::ZERO);
            for (shape, power) in shapes.iter().zip(&mut powers) {
                scope.allowance.spend(2.0 * below.bits() as f64)?;
                sum += n.pow(shape.degree) * &*power;
                *power = &*power * shape.base.numer() % &below;
            }
            residues.push(sum.mod_floor(&below));
            match residues.len().saturating_sub(order) {
                parts if parts == 0 || residues[parts..] != residues[..order] => {}
                1 => return Ok(Rational::new(residues.swap_remove(0), below)),
                parts => return Err(scope.split_into(parts as i64)),
            }
        }
        Err(too_long_a_period())
    }

    fn floor(self, scope: &mut Scope) -> Result<Self> {
        let excess = self.fractional_part(scope)?;
        self.plus(Self::number(-excess), scope)
    }

    pub(super) fn modulo(self, modulus: &Self, scope: &mut Scope) -> Result<Self> {
        if !self.terms.is_empty() {
            return Err(Error::input(WHOLE_MODULUS));
        }
        let modulus = modulus.as_number().filter(|modulus| modulus.is_positive());
        let modulus = modulus.ok_or_else(|| Error::input("a modulus must be a positive number"))?;
        let share = self.scaled(&modulus.recip(), &mut scope.allowance)?.fractional_part(scope)?;
        scope.allowance.times(&share, modulus).map(Self::number)
    }

    fn common_divisor(&self, other: &Self, scope: &mut Scope) -> Result<Self> {
        let modulus = other.periodic("gcd with the index", scope)?.abs();
        let rest = self.clone().modulo(&Self::number(modulus.clone()), scope)?.constant;
        if !rest.is_integer() || !modulus.is_integer() {
            return Err(Error::input("gcd takes whole numbers"));
        }
        Ok(Self::number(Rational::from_integer(gcd(rest.numer(), modulus.numer()))))
    }

    /// An angle as a share of the whole circle.
    fn turns(&self) -> Result<Self> {
        let turns = |(shape, coefficient): (Monomial, Rational)| match shape.pis {
            1 => Ok((Monomial { pis: 0, ..shape }, coefficient * fraction(1, 2))),
            _ => Err(Error::input("an angle must be a rational multiple of pi, as in sin(n*pi/2)")),
        };
        self.forcing().into_iter().map(turns).collect::<Result<_>>().map(Self::of_forcing)
    }

    /// The cosine of so many turns. By Niven's theorem, only these are rational.
    fn cosine(&self, scope: &mut Scope) -> Result<Self> {
        Ok(Self::number(match self.fractional_part(scope)?.denom().to_u8() {
            Some(1) => fraction(1, 1),
            Some(2) => fraction(-1, 1),
            Some(3) => fraction(-1, 2),
            Some(4) => Rational::zero(),
            Some(6) => fraction(1, 2),
            _ => return Err(Error::input("this has values that are not fractions")),
        }))
    }

    /// The polynomial self·(self - 1)·../k!, where k is `bottom` or else self - `bottom`.
    fn binomial(&self, bottom: &Self, scope: &mut Scope) -> Result<Self> {
        let rest = self.clone().plus(bottom.clone().negated(), scope)?;
        let Some(count) =
            bottom.as_number().or(rest.as_number()).filter(|count| count.is_integer())
        else {
            return Err(not_linear("this binomial is no polynomial in the index"));
        };
        if count.is_negative() {
            return Ok(Self::number(Rational::zero()));
        }
        let count = count.to_integer().to_i64();
        let count = count.filter(|&count| count <= MAX_DEGREE.into() || !self.varies());
        let (mut product, mut factorial) = (Self::number(Rational::one()), Rational::one());
        for step in 0..count.ok_or_else(too_large)? {
            product = product
                .times(self.clone().plus(Self::number(fraction(-step, 1)), scope)?, scope)?;
            factorial = scope.allowance.times(&factorial, &fraction(step + 1, 1))?;
        }
        product.scaled(&factorial.recip(), &mut scope.allowance)
    }
}
