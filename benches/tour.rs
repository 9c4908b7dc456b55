//! Times making and counting tours: `cargo bench --features internals --bench tour [make|count]`.

use matwalk::tour::{self, Generator};
use std::hint::black_box;
use std::time::Instant;

fn median_seconds<T>(runs: u64, work: impl Fn(u64) -> T) -> f64 {
    let time = |run| {
        let began = Instant::now();
        black_box(work(run));
        began.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn make() {
    println!("1000x1000, median of 5 seeds, without output");
    for generator in [Generator::Divide, Generator::Braid, Generator::Cover, Generator::Warnsdorff]
    {
        let [plain, obfuscated] = [false, true].map(|obfuscate| {
            let maker = tour::make(1000, 1000).generator(generator).obfuscate(obfuscate);
            1e3 * median_seconds(5, |seed| maker.clone().seed(seed).build().expect("it has a tour"))
        });
        println!("{generator:>10} {plain:8.2} ms, obfuscated {obfuscated:8.2} ms");
    }
}

fn main() {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, bench) in [("make", make as fn())] {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            bench();
        }
    }
}
