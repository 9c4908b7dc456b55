//! An ordinary exponent that does a tower's work. Any multiple of the period gives one.

use super::powers::recurrence_of;
use super::{Search, Tower, WAY_OUT};
use crate::formula::{Recurrence, polynomial};
use crate::polynomial::power_of_x;
use crate::progress::Progress;
use crate::ring::{Arithmetic, Notation, Ring, on_ring};
use crate::{Context, Error, Result, Shape, Walks};
use num_bigint::BigInt;
use num_integer::Integer;

impl Search<'_> {
    /// A number from `least` on, with the tower's term and the tower's running total in each sequence
    /// that obeys the monic m from the index `first`.
    fn equivalent(
        &mut self,
        tower: &Tower,
        m: &[BigInt],
        first: &BigInt,
        least: BigInt,
    ) -> Result<BigInt> {
        let context = self.context;
        context.check(&self.plan(m.len() - 1), WAY_OUT)?;
        context.timed("tower", || {
            let (mut period, mut start) = (BigInt::from(1), 0);
            for (_, multiple) in self.multiples(m)? {
                (period, start) =
                    (period.lcm(&multiple.factors.iter().product()), start.max(multiple.start));
            }
            // This takes the place of a proof that the factors of the modulus are prime.
            let repeats =
                on_ring!(&Arithmetic::new(Some(self.modulus), Notation::Binary), |ring| {
                    let (m, progress) = (ring.elements(m), Progress::of(context, "tower"));
                    power_of_x(ring, &start.into(), &m, progress)?
                        == power_of_x(ring, &(start + period.magnitude()), &m, progress)?
                });
            if !repeats {
                return Err(Error::failed_check("the powers repeat after their period"));
            }
            // The sum of as many whole periods as the modulus is zero.
            let (period, least) = (period * self.modulus, least.max(first + start));
            Ok((tower.modulo(&period, &mut self.factoring)? - &least).mod_floor(&period) + least)
        })
    }
}

fn search<'a>(tower: &Tower, context: &'a Context) -> Result<Search<'a>> {
    if context.options.modulus.is_none() {
        return Err(Error::limit(format!(
            "{tower} is too long to write out, so it needs a modulus (`Options::modulo`)"
        )));
    }
    Search::new("a tower", context)
}

impl Recurrence {
    /// An index from `least` on that has the tower's term under the modulus. As the end of a sum from
    /// `least`, it gives the tower's sum too.
    ///
    /// ```
    /// use matwalk::{Options, formula::Recurrence};
    ///
    /// let fibonacci = Recurrence::new([1, 1], [0, 1])?.options(Options::new().modulo(1_000_000_007));
    /// let index = fibonacci.equivalent_index(&"10^10^18".parse()?, 0)?;
    /// assert_eq!(fibonacci.term(index)?, 421_228_986.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn equivalent_index(&self, tower: &Tower, least: impl Into<BigInt>) -> Result<BigInt> {
        let context = &Context::new(&self.options);
        let mut search = search(tower, context)?;
        let (sequence, offset) = self.residues(context)?;
        search.equivalent(tower, &sequence.polynomial, &offset, least.into())
    }
}

impl Walks<'_> {
    /// A length from `least` on that gives the tower's answer of this shape under the modulus. It serves
    /// as moves or as vertices, and as the end of a range from `least`.
    ///
    /// ```
    /// use matwalk::{Graph, Shape};
    ///
    /// let doubling = Graph::from_rows([[2]])?;
    /// let walks = doubling.walks().modulo(1000);
    /// let moves = walks.equivalent_length(&"10^10^18".parse()?, Shape::Count, 0)?;
    /// assert_eq!(walks.moves(moves).count()?, 376.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn equivalent_length(
        &self,
        tower: &Tower,
        shape: Shape,
        least: impl Into<BigInt>,
    ) -> Result<BigInt> {
        let context = &Context::new(&self.options);
        let mut search = search(tower, context)?;
        if matches!(shape, Shape::Series | Shape::SeriesEach(_)) {
            return Err(Error::input(format!("a series cannot list the lengths up to {tower}")));
        }
        let question = self.integral_question(shape, search.modulus, context)?;
        let m = if question.is_total() {
            recurrence_of(&question, context)?.polynomial
        } else {
            polynomial::characteristic(&question.system.matrix, &context.for_a_part())?
        };
        // A walk has one vertex more than it has moves.
        search.equivalent(tower, &m, &1.into(), least.into())
    }
}
