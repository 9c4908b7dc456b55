//! Where a matrix may have entries other than zero, as rows of bits.

const WORD_BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug)]
pub(super) struct Support {
    words_in_a_row: usize,
    words: Vec<u64>,
}

impl Support {
    pub(super) fn new(
        (height, width): (usize, usize),
        places: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let words_in_a_row = width.div_ceil(WORD_BITS).max(1);
        let mut words = vec![0; height * words_in_a_row];
        for (row, column) in places {
            words[row * words_in_a_row + column / WORD_BITS] |= 1 << (column % WORD_BITS);
        }
        Self { words_in_a_row, words }
    }

    pub(super) fn contains(&self, row: usize, column: usize) -> bool {
        self.words[row * self.words_in_a_row + column / WORD_BITS] >> (column % WORD_BITS) & 1 == 1
    }

    /// A product is zero wherever each of its terms has a factor that is zero.
    pub(super) fn times(&self, other: &Self) -> Self {
        let (height, words_in_a_row) =
            (self.words.len() / self.words_in_a_row, other.words_in_a_row);
        let mut words = vec![0; height * words_in_a_row];
        for (row, target) in words.chunks_exact_mut(words_in_a_row).enumerate() {
            for (middle, source) in other.words.chunks_exact(words_in_a_row).enumerate() {
                if self.contains(row, middle) {
                    target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
                }
            }
        }
        Self { words_in_a_row, words }
    }
}
