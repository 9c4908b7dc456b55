//! The keypad from key 1, by each method, from 10 keys to a million.
//!
//! `KEYPAD_ALL=1` adds the textbook and dp runs at a million keys, which take minutes in all.
//! `KEYPAD_PLOT=FILE` prints the table of results and draws it there.

mod report;
#[path = "../../tests/common/textbook.rs"]
mod textbook;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use matwalk::num_bigint::BigInt;
use matwalk::{Graph, Method, Piece, keypad};
use std::{env, hint::black_box, path::Path, time::Duration};

const KEYS: [usize; 6] = [10, 100, 1000, 10_000, 100_000, 1_000_000];
const METHODS: [&str; 4] = ["textbook", "dp", "squaring", "2x2"];

fn methods(criterion: &mut Criterion, graph: &Graph) {
    let (matrix, mut group) = (graph.to_matrix(), criterion.benchmark_group("keypad"));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for keys in KEYS {
        let by = |method| graph.walks().from("1").vertices(keys).method(method).count().unwrap();
        let count = |method: &str| match method {
            "textbook" => textbook::walks_from(&matrix, 1, keys - 1).into_iter().sum(),
            "dp" => by(Method::Dp),
            "squaring" => by(Method::Squaring),
            _ => keypad::small_count(black_box(keys as u64))
                .map_or_else(|| by(Method::Auto), BigInt::from),
        };
        let slow = if keys > 100_000 && env::var_os("KEYPAD_ALL").is_none() { 2 } else { 0 };
        for method in &METHODS[slow..] {
            group.bench_function(BenchmarkId::new(*method, keys), |bench| {
                bench.iter(|| count(method))
            });
        }
    }
}

/// What a programmer would write by hand, for an even number of keys up to 54.
fn bare_loop(keys: u64) -> u64 {
    let (mut at_4_or_6, mut at_2_or_8) = (1u64, 1u64);
    for _ in 1..keys / 2 {
        (at_4_or_6, at_2_or_8) = (4 * at_4_or_6 + 2 * at_2_or_8, 2 * at_4_or_6 + 2 * at_2_or_8);
    }
    at_4_or_6 + at_2_or_8
}

fn small(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("small");
    for keys in [10, 50] {
        assert_eq!(keypad::small_count(keys), Some(bare_loop(keys).into()));
        let ours = || keypad::small_count(black_box(keys)).map(|count| count as u64).unwrap_or(0);
        group.bench_function(BenchmarkId::new("small_count", keys), |bench| bench.iter(ours));
        group.bench_function(BenchmarkId::new("bare loop", keys), |bench| {
            bench.iter(|| bare_loop(black_box(keys)))
        });
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().unwrap();
    let (graph, results) =
        (Graph::keypad(Piece::KNIGHT), Path::new(env!("CARGO_TARGET_TMPDIR")).join("criterion"));
    let criterion =
        Criterion::default().output_directory(&results).warm_up_time(Duration::from_millis(200));
    let mut criterion =
        criterion.measurement_time(Duration::from_millis(600)).configure_from_args();
    methods(&mut criterion, &graph);
    small(&mut criterion);
    criterion.final_summary();
    if let Some(plot) = env::var_os("KEYPAD_PLOT") {
        let digits =
            KEYS.map(|keys| graph.walks().from("1").vertices(keys).digits().unwrap().len());
        let times = METHODS.map(|method| {
            KEYS.map(|keys| report::median(&results.join(format!("keypad/{method}/{keys}"))))
        });
        println!("{}", report::table(&times, &digits));
        std::fs::write(plot, report::plot(&times, &digits)).expect("the plot can be written");
    }
}
