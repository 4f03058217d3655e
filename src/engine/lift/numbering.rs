//! Serial numbers for values.

use hashbrown::HashMap;
use std::borrow::Borrow;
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

    /// The value is copied only if it is new.
    #[inline]
    pub fn number<Q: Eq + Hash + ToOwned + ?Sized>(&mut self, value: &Q) -> u32
    where
        T: Borrow<Q> + From<Q::Owned>,
    {
        self.numbers.get(value).copied().unwrap_or_else(|| {
            let (number, value) = (self.values.len() as u32, T::from(value.to_owned()));
            self.values.push(value.clone());
            self.numbers.insert(value, number);
            number
        })
    }

    /// Its memory, without any that the values own.
    pub fn bytes(&self) -> usize {
        self.values.capacity() * size_of::<T>() + self.numbers.allocation_size()
    }
}
