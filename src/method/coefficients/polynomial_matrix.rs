//! Dense matrices of polynomials over any ring, which are cut off at some power.

use crate::Result;
use crate::matrix::marked::Monomials;
use crate::matrix::system::Pairing;
use crate::question::{Numbers, Sink};
use crate::ring::{Convolutions, Ring, Term};

/// Row after row. Each entry has its lowest coefficient first, and no zero on top.
pub(crate) struct PolynomialMatrix<E> {
    pub(crate) width: usize,
    pub(crate) entries: Vec<Vec<E>>,
}

impl<E: Clone + Default> PolynomialMatrix<E> {
    pub(crate) fn of<R: Ring<Element = E>>(ring: &R, matrix: &Monomials, top: usize) -> Self {
        let mut entries = vec![Vec::new(); matrix.height * matrix.width];
        for term in matrix.terms.iter().filter(|term| term.mark as usize <= top) {
            let (entry, mark) =
                (&mut entries[term.row * matrix.width + term.column], term.mark as usize);
            entry.resize(entry.len().max(mark + 1), E::default());
            entry[mark] = ring.add(&entry[mark], &ring.element(&term.weight));
        }
        Self::trimmed::<R>(matrix.width, entries)
    }

    pub(crate) fn trimmed<R: Ring<Element = E>>(width: usize, mut entries: Vec<Vec<E>>) -> Self {
        for entry in &mut entries {
            entry.truncate(
                entry.iter().rposition(|value| !R::is_zero(value)).map_or(0, |last| last + 1),
            );
        }
        Self { width, entries }
    }

    /// The product up to y^`top`: all of it, its diagonal, or its trace.
    pub(crate) fn times<R: Ring<Element = E>>(
        &self,
        other: &Self,
        pairing: Pairing,
        top: usize,
        ring: &R,
    ) -> Self {
        let (height, inner, width) = (self.entries.len() / self.width, self.width, other.width);
        // Each factor that is used is transformed once.
        let (mut operands, mut places) =
            (Vec::new(), vec![None; self.entries.len() + other.entries.len()]);
        let first_of_other = if std::ptr::eq(self, other) { 0 } else { self.entries.len() };
        let mut longest = 0;
        let mut sum = |row: usize, column: usize| {
            let mut terms = Vec::new();
            for (left, right) in (0..inner).map(|at| (row * inner + at, at * width + column)) {
                let (a, b) = (&self.entries[left][..], &other.entries[right][..]);
                if !a.is_empty() && !b.is_empty() {
                    let [left, right] =
                        [(left, a), (first_of_other + right, b)].map(|(key, factor)| {
                            *places[key].get_or_insert_with(|| {
                                operands.push(factor);
                                operands.len() - 1
                            })
                        });
                    longest = longest.max(a.len() + b.len() - 1);
                    terms.push(Term::new(1, left, right));
                }
            }
            terms
        };
        let (all, width): (Vec<Vec<Term>>, usize) = match pairing {
            Pairing::Every => {
                ((0..height * width).map(|at| sum(at / width, at % width)).collect(), width)
            }
            Pairing::Matched => ((0..height).map(|at| sum(at, at)).collect(), 1),
            Pairing::Total => (vec![(0..height).flat_map(|at| sum(at, at)).collect()], 1),
        };
        let sums = Vec::from_iter(all.iter().filter(|sum| !sum.is_empty()).cloned());
        let job = Convolutions {
            operands: &operands,
            raised: None,
            sums: &sums,
            wanted: 0..longest.min(top + 1),
        };
        let mut products =
            if sums.is_empty() { Vec::new() } else { ring.convolutions(&job) }.into_iter();
        let entry = |sum: &Vec<Term>| {
            if sum.is_empty() {
                Vec::new()
            } else {
                products.next().expect("each sum has a product")
            }
        };
        Self::trimmed::<R>(width, all.iter().map(entry).collect())
    }

    /// Gives `sink` the coefficients of each entry, up to y^`top`.
    pub(crate) fn give<R: Ring<Element = E>>(
        self,
        top: usize,
        ring: &R,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        for entry in self.entries {
            let zeros = top + 1 - entry.len();
            entry.into_iter().try_for_each(|value| sink((&ring.count(&value)).into()))?;
            sink(Numbers::Zeros(zeros as u64))?;
        }
        Ok(())
    }
}
