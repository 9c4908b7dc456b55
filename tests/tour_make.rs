//! Making and checking tours, against a checker that knows only the written grid.

use matwalk::tour::{self, Generator, Maker};
use matwalk::{ErrorKind, Format};

const GENERATORS: [Generator; 4] =
    [Generator::Divide, Generator::Braid, Generator::Cover, Generator::Warnsdorff];

/// Schwenk's theorem, and its counterpart for paths.
fn has_tour(rows: usize, columns: usize, open: bool) -> bool {
    let (m, n) = (rows.min(columns), rows.max(columns));
    if open {
        !(m == 1 && n > 1 || m == 2 || [(3, 3), (3, 5), (3, 6), (4, 4)].contains(&(m, n)))
    } else {
        !(m * n % 2 == 1 || [1, 2, 4].contains(&m) || m == 3 && [4, 6, 8].contains(&n))
    }
}

fn written(maker: &Maker, format: Format) -> String {
    let mut text = Vec::new();
    maker
        .build()
        .unwrap_or_else(|error| panic!("{maker:?}: {error}"))
        .write(format, &mut text)
        .unwrap();
    String::from_utf8(text).unwrap()
}

fn assert_tour(maker: &Maker, rows: usize, columns: usize, open: bool) {
    let text = written(maker, Format::Plain);
    assert_eq!(text.lines().count(), rows);
    let mut visits = Vec::new();
    for (row, line) in text.lines().enumerate() {
        assert_eq!(line.split(' ').count(), columns);
        visits.extend(
            line.split(' ').zip(0..).map(|(visit, column)| (visit.parse().unwrap(), row, column)),
        );
    }
    visits.sort_unstable();
    assert!(visits.iter().map(|visit| visit.0).eq(1..=rows * columns), "{maker:?}");
    type Visit = (usize, usize, usize);
    let is_move = |a: Visit, b: Visit| a.1.abs_diff(b.1) * a.2.abs_diff(b.2) == 2;
    assert!(visits.windows(2).all(|pair| is_move(pair[0], pair[1])), "{maker:?}");
    assert_eq!(is_move(visits[0], visits[visits.len() - 1]), !open, "{maker:?}");
}

/// Closed and open, there is a tour exactly if the rules say so.
fn assert_board(rows: usize, columns: usize, settings: impl Fn(Maker) -> Maker) {
    for open in [false, true] {
        let maker =
            settings(tour::make(rows, columns).open(open).seed((rows * 100 + columns) as u64));
        if has_tour(rows, columns, open) {
            assert_tour(&maker, rows, columns, open);
        } else {
            assert_eq!(maker.build().unwrap_err().kind(), ErrorKind::NoSolution, "{maker:?}");
        }
    }
}

#[test]
fn every_generator_tours_every_board_up_to_24x24() {
    for (rows, columns) in (1..=24).flat_map(|rows| (1..=24).map(move |columns| (rows, columns))) {
        for generator in GENERATORS {
            assert_board(rows, columns, |maker| maker.generator(generator));
            assert_board(rows, columns, |maker| maker.generator(generator).obfuscate(true));
        }
    }
}

/// Halves are at most 19 long, so these boards hold every kind of block with every set of ports.
#[test]
fn every_block_of_a_divided_board_exists() {
    for rows in 3..=44 {
        (rows.max(25)..=if rows < 6 { 80 } else { 44 })
            .for_each(|columns| assert_board(rows, columns, |maker| maker));
    }
}

#[test]
fn long_and_large_boards_are_toured() {
    for (rows, columns) in [
        (3, 5000),
        (5001, 3),
        (4, 5001),
        (5, 5000),
        (5, 3001),
        (6, 3001),
        (7, 2002),
        (131, 197),
        (200, 150),
    ] {
        for generator in GENERATORS {
            assert_board(rows, columns, |maker| maker.generator(generator));
            assert_board(rows, columns, |maker| maker.generator(generator).obfuscate(true));
        }
    }
}

#[test]
fn a_seed_gives_one_tour_on_any_number_of_threads() {
    for generator in GENERATORS {
        let maker = tour::make(200, 210).generator(generator).obfuscate(true);
        let on = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| written(&maker.clone().seed(seed), Format::Plain))
        };
        assert!(on(1, 7) == on(3, 7));
        assert!(on(1, 7) != on(1, 8));
    }
}

