//! The closed walks of three moves at every vertex.
//!
//! The diagonal of M³ is Σ M(v, u)·M²(u, v), so M² is needed only along arcs. Each such entry is a
//! dot product, which is taken by marking the longer list once and reading through the shorter.
//!
//! In a simple graph each triangle is found only once, along arcs that lead up in degree.

use super::output::Output;
use super::workers::Workers;
use super::{Prices, SparseAlgorithm, size};
use crate::Method;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::accumulator::Accumulator;
use crate::matrix::sparse::meeting::BothWays;
use crate::matrix::sparse::rows::Rows;
use crate::matrix::sparse::scalars::{Scalars, Stop};
use crate::matrix::sparse::wedges::{Upward, Wedges};
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;

pub(crate) struct Triangles;

impl SparseAlgorithm for Triangles {
    const NAME: &'static str = "triangle listing";
    const METHOD: Method = Method::Dp;
    const STUDY_OPERATIONS: f64 = 8.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        /// With no more work than this for each arc, looking for a better way would take longer.
        const LIGHT_WORK: f64 = 200.0;
        const SUMS_PER_LOOK: f64 = 0.4;
        let (system, lengths) = (&problem.system, problem.moves.lengths()?);
        if !(lengths.first == 3 && lengths.count == 1 && problem.is_closed()) {
            return None;
        }
        let (work, prices, rows) =
            (work(problem), Prices::of(problem, 3.0), system.dimension() as f64);
        let seconds = SUMS_PER_LOOK * work * prices.sum + 3.0 * size(problem) * rates().cache_miss;
        let cost = Cost::shared(seconds, rows, prices.accumulators(problem, 2.0, rows, rows / 2.0));
        let transposing = if system.matrix.is_symmetric() { 0.0 } else { 4.0 * size(problem) };
        let cost = cost + Cost::serial(transposing * rates().cache_miss, 0.0);
        let is_for_most = 2 * system.right_vectors.len() >= system.dimension();
        let is_optimal = is_for_most && work <= LIGHT_WORK * size(problem);
        Some(Estimate { is_optimal, ..prices.estimate(problem, cost, problem.numbers()) })
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let (problem, system) = (job.problem, &job.problem.system);
        let diagonal = if is_simple(&system.matrix) {
            in_a_simple_graph(scalars, job)?
        } else {
            in_any_graph(scalars, job)?
        };
        let of_right =
            |vertex: Option<usize>| vertex.map(|v| diagonal[v].clone()).unwrap_or_default();
        output.matched(scalars, problem, system.right_vectors.first_columns().map(of_right).map(Ok))
    }
}

/// Whether it has no directions, weights or loops.
fn is_simple(matrix: &SparseMatrix) -> bool {
    let has_loop = |vertex: usize| matrix.columns(vertex).binary_search(&(vertex as u32)).is_ok();
    matrix.is_all_ones() && matrix.is_symmetric() && !(0..matrix.height()).any(has_loop)
}

/// The diagonal of the cube, which is twice the triangles at each vertex.
fn in_a_simple_graph<S: Scalars>(scalars: &S, job: &Job<'_>) -> Result<Vec<S::Value>, Stop> {
    let matrix = &job.problem.system.matrix;
    let (size, two, upward) = (matrix.height(), scalars.small(2), Upward::of(matrix));
    let make = || (Wedges::new(size), vec![S::Value::default(); size]);
    let (load, progress) =
        ((size, work(job.problem)), Progress::of(job.context, "counting triangles"));
    let workspaces =
        Workers::new(&make).into_workspaces(load, progress, &|(wedges, diagonal), part, _| {
            for low in part {
                for &(middle, high) in wedges.closed_at(&upward, low) {
                    let corners = [low, middle as usize, high as usize];
                    corners.into_iter().try_for_each(|at| scalars.add(&mut diagonal[at], &two))?;
                }
            }
            Ok(())
        })?;
    scalars.add_lists(workspaces.into_iter().map(|workspace| workspace.1))
}

