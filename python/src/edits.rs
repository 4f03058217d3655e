//! Patterns from patterns, and soups.

use crate::convert::{Area, Int, named, rect};
use crate::handle::Handle;
use hashlife::{Combination, PasteMode, Space, Transform};
use pyo3::prelude::*;

const OPERATORS: &[(&str, Combination)] =
    &[("|", Combination::Or), ("&", Combination::And), ("^", Combination::Xor), ("-", Combination::Minus)];

#[pymethods]
impl Handle {
    fn with_rule(&self, py: Python, like: &Self) -> PyResult<Self> {
        let rule = like.0.rule().clone();
        self.derive(py, move |space, pattern| space.with_rule(pattern, rule.clone()))
    }

    /// No cells, at generation 0 in this rule.
    fn empty(&self, py: Python) -> PyResult<Self> {
        self.derive(py, |space, like| Ok(space.empty(like.rule().clone())))
    }

    fn soup(&self, py: Python, width: Int, height: Int, percent: Int, seed: Int) -> PyResult<Self> {
        let (width, height) = (width.within(0, u32::MAX, "the width")?, height.within(0, u32::MAX, "the height")?);
        let (percent, seed) = (percent.within(0, 100, "the percentage")?, seed.within(0, u64::MAX, "the seed")?);
        self.derive(py, move |space, like| space.soup(like.rule().clone(), width, height, percent, seed))
    }

    fn set(&self, py: Python, x: Int, y: Int, state: Int) -> PyResult<Self> {
        let state = state.within(0, self.0.rule().with_marks().states() - 1, "in this rule a state")? as u8;
        self.derive(py, move |space, pattern| space.set_state(pattern, x.0.clone(), y.0.clone(), state))
    }

    fn recolor(&self, py: Python, old: Int, new: Int) -> PyResult<Self> {
        let (from, to) = (old.within(0, u8::MAX, "a state")?, new.within(0, u8::MAX, "a state")?);
        self.derive(py, move |space, pattern| space.recolour(pattern, from, to))
    }

    fn with_markings(&self, py: Python) -> PyResult<Self> {
        self.derive(py, Space::with_marks)
    }

    fn drop_markings(&self, py: Python) -> PyResult<Self> {
        self.derive(py, Space::drop_marks)
    }

    fn clear(&self, py: Python, area: Area) -> PyResult<Self> {
        let rect = rect(area)?;
        self.derive(py, move |space, pattern| space.clear(pattern, &rect))
    }

    fn crop(&self, py: Python, area: Area) -> PyResult<Self> {
        let rect = rect(area)?;
        self.derive(py, move |space, pattern| space.crop(pattern, &rect))
    }

    fn shift(&self, py: Python, dx: Int, dy: Int) -> PyResult<Self> {
        self.derive(py, move |space, pattern| space.shift(pattern, dx.0.clone(), dy.0.clone()))
    }

    fn transform(&self, py: Python, name: &str) -> PyResult<Self> {
        let transform = named(Transform::NAMES, name, "transform")?;
        self.derive(py, move |space, pattern| space.transform(pattern, transform))
    }

    fn combine(&self, py: Python, other: &Self, operator: &str) -> PyResult<Self> {
        let (other, how) = (other.0.clone(), named(OPERATORS, operator, "operator")?);
        self.derive(py, move |space, pattern| space.combine(pattern, &other, how))
    }

    /// `source`, so many generations later in this rule.
    fn phase(&self, py: Python, source: &Self, generations: Int) -> PyResult<Self> {
        let (source, generations) = (source.0.clone(), generations.count("the phase")?);
        self.derive(py, move |space, like| space.phase(&source, like.rule(), generations.clone()))
    }

    fn paste(&self, py: Python, source: &Self, x: Int, y: Int, transform: &str, mode: &str) -> PyResult<Self> {
        let (transform, mode) =
            (named(Transform::NAMES, transform, "transform")?, named(PasteMode::NAMES, mode, "mode")?);
        let source = source.0.clone();
        self.derive(py, move |space, pattern| space.paste(pattern, &source, x.0.clone(), y.0.clone(), transform, mode))
    }

    fn rewind(&self, py: Python, generations: Int) -> PyResult<Self> {
        let generations = generations.count("the generations to rewind")?;
        self.derive(py, move |space, pattern| space.rewind(pattern, &generations))
    }

    fn envelope(&self, py: Python, generations: Int) -> PyResult<Self> {
        let generations = generations.count("the generations of an envelope")?;
        self.derive(py, move |space, pattern| space.envelope(pattern, generations.clone()))
    }

    fn metafy(&self, py: Python, on: &Self, off: &Self, pitch: Int) -> PyResult<Self> {
        let (on, off, pitch) = (on.0.clone(), off.0.clone(), pitch.count("the pitch")?);
        self.derive(py, move |space, pattern| space.metafy(pattern, &on, &off, pitch.clone()))
    }

    fn sample(&self, py: Python, x: Int, y: Int, pitch: Int) -> PyResult<Self> {
        let pitch = pitch.count("the pitch")?;
        self.derive(py, move |space, pattern| space.sample(pattern, x.0.clone(), y.0.clone(), pitch.clone()))
    }
}
