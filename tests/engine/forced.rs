//! Every algorithm of the registry, forced, against the textbook's loop on graphs of many shapes.

use fastrand::Rng;
use matwalk::internals::{algorithms, forced};
use matwalk::num_bigint::BigInt;
use matwalk::{
    ErrorKind, Event, Graph, Options, Per, Piece, Rational, Shape, Walks, parse_rational,
};
use num_integer::Integer;
use num_traits::{One, Pow, Signed, Zero};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

/// The sparse algorithms look only at graphs of about this size or more.
const LARGE: usize = 26;

/// What is wanted of the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ring {
    Integers,
    Word,
    Wide,
    Fractions,
    Digits,
    Summaries,
}

const EXACT: [Ring; 4] = [Ring::Integers, Ring::Word, Ring::Wide, Ring::Fractions];

impl Ring {
    fn modulus(self) -> Option<BigInt> {
        match self {
            Self::Word => Some(12.into()),
            Self::Wide => Some((BigInt::one() << 70) + 1),
            _ => None,
        }
    }

    /// The rings that an algorithm is made for.
    fn of(algorithm: &str) -> &'static [Self] {
        match algorithm {
            "multimodular squaring"
            | "Fiduccia's algorithm"
            | "Newton's interpolation of a quasi-polynomial" => &[Self::Integers, Self::Fractions],
            "Cayley-Hamilton in a Krylov basis" => &[Self::Word, Self::Wide],
            "lowest terms from balls and residues" => &[Self::Summaries],
            "matrix-vector products of double-doubles" => &[Self::Digits],
            // These take other kinds of question, and are forced beside the tests of those.
            "matrix-vector products of fractions"
            | "squaring a matrix of polynomials"
            | "squaring a matrix of polynomials between bounds"
            | "two halves that meet in a product of polynomials"
            | "Bellman-Ford steps"
            | "periods and cycles of least mean"
            | "repeated min-plus squaring"
            | "sparse elimination and Dixon's lifting"
            | "sparse elimination under the modulus"
            | "the generating function at 1"
            | "iterative refinement" => &[],
            _ if algorithm.contains("keypad") => &[Self::Integers],
            _ if algorithm.contains("of balls") => &[Self::Digits, Self::Summaries],
            _ => &EXACT,
        }
    }
}

/// Permutations, maps, paths, small blocks, and bipartite, acyclic and random graphs.
fn large_arcs(rng: &mut Rng) -> Vec<(usize, usize)> {
    let mut order = Vec::from_iter(0..LARGE);
    rng.shuffle(&mut order);
    let mut arcs: Vec<(usize, usize)> = match rng.u8(..9) {
        0 => (0..LARGE).map(|from| (from, order[from])).collect(),
        1 => (2..LARGE).map(|from| (from, rng.usize(..LARGE))).collect(),
        2 => order.windows(2).map(|pair| (pair[0], pair[1])).collect(),
        3 => (0..40).map(|at| (at % LARGE, at % LARGE / 2 * 2 + rng.usize(..2))).collect(),
        4 => (0..50).map(|at| (at % 13 * 2, rng.usize(..13) * 2 + 1)).collect(),
        5 | 6 => (0..50).map(|at| (order[at % 20], order[rng.usize(at % 20 + 6..LARGE)])).collect(),
        _ => (0..rng.usize(..60)).map(|_| (rng.usize(..LARGE), rng.usize(..LARGE))).collect(),
    };
    arcs.extend(rng.choice([None, None, Some((order[LARGE - 1], order[20]))]).flatten());
    match rng.u8(..3) {
        0 => arcs.iter_mut().for_each(|arc| *arc = (arc.1, arc.0)),
        1 => arcs.extend(arcs.clone().into_iter().map(|arc| (arc.1, arc.0))),
        _ => {}
    }
    arcs.sort_unstable();
    arcs.dedup();
    arcs
}

/// A question, in terms that the textbook can answer.
#[derive(Debug)]
struct Case {
    size: usize,
    /// Each entry's numerator, over `denominator`.
    arcs: Vec<(usize, usize, BigInt)>,
    denominator: BigInt,
    /// The vertices with their weights. Only a side that is added up has any other than 1.
    from: Vec<(usize, i64)>,
    to: Vec<(usize, i64)>,
    closed: bool,
    self_avoiding: bool,
    shape: Shape,
    lengths: Vec<u64>,
}

