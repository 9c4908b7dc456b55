//! Bad text gets its reason and its place, and never a panic.

use crate::recurrences::run;
use matwalk::formula::{Equations, Recurrence};
use matwalk::{Error, ErrorKind, Options};
use std::time::Duration;

/// The message's first line, and the piece of the text that it marks.
fn reason_and_mark(error: &Error) -> (String, String) {
    let message = error.to_string();
    let [reason, quote, marks] = Vec::from_iter(message.lines())[..] else { panic!("{message}") };
    let marked = quote.chars().zip(marks.chars()).filter(|(_, mark)| *mark == '^');
    (reason.into(), marked.map(|(letter, _)| letter).collect())
}

#[test]
fn mistakes_in_equations_are_shown_at_their_place() {
    for (text, reason, marked) in [
        ("a(n) = 1 + a(n-1)*a(n-2)", "product of terms", "a(n-1)*a(n-2)"),
        ("a(n) = a(n-1)^2; a(0) = 2", "product of terms", "a(n-1)^2"),
        ("a(n) = n a(n-1); a(0) = 1", "changes with the index", "n a(n-1)"),
        ("a(n) = 1/a(n-1); a(0) = 2", "divides by a term", "a(n-1)"),
        ("a(n) = a(n-1) + 1/n; a(1) = 1", "divisor", "n"),
        ("a(n) = a(n-1) + 1/(2-2); a(1) = 1", "zero", "(2-2)"),
        ("a(n) = a(n-1) + n^n; a(0) = 1", "power", "n^n"),
        ("a(n) = a(n-1) + 2^(n/2); a(0) = 1", "whole number", "2^(n/2)"),
        ("a(n) = a(n-1) + 3^2n; a(0) = 1", "exponent ends", "2n"),
        ("a(n) = 2a(n/2); a(1) = 1", "an index must be", "n/"),
        ("a(n) = a(n-1) + n!; a(0) = 1", "no meaning", "!"),
        ("a(n) = a(n-1) + c; a(0) = 1", "c has no value", "c"),
        ("a(n) = a(n-1) + b(n-1); a(0) = 1", "b has no equation", "b(n-1)"),
        ("a(n) = a(n-1) + a(n-2); a(0) = 1", "a(1) is missing", "a(n-2)"),
        ("a(n) = 2a(n-1)", "a(0) is missing", "a(n) = 2a(n-1)"),
        ("a(n) = 2a(n-1); a(0) = 1; a(2) = 4", "a(1) is missing", "a(2)"),
        ("a(n) = 2a(n-1) for n >= 3; a(0) = 1", "a(1) is missing", "n >= 3"),
        ("a(n) = 2a(n-1) for n >= 1; a(0) = 1; a(1) = 3", "a(1) = 2", "n >= 1"),
        ("a(n) = b(n-1); b(n) = b(n-1); a(0) = 1; b(1) = 1", "b(0) is missing", "b(n-1)"),
        ("a(n) = a(n-1); a(0) = 1; a(0) = 2", "already 1", "a(0)"),
        ("a(n) = 1; a(n) = 2", "already has an equation", "a(n) = 2"),
        ("a(n) = b(n); b(n) = a(n) + 1", "cycle", "a(n)"),
        ("a(n) = b(n+2); b(n) = a(n-1); a(0) = b(0) = 1", "cycle", "a(n-1)"),
        ("a_n = a_n-1 + a_n-2; a_0 = a_1 = 1", "braces", "a_n"),
        ("a(n) = a(n-1) + 1 a(0) = 1", "fixed index", "a(0)"),
        ("a(n) = (a(n-1) + 1]; a(0) = 1", "')' is expected", "]"),
        ("a(0) = 1\na(n) = 2 3", "line 2, column 10", "3"),
    ] {
        let error = text.parse::<Recurrence>().unwrap_err();
        let (found, mark) = reason_and_mark(&error);
        assert!(found.contains(reason), "{text}: {found}");
        assert_eq!((error.kind(), &*mark), (ErrorKind::Input, marked), "{text}");
    }
}

