//! The totals of many soups.

use crate::call;
use crate::commands::plain;
use crate::convert::Int;
use crate::errors::invalid;
use crate::handle::Handle;
use crate::turns::lock;
use hashlife::answer::Data;
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};

/// What a `hashlife.Haul` wraps. A search fills it in place, so that a stop loses no soup.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Haul(Arc<Mutex<hashlife::Haul>>);

impl Haul {
    fn holding(haul: hashlife::Haul) -> Self {
        Self(Arc::new(haul.into()))
    }

    /// A copy. Holding the GIL meanwhile keeps a fork from inheriting the lock.
    fn copy(&self, _gil: Python) -> hashlife::Haul {
        lock(&self.0).clone()
    }
}

#[pymethods]
impl Haul {
    #[new]
    fn new(like: &Handle, symmetry: &str, seed: &str, start: Int) -> PyResult<Self> {
        let start = start.within(0, u64::MAX, "the first soup's number")?;
        Ok(Self::holding(hashlife::Haul::new(like.0.rule().clone(), symmetry.parse().map_err(invalid)?, seed, start)))
    }

    #[staticmethod]
    fn of_patterns(like: &Handle) -> Self {
        Self::holding(hashlife::Haul::of_patterns(like.0.rule().clone()))
    }

    /// Counts some patterns, each with its name.
    fn add(&self, py: Python, patterns: Vec<(PyRef<Handle>, String)>) -> PyResult<()> {
        let (haul, before) = (self.0.clone(), lock(&self.0).soups());
        let patterns: Vec<_> = patterns.into_iter().map(|(handle, name)| (handle.0.clone(), name)).collect();
        call::run_long(py, None, move |space| {
            let mut haul = lock(&haul);
            // Those that were counted before the call had to make way are not counted again.
            let rest = patterns[(haul.soups() - before) as usize..].iter();
            let soups = rest.map(|(pattern, name)| space.given_soup(&haul, pattern, name.clone()));
            let mut soups = soups.collect::<Result<Vec<_>, _>>()?;
            space.search_given(&mut haul, |_| Ok(std::mem::take(&mut soups)))
        })
    }

    /// Searches until it has so many soups.
    fn fill(&self, py: Python, count: Int) -> PyResult<()> {
        let (haul, count) = (self.0.clone(), count.within(0, u64::MAX, "the number of soups")?);
        call::run_long(py, None, move |space| {
            let mut haul = lock(&haul);
            let remaining = count.saturating_sub(haul.soups());
            space.search(&mut haul, remaining)
        })
    }

    fn plus(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.copy(py).plus(&other.copy(py)).map(Self::holding).map_err(invalid)
    }

    fn record(&self, py: Python) -> String {
        self.copy(py).record()
    }

    fn to_catagolue(&self, py: Python) -> PyResult<String> {
        self.copy(py).to_catagolue().map_err(invalid)
    }

    fn with_record(&self, py: Python, record: &str) -> PyResult<Self> {
        self.copy(py).with_record(record).map(Self::holding).map_err(invalid)
    }

    fn answer<'py>(&self, py: Python<'py>, stopped: bool) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.copy(py).totals(stopped).value())
    }
}
