//! The operations of a [`Space`], applied to the present.

use super::{Change, Universe};
use crate::base::error::Error;
use crate::base::geometry::{Rect, Transform};
use crate::engine::stride::Keepsake;
use crate::format::Format;
use crate::objects::analysis::{Census, Matches, Period};
use crate::rule::Rule;
use crate::space::{Keeper, PasteMode, Pattern, ReadOptions, Space, Stats};
use num_bigint::{BigInt, BigUint};
use std::cell::Cell;
use std::io::{self, Read, Write};
use std::path::Path;

/// Loading and saving.
impl Universe {
    /// [Reads](Space::read) a pattern, leaving the universe as it is.
    pub fn read(&mut self, input: impl Read, options: &ReadOptions) -> Result<Pattern, Error> {
        // There is no second attempt, so history that is in the way goes first.
        if self.space.uses_more_than_one_in(2) {
            self.space.prepare_for_stream()?;
            if self.space.uses_more_than_one_in(3) {
                self.history.give_up(Keepsake::Undo, &self.now);
            }
        }
        self.space.read(input, options)
    }

    /// Makes a pattern the present, and what [`reset`](Self::reset) returns to.
    pub fn load(&mut self, pattern: &Pattern) -> Result<(), Error> {
        self.change(Change::Load, |space, _| space.fitted(pattern.clone()))
    }

    /// [Reads](Self::read) a pattern under its own rule, and [loads](Self::load) it.
    pub fn load_from(&mut self, input: impl Read) -> Result<(), Error> {
        let pattern = self.read(input, &ReadOptions::default())?;
        self.load(&pattern)
    }

    /// Loads an empty universe at generation 0.
    pub fn load_empty(&mut self, rule: Rule) {
        let empty = self.space.empty(rule);
        self.commit(Change::Load, empty);
    }

    /// Loads a random rectangle, as [`Space::soup`] makes it.
    pub fn load_soup(&mut self, rule: Rule, width: u32, height: u32, percent: u8, seed: u64) -> Result<(), Error> {
        self.change(Change::Load, |space, _| space.soup(rule.clone(), width, height, percent, seed))
    }

    /// Writes the pattern. If it is past a limit of the format, nothing is written.
    pub fn write(&mut self, format: Format, out: impl Write) -> Result<(), Error> {
        self.ask_for_output(out, |space, now, out| space.write(now, format, out))
    }

    /// Saves atomically, as [`Space::save`] does.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.ask(|space, now| space.save(now, &path))
    }

    /// As [`save`](Self::save), whatever the extension.
    pub fn save_as(&mut self, path: impl AsRef<Path>, format: Format, gzipped: bool) -> Result<(), Error> {
        self.ask(|space, now| space.save_as(now, &path, format, gzipped))
    }

    /// As [`Self::ask`], for work that cannot start again once it has written something.
    fn ask_for_output<T>(
        &mut self,
        mut out: impl Write,
        mut work: impl FnMut(&mut Space, &Pattern, &mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let begun = Cell::new(false);
        let mut out = Watched { out: &mut out, begun: &begun };
        self.ask_while(|| !begun.get(), |space, now| work(space, now, &mut out))
    }
}

/// Output that notes its first use.
struct Watched<'a> {
    out: &'a mut dyn Write,
    begun: &'a Cell<bool>,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.begun.set(true);
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Edits. Each fails, changing nothing, if it would put live cells outside a bounded grid.
impl Universe {
    /// Makes what `work` gives the present. It is run as by [`ask`](Self::ask).
    pub fn edit(&mut self, mut work: impl FnMut(&mut Space, &Pattern) -> Result<Pattern, Error>) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| work(space, now).and_then(|edited| space.fitted(edited)))
    }

    /// Changes the rule, and keeps the cells.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| space.with_rule(now, rule.clone()))
    }

    /// Makes a pattern of this universe's space the present. Unlike [`load`](Self::load), this
    /// leaves what [`reset`](Self::reset) returns to.
    pub fn restore(&mut self, pattern: &Pattern) -> Result<(), Error> {
        self.change(Change::Edit, |space, _| space.fitted(pattern.clone()))
    }

    /// Makes one cell live or dead.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<(), Error> {
        let (x, y) = (x.into(), y.into());
        self.change(Change::Edit, |space, now| space.set(now, x.clone(), y.clone(), alive))
    }

    /// Kills the cells inside a rectangle.
    pub fn clear(&mut self, rect: &Rect) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| space.clear(now, rect))
    }

    /// Kills the cells outside a rectangle.
    pub fn crop(&mut self, rect: &Rect) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| space.crop(now, rect))
    }

    /// Moves every cell.
    pub fn shift(&mut self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<(), Error> {
        let (dx, dy) = (dx.into(), dy.into());
        self.change(Change::Edit, |space, now| space.shift(now, dx.clone(), dy.clone()))
    }

    /// Rotates or reflects every cell about (0, 0).
    pub fn transform(&mut self, transform: Transform) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| space.transform(now, transform))
    }

    /// Pastes a pattern's cells, transformed, with the corner of their box at (`x`, `y`).
    pub fn paste(
        &mut self,
        pattern: &Pattern,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        transform: Transform,
        mode: PasteMode,
    ) -> Result<(), Error> {
        let (x, y) = (x.into(), y.into());
        self.change(Change::Edit, |space, now| space.paste(now, pattern, x.clone(), y.clone(), transform, mode))
    }
}

