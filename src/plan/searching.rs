//! The planner's part in finding a recurrence: whether to search, where, and what is learnt.

use super::cost::{Cost, Model, Order};
use super::growth::{Growth, real};
use super::{Arithmetic, Choice, PREPARATION_SHARE, Planner, QUICK_SEARCH_SECONDS, Route, Way};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::Moves;
use crate::method::recurrence::{Law, Search, Wanted, likely_degree};
use crate::polynomial::lift::most_bits;
use crate::ring::word;
use crate::ring::{Notation, Radix};
use crate::{Method, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// `auto` looks for no recurrence on more rows than this: the search is quadratic, takes minutes
/// from here on, and mostly finds an order no lower than the rows. Forcing the method lifts it.
const MAX_UNASKED_ORDER: usize = 100_000;

impl Planner<'_> {
    /// Whether the recurrence method is out of the running until it is asked for.
    pub(super) fn needs_asking(&self) -> bool {
        let order = self.short_degree.unwrap_or(self.system().order_bound(self.stride()));
        self.options.method == Method::Auto && self.found.is_none() && order > MAX_UNASKED_ORDER
    }

    /// Looks at a few terms for a short recurrence, as graphs with few eigenvalues have. With one
    /// seed there is no need, since merging finds that structure.
    pub(super) fn glance(&mut self) -> Result<()> {
        const LEAST_TERMS: f64 = 12.0;
        let system = self.system();
        if system.seeds.height() == 1
            || !matches!(self.options.method, Method::Auto | Method::Recurrence)
        {
            return Ok(());
        }
        let budget =
            (0.2 * PREPARATION_SHARE * self.best().cost.seconds()).min(QUICK_SEARCH_SECONDS / 2.0);
        let terms =
            (budget / self.model().projection(1.0).seconds()).min(system.dimension() as f64 / 2.0);
        if terms >= LEAST_TERMS {
            self.short_degree = likely_degree(system, terms as usize, self.options)?;
        }
        Ok(())
    }

    /// The cheapest way to the polynomial.
    pub(super) fn search(&self) -> (Search, Cost) {
        let (model, stride) = (self.model(), self.stride());
        let radix = self
            .lanes_radix
            .unwrap_or(Radix::widest(Notation::Binary))
            .in_notation(Notation::Binary);
        let exact = Model {
            arithmetic: &Arithmetic::Exact(radix),
            in_lanes: self.lanes_radix.is_some(),
            ..model
        };
        let words = exact.words(2.0 * model.likely_order(stride).degree * stride as f64) as usize;
        let mut searches = vec![(Search::Integers(radix, words), exact)];
        if let Arithmetic::Word(modulus) = self.arithmetic {
            searches.push((Search::Characteristic(modulus), model));
            searches
                .extend(word::is_prime(modulus.get()).then_some((Search::Prime(modulus), model)));
        }
        let costs =
            searches.into_iter().map(|(search, model)| (search, model.search(search, stride)));
        costs
            .min_by(|a, b| a.1.seconds().total_cmp(&b.1.seconds()))
            .expect("one search always serves")
    }

    pub(super) fn polynomial(&self) -> Option<&[BigInt]> {
        match self.found.as_ref()? {
            Route::Sequence(Law { polynomial, .. }, _) | Route::Table(polynomial, _) => {
                Some(polynomial)
            }
            _ => None,
        }
    }

    pub(super) fn order(&self) -> Order {
        let likely = self.model().likely_order(self.stride());
        self.polynomial().map_or(likely, |m| {
            let words = (most_bits(m) as f64 / 40.0).ceil().max(1.0);
            let is_exact = matches!(self.arithmetic, Arithmetic::Exact(_));
            Order {
                degree: (m.len() as f64 - 1.0).max(1.0),
                words: if is_exact { words } else { likely.words },
            }
        })
    }

    /// A search runs if the choice needs it, or if it is cheap and might turn up a short recurrence
    /// or slow growth.
    pub(super) fn search_worth_running(&self, choice: &Choice) -> Option<(Search, Cost)> {
        if choice.way == Way::Keypad || self.needs_asking() {
            return None;
        }
        let (search, cost) = self.search();
        let cost = if self.found.is_some() { Cost::default() } else { cost };
        let is_worthwhile = choice.way == Way::Recurrence
            || (!self.fits(choice.cost)
                && cost.seconds() <= QUICK_SEARCH_SECONDS
                && self.fits(cost))
            || (self.options.method == Method::Auto
                && cost.seconds() < PREPARATION_SHARE * choice.cost.seconds()
                && self.fits(cost));
        is_worthwhile.then_some((search, cost))
    }

    pub(super) fn run_search(&mut self, search: Search, would_be_refused: bool) -> Result<()> {
        let (system, stride, options) = (&*self.reduced.system, self.stride(), self.options);
        let is_as_given = matches!(options.method, Method::Dp | Method::Squaring);
        if is_as_given {
            // These methods carry the whole matrix along, however little of it the answer shows.
            let whole =
                System { seeds: SparseMatrix::identity(system.dimension()), ..system.clone() };
            self.found = Some(Route::Table(search.annihilator(&whole, None, options)?, search));
        } else if self.found.is_none() {
            let phase =
                (self.moves.first() % stride).to_usize().expect("a remainder is under its divisor");
            self.found = Some(match system.pairing {
                Pairing::Total => Route::Sequence(
                    search.law(
                        system,
                        Wanted { phase, stride, seems_short: self.short_degree.is_some() },
                        options,
                    )?,
                    stride,
                ),
                _ => Route::Table(search.annihilator(system, None, options)?, search),
            });
        }

        // Doubles judge slow growth badly, and the polynomial can do better.
        let (order, index) = (self.order(), self.moves.last() / stride);
        let is_doubtful = would_be_refused || self.growth.rate < 0.1;
        let probe =
            Moves::exactly(BigUint::from(16.0f64.mul_add(order.degree, 1.0) as u64) * stride);
        let is_affordable =
            Model { moves: &probe, ..self.model() }.sequence(order, stride).seconds()
                < QUICK_SEARCH_SECONDS;
        if matches!(self.arithmetic, Arithmetic::Exact(_))
            && is_doubtful
            && is_affordable
            && real(&index) > 64.0 * order.degree
        {
            let terms =
                if let Some(Route::Sequence(law, _)) = &self.found { &law.terms[..] } else { &[] };
            let growth = Growth::of_polynomial(
                self.polynomial().expect("it was just found"),
                terms,
                &index,
            )?;
            let adding_up =
                if self.moves.is_range() && growth.rate == 0.0 { index.bits() as f64 } else { 0.0 };
            self.answer_growth =
                Growth { rate: growth.rate / stride as f64, offset: growth.offset + adding_up };
            if is_as_given {
                self.growth = self.answer_growth;
            }
        }
        Ok(())
    }
}
