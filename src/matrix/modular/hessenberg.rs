//! The characteristic polynomial modulo any word, with no inverses.
//!
//! Euclid's algorithm on pairs of rows, each step undone on the columns, makes a similar matrix
//! that is zero below its subdiagonal. The polynomials of that matrix's leading blocks obey a
//! recurrence. A pivot only ever shrinks, so n rows cost O(n³ + n² log M) products.

use crate::progress::{Interrupted, Progress};
use crate::ring::word::Modulus;

/// The characteristic polynomial of the matrix with these rows.
pub(crate) fn characteristic(
    mut rows: Vec<Vec<u64>>,
    modulus: Modulus,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    for column in 0..rows.len().saturating_sub(2) {
        progress.report(column as f64 / rows.len() as f64)?;
        clear_below_subdiagonal(&mut rows, column, modulus);
    }
    let mut blocks = vec![vec![modulus.one()]];
    for last in 0..rows.len() {
        progress.report(1.0)?;
        let mut polynomial = [&[0], &blocks[last][..]].concat();
        let mut subdiagonal = modulus.neg(modulus.one());
        for row in (0..=last).rev() {
            let factor = modulus.mul(subdiagonal, rows[row][last]);
            modulus.add_multiple(&mut polynomial, factor, &blocks[row]);
            subdiagonal = modulus.mul(subdiagonal, rows[row][row.saturating_sub(1)]);
        }
        blocks.push(polynomial);
    }
    Ok(blocks.swap_remove(rows.len()))
}

fn clear_below_subdiagonal(rows: &mut [Vec<u64>], column: usize, modulus: Modulus) {
    let pivot = column + 1;
    // The pivot's column is owed these multiples of the others: one dot product a row pays them.
    let mut owed = vec![0; rows.len()];
    let pay = |rows: &mut [Vec<u64>], owed: &mut [u64]| {
        let first = owed.iter().position(|&multiple| multiple != 0).unwrap_or(owed.len());
        let end = owed.iter().rposition(|&multiple| multiple != 0).map_or(first, |last| last + 1);
        for row in rows {
            row[pivot] = modulus.add(row[pivot], modulus.dot(&row[first..], &owed[first..end]));
        }
        owed.fill(0);
    };
    for other in pivot + 1..rows.len() {
        loop {
            let [above, below] = rows.get_disjoint_mut([pivot, other]).expect("the rows differ");
            if let Some(quotient) = below[column].checked_div(above[column]) {
                modulus.add_multiple(&mut below[column..], modulus.neg(quotient), &above[column..]);
                owed[other] = quotient;
            }
            if below[column] == 0 {
                break;
            }
            pay(rows, &mut owed);
            rows.swap(pivot, other);
            rows.iter_mut().for_each(|row| row.swap(pivot, other));
        }
    }
    pay(rows, &mut owed);
}
