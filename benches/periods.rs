//! Periods beside a PARI/GP program for the same, each timed from the matrix in memory.
//!
//! Run it with `cargo bench --bench periods`. It needs `gp`.

use matwalk::{Graph, Result};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 5;

/// The order of a matrix modulo a prime, if it has an inverse and no repeated eigenvalue.
const ORDER: &str =
    "order(A, p) = lcm([fforder(ffgen(f)) | f <- factormod(charpoly(Mod(A, p)), p)[,1]]);";

struct Case {
    name: &'static str,
    rows: Vec<Vec<u8>>,
    /// Each is a question of its own, and the time is their mean.
    primes: Vec<u64>,
}

fn generator(name: &'static str, bits: usize, next: fn(u128) -> u128) -> Case {
    let row = |bit: usize| (0..bits).map(|column| (next(1 << bit) >> column & 1) as u8).collect();
    Case { name, rows: (0..bits).map(row).collect(), primes: vec![2; 100] }
}

fn xorshift64(state: u128) -> u128 {
    let mut x = state as u64;
    x ^= x << 13;
    x ^= x >> 7;
    (x ^ (x << 17)).into()
}

fn xorshift128(state: u128) -> u128 {
    let (x, w) = (state as u32, (state >> 96) as u32);
    let t = x ^ (x << 11);
    state >> 32 | u128::from(w ^ (w >> 19) ^ t ^ (t >> 8)) << 96
}

/// The lines that a program prints.
fn gp(program: &str) -> Result<Vec<String>> {
    let mut child = Command::new("gp")
        .args(["-q", "-f", "-s", "100M"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child.stdin.take().expect("it is piped").write_all(program.as_bytes())?;
    Ok(String::from_utf8_lossy(&child.wait_with_output()?.stdout).lines().map(Into::into).collect())
}

fn main() -> Result<()> {
    let primes = gp("setrand(1); for(i = 1, 500, print(randomprime([2^59, 2^60])))\n")?;
    let primes = primes.iter().map(|prime| prime.parse().expect("it is a number")).collect();
    let cases = [
        generator("xorshift, 64 bits", 64, xorshift64),
        generator("xorshift, 128 bits", 128, xorshift128),
        Case { name: "Pisano, 60-bit primes", rows: vec![vec![1, 1], vec![1, 0]], primes },
    ];
    for Case { name, rows, primes } in cases {
        let matrix =
            Vec::from_iter(rows.iter().map(|row| format!("{row:?}").replace(['[', ']'], "")))
                .join(";");
        let program = format!(
            "{ORDER}\nA = [{matrix}]; P = {primes:?};\n\
             t = getwalltime(); v = [order(A, p) | p <- P]; print(getwalltime() - t); foreach(v, n, print(n))\n"
        );
        let (graph, mut rounds) = (Graph::from_rows(&rows)?, Vec::new());
        for _ in 0..ROUNDS {
            let began = Instant::now();
            let periods = primes
                .iter()
                .map(|&prime| Ok(graph.walks().modulo(prime).period()?.length().to_string()));
            let periods = periods.collect::<Result<Vec<_>>>()?;
            let (ours, lines) = (began.elapsed().as_secs_f64() * 1e3, gp(&program)?);
            assert_eq!(periods, lines[1..]);
            rounds.push((
                ours / lines[0].parse::<f64>().expect("it is a time"),
                ours / primes.len() as f64,
            ));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, ours) = rounds[ROUNDS / 2];
        println!(
            "{name:24} matwalk {ours:7.3} ms, PARI/GP {:7.3} ms, ratio {ratio:.2}",
            ours / ratio
        );
    }
    Ok(())
}
