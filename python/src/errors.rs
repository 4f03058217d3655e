//! From the library's errors and warnings to those of `hashlife._errors`.

use crate::callbacks::call_back;
use hashlife::{Error, Warning};
use pyo3::import_exception;
use pyo3::prelude::*;
use std::any::Any;
use std::fmt::Display;
use std::path::Path;

import_exception!(hashlife._errors, InvalidError);
import_exception!(hashlife._errors, OutOfMemoryError);
import_exception!(hashlife._errors, InternalError);

/// Why an operation gave no result.
pub enum Failure {
    Error(Error),
    Panic(String),
}

impl Failure {
    pub fn panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        Self::Panic(formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic").into())
    }

    /// The exception, which names the file that was being read or written.
    pub fn exception(self, path: Option<&Path>) -> PyErr {
        let place = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
        match self {
            Self::Panic(message) => bug(message),
            Self::Error(Error::Io(error)) => Python::attach(|py| {
                let cause = (error.raw_os_error(), error.to_string(), path.map(Path::as_os_str));
                let made = call_back(py, || py.import("hashlife._errors")?.call_method1("file_error", cause));
                made.map_or(error.into(), |made| made.map_or_else(|other| other, PyErr::from_value))
            }),
            Self::Error(error @ Error::OutOfMemory { .. }) => {
                OutOfMemoryError::new_err(format!("{place}{error}; configure(memory=...) sets the limit"))
            }
            Self::Error(error @ Error::MemoryRefused) => OutOfMemoryError::new_err(format!("{place}{error}")),
            Self::Error(error) => invalid(format!("{place}{error}")),
        }
    }
}

pub fn invalid(message: impl Display) -> PyErr {
    InvalidError::new_err(message.to_string())
}

pub fn bug(message: impl Display) -> PyErr {
    InternalError::new_err(format!("{message}; this is a bug in hashlife, so please report it"))
}

pub fn warn(py: Python, warning: &Warning) -> PyResult<()> {
    let issue = || py.import("hashlife._errors")?.call_method1("warn", (warning.to_string(),));
    call_back(py, issue).transpose().map(drop)
}
