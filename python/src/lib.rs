//! `hashlife._core`: the library's operations, on one space that the whole process shares.
//!
//! The classes that users see are in `python/hashlife`, with their defaults and their documentation.
//! Here each call only converts its arguments, and [runs](call::run) on the space. Most are [`commands`]
//! of the program's table, and need no code of their own.

mod arrays;
mod bench;
mod call;
mod callbacks;
mod commands;
mod convert;
mod errors;
mod files;
mod handle;
mod output;
mod pictures;
mod search;
mod settings;
mod turns;

use pyo3::prelude::*;

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, or it would end the interpreter");

// Calls take their turns under the GIL: see `turns`.
#[pymodule(gil_used = true)]
mod _core {
    use super::*;

    #[pymodule_export]
    use super::{
        arrays::Array,
        bench::Exploration,
        callbacks::before_exit,
        files::{Collection, builtin_names, inline_pattern, no_such_pattern, read_bytes, read_file, rule, write_file},
        handle::Handle,
        pictures::{Scene, brief, page_file},
        search::Haul,
        settings::{configure, stats},
        turns::{after_fork_in_child, after_fork_in_parent, before_fork},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn check_environment(_module: &Bound<PyModule>) -> PyResult<()> {
        hashlife::program::widest_vectors().map(drop).map_err(errors::invalid)
    }

    /// Runs the `hashlife` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| hashlife::program::main(arguments))
    }

    /// For the test that a panic, after so many seconds of work, leaves the interpreter running.
    #[pyfunction]
    fn provoke_panic(py: Python, seconds: f64) -> PyResult<()> {
        call::run(py, move |_| {
            std::thread::sleep(std::time::Duration::from_secs_f64(seconds));
            panic!("a panic that a test asked for")
        })
    }
}
