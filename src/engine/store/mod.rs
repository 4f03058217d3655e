//! Interned quadtree nodes and the results remembered for them.
//!
//! Equal squares have equal ids, so comparing two patterns compares two integers. An id stays
//! valid until the next collection, which moves records; only a [`Root`], or an id handed to
//! the collector, follows the move.

mod bucket;
mod cache;
mod collect;
mod index;
mod intern;
pub(crate) mod pool;
mod records;
mod region;
mod results;
mod sizing;
mod slices;
mod table;

pub(crate) use cache::Cache;
pub(crate) use collect::{Keep, Pins};
pub(crate) use intern::{GROUP, Interner, Lookups};
pub(crate) use records::{Id, Key, Memo, Quad, Results, Sliced};
pub(crate) use table::{Records, Table};

use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::{Block, Leaf, Motion, Simd};
use hashbrown::HashMap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

pub(crate) struct Store {
    pub nodes: Table<Quad>,
    pub leaves: Table<Leaf>,
    pub sliced: Table<Sliced>,
    pub blocks: Table<Block>,
    pub memos: Table<Memo>,
    pub motions: Table<Motion>,
    pub monitor: Monitor,
    /// The one root of each square that has any.
    roots: HashMap<Id, Weak<AtomicU32>>,
    /// [`Store::bytes`] after the last collection.
    survivors: usize,
}

/// Keeps a square alive, and follows it through collections. A square has only one, so roots compare
/// without reading their ids, which a collection on another thread may be changing.
#[derive(Clone, Debug)]
pub(crate) struct Root(Arc<AtomicU32>);

impl Root {
    pub fn id(&self) -> Id {
        Id(self.0.load(Relaxed))
    }
}

impl PartialEq for Root {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Store {
    pub fn new(monitor: Monitor) -> Self {
        Self {
            nodes: Table::new(&monitor),
            leaves: Table::new(&monitor),
            sliced: Table::new(&monitor),
            blocks: Table::new(&monitor),
            memos: Table::new(&monitor),
            motions: Table::new(&monitor),
            monitor,
            roots: HashMap::new(),
            survivors: 0,
        }
    }

    #[inline]
    pub fn children(&self, node: Id) -> Quad {
        self.nodes.get(node).key
    }

    /// The cells of a leaf that are not in state 0.
    #[inline]
    pub fn bitmap(&self, leaf: Id) -> &Leaf {
        self.slice(leaf, 0)
    }

    #[inline]
    pub fn bitmaps(&self, [nw, ne, sw, se]: Quad) -> [&Leaf; 4] {
        [self.bitmap(nw), self.bitmap(ne), self.bitmap(sw), self.bitmap(se)]
    }

    /// The quadrants of the square at the centre of four nodes.
    #[inline]
    pub fn inner(&self, [nw, ne, sw, se]: Quad) -> Quad {
        [self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]]
    }

    #[inline]
    pub fn node(&mut self, children: Quad) -> Result<Id, Halt> {
        self.nodes.intern(&children)
    }

    /// As [`Self::node`] for each, but waiting for memory a group at a time.
    pub fn nodes_of(&mut self, families: &[Quad]) -> Result<Vec<Id>, Halt> {
        let (mut ids, mut lookups) = (vec![Id::EMPTY; families.len()], Lookups::new(Simd::Portable));
        for (families, ids) in families.chunks(GROUP).zip(ids.chunks_mut(GROUP)) {
            self.nodes.reserve(families.len())?;
            self.exclusive().nodes().intern_all(families, ids, &mut lookups);
        }
        Ok(ids)
    }

    #[inline]
    pub fn leaf(&mut self, bitmap: &Leaf) -> Result<Id, Halt> {
        self.leaves.intern(bitmap)
    }

    pub fn root(&mut self, id: Id) -> Root {
        if let Some(root) = self.roots.get(&id).and_then(Weak::upgrade) {
            return Root(root);
        }
        if self.roots.len() == self.roots.capacity() {
            self.roots.retain(|_, root| root.strong_count() > 0);
            self.roots.reserve(self.roots.len());
        }
        let root = Arc::new(AtomicU32::new(id.0));
        self.roots.insert(id, Arc::downgrade(&root));
        Root(root)
    }

    /// What the records cost, with their share of the indexes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.nodes.len() * Table::<Quad>::COST
            + self.leaves.len() * Table::<Leaf>::COST
            + self.sliced.len() * Table::<Sliced>::COST
            + self.blocks.len() * Table::<Block>::COST
            + self.memos.len() * Table::<Memo>::COST
    }

    /// Lets this thread alone intern, without atomic exchanges.
    #[inline]
    pub fn exclusive(&mut self) -> Access<'_> {
        Access { store: self, shared: false, one_thread: PhantomData }
    }

    /// Lets this thread intern beside others.
    #[inline]
    pub fn shared(&self) -> Access<'_> {
        Access { store: self, shared: true, one_thread: PhantomData }
    }
}

/// One thread's right to intern into the room that was reserved.
pub(crate) struct Access<'a> {
    pub store: &'a Store,
    shared: bool,
    one_thread: PhantomData<*const ()>,
}

impl<'a> Access<'a> {
    #[inline]
    pub fn nodes(&self) -> Interner<'a, Quad> {
        Interner::new(&self.store.nodes, self.shared)
    }

    #[inline]
    pub fn leaves(&self) -> Interner<'a, Leaf> {
        Interner::new(&self.store.leaves, self.shared)
    }

    #[inline]
    pub fn sliced(&self) -> Interner<'a, Sliced> {
        Interner::new(&self.store.sliced, self.shared)
    }

    #[inline]
    pub fn blocks(&self) -> Interner<'a, Block> {
        Interner::new(&self.store.blocks, self.shared)
    }

    #[inline]
    pub fn memos(&self) -> Interner<'a, Memo> {
        Interner::new(&self.store.memos, self.shared)
    }

    #[inline]
    pub fn motions(&self) -> Interner<'a, Motion> {
        Interner::new(&self.store.motions, self.shared)
    }
}
