//! Takes a list of cells apart into *bodies* that each cycle alone, and proves whether they will
//! ever disturb each other.
//!
//! Proposing and proving are kept apart. Cells that share a neighbour are proposed as one body,
//! and where that fails, an [`Assembly`] runs the pattern to see what belongs together. A proposal
//! counts only once the [`Catalogue`] has seen it return on its own, and the bodies are *clear*
//! only once [`Traffic`] has checked every moment at which two of them come close.

mod assembly;
mod cells;
mod code;
mod frame;
mod labels;
mod law;
mod names;
mod peel;
mod sets;
mod sites;
mod species;
mod split;
mod track;
mod traffic;
mod untangle;

pub(crate) use cells::{Area, Cell, linked, sweep};
pub(crate) use code::LeastCode;
pub(crate) use frame::Frame;
pub(crate) use law::{Law, Parent, shift_between};
pub(crate) use names::{known_name, named_objects};
pub(crate) use peel::part_colliding;
pub(crate) use sites::for_each_site;
pub(crate) use species::{Body, Catalogue, Form, Piece, Species};
pub(crate) use traffic::{Doubt, Traffic, have_parted, part_for_good};

use crate::base::error::Error;
use assembly::Assembly;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::ops::ControlFlow;

/// A lone cluster is given this many generations to return, which is enough for common ash.
const COMMON_PERIOD: u64 = 4;
/// A larger cluster is never common, so it goes straight to the assembly.
const COMMON_CELLS: usize = 200;
/// Bodies that turn out to disturb each other are put together at most this many times over.
const ROUNDS: usize = 6;

/// How hard to look for what belongs together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// How far the pattern is run. Longer periods are found only by a [`Host`].
    pub generations: u64,
    /// The most live cells stepped, over all those generations, each at the [cost](Law::cost) of its rule.
    pub steps: usize,
}

/// An engine, for what is too large or too slow for lists of cells.
pub(crate) trait Host {
    /// The cycle of `cells`, which start at (0, 0), if they return within `limit` generations.
    fn species(&mut self, _cells: &[Cell], _limit: u64) -> Result<Option<Species>, Error> {
        Ok(None)
    }

    /// If `cells` return within `limit` generations: their cycle `time` generations earlier,
    /// which is an even number, and its period.
    fn wind_back(&mut self, _cells: &[Cell], _time: u64, _limit: u64) -> Result<Option<(Vec<Cell>, u64)>, Error> {
        Ok(None)
    }
}

impl Host for () {}

/// A pattern taken apart. Each of its cells is in one body or one stray.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub bodies: Vec<Body>,
    /// Clusters that were not seen to be part of any cycle.
    pub strays: Vec<Vec<Cell>>,
    /// Proved: there are no strays, and the bodies will evolve for ever as if each were alone.
    pub is_clear: bool,
    /// The steps of the [`Effort`] ran out.
    pub is_cut_short: bool,
}

impl Parts {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.bodies.iter().flat_map(Body::cells).chain(self.strays.iter().flatten().copied())
    }
}

/// Takes apart `cells`, which are in reading order and in the coordinates of `frame`.
pub(crate) fn take_apart(
    cells: &[Cell],
    frame: &Frame,
    mut effort: Effort,
    catalogue: &mut Catalogue,
    host: &mut dyn Host,
) -> Result<Parts, Error> {
    let mut parts = common_objects(cells, catalogue)?;
    if !parts.strays.is_empty() {
        parts = Assembly::new(parts, catalogue, host).run(0, &mut effort)?;
    }
    for _ in 0..ROUNDS {
        if !parts.strays.is_empty() {
            break;
        }
        let outlook = outlook(&parts.bodies, frame, catalogue, effort.generations)?;
        if outlook.companions.is_empty() && outlook.collision.is_none() {
            parts.is_clear = !outlook.has_later_doubt;
            break;
        }
        // What collides may yet be one object, as a glider is with the reflectors of its loop.
        let count = parts.bodies.len();
        let mut assembly = Assembly::new(parts.clone(), catalogue, host);
        outlook.companions.iter().for_each(|&pair| assembly.put_together(pair));
        let joined = assembly.run(outlook.collision.map_or(0, |time| time + 1), &mut effort)?;
        if joined.bodies.len() == count {
            break;
        }
        parts = joined;
    }
    Ok(parts)
}

/// Each cluster as a body if it soon returns, and otherwise as a stray.
fn common_objects(cells: &[Cell], catalogue: &mut Catalogue) -> Result<Parts, Error> {
    let mut parts = Parts::default();
    for cluster in catalogue.law.clusters(cells) {
        catalogue.heed_stop()?;
        match if cluster.len() <= COMMON_CELLS { catalogue.body(&cluster, COMMON_PERIOD) } else { None } {
            Some(body) => parts.bodies.push(body),
            None => parts.strays.push(cluster),
        }
    }
    Ok(parts)
}

/// What stands in the way of calling some bodies clear.
#[derive(Default)]
struct Outlook {
    /// Pairs of one velocity that may disturb each other.
    companions: Vec<[usize; 2]>,
    /// A time within reach at which two of different velocities may.
    collision: Option<u64>,
    has_later_doubt: bool,
}

fn outlook(bodies: &[Body], frame: &Frame, catalogue: &Catalogue, reach: u64) -> Result<Outlook, Error> {
    let mut outlook = Outlook::default();
    // Ships that share their lanes with many things make many doubts, and one is enough.
    let mut patience = 16 + bodies.len() / 64;
    Traffic::new(bodies, frame, catalogue).survey(&BigInt::ZERO, None, &mut |doubt| {
        match doubt {
            Doubt::Always(pair) => outlook.companions.push(pair),
            Doubt::At(time) => {
                outlook.collision = time.to_u64().filter(|&time| time < reach);
                outlook.has_later_doubt = true;
                patience -= 1;
            }
        }
        if outlook.collision.is_some() || patience == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(outlook)
}
