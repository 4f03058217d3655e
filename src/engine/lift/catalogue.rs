//! The tiles that a grid of metapixels goes through, and what one slice makes of them.
//!
//! They are needed in the middle of a pass, when the main store can neither step nor collect. So they
//! have a store and a recursion of their own.

use super::numbering::Numbering;
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::kernel::Simd;
use crate::engine::step::{Recursion, Scale};
use crate::engine::store::{Id, Keep, Root, Store};
use crate::engine::tree::{Fold, Tree, among_sixteen, tiling};
use crate::rule::Rule;
use hashbrown::HashMap;
use std::array::from_fn;

/// Its store may take one part in this many of the memory limit.
const MEMORY_PARTS: usize = 4;
/// What a slice of a tile costs, even if all its parts are known.
const TILE_WORK: u64 = 1;

/// The number of a tile, or of a quarter of one. The empty one has 0.
pub(super) type Tile = u32;
pub(super) type Quarter = u32;

#[derive(Clone, Copy)]
enum When {
    Now,
    AfterASlice,
}

pub(crate) struct Catalogue {
    /// The level of a tile.
    pub level: u32,
    store: Store,
    recursion: Recursion,
    quarters: Vec<Root>,
    /// The number of each quarter by its id, as that was after so many collections.
    quarter_numbers: (HashMap<Id, Quarter>, u64),
    tiles: Numbering<[Quarter; 4]>,
    /// For four quarters, the one at their centre: at once, and a slice later.
    centres: [HashMap<[Quarter; 4], Quarter>; 2],
    /// Its memory, in the main store's budget.
    lease: Lease,
}

impl Catalogue {
    pub fn new(main: &Monitor, rule: &Rule, level: u32, simd: Simd) -> Result<Self, Halt> {
        let monitor = Monitor::new(main.limit() / MEMORY_PARTS);
        let (mut recursion, mut store) = (Recursion::new(&monitor, 1, simd), Store::new(monitor));
        recursion.set_rule(&mut store, rule, &Scale::PLAIN)?;
        Ok(Self {
            level,
            quarters: vec![store.root(Id::EMPTY)],
            quarter_numbers: ([(Id::EMPTY, 0)].into(), 0),
            store,
            recursion,
            tiles: Numbering::starting_with([0; 4]),
            centres: Default::default(),
            lease: main.lease(),
        })
    }

    /// The generations of a slice.
    pub fn slice(&self) -> u64 {
        1 << (self.level - 2)
    }

    /// Its work so far.
    pub fn work(&self) -> u64 {
        self.recursion.work
    }

    /// It gives up, as [`Halt::Spent`], after this much more work.
    pub fn allow(&mut self, work: u64) {
        self.recursion.work_limit = self.recursion.work.saturating_add(work);
    }

    /// The numbers of some tiles of the `main` store.
    pub(super) fn take_in(&mut self, main: &Store, tiles: &[Id]) -> Result<Vec<Tile>, Halt> {
        let copies: Vec<Id> = self.store.retrying(Keep::ResultsOnly, |store| {
            let mut copied = Fold::new(&main.monitor);
            tiles.iter().map(|&tile| tiling::copy(main, tile, self.level, store, &mut copied)).collect()
        })?;
        let number = |tile: Id| {
            let quarters = self.store.children(tile).map(|quarter| self.number(quarter));
            self.tiles.number(&quarters)
        };
        Ok(copies.into_iter().map(number).collect())
    }

    /// The same tiles in the `main` store.
    pub(super) fn give_out(&self, main: &mut Store, tiles: &[Tile]) -> Result<Vec<Root>, Halt> {
        let mut copied = Fold::new(&self.store.monitor);
        let give_out = |&tile: &Tile| {
            let quarters = self.quarters_of(tile).map(|quarter| self.quarters[quarter as usize].id());
            let [nw, ne, sw, se] = quarters.map(|id| tiling::copy(&self.store, id, self.level - 1, main, &mut copied));
            let id = main.node([nw?, ne?, sw?, se?])?;
            Ok(main.root(id))
        };
        tiles.iter().map(give_out).collect()
    }

