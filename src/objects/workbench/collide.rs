//! Every way in which a ship can hit a target.
//!
//! Both repeat themselves, so seen from the target, the ship has one of finitely many *approaches*: a lane and a
//! timing. Each is followed from afar, with the two kept apart, up to the last generation in which that is true.

use super::ships::{cells_on_plane, either, whole_body, whole_ship};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::format::Format;
use crate::objects::analysis::{CensusEntry, catalogue_for};
use crate::objects::ash::{Area, Body, Catalogue, Cell, Law};
use crate::objects::builtin;
use crate::objects::search::{Settlers, Verdict};
use crate::rule::Rule;
use crate::space::{Pattern, Space};
use hashbrown::HashSet;
use num_integer::Integer;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// At range 1, cells further apart than this share no neighbour, and a box that moves evenly is out by less than this.
const MARGIN: i64 = 2;
/// What a collision costs for each of its cells: as a start, as what it is known by, and as text.
const BYTES_PER_CELL: usize = 3 * size_of::<Cell>();
const BYTES_PER_COLLISION: usize = 1024;

answer! {
    /// The distinct collisions of a ship with a target.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Collisions {
        /// Each of them, by direction, timing and lane.
        pub collisions: Vec<Collision>,
    }
}

answer! {
    /// One collision, and what it leaves. If it is not seen to settle, it has no `lifespan` or `population`, and its
    /// `objects` are its `yl` code if it grows steadily, and else missing.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Collision {
        /// A start, on one line, from which the ship could have come from afar. It names any rule but Life.
        pub rle: String,
        /// The generations from that start until it has settled.
        pub lifespan: Option<u64>,
        /// The population then.
        pub population: Option<u64>,
        /// The objects then, the commonest first.
        pub objects: Option<Vec<CensusEntry>>,
    }
}

impl Space {
    /// Fires a ship, by default the glider, at a pattern that returns: from every direction, on every lane and at every
    /// timing at which they meet. Two collisions are the same if their last generations before they interact are, up
    /// to a shift and the rule's symmetries.
    pub fn collide(&mut self, target: &Pattern, ship: Option<&Pattern>) -> Result<Collisions, Error> {
        let target = cells_on_plane(self, target, "colliding")?;
        let ship = match ship {
            Some(ship) => self.live_cells_alone(ship, "colliding")?,
            None => self.read_bytes(builtin::find("glider").unwrap_or_default().as_bytes(), &Default::default())?,
        };
        let ship = self.phase(&ship, &target.rule, 0u32)?;
        let [target, ship] = [target, ship].map(|each| self.step(&each, u32::from(each.is_out_of_step())));
        let (target, ship) = (target?, ship?);
        let (mut catalogue, _catalogue_room) = catalogue_for(self, &target)?;
        let rule = target.rule.clone();
        let target = whole_body(self, &target, &mut catalogue, "the target")?;
        let ship = whole_ship(self, &ship, &mut catalogue, "the ship")?;

        let (mut starts, mut seen, mut room) = (Vec::new(), HashSet::new(), self.reserve(0)?);
        let activity = self.monitor().begin_activity();
        for ship in orientations(&ship, &mut catalogue) {
            for approach in approaches(&target, &ship, &catalogue.law) {
                self.heed_stop()?;
                let Some((start, last)) = approach.meeting(&catalogue.law) else { continue };
                let cells = approach.cells_at(last);
                if seen.insert(canonical(&cells, last % 2 == 1, &rule)) {
                    let bytes = room.bytes() + cells.len() * BYTES_PER_CELL + BYTES_PER_COLLISION;
                    self.resize(&mut room, bytes)?;
                    starts.push(approach.cells_at(start));
                    activity.report(format!("{} collisions found", starts.len()));
                }
            }
        }

        let verdicts: Vec<OnceLock<Result<Verdict, Error>>> = starts.iter().map(|_| OnceLock::new()).collect();
        let taken = AtomicUsize::new(0);
        Settlers::new(self, &rule, starts.len() as u64)?.run(|settler| {
            for number in
                std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&number| number < starts.len())
            {
                activity.report(format!("{number} of {} collisions", starts.len()));
                if verdicts[number].get_or_init(|| settler.verdict(&starts[number])).is_err() {
                    taken.store(starts.len(), Relaxed);
                }
            }
        });
        let collision = |(start, verdict): (&Vec<Cell>, Result<Verdict, Error>)| {
            let (objects, end) = match verdict? {
                Verdict::Settles(objects, end) => (Some(objects), Some(end)),
                Verdict::Grows(apgcode) => (Some(vec![CensusEntry { apgcode, name: None, count: 1u32.into() }]), None),
                Verdict::Undecided => (None, None),
            };
            let (lifespan, population) = end.map(|end| (end.lifespan, end.population)).unzip();
            Ok(Collision { rle: one_line_of_rle(self, &rule, start)?, lifespan, population, objects })
        };
        // They are taken in order, so one that has no verdict comes after one that failed.
        let verdicts = verdicts.into_iter().map_while(OnceLock::into_inner);
        Ok(Collisions { collisions: starts.iter().zip(verdicts).map(collision).collect::<Result<_, Error>>()? })
    }
}

