//! `formula`, `guess`, `polynomial` and `term`, through the library and the command line.
//!
//! Terms and signatures with an A-number are from the OEIS (oeis.org, CC BY-SA 4.0).

use assert_cmd::cargo::cargo_bin_cmd;
use matwalk::formula::{
    GrowthKind, Recurrence, characteristic_polynomial, guess, minimal_polynomial,
};
use matwalk::{Graph, Options, nalgebra::DMatrix, num_bigint::BigInt};
use num_integer::Integer;
use serde_json::{Value, json};

const WIDE_PRIME: &str = "170141183460469231731687303715884105727";

fn run(line: &str, input: &str) -> (Option<i32>, String, String) {
    let output =
        cargo_bin_cmd!("matwalk").args(line.split(' ')).write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), out, err)
}

fn answer(line: &str, input: &str) -> String {
    let (status, out, err) = run(line, input);
    assert_eq!(status, Some(0), "{line}: {err}");
    out.trim_end().into()
}

fn page(line: &str, input: &str) -> Value {
    serde_json::from_str(&answer(&format!("{line} --format json"), input)).unwrap()
}

fn assert_refused(line: &str, input: &str, status: i32, cause: &str) {
    let (found, out, err) = run(line, input);
    assert_eq!((found, out.as_str()), (Some(status), ""), "{line}: {err}");
    assert!(err.contains(cause), "{line}: {err}");
}

fn strings(values: &[i64]) -> Value {
    values.iter().map(i64::to_string).collect()
}

fn integers(values: &[i64]) -> Vec<BigInt> {
    values.iter().map(|&value| value.into()).collect()
}

/// Signed matrices that are dense, sparse, triangular, nilpotent, or two equal blocks.
fn random_matrices() -> impl Iterator<Item = DMatrix<BigInt>> {
    (0..60).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = rng.usize(1..8);
        let dense = DMatrix::from_fn(size, size, |_, _| rng.i64(-3..4));
        let kept = |i: usize, j: usize| match seed % 5 {
            0 => dense[(i, j)],
            1 if rng.usize(..size) == 0 => dense[(i, j)],
            2 if i <= j => dense[(i, j)],
            3 if i < j => dense[(i, j)],
            4 if i % 2 == j % 2 => dense[(i / 2, j / 2)],
            _ => 0,
        };
        DMatrix::from_fn(size, size, kept).map(BigInt::from)
    })
}

#[test]
fn published_signatures_of_walk_counts_are_proved() {
    let petersen = "IheA@GUAo\n";
    let icosahedron = "KhFKFCrEk[n_\n";
    let cases: [(&str, &str, &[i64], &[i64]); 7] = [
        // A327692, A025607, A086349, A091000, A091001, A054879 and A054884.
        ("keypad --vertices 1.. --offset 0", "", &[0, 6, 0, -4], &[10, 20, 46, 104, 240]),
        ("board:8x8 --piece rook --from a1 --to a1", "", &[18, -44, -168], &[1, 0, 14]),
        ("board:3x3 --piece king", "", &[2, 12, 8], &[9, 40, 200]),
        ("- --from 0 --to 0", petersen, &[2, 5, -6], &[1, 0, 3]),
        ("- --from 0 --to 1", petersen, &[2, 5, -6], &[0, 1, 0]),
        ("hypercube:3 --from 0 --to 0 --step 2", "", &[10, -9], &[1, 3]),
        ("- --from 0 --to 0", icosahedron, &[4, 10, -20, -25], &[1, 0, 5, 10]),
    ];
    for (question, input, signature, initial) in cases {
        let page = page(&format!("formula {question} --verify"), input);
        assert_eq!(page["signature"], strings(signature), "{question}");
        assert_eq!(page["initial"], strings(initial), "{question}");
        assert_eq!((&page["holds_from"], &page["proved"]), (&json!(initial.len()), &json!(true)));
    }
}

