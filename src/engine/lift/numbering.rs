//! Serial numbers for values.

use hashbrown::HashMap;
use std::hash::Hash;

/// Numbers values in the order that they are first seen. A value is also found by its number.
pub(super) struct Numbering<T> {
    pub values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn starting_with(zero: T) -> Self {
        Self { values: vec![zero.clone()], numbers: [(zero, 0)].into() }
    }

    #[inline]
    pub fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }

    /// Its memory, without any that the values own.
    pub fn bytes(&self) -> usize {
        self.values.capacity() * size_of::<T>() + self.numbers.allocation_size()
    }
}
