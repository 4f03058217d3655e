//! The memoised recursion that every edit of a tree shares.

use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Cache, Id, Store};
use std::hash::Hash;

/// How to make a square from a key, such as the squares that it is made from. A key that has no
/// shortcut must belong to a single level.
pub(super) trait Recipe {
    type Key: Copy + Eq + Hash;

    /// The square, if it is plain without looking inside.
    fn shortcut(&self, key: Self::Key, level: u32) -> Option<Id>;
    fn leaf(&self, store: &mut Store, key: Self::Key) -> Result<Id, Halt>;
    /// The keys of the four quadrants.
    fn quadrants(&self, store: &Store, key: Self::Key, level: u32) -> [Self::Key; 4];
}

struct Frame<K> {
    key: K,
    parts: [K; 4],
    built: [Id; 4],
    count: usize,
}

/// The square of `level` that `recipe` makes from each key.
pub(super) fn rebuild<R: Recipe, const N: usize>(
    store: &mut Store,
    recipe: &R,
    keys: [R::Key; N],
    level: u32,
) -> Result<[Id; N], Halt> {
    rebuild_with(store, recipe, &mut Cache::new(&store.monitor), keys, level)
}

/// The same, with the squares that the recipe has made before in a `cache`.
pub(super) fn rebuild_with<R: Recipe, const N: usize>(
    store: &mut Store,
    recipe: &R,
    cache: &mut Cache<R::Key, Id>,
    keys: [R::Key; N],
    level: u32,
) -> Result<[Id; N], Halt> {
    cache.forget_if_stale();
    let mut lease = store.monitor.lease();
    let mut stack: Vec<Frame<R::Key>> = Vec::new();
    let mut squares = [Id::EMPTY; N];
    for (square, mut key) in squares.iter_mut().zip(keys) {
        *square = 'descend: loop {
            let level = level - stack.len() as u32;
            let mut id = match recipe.shortcut(key, level).or_else(|| cache.get(&key).copied()) {
                Some(id) => id,
                None if level == Leaf::LEVEL => recipe.leaf(store, key)?,
                None => {
                    let parts = recipe.quadrants(store, key, level);
                    lease.reserve(&mut stack, 1)?;
                    stack.push(Frame { key, parts, built: [Id::EMPTY; 4], count: 0 });
                    key = parts[0];
                    continue;
                }
            };
            while let Some(frame) = stack.last_mut() {
                frame.built[frame.count] = id;
                frame.count += 1;
                if frame.count < 4 {
                    key = frame.parts[frame.count];
                    continue 'descend;
                }
                id = store.node(frame.built)?;
                cache.insert(frame.key, id)?;
                stack.pop();
            }
            break id;
        };
    }
    Ok(squares)
}
