//! How long a cancellation can take, on a long call of each kind.
//!
//! `cargo bench --bench cancellation -- [WORD ..]` runs the calls whose titles hold one of the words,
//! or else all. A call can be cancelled only when it reports its progress, so the figure is its longest
//! silence. A call that is still running after some seconds is cancelled, and its return counts too.

#[path = "support/graphs.rs"]
mod graphs;

use fastrand::Rng;
use graphs::{filled, scattered};
use matwalk::formula::{self, Recurrence};
use matwalk::num_bigint::BigInt;
use matwalk::slide::Solver;
use matwalk::{ErrorKind, Format, Graph, Method, Options, Per, Result, Source, Walks};
use matwalk::{InputFormat, Tilings, Words, parse_integer, tour};
use std::fmt::Write;
use std::io::sink;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const CANCEL_AFTER: Duration = Duration::from_secs(3);
const FAR: u64 = 1_000_000_000_000_000_000;
const PRIME: u64 = 1_000_000_007;
const MILLION: usize = 1_000_000;

/// The reports that one call has made so far.
struct Reports {
    began: Instant,
    last: Instant,
    last_stage: String,
    longest_silence: Duration,
    stage_before_it: String,
}

impl Reports {
    fn from_now() -> Self {
        Self {
            began: Instant::now(),
            last: Instant::now(),
            last_stage: "the start".into(),
            longest_silence: Duration::ZERO,
            stage_before_it: String::new(),
        }
    }

    fn note(&mut self, stage: &str) {
        let silence = self.last.elapsed();
        if silence > self.longest_silence {
            self.longest_silence = silence;
            self.stage_before_it.clone_from(&self.last_stage);
        }
        self.last = Instant::now();
        stage.clone_into(&mut self.last_stage);
    }
}

struct Bench {
    words: Vec<String>,
    silences: Vec<Duration>,
}

impl Bench {
    /// Only `call` is timed. Its input and its result are made and dropped off the clock.
    fn prepared<I, T>(
        &mut self,
        title: &str,
        input: impl FnOnce(Options) -> I,
        call: impl FnOnce(&I) -> Result<T>,
    ) {
        if !self.words.is_empty() && !self.words.iter().any(|word| title.contains(word)) {
            return;
        }
        let reports = Arc::new(Mutex::new(Reports::from_now()));
        let shared = Arc::clone(&reports);
        let input = input(Options::new().on_progress(move |stage, _| {
            let mut reports = shared.lock().unwrap();
            reports.note(stage);
            let is_over = reports.began.elapsed() > CANCEL_AFTER;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }));
        *reports.lock().unwrap() = Reports::from_now();
        let outcome = call(&input);
        let mut reports = reports.lock().unwrap();
        reports.note("");
        if let Err(error) = &outcome {
            assert_eq!(error.kind(), ErrorKind::Cancelled, "{title}: {error}");
        }
        let Reports { began, longest_silence, stage_before_it, .. } = &*reports;
        let (seconds, silence) = (began.elapsed().as_secs_f64(), longest_silence.as_secs_f64());
        println!("{seconds:7.2} {silence:7.3}  {title} (after {stage_before_it})");
        self.silences.push(*longest_silence);
    }

    fn time<I, T>(
        &mut self,
        title: &str,
        input: impl FnOnce() -> I,
        call: impl FnOnce(&I, Options) -> Result<T>,
    ) {
        self.prepared(
            title,
            |options| (input(), options),
            |(input, options)| call(input, options.clone()),
        );
    }

