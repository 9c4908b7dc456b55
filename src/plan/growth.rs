//! How long the counts will be. It sizes the work and never bears on an answer.

use crate::Result;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::matrix::system::System;
use crate::method::recurrence::Divisor;
use crate::polynomial::lift::most_bits;
use crate::ring::{Integers, Long, Notation, Radix, Ring};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// A count of n moves has about `offset + rate·n` bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Growth {
    pub(super) rate: f64,
    pub(super) offset: f64,
}

/// A number of moves as a double that products with it leave finite.
pub(super) fn real(moves: &BigUint) -> f64 {
    moves.to_f64().unwrap_or(f64::MAX).min(1e295)
}

impl Growth {
    pub(super) fn bits(self, moves: f64) -> f64 {
        (self.offset + self.rate * moves).max(1.0)
    }

    /// From the power method in doubles, for a number of steps that `moves` can afford.
    ///
    /// It can mistake polynomial growth, or terms that cancel, for slow exponential growth.
    pub(super) fn observed(system: &System, moves: f64) -> Self {
        let matrix = &system.matrix;
        let mass = |rows: &SparseMatrix| rows.bits() as f64 - 1.0;
        let spread = |rows: &SparseMatrix| (rows.len().max(1) as f64 / rows.height() as f64).log2();
        let ends = mass(&system.seeds)
            + mass(&system.probes)
            + spread(&system.seeds).min(spread(&system.probes));
        let affordable = (moves / 32.0).max(4e3 / (matrix.len() + 1) as f64);
        let steps =
            affordable.min(if matrix.len() > 1 << 22 { 16.0 } else { 48.0 }) as usize / 4 * 4;
        let Values::Narrow(values) = matrix.values() else { return Self::bounded(matrix, ends) };
        if steps == 0 {
            return Self::bounded(matrix, ends);
        }
        let (mut rng, is_signed) =
            (fastrand::Rng::with_seed(1), values.iter().any(|value| *value < 0));
        let size = matrix.height();
        let mut state: Vec<f64> =
            (0..size).map(|_| if is_signed { 4.0 * rng.f64() - 2.0 } else { 1.0 }).collect();
        let (mut next, mut logs, mut scale) = (state.clone(), vec![0.0], 1.0);
        for done in 0..steps {
            for (row, next) in next.iter_mut().enumerate() {
                let terms =
                    matrix.row(row).map(|(column, entry)| values[entry] as f64 * state[column]);
                *next = terms.sum::<f64>() / scale;
            }
            std::mem::swap(&mut state, &mut next);
            scale = state.iter().map(|value| value.abs()).sum::<f64>() / size as f64;
            if scale == 0.0 {
                break;
            }
            logs.push(logs[done] + scale.log2());
        }
        let rate = logs
            .get(steps)
            .map_or(0.0, |last| (last - logs[steps / 2]) / (steps / 2) as f64)
            .max(0.0);
        let transient =
            logs.iter().enumerate().map(|(done, log)| log - rate * done as f64).fold(0.0, f64::max);
        Self { rate, offset: ends + transient }
    }

    /// From the size of a typical row.
    fn bounded(matrix: &SparseMatrix, offset: f64) -> Self {
        let degree = (matrix.len() as f64 / matrix.height() as f64).max(1.0);
        Self { rate: degree.log2() + (matrix.bits() as f64 - 1.0).max(0.0), offset }
    }

    /// From xᵏ modulo `m`, exactly, as k doubles toward `n`, until the trend is plain.
    ///
    /// Once k is well past the degree, a doubling adds a fixed number of bits to a polynomial and
    /// doubles those of an exponential.
    pub(super) fn of_polynomial(m: &[BigInt], terms: &[BigInt], n: &BigUint) -> Result<Self> {
        let (radix, degree) = (Radix::widest(Notation::Binary), m.len() - 1);
        let ring = Integers::new(radix);
        let bits = |power: &[Long]| {
            power.iter().map(|long| ring.integer(long).bits()).max().unwrap_or(0) as f64
        };
        let (mut before, mut growth) = ((0.0, 0f64), None);
        let power = Divisor::new(&ring, m).raise(n, |left, power| {
            let now = (real(&(n >> left)), bits(power));
            if now.0 > 8.0 * degree as f64 && now.1 > (1.7 * before.1).max(1000.0) {
                let rate = (now.1 - before.1) / (now.0 - before.0);
                growth = Some(Self { rate, offset: now.1 - rate * now.0 });
            }
            before = now;
            Ok(growth.is_none())
        })?;
        let Self { rate, offset } =
            growth.unwrap_or_else(|| Self { rate: 0.0, offset: bits(&power) });
        Ok(Self { rate, offset: offset + most_bits(&terms[..terms.len().min(degree)]) as f64 })
    }
}
