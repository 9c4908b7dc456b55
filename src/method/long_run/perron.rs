//! The long run from the strong components, by the theory of Perron and Frobenius.
//!
//! A component whose radius is under 1 is transient, and one whose radius is 1 is critical. If all are
//! transient, the sum of the powers is (I − M)⁻¹, and they tend to zero. If no walk joins two critical
//! ones, the running mean of the powers tends to Σ v·w/(w·v), over the right and left Perron vectors of
//! each. Those solve the equations in which one vertex of each critical component, its root, is held at 1.

use super::Divergence;
use crate::linear::{Equations, Interval, Quotient, Solver, radii};
use crate::machine::heartbeat::pulsing;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::question::{LongRun, Question, Subject};
use crate::reduce::components::Components;
use crate::{Context, Error, Result};
use num_integer::Integer;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The most entries that are spent, over all phases, on telling whether periodic numbers settle.
const MOST_PHASED_ENTRIES: usize = 1 << 25;

/// For each vector, what it reads off the Perron vector of each critical component that it meets.
type Readings = Vec<BTreeMap<usize, Quotient>>;

/// The numbers of a question whose first length is 0, but for the factor of its scale.
pub(super) fn solve(
    question: &Question,
    solver: Solver,
    context: &Context,
) -> Result<Vec<Quotient>> {
    let Subject::LongRun(asked) = question.subject else {
        unreachable!("it is about the long run")
    };
    let question = &question.trimmed(u64::MAX).unwrap_or_else(|| question.clone());
    let (system, fractions) = (&question.system, question.fractions());
    let (equations, components) = (Equations::of(&fractions), Components::of(&system.matrix));
    let radii = if system.matrix.has_negatives() {
        radii(&Equations::of_sizes(&fractions), &components, context)?
    } else {
        radii(&equations, &components, context)?
    };
    let [lefts, rights] = [&system.left_vectors, &system.right_vectors];
    if radii.iter().all(|radius| radius.is_lt()) {
        return match asked {
            LongRun::Sum => solver.sums(&equations, [lefts, rights], system.pairing, context),
            _ => Ok(vec![Quotient::whole(0.into()); system.numbers()]),
        };
    }
    // After trimming, every component bears on some number, unless terms cancel or vectors are matched.
    let can_cancel = [&system.matrix, lefts, rights].into_iter().any(SparseMatrix::has_negatives);
    let is_decided = !can_cancel && (system.pairing == Pairing::Every || system.readings() == 1);
    let failure =
        |divergence: Divergence| if is_decided { divergence.error(asked) } else { undecided() };
    if system.matrix.has_negatives() || radii.contains(&Ordering::Greater) {
        return Err(failure(Divergence::Growth));
    } else if asked == LongRun::Sum {
        return Err(failure(Divergence::Persistence));
    }
    let critical = Vec::from_iter((0..radii.len()).filter(|&at| radii[at].is_eq()));
    let perron = Perron { components: &components, critical: &critical, solver, context };
    let flows = [(&equations, false), (&equations.transposed(), true)];
    let [Some(downstream), Some(upstream)] =
        flows.map(|(equations, is_reversed)| perron.owners(equations, is_reversed))
    else {
        return Err(failure(Divergence::Growth));
    };
    if asked == LongRun::Limit {
        let periods = critical.iter().map(|&at| components.period(&system.matrix, at));
        let period =
            periods.fold(1, |multiple, period| period.lcm(&multiple).min(MOST_PHASED_ENTRIES));
        if !settles(question, period, context)? {
            return Err(Divergence::Oscillation.error(asked));
        }
    }
    let (v, by_left) = perron.read(flows[0].0, lefts, &downstream)?;
    let (w, by_right) = perron.read(flows[1].0, rights, &upstream)?;
    let shares =
        Vec::from_iter(critical.iter().map(|&at| dot(&v, &w, components.members(at)).reciprocal()));
    let mut numbers = Vec::with_capacity(system.readings());
    for (right, mut arriving) in by_right.into_iter().enumerate() {
        arriving.iter_mut().for_each(|(&class, weight)| *weight = weight.times(&shares[class]));
        for leaving in pulsing(&by_left[system.lefts_of(right)]) {
            let terms = leaving
                .iter()
                .filter_map(|(class, weight)| Some(weight.times(arriving.get(class)?)));
            numbers.push(Quotient::sum(terms.collect()));
        }
    }
    Ok(if system.pairing == Pairing::Total { vec![Quotient::sum(numbers)] } else { numbers })
}

fn undecided() -> Error {
    Error::dead_end("the components do not show whether these numbers settle")
}

/// The product of two solutions, over some vertices.
fn dot(v: &[Quotient], w: &[Quotient], vertices: &[u32]) -> Quotient {
    let mut above = Interval::default();
    pulsing(vertices).for_each(|&at| above += v[at as usize].above.times(&w[at as usize].above));
    Quotient { above, below: v[0].below.times(&w[0].below).into() }
}

