//! Words, arrays and tilings: beside their transfer matrices from a file, beside plain dynamic
//! programs, and in memory.
//!
//! `cargo bench --bench words -- NAME` runs only the cases whose names hold NAME.

use matwalk::num_bigint::{BigInt, BigUint};
use matwalk::{Format, Graph, Options, Result, Source, Tilings, Words};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::{env, fs, time::Instant};

const ROUNDS: usize = 5;
const PRIME: u64 = 998_244_353;

/// The medians of the seconds that each of two takes, and of their ratio. Their answers must agree.
fn race(ours: impl Fn() -> BigInt, theirs: impl Fn() -> BigInt) -> [f64; 3] {
    let timed = |work: &dyn Fn() -> BigInt| {
        let began = Instant::now();
        (work(), began.elapsed().as_secs_f64())
    };
    let rounds = [(); ROUNDS].map(|()| {
        let (ours, theirs) = (timed(&ours), timed(&theirs));
        assert_eq!(ours.0, theirs.0);
        [ours.1, theirs.1, ours.1 / theirs.1]
    });
    [0, 1, 2].map(|figure| {
        let mut figures = rounds.map(|round| round[figure]);
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    })
}

/// Merges the vertices that have the same future, by Moore's refinement. Gives the ends too.
fn minimal(graph: &Graph) -> (Graph, Vec<usize>) {
    let arcs = Vec::from_iter(graph.arcs().map(|(from, to, ways)| (from, to, ways.to_integer())));
    let ends = Vec::from_iter(graph.ends().expect("it has its own ends").map(|(end, _)| end));
    let mut class = vec![0; graph.vertex_count()];
    ends.iter().for_each(|&end| class[end] = 1);
    let mut count = 0;
    loop {
        let mut rows = vec![BTreeMap::<usize, BigInt>::new(); class.len()];
        for (from, to, ways) in &arcs {
            *rows[*from].entry(class[*to]).or_default() += ways;
        }
        let mut names = FxHashMap::default();
        let name = |key| {
            let fresh = names.len();
            *names.entry(key).or_insert(fresh)
        };
        let finer: Vec<usize> = class.iter().copied().zip(rows).map(name).collect();
        if finer == class {
            let rows = names.into_iter().map(|((_, row), from)| (from, row));
            let arcs =
                rows.flat_map(|(from, row)| row.into_iter().map(move |(to, n)| (from, to, n)));
            let ends = ends.iter().map(|&end| class[end]).collect();
            return (Graph::from_arcs(count.max(1), arcs).unwrap(), ends);
        }
        (class, count) = (finer, names.len());
    }
}

/// Building and counting, beside reading the minimal transfer matrix and counting.
fn beside_a_file(build: impl Fn() -> Result<Graph>, rows: Graph, length: u64, options: Options) {
    let (matrix, ends) = minimal(&rows);
    let file = tempfile::Builder::new().suffix(".mtx").tempfile().unwrap();
    let mut text = Vec::new();
    matrix.write(Format::Mtx, &mut text).unwrap();
    fs::write(&file, text).unwrap();
    let ends = Vec::from_iter(ends.iter().map(|end| (end + 1).to_string())).join(",");
    let [built, read, _] = race(
        || build().unwrap().walks().options(options.clone()).moves(length).count().unwrap(),
        || {
            let graph = Source::file(&file).read().unwrap().into_graph();
            let walks = graph.walks().from("1").to(&ends).options(options.clone());
            walks.moves(length).count().unwrap()
        },
    );
    let (rows, allowed) = (matrix.vertex_count(), 1.5 * read + 0.05);
    println!("built {built:.3} s, from a file of {rows} rows {read:.3} s, allowed {allowed:.3} s");
}

fn words_beside_a_file(words: Words, length: u64, options: Options) {
    beside_a_file(|| words.graph(), words.transfer_matrix().unwrap(), length, options);
}

fn tilings_beside_a_file(tilings: Tilings, length: u64, options: Options) {
    beside_a_file(|| tilings.graph(), tilings.transfer_matrix().unwrap(), length, options);
}

