use super::*;
use crate::ErrorKind;

#[test]
fn reads_every_spelling() {
    let cases: [(&str, i64); 17] = [
        ("0xFF", 255),
        ("-0X1e+0x1_0", -14),
        ("100,000", 100_000),
        ("1_000_000", 1_000_000),
        ("1,000,000", 1_000_000),
        ("2.5e6", 2_500_000),
        ("1e9+7", 1_000_000_007),
        ("1E+2", 100),
        ("100e-2", 1),
        ("2^59 - 1", (1 << 59) - 1),
        ("2**3**2", 512),
        ("-2^2", -4),
        ("(1+2)*3-4*2", 1),
        ("\u{2212}3", -3),
        ("9007199254740993.0", 9_007_199_254_740_993),
        ("(-1)^(10^30+1)", -1),
        ("0e999999999999999999999", 0),
    ];
    for (text, value) in cases {
        assert_eq!(parse_integer(text).unwrap(), value.into(), "{text}");
    }
}

#[test]
fn reads_fractions_as_typed() {
    let cases = [
        ("7/10", "7/10"),
        ("12.5%", "1/8"),
        ("0.70", "7/10"),
        ("-7e-1", "-7/10"),
        ("-\\frac{7}{10}", "-7/10"),
        ("\\tfrac12", "1/2"),
        ("Fraction(7,100)", "7/100"),
        ("Rational(-14, -4)", "7/2"),
        ("7//10", "7/10"),
        ("6/-3", "-2"),
        ("1/2 + 1/3", "5/6"),
        ("(-2/3)^-3", "-27/8"),
        ("1/2^3", "1/8"),
    ];
    for (text, value) in cases {
        assert_eq!(parse_rational(text).unwrap().to_string(), value, "{text}");
    }
    for text in ["1/0", "0^-1", "4^0.5", "0,700", "0,7", "7%0", "1/2/2020", "1 1/2", "\\frac{1}"] {
        assert_eq!(parse_rational(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
    }
    for text in ["1e-999999999", "2^-4e6", &["2^3e6"; 99].join("+")] {
        assert_eq!(parse_rational(text).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn refuses_what_is_no_integer() {
    for text in [
        "",
        "2.5",
        "1e-1",
        "1,5",
        "1,0000",
        "2^-1",
        "(1",
        "1)",
        "1e",
        "x",
        "1 2",
        ".",
        "100,200",
        "123,456,789",
        "0x",
        "0xG",
        "5%",
    ] {
        assert_eq!(parse_integer(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
    }
}

#[test]
fn refuses_what_is_too_large() {
    for text in ["9^9^9", "1e999999999", &"(".repeat(9999), &"-".repeat(9999), "2^4e6"] {
        assert_eq!(parse_integer(text).unwrap_err().kind(), ErrorKind::Limit);
    }
}
