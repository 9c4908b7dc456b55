//! The only place that chooses: whether to reduce, which method, and in what radix.
//!
//! Each route's cost is estimated, and the cheapest within the limits wins. A recurrence's order
//! is only known after a search, so the choice is made again once one has run.

mod cost;
mod growth;
mod searching;

use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sweep;
use crate::matrix::system::{Pairing, System};
use crate::method::recurrence::{Law, Search};
use crate::method::{Moves, keypad};
use crate::reduce::Reduced;
use crate::ring::word::{self, Modulus};
use crate::ring::{Integers, Notation, Radix, Ring};
use crate::{Error, Event, Method, Options, Plan, Result};
use cost::{Cost, Model};
use growth::{Growth, real};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::borrow::Cow;

/// A search this short runs before the plan is announced, or before work is refused.
const QUICK_SEARCH_SECONDS: f64 = 2.0;

/// A reduction or a search that may not pay must cost under this share of the work.
const PREPARATION_SHARE: f64 = 0.12;

/// What the two stages of reduction cost for each arc.
const TRIMMING_CYCLES: f64 = 30.0;
const MERGING_CYCLES: f64 = 120.0;

/// The most digits in one count, and in all that one sum of products multiplies.
const MAX_DIGITS: f64 = 1e10;
const MAX_DIGITS_IN_A_SUM: f64 = 1e11;

/// What is asked.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) system: System,
    pub(crate) moves: Moves,
    /// The law of the totals, if it is known already.
    pub(crate) law: Option<Law>,
    /// Whether a law must hold past the last of `moves` too.
    pub(crate) is_endless: bool,
}

impl Question {
    pub(crate) fn new(system: System, moves: Moves) -> Self {
        Self { system, moves, law: None, is_endless: false }
    }
}

/// The ring to compute in.
#[derive(Clone, Debug)]
pub(crate) enum Arithmetic {
    Exact(Radix),
    Word(Modulus),
    Wide(BigInt),
}

#[derive(Clone, Debug)]
pub(crate) enum Route {
    Keypad,
    Dp,
    Squaring,
    /// From the law of the totals that lie so many moves apart.
    Sequence(Law, usize),
    /// From a likely annihilator, and the search to go back to.
    Table(Vec<BigInt>, Search),
    DenseTable,
}

/// All that it takes to run, as plain data.
pub(crate) struct Recipe<'a> {
    pub(crate) plan: Plan,
    pub(crate) system: Cow<'a, System>,
    pub(crate) moves: Moves,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) route: Route,
    /// The estimated words in the longest number.
    pub(crate) words: usize,
}

/// Plans `question`, checks the plan against the limits, and announces it.
pub(crate) fn recipe<'a>(
    question: &'a Question,
    notation: Notation,
    options: &'a Options,
) -> Result<Recipe<'a>> {
    let mut planner = Planner::new(question, notation, options)?;
    let way_out = match question.law {
        Some(_) => "ask for an earlier term, or for one modulo a number under 2^64 (--mod M)",
        None => planner.way_out(),
    };
    let mut choice = planner.best();
    let mut is_announced = false;
    if let Some((search, cost)) = planner.search_worth_running(&choice) {
        if cost.seconds() > QUICK_SEARCH_SECONDS {
            options.admit(&planner.plan(&choice), way_out)?;
            is_announced = true;
        }
        planner.run_search(search, !planner.fits(choice.cost))?;
        choice = planner.best();
    }
    let plan = planner.plan(&choice);
    options.check(&plan, way_out)?;
    let recipe = planner.into_recipe(&choice, plan)?;
    if !is_announced {
        options.tell(Event::Planned(&recipe.plan))?;
    }
    Ok(recipe)
}