/// Questions, which leave the universe as it is.
impl Universe {
    /// Whether a cell is live.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.state(x, y) != 0
    }

    /// The state of a cell.
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        self.space.state(&self.now, x, y).expect("the present is of this space")
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.space.bounds(&self.now)
    }

    /// The number of live cells.
    pub fn population(&mut self) -> Result<BigUint, Error> {
        self.ask(Space::population)
    }

    /// The number of live cells in a rectangle.
    pub fn population_in(&mut self, rect: &Rect) -> Result<BigUint, Error> {
        self.ask(|space, now| space.crop(&now.without_marks(), rect).and_then(|part| space.population(&part)))
    }

    /// Calls `visit` with the x and y of each live cell, or of each `within` a rectangle, in
    /// reading order, until it fails.
    pub fn for_each_cell(
        &mut self,
        within: Option<&Rect>,
        mut visit: impl FnMut(BigInt, BigInt) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.for_each_state(within, |x, y, _| visit(x, y))
    }

    /// As [`for_each_cell`](Self::for_each_cell), with each cell's state.
    pub fn for_each_state(
        &mut self,
        within: Option<&Rect>,
        mut visit: impl FnMut(BigInt, BigInt, u8) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let part =
            self.ask(|space, now| within.map_or(Ok(now.clone()), |rect| space.crop(&now.without_marks(), rect)))?;
        let mut visited = 0;
        self.ask(|space, _| space.visit_cells(&part, &mut visited, &mut visit))
    }

    /// A SHA-256 digest of the cells, the same wherever they lie and in every release.
    pub fn digest(&mut self) -> Result<[u8; 32], Error> {
        self.ask(Space::digest)
    }

    /// See [`Space::densities`].
    pub fn densities(&mut self, rect: &Rect, zoom: u32, width: usize, height: usize) -> Result<Vec<f32>, Error> {
        self.ask(|space, now| space.densities(now, rect, zoom, width, height))
    }

    /// What the engine holds, and how it runs.
    pub fn stats(&self) -> Stats {
        self.space.stats()
    }

    /// See [`Space::period`].
    pub fn period(&mut self, limit: u64) -> Result<Option<Period>, Error> {
        self.ask(|space, now| space.period(now, limit))
    }

    /// See [`Space::apgcode`].
    pub fn apgcode(&mut self, limit: u64) -> Result<Option<String>, Error> {
        self.ask(|space, now| space.apgcode(now, limit))
    }

    /// See [`Space::census`].
    pub fn census(&mut self, limit: impl Into<BigUint>) -> Result<Option<Census>, Error> {
        let limit = limit.into();
        self.ask(|space, now| space.census(now, limit.clone()))
    }

    /// See [`Space::find`].
    pub fn find(&mut self, object: &Pattern, listed: usize) -> Result<Matches, Error> {
        self.ask(|space, now| space.find(now, object, listed))
    }
}

/// Questions that step the universe. If one fails, the universe stays as it was.
impl Universe {
    /// Runs to where the pattern [settles](Space::stabilize), and returns true. If that is
    /// undecided after `limit` generations, it stays there and returns false.
    pub fn stabilize(&mut self, limit: impl Into<BigUint>) -> Result<bool, Error> {
        let limit = limit.into();
        let (reached, settled) = self.ask(|space, now| space.stabilize(now, limit.clone()))?;
        self.commit(Change::Step, reached);
        Ok(settled)
    }

    /// Runs until a cell in `rect` is live, as [`Space::reach`] does, and returns true. If none is
    /// within `limit` generations, it stays there and returns false.
    pub fn reach(&mut self, rect: &Rect, limit: impl Into<BigUint>) -> Result<bool, Error> {
        let limit = limit.into();
        let (reached, has_arrived) = self.ask(|space, now| space.reach(now, rect, limit.clone()))?;
        self.commit(Change::Step, reached);
        Ok(has_arrived)
    }

    /// Writes an animation from the present on, as [`Space::write_gif`] does, and stays at its last frame.
    pub fn write_gif(&mut self, frames: u64, stride: &BigUint, out: impl Write) -> Result<(), Error> {
        let last = self.ask_for_output(out, |space, now, out| space.write_gif(now, frames, stride, out))?;
        self.commit(Change::Step, last);
        Ok(())
    }

    /// Steps by `generations` if the [set stepper](crate::reference::CellSet) agrees cell for
    /// cell. If it does not, which is a bug in this library, it returns false and stays.
    pub fn verify(&mut self, generations: u64) -> Result<bool, Error> {
        let agreed = self.ask(|space, now| space.verify(now, generations))?;
        Ok(agreed.map(|reached| self.commit(Change::Step, reached)).is_some())
    }
}
