//! Counting on a strip of one width: by the engine, or by a sweep where its matrix would not pay.

use super::cost::{WORD_DIGITS, bytes_a_state};
use super::{Strip, plain, sweep, transfer};
use crate::progress::Progress;
use crate::report::size;
use crate::{Context, Error, Graph, Method, Result, Walks};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::ops::RangeInclusive;

impl Strip {
    /// Whether to hand the transfer matrix to the engine.
    pub fn suits_the_engine(&self, context: &Context) -> bool {
        // If the matrix takes no time to build, the engine is preferred, since it can explain its
        // plan.
        const INSTANT: f64 = 0.1;
        const MOST_VERTICES: f64 = 1e8;
        let digits = self.digits_kept(context);
        let (matrix, sweep) =
            (self.matrix_plan(digits), self.sweep_plan(digits, context.options.verify));
        let fits = self.vertices() <= MOST_VERTICES && context.fits_memory(matrix.bytes);
        match context.options.method {
            _ if context.options.compare => true,
            Method::Auto if matrix.seconds < INSTANT => true,
            Method::Auto => fits && matrix.seconds <= sweep.seconds,
            Method::Dp => fits,
            _ => true,
        }
    }

    /// Builds the transfer matrix, and gives `answer` the walks in it that stand for the tours.
    pub fn by_engine<T>(
        &self,
        context: &Context,
        answer: impl FnOnce(Walks<'_>) -> Result<T>,
    ) -> Result<T> {
        context.check(&self.matrix_plan(self.digits_kept(context)), self.way_out(context))?;
        let watch = |done| {
            Ok(Progress::of(context, "finding states").report(done as f64 / self.vertices())?)
        };
        let transfer =
            context.timed("transfer matrix", || transfer::build(self.width, self.open, watch))?;
        let (first, last) = (self.lengths.start(), self.lengths.end());
        let graph = Graph::from_sparse(transfer.matrix);
        let walks = graph.walks().from(transfer.start.to_string()).to(transfer.finish.to_string());
        if context.options.verify {
            self.check_transfer(walks.clone(), context)?;
        }
        answer(walks.moves_in(first * self.width..=last * self.width).options(context.delegated()))
    }

    /// The count for each length, with no matrix.
    pub fn by_sweep(&self, context: &Context) -> Result<Vec<BigInt>> {
        let way_out = self.way_out(context);
        context
            .admit(&self.sweep_plan(self.digits_kept(context), context.options.verify), way_out)?;
        let [Some(first), Some(last)] =
            [self.lengths.start(), self.lengths.end()].map(BigInt::to_u32)
        else {
            return Err(Error::limit(format!(
                "a sweep takes at most {} columns; {way_out}",
                u32::MAX
            )));
        };
        let (first, last) = (first as usize, last as usize);
        let counts = context.timed("sweep", || self.sweep_exactly(first..=last, context))?;
        if context.options.verify {
            self.compare_plainly(&counts, context, "the counts agree with a plain sweep")?;
        }
        Ok(counts)
    }

    /// Confirms `what` if the plain twin gives these counts, one for each length.
    pub fn compare_plainly(&self, counts: &[BigInt], context: &Context, what: &str) -> Result<()> {
        context.check(&self.plain_cost().into(), "leave out `Options::verify`")?;
        let last = self.lengths.end().to_usize().unwrap_or(usize::MAX);
        let plain = context.timed("verify", || {
            plain::count_plainly(self.width, last, self.open, &context.delegated())
        })?;
        let reduced = |count: &BigInt| {
            context.options.modulus.as_ref().map_or(count.clone(), |m| count.mod_floor(m))
        };
        context.confirm(
            plain[last - counts.len()..].iter().map(reduced).eq(counts.iter().cloned()),
            what,
        )
    }

    /// Whether the plain twin would be done in a moment.
    pub fn is_quick_plainly(&self) -> bool {
        const MOMENT: f64 = 1.0;
        self.plain_cost().seconds < MOMENT
    }

    /// The engine checks its own work on the transfer matrix, and this checks that matrix. It takes as
    /// many lengths as the plain twin does quickly, and at least enough to have tours.
    fn check_transfer(&self, walks: Walks<'_>, context: &Context) -> Result<()> {
        const MOST_COLUMNS: usize = 100;
        let up_to = |length: usize| Self { lengths: 1.into()..=length.into(), ..*self };
        let asked = self.lengths.end().to_usize().unwrap_or(usize::MAX).min(MOST_COLUMNS);
        let is_checked =
            |length: &usize| *length <= self.width + 3 || up_to(*length).is_quick_plainly();
        let length = (1..=asked).take_while(is_checked).last().unwrap_or(1);
        let walks = walks.moves_in(self.width..=length * self.width).step(self.width);
        let what =
            format!("the transfer matrix agrees with a plain sweep on boards up to {length} long");
        up_to(length).compare_plainly(
            &walks.options(context.for_a_part().delegated()).series()?,
            context,
            &what,
        )
    }

    fn way_out(&self, context: &Context) -> &'static str {
        if context.options.modulus.is_none() && self.digits() > WORD_DIGITS {
            "take a smaller board, or the count modulo a number (`Options::modulo`)"
        } else {
            "take a smaller board"
        }
    }

