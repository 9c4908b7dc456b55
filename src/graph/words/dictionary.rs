//! A list of forbidden words as the automaton of Aho and Corasick (1975).
//!
//! Its states are the prefixes of the words, so it grows no faster than the list.

use super::alphabet::LetterClass;
use super::automaton::Automaton;
use super::pattern::{Cell, Pattern};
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
    let choices = |cell: &Cell| if *cell == Cell::Any { classes } else { cell.named().len() };
    pattern.cells.iter().map(choices).fold(1, usize::saturating_mul)
}

/// The words that a pattern stands for, with one letter of each class for each wildcard.
fn spellings(pattern: &Pattern, classes: &[LetterClass]) -> impl Iterator<Item = String> {
    (0..spelling_count(pattern, classes.len())).map(|mut choices| {
        let mut choose = |count: usize| {
            let choice = choices % count;
            choices /= count;
            choice
        };
        let letter = |cell: &Cell| match cell {
            Cell::Any => classes[choose(classes.len())].letter,
            Cell::Letter(letter) => *letter,
            Cell::Class(letters) => letters[choose(letters.len())],
        };
        pattern.cells.iter().map(letter).collect()
    })
}
