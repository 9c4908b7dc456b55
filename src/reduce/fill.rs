//! How far the powers of a matrix can fill in, bounded from its components in linear time.
//!
//! After any number of moves, the walks from one vertex end in one layer of each component that they
//! enter at one time. But a cycle lets walks leave it at many times, and so spreads them out.

use super::components::Components;
use crate::machine::heartbeat::pulsing;
use crate::matrix::sparse::SparseMatrix;

/// Bounds that hold for every power.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fill {
    /// The entries that are not zero.
    pub(crate) entries: f64,
    /// About how many products of entries a squaring takes.
    pub(crate) products: f64,
    /// The vertices that a typical vertex reaches in all.
    pub(crate) reach: f64,
}

/// Bounds for the walks from any vertex of one component.
#[derive(Clone, Copy, Default)]
struct Spread {
    /// The vertices at which the walks of one length end.
    width: f32,
    /// The vertices at which any of them end.
    reach: f32,
    /// One more than the moves of the longest.
    lifetime: f32,
}

impl Fill {
    /// Rows and columns each give a bound, and the smaller counts.
    pub(crate) fn of(
        matrix: &SparseMatrix,
        transposed: &SparseMatrix,
        components: &Components,
    ) -> Self {
        let order = 0..components.len();
        let periods =
            Vec::from_iter(pulsing(order.clone()).map(|at| components.period(matrix, at)));
        let by_rows = Self::by_rows(matrix, components, &periods, order.clone());
        let by_columns = Self::by_rows(transposed, components, &periods, order.rev());
        let reach = by_rows.reach.min(by_columns.reach);
        Self { reach, ..if by_rows.entries <= by_columns.entries { by_rows } else { by_columns } }
    }

    /// Each component must come after those that its rows lead to.
    fn by_rows(
        matrix: &SparseMatrix,
        components: &Components,
        periods: &[usize],
        order: impl Iterator<Item = usize>,
    ) -> Self {
        let size = matrix.height() as f32;
        let mut spreads = vec![Spread::default(); components.len()];
        let mut fill = Self { entries: 0.0, products: 0.0, reach: 0.0 };
        for component in pulsing(order) {
            let (members, period) = (components.members(component), periods[component] as f32);
            let count = members.len() as f32;
            let mut own = match period {
                0.0 => Spread { width: 0.0, reach: 1.0, lifetime: 1.0 },
                _ => Spread { width: count - period + 1.0, reach: count, lifetime: f32::INFINITY },
            };
            let onward = pulsing(members).flat_map(|&vertex| matrix.columns(vertex as usize));
            let onward = onward.map(|&vertex| components.component_of(vertex as usize));
            for next in onward.filter(|&next| next != component).map(|next| spreads[next]) {
                let departures = if period == 0.0 { 1.0 } else { (next.lifetime / period).ceil() };
                own.width += next.reach.min(departures * next.width);
                own.reach += next.reach;
                own.lifetime = own.lifetime.max(next.lifetime + 1.0);
            }
            (own.width, own.reach) = (own.width.clamp(1.0, size), own.reach.min(size));
            spreads[component] = own;
            let (count, width) = (f64::from(count), f64::from(own.width));
            fill.entries += count * width;
            fill.products += count * width * width;
            fill.reach += count * f64::from(own.reach / size);
        }
        fill
    }
}
