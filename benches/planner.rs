//! How close `auto` comes to the best forced method, over a grid of questions.
//!
//! `cargo bench --bench planner -- [SECONDS [FILTER]]` keeps the cases that some method finishes in
//! SECONDS (10 by default) and whose line starts with FILTER. Each cell is milliseconds, measured
//! and (estimated). A dash is a method that was stopped, or estimated to be far out of reach.

#[path = "support/graphs.rs"]
mod graphs;

use matwalk::{Event, Format, Graph, Method, Options};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const FORCED: [Method; 3] = [Method::Dp, Method::Squaring, Method::Recurrence];

#[derive(Clone, Copy)]
struct Outcome {
    seconds: f64,
    estimate: f64,
    method: Method,
}

/// One run, unless it takes over `patience` seconds.
fn run(
    graph: &Graph,
    moves: u64,
    is_table: bool,
    method: Method,
    patience: f64,
) -> Option<Outcome> {
    let (began, planned) = (Instant::now(), Arc::new(Mutex::new(None)));
    let seen = Arc::clone(&planned);
    let options = Options::new()
        .method(method)
        .max_memory(8 << 30)
        .max_time(Duration::from_secs_f64(4.0 * patience));
    let options = options.observe(move |event| {
        if let Event::Planned(plan) = event {
            *seen.lock().unwrap() = Some((plan.seconds(), plan.method()));
        }
        if began.elapsed().as_secs_f64() > patience {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let (walks, out) = (graph.walks().moves(moves).options(options), &mut std::io::sink());
    if is_table {
        walks.write_table(Format::Plain, out)
    } else {
        walks.from("0").write_count(Format::Plain, out)
    }
    .ok()?;
    let (estimate, method) = planned.lock().unwrap().expect("work is planned before it is done");
    Some(Outcome { seconds: began.elapsed().as_secs_f64(), estimate, method })
}

/// The best times of `auto` and of each forced method, taken in turn.
fn race(graph: &Graph, moves: u64, is_table: bool, limit: f64) -> [Option<Outcome>; 4] {
    let (began, mut best) = (Instant::now(), [None::<Outcome>; 4]);
    for round in 0..5 {
        for (at, method) in [Method::Auto].into_iter().chain(FORCED).enumerate() {
            let fastest =
                best.iter().flatten().map(|outcome| outcome.seconds).fold(f64::INFINITY, f64::min);
            let is_close = best[at].is_some_and(|outcome| outcome.seconds < 2.0 * fastest);
            if round == 0 || is_close || method == Method::Auto {
                // A case at the edge of the limit must not count against `auto` for being cut off.
                let limit = if method == Method::Auto { 1.5 * limit } else { limit };
                let outcome = run(graph, moves, is_table, method, limit.min(2.0 * fastest + 0.01));
                best[at] = best[at]
                    .into_iter()
                    .chain(outcome)
                    .min_by(|a, b| a.seconds.total_cmp(&b.seconds));
            }
        }
        if began.elapsed().as_secs_f64() > 0.3 * limit {
            break;
        }
    }
    best
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let limit =
        arguments.next().map_or(10.0, |seconds| seconds.parse().expect("a number of seconds"));
    let filter = arguments.next().unwrap_or_default();
    let (mut cases, mut missed, mut worst) = (0, 0, 0f64);
    println!("{:<32}{:>19}{:>19}{:>19}{:>19}", "case", "auto", "dp", "squaring", "recurrence");
    for size in [2, 8, 30, 100, 500, 2000] {
        for degree in [2, 8, size]
            .into_iter()
            .enumerate()
            .filter(|&(at, degree)| at == 2 || 2 * degree <= size)
            .map(|pair| pair.1)
        {
            let arcs = if degree == size {
                graphs::filled(size, 0..4, 1)
            } else {
                graphs::scattered(size, degree, 1)
            };
            let graph = Graph::from_arcs(size, arcs).expect("the arcs are in range");
            for (is_table, power) in [false, true]
                .into_iter()
                .flat_map(|is_table| (1..=6).map(move |power| (is_table, power)))
            {
                let case = format!(
                    "{} {size} degree {degree} 1e{power}",
                    if is_table { "table" } else { "count" }
                );
                let outcomes = if case.starts_with(&filter) {
                    race(&graph, 10u64.pow(power), is_table, limit)
                } else {
                    continue;
                };
                let Some(best) =
                    outcomes[1..].iter().flatten().map(|outcome| outcome.seconds).reduce(f64::min)
                else {
                    continue;
                };
                let ratio = outcomes[0].map_or(f64::INFINITY, |auto| (auto.seconds - 1e-3) / best);
                let cell = |outcome: Option<Outcome>| {
                    let text = outcome.map(|found| {
                        format!("{:.2} ({:.2})", 1e3 * found.seconds, 1e3 * found.estimate)
                    });
                    format!("{:>19}", text.as_deref().unwrap_or("-"))
                };
                let (chosen, mark) = (
                    outcomes[0].map_or(Method::Auto, |auto| auto.method),
                    if ratio > 1.3 { "  MISSED" } else { "" },
                );
                println!("{case:<32}{}  {chosen}{mark}", outcomes.map(cell).concat());
                (cases, missed, worst) =
                    (cases + 1, missed + usize::from(ratio > 1.3), worst.max(ratio));
            }
        }
    }
    println!(
        "{cases} cases, {missed} over 1.3 times the best and a millisecond; the worst is {worst:.2} times"
    );
}
