//! The objects of a pattern one by one: where they are, and which of them are leaving.

use super::apart::{Ash, catalogue_for, is_listable, take_apart, take_apart_fully};
use super::large::{EngineHost, spell_large_bodies};
use super::repeats::take_out_repeats;
use super::{Period, separable_cells};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::objects::ash::{Area, Body, Effort, Parts, Piece, Species, part_colliding};
use crate::space::{Pattern, Space};
use num_bigint::BigInt;

/// Of a pattern with more cells than this, only the part that is asked about is taken apart.
const LARGE: u32 = 200_000;
/// The least margin, in cells, that is taken with that part.
const MARGIN: u32 = 512;
/// An object within this many cells of a joined edge may have parts on the other side.
const SEAM: u64 = 4;
/// The longest period of a ship that is left out of a pattern's core.
const LONGEST_SHIP: u64 = 128;

answer! {
    /// One object and its box. A cluster that does not cycle alone has no `apgcode`. Only a ship has a `lane`,
    /// a `direction` and a `speed`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Object {
        /// Its code, as in a [`Census`](crate::Census), if it would cycle alone.
        pub apgcode: Option<String>,
        /// Its common name, if it has one.
        pub name: Option<&'static str>,
        /// Its bounding box now.
        pub bounds: Rect,
        /// How it returns, if it does.
        pub period: Option<Period>,
        /// For a ship, the lowest line along its path that it touches: of x or of y if it moves along
        /// the other, and of x - y or x + y on a diagonal.
        pub lane: Option<BigInt>,
        /// The way that a ship goes, such as `north` or `south-east`, where north is up.
        pub direction: Option<&'static str>,
    }
}

impl Space {
    /// Each object present now, or each whose box meets a rectangle, in the reading order of the
    /// corners of their boxes. Every live cell belongs to one of them.
    pub fn objects(&mut self, pattern: &Pattern, within: Option<&Rect>) -> Result<Vec<Object>, Error> {
        let pattern = &separable_cells(self, pattern, "listing objects")?;
        let is_large = self.population(pattern)? > LARGE.into();
        let Some(rect) = within.filter(|_| is_large) else { return objects_meeting(self, pattern, within) };
        let mut margin = MARGIN;
        loop {
            let part = self.crop(pattern, &rect.grown(margin))?;
            let objects = objects_meeting(self, &part, within)?;
            // What reaches far into the margin may go on beyond it, or across the edge of a grid.
            let safe = rect.grown(margin / 2);
            let may_be_cut = |object: &Object| {
                let is_at_edge =
                    pattern.rule.grid().is_some_and(|grid| grid.wraps() && grid.margin(&object.bounds) < Some(SEAM));
                is_at_edge || safe.union(&object.bounds) != safe
            };
            if part == *pattern || !objects.iter().any(may_be_cut) {
                return Ok(objects);
            }
            let Some(wider) = margin.checked_mul(4).filter(|wider| wider.checked_mul(2).is_some()) else {
                return objects_meeting(self, pattern, within);
            };
            margin = wider;
        }
    }

    /// The bounding box without the ships that are leaving the rest behind. If there are only
    /// ships, it holds them all.
    pub fn core(&mut self, pattern: &Pattern) -> Result<Option<Rect>, Error> {
        let pattern = &separable_cells(self, pattern, "finding the core")?;
        let population = self.population(pattern)?;
        let mut rest = pattern.clone();
        if population > LARGE.into() && !pattern.rule.has_grid() {
            let (mut catalogue, _room) = catalogue_for(self, pattern)?;
            rest = take_out_repeats(self, pattern, &mut catalogue, Species::moves)?.1;
        }
        let mut core = None;
        if is_listable(self, &rest)? && !pattern.rule.has_grid() {
            core = take_apart(self, &rest, Effort::for_periods(LONGEST_SHIP, &population))?.and_then(|ash| ash.core());
        }
        Ok(core.or(self.bounding_box(&rest)?).or(self.bounding_box(pattern)?))
    }
}

fn objects_meeting(space: &mut Space, pattern: &Pattern, within: Option<&Rect>) -> Result<Vec<Object>, Error> {
    let ash = listed_ash(space, pattern, "list their objects; give a rectangle, or take a census")?;
    spell_large_bodies(space, &ash)?;
    let mut objects = Vec::new();
    for body in &ash.parts.bodies {
        objects.extend(ash.catalogue.pieces(&body.species)?.iter().map(|piece| ash.object(body, piece)));
    }
    for stray in &ash.parts.strays {
        let bounds = ash.frame.rect(Area::of(stray));
        objects.push(Object { apgcode: None, name: None, bounds, period: None, lane: None, direction: None });
    }
    objects.retain(|object| within.is_none_or(|rect| rect.meets(&object.bounds)));
    objects.sort_by(|a, b| (&a.bounds.y, &a.bounds.x, &a.apgcode).cmp(&(&b.bounds.y, &b.bounds.x, &b.apgcode)));
    Ok(objects)
}

/// A pattern with each cell in a body or a stray, unless there are too many to do `what`.
pub(crate) fn listed_ash(space: &mut Space, pattern: &Pattern, what: &str) -> Result<Ash, Error> {
    let too_many = || Error::Invalid(format!("the cells are too many, or the memory too short, to {what}"));
    if !is_listable(space, pattern)? {
        return Err(too_many());
    }
    let mut ash = take_apart_fully(space, pattern, u64::MAX)?.ok_or_else(too_many)?;
    ash.part_close_neighbours();
    if ash.has_strays() && !pattern.rule.has_grid() {
        let host = &mut EngineHost { space, like: pattern };
        if let Some(bodies) = part_colliding(&ash.parts, &ash.frame, &mut ash.catalogue, host)? {
            ash.parts = Parts { bodies, ..Parts::default() };
        }
    }
    Ok(ash)
}

impl Ash {
    fn object(&self, body: &Body, piece: &Piece) -> Object {
        let (x, y) = self.frame.place(body.at);
        let period = Period::new(piece.period, piece.shift.x, piece.shift.y);
        Object {
            apgcode: Some(piece.apgcode.clone()),
            name: piece.name,
            bounds: self.frame.rect(piece.area.moved(body.at)),
            direction: period.direction(),
            period: Some(period),
            lane: piece.lane.map(|(across, lane)| x * across.x + y * across.y + lane),
        }
    }

    fn core(&self) -> Option<Rect> {
        let area = |body: &Body| Area::of(body.species.first()).moved(body.at);
        let (ships, at_rest): (Vec<&Body>, Vec<&Body>) =
            self.parts.bodies.iter().partition(|body| body.species.moves());
        let strays = self.parts.strays.iter().map(|stray| Area::of(stray));
        let rest = at_rest.into_iter().map(area).chain(strays).reduce(Area::union)?;
        let is_leaving = |ship: &Body| {
            let (Area { low, high }, shift) = (area(ship), ship.species.shift);
            let sideways = (low.x > rest.high.x && shift.x >= 0) || (high.x < rest.low.x && shift.x <= 0);
            sideways || (low.y > rest.high.y && shift.y >= 0) || (high.y < rest.low.y && shift.y <= 0)
        };
        Some(self.frame.rect(ships.into_iter().filter(|ship| !is_leaving(ship)).map(area).fold(rest, Area::union)))
    }
}
