//! Almost any text can be read as an edge list. This refuses one with no header that shows signs of
//! being meant as something else.

use crate::label::is_stray;
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::read::formats::edge_list::LONGEST_TITLE;
use crate::read::formats::links::EDGE_FIELDS;
use crate::read::text::document::Document;
use crate::read::text::fields::{Records, TextField};
use crate::{InputFormat, Result};

#[derive(Default)]
pub(crate) struct Doubts<'a> {
    /// Whether nothing but the text itself says that it is an edge list.
    is_guess: bool,
    /// Whether blanks separate the fields, so that a label with a space would be cut in two.
    is_spaced: bool,
    /// The first line, and the last vertex that it names.
    first: Option<(&'a str, usize)>,
    /// Whether a later line names one of those vertices again. The words of a title would not recur.
    first_recurs: bool,
    /// Whether a later line is the first again.
    first_repeats: bool,
    /// How many lines have one field, two, and more.
    lines: [usize; EDGE_FIELDS],
    /// How many vertices have been seen.
    vertices: usize,
    /// How many fields the first edge has.
    width: Option<usize>,
    /// The first line with more than a weight after its ends.
    wide: Option<&'a str>,
}

impl<'a> Doubts<'a> {
    pub(crate) fn new(document: Document<'a>, is_guess: bool) -> Self {
        Self { is_guess, is_spaced: Records::of(document).separator.is_none(), ..Self::default() }
    }

    /// Takes note of one line and the vertices that it names, and refuses it if it is no plain edge.
    #[inline]
    pub(crate) fn note(
        &mut self,
        document: Document,
        place: &'a str,
        fields: &[TextField<'a>],
        (from, to): (usize, usize),
    ) -> Result<()> {
        match self.first {
            None => self.first = Some((place, from.max(to))),
            Some((_, last)) => {
                self.first_recurs |= from.min(to) <= last;
                self.first_repeats |= (from, to) == (0, last);
            }
        }
        self.lines[fields.len().min(EDGE_FIELDS) - 1] += 1;
        if from.max(to) >= self.vertices {
            self.vertices = from.max(to) + 1;
            self.check_labels(document, fields)?;
        }
        let fault = match fields {
            [label] if is_joined(document, label.0) => {
                "this line has another separator than the others; if it is one label, put it in double quotes"
            }
            [_] => return Ok(()),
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
        Err(document.error(place, fault))
    }

    fn check_labels(&self, document: Document, fields: &[TextField]) -> Result<()> {
        let is_arrow = matches!(fields.get(1), Some(TextField("->" | "--" | "<-" | "<->")));
        // CSV's rules cut a pair in brackets in two.
        let may_be_cut = document.format == Some(InputFormat::Csv) && fields.len() > EDGE_FIELDS;
        if is_arrow || !(self.is_guess || may_be_cut) {
            return Ok(());
        }
        if let Some(label) = fields.iter().take(2).find(|label| is_stray(label.0)) {
            return Err(document.error(
                label.0,
                format_args!(
                    "{:?} does not look like a label in an edge list: name the format with \
                 `Source::input_format`, or pass `InputFormat::Edges` if it is one",
                    excerpt(label.0)
                ),
            ));
        }
        match fields.get(2) {
            Some(third) if self.is_spaced && third.0.starts_with(char::is_alphabetic) && !third.is_number() => Err(document.error(third.0, format_args!(
                "{:?} is not a weight: put a label with spaces in double quotes, or pass \
                 `InputFormat::Adjlist` for lists of neighbours, or `InputFormat::Edges` to ignore it", excerpt(third.0)))),
            _ => Ok(()),
        }
    }

    /// Refuses a text that has another likely reading, and warns of fields that are left over.
    pub(crate) fn finish(self, document: Document, may_have_title: bool) -> Result<Option<String>> {
        let [lone, pairs, longer] = self.lines;
        let Some((first, _)) = self.first else { return Ok(None) };
        let is_worded = first.trim_start_matches(['"', ' ', '#']).starts_with(char::is_alphabetic);
        let is_numbering =
            matches!(first.lines().next(), Some("0,1" | "0,1,2" | "0\t1" | "0\t1\t2" | "0;1"));
        let is_unlike = (is_worded || is_numbering) && !self.first_recurs;
        let is_ragged =
            longer > 0 && pairs + lone > 0 && !is_worded && !document.conventions.weighs();
        let fault = if self.is_guess && lone > LONGEST_TITLE.min(pairs + longer) + pairs + longer {
            "the format is not known, and as an edge list it has few or no edges: put two labels on each \
             line with a space or a comma between them, or pass `InputFormat::Edges` if these are lone vertices"
        } else if self.is_guess
            && is_ragged
            && self.vertices >= lone + pairs + longer
            && !document.body.contains('{')
        {
            "the lines could be edges, or each a vertex and its neighbours: pass `InputFormat::Edges` or `InputFormat::Adjlist`"
        } else if may_have_title
            && lone + pairs + longer > 2
            && (is_unlike || (is_numbering && self.first_repeats))
        {
            return Err(document.skip_or_keep(first, "a header or an edge"));
        } else {
            return Ok(self.wide.map(|place| {
                format!("line {}: fields after the third are ignored", document.line(place))
            }));
        };
        Err(document.error(first, fault))
    }
}

/// Whether a lone label is rather an edge with another separator. CSV may have any label alone.
fn is_joined(document: Document, label: &str) -> bool {
    let mut parts = label.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
    let has_parts = !label.starts_with(['"', '(', '[']) && parts.clone().count() > 1;
    has_parts && (document.format != Some(InputFormat::Csv) || parts.all(is_number))
}

/// Refuses lines of words above lines that are all numbers, since a title looks just like an edge.
pub(crate) fn refuse_title(document: Document) -> Result<()> {
    let (mut records, mut fields) = (Records::of(document), Vec::new());
    let (mut first, mut last, mut worded, mut numbered) = (None, "", 0, 0);
    let mut only_words = false;
    while let Some(place) = records.next_filled(&mut fields)? {
        let ends = &fields[..fields.len().min(2)];
        if ends.iter().all(|field| field.is_number()) {
            numbered += 1;
        } else {
            (first, last, worded) = (first.or(Some(place)), place, worded + 1);
            only_words |= !ends.iter().any(|field| field.is_number());
        }
        if worded == 0
            || worded > LONGEST_TITLE
            || (numbered > 0 && last.as_ptr() == place.as_ptr())
        {
            return Ok(());
        }
    }
    let Some(first) = first.filter(|_| numbered > 0 && (worded == 1 || only_words)) else {
        return Ok(());
    };
    let (text, lines) = (excerpt(first.lines().next().unwrap_or("")), document.line(last));
    Err(document.error(
        first,
        format_args!(
            "{text:?} is not numbers, as the lines below are: if it is a title, pass \
         `Source::skip_lines({lines})`, and if it is an edge, `Source::skip_lines(0)`"
        ),
    ))
}