impl Case {
    fn new(rng: &mut Rng, ring: Ring) -> Self {
        let is_large = EXACT.contains(&ring) && rng.u8(..5) > 0;
        let size = if is_large { LARGE } else { rng.usize(1..5) };
        let arcs = if is_large {
            large_arcs(rng)
        } else {
            (0..size * size).map(|at| at.div_rem(&size)).filter(|_| rng.u8(..5) < 3).collect()
        };
        let pools: [&[i128]; 5] = [&[1], &[1], &[1, -1], &[1, 2, -3], &[1, 1 << 40, -1 << 70]];
        let (pool, salt) = (pools[rng.usize(..pools.len())], rng.usize(1..99));
        // An arc and its reverse have the same weight, so that some matrices are symmetric.
        let weight = |a: usize, b: usize| pool[(a * b + salt * (a + b)) / 3 % pool.len()].into();
        let denominator = match ring {
            Ring::Fractions => 6,
            Ring::Digits | Ring::Summaries => [1, 2, 10][rng.usize(..3)],
            _ => 1,
        };
        let per = if rng.bool() { Per::Start } else { Per::End };
        let (count, series) = (Shape::Count, Shape::Series);
        let shapes = [count, count, series, Shape::Each(per), Shape::Table, Shape::SeriesEach(per)];
        let shape = shapes[rng.usize(..shapes.len())];
        let closed = shape != Shape::Table && rng.u8(..5) < 2;
        let is_weighted = matches!(shape, Shape::Count | Shape::Series) && !closed && rng.bool();
        let side = |rng: &mut Rng| {
            let mut vertices = Vec::from_iter(0..size);
            if rng.bool() {
                rng.shuffle(&mut vertices);
                vertices.truncate(rng.usize(1..=size));
            }
            let weight = |vertex| (vertex, if is_weighted { rng.i64(-3..9) } else { 1 });
            Vec::from_iter(vertices.into_iter().map(weight))
        };
        let from = side(rng);
        let to = if closed { from.clone() } else { side(rng) };
        let far = if is_large { 36 } else { 150 };
        let first = [3, rng.u64(..8), rng.u64(..far)][rng.usize(..3)];
        let is_series = matches!(shape, Shape::Series | Shape::SeriesEach(_));
        let (step, count) = match rng.u8(..8) {
            _ if is_series => (rng.u64(1..5), rng.u64(1..9)),
            0 | 1 => (1, rng.u64(1..9)),
            2 if !is_large => (1, 100),
            _ => (1, 1),
        };
        Self {
            size,
            arcs: arcs.into_iter().map(|(from, to)| (from, to, weight(from, to))).collect(),
            denominator: denominator.into(),
            from,
            to,
            closed,
            self_avoiding: !is_large && first <= 4 && EXACT.contains(&ring),
            shape,
            lengths: (0..count).map(|at| first + step * at).collect(),
        }
    }

    fn graph(&self) -> Graph {
        let entry = |weight: &BigInt| Rational::new(weight.clone(), self.denominator.clone());
        let arcs = self.arcs.iter().map(|(from, to, weight)| (*from, *to, entry(weight)));
        Graph::from_weighted_arcs(self.size, arcs).unwrap()
    }

