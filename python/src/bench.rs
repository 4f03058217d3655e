//! The workbench's edits and searches, which the program runs in its shell.

use crate::call;
use crate::commands::plain;
use crate::convert::{Area, Int, rect};
use crate::errors::invalid;
use crate::handle::Handle;
use crate::turns::lock;
use hashlife::answer::Data;
use hashlife::{Error, limits};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A search of rules fills it in place, so that a stop loses nothing.
#[pyclass(frozen, module = "hashlife._core")]
#[derive(Default)]
pub struct Exploration(Arc<Mutex<hashlife::Exploration>>);

#[pymethods]
impl Exploration {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// The rules are those of two patterns.
    fn fill(
        &self,
        py: Python,
        pattern: &Handle,
        least: &Handle,
        greatest: &Handle,
        limit: Int,
        seconds: Option<f64>,
    ) -> PyResult<()> {
        let (found, limit) = (self.0.clone(), limit.within(0, u64::MAX, "the limit")?);
        let time = seconds.map_or(Ok(Duration::MAX), Duration::try_from_secs_f64).map_err(invalid)?;
        let [pattern, least, greatest] = [pattern, least, greatest].map(|handle| handle.0.clone());
        call::run_long(py, None, move |space| {
            let mut own = hashlife::Exploration::default();
            let outcome = space.explore(&pattern, [least.rule(), greatest.rule()], limit, time, &mut own);
            *lock(&found) = own;
            outcome
        })
    }

    fn answer<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let found = std::mem::take(&mut *lock(&self.0));
        plain(py, found.value())
    }
}

#[pymethods]
impl Handle {
    fn replace(&self, py: Python, old: &Self, new: Option<&Self>, within: Option<Area>) -> PyResult<Self> {
        let (old, new, within) = (old.0.clone(), new.map(|new| new.0.clone()), within.map(rect).transpose()?);
        self.derive(py, move |space, pattern| Ok(space.replace(pattern, &old, new.as_ref(), within.as_ref())?.0))
    }

    fn stream(&self, py: Python, gaps: Vec<Int>) -> PyResult<Self> {
        let gaps = gaps.into_iter().map(|gap| gap.count("a gap")).collect::<PyResult<Vec<_>>>()?;
        self.derive(py, move |space, pattern| space.stream(pattern, &gaps))
    }

    fn fits(&self, py: Python, live: &Self, dead: &Self) -> PyResult<Self> {
        let (live, dead) = (live.0.clone(), dead.0.clone());
        self.derive(py, move |space, pattern| space.fits(pattern, &live, &dead))
    }

    fn convolve(&self, py: Python, other: &Self) -> PyResult<Self> {
        let other = other.0.clone();
        self.derive(py, move |space, pattern| space.convolve(pattern, &other))
    }

    /// With each cell (x, y) at (x * `across`, y * `down`).
    fn spread(&self, py: Python, across: i64, down: i64) -> PyResult<Self> {
        self.derive(py, move |space, pattern| {
            let too_large =
                || Error::Invalid("the product is too large to list; give a pitch that is a power of two".into());
            if space.population(pattern)? > limits::ANALYSED_CELLS.into() {
                return Err(too_large());
            }
            let mut cells = Vec::new();
            space.for_each_run(pattern, |x, y, length, _| {
                cells.extend((0..length as i64).map(|step| (x + step).checked_mul(across).zip(y.checked_mul(down))));
            })?;
            space.draw(
                pattern.rule().without_grid(),
                cells.into_iter().collect::<Option<Vec<_>>>().ok_or_else(too_large)?,
            )
        })
    }
}
