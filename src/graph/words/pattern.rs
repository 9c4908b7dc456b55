//! A rectangle of letters and wildcards, to avoid or to contain.

use super::alphabet::Alphabet;
use crate::Result;
use crate::graph::strip::typed::{Symbol, Typed};
use crate::machine::sort;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub(super) width: usize,
    /// Row after row. `None` stands for any letter.
    pub(super) cells: Vec<Option<char>>,
}

impl Pattern {
    /// The patterns of some lists, sorted and each once. Only an array's have several rows.
    pub(super) fn parse(
        lists: &[String],
        alphabet: &Alphabet<'_>,
        is_array: bool,
    ) -> Result<Vec<Self>> {
        let mut patterns = Vec::new();
        for list in lists {
            let typed = Typed::new(list)?;
            let cell = |symbol: &Symbol| match alphabet.objection_to(symbol.letter) {
                _ if symbol.is('.') => Ok(None),
                None => Ok(Some(symbol.letter)),
                Some(objection) => Err(typed.mistake(*symbol, &objection)),
            };
            for item in typed.items("pattern")? {
                if !is_array && let Some(&slash) = item.iter().find(|symbol| symbol.is('/')) {
                    let message =
                        "'/' starts a new row, and only arrays (`Words::width`) have rows";
                    return Err(typed.mistake(slash, message));
                }
                let rows = typed.rows(item)?;
                let cells = rows.iter().copied().flatten().map(cell).collect::<Result<_>>()?;
                patterns.push(Self { width: rows[0].len(), cells });
            }
        }
        sort::stable_by(&mut patterns, Ord::cmp);
        patterns.dedup();
        Ok(patterns)
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = char> {
        self.cells.iter().copied().flatten()
    }

    /// With left and right exchanged.
    pub(super) fn mirrored(&self) -> Self {
        let mut image = self.clone();
        image.cells.chunks_mut(self.width).for_each(<[_]>::reverse);
        image
    }
}
