//! Labels, numbered as they first appear.

use super::links::{Links, Repeats};
use super::reading::Reading;
use crate::graph::labels::{Labels, plain_number};
use crate::graph::numbering::Numbering;
use crate::label::near_twins;
use crate::machine::heartbeat::pulsing;
use crate::machine::sort;
use crate::number::{excerpt, parse_decimal};
use crate::read::text::document::Document;
use crate::read::text::heading;
use crate::read::text::spellings::{ROUNDED, looks_rounded};
use crate::{InputFormat, Result};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

const UNSEEN: u32 = u32::MAX;

/// The table of numbers has an entry for so many bytes of input, so it is never larger than the input.
const BYTES_PER_TABLE_ENTRY: usize = 8;

/// A label with a longer exponent, such as `1e999999`, is not treated as a number. It would be slow
/// to spell out.
const LONGEST_EXPONENT: usize = "+00".len();

pub(crate) struct VertexNames<'a> {
    /// The vertex of each number under `table_limit`, which saves hashing in most large files.
    table: Vec<u32>,
    table_limit: u64,
    numbers: FxHashMap<u64, u32>,
    /// The other labels, and the vertex of each.
    words: Numbering<Cow<'a, str>>,
    word_vertices: Vec<u32>,
    count: u32,
    /// Whether a comment has listed the labels, which then keep their order and their spelling.
    pub(crate) are_declared: bool,
}

/// The vertices in their final order.
pub(crate) struct Sorted {
    pub(crate) count: usize,
    pub(crate) labels: Labels,
    /// Each vertex's new number, by its old one.
    pub(crate) new_numbers: Vec<u32>,
    /// What is suspect in the spelling of the labels.
    doubt: Option<String>,
}

impl<'a> VertexNames<'a> {
    /// For an input of this many bytes.
    pub(crate) fn new(bytes: usize) -> Self {
        Self {
            table: Vec::new(),
            table_limit: (bytes / BYTES_PER_TABLE_ENTRY) as u64,
            numbers: FxHashMap::default(),
            words: Numbering::new(),
            word_vertices: Vec::new(),
            count: 0,
            are_declared: false,
        }
    }

    /// The same, starting with the labels that a comment above the data lists.
    pub(crate) fn declared_in(document: Document) -> Self {
        let mut names = Self::new(document.body.len());
        for label in heading::vertices(document).into_iter().flatten() {
            names.vertex(label.into());
            names.are_declared = true;
        }
        names
    }

    pub(crate) fn len(&self) -> usize {
        self.count as usize
    }

    #[inline]
    pub(crate) fn vertex(&mut self, label: Cow<'a, str>) -> usize {
        let slot = match plain_number(&label) {
            Some(number) if number < self.table_limit => {
                if number as usize >= self.table.len() {
                    self.table.resize(number as usize + 1, UNSEEN);
                }
                &mut self.table[number as usize]
            }
            Some(number) => self.numbers.entry(number).or_insert(UNSEEN),
            None => {
                let word = self.words.number(label);
                self.word_vertices.resize(self.words.len(), UNSEEN);
                &mut self.word_vertices[word]
            }
        };
        if *slot == UNSEEN {
            *slot = self.count;
            self.count += 1;
        }
        *slot as usize
    }

    /// The vertex with this label, if it is a number that has been seen.
    pub(crate) fn numbered_as(&self, label: &str) -> Option<usize> {
        let number = plain_number(label)?;
        let vertex = self.numbers.get(&number).or(self.table.get(usize::try_from(number).ok()?))?;
        (*vertex != UNSEEN).then_some(*vertex as usize)
    }

    fn numbered(&self) -> impl Iterator<Item = (u64, u32)> {
        let listed = (0..).zip(self.table.iter().copied()).filter(|pair| pair.1 != UNSEEN);
        listed.chain(self.numbers.iter().map(|(&number, &vertex)| (number, vertex)))
    }

