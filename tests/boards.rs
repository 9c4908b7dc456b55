//! Boards, pieces and named graphs, against published figures and the rules of each piece.

use matwalk::{ErrorKind, Format, Graph, Piece, Source, num_bigint::BigInt};

fn open(argument: &str, piece: &str) -> Graph {
    Source::new(argument).piece(piece.parse().unwrap()).read().unwrap().into_graph()
}

fn named(argument: &str) -> Graph {
    Source::new(argument).read().unwrap().into_graph()
}

/// `1-2 2-3`.
fn edges(graph: &Graph) -> String {
    let mut written = Vec::new();
    graph.write(Format::Edges, &mut written).unwrap();
    let text = String::from_utf8(written).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    Vec::from_iter(lines.map(|line| line.replace(' ', "-"))).join(" ")
}

fn terms(id: &str) -> Vec<BigInt> {
    let line = include_str!("data/oeis_walks.txt").lines().find_map(|line| line.strip_prefix(id));
    line.unwrap().split_whitespace().map(|term| term.parse().unwrap()).collect()
}

#[test]
fn knights_are_numbered_as_in_perls_knight_grid() {
    for line in include_str!("data/knight_grid.txt").lines().filter(|line| !line.starts_with('#')) {
        let argument = line.split(' ').next().unwrap();
        if argument.ends_with(":6") {
            // A knight has no move along a single side, so that is taken for a mistake.
            assert!(Source::new(argument).read().is_err(), "{argument}");
            continue;
        }
        let graph = named(argument);
        assert_eq!(format!("{argument} {} {}", graph.vertex_count(), edges(&graph)).trim(), line);
    }
}

#[test]
fn sizes_in_the_oeis() {
    let knight = |sides: &[usize]| Graph::board(sides, Piece::KNIGHT).unwrap();
    for (side, term) in (2..).zip(terms("A033996")) {
        assert_eq!(term, edges(&knight(&[side; 2])).split_whitespace().count().into());
    }
    for (side, term) in (2..).zip(terms("A035008")) {
        assert_eq!(term, knight(&[side; 2]).arc_count().into());
    }
    // The title of A180413 has each side one less than its terms do.
    for (side, term) in (2..).zip(terms("A180413")) {
        assert_eq!(term, knight(&[side; 3]).arc_count().into());
    }
}

