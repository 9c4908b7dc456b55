//! Large graphs whose structure makes a question easy. Without it each would be refused or take hours.

use matwalk::formula::{characteristic_polynomial, minimal_polynomial};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, Graph, Method, Options, Per, Piece, Rational, Walks};

const SIZE: usize = 20_000;
const FAR: u64 = 1_000_000_000_000_000_000;

fn graph(arcs: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    Graph::from_arcs(SIZE, arcs.into_iter().map(|(from, to)| (from, to, 1))).unwrap()
}

fn path() -> impl Iterator<Item = (usize, usize)> {
    (1..SIZE).map(|to| (to - 1, to))
}

/// The powers that have a coefficient, with it.
fn terms(coefficients: &[BigInt]) -> Vec<(usize, i64)> {
    let terms = coefficients.iter().map(|c| i64::try_from(c).unwrap()).enumerate();
    terms.filter(|term| term.1 != 0).collect()
}

#[test]
fn a_path() {
    let path = graph(path());
    assert_eq!(path.walks().from("0").moves(18_000).count().unwrap(), 1.into());
    assert_eq!(path.walks().moves_in(0..=FAR).count().unwrap(), (SIZE * (SIZE + 1) / 2).into());
    assert_eq!(path.walks().closed().moves(FAR).count().unwrap(), 0.into());
    assert_eq!(path.walks().closed().moves_in(0..=FAR).count().unwrap(), SIZE.into());
    for polynomial in [characteristic_polynomial, minimal_polynomial] {
        assert_eq!(terms(polynomial(&path, &Options::new()).unwrap().coefficients()), [(SIZE, 1)]);
    }
    let formula = path.walks().formula().unwrap();
    assert_eq!((formula.signature(), formula.holds_from()), (vec![], SIZE as i64));
}

/// With steps of one or two, the walks from the first vertex to each other are Fibonacci's numbers.
#[test]
fn a_graph_with_no_cycle() {
    let ladder = graph(path().chain((2..SIZE).map(|to| (to - 2, to))));
    let next = |(a, b): (BigInt, BigInt), _| (b.clone(), a + b);
    let (fibonacci, _) = (0..SIZE).fold((0.into(), 1.into()), next);
    let across = ladder.walks().from("0").to_indices([SIZE - 1]).moves_in(1..=FAR);
    assert_eq!(across.count().unwrap(), fibonacci);
    let short = Graph::from_arcs(3, [(0, 1, 2), (1, 2, 3), (0, 2, 5)]).unwrap();
    let checked = short.walks().options(Options::new().verify(true));
    let endless = BigInt::from(10).pow(30);
    assert_eq!(checked.clone().moves_in(0.into()..=endless.clone()).count().unwrap(), 19.into());
    assert_eq!(checked.moves(endless).count().unwrap(), 0.into());
    let ends = ladder.walks().moves(FAR).each(Per::End).unwrap();
    assert!(ends.len() == SIZE && ends.iter().all(|end| end.1 == 0.into()));
}

#[test]
fn a_path_into_a_cycle() {
    const LENGTH: usize = 7000;
    const TAIL: usize = SIZE - LENGTH;
    let rho = graph(path().chain([(SIZE - 1, TAIL)]));
    assert_eq!(rho.walks().closed().moves(7 * FAR).count().unwrap(), LENGTH.into());
    assert_eq!(rho.walks().closed().moves(FAR).count().unwrap(), 0.into());
    let ends = rho.walks().from("0").moves(FAR).each(Per::End).unwrap();
    let end = TAIL + ((FAR - TAIL as u64) % LENGTH as u64) as usize;
    assert_eq!(terms(&Vec::from_iter(ends.into_iter().map(|end| end.1))), [(end, 1)]);

    let visits = rho.walks().from("0").to_indices([TAIL]);
    let rounds = (FAR - TAIL as u64) / LENGTH as u64 + 1;
    assert_eq!(visits.clone().moves_in(0..=FAR).count().unwrap(), rounds.into());
    let formula = visits.formula().unwrap();
    assert_eq!(terms(&formula.numerator()), [(TAIL, 1)]);
    assert_eq!(terms(&formula.denominator()), [(0, 1), (LENGTH, -1)]);
    assert_eq!(formula.holds_from(), TAIL as i64 + 1);
    let polynomial = characteristic_polynomial(&rho, &Options::new().verify(true)).unwrap();
    assert_eq!(terms(polynomial.coefficients()), [(TAIL, -1), (SIZE, 1)]);
}

#[test]
fn formulas_of_thin_graphs_fit_plain_stepping() {
    const ROWS: usize = 300;
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..12 {
        let mut arcs = Vec::from_iter((1..ROWS).map(|to| (to - 1, to, 1)));
        let back = |_| (rng.usize(ROWS - 20..ROWS), rng.usize(ROWS - 30..ROWS), rng.i32(-2..3));
        arcs.extend((0..case % 4).map(back));
        let graph = Graph::from_arcs(ROWS, arcs).unwrap();
        let walks = match case % 3 {
            0 => graph.walks().closed(),
            1 => graph.walks().from("0"),
            _ => graph.walks().from("5").to_indices([ROWS - 7]),
        };
        let stepped = walks.clone().method(Method::Dp).moves_in(0..=2 * ROWS + 9).series().unwrap();
        let guessed = matwalk::formula::guess(&stepped, &Options::new()).unwrap();
        let formula = walks.formula().unwrap();
        assert_eq!(formula.signature(), guessed.signature());
        assert_eq!(formula.initial(), guessed.initial());
    }
}

