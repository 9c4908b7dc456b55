//! Arrays under local rules, against brute force.

use super::counts;
use fastrand::Rng;
use matwalk::{ArrayAutomaton, Arrays, At, Error, ErrorKind, Options};
use std::collections::BTreeMap;
use std::time::Duration;

/// A function of the cells near one, in which each value that is read decides what is read next.
#[derive(Clone, Copy)]
struct RandomRule {
    seed: u64,
    reads: usize,
    reach: isize,
}

impl RandomRule {
    fn new(rng: &mut Rng) -> Self {
        Self { seed: rng.u64(..), reads: rng.usize(0..5), reach: rng.isize(1..=2) }
    }

    /// A number from 0 to 7.
    fn apply(self, read: impl Fn(isize, isize) -> Option<usize>) -> u32 {
        let mut rng = Rng::with_seed(self.seed);
        for _ in 0..self.reads {
            let value = read(rng.isize(-self.reach..=self.reach), rng.isize(-1..=self.reach));
            rng = Rng::with_seed(rng.u64(..) ^ value.map_or(u64::MAX, |value| value as u64));
        }
        rng.u32(..8)
    }

    fn at_each_cell(self, cells: &[usize], width: usize) -> impl Iterator<Item = u32> {
        (0..cells.len()).map(move |cell| {
            self.apply(|down, right| {
                let row = (cell / width).checked_add_signed(down)?;
                let column = (cell % width).checked_add_signed(right).filter(|at| *at < width)?;
                cells.get(row * width + column).copied()
            })
        })
    }
}

/// The mark of an array, if the automaton accepts it.
fn read_by(automaton: &ArrayAutomaton, cells: &[usize]) -> Option<u32> {
    let (state, mark) = cells.iter().try_fold((0, 0), |(state, mark), &value| {
        let step = automaton.steps(state).iter().find(|step| step.value as usize == value)?;
        Some((step.to as usize, mark + step.mark))
    })?;
    Some(mark + automaton.ending(state)?)
}

#[test]
fn random_rules_marks_and_renaming_agree_with_brute_force() {
    const MOST_ARRAYS: usize = 1024;
    let (options, mut accepted) = (Options::new(), 0);
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (values, is_renamed) = (rng.usize(2..=3), rng.u8(..3) == 0);
        let width = rng.usize(1..=5 - values);
        let rules = Vec::from_iter((0..rng.usize(0..3)).map(|_| RandomRule::new(&mut rng)));
        let mark = RandomRule { reach: 1, ..RandomRule::new(&mut rng) };

        let mut arrays = Arrays::new(values, width).renamed(is_renamed);
        for rule in &rules {
            arrays = arrays.rule(|at| rule.apply(|r, c| at.get(r, c)) > 0).unwrap();
        }
        let marked = arrays.clone().mark(|at| mark.apply(|r, c| at.get(r, c)) % 3).unwrap();
        let automaton = marked.automaton().unwrap();

        let most_rows = MOST_ARRAYS.ilog(values) as usize / width;
        let mut by_mark = BTreeMap::from([(None, vec![0; most_rows + 1])]);
        for rows in 0..=most_rows {
            let size = (rows * width) as u32;
            for number in 0..values.pow(size) {
                let cells = Vec::from_iter((0..size).map(|at| number / values.pow(at) % values));
                let is_in_order = |(at, value): (usize, &usize)| {
                    *value == 0 || cells[..at].contains(&(value - 1))
                };
                let is_kept = (!is_renamed || cells.iter().enumerate().all(is_in_order))
                    && rules.iter().all(|rule| rule.at_each_cell(&cells, width).all(|n| n > 0));
                let sum = is_kept.then(|| mark.at_each_cell(&cells, width).map(|n| n % 3).sum());
                assert_eq!(read_by(&automaton, &cells), sum, "seed {seed}, {cells:?}");
                for key in [None, sum].into_iter().filter(|_| is_kept) {
                    by_mark.entry(key).or_insert_with(|| vec![0; most_rows + 1])[rows] += 1;
                    accepted += 1;
                }
            }
        }
        assert_eq!(counts(&arrays.graph().unwrap(), most_rows), by_mark[&None], "seed {seed}");
        assert_eq!(counts(&marked.transfer_matrix().unwrap(), most_rows), by_mark[&None]);
        if let Some((Some(sum), expected)) = rng.choice(&by_mark) {
            let graph = automaton.graph(&options).unwrap();
            let chosen = graph.walks().exactly(u64::from(*sum)..=u64::from(*sum));
            let found = chosen.moves_in(0..=most_rows).series().unwrap();
            assert_eq!(found, Vec::from_iter(expected.iter().map(|&count| count.into())));
        }
    }
    assert!(accepted > 50_000, "only {accepted} arrays were accepted");
}

#[test]
fn a_rule_reaches_eight_rows_and_no_more() {
    let differs = |down| Arrays::new(2, 1).rule(move |at| at.get(down, 0) != Some(at.own()));
    for down in [-8, 8] {
        let graph = differs(down).unwrap().graph().unwrap();
        assert_eq!(counts(&graph, 20)[7..], [128].into_iter().chain([256; 13]).collect::<Vec<_>>());
    }
    for down in [-9, 9, isize::MIN] {
        assert!(differs(down).unwrap_err().to_string().contains("8 rows"));
    }
    let is_far_off = |at: &At| at.get(0, isize::MIN).or(at.get(0, i32::MAX as isize)).is_none();
    assert_eq!(counts(&Arrays::new(2, 2).rule(is_far_off).unwrap().graph().unwrap(), 1), [1, 4]);
}

#[test]
fn the_widest_array_is_counted() {
    let rising =
        |width| Arrays::new(2, width).rule(|at| at.get(0, 1).is_none_or(|v| v >= at.own()));
    let only_the_last = |at: &At| at.get(0, 1).is_some() || at.own() == 0;
    let graph = Arrays::new(2, 1000).rule(only_the_last).unwrap().graph().unwrap();
    assert_eq!(graph.walks().moves(1).count().unwrap().bits(), 1000);
    assert_eq!(rising(1001).unwrap().graph().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn faulty_rules_are_errors() {
    let mut calls = 0;
    let restless = Arrays::new(2, 3).rule(|at| {
        calls += 1;
        at.get(calls % 2, 0).is_some()
    });
    assert!(restless.unwrap_err().to_string().contains("depend only on what it reads"));

    let failing = Arrays::new(2, 3).try_rule(|_| Err(Error::new(ErrorKind::Cancelled, "mine")));
    assert_eq!(failing.unwrap_err().to_string(), "mine");
    for empty in [Arrays::new(0, 3), Arrays::new(3, 0)] {
        assert_eq!(empty.graph().unwrap_err().kind(), ErrorKind::Input);
    }
    let heavy = Arrays::new(2, 2).mark(|_| u32::MAX).unwrap();
    assert_eq!(heavy.automaton().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn rules_that_explode_meet_a_limit() {
    let sum_of_sixteen = |at: &At| (0..16).filter_map(|k| at.get(k / 2, k % 2)).sum::<usize>() > 9;
    let error =
        Arrays::new(10, 2).rule(|at| at.get(7, 1).is_none() || sum_of_sixteen(at)).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("calls"), "{error}");

    let limits = [Options::new().max_memory(1 << 20), Options::new().max_time(Duration::ZERO)];
    for (options, setting) in limits.into_iter().zip(["max_memory", "max_time"]) {
        let arrays = Arrays::new(2, 12).rule(|at| at.get(2, 0) != Some(at.own())).unwrap();
        let error = arrays.options(options).graph().unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(setting), "{error}");
    }
}
