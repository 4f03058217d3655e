//! A pattern as a value.

use crate::base::budget::Monitor;
use crate::engine::store::Store;
use crate::engine::stride::Snapshot;
use crate::engine::tree::{Held, Tree};
use crate::format::{Comment, Kind};
use crate::rule::Rule;
use num_bigint::BigUint;
use std::sync::Arc;

/// Cells, with their generation, rule and comments. It is a cheap handle into the
/// [`Space`](crate::Space) that made it, and no other space accepts it.
///
/// Two patterns of one space are equal if they have the same rule, and the same cells in the same
/// place, whatever their comments. The generation counts only where its parity
/// decides the future, as under B0 without S8. Comparing takes no time at any size.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) cells: Held,
    pub(crate) generation: BigUint,
    pub(crate) rule: Rule,
    pub(crate) comments: Arc<[Comment]>,
    pub(crate) owner: Monitor,
    /// `None` if the rule has no marks, or no cell is marked yet.
    pub(crate) marks: Option<Arc<Marks>>,
}

/// Every state of a History or Super pattern, at its own generation or an earlier one.
#[derive(Debug)]
pub(crate) struct Marks {
    pub marked: Pattern,
    /// If so, the generation is the pattern's own.
    pub has_walls: bool,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.rule == other.rule && self.is_out_of_step() == other.is_out_of_step()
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
            marks: None,
        }
    }

    pub(crate) fn tree(&self) -> Tree {
        self.cells.tree()
    }

    /// What the engine steps: the live cells, without comments or marks.
    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot { cells: self.cells.clone(), generation: self.generation.clone(), rule: self.rule.clone() }
    }

    /// A snapshot with this pattern's comments.
    pub(super) fn with_snapshot(&self, Snapshot { cells, generation, rule }: Snapshot) -> Self {
        Self { generation, rule, ..self.with_cells(cells) }
    }

    /// Other cells, none of them marked, with the same generation, rule and comments.
    pub(crate) fn with_cells(&self, cells: Held) -> Self {
        Self { cells, marks: None, ..self.clone() }
    }

    /// The pattern that this one becomes, given the live cells of that generation.
    pub(crate) fn grown_into(&self, cells: Held, generation: BigUint) -> Self {
        let (rule, comments, owner) = (self.rule.clone(), self.comments.clone(), self.owner.clone());
        Self { cells, generation, rule, comments, owner, marks: self.marks_or_fresh() }
    }

    /// Its marks, if its rule has them.
    pub(crate) fn marks_or_fresh(&self) -> Option<Arc<Marks>> {
        let fresh = || Marks { marked: Self { rule: self.rule.with_marks(), ..self.clone() }, has_walls: false };
        self.rule.has_marks().then(|| self.marks.clone().unwrap_or_else(|| fresh().into()))
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.has_walls)
    }

    /// The live cells of a History or Super pattern alone, in their two-state rule. Any other
    /// pattern stays as it is, as does one whose marks count as states.
    pub fn without_marks(&self) -> Self {
        Self { rule: self.rule.without_marks(), marks: None, ..self.clone() }
    }

    /// Whether the cells stored are the dead ones, as in the odd generations of B0 without S8.
    pub(crate) fn has_live_background(&self) -> bool {
        self.rule.strobes() && self.generation.bit(0)
    }

    /// Whether the generation is odd, in a rule where that matters.
    pub(crate) fn is_out_of_step(&self) -> bool {
        self.generation.bit(0) && self.rule.has_even_periods()
    }

    /// The same live cells with no grid around them.
    pub(crate) fn on_plane(&self) -> Self {
        Self { rule: self.rule.without_marks().with_grid(None), marks: None, ..self.clone() }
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
