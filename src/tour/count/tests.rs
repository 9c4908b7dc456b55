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
            let context = Context::default();
            let expected = count_plainly(width, longest, open, &crate::Options::new()).unwrap();
            for first in 1..=longest {
                let found = strip(width, first..=longest, open).by_sweep(&context).unwrap();
                assert_eq!(found, expected[first - 1..], "{width}x{first}..{longest} {open}");
            }
            let transfer = transfer::build(width, open, |_| Ok(())).unwrap();
            let mut state = vec![BigInt::ZERO; transfer.matrix.height()];
            state[transfer.start] = 1.into();
            for count in &expected {
                for _ in 0..width {
                    let mut next = vec![BigInt::ZERO; state.len()];
                    for (from, to, entry) in transfer.matrix.entries() {
                        next[to] += &state[from] * transfer.matrix.value(entry);
                    }
                    state = next;
                }
                assert_eq!(state[transfer.finish], *count, "{width} wide, {open}");
            }
        }
    }
}

/// OEIS A175881, A193055, A169696 and A083386, swept the wide way.
#[test]
fn the_widest_states_give_the_published_counts() {
    for (width, length, open, expected) in
        [(7, 6, false, 1_067_638), (8, 5, false, 44_202), (8, 3, true, 396), (7, 5, true, 622_868)]
    {
        let counts = strip(width, length..=length, open).by_sweep(&Context::default()).unwrap();
        assert_eq!(counts, [expected.into()]);
    }
}

#[test]
fn sweeps_are_exact_on_both_sides_of_a_word() {
    for open in [false, true] {
        let expected = count_plainly(3, 60, open, &crate::Options::new()).unwrap();
        for length in (30..=48).step_by(2).chain([60]) {
            let (strip, exact) = (strip(3, length..=length, open), &expected[length - 1]);
            assert_eq!(strip.by_sweep(&Context::default()).unwrap()[0], *exact);
            for modulus in [1, 1000, (1 << 63) - 1, (1 << 63) + 1, (1 << 64) - 1, 1u128 << 70] {
                let context = Context::new(&crate::Options::new().modulo(modulus));
                assert_eq!(strip.by_sweep(&context).unwrap()[0], exact % modulus);
            }
        }
    }
}
