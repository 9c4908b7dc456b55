//! The walks that a question means, as the words of an automaton. No vertices are merged in it.

use crate::graph::numbering::Numbering;
use crate::graph::spelling::{Spelling, Strip};
use crate::machine::heartbeat::pulse_at;
use crate::machine::sort;
use crate::matrix::limits::admit_within;
use crate::matrix::marked::Levels;
use crate::rational::over_common_denominator;
use crate::walks::ends::{Ends, Side};
use crate::walks::{Shape, Walks};
use crate::{Context, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use smallvec::SmallVec;
use std::sync::Arc;

/// What a state and a step cost at the peak, while the automaton is built.
const BYTES_PER_STATE: f64 = 150.0;
const BYTES_PER_STEP: f64 = 40.0;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) symbol: u32,
    pub(super) to: u32,
    /// A place in [`Automaton::weights`].
    pub(super) weight: u32,
}

/// The states that some symbols lead to, each with the total weight of the paths to it.
///
/// There are several where a seam was guessed, or where parallel arcs have different marks.
pub(super) type Front = SmallVec<[(u32, BigInt); 1]>;

/// Each walk is one path from state 0 to a state that has an ending.
pub(super) struct Automaton {
    /// Where each state's steps start, and where the last one's end.
    first_steps: Vec<usize>,
    /// A state's steps have rising symbols.
    steps: Vec<Step>,
    /// The weight of ending at each state, as a place in `weights`.
    endings: Vec<Option<u32>>,
    /// Weights or costs, over the denominator.
    weights: Vec<BigInt>,
    pub(super) denominator: BigInt,
    pub(super) spelling: Arc<Spelling>,
}

/// An arc with its symbol, its next vertex, its weight and its mark.
type Link = (u32, usize, Rational, u32);

/// A graph or a strip, before the states remember anything of the walk so far.
struct Base<'a> {
    start: usize,
    links: Box<dyn Fn(usize) -> Vec<Link> + 'a>,
    /// The weight and the mark of ending at each vertex.
    endings: Vec<Option<(Rational, u32)>>,
    spelling: Spelling,
}

impl Automaton {
    pub(super) fn len(&self) -> usize {
        self.endings.len()
    }

    pub(super) fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn steps(&self, state: usize) -> &[Step] {
        &self.steps[self.first_steps[state]..self.first_steps[state + 1]]
    }

    pub(super) fn weight(&self, step: &Step) -> &BigInt {
        &self.weights[step.weight as usize]
    }

    pub(super) fn ending(&self, state: usize) -> Option<&BigInt> {
        self.endings[state].map(|weight| &self.weights[weight as usize])
    }

    pub(super) fn start() -> Front {
        Front::from_buf([(0, BigInt::one())])
    }

    /// The weight of the walk that ends at this front.
    pub(super) fn ending_of(&self, front: &Front) -> BigInt {
        front.iter().filter_map(|(state, paths)| Some(paths * self.ending(*state as usize)?)).sum()
    }

    /// The least symbol from `least` on that leads to a state that is wanted, and the front of those states.
    pub(super) fn next(
        &self,
        front: &Front,
        least: u32,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<(u32, Front)> {
        let onward = |state: u32| {
            let steps = self.steps(state as usize);
            steps[steps.partition_point(|step| step.symbol < least)..]
                .iter()
                .filter(|step| is_wanted(step.to as usize))
        };
        let symbol =
            front.iter().filter_map(|(state, _)| Some(onward(*state).next()?.symbol)).min()?;
        let mut next = Front::new();
        for (state, paths) in front {
            for step in onward(*state).take_while(|step| step.symbol == symbol) {
                let paths = paths * self.weight(step);
                match next.iter_mut().find(|(state, _)| *state == step.to) {
                    Some((_, sum)) => *sum += paths,
                    None => next.push((step.to, paths)),
                }
            }
        }
        Some((symbol, next))
    }

    /// Whether no two steps from a state have one symbol.
    pub(super) fn is_deterministic(&self) -> bool {
        (0..self.len()).all(|state| self.steps(state).is_sorted_by(|a, b| a.symbol < b.symbol))
    }

    pub(super) fn has_negatives(&self) -> bool {
        self.weights.iter().any(Signed::is_negative)
    }

    /// About how many bits a step adds to a count, at most.
    pub(super) fn bits_per_step(&self) -> f64 {
        let sum =
            |state| self.steps(state).iter().map(|step| self.weight(step).abs()).sum::<BigInt>();
        let heaviest = (usize::from(self.len() > 1)..self.len()).map(sum).max().unwrap_or_default();
        crate::rational::log2_of_size(&heaviest.max(self.denominator.clone()))
    }
}

impl Walks<'_> {
    /// The strip whose fillings are meant, unless the question is about vertices.
    pub(super) fn own_strip(&self) -> Option<&Strip> {
        let is_own = self.from.is_unset()
            && self.to.is_unset()
            && !(self.closed || self.has_stops() || self.self_avoiding || self.is_power);
        self.graph.strip().filter(|_| is_own)
    }

