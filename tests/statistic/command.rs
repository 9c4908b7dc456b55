//! The command line. Terms with an A-number are from the On-Line Encyclopedia of Integer Sequences
//! (oeis.org, CC BY-SA 4.0), and are credited to their authors.

use crate::common::shell::{answer, shell};

fn rows(arguments: &str) -> String {
    answer(&format!("{arguments} --format list")).trim().replace(' ', "").replace('\n', "; ")
}

#[test]
fn entries_of_the_oeis() {
    // A193580, by Andrew Woods: kings on a board of 6 by 6.
    assert_eq!(
        rows("count words:01 --width 6 --length 6 --avoid 11,1/1,1./.1,.1/1. --by 1"),
        "1,36,520,3920,16834,42368,62266,51504,21792,3600"
    );
    // A051926, by Stephen G. Penrice: independent sets on a cylinder.
    assert_eq!(
        rows("series words:01 --width 4 --avoid 11,1/1 --wrap width --length 0..8"),
        "1,7,35,181,933,4811,24807,127913,659561"
    );
    // A046741, by N. J. A. Sloane: matchings of a ladder. The generating function is Emeric Deutsch's.
    let ladder = "tilings:2 --tiles 1x1,domino --by domino";
    assert_eq!(
        rows(&format!("series {ladder} --length 0..5")),
        "1; 1,1; 1,4,2; 1,7,11,3; 1,10,29,26,5; 1,13,56,94,56,8"
    );
    assert_eq!(
        answer(&format!("formula {ladder} -f plain --verify 2>/dev/null")),
        "(1-x*y)/(1-x-2*x*y-x^2*y+x^3*y^3)\n"
    );
    // A076791, by Roger Cuculière, and A118390, by Emeric Deutsch: occurrences of 00 and of 000.
    assert_eq!(
        rows("series words:01 --by 00 --length 0..6"),
        "1; 2; 3,1; 5,2,1; 8,5,2,1; 13,10,6,2,1; 21,20,13,7,2,1"
    );
    assert_eq!(
        rows("series words:01 --by 000 --length 5..8"),
        "24,5,2,1; 44,12,5,2,1; 81,26,13,5,2,1; 149,56,29,14,5,2,1"
    );
    // A063260, by Wolfdieter Lang: sums of dice.
    let dice = "1,2,3,4,5,6,5,4,3,2,1; 1,3,6,10,15,21,25,27,27,25,21,15,10,6,3,1";
    assert_eq!(
        rows(
            "series '0 0 0\n0 0 1\n0 0 2\n0 0 3\n0 0 4\n0 0 5' --input-format edges --multi --by-weight --moves 2..3"
        ),
        dice
    );
    // A068397, by Sharon Sela: dominoes on a ring.
    assert_eq!(
        rows("series tilings:2 --tiles domino --wrap length --length 1..10"),
        "1,5,4,9,11,20,29,49,76,125"
    );
}

