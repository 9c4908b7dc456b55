//! The builder underneath, and its limits.

use crate::words::counts;
use matwalk::{Error, ErrorKind, Graph, Options, Result, Tilings, Words};
use std::ops::ControlFlow;
use std::time::Duration;

#[test]
fn a_state_given_twice_is_two_arcs() {
    let graph = Graph::explore(
        "even",
        |&at| [at, at, if at == "even" { "odd" } else { "even" }],
        |&at| at == "odd",
    );
    // Words over three letters with an odd number of one of them: (3^n - 1) / 2.
    assert_eq!(counts(&graph.unwrap(), 4), [0, 1, 4, 13, 40]);
}

#[test]
fn a_graph_with_no_end_counts_nothing() {
    assert_eq!(counts(&Graph::explore(0, |n| [(n + 1) % 3], |_| false).unwrap(), 3), [0; 4]);
    assert_eq!(counts(&Graph::explore((), |()| [], |()| true).unwrap(), 2), [1, 0, 0]);
}

#[test]
fn the_first_error_of_a_rule_ends_the_search() {
    let next = |n: &u8| [n.checked_add(1).ok_or(Error::new(ErrorKind::NoSolution, "full"))];
    let error = Graph::try_explore(0, next, |_| Ok(true), &Options::new()).unwrap_err();
    assert_eq!(error.to_string(), "full");
}

#[test]
fn explosions_end_at_a_limit_or_on_request() {
    let builders: [fn(Options) -> Result<Graph>; 6] = [
        |options| Graph::try_explore(0u64, |n| [Ok(n + 1)], |_| Ok(true), &options),
        |options| {
            Graph::try_explore(0, |_| std::iter::repeat_with(|| Ok(0)), |_| Ok(true), &options)
        },
        |options| Words::new("ab").matching(".*a.{60}").options(options).graph(),
        |options| Words::new("ab").avoid(format!("a{:.<60}b", "")).options(options).graph(),
        |options| Words::new("01").width(90).avoid("1/1").options(options).graph(),
        |options| Tilings::new(90).tiles("domino").options(options).graph(),
    ];
    for build in builders {
        let refusal = |options| build(options).unwrap_err();
        assert!(refusal(Options::new().max_memory(1 << 20)).to_string().contains("max_memory"));
        let late = refusal(Options::new().max_time(Duration::from_millis(1)));
        assert_eq!(late.kind(), ErrorKind::Limit);
        let cancelled = refusal(Options::new().observe(|_| ControlFlow::Break(())));
        assert_eq!(cancelled.kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn what_a_state_keeps_on_the_heap_counts_toward_the_limit() {
    let (mut made, options) = (0, Options::new().max_memory(10_000_000));
    let longer = |_: &Vec<u64>| {
        made += 1;
        [Ok::<_, Error>(vec![made; 10_000])]
    };
    assert!(Graph::try_explore(Vec::new(), longer, |_| Ok(true), &options).is_err());
    assert!((100..200).contains(&made), "{made} states of 80 kB");
}
