//! A pattern of the shared space, with the operations that are no [command](crate::commands), or are called so
//! often that they go round the table.

use crate::call;
use crate::convert::{Area, Int, area, named, rect};
use crate::errors::bug;
use hashlife::{Combination, Error, Growth, Pattern, Space};
use pyo3::prelude::*;

/// What a `hashlife.Pattern` wraps. An empty one also stands for its rule.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Handle(pub Pattern);

/// Something to do with a pattern: see [`call::Work`].
pub trait Question<T>: FnMut(&mut Space, &Pattern) -> Result<T, Error> + Send + 'static {}

impl<T, F: FnMut(&mut Space, &Pattern) -> Result<T, Error> + Send + 'static> Question<T> for F {}

impl Handle {
    pub fn run<T: Send + 'static>(&self, py: Python, mut question: impl Question<T>) -> PyResult<T> {
        let pattern = self.0.clone();
        call::run(py, move |space| question(space, &pattern))
    }

    pub fn derive(&self, py: Python, work: impl Question<Pattern>) -> PyResult<Self> {
        self.run(py, work).map(Self)
    }

    /// The pattern that `work` reaches, if it says that it is the one sought.
    fn seek(&self, py: Python, work: impl Question<(Pattern, bool)>) -> PyResult<Option<Self>> {
        let (reached, is_decided) = self.run(py, work)?;
        Ok(is_decided.then_some(Self(reached)))
    }
}

#[pymethods]
impl Handle {
    fn generation(&self) -> Int {
        Int::of(self.0.generation().clone())
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn state_count(&self) -> u32 {
        self.0.rule().states()
    }

    /// The name, the author and the other comments.
    fn notes(&self) -> (Option<&str>, Option<&str>, Vec<&str>) {
        (self.0.name(), self.0.author(), self.0.comments().collect())
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn population(&self, py: Python) -> PyResult<Int> {
        self.run(py, Space::population).map(Int::of)
    }

    fn bbox(&self, py: Python) -> PyResult<Option<Area>> {
        Ok(self.run(py, |space, pattern| space.bounding_box(pattern))?.map(area))
    }

    fn get(&self, py: Python, x: Int, y: Int) -> PyResult<u8> {
        self.run(py, move |space, pattern| space.state(pattern, x.0.clone(), y.0.clone()))
    }

    fn core(&self, py: Python) -> PyResult<Option<Area>> {
        Ok(self.run(py, Space::core)?.map(area))
    }

    fn growth_exponent(&self, py: Python, limit: Int) -> PyResult<Option<f64>> {
        let limit = limit.count("the limit")?.try_into().unwrap_or(u64::MAX);
        Ok(match self.run(py, move |space, pattern| space.growth(pattern, limit))? {
            Growth::Law(law) => Some(law.degree.into()),
            Growth::Undecided { exponent, .. } => exponent,
            _ => None,
        })
    }

    fn with_rule(&self, py: Python, like: &Self) -> PyResult<Self> {
        let rule = like.0.rule().clone();
        self.derive(py, move |space, pattern| space.with_rule(pattern, rule.clone()))
    }

    fn with_markings(&self, py: Python) -> PyResult<Self> {
        self.derive(py, Space::with_marks)
    }

    fn drop_markings(&self, py: Python) -> PyResult<Self> {
        self.derive(py, Space::drop_marks)
    }

    fn combine(&self, py: Python, other: &Self, operator: &str) -> PyResult<Self> {
        let (other, how) = (other.0.clone(), named(Combination::NAMES, operator, "operator")?);
        self.derive(py, move |space, pattern| space.combine(pattern, &other, how))
    }

    fn step(&self, py: Python, generations: Int) -> PyResult<Self> {
        let generations = generations.count("a step (rewind goes back)")?;
        self.derive(py, move |space, pattern| space.step(pattern, generations.clone()))
    }

    fn verify(&self, py: Python, generations: Int) -> PyResult<Self> {
        let generations = generations.within(0, 1_000_000_000, "the generations to verify")?;
        let agreed = self.run(py, move |space, pattern| space.verify(pattern, generations))?;
        agreed.map(Self).ok_or_else(|| bug("the engine and the plain stepper disagree"))
    }

    fn stabilize(&self, py: Python, limit: Int) -> PyResult<Option<Self>> {
        let limit = limit.count("the limit")?;
        self.seek(py, move |space, pattern| space.stabilize(pattern, limit.clone()))
    }

    fn reach(&self, py: Python, target: Area, limit: Option<Int>) -> PyResult<Option<Self>> {
        let (target, limit) = (rect(target)?, limit.map(|limit| limit.count("the limit")).transpose()?);
        self.seek(py, move |space, pattern| {
            let by_default = space.reach_limit(pattern, &target)?;
            space.reach(pattern, &target, limit.clone().unwrap_or(by_default))
        })
    }
}
