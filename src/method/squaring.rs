//! Repeated squaring of the matrix, from the exponent's top bit down.
//!
//! Sums of powers double the same way: S(2k) = S(k) + Mᵏ·S(k). With few right vectors and left vectors the last
//! squaring is not needed, since u·M²ᵏ·v = (u·Mᵏ)·(Mᵏ·v). The cost is n³ products for each bit.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::{Cost, MEAN_LENGTH};
use crate::machine::heartbeat::pulse;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::{GROUP_VALUES, SHARED_TRANSFORMS_FROM_WORDS, THREADS_FROM_TERMS};
use crate::matrix::model::real;
use crate::matrix::modular;
use crate::matrix::run::{Run, sum};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sweep::dense;
use crate::matrix::system::{Pairing, System};
use crate::progress::Progress;
use crate::question::{Exponents, Numbers, Sink, over_squarings};
use crate::ring::word::Modulus;
use crate::ring::{Arithmetic, Integers, Ring, Term, WideResidues, on_ring};
use crate::{Method, Result};
use nalgebra::DMatrix;
use num_bigint::BigUint;
use std::borrow::Cow;

type RingMatrix<R> = DMatrix<<R as Ring>::Element>;

pub(crate) struct Squaring;

impl Algorithm for Squaring {
    fn name(&self) -> &'static str {
        "repeated squaring"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let longest_sum = problem.system.dimension() as f64;
        Some(Estimate { longest_sum, ..Estimate::new(problem, cost(problem)) })
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        on_ring!(job.arithmetic(), |ring| answer(&job.in_ring(ring), job.moves(), sink))
    }
}

fn cost(problem: &Problem<'_>) -> Cost {
    const SETUP_ALLOCATIONS: f64 = 80.0;
    let (system, moves, arithmetic) = (&problem.system, &problem.moves, &problem.arithmetic);
    let (model, last, rates) = (problem.model(), moves.last(), rates());
    let (size, arcs) = (system.dimension() as f64, system.matrix.len() as f64);
    let (right_vectors, left_vectors) =
        (system.right_vectors.height() as f64, system.left_vectors.height() as f64);
    let product =
        |columns, terms, factors| product_seconds(arithmetic, size, columns, terms, factors);
    let shifts = last.count_ones() as f64 / last.bits().max(1) as f64;
    let is_short_cut = matches!(moves, Exponents::Sum { .. }) && skips_last_squaring(system);
    let top = if is_short_cut { &last >> 1 } else { last.clone() };
    let mut seconds = over_squarings(&top, |k| {
        let (filled, words) = ((arcs / size).max(1.0).powf(k).min(size), model.words(k));
        let square = product(size, size * filled * filled, (words, words));
        let factors = (model.words(1.0), model.words(2.0 * k));
        square + shifts * product(size, arcs * (filled * filled).min(size), factors)
    });
    let (half, words) = (model.words(real(&last) / 2.0), model.words(real(&last)));
    let on_rights = |factors| product(right_vectors, size * size * right_vectors, factors);
    seconds += match moves {
        Exponents::Series { step, count, .. } => {
            *count as f64 * on_rights((model.words(real(step)), words))
        }
        _ if moves.is_range() => 2.0 * seconds + 3.0 * on_rights((half, half)),
        _ if is_short_cut => product(
            right_vectors + left_vectors,
            size * (system.right_vectors.len() + system.left_vectors.len()) as f64,
            (1.0, half),
        ),
        _ => 0.0,
    };
    let held = model.words(real(&top));
    let bytes = peak_bytes(arithmetic, size, held, words);
    // Residues do not grow, so the products of a small matrix never get long enough to share.
    let is_shared = arithmetic.is_exact() || size.powi(3) * held >= THREADS_FROM_TERMS as f64;
    Cost::shared(seconds, if is_shared { size * held } else { 1.0 }, bytes)
        + Cost::serial((size * size + SETUP_ALLOCATIONS) * rates.allocation, 0.0)
}

/// A square matrix of this `size` times one of so many `columns`, where so many `terms` are not zero.
/// The entries of the two `factors` have so many words.
fn product_seconds(
    arithmetic: &Arithmetic,
    size: f64,
    columns: f64,
    terms: f64,
    factors: (f64, f64),
) -> f64 {
    let rates = rates();
    let Some(modulus) = arithmetic.word() else {
        let sums = arithmetic.sums_seconds(size * columns, terms, size * size, factors);
        return size * size * rates.allocation + sums;
    };
    modular::word_product_seconds(modulus, columns, size)
}

/// The memory of the last squaring, on entries of `held` words, and of an answer of `words`.
fn peak_bytes(arithmetic: &Arithmetic, size: f64, held: f64, words: f64) -> f64 {
    const MATRICES: f64 = 3.0;
    const TRANSFORM_BYTES_PER_WORD: f64 = 20.0;
    const BYTES_PER_TERM: f64 = 24.0;
    const ANSWER_BYTES_PER_WORD: f64 = 40.0;
    let is_transformed = arithmetic.is_exact() && held >= 2.0 * SHARED_TRANSFORMS_FROM_WORDS as f64;
    let transforms =
        if is_transformed { TRANSFORM_BYTES_PER_WORD * held + BYTES_PER_TERM * size } else { 0.0 };
    let an_entry = MATRICES * arithmetic.bytes(MEAN_LENGTH * held) + transforms;
    size * size * an_entry + ANSWER_BYTES_PER_WORD * words
}

