//! Seeded questions of many shapes, for the benchmarks of the planner and of its estimates.

use crate::graphs::{Arcs, filled, scattered};
use matwalk::num_bigint::{BigInt, Sign};
use matwalk::{Format, Graph, Options, Per, Result, parse_integer};
use std::io::Write;

/// What is asked of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    Count,
    Trace,
    Ends,
    Table,
}

pub struct Case {
    pub title: String,
    pub graph: Graph,
    pub ask: Ask,
    pub moves: u64,
    pub modulus: Option<BigInt>,
}

impl Case {
    pub fn new(name: &str, graph: Graph, ask: Ask, moves: u64, modulus: Option<&str>) -> Self {
        let modulo = modulus.map_or(String::new(), |modulus| format!(" mod {modulus}"));
        let title = format!("{ask:?} {name} ^{:.1e}{modulo}", moves as f64).to_lowercase();
        let modulus = modulus.map(|modulus| parse_integer(modulus).expect("it is an integer"));
        Self { title, graph, ask, moves, modulus }
    }

    pub fn write(&self, options: Options, out: &mut dyn Write) -> Result<()> {
        let options = self.modulus.iter().cloned().fold(options, Options::modulo);
        let walks = self.graph.walks().moves(self.moves).options(options);
        match self.ask {
            Ask::Count => walks.from("0").write_count(Format::Plain, out),
            Ask::Trace => walks.closed().write_count(Format::Plain, out),
            Ask::Ends => walks.write_each(Per::End, Format::Plain, out),
            Ask::Table => walks.write_table(Format::Plain, out),
        }
    }
}

pub fn graph(size: usize, arcs: Arcs) -> Graph {
    Graph::from_arcs(size, arcs).expect("the arcs are in range")
}

/// About `degree` arcs from each vertex. From the size on, it is dense with entries 0 to 3.
pub fn of_degree(size: usize, degree: usize, seed: u64) -> Graph {
    graph(
        size,
        if 2 * degree > size { filled(size, 0..4, seed) } else { scattered(size, degree, seed) },
    )
}

/// Dense, with entries of either sign and about so many bits.
pub fn of_width(size: usize, bits: usize, seed: u64) -> Graph {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut entry = || {
        let words = (0..bits.div_ceil(32)).map(|_| rng.u32(..)).collect();
        let size = BigInt::new(Sign::Plus, words) >> (bits.next_multiple_of(32) - bits);
        if rng.bool() { size } else { -size }
    };
    let arcs = (0..size * size).map(|at| (at / size, at % size, entry()));
    Graph::from_arcs(size, arcs).expect("the arcs are in range")
}
