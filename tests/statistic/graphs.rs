//! Small random graphs against a list of all their walks.

use super::{fraction, tally};
use crate::engine::forced::by_force;
use fastrand::Rng;
use matwalk::num_bigint::BigInt;
use matwalk::{
    ErrorKind, Graph, MarkedArc, Marks, Method, Per, Rational, Semiring, Shape, Walk, Words,
    parse_rational,
};
use num_traits::Signed;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Its vertices, its weight and its statistic.
type Path = (Vec<usize>, Rational, usize);

fn random_marks(rng: &mut Rng, size: usize, weights: &[Rational]) -> Marks {
    let arcs = (0..rng.usize(size..=3 * size))
        .map(|_| MarkedArc {
            from: rng.usize(..size),
            to: rng.usize(..size),
            weight: rng.choice(weights).unwrap().clone(),
            mark: rng.u32(..3),
        })
        .collect();
    let [first, last] = [(); 2].map(|()| (0..size).map(|_| rng.u32(..2)).collect());
    Marks { arcs, first, last, letter: None }
}

/// Every way to follow so many arcs.
fn paths(marks: &Marks, moves: RangeInclusive<usize>) -> Vec<Path> {
    let start = |(vertex, &mark): (usize, &u32)| (vec![vertex], fraction(1, 1), mark as usize);
    let (mut all, mut latest): (Vec<Path>, Vec<Path>) =
        (Vec::new(), marks.first.iter().enumerate().map(start).collect());
    for length in 0..=*moves.end() {
        if moves.contains(&length) {
            all.extend(latest.iter().map(|(walk, weight, k)| {
                (walk.clone(), weight.clone(), k + marks.last[walk[length]] as usize)
            }));
        }
        let longer = |(walk, weight, k): Path| {
            let last = walk[length];
            marks.arcs.iter().filter(move |arc| arc.from == last).map(move |arc| {
                ([&walk[..], &[arc.to]].concat(), &weight * &arc.weight, k + arc.mark as usize)
            })
        };
        latest = latest.into_iter().flat_map(longer).collect();
    }
    all
}

fn split<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Vec<Rational> {
    tally(paths.into_iter().map(|(_, weight, k)| (*k, weight.clone())))
}

fn vertices(walk: Walk) -> Vec<usize> {
    walk.vertices().unwrap()
}

