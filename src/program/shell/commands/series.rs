//! Measuring over time.

use super::pictures::{picture_path, write_file};
use super::{Args, Failure, Outcome, Shell};
use crate::program::render;
use hashlife::picture::Plot;
use hashlife::{BigUint, Spacing};
use serde_json::json;

/// The most points in a plot.
const POINTS: u64 = 100_000;
/// The most bits in all of their numbers.
const POINT_BITS: u64 = 8 << 23;

/// `COUNT by N` or `COUNT times N`.
struct Schedule {
    count: u64,
    spacing: Spacing,
}

impl Schedule {
    fn parse(shell: &mut Shell, args: &mut Args, most: u64) -> Result<Self, Failure> {
        let count = args.integer(shell)?;
        // A series of 10^100 rows is one that runs until it is stopped.
        let count = u64::try_from(count.min(u64::MAX.into())).ok().filter(|&count| count <= most);
        let count = count.map_or_else(|| args.refuse(format!("the count must be from 0 to {most}")), Ok)?;
        let multiplies = args.choice(&[("by", false), ("times", true)])?;
        let amount = args.count(shell, "N")?;
        if multiplies && amount == BigUint::ZERO {
            return args.refuse("the generation cannot be multiplied by 0");
        }
        Ok(Self { count, spacing: if multiplies { Spacing::Times(amount) } else { Spacing::By(amount) } })
    }

    /// Calls `visit` now and at each later generation, and stays at the last.
    fn run(&self, shell: &mut Shell, mut visit: impl FnMut(&mut Shell) -> Outcome) -> Outcome {
        shell.task(&format!("series {} {:?}", self.count, self.spacing), |shell, _| {
            for (_, generation) in (0..self.count).zip(self.spacing.starting_at(shell.universe.generation())) {
                shell.advance_to(&generation)?;
                visit(shell)?;
            }
            Ok(())
        })
    }
}

pub fn series(shell: &mut Shell, args: &mut Args) -> Outcome {
    let schedule = Schedule::parse(shell, args, u64::MAX)?;
    if !shell.output.json {
        writeln!(shell.output.stream(), "generation,population,width,height")?;
    }
    shell.transaction(|shell| {
        schedule.run(shell, |Shell { universe, output, .. }| {
            let population = universe.population()?.to_string();
            let [width, height] = universe
                .bounding_box()
                .map(|bounds| [bounds.width, bounds.height])
                .unwrap_or_default()
                .map(|side| side.to_string());
            let generation = universe.generation();
            output.result(
                generation,
                format_args!("{generation},{population},{width},{height}"),
                json!({ "population": population, "width": width, "height": height }),
            )?;
            Ok(output.flush()?)
        })
    })
}

pub fn plot(shell: &mut Shell, args: &mut Args) -> Outcome {
    let schedule = Schedule::parse(shell, args, POINTS)?;
    let path = args.optional(|args| args.choice(&[("to", ())]).and_then(|()| picture_path(shell, args, "svg")))?;
    let title = shell.universe.snapshot().name().map_or("Population".into(), |name| format!("Population of {name}"));
    let drawn = shell.transaction(|shell| {
        let (mut points, mut bits) = (Vec::new(), 0);
        schedule.run(shell, |Shell { universe, .. }| {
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
        let plot = Plot::new(&points, matches!(schedule.spacing, Spacing::Times(_)));
        match &path {
            Some(path) => write_file(path, |file| Ok(file.write_all(plot.svg(&title).as_bytes())?)).map(|()| None),
            None => Ok(Some(render::plot::text(&plot, render::terminal_size()))),
        }
    })?;
    drawn.map_or(Ok(()), |text| shell.answer_text(&text))
}
