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
use super::spelling::{Spelling, Subject};
use super::strip::{self, Bits, Cells, Frame, Legend, Pace, Rule, Step, Successors, Wrap};
use crate::{Context, Error, Options, Rational, Result};
use alphabet::{Alphabet, LetterClass};
use automaton::Automaton;
use num_traits::One;
use pattern::Pattern;
use regex::Regex;
use shift_and::{Patterns, ShiftAnd};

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
    counted: Vec<String>,
    letter_weights: Vec<String>,
    width: Option<usize>,
    wrap: Option<Wrap>,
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
            counted: Vec::new(),
            letter_weights: Vec::new(),
            width: None,
            wrap: None,
            options: Options::new(),
        }
    }

    /// Keeps the words with none of these patterns inside them. Calls add up.
    ///
    /// Commas or new lines separate the patterns. In a pattern, `.` stands for any letter, a class
    /// such as `[AT]` for any of its letters, and `/` separates rows.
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

    /// Marks each occurrence of these patterns, overlaps included. They are written as for [`Self::avoid`].
    ///
    /// ```
    /// let words = matwalk::Words::new("ACGT").by("ATA").graph()?;
    /// assert_eq!(words.walks().moves(8).distribution()?, [59734, 5470, 322, 10].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn by(mut self, patterns: impl Into<String>) -> Self {
        self.counted.push(patterns.into());
        self
    }

    /// Counts a word as the product of its letters' weights, such as `A=0.3,C=0.2`. The others have 1.
    pub fn letter_weights(mut self, weights: impl Into<String>) -> Self {
        self.letter_weights.push(weights.into());
        self
    }

    /// Joins the ends. What is then shorter than a pattern is read round and round.
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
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
        let context = &Context::new(&self.options);
        let cells = self.cells(true, context)?;
        let graph = context.stoppable("trimming", || cells.into_graph(pace, context))?;
        Ok(graph.standing_for(
            Subject::Words(self.clone().options(Options::new())),
            self.width.unwrap_or(1),
        ))
    }

    pub(super) fn cells(&self, merges_mirrors: bool, context: &Context) -> Result<Cells> {
        let width = self.width.unwrap_or(1);
        strip::check_width(width)?;
        if self.width.is_some() && !self.regexes.is_empty() {
            return Err(Error::input(
                "`Words::matching` is for words, and an array (`Words::width`) is no word; \
                 describe it with `Words::avoid` and `Words::contain`",
            ));
        }
        if self.wrap.is_some() && !self.regexes.is_empty() {
            return Err(Error::input(
                "a wrapped word has no first letter for `Words::matching` to start at: leave out one of that and `Words::wrap`",
            ));
        }
        if self.width.is_none() && self.wrap.is_some_and(Wrap::joins_width) {
            return Err(Error::input(
                "a word has only its length to wrap; for an array, give `Words::width`",
            ));
        }
        let alphabet = Alphabet::parse(&self.letters)?;
        let weights = alphabet
            .weights(&self.letter_weights)
            .map_err(|error| error.at("`Words::letter_weights`"))?;
        let conditions = context.stoppable("exploring", || self.conditions(&alphabet, context))?;
        let symbol = |letter: &char| {
            (u32::from(*letter), weights.get(letter).cloned().unwrap_or_else(Rational::one))
        };
        let kinds = conditions
            .classes
            .iter()
            .map(|class| class.letters.iter().map(symbol).collect())
            .collect();
        let legend = Legend {
            kinds,
            spelling: Spelling::Letters { width: self.width },
            has_marks: !self.counted.is_empty(),
        };
        strip::cells(&conditions, legend, Frame { width, wrap: self.wrap, merges_mirrors }, context)
    }

    fn conditions(&self, alphabet: &Alphabet<'_>, context: &Context) -> Result<WordConditions> {
        let patterns = |lists: &[String], setting: &str| {
            Pattern::parse(lists, alphabet, self.width.is_some()).map_err(|e| e.at(setting))
        };
        let mut avoid = patterns(&self.avoid, "`Words::avoid`")?;
        let contain = patterns(&self.contain, "`Words::contain`")?;
        let counted = patterns(&self.counted, "`Words::by`")?;
        let regexes = self.regexes.iter().map(|regex| Regex::parse(regex, alphabet));
        let regexes = regexes.collect::<Result<Vec<_>>>().map_err(|e| e.at("`Words::matching`"))?;
        let named = avoid.iter().chain(&contain).chain(&counted).flat_map(Pattern::letters);
        let classes = alphabet.classes(named, &regexes);

        let is_listed = |pattern: &mut Pattern| {
            self.width.is_none() && dictionary::takes(pattern, classes.len())
        };
        let listed: Vec<Pattern> = avoid.extract_if(.., is_listed).collect();
        let mut automaton = dictionary::avoiding(&listed, &classes, context)?;
        for regex in &regexes {
            automaton = automaton.intersection(&regex.automaton(&classes, context)?, context)?;
        }
        let round_width = self.width.filter(|_| self.wrap.is_some_and(Wrap::joins_width));
        let placed = |pattern: Pattern| match round_width {
            Some(width) => pattern.round_rows_of(width),
            None => vec![pattern],
        };
        let patterns = Patterns {
            avoid: Pattern::sorted(avoid.into_iter().flat_map(placed).collect()),
            contain: contain.into_iter().map(placed).collect(),
            counted: counted.into_iter().flat_map(placed).collect(),
            wraps_length: self.wrap.is_some_and(Wrap::joins_length),
        };
        let patterns = ShiftAnd::new(&patterns, self.width, &classes, context)?;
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
        let next = (0..self.classes.len()).filter_map(|class| {
            let state = self.automaton.next(*state, class)?;
            let (matched, mark) = self.patterns.read(matched, &hoped, class)?;
            Some(((state, matched), Step { kind: class as u32, mark }))
        });
        next.collect()
    }

    fn accepts(&self, (state, matched): &Self::State) -> bool {
        self.automaton.accepts(*state) && self.patterns.has_found_all(matched)
    }

    fn at_seam(&self, (state, matched): &Self::State) -> Self::State {
        (*state, self.patterns.with_none_found(matched))
    }

    fn accepts_at_seam(&self, state: &Self::State) -> bool {
        self.accepts(state)
    }

    fn mirrored(&self, (state, matched): &Self::State) -> Option<Self::State> {
        Some((*state, self.patterns.mirrored(matched)?))
    }
}
