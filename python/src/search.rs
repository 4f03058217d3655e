//! Catagolue's soups, and the totals of many.

use crate::call;
use crate::convert::{Int, named};
use crate::errors::invalid;
use crate::handle::Handle;
use crate::questions::{Fields, fields};
use crate::turns::lock;
use hashlife::SoupSymmetry;
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};

fn symmetry_named(name: &str) -> PyResult<SoupSymmetry> {
    let symmetries: Vec<_> = SoupSymmetry::ALL.iter().map(|&symmetry| (symmetry.name(), symmetry)).collect();
    named(&symmetries, name, "symmetry")
}

#[pymethods]
impl Handle {
    fn hashsoup(&self, py: Python, symmetry: &str, seed: String) -> PyResult<Self> {
        let symmetry = symmetry_named(symmetry)?;
        self.derive(py, move |space, like| space.hashsoup(like.rule().clone(), symmetry, &seed))
    }
}

/// What a `hashlife.Haul` wraps. A search fills it in place, so that a stop loses no soup.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Haul(Arc<Mutex<hashlife::Haul>>);

impl Haul {
    fn holding(haul: hashlife::Haul) -> Self {
        Self(Arc::new(haul.into()))
    }

    /// A copy. Holding the GIL meanwhile keeps a fork from inheriting the lock.
    fn totals(&self, _gil: Python) -> hashlife::Haul {
        lock(&self.0).clone()
    }
}

#[pymethods]
impl Haul {
    #[new]
    fn new(like: &Handle, symmetry: &str, seed: &str, start: Int) -> PyResult<Self> {
        let start = start.within(0, u64::MAX, "the first soup's number")?;
        Ok(Self::holding(hashlife::Haul::new(like.0.rule().clone(), symmetry_named(symmetry)?, seed, start)))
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
        self.totals(py).plus(&other.totals(py)).map(Self::holding).map_err(invalid)
    }

    fn record(&self, py: Python) -> String {
        self.totals(py).record()
    }

    fn with_record(&self, py: Python, record: &str) -> PyResult<Self> {
        self.totals(py).with_record(record).map(Self::holding).map_err(invalid)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let haul = self.totals(py);
        let objects = haul.objects().into_iter().map(|entry| (entry.apgcode, entry.name, entry.count, entry.samples));
        Ok(fields!(py,
            soups: haul.soups(),
            seed: haul.seed(),
            symmetry: haul.symmetry().name(),
            rule: haul.rule().to_string(),
            from_: haul.span().start,
            next: haul.span().end,
            objects: Vec::from_iter(objects),
            undecided: Vec::from_iter(haul.undecided()),
            longest: haul.longest(),
        ))
    }
}