#[test]
fn published_orders_on_the_chessboard() {
    // The degrees of the denominators in A025600 and A025597.
    for (question, order) in [("--from a1 --to a1", 32), ("--piece king --from a1 --to h8", 29)] {
        let page = page(&format!("formula board:8x8 {question}"), "");
        assert_eq!(page["signature"].as_array().unwrap().len(), order);
        assert!(page["closed_form"].as_str().unwrap().contains("over the roots r of"));
    }
}

#[test]
fn the_keypad_is_ready_to_submit() {
    let all = page("formula keypad --vertices 1.. --offset 1", "");
    assert_eq!(all["holds_from"], 6);
    // (10x + 20x² + 46x³ + 104x⁴ + 240x⁵)(1 - 6x² + 4x⁴), up to x⁵.
    assert_eq!(all["numerator"], strings(&[0, 10, 20, -14, -16, 4]));
    assert_eq!(all["denominator"], strings(&[1, 0, -6, 0, 4]));
    let corner = page("formula keypad --from 1 --digits 30", "");
    // sqrt(3 + sqrt(5)) in PARI/GP.
    assert_eq!(corner["growth"], "2.28824561127073719040029113432");
    let closed_form = corner["closed_form"].as_str().unwrap();
    assert_eq!(closed_form.matches("(3 + sqrt(5))^k").count(), 2, "{closed_form}");
    assert_eq!(closed_form.matches("(3 - sqrt(5))^k").count(), 2, "{closed_form}");
}

#[test]
fn formulas_regenerate_the_series_of_random_graphs() {
    let moduli = [None, Some(BigInt::from(3)), Some(WIDE_PRIME.parse().unwrap())];
    for (index, matrix) in random_matrices().enumerate() {
        let (graph, modulus) = (Graph::from_matrix(&matrix).unwrap(), &moduli[index % 3]);
        let options = modulus.iter().cloned().fold(Options::new(), Options::modulo);
        let reduced = |value: BigInt| modulus.iter().fold(value, |value, m| value.mod_floor(m));
        let (start, step, closed) = (index % 4, 1 + index / 20, index % 7 == 0);
        let walks = graph.walks().moves(start).step(step).offset(0).options(options.clone());
        let formula = if closed { walks.closed() } else { walks.from("0") }.formula().unwrap();

        let identity = DMatrix::identity(matrix.nrows(), matrix.nrows());
        let powers = std::iter::successors(Some(identity), |power| Some(power * &matrix));
        let counts =
            powers.map(|power| reduced(if closed { power.trace() } else { power.row(0).sum() }));
        let series: Vec<BigInt> = counts.skip(start).step_by(step).take(20).collect();

        let (signature, initial) = (formula.signature(), formula.initial().to_vec());
        let recurrence = Recurrence::new(signature, initial).unwrap().options(options.clone());
        let (numerator, denominator) = (formula.numerator(), formula.denominator());
        for (n, count) in series.iter().enumerate() {
            assert_eq!(recurrence.term(n).unwrap(), *count, "{matrix}");
            let product =
                denominator.iter().zip(series[..=n].iter().rev()).map(|(a, b)| a * b).sum();
            assert_eq!(reduced(product), numerator.get(n).cloned().unwrap_or_default());
        }
        assert_eq!(
            guess(&series, &options).unwrap().holds_from(),
            formula.holds_from(),
            "{matrix}"
        );
        formula.closed_form().unwrap();
    }
}

#[test]
fn kinds_of_growth_are_told_apart() {
    for (matrix, kind, rate) in [
        ("[[0,1],[0,0]]", "zero", "0"),
        ("[[1]]", "periodic", "1"),
        ("[[0,-1],[1,1]]", "periodic", "1"),
        ("[[1,1],[0,1]]", "polynomial", "1"),
        ("[[-1,1],[0,-1]]", "polynomial", "1"),
        ("[[1,1],[-1,1]]", "exponential", "1.4142135623730950488"),
    ] {
        let page = page(&format!("formula {matrix} --from 0"), "");
        assert_eq!(
            (&page["growth_kind"], &page["growth"]),
            (&json!(kind), &json!(rate)),
            "{matrix}"
        );
    }
}

