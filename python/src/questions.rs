//! The analyses. Each answer is a dictionary with the fields of a class in `hashlife._results`.

use crate::convert::{Area, Int, area, rect};
use crate::handle::Handle;
use hashlife::{CensusEntry, Growth, Identity, Object, Period, Statistics, Transform};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Fields<'py> = Bound<'py, PyDict>;

/// The code, the name and the count.
type Entry = (String, Option<&'static str>, Int);

/// A dictionary of the fields named. It returns from the function if one cannot be converted.
macro_rules! fields {
    ($py:expr, $($name:ident: $value:expr),* $(,)?) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)*
        fields
    }};
}

pub(crate) use fields;

fn entries(entries: Vec<CensusEntry>) -> Vec<Entry> {
    entries.into_iter().map(|entry| (entry.apgcode, entry.name, Int::of(entry.count))).collect()
}

fn period_fields<'py>(py: Python<'py>, found: Period) -> PyResult<Fields<'py>> {
    Ok(fields!(py, speed: found.speed(), period: found.period, dx: Int(found.dx), dy: Int(found.dy)))
}

fn identity_fields<'py>(py: Python<'py>, found: Identity) -> PyResult<Fields<'py>> {
    let (dx, dy) = found.shift.unzip();
    let fields = fields!(py,
        kind: found.kind.to_string(),
        from_: Int::of(found.from),
        period: found.period.map(Int::of),
        dx: dx.map(Int),
        dy: dy.map(Int),
        speed: found.speed,
        apgcode: found.apgcode,
        name: found.name,
        output: found.output.map(entries),
    );
    if let Some(figures) = found.statistics {
        fields.update(figure_fields(py, figures)?.as_mapping())?;
    }
    Ok(fields)
}

fn figure_fields<'py>(py: Python<'py>, figures: Statistics) -> PyResult<Fields<'py>> {
    let (least_rule, greatest_rule) = figures.rules.unzip();
    let fields = fields!(py,
        min_population: Int::of(figures.min_population),
        max_population: Int::of(figures.max_population),
        heat: figures.heat,
        rotor: figures.rotor.map(Int::of),
        stator: figures.stator.map(Int::of),
        min_rule: least_rule.map(|rule| rule.to_string()),
        max_rule: greatest_rule.map(|rule| rule.to_string()),
        mod: figures.modulus,
    );
    Ok(fields)
}

fn object_fields<'py>(py: Python<'py>, object: Object) -> PyResult<Fields<'py>> {
    let (x, y, width, height) = area(object.bounds);
    let period = object.period.as_ref();
    Ok(fields!(py,
        apgcode: object.apgcode,
        name: object.name,
        x: x,
        y: y,
        width: width,
        height: height,
        period: period.map(|found| found.period),
        dx: period.map(|found| Int(found.dx.clone())),
        dy: period.map(|found| Int(found.dy.clone())),
        lane: object.lane.map(Int),
        direction: period.and_then(Period::direction),
        speed: period.and_then(Period::speed),
    ))
}

#[pymethods]
impl Handle {
    fn period<'py>(&self, py: Python<'py>, limit: Int) -> PyResult<Option<Fields<'py>>> {
        let limit = limit.small_limit()?;
        let found = self.ask(py, move |space, pattern| space.period(pattern, limit))?;
        found.map(|found| period_fields(py, found)).transpose()
    }

    fn apgcode(&self, py: Python, limit: Int) -> PyResult<Option<String>> {
        let limit = limit.small_limit()?;
        self.ask(py, move |space, pattern| space.apgcode(pattern, limit))
    }

    fn identify<'py>(&self, py: Python<'py>, limit: Int) -> PyResult<Option<Fields<'py>>> {
        let limit = limit.small_limit()?;
        let found = self.ask(py, move |space, pattern| space.identify(pattern, limit))?;
        found.map(|found| identity_fields(py, found)).transpose()
    }

    /// The law, or else the exponent that was measured, if any.
    fn growth<'py>(&self, py: Python<'py>, limit: Int) -> PyResult<(Option<Fields<'py>>, Option<f64>)> {
        let limit = limit.small_limit()?;
        let law = match self.ask(py, move |space, pattern| space.growth(pattern, limit))? {
            Growth::Law(law) => law,
            Growth::Undecided { exponent, .. } => return Ok((None, exponent)),
            _ => return Ok((None, None)),
        };
        let fields = fields!(py,
            degree: law.degree,
            period: law.period,
            coefficient: (Int::of(law.coefficient.0), Int::of(law.coefficient.1)),
            from_: Int::of(law.from),
            checked_at: Int::of(law.checked_at),
        );
        Ok((Some(fields), None))
    }

    /// The objects, the generation at which they were counted, and whether they have settled.
    fn census(&self, py: Python, limit: Int) -> PyResult<Option<(Vec<Entry>, Int, bool)>> {
        let limit = limit.count("the limit")?;
        let census = self.ask(py, move |space, pattern| space.census(pattern, limit.clone()))?;
        Ok(census.map(|census| (entries(census.objects), Int::of(census.generation), census.settled)))
    }

    fn objects<'py>(&self, py: Python<'py>, within: Option<Area>) -> PyResult<Vec<Fields<'py>>> {
        let within = within.map(rect).transpose()?;
        let objects = self.ask(py, move |space, pattern| space.objects(pattern, within.as_ref()))?;
        objects.into_iter().map(|object| object_fields(py, object)).collect()
    }

    fn core(&self, py: Python) -> PyResult<Option<Area>> {
        Ok(self.ask(py, |space, pattern| space.core(pattern))?.map(area))
    }

    /// The count, and the boxes of the first copies.
    fn find(&self, py: Python, object: &Self, listed: Int) -> PyResult<(Int, Vec<Area>)> {
        let (object, listed) = (object.0.clone(), listed.within(0, usize::MAX, "the number listed")?);
        let found = self.ask(py, move |space, pattern| space.find(pattern, &object, listed))?;
        Ok((Int::of(found.count), found.first.into_iter().map(area).collect()))
    }

    fn compare<'py>(&self, py: Python<'py>, source: &Self) -> PyResult<Option<Fields<'py>>> {
        let source = source.0.clone();
        let Some(found) = self.ask(py, move |space, pattern| space.compare(pattern, &source))? else { return Ok(None) };
        let transform = Transform::NAMES.iter().find(|named| named.1 == found.transform).map(|named| named.0);
        Ok(Some(fields!(py, relation: found.relation(), transform: transform, dx: Int(found.dx), dy: Int(found.dy))))
    }
}
