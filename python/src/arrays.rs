//! Cells to and from NumPy's arrays, which this module never imports.
//!
//! The stable ABI of Python 3.10 has no buffers. So an array comes in as `bytes`, and goes out
//! through NumPy's array interface, without a copy.

use crate::call;
use crate::convert::{Area, Int, rect};
use crate::errors::invalid;
use crate::handle::{Handle, Question};
use hashlife::{BigInt, Error, Limit, Pattern, limits};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

/// The memory of a two-dimensional array. NumPy keeps it alive, and is alone in touching it.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Array {
    _items: Box<dyn Send + Sync>,
    address: usize,
    shape: (usize, usize),
    kind: &'static str,
}

impl Array {
    fn new<T: Send + Sync + 'static>(mut items: Vec<T>, shape: (usize, usize), kind: &'static str) -> Self {
        assert_eq!(items.len(), shape.0 * shape.1);
        Self { address: items.as_mut_ptr().expose_provenance(), _items: Box::new(items), shape, kind }
    }
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), false);
        interface.set_item("version", 3)?;
        interface.set_item("shape", self.shape)?;
        interface.set_item("typestr", self.kind)?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}

/// Room for so many cells of `each` items.
fn room_for<T>(cells: impl TryInto<u64>, each: usize) -> Result<Vec<T>, Error> {
    let cells = cells.try_into().ok().filter(|&cells| cells <= limits::LISTED_CELLS).ok_or(Limit::ListedCells)?;
    let (mut items, count) = (Vec::new(), usize::try_from(cells * each as u64).unwrap_or(usize::MAX));
    items.try_reserve_exact(count).map_err(|_| Error::MemoryRefused)?;
    Ok(items)
}

/// The rows of an array of 64-bit integers.
fn rows<const COLUMNS: usize>(bytes: &[u8]) -> impl Iterator<Item = [i64; COLUMNS]> {
    let (numbers, _) = bytes.as_chunks();
    numbers.as_chunks::<COLUMNS>().0.iter().map(|row| row.map(i64::from_ne_bytes))
}

impl Handle {
    /// As [`Self::derive`], but an array too large to draw in a hurry is not begun in one.
    fn draw_from(&self, py: Python, bytes: usize, mut draw: impl Question<Pattern>) -> PyResult<Self> {
        const LARGE: usize = 1 << 22;
        if bytes < LARGE {
            return self.derive(py, draw);
        }
        let like = self.0.clone();
        call::run_long(py, None, move |space| draw(space, &like).map(Self))
    }
}

#[pymethods]
impl Handle {
    fn cells(&self, py: Python, with_states: bool) -> PyResult<Array> {
        let columns = if with_states { 3 } else { 2 };
        self.run(py, move |space, pattern| {
            let mut numbers: Vec<i64> = room_for(space.population(pattern)?, columns)?;
            space.for_each_run(pattern, |x, y, length, state| {
                for x in (0..length).map(|along| x.wrapping_add_unsigned(along)) {
                    numbers.extend([x, y]);
                    numbers.extend(with_states.then_some(i64::from(state)));
                }
            })?;
            let shape = (numbers.len() / columns, columns);
            Ok(Array::new(numbers, shape, if cfg!(target_endian = "little") { "<i8" } else { ">i8" }))
        })
    }

    fn to_array(&self, py: Python, area: Area) -> PyResult<Array> {
        let rect = rect(area)?;
        let [width, height] = [&rect.width, &rect.height].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        let cells = width.saturating_mul(height);
        if cells.max(width).max(height) as u64 > limits::LISTED_CELLS {
            return Err(invalid("an array holds at most 2^32 cells, dead ones included; give a smaller rectangle"));
        }
        self.run(py, move |space, pattern| {
            // The system zeroes these pages as they are touched, but a refusal would abort, so it is asked first.
            room_for::<u8>(cells, 1)?;
            let mut states = vec![0u8; cells];
            let part = space.crop(&pattern.without_marks(), &rect)?;
            let on_plane = space.with_rule(&part, part.rule().without_grid())?;
            let at_origin = space.shift(&on_plane, -&rect.x, -&rect.y)?;
            space.for_each_run(&at_origin, |x, y, length, state| {
                states[y as usize * width + x as usize..][..length as usize].fill(state);
            })?;
            Ok(Array::new(states, (height, width), "|u1"))
        })
    }

    /// A pattern in this rule, from rows of x and y, or of x, y and the state.
    fn draw(&self, py: Python, cells: PyBackedBytes, with_states: bool) -> PyResult<Self> {
        self.draw_from(py, cells.len(), move |space, like| {
            if !with_states {
                return space.draw(like.rule().clone(), rows(&cells).map(|[x, y]| (x, y)));
            }
            let narrow = |[x, y, state]: [i64; 3]| match state.try_into() {
                Ok(state) => Ok((x, y, state)),
                Err(_) => Err(Error::Invalid(format!("the cell ({x}, {y}) has the state {state}, which no rule has"))),
            };
            space.draw_states(like.rule().clone(), rows(&cells).map(narrow).collect::<Result<_, _>>()?)
        })
    }

    /// A pattern in this rule, from rows of `width` states. On a bounded grid they are centred by default.
    fn draw_board(
        &self,
        py: Python,
        states: PyBackedBytes,
        width: usize,
        x: Option<Int>,
        y: Option<Int>,
    ) -> PyResult<Self> {
        let centred = |side: usize| if self.0.rule().has_grid() { -BigInt::from(side / 2) } else { BigInt::ZERO };
        let x = x.map_or_else(|| centred(width), |x| x.0);
        let y = y.map_or_else(|| centred(states.len() / width.max(1)), |y| y.0);
        self.draw_from(py, states.len(), move |space, like| {
            let rule = like.rule();
            let at_origin = space.draw_board(rule.without_grid(), states.chunks(width.max(1)))?;
            let placed = space.shift(&at_origin, x.clone(), y.clone())?;
            space.with_rule(&placed, rule.clone())
        })
    }
}
