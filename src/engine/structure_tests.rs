//! Each algorithm that uses a graph's structure, against the textbook's loop on graphs of many shapes.

use super::blocks::Blocks;
use super::prepare::problem_of;
use super::{Question, collect, tiny};
use crate::Options;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::{ALGORITHMS, Algorithm, Exponents, Job};
use crate::ring::{Count, Notation};
use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;
use std::collections::BTreeMap;

const SIZE: usize = 26;

fn matrix(rng: &mut Rng) -> SparseMatrix {
    let mut order = Vec::from_iter(0..SIZE);
    rng.shuffle(&mut order);
    let mut arcs: Vec<(usize, usize)> = match rng.u8(..9) {
        0 => (0..SIZE).map(|from| (from, order[from])).collect(),
        1 => (2..SIZE).map(|from| (from, rng.usize(..SIZE))).collect(),
        2 => order.windows(2).map(|pair| (pair[0], pair[1])).collect(),
        3 => (0..40).map(|at| (at % SIZE, at % SIZE / 2 * 2 + rng.usize(..2))).collect(),
        4 => (0..50).map(|at| (at % 13 * 2, rng.usize(..13) * 2 + 1)).collect(),
        5 | 6 => (0..50)
            .map(|at| at % 20)
            .map(|at| (order[at], order[rng.usize(at + 6..SIZE)]))
            .collect(),
        _ => (0..rng.usize(..60)).map(|_| (rng.usize(..SIZE), rng.usize(..SIZE))).collect(),
    };
    arcs.extend(rng.choice([None, None, Some((order[SIZE - 1], order[20]))]).flatten());
    arcs.sort_unstable();
    arcs.dedup();
    let pools: [&[i128]; 5] = [&[1], &[1], &[1, -1], &[1, 2, -3], &[1, 1 << 40, -1 << 70]];
    let (pool, direction) = (pools[rng.usize(..pools.len())], rng.u8(..3));
    let mut triplets = Triplets::default();
    for (from, to) in arcs {
        let weight = BigInt::from(pool[rng.usize(..pool.len())]);
        if direction != 0 {
            triplets.push_wide(from, to, weight.clone());
        }
        if direction == 0 || (direction == 1 && from != to) {
            triplets.push_wide(to, from, weight);
        }
    }
    triplets.build(SIZE, SIZE)
}

fn system(rng: &mut Rng) -> System {
    let vertices = |rng: &mut Rng| {
        let mut vertices = Vec::from_iter(0..SIZE);
        if rng.bool() {
            rng.shuffle(&mut vertices);
            vertices.truncate(rng.usize(1..SIZE));
        }
        vertices
    };
    let each = |rng: &mut Rng| SparseMatrix::picking(&vertices(rng), SIZE);
    let any = |rng: &mut Rng| {
        let (mut row, is_weighted) = (Triplets::default(), rng.u8(..4) == 0);
        for vertex in vertices(rng) {
            row.push(0, vertex, if is_weighted { rng.i64(-3..9) } else { 1 });
        }
        row.build(1, SIZE)
    };
    let closed = each(rng);
    let (seeds, probes, pairing) = match rng.u8(..7) {
        0 => (closed.clone(), closed, Pairing::Matched),
        1 | 2 => (closed.clone(), closed, Pairing::Total),
        3 | 4 => (any(rng), any(rng), Pairing::Total),
        5 => (any(rng), each(rng), Pairing::Every),
        _ => (each(rng), each(rng), Pairing::Every),
    };
    System::new(matrix(rng), seeds, probes, pairing)
}

/// The first length, the step, how many there are, and the same as moves.
fn lengths(rng: &mut Rng, is_total: bool) -> (u64, u64, u64, Exponents) {
    let first = [3, rng.u64(..8), rng.u64(..36)][rng.usize(..3)];
    let (step, count) = (rng.u64(1..5), rng.u64(1..9));
    match rng.u8(..4) {
        0 if is_total => (
            first,
            step,
            count,
            Exponents::Series { first: first.into(), step: step.into(), count },
        ),
        0 | 1 => (
            first,
            1,
            count,
            Exponents::Sum { first: first.into(), last: (first + count - 1).into() },
        ),
        _ => (first, 1, 1, Exponents::exactly(first.into())),
    }
}

/// The numbers of the answer for each length up to the last.
fn textbook(system: &System, last: u64) -> Vec<Vec<BigInt>> {
    let times = |rows: &SparseMatrix, row: usize, state: &[BigInt]| -> BigInt {
        rows.row(row).map(|(column, entry)| rows.value(entry) * &state[column]).sum()
    };
    let mut counts = vec![Vec::new(); last as usize + 1];
    for seed in 0..system.seeds.height() {
        let mut state = vec![BigInt::ZERO; SIZE];
        system.seeds.row(seed).for_each(|(at, entry)| state[at] = system.seeds.value(entry));
        for counts in &mut counts {
            counts.extend(system.probes_of(seed).map(|probe| times(&system.probes, probe, &state)));
            state = (0..SIZE).map(|row| times(&system.matrix, row, &state)).collect();
        }
    }
    if system.pairing == Pairing::Total {
        counts.iter_mut().for_each(|counts| *counts = vec![counts.iter().sum()]);
    }
    counts
}

#[test]
fn every_structural_algorithm_agrees_with_the_textbook() {
    let (mut rng, mut runs) = (Rng::with_seed(1), BTreeMap::new());
    let moduli = [None, None, Some(BigInt::from(12)), Some((BigInt::from(1) << 70) + 1)];
    for case in 0..1500 {
        let (system, modulus) = (system(&mut rng), &moduli[case % moduli.len()]);
        let (first, step, count, moves) = lengths(&mut rng, system.pairing == Pairing::Total);
        let all = textbook(&system, first + step * (count - 1));
        let asked = all.into_iter().skip(first as usize).step_by(step as usize);
        let mut expected: Vec<BigInt> = match moves {
            Exponents::Series { .. } => asked.flatten().collect(),
            _ => asked.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect()).unwrap(),
        };
        if let Some(modulus) = modulus {
            expected.iter_mut().for_each(|count| *count = count.mod_floor(modulus));
        }
        let options = &modulus.iter().cloned().fold(Options::new(), Options::modulo);
        let question = Question::new(system, moves);
        let mut found = Vec::new();
        let mut keep = |count: &Count| {
            found.push(count.to_bigint());
            Ok(())
        };
        if tiny::answer(&question, options, &mut keep).is_some() {
            assert_eq!(found, expected, "tiny: {question:?} {modulus:?}");
            *runs.entry("tiny").or_insert(0) += 1;
        }
        let problem = &problem_of(&question, Notation::Decimal, options).unwrap();
        for algorithm in ALGORITHMS.iter().copied().chain([&Blocks as &dyn Algorithm]) {
            if algorithm.study_seconds(problem) > 0.0 && algorithm.estimate(problem).is_some() {
                // Numbers that are said to be long make the tasks small, and so many.
                let job = Job { problem, options, words: if case % 5 == 0 { 10_000 } else { 1 } };
                let found = collect(|sink| algorithm.run(&job, sink)).unwrap();
                assert_eq!(found, expected, "{}: {question:?} {modulus:?}", algorithm.name());
                *runs.entry(algorithm.name()).or_insert(0) += 1;
            }
        }
    }
    assert!(runs.len() == 8 && runs.values().all(|runs| *runs >= 30), "{runs:?}");
}
