//! Fractions under a modulus, where each denominator is replaced by its inverse.

use super::{Rewritten, SameAnswer};
use crate::Result;
use crate::fraction::inverse_of_denominator;
use crate::machine::fault::FaultLayer;
use crate::matrix::marked::Marked;
use crate::matrix::rational::map_values;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use crate::question::{Polynomials, Question, Scale};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// The same residues, from a system that has no denominators.
pub(crate) fn forward(question: &Question, modulus: &BigInt) -> Result<Rewritten> {
    let divided = |matrix: &SparseMatrix, denominator: &BigInt| -> Result<_> {
        if denominator.is_one() {
            return Ok(matrix.clone());
        }
        let inverse = inverse_of_denominator(denominator, modulus)?;
        Ok(map_values(matrix, |_, value| (value * &inverse).mod_floor(modulus)))
    };
    let Question { system, scale, .. } = question;
    let matrix = match &scale.own {
        Some(own) => divided_by_own(&system.matrix, own, modulus)?,
        None => divided(&system.matrix, &scale.base)?,
    };
    let right_vectors = divided(&system.right_vectors, &scale.factor)?;
    let system = System::new(matrix, right_vectors, system.left_vectors.clone(), system.pairing);
    let polynomials =
        question.polynomials.as_deref().map(|given| divided_terms(given, scale, modulus));
    let polynomials = polynomials.transpose()?.map(Arc::new);
    let question = Question { scale: Scale::one(), polynomials, ..question.with_system(system) };
    let note = SameAnswer::noting("fractions: each denominator is replaced by its inverse");
    Ok(Rewritten::new(FaultLayer::Residues, question, note))
}

fn divided_terms(
    polynomials: &Polynomials,
    scale: &Scale,
    modulus: &BigInt,
) -> Result<Polynomials> {
    let mut polynomials = polynomials.clone();
    let Marked { arcs, starts, .. } = &mut polynomials.marked;
    for (matrix, denominator) in [(arcs, &scale.base), (starts, &scale.factor)] {
        let inverse = inverse_of_denominator(denominator, modulus)?;
        matrix
            .terms
            .iter_mut()
            .for_each(|term| term.weight = (&term.weight * &inverse).mod_floor(modulus));
    }
    Ok(polynomials)
}

fn divided_by_own(
    above: &SparseMatrix,
    below: &SparseMatrix,
    modulus: &BigInt,
) -> Result<SparseMatrix> {
    let (mut inverses, mut residues) = (FxHashMap::default(), Triplets::default());
    for (row, column, entry) in above.entries() {
        let inverse = match inverses.entry(below.value(entry)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let inverse = inverse_of_denominator(new.key(), modulus)?;
                new.insert(inverse)
            }
        };
        residues.push_wide(row, column, (above.value(entry) * &*inverse).mod_floor(modulus));
    }
    Ok(residues.build(above.height(), above.width()))
}
