//! Random problems, against a look at every word, array and tiling.

use crate::words::counts;
use fastrand::Rng;
use matwalk::{Method, Tilings, Words};
use std::collections::BTreeSet;

type Grid = Vec<Vec<u8>>;

fn random_grid(rng: &mut Rng, symbols: &[u8], height: usize, width: usize) -> Grid {
    let (height, width) = (rng.usize(1..=height), rng.usize(1..=width));
    let row = |_| (0..width).map(|_| *rng.choice(symbols).unwrap()).collect();
    (0..height).map(row).collect()
}

fn spelt(grid: &Grid) -> String {
    String::from_utf8(grid.join(&b'/')).unwrap()
}

fn mirrored(grid: &Grid) -> Grid {
    grid.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

/// How many strings of `length` letters pass the test.
fn count_strings(letters: &[u8], length: usize, passes: impl Fn(&[u8]) -> bool) -> u64 {
    let base = letters.len();
    let string = |number: usize| -> Vec<u8> {
        (0..length).map(|place| letters[number / base.pow(place as u32) % base]).collect()
    };
    (0..base.pow(length as u32)).filter(|&number| passes(&string(number))).count() as u64
}

fn holds(cells: &[u8], width: usize, pattern: &Grid) -> bool {
    let is_at = |top: usize, left: usize| {
        pattern.iter().enumerate().all(|(row, letters)| {
            let found = &cells[(top + row) * width + left..];
            letters.iter().zip(found).all(|(wanted, found)| *wanted == b'.' || wanted == found)
        })
    };
    let tops = (cells.len() / width.max(1) + 1).saturating_sub(pattern.len());
    let lefts = (width + 1).saturating_sub(pattern[0].len());
    (0..tops).any(|top| (0..lefts).any(|left| is_at(top, left)))
}

struct Patterns {
    avoid: Vec<Grid>,
    contain: Vec<Grid>,
}

impl Patterns {
    fn random(rng: &mut Rng, letters: &[u8], height: usize, width: usize) -> Self {
        let symbols = [letters, letters, b"."].concat();
        let is_symmetric = rng.bool();
        let mut list = |most: usize| {
            let count = rng.usize(0..=most);
            let list =
                Vec::from_iter((0..count).map(|_| random_grid(rng, &symbols, height, width)));
            let images = list.iter().filter(|_| is_symmetric).map(mirrored).collect();
            [list, images].concat()
        };
        Self { avoid: list(2), contain: list(1) }
    }

    fn on(&self, letters: &[u8]) -> Words {
        let words = Words::new(str::from_utf8(letters).unwrap());
        let words = self.avoid.iter().map(spelt).fold(words, Words::avoid);
        self.contain.iter().map(spelt).fold(words, Words::contain)
    }

    fn allow(&self, cells: &[u8], width: usize) -> bool {
        !self.avoid.iter().any(|pattern| holds(cells, width, pattern))
            && self.contain.iter().all(|pattern| holds(cells, width, pattern))
    }
}

/// A regular expression as a tree, which can be matched with no automaton.
enum Expression {
    Set(&'static str, &'static [u8]),
    Start,
    End,
    Then(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
    Repeat(Box<Self>, usize, Option<usize>),
}

impl Expression {
    fn random(rng: &mut Rng, depth: usize) -> Self {
        const SETS: [(&str, &[u8]); 5] =
            [("a", b"a"), ("b", b"b"), (".", b"abc"), ("[^a]", b"bc"), ("[ac-z]", b"ac")];
        let kind = if depth == 0 { rng.usize(0..12) } else { rng.usize(8..30) };
        let (least, more) = (rng.usize(0..3), rng.bool().then(|| rng.usize(0..3)));
        let mut part = || Box::new(Self::random(rng, depth - 1));
        match kind {
            0..10 => Self::Set(SETS[kind % 5].0, SETS[kind % 5].1),
            10 => Self::Start,
            11 => Self::End,
            12..18 => Self::Then(part(), part()),
            18..23 => Self::Or(part(), part()),
            _ => Self::Repeat(part(), least, more.map(|more| least + more)),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Set(text, _) => (*text).into(),
            Self::Start => "^".into(),
            Self::End => "$".into(),
            Self::Then(a, b) => a.text() + &b.text(),
            Self::Or(a, b) => format!("({}|{})", a.text(), b.text()),
            Self::Repeat(part, least, None) => format!("({}){{{least},}}", part.text()),
            Self::Repeat(part, least, Some(most)) => format!("({}){{{least},{most}}}", part.text()),
        }
    }

    /// Where a match can end, if it starts at one of `starts`. Both are sets of bits.
    fn ends(&self, word: &[u8], starts: u32) -> u32 {
        match self {
            Self::Set(_, letters) => {
                let places = (0..word.len()).filter(|&at| letters.contains(&word[at]));
                (starts & places.map(|at| 1 << at).sum::<u32>()) << 1
            }
            Self::Start => starts & 1,
            Self::End => starts & 1 << word.len(),
            Self::Then(a, b) => b.ends(word, a.ends(word, starts)),
            Self::Or(a, b) => a.ends(word, starts) | b.ends(word, starts),
            Self::Repeat(part, least, most) => {
                let after = std::iter::successors(Some(starts), |now| Some(part.ends(word, *now)));
                let counts = most.unwrap_or(least + word.len()) + 1;
                after.take(counts).skip(*least).fold(0, |all, ends| all | ends)
            }
        }
    }

    fn matches(&self, word: &[u8]) -> bool {
        self.ends(word, 1) >> word.len() == 1
    }
}

#[test]
fn words_with_patterns() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let (letters, last) = *rng.choice(&[(&b"01"[..], 9), (b"abc", 6), (b"ACGTU", 4)]).unwrap();
        let patterns = Patterns::random(&mut rng, letters, 1, 6);
        let count = |length| count_strings(letters, length, |word| patterns.allow(word, length));
        let words = patterns.on(letters);
        let expected = Vec::from_iter((0..=last).map(count));
        assert_eq!(counts(&words.graph().unwrap(), last), expected, "{words:?}");
    }
}

