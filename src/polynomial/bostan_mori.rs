//! One far term of a recurrence, over any ring, by Bostan and Mori's halving.
//!
//! The term is \[xⁿ\] P/Q. Multiplying both by Q(−x) leaves Q even, so half of P and one bit of n
//! go. Powers above what is left of n cannot matter, and are cut off. Over the integers each step
//! doubles the length of the coefficients, so from then on the data stays near the answer's size.

use super::product::{product_part, reversed};
use crate::progress::{Interrupted, Progress};
use crate::ring::{Convolutions, Ring, Term};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Term n of the recurrence of a monic m, from at least deg m initial terms.
pub(crate) fn term<R: Ring>(
    ring: &R,
    n: &BigUint,
    m: &[R::Element],
    initial: &[R::Element],
    progress: Progress<'_>,
) -> Result<R::Element, Interrupted> {
    let degree = m.len() - 1;
    let mut denominator = reversed(m);
    let mut numerator = product_part(ring, &initial[..degree], &denominator, 0..degree);
    // With P = p0(x²) + x·p1(x²), and Q likewise:
    let [p0, p1, q0, q1, x_q1] = [0, 1, 2, 3, 4];
    let difference = |a, b, c, d| vec![Term::new(1, a, b), Term::new(-1, c, d)];
    let next_denominator = difference(q0, q0, q1, x_q1);
    let even = [difference(p0, q0, p1, x_q1), next_denominator.clone()];
    let odd = [difference(p1, q0, p0, q1), next_denominator];
    for bit in 0..n.bits() {
        let bits_left = n.bits() - bit - 1;
        let standing = progress.at(share_done::<R>(bits_left + 1, n.bits(), degree));
        let left = (bits_left < usize::BITS.into()).then(|| (n >> (bit + 1)).to_usize()).flatten();
        let (p, q) = (halves(numerator), halves(denominator));
        let sums = if n.bit(bit) { &odd } else { &even };
        let job = Convolutions {
            operands: &[&p[0], &p[1], &q[0], &q[1]],
            raised: Some(q1),
            sums: if bits_left == 0 { &sums[..1] } else { sums },
            wanted: 0..left.map_or(degree, |left| left.min(degree)) + 1,
        };
        let mut halved = standing.during(|| ring.convolutions(&job))?;
        numerator = halved.remove(0);
        numerator.truncate(degree);
        denominator = halved.pop().unwrap_or_default();
    }
    Ok(numerator.into_iter().next().unwrap_or_default())
}

/// The even and the odd coefficients.
fn halves<T: Default>(mut a: Vec<T>) -> [Vec<T>; 2] {
    let (pairs, last) = a.as_chunks_mut::<2>();
    let odd = pairs.iter_mut().map(|pair| std::mem::take(&mut pair[1])).collect();
    let even = pairs.iter_mut().map(|pair| &mut pair[0]).chain(last).map(std::mem::take);
    [even.collect(), odd]
}

/// The share of the work that is done when `left` of the `bits` steps remain.
fn share_done<R: Ring>(left: u64, bits: u64, degree: usize) -> f64 {
    // Steps that are cut off all cost the same. Each before them costs half as much as the next.
    let cut_off = (degree as f64 + 1.0).log2();
    let work = |steps: u64| match steps as f64 {
        steps if R::GROWS && steps > cut_off => cut_off + 1.0 - (cut_off - steps).exp2(),
        steps => steps,
    };
    1.0 - work(left) / work(bits)
}
