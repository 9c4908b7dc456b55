//! The plan's digits, memory and time beside the measured ones, on Linux.
//!
//! `cargo bench --bench estimates -- [SEED [DRAWS]]` draws questions of many shapes and answers each in
//! a process of its own. A cell is measured over estimated.

#[path = "support/graphs.rs"]
mod graphs;
#[path = "support/shapes.rs"]
mod shapes;

use fastrand::Rng;
use matwalk::{Event, Options, Plan};
use shapes::{Ask, Case, graph, of_degree, of_width};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{env, fs, io, process::Command};

const SHAPES: u64 = 14;
const FAR: u64 = 1_000_000_000_000_000_000;

/// Shorter runs are mostly noise.
const LEAST_SECONDS: f64 = 0.1;

/// Added to both sides, since the program itself and the shortest numbers are no part of an estimate.
const FIXED_BYTES: f64 = 8e6;
const FIXED_DIGITS: f64 = 10.0;

/// Evenly on a log scale.
fn between(rng: &mut Rng, low: f64, high: f64) -> usize {
    (low * (high / low).powf(rng.f64())).round() as usize
}

fn draw(shape: u64, seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed * SHAPES + shape);
    let mut size = |low: f64, high: f64| between(rng, low, high);
    let (degree, effort) = (size(2.0, 12.0), size(100.0, 400.0) as f64 / 100.0);
    let moves = |work: f64| (effort * work).max(2.0) as u64;
    let sparse = |n: usize| (format!("{n} of degree {degree}"), of_degree(n, degree, seed));
    let dense = |n: usize, bits: usize| (format!("{n} of {bits} bits"), of_width(n, bits, seed));
    let pick = |moduli: &[&'static str]| Some(moduli[seed as usize % moduli.len()]);
    let case = |(name, graph): (String, _), ask, moves, modulus| {
        Case::new(&name, graph, ask, moves, modulus)
    };
    match shape {
        0 => {
            let (n, bits) = (size(4.0, 300.0), size(1.0, 200.0));
            case(dense(n, bits), Ask::Table, moves(1e8 / (n * n * (bits + 2)) as f64), None)
        }
        1 => {
            let n = size(30.0, 1200.0);
            case(sparse(n), Ask::Table, moves(6e7 / (n * n) as f64), None)
        }
        2 => {
            let n = size(5.0, 100.0);
            case(sparse(n), Ask::Count, moves(6e7 / n as f64), None)
        }
        3 => {
            let n = size(300.0, 100_000.0);
            case(sparse(n), Ask::Count, moves(6e4 / (n as f64).sqrt()), None)
        }
        4 => {
            let n = size(20.0, 500.0);
            case(sparse(n), Ask::Trace, moves(1e8 / (n as f64).powf(1.7)), None)
        }
        5 => case(
            dense(size(400.0, 900.0), 30),
            Ask::Table,
            FAR,
            pick(&["998244353", "1e9", "2^61-1", "3"]),
        ),
        6 => case(dense(size(1500.0, 2500.0), 1), Ask::Table, FAR, Some("2")),
        7 => {
            case(dense(size(100.0, 200.0), 64), Ask::Table, FAR, pick(&["2^64", "2^127-1", "1e50"]))
        }
        8 => case(
            sparse(size(4000.0, 12_000.0)),
            Ask::Count,
            FAR,
            pick(&["1e9+7", "998244353", "7"]),
        ),
        9 => case(sparse(size(5e4, 2e5)), Ask::Trace, size(3.0, 5.0) as u64, None),
        10 => case(sparse(size(1e5, 5e5)), Ask::Ends, size(20.0, 60.0) as u64, None),
        11 => {
            let n = size(2e6, 4e6);
            let map = graph(n, (0..n).map(|at| (at, rng.usize(..n), 1)).collect());
            case((format!("map of {n}"), map), Ask::Ends, FAR, None)
        }
        12 => {
            let n = size(10.0, 300.0);
            let arcs = (0..n).map(|at| (at, at + 1, 1 << 62)).chain([(n, n, 3)]);
            case(
                (format!("heavy chain of {n}"), graph(n + 1, arcs.collect())),
                Ask::Count,
                moves(3e7),
                None,
            )
        }
        _ => {
            let n = size(500.0, 2000.0);
            let diagonal = graph(n, (0..n).map(|at| (at, at, at as i64 + 2)).collect());
            case((format!("diagonal of {n}"), diagonal), Ask::Table, moves(5e6 / n as f64), None)
        }
    }
}

