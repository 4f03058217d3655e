//! Lays a torus out on the plane, so that objects across its edges are seen whole.

use super::apart::Ash;
use super::listing::cells_from;
use crate::base::budget::Monitor;
use crate::base::error::{Error, Halt};
use crate::base::geometry::Coord;
use crate::base::limits;
use crate::engine::store::{Cache, Store};
use crate::engine::stride::anchor;
use crate::engine::tree::{self, Canvas, Tree};
use crate::objects::ash::{Area, Body, Cell, Parent, for_each_site};
use crate::rule::Grid;
use crate::space::{Pattern, Space};
use hashbrown::{HashMap, HashSet};

/// The most cells of ships that are followed around a torus, over all generations.
const FOLLOWED: usize = 3_000_000;
/// Cells this close together stay together. It is enough for the parts of common oscillators.
const REACH: i64 = 4;
/// A rule of a longer range has that many times as much, up to this.
const LONGEST_REACH: i64 = 16;

/// A pattern with no grid around it. Cells that are close across an edge of a torus are put
/// beside each other.
pub(crate) fn off_grid(space: &mut Space, pattern: &Pattern) -> Result<Pattern, Error> {
    let mut plane = pattern.on_plane();
    let torus = pattern.rule.grid().filter(|grid| grid.lattice().is_some());
    let Some((grid, bounds)) = torus.zip(space.bounding_box(pattern)?) else { return Ok(plane) };
    // Along a tube, the cells may be any distance out.
    let (x, y) = anchor(Some(grid), &bounds);
    if let Some(cells) = cells_from(space, &plane, &(x.clone().into(), y.clone().into()), limits::ANALYSED_CELLS)? {
        plane.cells = space.build(|store| {
            let near_origin =
                unwrapped(store, &cells, grid, (REACH * i64::from(pattern.rule.reach())).min(LONGEST_REACH))?;
            tree::shift(store, near_origin, &x, &y)
        })?;
    }
    Ok(plane)
}

/// Draws each cluster of cells outwards from its first, wherever that leads.
fn unwrapped(store: &mut Store, cells: &[Cell], grid: &Grid, reach: i64) -> Result<Tree, Halt> {
    let mut left: HashMap<(i64, i64), u8> = cells.iter().map(|cell| (cell.pair(), cell.state)).collect();
    let (mut canvas, mut found) = (Canvas::new(store), Vec::new());
    let mut take = |position: Cell| Some(position.in_state(left.remove(&grid.cell_at(position.pair())?)?));
    for &first in cells {
        found.extend(take(first));
        while let Some(cell) = found.pop() {
            canvas.draw_state(&Coord::Small(cell.x), &Coord::Small(cell.y), 1, cell.state)?;
            found.extend(Area::of(&[cell]).grown(reach).squares(0).filter_map(&mut take));
        }
    }
    canvas.finish()
}

/// Takes away from some ash of the plane what does not hold on a grid: bodies whose next cycle
/// would be different there, and the proof that they are clear.
pub(super) fn put_back_on(grid: &Grid, ash: &mut Ash, monitor: &Monitor) -> Result<(), Halt> {
    let reach = ash.catalogue.law.reach;
    let is_inside = |body: &Body| {
        let Area { low, high } = body.swept();
        let path = Area { low: low + body.species.shift, high: high + body.species.shift }.union(body.swept());
        let margin = grid.margin(&ash.frame.rect(path));
        margin.is_some_and(|margin| margin >= reach as u64 || (!grid.wraps() && !body.species.moves()))
    };
    let is_torus = grid.lattice().is_some() && ash.frame.is_plain();
    let bodies = &ash.parts.bodies;
    if !(bodies.iter().all(is_inside) || is_torus && wraps_without_overlap(bodies, grid, reach, monitor)?) {
        let (inside, outside): (Vec<Body>, Vec<Body>) = bodies.iter().cloned().partition(is_inside);
        ash.parts.strays.extend(outside.iter().map(|body| body.cells().collect()));
        ash.parts.bodies = inside;
        ash.parts.is_clear = false;
    } else if ash.parts.is_clear && bodies.iter().any(|body| body.species.moves()) {
        ash.parts.is_clear = is_torus && ships_stay_clear(ash, grid, monitor)?;
    }
    Ok(())
}