#[test]
fn answers_in_each_shape() {
    for (arguments, expected) in [
        ("count words:01 --length 3 --by 11", "0 5\n1 2\n2 1\n"),
        ("count words:01 --length 3 --by 11 -f csv", "k,count\n0,5\n1,2\n2,1\n"),
        ("count words:01 --length 3 --by 11 --exactly 1..", "3\n"),
        ("count words:01 --length 3 --by 11 --exactly 1e15", "0\n"),
        ("series words:01 --length 1..2 --by 11", "1 2\n2 3 1\n"),
        (
            "series words:01 --length 1..2 --by 11 -f json",
            "{\"counts\": [[\"2\"], [\"3\", \"1\"]], \"indices\": [\"1\", \"2\"]}\n",
        ),
        ("count '[[0,2],[3,0]]' --moves 1 --by-weight -f list", "0, 0, 1, 1\n"),
        ("power '[[1,x],[1,0]]' 5 --left 1,0 --right 1,0", "1+4*x+3*x^2\n"),
        ("power '[[1 - t/2, t**2], [0, -1]]' 2", "1-t+1/4*t^2 -1/2*t^3\n0 1\n"),
        ("count '[[1+x]]' --moves 5 --mod 5", "1+x^5\n"),
        ("count '[[1+x]]' --moves 1e9 --exactly 2", "499999999500000000\n"),
        // The binomial coefficient is 10^e·(10^e − 1)/2, and 10^e is 4 modulo 7 for e = 10^18.
        ("count '[[1+x]]' --moves 10^10^18 --exactly 2 --mod 7", "6\n"),
        ("keypad 2 --list", "1 6\n1 8\n"),
        ("walk words:ACGT --avoid GAT,TT --length 8 --rank 20000", "CTAGGTGC\n"),
        ("walk words:01 --length 200 | head -1 | tr -s 0", "0\n"),
        ("walk tilings:2 --tiles domino --length 2", "aa/bb\nab/ab\n"),
        ("walk words:01 --match '1|01?' --length 0..", "0\n01\n1\n"),
        ("walk path:2 --moves 1 -f json", "{\"walks\": [[\"0\", \"1\"], [\"1\", \"0\"]]}\n"),
        (
            "walk '[[inf,1,5],[inf,inf,1],[inf,inf,inf]]' --semiring min-plus --from 0 --to 2 --moves 0..",
            "0 1 2\n",
        ),
        ("walk cycle:3 --from 0 --closed --self-avoiding --moves 3", "0 1 2 0\n0 2 1 0\n"),
    ] {
        assert_eq!(answer(arguments), expected, "{arguments}");
    }
}

#[test]
fn a_seed_fixes_the_samples() {
    let samples = |more: &str| {
        answer(&format!("walk tilings:4 --tiles domino --length 20 --sample 400 {more}"))
    };
    assert_eq!(samples("--seed 7 --threads 1"), samples("--seed 7 --threads 3"));
    assert_ne!(samples("--seed 7"), samples("--seed 8"));
    let picture = answer("walk tilings:2 --tiles domino --length 3 --sample 2 -f svg");
    assert_eq!(picture.matches("width=\"24\"").count(), 2 * 6);
}

#[test]
fn mistakes_are_named() {
    for (arguments, status, message) in [
        ("walk keypad --from 1 --vertices 3 --rank 5", 1, "0 to 4"),
        ("walk keypad --from 5 --moves 1 --sample 1", 1, "no such walk"),
        ("walk '[[-1]]' --moves 0.. --semiring min-plus", 1, "without end"),
        ("walk '[[1,-1],[1,0]]' --moves 2 --sample 1", 2, "negative"),
        ("walk '[[1/2]]' --moves 2 --rank 0", 2, "fractions"),
        ("walk keypad --moves 2 --mod 7", 2, "--mod"),
        ("walk keypad --moves 0..", 2, "give the range an end"),
        ("walk keypad --moves 2 --by 1", 2, "--exactly"),
        ("walk keypad --moves 1e15", 3, "shorter"),
        ("count keypad --moves 2 --exactly 1", 2, "--by"),
        ("count keypad --moves 10^10^18 --mod 7 --by 1", 2, "--exactly"),
        ("count keypad --moves 2 --by 12", 2, "no vertex"),
        ("count words:01 --length 1e12 --by 1", 3, "--up-to"),
        ("count '[[1/2]]' --moves 2 --by-weight", 2, "whole weights"),
        ("count '[[x,y],[1,0]]' --moves 2", 2, "one letter"),
        ("count words:01 --match '0*' --wrap length --length 2", 2, "--match"),
        ("count words:01 --wrap width --length 2", 2, "--width"),
        ("count words:01 --avoid '[02]' --length 2", 2, "not one of the letters"),
        ("count words:01 --letter-weights 0=1,0=2 --length 2", 2, "already"),
        ("count tilings:2 --tiles domino --by L3 --length 2", 2, "some of the tiles"),
        ("count tilings:2 --tiles '1x2,2*2x1' --length 2", 2, "different weights"),
        ("count tilings:2 --tiles domino,3x3 --length 2", 0, "3x3 does not fit"),
    ] {
        let (found, _, stderr) = shell(&format!("matwalk {arguments}"));
        assert!(found == status && stderr.contains(message), "{arguments}: {found}, {stderr}");
    }
}