/// The diagonal of the cube.
fn in_any_graph<S: Scalars>(scalars: &S, job: &Job<'_>) -> Result<Vec<S::Value>, Stop> {
    let (problem, system) = (job.problem, &job.problem.system);
    let matrix = BothWays::new(scalars, &system.matrix, problem.transposed())?;
    let (size, degrees) = (system.dimension(), degrees(problem));
    let make = || (Accumulator::new(scalars, size), vec![S::Value::default(); size]);
    let load = (size, work(problem) * job.words as f64);
    let progress = Progress::of(job.context, "counting triangles");
    let workspaces =
        Workers::new(&make).into_workspaces(load, progress, &|(marks, diagonal), part, _| {
            for hub in part {
                let is_lesser = |other: usize| (degrees[other], other) <= (degrees[hub], hub);
                let (out, back) = (&matrix.backward, &matrix.forward);
                through_arcs(scalars, marks, (out, back), hub, is_lesser, |other, walks| {
                    scalars.add(&mut diagonal[hub], &walks)?;
                    if matrix.is_symmetric && other != hub {
                        scalars.add(&mut diagonal[other], &walks)
                    } else {
                        Ok(())
                    }
                })?;
                if !matrix.is_symmetric {
                    let is_lesser = |other: usize| other != hub && is_lesser(other);
                    through_arcs(scalars, marks, (back, out), hub, is_lesser, |other, walks| {
                        scalars.add(&mut diagonal[other], &walks)
                    })?;
                }
            }
            Ok(())
        })?;
    scalars.add_lists(workspaces.into_iter().map(|workspace| workspace.1))
}

/// Gives `take` each chosen neighbour of `hub` along `out`, with the closed walks that begin with
/// that arc. `back` is the transpose of `out`.
#[inline(always)]
fn through_arcs<S: Scalars>(
    scalars: &S,
    marks: &mut Accumulator<'_, S>,
    (out, back): (&Rows<'_, S::Value>, &Rows<'_, S::Value>),
    hub: usize,
    is_chosen: impl Fn(usize) -> bool,
    mut take: impl FnMut(usize, S::Value) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (arcs, mut is_marked) = (out.row(hub), false);
    for (at, other) in arcs.columns.iter().map(|&other| other as usize).enumerate() {
        if !is_chosen(other) {
            continue;
        }
        if !std::mem::replace(&mut is_marked, true) {
            marks.load(back.row(hub))?;
        }
        let walks = marks.dot_row(out.row(other))?;
        match arcs.values {
            _ if S::is_zero(&walks) => {}
            Some(weights) => take(other, scalars.product(&walks, &weights[at])?)?,
            None => take(other, walks)?,
        }
    }
    Ok(())
}

fn degrees(problem: &Problem<'_>) -> Vec<u32> {
    let (matrix, transposed) = (&problem.system.matrix, problem.transposed());
    let degree = |vertex| (matrix.span(vertex).len() + transposed.span(vertex).len()) as u32;
    (0..matrix.height()).map(degree).collect()
}

/// The entries that the dot products read, judged from some of the arcs.
fn work(problem: &Problem<'_>) -> f64 {
    const SAMPLES: usize = 1000;
    *problem.survey.triangle_work.get_or_init(|| {
        let matrix = &problem.system.matrix;
        let spacing = matrix.len().div_ceil(SAMPLES).max(1);
        let shorter = |entry: usize| {
            let row = matrix.row_of(entry);
            let column = matrix.columns(row)[entry - matrix.span(row).start] as usize;
            problem.transposed().span(row).len().min(matrix.span(column).len())
        };
        let read: usize = (0..matrix.len()).step_by(spacing).map(shorter).sum();
        size(problem) + (read * spacing) as f64 / if matrix.is_symmetric() { 2.0 } else { 1.0 }
    })
}