    fn walks<'a>(&self, graph: &'a Graph) -> Walks<'a> {
        let (first, last) = (self.lengths[0], self.lengths[self.lengths.len() - 1]);
        let step = self.lengths.get(1).map_or(1, |second| second - first);
        let mut walks = graph.walks().moves_in(first..=last).step(step);
        let weights = |side: &[(usize, i64)]| {
            let mut weights = vec![0; self.size];
            side.iter().for_each(|&(vertex, weight)| weights[vertex] = weight);
            weights
        };
        walks = if self.from.iter().chain(&self.to).any(|end| end.1 != 1) {
            walks.left(weights(&self.from)).right(weights(&self.to))
        } else {
            walks
                .from_indices(self.from.iter().map(|end| end.0))
                .to_indices(self.to.iter().map(|end| end.0))
        };
        walks = if self.closed { walks.closed() } else { walks };
        if self.self_avoiding { walks.self_avoiding() } else { walks }
    }

    /// The numerators of the walks from one vertex, by length and then by end.
    fn textbook_rows(&self, start: usize) -> Vec<Vec<BigInt>> {
        let last = self.lengths[self.lengths.len() - 1] as usize;
        let mut rows = vec![vec![BigInt::ZERO; self.size]; last + 1];
        if self.self_avoiding {
            self.add_paths(&mut vec![start], &BigInt::one(), &mut rows);
            return rows;
        }
        rows[0][start] = BigInt::one();
        for moves in 0..last {
            for (from, to, weight) in &self.arcs {
                let term = &rows[moves][*from] * weight;
                rows[moves + 1][*to] += term;
            }
        }
        rows
    }

    fn add_paths(&self, path: &mut Vec<usize>, weight: &BigInt, rows: &mut [Vec<BigInt>]) {
        let (moves, last) = (path.len() - 1, path[path.len() - 1]);
        let Some(row) = rows.get_mut(moves) else { return };
        row[last] += weight;
        if moves > 0 && last == path[0] {
            return;
        }
        for (_, to, arc) in self.arcs.iter().filter(|arc| arc.0 == last) {
            if !path.contains(to) || (self.closed && *to == path[0]) {
                path.push(*to);
                self.add_paths(path, &(weight * arc), rows);
                path.pop();
            }
        }
    }

    fn textbook(&self) -> Vec<Rational> {
        let rows = Vec::from_iter(self.from.iter().map(|start| self.textbook_rows(start.0)));
        let of_length = |moves: u64| {
            let entry = |i: usize, j: usize| match (self.from[i], self.to[j]) {
                ((from, _), (to, _)) if self.closed && from != to => BigInt::ZERO,
                ((_, left), (to, right)) => &rows[i][moves as usize][to] * left * right,
            };
            let (starts, ends) = (0..self.from.len(), 0..self.to.len());
            let row = |i: usize| ends.clone().map(move |j| entry(i, j));
            match self.shape {
                Shape::Table => Vec::from_iter(starts.flat_map(row)),
                Shape::Count | Shape::Series => vec![starts.flat_map(row).sum()],
                Shape::Each(Per::Start) | Shape::SeriesEach(Per::Start) => {
                    starts.map(|i| row(i).sum()).collect()
                }
                _ => ends.clone().map(|j| starts.clone().map(|i| entry(i, j)).sum()).collect(),
            }
        };
        let over =
            |moves: u64| move |count| Rational::new(count, Pow::pow(&self.denominator, moves));
        if matches!(self.shape, Shape::Series | Shape::SeriesEach(_)) {
            return self
                .lengths
                .iter()
                .flat_map(|&n| of_length(n).into_iter().map(over(n)))
                .collect();
        }
        let add = |sums: Vec<BigInt>, counts: Vec<BigInt>| {
            sums.iter().zip(counts).map(|(sum, count)| sum * &self.denominator + count).collect()
        };
        let sums = self.lengths.iter().map(|&moves| of_length(moves)).reduce(add).unwrap();
        sums.into_iter().map(over(self.lengths[self.lengths.len() - 1])).collect()
    }
}

/// The answer by one algorithm, unless it does not take the question. It must be the one that has run.
pub fn by_force(
    walks: &Walks<'_>,
    shape: Shape,
    algorithm: &str,
    may_rewrite: bool,
) -> Option<Vec<String>> {
    let announced = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&announced);
    let walks = walks.clone().configure(|options| {
        options.observe(move |event| {
            if let Event::Planned(plan) = event {
                heard.lock().unwrap().push(plan.algorithm().to_owned());
            }
            ControlFlow::Continue(())
        })
    });
    match forced(&walks, shape, algorithm, may_rewrite) {
        Ok(numbers) => {
            assert_eq!(*announced.lock().unwrap(), [algorithm]);
            Some(numbers)
        }
        Err(error) => {
            let reasons =
                ["no algorithm is left", "cannot be decided", "does not settle these digits"];
            let is_declined = reasons.iter().any(|reason| error.to_string().contains(reason));
            assert!(error.kind() == ErrorKind::Limit && is_declined, "{algorithm}: {error}");
            None
        }
    }
}

fn summary(integer: &BigInt) -> String {
    let (sign, digits) = (if integer.is_negative() { "-" } else { "" }, integer.abs().to_string());
    match digits.len() {
        ..=40 => integer.to_string(),
        count => format!("{sign}{}...{} ({count} digits)", &digits[..20], &digits[count - 20..]),
    }
}

