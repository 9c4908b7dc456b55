//! How close `auto` comes to the best forced method, over a grid of counts, traces and tables, exact
//! and modular, with entries of several widths.
//!
//! `cargo bench --bench planner -- [SECONDS [FILTER]]` keeps the cases that some method finishes in
//! SECONDS (10 by default) and whose title holds FILTER. Each cell is milliseconds, measured
//! and (estimated). A dash is a method that was stopped, or estimated to be far out of reach.

#[path = "support/graphs.rs"]
mod graphs;
#[path = "support/shapes.rs"]
#[allow(dead_code, reason = "the grid asks for no counts by end")]
mod shapes;

use matwalk::{Event, Method, Options};
use shapes::{Ask, Case, of_degree, of_width};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const BAR: f64 = 1.3;

/// A case that misses is raced again up to so many times, since noise can spoil a few runs in a row.
const RETRIES: usize = 4;

const FORCED: [Method; 3] = [Method::Dp, Method::Squaring, Method::Recurrence];

#[derive(Clone, Copy)]
struct Outcome {
    seconds: f64,
    estimate: f64,
    method: Method,
}

/// That of `auto`, and then those of the forced methods.
type Outcomes = [Option<Outcome>; 4];

/// One run, unless it takes over `patience` seconds.
fn run(case: &Case, method: Method, patience: f64) -> Option<Outcome> {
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
    case.write(options, &mut std::io::sink()).ok()?;
    let (estimate, method) = planned.lock().unwrap().expect("work is planned before it is done");
    Some(Outcome { seconds: began.elapsed().as_secs_f64(), estimate, method })
}

/// The best times of `auto` and of each forced method, from `best` and more runs taken in turn.
fn race(case: &Case, limit: f64, mut best: Outcomes) -> Outcomes {
    let began = Instant::now();
    for round in 0..5 {
        for (at, method) in [Method::Auto].into_iter().chain(FORCED).enumerate() {
            let fastest =
                best.iter().flatten().map(|outcome| outcome.seconds).fold(f64::INFINITY, f64::min);
            let is_close = best[at].is_some_and(|outcome| outcome.seconds < 2.0 * fastest);
            if round == 0 || is_close || method == Method::Auto {
                // A case at the edge of the limit must not count against `auto` for being cut off.
                let limit = if method == Method::Auto { 1.5 * limit } else { limit };
                let outcome = run(case, method, limit.min(2.0 * fastest + 0.01));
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

/// The time of `auto`, less a millisecond, over the best forced time.
fn ratio(outcomes: &Outcomes) -> Option<f64> {
    let best = outcomes[1..].iter().flatten().map(|outcome| outcome.seconds).reduce(f64::min)?;
    Some(outcomes[0].map_or(f64::INFINITY, |auto| (auto.seconds - 1e-3) / best))
}

fn grid() -> impl Iterator<Item = Case> {
    const MODULI: [&str; 5] = ["2", "1e9", "998244353", "2^61-1", "2^127-1"];
    let exact =
        |powers: &[u32]| Vec::from_iter(powers.iter().map(|power| (10u64.pow(*power), None)));
    let modular =
        MODULI.iter().flat_map(|modulus| [30, 10u64.pow(18)].map(|moves| (moves, Some(*modulus))));
    let mut rows = Vec::new();
    for size in [2, 8, 30, 100, 500, 2000] {
        for degree in [2, 8].into_iter().filter(|degree| 2 * degree <= size).chain([size]) {
            let mut lengths = exact(&[1, 2, 3, 4, 5, 6]);
            lengths.extend(modular.clone().filter(|_| degree > 2 && (30..=500).contains(&size)));
            rows.push((format!("{size} of degree {degree}"), of_degree(size, degree, 1), lengths));
        }
    }
    for (size, bits) in [(4, 30), (4, 3000), (30, 30), (30, 300), (150, 30), (150, 300)] {
        rows.push((format!("{size} of {bits} bits"), of_width(size, bits, 1), exact(&[1, 2, 3])));
    }
    rows.into_iter().flat_map(|(name, graph, lengths)| {
        let asks = [Ask::Count, Ask::Trace, Ask::Table].into_iter();
        let questions =
            asks.flat_map(move |ask| lengths.clone().into_iter().map(move |length| (ask, length)));
        questions.map(move |(ask, (moves, modulus))| {
            Case::new(&name, graph.clone(), ask, moves, modulus)
        })
    })
}

fn cell(outcome: Option<Outcome>) -> String {
    let text =
        outcome.map(|found| format!("{:.2} ({:.2})", 1e3 * found.seconds, 1e3 * found.estimate));
    format!("{:>19}", text.as_deref().unwrap_or("-"))
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let limit =
        arguments.next().map_or(10.0, |seconds| seconds.parse().expect("a number of seconds"));
    let filter = arguments.next().unwrap_or_default();
    let (mut cases, mut missed, mut worst) = (0, 0, 0f64);
    println!("{:<48}{:>19}{:>19}{:>19}{:>19}", "case", "auto", "dp", "squaring", "recurrence");
    for case in grid().filter(|case| case.title.contains(&filter)) {
        let mut outcomes = race(&case, limit, [None; 4]);
        for _ in 0..RETRIES {
            if ratio(&outcomes).is_some_and(|ratio| ratio > BAR) {
                outcomes = race(&case, limit, outcomes);
            }
        }
        let Some(ratio) = ratio(&outcomes) else { continue };
        let chosen = outcomes[0].map_or(Method::Auto, |auto| auto.method);
        let mark = if ratio > BAR { "  MISSED" } else { "" };
        println!("{:<48}{}  {chosen}{mark}", case.title, outcomes.map(cell).concat());
        (cases, missed, worst) = (cases + 1, missed + usize::from(ratio > BAR), worst.max(ratio));
    }
    println!(
        "{cases} cases, {missed} over {BAR} times the best and a millisecond; the worst is {worst:.2} times"
    );
}
