//! One product on one thread, beside num-bigint. The `flint` benchmark sets it beside FLINT.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use matwalk::internals::Multiplication;
use matwalk::num_bigint::{BigInt, Sign};
use std::{hint::black_box, time::Duration};

/// num-bigint would take minutes for the longest product, so each is checked modulo this.
const PRIME: u64 = (1 << 61) - 1;

fn products(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let (mut rng, mut group) = (fastrand::Rng::with_seed(1), criterion.benchmark_group("product"));
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    // The small sizes lie on both sides of the change from schoolbook to transform.
    for bits in [6_000, 12_000, 600_000, 6_000_000, 60_000_000] {
        let words = [(); 2].map(|()| Vec::from_iter((0..bits / 64).map(|_| rng.u64(..))));
        let [a, b] = words
            .each_ref()
            .map(|words| BigInt::from_slice(Sign::Plus, bytemuck::cast_slice(words)));

        let mut ours = Multiplication::new(&a, &b);
        ours.run();
        assert_eq!(ours.product() % PRIME, &a % PRIME * (&b % PRIME) % PRIME);
        group.bench_function(BenchmarkId::new("matwalk", bits), |bench| bench.iter(|| ours.run()));
        if bits <= 600_000 {
            group.bench_function(BenchmarkId::new("num-bigint", bits), |bench| {
                bench.iter(|| black_box(&a) * &b)
            });
        }
    }
}

criterion_group!(benches, products);
criterion_main!(benches);