    /// The middle one of 3x3 tiles, a slice later.
    pub(super) fn next_tile(&mut self, nine: [Tile; 9]) -> Result<Tile, Halt> {
        let nine = nine.map(|tile| self.quarters_of(tile));
        let quarter = |x: usize, y: usize| nine[y / 2 * 3 + x / 2][y % 2 * 2 + x % 2];
        let quarters = self.after_a_slice(from_fn(|y| from_fn(|x| quarter(x + 1, y + 1))))?;
        Ok(self.tiles.number(&quarters))
    }

    /// Whether four tiles that meet can be the `next` four a slice later, judging by their inner quarters.
    pub(super) fn leads_to(&mut self, four: [Tile; 4], next: [Tile; 4]) -> Result<bool, Halt> {
        let quarter = among_sixteen(four.map(|tile| self.quarters_of(tile)));
        let inner = self.after_a_slice(from_fn(|y| from_fn(|x| quarter(x, y))))?;
        Ok(inner == from_fn(|part| self.quarters_of(next[part])[3 - part]))
    }

    fn quarters_of(&self, tile: Tile) -> [Quarter; 4] {
        self.tiles.values[tile as usize]
    }

    /// The middle four of 4x4 quarters. Tiles combine in countless ways, but their quarters in few.
    fn after_a_slice(&mut self, quarters: [[Quarter; 4]; 4]) -> Result<[Quarter; 4], Halt> {
        self.recursion.work += TILE_WORK;
        if self.recursion.work > self.recursion.work_limit {
            return Err(Halt::Spent);
        }
        let nine: [[Quarter; 3]; 3] = self.centres_between(quarters, When::AfterASlice)?;
        let [[nw, ne], [sw, se]] = self.centres_between(nine, When::Now)?;
        Ok([nw, ne, sw, se])
    }

    /// The centre of each 2x2 in a square of quarters, which is one less wide.
    #[inline]
    fn centres_between<const SIDE: usize, const LESS: usize>(
        &mut self,
        rows: [[Quarter; SIDE]; SIDE],
        when: When,
    ) -> Result<[[Quarter; LESS]; LESS], Halt> {
        let mut centres = [[0; LESS]; LESS];
        for (y, row) in centres.iter_mut().enumerate() {
            for (x, centre) in row.iter_mut().enumerate() {
                let four = [rows[y][x], rows[y][x + 1], rows[y + 1][x], rows[y + 1][x + 1]];
                *centre = match self.centres[when as usize].get(&four) {
                    Some(&known) => known,
                    None => self.work_out_centre(four, when)?,
                };
            }
        }
        Ok(centres)
    }

    #[inline(never)]
    fn work_out_centre(&mut self, four: [Quarter; 4], when: When) -> Result<Quarter, Halt> {
        let ids = || four.map(|quarter| self.quarters[quarter as usize].id());
        let centre = match when {
            When::Now => self.store.retrying(Keep::ResultsOnly, |store| tiling::centre(store, ids(), self.level))?,
            When::AfterASlice => {
                let id = self.store.retrying(Keep::ResultsOnly, |store| store.node(ids()))?;
                self.recursion.result(&mut self.store, Tree { id, level: self.level })?
            }
        };
        let centre = self.number(centre);
        self.centres[when as usize].insert(four, centre);
        // A map is twice as large once it has grown.
        let centres: usize = self.centres.iter().map(HashMap::allocation_size).sum();
        let maps = centres + self.tiles.bytes() + self.quarter_numbers.0.allocation_size();
        self.lease.resize(self.store.monitor.memory() + 2 * maps)?;
        Ok(centre)
    }

    fn number(&mut self, quarter: Id) -> Quarter {
        let (numbers, collections) = &mut self.quarter_numbers;
        if std::mem::replace(collections, self.store.monitor.collections()) != self.store.monitor.collections() {
            *numbers = self.quarters.iter().map(Root::id).zip(0..).collect();
        }
        *numbers.entry(quarter).or_insert_with(|| {
            self.quarters.push(self.store.root(quarter));
            self.quarters.len() as Quarter - 1
        })
    }
}
