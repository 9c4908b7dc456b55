use super::plain::count_plainly;
use super::*;

fn strip(width: usize, lengths: RangeInclusive<usize>, open: bool) -> Strip {
    let (first, last) = lengths.into_inner();
    Strip { width, lengths: first.into()..=last.into(), open }
}

#[test]
fn the_matrix_and_the_sweep_agree_with_the_plain_twin() {
    for (width, longest) in [(1, 4), (2, 6), (3, 14), (4, 10), (5, 6)] {
        for open in [false, true] {
            let options = Options::new();
            let expected = count_plainly(width, longest, open, &options).unwrap();
            for first in 1..=longest {
                let found = strip(width, first..=longest, open).by_sweep(&options).unwrap();
                assert_eq!(found, expected[first - 1..], "{width}x{first}..{longest} {open}");
            }
            let series = |walks: Walks<'_>| walks.step(width).series();
            assert_eq!(
                strip(width, 1..=longest, open).by_engine(&options, series).unwrap(),
                expected
            );
        }
    }
}

/// OEIS A175881, A193055, A169696 and A083386, swept the wide way.
#[test]
fn the_widest_states_give_the_published_counts() {
    for (width, length, open, expected) in
        [(7, 6, false, 1_067_638), (8, 5, false, 44_202), (8, 3, true, 396), (7, 5, true, 622_868)]
    {
        let counts = strip(width, length..=length, open).by_sweep(&Options::new()).unwrap();
        assert_eq!(counts, [expected.into()]);
    }
}

#[test]
fn sweeps_are_exact_on_both_sides_of_a_word() {
    for open in [false, true] {
        let expected = count_plainly(3, 60, open, &Options::new()).unwrap();
        for length in (30..=48).step_by(2).chain([60]) {
            let (strip, exact) = (strip(3, length..=length, open), &expected[length - 1]);
            assert_eq!(strip.by_sweep(&Options::new()).unwrap()[0], *exact);
            for modulus in [1, 1000, (1 << 63) - 1, (1 << 63) + 1, (1 << 64) - 1, 1u128 << 70] {
                let options = Options::new().modulo(modulus);
                assert_eq!(strip.by_sweep(&options).unwrap()[0], exact % modulus);
            }
        }
    }
}

/// Elkies and Knuth's recurrence for 3 x 2k, OEIS A070030.
#[test]
fn the_engine_rediscovers_the_recurrence_of_order_21() {
    const SIGNATURE: [i32; 21] = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336,
        -151296, 145920, -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    let sequence = strip(3, 2..=2, false)
        .by_engine(&Options::new(), |walks| {
            walks.step(6).scaled_sequence().map(|(sequence, _)| sequence)
        })
        .unwrap();
    let mut signature: Vec<BigInt> = sequence.polynomial.iter().rev().skip(1).map(|c| -c).collect();
    while signature.pop_if(|last| *last == BigInt::ZERO).is_some() {}
    assert_eq!(signature, SIGNATURE.map(BigInt::from));
}
