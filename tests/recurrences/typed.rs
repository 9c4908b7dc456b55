//! Terms, ranges and sums, against plain loops.

use crate::recurrences::{answer, draw, fraction, json, run, whole};
use matwalk::formula::{Equations, Evidence, Formula, Recurrence, guess_fractions};
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Format, Options, Rational};
use num_integer::Integer;
use num_traits::{Pow, Zero};

const PRIME: u64 = 1_000_003;

fn residue(value: &Rational) -> Rational {
    let inverse = value.denom().modinv(&PRIME.into()).unwrap();
    Rational::from_integer((value.numer() * inverse).mod_floor(&BigInt::from(PRIME)))
}

/// A random system as text, its first index, and 30 terms of each sequence by a plain loop.
fn random_system(seed: u64) -> (String, i64, Vec<Vec<Rational>>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (count, reach, first) = (rng.usize(1..4), rng.usize(1..4), rng.i64(-3..4));
    let odds = if seed.is_multiple_of(3) { 4 } else { u8::MAX };
    let (names, shift) = (["a", "F", "c2"], rng.i64(-1..3));
    let (mut statements, mut rules, mut terms) = (vec![], vec![], vec![]);
    for own in 0..count {
        let mut parts = vec![];
        let (mut uses, mut forcing) = (vec![], vec![]);
        for _ in 0..rng.usize(1..5) {
            let (other, coefficient) = (rng.usize(..count), draw(&mut rng, odds));
            let lag = rng.usize(usize::from(other >= own)..=reach);
            let (name, index) = (names[other], shift - lag as i64);
            parts.push(match rng.u8(..3) {
                0 => format!("({coefficient})*{name}(n{index:+})"),
                1 => format!("{name}[n {index:+}]({coefficient})"),
                _ => format!("{coefficient} {name}_{{n{index:+}}}"),
            });
            uses.push((other, lag, coefficient));
        }
        for _ in 0..rng.usize(..3) {
            let (coefficient, degree) = (draw(&mut rng, odds), rng.u32(..3));
            let base =
                Some(draw(&mut rng, odds)).filter(|base| !base.is_zero()).unwrap_or(whole(1));
            parts.push(format!("({coefficient})n^{degree}({base})^n"));
            forcing.push((coefficient, degree, base));
        }
        statements.push(format!("{}(n{shift:+}) = {}", names[own], parts.join(" + ")));
        let given = Vec::from_iter((0..reach + rng.usize(..2)).map(|_| draw(&mut rng, odds)));
        let values = given.iter().zip(first..);
        statements.extend(values.map(|(value, n)| format!("{}({n}) = {value}", names[own])));
        rules.push((uses, forcing));
        terms.push(given);
    }
    for place in 0..30 {
        for (own, (uses, forcing)) in rules.iter().enumerate() {
            if place < terms[own].len() {
                continue;
            }
            let n = first + place as i64 - shift;
            let used = uses.iter().map(|(other, lag, c)| c * &terms[*other][place - lag]);
            let forced =
                forcing.iter().map(|(c, k, b)| c * whole(n.pow(*k)) * Pow::pow(b, n as i32));
            let term = used.chain(forced).sum();
            terms[own].push(term);
        }
    }
    rng.shuffle(&mut statements);
    (statements.join(["; ", ", ", "\n"][rng.usize(..3)]), first, terms)
}

