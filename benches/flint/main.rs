//! matwalk against FLINT on the same answers, whole process against whole process.
//!
//! `FLINT_PREFIX=DIR cargo bench --features internals --bench flint -- [WORKLOAD ...]`, where DIR
//! holds `include` and `lib` of FLINT 3.5 or newer. `SEED` picks the random graphs, and `WITH_CALL=1`
//! adds FLINT's single library call to its hand-written routes. It needs a C compiler.
//! `MATWALK=FILE` names the binary to race, since benchmarks are built without link-time optimisation.

#[path = "../support/flint.rs"]
mod flint;
#[path = "../support/graphs.rs"]
mod graphs;

use flint::{build_peer, medians, milliseconds};
use graphs::{Arcs, filled, scattered};
use matwalk::num_bigint::{BigInt, Sign};
use matwalk::{Graph, Piece, internals::Multiplication};
use std::process::{Command, Stdio};
use std::{env, fs, path::Path};

/// A name, a graph, matwalk's arguments, and FLINT's routes. Those named `pow` are single calls.
type Workload = (&'static str, &'static str, &'static str, &'static [&'static str]);

#[rustfmt::skip]
const WORKLOADS: [Workload; 14] = [
    ("keypad-1e6", "keypad", "keypad 1000000", &["fib 1000000", "decimal 1000000", "pow {} 999999 2"]),
    ("keypad-1e8", "keypad", "keypad 100000000", &["fib 100000000", "decimal 100000000"]),
    ("general-1e6", "keypad", "keypad 1000000 --from 7", &["fib 1000000", "decimal 1000000"]),
    ("general-1e8", "keypad", "keypad 100000000 --from 7", &["fib 100000000", "decimal 100000000"]),
    ("keypad-table", "keypad", "table keypad --moves 999999 --format plain", &["poly {} 999999 all", "pow {} 999999 all"]),
    ("keypad-squaring", "keypad", "table keypad --moves 999999 --format plain --method squaring", &["pow {} 999999 all"]),
    ("board-count", "knight8", "count board:8x8 --from 1 --moves 1000000", &["poly {} 1000000 1"]),
    ("board-table", "knight8", "table board:8x8 --moves 10000 --format plain", &["poly {} 10000 all", "pow {} 10000 all"]),
    ("random-count", "random64", "count {} --from 1 --moves 1000000", &["poly {} 1000000 1"]),
    ("random-table", "random64", "power {} 10000", &["poly {} 10000 all", "pow {} 10000 all"]),
    ("dense-power", "dense16", "power {} 100000", &["poly {} 100000 all", "pow {} 100000 all"]),
    ("big-board", "knight100", "count board:100x100 --from 1 --moves 1500", &["dp {} 1500 1"]),
    ("big-sparse", "random5000", "count {} --from 1 --moves 2000", &["dp {} 2000 1"]),
    ("mod-power", "dense200", "power {} 2^59-1 --mod 998244353",
        &["modpoly {} 576460752303423487 998244353", "modpow {} 576460752303423487 998244353"]),
];

fn arcs_of(graph: &Graph) -> Arcs {
    let mut text = Vec::new();
    graph.write(matwalk::Format::Mtx, &mut text).unwrap();
    let numbers =
        |line: &str| Vec::from_iter(line.split(' ').map(|number| number.parse::<usize>().unwrap()));
    let lines =
        str::from_utf8(&text).unwrap().lines().filter(|line| !line.starts_with('%')).skip(1);
    lines.map(numbers).map(|entry| (entry[0] - 1, entry[1] - 1, 1)).collect()
}

fn matrix_market(name: &str, seed: u64) -> String {
    let knight =
        |side: usize| (side * side, arcs_of(&Graph::board(&[side, side], Piece::KNIGHT).unwrap()));
    let (size, arcs) = match name {
        "keypad" => (10, arcs_of(&Graph::keypad(Piece::KNIGHT))),
        "knight8" => knight(8),
        "knight100" => knight(100),
        "random64" => (64, scattered(64, 4, seed)),
        "random5000" => (5000, scattered(5000, 5, seed)),
        "dense16" => (16, filled(16, -9..10, seed)),
        _ => (200, filled(200, 0..998_244_353, seed)),
    };
    let entries: String =
        arcs.iter().map(|(from, to, value)| format!("{} {} {value}\n", from + 1, to + 1)).collect();
    format!(
        "%%MatrixMarket matrix coordinate integer general\n{size} {size} {}\n{entries}",
        arcs.len()
    )
}

fn race((name, graph, ours, routes): Workload, peer: &Path, folder: &Path) {
    let (file, seed) =
        (folder.join("graph.mtx"), env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    fs::write(&file, matrix_market(graph, seed)).unwrap();
    let command = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command.args(
            arguments
                .split(' ')
                .map(|word| if word == "{}" { file.as_os_str() } else { word.as_ref() }),
        );
        command
    };
    let is_wanted = |route: &&str| {
        routes.len() == 1 || !route.contains("pow ") || env::var_os("WITH_CALL").is_some()
    };
    let routes: Vec<&str> = routes.iter().copied().filter(is_wanted).collect();
    let binary = env::var_os("MATWALK").unwrap_or(env!("CARGO_BIN_EXE_matwalk").into());
    let mut commands = vec![command(binary.as_ref(), ours)];
    commands.extend(routes.iter().map(|route| command(peer, route)));
    let answers: Vec<_> =
        commands.iter_mut().map(|command| command.output().unwrap().stdout).collect();
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{name}: the answers differ");

    let times = medians(commands.len(), |job| {
        milliseconds(|| assert!(commands[job].stdout(Stdio::null()).status().unwrap().success()))
    });
    let theirs = routes
        .iter()
        .zip(&times[1..])
        .map(|(route, time)| format!("{} {time:.1} ms", route.split(' ').next().unwrap()));
    let ratio = times[1..].iter().copied().fold(f64::INFINITY, f64::min) / times[0];
    println!(
        "{name}: {}, matwalk {:.1} ms; {ratio:.2}x",
        Vec::from_iter(theirs).join(", "),
        times[0]
    );
}

/// One product on one thread, timed inside each process after a first one has warmed it.
fn products(peer: &Path) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    for bits in [600_000, 6_000_000, 60_000_000] {
        let random = || {
            BigInt::from_slice(
                Sign::Plus,
                &Vec::from_iter((0..bits / 32).map(|_| fastrand::u32(..))),
            )
        };
        let mut ours = Multiplication::new(&random(), &random());
        let times = medians(2, |job| match job {
            0 => [(); 3].map(|()| milliseconds(|| ours.run()))[2],
            _ => {
                let report =
                    Command::new(peer).args(["mul", &bits.to_string()]).output().unwrap().stdout;
                str::from_utf8(&report).unwrap().trim().parse().unwrap()
            }
        });
        println!(
            "product, {bits} bits: FLINT {:.2} ms, matwalk {:.2} ms; {:.2}x",
            times[1],
            times[0],
            times[1] / times[0]
        );
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let Some(peer) = build_peer("benches/flint/peer.c", folder.path()) else { return };

    let names: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    WORKLOADS
        .into_iter()
        .filter(|workload| is_wanted(workload.0))
        .for_each(|workload| race(workload, &peer, folder.path()));
    if is_wanted("product") {
        products(&peer);
    }
}