#[test]
fn words_with_expressions_and_patterns() {
    let mut rng = Rng::with_seed(2);
    for round in 0..200 {
        let expressions =
            Vec::from_iter((0..=round % 3 / 2).map(|_| Expression::random(&mut rng, 4)));
        let mut patterns = Patterns::random(&mut rng, b"abc", 1, 3);
        if round % 2 == 0 {
            patterns = Patterns { avoid: Vec::new(), contain: Vec::new() };
        }
        let passes = |word: &[u8]| {
            patterns.allow(word, word.len()) && expressions.iter().all(|one| one.matches(word))
        };
        let texts = expressions.iter().map(Expression::text);
        let words = texts.fold(patterns.on(b"abc"), Words::matching);
        let expected = Vec::from_iter((0..=5).map(|length| count_strings(b"abc", length, passes)));
        assert_eq!(counts(&words.graph().unwrap(), 5), expected, "{words:?}");
    }
}

#[test]
fn arrays_with_patterns() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..150 {
        let (letters, cells) = *rng.choice(&[(&b"01"[..], 12), (b"abc", 8)]).unwrap();
        let width = rng.usize(1..=cells / 3);
        let patterns = Patterns::random(&mut rng, letters, 3, 3);
        let count = |rows| count_strings(letters, rows * width, |all| patterns.allow(all, width));
        let (arrays, last) = (patterns.on(letters).width(width), cells / width);
        let expected = Vec::from_iter((0..=last).map(count));
        assert_eq!(counts(&arrays.graph().unwrap(), last), expected, "{arrays:?}");
        assert_eq!(counts(&arrays.transfer_matrix().unwrap(), last), expected, "{arrays:?}");
    }
}

/// Every set of cells that a tile can cover on a board, as bits.
fn placements(tiles: &[Grid], is_fixed: bool, height: i32, width: i32) -> BTreeSet<u64> {
    const TURNS: [[i32; 4]; 4] = [[1, 0, 0, 1], [0, 1, -1, 0], [-1, 0, 0, -1], [0, -1, 1, 0]];
    let flipped = TURNS.map(|[a, b, c, d]| [a, b, -c, -d]);
    let motions = if is_fixed { TURNS[..1].to_vec() } else { [TURNS, flipped].concat() };
    let mut placements = BTreeSet::new();
    for (tile, [a, b, c, d]) in
        tiles.iter().flat_map(|tile| motions.iter().map(move |m| (tile, *m)))
    {
        let cells = tile
            .iter()
            .zip(0..)
            .flat_map(|(row, y)| row.iter().zip(0..).map(move |(cell, x)| (*cell, y, x)));
        let cells = Vec::from_iter(cells.filter(|cell| cell.0 == b'#'));
        for (down, right) in (-3..height + 3).flat_map(|y| (-3..width + 3).map(move |x| (y, x))) {
            placements.extend(cells.iter().try_fold(0, |covered, (_, y, x)| {
                let (y, x) = (a * y + b * x + down, c * y + d * x + right);
                let is_inside = (0..height).contains(&y) && (0..width).contains(&x);
                is_inside.then(|| covered | 1u64 << (y * width + x))
            }));
        }
    }
    placements
}

