//! The algorithms for best walks. A rewrite has made their costs whole, and the least the best.

mod by_vectors;
mod squaring;

pub(crate) use by_vectors::ByVectors;
pub(crate) use squaring::MinPlusSquaring;

use crate::Result;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::Pairing;
use crate::question::{Numbers, Question, Sink, Subject, Value, Want};
use crate::ring::Count;
use crate::semiring::Semiring;
use num_bigint::{BigInt, Sign};

/// One number of an answer. The lesser is the better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Best {
    Unbounded,
    Cost(BigInt),
    NoWalk,
}

impl From<Option<BigInt>> for Best {
    fn from(cost: Option<BigInt>) -> Self {
        cost.map_or(Self::NoWalk, Self::Cost)
    }
}

impl Best {
    fn give(self, sink: &mut Sink<'_>) -> Result<()> {
        match self {
            Self::Unbounded => sink(Numbers::One(Value::Infinite(Sign::Minus))),
            Self::Cost(cost) => {
                let count = i128::try_from(&cost).map_or(Count::Integer(cost), Count::Small);
                sink((&count).into())
            }
            Self::NoWalk => sink(Numbers::One(Value::Infinite(Sign::Plus))),
        }
    }
}

fn is_min_plus(question: &Question) -> bool {
    matches!(question.subject, Subject::Best { semiring: Semiring::MinPlus, .. })
        && question.want == Want::Exact
}

/// Gives the readings of one length, or the best of them for a total.
fn give(
    mut readings: impl Iterator<Item = Best>,
    pairing: Pairing,
    sink: &mut Sink<'_>,
) -> Result<()> {
    match pairing {
        Pairing::Total => readings.min().unwrap_or(Best::NoWalk).give(sink),
        Pairing::Every | Pairing::Matched => readings.try_for_each(|best| best.give(sink)),
    }
}

/// The matrix in which a walk may also wait for nothing. Its k-th power has the walks of up to k moves.
fn with_waiting(matrix: &SparseMatrix) -> SparseMatrix {
    let mut arcs = Triplets::default();
    matrix
        .entries()
        .for_each(|(row, column, entry)| arcs.push_wide(row, column, matrix.value(entry)));
    (0..matrix.height()).for_each(|vertex| arcs.push(vertex, vertex, 1));
    arcs.build_keeping(matrix.height(), matrix.width(), std::cmp::Ordering::Less)
}
