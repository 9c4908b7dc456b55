//! Proving again, on the matrix as given, a recurrence that the engine has found or suggests.

use super::fold::Folded;
use super::numbers::{describe_modulus, modulus_for};
use super::residues::{PlainResidues, WideModulus, WordModulus};
use super::routes::{self, Claim};
use super::{Check, cost};
use crate::annihilator::Annihilator;
use crate::method::Problem;
use crate::progress::Progress;
use crate::question::{Exponents, Question};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A likely annihilator that fails its proof is extended at most this many times. Modulo 2, each
/// search may find only one more factor.
const MAX_EXTENSIONS: usize = 200;

/// Checks the annihilator that has been `found` for a question.
pub(crate) fn recurrence(check: &Check<'_>, found: &Problem<'_>) -> Result<()> {
    fn holds<R: PlainResidues>(ring: &R, check: &Check<'_>, claim: &Claim) -> Result<bool> {
        let folded = Folded::new(ring, &check.question.system, 1);
        Ok(proved_terms(&folded, check, claim)?.is_some())
    }
    let (modulus, claim) = (modulus_for(check.question), claim_of(check.question, found));
    let holds = check.context.timed("verify", || match modulus.to_u64() {
        Some(word) => holds(&WordModulus(word), check, &claim),
        None => holds(&WideModulus(modulus.clone()), check, &claim),
    })?;
    let modulo = describe_modulus(&modulus, check.question);
    let what = format!("plain stepping on the matrix as given proves the recurrence {modulo}");
    check.context.confirm(holds, &what)
}

/// The blocks of a question for residues. The engine suggests a recurrence for them.
pub(super) fn blocks<R: PlainResidues>(
    folded: &Folded<'_, R>,
    check: &Check<'_>,
) -> Result<Vec<R::Element>> {
    let (question, context) = (check.question, check.context);
    let mut asked = Question { is_verified: false, ..question.clone() };
    if question.has_columns() {
        asked.moves = Exponents::exactly(question.moves.last());
    }
    let found = check.engine.annihilate(&asked, &context.for_a_part())?;
    let mut claim = claim_of(question, &found);
    for _ in 0..MAX_EXTENSIONS {
        if let Some(terms) = proved_terms(folded, check, &claim)? {
            let progress = Progress::of(context, "verifying");
            return routes::by_recurrence(folded, &claim, &terms, &question.moves, progress);
        }
        let Some(Annihilator::Vectors { search, .. }) = &found.annihilator else { break };
        let failed = Some(&claim.polynomial[..]);
        claim.polynomial = search.annihilator(&found.system, found.modulus(), failed, context)?;
    }
    Err(Error::failed_check("the recurrence that was found holds for the matrix as given"))
}

/// What has been `found` about the counts of all lengths.
fn claim_of(question: &Question, found: &Problem<'_>) -> Claim {
    if let Exponents::Sum { last, .. } = &found.moves
        && *last < question.moves.last()
    {
        // The reduction has found that no walk is this long.
        let mut polynomial = vec![BigInt::ZERO; last.to_usize().expect("it counts vertices")];
        polynomial.push(1.into());
        return Claim { polynomial, phase: 0, stride: 1 };
    }
    let found = found.annihilator.as_ref().expect("a search has run");
    let stride = match found {
        Annihilator::Totals { stride, .. } if !question.has_columns() => *stride as u64,
        _ => 1,
    };
    let phase = (question.moves.first() % stride).to_u64().expect("it is under the stride");
    Claim { polynomial: found.polynomial().to_vec(), phase, stride }
}

/// The first terms, if the claim holds. The short proof is tried first where it is much shorter.
fn proved_terms<R: PlainResidues>(
    folded: &Folded<'_, R>,
    check: &Check<'_>,
    claim: &Claim,
) -> Result<Option<Vec<R::Element>>> {
    let progress = Progress::of(check.context, "verifying");
    if cost::is_short(claim.degree(), &check.question.system)
        && routes::annihilates_an_end(folded, claim, progress)?
    {
        return routes::terms(folded, claim, claim.degree(), progress).map(Some);
    }
    let plan = cost::long_proof(check.question, claim.degree(), claim.stride).into();
    check.context.check(&plan, "leave out `Options::verify`")?;
    routes::terms_if_annihilated(folded, claim, progress)
}
