//! The estimated digits against those that the mathematics gives.

use matwalk::formula::Recurrence;
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Graph, Walks, parse_integer};

fn graph(arcs: impl IntoIterator<Item = (usize, usize, i64)>) -> Graph {
    let arcs: Vec<_> = arcs.into_iter().collect();
    let size = arcs.iter().map(|arc| arc.0.max(arc.1) + 1).max().unwrap();
    Graph::from_arcs(size, arcs).unwrap()
}

fn assert_refused_for(walks: Walks<'_>, digits: f64) {
    let refusal = walks.count().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    let estimate = refusal.plan().unwrap().digits();
    assert!((estimate / digits - 1.0).abs() < 0.05, "{estimate} for {digits}");
}

#[test]
fn a_transient_says_nothing_of_the_rate() {
    let (heavy, moves) = (1 << 62, 1_000_000_000_000u64);
    for length in [1, 29, 300] {
        let chain = || (0..length).map(move |at| (at, at + 1, heavy));
        let into_a_loop = graph(chain().chain([(length, length, 3)]));
        assert_refused_for(into_a_loop.walks().from("0").moves(moves), 1e12 * 3f64.log10());

        let into_a_unit_loop = graph(chain().chain([(length, length, 1)]));
        let count = into_a_unit_loop.walks().from("0").moves(moves).count();
        assert_eq!(count.unwrap(), BigInt::from(heavy).pow(length as u32));
    }
    // One heavy arc is shared among all the moves of its cycle.
    let cycle = graph((0..100).map(|at| (at, (at + 1) % 100, if at == 0 { heavy } else { 1 })));
    assert_refused_for(cycle.walks().moves(moves), 1e12 * 0.62 * 2f64.log10());
}

#[test]
fn a_small_fast_component_sets_the_rate_of_a_large_slow_graph() {
    let ring = (0..5000).map(|at| (at, (at + 1) % 5000, 1));
    let graph =
        graph(ring.chain([(4000, 5000, 1), (5000, 5001, 1), (5001, 5000, 1), (5000, 5000, 1)]));
    let golden_ratio = (1.0 + 5f64.sqrt()) / 2.0;
    assert_refused_for(graph.walks().from("0").moves(10u64.pow(13)), 1e13 * golden_ratio.log10());
}

#[test]
fn terms_that_cancel_are_answered_at_any_index() {
    let far = parse_integer("6e30").unwrap();
    let signs = graph([(0, 0, 2), (1, 1, -2), (2, 2, 1)]);
    assert_eq!(signs.walks().moves(&far + 1).count().unwrap(), 1.into());
    assert_refused_for(signs.walks().moves(far.clone()), 6e30 * 2f64.log10());

    // 2ⁿ(1 + ωⁿ + ω²ⁿ) is zero unless 3 divides n.
    let thirds = Recurrence::new([0, 0, 8], [3, 0, 0]).unwrap();
    assert_eq!(thirds.term(&far + 2).unwrap(), BigInt::ZERO);
    assert_eq!(Recurrence::new([2], [0]).unwrap().term(far.clone()).unwrap(), BigInt::ZERO);
    // The roots are 1, 1 and 5, and these terms do not use the 5.
    assert_eq!(Recurrence::new([7, -11, 5], [0, 1, 2]).unwrap().term(far.clone()).unwrap(), far);
}

#[test]
fn polynomial_growth_is_not_taken_for_exponential() {
    let n = parse_integer("1e300").unwrap();
    let shear = graph([(0, 0, 1), (0, 1, 1), (1, 1, 1)]);
    assert_eq!(shear.walks().moves(n.clone()).table().unwrap()[(0, 1)], n);
    let conjugate = graph([(0, 0, 2), (0, 1, -1), (1, 0, 1)]);
    assert_eq!(conjugate.walks().moves(n.clone()).table().unwrap()[(1, 0)], n);
}
