//! Checking an answer, as it is written, against one that shares no step with it.
//!
//! The check starts from the matrix as given, so it is independent of the reductions. It has its own
//! schoolbook arithmetic, modulo a fresh random prime or the question's modulus, so it is independent
//! of the fast kernels. It proves any recurrence for itself, so it is independent of the search. And it
//! reads the answer back from its digits, so it is independent of the printing.

mod checksum;
mod cost;
mod fold;
mod quotient;
mod residues;
mod routes;
mod vectors;

pub(crate) use checksum::{Checksum, residue_of_text};
pub(super) use cost::cheapest;

use super::prepare::Preparation;
use crate::annihilator::Annihilator;
use crate::method::sparse::RowSink;
use crate::method::{Exponents, Sink};
use crate::progress::Progress;
use crate::ring::{Count, Notation, word};
use crate::{Error, Method, Options, Result};
use cost::CheckRoute;
use fold::Folded;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use residues::{PlainResidues, WideModulus, WordModulus};
use routes::Claim;

/// A likely annihilator that fails its proof is searched for again at most this many times. Modulo 2,
/// each search may find only one more factor.
const MAX_MENDS: usize = 200;

/// Passes what `compute` gives on to `sink`, and checks it on the way.
///
/// Numbers are compared a block at a time. If a block differs, its last number is not passed on.
pub(super) fn answer(
    ready: &Preparation<'_>,
    compute: impl FnOnce(&mut Sink<'_>) -> Result<()>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    checked(ready, |check| compute(&mut |count| check(0, count).and_then(|()| sink(count))))
}

/// The same for a table whose zeros are left out.
pub(super) fn sparse_table(
    ready: &Preparation<'_>,
    compute: impl FnOnce(&mut RowSink<'_>) -> Result<()>,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let system = &ready.question.system;
    checked(ready, |check| {
        let (width, mut next) = (system.probes.height(), 0);
        compute(&mut |row| {
            row.try_for_each(|column, count| {
                let place = row.index * width + column;
                check(place - std::mem::replace(&mut next, place + 1), count)
            })?;
            sink(row)
        })?;
        (system.readings() - next)
            .checked_sub(1)
            .map_or(Ok(()), |zeros| check(zeros, &Count::Small(0)))
    })
}

/// Takes so many zeros and then a number, and fails once the answer is seen to be wrong.
type NumberCheck<'a> = dyn FnMut(usize, &Count) -> Result<()> + 'a;

fn checked(
    ready: &Preparation<'_>,
    compute: impl FnOnce(&mut NumberCheck<'_>) -> Result<()>,
) -> Result<()> {
    let modulus = modulus_for(ready.options);
    ready.options.stoppable("verifying", || match modulus.to_u64() {
        Some(word) => answer_in(&WordModulus(word), ready, compute),
        None => answer_in(&WideModulus(modulus), ready, compute),
    })
}

/// Proves again, on the matrix as given, the recurrence that the engine has found.
pub(super) fn recurrence(ready: &Preparation<'_>) -> Result<()> {
    fn holds<R: PlainResidues>(ring: &R, ready: &Preparation<'_>) -> Result<bool> {
        let folded = Folded::new(ring, &ready.question.system, 1);
        Ok(proved_terms(&folded, ready, &claim_of(ready))?.is_some())
    }
    let (options, modulus) = (ready.options, modulus_for(ready.options));
    let holds = options.timed("verify", || match modulus.to_u64() {
        Some(word) => holds(&WordModulus(word), ready),
        None => holds(&WideModulus(modulus.clone()), ready),
    })?;
    let modulo = describe_modulus(&modulus, options);
    options.confirm(
        holds,
        &format!("plain stepping on the matrix as given proves the recurrence {modulo}"),
    )
}

fn modulus_for(options: &Options) -> BigUint {
    match &options.modulus {
        Some(modulus) => modulus.magnitude().clone(),
        None => word::random_prime().get().into(),
    }
}

fn describe_modulus(modulus: &BigUint, options: &Options) -> String {
    match options.modulus {
        Some(_) => format!("modulo {}", crate::number::excerpt(&modulus.to_string())),
        None => format!("modulo the random prime {modulus}"),
    }
}

fn answer_in<R: PlainResidues>(
    ring: &R,
    ready: &Preparation<'_>,
    compute: impl FnOnce(&mut NumberCheck<'_>) -> Result<()>,
) -> Result<()> {
    let (question, options) = (ready.question, ready.options);
    let folded = Folded::new(ring, &question.system, fold::trials(options));
    let (route, progress) = (cheapest(ready).0, Progress::of(options, "verifying"));
    let expected = options.timed("verify", || match route {
        CheckRoute::Stepping => routes::by_stepping(&folded, &question.moves, progress),
        CheckRoute::Squaring => routes::by_squaring(&folded, &question.moves, progress),
        CheckRoute::Recurrence => by_recurrence(&folded, ready),
    })?;

    let subject = match ready.notation {
        Notation::Decimal => "the digits as written",
        Notation::Binary => "the numbers",
    };
    let modulo = describe_modulus(&ring.modulus(), options);
    let what = format!("{subject} agree {modulo} with {route}{}", folded.describe());
    let limit = options.modulus.as_ref().map(|modulus| (modulus, modulus.to_string()));
    let (mut found, mut blocks) = (folded.tally(), expected.chunks(folded.width().max(1)));
    compute(&mut |zeros, count| {
        found.skip(zeros);
        let residue = read_back(ring, count, ready.notation, limit.as_ref());
        let is_right = residue.is_some_and(|residue| {
            found.add(&residue).is_none_or(|block| blocks.next() == Some(&block))
        });
        if is_right { Ok(()) } else { options.confirm(false, &what) }
    })?;
    options.confirm(blocks.next().is_none(), &what)
}

/// A number's residue, unless it is malformed or, under a modulus, not reduced.
fn read_back<R: PlainResidues>(
    ring: &R,
    count: &Count,
    notation: Notation,
    limit: Option<&(&BigInt, String)>,
) -> Option<R::Element> {
    if notation == Notation::Binary {
        let value = count.to_bigint();
        let is_reduced =
            limit.is_none_or(|(modulus, _)| value >= BigInt::ZERO && value < **modulus);
        return is_reduced.then(|| ring.of(&value));
    }
    count.spell(|text| {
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

/// The engine suggests a recurrence, and nothing rests on it until it is proved here.
fn by_recurrence<R: PlainResidues>(
    folded: &Folded<'_, R>,
    ready: &Preparation<'_>,
) -> Result<Vec<R::Element>> {
    let (question, options) = (ready.question, ready.options);
    let for_a_search =
        options.for_a_part().modulo(folded.ring.modulus()).method(Method::Recurrence);
    let searched = match ready.problem.annihilator {
        Some(_) => None,
        None => Some(Preparation::new(question, Notation::Binary, &for_a_search, true)?.finish()?),
    };
    let source = searched.as_ref().unwrap_or(ready);
    let mut claim = claim_of(source);
    for _ in 0..MAX_MENDS {
        if let Some(terms) = proved_terms(folded, ready, &claim)? {
            let progress = Progress::of(options, "verifying");
            return routes::by_recurrence(folded, &claim, &terms, &question.moves, progress);
        }
        let Some(Annihilator::Seeds { search, .. }) = &source.problem.annihilator else { break };
        claim.polynomial =
            search.annihilator(&source.problem.system, Some(&claim.polynomial), options)?;
    }
    Err(Error::failed_check("the recurrence that was found holds for the matrix as given"))
}

/// What a preparation has found out about the counts of all lengths.
fn claim_of(ready: &Preparation<'_>) -> Claim {
    let (asked, problem) = (&ready.question.moves, &ready.problem);
    if let Exponents::Sum { last, .. } = &problem.moves
        && *last < asked.last()
    {
        // The reduction has found that no walk is this long.
        let mut polynomial = vec![BigInt::ZERO; last.to_usize().expect("it counts vertices")];
        polynomial.push(1.into());
        return Claim { polynomial, phase: 0, stride: 1 };
    }
    let found = problem.annihilator.as_ref().expect("a search has run");
    let stride = if let Annihilator::Totals { stride, .. } = found { *stride as u64 } else { 1 };
    let phase = (asked.first() % stride).to_u64().expect("it is under the stride");
    Claim { polynomial: found.polynomial().to_vec(), phase, stride }
}

/// The first terms, if the claim holds. The short proof is tried first where it is much shorter.
fn proved_terms<R: PlainResidues>(
    folded: &Folded<'_, R>,
    ready: &Preparation<'_>,
    claim: &Claim,
) -> Result<Option<Vec<R::Element>>> {
    let (options, system) = (ready.options, &ready.question.system);
    let progress = Progress::of(options, "verifying");
    if cost::is_short(claim.degree(), system)
        && routes::annihilates_an_end(folded, claim, progress)?
    {
        return routes::terms(folded, claim, claim.degree(), progress).map(Some);
    }
    let plan = cost::long_proof(ready, claim.degree(), claim.stride).into();
    options.check(&plan, "leave out `Options::verify`")?;
    routes::terms_if_annihilated(folded, claim, progress)
}