/// The exact covers of the cells that are `free`, found from the last cell back.
fn covers(free: u64, placements: &BTreeSet<u64>) -> u64 {
    let Some(last) = free.checked_ilog2() else { return 1 };
    let fitting = placements.range(1 << last..).filter(|cells| *cells & !free == 0);
    fitting.map(|cells| covers(free & !cells, placements)).sum()
}

#[test]
fn tilings_with_drawn_tiles() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let mut tiles = vec![vec![vec![b'#'; rng.usize(1..=2)]]];
        tiles.extend((0..rng.usize(1..=2)).map(|_| random_grid(&mut rng, b"##.", 3, 3)));
        tiles.retain(|tile| tile.concat().contains(&b'#'));
        let (width, is_fixed) = (rng.i32(1..=4), rng.bool());
        let count = |rows: i32| {
            covers((1 << (rows * width)) - 1, &placements(&tiles, is_fixed, rows, width))
        };
        let list = Vec::from_iter(tiles.iter().map(spelt)).join(",");
        let tilings = Tilings::new(width as usize).tiles(list).fixed(is_fixed);
        let expected = Vec::from_iter((0..=12 / width).map(count));
        let last = expected.len() - 1;
        assert_eq!(counts(&tilings.graph().unwrap(), last), expected, "{tilings:?}");
        assert_eq!(counts(&tilings.transfer_matrix().unwrap(), last), expected, "{tilings:?}");
    }
}

#[test]
fn a_row_of_several_arcs_counts_as_one_move() {
    let arrays = Words::new("01").width(11).avoid("11,1/1");
    let (cells, rows) = (arrays.graph().unwrap(), arrays.transfer_matrix().unwrap());
    assert!(cells.arcs_per_move() > 1 && rows.arcs_per_move() == 1);
    let [by_cells, by_rows] = [&cells, &rows].map(|graph| {
        let walks = graph.walks().modulo(998_244_353);
        let formula = walks.clone().moves(1).step(2).formula().unwrap();
        (
            graph.walks().moves(11).count().unwrap(),
            walks.clone().moves_in(3..=9).count().unwrap(),
            walks.clone().moves(10u64.pow(18)).count().unwrap(),
            walks.clone().vertices_in(2..=12).step(3).method(Method::Dp).series().unwrap(),
            (formula.signature(), formula.initial().to_vec()),
        )
    });
    assert_eq!(by_cells, by_rows);
    assert!(cells.walks().closed().moves(2).count().is_err());
    assert!(cells.walks().moves(2).table().is_err());
}

#[test]
fn states_longer_than_a_word_work() {
    // A row holds no long bar, one in any of 71 places, or two.
    let bars = Tilings::new(140).tiles("1x70,1x1").fixed(true).graph().unwrap();
    let ways_in_a_row = 1 + 71 + 1;
    assert_eq!(counts(&bars, 2), [1, ways_in_a_row, ways_in_a_row * ways_in_a_row]);
    // Each row is constant, and no row of ones lies on another.
    let stripes = Words::new("01").width(150).avoid("01,10,1/1").graph().unwrap();
    assert_eq!(counts(&stripes, 6), [1, 2, 3, 5, 8, 13, 21]);
}

#[test]
fn entries_longer_than_a_word_work() {
    let arrays = Words::new("a-z").width(20);
    for graph in [arrays.graph(), arrays.transfer_matrix()] {
        let expected = num_bigint::BigInt::from(26).pow(60);
        assert_eq!(graph.unwrap().walks().moves(3).count().unwrap(), expected);
    }
}