#[test]
fn closed_forms_cover_repeated_roots_hidden_periods_and_late_starts() {
    let closed_form = |terms: Vec<i64>, offset: i64| {
        let formula = guess(&integers(&terms), &Options::new()).unwrap().offset(offset).unwrap();
        formula.closed_form().unwrap()
    };
    let of = |term: fn(u32) -> i64| closed_form((0..14).map(term).collect(), 0).unwrap();
    assert_eq!(of(|n| i64::from(n * n) * 3i64.pow(n) - 1), "a(n) = n^2*3^n - 1 for n >= 0");
    assert_eq!(of(|n| if n < 2 { 7 } else { 1 << (n - 2) }), "a(n) = 2^n/4 for n >= 2");
    assert_eq!(
        of(|n| (1 << n) + i64::from(n % 5 == 0)),
        "a(5*k) = 32^k + 1; a(5*k+1) = 2*32^k; a(5*k+2) = 4*32^k; a(5*k+3) = 8*32^k; \
         a(5*k+4) = 16*32^k for n >= 0"
    );
    assert_eq!(closed_form(vec![1, 2, 4], 100).unwrap(), "a(n) = 2^(n-100) for n >= 100");
}

#[test]
fn each_notation_spells_binets_formula() {
    for (format, expected) in [
        ("text", "a(n) = sqrt(5)*((1 + sqrt(5))/2)^n/5 - sqrt(5)*((1 - sqrt(5))/2)^n/5"),
        ("gp", "closed(n) = simplify(quadgen(20)*((1 + quadgen(20))/2)^n/5 - "),
        ("mathematica", "closed[n_] := Simplify[Sqrt[5]*((1 + Sqrt[5])/2)^n/5 - "),
        ("latex", r"\frac{\sqrt{5} \left(\frac{1 + \sqrt{5}}{2}\right)^{n}}{5} - "),
    ] {
        let page = answer(&format!("guess 0,1,1,2,3 --format {format}"), "");
        assert!(page.contains(expected) && !page.contains("proved"), "{page}");
    }
}

#[test]
fn guesses_count_their_spare_terms() {
    // A180413, then leading zeros, then a late start.
    for (terms, signature, holds_from, spare) in [
        ("0,144,576,1440,2880,5040,8064,12096,17280", &[4, -6, 4, -1][..], 4, 1),
        ("0,0,0,1,2,4,8,16,32,64", &[2], 4, 2),
        ("-9,5,1,1,2,3,5,8,13,21,34", &[1, 1], 4, 3),
        ("3,0,0", &[], 1, 1),
    ] {
        let page = page(&format!("guess {terms} --verify"), "");
        assert_eq!(page["signature"], strings(signature), "{terms}");
        assert_eq!((&page["holds_from"], &page["spare"]), (&json!(holds_from), &json!(spare)));
        assert_eq!(page["proved"], false);
    }
    let constant = guess(&integers(&[4, 4, 4]), &Options::new()).unwrap();
    assert_eq!(constant.growth().unwrap().unwrap().kind(), GrowthKind::Periodic);
}

#[test]
fn unconfirmed_guesses_are_refused() {
    let a254129 = "1,8,168,5840,261800,13180608,702273264,38641656768,2171652448680";
    let a025600 = answer("series board:8x8 --from a1 --to a1 --moves 0..31", "");
    for terms in [a254129, &a025600, "1,1,2,3", "5"] {
        assert_refused("guess -", terms, 1, "no recurrence is confirmed");
    }
    assert_refused("guess 0,0,0,0,0,1,0,0,0,1", "", 1, "holds from index 6");
    assert_refused("guess 16,8,4,2,1", "", 1, "fractions");
}