/// The ship, turned in each way that the rule allows and that is no phase of another.
fn orientations(ship: &Body, catalogue: &mut Catalogue) -> Vec<Body> {
    let mut turned: Vec<Body> = Vec::new();
    for symmetry in catalogue.law.rule.clone().symmetries() {
        let mut cells = symmetry.oriented(ship.species.first());
        cells.sort_unstable();
        let is_phase_of = |other: &Body| {
            let phases = other.species.phases().unwrap_or_default().iter().zip(0..);
            phases.into_iter().any(|(phase, time)| catalogue.law.recurrence(phase, &cells, time).is_some())
        };
        if !turned.iter().any(is_phase_of) {
            turned.extend(catalogue.body(&cells, ship.species.period));
        }
    }
    turned
}

/// A ship that is still clear of a target at time 0, and has passed it after so many `generations`.
struct Approach<'a> {
    target: &'a Body,
    ship: Body,
    /// The ship's own time at time 0.
    lead: i64,
    generations: i64,
}

/// Each approach that brings the boxes of the two near each other, and some that do not.
fn approaches<'a>(target: &'a Body, ship: &'a Body, law: &Law) -> impl Iterator<Item = Approach<'a>> + use<'a> {
    let [own, ships] = [target, ship].map(|body| body.species.period as i64);
    let (timings, cycle) = own.gcd_lcm(&ships);
    // After a cycle both look the same again, and the ship has drifted so far, mostly `along` one axis.
    let drift = ship.species.shift * (cycle / ships) - target.species.shift * (cycle / own);
    let (along, across) = match drift.x.abs() >= drift.y.abs() {
        true => (Cell::new(drift.x.signum(), 0), Cell::new(0, 1)),
        false => (Cell::new(0, drift.y.signum()), Cell::new(1, 0)),
    };
    // The moves of the ship that bring it near the target.
    let slack = 2 * MARGIN * law.reach + ship.species.shift.x.abs().max(ship.species.shift.y.abs());
    let near =
        Area { low: target.swept().low - ship.swept().high, high: target.swept().high - ship.swept().low }.grown(slack);
    let first = near.low.dot(along).min(near.high.dot(along));
    let cycles = near.size().dot(along).abs() / drift.dot(along).max(1) + 2;
    let sideways = drift.dot(across) * cycles;
    let lanes = near.low.dot(across) - sideways.max(0)..=near.high.dot(across) - sideways.min(0);
    let rule = law.rule.clone();
    let starts =
        (0..timings).flat_map(move |lead| (first - drift.dot(along)..first).map(move |distance| (lead, distance)));
    let moves = starts
        .flat_map(move |(lead, distance)| lanes.clone().map(move |lane| (lead, along * distance + across * lane)));
    moves.filter(move |&(lead, shift)| rule.keeps_future(shift, lead % 2 == 1)).map(move |(lead, shift)| Approach {
        target,
        ship: Body { at: ship.at + shift, ..ship.clone() },
        lead,
        generations: cycles * cycle,
    })
}

impl Approach<'_> {
    /// If the two interact: a time before they first share a neighbour, and the last time before they interact.
    fn meeting(&self, law: &Law) -> Option<(i64, i64)> {
        let mut start = None;
        for time in 0..self.generations {
            if !self.ship.swept_at(time + self.lead).grown(MARGIN * law.reach).overlaps(self.target.swept_at(time)) {
                continue;
            }
            let placed = [(&self.ship, time + self.lead), (self.target, time)].map(|(body, time)| {
                let (cells, moved) = body.species.at(time as u64).expect("both are listed");
                (cells, body.at + moved)
            });
            let (mut is_near, mut is_harmless) = (false, true);
            law.for_each_shared_site(placed, |site, parents| {
                is_near = true;
                is_harmless = is_harmless && law.is_harmless(time as u64, site, parents);
            });
            if is_near {
                // A start is an even generation, in case that matters.
                let start = *start.get_or_insert((time - 1) & !1);
                if !is_harmless {
                    return Some((start, time));
                }
            }
        }
        None
    }

    fn cells_at(&self, time: i64) -> Vec<Cell> {
        either(&Vec::from_iter(self.target.cells_at(time)), &Vec::from_iter(self.ship.cells_at(time + self.lead)))
    }
}

/// The same for all cells, of an even generation or an `odd` one, that differ only by a shift and a symmetry.
fn canonical(cells: &[Cell], odd: bool, rule: &Rule) -> (bool, Vec<Cell>) {
    let to_even = if odd { rule.shift_for_a_generation() } else { Some(Cell::ZERO) };
    let cells: Vec<Cell> = cells.iter().map(|&cell| cell + to_even.unwrap_or_default()).collect();
    let turned = rule.symmetries().iter().map(|symmetry| {
        let mut turned = symmetry.oriented(&cells);
        turned.sort_unstable();
        turned
    });
    (to_even.is_some(), turned.min().unwrap_or_default())
}

fn one_line_of_rle(space: &mut Space, rule: &Rule, cells: &[Cell]) -> Result<String, Error> {
    let (pattern, mut text) = (space.draw_cells(rule.clone(), cells.iter().copied())?, Vec::new());
    space.write(&pattern, Format::Rle, &mut text)?;
    let text = String::from_utf8_lossy(&text);
    let mut lines = text.lines().skip_while(|line| line.starts_with('#'));
    let header = lines.next().filter(|_| *rule != Rule::default()).map(|header| format!("{header} "));
    let data: String = lines.collect();
    Ok(header.unwrap_or_default() + data.split_inclusive('!').next().unwrap_or_default())
}
