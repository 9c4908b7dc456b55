//! What arithmetic on wide residues costs, and so where it is done in SIMD lanes.
//!
//! Unless it says otherwise, each constant here is a time in products of two words.

use super::arithmetic::transform_seconds;
use super::{LIMB_BITS, WideResidues, wide_lanes};
use crate::machine::cost::WORD_BITS;
use crate::machine::rates::rates;
use crate::machine::simd;

/// A lone sum is quicker in SIMD lanes once the lanes times the words reach this.
const LONE_SUMS_IN_LANES_FROM: usize = 64;

/// Rows of a matrix are combined in lanes from this many words.
const STRIPS_IN_LANES_FROM_WORDS: usize = 3;

/// In the time of one plain product of words, the lanes of a lone sum do this many.
const LONE_SUM_SPEEDUP: f64 = 4.0;

/// Whether this processor's lanes serve residues of so many words.
fn has_lanes(words: usize) -> bool {
    simd::widest_lanes() >= simd::MAX_LANES && words <= wide_lanes::MOST_WORDS
}

/// Whether they pay even for one sum, which has no others to share a factor with.
pub(super) fn is_lone_sum_in_lanes(words: usize) -> bool {
    has_lanes(words) && simd::widest_lanes() * words >= LONE_SUMS_IN_LANES_FROM
}

/// Whether residues of so many words are multiplied by transforms.
pub(super) fn is_vast(words: usize) -> bool {
    const FROM_WORDS: usize = 160;
    words >= FROM_WORDS && !is_lone_sum_in_lanes(words)
}

/// What a product of such residues takes, in so many transforms.
fn vast_seconds(words: f64, transforms: f64) -> f64 {
    transform_seconds(2.0 * words * WORD_BITS / LIMB_BITS, transforms, 1.0)
}

impl WideResidues {
    pub(super) fn has_lanes(&self) -> bool {
        has_lanes(self.divisor().len())
    }

    pub(super) fn has_strips_in_lanes(&self) -> bool {
        self.has_lanes() && self.width() >= STRIPS_IN_LANES_FROM_WORDS
    }

    /// What one product within a sum takes, for factors of so many words.
    pub(crate) fn product_seconds(short: f64, long: f64) -> f64 {
        const PLAIN_SETUP: f64 = 3.0;
        const CUTTING_PER_WORD: f64 = 3.0;
        /// A register slides about this far past the ends of the long factor.
        const OVERHANG_WORDS: f64 = 6.0;
        if is_vast(short as usize) {
            return vast_seconds(long, 2.5);
        }
        let products = if is_lone_sum_in_lanes(long as usize) {
            CUTTING_PER_WORD * (short + long) + short * (long + OVERHANG_WORDS) / LONE_SUM_SPEEDUP
        } else {
            PLAIN_SETUP + short * long
        };
        products * rates().word_product
    }

    /// What reducing a sum takes, for residues of so many words.
    pub(crate) fn reduction_seconds(words: f64) -> f64 {
        /// Estimating one word of the quotient.
        const QUOTIENT_WORD: f64 = 6.0;
        /// Carrying, joining and dividing a folded sum, for each of its words.
        const FINISHING_PER_WORD: f64 = 14.0;
        if is_vast(words as usize) {
            return vast_seconds(words, 8.0);
        }
        let each_word = if is_lone_sum_in_lanes(words as usize) {
            FINISHING_PER_WORD + words / LONE_SUM_SPEEDUP
        } else {
            QUOTIENT_WORD + words
        };
        rates().allocation + each_word * words * rates().word_product
    }

    /// What one product within [`Self::combine_rows`] takes.
    pub(crate) fn strip_product_seconds(&self) -> f64 {
        /// Fetching one residue into its lane, apart from copying its words.
        const GATHERING: f64 = 3.0;
        let words = self.width() as f64;
        if self.has_strips_in_lanes() {
            shared_product_seconds(words) + (GATHERING + words) * rates().word_product
        } else {
            Self::product_seconds(words, words)
        }
    }
}

/// What one product takes in lanes that share a factor. It is infinite if there are no lanes.
fn shared_product_seconds(words: f64) -> f64 {
    const PAIR_OF_WORDS: f64 = 0.33;
    let each_pair = if has_lanes(words as usize) { PAIR_OF_WORDS } else { f64::INFINITY };
    (1.0 + each_pair * words * words) * rates().word_product
}

/// What multiplying `pairs` of polynomials in lanes takes, with so many `products` of residues and
/// so many coefficients for `outputs`.
pub(super) fn lanes_seconds(words: f64, products: f64, outputs: f64, pairs: f64) -> f64 {
    /// Lanes slide past both ends of a polynomial, which wastes about so many products of residues
    /// for each output.
    const WASTED_PRODUCTS: f64 = 4.0;
    /// Sums that are reduced side by side each take this share of a lone reduction's time.
    const REDUCTION_SHARE: f64 = 0.5;
    const ALLOCATIONS_PER_PAIR: f64 = 8.0;
    let product = shared_product_seconds(words);
    let reduction = REDUCTION_SHARE * WideResidues::reduction_seconds(words);
    let finishing = WASTED_PRODUCTS * product + reduction;
    products * product + outputs * finishing + ALLOCATIONS_PER_PAIR * pairs * rates().allocation
}
