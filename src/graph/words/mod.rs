//! Words and arrays of letters, under conditions.
//!
//! A word's regular expressions and its list of forbidden words become one deterministic automaton.
//! Required patterns, those with many wildcards, and those of arrays are followed by `shift_and`.

mod alphabet;
mod automaton;
mod dictionary;
mod pattern;
mod regex;
mod shift_and;

use super::Graph;
use super::strip::{self, Bits, Pace, Rule, Successors};
use crate::{Context, Error, Options, Result};
use alphabet::{Alphabet, LetterClass};
use automaton::Automaton;
use pattern::Pattern;
use regex::Regex;
use shift_and::ShiftAnd;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/words.md")]
mod manual {}

/// The words, or the arrays, over some letters that meet every one of some conditions.
///
/// Their [graph](Self::graph) carries its own start and ends, and a move is a letter or a row.
/// Mistakes in the letters and the conditions are reported when it is built.
///
/// ```
/// use matwalk::Words;
///
/// let words = Words::new("01").avoid("11").graph()?;
/// assert_eq!(words.walks().moves(10).count()?, 144.into());
///
/// let arrays = Words::new("01").width(4).avoid("11,1/1").graph()?;
/// assert_eq!(arrays.walks().moves(4).count()?, 1234.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Words {
    letters: String,
    avoid: Vec<String>,
    contain: Vec<String>,
    regexes: Vec<String>,
    width: Option<usize>,
    options: Options,
}

impl Words {
    /// Every word over these letters. Each character is a letter, and `a-z` is a range of them.
    ///
    /// A comma, dot, slash, backslash or space is a letter only after a backslash.
    pub fn new(letters: impl Into<String>) -> Self {
        Self {
            letters: letters.into(),
            avoid: Vec::new(),
            contain: Vec::new(),
            regexes: Vec::new(),
            width: None,
            options: Options::new(),
        }
    }

    /// Keeps the words with none of these patterns inside them. Calls add up.
    ///
    /// Commas or new lines separate the patterns. In a pattern, `.` stands for any letter, and `/`
    /// separates rows.
    pub fn avoid(mut self, patterns: impl Into<String>) -> Self {
        self.avoid.push(patterns.into());
        self
    }

    /// Keeps the words with each of these patterns inside them, written as for [`Self::avoid`].
    pub fn contain(mut self, patterns: impl Into<String>) -> Self {
        self.contain.push(patterns.into());
        self
    }

    /// Keeps the words that match a regular expression as a whole. Calls add up.
    ///
    /// Each word counts once, however many ways it matches. Arrays take no regular expression.
    ///
    /// ```
    /// let words = matwalk::Words::new("ab").matching("(a|aa)*b?").graph()?;
    /// assert_eq!(words.walks().moves(5).count()?, 2.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn matching(mut self, regex: impl Into<String>) -> Self {
        self.regexes.push(regex.into());
        self
    }

    /// Counts arrays whose rows have this many letters. Their length is their number of rows.
    pub fn width(mut self, width: usize) -> Self {
        self.width = Some(width);
        self
    }

    /// Sets the limits and the observer for building the graph.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Builds the graph that is quickest to count on.
    ///
    /// It may take [several arcs](Graph::arcs_per_move) to fill a row, which its walks allow for.
    pub fn graph(&self) -> Result<Graph> {
        self.build(Pace::Fastest)
    }

    /// Builds a graph in which one arc is a whole row. For wide arrays it has far more arcs.
    pub fn transfer_matrix(&self) -> Result<Graph> {
        self.build(Pace::WholeRows)
    }

    fn build(&self, pace: Pace) -> Result<Graph> {
        let width = self.width.unwrap_or(1);
        strip::check_width(width)?;
        if self.width.is_some() && !self.regexes.is_empty() {
            return Err(Error::input(
                "`Words::matching` is for words, and an array (`Words::width`) is no word; \
                 describe it with `Words::avoid` and `Words::contain`",
            ));
        }
        let context = &Context::new(&self.options);
        let conditions = context.stoppable("exploring", || self.conditions(context))?;
        strip::graph(&conditions, width, pace, context)
    }

    fn conditions(&self, context: &Context) -> Result<WordConditions> {
        let alphabet = Alphabet::parse(&self.letters)?;
        let patterns = |lists: &[String], setting: &str| {
            Pattern::parse(lists, &alphabet, self.width.is_some()).map_err(|e| e.at(setting))
        };
        let mut avoid = patterns(&self.avoid, "`Words::avoid`")?;
        let contain = patterns(&self.contain, "`Words::contain`")?;
        let regexes = self.regexes.iter().map(|regex| Regex::parse(regex, &alphabet));
        let regexes = regexes.collect::<Result<Vec<_>>>().map_err(|e| e.at("`Words::matching`"))?;
        let named = avoid.iter().chain(&contain).flat_map(Pattern::letters);
        let classes = alphabet.classes(named, &regexes);

        let is_listed = |pattern: &mut Pattern| {
            self.width.is_none() && dictionary::takes(pattern, classes.len())
        };
        let listed: Vec<Pattern> = avoid.extract_if(.., is_listed).collect();
        let mut automaton = dictionary::avoiding(&listed, &classes, context)?;
        for regex in &regexes {
            automaton = automaton.intersection(&regex.automaton(&classes, context)?, context)?;
        }
        let patterns = ShiftAnd::new(&avoid, &contain, self.width, &classes, context)?;
        Ok(WordConditions { classes, automaton, patterns })
    }
}

struct WordConditions {
    classes: Vec<LetterClass>,
    automaton: Automaton,
    patterns: ShiftAnd,
}

impl Rule for WordConditions {
    /// The state of the automaton, and the patterns that are partly matched.
    type State = (u32, Bits);

    fn start(&self) -> Self::State {
        (Automaton::START, self.patterns.start())
    }

    fn successors(&self, (state, matched): &Self::State, column: usize) -> Successors<Self::State> {
        let hoped = self.patterns.advanced(matched, column);
        let next = self.classes.iter().enumerate().filter_map(|(index, class)| {
            let state = self.automaton.next(*state, index)?;
            Some(((state, self.patterns.read(matched, &hoped, index)?), class.size))
        });
        next.collect()
    }

    fn accepts(&self, (state, matched): &Self::State) -> bool {
        self.automaton.accepts(*state) && self.patterns.has_found_all(matched)
    }

    fn mirrored(&self, (state, matched): &Self::State) -> Option<Self::State> {
        Some((*state, self.patterns.mirrored(matched)?))
    }
}
