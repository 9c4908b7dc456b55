//! Typed letters, patterns, expressions and tiles: what they mean, and how they are refused.

use crate::words::counts;
use fastrand::Rng;
use matwalk::{ErrorKind, Graph, Options, Result, Tilings, Words};

/// Checks the reason, and that the caret stands under the start of `rest`.
fn assert_shown(outcome: Result<Graph>, reason: &str, rest: &str) {
    let error = outcome.unwrap_err();
    let message = error.to_string();
    let [why, quoted, caret] = Vec::from_iter(message.lines())[..] else { panic!("{message}") };
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(why.contains(reason), "{message}");
    assert_eq!(String::from_iter(quoted.chars().skip(caret.len() - 1)), rest, "{message}");
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    let (words, strip) = (|| Words::new("01"), || Tilings::new(4));
    assert_shown(Words::new("0,1").graph(), "side by side", ",1");
    assert_shown(Words::new("αβz-a").graph(), "backwards", "z-a");
    assert_shown(Words::new("a-fc").graph(), "twice", "c");
    assert_shown(words().avoid("11,120").graph(), "'2' is not one of the letters 01", "20");
    assert_shown(words().avoid("11\n\n00,1x").graph(), "line 3", "x");
    assert_shown(words().avoid("11,,00").graph(), "missing", ",00");
    assert_shown(words().avoid("11,").graph(), "missing", ",");
    assert_shown(words().contain("1/1").graph(), "only arrays", "/1");
    assert_shown(words().contain("1\\").graph(), "backslash", "\\");
    assert_shown(words().width(3).avoid("11/0").graph(), "dots", "0");
    assert_shown(words().matching("0(1|0").graph(), "unclosed", "(1|0");
    assert_shown(words().matching("(0|2)*").graph(), "not one of the letters", "2)*");
    assert_shown(words().matching(r"(0)\1").graph(), "backreferences", r"\1");
    assert_shown(words().matching(r"0\b").graph(), "boundaries", r"\b");
    assert_shown(strip().tiles("domino,Q5").graph(), "no tile", "Q5");
    assert_shown(strip().tiles("L3,0x2").graph(), "at least one row", "0x2");
    assert_shown(strip().tiles("##/#o").graph(), "for a cell", "o");
    assert_shown(strip().tiles("##,../..").graph(), "no cell", "../..");
}

#[test]
fn letters_may_be_any_characters() {
    let count = |words: Words| counts(&words.graph().unwrap(), 3)[3];
    assert_eq!(count(Words::new("a-z0-9_")), 37 * 37 * 37);
    assert_eq!(count(Words::new("+-").avoid("--")), 5);
    assert_eq!(count(Words::new(r"\.\,").avoid(r"\,\,")), 5);
    assert_eq!(count(Words::new("é字").avoid(" 字字 \r\n")), 5);
    assert_eq!(count(Words::new("α-ω").matching("[α-γ]+")), 27);
    assert_eq!(count(Words::new("a-c0-1").matching(r"(?i)A\d\w")), 10);
    assert_eq!(count(Words::new("ab").matching("a|aaa|a+?")), 1);
}

#[test]
fn a_fixed_rectangle_has_its_rows_along_the_strip() {
    let count = |tiles| counts(&Tilings::new(3).tiles(tiles).fixed(true).graph().unwrap(), 4);
    assert_eq!(count("2x3"), [1, 0, 1, 0, 1]);
    assert_eq!(count("3x2"), [1, 0, 0, 0, 0]);
    assert_eq!(count("domino,1x2,##,2x1"), [1, 0, 3, 0, 11]);
}

#[test]
fn sizes_past_all_reason_are_refused() {
    let refusals = [
        Words::new("ab").matching("((a{1000}){1000}){1000}").graph(),
        Words::new("ab").width(usize::MAX).graph(),
        Tilings::new(4).tiles("99999999999999999999x2").graph(),
    ];
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err().kind() == ErrorKind::Limit));
}

#[test]
fn random_text_is_read_or_refused() {
    const PIECES: [&str; 36] = [
        "a", "b", "a", "b", "é", "字", ".", ",", "/", "-", "\\", "\n", " ", "#", "##", "x", "0",
        "2", "L3", "domino", "(", ")", "[", "]", "{", "}", "{2}", "*", "?", "|", "^", "$", "(?i)",
        "(?m)", "(?-u)", "\\w",
    ];
    let (mut rng, options) = (Rng::with_seed(5), Options::new().max_memory(200_000));
    let mut read = [0; 5];
    for _ in 0..3000 {
        let text = String::from_iter((0..rng.usize(0..7)).map(|_| *rng.choice(&PIECES).unwrap()));
        let words = || Words::new("abé").options(options.clone());
        let outcomes = [
            Words::new(&text).graph(),
            words().avoid(&text).graph(),
            words().width(2).contain(&text).graph(),
            words().matching(&text).graph(),
            Tilings::new(3).tiles(&text).options(options.clone()).graph(),
        ];
        for (outcome, read) in outcomes.into_iter().zip(&mut read) {
            match outcome {
                Ok(_) => *read += 1,
                Err(error) => {
                    assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit), "{text:?}")
                }
            }
        }
    }
    assert!(read.iter().all(|read| (20..2500).contains(read)), "{read:?}");
}