/// Keeps the length of the longest run of digits.
#[derive(Default)]
struct LongestNumber {
    current: usize,
    longest: usize,
}

impl io::Write for LongestNumber {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        // A long piece is one number, and reading all of it would distort the time.
        let is_one_number = text.len() > 64 && text[1..64].iter().all(u8::is_ascii_digit);
        for byte in if is_one_number { &[] } else { text } {
            self.current = if byte.is_ascii_digit() { self.current + 1 } else { 0 };
            self.longest = self.longest.max(self.current);
        }
        self.longest = self.longest.max(if is_one_number { text.len() } else { 0 });
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn resident_bytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    1024.0 * kib.unwrap_or(0.0)
}

/// Prints the seconds, the three ratios and the title.
fn measure(case: &Case) {
    // From here on the peak counts the graph, and not what building it took.
    fs::write("/proc/self/clear_refs", "5").expect("the peak can be reset");
    let began = Instant::now();
    let heard = Arc::new(Mutex::new(Plan::default()));
    let shared = Arc::clone(&heard);
    let options = Options::new().observe(move |event| {
        if let Event::Planned(planned) = event {
            shared.lock().unwrap().clone_from(planned);
        }
        ControlFlow::Continue(())
    });
    let mut out = LongestNumber::default();
    case.write(options, &mut out).expect("every case is within the limits");
    let (seconds, plan) = (began.elapsed().as_secs_f64(), heard.lock().unwrap());
    let digits = (out.longest as f64 + FIXED_DIGITS) / (plan.digits() + FIXED_DIGITS);
    let memory = (resident_bytes("VmHWM:") + FIXED_BYTES) / (plan.bytes() + FIXED_BYTES);
    let time = seconds / plan.seconds();
    let algorithm = plan
        .to_string()
        .lines()
        .find_map(|line| line.strip_prefix("algorithm: ").map(str::to_owned));
    println!(
        "{seconds:7.3} {digits:7.2} {memory:7.2} {time:7.2}  {}: {}",
        case.title,
        algorithm.unwrap_or_default()
    );
}

fn main() {
    let numbers: Vec<u64> = env::args().filter_map(|argument| argument.parse().ok()).collect();
    if env::args().any(|argument| argument == "--one") {
        return measure(&draw(numbers[0], numbers[1]));
    }
    let (seed, draws) = (*numbers.first().unwrap_or(&1), *numbers.get(1).unwrap_or(&3));
    println!("seconds  digits  memory    time");
    let mut errors = Vec::new();
    for (shape, draw) in (0..SHAPES).flat_map(|shape| (0..draws).map(move |draw| (shape, draw))) {
        let arguments = ["--one".into(), shape.to_string(), (seed * draws + draw).to_string()];
        let output = Command::new(env::current_exe().unwrap()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let line = String::from_utf8(output.stdout).unwrap();
        print!("{line}");
        let cells: Vec<f64> =
            line.split_whitespace().take(4).map(|cell| cell.parse().unwrap()).collect();
        if cells[0] >= LEAST_SECONDS {
            errors.push(cells[1..4].iter().map(|ratio| ratio.max(1.0 / ratio)).fold(1.0, f64::max));
        }
    }
    let (runs, close) = (errors.len(), errors.iter().filter(|error| **error <= 3.0).count());
    let worst = errors.into_iter().fold(1.0, f64::max);
    println!(
        "Of {runs} runs over 100 ms, {close} are within 3 times on all three; the worst is {worst:.1} times off."
    );
}
