//! What surrounds a formula that is copied from the OEIS: a label before it, and a signature after.

use super::LINEAR_RECURRENCE;
use std::borrow::Cow;
use std::ops::Range;

/// The words that a label such as `Empirical g.f.:` is made of.
const LABEL_WORDS: &str = "empirical empirically conjecture conjectures conjectured conjectural \
    recurrence formula theorem also equivalently therefore thus hence so linear";
const FUNCTION_LABELS: [&str; 4] = ["g.f.", "o.g.f.", "g.f", "gf"];
const OTHER_PROGRAM: &str = "(* or *)";

const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";

/// A text without its remarks.
pub(super) struct Pasted<'a> {
    /// Remarks are replaced by as many spaces, so that all else keeps its place.
    pub(super) text: Cow<'a, str>,
    /// The lines whose label says that a generating function follows.
    pub(super) function_lines: Vec<Range<usize>>,
    /// The label of an exponential generating function.
    pub(super) exponential: Option<Range<usize>>,
}

impl<'a> Pasted<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut pasted = Self { text: text.into(), function_lines: vec![], exponential: None };
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let end = start + line.trim_end().len();
            let formula = pasted.after_labels(line, start);
            pasted.blank(start..start + formula);
            for remark in remarks(&line[formula..]) {
                pasted.blank(start + formula + remark.start..end.min(start + formula + remark.end));
            }
            start += line.len();
        }
        pasted
    }

    /// Passes over the equations and further functions of a block that has a labelled function.
    pub(super) fn keep_only_the_function(&mut self) {
        let Some(own) = self.function_lines.first().cloned() else { return };
        let (mut start, mut others) = (0, self.function_lines[1..].to_vec());
        for line in self.text.split_inclusive('\n') {
            others.extend(
                (start != own.start && line.contains('=')).then_some(start..start + line.len()),
            );
            start += line.len();
        }
        others.into_iter().for_each(|line| self.blank(line));
    }

    pub(super) fn blank(&mut self, place: Range<usize>) {
        if !place.is_empty() {
            self.text.to_mut().replace_range(place.clone(), &" ".repeat(place.len()));
        }
    }

    /// Where the formula starts in a line that has this place in the text.
    fn after_labels(&mut self, line: &str, place: usize) -> usize {
        let mut rest = line;
        loop {
            let next = rest.trim_start_matches([' ', '\t', '\u{feff}', ':', ',']);
            let start = line.len() - next.len();
            let length = next.find([' ', ':', ',', '=', '\r', '\n']).unwrap_or(next.len());
            let (word, after) = next.split_at(length);
            let is = |known: &str| word.eq_ignore_ascii_case(known);
            let is_sequence = after.trim_start().starts_with(['(', '[', '_']);
            rest = if FUNCTION_LABELS.into_iter().any(is) {
                self.function_lines.push(place..place + line.trim_end().len());
                after.trim_start_matches([' ', '='])
            } else if is("expansion")
                && let Some(function) = after.strip_prefix(" of")
            {
                self.function_lines.push(place..place + line.trim_end().len());
                function
            } else if is("e.g.f.") {
                self.exponential = Some(place + start..place + start + length);
                after
            } else if ["%F", "%N", "%t"].into_iter().any(is) {
                after
                    .trim_start_matches(' ')
                    .trim_start_matches(|c: char| c == 'A' || c.is_ascii_digit())
            } else if is("from")
                && let Some((_, formula)) = after.split_once(':')
            {
                formula
            } else if LABEL_WORDS.split(' ').any(is) && !is_sequence {
                after
            } else {
                return if rest.len() == line.len() { 0 } else { start };
            };
        }
    }
}

/// The signature, editors' notes, Mathematica's comments and the marks round a block.
fn remarks(line: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // Formulas have few capitals, and each remark but a comment has one.
    if line.bytes().fold(false, |any, byte| any | byte.is_ascii_uppercase()) {
        for mark in ["(Start)", "(End)"] {
            found.extend(line.find(mark).map(|at| at..at + mark.len()));
        }
        for (at, _) in line.match_indices('[') {
            let length = line[at..].find([']', '\n']).map_or(0, |end| end + 1);
            found.extend(is_signed(&line[at..at + length]).then_some(at..at + length));
        }
        let starts_a_name = |at: &usize| {
            let name = &line[at + " - ".len()..];
            let words = name.split(',').next().unwrap_or_default();
            let is_prose = !words.contains(['(', '=', '*', '^', '+']) && is_signed(name);
            name.starts_with('_') || is_prose && name.starts_with(char::is_uppercase)
        };
        let dashes = line.match_indices(" - ").map(|(at, _)| at);
        found.extend(dashes.into_iter().find(starts_a_name).map(|at| at..line.len()));
    }
    // Of two programs in Mathematica, the one that states the recurrence is kept.
    let program =
        line.find(OTHER_PROGRAM).and_then(|at| Some(at + line[at..].find(LINEAR_RECURRENCE)?));
    found.extend(program.map(|start| 0..start));
    if line.trim_end().ends_with("*)") {
        let start = program.unwrap_or(0);
        found.extend(line[start..].find("(*").map(|at| start + at..line.len()));
    }
    found
}

/// Whether a text has a date such as `Mar 07 2012`, or a name such as ` _Some One_`.
fn is_signed(text: &str) -> bool {
    /// A signature is no longer than this.
    const MOST_WORDS: usize = 40;
    let words = Vec::from_iter(text.split([' ', '[', ']', ',']).take(MOST_WORDS));
    let is_date = |pair: &[&str]| {
        MONTHS.split(' ').any(|month| month == pair[0]) && pair[1].parse::<u16>().is_ok()
    };
    let is_name = |word: &&str| {
        word.strip_prefix('_').is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    words.windows(2).any(is_date) || words.iter().any(is_name)
}