#[test]
fn ten_thousand_terms_modulo_a_prime() {
    const PRIME: u64 = 998_244_353;
    let mut rng = fastrand::Rng::with_seed(9);
    let [signature, mut terms] =
        [(); 2].map(|()| Vec::from_iter((0..4990).map(|_| rng.u64(1..PRIME))));
    while terms.len() < 10_000 {
        let products = signature.iter().zip(terms.iter().rev()).map(|(c, term)| c * term % PRIME);
        terms.push(products.sum::<u64>() % PRIME);
    }
    let [signature, terms] =
        [signature, terms].map(|list| Vec::from_iter(list.into_iter().map(BigInt::from)));
    let formula = guess(&terms, &Options::new().modulo(PRIME)).unwrap();
    assert_eq!((formula.signature(), formula.spare()), (signature, Some(20)));
}

#[test]
fn lists_are_read_as_people_save_them() {
    for list in [
        "1 1 2 3 5 8",
        "[1, 1, 2,\n 3, 5, 8]",
        "1, 1, 2, 3, 5, 8, ...",
        "\u{feff}1\r\n1\r\n2\r\n\r\n3\r\n5\r\n8\r\n",
        "1, 1,\n2, 3,\n5, 8",
        "# A000045\n1 1\n2 1\n3 2\n4 3\n5 5\n6 8\n",
        "n,count\n0,1\n1,1\n2,2\n3,3\n4,5\n5,8\n",
    ] {
        let page = page("guess -", list);
        assert_eq!((&page["initial"], &page["spare"]), (&strings(&[1, 1]), &json!(2)), "{list}");
    }
    assert_refused("guess -", "1 1\n2 1\n3 2\n4 3\n6 8\n", 2, "line 5");
}

#[test]
fn bad_questions_name_their_cause() {
    for (line, status, cause) in [
        ("guess -", 2, "empty"),
        ("guess 1,2.5.1,3", 2, "entry 2"),
        ("guess 1,,3", 2, "entry 2"),
        ("guess missing.txt", 2, "missing.txt: cannot read"),
        ("guess 1,2,4 --mod 10", 2, "not prime"),
        ("guess 1,2,4 --digits 0", 2, "digits"),
        ("guess 1,2,4 --format svg", 2, "cannot be written as svg"),
        ("term 5 --signature 1,1 --initial 1", 2, "2 initial terms"),
        ("term 5 --signature 1,x --initial 1,1", 2, "--signature: entry 2"),
        ("term 5 --signature= --initial 1", 2, "empty"),
        ("term -1 --signature 0 --initial 1", 1, "no term before"),
        ("term 1e18 --signature 1,1 --initial 0,1", 3, "--mod"),
        ("formula keypad --mod 2^64+1", 2, "not prime"),
        ("formula keypad --moves 0..9", 2, "no last term"),
        ("formula keypad --offset 1e9", 3, "offset"),
        ("polynomial keypad --minimal --mod 1", 2, "not prime"),
        ("polynomial cycle:1e6", 3, "limit"),
    ] {
        assert_refused(line, "", status, cause);
    }
}

/// det(xI - A) by Faddeev and LeVerrier.
fn plain_characteristic(a: &DMatrix<BigInt>) -> Vec<BigInt> {
    let (mut coefficients, mut partial) = (integers(&[1]), a.clone());
    for k in 1..=a.nrows() {
        coefficients.insert(0, -partial.trace() / k);
        partial = a * &partial + a * coefficients[0].clone();
    }
    coefficients
}

