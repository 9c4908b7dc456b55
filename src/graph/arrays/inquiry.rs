//! Finding a rule's decision tree, by calling it once for each leaf.
//!
//! A call is given the answers of the last one, except that the latest answer which can change has
//! changed. The array's edges are decided as late as its values are, so one tree serves every cell.

use super::tree::{Branches, Margin, Node, Nodes, Outcome, Query, Tree};
use super::watch::Watch;
use crate::report::rough;
use crate::{Error, Result};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How many rows up or down a rule may read.
const REACH: i32 = 8;

const MAX_CALLS: u64 = 50_000_000;

/// After this many calls, the size of the whole tree is estimated.
const CALLS_BEFORE_ESTIMATE: u64 = 20_000;

/// A random path's estimate is ten times too large with a chance under 1/10, by Markov's
/// inequality. For the median of 31 paths that chance is under 10⁻⁷.
const ESTIMATE_PATHS: usize = 31;
const ESTIMATE_MARGIN: f64 = 10.0;

/// What a rule sees of the array, from its own cell.
#[derive(Clone, Debug)]
pub struct At(Arc<Mutex<Inquiry>>);

impl At {
    /// The value so many rows below and columns to the right, or `None` beyond an edge.
    ///
    /// To read over 8 rows up or down is an error, which the adding of the rule reports.
    pub fn get(&self, down: isize, right: isize) -> Option<usize> {
        self.inquiry().read(down, right)
    }

    /// The value of the rule's own cell.
    pub fn own(&self) -> usize {
        self.inquiry().value(0, 0)
    }

    fn inquiry(&self) -> MutexGuard<'_, Inquiry> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls the rule along the path, which it extends as far as it reads.
    fn call<E: From<Error>>(
        &self,
        rule: &mut impl FnMut(&Self) -> Result<Outcome, E>,
    ) -> Result<Outcome, E> {
        self.inquiry().rewind();
        let outcome = rule(self);
        let mut inquiry = self.inquiry();
        // A fault of the rule's may be the cause of its own error.
        inquiry.fault.take().map_or(Ok(()), Err)?;
        let outcome = outcome?;
        if inquiry.asked < inquiry.path.len() { Err(unsteady().into()) } else { Ok(outcome) }
    }
}

#[derive(Debug)]
struct Inquiry {
    values: usize,
    width: i32,
    /// The queries from the root down, with their answers.
    path: Vec<(Query, usize)>,
    /// How many of them this call has made.
    asked: usize,
    /// What this call's answers leave possible, for each margin.
    margins: [RangeInclusive<i32>; 3],
    /// The farthest rows that any call has asked for.
    rows: RangeInclusive<i32>,
    /// For an estimate, picks the values. The cells that are read then lie on the array if they can.
    chance: Option<fastrand::Rng>,
    fault: Option<Error>,
}

impl Inquiry {
    fn at(values: usize, width: i32, chance: Option<fastrand::Rng>) -> At {
        let (path, margins, rows) = (Vec::new(), [0..=0, 0..=0, 0..=0], 0..=0);
        let inquiry = Self { values, width, path, asked: 0, margins, rows, chance, fault: None };
        At(Arc::new(Mutex::new(inquiry)))
    }

    fn rewind(&mut self) {
        self.asked = 0;
        self.margins = [0..=REACH, 0..=REACH, 0..=self.width - 1];
    }

    fn read(&mut self, down: isize, right: isize) -> Option<usize> {
        if down.unsigned_abs() > REACH as usize {
            self.fault.get_or_insert_with(|| {
                Error::input(format!(
                    "a rule read the cell at ({down}, {right}) from its own, and may reach only \
                     {REACH} rows up or down; a condition on whole columns needs states of its own, \
                     as `explore` has"
                ))
            });
            return None;
        }
        let (down, right) = (down as i32, i32::try_from(right).ok()?);
        let has_column = if right < 0 {
            self.is_at_least(Margin::Left, right.saturating_neg(), true)
        } else {
            !self.is_at_least(Margin::Left, self.width - right, false)
        };
        if !has_column {
            return None;
        }
        self.rows = down.min(*self.rows.start())..=down.max(*self.rows.end());
        let side = if down < 0 { Margin::Above } else { Margin::Below };
        self.is_at_least(side, down.abs(), true).then(|| self.value(down, right))
    }

    fn value(&mut self, down: i32, right: i32) -> usize {
        let first = self.chance.as_mut().map_or(0, |rng| rng.usize(..self.values));
        self.answer(Query::Cell(down, right), first)
    }

