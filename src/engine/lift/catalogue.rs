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
use crate::engine::tree::{Fold, Tree, tiling};
use crate::rule::Rule;
use hashbrown::HashMap;
use std::array::from_fn;

/// Its store may take one part in this many of the memory limit.
const MEMORY_PARTS: usize = 4;
/// What the next contents of a tile cost, even if all its meetings are known.
const TILE_WORK: u64 = 4;

/// The number of a tile, or of a quarter of one. The empty one has 0.
pub(super) type Tile = u32;
pub(super) type Quarter = u32;

pub(crate) struct Catalogue {
    /// The level of a tile.
    pub level: u32,
    store: Store,
    recursion: Recursion,
    quarters: Vec<Root>,
    /// The number of each quarter by its id, as that was after so many collections.
    quarter_numbers: (HashMap<Id, Quarter>, u64),
    tiles: Numbering<[Quarter; 4]>,
    /// For four tiles, the tile that is centred where they meet, one slice later.
    meetings: HashMap<[Tile; 4], Tile>,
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
            meetings: HashMap::new(),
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
        Ok(copies.into_iter().map(|tile| self.number(tile)).collect())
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
        self.recursion.work += TILE_WORK;
        if self.recursion.work > self.recursion.work_limit {
            return Err(Halt::Spent);
        }
        let [nw, ne, sw, se] = [0, 1, 3, 4].map(|corner| self.meeting([0, 1, 3, 4].map(|part| nine[corner + part])));
        Ok(self.tiles.number(self.inner_quarters([nw?, ne?, sw?, se?])))
    }

    /// Whether four tiles that meet can be the `next` four a slice later, judging by their inner quarters.
    pub(super) fn leads_to(&mut self, four: [Tile; 4], next: [Tile; 4]) -> Result<bool, Halt> {
        let centre = self.meeting(four)?;
        Ok(self.quarters_of(centre) == self.inner_quarters(next))
    }

    fn inner_quarters(&self, four: [Tile; 4]) -> [Quarter; 4] {
        from_fn(|part| self.quarters_of(four[part])[3 - part])
    }

    fn quarters_of(&self, tile: Tile) -> [Quarter; 4] {
        self.tiles.values[tile as usize]
    }

    #[inline]
    fn meeting(&mut self, four: [Tile; 4]) -> Result<Tile, Halt> {
        if four == [0; 4] {
            return Ok(0);
        }
        match self.meetings.get(&four) {
            Some(&centre) => Ok(centre),
            None => self.work_out_meeting(four),
        }
    }

    fn work_out_meeting(&mut self, four: [Tile; 4]) -> Result<Tile, Halt> {
        self.lease.monitor().check()?;
        let (sixteen, slice) = (four.map(|tile| self.quarters_of(tile)), self.slice());
        let id = self.store.retrying(Keep::ResultsOnly, |store| {
            let [nw, ne, sw, se] =
                sixteen.map(|tile| store.node(tile.map(|quarter| self.quarters[quarter as usize].id())));
            store.node([nw?, ne?, sw?, se?])
        })?;
        let centre = self.recursion.centre_after(&mut self.store, Tree { id, level: self.level + 1 }, slice)?;
        let centre = self.number(centre);
        self.meetings.insert(four, centre);
        // A map is twice as large once it has grown.
        let maps = self.meetings.allocation_size() + self.tiles.bytes() + self.quarter_numbers.0.allocation_size();
        self.lease.resize(self.store.monitor.memory() + 2 * maps)?;
        Ok(centre)
    }

    fn number(&mut self, tile: Id) -> Tile {
        let (numbers, collections) = &mut self.quarter_numbers;
        if std::mem::replace(collections, self.store.monitor.collections()) != self.store.monitor.collections() {
            *numbers = self.quarters.iter().map(Root::id).zip(0..).collect();
        }
        let quarters = self.store.children(tile).map(|quarter| {
            *numbers.entry(quarter).or_insert_with(|| {
                self.quarters.push(self.store.root(quarter));
                self.quarters.len() as Quarter - 1
            })
        });
        self.tiles.number(quarters)
    }
}
