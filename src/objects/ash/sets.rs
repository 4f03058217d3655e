//! Disjoint sets of numbers.

#[derive(Clone)]
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The number that stands for the set of `member`.
    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Moves the set of `other` into that of `member`.
    #[inline]
    pub fn join(&mut self, member: usize, other: usize) {
        let (kept, moved) = (self.find(member), self.find(other));
        self.0[moved] = kept as u32;
    }

    /// Each member's set, numbered from 0 in order of their first members, and how many there are.
    pub fn numbered(&mut self) -> (Vec<u32>, usize) {
        let mut numbers = vec![u32::MAX; self.0.len()];
        let mut count = 0;
        for member in 0..numbers.len() {
            let leader = self.find(member);
            if numbers[leader] == u32::MAX {
                numbers[leader] = count;
                count += 1;
            }
            numbers[member] = numbers[leader];
        }
        (numbers, count as usize)
    }

    /// The items of each set, where item `i` is member `i`, keeping their order.
    pub fn sort_out<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let (numbers, count) = self.numbered();
        let mut sets: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(count).collect();
        for (item, number) in items.into_iter().zip(numbers) {
            sets[number as usize].push(item);
        }
        sets
    }
}
