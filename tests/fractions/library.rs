//! Building graphs, choosing vertices, planning, and taking answers one at a time.

use super::{matrix, ratio};
use matwalk::num_bigint::BigInt;
use matwalk::{Error, ErrorKind, Graph, Method, Options, Per, Piece, Shape};

#[test]
fn an_empty_selection_means_no_walks() {
    let graph = Graph::complete(3).unwrap();
    for walks in [graph.walks().from_indices([]), graph.walks().to_labels([""; 0])] {
        let walks = walks.moves_in(1..=2);
        assert_eq!(walks.count().unwrap(), BigInt::ZERO);
        assert_eq!(walks.series().unwrap(), [BigInt::ZERO; 2]);
        assert_eq!(walks.clone().closed().count().unwrap(), BigInt::ZERO);
        assert_eq!(walks.clone().self_avoiding().count().unwrap(), BigInt::ZERO);
        assert!(walks.table().unwrap().is_empty());
        let lines = [Per::Start, Per::End].map(|per| walks.each(per).unwrap()).concat();
        assert_eq!(Vec::from_iter(lines.into_iter().map(|line| line.1)), [BigInt::ZERO; 3]);
    }
    let zero = graph.walks().left([0, 0, 0]).moves(2).table().unwrap();
    assert_eq!(zero.as_slice(), [BigInt::ZERO; 3]);
}

#[test]
fn labels_are_taken_whole_and_arcs_come_back() {
    let graph =
        Graph::from_edges([("a,b", "all"), ("all", "c"), ("c", "c"), ("c", "all")]).unwrap();
    assert_eq!(Vec::from_iter(graph.labels()), ["a,b", "all", "c"]);
    let arcs = Vec::from_iter(graph.arcs().map(|(i, j, weight)| format!("{i}{j}:{weight}")));
    assert_eq!(arcs, ["01:1", "10:1", "12:2", "21:2", "22:1"]);
    let table =
        graph.walks().from_labels(["c", "a,b"]).from_indices([2]).to("all").moves(1).table();
    assert_eq!(table.unwrap().as_slice(), [2.into(), 1.into()]);
}

#[test]
fn mistakes_are_errors_in_the_library_s_terms() {
    let graph = Graph::from_rows(matrix("1/2 -1; 0 1")).unwrap();
    let walks = || graph.walks().moves(1);
    let cases = [
        (walks().from_indices([2]).count().err(), "no vertex 2"),
        (walks().left([1]).count().err(), "`Walks::left` needs a number for each of the 2"),
        (walks().right([1, 1]).to("0").count().err(), "takes the place of `Walks::to`"),
        (walks().count().err(), "`Walks::rational_count`"),
        (walks().modulo(6).count().err(), "no inverse modulo 6"),
        (walks().moves(-1).count().err(), "cannot have -1 moves"),
        (graph.walks().count().err(), "`Walks::moves`"),
        (graph.clone().random_walk().err(), "from 0 to 1 is negative"),
        (graph.clone().relabelled(["x", "x"]).err(), "two vertices are called"),
        (Graph::from_rows([vec![1, 2], vec![3]]).err(), "row 1 has 1"),
        (Graph::from_rows([[1, 2]]).err(), "not square"),
    ];
    for (error, clue) in cases {
        let error = error.expect(clue);
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(clue) && !error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn a_graph_s_own_ends_survive_the_removal_of_vertices() {
    let graph =
        Graph::complete(4).unwrap().with_starts([(1, ratio("1/2")), (3, ratio("5"))]).unwrap();
    let graph = graph.with_ends([(2, 3), (0, 7), (2, 1)]).unwrap().without(["0"]).unwrap();
    assert_eq!(graph.walks().moves(1).digits().unwrap(), "22");
    assert_eq!(graph.walks().from("1").moves(1).digits().unwrap(), "4");
    assert_eq!(graph.power(1).table().unwrap().shape(), (3, 3));
}

#[test]
fn a_plan_is_made_without_the_work() {
    let graph = Graph::keypad(Piece::KNIGHT);
    let walks = graph.walks().moves(1_000_000_000).configure(|options| options.max_memory(1 << 40));
    assert!((3.5e8..3.7e8).contains(&walks.plan(Shape::Count).unwrap().digits()));
    let forced = walks.clone().modulo(97).method(Method::Squaring).plan(Shape::Table).unwrap();
    assert_eq!((forced.method(), forced.dimension()), (Method::Squaring, 10));
    assert_eq!(walks.from("x").plan(Shape::Count).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn answers_come_one_at_a_time_until_the_caller_stops() {
    let (graph, mut taken) = (Graph::from_rows([[3]]).unwrap(), Vec::new());
    let walks = graph.walks().modulo(10).configure(|options| options.method(Method::Dp));
    let stopped = walks.clone().moves_in(0..=1_000_000_000).for_each(Shape::Series, |count| {
        taken.push(count.to_string());
        if taken.len() < 5 { Ok(()) } else { Err(Error::new(ErrorKind::Cancelled, "enough")) }
    });
    assert_eq!(
        (stopped.unwrap_err().to_string(), taken.concat()),
        ("enough".into(), "13971".into())
    );
    assert_eq!(walks.options(Options::new()).moves(3).count().unwrap(), 27.into());
}
