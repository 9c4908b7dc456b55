//! What the planner chooses, and that nothing but the question and the limits bears on it.

use crate::common::shell::shell;
use matwalk::{ErrorKind, Event, Graph, Method, Options, Plan, Shape, Walks};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

/// A random graph with `degree` arcs out of each vertex.
fn random(size: usize, degree: usize) -> Graph {
    let mut rng = fastrand::Rng::with_seed(1);
    let arcs = (0..size * degree).map(|arc| (arc / degree, rng.usize(..size), rng.i64(1..4)));
    Graph::from_arcs(size, arcs).unwrap()
}

fn plan(walks: Walks<'_>) -> Plan {
    walks.to("0").plan(Shape::Count).unwrap()
}

#[test]
fn few_moves_on_a_large_graph_are_stepped_with_no_preparation() {
    let plan = plan(random(20_000, 5).walks().moves(20));
    assert_eq!((plan.method(), plan.dimension()), (Method::Dp, 20_000), "{plan}");
}

#[test]
fn many_moves_are_reduced_and_measured_and_then_searched() {
    let plan = plan(random(60, 2).walks().from("1").moves(1_000_000));
    assert_eq!(plan.method(), Method::Recurrence);
    assert!(plan.dimension() < 60 && plan.to_string().contains("recurrence: order"), "{plan}");
    // The heaviest row would give 778,000 digits.
    assert!(plan.digits() < 700_000.0, "{plan}");
}

#[test]
fn a_prime_modulus_is_searched_in() {
    let graph = random(2000, 4);
    let far = || graph.walks().moves(u64::MAX);
    let (prime, wide) = (plan(far().modulo(998_244_353)), plan(far().modulo(u128::MAX >> 1)));
    assert!(prime.method() == Method::Recurrence && 10.0 * prime.seconds() < wide.seconds());
}

#[test]
fn a_forced_method_takes_the_matrix_as_given() {
    for method in [Method::Dp, Method::Squaring] {
        let plan = plan(random(20, 2).walks().moves(10_000).method(method));
        assert_eq!((plan.method(), plan.dimension()), (method, 20));
    }
}

#[test]
fn a_slower_algorithm_wins_if_only_it_fits_in_memory() {
    let graph = random(30, 3);
    let fastest = plan(graph.walks().moves(200_000));
    let less = Options::new().max_memory(fastest.bytes() as u64 - 1);
    let frugal = plan(graph.walks().moves(200_000).options(less));
    assert!(frugal.bytes() < fastest.bytes() && frugal.seconds() > fastest.seconds());
}

#[test]
fn a_plan_computes_no_answer_and_knows_about_digits() {
    let graph = random(6, 3);
    let planning = Options::new().on_progress(|stage, _| {
        assert!(!["squaring", "stepping", "halving", "enclosing the digits"].contains(&stage));
        ControlFlow::Continue(())
    });
    let far = graph.walks().moves(10u64.pow(18)).options(planning.method(Method::Squaring));
    assert!(plan(far.clone().significant_digits(9)).algorithm().contains("balls"));
    assert!(plan(far.clone().summary(true)).to_string().contains("last digits"));
    assert!(plan(far.modulo(7)).seconds() < 1.0);
}

/// A build with debug assertions names each algorithm as it runs, whether or not anybody is watching.
#[test]
#[cfg(debug_assertions)]
fn explaining_timing_and_verifying_never_change_the_route() {
    let questions = [
        "keypad 10",
        "keypad 1000",
        "count keypad --moves 50",
        "count cycle:9 --closed --moves 300",
        "count board:5x5 --from 1 --moves 2000",
        "table board:5x5 --moves 5 --to 1,2",
        "table board:6x6 --moves 1e18 --mod 1e9+7",
        "table path:40 --moves 3 --random-walk --format edges",
        "series path:5 --from 0 --moves 1000..3000 --step 1000 --per end",
        "power [[1,2],[3,4]] -300",
        "power [[0.5,0.25],[0.25,0]] 1e18 --digits 9",
        "term 1e18 --signature 1,1 --initial 0,1 --summary",
        "count board:4x4 --moves 5 --self-avoiding",
    ];
    for question in questions {
        let route = |flag: &str| {
            let (status, _, stderr) = shell(&format!("MATWALK_TRACE=1 matwalk {question} {flag}"));
            assert_eq!(status, 0, "{question} {flag}: {stderr}");
            let routes = stderr.lines().filter_map(|line| line.strip_prefix("route: "));
            (Vec::from_iter(routes.map(str::to_owned)), stderr.clone())
        };
        let (plain, (explained_routes, explained)) = (route("").0, route("--explain"));
        assert_eq!((&explained_routes, &route("--time").0), (&plain, &plain), "{question}");
        // A check may have questions of its own.
        let verified = route("--verify").0;
        assert!(plain.iter().all(|route| verified.contains(route)), "{question}: {verified:?}");
        let is_named = |route: &String| {
            explained.contains(&format!("algorithm: {}\n", route.split(';').next().unwrap()))
        };
        assert!(plain.iter().any(is_named), "{question}: {explained}");
    }
}

#[test]
fn the_plan_that_is_asked_for_is_the_one_that_runs() {
    let graph = random(12, 3);
    for moves in [3, 100, 10_000] {
        let announced = Arc::new(Mutex::new(String::new()));
        let heard = Arc::clone(&announced);
        let options = Options::new().observe(move |event| match event {
            Event::Planned(plan) => {
                *heard.lock().unwrap() = plan.to_string();
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        });
        let walks = graph.walks().moves(moves).options(options);
        assert_eq!(walks.table().unwrap_err().kind(), ErrorKind::Cancelled);
        let plan = walks.plan(Shape::Table).unwrap();
        assert!(announced.lock().unwrap().contains(plan.algorithm()), "{plan}");
    }
}