#[test]
fn random_systems_agree_with_plain_loops() {
    for seed in 0..120 {
        let (text, first, terms) = random_system(seed);
        let equations: Equations = text.parse().unwrap_or_else(|error| panic!("{error}"));
        let own = seed as usize % terms.len();
        let (name, terms) = (["a", "F", "c2"][own], &terms[own]);
        let options = Options::new().verify(seed.is_multiple_of(4));
        let recurrence = equations.recurrence(Some(name), &options).unwrap();
        assert_eq!(recurrence.series(first..=first + 29).unwrap(), *terms, "{text}");
        assert_eq!(recurrence.rational_term(first + 29).unwrap(), terms[29], "{text}");
        let sum: Rational = terms[1..25].iter().sum();
        assert_eq!(recurrence.sum(first + 1..=first + 24).unwrap(), sum, "{text}");

        let formula = recurrence.formula().unwrap();
        assert_eq!(formula.recurrence().series(first..=first + 29).unwrap(), *terms, "{text}");
        assert_eq!(
            formula.scale() == (&1.into(), &1.into()),
            terms.iter().all(Rational::is_integer)
        );
        if let Ok(guess) = guess_fractions(terms, &Options::new()) {
            assert!(guess.initial().len() <= formula.initial().len(), "{text}");
            let is_fixed = 2 * formula.initial().len() < terms.len();
            assert!(
                !is_fixed || guess.rational_signature() == formula.rational_signature(),
                "{text}"
            );
        }
        formula
            .write(Format::Text, std::io::sink())
            .unwrap_or_else(|error| panic!("{text}: {error}"));

        let modular = recurrence.options(Options::new().modulo(PRIME));
        assert_eq!(modular.rational_term(first + 29).unwrap(), residue(&terms[29]), "{text}");
        assert_eq!(modular.sum(first + 1..=first + 24).unwrap(), residue(&sum), "{text}");
        let shortest = modular.formula().unwrap().recurrence();
        assert_eq!(shortest.rational_term(first + 29).unwrap(), residue(&terms[29]), "{text}");
    }
}

#[test]
fn running_backwards_undoes_running_forwards() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let order = rng.usize(1..5);
        let mut signature = Vec::from_iter((0..order).map(|_| draw(&mut rng, 5)));
        signature[order - 1] = fraction(["1", "-1", "2", "-2/3"][rng.usize(..4)]);
        let mut terms = Vec::from_iter((0..order).map(|_| draw(&mut rng, 5)));
        while terms.len() < 24 {
            terms.push(signature.iter().zip(terms.iter().rev()).map(|(c, term)| c * term).sum());
        }
        let given = &terms[15..15 + order + rng.usize(..2)];
        let late = Recurrence::from_fractions(&signature, given).unwrap().offset(15);
        let (first, last) = (rng.usize(..15), rng.usize(14..24));
        assert_eq!(late.series(first..=last).unwrap(), terms[first..=last]);
        let sum: Rational = terms[first..=last].iter().sum();
        assert_eq!(late.sum(first..=last).unwrap(), sum);
        let modular = late.options(Options::new().modulo(PRIME));
        assert_eq!(modular.sum(first..=last).unwrap(), residue(&sum));
    }
}

#[test]
fn a_recurrence_that_cannot_run_backwards_says_so() {
    for (arguments, reason) in [
        (&["--signature", "1,0", "--initial", "1,1"][..], "last coefficient is zero"),
        (&["--signature", "2", "--initial", "1", "--mod", "10"], "no inverse"),
        (&["a(n) = 2a(n-1); a(0) = 1; a(1) = 5"], "does not hold at the index 1"),
        (&["--gf", "1 + x"], "does not hold"),
    ] {
        let (status, out, messages) = run(&[&["term", "-1"], arguments].concat());
        assert_eq!((status, &*out), (Some(1), ""), "{messages}");
        assert!(messages.contains(reason), "{messages}");
    }
}

#[test]
fn every_spelling_of_one_recurrence_gives_the_same_terms() {
    // a(n) = 2^(n+1) - n - 2.
    for text in [
        "a(n) = 2*a(n-1) + n; a(0) = 0",
        "a(0)=0,a(n)=2a(n-1)+n for n>=1",
        "a[k+1] = 2 a[k] + k + 1\r\n\r\n# The start\r\na[0] = 0\r\n",
        "a(n) = 2*a(n-1) + n for n > 0, with a(0) = 0.",
        r"$a_{n} = 2 \cdot a_{n-1} + \frac{2n}{2} \quad (n \ge 1)$, $a_0 = 0$",
        "For n ≥ 2, T(n) − 2·T(n−1) − n = 0, where T(0) = 0 and T(1) = 1",
        "0.5x_{t+1} = x_t +\n (t+1)/2; x_0 = 0",
        "a(n) = 2^(n+1) - n - 2",
        "a(n) = 4^n/2**(n-1) - (n+1)(n+2) + n(n+2)",
        "a(n) = b(n+1) - n - 2; b(n) = 2b(n-1); b(0) = 1",
        "a(n) = a(n-1) + a(n-1) + g(n-3); g(n) = n + 3; a(0) = 0",
    ] {
        assert_eq!(
            answer(&["term", "0..5", text, "--format", "list"]),
            "0, 1, 4, 11, 26, 57",
            "{text}"
        );
    }
}

