//! The marks of History and Super patterns, which come along without being asked about.
//!
//! Such a pattern's own cells are the live ones, in the two-state rule, so steps and questions cost
//! what they do in that rule. Beside them it keeps every state as it was at some earlier generation.
//! Those are stepped up to date only when something shows them: a picture, a file or an edit.
//!
//! Walls (state 6) are the exception, because they kill their neighbours. A pattern that has any is
//! stepped with all of its states.

use super::Space;
use crate::base::error::{Error, Halt};
use crate::engine::store::Store;
use crate::engine::tree::{self, Op, Tree};
use crate::rule::Rule;
use crate::space::{Marks, Pattern};
use std::array::from_fn;

const WALL: usize = 6;

impl Space {
    /// The pattern with its marks as states, in a rule of 7 or 26, so that questions count them. A
    /// pattern that has no marks is given back as it is.
    pub fn with_marks(&mut self, pattern: &Pattern) -> Result<Pattern, Error> {
        self.check_owner(pattern)?;
        let Some(marks) = pattern.marks_or_fresh() else { return Ok(pattern.clone()) };
        let mut marked = marks.marked.snapshot();
        if marked.generation < pattern.generation {
            marked = self.engine.step_aside(marked, &pattern.generation)?;
        }
        Ok(pattern.with_snapshot(marked))
    }

    /// The live cells of a History or Super pattern in their two-state rule, whether or not its
    /// marks count as states. Any other pattern stays as it is.
    pub fn drop_marks(&mut self, pattern: &Pattern) -> Result<Pattern, Error> {
        self.check_owner(pattern)?;
        if !pattern.rule.counts_marks() {
            return Ok(pattern.without_marks());
        }
        Ok(self.fold_marks(pattern.clone(), &pattern.rule.to_string().parse()?)?.without_marks())
    }

    /// With every cell of one state, which may be a mark, in another.
    pub fn recolour(&mut self, pattern: &Pattern, from: u8, to: u8) -> Result<Pattern, Error> {
        if from == 0 {
            return Err(Error::Invalid("state 0 fills all of empty space, so it cannot be replaced".into()));
        }
        [from, to].into_iter().try_for_each(|state| super::edit::check_state(state, &pattern.rule.with_marks()))?;
        let states = from_fn(|state| if state == usize::from(from) { to } else { state as u8 });
        self.edit_with_marks(pattern, |store, tree| tree::recolour(store, tree, &states))
    }

    /// The reverse of [`Self::with_marks`], where `rule` is the two-state one. If that has no
    /// marks, the pattern stays as it is.
    pub(crate) fn fold_marks(&mut self, marked: Pattern, rule: &Rule) -> Result<Pattern, Error> {
        if !rule.has_marks() {
            return Ok(marked);
        }
        let live = self.build(|store| live_cells(store, marked.tree()))?;
        let walls =
            self.build(|store| tree::recolour(store, marked.tree(), &from_fn(|state| u8::from(state == WALL))))?;
        let pattern = Pattern { rule: rule.clone(), ..marked.with_cells(live) };
        Ok(Pattern { marks: Some(Marks { marked, has_walls: !walls.tree().is_empty() }.into()), ..pattern })
    }

    /// As [`Self::edit`], for a change that treats marks as it does live cells.
    pub(super) fn edit_with_marks(
        &mut self,
        pattern: &Pattern,
        change: impl FnMut(&mut Store, Tree) -> Result<Tree, Halt>,
    ) -> Result<Pattern, Error> {
        let marked = self.with_marks(pattern)?;
        let edited = self.edit(&marked, change)?;
        self.fold_marks(edited, &pattern.rule)
    }

    /// The live cells of `edited`, among the marks of `original`.
    pub(crate) fn among_marks_of(&mut self, original: &Pattern, edited: Pattern) -> Result<Pattern, Error> {
        if !original.rule.has_marks() {
            return Ok(edited);
        }
        self.edit_with_marks(original, |store, marked| with_live_cells(store, marked, edited.tree()))
    }

    /// The live cells of `edited`, among the marks that `merge` makes of those of `original` and
    /// of a `source`. A rule that cannot have marks takes just the source's live cells.
    pub(super) fn among_marks_of_both(
        &mut self,
        original: &Pattern,
        source: &Pattern,
        edited: Pattern,
        merge: impl Fn(&mut Store, Tree, Tree) -> Result<Tree, Halt>,
    ) -> Result<Pattern, Error> {
        let brought = self.with_marks(source)?;
        let brings_marks = brought.tree() != source.tree();
        let rule =
            if brings_marks { original.rule.carrying_marks_of(&source.rule) } else { Some(original.rule.clone()) };
        let Some(rule) = rule.filter(Rule::has_marks) else {
            return self.live_cells_alone(source, "a paste into this rule").map(|_| edited);
        };
        let original = self.with_rule(original, rule)?;
        self.edit_with_marks(&original, |store, own| {
            merge(store, own, brought.tree()).and_then(|marked| with_live_cells(store, marked, edited.tree()))
        })
    }

    /// The live cells, for `what` to go by, unless they do not decide their own future.
    pub(crate) fn live_cells_alone(&self, pattern: &Pattern, what: &str) -> Result<Pattern, Error> {
        self.check_owner(pattern)?;
        if pattern.has_walls() {
            return Err(Error::Invalid(format!(
                "{what} goes by the live cells alone, but this pattern has walls (state 6), which kill their \
                 neighbours; recolor them to 0, or count its markings as states"
            )));
        }
        Ok(pattern.without_marks())
    }
}

/// The cells of odd states, as state 1.
fn live_cells(store: &mut Store, marked: Tree) -> Result<Tree, Halt> {
    tree::recolour(store, marked, &from_fn(|state| state as u8 % 2))
}

/// Marked cells, brought to life or killed so that the `live` ones are live.
fn with_live_cells(store: &mut Store, marked: Tree, live: Tree) -> Result<Tree, Halt> {
    // A mark stays on its cell where it has both a live and a dead form.
    let flipped = from_fn(|state| match state as u8 {
        3 | 5 => 4,
        4 => 3,
        state @ (7 | 9 | 11) => state + 1,
        8 => 7,
        _ => 0,
    });
    let were_live = live_cells(store, marked)?;
    let changing = tree::combine(store, Op::Xor, were_live, live)?;
    let staying = tree::combine(store, Op::Minus, marked, changing)?;
    let changed =
        tree::combine(store, Op::And, marked, changing).and_then(|old| tree::recolour(store, old, &flipped))?;
    let states = tree::combine(store, Op::Or, staying, changed)?;
    tree::combine(store, Op::Or, live, states)
}