/// The textbook's broken profile: a count for each live profile, stepped one cell at a time.
fn plain_program(
    (width, length): (usize, usize),
    moves: impl Fn(usize, usize) -> [Option<usize>; 2],
    is_end: impl Fn(usize) -> bool,
) -> BigInt {
    let (mut now, mut next) = (vec![BigUint::ZERO; 1 << width], vec![BigUint::ZERO; 1 << width]);
    let (mut live, mut next_live) = (vec![0], Vec::new());
    now[0] = 1u8.into();
    for column in (0..width).cycle().take(width * length) {
        for profile in live.drain(..) {
            let count = std::mem::take(&mut now[profile]);
            for after in moves(profile, column).into_iter().flatten() {
                if next[after] == BigUint::ZERO {
                    next_live.push(after);
                }
                next[after] += &count;
            }
        }
        std::mem::swap(&mut now, &mut next);
        std::mem::swap(&mut live, &mut next_live);
    }
    let ends = live.into_iter().filter(|&profile| is_end(profile));
    ends.map(|profile| &now[profile]).sum::<BigUint>().into()
}

fn beside_a_plain_program(build: impl Fn() -> Result<Graph>, plain: impl Fn() -> BigInt) {
    let [ours, plain, ratio] = race(|| build().unwrap().walks().moves(300).count().unwrap(), plain);
    println!("matwalk {ours:.2} s, plain {plain:.2} s: {:.1} times as fast", 1.0 / ratio);
}

fn dominoes() {
    let moves = |covered: usize, column: usize| {
        let (here, right) = (1 << column, 2 << column);
        let lies = covered & (here | right) == 0 && column < 15;
        [Some(covered ^ here), lies.then_some(covered | right)]
    };
    let plain = || plain_program((16, 300), moves, |covered| covered == 0);
    beside_a_plain_program(|| Tilings::new(16).tiles("domino").graph(), plain);
}

fn hard_squares(width: usize) -> Words {
    Words::new("01").width(width).avoid("11,1/1")
}

fn arrays() {
    let moves = |ones: usize, column: usize| {
        let (above, left) = (1 << column, 1 << column >> 1);
        [Some(ones & !above), (ones & (above | left) == 0).then_some(ones | above)]
    };
    let plain = || plain_program((20, 300), moves, |_| true);
    beside_a_plain_program(|| hard_squares(20).graph(), plain);
}

fn dna(count: usize, letters: usize) -> Words {
    let mut rng = fastrand::Rng::with_seed(1);
    let word = |_| (0..letters).map(|_| rng.choice(['A', 'C', 'G', 'T']).unwrap()).collect();
    Words::new("ACGT").avoid(Vec::<String>::from_iter((0..count).map(word)).join(","))
}

fn dictionary() {
    let began = Instant::now();
    let digits = dna(10_000, 12).graph().unwrap().walks().moves(1000).digits().unwrap().len();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown");
    println!("{digits} digits in {:.2?}, peak memory {}", began.elapsed(), peak.trim());
}

fn main() {
    const FAR: u64 = 10u64.pow(18);
    fn modular() -> Options {
        Options::new().modulo(PRIME)
    }
    // The peak memory is that of the process, so its case goes first.
    let cases: [(&str, fn()); 10] = [
        ("memory: 10,000 words of 12 letters, 1,000 long", dictionary),
        ("file: dominoes 8 by 10^5", || {
            tilings_beside_a_file(Tilings::new(8).tiles("domino"), 100_000, Options::new());
        }),
        ("file: dominoes 14 by 10^18, modular", || {
            tilings_beside_a_file(Tilings::new(14).tiles("domino"), FAR, modular());
        }),
        ("file: tetrominoes 5 by 1,000", || {
            tilings_beside_a_file(Tilings::new(5).tiles("I4,L4,O4,S4,T4"), 1000, Options::new());
        }),
        ("file: arrays 14 by 300", || words_beside_a_file(hard_squares(14), 300, Options::new())),
        ("file: arrays 14 by 10^18, modular", || {
            words_beside_a_file(hard_squares(14), FAR, modular())
        }),
        ("file: 1,000 words of 8 letters, 1,000 long", || {
            words_beside_a_file(dna(1000, 8), 1000, Options::new());
        }),
        ("file: an expression, 10^4 long", || {
            let words = Words::new("abc").matching(".*a.{8}b.*");
            words_beside_a_file(words, 10_000, Options::new());
        }),
        ("plain: dominoes 16 by 300", dominoes),
        ("plain: arrays 20 by 300", arrays),
    ];
    let wanted = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, run) in cases {
        if wanted.as_ref().is_none_or(|wanted| name.contains(wanted)) {
            print!("{name}: ");
            run();
        }
    }
}
