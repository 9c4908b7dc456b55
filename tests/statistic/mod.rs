//! The walks themselves, and counts that are split by a statistic.

mod command;
mod graphs;
mod strips;

use matwalk::Rational;

/// The total weight for each k, from 0 to the last that is not zero.
fn tally(items: impl IntoIterator<Item = (usize, Rational)>) -> Vec<Rational> {
    let mut counts = vec![Rational::default()];
    for (k, weight) in items {
        counts.resize(counts.len().max(k + 1), Rational::default());
        counts[k] += weight;
    }
    counts
        .truncate(counts.iter().rposition(|count| *count != Rational::default()).unwrap_or(0) + 1);
    counts
}

fn fraction(above: i64, below: i64) -> Rational {
    Rational::new(above.into(), below.into())
}
