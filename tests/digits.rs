//! Proved digits, as a shell sees them. Values at large exponents are from PARI/GP's logarithms.
#![cfg(feature = "cli")]

use assert_cmd::cargo::cargo_bin_cmd;

/// The status, and the lines of stdout or else of stderr, joined by slashes.
fn run(arguments: &str) -> (i32, String) {
    let output = cargo_bin_cmd!("matwalk").args(arguments.split(' ')).output().unwrap();
    let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    let text = String::from_utf8(text).unwrap();
    (output.status.code().unwrap(), Vec::from_iter(text.lines()).join(" / "))
}

fn check(cases: &[(&str, &str)]) {
    for (arguments, answer) in cases {
        assert_eq!(run(arguments), (0, (*answer).to_owned()), "{arguments}");
        assert_eq!(run(&format!("{arguments} --verify")), (0, (*answer).to_owned()), "{arguments}");
    }
}

#[test]
fn digits_are_given_at_any_exponent() {
    check(&[
        ("keypad 10 --digits 6", "1424.00"),
        ("term 1e18 --signature 2 --initial 1 --digits 6", "1.63583e301029995663981195"),
        ("term -1e18 --signature 2 --initial 1 --digits 3", "6.11e-301029995663981196"),
        ("term -5..1e18 --sum --signature 2 --initial 1 --digits 3", "3.27e301029995663981195"),
        ("term -3..2 --sum --signature 1,2 --initial 0,1 --digits 4", "2.625"),
        ("term -2..1 --signature 3 --initial 1 --digits 2", "-2 0.11 / -1 0.33 / 0 1.0 / 1 3.0"),
        (
            "table [[0,2],[2,0]] --moves 1e18 --format edges --digits 1",
            "# Directed graph / # The weights are multiplicities. / # Vertices: [\"0\", \"1\"] / \
             0 0 2e301029995663981195 / 1 1 2e301029995663981195",
        ),
        ("keypad 1e6 --digits 5", "1.5724e359502"),
        ("keypad 1e18 --digits 10", "8.602291974e359502638081969330"),
        ("keypad 5 --self-avoiding --digits 2", "5.0"),
        ("power [[0.7,0.3],[0.4,0.6]] 5 --digits 5", "0.57247 0.42753 / 0.57004 0.42996"),
        (
            "power [[2,1],[5,3]] -1e18 --left 1,0 --right 1,0 --digits 8",
            "7.4041682e680452262867343554",
        ),
        (
            "series [[2]] --moves 1e18..1e18+1 --format list --digits 3",
            "1.64e301029995663981195, 3.27e301029995663981195",
        ),
        // A knight is in a corner for 2/336 of the time, and only after an even number of moves.
        ("count board:8x8 --random-walk --from a1 --to a1 --moves 1e18 --digits 9", "0.0119047619"),
        ("count board:8x8 --random-walk --from a1 --to a1 --moves 1e18+1 --digits 9", "0"),
    ]);
}

#[test]
fn roots_may_be_complex_repeated_or_under_one() {
    check(&[
        (
            "power [[1,2],[-3,1]] 1e40 --left 1,0 --right 1,0 --digits 12",
            "5.32758501873e4225490200071284153561081292963180967417",
        ),
        (
            "power [[3,1],[0,3]] 1e30 --left 1,0 --digits 5",
            "1.3041e477121254719662437295027903255 4.3470e477121254719662437295027903284",
        ),
        ("power [[1/2,1/2],[0,1]] 1e18 --digits 3", "6.11e-301029995663981196 1.00 / 0 1.00"),
        ("power [[1/2]] 1e18..1e30 --digits 8", "1.2226189e-301029995663981195"),
    ]);
}

#[test]
fn exact_cancellation_leaves_what_is_left() {
    check(&[
        (
            "count [[7,0,0],[0,-7,0],[0,0,2]] --moves 1e18+1 --digits 10",
            "3.271665470e301029995663981195",
        ),
        ("power [[2,-1],[1,1]] 1e18 --left 1,0 --digits 5", "0 -4.4413e238560627359831218"),
        ("power [[3,1],[0,3]] 1e18 --left 1,0 --right -1e18,3 --digits 5", "0"),
        ("count [[-1,0],[0,1/2]] --moves 1e18..3e18+1 --digits 8", "1.2226189e-301029995663981195"),
    ]);
}

