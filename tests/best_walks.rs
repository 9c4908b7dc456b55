//! Best walks and reachability, against every walk of small graphs.

use crate::engine::forced::by_force;
use fastrand::Rng;
use matwalk::num_bigint::BigInt;
use matwalk::{Graph, Method, Per, Rational, Semiring, Shape, Source, Walks, Zeros};

const ALGORITHMS: [&str; 3] =
    ["Bellman-Ford steps", "periods and cycles of least mean", "repeated min-plus squaring"];
const SEMIRINGS: [Semiring; 3] = [Semiring::MinPlus, Semiring::MaxPlus, Semiring::Boolean];

type Arcs = Vec<(usize, usize, Rational)>;

/// Ties, zeros, negative cycles, parallel arcs, fractions, long costs and vertices out of reach.
fn random_arcs(rng: &mut Rng, size: usize) -> Arcs {
    let pools: [&[i128]; 5] =
        [&[1], &[0, 1, 2], &[-2, 3, 4, 7, 9], &[-5, 900, 70_000], &[1, 1 << 40, -1 << 100]];
    let (pool, below) = (pools[rng.usize(..pools.len())], [1, 1, 6][rng.usize(..3)]);
    let count = rng.usize(..=2 * size + 1);
    let cost = |rng: &mut Rng| Rational::new(pool[rng.usize(..pool.len())].into(), below.into());
    (0..count).map(|_| (rng.usize(..size), rng.usize(..size), cost(rng))).collect()
}

/// The end and the cost of each walk of so many moves.
fn every_walk(arcs: &Arcs, start: usize, moves: u64) -> Vec<(usize, Rational)> {
    (0..moves).fold(vec![(start, BigInt::ZERO.into())], |walks, _| {
        let longer = |(end, cost): (usize, Rational)| {
            arcs.iter().filter(move |arc| arc.0 == end).map(move |arc| (arc.1, &cost + &arc.2))
        };
        let mut walks = Vec::from_iter(walks.into_iter().flat_map(longer));
        walks.sort();
        walks.dedup();
        walks
    })
}

fn best(semiring: Semiring, costs: impl Iterator<Item = Rational>) -> String {
    match semiring {
        Semiring::MinPlus => costs.min().map_or("inf".into(), |cost| cost.to_string()),
        Semiring::MaxPlus => costs.max().map_or("-inf".into(), |cost| cost.to_string()),
        _ => costs.count().min(1).to_string(),
    }
}

#[test]
fn every_algorithm_finds_the_best_of_all_walks() {
    let mut rng = Rng::with_seed(29);
    for _ in 0..300 {
        let (size, semiring) = (rng.usize(1..6), SEMIRINGS[rng.usize(..3)]);
        let (arcs, first) = (random_arcs(&mut rng, size), rng.u64(..7));
        let (last, start) = (first + rng.u64(..3), rng.usize(..size));
        let graph = Graph::from_costs(size, arcs.clone(), semiring).unwrap();
        let of = |from: &[usize], is_end: &dyn Fn(usize, usize) -> bool, lengths: &[u64]| {
            let pairs =
                from.iter().flat_map(|&from| lengths.iter().map(move |&moves| (from, moves)));
            let costs = pairs.flat_map(|(from, moves)| {
                every_walk(&arcs, from, moves).into_iter().filter(move |walk| is_end(from, walk.0))
            });
            best(semiring, costs.map(|walk| walk.1))
        };
        let (all, range) = (Vec::from_iter(0..size), Vec::from_iter(first..=last));
        let walks = graph.walks().semiring(semiring).moves_in(first..=last);
        let table = (0..size * size).map(|at| of(&[at / size], &|_, to| to == at % size, &range));
        let series = range.iter().map(|&moves| of(&[start], &|_, _| true, &[moves]));
        let closed = (0..range.len() * size)
            .map(|at| of(&[at % size], &|from, to| from == to, &[range[at / size]]));
        let cases: [(Walks, _, Vec<String>); 4] = [
            (walks.clone(), Shape::Table, table.collect()),
            (walks.clone().from_indices([start]), Shape::Series, series.collect()),
            (walks.clone().closed(), Shape::SeriesEach(Per::Start), closed.collect()),
            (walks.closed(), Shape::Count, vec![of(&all, &|from, to| from == to, &range)]),
        ];
        for (walks, shape, expected) in cases {
            for algorithm in ALGORITHMS {
                let found = by_force(&walks, shape, algorithm, rng.bool());
                assert_eq!(found.unwrap(), expected, "{algorithm}, {semiring}: {arcs:?} {range:?}");
            }
        }
    }
}

