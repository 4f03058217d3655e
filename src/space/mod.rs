//! The engine, behind operations that take and give [`Pattern`] values.
//!
//! Only this folder sees inside a [`Space`]. Those above it are functions of a space and a pattern.

mod bulk;
mod compare;
mod edit;
mod files;
mod make;
mod marks;
mod meta;
mod pattern;
mod query;
mod room;
mod step;
mod trace;

pub use crate::format::ReadOptions;
pub use compare::{Comparison, Relation};
pub(crate) use edit::check_backgrounds;
pub use edit::{Combination, PasteMode};
pub(crate) use pattern::Marks;
pub use pattern::Pattern;
pub use query::Stats;
pub use room::Reservation;
pub(crate) use step::Keeper;

use crate::base::budget::Monitor;
use crate::base::error::Error;
use crate::base::warning::Warning;
use crate::engine::options::Options;
use crate::engine::stride::Engine;

/// Where patterns live. It holds their cells and all that is remembered about their futures, so
/// each pattern gains from the work done on any other.
///
/// No operation changes a [`Pattern`]: it gives a new one. Even questions take `&mut self`, as
/// they may have to free memory first.
///
/// ```
/// use hashlife::{Rule, Space};
///
/// let mut space = Space::default();
/// let glider = space.draw(Rule::default(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// assert_eq!(space.step(&glider, 400u32)?, space.shift(&glider, 100, 100)?);
/// # Ok::<(), hashlife::Error>(())
/// ```
pub struct Space {
    engine: Engine,
    warnings: Vec<Warning>,
}

impl Default for Space {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl std::fmt::Debug for Space {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Space").field("options", &self.engine.options).finish_non_exhaustive()
    }
}

impl Space {
    /// A space with no patterns in it.
    pub fn new(options: Options) -> Self {
        Self { engine: Engine::new(options), warnings: Vec::new() }
    }

    /// The options, as they take effect.
    pub fn options(&self) -> &Options {
        &self.engine.options
    }

    /// Changes the options, and keeps every pattern. If those do not fit in a lower memory limit,
    /// it fails and the options stay. The space's threads end, until a step needs them.
    pub fn configure(&mut self, options: Options) -> Result<(), Error> {
        self.engine.configure(options)
    }

    /// A handle by which another thread can stop the work in this space, or watch it.
    pub fn monitor(&self) -> Monitor {
        self.engine.store.monitor.clone()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// Fails if a stop has been asked for.
    pub(crate) fn heed_stop(&self) -> Result<(), Error> {
        self.engine.store.monitor.check().map_err(|halt| self.explain(halt))
    }

    #[cfg(test)]
    pub(crate) fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Every public operation starts here, as the ids of another space would name other cells.
    pub(crate) fn check_owner(&self, pattern: &Pattern) -> Result<(), Error> {
        if pattern.owner.is(&self.engine.store.monitor) {
            Ok(())
        } else {
            Err(Error::Invalid("the pattern belongs to another universe or space".into()))
        }
    }
}