    fn walks<T>(
        &mut self,
        title: &str,
        graph: impl FnOnce() -> Graph,
        call: impl FnOnce(Walks<'_>) -> Result<T>,
    ) {
        self.time(title, graph, |graph, options| call(graph.walks().options(options)));
    }
}

fn named(name: &str) -> Graph {
    Source::new(name).read().expect("the name is known").into_graph()
}

fn of_arcs(size: usize, arcs: impl IntoIterator<Item = (usize, usize, i64)>) -> Graph {
    Graph::from_arcs(size, arcs).expect("the arcs are in range")
}

fn sparse(size: usize, degree: usize) -> Graph {
    of_arcs(size, scattered(size, degree, 1))
}

fn dense(size: usize) -> Graph {
    of_arcs(size, filled(size, -9..10, 1))
}

/// One arc from each vertex, to a vertex drawn at random.
fn map(size: usize, weights: &[i64]) -> Graph {
    let mut rng = Rng::with_seed(1);
    of_arcs(size, (0..size).map(|at| (at, rng.usize(..size), weights[at % weights.len()])))
}

fn permutation(size: usize) -> Graph {
    let mut images = Vec::from_iter(0..size);
    Rng::with_seed(1).shuffle(&mut images);
    of_arcs(size, images.into_iter().enumerate().map(|(at, image)| (at, image, 1)))
}

fn acyclic(size: usize) -> Graph {
    of_arcs(size, scattered(size, 6, 1).into_iter().filter(|arc| arc.0 < arc.1))
}

fn undirected(size: usize) -> Graph {
    let edges = scattered(size, 3, 1).into_iter();
    of_arcs(size, edges.flat_map(|(from, to, _)| [(from, to, 1), (to, from, 1)]))
}

fn count(walks: Walks<'_>) -> Result<()> {
    walks.write_count(Format::Plain, sink())
}

fn table(walks: Walks<'_>) -> Result<()> {
    walks.write_table(Format::Plain, sink())
}

fn ends(walks: Walks<'_>) -> Result<()> {
    walks.write_each(Per::End, Format::Plain, sink())
}

fn verified(walks: Walks<'_>) -> Walks<'_> {
    walks.configure(|options| options.verify(true))
}

fn long_numbers(bench: &mut Bench) {
    let (keypad, board) = (|| named("keypad"), || named("board:8x8"));
    bench.walks("keypad, 3e8 moves", keypad, |w| count(w.from("1").moves(300_000_000)));
    bench.walks("keypad, as an integer", keypad, |w| w.from("7").moves(300_000_000).count());
    bench.walks("board count", board, |w| count(w.from("a1").moves(30_000_000)));
    bench.walks("board table", board, |w| table(w.moves(1_000_000)));
    bench.walks("board series", board, |w| w.moves_in(0..=90_000).series());
    bench.walks("exact squaring", keypad, |w| table(w.moves(20_000_000).method(Method::Squaring)));
    bench.walks("exact dense table", || dense(400), |w| w.moves(200).table());
    bench.walks("exact long recurrence", || sparse(600, 4), |w| count(w.moves(100_000)));
    bench.walks("exact stepping", || named("board:200x200"), |w| count(w.moves(3000)));
    let chain = || sparse(12, 5).random_walk().unwrap();
    bench.walks("fractions", chain, |w| table(w.moves(1_000_000)));
    let summed = |w: Walks<'_>| count(w.from("0").to("1").moves_in(0..=5_000_000));
    bench.walks("fractions in a sum", chain, summed);
    bench.walks("summary", || sparse(300, 4), |w| count(w.moves(FAR).summary(true)));
    bench.walks("closed forms of a table", || dense(40), |w| w.table_formula());
    bench.time("inverse", || dense(500), |graph, options| graph.inverse(&options));
    bench.walks("digits", || sparse(400, 4), |w| w.moves(FAR).approximate_table(30));
    bench.walks("digits, many", || dense(6), |w| w.moves(FAR).approximate_count(100_000));
    bench.walks("verified count", board, |w| count(verified(w.from("a1").moves(30_000_000))));
}

fn residues(bench: &mut Bench) {
    for (modulus, size) in [("2", 4000), ("998244353", 1800), ("1e9", 1200), ("2^521-1", 200)] {
        let far = |w: Walks<'_>| table(w.moves(FAR).modulo(parse_integer(modulus)?));
        bench.walks(&format!("table modulo {modulus}"), || dense(size), far);
    }
    let squaring = |w: Walks<'_>| table(w.moves(FAR).modulo(PRIME).method(Method::Squaring));
    bench.walks("squaring modulo a prime", || dense(2000), squaring);
    bench.walks("far count", || sparse(20_000, 4), |w| count(w.moves(FAR).modulo(PRIME)));
    bench.walks("far trace", || sparse(1500, 4), |w| count(w.closed().moves(FAR).modulo(PRIME)));
    let long = |w: Walks<'_>| table(w.moves(parse_integer("1e300000")?).modulo(PRIME));
    bench.walks("long exponent", || dense(30), long);
    let checked = |w: Walks<'_>| count(verified(w.moves(FAR).modulo(PRIME)));
    bench.walks("verified far count", || sparse(4000, 4), checked);
}

fn large_graphs(bench: &mut Bench) {
    let large = || sparse(2 * MILLION, 5);
    bench.walks("large map", || map(4 * MILLION, &[1]), |w| ends(w.moves(FAR)));
    bench.walks("large signed map", || map(MILLION, &[1, -1]), |w| ends(w.moves(FAR)));
    bench.walks("large permutation", || permutation(4 * MILLION), |w| count(w.closed().moves(FAR)));
    bench.walks("large path", || named("path:4000000"), |w| count(w.from("0").moves(20_000)));
    bench.walks("large acyclic", || acyclic(2 * MILLION), |w| count(w.moves_in(0..=FAR)));
    bench.walks("large stepping", large, |w| ends(w.moves(40)));
    bench.walks("large labelled list", large, |w| w.moves(2).each(Per::Start));
    bench.walks("large reduction", large, |w| count(w.from("0").moves(5000).modulo(PRIME)));
    bench.walks("large triangles", || undirected(2 * MILLION), |w| count(w.closed().moves(3)));
    bench.walks("large trace", || undirected(MILLION), |w| count(w.closed().moves(5)));
    let square = |w: Walks<'_>| w.moves(2).nonzero(true).write_table(Format::Mtx, sink());
    bench.walks("large square", || sparse(MILLION, 4), square);
    bench.walks("large board", || named("board:1000x1000"), |w| count(w.moves(FAR).modulo(7)));
    bench.walks("large and verified", || sparse(MILLION, 5), |w| count(verified(w.moves(12))));
    bench.walks(
        "large self-avoiding",
        || sparse(MILLION / 2, 5),
        |w| count(w.self_avoiding().moves(4)),
    );
}

/// Random numbers under the bound.
fn numbers(count: usize, bound: u64) -> Vec<BigInt> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| rng.u64(1..bound).into()).collect()
}

