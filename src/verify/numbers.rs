//! Checking exact numbers or residues against a plain computation under a modulus.

use super::cost::PlainRoute;
use super::fold::{self, Folded};
use super::residues::{PlainResidues, WideModulus, WordModulus};
use super::{Check, long_run, recurrence, routes};
use crate::Result;
use crate::matrix::rational::map_values;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use crate::number::excerpt;
use crate::progress::Progress;
use crate::question::{Fraction, Question, Scale, Sink, Want};
use crate::rewrite::Producer;
use crate::ring::{Count, Notation, word};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use std::collections::BTreeMap;

/// Passes what `produce` gives on to `sink`. Numbers are compared a block at a time, and if a block
/// differs, its last number is not passed on.
pub(super) fn check(
    check: &Check<'_>,
    route: PlainRoute,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let modulus = modulus_for(check.question);
    match modulus.to_u64() {
        Some(word) => check_in(&WordModulus(word), check, route, produce, sink),
        None => check_in(&WideModulus(modulus), check, route, produce, sink),
    }
}

/// The question's own modulus, or else a fresh prime that divides no denominator.
pub(super) fn modulus_for(question: &Question) -> BigUint {
    if let Some(modulus) = question.modulus() {
        return modulus.magnitude().clone();
    }
    let Scale { factor, base, own } = &question.scale;
    let divides_none = |prime: &BigInt| {
        let own = own.iter().flat_map(|own| (0..own.len()).map(|entry| own.value(entry)));
        !own.chain([factor.clone(), base.clone()]).any(|below| below.is_multiple_of(prime))
    };
    let mut primes = std::iter::repeat_with(|| BigInt::from(word::random_prime().get()));
    let prime = primes.find(divides_none);
    prime.expect("the primes never end").into_parts().1
}

pub(super) fn describe_modulus(modulus: &BigUint, question: &Question) -> String {
    match question.modulus() {
        Some(_) => format!("modulo {}", excerpt(&modulus.to_string())),
        None => format!("modulo the random prime {modulus}"),
    }
}

/// The question for the residues of the same numbers, with no inverse and no denominator left in it.
fn in_residues(check: &Check<'_>, modulus: BigInt) -> Result<Question> {
    let asked = check.question.wanting(Want::Residues(modulus.clone()));
    let question = check.with_natural_exponents(&asked)?;
    let inverse_of = |below: &BigInt| below.modinv(&modulus).expect("planning has inverted it too");
    let divided = |matrix: &SparseMatrix, denominator: &BigInt| {
        if denominator.is_one() {
            return matrix.clone();
        }
        let inverse = inverse_of(denominator);
        map_values(matrix, |_, value| value * &inverse % &modulus)
    };
    let Question { system, scale, .. } = &question;
    let matrix = match &scale.own {
        None => divided(&system.matrix, &scale.base),
        Some(own) => {
            let (mut inverses, mut residues) = (BTreeMap::new(), Triplets::default());
            for (row, column, entry) in own.entries() {
                let inverse = inverses.entry(own.value(entry)).or_insert_with_key(inverse_of);
                residues.push_wide(row, column, system.matrix.value(entry) * &*inverse % &modulus);
            }
            residues.build(own.height(), own.width())
        }
    };
    let left_vectors = divided(&system.left_vectors, &scale.factor);
    let system = System::new(matrix, system.right_vectors.clone(), left_vectors, system.pairing);
    Ok(Question { system, scale: Scale::one(), sequence: None, ..question })
}

fn check_in<R: PlainResidues>(
    ring: &R,
    check: &Check<'_>,
    route: PlainRoute,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (asked, context) = (check.question, check.context);
    let question = &in_residues(check, ring.modulus().into())?;
    let folded = Folded::new(ring, &question.system, fold::trials(asked.modulus()));
    let progress = Progress::of(context, "verifying");
    let expected = context.timed("verify", || match route {
        PlainRoute::Stepping => routes::by_stepping(&folded, &question.moves, progress),
        PlainRoute::Squaring => routes::by_squaring(&folded, &question.moves, progress),
        PlainRoute::LongRun(asked) => long_run::block(&folded, question, asked, progress),
        PlainRoute::Recurrence => recurrence::blocks(&folded, &Check { question, ..*check }),
    })?;
    let subject = match asked.notation {
        Notation::Decimal => "the digits as written",
        Notation::Binary => "the numbers",
    };
    let modulo = describe_modulus(&ring.modulus(), asked);
    let what = format!("{subject} agree {modulo} with {route}{}", folded.describe());
    let reader = NumberReader::new(ring, asked);
    let (mut found, mut blocks) = (folded.tally(), expected.chunks(folded.width().max(1)));
    produce(&mut |numbers| {
        let mut next = 0;
        let mut agrees = |block: Vec<R::Element>| blocks.next() == Some(&block);
        let mut is_right = true;
        numbers.try_for_each_listed(|offset, value| {
            is_right &= found.skip(offset - next, &mut agrees);
            next = offset + 1;
            let residue = reader.fraction(value.exact());
            is_right &= residue.is_some_and(|residue| found.add(&residue).is_none_or(&mut agrees));
            Ok(())
        })?;
        is_right &= found.skip(numbers.len() - next, &mut agrees);
        if is_right { sink(numbers) } else { context.confirm(false, &what) }
    })?;
    context.confirm(blocks.next().is_none(), &what)
}

/// Reads numbers back as the caller will see them.
pub(super) struct NumberReader<'a, R> {
    ring: &'a R,
    notation: Notation,
    /// The question's own modulus, and its digits.
    limit: Option<(&'a BigInt, String)>,
}

impl<'a, R: PlainResidues> NumberReader<'a, R> {
    pub(super) fn new(ring: &'a R, asked: &'a Question) -> Self {
        let limit = asked.modulus().map(|modulus| (modulus, modulus.to_string()));
        Self { ring, notation: asked.notation, limit }
    }

    /// A number's residue, unless it is malformed or, under a modulus, not reduced.
    pub(super) fn fraction(&self, fraction: &Fraction<'_>) -> Option<R::Element> {
        let (ring, above) = (self.ring, self.integer(&fraction.numerator)?);
        let Some(below) = &fraction.denominator else { return Some(above) };
        let inverse = ring.lift(&self.integer(below)?).modinv(&ring.modulus())?;
        self.limit.is_none().then(|| ring.dot([(&above, &ring.of_size(&inverse))]))
    }

    fn integer(&self, count: &Count) -> Option<R::Element> {
        let (ring, limit) = (self.ring, self.limit.as_ref());
        if self.notation == Notation::Binary {
            let value = count.to_bigint();
            let is_reduced =
                limit.is_none_or(|(modulus, _)| value >= BigInt::ZERO && value < **modulus);
            return is_reduced.then(|| ring.of(&value));
        }
        count.with_decimal(|text| {
            let digits = text.strip_prefix(b"-").unwrap_or(text);
            let is_negative = digits.len() < text.len();
            let is_number =
                digits.iter().all(u8::is_ascii_digit) && (text == b"0" || digits.first()? != &b'0');
            let is_reduced = limit.is_none_or(|(_, modulus)| {
                !is_negative && (digits.len(), digits) < (modulus.len(), modulus.as_bytes())
            });
            let size = (is_number && is_reduced).then(|| ring.of_digits(digits))?;
            Some(if is_negative { ring.negated(&size) } else { size })
        })
    }
}
