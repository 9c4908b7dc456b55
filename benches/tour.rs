//! Times making and counting tours: `cargo bench --features internals --bench tour [make|count]`.
//!
//! If `TOURNEY` is the full path of a build of Parberry's Tourney program, that is timed too.

use matwalk::tour::{self, Generator};
use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const SIDE: usize = 1000;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64())
}

/// Tourney's seconds for a tour, given the keys that pick the kind from its menus.
fn time_tourney(keys: &str, tours: u32) -> Option<f64> {
    let folder = tempfile::tempdir().expect("there is room for its log");
    let mut command = Command::new(std::env::var_os("TOURNEY")?);
    command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null());
    let answers = format!("t {keys} {tours} {SIDE} {SIDE} q ").replace(' ', "\n");
    let (status, seconds) = timed(|| {
        let mut child = command.spawn()?;
        child.stdin.take().expect("it is piped").write_all(answers.as_bytes())?;
        child.wait()
    });
    assert!(status.expect("TOURNEY can be run").success());
    Some(seconds / f64::from(tours))
}

fn make() {
    println!("{SIDE}x{SIDE} without output, median of 5 seeds");
    for (generator, obfuscate, peer) in [
        (Generator::Divide, false, Some(("d t n", 20))),
        (Generator::Braid, false, Some(("c j n", 1))),
        (Generator::Cover, false, Some(("4 j n", 1))),
        (Generator::Warnsdorff, false, None),
        (Generator::Braid, true, Some(("c j y", 1))),
    ] {
        let maker = tour::make(SIDE, SIDE).generator(generator).obfuscate(obfuscate);
        let mut times = [0, 1, 2, 3, 4]
            .map(|seed| timed(|| maker.clone().seed(seed).build().expect("it has one")).1);
        times.sort_by(f64::total_cmp);
        let (ours, kind) = (times[2], if obfuscate { "obfuscated" } else { "" });
        print!("{generator:>10} {kind:10} {:8.1} ms", 1e3 * ours);
        match peer.and_then(|(keys, tours)| time_tourney(keys, tours)) {
            Some(theirs) => {
                println!(", Tourney {:8.1} ms: {:.1} times", 1e3 * theirs, theirs / ours)
            }
            None => println!(),
        }
    }
}

fn count() {
    let (count, ours) = timed(|| tour::on(6, 14).count().expect("it is in reach"));
    let (counts, plain) =
        timed(|| tour::count_plainly(6, 14, false, &matwalk::Options::new()).unwrap());
    assert_eq!(count, counts[13]);
    println!(
        "6x14 has {count} tours: {ours:.2} s, plain sweep {plain:.2} s: {:.1} times",
        plain / ours
    );
}

fn main() {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, bench) in [("make", make as fn()), ("count", count)] {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            bench();
        }
    }
}