/// A ring's fastest matrix product.
trait MatrixProduct: Ring + Sized {
    /// `symmetric` promises that the product is.
    fn product(
        &self,
        a: &RingMatrix<Self>,
        b: &RingMatrix<Self>,
        symmetric: bool,
        progress: Progress<'_>,
    ) -> Result<RingMatrix<Self>> {
        product(self, a, b, symmetric, progress)
    }

    /// Hands over entries of about so many `words`, in rows of some width.
    fn hand_over(
        &self,
        entries: &[Self::Element],
        (words, _): (usize, usize),
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        for entries in entries.chunks((GROUP_VALUES / words).max(1)) {
            let parallel = entries.len() * words >= THREADS_FROM_TERMS;
            let counts = threads::map(parallel, entries.len(), |at| self.count(&entries[at]));
            counts.iter().try_for_each(|count| sink(count.into()))?;
        }
        Ok(())
    }
}

impl MatrixProduct for Integers {}
impl MatrixProduct for WideResidues {}
impl MatrixProduct for Modulus {
    fn product(
        &self,
        a: &DMatrix<u64>,
        b: &DMatrix<u64>,
        _: bool,
        progress: Progress<'_>,
    ) -> Result<DMatrix<u64>> {
        Ok(modular::word_product(*self, a, b, progress)?)
    }

    fn hand_over(
        &self,
        entries: &[u64],
        (_, width): (usize, usize),
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        entries.chunks(width).try_for_each(|words| sink(Numbers::Words(words)))
    }
}

/// Skips zeros, and half of a symmetric product. Long entries are transformed once each.
fn product<R: Ring>(
    ring: &R,
    a: &RingMatrix<R>,
    b: &RingMatrix<R>,
    symmetric: bool,
    progress: Progress<'_>,
) -> Result<RingMatrix<R>> {
    let (height, width, is_square) = (a.nrows(), b.ncols(), std::ptr::eq(a, b));
    let operands: Vec<_> = a.iter().chain(b.iter().filter(|_| !is_square)).collect();
    // Where an entry is among the operands. Mirror images in a symmetric square are one operand.
    let place = |(row, column): (usize, usize), rows: usize| {
        if symmetric && is_square {
            row.min(column) + row.max(column) * rows
        } else {
            row + column * rows
        }
    };
    let offset = if is_square { 0 } else { a.len() };
    let non_zero = |k: usize| Vec::from_iter((0..width).filter(|&j| !R::is_zero(&b[(k, j)])));
    let rows_of_b: Vec<Vec<usize>> = (0..b.nrows()).map(non_zero).collect();
    let first_column = |row: usize| if symmetric { row } else { 0 };
    let sums_of_row = |i: usize| {
        let mut sums = vec![Vec::new(); width - first_column(i)];
        for k in (0..a.ncols()).filter(|&k| !R::is_zero(&a[(i, k)])) {
            for &j in rows_of_b[k].iter().filter(|&&j| j >= first_column(i)) {
                let term = Term::new(1, place((i, k), height), offset + place((k, j), b.nrows()));
                sums[j - first_column(i)].push(term);
            }
        }
        sums
    };
    let longest = |matrix: &RingMatrix<R>| matrix.iter().map(R::size).max().unwrap_or(0);
    let (short, long) = (longest(a).min(longest(b)), longest(a).max(longest(b)));
    let entries: Vec<R::Element> = if short >= SHARED_TRANSFORMS_FROM_WORDS {
        let sums = Vec::from_iter((0..height).flat_map(sums_of_row));
        progress.during(|| ring.sums_of_products(&operands, &sums))?
    } else {
        let parallel = a.len() * width * long >= THREADS_FROM_TERMS;
        let rows = threads::map(parallel, height, |row| {
            progress.report(row as f64 / height as f64)?;
            Ok(ring.sums_of_products(&operands, &sums_of_row(row)))
        });
        rows.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
    };
    let mut product = DMatrix::from_element(height, width, R::Element::default());
    let places = (0..height).flat_map(|i| (first_column(i)..width).map(move |j| (i, j)));
    let mut done = 0;
    for ((i, j), entry) in places.zip(entries) {
        pulse(done..done + R::size(&entry));
        done += R::size(&entry);
        if symmetric && i != j {
            product[(j, i)] = entry.clone();
        }
        product[(i, j)] = entry;
    }
    Ok(product)
}

struct MatrixPowers<'a, R: Ring> {
    ring: &'a R,
    base: RingMatrix<R>,
    symmetric: bool,
}

