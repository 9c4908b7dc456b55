//! Small words, arrays and tilings against a search of them all, flat and wrapped.

use super::{fraction, tally};
use fastrand::Rng;
use matwalk::{Rational, Shape, Tilings, Words, Wrap};
use std::collections::BTreeSet;

const WRAPS: [Option<Wrap>; 4] = [None, Some(Wrap::Length), Some(Wrap::Width), Some(Wrap::Both)];

#[derive(Clone, Copy)]
struct Frame {
    rows: usize,
    width: usize,
    wrap: Option<Wrap>,
}

impl Frame {
    /// The cell that lies so far below and to the right of another.
    fn beyond(self, cell: usize, down: usize, right: usize) -> Option<usize> {
        let (row, column) = (cell / self.width + down, cell % self.width + right);
        let fits = (row < self.rows || matches!(self.wrap, Some(Wrap::Length | Wrap::Both)))
            && (column < self.width || matches!(self.wrap, Some(Wrap::Width | Wrap::Both)));
        fits.then_some(row % self.rows * self.width + column % self.width)
    }

    fn occurrences(self, pattern: &[Vec<&str>], cells: &[char]) -> usize {
        let takes = |class: &str, letter: char| {
            class == "." || class.contains(letter) != class.contains('^')
        };
        let occurs = |&corner: &usize| {
            let matches = |(down, row): (usize, &Vec<&str>)| {
                row.iter().enumerate().all(|(right, class)| {
                    self.beyond(corner, down, right).is_some_and(|cell| takes(class, cells[cell]))
                })
            };
            pattern.iter().enumerate().all(matches)
        };
        (0..cells.len()).filter(occurs).count()
    }
}

#[test]
fn words_and_arrays() {
    for seed in 0..160 {
        let rng = &mut Rng::with_seed(seed);
        let (is_array, wrap) = (seed % 8 > 1, WRAPS[seed as usize % 4]);
        let width = if is_array { rng.usize(1..=3) } else { 1 };
        let frame = Frame { rows: rng.usize(..=5 / width + usize::from(width == 3)), width, wrap };
        let mut pattern = || {
            let (height, length) =
                if is_array { (rng.usize(1..=2), rng.usize(1..=3)) } else { (rng.usize(1..=4), 1) };
            Vec::from_iter((0..height).map(|_| {
                Vec::from_iter(
                    (0..length)
                        .map(|_| rng.choice(["a", "b", "c", "a", ".", "[ab]", "[^a]"]).unwrap()),
                )
            }))
        };
        let [avoid, contain, by] = [pattern(), pattern(), pattern()];
        let typed = |pattern: &[Vec<&str>]| {
            Vec::from_iter(pattern.iter().map(|row| row.concat())).join(if is_array {
                "/"
            } else {
                ""
            })
        };
        let (must_contain, weight_of_b) =
            (rng.bool(), if seed % 3 == 0 { fraction(2, 3) } else { fraction(1, 1) });
        let words =
            Words::new("abc").avoid(typed(&avoid)).letter_weights(format!("b={weight_of_b}"));
        let words = if must_contain { words.contain(typed(&contain)) } else { words };
        let words =
            wrap.into_iter().fold(if is_array { words.width(width) } else { words }, Words::wrap);

        let size = (frame.rows * width) as u32;
        let spelt = |number: usize| {
            Vec::from_iter(
                (0..size).rev().map(|place| ['a', 'b', 'c'][number / 3usize.pow(place) % 3]),
            )
        };
        let is_kept = |cells: &Vec<char>| {
            frame.occurrences(&avoid, cells) == 0
                && (!must_contain || frame.occurrences(&contain, cells) > 0)
        };
        let all = Vec::from_iter((0..3usize.pow(size)).map(spelt).filter(is_kept));
        let weight = |cells: &[char]| {
            weight_of_b.pow(cells.iter().filter(|&&letter| letter == 'b').count() as i32)
        };
        let expected =
            tally(all.iter().map(|cells| (frame.occurrences(&by, cells), weight(cells))));

        let plain = words.graph().unwrap();
        assert_eq!(
            plain.walks().moves(frame.rows).rational_count().unwrap(),
            expected.iter().sum::<Rational>(),
            "seed {seed}"
        );
        let words = words.by(typed(&by));
        let marked = if rng.bool() { words.graph() } else { words.transfer_matrix() }.unwrap();
        assert_eq!(
            marked.walks().moves(frame.rows).distributions(Shape::Count).unwrap(),
            [expected],
            "seed {seed}"
        );
        let once = marked.walks().moves(frame.rows).exactly(1..=1);
        let listed =
            Vec::from_iter(once.list().unwrap().map(|walk| walk.to_string().replace('/', "")));
        assert_eq!(
            listed,
            Vec::from_iter(
                all.iter()
                    .filter(|cells| frame.occurrences(&by, cells) == 1)
                    .map(String::from_iter)
            ),
            "seed {seed}"
        );
        if seed % 3 > 0 && !listed.is_empty() {
            let rank = rng.usize(..listed.len());
            assert_eq!(
                once.at_rank(rank).unwrap().to_string().replace('/', ""),
                listed[rank],
                "seed {seed}"
            );
        }
    }
}

