//! The walks themselves: all of them, one by its rank, samples, and a best one.

mod automaton;
mod descent;
mod listing;
mod walk;

pub use listing::WalkList;
pub use walk::Walk;

use super::{Reach, Walks};
use crate::machine::cost::Cost;
use crate::machine::sort;
use crate::number::excerpt;
use crate::progress::Progress;
use crate::ring::bigint::power;
use crate::{Context, Error, Method, Optimum, Plan, Rational, Result};
use automaton::Automaton;
use descent::Descent;
use listing::{Repeats, Search};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};

/// What a search holds for each symbol of its walk.
const BYTES_PER_SYMBOL: f64 = 150.0;
/// Samples are traced together, in rounds of about so many symbols.
const SYMBOLS_PER_ROUND: usize = 1 << 24;
const MOST_SAMPLES_PER_ROUND: usize = 1 << 16;

/// Which of a question's walks are wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pick {
    /// All of them, as from [`Walks::list`]. Under min-plus or max-plus, the one from [`Walks::best`].
    All,
    /// The one from [`Walks::at_rank`].
    Rank(BigInt),
    /// Those from [`Walks::sample`].
    Sample {
        /// How many.
        count: u64,
        /// The same seed gives the same walks.
        seed: u64,
    },
}

/// The fewest symbols of a walk, and the most.
#[derive(Clone, Copy)]
struct Span {
    least: usize,
    most: usize,
}

type Take<'a> = dyn FnMut(Walk) -> Result<()> + 'a;