#[test]
fn mistakes_in_generating_functions_are_shown_at_their_place() {
    for (text, reason, marked) in [
        ("1/(1-x)(1-2x)", "above or below the line", "("),
        ("1/(x-x)", "zero", "(x-x)"),
        ("(1-4x)^(1/2)", "roots", "(1-4x)^(1/2)"),
        ("exp(x)", "ratio of polynomials", "exp(x)"),
        ("y/(1-x)", "y has no value", "y"),
    ] {
        let (found, mark) =
            reason_and_mark(&Recurrence::from_generating_function(text).unwrap_err());
        assert!(found.contains(reason) && mark == marked, "{text}: {found}, at {mark}");
    }
}

#[test]
fn the_command_line_refuses_what_makes_no_sense() {
    let doubling = "a(n) = 2a(n-1); a(0) = 1";
    for (arguments, status, reason) in [
        (&["term", "5"][..], 2, "required"),
        (&["term", "5", ""], 2, "no equation"),
        (&["term", "5", doubling, "--of", "b"], 2, "no sequence is called"),
        (&["term", "5", doubling, "--offset", "1"], 2, "cannot be used"),
        (&["term", "5", doubling, "--gf", "x"], 2, "cannot be used"),
        (&["term", "5", "--gf", "x", "--of", "a"], 2, "cannot be used"),
        (&["term", "5..3", doubling], 2, "empty"),
        (&["term", "5..", doubling], 2, "needs an end"),
        (&["term", "5", "--signature", "1/2", "--initial", "1", "--mod", "4"], 2, "no inverse"),
        (&["term", "5", "a(n) = 9^9^9"], 3, "too large"),
        (&["term", "5", "a(n) = (n+1)^1e9"], 3, "at most 1000"),
        (&["term", "5", "--gf", "1/(1-x^1e9)"], 3, "at most"),
        (&["term", "5", "a(n) = b(n-1e12); b(n) = n"], 3, "limit"),
        (&["solve", doubling, "--mod", "10"], 2, "not prime"),
        (&["solve", doubling, "--format", "csv"], 2, "cannot be written"),
    ] {
        let (found, out, messages) = run(arguments);
        assert_eq!((found, &*out), (Some(status), ""), "{arguments:?}: {messages}");
        assert!(messages.contains(reason), "{arguments:?}: {messages}");
    }
}

#[test]
fn damaged_text_is_answered_or_refused() {
    let texts = [
        "a(n) = 3*a(n-1) + 2*n^2 + (-2)^(n+1) for n >= 1; a(0) = 2",
        "a_{n+1}=a_n+2b_n, b[n]=a[n]/2+b[n-2]\ns(n)=b(n+1), a_0=b_0=b_1=1.5",
        r"x^2(1+x)/((1-x)^2 (1-\frac{x}{3})) + 2.5e1",
    ];
    let pieces = Vec::from_iter(
        "( ) [ { } _ ^ - + * / = ; , . \n # 0 1 9 e n a b x > é ≥ \\ for 1e15 a(0) a(n)".split(' '),
    );
    let options = Options::new().max_time(Duration::from_millis(50)).max_memory(20_000_000);
    let (mut rng, mut answered) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..6000 {
        let source = rng.usize(..texts.len());
        let mut letters = Vec::from_iter(texts[source].chars().map(String::from));
        for _ in 0..rng.usize(1..4) {
            let place = rng.usize(..letters.len());
            let piece = pieces[rng.usize(..pieces.len())];
            letters[place] = [String::new(), piece.into(), letters[place].clone() + piece]
                [rng.usize(..3)]
            .clone();
        }
        let text = letters.concat();
        let recurrence = match source {
            2 => Recurrence::from_generating_function(&text),
            _ => {
                text.parse().and_then(|all: Equations| all.recurrence(all.names().last(), &options))
            }
        };
        match recurrence.and_then(|recurrence| recurrence.options(options.clone()).rational_term(9))
        {
            Ok(_) => answered += 1,
            Err(error) => assert_ne!(error.kind(), ErrorKind::Mismatch, "{text}"),
        }
    }
    assert!((300..3000).contains(&answered), "{answered}");
}
