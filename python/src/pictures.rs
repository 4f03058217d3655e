//! Pictures of a pattern, and its measures over time.

use crate::convert::{Area, Int, rect};
use crate::errors::invalid;
use crate::handle::Handle;
use crate::output::Output;
use hashlife::picture::{self, Plot};
use hashlife::{BigUint, Rect, Space, Spacing, program};
use pyo3::prelude::*;

/// The generation, the population and the box.
type Row = (BigUint, BigUint, Option<Rect>);

/// A number for people, shortened if it is long.
#[pyfunction]
pub fn brief(number: Int) -> String {
    picture::brief(number.0.magnitude())
}

/// The text of one of the page's files.
#[pyfunction]
pub fn page_file(name: &str) -> PyResult<&'static str> {
    program::page_file(name).ok_or_else(|| invalid(format!("the page has no file {name}")))
}

/// A pattern that is ready for a viewer to draw.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Scene(picture::Scene);

#[pymethods]
impl Scene {
    /// As JSON.
    fn facts(&self) -> String {
        self.0.facts().to_string()
    }

    fn frame(&self, view: &str) -> PyResult<Vec<u8>> {
        self.0.frame(view.as_bytes()).map_err(invalid)
    }
}

fn drawn_area(area: Option<Area>) -> PyResult<Option<Rect>> {
    match area.map(rect).transpose()? {
        Some(rect) if rect.width == BigUint::ZERO || rect.height == BigUint::ZERO => {
            Err(invalid("the rectangle has no cells to draw"))
        }
        rect => Ok(rect),
    }
}

fn framing(area: Option<Area>, has_margin: bool, scale: Option<Int>) -> PyResult<(Option<Rect>, Option<usize>)> {
    let area = drawn_area(area)?.map(|area| if has_margin { picture::with_margin(area) } else { area });
    Ok((area, scale.map(|scale| scale.within(1, 1024, "the scale")).transpose()?))
}

impl Handle {
    fn rows(&self, py: Python, count: Int, amount: Int, multiplies: bool) -> PyResult<Vec<Row>> {
        let (count, amount) = (count.within(0, usize::MAX, "the count")?, amount.count("the spacing")?);
        if multiplies && amount == BigUint::ZERO {
            return Err(invalid("the generation cannot be multiplied by 0"));
        }
        let spacing = if multiplies { Spacing::Times(amount) } else { Spacing::By(amount) };
        self.run(py, move |space, first| {
            let (mut now, mut rows) = (first.clone(), Vec::new());
            for generation in spacing.starting_at(first.generation()).take(count) {
                now = space.step(&now, &generation - now.generation())?;
                rows.push((generation, space.population(&now)?, space.bounding_box(&now)?));
            }
            Ok(rows)
        })
    }
}

#[pymethods]
impl Handle {
    fn show(&self, py: Python, area: Option<Area>, may_colour: bool) -> PyResult<String> {
        let area = drawn_area(area)?;
        self.run(py, move |space, pattern| program::show(space, pattern, area.as_ref(), may_colour))
    }

    fn scene(&self, py: Python) -> PyResult<Scene> {
        self.run(py, Space::scene).map(Scene)
    }

    fn png(&self, py: Python, area: Option<Area>, has_margin: bool, scale: Option<Int>) -> PyResult<Vec<u8>> {
        let (area, scale) = framing(area, has_margin, scale)?;
        self.run(py, move |space, pattern| Output::of(|out| space.write_png(pattern, area.as_ref(), scale, out)))
    }

    fn gif(
        &self,
        py: Python,
        frames: Int,
        stride: Int,
        area: Option<Area>,
        has_margin: bool,
        scale: Option<Int>,
    ) -> PyResult<Vec<u8>> {
        let (area, scale) = framing(area, has_margin, scale)?;
        let (frames, stride) = (frames.within(1, 100_000, "the number of frames")?, stride.count("the step")?);
        self.run(py, move |space, pattern| {
            Output::of(|out| space.write_gif(pattern, frames, &stride, area.as_ref(), scale, out))
        })
    }

    /// Each generation, with its population, width and height.
    fn series(&self, py: Python, count: Int, amount: Int, multiplies: bool) -> PyResult<Vec<(Int, Int, Int, Int)>> {
        let measures = |(generation, population, bounds): Row| {
            let (width, height) = bounds.map(|bounds| (bounds.width, bounds.height)).unwrap_or_default();
            [generation, population, width, height].map(Int::of).into()
        };
        Ok(self.rows(py, count, amount, multiplies)?.into_iter().map(measures).collect())
    }

    fn plot(&self, py: Python, count: Int, amount: Int, multiplies: bool) -> PyResult<String> {
        let rows = self.rows(py, count, amount, multiplies)?;
        let points: Vec<_> = rows.into_iter().map(|(generation, population, _)| (generation, population)).collect();
        let title = self.0.name().map_or("Population".into(), |name| format!("Population of {name}"));
        Ok(py.detach(|| Plot::new(&points, multiplies).svg(&title)))
    }
}
