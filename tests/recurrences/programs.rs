//! Runs what `gp` and `sympy` output defines in those programs, against terms from plain stepping.
//!
//! They need PARI/GP as `gp`, and SymPy in `python3` or in the interpreter that `PYTHON` names. Run
//! them with `cargo test --test main recurrences:: -- --ignored`.

use crate::recurrences::{answer, draw};
use std::io::Write;
use std::process::{Command, Stdio};

/// Each is a question, and its first index.
const QUESTIONS: &[(&str, i64)] = &[
    ("a(n) = a(n-1) + a(n-2); a(1) = a(2) = 1", 1),
    ("a(n) = a(n-1) + a(n-2) + a(n-3) + n*2^n; a(0) = a(1) = 0; a(2) = 1", 0),
    ("a(n) = a(n-2) + a(n-6); a(-3) = 4; a(-2) = a(-1) = a(0) = a(1) = a(2) = 1; a(3) = 2", -3),
    ("a(n) = a(n-1)/2 - a(n-3)/3 + (-1)^n/5; a(9) = 1; a(10) = 2; a(11) = 0.25", 9),
    (
        "a(n) = a(n-1) + a(n-3) + b(n) + n^2; b(n) = b(n-1) + b(n-3); a(0) = a(1) = a(2) = 1; b(0) = b(1) = 0; b(2) = 1",
        0,
    ),
    (
        "a(n) = 2a(n-1) - 2a(n-2) + b(n); b(n) = b(n-5); a(-2) = 1; a(-1) = 3; b(0) = 1; b(1) = b(2) = b(3) = b(4) = 0",
        -2,
    ),
    ("a(n) = a(n-1)/2 + a(n-2); a(-2) = 1/3; a(-1) = 1", -2),
    ("a(n) = 0; a(0) = 3/4", 0),
    ("a(n) = 1e4400a(n-1) + 1/3; a(0) = 1", 0),
];

const MATRICES: &[&str] =
    &["[[1,1],[1,0]]", "[[0,1],[1,0]]", "[[5]]", "[[0,1],[0,0]]", "[[0.7,0.3],[0.4,0.6]]"];
const TERMS: i64 = 24;

/// A statement that fails unless `found` is `expected`, which is written in fractions.
fn check(format: &str, found: &str, expected: &str) -> String {
    match format {
        "gp" => format!("if({found} == {expected}, print(\"ok\"), print(\"wrong: {found}\"))\n"),
        _ => format!("print('ok' if {found} == sympify('{expected}') else 'wrong: {found}')\n"),
    }
}

/// The index from which a program says that its closed form holds.
fn holds_from(program: &str) -> i64 {
    let (_, rest) = program.split_once("the closed form holds for n >= ").unwrap();
    rest.lines().next().unwrap().parse().unwrap()
}

fn sequence_checks(format: &str) -> String {
    let mut script = String::new();
    for (text, first) in QUESTIONS {
        let program = answer(&["solve", text, "--format", format]);
        script += &format!("{program}\n");
        if program.contains("asymptotic") && !text.contains("1e4400") {
            script += &check(format, "round(10*asymptotic(3000)/a(3000))", "10");
        }
        let last = first + if text.contains("1e4400") { 2 } else { TERMS };
        for line in answer(&["term", &format!("{first}..{last}"), text, "--method", "dp"]).lines() {
            let (n, term) = line.split_once(' ').unwrap();
            script += &check(format, &format!("a({n})"), term);
            if n.parse::<i64>().unwrap() >= holds_from(&program) {
                script += &check(format, &format!("closed({n})"), term);
            }
        }
    }
    script
}

fn matrix_checks(format: &str) -> String {
    let mut rng = fastrand::Rng::with_seed(4);
    let random = (0..12).map(|seed| {
        let size = 2 + seed % 4;
        let mut entry = || if rng.bool() { "0".into() } else { draw(&mut rng, 12).to_string() };
        let rows = (0..size).map(|_| Vec::from_iter((0..size).map(|_| entry())).join(","));
        format!("[[{}]]", Vec::from_iter(rows).join("],["))
    });
    let mut script = String::new();
    for matrix in MATRICES.iter().map(ToString::to_string).chain(random) {
        let program = answer(&["power", &matrix, "n", "--format", format]);
        script += &format!("{program}\n");
        for n in holds_from(&program)..holds_from(&program) + 7 {
            let power = match format {
                "gp" => format!(
                    "Mat({})^{n}",
                    matrix
                        .replace("0.", "1/10*")
                        .replace("],[", ";")
                        .replace("[[", "[")
                        .replace("]]", "]")
                ),
                _ => format!("Matrix({})**{n}", matrix.replace("0.", "1/10*")),
            };
            script += &check(format, &format!("closed({n})"), &power);
        }
    }
    script
}

fn assert_all_hold(command: &mut Command, script: &str) {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(Vec::from_iter(out.lines().filter(|line| *line != "ok")), [""; 0]);
    assert_eq!(out.lines().count(), script.matches("wrong: ").count());
}

#[test]
#[ignore = "needs PARI/GP"]
fn gp_agrees() {
    let script = sequence_checks("gp") + &matrix_checks("gp");
    assert_all_hold(Command::new("gp").args(["-q", "-f", "-s", "1G"]), &script);
}

#[test]
#[ignore = "needs SymPy"]
fn sympy_agrees() {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".into());
    // This takes effect once the script is compiled, so it serves only the expected values.
    let opening = "import sys\nsys.set_int_max_str_digits(0)\n";
    let script = [opening, &sequence_checks("sympy"), &matrix_checks("sympy")].concat();
    assert_all_hold(Command::new(python).arg("-"), &script);
}