/// Whether no two positions that the bodies influence in one cycle are the same cell of a torus.
/// They then behave on it as on the plane.
fn wraps_without_overlap(bodies: &[Body], grid: &Grid, reach: i64, monitor: &Monitor) -> Result<bool, Halt> {
    let mut positions: Cache<Option<(i64, i64)>, Option<Cell>> = Cache::new(monitor);
    for body in bodies {
        let Some(phases) = body.species.phases() else { return Ok(false) };
        for position in phases.iter().flatten().flat_map(|&cell| Area::of(&[cell + body.at]).grown(reach).squares(0)) {
            if *positions.get_or_default(grid.cell_at(position.pair()))?.get_or_insert(position) != position {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether ships go round a torus for ever without disturbing anything, as far as that can be
/// seen by following them until all are back.
fn ships_stay_clear(ash: &Ash, grid: &Grid, monitor: &Monitor) -> Result<bool, Halt> {
    let bodies = &ash.parts.bodies;
    if bodies.iter().any(|body| body.species.phases().is_none()) {
        return Ok(false);
    }
    let (ships, at_rest): (Vec<&Body>, Vec<&Body>) = bodies.iter().partition(|body| body.species.moves());
    let is_one_fleet =
        at_rest.is_empty() && ships.iter().all(|ship| ship.species.velocity() == ships[0].species.velocity());
    let on_grid = |position: Cell| grid.cell_at(position.pair());
    let law = &ash.catalogue.law;
    // For each cell, the bodies at rest that it may have for neighbours, and where it is to them.
    let mut beside: Cache<_, Vec<(&Body, Cell)>> = Cache::new(monitor);
    for &body in &at_rest {
        let mut influenced = Vec::new();
        for_each_site(body.species.envelope().unwrap_or_default(), law.reach, |site| influenced.push(site.place));
        for cell in influenced {
            beside.get_or_default(on_grid(cell + body.at))?.push((body, cell));
        }
    }

    let (mut followed, mut met) = (0, HashSet::new());
    // The parents of each cell, as offsets from it. Each visit brings a group of its own, as a ship may meet itself.
    let mut neighbourhoods: HashMap<_, Vec<Parent>> = HashMap::new();
    for time in 0.. {
        monitor.check()?;
        let is_back = |ship: &&Body| {
            let moved = ship.species.at(time).map_or(Cell::ZERO, |(_, moved)| moved);
            time % ship.species.period == 0 && (is_one_fleet || on_grid(ship.at + moved) == on_grid(ship.at))
        };
        if time > 0 && ships.iter().all(is_back) && met.iter().all(|period| time % period == 0) {
            break;
        }
        neighbourhoods.clear();
        for (ship, (cells, moved)) in ships.iter().filter_map(|ship| Some((ship, ship.species.at(time)?))) {
            followed += cells.len() * law.cost();
            for_each_site(cells, law.reach, |site| {
                let parents = neighbourhoods.entry(on_grid(site.place + moved + ship.at)).or_default();
                let group = parents.len();
                parents.extend(site.parents().map(|index| (group, cells[index] - site.place)));
            });
        }
        for (cell, parents) in &mut neighbourhoods {
            for &(body, place) in beside.get(cell).into_iter().flatten() {
                met.insert(body.species.period);
                let (group, cells) = (parents.len(), body.species.at(time).map_or(&[][..], |(cells, _)| cells));
                parents.extend(Area::of(&[place]).grown(law.reach).select(cells).map(|cell| (group, cell - place)));
            }
            let site = Cell::from(cell.unwrap_or_default());
            parents.iter_mut().for_each(|(_, offset)| *offset = *offset + site);
            parents.sort_by_key(|parent| parent.1);
            if followed > FOLLOWED || !law.is_harmless(time, site, parents) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