/// The plain twin: tries every vector of the piece from every cell, a cell at a time.
fn moves_plainly(sides: &[usize], wraps: bool, piece: &str, gaps: &[usize]) -> String {
    let digits = |mut number: usize, radixes: &[usize]| {
        let mut digits = vec![0; radixes.len()];
        for (digit, radix) in digits.iter_mut().zip(radixes).rev() {
            (*digit, number) = ((number % radix) as i64, number / radix);
        }
        digits
    };
    let is_step = |vector: &Vec<i64>| {
        let mut lengths: Vec<i64> = vector.iter().map(|x| x.abs()).filter(|&x| x > 0).collect();
        lengths.sort();
        match piece {
            "king" | "queen" => lengths.last() == Some(&1),
            "wazir" | "rook" => lengths == [1],
            "bishop" | "1,1" => lengths == [1, 1],
            "knight" => lengths == [1, 2],
            "camel" => lengths == [1, 3],
            "zebra" => lengths == [2, 3],
            "2,0" => lengths == [2],
            _ => unreachable!(),
        }
    };
    let vector = |at| digits(at, &vec![7; sides.len()]).iter().map(|x| x - 3).collect();
    let steps: Vec<_> = (0..7usize.pow(sides.len() as u32)).map(vector).filter(is_step).collect();
    let land = |from: usize, step: &[i64]| {
        let axes = digits(from, sides).into_iter().zip(step).zip(sides);
        let cell = axes.into_iter().try_fold(0, |cell, ((x, dx), &side)| {
            let x = if wraps { (x + dx).rem_euclid(side as i64) } else { x + dx };
            (0..side as i64).contains(&x).then(|| cell * side + x as usize)
        });
        cell.filter(|cell| !gaps.contains(cell))
    };
    let mut found = std::collections::BTreeSet::new();
    for from in (0..sides.iter().product()).filter(|cell| !gaps.contains(cell)) {
        for step in &steps {
            let mut reached = land(from, step);
            while let Some(to) = reached {
                found.insert((from.min(to) + 1, from.max(to) + 1));
                let slides = ["queen", "rook", "bishop"].contains(&piece);
                reached = land(to, step).filter(|&next| slides && next != from);
            }
        }
    }
    found.iter().map(|(from, to)| format!("{from}-{to}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_piece_on_boxes_and_tori_with_gaps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let dimensions = rng.usize(1..=4);
        let sides: Vec<_> =
            (0..dimensions).map(|_| rng.usize(1..=[9, 8, 5, 3][dimensions - 1])).collect();
        let cells: usize = sides.iter().product();
        let gaps: Vec<_> = (0..rng.usize(..cells.min(4))).map(|_| rng.usize(..cells)).collect();
        let wraps = rng.bool();
        for piece in "knight king queen rook bishop wazir camel zebra 1,1 2,0".split(' ') {
            let make = if wraps { Graph::torus } else { Graph::board };
            let mut graph = make(&sides, piece.parse().unwrap()).unwrap();
            for gap in gaps.iter().map(|gap| (gap + 1).to_string()) {
                graph = graph.without(graph.vertex(&gap).map(|_| gap)).unwrap();
            }
            let expected = moves_plainly(&sides, wraps, piece, &gaps);
            assert_eq!(edges(&graph), expected, "{piece} on {sides:?}, {wraps}, less {gaps:?}");
        }
    }
}

#[test]
fn leapers_jump_gaps_and_sliders_stop_at_them() {
    let pad = |piece: &str| edges(&Graph::layout("a b . c\n\nd", piece.parse().unwrap()).unwrap());
    assert_eq!(pad("rook"), "a-b a-d");
    assert_eq!(pad("0,2"), "b-c");
    assert_eq!(pad("camel"), "c-d");
    assert_eq!(edges(&Graph::keypad(Piece::KNIGHT)), "0-4 0-6 1-6 1-8 2-7 2-9 3-4 3-8 4-9 6-7");
    let bishop = Graph::keypad(Piece::BISHOP).without(["5"]).unwrap();
    assert_eq!(edges(&bishop), "0-7 0-9 2-4 2-6 4-8 6-8");
}

#[test]
fn squares_have_chess_names() {
    let label = |graph: &Graph, name| graph.vertex(name).map(|at| graph.label(at).into_owned());
    let board = named("board:8x8");
    assert_eq!(["a1", "H8", "e4"].map(|name| label(&board, name).unwrap()), ["57", "8", "37"]);
    assert_eq!(["i1", "a9", "a0", "0", "65", "01", ""].map(|name| board.vertex(name)), [None; 7]);
    let wide = named("torus:2x30").without(["a2"]).unwrap();
    assert_eq!([label(&wide, "ad1"), label(&wide, "a2")], [Some("60".into()), None]);
    assert_eq!([named("keypad").vertex("a2"), named("board:2x2x2").vertex("a1")], [None; 2]);
}

#[test]
fn the_usual_graphs() {
    for (argument, expected) in [
        ("path:1", ""),
        ("path:3", "0-1 1-2"),
        ("cycle:1", "0-0"),
        ("cycle:2", "0-1"),
        ("cycle:4", "0-1 0-3 1-2 2-3"),
        ("complete:3", "0-1 0-2 1-2"),
        ("hypercube:0", ""),
        ("hypercube:2", "0-1 0-2 1-3 2-3"),
    ] {
        assert_eq!(edges(&named(argument)), expected, "{argument}");
    }
    assert_eq!(edges(&named("cycle:5").without(["0, 2"]).unwrap()), "3-4");
    assert_eq!(named("Path:1e3").vertex_count(), 1000);
}

#[test]
fn what_cannot_be_built() {
    let failure = |source: Source| source.read().unwrap_err();
    for argument in ["board:0x8", "torus:3x", "board:-1x2", "board:2.5", "path:0", "cycle:x"] {
        assert_eq!(failure(Source::new(argument)).kind(), ErrorKind::Input, "{argument}");
    }
    for argument in ["board:1e9x1e9", "path:1e30", "complete:100000", "hypercube:64"] {
        assert_eq!(failure(Source::new(argument)).kind(), ErrorKind::Limit, "{argument}");
    }
    for argument in ["board:1000x1000", "torus:1000x1000", &format!("board:2{}", "x2".repeat(19))] {
        assert_eq!(failure(Source::new(argument).piece(Piece::QUEEN)).kind(), ErrorKind::Limit);
    }
    assert!(
        failure(Source::new("path:3").piece(Piece::KING)).to_string().contains("`Source::piece`")
    );
    assert!(failure(Source::new("keypad").without(["*"])).to_string().contains("\"*\""));
    assert!(failure(Source::new("path:1").without(["0"])).to_string().contains("no vertices"));
    assert!(Graph::layout("a b\nb", Piece::KING).unwrap_err().to_string().contains("line 2"));
    assert!("pawn".parse::<Piece>().is_err() && Graph::from_arcs(2, [(0, 2, 1)]).is_err());
}

/// The rim, the spokes and the star.
fn petersen() -> Graph {
    let edges = (0..5).flat_map(|i| [(i, (i + 1) % 5), (i, i + 5), (i + 5, (i + 2) % 5 + 5)]);
    Graph::from_arcs(10, edges.flat_map(|(a, b)| [(a, b, 1), (b, a, 1)])).unwrap()
}

/// Two rings of five, each under a pole, with a zigzag between them.
fn icosahedron() -> Graph {
    let edges = (0..10).flat_map(|i| [(i, (i + 1) % 10), (i, (i + 2) % 10), (i, 10 + i % 2)]);
    Graph::from_arcs(12, edges.flat_map(|(a, b)| [(a, b, 1), (b, a, 1)])).unwrap()
}

#[test]
fn walk_counts_in_the_oeis() {
    for (id, graph, from, to, step) in [
        ("A327692", named("keypad"), "all", "all", 1),
        ("A025599", named("board:8x8"), "a1", "all", 1),
        ("A025600", named("board:8x8"), "a1", "a1", 1),
        ("A025595", open("board:8x8", "king"), "a1", "all", 1),
        ("A025597", open("board:8x8", "king"), "a1", "h8", 1),
        ("A025603", open("board:8x8", "queen"), "a1", "all", 1),
        ("A025607", open("board:8x8", "rook"), "a1", "a1", 1),
        ("A086349", open("board:3x3", "king"), "all", "all", 1),
        ("A091000", petersen(), "0", "0", 1),
        ("A091001", petersen(), "0", "1", 1),
        ("A054879", named("hypercube:3"), "0", "0", 2),
        ("A054884", icosahedron(), "0", "0", 1),
        // 32 moves cannot get round this torus, so it stands for the plane.
        ("A254129", named("torus:65x65"), "1", "1", 2),
    ] {
        // A086349 starts with the walk that visits no square.
        let terms = terms(id).into_iter().skip((id == "A086349").into());
        for (moves, term) in (0..).step_by(step).zip(terms) {
            let count = graph.walks().from(from).to(to).moves(moves).count().unwrap();
            assert_eq!(count, term, "{id} at {moves} moves");
        }
    }
}

/// From the discussion of "Knights On A Keypad" (Programming Praxis, 2012), which calls the wazir a
/// pawn. Its count for the queen lacks the moves 1-9 and 3-7; this one has them.
#[test]
fn other_pieces_on_the_keypad() {
    for (piece, count) in [("wazir", 8942), ("queen", 25_793_740)] {
        let dialled = open("keypad", piece).walks().from("1").vertices(10).count();
        assert_eq!(dialled.unwrap(), count.into());
    }
}

#[test]
fn a_value_that_is_a_label_is_never_split() {
    let graph = Graph::layout("a b a,b all", Piece::WAZIR).unwrap();
    let starts = |values: &[&str]| {
        let walks = values.iter().fold(graph.walks(), |walks, value| walks.from(*value));
        let each = walks.moves(0).each(matwalk::Per::Start)?;
        Ok::<_, matwalk::Error>(each.into_iter().map(|start| start.0).collect::<Vec<_>>())
    };
    assert_eq!(starts(&["a,b", "all"]).unwrap(), ["a,b", "all"]);
    assert_eq!(starts(&["b, a", "b"]).unwrap(), ["b", "a"]);
    assert!(starts(&["a,c"]).unwrap_err().to_string().contains("\"c\""));
}