fn recurrence(order: usize, bound: u64) -> Recurrence {
    Recurrence::new(numbers(order, bound), numbers(order, 9)).expect("there are enough terms")
}

fn formulas(bench: &mut Bench) {
    let written = |w: Walks<'_>| w.from("0").formula()?.write(Format::Text, sink());
    bench.walks("formula of a random graph", || sparse(1000, 3), written);
    bench.walks("formula of a path", || named("path:3000"), written);
    bench.walks("formula of a cycle", || named("cycle:5000"), |w| written(w.to("0")));
    let solved = |recurrence: &Recurrence| recurrence.formula()?.write(Format::Text, sink());
    bench.prepared("formula of a recurrence", |o| recurrence(3000, 3).options(o), solved);
    let long = |options: Options| recurrence(MILLION, PRIME).options(options.modulo(PRIME));
    bench.prepared("term of a long recurrence", long, |recurrence| recurrence.term(FAR));
    let terms = |order: usize, options: Options| {
        let terms = recurrence(order, 5).options(options).series(0..=2 * order + 9).unwrap();
        Vec::from_iter(terms.iter().map(|term| term.to_integer()))
    };
    let residues = || terms(MILLION / 2, Options::new().modulo(PRIME));
    bench
        .time("guess modulo a prime", residues, |terms, o| formula::guess(terms, &o.modulo(PRIME)));
    bench.time("guess", || terms(3000, Options::new()), |terms, o| formula::guess(terms, &o));
    let characteristic = |graph: &Graph, options| {
        formula::characteristic_polynomial(graph, &options)?.write(Format::Text, sink())
    };
    bench.time("characteristic polynomial", || dense(400), characteristic);
    bench.time("characteristic polynomial of a board", || named("board:30x30"), characteristic);
    bench.time("minimal polynomial", || sparse(2000, 3), |g, o| formula::minimal_polynomial(g, &o));
}

/// Ten million lines, each made from two numbers up to a million.
fn lines(heading: &str, line: impl Fn(&mut String, usize, usize) -> std::fmt::Result) -> String {
    let (mut rng, mut text) = (Rng::with_seed(1), heading.to_owned());
    for _ in 0..10 * MILLION {
        line(&mut text, rng.usize(1..=MILLION), rng.usize(1..=MILLION)).unwrap();
    }
    text
}

