//! What the walks of a graph of words, arrays or tilings stand for.
//!
//! Such a graph has merged its letters, its mirror images and its cells. So it keeps what it was
//! built from, and a walk is traced on an automaton that is built afresh.

use super::Graph;
use super::labels::Labels;
use super::strip::Cells;
use crate::{ArrayAutomaton, Context, Rational, Result, Tilings, Words};
use num_traits::One;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// What the symbols of a walk are.
#[derive(Clone, Debug)]
pub(crate) enum Spelling {
    Vertices(Labels),
    /// Code points. Only an array has a width.
    Letters {
        width: Option<usize>,
    },
    Values {
        width: usize,
        count: usize,
    },
    /// Symbol 0 is a cell that is covered already. Symbol s is the first cell of `tiles[s - 1]`.
    Tiles {
        width: usize,
        tiles: Vec<LaidTile>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct LaidTile {
    /// How far each cell lies after the first, in reading order.
    pub(crate) offsets: Vec<usize>,
    /// Which of the turned and flipped shapes it is.
    pub(crate) shape: usize,
}

#[derive(Debug)]
pub(super) enum Subject {
    Words(Words),
    Tilings(Tilings),
    Arrays(ArrayAutomaton),
}

// A subject is never changed, and is kept without its observers.
impl UnwindSafe for Subject {}
impl RefUnwindSafe for Subject {}

/// What a graph was built from.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    subject: Arc<Subject>,
    width: usize,
    /// The factor that each row has been given since.
    pub(crate) discount: Rational,
}

impl Strip {
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The automaton in which each path spells one word, array or tiling.
    pub(crate) fn cells(&self, context: &Context) -> Result<Cells> {
        match &*self.subject {
            Subject::Words(words) => words.cells(false, context),
            Subject::Tilings(tilings) => tilings.cells(false, context),
            Subject::Arrays(automaton) => Ok(automaton.cells()),
        }
    }
}

impl Graph {
    pub(super) fn standing_for(self, subject: Subject, width: usize) -> Self {
        Self {
            strip: Some(Strip { subject: Arc::new(subject), width, discount: Rational::one() }),
            ..self
        }
    }

    pub(crate) fn strip(&self) -> Option<&Strip> {
        self.strip.as_ref()
    }

    pub(crate) fn spelling_of_vertices(&self) -> Spelling {
        Spelling::Vertices(self.labels.clone())
    }
}
