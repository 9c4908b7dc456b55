//! The upper levels of a transform, depth first, on nodes whose size is a power of four.

use super::butterfly::{FORWARD, INVERSE, pass_4, quarters};
use super::field::Field;
use super::roots::RootsOfUnity;
use crate::machine::simd::on_widest_simd;
use crate::machine::threads;
use crate::machine::tuning::TASK_POINTS;

/// Splits `node` into its descendants of `stop` points, or joins them into it.
pub(super) fn walk<const WAY: bool>(
    roots: &RootsOfUnity,
    data: &mut [f64],
    node: usize,
    stop: usize,
    parallel: bool,
) {
    if data.len() <= stop {
        return;
    }
    let parallel = parallel && data.len() > TASK_POINTS;
    if WAY == FORWARD {
        pass::<WAY>(roots, quarters(data), node, parallel);
    }
    threads::for_each(parallel, quarters(data).into_iter().zip(4 * node..), |(quarter, node)| {
        walk::<WAY>(roots, quarter, node, stop, parallel);
    });
    if WAY == INVERSE {
        pass::<WAY>(roots, quarters(data), node, parallel);
    }
}

fn pass<const WAY: bool>(
    roots: &RootsOfUnity,
    quarters: [&mut [f64]; 4],
    node: usize,
    parallel: bool,
) {
    let stretch = if parallel { TASK_POINTS / 4 } else { quarters[0].len() };
    let [a, b, c, d] = quarters.map(|quarter| quarter.chunks_mut(stretch));
    threads::for_each(parallel, a.zip(b).zip(c.zip(d)), |((a, b), (c, d))| {
        on_widest_simd!(|simd| {
            let twiddles = [roots.of(node), roots.of(2 * node), roots.of(2 * node + 1)];
            pass_4::<_, WAY>(Field::new(simd, roots.prime), [a, b, c, d], twiddles);
        });
    });
}
