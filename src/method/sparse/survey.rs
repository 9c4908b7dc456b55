//! What has been found out about a problem's structure. Each fact is worked out when it is first
//! asked for, and is kept until the system is reduced.

use super::trial::Trial;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::map::Map;
use crate::method::Problem;
use crate::reduce::components::Components;
use crate::reduce::fill::Fill;
use crate::reduce::parts::Parts;
use crate::reduce::topological::TopologicalOrder;
use crate::self_avoiding::PreparedSearch;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Default)]
pub(crate) struct Survey {
    transposed: OnceLock<SparseMatrix>,
    is_closed: OnceLock<bool>,
    components: OnceLock<Components>,
    parts: OnceLock<Parts>,
    fill: OnceLock<Fill>,
    order: OnceLock<Option<TopologicalOrder>>,
    /// The matrix with its vertices in order of degree, and the transpose of that.
    pub(super) ranked: OnceLock<(SparseMatrix, SparseMatrix)>,
    pub(super) trial: OnceLock<Trial>,
    pub(super) ranked_trial: OnceLock<Trial>,
    pub(super) triangle_work: OnceLock<f64>,
    /// The search for self-avoiding walks from every start to every end.
    pub(in crate::method) search: OnceLock<Arc<PreparedSearch>>,
}

impl Problem<'_> {
    /// The matrix's columns as rows. Each says where a move takes one vertex.
    pub(super) fn transposed(&self) -> &SparseMatrix {
        self.survey.transposed.get_or_init(|| self.system.matrix.transposed())
    }

    /// Whether it asks for closed walks, and so for entries of the diagonal.
    pub(crate) fn is_closed(&self) -> bool {
        *self.survey.is_closed.get_or_init(|| self.system.is_closed())
    }

    /// The matrix or else its transpose, if that has at most one entry in each row.
    pub(super) fn as_map(&self) -> Option<&SparseMatrix> {
        let matrix = &self.system.matrix;
        if Map::fits(matrix) {
            return Some(matrix);
        }
        let may_fit = matrix.len() <= matrix.height();
        may_fit.then(|| self.transposed()).filter(|transposed| Map::fits(transposed))
    }

    /// The order of the vertices, if there is no cycle.
    pub(super) fn topological_order(&self) -> Option<&TopologicalOrder> {
        let order = || TopologicalOrder::of(&self.system.matrix, self.transposed());
        self.survey.order.get_or_init(order).as_ref()
    }

    fn components(&self) -> &Components {
        self.survey.components.get_or_init(|| Components::of(&self.system.matrix))
    }

    /// The parts between which no walk in question passes.
    pub(crate) fn parts(&self) -> &Parts {
        self.survey.parts.get_or_init(|| {
            if self.is_closed() {
                Parts::of_closed_walks(&self.system, self.components())
            } else {
                Parts::of(&self.system)
            }
        })
    }

    pub(super) fn fill(&self) -> Fill {
        let matrix = &self.system.matrix;
        *self.survey.fill.get_or_init(|| Fill::of(matrix, self.transposed(), self.components()))
    }
}