impl<R: MatrixProduct> MatrixPowers<'_, R> {
    fn identity(&self) -> RingMatrix<R> {
        let size = self.base.nrows();
        DMatrix::from_fn(size, size, |row, column| self.ring.small((row == column).into()))
    }

    fn power(&self, exponent: &BigUint, progress: Progress<'_>) -> Result<RingMatrix<R>> {
        let Some(top) = exponent.bits().checked_sub(1) else { return Ok(self.identity()) };
        let mut power = Cow::Borrowed(&self.base);
        for bit in (0..top).rev() {
            if power.iter().all(R::is_zero) {
                break;
            }
            let progress = progress.at_squaring(bit + 1, top, R::GROWS);
            progress.report(0.0)?;
            power = Cow::Owned(self.ring.product(&power, &power, self.symmetric, progress)?);
            if exponent.bit(bit) {
                power =
                    Cow::Owned(self.ring.product(&power, &self.base, self.symmetric, progress)?);
            }
        }
        Ok(power.into_owned())
    }

    /// The sum of Mᵏ·`vectors` for k under `count`, which is at least one.
    fn sum_of_powers(
        &self,
        count: &BigUint,
        vectors: &RingMatrix<R>,
        progress: Progress<'_>,
    ) -> Result<RingMatrix<R>> {
        let add = |a: &RingMatrix<R>, b: RingMatrix<R>| {
            a.zip_map(&b, |a, b| self.ring.combination(&[(1, &a), (1, &b)]))
        };
        let (mut power, mut sum) = (self.base.clone(), vectors.clone());
        for bit in (0..count.bits() - 1).rev() {
            let progress = progress.at_squaring(bit + 1, count.bits(), R::GROWS);
            progress.report(0.0)?;
            sum = add(&sum, self.ring.product(&power, &sum, false, progress)?);
            if bit > 0 {
                power = self.ring.product(&power, &power, self.symmetric, progress)?;
            }
            if count.bit(bit) {
                sum = add(vectors, self.ring.product(&self.base, &sum, false, progress)?);
                power = self.ring.product(&power, &self.base, self.symmetric, progress)?;
            }
        }
        Ok(sum)
    }
}

fn answer<R: MatrixProduct>(
    run: &Run<'_, R>,
    moves: &Exponents,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (ring, system, progress) = (run.ring, run.system, run.progress("squaring"));
    let powers = MatrixPowers {
        ring,
        base: dense(ring, &system.matrix),
        symmetric: system.matrix.is_symmetric(),
    };
    let times = |a: &RingMatrix<R>, b: &RingMatrix<R>| ring.product(a, b, false, progress.at(1.0));
    // The vectors of a whole table are identities, which are neither stored nor multiplied by.
    let is_halved = matches!(moves, Exponents::Sum { .. }) && skips_last_squaring(system);
    let is_power = system.right_vectors.is_identity() && !moves.is_range() && !is_halved;
    let is_read_whole =
        system.pairing == Pairing::Every && system.left_vectors.is_identity() && !is_halved;
    let unless = |is_unused: bool, vectors: &SparseMatrix| {
        if is_unused { DMatrix::from_vec(0, 0, Vec::new()) } else { dense(ring, vectors) }
    };
    let mut right_vectors = unless(is_power, &system.right_vectors).transpose();
    let mut left_vectors = unless(is_read_whole, &system.left_vectors);
    let first = moves.first();
    if moves.is_range() {
        right_vectors =
            powers.sum_of_powers(&(moves.last() + 1u8 - first), &right_vectors, progress)?;
    }
    if is_halved {
        let half = powers.power(&(first >> 1), progress)?;
        if first.bit(0) {
            right_vectors = times(&powers.base, &right_vectors)?;
        }
        (right_vectors, left_vectors) =
            (times(&half, &right_vectors)?, times(&left_vectors, &half)?);
    } else if is_power {
        right_vectors = powers.power(first, progress)?;
    } else {
        right_vectors = times(&powers.power(first, progress)?, &right_vectors)?;
    }

    let mut read = |state: &RingMatrix<R>| {
        let matched = |at: usize| {
            ring.dot((0..state.nrows()).map(|k| (&left_vectors[(at, k)], &state[(k, at)])))
        };
        let (table, diagonal);
        let entries = match system.pairing {
            Pairing::Every if is_read_whole => state.as_slice(),
            Pairing::Every => {
                table = times(&left_vectors, state)?;
                table.as_slice()
            }
            Pairing::Matched | Pairing::Total => {
                diagonal = Vec::from_iter((0..state.ncols()).map(matched));
                &diagonal
            }
        };
        ring.release_scratch();
        if system.pairing == Pairing::Total {
            return sink((&ring.count(&sum(ring, entries))).into());
        }
        ring.hand_over(entries, (run.words, system.lefts_of(0).len()), sink)
    };
    read(&right_vectors)?;
    if let Exponents::Series { step, count: count @ 2.., .. } = moves {
        let leap = powers.power(step, progress)?;
        for done in 1..*count {
            progress.step(done, *count, false)?;
            right_vectors = times(&leap, &right_vectors)?;
            read(&right_vectors)?;
        }
    }
    Ok(())
}

fn skips_last_squaring(system: &System) -> bool {
    2 * (system.right_vectors.height() + system.left_vectors.height()) <= system.dimension().max(4)
}
