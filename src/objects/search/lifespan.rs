//! The exact generation at which a soup settled, as [`Space::stabilize`](crate::Space::stabilize)
//! defines it: from then on it agrees with its ash run backwards.

use super::world::World;
use crate::base::error::Error;
use crate::objects::ash::{Body, Catalogue, Cell, Frame, Traffic};
use num_bigint::BigInt;
use std::ops::ControlFlow;

/// When a soup has settled, and its population then.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub lifespan: u64,
    pub population: u64,
}

/// Catagolue remarks on a soup of Life that lives so long, dies out so late, or leaves so many cells.
const METHUSELAH: u64 = 25_000;
const MESSLESS: u64 = 500;
const MEGASIZED: u64 = 3000;

impl End {
    /// Catagolue's codes for such a soup of Life as a whole.
    pub(super) fn remarks(self) -> impl Iterator<Item = String> {
        let Self { lifespan, population } = self;
        let remarks = [
            (lifespan >= METHUSELAH).then(|| format!("methuselah_{}k", lifespan / 1000)),
            (lifespan >= MESSLESS && population == 0).then(|| format!("messless_{}h", lifespan / 100)),
            (population >= MEGASIZED).then(|| format!("megasized_{}h", population / 100)),
        ];
        remarks.into_iter().flatten()
    }

    /// Whether a soup may get one, that is seen to have settled at a time. Its population depends on its phase.
    pub(super) fn may_be_remarkable(time: u64, population: u64) -> bool {
        Self { lifespan: time, population: population + population / 4 }.remarks().next().is_some()
    }
}

/// The end of a soup that `world` has run until it is these clear `bodies`. `snapshots` are
/// its cells, in no order, at earlier times from 0. `None` if a ship grazed something late, which only the
/// engine follows up.
pub(super) fn lifespan(
    world: &mut World,
    snapshots: &[(u64, Vec<Cell>)],
    bodies: &[Body],
    catalogue: &Catalogue,
) -> Result<Option<End>, Error> {
    let end = world.time as i64;
    let agrees = |time: u64, cells: &[Cell]| {
        let at_time = || bodies.iter().map(|body| body.cells_at(time as i64 - end));
        at_time().map(|cells| cells.len()).sum::<usize>() == cells.len()
            && sorted(at_time().flatten().collect()) == sorted(cells.to_vec())
    };
    let mut first = 0;
    if let Some((time, cells)) = snapshots.iter().rfind(|(time, cells)| !agrees(*time, cells)) {
        // By strides while it still disagrees, and then by single generations.
        world.load(cells, *time);
        let (mut time, mut cells) = (*time, cells.clone());
        loop {
            catalogue.heed_stop()?;
            world.stride();
            let later = world.unsorted_cells();
            if agrees(world.time, &later) {
                break;
            }
            (time, cells) = (world.time, later);
        }
        cells = sorted(cells);
        while !agrees(time, &cells) {
            cells = catalogue.law.step(time, &cells);
            time += 1;
        }
        first = time;
    }

    // Agreement lasts if the bodies leave each other alone from then on.
    let mut lasts = true;
    let (since, until) = (BigInt::from(first as i64 - end), BigInt::from(-1));
    Traffic::new(bodies, &Frame::default(), catalogue).survey(&since, Some(&until), &mut |_| {
        lasts = false;
        ControlFlow::Break(())
    })?;
    let population = bodies.iter().map(|body| body.cells_at(first as i64 - end).len() as u64).sum();
    Ok(lasts.then_some(End { lifespan: first, population }))
}

fn sorted(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable();
    cells
}
