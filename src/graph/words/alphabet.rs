//! The letters, and the classes of letters that no condition tells apart.

use super::regex::Regex;
use crate::graph::strip::typed::{Symbol, Typed, trimmed};
use crate::number::excerpt;
use crate::{Error, Rational, Result};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub(super) struct Alphabet<'a> {
    text: &'a str,
    letters: BTreeSet<char>,
}

/// Letters that lead every state to the same next one, so that a single arc serves them all.
pub(super) struct LetterClass {
    /// The first of them.
    pub(super) letter: char,
    pub(super) letters: Vec<char>,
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
        let mut letters = BTreeSet::new();
        for [first, last] in typed.ranges(&typed.symbols)? {
            if let Some(twice) = (first.letter..=last.letter).find(|new| !letters.insert(*new)) {
                return Err(typed.mistake(first, &format!("the letter {twice:?} is given twice")));
            }
        }
        if letters.is_empty() {
            return Err(Error::input("words need at least one letter, as in 01 or a-z"));
        }
        Ok(Self { text, letters })
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = char> {
        self.letters.iter().copied()
    }

    /// The weights in lists such as `A=0.3,C=0.2`.
    pub(super) fn weights(&self, lists: &[String]) -> Result<FxHashMap<char, Rational>> {
        let mut weights = FxHashMap::default();
        for list in lists {
            let typed = Typed::new(list)?;
            for item in typed.items("weight")? {
                let letter = item[0];
                let (sign, number) = match trimmed(&item[1..]) {
                    [sign, number @ ..] if sign.is('=') => (*sign, number),
                    _ => {
                        return Err(
                            typed.mistake(letter, "write one letter and its weight, as in A=0.3")
                        );
                    }
                };
                if let Some(objection) = self.objection_to(letter.letter) {
                    return Err(typed.mistake(letter, &objection));
                }
                if weights.insert(letter.letter, typed.weight(number, sign)?).is_some() {
                    return Err(typed.mistake(letter, "this letter has a weight already"));
                }
            }
        }
        Ok(weights)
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
            class.or_insert(LetterClass { letter, letters: Vec::new() }).letters.push(letter);
        }
        classes.into_values().collect()
    }
}
