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
use std::ops::RangeInclusive;

/// The bits of one pattern.
struct Track {
    bits: RangeInclusive<usize>,
    /// The pattern can start in the columns before this one.
    start_columns: usize,
}

pub(super) struct ShiftAnd {
    size: usize,
    /// The tracks of the forbidden patterns, and after them those of the required ones.
    tracks: Vec<Track>,
    forbidden_count: usize,
    /// The last bit of each forbidden pattern.
    forbidden: Bits,
    /// For each class of letters, the places that it may fill.
    allowed: Vec<Bits>,
    /// The mirror image of each bit between two rows, if the conditions look the same in a mirror.
    images: Option<Vec<usize>>,
}

impl ShiftAnd {
    /// Both lists are sorted. A word has no `width`.
    pub(super) fn new(
        avoid: &[Pattern],
        contain: &[Pattern],
        width: Option<usize>,
        classes: &[LetterClass],
        context: &Context,
    ) -> Result<Self> {
        let (mut tracks, mut size) = (Vec::new(), 0);
        // A pattern that is too wide never starts, but must still have room for its own cells.
        let pitch = |pattern: &Pattern| width.unwrap_or(0).max(pattern.width);
        for pattern in avoid.iter().chain(contain) {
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
            for (pattern, track) in avoid.iter().chain(contain).zip(&tracks) {
                for (place, bit) in track.bits.clone().enumerate() {
                    let (row, column) = (place / pitch(pattern), place % pitch(pattern));
                    let is_inside = column < pattern.width;
                    let wanted = is_inside.then(|| pattern.cells[row * pattern.width + column]);
                    if wanted.flatten().is_none_or(|letter| letter == class.letter) {
                        allowed.insert(bit);
                    }
                }
            }
            Progress::of(context, "reading patterns").report(0.0).map(|()| allowed)
        };
        let allowed = classes.iter().map(places).collect::<Result<_, _>>()?;
        let mut forbidden = Bits::new(size);
        tracks[..avoid.len()].iter().for_each(|track| forbidden.insert(*track.bits.end()));
        let images = width.and_then(|width| {
            let (of_avoid, of_contain) = tracks.split_at(avoid.len());
            Some([images(avoid, of_avoid, width)?, images(contain, of_contain, width)?].concat())
        });
        Ok(Self { size, tracks, forbidden_count: avoid.len(), forbidden, allowed, images })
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

    /// The state after a letter of this class, unless it completes a forbidden pattern.
    pub(super) fn read(&self, before: &Bits, hoped: &Bits, class: usize) -> Option<Bits> {
        let mut matched = hoped.intersection(&self.allowed[class]);
        if matched.intersects(&self.forbidden) {
            return None;
        }
        // Once a required pattern is found, that is all there is to remember of it.
        for track in self.required() {
            let last = *track.bits.end();
            if before.contains(last) || matched.contains(last) {
                track.bits.clone().for_each(|bit| matched.remove(bit));
                matched.insert(last);
            }
        }
        Some(matched)
    }

    pub(super) fn has_found_all(&self, matched: &Bits) -> bool {
        self.required().iter().all(|track| matched.contains(*track.bits.end()))
    }

    pub(super) fn mirrored(&self, matched: &Bits) -> Option<Bits> {
        self.images.as_ref().map(|images| matched.mapped(|bit| images[bit]))
    }

    fn required(&self) -> &[Track] {
        &self.tracks[self.forbidden_count..]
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
