//! Says what a proved [`Wick`] is made of. If it is a row of separate objects, however close, its
//! head is a gun, a puffer or a rake. If it is all of a piece, the head is a wickstretcher.

use super::model::Motion;
use super::trial::{Cut, Trial};
use super::wick::{Ends, Wick, area_of, slab};
use crate::objects::analysis::{Ash, CensusEntry, census_entries, take_apart};
use crate::objects::ash::{Area, Cell, Effort, linked};
use crate::space::Pattern;
use std::collections::BTreeSet;

/// The effort that goes into the objects of a wick.
const EFFORT: Effort = Effort { generations: 512, steps: 1_000_000 };
/// The most places at which a wick is cut, in search of one between two objects.
const CUTS: usize = 64;
/// The most phases in which a wick is looked at, to see if it is all of a piece.
const PHASES: u64 = 64;
/// Three repeats in a row must be three times the objects of one.
const REPEATS: u32 = 3;

/// What the head of a wick leaves behind it.
pub(super) enum Trail {
    /// It is not separate objects.
    Joined,
    /// The objects that it adds in each of its periods, and whether they are ships.
    Objects { output: Vec<CensusEntry>, are_ships: bool },
}

impl Wick {
    /// What the head makes in each `motion`; `None` if it is the other end that makes the wick,
    /// if both make objects, or if the wick is neither objects nor all of a piece.
    pub fn trail(&self, trial: &mut Trial, motion: Motion) -> Result<Option<Trail>, Cut> {
        let Ends { period, forwards, head, tail, .. } = self.ends;
        let Some(ash) = self.objects_of_a_repeat(trial)? else {
            let is_faster_end = head.dot(head) >= tail.dot(tail);
            return Ok((is_faster_end && self.is_joined(trial)?).then_some(Trail::Joined));
        };
        let velocities: BTreeSet<_> = ash.parts.bodies.iter().map(|body| body.species.velocity()).collect();
        let Some(&(shift, generations)) = velocities.first().filter(|_| velocities.len() == 1) else { return Ok(None) };
        // The lines by which an end gains on the objects, in `period * generations`.
        let lead = |end: Cell| (end * generations - shift * period as i64).dot(forwards);
        if lead(head) <= 0 || lead(tail) < 0 {
            return Ok(None);
        }
        // One repeat is `gain` lines long, and the head lays `laid / parts` repeats in its motion.
        let laid = lead(head).unsigned_abs();
        let parts = (generations * self.ends.gain()).unsigned_abs() * (period / motion.period);
        let mut output = census_entries(trial.space, &ash)?;
        if output.iter().any(|entry| &entry.count * laid % parts != 0u32.into()) {
            return Ok(None);
        }
        output.iter_mut().for_each(|entry| entry.count = &entry.count * laid / parts);
        Ok(Some(Trail::Objects { output, are_ships: shift != Cell::ZERO }))
    }

    /// Whether in some phase the wick is one cluster from end to end. Without that, it may be
    /// objects that were only not recognised.
    fn is_joined(&self, trial: &mut Trial) -> Result<bool, Cut> {
        let (mut now, reach) = (self.proved.clone(), i64::from(self.proved.rule.reach()));
        for time in 0..self.ends.period.min(PHASES) as i64 {
            // The ends are felt further in with each generation.
            let (first, last) = (self.stretch.0 + time * reach, self.stretch.1 - time * reach);
            let spans = |cluster: &Vec<Cell>| {
                let length = Area::of(cluster).size().dot(self.ends.forwards).abs();
                length + 2 * reach >= last - first
            };
            if linked(&self.cells_between(trial, &now, first, last)?, 2 * reach).iter().any(spans) {
                return Ok(true);
            }
            now = trial.step(&now, 1u32)?;
        }
        Ok(false)
    }

    /// The cells from one line to another, counted forwards.
    fn cells_between(&self, trial: &mut Trial, pattern: &Pattern, first: i64, last: i64) -> Result<Vec<Cell>, Cut> {
        let area = area_of(trial, pattern).ok_or(Cut::Spent)?;
        let stretch = trial.space.crop(pattern, &slab(area, self.ends.forwards, first, last))?;
        trial.cells(&stretch)?.ok_or(Cut::Spent)
    }

    /// One repeat of the wick taken apart, if it is objects that do not need those of the next.
    fn objects_of_a_repeat(&self, trial: &mut Trial) -> Result<Option<Ash>, Cut> {
        let (Ends { forwards, head, tail, .. }, (first, last)) = (self.ends, self.stretch);
        let cells = self.cells_between(trial, &self.proved, first, last)?;
        let starts_at = |island: &[Cell]| {
            let Area { low, high } = Area::of(island);
            low.dot(forwards).min(high.dot(forwards))
        };
        let islands: Vec<(i64, Vec<Cell>)> = linked(&cells, self.proved.rule.reach().into())
            .into_iter()
            .map(|island| (starts_at(&island), island))
            .collect();
        let repeat_from = |line: i64| line..line + self.ends.gain();
        let middle = repeat_from(first.midpoint(last));
        let population = cells.iter().filter(|cell| middle.contains(&cell.dot(forwards))).count();

        let cuts: BTreeSet<i64> = islands.iter().map(|(line, _)| *line).filter(|line| middle.contains(line)).collect();
        for cut in cuts.into_iter().take(CUTS) {
            let in_repeat = islands.iter().filter(|(line, _)| repeat_from(cut).contains(line));
            let repeat: Vec<Cell> = in_repeat.flat_map(|(_, island)| island).copied().collect();
            if repeat.len() != population {
                continue;
            }
            let copy = |number: u32| repeat.iter().map(move |&cell| cell + (head - tail) * number.into());
            let Some(one) = self.objects_of(trial, copy(0))? else { continue };
            let Some(several) = self.objects_of(trial, (0..REPEATS).flat_map(copy))? else { continue };
            let mut expected = census_entries(trial.space, &one)?;
            expected.iter_mut().for_each(|entry| entry.count *= REPEATS);
            if census_entries(trial.space, &several)? == expected {
                return Ok(Some(one));
            }
        }
        Ok(None)
    }

    /// Some cells taken apart, if they are objects that never meet.
    fn objects_of(&self, trial: &mut Trial, cells: impl Iterator<Item = Cell>) -> Result<Option<Ash>, Cut> {
        let drawn = trial.space.draw_cells(self.proved.rule.clone(), cells)?;
        Ok(take_apart(trial.space, &self.proved.with_cells(drawn.cells), EFFORT)?.filter(|ash| ash.parts.is_clear))
    }
}
