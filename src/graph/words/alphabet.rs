//! The letters, and the classes of letters that no condition tells apart.

use super::regex::Regex;
use crate::graph::strip::typed::{Symbol, Typed};
use crate::number::excerpt;
use crate::{Error, Result};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub(super) struct Alphabet<'a> {
    text: &'a str,
    letters: BTreeSet<char>,
}

/// Letters that lead every state to the same next one, so that a single arc serves them all.
pub(super) struct LetterClass {
    /// One of them.
    pub(super) letter: char,
    pub(super) size: u32,
}

impl<'a> Alphabet<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let typed = Typed::new(text)?;
        let is_special =
            |symbol: &&Symbol| symbol.is_space() || ",./".chars().any(|mark| symbol.is(mark));
        if let Some(&special) = typed.symbols.iter().find(is_special) {
            let message = format!(
                "letters are written side by side, as in 01 or a-z; \
                 to make {:?} a letter, put a backslash before it",
                special.letter
            );
            return Err(typed.mistake(special, &message));
        }
        let (mut letters, mut rest) = (BTreeSet::new(), &typed.symbols[..]);
        while let [first, after @ ..] = rest {
            let last;
            (last, rest) = match after {
                [dash, last, after @ ..] if dash.is('-') => (last, after),
                _ => (first, after),
            };
            if last.letter < first.letter {
                return Err(typed.mistake(*first, "this range of letters runs backwards"));
            }
            if let Some(twice) = (first.letter..=last.letter).find(|new| !letters.insert(*new)) {
                return Err(typed.mistake(*first, &format!("the letter {twice:?} is given twice")));
            }
        }
        if letters.is_empty() {
            return Err(Error::input("words need at least one letter, as in 01 or a-z"));
        }
        Ok(Self { text, letters })
    }

    /// What to say of `letter` if it is none of these.
    pub(super) fn objection_to(&self, letter: char) -> Option<String> {
        (!self.letters.contains(&letter))
            .then(|| format!("{letter:?} is not one of the letters {}", excerpt(self.text)))
    }

    /// Each `named` letter stands alone. The rest go together if the `regexes` treat them alike.
    pub(super) fn classes(
        &self,
        named: impl Iterator<Item = char>,
        regexes: &[Regex],
    ) -> Vec<LetterClass> {
        let named: FxHashSet<char> = named.collect();
        let mut classes = IndexMap::new();
        for &letter in &self.letters {
            let tests: Vec<bool> = regexes.iter().flat_map(|regex| regex.tests(letter)).collect();
            let class = classes.entry((named.get(&letter), tests));
            class.or_insert(LetterClass { letter, size: 0 }).size += 1;
        }
        classes.into_values().collect()
    }
}
