//! The arguments `words:LETTERS` and `tilings:WIDTH`, and the settings that go with them.

use super::Source;
use super::reading::Reading;
use crate::{Context, Error, Result, Tilings, Words, parse_integer};
use num_traits::{Signed, ToPrimitive};

/// A problem that an argument names, with what follows its colon.
#[derive(Clone, Copy)]
pub(super) enum NamedProblem<'a> {
    Words(&'a str),
    Tilings(&'a str),
}

#[derive(Clone, Debug, Default)]
pub(super) struct ProblemConditions {
    avoid: Vec<String>,
    contain: Vec<String>,
    regexes: Vec<String>,
    width: Option<usize>,
    tiles: Vec<String>,
    fixed: bool,
    whole_rows: bool,
}

/// The settings of `words:LETTERS` and `tilings:WIDTH`. Any other source refuses them.
impl Source {
    /// See [`Words::avoid`].
    ///
    /// ```
    /// let words = matwalk::Source::new("words:01").avoid("11").read()?.into_graph();
    /// assert_eq!(words.walks().moves(10).count()?, 144.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn avoid(mut self, patterns: impl Into<String>) -> Self {
        self.conditions.avoid.push(patterns.into());
        self
    }

    /// See [`Words::contain`].
    pub fn contain(mut self, patterns: impl Into<String>) -> Self {
        self.conditions.contain.push(patterns.into());
        self
    }

    /// See [`Words::matching`].
    pub fn matching(mut self, regex: impl Into<String>) -> Self {
        self.conditions.regexes.push(regex.into());
        self
    }

    /// See [`Words::width`].
    pub fn width(mut self, width: usize) -> Self {
        self.conditions.width = Some(width);
        self
    }

    /// See [`Tilings::tiles`].
    pub fn tiles(mut self, tiles: impl Into<String>) -> Self {
        self.conditions.tiles.push(tiles.into());
        self
    }

    /// See [`Tilings::fixed`].
    pub fn fixed(mut self, fixed: bool) -> Self {
        self.conditions.fixed = fixed;
        self
    }

    /// Builds arrays and tilings as [`Words::transfer_matrix`] does, with an arc for a whole row.
    /// It changes nothing for other graphs.
    pub fn whole_rows(mut self, whole_rows: bool) -> Self {
        self.conditions.whole_rows = whole_rows;
        self
    }
}

impl<'a> NamedProblem<'a> {
    pub(super) fn of(argument: &'a str) -> Option<Self> {
        let (name, rest) = argument.split_once(':')?;
        match &*name.to_ascii_lowercase() {
            "words" => Some(Self::Words(rest)),
            "tilings" => Some(Self::Tilings(rest)),
            _ => None,
        }
    }
}

impl ProblemConditions {
    /// Refuses a setting that does not go with this problem, or with a graph that is none.
    pub(super) fn check(&self, problem: Option<NamedProblem<'_>>) -> Result<()> {
        let words = (matches!(problem, Some(NamedProblem::Words(_))), "words:LETTERS");
        let tilings = (matches!(problem, Some(NamedProblem::Tilings(_))), "tilings:WIDTH");
        let settings = [
            ("avoid", !self.avoid.is_empty(), words),
            ("contain", !self.contain.is_empty(), words),
            ("matching", !self.regexes.is_empty(), words),
            ("width", self.width.is_some(), words),
            ("tiles", !self.tiles.is_empty(), tilings),
            ("fixed", self.fixed, tilings),
        ];
        match settings.into_iter().find(|(_, is_set, (applies, _))| *is_set && !applies) {
            Some((name, _, (_, form))) => {
                Err(Error::input(format!("`Source::{name}` goes only with {form}")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn build(&self, problem: NamedProblem<'_>, context: &Context) -> Result<Reading> {
        let (graph, what, unit) = match problem {
            NamedProblem::Words(letters) => {
                let words = self.words(letters).options(context.delegated());
                let graph = if self.whole_rows { words.transfer_matrix() } else { words.graph() };
                match self.width {
                    Some(width) => (graph?, format!("arrays {width} wide"), "a row"),
                    None => (graph?, "words".to_owned(), "a letter"),
                }
            }
            NamedProblem::Tilings(width) => {
                let width = parse_width(width)?;
                let tilings = self.tiles.iter().fold(Tilings::new(width), Tilings::tiles);
                let strip = tilings.fixed(self.fixed).options(context.delegated());
                let graph = if self.whole_rows { strip.transfer_matrix() } else { strip.graph() };
                (graph?, format!("the tilings of a strip {width} wide"), "a row")
            }
        };
        let arcs = match graph.arcs_per_move() {
            1 => "each arc adds".to_owned(),
            arcs => format!("{arcs} arcs in turn add"),
        };
        Ok(Reading::new(graph, format!("the automaton of {what}, in which {arcs} {unit}")))
    }

    fn words(&self, letters: &str) -> Words {
        let words = self.width.into_iter().fold(Words::new(letters), Words::width);
        let words = self.avoid.iter().fold(words, Words::avoid);
        let words = self.contain.iter().fold(words, Words::contain);
        self.regexes.iter().fold(words, Words::matching)
    }
}

fn parse_width(text: &str) -> Result<usize> {
    match parse_integer(text) {
        Ok(width) if !width.is_negative() => Ok(width.to_usize().unwrap_or(usize::MAX)),
        _ => Err(Error::input("write the width of the strip alone, as in tilings:8")),
    }
}