    /// The automaton of the walks, as far as `horizon` symbols reach.
    pub(super) fn automaton(&self, horizon: usize, context: &Context) -> Result<Automaton> {
        let ends = self.ends(Shape::Count)?;
        let Base { start, links, endings, spelling } = match self.own_strip() {
            Some(strip) => base_of_strip(strip, context)?,
            None => self.base_of_graph(&ends, context)?,
        };
        let levels = self.exactly_levels(None)?.unwrap_or(Levels::ALL);
        // A state is a vertex, the first vertex of a closed walk, and the statistic so far.
        let (mut states, mut weights) = (Numbering::new(), Numbering::new());
        states.number((start, None, 0));
        let (mut first_steps, mut steps, mut last_weights) = (vec![0], Vec::new(), Vec::new());
        let (mut depth, mut next_depth_at) = (0, 1);
        while let Some(&(vertex, origin, level)) = states.items().get(last_weights.len()) {
            if last_weights.len() == next_depth_at {
                (depth, next_depth_at) = (depth + 1, states.len());
            }
            let ending = endings[vertex].as_ref().filter(|(_, mark)| {
                levels.keeps(level, *mark) && origin.is_none_or(|origin| origin == vertex)
            });
            last_weights
                .push(ending.map(|(weight, _)| weights.number(weight.clone().into_raw()) as u32));
            for (symbol, to, weight, mark) in
                if depth < horizon { links(vertex) } else { Vec::new() }
            {
                let Some(level) = levels.after(level, mark) else { continue };
                let to = states.number((to, origin.or(self.closed.then_some(to)), level)) as u32;
                steps.push(Step { symbol, to, weight: weights.number(weight.into_raw()) as u32 });
                pulse_at(steps.len());
            }
            sort::stable_by_key(&mut steps[first_steps[first_steps.len() - 1]..], |step| {
                step.symbol
            });
            first_steps.push(steps.len());
            let (vertices, arcs) = (states.len() as f64, steps.len() as f64);
            admit_within(
                vertices,
                arcs,
                vertices * BYTES_PER_STATE + arcs * BYTES_PER_STEP,
                context,
            )?;
        }
        let fractions =
            weights.into_items().into_iter().map(|(above, below)| Rational::new_raw(above, below));
        let (weights, denominator) = over_common_denominator(&Vec::from_iter(fractions));
        Ok(Automaton {
            first_steps,
            steps,
            endings: last_weights,
            weights,
            denominator,
            spelling: Arc::new(spelling),
        })
    }

    /// A symbol is a vertex, so one more vertex stands before the starts.
    fn base_of_graph<'a>(&'a self, ends: &'a Ends, context: &Context) -> Result<Base<'a>> {
        let (graph, has_costs) = (self.graph, self.has_costs());
        let size = graph.vertex_count();
        let marks = graph.marks().filter(|_| self.exactly.is_some());
        let weight_at = move |side: &Side, place: usize| {
            if has_costs && !side.has_costs {
                Rational::zero()
            } else {
                Rational::new(side.vector.numerator(place), side.vector.denominator.clone())
            }
        };
        let mut endings = vec![None; size + 1];
        for (place, &end) in ends.to.vector.vertices.iter().enumerate() {
            endings[end] =
                Some((weight_at(&ends.to, place), marks.map_or(0, |marks| marks.of_last(end))));
        }
        let stops = Vec::from_iter(endings.iter().map(|end| self.has_stops() && end.is_some()));
        let costs = has_costs.then(|| graph.entries().costs(context)).transpose()?;
        let mut marked = vec![Vec::new(); marks.map_or(0, |_| size)];
        marks.iter().flat_map(|marks| &marks.arcs).for_each(|arc| marked[arc.from].push(arc));
        let links = move |from: usize| -> Vec<Link> {
            let link = |to: usize, weight, mark| (to as u32, to, weight, mark);
            if from == size {
                let start = |(place, &to)| {
                    link(
                        to,
                        weight_at(&ends.from, place),
                        marks.map_or(0, |marks| marks.of_first(to)),
                    )
                };
                ends.from.vector.vertices.iter().enumerate().map(start).collect()
            } else if stops[from] {
                Vec::new()
            } else if let Some(costs) = &costs {
                // A cost c is stored as 2c + 1, so that a cost of zero is an entry too.
                let cost = |entry| {
                    Rational::new(
                        (costs.numerators.value(entry) - 1) / 2,
                        costs.denominator.clone(),
                    )
                };
                costs.numerators.row(from).map(|(to, entry)| link(to, cost(entry), 0)).collect()
            } else if marks.is_some() {
                marked[from].iter().map(|arc| link(arc.to, arc.weight.clone(), arc.mark)).collect()
            } else {
                graph
                    .matrix()
                    .row(from)
                    .map(|(to, entry)| link(to, graph.weight(entry), 0))
                    .collect()
            }
        };
        Ok(Base {
            start: size,
            links: Box::new(links),
            endings,
            spelling: graph.spelling_of_vertices(),
        })
    }
}

fn base_of_strip<'a>(strip: &'a Strip, context: &Context) -> Result<Base<'a>> {
    let cells = strip.cells(context)?;
    let mut endings = vec![None; cells.columns.len()];
    cells.ends.iter().for_each(|&(end, mark)| endings[end] = Some((Rational::one(), mark)));
    let spelling = cells.legend.spelling.clone();
    let links = move |from: usize| {
        let first = cells.arcs.partition_point(|arc| (arc.from as usize) < from);
        let mut links = Vec::new();
        for (at, arc) in
            (first..).zip(&cells.arcs[first..]).take_while(|(_, arc)| arc.from as usize == from)
        {
            for (symbol, weight) in &cells.legend.kinds[arc.tag as usize] {
                let is_discounted = cells.columns[from] == 0 && !strip.discount.is_one();
                let weight = if is_discounted { weight * &strip.discount } else { weight.clone() };
                let mark = cells.marks.get(at).copied().unwrap_or(0);
                links.extend((!weight.is_zero()).then_some((
                    *symbol,
                    arc.to as usize,
                    weight,
                    mark,
                )));
            }
        }
        links
    };
    Ok(Base { start: 0, links: Box::new(links), endings, spelling })
}