#[test]
fn distributions_of_every_shape_by_every_method() {
    let weights = [fraction(1, 1), fraction(2, 1), fraction(1, 3), fraction(-1, 1)];
    for seed in 0..48 {
        let rng = &mut Rng::with_seed(seed);
        let (size, last) = (rng.usize(1..=4), rng.usize(..=5));
        let marks = random_marks(rng, size, &weights[..1 + seed as usize % 4]);
        let first = if seed % 3 == 0 { rng.usize(..=last) } else { last };
        let (all, graph) =
            (paths(&marks, first..=last), Graph::from_marks(size, marks.clone()).unwrap());
        let method =
            rng.choice([Method::Auto, Method::Dp, Method::Squaring, Method::Recurrence]).unwrap();
        let walks = graph
            .walks()
            .moves_in(first..=last)
            .method(method)
            .configure(|options| options.verify(true));
        let between = |from, to| {
            split(all.iter().filter(|(walk, ..)| walk[0] == from && walk.last() == Some(&to)))
        };
        let whole = split(&all);
        assert_eq!(walks.distributions(Shape::Count).unwrap(), [&whole[..]], "seed {seed}");
        assert_eq!(
            walks.distributions(Shape::Table).unwrap(),
            Vec::from_iter((0..size * size).map(|at| between(at / size, at % size))),
            "seed {seed}"
        );
        let closed = walks.clone().closed();
        assert_eq!(
            closed.distributions(Shape::Each(Per::Start)).unwrap(),
            Vec::from_iter((0..size).map(|at| between(at, at))),
            "seed {seed}"
        );
        let cycles = split(all.iter().filter(|(walk, ..)| walk.first() == walk.last()));
        assert_eq!(closed.distributions(Shape::Count).unwrap(), [&cycles[..]], "seed {seed}");
        assert_eq!(
            walks.distributions(Shape::Series).unwrap(),
            Vec::from_iter((first..=last).map(|n| split(&paths(&marks, n..=n)))),
            "seed {seed}"
        );
        assert_eq!(
            walks.clone().up_to(2).distributions(Shape::Count).unwrap(),
            [split(all.iter().filter(|path| path.2 <= 2))],
            "seed {seed}"
        );

        let least = rng.usize(..6);
        for most in [least, least + 2, usize::MAX] {
            let sum = |counts: &[Rational]| {
                counts.iter().skip(least).take((most - least).saturating_add(1)).sum::<Rational>()
            };
            let range = least as u64..=most as u64;
            assert_eq!(
                walks.clone().exactly(range.clone()).rational_count().unwrap(),
                sum(&whole),
                "seed {seed}"
            );
            assert_eq!(
                closed.clone().exactly(range.clone()).rational_count().unwrap(),
                sum(&cycles),
                "seed {seed}"
            );
            assert_eq!(
                walks.clone().exactly(range).rational_table().unwrap()[(0, size - 1)],
                sum(&between(0, size - 1)),
                "seed {seed}"
            );
        }

        let prime = BigInt::from(1_000_003);
        let residue = |count: &Rational| {
            ((count.numer() * count.denom().modinv(&prime).unwrap()) % &prime + &prime) % &prime
        };
        assert_eq!(
            walks.clone().modulo(prime.clone()).distribution().unwrap(),
            Vec::from_iter(whole.iter().map(residue)),
            "seed {seed}"
        );
        let rounded = walks.approximate_distributions(Shape::Count, 9).unwrap().remove(0);
        assert_eq!(rounded.len(), whole.len(), "seed {seed}");
        for (digits, exact) in rounded.iter().zip(&whole) {
            let [above, below] =
                [exact.numer(), exact.denom()].map(|side| side.to_string().parse::<f64>().unwrap());
            assert!(
                (digits.to_f64() - above / below).abs() <= 1e-8 * (above / below).abs(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn every_algorithm_gives_the_coefficients() {
    const TOP: usize = 12;
    let weights = [fraction(1, 1), fraction(2, 1), fraction(1, 3)];
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let (size, moves) = (rng.usize(1..=4), rng.usize(..=6));
        let marks = random_marks(rng, size, &weights);
        let mut expected = split(&paths(&marks, moves..=moves));
        expected.resize(expected.len().max(TOP + 1), fraction(0, 1));
        let graph = Graph::from_marks(size, marks).unwrap();
        let walks = graph.walks().moves(moves).up_to(TOP as u64);
        let algorithms = [
            "squaring a matrix of polynomials",
            "two halves that meet in a product of polynomials",
            "Bostan-Mori halving of balls",
            "squaring a matrix of polynomials between bounds",
        ];
        for (at, algorithm) in algorithms.into_iter().enumerate() {
            let walks = if at < 2 { walks.clone() } else { walks.clone().significant_digits(30) };
            let found = by_force(&walks, Shape::Count, algorithm, true).unwrap();
            let mut found = Vec::from_iter(found.iter().map(|text| parse_rational(text).unwrap()));
            found.resize(TOP + 1, fraction(0, 1));
            for (found, exact) in found.iter().zip(&expected) {
                let error =
                    if at < 2 { fraction(0, 1) } else { exact * parse_rational("1e-29").unwrap() };
                assert!((found - exact).abs() <= error, "{algorithm}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_generating_function_gives_the_distributions() {
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let (size, first) = (rng.usize(1..=3), rng.usize(..2));
        let marks = random_marks(rng, size, &[fraction(1, 1), fraction(-2, 1), fraction(1, 2)]);
        let graph = Graph::from_marks(size, marks.clone()).unwrap();
        let formula = graph.walks().moves(first).bivariate_formula().unwrap();
        let series = Vec::from_iter((first..=6).map(|n| split(&paths(&marks, n..=n))));
        for n in 0..series.len() {
            let mut terms = Vec::new();
            for (below, counts) in formula.denominator().iter().zip(series[..=n].iter().rev()) {
                for (i, a) in below.iter().enumerate() {
                    terms.extend(counts.iter().enumerate().map(|(j, b)| (i + j, a * b)));
                }
            }
            let above = formula.numerator().get(n).cloned().unwrap_or_default();
            assert_eq!(tally(terms), tally(above.into_iter().enumerate()), "seed {seed}, x^{n}");
        }
    }
}

#[test]
fn long_distributions_are_binomial() {
    let (graph, n) = (Words::new("abc").by("a").graph().unwrap(), 300u32);
    let mut expected = vec![BigInt::from(2).pow(n)];
    (0..n).for_each(|k| expected.push(&expected[k as usize] * (n - k) / (2 * (k + 1))));
    for method in [Method::Auto, Method::Dp, Method::Squaring] {
        assert_eq!(graph.walks().moves(n).method(method).distribution().unwrap(), expected);
    }
    // Rare events tend to Poisson's law, here with the mean 1: 1/e, 1/e, 1/(2e), 1/(6e).
    let rare = Words::new("ab").letter_weights("a=1e-15,b=1-1e-15").by("a").graph().unwrap();
    let chances = rare
        .walks()
        .moves(10u64.pow(15))
        .up_to(3)
        .approximate_distributions(Shape::Count, 8)
        .unwrap();
    assert_eq!(
        Vec::from_iter(chances[0].iter().map(ToString::to_string)),
        ["0.36787944", "0.36787944", "0.18393972", "0.061313240"]
    );
}

#[test]
fn lists_and_ranks_are_in_order() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (size, last) = (rng.usize(1..=4), rng.usize(..=4));
        let (marks, first) = (
            random_marks(rng, size, &[fraction(1, 1), fraction(1, 1), fraction(2, 1)]),
            rng.usize(..=last),
        );
        let (mut all, graph) =
            (paths(&marks, first..=last), Graph::from_marks(size, marks).unwrap());
        let mut walks = graph.walks().moves_in(first..=last);
        match seed % 4 {
            0 => {
                walks = walks.closed();
                all.retain(|(walk, ..)| walk.first() == walk.last());
            }
            1 => {
                walks = walks.until_indices([0]);
                all.retain(|(walk, ..)| {
                    walk.iter().position(|&vertex| vertex == 0) == Some(walk.len() - 1)
                });
            }
            2 => {
                walks = walks.exactly(2..=3);
                all.retain(|path| (2..=3).contains(&path.2));
            }
            _ => {
                walks = walks.self_avoiding();
                all.retain(|(walk, ..)| (0..walk.len()).all(|at| !walk[..at].contains(&walk[at])));
            }
        }
        all.sort();
        let copies = |(walk, weight, _): Path| vec![walk; weight.to_integer().try_into().unwrap()];
        let expected = Vec::from_iter(all.into_iter().flat_map(copies));
        assert_eq!(Vec::from_iter(walks.list().unwrap().map(vertices)), expected, "seed {seed}");
        for rank in (0..expected.len()).step_by(1 + expected.len() / 8) {
            assert_eq!(
                vertices(walks.at_rank(rank).unwrap()),
                expected[rank],
                "seed {seed}, rank {rank}"
            );
        }
        assert_eq!(
            walks.at_rank(expected.len()).unwrap_err().kind(),
            ErrorKind::NoSolution,
            "seed {seed}"
        );
    }
}

#[test]
fn a_rank_is_found_with_little_memory() {
    // With every letter allowed, the word at a rank is that rank's digits.
    let (graph, rank) = (Words::new("01").graph().unwrap(), BigInt::from(3).pow(1500));
    let walks = graph.walks().moves(3000).configure(|options| options.max_memory(500_000));
    assert_eq!(walks.at_rank(rank.clone()).unwrap().to_string(), format!("{rank:03000b}"));
}

#[test]
fn samples_pass_a_chi_squared_test() {
    const SAMPLES: f64 = 6000.0;
    let weights = [fraction(1, 1), fraction(1, 2), fraction(3, 2)];
    for seed in 0..4 {
        let marks = random_marks(&mut Rng::with_seed(seed), 3, &weights);
        let graph = Graph::from_marks(3, marks.clone()).unwrap();
        let kept = if seed % 2 == 0 { 0..=u64::MAX } else { 1..=4 };
        let mut chances = BTreeMap::<_, f64>::new();
        for (walk, weight, _) in
            paths(&marks, 1..=3).into_iter().filter(|path| kept.contains(&(path.2 as u64)))
        {
            *chances.entry(walk).or_default() +=
                u32::try_from((weight * fraction(8, 1)).to_integer()).map(f64::from).unwrap();
        }
        let (total, mut seen) = (chances.values().sum::<f64>(), BTreeMap::<_, f64>::new());
        let samples =
            graph.walks().moves_in(1..=3).exactly(kept).sample(SAMPLES as u64, seed).unwrap();
        samples.into_iter().for_each(|walk| *seen.entry(vertices(walk)).or_default() += 1.0);
        assert!(seen.keys().all(|walk| chances.contains_key(walk)));
        let excess = |(walk, weight): (_, &f64)| {
            (seen.get(walk).unwrap_or(&0.0) - SAMPLES * weight / total).powi(2)
                / (SAMPLES * weight / total)
        };
        let (statistic, freedom) =
            (chances.iter().map(excess).sum::<f64>(), chances.len() as f64 - 1.0);
        assert!(
            freedom > 2.0 && statistic < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "seed {seed}: {statistic} for {freedom}"
        );
    }
}

#[test]
fn the_best_walk_is_the_first_of_its_cost() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (size, last) = (rng.usize(1..=4), rng.usize(..=4));
        let (marks, first) = (random_marks(rng, size, &[fraction(1, 1)]), rng.usize(..=last));
        let marks = Marks { first: vec![0; size], last: vec![0; size], ..marks };
        let (semiring, sign) =
            if seed % 2 == 0 { (Semiring::MinPlus, 1) } else { (Semiring::MaxPlus, -1) };
        let graph = Graph::from_costs(
            size,
            marks.arcs.iter().map(|arc| (arc.from, arc.to, i64::from(arc.mark) - 1)),
            semiring,
        )
        .unwrap();
        let ending =
            paths(&marks, first..=last).into_iter().filter(|(walk, ..)| walk.last() == Some(&0));
        let best =
            ending.map(|(walk, _, k)| (sign * (k as i64 + 1 - walk.len() as i64), walk)).min();
        let found = graph.walks().to_indices([0]).moves_in(first..=last).semiring(semiring).best();
        assert_eq!(found.ok().map(vertices), best.map(|best| best.1), "seed {seed}");
    }
}
