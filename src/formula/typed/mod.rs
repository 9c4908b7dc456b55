//! Recurrences as people write them.
//!
//! The text is read into one equation for each sequence. A plain loop then gives the first terms,
//! and those give a signature, so that a typed recurrence costs what its signature does.

mod allowance;
mod claim;
mod definitions;
mod linear;
mod parser;
mod rational_function;
mod signature;
mod statements;
mod token;

pub use claim::{Failure, Verdict};

use super::Recurrence;
use crate::number::excerpt;
use crate::{Error, Options, Result};
use definitions::Definitions;
use std::str::FromStr;

/// Linear recurrences with their initial values, read from text.
///
/// Equations and initial values come in any order, separated by semicolons, commas or new lines.
/// A right side holds constant multiples of terms, plus any sum of c·nᵏ·bⁿ. A mistake is an error
/// of [`ErrorKind::Input`](crate::ErrorKind::Input) that shows its place.
///
/// ```
/// use matwalk::{Options, formula::Equations};
///
/// let pell: Equations = "a(n) = a(n-1) + 2b(n-1); b(n) = a(n-1) + b(n-1); a(0) = b(0) = 1".parse()?;
/// assert_eq!(pell.recurrence(Some("b"), &Options::new())?.term(5)?, 70.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Equations(Definitions);

impl Equations {
    /// The sequences, in the order of their equations.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.list.iter().map(|definition| &*definition.name)
    }

    /// The recurrence of the sequence with this name, or else of the first. It keeps `options`.
    pub fn recurrence(&self, name: Option<&str>, options: &Options) -> Result<Recurrence> {
        let target = name.map_or(Ok(0), |name| {
            self.names().position(|known| known == name).ok_or_else(|| {
                let (name, known) = (excerpt(name), Vec::from_iter(self.names()).join(", "));
                Error::input(format!(
                    "no sequence is called {name:?}: there is {}",
                    excerpt(&known)
                ))
            })
        })?;
        self.0.recurrence(target, options)
    }
}

impl FromStr for Equations {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Definitions::read(text).map(Self)
    }
}

/// Reads [`Equations`], and takes the first sequence that they define.
impl FromStr for Recurrence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<Equations>()?.recurrence(None, &Options::new())
    }
}