#[test]
fn closed_walks_vanish_off_the_period() {
    let board = Graph::board(&[100, 100], Piece::KNIGHT).unwrap();
    assert_eq!(board.walks().closed().moves(FAR + 1).count().unwrap(), 0.into());
}

#[test]
fn one_vertex_stands_for_all_that_are_alike() {
    let central = (1..=100).fold(BigInt::from(1), |binomial, k| binomial * (100 + k) / k);
    let ring = graph((0..SIZE).flat_map(|at| [(at, (at + 1) % SIZE), ((at + 1) % SIZE, at)]));
    for cycle in [Graph::cycle(SIZE).unwrap(), ring] {
        assert_eq!(cycle.walks().closed().moves(200).count().unwrap(), &central * SIZE);
        let each = cycle.walks().closed().from("7,3").moves(200).each(Per::Start).unwrap();
        assert_eq!(each, ["7", "3"].map(|label| (label.to_owned(), central.clone())));
    }
    // A gap leaves a path, whose ends are unlike its middle.
    let gapped = Graph::cycle(5).unwrap().without(["0"]).unwrap();
    assert_eq!(gapped.walks().closed().moves(2).count().unwrap(), 6.into());
}

#[test]
fn a_hub_is_expanded_once() {
    let star = graph((1..SIZE).flat_map(|leaf| [(0, leaf), (leaf, 0)]));
    assert_eq!(star.walks().closed().moves(6).count().unwrap(), (2 * (SIZE - 1).pow(3)).into());
}

fn written(walks: &Walks<'_>, format: Format) -> String {
    let mut out = Vec::new();
    walks.write_table(format, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn sparse_tables_list_what_dense_ones_hold() {
    let board = Graph::board(&[6, 6], Piece::KNIGHT).unwrap();
    let chances = board.clone().random_walk().unwrap();
    let questions = [
        board.walks().moves(2),
        board.walks().moves_in(1..=2).modulo(2),
        board.walks().moves(50).to("3,1"),
        board.walks().moves(3).from("9,2").options(Options::new().verify(true)),
        chances.walks().moves(2),
    ];
    for walks in questions {
        let csv = written(&walks, Format::Csv);
        let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
        let (mut edges, mut market) = (String::new(), String::new());
        for (i, row) in rows.iter().enumerate().skip(1) {
            for (j, count) in row.iter().enumerate().skip(1).filter(|entry| *entry.1 != "0") {
                edges += &format!("{} {} {count}\n", row[0], rows[0][j]);
                market += &format!("{i} {j} {count}\n");
            }
        }
        let listed = written(&walks, Format::Edges);
        assert!(listed.lines().filter(|line| !line.starts_with('#')).eq(edges.lines()));
        if walks.rational_table().unwrap().iter().all(Rational::is_integer) {
            let sizes =
                format!("{} {} {}", rows.len() - 1, rows[0].len() - 1, market.lines().count());
            let text = written(&walks.nonzero(true), Format::Mtx);
            assert_eq!(text.split_once('\n').unwrap().1, format!("{sizes}\n{market}"));
        }
    }
    assert!(board.walks().moves(2).nonzero(true).write_table(Format::Csv, Vec::new()).is_err());
}

#[test]
fn a_table_too_long_to_hold_back_is_counted_first() {
    let cycle = Graph::cycle(SIZE).unwrap();
    let text = written(&cycle.walks().moves(30).nonzero(true), Format::Mtx);
    let entries = 31 * SIZE;
    assert!(text.len() > 1 << 23);
    assert_eq!(text.lines().nth(1).unwrap(), format!("{SIZE} {SIZE} {entries}"));
    assert_eq!((text.lines().nth(2), text.lines().count()), (Some("1 1 155117520"), entries + 2));
}

#[test]
fn the_triangles_of_a_simple_graph_agree_with_trying_every_triple() {
    let (mut rng, size) = (fastrand::Rng::with_seed(3), 400);
    let mut is_edge = vec![vec![false; size]; size];
    for _ in 0..3000 {
        // Low vertices become hubs.
        let bound = rng.usize(1..size);
        let (a, b) = (rng.usize(..bound), rng.usize(..size));
        (is_edge[a][b], is_edge[b][a]) = (a != b, a != b);
    }
    let pairs = || (0..size).flat_map(|a| (0..size).map(move |b| (a, b)));
    let edges = Vec::from_iter(pairs().filter(|&(a, b)| is_edge[a][b]));
    let through = |v: usize| edges.iter().filter(|&&(a, b)| is_edge[v][a] && is_edge[b][v]).count();
    let expected = Vec::from_iter((0..size).map(|vertex| BigInt::from(through(vertex))));
    let network = Graph::from_arcs(size, edges.iter().map(|&(a, b)| (a, b, 1))).unwrap();
    let closed = network.walks().closed().moves(3);
    let plan = closed.plan(matwalk::Shape::Count).unwrap().to_string();
    assert!(plan.contains("triangle listing"), "{plan}");
    assert!(closed.each(Per::Start).unwrap().into_iter().map(|line| line.1).eq(expected.clone()));
    assert_eq!(closed.count().unwrap(), expected.iter().sum());
}
