//! Following patterns with wildcards by the shift-and method of Baeza-Yates and Gonnet (1992).
//!
//! Read row after row, a pattern in an array is a word with wildcards between its rows, which may
//! start only in the columns where it fits. Each of that word's places has a bit, which is set
//! while the latest letters match the word up to there.

use super::alphabet::LetterClass;
use super::pattern::Pattern;
use crate::graph::strip::Bits;
use crate::machine::cost::BYTE_BITS;
use crate::progress::Progress;
use crate::{Context, Error, Result};
use std::ops::{Range, RangeInclusive};

/// The patterns to follow.
pub(super) struct Patterns {
    /// They are sorted.
    pub(super) avoid: Vec<Pattern>,
    /// One pattern of each group must occur.
    pub(super) contain: Vec<Vec<Pattern>>,
    pub(super) counted: Vec<Pattern>,
    /// Whether a match may run on from the last row to the first.
    pub(super) wraps_length: bool,
}

/// The bits of one pattern.
struct Track {
    bits: RangeInclusive<usize>,
    /// The pattern can start in the columns before this one.
    start_columns: usize,
}

pub(super) struct ShiftAnd {
    size: usize,
    /// The tracks of the forbidden patterns, then of the required ones, and then of the counted ones.
    tracks: Vec<Track>,
    /// The places of each group of required patterns among the tracks.
    groups: Vec<Range<usize>>,
    first_counted: usize,
    wraps_length: bool,
    /// The last bit of each forbidden pattern.
    forbidden: Bits,
    /// For each class of letters, the places that it may fill.
    allowed: Vec<Bits>,
    /// The mirror image of each bit between two rows, if the conditions look the same in a mirror.
    images: Option<Vec<usize>>,
}

impl ShiftAnd {
    /// A word has no `width`.
    pub(super) fn new(
        patterns: &Patterns,
        width: Option<usize>,
        classes: &[LetterClass],
        context: &Context,
    ) -> Result<Self> {
        let Patterns { avoid, counted, wraps_length, .. } = patterns;
        let contain = &patterns.contain.concat();
        let (mut tracks, mut size) = (Vec::new(), 0);
        // A pattern that is too wide never starts, but must still have room for its own cells.
        let pitch = |pattern: &Pattern| width.unwrap_or(0).max(pattern.width);
        for pattern in avoid.iter().chain(contain).chain(counted) {
            let length = (pattern.height() - 1) * pitch(pattern) + pattern.width;
            let start_columns = width.map_or(1, |width| (width + 1).saturating_sub(pattern.width));
            tracks.push(Track { bits: size..=size + length - 1, start_columns });
            size += length;
        }
        let bytes_per_bit = classes.len() as f64 / BYTE_BITS + size_of::<usize>() as f64;
        if !context.fits_memory(size as f64 * bytes_per_bit) {
            return Err(Error::limit("the patterns are too many or too large to hold in memory"));
        }
        let places = |class: &LetterClass| {
            let mut allowed = Bits::new(size);
            for (pattern, track) in avoid.iter().chain(contain).chain(counted).zip(&tracks) {
                for (place, bit) in track.bits.clone().enumerate() {
                    let (row, column) = (place / pitch(pattern), place % pitch(pattern));
                    let is_inside = column < pattern.width;
                    if !is_inside || pattern.cells[row * pattern.width + column].takes(class.letter)
                    {
                        allowed.insert(bit);
                    }
                }
            }
            Progress::of(context, "reading patterns").report(0.0).map(|()| allowed)
        };
        let allowed = classes.iter().map(places).collect::<Result<_, _>>()?;
        let mut forbidden = Bits::new(size);
        tracks[..avoid.len()].iter().for_each(|track| forbidden.insert(*track.bits.end()));
        let is_plain =
            counted.is_empty() && contain.len() == patterns.contain.len() && contain.is_sorted();
        let images = width.filter(|_| is_plain).and_then(|width| {
            let (of_avoid, of_contain) = tracks.split_at(avoid.len());
            Some([images(avoid, of_avoid, width)?, images(contain, of_contain, width)?].concat())
        });
        let mut first_counted = avoid.len();
        let places = |group: &Vec<Pattern>| {
            first_counted += group.len();
            first_counted - group.len()..first_counted
        };
        let groups = patterns.contain.iter().map(places).collect();
        Ok(Self {
            size,
            tracks,
            groups,
            first_counted,
            wraps_length: *wraps_length,
            forbidden,
            allowed,
            images,
        })
    }

    pub(super) fn start(&self) -> Bits {
        Bits::new(self.size)
    }

    /// The places that would be matched if the letter in this column suited them all.
    pub(super) fn advanced(&self, matched: &Bits, column: usize) -> Bits {
        let mut hoped = matched.clone().shifted_up();
        for track in &self.tracks {
            if column < track.start_columns {
                hoped.insert(*track.bits.start());
            } else {
                hoped.remove(*track.bits.start());
            }
        }
        hoped
    }

    /// The state after a letter of this class and the counted patterns that end there, unless it
    /// completes a forbidden pattern.
    pub(super) fn read(&self, before: &Bits, hoped: &Bits, class: usize) -> Option<(Bits, u32)> {
        let mut matched = hoped.intersection(&self.allowed[class]);
        if matched.intersects(&self.forbidden) {
            return None;
        }
        for group in self.required() {
            let is_found = |track: &Track| {
                before.contains(*track.bits.end()) || matched.contains(*track.bits.end())
            };
            if group.iter().any(is_found) {
                for track in group {
                    // That it is found is all there is to remember, unless a seam must fit.
                    if !self.wraps_length {
                        track.bits.clone().for_each(|bit| matched.remove(bit));
                    }
                    matched.insert(*track.bits.end());
                }
            }
        }
        let mut occurrences = 0;
        for track in &self.tracks[self.first_counted..] {
            occurrences += u32::from(matched.contains(*track.bits.end()));
            matched.remove(*track.bits.end());
        }
        Some((matched, occurrences))
    }

    pub(super) fn has_found_all(&self, matched: &Bits) -> bool {
        self.required().flatten().all(|track| matched.contains(*track.bits.end()))
    }

    /// The same partial matches, with no required pattern found.
    pub(super) fn with_none_found(&self, matched: &Bits) -> Bits {
        let mut partial = matched.clone();
        self.required().flatten().for_each(|track| partial.remove(*track.bits.end()));
        partial
    }

    pub(super) fn mirrored(&self, matched: &Bits) -> Option<Bits> {
        self.images.as_ref().map(|images| matched.mapped(|bit| images[bit]))
    }

    fn required(&self) -> impl Iterator<Item = &[Track]> {
        self.groups.iter().map(|group| &self.tracks[group.clone()])
    }
}

/// The mirror image of each bit of `tracks`, if each of the sorted `patterns` has one among them.
///
/// Between two rows, a match that began in column c has gone r·width - c places, for some r.
/// Its image began as far from the other side. No other bit is set there but the last.
fn images(patterns: &[Pattern], tracks: &[Track], width: usize) -> Option<Vec<usize>> {
    let mut images = Vec::new();
    for (pattern, track) in patterns.iter().zip(tracks) {
        let twin = &tracks[patterns.binary_search(&pattern.mirrored()).ok()?];
        let mut places: Vec<usize> = twin.bits.clone().collect();
        for row in 1..pattern.height() {
            let end = row * width;
            places[end - track.start_columns..end].reverse();
        }
        images.extend(places);
    }
    Some(images)
}
