//! Best walks and reachability.

use super::answers::Kind;
use super::ends::{Ends, Side};
use super::{Shape, Walks};
use crate::matrix::costs::{CostTriplets, rescaled};
use crate::matrix::system::System;
use crate::question::{Exponents, Question, Scale, Subject, Value};
use crate::rational::lcm;
use crate::{Context, Error, Optimum, Rational, Result, Semiring};
use num_bigint::{BigInt, Sign};

impl Walks<'_> {
    /// Asks for the best total cost of a walk, or for whether there is one, in place of their number.
    ///
    /// The costs are those of a graph [that has them](crate::Graph::from_costs), and else its entries,
    /// where zero is no arc. A range of lengths takes the best over them all. The vectors
    /// [`left`](Self::left) and [`right`](Self::right) hold a cost for starting or ending at each vertex.
    ///
    /// ```
    /// use matwalk::{Graph, Semiring};
    ///
    /// let arcs = [(0, 1, 5), (1, 2, 4), (2, 0, 1), (2, 1, 2)];
    /// let graph = Graph::from_costs(3, arcs, Semiring::MinPlus)?;
    /// let walks = graph.walks().from("0").to("2").moves(1_000_000_000);
    /// assert_eq!(walks.clone().semiring(Semiring::MinPlus).optimum()?.to_string(), "3000000003");
    /// assert_eq!(walks.semiring(Semiring::Boolean).count()?, 1.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn semiring(mut self, semiring: Semiring) -> Self {
        self.semiring = Some(semiring);
        self
    }

    /// The same as [`Self::count`], for an answer that may be infinite.
    pub fn optimum(&self) -> Result<Optimum> {
        Ok(self.optima(Shape::Count)?.remove(0))
    }

    /// The numbers of an answer of any shape, in order, where they may be infinite.
    pub fn optima(&self, shape: Shape) -> Result<Vec<Optimum>> {
        let convert = |value: &Value<'_>| {
            Ok(match value {
                Value::Infinite(Sign::Minus) => Optimum::NegativeInfinity,
                Value::Infinite(_) => Optimum::Infinity,
                _ => Optimum::Finite(value.exact().to_rational()),
            })
        };
        Ok(self.collect(shape, Kind { digits: None, convert })?.0)
    }

    /// Whether the answer is of costs, which may be infinite.
    pub(crate) fn has_costs(&self) -> bool {
        self.semiring.and_then(Semiring::preference).is_some()
    }

    pub(super) fn best_question(
        &self,
        semiring: Semiring,
        ends: &Ends,
        shape: Shape,
        moves: Exponents,
        context: &Context,
    ) -> Result<Question> {
        if self.self_avoiding || self.options.modulus.is_some() {
            let setting =
                if self.self_avoiding { "Walks::self_avoiding" } else { "Options::modulo" };
            return Err(Error::input(format!("`Walks::semiring` does not go with `{setting}`")));
        }
        let (entries, size) = (self.graph.entries(), self.graph.vertex_count());
        let (system, denominator) = match semiring.preference() {
            None => (
                self.system(self.oriented(entries.numerators(), ends, shape), ends, shape),
                1.into(),
            ),
            Some(_) if self.graph.arcs_per_move() > 1 => {
                return Err(Error::input(
                    "the arcs of this strip have no costs, so its only semiring is boolean",
                ));
            }
            Some(preference) => {
                let costs = entries.costs(context)?;
                let common = lcm(&costs.denominator, &ends.denominator());
                let matrix = rescaled(&costs.numerators, &(&common / &costs.denominator));
                let costs_of = |side: &Side, is_each: bool| {
                    let (is_each, mut rows) =
                        (is_each && side.merged.is_none(), CostTriplets::new(preference));
                    for (place, &vertex) in side.vector.vertices.iter().enumerate() {
                        let numerator = if side.has_costs {
                            side.vector.numerator(place)
                        } else {
                            BigInt::ZERO
                        };
                        let cost =
                            Rational::new_raw(numerator * &common, side.vector.denominator.clone());
                        rows.push(if is_each { place } else { 0 }, vertex, cost.to_integer());
                    }
                    let height = if is_each { side.len() } else { 1 };
                    rows.build(height, size).expect("whole costs need no denominator").numerators
                };
                let system: System =
                    self.system_of(self.oriented(&matrix, ends, shape), ends, shape, &costs_of);
                (system, common)
            }
        };
        let subject = Subject::Best { semiring, is_endless: self.is_endless() };
        let question = Question::new(system, moves).under(&self.options)?;
        Ok(Question { subject, scale: Scale::new(denominator, 1.into()), ..question })
    }
}
