//! Every semiring as min-plus on whole costs.
//!
//! Reachability is min-plus where every arc costs nothing, and max-plus is min-plus on negated costs.
//! Fractional costs are whole over the question's one denominator, which also divides their sums.

use super::{Producer, Rewrite, Rewritten};
use crate::machine::fault::FaultLayer;
use crate::matrix::rational::map_values;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::question::{Fraction, Numbers, Question, Scale, Sink, Subject, Value};
use crate::rational::lowest_terms;
use crate::ring::Count;
use crate::semiring::Semiring;
use crate::{Context, Plan, Result};
use num_bigint::BigInt;

/// The question for the least whole costs, unless it is that already.
pub(crate) fn to_min_plus(question: &Question) -> Option<Rewritten> {
    let Subject::Best { semiring, is_endless } = question.subject else { return None };
    if semiring == Semiring::MinPlus && question.scale.is_one() {
        return None;
    }
    let costs = |matrix: &SparseMatrix| match semiring {
        Semiring::MinPlus => matrix.clone(),
        Semiring::MaxPlus => map_values(matrix, |_, code| 2 - code),
        Semiring::Boolean => matrix.pattern(),
    };
    let System { matrix, right_vectors, left_vectors, pairing, .. } = &question.system;
    let system = System::new(costs(matrix), costs(right_vectors), costs(left_vectors), *pairing);
    let subject = Subject::Best { semiring: Semiring::MinPlus, is_endless };
    let rewrite = FromMinPlus { semiring, denominator: question.scale.factor.clone() };
    let question = Question { subject, scale: Scale::one(), ..question.with_system(system) };
    Some(Rewritten::new(FaultLayer::Semiring, question, rewrite))
}

struct FromMinPlus {
    semiring: Semiring,
    denominator: BigInt,
}

impl Rewrite for FromMinPlus {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.push(match self.semiring {
            Semiring::MinPlus => "fractions: the costs are put over a common denominator".into(),
            Semiring::MaxPlus => "max-plus: the costs are negated, and the least is found".into(),
            Semiring::Boolean => "boolean: every arc costs nothing".into(),
        });
    }

    fn answer(&self, produce: &mut Producer<'_>, _: &Context, sink: &mut Sink<'_>) -> Result<()> {
        let below = if self.semiring == Semiring::MaxPlus {
            -&self.denominator
        } else {
            self.denominator.clone()
        };
        produce(&mut |numbers| {
            numbers.try_for_each(|value| match (self.semiring, value) {
                (Semiring::Boolean, Value::Infinite(_)) => sink((&Count::Small(0)).into()),
                (Semiring::Boolean, _) => sink((&Count::Small(1)).into()),
                (_, Value::Infinite(sign)) => {
                    sink(Numbers::One(Value::Infinite(*sign * below.sign())))
                }
                _ => sink(
                    Fraction::from(lowest_terms(value.count().to_bigint(), below.clone())).into(),
                ),
            })
        })
    }
}