/// The plan as it stands before any search, whatever the limits.
pub(crate) fn forecast(question: &Question, options: &Options) -> Result<Plan> {
    let planner = Planner::new(question, Notation::Binary, options)?;
    Ok(planner.plan(&planner.best()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Keypad,
    Dp,
    Squaring,
    Recurrence,
    DenseTable,
}

struct Choice {
    way: Way,
    cost: Cost,
}

struct Planner<'a> {
    options: &'a Options,
    reduced: Reduced<'a>,
    moves: Moves,
    arithmetic: Arithmetic,
    /// How the matrix's powers grow, and how the answer does.
    growth: Growth,
    answer_growth: Growth,
    /// The widest radix in which exact sweeps can use SIMD lanes, if there is one.
    lanes_radix: Option<Radix>,
    in_lanes: bool,
    short_degree: Option<usize>,
    /// [`Route::Sequence`] or [`Route::Table`], once a search has run.
    found: Option<Route>,
}

impl<'a> Planner<'a> {
    fn new(question: &'a Question, notation: Notation, options: &'a Options) -> Result<Self> {
        let arithmetic = match options.checked_modulus()? {
            None => Arithmetic::Exact(Radix::widest(notation)),
            Some(modulus) => match modulus.to_u64() {
                Some(word) => Arithmetic::Word(Modulus::new(word)),
                None => Arithmetic::Wide(modulus.clone()),
            },
        };
        let mut planner = Self {
            options,
            reduced: Reduced::as_given(&question.system),
            moves: question.moves.clone(),
            arithmetic,
            growth: Growth::default(),
            answer_growth: Growth::default(),
            lanes_radix: None,
            in_lanes: false,
            short_degree: None,
            found: question.law.clone().map(|law| Route::Sequence(law, 1)),
        };
        planner.reduce(question.is_endless, notation);
        planner.observe(real(&planner.moves.last()));
        planner.glance()?;
        Ok(planner)
    }

    /// Takes each stage of reduction if it costs little beside the work that it might save.
    fn reduce(&mut self, is_endless: bool, notation: Notation) {
        self.check_lanes(notation);
        if !self.is_reduction_worthwhile(TRIMMING_CYCLES) {
            return;
        }
        self.reduced.trim(self.moves.last().to_u64().filter(|_| !is_endless).unwrap_or(u64::MAX));
        if let (Some(longest), Moves::Sum { first, last }) =
            (self.reduced.longest_walk, &mut self.moves)
        {
            for end in [first, last] {
                *end = BigUint::from(longest + 1).min(end.clone());
            }
        }
        if self.is_reduction_worthwhile(MERGING_CYCLES) {
            self.reduced.merge(self.system().meetings() == 1 && !self.moves.is_range());
            self.check_lanes(notation);
        }
    }

    fn system(&self) -> &System {
        &self.reduced.system
    }

    /// Looks at how the matrix grows, with the care that so many moves deserve.
    fn observe(&mut self, moves: f64) {
        let is_exact = matches!(self.arithmetic, Arithmetic::Exact(_));
        self.growth = Growth::observed(self.system(), if is_exact { moves } else { 0.0 });
        self.answer_growth = self.growth;
    }

    fn check_lanes(&mut self, notation: Notation) {
        let system = &*self.reduced.system;
        let packing = |radix: Radix| Integers::new(radix).packing().expect("integers have limbs");
        let row_sum = sweep::row_sum(&system.matrix, packing(Radix::widest(notation)));
        self.lanes_radix =
            Radix::all(notation).find(|radix| sweep::has_room(packing(*radix), row_sum));
        self.in_lanes = match &self.arithmetic {
            Arithmetic::Exact(_) => self.lanes_radix.is_some(),
            Arithmetic::Word(modulus) => modulus
                .packing()
                .is_some_and(|p| sweep::has_room(p, sweep::row_sum(&system.matrix, p))),
            Arithmetic::Wide(_) => false,
        };
    }

    fn is_keypad(&self) -> bool {
        self.options.method == Method::Auto
            && matches!((&self.moves, &self.arithmetic), (Moves::Sum { first, last }, Arithmetic::Exact(_)) if first == last)
            && keypad::is_asked_by(self.system())
    }

    fn is_reduction_worthwhile(&mut self, cycles_an_arc: f64) -> bool {
        // A small matrix is reduced in no time, and its plan then reads as users expect.
        const ALWAYS_UP_TO_ARCS: usize = 1000;
        match self.options.method {
            _ if self.found.is_some() || self.is_keypad() => false,
            Method::Auto if self.system().matrix.len() > ALWAYS_UP_TO_ARCS => {
                // A rough growth will do for this choice.
                self.observe(0.0);
                let (work, reduction) = (self.best().cost, self.model().reduction(cycles_an_arc));
                !self.fits(work) || reduction.seconds() < PREPARATION_SHARE * work.seconds()
            }
            method => matches!(method, Method::Auto | Method::Recurrence),
        }
    }

    fn model(&self) -> Model<'_> {
        let Self { moves, arithmetic, growth, in_lanes, .. } = self;
        Model {
            system: self.system(),
            moves,
            arithmetic,
            growth: *growth,
            in_lanes: *in_lanes,
            short_degree: self.short_degree,
        }
    }

    fn model_of(&self, way: Way) -> Model<'_> {
        Model {
            growth: if way == Way::Recurrence { self.answer_growth } else { self.growth },
            ..self.model()
        }
    }

    fn stride(&self) -> usize {
        self.moves.stride(self.system().period())
    }

    fn fits(&self, cost: Cost) -> bool {
        self.options.fits_memory(cost.bytes) && cost.seconds() <= self.options.seconds_limit()
    }

    fn cost(&self, way: Way) -> Option<Cost> {
        let (model, system) = (self.model_of(way), self.system());
        let is_one_each = |rows: &SparseMatrix| {
            rows.is_all_ones() && (0..rows.height()).all(|row| rows.span(row).len() == 1)
        };
        let cost = match (way, &self.arithmetic) {
            (Way::Keypad, _) => self.is_keypad().then(|| model.keypad())?,
            (Way::Dp, _) => model.dp(),
            (Way::Squaring, _) => model.squaring(),
            (Way::Recurrence, _) if self.needs_asking() => return None,
            (Way::Recurrence, _) => {
                let search = if self.found.is_some() { Cost::default() } else { self.search().1 };
                let is_total = system.pairing == Pairing::Total;
                search
                    + if is_total {
                        model.sequence(self.order(), self.stride())
                    } else {
                        model.table(self.order())
                    }
            }
            (Way::DenseTable, Arithmetic::Word(modulus))
                if system.pairing != Pairing::Total
                    && is_one_each(&system.seeds)
                    && is_one_each(&system.probes) =>
            {
                model.dense_table(word::is_prime(modulus.get()))
            }
            (Way::DenseTable, _) => return None,
        };
        Some(model.with_output(cost, self.options.holds_answer))
    }

    /// The fastest way within the limits, or else the fastest.
    fn best(&self) -> Choice {
        let ways: &[Way] = match self.options.method {
            Method::Dp => &[Way::Dp],
            Method::Squaring => &[Way::Squaring],
            Method::Recurrence => &[Way::Recurrence, Way::DenseTable],
            Method::Auto if self.is_keypad() => &[Way::Keypad],
            Method::Auto => &[Way::Dp, Way::Squaring, Way::Recurrence, Way::DenseTable],
        };
        let mut choices: Vec<_> =
            ways.iter().filter_map(|&way| Some(Choice { way, cost: self.cost(way)? })).collect();
        choices.sort_by(|a, b| a.cost.seconds().total_cmp(&b.cost.seconds()));
        let first_to_fit = choices.iter().position(|choice| self.fits(choice.cost));
        choices.swap_remove(first_to_fit.unwrap_or(0))
    }

    fn plan(&self, choice: &Choice) -> Plan {
        let mut notes = self.reduced.notes.clone();
        let mut dimension = self.system().order_bound(self.system().period());
        if choice.way == Way::Keypad {
            notes.push("symmetry: two moves act as the 2x2 matrix [[4,2],[2,2]]".into());
            dimension = 2;
        }
        if let (Way::Recurrence, Some(m)) = (choice.way, self.polynomial()) {
            notes.push(format!("recurrence: order {}", m.len() - 1));
        }
        let method = match choice.way {
            Way::Dp => Method::Dp,
            Way::Keypad | Way::Squaring => Method::Squaring,
            Way::Recurrence | Way::DenseTable => Method::Recurrence,
        };
        let digits =
            self.model_of(choice.way).bits(real(&self.moves.last())) * std::f64::consts::LOG10_2;
        Plan {
            method,
            dimension,
            notes,
            digits,
            bytes: choice.cost.bytes,
            seconds: choice.cost.seconds(),
        }
    }

    fn way_out(&self) -> &'static str {
        let (is_exact, is_table) = (
            matches!(self.arithmetic, Arithmetic::Exact(_)),
            self.system().pairing == Pairing::Every,
        );
        match (self.options.method, is_exact, is_table) {
            (_, false, _) if self.needs_asking() => {
                "ask for fewer moves or a smaller graph, or try --method recurrence, \
                which is never tried unasked on over 100000 rows"
            }
            (Method::Dp | Method::Squaring, ..) => "try --method auto, --mod M, or fewer moves",
            (_, true, true) => {
                "ask for the counts modulo a number (--mod M), fewer rows (--from), or fewer moves"
            }
            (_, true, false) => "ask for the count modulo a number (--mod M), or for fewer moves",
            (_, false, true) => "ask for fewer rows (--from), fewer moves, or a smaller graph",
            (_, false, false) => "ask for fewer moves, or a smaller graph",
        }
    }

    fn into_recipe(self, choice: &Choice, plan: Plan) -> Result<Recipe<'a>> {
        let (model, last) = (self.model_of(choice.way), real(&self.moves.last()));
        let (words, bits) = (model.words(last) as usize, model.bits(last));
        // How many products of half the answer's length the heaviest sum adds up.
        let products = match choice.way {
            Way::Keypad => 4.0,
            Way::Recurrence => self.order().degree,
            _ => self.system().dimension() as f64,
        };
        let multiplies = choice.way != Way::Dp;
        if plan.digits > MAX_DIGITS || (multiplies && products * plan.digits > MAX_DIGITS_IN_A_SUM)
        {
            let digits = crate::report::rough(plan.digits);
            return Err(Error::limit(format!(
                "counts of {digits} digits are past what the transform holds; {}",
                self.way_out()
            )));
        }
        let mut arithmetic = self.arithmetic;
        if let Arithmetic::Exact(radix) = &mut arithmetic {
            let sweeps = choice.way == Way::Dp || matches!(self.found, Some(Route::Table(..)));
            *radix = self.lanes_radix.filter(|_| sweeps).unwrap_or(*radix);
            while let Some(narrower) =
                radix.narrower().filter(|_| multiplies && !radix.should_hold(products, bits / 2.0))
            {
                *radix = narrower;
            }
        }
        let route = match choice.way {
            Way::Keypad => Route::Keypad,
            Way::Dp => Route::Dp,
            Way::Squaring => Route::Squaring,
            Way::DenseTable => Route::DenseTable,
            Way::Recurrence => self.found.expect("a search runs before a recurrence is chosen"),
        };
        Ok(Recipe {
            plan,
            system: self.reduced.system,
            moves: self.moves,
            arithmetic,
            route,
            words,
        })
    }
}