/// The order of walks is lexicographic, by the order of the vertices or of the letters' code points.
impl Walks<'_> {
    /// Every walk, in order. Each is found only when it is asked for.
    ///
    /// If the weights are natural numbers they stand for parallel arcs, and a walk comes as often as it
    /// is counted. Otherwise each comes once.
    ///
    /// ```
    /// let words = matwalk::Words::new("01").avoid("11").graph()?;
    /// let listed: Vec<String> = words.walks().moves(2).list()?.map(|word| word.to_string()).collect();
    /// assert_eq!(listed, ["00", "01", "10"]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn list(&self) -> Result<WalkList> {
        self.require_counts()?;
        let context = &Context::new(&self.options);
        context.stoppable("planning", || self.search(context)).map(WalkList::new)
    }

    /// The walk at this place in the [list](Self::list), from 0. The weights must be natural numbers.
    pub fn at_rank(&self, rank: impl Into<BigInt>) -> Result<Walk> {
        Ok(self.picked(&Pick::Rank(rank.into()))?.remove(0))
    }

    /// Independent walks, each with a chance exactly in proportion to its weight.
    ///
    /// A seed gives the same walks on any number of threads, and a larger count only adds to them.
    pub fn sample(&self, count: u64, seed: u64) -> Result<Vec<Walk>> {
        self.picked(&Pick::Sample { count, seed })
    }

    /// The first walk that has the [optimum](Self::optimum), under min-plus or max-plus.
    pub fn best(&self) -> Result<Walk> {
        if !self.has_costs() {
            return Err(Error::input(
                "a best walk needs `Walks::semiring` with min-plus or max-plus",
            ));
        }
        Ok(self.picked(&Pick::All)?.remove(0))
    }

    /// Gives `take` the walks that are picked, as they are found. If it fails, the work stops with its error.
    pub fn for_each_walk(
        &self,
        pick: &Pick,
        mut take: impl FnMut(Walk) -> Result<()>,
    ) -> Result<()> {
        let context = &Context::new(&self.options);
        let take = &mut |walk| context.waiting(|| take(walk));
        if *pick != Pick::All || !self.has_costs() {
            self.require_counts()?;
        }
        context.timed("trace", || match pick {
            Pick::All if self.has_costs() => take(self.trace_best(context)?),
            Pick::All => self.trace_all(context, take),
            Pick::Rank(rank) => self.trace_ranks(Some(rank), 1, 0, context, take),
            Pick::Sample { count, seed } => self.trace_ranks(None, *count, *seed, context, take),
        })
    }

    fn picked(&self, pick: &Pick) -> Result<Vec<Walk>> {
        let mut walks = Vec::new();
        self.for_each_walk(pick, |walk| {
            walks.push(walk);
            Ok(())
        })?;
        Ok(walks)
    }

    fn require_counts(&self) -> Result<()> {
        if self.semiring.is_some() {
            return Err(Error::input(
                "`Walks::semiring` gives one best walk, under min-plus or max-plus, and no list, rank or sample",
            ));
        }
        Ok(())
    }

    /// The automaton of the walks and their numbers of symbols, after refusing what has no meaning for them.
    fn traced(&self, context: &Context) -> Result<(Automaton, Span)> {
        let settings = [
            (self.options.modulus.is_some(), "`Options::modulo`"),
            (self.options.method != Method::Auto, "`Options::method`"),
            (self.options.compare, "`Options::compare`"),
            (self.significant_digits.is_some(), "`Walks::significant_digits`"),
            (self.summary, "`Walks::summary`"),
            (self.is_mean, "`Walks::mean`"),
            (self.is_average, "`Walks::average`"),
            (!self.step.is_one(), "`Walks::step`"),
            (self.lengths.as_ref().is_some_and(|at| at.reach == Reach::Limit), "`Walks::limit`"),
        ];
        if let Some((_, setting)) = settings.iter().find(|(is_set, _)| *is_set) {
            return Err(Error::input(format!(
                "{setting} is for counts, and does not go with the walks themselves"
            )));
        }
        if self.exactly.is_none() {
            self.graph.require_numbers("a walk")?;
        }
        let (first, last) = self.arcs_in(self.given_lengths()?)?;
        let symbols = |arcs: BigUint| {
            let symbols = match self.own_strip() {
                Some(strip) => arcs / self.graph.arcs_per_move() * strip.width(),
                None => arcs + 1u8,
            };
            symbols.to_usize().unwrap_or(usize::MAX)
        };
        let (least, mut most) =
            (symbols(first), if self.is_endless() { usize::MAX } else { symbols(last) });
        if self.self_avoiding {
            most = most.min(self.graph.vertex_count() + 1);
        }
        let automaton = self.automaton(most, context)?;
        if self.is_endless() && !self.self_avoiding {
            most = listing::longest(&automaton)?;
        }
        let bytes = most as f64 * BYTES_PER_SYMBOL;
        context.check(&Cost::serial(0.0, bytes).into(), "ask for shorter walks")?;
        Ok((automaton, Span { least, most }))
    }

    fn search(&self, context: &Context) -> Result<Search> {
        let (automaton, span) = self.traced(context)?;
        let mut plan = Plan::from(Cost::serial(0.0, span.most as f64 * BYTES_PER_SYMBOL));
        plan.notes.push(format!(
            "a search of {} states, whose time grows with the walks that it finds",
            automaton.len()
        ));
        context.admit(&plan, "ask for shorter walks")?;
        let repeats = match (self.self_avoiding, self.closed) {
            (false, _) => Repeats::Any,
            (true, false) => Repeats::None,
            (true, true) => Repeats::Closing,
        };
        Search::new(automaton, span, repeats, context)
    }

    /// The same question, for the engine to check an answer by.
    fn for_a_check(&self, context: &Context) -> Self {
        self.clone().options(context.for_a_part().delegated())
    }

    fn trace_all(&self, context: &Context, take: &mut Take<'_>) -> Result<()> {
        let (mut list, mut count) = (WalkList::new(self.search(context)?), 0u64);
        if context.options.verify && !list.has_copies() {
            return Err(Error::input(
                "`Options::verify` checks a list against its count, so the weights must be natural numbers",
            ));
        }
        let progress = Progress::unmeasured(context, "listing");
        while let Some(walk) = list.advance(&mut || Ok(progress.report(0.0)?))? {
            count += 1;
            crate::machine::heartbeat::pulse_at(count as usize);
            take(walk)?;
        }
        if context.options.verify {
            context.confirm(
                self.for_a_check(context).count()? == count.into(),
                "there are as many walks as the engine counts",
            )?;
        }
        Ok(())
    }

    /// Finds the walk at one rank, or else so many at random ranks.
    fn trace_ranks(
        &self,
        rank: Option<&BigInt>,
        count: u64,
        seed: u64,
        context: &Context,
        take: &mut Take<'_>,
    ) -> Result<()> {
        let (automaton, span) = self.traced(context)?;
        if automaton.has_negatives() {
            return Err(Error::input(
                "some weights are negative, so the walks can be neither sampled nor ranked",
            ));
        }
        if rank.is_some() && !automaton.denominator.is_one() {
            return Err(Error::input(
                "some weights are fractions, so the walks cannot be ranked; they can be sampled",
            ));
        }
        if rank.is_some_and(Signed::is_negative) {
            return Err(Error::input("ranks count from 0, and cannot be negative"));
        }
        let bits = automaton.bits_per_step() * span.most as f64;
        let per_round =
            (SYMBOLS_PER_ROUND / (span.most + 1)).clamp(1, MOST_SAMPLES_PER_ROUND) as u64;
        let descent = Descent::new(&automaton, span, bits, context);
        let mut search = self.self_avoiding.then(|| self.search(context)).transpose()?;
        if search.is_none() {
            descent.admit(count as f64, count.div_ceil(per_round).max(1) as f64, bits)?;
        }
        let (mut rng, mut done) = (fastrand::Rng::with_seed(seed), 0);
        while done < count {
            let round = per_round.min(count - done);
            let choose = &mut |total: &BigInt| {
                if context.options.verify && done == 0 {
                    let weight = Rational::new(
                        total.clone(),
                        power(&automaton.denominator, span.most as u64 + 1),
                    );
                    context.confirm(
                        self.for_a_check(context).rational_count()? == weight,
                        "the walks weigh as much in all as the engine counts",
                    )?;
                }
                match rank {
                    _ if total.is_zero() => Err(Error::no_solution("there is no such walk")),
                    Some(rank) if rank >= total => {
                        let last = excerpt(&(total - 1u8).to_string());
                        Err(Error::no_solution(format!(
                            "that is past the last walk: the ranks are 0 to {last}"
                        )))
                    }
                    Some(rank) => Ok(vec![rank.clone()]),
                    None => Ok((0..round).map(|_| uniform_below(total, &mut rng)).collect()),
                }
            };
            let walks = match &mut search {
                Some(search) => searched_ranks(search, choose, context)?,
                None => descent.at_ranks(choose)?,
            };
            walks.into_iter().try_for_each(&mut *take)?;
            done += round;
        }
        Ok(())
    }

    fn trace_best(&self, context: &Context) -> Result<Walk> {
        let preference =
            self.semiring.and_then(crate::Semiring::preference).expect("there are costs");
        if self.self_avoiding {
            return Err(Error::input("`Walks::semiring` does not go with `Walks::self_avoiding`"));
        }
        let none = || Error::no_solution("there is no such walk");
        let mut bounded = self.clone().reaching(Reach::Bounded);
        if self.is_endless() {
            // Some best walk has few enough moves, and doubling finds how few.
            let optimum = self.for_a_check(context).optimum()?;
            let mut more = BigInt::one();
            if !matches!(optimum, Optimum::Finite(_)) {
                let is_reached =
                    self.for_a_check(context).semiring(crate::Semiring::Boolean).count()?.is_one();
                return Err(if is_reached {
                    Error::no_solution("no walk is the best, since a cycle improves it without end")
                } else {
                    none()
                });
            }
            while bounded.for_a_check(context).optimum()? != optimum {
                let range = &mut bounded.lengths.as_mut().expect("the lengths are endless").range;
                *range = range.start().clone()..=range.start() + &more;
                more *= 2;
            }
        }
        let (automaton, span) =
            if self.is_endless() { bounded.traced(context) } else { self.traced(context) }?;
        let descent = Descent::new(&automaton, span, automaton.bits_per_step(), context);
        descent.admit(1.0, 1.0, 0.0)?;
        let (walk, cost) = descent.best(preference)?.ok_or_else(none)?;
        if context.options.verify {
            let cost = Optimum::Finite(Rational::new(cost, automaton.denominator.clone()));
            context.confirm(
                self.for_a_check(context).optimum()? == cost,
                "the walk costs what the engine finds to be best",
            )?;
        }
        Ok(walk)
    }
}

