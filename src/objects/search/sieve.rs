//! Runs one soup after another on tiles, which decides nearly all of them.
//!
//! Every limit here counts generations, tiles or cells, so a soup's fate is the same on any machine.

use super::course::{Course, Epochs, has_exploded};
use super::glance::{self, Glance};
use super::lifespan::{End, lifespan};
use super::period_guesser::PeriodGuesser;
use super::world::{Tile, World};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Error;
use crate::engine::kernel::Simd;
use crate::objects::ash::{self, Area, Body, Catalogue, Cell, Effort, Frame};
use crate::rule::Rule;

/// The population is sampled, and ships take off, after this many generations.
const ROUND: u64 = 4 * Tile::STRIDE;
/// Past any of these a soup is left to the engine.
const MOST_GENERATIONS: u64 = 1 << 15;
const MOST_TILES: usize = 4096;
const MOST_WINDOWS: usize = 1 << 20;
/// A soup of more cells than this is not listed.
const MOST_LISTED_CELLS: usize = 20_000;
const BYTES_PER_LISTED_CELL: usize = 256;
/// The longest period sought.
const LONGEST_PERIOD: u64 = 1024;
/// A soup that may be one of the longest-lived is listed this often, in generations.
const SNAPSHOT_INTERVAL: u64 = 128;
/// The latest three lists are kept, to find its lifespan from.
const SNAPSHOTS_KEPT: usize = 3;

pub(super) enum Fate<'a> {
    /// The bodies of its ash, their catalogue, and its end if its lifespan may be as long as was asked for.
    Settles(Vec<Body>, &'a Catalogue, Option<End>),
    /// If anything can tell, it is the engine.
    Hard(Course),
}

pub(super) struct Sieve {
    catalogue: Catalogue,
    world: World,
    glance: Glance,
    catalogue_bytes: usize,
    room: Lease,
}

impl Sieve {
    /// `None` if tiles cannot step the rule.
    pub fn new(rule: &Rule, simd: Simd, catalogue_bytes: usize, monitor: &Monitor) -> Option<Self> {
        let (catalogue, world) = (Catalogue::new(rule, false, catalogue_bytes, monitor), World::new(rule, simd)?);
        Some(Self { catalogue, world, glance: Glance::default(), catalogue_bytes, room: monitor.lease() })
    }

    /// What becomes of a soup. Lifespans under `notable` are of no interest.
    pub fn fate(&mut self, soup: &[Cell], notable: u64) -> Result<Fate<'_>, Error> {
        let soup = in_one_tile(soup);
        self.world.load(&soup, 0);
        let (mut snapshots, mut guesser) = (vec![(0, soup)], PeriodGuesser::new());
        let (mut epochs, mut was_asleep) = (Epochs::default(), false);
        while self.world.time < MOST_GENERATIONS {
            self.catalogue.heed_stop()?;
            (1..ROUND / Tile::STRIDE).for_each(|_| self.world.stride());
            self.world.stride_and_launch(&mut self.catalogue);
            let (time, population) = (self.world.time, self.world.population());
            self.pay_for(population)?;
            let size = self.world.field.extent().map(Area::size).unwrap_or_default();
            epochs.add_sample(time, population, size.x + size.y);

            let is_asleep = self.world.field.is_asleep();
            let steady_rounds = guesser.add_sample(population as u32).or((is_asleep && !was_asleep).then_some(0));
            was_asleep = is_asleep;
            if population <= MOST_LISTED_CELLS {
                if let Some(rounds) = steady_rounds
                    && let Some(bodies) = self.clear_bodies(u64::from(rounds) * ROUND)?
                {
                    if time < notable && !End::may_be_remarkable(time, population as u64) {
                        return Ok(Fate::Settles(bodies, &self.catalogue, None));
                    }
                    let found = lifespan(&mut self.world, &snapshots, &bodies, &self.catalogue)?;
                    return Ok(found.map_or(Fate::Hard(Course::Open), |found| {
                        Fate::Settles(bodies, &self.catalogue, Some(found))
                    }));
                }
                if time.is_multiple_of(SNAPSHOT_INTERVAL) && time + SNAPSHOT_INTERVAL * SNAPSHOTS_KEPT as u64 >= notable
                {
                    if snapshots.len() > SNAPSHOTS_KEPT {
                        snapshots.remove(1);
                    }
                    snapshots.push((time, self.world.unsorted_cells()));
                }
            }
            if has_exploded(population, size, self.world.field.tiles().len() as i64 * Tile::SIDE * Tile::SIDE) {
                return Ok(Fate::Hard(Course::Wild));
            }
            if self.world.field.tiles().len() > MOST_TILES || self.world.field.work > MOST_WINDOWS {
                break;
            }
        }
        Ok(Fate::Hard(epochs.course()))
    }

    /// The bodies of a soup that has looked steady for so many generations, if they never meet.
    fn clear_bodies(&mut self, steady_for: u64) -> Result<Option<Vec<Body>>, Error> {
        if self.world.field.is_asleep()
            && let Some(bodies) = self.glance.bodies(&mut self.world, &mut self.catalogue)?
        {
            return Ok(Some(bodies));
        }
        let generations = (steady_for / 4).clamp(ROUND, LONGEST_PERIOD);
        let effort = Effort { generations, steps: 2000 * generations as usize };
        let parts = ash::take_apart(&self.world.cells(), &Frame::default(), effort, &mut self.catalogue, &mut ())?;
        Ok(parts.is_clear.then_some(parts.bodies))
    }

    fn pay_for(&mut self, population: usize) -> Result<(), Error> {
        let bytes = self.catalogue_bytes
            + glance::BYTES
            + self.world.field.bytes()
            + population.min(MOST_LISTED_CELLS) * BYTES_PER_LISTED_CELL;
        if bytes > self.room.bytes() {
            self.room.resize(bytes).map_err(|halt| self.room.monitor().explain(halt))?;
        }
        Ok(())
    }
}

/// A soup moved to the middle of a tile, where it wakes the fewest.
fn in_one_tile(soup: &[Cell]) -> Vec<Cell> {
    let area = Area::of(soup);
    let margin = Cell::new(Tile::SIDE, Tile::SIDE) - area.size();
    let shift = Cell::new(margin.x / 2, margin.y / 2) - area.low;
    soup.iter().map(|&cell| cell + shift).collect()
}
