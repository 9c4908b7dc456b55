//! Where walks of exactly k moves can end, for a k of any size.
//!
//! A walk with more moves than there are vertices passes a component that has a cycle. It can be made
//! longer there by any multiple of that cycle's length, and by any large multiple of the component's
//! period. So only its length modulo that number matters, and a search on pairs of a vertex and a
//! remainder finds the walks. It takes a pass over the arcs for each remainder that occurs.

use crate::machine::heartbeat::pulse_at;
use crate::matrix::sparse::SparseMatrix;
use crate::reduce::components::Components;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Whether each vertex ends a walk of so many `moves` from one of the `starts`.
///
/// It is `None` if the moves are too few for that to follow from their remainders.
pub(crate) fn reachable(
    successors: &SparseMatrix,
    starts: &[usize],
    moves: &BigUint,
) -> Option<Vec<bool>> {
    let (size, components) = (successors.height(), Components::of(successors));
    let most = moves.to_u128().unwrap_or(u128::MAX);
    if most < size as u128 {
        return None;
    }
    // For each modulus, the vertices at which a walk can gain any multiple of it that is needed.
    let mut anchors = BTreeMap::<usize, Vec<u32>>::new();
    for component in (0..components.len()).filter(|&at| components.is_cyclic(successors, at)) {
        let (members, period) =
            (components.members(component), components.period(successors, component));
        // By Wielandt, closed walks have every length past the size squared that the period divides.
        if most >= (members.len() as u128).pow(2) + 2 * period as u128 * size as u128 {
            anchors.entry(period).or_default().extend(members);
        } else {
            let cycle = shortest_cycle(&components.block(successors, component));
            anchors.entry(cycle).or_default().push(members[0]);
        }
    }
    let mut is_reached = vec![false; size];
    for (modulus, anchors) in anchors {
        let mut is_anchor = vec![false; size];
        anchors.into_iter().for_each(|vertex| is_anchor[vertex as usize] = true);
        let wanted = (moves % modulus).to_usize().expect("it is under the modulus");
        let mut seen = Seen::new(2 * size as u64 * modulus as u64);
        let mut arrive = |vertex: usize, has_passed: bool, remainder: usize| {
            let has_passed = has_passed || is_anchor[vertex];
            let node =
                (2 * remainder + usize::from(has_passed)) as u64 * size as u64 + vertex as u64;
            seen.insert(node).then_some((vertex, has_passed))
        };
        let mut frontier =
            Vec::from_iter(starts.iter().filter_map(|&start| arrive(start, false, 0)));
        let (mut length, mut visits) = (0, 0);
        while !frontier.is_empty() {
            let (is_wanted, remainder) = (length % modulus == wanted, (length + 1) % modulus);
            for (vertex, has_passed) in std::mem::take(&mut frontier) {
                pulse_at(visits);
                visits += 1;
                if has_passed && is_wanted {
                    if length as u128 > most {
                        return None;
                    }
                    is_reached[vertex] = true;
                }
                let heads = successors.columns(vertex).iter();
                frontier
                    .extend(heads.filter_map(|&head| arrive(head as usize, has_passed, remainder)));
            }
            length += 1;
        }
    }
    Some(is_reached)
}

/// The moves of a shortest cycle through vertex 0 of a component.
fn shortest_cycle(block: &SparseMatrix) -> usize {
    let (mut is_seen, mut frontier, mut moves) = (vec![false; block.height()], vec![0], 0);
    while !is_seen[0] {
        let heads = frontier.iter().flat_map(|&vertex| block.columns(vertex as usize)).copied();
        frontier =
            heads.filter(|&head| !std::mem::replace(&mut is_seen[head as usize], true)).collect();
        moves += 1;
    }
    moves
}

/// A set of nodes. With a long period, only a few of very many occur.
enum Seen {
    Bits(Vec<u64>),
    Listed(FxHashSet<u64>),
}

impl Seen {
    fn new(nodes: u64) -> Self {
        const MOST_BITS: u64 = 1 << 30;
        match nodes {
            ..MOST_BITS => Self::Bits(vec![0; nodes.div_ceil(u64::BITS.into()) as usize]),
            _ => Self::Listed(FxHashSet::default()),
        }
    }

    #[inline]
    fn insert(&mut self, node: u64) -> bool {
        match self {
            Self::Bits(words) => {
                let (word, bit) = (&mut words[(node / 64) as usize], 1 << (node % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
            Self::Listed(nodes) => nodes.insert(node),
        }
    }
}
