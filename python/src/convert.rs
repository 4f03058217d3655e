//! Numbers of any size, rectangles and names, between Python and the library.
//!
//! PyO3 converts an older `num-bigint` than the library's, so large numbers travel as bytes.

use crate::errors::invalid;
use hashlife::{BigInt, BigUint, Rect};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

/// A Python `int`, or on the way in anything with `__index__`.
pub struct Int(pub BigInt);

/// x, y, width and height.
pub type Area = (Int, Int, Int, Int);

impl Int {
    pub fn of(number: impl Into<BigInt>) -> Self {
        Self(number.into())
    }

    /// The number, which as `what` cannot be negative.
    pub fn count(self, what: &str) -> PyResult<BigUint> {
        self.0.try_into().map_err(|_| invalid(format!("{what} cannot be negative")))
    }

    /// The number, which as `what` must lie from `least` to `most`.
    pub fn within<N>(self, least: N, most: N, what: &str) -> PyResult<N>
    where
        N: TryFrom<BigInt> + PartialOrd + std::fmt::Display,
    {
        let number = N::try_from(self.0).ok().filter(|number| (&least..=&most).contains(&number));
        number.ok_or_else(|| invalid(format!("{what} must be from {least} to {most}")))
    }
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let py = object.py();
        match object.extract::<i64>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => {}
            small => return small.map(Self::of),
        }
        let number = object.call_method0("__index__")?;
        let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = number.call_method("to_bytes", (length, "little"), Some(&[("signed", true)].into_py_dict(py)?))?;
        Ok(Self(BigInt::from_signed_bytes_le(bytes.extract()?)))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let Ok(small) = i64::try_from(&self.0) {
            return Ok(PyInt::new(py, small).into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&[("signed", true)].into_py_dict(py)?))
    }
}

pub fn rect((x, y, width, height): Area) -> PyResult<Rect> {
    Ok(Rect::new(x.0, y.0, width.count("the width")?, height.count("the height")?))
}

pub fn area(rect: Rect) -> Area {
    (Int(rect.x), Int(rect.y), Int::of(rect.width), Int::of(rect.height))
}

/// The choice that has this name, in any letter case.
pub fn named<T: Copy>(choices: &[(&str, T)], name: &str, what: &str) -> PyResult<T> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name));
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        invalid(format!("there is no {what} '{name}'; there are {}", names.join(", ")))
    })
}
