//! Whether bodies evolve together as if each were alone.
//!
//! Only bodies whose boxes come near each other can fail to. Sorting finds those pairs, by place
//! among bodies of one velocity and by lane between two velocities, and each moment at which a
//! pair is near is then checked cell by cell. So a ship may graze something and still be clear.

use super::cells::{Area, Cell};
use super::frame::Frame;
use super::species::{Body, Catalogue, Species};
use super::track::{Track, Velocity, relative};
use crate::base::error::Error;
use hashbrown::HashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};

/// Bodies of one velocity are sorted within bands of 2^this rows.
const BAND: u32 = 6;
/// Two bodies at rest are followed for more generations than this only if their envelopes touch.
const BRIEF: u64 = 32;
/// No pair is followed for more generations than this.
const LONGEST: u64 = 1 << 22;

/// Something that could not be proved harmless.
pub(crate) enum Doubt {
    /// Between these two bodies, which have one velocity.
    Always([usize; 2]),
    /// In the step from this time to the next.
    At(BigInt),
}

type Visit<'v> = &'v mut dyn FnMut(Doubt) -> ControlFlow<()>;

/// Another body, and when it came by, unless it is always there.
type Touch = (usize, Option<BigInt>);

/// Why a survey ends early.
enum End {
    Enough,
    Failed(Error),
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn report(visit: Visit, doubt: Doubt) -> Result<(), End> {
    if visit(doubt).is_break() { Err(End::Enough) } else { Ok(()) }
}

/// Bodies of one velocity, and a box around them all.
struct Fleet {
    velocity: Velocity,
    members: Vec<usize>,
    area: Area,
}

fn fleets(bodies: &[Body]) -> Vec<Fleet> {
    let mut fleets: BTreeMap<Velocity, Fleet> = BTreeMap::new();
    for (number, body) in bodies.iter().enumerate() {
        let velocity = if body.species.moves() { body.species.velocity() } else { (Cell::ZERO, 1) };
        let fleet = fleets.entry(velocity).or_insert(Fleet { velocity, members: Vec::new(), area: body.swept() });
        fleet.members.push(number);
        fleet.area = fleet.area.union(body.swept());
    }
    fleets.into_values().collect()
}

/// Whether the bodies of any two velocities are apart along some axis, and not closing along it.
pub(crate) fn have_parted(bodies: &[Body], reach: i64) -> bool {
    let fleets = fleets(bodies);
    let mut pairs =
        fleets.iter().enumerate().flat_map(|(index, first)| fleets[..index].iter().map(move |second| (first, second)));
    pairs.all(|(first, second)| part_for_good([first, second].map(|fleet| (fleet.area, fleet.velocity)), reach))
}

/// The same for two boxes that move evenly.
pub(crate) fn part_for_good([first, second]: [(Area, Velocity); 2], reach: i64) -> bool {
    let leaves_behind = |(own, own_velocity): (Area, Velocity), (other, velocity): (Area, Velocity)| {
        let (gap, gain) = (own.low - other.high, relative(velocity, own_velocity));
        (gap.x > 2 * reach && gain.x >= 0) || (gap.y > 2 * reach && gain.y >= 0)
    };
    leaves_behind(first, second) || leaves_behind(second, first)
}

/// A body at some moment of its own, which was at `origin` at its time 0.
#[derive(Clone, Copy)]
struct Posed {
    number: usize,
    origin: Cell,
    time: u64,
}

pub(crate) struct Traffic<'a> {
    bodies: &'a [Body],
    frame: &'a Frame,
    catalogue: &'a Catalogue,
    /// For a body, a phase and a cell beside it: who else has had that cell for a neighbour, and
    /// when. Pairs that are harmless there need not be harmless as three.
    touches: HashMap<(usize, u64, Cell), Vec<Touch>>,
}

impl<'a> Traffic<'a> {
    pub fn new(bodies: &'a [Body], frame: &'a Frame, catalogue: &'a Catalogue) -> Self {
        Self { bodies, frame, catalogue, touches: HashMap::new() }
    }

