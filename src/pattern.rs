//! A pattern as a value.

use crate::format::{Comment, Kind};
use crate::monitor::Monitor;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{Held, Tree};
use num_bigint::BigUint;
use std::sync::Arc;

/// Cells, with their generation, rule and comments. It is a cheap handle into the
/// [`Space`](crate::Space) that made it, and no other space accepts it.
///
/// Two patterns of one space are equal if they have the same rule, and the same cells in the same
/// place, whatever their generations and comments. Comparing takes no time at any size.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) cells: Held,
    pub(crate) generation: BigUint,
    pub(crate) rule: Rule,
    pub(crate) comments: Arc<[Comment]>,
    pub(crate) owner: Monitor,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.owner.is(&other.owner) && self.tree() == other.tree() && self.rule == other.rule
    }
}

impl Eq for Pattern {}

impl Pattern {
    pub(crate) fn new(store: &mut Store, tree: Tree, rule: Rule) -> Self {
        Self {
            cells: Held::new(store, tree),
            generation: BigUint::ZERO,
            rule,
            comments: Arc::new([]),
            owner: store.monitor.clone(),
        }
    }

    pub(crate) fn tree(&self) -> Tree {
        self.cells.tree()
    }

    /// Other cells, with the same generation, rule and comments.
    pub(crate) fn with_cells(&self, cells: Held) -> Self {
        Self { cells, ..self.clone() }
    }

    /// The same cells with no grid around them.
    pub(crate) fn on_plane(&self) -> Self {
        Self { rule: self.rule.with_grid(None), ..self.clone() }
    }

    /// The generation of the cells.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The rule that the cells follow.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether no cell is live.
    pub fn is_empty(&self) -> bool {
        self.tree().is_empty()
    }

    /// About what this handle costs to keep, beside the cells, which its space counts.
    pub fn bytes(&self) -> usize {
        const ROOT: usize = 48;
        let comments: usize = self.comments.iter().map(|comment| size_of::<Comment>() + comment.text.len()).sum();
        let holders = Arc::strong_count(&self.comments);
        size_of::<Self>() + ROOT + self.generation.bits().div_ceil(8) as usize + comments / holders
    }

    /// Its name, if its file gave one.
    pub fn name(&self) -> Option<&str> {
        self.texts(Kind::Name).next()
    }

    /// Who found it, if its file says.
    pub fn author(&self) -> Option<&str> {
        self.texts(Kind::Author).next()
    }

    /// Its other lines of comment, which are free of control codes.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.texts(Kind::Remark)
    }

    fn texts(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.comments.iter().filter(move |comment| comment.kind == kind).map(|comment| comment.text.as_str())
    }
}
