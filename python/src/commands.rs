//! The questions and edits of the program's command table, called by name.

use crate::call;
use crate::convert::Int;
use crate::errors::{bug, invalid};
use crate::handle::Handle;
use hashlife::answer::{Fraction, Value};
use hashlife::program::{Call, Parameter, Slot, TABLE, Word};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyList, PyTuple};

#[pymethods]
impl Handle {
    /// The answer to a question, as [plain] data.
    fn ask<'py>(&self, py: Python<'py>, command: &str, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (name, Call::Question(mut work)) = bind(command, arguments)? else {
            return Err(bug("that is no question"));
        };
        let pattern = self.0.clone();
        plain(py, call::run_as(py, name, move |space| work(space, &pattern))?.value())
    }

    fn edit(&self, py: Python, command: &str, arguments: &Bound<PyTuple>) -> PyResult<Self> {
        let (name, Call::Edit(mut work)) = bind(command, arguments)? else { return Err(bug("that is no edit")) };
        let pattern = self.0.clone();
        call::run_as(py, name, move |space| work(space, &pattern)).map(Self)
    }
}

/// A command's name, and its call with these arguments.
fn bind(name: &str, arguments: &Bound<PyTuple>) -> PyResult<(&'static str, Call)> {
    let command = TABLE.find(name).ok_or_else(|| bug(format!("there is no command '{name}'")))?;
    let arguments = command.parameters.iter().zip(arguments).map(|(parameter, argument)| words(parameter, argument));
    Ok((command.name(), command.call(arguments.collect::<PyResult<_>>()?).map_err(invalid)?))
}

/// An argument of several words is a tuple, and one that is left out is the empty tuple.
fn words(parameter: &Parameter, argument: Bound<PyAny>) -> PyResult<Vec<Word>> {
    let word = |(slot, value): (&Slot, Bound<PyAny>)| {
        Ok(match slot {
            Slot::Number => Word::Number(value.extract::<Int>()?.0),
            Slot::Source => Word::Source(value.cast::<Handle>()?.get().0.clone()),
            _ => Word::Text(value.extract()?),
        })
    };
    match argument.cast::<PyTuple>() {
        Ok(tuple) if tuple.is_empty() || parameter.slots.len() > 1 => {
            parameter.slots.iter().zip(tuple).map(word).collect()
        }
        _ => Ok(vec![word((&parameter.slots[0], argument))?]),
    }
}

/// A value as Python's own types. A record is a pair, of the name of its class and a dictionary of its
/// fields. `hashlife._results.typed` makes the objects, so that no Python code runs under Rust's frames.
pub fn plain<'py>(py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Truth(truth) => truth.into_bound_py_any(py),
        Value::Integer(number) => Int(number).into_bound_py_any(py),
        Value::Decimal(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Fraction(Fraction(above, below)) | Value::Mean(Fraction(above, below)) => {
            let parts = [("numerator", Int::of(above.clone())), ("denominator", Int::of(below.clone()))];
            ("Fraction", parts.into_py_dict(py)?).into_bound_py_any(py)
        }
        Value::List(items) => {
            PyList::new(py, items().map(|item| plain(py, item)).collect::<PyResult<Vec<_>>>()?).map(Bound::into_any)
        }
        Value::Table(entries) => dictionary(py, entries),
        Value::Record(name, fields) => {
            let entries =
                fields.into_iter().map(|field| (if field.key == "from" { "from_" } else { field.key }, field.value));
            (name, dictionary(py, entries)?).into_bound_py_any(py)
        }
    }
}

fn dictionary<'py, 'a>(
    py: Python<'py>,
    entries: impl IntoIterator<Item = (impl AsRef<str>, Value<'a>)>,
) -> PyResult<Bound<'py, PyAny>> {
    let dictionary = pyo3::types::PyDict::new(py);
    entries.into_iter().try_for_each(|(key, value)| dictionary.set_item(key.as_ref(), plain(py, value)?))?;
    Ok(dictionary.into_any())
}