    /// `inside` is the answer that puts the cell in question on the array.
    fn is_at_least(&mut self, margin: Margin, least: i32, inside: bool) -> bool {
        let (low, high) = self.margins[margin as usize].clone().into_inner();
        if least <= low || least > high {
            return least <= low;
        }
        let first = usize::from(inside && self.chance.is_some());
        let is_so = self.answer(Query::AtLeast(margin, least), first) == 1;
        self.margins[margin as usize] = if is_so { least..=high } else { low..=least - 1 };
        is_so
    }

    /// A query that is new to the path gets the answer `first`.
    fn answer(&mut self, query: Query, first: usize) -> usize {
        if let Some((_, answer)) = self.path[..self.asked].iter().find(|step| step.0 == query) {
            return *answer;
        }
        if self.path.get(self.asked).is_some_and(|(expected, _)| *expected != query) {
            self.fault.get_or_insert_with(unsteady);
            self.path.truncate(self.asked);
        }
        if self.asked == self.path.len() {
            self.path.push((query, first));
        }
        self.asked += 1;
        self.path[self.asked - 1].1
    }

    fn choices(&self, query: Query) -> usize {
        if let Query::Cell(..) = query { self.values } else { 2 }
    }

    /// The share of the tree that lies before the path, if all branches were equally large.
    fn share_done(&self) -> f64 {
        let steps = self.path.iter().rev();
        steps
            .fold(0.0, |done, &(query, answer)| (answer as f64 + done) / self.choices(query) as f64)
    }
}

fn unsteady() -> Error {
    Error::input(
        "a rule read other cells when it was given the same values again; it must depend only on \
         what it reads, and keep nothing between calls",
    )
}

fn too_many_calls(calls: &str) -> Error {
    Error::limit(format!(
        "a rule is called once for each way to fill the cells that it reads, and this one needs \
         {calls} calls, where the limit is {MAX_CALLS}; split it into rules that each read fewer cells"
    ))
}

pub(super) fn decision_tree<E: From<Error>>(
    mut rule: impl FnMut(&At) -> Result<Outcome, E>,
    values: usize,
    width: usize,
    mut watch: Watch<'_>,
) -> Result<Tree, E> {
    let (at, mut nodes) = (Inquiry::at(values, width as i32, None), Nodes::new());
    // For each query of the path, the subtrees of its earlier answers.
    let mut open: Vec<Branches> = Vec::new();
    for calls in 1..=MAX_CALLS {
        let leaf = nodes.number(Node::Leaf(at.call(&mut rule)?));
        let root = advance(&mut at.inquiry(), leaf, &mut open, &mut nodes);
        if let Some(root) = root {
            let (top, bottom) = at.inquiry().rows.clone().into_inner();
            return Ok(nodes.into_tree(root, top.unsigned_abs() as usize, bottom as usize));
        }
        if watch.is_due() {
            let share = at.inquiry().share_done();
            watch.check("reading a rule", share, nodes.bytes())?;
        }
        if calls == CALLS_BEFORE_ESTIMATE {
            let leaves = estimated_leaves(&mut rule, values, width)?;
            if leaves > ESTIMATE_MARGIN * MAX_CALLS as f64 {
                return Err(too_many_calls(&format!("some {}", rough(leaves))).into());
            }
        }
    }
    Err(too_many_calls("more").into())
}

/// Ends the path at a leaf and moves it on to the next. After the last leaf, gives the root.
fn advance(
    inquiry: &mut Inquiry,
    leaf: u32,
    open: &mut Vec<Branches>,
    nodes: &mut Nodes,
) -> Option<u32> {
    open.resize_with(inquiry.path.len(), Branches::new);
    let mut finished = leaf;
    while let Some((mut branches, (query, answer))) = open.pop().zip(inquiry.path.pop()) {
        branches.push(finished);
        if branches.len() < inquiry.choices(query) {
            open.push(branches);
            inquiry.path.push((query, answer + 1));
            return None;
        }
        finished = nodes.number(Node::Fork(query, branches));
    }
    Some(finished)
}

/// Knuth's estimate, the product of the choices along a random path, for a cell far from the edges.
fn estimated_leaves<E: From<Error>>(
    rule: &mut impl FnMut(&At) -> Result<Outcome, E>,
    values: usize,
    width: usize,
) -> Result<f64, E> {
    let at = Inquiry::at(values, width as i32, Some(fastrand::Rng::with_seed(0)));
    let mut estimates = [0.0; ESTIMATE_PATHS];
    for estimate in &mut estimates {
        at.call(rule)?;
        let path = std::mem::take(&mut at.inquiry().path);
        let cells = path.iter().filter(|(query, _)| matches!(query, Query::Cell(..))).count();
        *estimate = (values as f64).powi(cells as i32);
    }
    estimates.sort_by(f64::total_cmp);
    Ok(estimates[ESTIMATE_PATHS / 2].min(f64::MAX))
}