#[test]
fn generating_functions_give_their_coefficients() {
    // The coefficients are PARI/GP's.
    for (function, range, terms) in [
        ("x/(1-x-x^2)", "0..7", "0, 1, 1, 2, 3, 5, 8, 13"),
        ("G.f.: z^2(1+z)/((1-z)^2(1-2z)).", "0..6", "0, 0, 1, 5, 15, 37, 83"),
        ("1/(1-x) - 1/(2-x) + 3x^4", "0..5", "1/2, 3/4, 7/8, 15/16, 127/32, 63/64"),
        ("(1-x^3)/(1-x)", "0..4", "1, 1, 1, 0, 0"),
        ("(x - x^2)^-2", "-2..1", "1, 2, 3, 4"),
        ("0", "0..1", "0, 0"),
    ] {
        assert_eq!(answer(&["term", range, "--gf", function, "--format", "list"]), terms);
    }
}

#[test]
fn far_terms_and_sums() {
    // The values are PARI/GP's.
    let forced = "a(n) = 3*a(n-1) + 2*n^2 + 1; a(0) = 2";
    assert_eq!(answer(&["term", "30", forced, "--verify"]), "1132401226519576");
    let pell = "a(n)=a(n-1)+2b(n-1); b(n)=a(n-1)+b(n-1); a(0)=1; b(0)=1";
    assert_eq!(answer(&["term", "1e18", pell, "--of", "b", "--mod", "1e9+7"]), "757426027");
    let cubes = answer(&["term", "1..1e18", "a(n) = n^3", "--sum"]);
    let triangle: BigInt = BigInt::from(10u64.pow(18)) * (10u64.pow(18) + 1) / 2;
    assert_eq!(cubes, (&triangle * &triangle).to_string());
    assert_eq!(answer(&["term", "1e18", "a(n) = a(n-1)/2 + 1; a(0) = 2"]), "2");
    assert_eq!(
        answer(&["term", "3..4", "--signature", "2", "--initial", "5", "--offset", "3"]),
        "3 5\n4 10"
    );
}

#[test]
fn fractions_are_never_taken_for_integers() {
    let halving = Recurrence::from_fractions([fraction("1/2")], [4]).unwrap();
    assert_eq!(halving.term(2).unwrap(), 1.into());
    assert_eq!(halving.term(3).unwrap_err().kind(), ErrorKind::Input);
    let even = halving.options(Options::new().modulo(10));
    assert_eq!(even.term(3).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(json(&["guess", "16,8,4,2,1", "--fractions"])["signature"][0], "1/2");
    assert_eq!(json(&["guess", "1,1/3,1/9,1/27"])["denominator"][1], "-1/3");
    assert_eq!(json(&["guess", "1,1/3,1/9,1/27", "--mod", "7"])["signature"][0], "5");
}

#[test]
fn a_formula_is_rebuilt_from_its_parts() {
    let terms = ["7", "1", "3/2", "7/4", "15/8", "31/16", "63/32", "127/64"].map(fraction);
    let old = guess_fractions(&terms, &Options::new()).unwrap().offset(-2).unwrap();
    assert_eq!(old.evidence(), Evidence::Guess { spare: 2 });
    let (signature, initial) = (old.rational_signature(), old.rational_initial());
    let new =
        Formula::from_parts(signature, initial, old.evidence(), old.meaning(), &Options::new());
    let [mut old_page, mut new_page] = [vec![], vec![]];
    old.write(Format::Text, &mut old_page).unwrap();
    new.unwrap().offset(old.first_index()).unwrap().write(Format::Text, &mut new_page).unwrap();
    assert_eq!(old_page, new_page);
}
