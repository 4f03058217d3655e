//! How the shared space uses the machine.

use crate::call;
use crate::commands::plain;
use crate::convert::{Int, named};
use crate::errors::invalid;
use hashlife::answer::Data;
use hashlife::{Algorithm, program};
use pyo3::prelude::*;

/// Changes the options that are given.
#[pyfunction]
pub fn configure(py: Python, memory: Option<&str>, threads: Option<Int>, algorithm: Option<&str>) -> PyResult<()> {
    let size = |text| program::size(text).map_err(|cause| invalid(format!("the memory cannot be '{text}': {cause}")));
    let memory = memory.map(size).transpose()?.map(program::engine_share);
    let threads = threads.map(|threads| threads.within(1, 1024, "the number of threads")).transpose()?;
    let algorithm = algorithm.map(|name| named(Algorithm::NAMES, name, "algorithm")).transpose()?;
    call::run(py, move |space| {
        let mut options = space.options().clone();
        options.memory = memory.unwrap_or(options.memory);
        options.threads = threads.unwrap_or(options.threads);
        options.algorithm = algorithm.unwrap_or(options.algorithm);
        space.configure(options)
    })
}

#[pyfunction]
pub fn stats(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    plain(py, call::run(py, |space| Ok(space.stats()))?.value())
}