#[test]
fn polynomials_agree_with_plain_methods() {
    for (index, matrix) in random_matrices().enumerate() {
        let matrix = matrix * BigInt::from(10).pow(index as u32 % 3 * 25);
        let (graph, size) = (Graph::from_matrix(&matrix).unwrap(), matrix.nrows());
        let exact = plain_characteristic(&matrix);
        // Random weights on the entries of the powers make a sequence with the minimal polynomial.
        let mut rng = fastrand::Rng::with_seed(10);
        let weights = DMatrix::from_fn(size, size, |_, _| BigInt::from(rng.u64(..)));
        let powers = std::iter::successors(Some(weights), |power| Some(power * &matrix));
        let terms: Vec<BigInt> = powers.take(2 * size + 1).map(|power| power.trace()).collect();
        for modulus in ["", "998244353", WIDE_PRIME, "1", "12", "18446744073709551616"] {
            let modulus: Option<BigInt> = modulus.parse().ok();
            let options =
                modulus.iter().cloned().fold(Options::new().verify(true), Options::modulo);
            let reduced = |c: &BigInt| modulus.iter().fold(c.clone(), |c, m| c.mod_floor(m));
            let expected: Vec<BigInt> = exact.iter().map(reduced).collect();
            assert_eq!(
                characteristic_polynomial(&graph, &options).unwrap().coefficients(),
                expected
            );
            let Ok(formula) = guess(&terms, &options) else {
                assert!(minimal_polynomial(&graph, &options).is_err());
                continue;
            };
            let mut expected = formula.denominator();
            expected.resize(formula.initial().len() + 1, BigInt::ZERO);
            expected.reverse();
            assert_eq!(minimal_polynomial(&graph, &options).unwrap().coefficients(), expected);
        }
    }
}

#[test]
fn minimal_polynomials_that_have_fooled_other_tools() {
    let huge = BigInt::from(10).pow(400);
    let expected = format!("{huge} {} 1", -&huge - 1);
    assert_eq!(answer("polynomial [[1e400,1],[0,1]] --minimal --format plain", ""), expected);
    assert_eq!(answer("polynomial [[0,0],[0,0]] --minimal", ""), "x");
    // Modulo the two greatest primes under 2^30, this is the identity.
    let unlucky = (1i64 << 30) - 35;
    let line = format!("polynomial [[1,{}],[0,1]] --minimal", unlucky * (unlucky - 6));
    assert_eq!(answer(&line, ""), "x^2 - 2*x + 1");
    assert_eq!(answer("polynomial [[1,2],[0,1]] --minimal --mod 2", ""), "x + 1");
}

#[test]
fn far_terms() {
    // The values are PARI/GP's.
    let fibonacci =
        |rest: &str| answer(&format!("term --signature 1,1 --initial 0,1 {rest} --verify"), "");
    assert_eq!(fibonacci("2^64 --mod 1e9+7"), "973194846");
    assert_eq!(fibonacci("1e18 --mod 2^127-1"), "123290909414740091413961777814629569736");
    assert_eq!(
        fibonacci("1e6 --summary"),
        "19532821287077577316...68996526838242546875 (208988 digits)"
    );
    assert_eq!(page("term 1e30 --signature 2,-1 --initial -1,0", "")["count"], "9".repeat(30));
    // A327692 holds only after its fifth term.
    for (n, term) in [(4, "240"), (5, "544"), (26, "19453763584")] {
        assert_eq!(
            answer(&format!("term {n} --signature 0,6,0,-4 --initial @-"), "10 20 46 104 240"),
            term
        );
    }
}

#[test]
fn a_far_term_of_a_long_recurrence() {
    // a(n) = a(n-1) + a(n-5000) - a(n-5001) makes 0, .., 0, 1 into n / 5000, rounded down.
    let (mut signature, mut initial) = (vec![0; 5001], vec![0; 5001]);
    (signature[0], signature[4999], signature[5000], initial[5000]) = (1, 1, -1, 1);
    let recurrence = Recurrence::new(signature, initial).unwrap();
    let term = recurrence.options(Options::new().modulo(998_244_353)).term(10u64.pow(18));
    assert_eq!(term.unwrap(), (10u64.pow(18) / 5000 % 998_244_353).into());
}

#[test]
fn a_guess_in_fractions_that_runs_far_past_its_time_limit_is_stopped() {
    let outcome =
        matwalk::formula::guess_fractions([16, 8, 4, 2, 1], &crate::common::overrunning());
    assert_eq!(outcome.unwrap_err().kind(), matwalk::ErrorKind::Limit);
}