fn is_right(found: &str, truth: &Rational, ring: Ring, digits: usize) -> bool {
    match ring {
        Ring::Integers | Ring::Fractions => found == truth.to_string(),
        Ring::Word | Ring::Wide => {
            found == truth.numer().mod_floor(&ring.modulus().unwrap()).to_string()
        }
        // A number may come whole, for the writer to shorten.
        Ring::Summaries if found == truth.to_string() => true,
        Ring::Summaries if truth.is_integer() => found == summary(truth.numer()),
        Ring::Summaries => {
            found == format!("{}/{}", summary(truth.numer()), summary(truth.denom()))
        }
        Ring::Digits if truth.is_zero() => found == "0",
        Ring::Digits => {
            let written = found.split('e').next().unwrap().replace(['-', '.'], "");
            let significand = written.trim_start_matches('0');
            let value = parse_rational(found).unwrap();
            let unit = value.abs() / significand.parse::<BigInt>().unwrap();
            significand.len() == digits && (value - truth).abs() < unit
        }
    }
}

/// How often each algorithm has answered so many cases in a ring.
fn runs_in(ring: Ring, cases: usize) -> BTreeMap<&'static str, usize> {
    let (mut rng, mut runs) = (Rng::with_seed(ring as u64), BTreeMap::new());
    for _ in 0..cases {
        let (case, digits, may_rewrite) =
            (Case::new(&mut rng, ring), rng.usize(1..40), rng.u8(..4) == 0);
        let (graph, expected) = (case.graph(), case.textbook());
        let walks = case.walks(&graph).summary(ring == Ring::Summaries);
        let walks = if ring == Ring::Digits { walks.significant_digits(digits) } else { walks };
        let walks = ring.modulus().into_iter().fold(walks, Walks::modulo);
        for algorithm in algorithms().filter(|algorithm| Ring::of(algorithm).contains(&ring)) {
            let Some(found) = by_force(&walks, case.shape, algorithm, may_rewrite) else {
                continue;
            };
            assert_eq!(found.len(), expected.len(), "{algorithm}: {case:?}");
            for (found, truth) in found.iter().zip(&expected) {
                assert!(
                    is_right(found, truth, ring, digits),
                    "{algorithm}: {found} for {truth} in {case:?}"
                );
            }
            *runs.entry(algorithm).or_default() += 1;
        }
    }
    runs
}

fn assert_all_have_run(ring: Ring, cases: usize) {
    let runs = runs_in(ring, cases);
    // The keypad's algorithm answers one question, and has its own test.
    for algorithm in
        algorithms().filter(|name| Ring::of(name).contains(&ring) && !name.contains("keypad"))
    {
        assert!(runs.get(algorithm).is_some_and(|runs| *runs >= 5), "{algorithm}: {runs:?}");
    }
}

#[test]
fn every_algorithm_is_right_over_the_integers() {
    assert_all_have_run(Ring::Integers, 500);
}

#[test]
fn every_algorithm_is_right_modulo_a_word() {
    assert_all_have_run(Ring::Word, 400);
}

#[test]
fn every_algorithm_is_right_modulo_a_wide_number() {
    assert_all_have_run(Ring::Wide, 400);
}

#[test]
fn every_algorithm_is_right_in_fractions() {
    assert_all_have_run(Ring::Fractions, 300);
}

/// With no exact answer to fall back on, a recurrence has to find every zero by itself.
#[test]
fn every_route_to_digits_is_within_a_unit() {
    let runs = runs_in(Ring::Digits, 300);
    assert_eq!((runs.len(), runs["Bostan-Mori halving of balls"]), (5, 300), "{runs:?}");
    assert!(runs.values().all(|runs| *runs >= 40), "{runs:?}");
}

#[test]
fn every_route_to_a_summary_is_right() {
    assert_all_have_run(Ring::Summaries, 150);
}

#[test]
fn the_keypad_s_own_algorithm_is_right() {
    let (keypad, name) = (Graph::keypad(Piece::KNIGHT), algorithms().nth(1).unwrap());
    for moves in (0..5).chain(105..113).chain([1000]) {
        let expected: BigInt = keypad.to_matrix().pow(moves).row(1).sum();
        let walks = keypad.walks().from("1").moves(moves).options(Options::new());
        assert_eq!(by_force(&walks, Shape::Count, name, true).unwrap(), [expected.to_string()]);
    }
}
