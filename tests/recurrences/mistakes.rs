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
        ("a(n) = 2a(n/2); a(1) = 1", "an index must be", "a(n/2)"),
        ("a(2n) = 2a(n); a(2n+1) = 1", "distance", "a(n)"),
        ("a(2n) = a(2n-1); a(0) = 1", "no equation gives a(2*n + 1)", "a(2n) = a(2n-1)"),
        ("a(n) = floor(a(n-1)/2); a(0) = 9", "floor of a term", "floor(a(n-1)/2)"),
        ("a(n) = 3a(n-1) mod 7; a(0) = 1", "remainder of terms", "3a(n-1) mod 7"),
        ("a(n) = n + 1 mod 2", "unclear", "mod"),
        ("a(n) = binomial(2n, n)", "no polynomial", "binomial(2n, n)"),
        ("a(n) = sin(n)", "multiple of pi", "sin(n)"),
        ("a(n) = cos(n*pi/4)", "not fractions", "cos(n*pi/4)"),
        ("a(n) = floor(2^n/4)", "do not repeat", "floor(2^n/4)"),
        ("a(n) = n*sqrt(5)", "sqrt", "sqrt(5)"),
        ("a(n) = Sum_{k=0..n} k", "second index", "Sum_{k=0..n}"),
        ("T(n,k) = T(n-1,k)", "only variable", "k"),
        ("a(n) = n^2 = n(n-1) + 1", "forms differ", "a(n) = n^2 = n(n-1) + 1"),
        ("a(n) = 2a(n-1) for n < 9; a(0) = 1", "every later index", "n < 9"),
        ("a(n) = 2a(n-1); a(0..2) = [1, 2]", "3 indices", "a(0..2)"),
        ("a(n) = 0xFa(n-1); a(0) = 1", "hexadecimal", "0xFa"),
        ("E.g.f.: 1/(1-x)", "exponential", "E.g.f."),
        ("a(n) = a(n-1) + n!; a(0) = 1", "no meaning", "!"),
        ("a(n) = a(n-1) + c; a(0) = 1", "c has no value", "c"),
        ("a(n) = a(n-1) + b(n-1); a(0) = 1", "b has no equation", "b(n-1)"),
        ("a(n) = a(n-1) + a(n-2); a(0) = 1", "a(1) is missing", "a(n-2)"),
        ("a(n) = 2a(n-1)", "a(0) is missing", "a(n) = 2a(n-1)"),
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
        (&["term", "5", doubling, "--offset", "1"], 2, "its own indices"),
        (&["term", "5", doubling, "--gf", "x"], 2, "cannot be used"),
        (&["term", "5", "--gf", "x", "--of", "a"], 2, "cannot be used"),
        (&["term", "5..3", doubling], 2, "empty"),
        (&["term", "5..", doubling], 2, "needs an end"),
        (&["term", "5", "--signature", "1/2", "--initial", "1", "--mod", "4"], 2, "no inverse"),
        (&["term", "5", "a(n) = 9^9^9"], 3, "too large"),
        (&["term", "5", "a(n) = (n+1)^1e9"], 3, "at most 1000"),
        (&["term", "1e12", "--gf", "1/(1-x^1e9)"], 3, "at most"),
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
        "Empirical: a(n) = a(n-1) + floor(n/3) + n mod 2 + sin(n*pi/2) (with a(0)=0x1F). - _A. Name_",
        "a(2n) = 2a(2n-1) + C(n,2); a(n) = a(n-1) = a(n-1) + 0 if n is odd; a(0..1) = [1,1]",
        "h(i) = 0.6h(i-1) + 0.4h(i+1) for 0 < i < 5; h(0) = 1 + h(1); h(5) = 0; g(k) = h(k) + g(k-2); g(k) = 1 for k <= 0",
        "LinearRecurrence[{1, 1}, {0, 1}, 30] (* or *)",
    ];
    let pieces = Vec::from_iter(
        "( ) [ { } _ ^ - + * / = ; , . \n # 0 1 9 e n a b x > é ≥ \\ for 1e15 a(0) a(n) .. < % mod ⌊ pi even otherwise : 0x g.f. (End)".split(' '),
    );
    let options = Options::new().max_time(Duration::from_millis(50)).max_memory(20_000_000);
    let (mut rng, mut answered) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..9000 {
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
    assert!((400..4000).contains(&answered), "{answered}");
}
