//! Building a peer against an installed FLINT, and timing it.

use std::path::{Path, PathBuf};
use std::{env, fs, process::Command, time::Instant};

/// Compiles `source`, a path within the project, against the FLINT under `FLINT_PREFIX`.
pub fn build_peer(source: &str, folder: &Path) -> Option<PathBuf> {
    let Ok(prefix) = env::var("FLINT_PREFIX") else {
        println!("Set FLINT_PREFIX to race against an installed FLINT.");
        return None;
    };
    let settings = fs::read_to_string(format!("{prefix}/include/flint/flint-config.h"))
        .expect("FLINT is under FLINT_PREFIX");
    if settings.contains("#define FLINT_HAVE_FFT_SMALL") {
        println!("FLINT with AVX2 transforms")
    } else {
        println!("FLINT WITHOUT AVX2 transforms: these ratios flatter matwalk")
    }
    let (peer, source) = (folder.join("peer"), Path::new(env!("CARGO_MANIFEST_DIR")).join(source));
    let places = [
        format!("-I{prefix}/include"),
        format!("-L{prefix}/lib"),
        format!("-Wl,-rpath,{prefix}/lib"),
    ];
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-march=native"]).arg(source).args(places);
    compiler.args(["-lflint", "-lgmp", "-lm", "-o"]).arg(&peer);
    assert!(compiler.status().expect("a C compiler").success());
    Some(peer)
}

/// The median milliseconds of each of `count` jobs, run in turn at least five times.
pub fn medians(count: usize, mut run: impl FnMut(usize) -> f64) -> Vec<f64> {
    let (began, mut times) = (Instant::now(), vec![Vec::new(); count]);
    // Short jobs get more rounds, since a moment's noise can spoil several of theirs.
    while times[0].len() < 5 || (began.elapsed().as_secs() < 4 && times[0].len() < 41) {
        times.iter_mut().enumerate().for_each(|(job, times)| times.push(run(job)));
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times.iter().map(|times| times[times.len() / 2]).collect()
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}
