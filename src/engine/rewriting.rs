//! The first part of planning: the rewrites that bring a question to one that an algorithm takes.

use super::ENGINE;
use super::planner::{self, Planner};
use super::recipe::{Draft, Recipe};
use crate::digits::last_digits_question;
use crate::error::within_limits;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::real;
use crate::method::{coefficients, rebase};
use crate::question::{Question, Subject, Want};
use crate::rewrite::inversion::{self, Inversion};
use crate::rewrite::{
    Rewritten, denominators, levels, own_denominators, residues, rounding, semirings, totals,
    transitivity, transposition,
};
use crate::ring::{Notation, word};
use crate::{Context, Error, Method, Result};
use num_traits::{One, Zero};

/// The most seconds that are spent looking for a short answer to a question that seems too long.
const PATIENCE: f64 = 10.0;

/// The recipe for a question, after every step that is quick.
pub(super) fn plan<'a>(question: &'a Question, context: &Context) -> Result<Recipe<'a>> {
    let mut draft = Draft::of(question);
    if matches!(question.subject, Subject::LongRun(_)) {
        return of_long_run(draft, context);
    }
    if let Some(recipe) = Recipe::at_once(&draft, Planner::new(context)) {
        return Ok(recipe);
    }
    if let Some(inversion) = Inversion::of(question) {
        draft.apply(inversion::forward(question, inversion.run(context)?));
    }
    use_symmetries(&mut draft);
    let has_own_denominators = question.scale.own.is_some() && question.modulus().is_none();
    let recipe = if has_own_denominators {
        of_own_denominators(draft, context)
    } else if question.subject == Subject::Coefficients {
        as_it_is_or_after(levels::forward, coefficients::levels_cost(question), draft, context)
    } else {
        of_want(draft, context)
    };
    recipe?.ok_or_else(planner::no_algorithm)
}

/// Its algorithms take fractions as they are.
fn of_long_run<'a>(draft: Draft<'a>, context: &Context) -> Result<Recipe<'a>> {
    if draft.question.carries_the_matrix() {
        return Err(Error::input(
            "no number of steps or squarings reaches the long run: leave out `Options::method`",
        ));
    }
    of_want(draft, context)?.ok_or_else(planner::no_algorithm)
}

fn of_want<'a>(draft: Draft<'a>, context: &Context) -> Result<Option<Recipe<'a>>> {
    match draft.question.want {
        Want::Exact | Want::Residues(_) => of_numbers(draft, context),
        Want::Digits(_) | Want::Summary => of_digits(draft, context),
    }
}

/// Few algorithms take the entries as they are, so a common denominator is tried too.
fn of_own_denominators<'a>(mut draft: Draft<'a>, context: &Context) -> Result<Option<Recipe<'a>>> {
    let is_trimmed = !draft.question.history.is_a_check;
    if let Some(trimmed) = is_trimmed.then(|| own_denominators::trim(&draft.question)).flatten() {
        draft.apply(trimmed);
    }
    let clearing = draft.question.fractions().clearing_cost();
    as_it_is_or_after(own_denominators::clear, clearing, draft, context)
}

/// The cheaper of two recipes, without a rewrite and with it. The rewrite is not made if its `cost` alone
/// is more than the answer without it.
fn as_it_is_or_after<'a>(
    rewrite: fn(&Question, &Context) -> Result<Rewritten>,
    cost: Cost,
    mut draft: Draft<'a>,
    context: &Context,
) -> Result<Option<Recipe<'a>>> {
    let limits = context.limits();
    let as_it_is = within_limits(of_want(draft.clone(), context))?.flatten();
    let is_enough = |recipe: &Recipe<'_>| {
        let is_quicker = limits.allow(recipe.cost()) && recipe.cost().seconds <= cost.seconds;
        is_quicker || !limits.allow(cost)
    };
    if as_it_is.as_ref().is_some_and(is_enough) {
        return Ok(as_it_is);
    }
    let rewritten = rewrite(&draft.question, context).and_then(|rewritten| {
        draft.apply(rewritten);
        of_want(draft, context)
    });
    let rewritten =
        if as_it_is.is_none() { rewritten? } else { within_limits(rewritten)?.flatten() };
    Ok(limits.cheapest(as_it_is.into_iter().chain(rewritten), Recipe::cost))
}

/// These cost nothing, and can save all but a small share of the work.
pub(super) fn use_symmetries(draft: &mut Draft<'_>) {
    if draft.question.history.is_a_check {
        return;
    }
    for rewrite in [transitivity::forward, transposition::forward] {
        if let Some(rewritten) = rewrite(&draft.question) {
            draft.apply(rewritten);
        }
    }
}

fn of_numbers<'a>(mut draft: Draft<'a>, context: &Context) -> Result<Option<Recipe<'a>>> {
    let question = &draft.question;
    if let Some(least) = semirings::to_min_plus(question) {
        draft.apply(least);
    } else if matches!(question.subject, Subject::Powers | Subject::Coefficients)
        && !question.scale.is_one()
    {
        match question.modulus() {
            Some(modulus) => draft.apply(residues::forward(question, modulus)?),
            None if question.scale.own.is_some() => {}
            None => clear_denominators(&mut draft, context)?,
        }
    }
    Recipe::new(draft, Planner::new(context), context)
}