    /// The labels in the order of their first appearance.
    pub(crate) fn in_order(self) -> Vec<String> {
        let mut names = vec![String::new(); self.len()];
        pulsing(self.numbered())
            .for_each(|(number, vertex)| names[vertex as usize] = number.to_string());
        let words = pulsing(self.words.into_items()).zip(self.word_vertices);
        words.for_each(|(word, vertex)| names[vertex as usize] = word.into());
        names
    }

    /// The graph of these vertices, in their [sorted](Self::sorted) order, and these links.
    ///
    /// Labels that look misspelt are refused, in a `format` that does not declare them.
    pub(crate) fn finish(
        self,
        mut links: Links,
        repeats: Repeats,
        format: Option<InputFormat>,
        description: &str,
    ) -> Result<Reading> {
        let Sorted { count, labels, new_numbers, doubt } = self.sorted();
        let doubt =
            format.map_or(Ok(None), |format| links.document.unless_stated(doubt, format))?;
        links.renumber(&new_numbers, &new_numbers);
        Ok(links.finish((count, labels), repeats, description)?.warning(doubt))
    }

    /// The labels in order of value if all are integers, and else as they first appeared.
    pub(crate) fn sorted(self) -> Sorted {
        let (count, mut new_numbers) = (self.len(), Vec::from_iter(0..self.count));
        if self.are_declared {
            return Sorted {
                count,
                labels: Labels::Names(self.in_order()),
                new_numbers,
                doubt: None,
            };
        }
        if self.word_vertices.is_empty() {
            let mut pairs: Vec<_> = self.numbered().collect();
            sort::unstable(&mut pairs);
            (0..).zip(&pairs).for_each(|(new, &(_, old))| new_numbers[old as usize] = new);
            let labels = Labels::Numbers(pairs.into_iter().map(|pair| pair.0).collect());
            return Sorted { count, labels, new_numbers, doubt: None };
        }
        let names = self.in_order();
        let rounded = pulsing(&names).find(|name| looks_rounded(name));
        let doubt = rounded.map(|name| format!("the label {} {ROUNDED}", excerpt(name)));
        let keyed = (0..).zip(pulsing(&names)).map(|(old, name)| Some((integer(name)?, old)));
        let Some(mut keyed) = keyed.collect::<Option<Vec<(_, usize)>>>() else {
            let doubt = doubt.or_else(|| near_twins(&names));
            return Sorted { count, labels: Labels::Names(names), new_numbers, doubt };
        };
        sort::unstable(&mut keyed);
        let mut labels = Vec::new();
        for same in pulsing(keyed.chunk_by(|a, b| a.0 == b.0)) {
            same.iter().for_each(|&(_, old)| new_numbers[old] = labels.len() as u32);
            labels.push(same[0].0.1.clone());
        }
        Sorted { count: labels.len(), labels: Labels::Names(labels), new_numbers, doubt }
    }
}

/// Labels that are all integers, in their usual spelling. Others stay as they are.
pub(crate) fn respelt(labels: Vec<String>) -> Vec<String> {
    let usual: Option<_> = labels.iter().map(|label| Some(integer(label)?.1)).collect();
    usual.unwrap_or(labels)
}

/// A label's value and its usual spelling: `7.0` is the vertex `7`, but `007` is its own.
fn integer(label: &str) -> Option<(BigInt, String)> {
    let exponent = label.split_once(['e', 'E']).map_or("", |parts| parts.1);
    // Programs write numbers with a point or a signed exponent, so `1E3` is a code.
    let is_code = !exponent.is_empty() && !label.contains(['.', '+']);
    let value = (exponent.len() <= LONGEST_EXPONENT && !is_code)
        .then(|| parse_decimal(label).ok())???;
    let respelt = label.contains(['.', 'e', 'E', '\u{2212}']);
    let spelling = if respelt { value.to_string() } else { label.to_owned() };
    Some((value, spelling))
}
