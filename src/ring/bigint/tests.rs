use super::*;
use num_integer::Integer;
use num_traits::One;

/// Signed numbers on both sides of each threshold, with the patterns that carry furthest.
fn samples() -> Vec<BigInt> {
    let mut rng = fastrand::Rng::with_seed(26);
    let mut samples = vec![BigInt::ZERO, BigInt::one()];
    for words in [1, 2, 3, 5, 150, 200, 500, 1600, 3500] {
        let digits = Vec::from_iter((0..words).map(|_| rng.u32(..)));
        let sign = if rng.bool() { 1 } else { -1 };
        samples.push(BigInt::from(num_bigint::BigUint::new(digits)) * sign);
    }
    samples.extend([(BigInt::one() << 50_000u32) - 1, BigInt::from(10).pow(31_200)]);
    samples
}

#[test]
fn digits_agree_with_num_bigint() {
    let lengths = (990..1010).chain(1990..2000).chain(5015..5045).chain([10_080]);
    let edges = lengths
        .flat_map(|bits| [(BigInt::one() << bits) - 1, -BigInt::from(10).pow(bits * 3 / 10)]);
    for value in samples().into_iter().chain(edges) {
        assert_eq!(to_decimal(&value), value.to_string());
        assert_eq!(from_decimal(value.to_string().as_bytes()), value);
    }
}

#[test]
fn products_and_quotients_agree_with_num_bigint() {
    let samples = samples();
    for (a, b) in samples.iter().flat_map(|a| samples[1..].iter().map(move |b| (a, b))) {
        assert_eq!(product(a, b), a * b);
        assert_eq!(div_rem(a, b), a.div_rem(b));
        assert_eq!(div_rem(&(a * b), b), (a.clone(), BigInt::ZERO));
    }
}

#[test]
fn gcds_and_inverses_agree_with_num_bigint() {
    let samples = &samples()[..9];
    for (a, b) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
        let (a, b) = (a * &samples[5], (b + 3) * &samples[5]);
        let common = a.gcd(&b);
        assert_eq!(gcd(&a, &b), common);
        let (value, modulus) = (&a / &common, (&b / &common).magnitude().clone().into());
        let inverse = inverse(&value, &modulus).expect("they are coprime");
        assert_eq!((inverse * value - 1u8) % &modulus, BigInt::ZERO);
    }
    assert_eq!(inverse(&6.into(), &9.into()), None);
}

/// Every quotient of neighbouring Fibonacci numbers is 1, and gcd(F(m), F(n)) is F(gcd(m, n)).
#[test]
fn the_gcd_of_fibonacci_numbers_is_one_of_them() {
    let fibonacci =
        |n| (0..n).fold((BigInt::ZERO, BigInt::one()), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(gcd(&fibonacci(30_001), &fibonacci(30_000)), BigInt::one());
    assert_eq!(gcd(&fibonacci(30_000), &fibonacci(21_000)), fibonacci(3000));
}
