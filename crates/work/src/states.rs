//! States packed into words, and numbered in the order in which they are met.

use crate::stop::{Result, Stop};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Some bits of one word of a state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u64,
}

impl Field {
    #[inline]
    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    #[inline]
    pub fn set(self, state: &mut [u64], value: u64) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | value << self.shift;
    }
}

/// Hands out fields that don't overlap.
#[derive(Clone, Default)]
pub struct Packing {
    used: Vec<u64>,
    /// The words before this one have too few bits left to be worth a look.
    first_open: usize,
}

impl Packing {
    /// From 1 to 64 bits, in the first place that has room.
    pub fn allocate(&mut self, bits: u32) -> Field {
        const WORDS_TRIED: usize = 128;
        let mask = u64::MAX >> (64 - bits);
        let room = |word: usize| Some((word, (0..=64 - bits).find(|shift| self.used[word] >> shift & mask == 0)?));
        let found =
            (self.first_open..self.used.len()).filter(|&word| self.used[word].count_zeros() >= bits).find_map(room);
        let (word, shift) = found.unwrap_or((self.used.len(), 0));
        self.used.resize(self.used.len().max(word + 1), 0);
        self.used[word] |= mask << shift;
        self.first_open = self.used.len().saturating_sub(WORDS_TRIED);
        Field { word, shift, mask }
    }

    /// The field must be zero in every state from here on.
    pub fn free(&mut self, field: Field) {
        self.used[field.word] &= !(field.mask << field.shift);
    }

    /// The length of a state that has room for every field so far.
    pub fn words(&self) -> usize {
        self.used.len().max(1)
    }
}

pub struct Interner {
    words: usize,
    states: Vec<u64>,
    numbers: HashTable<u32>,
}

#[inline]
fn hash(state: &[u64]) -> u64 {
    if let [word] = state { FxBuildHasher.hash_one(word) } else { FxBuildHasher.hash_one(state) }
}

impl Interner {
    /// For states of so many words, at least one.
    pub fn new(words: usize, capacity: usize) -> Interner {
        Interner { words, states: Vec::new(), numbers: HashTable::with_capacity(capacity) }
    }

    pub fn size(&self) -> usize {
        self.numbers.len()
    }

    pub fn bytes(&self) -> usize {
        8 * self.states.len() + 16 * self.size()
    }

    #[inline]
    pub fn state(&self, number: u32) -> &[u64] {
        &self.states[number as usize * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.numbers.find(hash(state), |&number| self.state(number).iter().eq(state)).copied()
    }

    /// The number of a state, which is the next one if the state is new.
    #[inline]
    pub fn intern(&mut self, state: &[u64]) -> u32 {
        let words = self.words;
        let fresh = self.size() as u32;
        let stored = |&number: &u32| &self.states[number as usize * words..][..words];
        let entry =
            self.numbers.entry(hash(state), |number| stored(number).iter().eq(state), |number| hash(stored(number)));
        let number = *entry.or_insert(fresh).get();
        if number == fresh {
            self.states.extend(state);
        }
        number
    }

    /// Makes room for so many more states, or stops cleanly where the machine has none.
    pub fn reserve(&mut self, states: usize) -> Result<()> {
        self.states.try_reserve(states * self.words).map_err(|_| Stop::NO_MEMORY)
    }

    /// All states, one after the other.
    pub fn into_states(self) -> Vec<u64> {
        self.states
    }
}
