//! Measuring over time.

use super::pictures::{check_extension, write_file};
use super::{Failure, Outcome, Shell};
use crate::base::answer::answer;
use crate::program::render;
use hashlife::picture::Plot;
use hashlife::{BigUint, Spacing};
use std::path::PathBuf;

/// The most bits in all the numbers of a plot.
const POINT_BITS: u64 = 8 << 23;

/// Calls `visit` at so many generations, the first of which is the present, and stays at the last.
fn at_each(shell: &mut Shell, count: u64, spacing: &Spacing, mut visit: impl FnMut(&mut Shell) -> Outcome) -> Outcome {
    shell.task(&format!("series {count} {spacing:?}"), |shell, _| {
        for (_, generation) in (0..count).zip(spacing.starting_at(shell.universe.generation())) {
            shell.advance_to(&generation)?;
            visit(shell)?;
        }
        Ok(())
    })
}

answer! {
    pub struct Measures {
        pub population: BigUint,
        pub width: BigUint,
        pub height: BigUint,
    }
}

pub fn series(shell: &mut Shell, count: BigUint, spacing: Spacing) -> Outcome {
    if !shell.output.json {
        shell.answer("generation,population,width,height", &())?;
    }
    let write_row = |shell: &mut Shell| {
        let (generation, population) = (shell.universe.generation().clone(), shell.universe.population()?);
        let (width, height) =
            shell.universe.bounding_box().map(|bounds| (bounds.width, bounds.height)).unwrap_or_default();
        let row = Measures { population, width, height };
        shell.answer(format_args!("{generation},{},{},{}", row.population, row.width, row.height), &row)?;
        Ok(shell.output.flush()?)
    };
    // A series of 10^100 rows is one that runs until it is stopped.
    shell.transaction(|shell| at_each(shell, count.try_into().unwrap_or(u64::MAX), &spacing, write_row))
}

pub fn plot(shell: &mut Shell, count: u64, spacing: Spacing, path: Option<PathBuf>) -> Outcome {
    path.iter().try_for_each(|path| check_extension(path, "svg"))?;
    let title = shell.universe.snapshot().name().map_or("Population".into(), |name| format!("Population of {name}"));
    let drawn = shell.transaction(|shell| {
        let (mut points, mut bits) = (Vec::new(), 0);
        at_each(shell, count, &spacing, |Shell { universe, .. }| {
            let point = (universe.generation().clone(), universe.population()?);
            bits += point.0.bits() + point.1.bits();
            if bits > POINT_BITS {
                return Err(Failure::new(
                    "the numbers of this plot take more than 8 MiB; use fewer points, or 'series'",
                ));
            }
            points.push(point);
            Ok(())
        })?;
        let plot = Plot::new(&points, matches!(spacing, Spacing::Times(_)));
        match &path {
            Some(path) => write_file(path, |file| Ok(file.write_all(plot.svg(&title).as_bytes())?)).map(|()| None),
            None => Ok(Some(render::plot::text(&plot, render::terminal_size()))),
        }
    })?;
    drawn.map_or(Ok(()), |text| shell.answer_text(text))
}
