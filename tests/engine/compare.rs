//! Comparing the methods on one question.

use crate::common::shell::{answer, shell};
use matwalk::{Event, Graph, Method, Options, Outcome, Piece};
use std::ops::ControlFlow;

#[test]
fn the_answer_is_written_once_and_each_method_has_a_line() {
    let questions = [
        "keypad 3000",
        "keypad 3000 --summary",
        "keypad 30 --random-walk --digits 5",
        "table keypad --moves 9 --format edges",
        "series path:4 --moves 0..5 --per end",
        "power [[1,2],[3,4]] -5",
        "term 100 --signature 1,1 --initial 0,1 --mod 1000",
        "tour count 3x10",
    ];
    for question in questions {
        let (status, stdout, stderr) = shell(&format!("matwalk {question} --compare"));
        assert_eq!((status, stdout), (0, answer(question)), "{question}: {stderr}");
        let names = Vec::from_iter(stderr.lines().map(|line| line.split(' ').next().unwrap()));
        assert_eq!(names, ["method", "dp", "squaring", "recurrence", "auto"], "{question}");
        assert_eq!(stderr.matches(" ms ").count(), 4, "{question}: {stderr}");
        assert!(stderr.lines().any(|line| line.ends_with(" 1.0")), "{question}: {stderr}");
    }
}

#[test]
fn a_method_past_the_limits_is_listed_with_its_estimate() {
    let options = Options::new().modulo(1_000_000_007).compare(true).observe(|event| {
        let Event::Compared(comparison) = event else { return ControlFlow::Continue(()) };
        for (method, outcome) in comparison.outcomes() {
            match outcome {
                Outcome::Refused(plan) => assert!(*method == Method::Dp && plan.seconds() > 1e6),
                _ => assert!(*method != Method::Dp && matches!(outcome, Outcome::Took(_))),
            }
        }
        ControlFlow::Break(())
    });
    let keypad = Graph::keypad(Piece::KNIGHT);
    let stopped = keypad.walks().moves(u64::MAX).options(options).count().unwrap_err();
    assert_eq!(stopped.kind(), matwalk::ErrorKind::Cancelled);
    let (status, stdout, stderr) = shell("matwalk keypad 1e18 --summary --compare");
    assert_eq!((status, &*stdout, stderr.matches("not run").count()), (3, "", 4), "{stderr}");
}

#[test]
fn work_with_one_method_refuses_a_comparison() {
    let questions = [
        "formula keypad",
        "polynomial keypad",
        "guess 1,1,2,3,5,8,13",
        "solve --signature 1,1 --initial 0,1",
        "power [[2,1],[0,3]] n",
        "count keypad --moves 3 --self-avoiding",
        "keypad 10 --method dp",
    ];
    for question in questions {
        let (status, stdout, stderr) = shell(&format!("matwalk {question} --compare"));
        assert!(
            status == 2 && stdout.is_empty() && stderr.contains("--compare"),
            "{question}: {stderr}"
        );
    }
}

#[test]
#[cfg(debug_assertions)]
fn answers_that_differ_are_not_written() {
    let (status, stdout, stderr) =
        shell("MATWALK_FAULT=Search matwalk keypad 300 --from 7 --compare");
    assert_eq!((status, &*stdout), (4, ""), "{stderr}");
}