#[test]
fn summaries_keep_exact_digits_on_either_side_of_a_power_of_ten() {
    let summary = |first: &str, last: &str, more: u64| {
        format!("{first}...{last} ({} digits)", 10u64.pow(18) + more)
    };
    let [nines, zeros, ones] = ["9", "0", "1"].map(|digit| digit.repeat(20));
    let (one, mixed) =
        (format!("1{}", &zeros[1..]), "power [[10,0],[0,9]] 1e18 --summary --left 1,1");
    check(&[
        (
            "keypad 1e18 --summary",
            "86022919735718490633...51871870040893554688 (359502638081969331 digits)",
        ),
        ("term 1e18 --signature 11,-10 --initial 0,9 --summary", &summary(&nines, &nines, 0)),
        ("power [[10]] 1e18 --summary", &summary(&one, &zeros, 1)),
        ("power [[10]] 0..1e18 --summary", &summary(&ones, &ones, 1)),
        (&format!("{mixed} --right 1,1"), &summary(&one, "40000000000000000001", 1)),
        (&format!("{mixed} --right 1,-1"), &summary(&nines, "59999999999999999999", 0)),
        (
            &format!("{mixed} --right -1,1"),
            &format!("-{}", summary(&nines, "59999999999999999999", 0)),
        ),
        ("power [[1,1],[0,1]] 1e30 --summary", &format!("1 1{} / 0 1", "0".repeat(30))),
    ]);
}

#[test]
fn summaries_of_fractions_are_in_lowest_terms() {
    let power = |last: &str| format!("16358327350851000594...{last} (301029995663981196 digits)");
    let (whole, less_one) = (power("67743740081787109376"), power("67743740081787109375"));
    check(&[
        ("power [[1/2,1/2],[0,1]] 1e18 --summary", &format!("1/{whole} {less_one}/{whole} / 0 1")),
        ("power [[1/2]] 1..1e18 --summary", &format!("{less_one}/{whole}")),
        ("power [[1/3,2/3],[1/3,2/3]] 1e18 --summary", "1/3 2/3 / 1/3 2/3"),
    ]);
}

#[test]
fn formats_write_exponents_in_their_own_way() {
    check(&[
        ("keypad 100 --digits 2 --format json", "{\"count\": \"3.2e35\"}"),
        ("keypad 100 --digits 2 --format mathematica", "3.2*^35"),
        ("keypad 100 --digits 2 --format latex", "3.2 \\times 10^{35}"),
        (
            "power [[1/3]] 1 --digits 2 --format mtx",
            "%%MatrixMarket matrix coordinate real general / 1 1 1 / 1 1 0.33",
        ),
    ]);
}

#[test]
fn what_cannot_be_done_is_refused_with_the_reason() {
    let cancelling = "power [[2,-1],[1,1]] 1e18 --digits 5 --method squaring";
    let cases = [
        ("keypad 1e18", 3, "--digits D and by --summary"),
        ("keypad 1e18 --digits 1e7 --max-time 1s", 3, "--max-time"),
        ("keypad 1e18 --digits 1e7 --max-memory 1M", 3, "--max-memory"),
        (cancelling, 3, "cannot be decided"),
        ("power [[2]] n --digits 3", 2, "closed form"),
        ("keypad 9 --digits 0", 2, "1 or more"),
        ("keypad 9 --digits 3 --mod 7", 2, "--mod"),
        ("keypad 9 --digits 3 --summary", 2, "not for both"),
        ("table keypad --moves 9 --digits 3 --format svg", 2, "heat map"),
        ("keypad 1e18 --digits 3 --dry-run", 0, "estimate: 3 digits"),
    ];
    for (arguments, status, reason) in cases {
        let (found, text) = run(arguments);
        assert!(found == status && text.contains(reason), "{arguments}: {found} {text}");
    }
}