/// The walks at some ranks, where only a search of them all can tell their ranks.
fn searched_ranks(
    search: &mut Search,
    choose: &mut dyn FnMut(&BigInt) -> Result<Vec<BigInt>>,
    context: &Context,
) -> Result<Vec<Walk>> {
    let progress = Progress::unmeasured(context, "searching");
    let next =
        |search: &mut Search| {
            let weight = search.advance(&mut || Ok(progress.report(0.0)?))?;
            Ok::<_, Error>(weight.map(|weight| {
                weight * power(&search.automaton.denominator, search.shortfall() as u64)
            }))
        };
    let (mut total, mut passed) = (BigInt::zero(), BigInt::zero());
    search.restart();
    while let Some(weight) = next(search)? {
        total += weight;
    }
    let mut ranks = Vec::from_iter(choose(&total)?.into_iter().zip(0..));
    sort::stable_by(&mut ranks, Ord::cmp);
    let mut walks = vec![None; ranks.len()];
    search.restart();
    for (rank, place) in ranks {
        while passed <= rank {
            passed += next(search)?.expect("the rank is under the total");
        }
        walks[place] = Some(search.walk());
    }
    Ok(walks.into_iter().flatten().collect())
}

/// A number from 0 that is under a positive bound, by rejection.
fn uniform_below(bound: &BigInt, rng: &mut fastrand::Rng) -> BigInt {
    let words = bound.bits().div_ceil(u32::BITS.into());
    loop {
        let random = BigUint::new((0..words).map(|_| rng.u32(..)).collect());
        let candidate = BigInt::from(random >> (words * u64::from(u32::BITS) - bound.bits()));
        if candidate < *bound {
            return candidate;
        }
    }
}
