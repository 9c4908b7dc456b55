//! Entries of the On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0).
//!
//! The terms and recurrences are those of the entries, and are credited to their authors.

use crate::words::command::answer;
use serde_json::Value;

/// One command gives the terms from the index `first`, and one proves the signature.
fn reproduce(problem: &str, first: usize, terms: &str, signature: &[i64]) -> Value {
    let step = if problem.contains("--step 2") { 2 } else { 1 };
    let last = first + step * terms.matches(',').count();
    let series = answer(&format!("series {problem} --length {first}..{last} --format list"));
    assert_eq!(series.trim().replace(' ', ""), terms, "{problem}");
    let formula = format!("formula {problem} --length {first}.. --offset {first} --format json");
    let formula: Value = serde_json::from_str(&answer(&formula)).unwrap();
    let signature = Vec::from_iter(signature.iter().map(i64::to_string));
    assert_eq!(formula["signature"], Value::from(signature), "{problem}");
    assert_eq!(formula["proved"], true);
    formula
}

#[test]
fn words() {
    // A164387, by R. H. Hardin. The recurrence is N. J. A. Sloane's.
    let terms = "1,2,4,8,14,25,45,82,149,270,489,886,1606,2911,5276,9562,17330,31409";
    reproduce("words:01 --avoid 0000,0010", 0, terms, &[1, 1, 0, 1, 1]);
    reproduce("words:01 --avoid 11.1", 0, terms, &[1, 1, 0, 1, 1]);
    // A050231, by Eric W. Weisstein. The recurrence is David Nacin's.
    let terms = "0,0,1,3,8,20,47,107,238,520,1121,2391,5056,10616,22159,46023,95182";
    reproduce("words:HT --contain HHH", 1, terms, &[3, -1, -1, -2]);
    reproduce("words:HT --match .*H{3}.*", 1, terms, &[3, -1, -1, -2]);
}

#[test]
fn arrays() {
    // A051737, by Stephen G. Penrice. The recurrence is Yong Kong's.
    let terms = "1,8,41,227,1234,6743,36787,200798,1095851,5980913,32641916,178150221";
    reproduce("words:01 --width 4 --avoid 11,1/1", 0, terms, &[4, 9, -5, -4, 1]);
}

/// These are by R. H. Hardin, and mark their recurrences as empirical or conjectured.
#[test]
fn arrays_whose_recurrences_were_empirical() {
    // A209220, for n > 8.
    let terms = "9,81,100,196,324,576,1024,1764,3136,5476,9604,16900,29584,51984";
    let problem = "words:01 --width 4 --avoid 000,010,0/1/0,1/1/1";
    assert_eq!(reproduce(problem, 1, terms, &[1, 1, 1, -1, 1, -1])["holds_from"], 9);
    // A207929, for n > 5. Its arrays are 3 by n, so its columns are the rows here.
    let terms = "6,36,72,144,360,900,2160,5184,12528,30276,73080,176400,425880";
    let problem = "words:01 --width 3 --avoid 0/0/0,0/1/0,000,111";
    assert_eq!(reproduce(problem, 1, terms, &[2, 0, 2, 1])["holds_from"], 6);
    // A207596, for n > 4, as Colin Barker conjectured.
    let terms = "15,225,825,1995,3915,6765,10725,15975,22695,31065,41265,53475,67875";
    let problem = "words:01 --width 5 --avoid 000,010,0/0/1,1/0/1";
    assert_eq!(reproduce(problem, 1, terms, &[4, -6, 4, -1])["holds_from"], 5);
}

#[test]
fn tilings() {
    // A005178 from its second term, by N. J. A. Sloane, David Singmaster and Frans J. Faase.
    let terms = "1,1,5,11,36,95,281,781,2245,6336,18061,51205,145601,413351,1174500";
    reproduce("tilings:4 --tiles domino", 0, terms, &[1, 5, 1, -1]);
    // A003775, by Frans J. Faase.
    let terms = "1,8,95,1183,14824,185921,2332097,29253160,366944287,4602858719";
    reproduce("tilings:5 --tiles domino --step 2", 0, terms, &[15, -32, 15, -1]);
    // A054854, by Silvia Heubach.
    let terms = "1,1,5,11,35,93,269,747,2115,5933,16717,47003,132291,372157,1047181";
    reproduce("tilings:4 --tiles 1x1,2x2", 0, terms, &[2, 3, -2]);
    // A127867, by Silvia Heubach.
    let terms = "1,1,11,39,195,849,3895,17511,79339,358397,1620843,7326991,33127155";
    reproduce("tilings:3 --tiles 1x1,L3", 0, terms, &[3, 7, -1, 2]);
}

#[test]
fn tilings_by_every_tetromino_and_pentomino() {
    // A174248, by Bob Harris. The signature is from Alois P. Heinz's generating function.
    let terms = "1,1,4,23,117,454,2003,9157,40899,179399,796558,3546996,15747348";
    let signature = [
        2, 8, 8, 54, -77, -290, -76, -548, 469, 2258, 414, 1970, -1053, -6885, -1620, -3349, 1102,
        9566, 3210, 2786, -489, -6047, -2600, -1102, 60, 1476, 659, 225, 39, -123, -50, -13, -3, 3,
        1,
    ];
    reproduce("tilings:4 --tiles I4,L4,O4,S4,T4", 0, terms, &signature);
    // A174249, by Bob Harris.
    let tiles = "F5,I5,L5,N5,P5,T5,U5,V5,W5,X5,Y5,Z5";
    assert_eq!(
        answer(&format!("series tilings:5 --tiles {tiles} --length 0..9 --format list")),
        "1, 1, 5, 56, 501, 4006, 27950, 214689, 1696781, 13205354\n"
    );
}