    /// Calls `visit`, until it has had enough, with the doubts from `since` to `until`. Without an
    /// end, only the first of each encounter is given. If there are none, the bodies are clear.
    pub fn survey(mut self, since: &BigInt, until: Option<&BigInt>, visit: Visit) -> Result<(), Error> {
        let fleets = fleets(self.bodies);
        let mut surveyed = fleets.iter().try_for_each(|fleet| self.survey_fleet(fleet, visit));
        for (index, first) in fleets.iter().enumerate() {
            for second in &fleets[..index] {
                surveyed = surveyed.and_then(|()| self.survey_crossing([first, second], since, until, visit));
            }
        }
        match surveyed {
            Err(End::Failed(error)) => Err(error),
            Ok(()) | Err(End::Enough) => Ok(()),
        }
    }

    fn survey_fleet(&mut self, fleet: &Fleet, visit: Visit) -> Result<(), End> {
        let (bodies, margin) = (self.bodies, self.catalogue.law.reach);
        let reach = |number: usize| bodies[number].swept().grown(margin);
        let bands = |number: usize| reach(number).low.y >> BAND..=reach(number).high.y >> BAND;
        let in_bands = |&number: &usize| bands(number).map(move |band| (band, reach(number).low.x, number));
        let mut sorted: Vec<(i64, i64, usize)> = fleet.members.iter().flat_map(in_bands).collect();
        sorted.sort_unstable();
        for (index, &(band, _, first)) in sorted.iter().enumerate() {
            self.catalogue.heed_stop()?;
            let own = reach(first);
            for &(_, _, second) in
                sorted[index + 1..].iter().take_while(|later| (later.0, later.1) <= (band, own.high.x))
            {
                let is_first_shared_band = own.low.y.max(reach(second).low.y) >> BAND == band;
                if is_first_shared_band && own.overlaps(reach(second)) && !self.keep_company([first, second])? {
                    report(visit, Doubt::Always([first, second]))?;
                }
            }
        }
        Ok(())
    }

