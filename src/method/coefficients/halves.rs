//! One polynomial, from two questions of half the length and about half the levels.
//!
//! One goes from the start to every vertex, and the other from the end back to every vertex. A sum of
//! products of polynomials joins them.

use super::{PolynomialMatrix, degree, describe, levels_cost, polynomials_of, takes_integers};
use crate::machine::cost::Cost;
use crate::machine::threads;
use crate::matrix::marked::{Marked, Monomials};
use crate::matrix::model::real;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::Pairing;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::question::{Exponents, Polynomials, Question, Sink};
use crate::ring::{Ring, on_ring};
use crate::{Context, Method, Plan, Result};
use num_bigint::BigUint;
use std::borrow::Cow;

pub(crate) struct Halves;

impl Algorithm for Halves {
    fn name(&self) -> &'static str {
        "two halves that meet in a product of polynomials"
    }

    fn method(&self) -> Method {
        Method::Dp
    }

    fn takes(&self, question: &Question) -> bool {
        let is_one = |marked: &Marked| marked.pairing == Pairing::Every && marked.lines() == 1;
        takes_integers(question) && is_one(&polynomials_of(question).marked)
    }

    fn study_seconds(&self, problem: &Problem<'_>) -> f64 {
        // It builds half the levels of one half, and only estimates for them.
        const SHARE_OF_LEVELS: f64 = 0.05;

        SHARE_OF_LEVELS * levels_cost(problem).seconds
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// Both halves are held as answers, as elements of the ring, and as transforms.
        const COPIES_HELD: f64 = 8.0;

        let Polynomials { marked, top, degree } = polynomials_of(problem);
        let ([forward, _], top) =
            (Half::both(problem), degree.map_or(*top, |degree| degree.div_ceil(2).min(*top)));
        let half = forward.on_levels(top, problem, &Context::default()).ok()?;
        let half = problem.engine.estimate(&Problem::new(Cow::Owned(half), problem.engine))?;

        let (arithmetic, size, length) =
            (&problem.arithmetic, marked.size() as f64, top as f64 + 1.0);
        let words = arithmetic.words(marked.bits(real(&forward.moves)));
        let joining = arithmetic.convolutions_seconds(length, words, (2.0 * size, 1.0), size);
        let joining = Cost::serial(joining, 0.0);
        let cost = Cost::shared(2.0 * half.seconds, 2.0, 2.0 * half.bytes) + joining;
        Some(Estimate::new(
            problem,
            cost.holding(COPIES_HELD * size * length * arithmetic.bytes(words)),
        ))
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        describe(problem, plan)
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (Polynomials { marked, top, .. }, [forward, backward]) =
            (polynomials_of(job.problem), Half::both(job.problem));
        on_ring!(job.arithmetic(), |ring| {
            let (row, column) = threads::join(
                true,
                || forward.answer(marked.size(), ring, job),
                || backward.answer(1, ring, job),
            );
            row?.times(&column?, Pairing::Every, *top as usize, ring).give(
                *top as usize,
                ring,
                sink,
            )
        })
    }
}

/// The walks from one side to each vertex.
struct Half {
    marked: Marked,
    moves: BigUint,
}

impl Half {
    fn both(question: &Question) -> [Self; 2] {
        let (whole, moves) = (&polynomials_of(question).marked, question.moves.first());
        let half = |arcs: Monomials, starts: &Monomials, moves: BigUint| {
            let ends = Monomials::of_rows(&SparseMatrix::identity(whole.size()), |_| 0);
            Self {
                marked: Marked { arcs, starts: starts.clone(), ends, pairing: Pairing::Every },
                moves,
            }
        };
        let first = moves / 2u8;
        let second = moves - &first;
        [
            half(whole.arcs.clone(), &whole.starts, first),
            half(whole.arcs.transposed(), &whole.ends, second),
        ]
    }

    fn on_levels(&self, top: u64, whole: &Question, context: &Context) -> Result<Question> {
        let question = Question::new(
            self.marked.on_levels(top, context)?,
            Exponents::exactly(self.moves.clone()),
        );
        Ok(Question { want: whole.want.clone(), method: whole.method, ..question })
    }

    /// Its polynomials, in a matrix of this width.
    fn answer<R: Ring>(
        &self,
        width: usize,
        ring: &R,
        job: &Job<'_>,
    ) -> Result<PolynomialMatrix<R::Element>> {
        let (engine, context) = (job.problem.engine, &job.context.for_a_part());
        let degree =
            degree(&self.marked, Exponents::exactly(self.moves.clone()), false, engine, context)?;
        let top = degree.unwrap_or(u64::MAX).min(polynomials_of(job.problem).top);
        let question = self.on_levels(top, job.problem, context)?;
        let values = engine
            .collect(&question, context, |value| Ok(ring.element(&value.count().to_bigint())))?;
        let mut values = values.into_iter();
        let entries =
            (0..self.marked.size()).map(|_| values.by_ref().take(top as usize + 1).collect());
        Ok(PolynomialMatrix::trimmed::<R>(width, entries.collect()))
    }
}
