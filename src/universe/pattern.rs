//! A pattern as a value.

use crate::format::{Comment, Kind};
use crate::monitor::Monitor;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{Held, Tree};
use num_bigint::BigUint;
use std::sync::Arc;

/// Cells, with their generation, rule and comments. It is a cheap handle into the
/// [`Universe`](crate::Universe) that made it, and no other universe accepts it.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) cells: Held,
    pub(crate) generation: BigUint,
    pub(crate) rule: Rule,
    pub(crate) comments: Arc<[Comment]>,
    pub(super) owner: Monitor,
}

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
