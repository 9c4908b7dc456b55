//! The graph that lies ahead of a path, written so that symmetric paths read the same.
//!
//! A shape lists the vertices still in reach, with their arcs and how a path may finish at each, in
//! an order found by colour refinement. It is the whole of what is left of the question, so equal
//! shapes have equal counts whatever that order is: a poor order only misses a symmetry.

use super::question::{Finish, PathQuestion};
use rustc_hash::FxHashMap;

const UNSEEN: u32 = u32::MAX;
const BLOCKED: u32 = u32::MAX - 1;
/// What one pass spends on a vertex or an arc.
const OPERATIONS_PER_ITEM: f64 = 10.0;

/// What starting a shape costs, and what sorting costs for each thing sorted, in such items.
const ITEMS_PER_SHAPE: usize = 100;
const ITEMS_PER_SORTED: usize = 4;

pub(super) struct Shapes<'a> {
    question: &'a PathQuestion,
    operations_left: f64,
    /// Each vertex's place in the graph ahead.
    places: Vec<u32>,
    /// A number for each entry, the same for equal values. Empty if all are 1.
    kinds: Vec<u32>,
}

/// What a path can still reach. Its head is vertex 0.
#[derive(Default)]
struct Ahead {
    finishes: Vec<u32>,
    /// From, to, and the kind of entry.
    arcs: Vec<[u32; 3]>,
}

impl<'a> Shapes<'a> {
    pub fn new(question: &'a PathQuestion, operations: f64) -> Self {
        let (matrix, mut known) = (&question.matrix, FxHashMap::default());
        let kind = |entry| {
            let fresh = known.len() as u32;
            *known.entry(matrix.value(entry)).or_insert(fresh)
        };
        let kinds = (0..if question.unweighted { 0 } else { matrix.len() }).map(kind).collect();
        Self { question, operations_left: operations, places: vec![UNSEEN; matrix.height()], kinds }
    }

    /// The shape ahead of `path`, or `None` once the time allowed is spent.
    pub fn of(&mut self, path: &[u32]) -> Option<Vec<u32>> {
        self.spend(path.len() + ITEMS_PER_SHAPE)?;
        let Ahead { finishes, mut arcs } = self.ahead(path);
        let colours = self.distinct_colours(&finishes, &arcs)?;
        let mut order: Vec<usize> = (0..finishes.len()).collect();
        order[1..].sort_by_key(|&vertex| colours[vertex]);
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, rank)| ranks[vertex] = rank);
        for [from, to, _] in &mut arcs {
            (*from, *to) = (ranks[*from as usize], ranks[*to as usize]);
        }
        arcs.sort_unstable();
        self.spend(ITEMS_PER_SORTED * arcs.len())?;
        let mut shape = vec![order.len() as u32];
        shape.extend(order.iter().map(|&vertex| finishes[vertex]));
        shape.extend(arcs.as_flattened());
        Some(shape)
    }

    fn spend(&mut self, items: usize) -> Option<()> {
        self.operations_left -= items as f64 * OPERATIONS_PER_ITEM;
        (self.operations_left > 0.0).then_some(())
    }

    fn ahead(&mut self, path: &[u32]) -> Ahead {
        let (question, made) = (self.question, path.len() - 1);
        let kind = |entry: usize| self.kinds.get(entry).copied().unwrap_or(0);
        path.iter().for_each(|&vertex| self.places[vertex as usize] = BLOCKED);
        let (mut ahead, mut reached) = (Ahead::default(), vec![(path[made], made)]);
        while let Some(&(vertex, moves)) = reached.get(ahead.finishes.len()) {
            let from = ahead.finishes.len() as u32;
            ahead.finishes.push(match question.finish(path[0], vertex) {
                Finish::Never => 0,
                Finish::Here => 1,
                Finish::By(entry) => 1 + kind(entry),
            });
            for (next, entry) in question.matrix.row(vertex as usize) {
                if moves < question.longest && self.places[next] != BLOCKED {
                    if self.places[next] == UNSEEN {
                        self.places[next] = reached.len() as u32;
                        reached.push((next as u32, moves + 1));
                    }
                    ahead.arcs.push([from, self.places[next], kind(entry)]);
                }
            }
        }
        for vertex in reached.iter().map(|found| &found.0).chain(path) {
            self.places[*vertex as usize] = UNSEEN;
        }
        ahead
    }

    /// Refines, and singles out a vertex wherever that leaves a tie.
    fn distinct_colours(&mut self, finishes: &[u32], arcs: &[[u32; 3]]) -> Option<Vec<u64>> {
        let mut colours: Vec<u64> = finishes.iter().map(|&finish| mix(1, finish.into())).collect();
        colours[0] = mix(2, 0);
        let mut classes = self.refine(&mut colours, arcs)?;
        while let Some(tied) = classes.tied {
            let members: Vec<usize> =
                (0..colours.len()).filter(|&at| colours[at] == tied).collect();
            colours[members[0]] = mix(tied, 0);
            let before = classes.count;
            classes = self.refine(&mut colours, arcs)?;
            // If that told no others apart they are likely twins, and any order will do.
            if classes.count <= before + 1 {
                members.iter().zip(0..).for_each(|(&at, rank)| colours[at] = mix(tied, rank));
                classes = self.refine(&mut colours, arcs)?;
            }
        }
        Some(colours)
    }

    /// Mixes each colour with its neighbours' until no more classes split.
    fn refine(&mut self, colours: &mut Vec<u64>, arcs: &[[u32; 3]]) -> Option<Classes> {
        let mut classes = Classes::of(colours);
        while classes.tied.is_some() {
            self.spend(ITEMS_PER_SORTED * colours.len() + arcs.len())?;
            let mut next: Vec<u64> = colours.iter().map(|&colour| mix(colour, 0)).collect();
            for &[from, to, kind] in arcs {
                let (from, to, kind) = (from as usize, to as usize, u64::from(kind));
                next[from] = next[from].wrapping_add(mix(colours[to], 2 * kind + 1));
                next[to] = next[to].wrapping_add(mix(colours[from], 2 * kind + 2));
            }
            *colours = next;
            if std::mem::replace(&mut classes, Classes::of(colours)).count >= classes.count {
                break;
            }
        }
        Some(classes)
    }
}

struct Classes {
    count: usize,
    /// The least colour that two vertices share.
    tied: Option<u64>,
}

impl Classes {
    fn of(colours: &[u64]) -> Self {
        let mut sorted = colours.to_vec();
        sorted.sort_unstable();
        let mut classes = sorted.chunk_by(u64::eq);
        let count = classes.clone().count();
        Self { count, tied: classes.find(|class| class.len() > 1).map(|class| class[0]) }
    }
}

fn mix(colour: u64, salt: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(colour ^ (salt + 1).wrapping_mul(GOLDEN)) * u128::from(GOLDEN);
    (product >> 64) as u64 ^ product as u64
}
