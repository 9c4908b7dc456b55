//! Small calls of `power_mod`, beside the loop that one would write by hand.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use matwalk::nalgebra::SMatrix;
use std::hint::black_box;
use std::time::Duration;

const EXPONENT: u64 = 1_000_000_000_000_000_000;
const MODULUS: u64 = 1_000_000_007;

type Square<const N: usize> = [[u64; N]; N];

fn by_hand<const N: usize>(mut base: Square<N>, mut exponent: u64, modulus: u64) -> Square<N> {
    let product = |a: &Square<N>, b: &Square<N>| -> Square<N> {
        let entry =
            |i: usize, j: usize| (0..N).fold(0, |sum, k| (sum + a[i][k] * b[k][j]) % modulus);
        std::array::from_fn(|i| std::array::from_fn(|j| entry(i, j)))
    };
    let mut power = std::array::from_fn(|i| std::array::from_fn(|j| u64::from(i == j)));
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = product(&power, &base);
        }
        (base, exponent) = (product(&base, &base), exponent / 2);
    }
    power
}

fn race<const N: usize>(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows: Square<N> = [(); N].map(|()| [(); N].map(|()| rng.u64(..MODULUS)));
    let matrix = SMatrix::<u64, N, N>::from_fn(|i, j| rows[i][j]);
    let ours = || matwalk::power_mod(black_box(&matrix), black_box(EXPONENT), black_box(MODULUS));
    let theirs = || by_hand(black_box(rows), black_box(EXPONENT), black_box(MODULUS));
    assert_eq!(ours().unwrap()[(0, 1)], theirs()[0][1].into());
    let mut group = criterion.benchmark_group("power_mod");
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(300));
    group.nresamples(2000);
    group.bench_function(BenchmarkId::new("matwalk", N), |bencher| bencher.iter(ours));
    group.bench_function(BenchmarkId::new("by hand", N), |bencher| bencher.iter(theirs));
}

criterion_group!(benches, race::<2>, race::<4>, race::<8>);
criterion_main!(benches);
