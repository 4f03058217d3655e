//! Memory for vectors that a thread uses again, as clearing it would cost as much as a short job does.

use super::Window;
use super::vector::Vector;
use std::cell::RefCell;
use std::marker::PhantomData;

thread_local! {
    static SPARE: RefCell<Vec<Vec<Window>>> = const { RefCell::new(Vec::new()) };
}

/// So many vectors, whose first values have no meaning.
pub(super) struct Room<V> {
    memory: Vec<Window>,
    count: usize,
    vectors: PhantomData<V>,
}

impl<V: Vector> Room<V> {
    /// It takes a vector as the proof that there may be more.
    #[inline(always)]
    pub fn new(_: V, count: usize) -> Self {
        let mut memory = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        memory.resize(memory.len().max((count * size_of::<V>()).div_ceil(size_of::<Window>())), Window::EMPTY);
        Self { memory, count, vectors: PhantomData }
    }

    #[inline(always)]
    pub fn vectors(&mut self) -> &mut [V] {
        // SAFETY: a vector is plain words, as a window is, so any bits are a value of both.
        let (_, vectors, _) = unsafe { self.memory.align_to_mut() };
        &mut vectors[..self.count]
    }
}

impl<V> Drop for Room<V> {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.memory)));
    }
}