    fn digits_kept(&self, context: &Context) -> f64 {
        let of_modulus = |modulus: &BigInt| modulus.bits() as f64 * std::f64::consts::LOG10_2;
        context.options.modulus.as_ref().map_or(f64::MAX, of_modulus).min(self.digits())
    }

    /// Sweeps in machine words, and again in long integers if they prove too short.
    fn sweep_exactly(
        &self,
        lengths: RangeInclusive<usize>,
        context: &Context,
    ) -> Result<Vec<BigInt>> {
        let (cells, digits) = ((self.width * lengths.end()) as f64, self.digits_kept(context));
        let limit = context.memory_limit() as f64;
        let watch = |cell: usize, states: usize| {
            if states as f64 * bytes_a_state(digits) > limit {
                let (limit, way_out) = (size(limit), self.way_out(context));
                return Err(Error::limit(format!(
                    "the states have outgrown {limit} (`Options::max_memory`); {way_out}"
                )));
            }
            // The first columns and the last have few states, so progress leaves them out.
            const LIGHT_FIRST_COLUMNS: f64 = 3.0;
            const LIGHT_LAST_COLUMNS: f64 = 2.0;
            let done = (cell as f64 / self.width as f64 - LIGHT_FIRST_COLUMNS).max(0.0);
            let left = ((cells - cell as f64) / self.width as f64 - LIGHT_LAST_COLUMNS).max(0.0);
            let share = if done > 0.0 { done / (done + left) } else { 0.0 };
            Ok(Progress::of(context, "sweeping").report(share)?)
        };
        let (width, open, modulus) = (self.width, self.open, context.options.modulus.as_ref());
        let reduced = |count: BigInt| modulus.map_or(count.clone(), |modulus| count % modulus);
        if digits <= WORD_DIGITS {
            // A sum that saturates stays saturated, unless a modulus keeps all sums from that.
            let wrap = modulus.and_then(BigInt::to_i64).map(|modulus| modulus as u64);
            let add = |sum: &mut u64, count: &u64| {
                *sum = sum.saturating_add(*count);
                *sum -= wrap.filter(|wrap| *sum >= *wrap).unwrap_or(0);
            };
            let counts = sweep::count(width, lengths.clone(), open, add, watch)?;
            if !counts.contains(&u64::MAX) {
                return Ok(counts.into_iter().map(|count| reduced(count.into())).collect());
            }
        }
        let add = |sum: &mut BigInt, count: &BigInt| {
            *sum += count;
            if let Some(modulus) = modulus.filter(|modulus| *sum >= **modulus) {
                *sum -= modulus;
            }
        };
        sweep::count(width, lengths, open, add, watch)
    }
}
