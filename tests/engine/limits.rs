use crate::common::shell::{answer, shell};

/// Commands that stress reading, building, reducing, searching, multiplying and writing.
fn command(rng: &mut fastrand::Rng, kind: usize) -> String {
    match kind {
        0 => format!("keypad {}", rng.u32(2_000_000..6_000_000)),
        1 => format!("count hypercube:{} --moves 3", rng.u32(15..17)),
        2 => format!("count complete:{} --closed --moves 3 --from 0", rng.u32(900..1400)),
        3 => format!("table board:6x6 --moves {}", rng.u32(3000..9000)),
        4 => format!("count board:{0}x{0} --from 1 --moves 150", rng.u32(150..250)),
        5 => format!("count path:{} --per end --moves 30", rng.u32(200_000..400_000)),
        6 => format!("table board:{0}x{0} --moves 1e18 --mod 1e9", rng.u32(12..16)),
        7 => format!("count torus:{0}x{0} --moves 1e18 --mod 2^127-1", rng.u32(100..200)),
        8 => format!(
            "term {} --signature 1,2,3,4,5 --initial 1,1,1,1,1 --verify",
            rng.u32(500_000..900_000)
        ),
        _ => {
            format!("series keypad --moves 0..{} --mod 7 --format json", rng.u32(100_000..200_000))
        }
    }
}

#[test]
fn a_tight_address_space_gives_the_right_answer_or_a_refusal() {
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(13), [0, 0]);
    for kind in 0..10 {
        let run =
            format!("matwalk {} --threads 2 > answer && cksum answer", command(&mut rng, kind));
        let (_, right, _) = shell(&run);
        for kilobytes in
            [rng.u32(32_000..42_000), rng.u32(42_000..70_000), rng.u32(70_000..200_000)]
        {
            let line = format!("ulimit -v {kilobytes}; {run}");
            let (status, checksum, stderr) = shell(&line);
            let is_refused = status == 3 && stderr.contains("memory");
            assert!(is_refused || (status == 0 && checksum == right), "{line}: {status} {stderr}");
            outcomes[usize::from(is_refused)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count >= 3), "{outcomes:?}");
}

#[test]
fn threads_past_the_cores_promise_no_more_speed() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let estimate =
        |threads: usize| shell(&format!("matwalk keypad 1e8 --dry-run --threads {threads}")).2;
    assert_eq!(estimate(cores + 40), estimate(cores));
    assert_eq!(answer("keypad 10 --threads 64"), "1424\n");
}

#[test]
fn the_scalar_path_is_estimated_at_its_own_speed() {
    let fits = |simd: &str| {
        shell(&format!(
            "MATWALK_SIMD={simd} matwalk keypad 1e8 --dry-run --threads 1 --max-time 3s"
        ))
        .0
    };
    assert_eq!(fits("off"), 3);
    #[cfg(target_arch = "x86_64")]
    assert_eq!(fits("on") == 0, is_x86_feature_detected!("avx2"));
}
