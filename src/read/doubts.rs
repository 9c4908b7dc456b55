//! Almost any text can be read as an edge list. This looks for signs that a text with no header was
//! meant as something else, and turns them into warnings or errors.

use super::document::Document;
use super::entry::is_number;
use super::fields::TextField;
use super::links::EDGE_FIELDS;
use crate::Result;
use crate::number::excerpt;

/// How many lines a title may take.
pub(super) const LONGEST_TITLE: usize = 5;

pub(super) struct Doubts<'a> {
    document: Document<'a>,
    /// Whether nothing but the text itself says that it is an edge list.
    is_guess: bool,
    /// The first line, and the last vertex that it names.
    first: Option<(&'a str, usize)>,
    /// Whether a later line names one of those vertices again. The words of a title would not recur.
    first_recurs: bool,
    /// Whether a later line is the first again.
    first_repeats: bool,
    /// Whether the first line is a pair in brackets, and then something else.
    starts_with_pair: bool,
    /// How many lines have one field, two, and more.
    lines: [usize; EDGE_FIELDS],
    /// How many vertices have been seen.
    vertices: usize,
    /// How many fields the first edge has.
    width: Option<usize>,
    /// The first line with more than a weight after its ends.
    wide: Option<&'a str>,
    /// The first lone label that holds a separator.
    joined: Option<&'a str>,
    /// The first label that holds the punctuation of some other format.
    stray: Option<&'a str>,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(document: Document<'a>, is_guess: bool) -> Self {
        Self {
            document,
            is_guess,
            first: None,
            first_recurs: false,
            first_repeats: false,
            starts_with_pair: false,
            lines: [0; EDGE_FIELDS],
            vertices: 0,
            width: None,
            wide: None,
            joined: None,
            stray: None,
        }
    }

    /// Takes note of one line and the vertices that it names, and refuses it if it cannot be an
    /// edge.
    #[inline]
    pub(super) fn note(
        &mut self,
        place: &'a str,
        fields: &[TextField<'a>],
        (from, to): (usize, usize),
    ) -> Result<()> {
        match self.first {
            None => {
                self.first = Some((place, from.max(to)));
                let is_pair = |field: &TextField| {
                    field.0.starts_with('(') && field.0.contains([',', ';', '\t'])
                };
                self.starts_with_pair = is_pair(&fields[0]) && !fields.get(1).is_some_and(is_pair);
            }
            Some((_, last)) => {
                self.first_recurs |= from.min(to) <= last;
                self.first_repeats |= (from, to) == (0, last);
            }
        }
        self.lines[fields.len().min(EDGE_FIELDS) - 1] += 1;
        if from.max(to) >= self.vertices {
            self.vertices = from.max(to) + 1;
            self.note_labels(fields)?;
        }
        let fault = match fields {
            [label] => return self.note_lone(place, label.0),
            [_, target, ..] if target.is_empty() => "this edge has no target",
            [_, TextField("->" | "--" | "<-" | "<->"), _, ..] => {
                "an edge list has no arrows: take them out, or write every edge with one and pass \
                 `InputFormat::Pairs`"
            }
            _ => match (*self.width.get_or_insert(fields.len()), fields.len()) {
                (..=EDGE_FIELDS, ..=EDGE_FIELDS) => return Ok(()),
                (first, this) if first == this => {
                    self.wide.get_or_insert(place);
                    return Ok(());
                }
                _ => {
                    "the lines differ in their number of fields: an edge is two labels and \
                     perhaps a weight, and a label with spaces needs quotes. If a line is a vertex \
                     and all its neighbours, pass `InputFormat::Adjlist`"
                }
            },
        };
        Err(self.document.error(place, fault))
    }

    fn note_labels(&mut self, fields: &[TextField<'a>]) -> Result<()> {
        let is_arrow = matches!(fields.get(1), Some(TextField("->" | "<-" | "<->")));
        let stray =
            fields.iter().take(2).map(|field| field.0).find(|label| is_stray(label) && !is_arrow);
        match stray {
            Some(label) if self.is_guess => Err(self.document.error(
                label,
                format_args!(
                    "the format is not known, and {:?} does not look like a label in an edge list: \
                     name the format with `Source::input_format`, or pass `InputFormat::Edges` if it is one",
                    excerpt(label)
                ),
            )),
            _ => {
                self.stray = self.stray.or(stray.filter(|_| self.document.conventions.format.is_none()));
                Ok(())
            }
        }
    }

    fn note_lone(&mut self, place: &'a str, label: &str) -> Result<()> {
        let mut parts = label.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
        if label.starts_with(['"', '(', '[']) || parts.clone().count() < 2 {
            return Ok(());
        }
        if parts.all(is_number) {
            let message =
                format!("{:?} has another separator than the other lines", excerpt(label));
            return Err(self.document.error(place, message));
        }
        self.joined.get_or_insert(place);
        Ok(())
    }

    /// Refuses a guess that found no edge, and gives the warnings otherwise.
    pub(super) fn finish(self) -> Result<Vec<String>> {
        let ([lone, pairs, longer], conventions) = (self.lines, self.document.conventions);
        let Some((first, _)) = self.first else { return Ok(Vec::new()) };
        let (is_set, has_edges) = (conventions.format.is_some(), pairs + longer > 0);
        if self.is_guess && !has_edges {
            let message = "the format is not known, and as an edge list it has no edges: put two \
                           labels on each line with a space or a comma between them, or pass \
                           `InputFormat::Edges` if these are lone vertices";
            return Err(self.document.error(first, message));
        }
        let may_be_title = conventions.skip_lines.is_none() && lone + pairs + longer > 2;
        let is_worded = first.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic);
        let is_numbering =
            matches!(first.lines().next(), Some("0,1" | "0,1,2" | "0\t1" | "0\t1\t2" | "0;1"));
        let is_ragged =
            longer > 0 && pairs + lone > 0 && !conventions.weights && self.stray.is_none();
        let doubts = [
            (
                Some(first).filter(|_| may_be_title && is_worded && !self.first_recurs),
                "these labels occur nowhere else; if they are a title, pass `Source::skip_lines(1)`",
            ),
            (
                Some(first).filter(|_| {
                    may_be_title && is_numbering && (!self.first_recurs || self.first_repeats)
                }),
                "this was read as an edge, but could be the header that pandas writes; \
                 `Source::skip_lines(1)` skips it, and `Source::skip_lines(0)` keeps it",
            ),
            (
                Some(first).filter(|_| {
                    is_ragged
                        && !is_set
                        && self.vertices >= lone + pairs + longer
                        && !self.document.body.contains('{')
                }),
                "the lines differ in length, and were read as edges; if each is a vertex and its \
                 neighbours, pass `InputFormat::Adjlist`",
            ),
            (
                Some(first).filter(|_| {
                    !is_set && lone > LONGEST_TITLE + pairs + longer && self.joined.is_none()
                }),
                "most lines hold one label, and were read as lone vertices",
            ),
            (
                Some(first).filter(|_| self.is_guess && self.starts_with_pair),
                "the pair in brackets was read as one vertex; a list of pairs has nothing else on \
                 its lines, and a sparse matrix has only a value",
            ),
            (self.wide, "fields after the third are ignored; a label with spaces needs quotes"),
            (self.joined, "this is read as one label, as the other lines use another separator"),
            (self.stray, "a bracket, a colon or a bar here was read as part of a label"),
        ];
        let warning =
            |(place, doubt)| Some(format!("line {}: {doubt}", self.document.line(place?)));
        Ok(doubts.into_iter().filter_map(warning).collect())
    }
}

/// Whether a field without quotes has a bracket with no partner, or a colon or a bar at its end.
/// Those inside a label are common, as in `GO:0008150` and `sp|P04637|P53`.
pub(crate) fn is_stray(label: &str) -> bool {
    if label.starts_with('"') || label.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    let is_unbalanced = |[opener, closer]: [char; 2]| {
        label.matches(opener).count() != label.matches(closer).count()
    };
    let has_loose = |mark: char| {
        // An IPv6 address may start or end with two colons.
        (label.starts_with(mark) || label.ends_with(mark)) && !label.contains("::")
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_unbalanced)
        || has_loose(':')
        || has_loose('|')
}
