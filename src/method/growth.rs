//! How long the counts will be, judged from the matrix. It sizes the work and never bears on an answer.
//!
//! In the long run the counts grow as the fastest strongly connected component does, so each
//! component has its own power iteration. What the arcs between components add is a transient,
//! which says nothing of the rate. Everything is kept in logarithms, since entries have any size.

use crate::machine::cost::Cost;
use crate::machine::heartbeat::pulsing;
use crate::machine::rates::rates;
use crate::matrix::model::GrowthModel;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::matrix::system::{Pairing, System};
use crate::progress::Progress;
use crate::question::Exponents;
use crate::reduce::components::Components;
use crate::{Context, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The fewest steps of a power iteration, and the most. A large component takes longer to mix.
const LEAST_STEPS: usize = 16;
const MOST_STEPS: usize = 512;
const MORE_STEPS_PER_ROW: usize = 8;

/// What one arc costs in a step, and in finding the components, in operations.
const STEP_OPERATIONS: f64 = 8.0;
const COMPONENT_OPERATIONS: f64 = 100.0;

/// An iteration ends once its estimates agree to within this share.
const TOLERANCE: f64 = 0.003;

/// An upper bound from the heaviest row, in one pass over the matrix.
pub(crate) fn bounded(system: &System, moves: &Exponents) -> GrowthModel {
    let (right_vectors, left_vectors) = (&system.right_vectors, &system.left_vectors);
    let largest = |rows: &SparseMatrix| (rows.bits() as f64 - 1.0).max(0.0);
    let spread = |rows: &SparseMatrix| (rows.len() as f64 / rows.height() as f64).max(1.0).log2();
    let added_rights =
        if system.pairing == Pairing::Total { right_vectors.height().max(1) } else { 1 };
    let added_lengths = match moves {
        Exponents::Sum { first, last } if moves.is_range() => log2(&(last - first)),
        _ => 0.0,
    };
    let ends = largest(right_vectors)
        + largest(left_vectors)
        + spread(right_vectors).min(spread(left_vectors));
    GrowthModel::steady(
        ends + (added_rights as f64).log2() + added_lengths,
        norm_bits(&system.matrix),
    )
}

/// A bound on the logarithm of the largest sum of absolute values in a row, and at least zero.
fn norm_bits(matrix: &SparseMatrix) -> f64 {
    if let Some(norm) = matrix.narrow_norm() {
        return norm.log2();
    }
    let Values::Wide(values) = matrix.values() else { unreachable!("narrow values have a norm") };
    let bits = |values: &[BigInt]| {
        let longest = values.iter().map(BigInt::bits).max().unwrap_or(0);
        longest as f64 + (values.len().max(1) as f64).log2()
    };
    matrix.spans().map(|span| bits(&values[span])).fold(0.0, f64::max)
}

/// What [`measured`] takes at the least.
pub(crate) fn least_cost(system: &System) -> Cost {
    const ALLOCATIONS: f64 = 30.0;
    const BYTES_PER_ENTRY: f64 = 64.0;
    let size = (system.matrix.len() + system.dimension()) as f64;
    let operations = COMPONENT_OPERATIONS + LEAST_STEPS as f64 * STEP_OPERATIONS;
    let seconds = size * operations * rates().operation + ALLOCATIONS * rates().allocation;
    Cost::serial(seconds, BYTES_PER_ENTRY * size)
}

/// From the components, in about so many seconds.
pub(crate) fn measured(
    system: &System,
    moves: &Exponents,
    seconds: f64,
    context: &Context,
) -> Result<GrowthModel> {
    let (matrix, bound) = (&system.matrix, bounded(system, moves));
    if bound.rate == 0.0 {
        return Ok(bound);
    }
    let step_seconds =
        (matrix.len() + matrix.height()) as f64 * STEP_OPERATIONS * rates().operation;
    let (steps, components) = ((seconds / step_seconds) as usize, Components::of(matrix));
    let progress = Progress::of(context, "planning");
    let of_component = |component: usize| {
        if components.is_cyclic(matrix, component) {
            Trend::of(&components.block(matrix, component), steps, progress).map(Some)
        } else {
            Ok(None)
        }
    };
    let trends: Vec<_> = pulsing(0..components.len()).map(of_component).collect::<Result<_>>()?;
    let rate = trends.iter().flatten().map(|trend| trend.rate).fold(0.0, f64::max).min(bound.rate);
    let transient = transient(matrix, &components, &trends, rate, log2(&moves.last()));
    Ok(GrowthModel { rate, transient, ..bound })
}

/// The logarithm of the walks' total weight, when each move is discounted by `rate` bits.
///
/// A walk may linger in a component for as long as that keeps up with `rate`, but for no more moves
/// than there are, whose logarithm is `log_moves`.
fn transient(
    matrix: &SparseMatrix,
    components: &Components,
    trends: &[Option<Trend>],
    rate: f64,
    log_moves: f64,
) -> f64 {
    let lingering =
        |trend: &Trend| (-(1.0 - (trend.rate - rate).min(0.0).exp2()).log2()).min(log_moves);
    let mut heights: Vec<f64> = Vec::with_capacity(trends.len());
    for (component, trend) in pulsing(trends).enumerate() {
        let arcs =
            components.members(component).iter().flat_map(|&vertex| matrix.row(vertex as usize));
        let entering = arcs.filter_map(|(source, entry)| {
            let before = heights.get(components.component_of(source))?;
            Some(before + WideFloat::of_entry(matrix, entry).log2() - rate)
        });
        let own = trend.as_ref().map_or(0.0, |trend| trend.transient + lingering(trend));
        heights.push(entering.fold(0.0, log_sum) + own);
    }
    // The lengths of its stays add up to the moves, so one of them is not free.
    let fixed_stay = if trends.iter().any(Option::is_some) { log_moves } else { 0.0 };
    (heights.into_iter().fold(0.0, f64::max) - fixed_stay).max(0.0)
}

/// The powers of one component have about `transient + rate·n` bits.
struct Trend {
    rate: f64,
    transient: f64,
}

impl Trend {
    /// By power iteration, for at most about so many steps.
    fn of(block: &SparseMatrix, steps: usize, progress: Progress<'_>) -> Result<Self> {
        let size = block.height();
        let weights: Vec<_> =
            pulsing(0..block.len()).map(|entry| WideFloat::of_entry(block, entry)).collect();
        if weights.len() == size {
            // One cycle, whose weight is shared among its moves.
            let weight: f64 = weights.iter().map(|weight| weight.log2()).sum();
            return Ok(Self {
                rate: weight / size as f64,
                transient: if size > 1 { weight } else { 0.0 },
            });
        }
        // A random start keeps signed entries from cancelling by accident.
        let mut rng = fastrand::Rng::with_seed(1);
        let is_signed = weights.iter().any(|weight| weight.mantissa < 0.0);
        let start = |_| WideFloat::new(if is_signed { 4.0 * rng.f64() - 2.0 } else { 1.0 }, 0);
        let mut state: Vec<WideFloat> = (0..size).map(start).collect();
        let (mut peaks, mut earlier_mean, mut rate) = (vec![0.0], 0.0, f64::INFINITY);
        let steps = steps.clamp(LEAST_STEPS, MOST_STEPS + MORE_STEPS_PER_ROW * size);
        for done in 1..=steps {
            progress.report(0.0)?;
            let next =
                |row| WideFloat::dot(block.row(row).map(|(at, entry)| (weights[entry], state[at])));
            state = pulsing(0..size).map(next).collect();
            let live = || state.iter().filter(|value| value.mantissa != 0.0);
            let Some(peak) = live().max_by_key(|value| value.exponent) else { break };
            peaks.push(peak.log2());
            if done.is_power_of_two() {
                // A transient lifts the peak before the mean, so the two agree only once it is over.
                let mean = live().map(|value| value.log2()).sum::<f64>() / live().count() as f64;
                let (mean_rate, earlier_rate) = ((mean - earlier_mean) / (done as f64 / 2.0), rate);
                (earlier_mean, rate) = (mean, slope(&peaks));
                let is_close = |other: f64| (other - rate).abs() <= TOLERANCE * rate;
                if done >= LEAST_STEPS && is_close(mean_rate) && is_close(earlier_rate) {
                    break;
                }
            }
        }
        // A root of an integer polynomial that lies off the unit circle has a conjugate at least this
        // far outside it (Dimitrov, 2019). Doubles cannot tell that from no growth at all.
        let least_rate = 1.0 / (4.0 * size as f64);
        let rate = slope(&peaks).max(least_rate);
        let excess = peaks.iter().enumerate().map(|(done, peak)| peak - rate * done as f64);
        Ok(Self { rate, transient: excess.fold(0.0, f64::max) })
    }
}

/// The mean rise of each step in the second half.
fn slope(logs: &[f64]) -> f64 {
    let (middle, last) = ((logs.len() - 1) / 2, logs.len() - 1);
    (logs[last] - logs[middle]) / (last - middle).max(1) as f64
}

/// log₂(2ᵃ + 2ᵇ).
fn log_sum(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}

/// Zero counts as one.
pub(crate) fn log2(value: &BigUint) -> f64 {
    WideFloat::of_magnitude(value).log2().max(0.0)
}

/// `mantissa`·2^`exponent`: a double whose exponent cannot overflow. The mantissa is zero, or from
/// one to two in size.
#[derive(Clone, Copy)]
struct WideFloat {
    mantissa: f64,
    exponent: i64,
}

impl WideFloat {
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: i64 = f64::MAX_EXP as i64 - 1;

    fn new(value: f64, exponent: i64) -> Self {
        if value == 0.0 {
            return Self { mantissa: 0.0, exponent: i64::MIN / 4 };
        }
        let own = (value.abs().to_bits() >> Self::MANTISSA_BITS) as i64 - Self::BIAS;
        Self { mantissa: value * Self::power_of_two(-own), exponent: exponent + own }
    }

    /// It is zero where a double would underflow.
    fn power_of_two(exponent: i64) -> f64 {
        f64::from_bits(((exponent + Self::BIAS).max(0) as u64) << Self::MANTISSA_BITS)
    }

    fn of_magnitude(value: &BigUint) -> Self {
        let dropped = value.bits().saturating_sub(u64::BITS.into());
        let top = value.to_u64().or_else(|| (value >> dropped).to_u64());
        Self::new(top.expect("64 bits are left") as f64, dropped as i64)
    }

    fn of_entry(matrix: &SparseMatrix, entry: usize) -> Self {
        match matrix.values() {
            Values::Narrow(values) => Self::new(values[entry] as f64, 0),
            Values::Wide(values) => {
                let size = Self::of_magnitude(values[entry].magnitude());
                let sign = if values[entry] < BigInt::ZERO { -1.0 } else { 1.0 };
                Self { mantissa: sign * size.mantissa, ..size }
            }
        }
    }

    fn dot(pairs: impl Iterator<Item = (Self, Self)> + Clone) -> Self {
        let top = pairs.clone().map(|(a, b)| a.exponent + b.exponent).max().unwrap_or(0);
        let term = |(a, b): (Self, Self)| {
            a.mantissa * b.mantissa * Self::power_of_two(a.exponent + b.exponent - top)
        };
        Self::new(pairs.map(term).sum(), top)
    }

    /// Of the absolute value.
    fn log2(self) -> f64 {
        self.exponent as f64 + self.mantissa.abs().log2()
    }
}
