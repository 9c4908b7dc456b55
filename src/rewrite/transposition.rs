//! A narrow table, worked out by its few columns in place of its many rows.

use super::{Producer, Rewrite, Rewritten};
use crate::machine::fault::FaultLayer;
use crate::matrix::system::Pairing;
use crate::question::{Layout, Numbers, Question, Sink, Subject};
use crate::{Context, Plan, Result};

/// The table is held until it is whole, so it may have only this many columns.
const MAX_COLUMNS: usize = 8;

/// Transposing repays if the table has over this many times as many rows as columns.
const LEAST_GAIN: usize = 4;

/// The transposed question, if the table is narrow.
pub(crate) fn forward(question: &Question) -> Option<Rewritten> {
    let system = &question.system;
    let (rows, columns) = (system.right_vectors.height(), system.left_vectors.height());
    let is_table = matches!(question.subject, Subject::Powers | Subject::Best { .. })
        && system.pairing == Pairing::Every;
    let is_narrow = columns <= MAX_COLUMNS && LEAST_GAIN * columns < rows;
    // The places of the open numbers would move.
    if !(is_table && is_narrow && question.history.open.is_none()) {
        return None;
    }
    let layout = if columns > 1 { Layout::Held } else { question.layout };
    let transposed = Question { layout, ..question.transposed() };
    Some(Rewritten::new(FaultLayer::Transposition, transposed, Transposition { rows, columns }))
}

struct Transposition {
    rows: usize,
    columns: usize,
}

impl Rewrite for Transposition {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.push("transposition: the table is worked out by columns".into());
    }

    fn answer(&self, produce: &mut Producer<'_>, _: &Context, sink: &mut Sink<'_>) -> Result<()> {
        if self.columns == 1 {
            return produce(sink);
        }
        let mut entries = Vec::with_capacity(self.rows * self.columns);
        produce(&mut |numbers| {
            numbers.try_for_each(|entry| {
                entries.push(Some(entry.to_static()));
                Ok(())
            })
        })?;
        let count = entries.len();
        let mut places = (0..self.rows).flat_map(|row| (row..count).step_by(self.rows));
        places.try_for_each(|at| sink(Numbers::One(entries[at].take().expect("it comes once"))))
    }
}