fn clear_denominators(draft: &mut Draft<'_>, context: &Context) -> Result<()> {
    let asked = draft.question.clone();
    let is_summed = asked.moves.is_range() && !asked.scale.base.is_one();
    let earlier = Some(asked.moves.first()).filter(|first| is_summed && !first.is_zero());
    if is_summed {
        draft.apply(totals::forward(&asked));
    }
    if let Some(rebased) = smaller_base(&draft.question, context)? {
        draft.apply(denominators::rebased(rebased));
    }
    if let Err(refusal) = denominators::check(&denominators::plan(&draft.question), context) {
        if earlier.is_some() || !seems_zero(&asked, context)? {
            return Err(refusal);
        }
        draft.apply(denominators::clear_for_zeros(&draft.question));
        return Ok(());
    }
    let base = draft.question.scale.base.clone();
    draft.apply(denominators::clear(&draft.question));
    if let Some(earlier) = earlier {
        draft.apply(totals::less_earlier(&draft.question, earlier.clone(), base, ENGINE));
    }
    Ok(())
}

/// The question over a smaller base, if its denominators are long enough for a search to repay.
fn smaller_base(question: &Question, context: &Context) -> Result<Option<Question>> {
    /// The search steps through as many moves as there are rows, a few times over.
    const LEAST_MOVES_PER_ROW: usize = 8;
    const LEAST_SECONDS: f64 = 2e-3;
    let plan = denominators::plan(question);
    let is_far = question.moves.last() > (LEAST_MOVES_PER_ROW * question.system.dimension()).into();
    let applies = question.subject == Subject::Powers
        && !question.scale.base.is_one()
        && !question.is_as_given();
    let patience = match denominators::check(&plan, context) {
        _ if !applies => return Ok(None),
        Err(_) => PATIENCE,
        Ok(()) if is_far && plan.seconds > LEAST_SECONDS => plan.seconds.min(PATIENCE),
        Ok(()) => return Ok(None),
    };
    let found = rebase::smaller_base(question, ENGINE, &context.for_a_brief_part(patience));
    Ok(within_limits(found)?.flatten())
}

/// Zeros need no denominator. A run modulo a prime tells whether there is any hope of that.
fn seems_zero(question: &Question, context: &Context) -> Result<bool> {
    let want = Want::Residues(word::random_prime().get().into());
    let residues = Question { method: Method::Auto, is_verified: false, ..question.wanting(want) };
    let outcome = ENGINE.answer(&residues, &context.for_a_brief_part(PATIENCE), &mut |numbers| {
        numbers.try_for_each_listed(|_, residue| {
            if residue.count().is_zero() { Ok(()) } else { Err(Error::limit("it is not zero")) }
        })
    });
    Ok(within_limits(outcome)?.is_some())
}

/// Digits come from balls or from the exact answer, whichever is cheaper.
fn of_digits<'a>(draft: Draft<'a>, context: &Context) -> Result<Option<Recipe<'a>>> {
    /// A forecast may take this share of the time that it might save.
    const FORECAST_SHARE: f64 = 0.1;
    let limits = context.limits();
    let mut exact = draft.clone();
    exact.apply(rounding::to_exact(&draft.question));
    let Some(enclosed) = in_balls(draft, context)? else { return of_numbers(exact, context) };
    let seconds = enclosed.cost().seconds;
    if limits.allow(enclosed.cost()) {
        if !is_worth_a_forecast(&exact.question, seconds) {
            return Ok(Some(enclosed));
        }
        let forecast = forecast(&exact.question, FORECAST_SHARE * seconds, context)?;
        if forecast.seconds >= seconds || !limits.allow(forecast) {
            return Ok(Some(enclosed));
        }
    }
    // A forecast is made in a hurry, so the exact answer is planned afresh.
    let exact = within_limits(of_numbers(exact, context))?.flatten();
    Ok(limits.cheapest([enclosed].into_iter().chain(exact), Recipe::cost))
}

fn in_balls<'a>(mut draft: Draft<'a>, context: &Context) -> Result<Option<Recipe<'a>>> {
    /// The most seconds that are spent on planning the last digits of a summary.
    const FORECAST_SECONDS: f64 = 0.1;
    let question = &draft.question;
    if question.subject == Subject::Powers
        && question.want == Want::Summary
        && question.scale.is_one()
    {
        let cost = forecast(&last_digits_question(question), FORECAST_SECONDS, context)?;
        draft.apply(rounding::to_leading(question, cost, ENGINE));
    }
    Recipe::new(draft, Planner::new(context), context)
}

/// Whether the exact answer has any chance to take less than so many seconds.
fn is_worth_a_forecast(exact: &Question, seconds: f64) -> bool {
    /// Once the number of moves has more bits than this, an exact answer is either short or out of reach.
    const NEAR_MOVES_BITS: u64 = 36;
    /// Work in balls that takes longer than this is worth a forecast, in case the answer is short.
    const LONG_SECONDS: f64 = 2.0;
    /// What it takes to make a denominator and to cancel it, for each of its bits.
    const OPERATIONS_PER_BIT: f64 = 1.0;
    let last = exact.moves.last();
    let bits = exact.numbers() * (exact.scale.base.bits() - 1) as f64 * real(&last);
    (last.bits() <= NEAR_MOVES_BITS || seconds >= LONG_SECONDS)
        && bits * OPERATIONS_PER_BIT * rates().operation < seconds
}

/// What an answer would cost without its check, as far as planning for so many seconds can tell.
fn forecast(question: &Question, seconds: f64, context: &Context) -> Result<Cost> {
    let question = Question { is_verified: false, notation: Notation::Binary, ..question.clone() };
    let plan = ENGINE.plan(&question, &context.for_a_brief_part(seconds));
    Ok(within_limits(plan)?.map_or(Cost::ENDLESS, |plan| plan.cost()))
}
