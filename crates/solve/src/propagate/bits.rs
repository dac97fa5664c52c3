//! Sets of small numbers, in `W` words.

#[derive(Clone, Copy, Debug)]
pub struct Bits<const W: usize>([u64; W]);

/// The derived comparison calls `memcmp`, which costs more than these few words.
impl<const W: usize> PartialEq for Bits<W> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }
}

impl<const W: usize> Bits<W> {
    pub const EMPTY: Self = Bits([0; W]);

    pub fn single(bit: usize) -> Self {
        let mut bits = Self::EMPTY;
        bits.flip(bit);
        bits
    }

    pub fn range(bits: std::ops::Range<usize>) -> Self {
        let below = |end: usize, word: usize| u64::MAX.checked_shr(64 - end.saturating_sub(64 * word).min(64) as u32);
        Bits(std::array::from_fn(|word| below(bits.end, word).unwrap_or(0) & !below(bits.start, word).unwrap_or(0)))
    }

    pub fn flip(&mut self, bit: usize) {
        self.0[bit / 64 % W] ^= 1 << (bit % 64);
    }

    #[inline]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 64 % W] >> (bit % 64) & 1 == 1
    }

    #[inline]
    pub fn word(&mut self, index: usize) -> &mut u64 {
        &mut self.0[index % W]
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// For a set that is not empty.
    pub fn is_single(self) -> bool {
        if W == 1 { self.0[0] & self.0[0].wrapping_sub(1) == 0 } else { self.first() == self.last() }
    }

    /// For a set that is not empty.
    pub fn first(self) -> usize {
        let word = (0..W - 1).find(|&word| self.0[word] != 0).unwrap_or(W - 1);
        64 * word + self.0[word].trailing_zeros() as usize
    }

    /// For a set that is not empty.
    pub fn last(self) -> usize {
        let word = (1..W).rfind(|&word| self.0[word] != 0).unwrap_or(0);
        64 * word + (self.0[word] | 1).ilog2() as usize
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }

    pub fn filter(self, keep: impl Fn(usize) -> bool) -> Self {
        self.iter().filter(|&bit| keep(bit)).collect()
    }
}

impl<const W: usize> std::ops::BitAnd for Bits<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Bits(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> std::ops::Not for Bits<W> {
    type Output = Self;

    fn not(self) -> Self {
        Bits(self.0.map(|word| !word))
    }
}

/// The numbers must all differ.
impl<const W: usize> FromIterator<usize> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut bits = Self::EMPTY;
        for bit in numbers {
            bits.flip(bit);
        }
        bits
    }
}
