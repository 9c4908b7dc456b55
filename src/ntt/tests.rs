use super::*;
use crate::machine::simd::on_simd;

fn exact(coefficients: &Coefficients<'_>, len: usize) -> Vec<i128> {
    let (mut high, mut low) =
        (vec![0.0; len.next_multiple_of(4)], vec![0.0; len.next_multiple_of(4)]);
    on_simd!(|simd| coefficients.read(simd, 0, &mut high, &mut low));
    (0..len).map(|at| high[at] as i128 + i128::from(low[at] as i64)).collect()
}

fn plain_coefficient(operands: &[&[f64]], sum: &[Term], index: usize) -> i128 {
    let of_term = |term: &Term| {
        let (a, b) = (operands[term.left as usize], operands[term.right as usize]);
        let pairs = (index + 1).saturating_sub(b.len())..a.len().min(index + 1);
        i128::from(term.weight)
            * pairs.map(|i| i128::from(a[i] as i64) * i128::from(b[index - i] as i64)).sum::<i128>()
    };
    sum.iter().map(of_term).sum()
}

fn random(rng: &mut fastrand::Rng, len: usize, bits: u32) -> Vec<f64> {
    (0..len).map(|_| rng.i64(-(1 << bits)..=1 << bits) as f64).collect()
}

#[test]
fn matches_the_schoolbook_on_both_sides_of_every_length() {
    let (mut rng, mut workspace) = (fastrand::Rng::with_seed(1), Workspace::default());
    let mut lengths: Vec<usize> =
        (1..1 << 17).step_by(63).chain([300_000, 700_000]).map(points_for).collect();
    lengths.dedup();
    for len in lengths.into_iter().flat_map(|points| [points, points + 1]) {
        let short = if rng.bool() { len / 2 } else { rng.usize(1..=len) };
        let (a, b) = (random(&mut rng, short, 39), random(&mut rng, len + 1 - short, 39));
        let (operands, sums) = ([&a[..], &b[..]], [vec![Term::new(1, 0, 1)]]);
        let found = exact(&convolve(&mut workspace, &operands, &sums).unwrap()[0], len + 4);
        for index in (0..8).map(|_| rng.usize(..len)).chain([0, len - 1, len, len + 3]) {
            assert_eq!(found[index], plain_coefficient(&operands, &sums[0], index), "{len}");
        }
    }
}

#[test]
fn adds_weighted_products_of_shared_operands() {
    let (mut rng, mut workspace) = (fastrand::Rng::with_seed(2), Workspace::default());
    for (inputs, outputs) in [(1, 3), (7, 2), (20, 20), (3, 1)] {
        let data: Vec<_> = (0..inputs).map(|at| random(&mut rng, at * 37 % 300, 38)).collect();
        let operands: Vec<&[f64]> = data.iter().map(Vec::as_slice).collect();
        let mut term =
            |at: i32| Term::new(at / 11 * 5 - 4, rng.usize(..inputs), rng.usize(..inputs));
        let sums: Vec<Vec<Term>> =
            (0..outputs).map(|k| (0..(30 + 9 * k) % 39).map(&mut term).collect()).collect();
        for (found, sum) in convolve(&mut workspace, &operands, &sums).unwrap().iter().zip(&sums) {
            let expected: Vec<_> =
                (0..600).map(|at| plain_coefficient(&operands, sum, at)).collect();
            assert_eq!(exact(found, 600), expected);
        }
    }
}

#[test]
fn is_exact_up_to_its_capacity_and_declines_past_it() {
    let mut workspace = Workspace::default();
    for value in [1i128 << 48, -(1 << 44), 500_000_000_000] {
        let len = (CAPACITY / (value * value) as f64) as usize;
        let (data, sums) = (vec![value as f64; len + 1], [vec![Term::new(-1, 0, 0)]]);
        assert!(convolve(&mut workspace, &[&data], &sums).is_none());
        let found = exact(&convolve(&mut workspace, &[&data[1..]], &sums).unwrap()[0], 2 * len);
        for (index, found) in found.into_iter().enumerate() {
            assert_eq!(found, -value * value * (index + 1).min(2 * len - 1 - index) as i128);
        }
    }
}

/// Both primes at once would take twice the memory, so their residues are checked in turn.
#[test]
#[ignore = "needs 18 GB: cargo test --lib -- --ignored"]
fn the_longest_transform_is_exact_at_its_capacity() {
    const PAIRS: usize = 200;
    let (mut rng, len) = (fastrand::Rng::with_seed(3), MAX_POINTS / 2);
    // The middle of a palindrome's square meets the bound. Its zeros take no memory.
    let size = (0.9999 * CAPACITY / (2 * PAIRS) as f64).sqrt().floor();
    let (mut operand, mut places) = (vec![0.0; len], Vec::new());
    for place in (1..PAIRS).map(|_| rng.usize(1..len / 2)).chain([0]).collect::<Vec<_>>() {
        let value = if rng.bool() { size } else { -size };
        (operand[place], operand[len - 1 - place]) = (value, value);
        places.extend([place, len - 1 - place]);
    }
    let mut square = std::collections::BTreeMap::<usize, i128>::new();
    for (&i, &j) in places.iter().flat_map(|i| places.iter().map(move |j| (i, j))) {
        *square.entry(i + j).or_default() += operand[i] as i128 * operand[j] as i128;
    }
    let (operands, sums) = ([&operand[..]], [vec![Term::new(1, 0, 0)]]);
    assert!(square[&(len - 1)] as f64 > 0.999 * CAPACITY);
    assert!(is_within_capacity(&operands, &sums, false));

    let sums = vec![pointwise::runs(&sums[0])];
    let job = ConvolutionJob {
        operands: &operands,
        raised: None,
        sums,
        points: MAX_POINTS,
        cached: SEGMENT_POINTS,
        parallel: true,
    };
    let mut scaled = Buffer::zeroed(MAX_POINTS);
    for prime in &PRIMES {
        job.run(prime, &mut scaled, &mut []);
        let residue = |value: i128| value.rem_euclid(prime.value.into());
        let found =
            scaled.iter().map(|&value| (value as i64).rem_euclid(prime.value as i64).into());
        let found = found.enumerate().filter(|(_, residue)| *residue != 0);
        let scale = |(&at, &value)| (at, residue(residue(value) * MAX_POINTS as i128));
        assert!(found.eq(square.iter().map(scale).filter(|(_, residue)| *residue != 0)));
    }
}