/// No search of all walks reaches these, so the verifier's plain loops are the twin.
#[test]
fn far_lengths_and_open_ranges_agree_with_the_textbook() {
    let mut rng = Rng::with_seed(30);
    for _ in 0..400 {
        let (size, semiring) = (rng.usize(1..10), SEMIRINGS[rng.usize(..3)]);
        let arcs = random_arcs(&mut rng, size);
        let graph = Graph::from_costs(size, arcs.clone(), semiring).unwrap();
        let first = [rng.u64(..200), rng.u64(..)][rng.usize(..2)];
        let walks = graph.walks().semiring(semiring).configure(|options| options.verify(true));
        let walks = match rng.u8(..4) {
            0 => walks.moves_from(first),
            1 => walks.moves_in(first / 2..=first),
            _ => walks.moves(first),
        };
        let mut methods = vec![Method::Auto, Method::Squaring, Method::Recurrence];
        methods.extend((first < 200).then_some(Method::Dp));
        for method in methods {
            let outcome = walks.clone().method(method).optima(Shape::Table);
            assert!(outcome.is_ok(), "{method}, {semiring}: {arcs:?} {first} {outcome:?}");
        }
    }
}

fn power(source: Source, semiring: Semiring, exponent: u8) -> matwalk::Result<String> {
    let graph = source.semiring(semiring).expect_matrix(true).read()?.into_graph();
    let costs = graph.power(exponent).semiring(semiring).optima(Shape::Table)?;
    Ok(Vec::from_iter(costs.iter().map(ToString::to_string)).join(" "))
}

#[test]
fn costs_are_read_as_they_are_stated() {
    let least = |text: &str| power(Source::text(text), Semiring::MinPlus, 1).unwrap();
    for text in [
        "[[0,3],[inf,1]]",
        "np.array([[0., 3.], [np.inf, 1.]])",
        "[[0, 3], [float('inf'), 1]]",
        "{{0,3},{Infinity,1}}",
        "0 3\n∞ 1",
        "0,3\n-inf,1",
        ",a,b\na,0,3\nb,,1",
        "%%MatrixMarket matrix coordinate integer general\n2 2 4\n1 1 0\n1 2 5\n1 2 3\n2 2 1",
        "digraph { a -> a [weight=0]; a -> b [weight=3]; a -> b [weight=4]; b -> b }",
        "source,target,cost,directed\na,a,0,true\na,b,3,true\nb,b,1,true",
    ] {
        assert_eq!(least(text), "0 3 inf 1", "{text}");
    }
    let parallel = || Source::text("a b 0.5\nb a -2\nb c 0\nc c").directed(false);
    let of_edges = |semiring| power(parallel(), semiring, 1).unwrap();
    assert_eq!(of_edges(Semiring::MinPlus), "inf -2 inf -2 inf 0 inf 0 1");
    assert_eq!(of_edges(Semiring::MaxPlus), "-inf 1/2 -inf 1/2 -inf 0 -inf 0 1");
    assert!(Source::text("[[0,3],[inf,1]]").read().unwrap_err().to_string().contains("semiring"));
}

#[test]
fn zeros_with_no_infinity_beside_them_are_refused_until_they_are_explained() {
    for (text, size) in [("[[0,0],[2,0]]", 2), ("0 0 0 0\n2 0 0 0\n0 0 0 0\n0 0 0 0", 4)] {
        let read = |source| power(source, Semiring::MinPlus, 1);
        assert!(read(Source::text(text)).unwrap_err().to_string().contains("zeros(gaps)"));
        for (zeros, other) in [(Zeros::Arcs, "0"), (Zeros::Gaps, "inf")] {
            let expected =
                Vec::from_iter((0..size * size).map(|at| if at == size { "2" } else { other }));
            assert_eq!(read(Source::text(text).zeros(zeros)).unwrap(), expected.join(" "));
        }
    }
}

#[test]
fn vectors_hold_costs_and_an_infinite_answer_is_no_count() {
    let graph = Graph::from_rows([[0, 3], [0, 0]]).unwrap();
    let walks = graph.walks().semiring(Semiring::MinPlus).moves_in(0..=1);
    let half = Rational::new(1.into(), 2.into());
    let priced = walks.clone().left([0, 9]).right([half.clone() * BigInt::from(20), half]);
    assert_eq!(priced.optimum().unwrap().to_string(), "7/2");
    assert!(walks.moves(2).count().unwrap_err().to_string().contains("Walks::optimum"));
}

#[test]
#[cfg(all(feature = "cli", unix))]
fn the_command_line_takes_a_semiring_or_says_why_not() {
    use crate::common::shell::{answer, shell};
    let matrix = "power '[[0,3],[inf,1]]' 4 --semiring min-plus";
    assert_eq!(answer(matrix), "0 3\ninf 4\n");
    assert_eq!(answer(&format!("{matrix} -f gp")), "[0, 3; oo, 4]\n");
    assert_eq!(answer("count board:8x8 --from a1 --to h8 --moves 0.. --semiring min-plus"), "6\n");
    assert_eq!(answer("count cycle:4 --from 0 --to 1 --moves 0.. --semiring max-plus"), "inf\n");
    assert_eq!(
        answer("series cycle:4 --closed --moves 1..4 --semiring boolean -f list"),
        "0, 1, 0, 1\n"
    );
    assert_eq!(answer("count words:01 --avoid 11,00,101 --length 4 --semiring boolean"), "0\n");
    assert_eq!(answer("power [[1/3]] 1e18 --semiring max-plus --digits 3"), "3.33e17\n");
    for flags in ["--mod 7", "-f mtx", "--random-walk", "--nonzero"] {
        assert_eq!(shell(&format!("matwalk {matrix} {flags}")).0, 2, "{flags}");
    }
}
