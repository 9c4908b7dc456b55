//! A list of forbidden words as the automaton of Aho and Corasick (1975).
//!
//! Its states are the prefixes of the words, so it grows no faster than the list.

use super::alphabet::LetterClass;
use super::automaton::Automaton;
use super::pattern::Pattern;
use crate::graph::explore::Exploration;
use crate::{Context, Error, Result};
use aho_corasick::Anchored;
use aho_corasick::automaton::Automaton as _;
use aho_corasick::nfa::noncontiguous::NFA;

/// A pattern with wildcards is listed as the words that it stands for, if they are this few.
const MAX_SPELLINGS: usize = 16;

/// What a byte of a word costs at the peak, in the list and in its trie.
const BYTES_PER_LETTER: usize = 80;

/// Whether a pattern of one row belongs in the list, when there are so many classes of letters.
pub(super) fn takes(pattern: &Pattern, classes: usize) -> bool {
    spelling_count(pattern, classes) <= MAX_SPELLINGS
}

/// The automaton of the words that hold none of `patterns`.
pub(super) fn avoiding(
    patterns: &[Pattern],
    classes: &[LetterClass],
    context: &Context,
) -> Result<Automaton> {
    let too_long = || Error::limit("the patterns are too many or too long to hold in memory");
    let letters = |pattern: &Pattern| pattern.cells.len() * spelling_count(pattern, classes.len());
    let bytes = patterns.iter().map(letters).sum::<usize>() * BYTES_PER_LETTER;
    if !context.fits_memory(bytes as f64) {
        return Err(too_long());
    }
    let words = patterns.iter().flat_map(|pattern| spellings(pattern, classes));
    let trie = NFA::builder().prefilter(false).build(words).map_err(|_| too_long())?;
    let start = trie.start_state(Anchored::No).expect("a trie can be searched from anywhere");
    let next = |state: &_, class: usize| {
        let mut buffer = [0; 4];
        let bytes = classes[class].letter.encode_utf8(&mut buffer).bytes();
        let next = bytes.fold(*state, |state, byte| trie.next_state(Anchored::No, state, byte));
        (!trie.is_match(next)).then_some(next)
    };
    Automaton::explore(Exploration::within(context), classes.len(), start, next, |_| true)
}

fn spelling_count(pattern: &Pattern, classes: usize) -> usize {
    let wildcards = pattern.cells.iter().filter(|cell| cell.is_none());
    wildcards.fold(1, |count, _| count.saturating_mul(classes))
}

/// The words that a pattern stands for, with one letter of each class for each wildcard.
fn spellings(pattern: &Pattern, classes: &[LetterClass]) -> impl Iterator<Item = String> {
    (0..spelling_count(pattern, classes.len())).map(|mut choices| {
        let mut choose = || {
            let class = &classes[choices % classes.len()];
            choices /= classes.len();
            class.letter
        };
        pattern.cells.iter().map(|cell| cell.unwrap_or_else(&mut choose)).collect()
    })
}
