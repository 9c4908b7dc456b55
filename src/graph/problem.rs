//! The arguments `words:LETTERS` and `tilings:WIDTH`, and the settings that go with them.

use crate::{Context, Error, Graph, Result, Tilings, Words, Wrap, parse_integer};
use num_traits::{Signed, ToPrimitive};

/// A problem that an argument names, with what follows its colon.
#[derive(Clone, Copy)]
pub(crate) enum NamedProblem<'a> {
    Words(&'a str),
    Tilings(&'a str),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ProblemConditions {
    pub(crate) avoid: Vec<String>,
    pub(crate) contain: Vec<String>,
    pub(crate) regexes: Vec<String>,
    pub(crate) width: Option<usize>,
    pub(crate) tiles: Vec<String>,
    pub(crate) fixed: bool,
    /// Patterns or tiles to mark. For any other graph, they are vertices.
    pub(crate) by: Vec<String>,
    pub(crate) letter_weights: Vec<String>,
    pub(crate) wrap: Option<Wrap>,
    pub(crate) whole_rows: bool,
}

impl<'a> NamedProblem<'a> {
    pub(crate) fn of(argument: &'a str) -> Option<Self> {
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
    pub(crate) fn check(&self, problem: Option<NamedProblem<'_>>) -> Result<()> {
        let words = (matches!(problem, Some(NamedProblem::Words(_))), "words:LETTERS");
        let tilings = (matches!(problem, Some(NamedProblem::Tilings(_))), "tilings:WIDTH");
        let settings = [
            ("avoid", !self.avoid.is_empty(), words),
            ("contain", !self.contain.is_empty(), words),
            ("matching", !self.regexes.is_empty(), words),
            ("width", self.width.is_some(), words),
            ("tiles", !self.tiles.is_empty(), tilings),
            ("fixed", self.fixed, tilings),
            ("letter_weights", !self.letter_weights.is_empty(), words),
            ("wrap", self.wrap.is_some(), (problem.is_some(), "words:LETTERS or tilings:WIDTH")),
        ];
        match settings.into_iter().find(|(_, is_set, (applies, _))| *is_set && !applies) {
            Some((name, _, (_, form))) => {
                Err(Error::input(format!("`Source::{name}` goes only with {form}")))
            }
            None => Ok(()),
        }
    }

    /// The graph, its description and any warnings.
    pub(crate) fn build(
        &self,
        problem: NamedProblem<'_>,
        context: &Context,
    ) -> Result<(Graph, String, Vec<String>)> {
        let mut warnings = Vec::new();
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
                let tilings = self.by.iter().fold(tilings, Tilings::by);
                let tilings = self.wrap.into_iter().fold(tilings, Tilings::wrap);
                let strip = tilings.fixed(self.fixed).options(context.delegated());
                let graph = if self.whole_rows { strip.transfer_matrix() } else { strip.graph() };
                let graph = graph?;
                warnings = strip.warnings()?;
                (graph, format!("the tilings of a strip {width} wide"), "a row")
            }
        };
        let arcs = match graph.arcs_per_move() {
            1 => "each arc adds".to_owned(),
            arcs => format!("{arcs} arcs in turn add"),
        };
        Ok((graph, format!("the automaton of {what}, in which {arcs} {unit}"), warnings))
    }

    fn words(&self, letters: &str) -> Words {
        let words = self.width.into_iter().fold(Words::new(letters), Words::width);
        let words = self.avoid.iter().fold(words, Words::avoid);
        let words = self.contain.iter().fold(words, Words::contain);
        let words = self.by.iter().fold(words, Words::by);
        let words = self.letter_weights.iter().fold(words, Words::letter_weights);
        let words = self.wrap.into_iter().fold(words, Words::wrap);
        self.regexes.iter().fold(words, Words::matching)
    }
}

fn parse_width(text: &str) -> Result<usize> {
    match parse_integer(text) {
        Ok(width) if !width.is_negative() => Ok(width.to_usize().unwrap_or(usize::MAX)),
        _ => Err(Error::input("write the width of the strip alone, as in tilings:8")),
    }
}
