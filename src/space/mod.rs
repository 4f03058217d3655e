//! The store and the engine, behind operations that take and give [`Pattern`] values.

mod bulk;
mod compare;
mod edit;
mod files;
mod jump;
mod make;
mod marks;
mod meta;
mod pace;
mod pattern;
mod query;
mod returns;
mod room;
mod run;
mod strategy;
mod trace;

pub use crate::format::ReadOptions;
pub use compare::Alignment;
pub(crate) use edit::check_backgrounds;
pub use edit::{Combination, PasteMode};
pub(crate) use pattern::Marks;
pub use pattern::Pattern;
pub use query::Stats;
pub use room::Reservation;
pub(crate) use run::{Keeper, Keepsake, Run};

use crate::base::budget::Monitor;
use crate::base::error::{Error, Limit};
use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::options::Options;
use crate::engine::step::Recursion;
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{self, Tree};
use returns::Cycle;
use run::Momentum;
use std::sync::Arc;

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
    pub(crate) store: Store,
    pub(crate) engine: Recursion,
    options: Options,
    /// What the last step learnt, in case the next goes on from where it ended.
    momentum: Option<Momentum>,
    /// The last pattern whose period was found, in case it is stepped next.
    last_cycle: Option<(Pattern, Cycle)>,
    /// The marks that were last brought up to date, and how far they have got.
    last_marks: Option<(Arc<Marks>, Momentum)>,
    warnings: Vec<Warning>,
}

impl Default for Space {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl std::fmt::Debug for Space {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Space").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Space {
    /// A space with no patterns in it.
    pub fn new(options: Options) -> Self {
        let options = options.settled();
        let monitor = Monitor::new(options.memory);
        Self {
            engine: Recursion::new(&monitor, options.threads, options.simd),
            store: Store::new(monitor),
            options,
            momentum: None,
            last_cycle: None,
            last_marks: None,
            warnings: Vec::new(),
        }
    }

    /// The options, as they take effect.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options, and keeps every pattern. If those do not fit in a lower memory limit,
    /// it fails and the options stay. The space's threads end, until a step needs them.
    pub fn configure(&mut self, options: Options) -> Result<(), Error> {
        // The room under an rlimit shrinks as this space uses it, but the limit in force stays safe.
        let safe_memory = options.memory.min(self.options.memory);
        let (mut options, monitor) = (options.settled(), self.monitor());
        options.memory = options.memory.max(safe_memory);
        if monitor.memory() > options.memory {
            self.free(Keep::Nothing)?;
        }
        if !monitor.set_limit(options.memory) {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        self.engine.refit(&mut self.store, options.threads, options.simd);
        self.momentum = None;
        self.options = options;
        Ok(())
    }

    /// A handle by which another thread can stop the work in this space, or watch it.
    pub fn monitor(&self) -> Monitor {
        self.store.monitor.clone()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Every public operation starts here, as the ids of another space would name other cells.
    pub(crate) fn check_owner(&self, pattern: &Pattern) -> Result<(), Error> {
        if pattern.owner.is(&self.store.monitor) {
            Ok(())
        } else {
            Err(Error::Invalid("the pattern belongs to another universe or space".into()))
        }
    }
}

pub(crate) fn check_bits(bits: u64) -> Result<(), Limit> {
    if bits > limits::BITS { Err(Limit::Bits) } else { Ok(()) }
}

/// Fails if a live cell has a coordinate past the limit.
fn check_coordinates(store: &Store, tree: Tree) -> Result<(), Limit> {
    if u64::from(tree.level) <= limits::BITS {
        return Ok(());
    }
    let Some(bounds) = tree::bounds(store, tree) else { return Ok(()) };
    let edges = [bounds.right() - 1u32, bounds.bottom() - 1u32, bounds.x, bounds.y];
    edges.iter().try_for_each(|edge| check_bits(edge.bits()))
}