    /// Whether two bodies of one velocity leave each other alone.
    fn keep_company(&mut self, pair: [usize; 2]) -> Result<bool, Error> {
        let [first, second] = pair.map(|number| &self.bodies[number]);
        let together = first.species.period.lcm(&second.species.period);
        let are_listed = first.species.phases().and(second.species.phases()).is_some();
        if (together > BRIEF || !are_listed)
            && let Some((own, other)) = first.species.envelope().zip(second.species.envelope())
        {
            let mut are_apart = true;
            self.catalogue.law.for_each_shared_site([(own, first.at), (other, second.at)], |_, _| are_apart = false);
            if are_apart {
                return Ok(true);
            }
        }
        if !are_listed || together > LONGEST {
            return Ok(false);
        }
        for time in 0..together {
            self.catalogue.heed_stop()?;
            if !self.is_harmless(pair.map(|number| Posed { number, origin: self.bodies[number].at, time }), None) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn survey_crossing(
        &mut self,
        mut fleets: [&Fleet; 2],
        since: &BigInt,
        until: Option<&BigInt>,
        visit: Visit,
    ) -> Result<(), End> {
        fleets.sort_by_key(|fleet| fleet.members.len());
        let direction = relative(fleets[0].velocity, fleets[1].velocity);
        // Most ships have left the other fleet behind, which spares looking at its members.
        let (mut sorted, reach) = (Vec::new(), self.catalogue.law.reach);
        for (side, fleet) in fleets.into_iter().enumerate() {
            let others = Track::new(fleets[1 - side].area.grown(reach), fleets[1 - side].velocity, self.frame);
            for &number in &fleet.members {
                let track = Track::new(self.bodies[number].swept().grown(reach), fleet.velocity, self.frame);
                if track.near(&others, since, until).is_some() {
                    sorted.push((track.lanes(direction), side, number, track));
                }
            }
            if sorted.is_empty() {
                return Ok(());
            }
        }
        sorted.sort_by(|a, b| a.0.0.cmp(&b.0.0));

        // For each fleet, the members met so far whose lanes reach this far.
        let mut open: [Vec<(&BigInt, usize, &Track)>; 2] = Default::default();
        for ((first_lane, last_lane), side, number, track) in &sorted {
            self.catalogue.heed_stop()?;
            open[1 - side].retain(|(last_lane, ..)| *last_lane >= first_lane);
            for &(_, other, other_track) in &open[1 - side] {
                if let Some(times) = track.near(other_track, since, until) {
                    self.survey_encounter([*number, other], times, until.is_some(), visit)?;
                }
            }
            open[*side].push((last_lane, *number, track));
        }
        Ok(())
    }

    /// Reports the first doubt about two bodies that are near at these times, or `every` one.
    fn survey_encounter(
        &mut self,
        pair: [usize; 2],
        times: RangeInclusive<BigInt>,
        every: bool,
        visit: Visit,
    ) -> Result<(), End> {
        let start = times.start();
        let [(own_origin, own_time), (origin, time)] = pair.map(|number| self.last_cycle(number, start));
        let near = |offset: BigInt| offset.to_i64().expect("the bodies are near");
        let offset = Cell::new(near(origin.0 - own_origin.0), near(origin.1 - own_origin.1));
        for elapsed in 0..=(times.end() - start).to_u64().unwrap_or(u64::MAX) {
            self.catalogue.heed_stop()?;
            let now = start + elapsed;
            let poses = [
                Posed { number: pair[0], origin: Cell::ZERO, time: own_time + elapsed },
                Posed { number: pair[1], origin: offset, time: time + elapsed },
            ];
            if elapsed > LONGEST || !self.is_harmless(poses, Some(&now)) {
                report(visit, Doubt::At(now))?;
                if !every {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Where a body truly was at the last start of a cycle before `time`, and how long before.
    fn last_cycle(&self, number: usize, time: &BigInt) -> ((BigInt, BigInt), u64) {
        let Body { at, species } = &self.bodies[number];
        let (cycles, phase) = time.div_mod_floor(&species.period.into());
        let (x, y) = self.frame.place(*at);
        (
            (x + &cycles * species.shift.x, y + &cycles * species.shift.y),
            phase.to_u64().expect("it is below the period"),
        )
    }

    /// Whether two bodies take their next step as if alone. `when` is the time, unless they are
    /// placed like this again and again.
    fn is_harmless(&mut self, poses: [Posed; 2], when: Option<&BigInt>) -> bool {
        let species: [&Species; 2] = poses.map(|pose| &*self.bodies[pose.number].species);
        let drawn = [0, 1].map(|side| {
            let smeared = || species[side].envelope().map(|cells| (cells, Cell::ZERO));
            species[side]
                .at(poses[side].time)
                .or_else(smeared)
                .map(|(cells, moved)| (cells, poses[side].origin + moved))
        });
        let [Some(first), Some(second)] = drawn else { return false };
        let are_exact = species.iter().all(|species| species.phases().is_some());
        let mut is_harmless = true;
        let law = &self.catalogue.law;
        law.for_each_shared_site([first, second], |cell, parents| {
            // Where the parity of a time matters every period is even, so a body's own time has the true one.
            is_harmless &= are_exact && law.is_harmless(poses[0].time, cell, parents);
            for (side, origin) in [first.1, second.1].into_iter().enumerate() {
                let (phase, partner) = (poses[side].time % species[side].period, poses[1 - side].number);
                let earlier = self.touches.entry((poses[side].number, phase, cell - origin)).or_default();
                let may_coincide =
                    |then: &Option<BigInt>| then.as_ref().zip(when).is_none_or(|(then, now)| then == now);
                is_harmless &= !earlier.iter().any(|(other, then)| *other != partner && may_coincide(then));
                let touch = (partner, when.cloned());
                if !earlier.contains(&touch) {
                    earlier.push(touch);
                }
            }
        });
        is_harmless
    }
}