fn building(bench: &mut Bench) {
    let saved = |text: String| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        file
    };
    let read = |file: &tempfile::NamedTempFile, o| Source::file(file.path()).options(o).read();
    bench.time("reading edges", || saved(lines("", |text, a, b| writeln!(text, "{a} {b}"))), read);
    let names = || saved(lines("source,target\n", |text, a, b| writeln!(text, "v{a},v{b}")));
    bench.time("reading named edges", names, read);
    let heading = "%%MatrixMarket matrix coordinate integer general\n1000000 1000000 10000000\n";
    let entries = || saved(lines(heading, |text, a, b| writeln!(text, "{a} {b} 3")));
    bench.time("reading Matrix Market", entries, read);
    let grid = |text: &mut String, a: usize, _| write!(text, "{:6} ", a - 1);
    let rows = || {
        let cells = lines("", grid).into_bytes();
        let rows = cells.chunks(7 * 3000).take(3000).map(|row| String::from_utf8_lossy(row) + "\n");
        saved(rows.collect())
    };
    bench.time("reading a dense matrix", rows, read);
    let sizes = "1000000 10000000\n";
    let contest = || saved(lines(sizes, |text, a, b| writeln!(text, "{a} {b}")));
    let as_contest = |file: &tempfile::NamedTempFile, options| {
        Source::file(file.path()).input_format(InputFormat::Contest).options(options).read()
    };
    bench.time("reading a contest file", contest, as_contest);
    let dot = || saved(lines("digraph {\n", |text, a, b| writeln!(text, "{a} -> {b};")) + "}");
    bench.time("reading DOT", dot, read);
    let links = |text: &mut String, a, b| write!(text, r#",{{"source":{a},"target":{b}}}"#);
    let nodes = Vec::from_iter((1..=MILLION).map(|id| format!(r#"{{"id":{id}}}"#))).join(",");
    let start = format!(r#"{{"nodes":[{nodes}],"links":[{{"source":1,"target":2}}"#);
    bench.time("reading JSON", || saved(lines(&start, links) + "]}"), read);
    let rows = || {
        filled(2000, 0..99, 1).into_iter().map(|(_, column, entry)| match column {
            0 => format!("[{entry},"),
            1999 => format!("{entry}],"),
            _ => format!("{entry},"),
        })
    };
    bench.time("reading a literal", || saved(format!("[{}]", String::from_iter(rows()))), read);
    for name in ["board:2000x2000", "hypercube:20", "complete:5000", "puzzle:2x5"] {
        let build = |(): &(), options| Source::new(name).options(options).read();
        bench.time(&format!("building {name}"), || (), build);
    }
    let tilings = |(): &(), o| Tilings::new(20).tiles("domino").options(o).graph();
    bench.time("building tilings", || (), tilings);
    let words = |(): &(), o| Words::new("01").matching(".*1.{20}").options(o).graph();
    bench.time("building words", || (), words);
}

fn puzzles(bench: &mut Bench) {
    bench.time("tours of a board", || (), |(), o| tour::on(7, 8).options(o).count());
    let strip = |(): &(), o: Options| tour::on(5, FAR).options(o.modulo(PRIME)).count();
    bench.time("tours of a strip", || (), strip);
    let avoiding = |w: Walks<'_>| count(w.from("a1").self_avoiding().moves(15));
    bench.walks("self-avoiding walks", || named("board:13x13"), avoiding);
    // Half a turn of the board is an even permutation, so it can be solved.
    let turned = |side: u32| Vec::from_iter((0..side * side).rev());
    let solve = |tiles: &Vec<u32>, o| Solver::new().options(o).solve(tiles);
    bench.time("a large puzzle", || turned(501), solve);
    let optimal = |tiles: &Vec<u32>, o| Solver::new().optimal(true).options(o).solve(tiles);
    let hard = || vec![0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1];
    bench.time("an optimal solution", hard, optimal);
}

fn main() {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let mut bench = Bench { words, silences: Vec::new() };
    println!("seconds silence");
    for group in [long_numbers, residues, large_graphs, formulas, building, puzzles] {
        group(&mut bench);
    }
    let longest = bench.silences.iter().max().expect("a title holds one of the words");
    println!("Of {} calls, the longest silence is {longest:.0?}.", bench.silences.len());
}