/// Parberry, "Tourneys and the Fast Generation and Obfuscation of Closed Knight's Tours".
#[test]
fn obfuscation_gives_the_published_shares_whatever_the_generator() {
    const TURNS: [f64; 8] = [0.157, 0.145, 0.136, 0.139, 0.0, 0.142, 0.137, 0.145];
    const TOURS: u64 = 100;
    let worst_gap = |maker: Maker| {
        let shares: Vec<_> =
            (0..TOURS).map(|seed| maker.clone().seed(seed).build().unwrap().shares()).collect();
        let gaps = (0..8).flat_map(|at| {
            let moves: f64 = shares.iter().map(|shares| shares.moves()[at]).sum();
            let turns: f64 = shares.iter().map(|shares| shares.turns()[at]).sum();
            [moves / TOURS as f64 - 0.125, turns / TOURS as f64 - TURNS[at]]
        });
        gaps.map(f64::abs).fold(0.0, f64::max)
    };
    for generator in GENERATORS {
        let maker = tour::make(50, 50).generator(generator);
        let (plain, obfuscated) = (worst_gap(maker.clone()), worst_gap(maker.obfuscate(true)));
        assert!(plain > 0.01 && obfuscated < 0.005, "{generator}: {plain} {obfuscated}");
    }
}

#[test]
fn shares_count_each_move_and_turn_once() {
    // Its moves are 7 4 1 7 4 1 6 3 0 5 3, numbered anticlockwise from two right and one up.
    let shares = tour::check(&b"1 4 7 10\n12 9 2 5\n3 6 11 8"[..]).unwrap().shares();
    let cells = [
        (0, 0),
        (1, 2),
        (2, 0),
        (0, 1),
        (1, 3),
        (2, 1),
        (0, 2),
        (2, 3),
        (1, 1),
        (0, 3),
        (2, 2),
        (1, 0),
    ];
    assert!(tour::check(&b"1 4 7 10\n12 9 2 5\n3 6 11 8"[..]).unwrap().cells().eq(cells));
    assert_eq!(shares.moves(), [1, 2, 0, 2, 2, 1, 1, 2].map(|count| f64::from(count) / 11.0));
    assert_eq!(shares.turns(), [0, 0, 0, 0, 0, 8, 2, 0].map(|count| f64::from(count) / 10.0));
}

#[test]
fn what_is_written_is_read_back() {
    for (maker, closed) in [(tour::make(10, 3), true), (tour::make(5, 7).open(true), false)] {
        for format in [Format::Text, Format::Plain, Format::Json] {
            let read = tour::check(written(&maker, format).as_bytes()).unwrap();
            assert!(read.cells().eq(maker.build().unwrap().cells()));
            assert_eq!(
                (read.is_closed(), read.shares()),
                (closed, maker.build().unwrap().shares())
            );
        }
    }
}

#[test]
fn grids_are_read_as_people_write_them() {
    for grid in [
        "\u{feff}1,4,7,10\r\n12,9,2,5\r\n\r\n3,6,11,8\r\n",
        "0\t3\t6\t9\n11\t8\t1\t4\n2\t5\t10\t7",
        "[[1, 4, 7,\n 10], [12, 9, 2, 5],\n [3, 6, 11, 8]]",
        "| 1 | 4 | 7 | 10 |\n| 12 | 9 | 2 | 5 |\n| 3 | 6 | 11 | 8 |",
        "1;4;7;10\n12;9;2;5\n3;6;11;8",
        "[1 4 7 10; 12 9 2 5; 3 6 11 8]",
    ] {
        let tour = tour::check(grid.as_bytes()).unwrap();
        assert_eq!((tour.rows(), tour.columns()), (3, 4), "{grid}");
    }
}

#[test]
fn the_first_fault_is_named() {
    use ErrorKind::{Input, NoSolution};
    for (grid, kind, words) in [
        (
            "1 4 7 10\n12 9 2 6\n3 5 11 8",
            NoSolution,
            "from 4 (row 1, column 2) to 5 (row 3, column 2)",
        ),
        ("1 4 7 10\n12 9 2 5\n3 6 4 8", NoSolution, "4 is there twice"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 99", NoSolution, "no cell has the number 8"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 0", NoSolution, "no cell has the number 8"),
        ("1 4 7 10\n12 9 2 5\n-3 6 11 8", NoSolution, "no cell has the number 3"),
        ("1 4 7 10\n12 9 2\n3 6 11 8", Input, "line 2: this row has 3"),
        ("1 4 7 10\n\n12 x 2 5", Input, "line 3: \"x\""),
        (" \n", Input, "empty"),
    ] {
        let error = tour::check(grid.as_bytes()).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn impossible_sizes_are_refused() {
    assert_eq!(tour::make(0, 8).build().unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(tour::make(usize::MAX, 8).build().unwrap_err().kind(), ErrorKind::Limit);
}