/// Each way to cover the rest of a frame, as places among the `laid` tiles.
fn covers(laid: &[(usize, BTreeSet<usize>)], free: &BTreeSet<usize>) -> Vec<Vec<usize>> {
    let Some(first) = free.first() else { return vec![Vec::new()] };
    let fitting = laid
        .iter()
        .enumerate()
        .filter(|(_, (_, cells))| cells.contains(first) && cells.is_subset(free));
    fitting
        .flat_map(|(place, (_, cells))| {
            covers(laid, &(free - cells)).into_iter().map(move |rest| [rest, vec![place]].concat())
        })
        .collect()
}

#[test]
fn tilings() {
    const TILES: [&str; 8] = ["#", "##", "#/#", "###", "#./##", ".#/##", "##/##", "#/#/#"];
    let mut found = 0;
    for seed in 0..160 {
        let rng = &mut Rng::with_seed(seed);
        let frame = Frame {
            rows: rng.usize(..=3),
            width: rng.usize(1..=3),
            wrap: WRAPS[seed as usize % 4],
        };
        let mut tiles = TILES;
        rng.shuffle(&mut tiles);
        let (tiles, mut laid) = (&tiles[..4], Vec::new());
        for (tile, drawing) in tiles.iter().enumerate() {
            let places = Vec::from_iter(drawing.split('/').enumerate().flat_map(|(down, row)| {
                row.match_indices('#').map(move |(right, _)| (down, right))
            }));
            for corner in 0..frame.rows * frame.width {
                let cells = BTreeSet::from_iter(
                    places.iter().filter_map(|&(down, right)| frame.beyond(corner, down, right)),
                );
                laid.extend((cells.len() == places.len()).then_some((tile, cells)));
            }
        }
        let all = covers(&laid, &(0..frame.rows * frame.width).collect());
        let uses = |cover: &[usize], tile: usize| {
            cover.iter().filter(|&&place| laid[place].0 == tile).count()
        };
        let strip = |list: String| {
            frame
                .wrap
                .into_iter()
                .fold(Tilings::new(frame.width).fixed(true).tiles(list), Tilings::wrap)
        };

        let weighted = strip(format!("3/2*{}", tiles.join(","))).by(tiles[1]).graph().unwrap();
        let expected = tally(
            all.iter().map(|cover| (uses(cover, 1), fraction(3, 2).pow(uses(cover, 0) as i32))),
        );
        assert_eq!(
            weighted.walks().moves(frame.rows).distributions(Shape::Count).unwrap(),
            [expected],
            "seed {seed}"
        );

        let plain = strip(tiles.join(",")).graph().unwrap();
        let parts = |owners: Vec<u32>| {
            BTreeSet::from_iter(owners.iter().map(|tile| {
                BTreeSet::from_iter((0..owners.len()).filter(|&cell| owners[cell] == *tile))
            }))
        };
        let mut listed = Vec::from_iter(
            plain
                .walks()
                .moves(frame.rows)
                .list()
                .unwrap()
                .map(|walk| parts(walk.rows().unwrap().concat())),
        );
        let mut expected =
            Vec::from_iter(all.iter().map(|cover| {
                BTreeSet::from_iter(cover.iter().map(|&place| laid[place].1.clone()))
            }));
        listed.sort();
        expected.sort();
        assert_eq!(listed, expected, "seed {seed}");
        assert_eq!(
            plain.walks().moves(frame.rows).count().unwrap(),
            all.len().into(),
            "seed {seed}"
        );
        found += all.len();
    }
    assert!(found > 1000, "only {found} tilings were compared");
}