/// Which critical components reach a component.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Nobody,
    /// It holds that one's place among the critical ones.
    One(usize),
    Several,
}

struct Perron<'a> {
    components: &'a Components,
    critical: &'a [usize],
    solver: Solver,
    context: &'a Context,
}

impl Perron<'_> {
    /// The owner of each component, unless one critical component reaches another.
    fn owners(&self, equations: &Equations, is_reversed: bool) -> Option<Vec<Owner>> {
        let count = self.components.len();
        let mut owners = vec![Owner::Nobody; count];
        for component in pulsing(0..count).map(|at| if is_reversed { count - 1 - at } else { at }) {
            let rows = self.components.members(component).iter();
            let sources = rows.flat_map(|&row| equations.matrix.columns(row as usize));
            let owner = sources.map(|&at| owners[self.components.component_of(at as usize)]).fold(
                Owner::Nobody,
                |known, owner| match (known, owner) {
                    (Owner::Nobody, _) => owner,
                    _ if owner == known || owner == Owner::Nobody => known,
                    _ => Owner::Several,
                },
            );
            owners[component] = match self.critical.binary_search(&component) {
                Ok(_) if owner != Owner::Nobody => return None,
                Ok(class) => Owner::One(class),
                Err(_) => owner,
            };
        }
        Some(owners)
    }

    /// The sum of the right Perron vectors, and what `vectors` read off each of them.
    fn read(
        &self,
        equations: &Equations,
        vectors: &SparseMatrix,
        owners: &[Owner],
    ) -> Result<(Vec<Quotient>, Readings)> {
        let size = equations.size();
        let owner = |vertex: usize| owners[self.components.component_of(vertex)];
        let roots =
            Vec::from_iter(self.critical.iter().map(|&at| self.components.members(at)[0] as usize));
        let held = equations
            .without_rows(|row| matches!(owner(row), Owner::One(class) if roots[class] == row));
        let sums = |sides: [&SparseMatrix; 2]| {
            self.solver.sums(&held, sides, Pairing::Every, self.context)
        };
        let all = sums([&SparseMatrix::identity(size), &SparseMatrix::marking(&roots, size)])?;
        let mut readings = vec![BTreeMap::new(); vectors.height()];
        if vectors.entries().any(|(_, vertex, _)| owner(vertex) == Owner::Several) {
            for (at, reading) in
                sums([vectors, &SparseMatrix::picking(&roots, size)])?.into_iter().enumerate()
            {
                readings[at % vectors.height()].insert(at / vectors.height(), reading);
            }
            return Ok((all, readings));
        }
        for (row, vertex, entry) in vectors.entries() {
            let Owner::One(class) = owner(vertex) else { continue };
            let zero = || Quotient { above: Interval::default(), below: all[vertex].below.clone() };
            readings[row].entry(class).or_insert_with(zero).above +=
                all[vertex].above.times(&Interval::exact(vectors.value(entry)));
        }
        Ok((all, readings))
    }
}

/// Whether the numbers have the same running mean at the lengths of each remainder modulo `period`.
///
/// Those of one remainder are the walks of a larger graph, whose vertices also count the moves.
fn settles(question: &Question, period: usize, context: &Context) -> Result<bool> {
    if period == 1 {
        return Ok(true);
    }
    let (system, size) = (&question.system, question.system.dimension());
    let affordable = MOST_PHASED_ENTRIES / period / (system.matrix.len() + size);
    if affordable == 0 {
        return Err(undecided());
    }
    let counting = |matrix: &SparseMatrix| {
        let mut entries = Triplets::default();
        for phase in 0..period {
            let before = (phase + period - 1) % period;
            for (row, column, entry) in matrix.entries() {
                entries.push_wide(phase * size + row, before * size + column, matrix.value(entry));
            }
        }
        entries.build(period * size, period * size)
    };
    let at_phase = |vectors: &SparseMatrix, phase: usize| {
        vectors.mapped(vectors.height(), period * size, |row, vertex| {
            Some((row, phase * size + vertex))
        })
    };
    let (matrix, rights) = (counting(&system.matrix), at_phase(&system.right_vectors, 0));
    let mut phased = Question { subject: Subject::LongRun(LongRun::Average), ..question.clone() };
    phased.scale.own = question.scale.own.as_ref().map(counting);
    let mut first: Option<Vec<Quotient>> = None;
    for phase in 0..period {
        if phase > affordable {
            return Err(undecided());
        }
        let lefts = at_phase(&system.left_vectors, phase);
        phased.system = System::new(matrix.clone(), rights.clone(), lefts, system.pairing);
        let means = solve(&phased, Solver::Lifting, context)?;
        let differs = |(a, b): (&Quotient, &Quotient)| !a.equals(b);
        if first.as_ref().is_some_and(|first| first.iter().zip(&means).any(differs)) {
            return Ok(false);
        }
        first = Some(means);
    }
    Ok(true)
}
