//! How the recurrence method scales with the exponent and with threads, and the keypad's memory.
//!
//! Each case runs in a process of its own, which reports its time and its peak memory (on Linux).

use matwalk::{Format, Graph, Method, Piece};
use std::{env, fs, process::Command, time::Instant};

fn case(graph: &str, moves: u64) {
    let (graph, method) = match graph {
        "keypad" => (Graph::keypad(Piece::KNIGHT), Method::Auto),
        _ => (Graph::board(&[8, 8], Piece::KNIGHT).unwrap(), Method::Recurrence),
    };
    let began = Instant::now();
    graph
        .walks()
        .from("1")
        .moves(moves)
        .method(method)
        .write_count(Format::Plain, &mut std::io::sink())
        .unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{} {}", began.elapsed().as_secs_f64(), peak.unwrap_or("NaN"));
}

/// The median seconds of five runs, and that run's megabytes.
fn measure(graph: &str, moves: u64, threads: usize) -> (f64, f64) {
    let run = |_| {
        let mut child = Command::new(env::current_exe().unwrap());
        child
            .args(["case", graph, &moves.to_string()])
            .env("RAYON_NUM_THREADS", threads.to_string());
        let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
        let (seconds, kib) = report.trim().split_once(' ').expect("the case reports two numbers");
        (seconds.parse::<f64>().unwrap(), kib.parse::<f64>().unwrap() * 1.024e-3)
    };
    let mut runs = [0, 1, 2, 3, 4].map(run);
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (seconds, megabytes) = runs[2];
    println!("{graph}, {moves} moves, {threads} threads: {seconds:.3} s, {megabytes:.0} MB");
    (seconds, megabytes)
}

fn main() {
    if let [_, word, graph, moves] = &Vec::from_iter(env::args())[..]
        && word == "case"
    {
        return case(graph, moves.parse().unwrap());
    }
    for (graph, moves) in [("board:8x8", 10_000_000), ("keypad", 100_000_000)] {
        let (small, large, alone) = (
            measure(graph, moves, 2),
            measure(graph, 10 * moves, 2),
            measure(graph, 10 * moves, 1),
        );
        let (time, memory, gain) = (large.0 / small.0, large.1 / small.1, alone.0 / large.0);
        println!(
            "  ten times the moves: {time:.1} times the time, {memory:.1} times the memory; two threads: {gain:.2} times one"
        );
    }
}
