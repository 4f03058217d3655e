//! Drawing the pattern: in the terminal, as a PNG, as a GIF.

use super::{Args, Failure, Outcome, Shell};
use crate::atomic::replace_file;
use crate::render::picture::{Animation, Picture};
use crate::render::{self, text::View};
use hashlife::{BigInt, BigUint, Error, Rect, Universe};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// The most frames in an animation.
const FRAMES: u64 = 100_000;

/// The RECT given, which must have cells to draw.
fn area(shell: &mut Shell, args: &mut Args) -> Result<Option<Rect>, Failure> {
    match args.optional(|args| args.rect(shell))? {
        Some(rect) if rect.width == BigUint::ZERO || rect.height == BigUint::ZERO => {
            Err(Failure::new("the rectangle has no cells to draw"))
        }
        rect => Ok(rect),
    }
}

/// What is drawn by default: a small grid whole, and otherwise the live cells.
pub fn extent(universe: &Universe) -> Option<Rect> {
    let is_small = |grid: &Rect| (&grid.width).max(&grid.height) <= &BigUint::from(256u32);
    universe.rule().bounds().filter(is_small).or_else(|| universe.bounding_box())
}

/// An extent with some space around it, unless it is the grid.
fn framed(universe: &Universe, extent: Option<Rect>) -> Rect {
    let rect = extent.unwrap_or_else(|| Rect::new(0, 0, 1u32, 1u32));
    if universe.rule().bounds().as_ref() == Some(&rect) {
        return rect;
    }
    let margin = (&rect.width).max(&rect.height) / 40u32 + 1u32;
    let shift = BigInt::from(margin.clone());
    Rect::new(rect.x - &shift, rect.y - &shift, rect.width + &margin * 2u32, rect.height + &margin * 2u32)
}

/// Takes the name of a picture, which must not promise another kind of file.
pub fn picture_path(shell: &mut Shell, args: &mut Args, kind: &str) -> Result<PathBuf, Failure> {
    let path = args.path(shell)?;
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case(kind)) {
        return args.refuse(format!("this writes {}, so the name must end in .{kind}", kind.to_uppercase()));
    }
    Ok(path)
}

pub fn show(shell: &mut Shell, args: &mut Args) -> Outcome {
    let Some(rect) = area(shell, args)?.or_else(|| extent(&shell.universe)) else { return shell.answer_text("empty") };
    let (columns, rows) = render::terminal_size();
    let view = View::fitting(rect, (columns, rows.saturating_sub(3).max(1)));
    let lines = view.draw(&mut shell.universe)?;
    shell.answer_text(&format!("{}\n{}", view.heading(), lines.join("\n")))
}

pub fn image(shell: &mut Shell, args: &mut Args) -> Outcome {
    let path = picture_path(shell, args, "png")?;
    let rect = area(shell, args)?.unwrap_or_else(|| framed(&shell.universe, extent(&shell.universe)));
    write_file(&path, |file| Picture::fitting(rect, 1600).write_png(&mut shell.universe, file))
}

pub fn gif(shell: &mut Shell, args: &mut Args) -> Outcome {
    let path = picture_path(shell, args, "gif")?;
    let frames = args.small(shell, "the number of frames", 1..=FRAMES)?;
    let stride = args.optional(|args| args.count(shell, "N"))?.unwrap_or(1u32.into());
    let start = shell.universe.generation().clone();
    let generations = || (0..frames).map(|frame| &start + &stride * frame);
    shell.universe.transaction(|universe| {
        write_file(&path, |file| {
            // A first run finds the area that holds every frame.
            let mut all = None;
            for generation in generations() {
                universe.goto(generation)?;
                all = all.into_iter().chain(extent(universe)).reduce(union);
            }
            let mut animation = Animation::new(Picture::fitting(framed(universe, all), 800), file)?;
            for generation in generations() {
                universe.goto(generation)?;
                animation.add_frame(universe)?;
            }
            animation.finish()
        })
    })
}

fn union(a: Rect, b: Rect) -> Rect {
    let span = |a: (BigInt, BigUint), b: (BigInt, BigUint)| {
        let (start, end) = ((&a.0).min(&b.0).clone(), (a.0 + BigInt::from(a.1)).max(b.0 + BigInt::from(b.1)));
        (start.clone(), (end - start).into_parts().1)
    };
    let ((x, width), (y, height)) = (span((a.x, a.width), (b.x, b.width)), span((a.y, a.height), (b.y, b.height)));
    Rect { x, y, width, height }
}

/// Writes a picture, as atomically as `save` does a pattern.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Outcome {
    let written = replace_file(path, |file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok::<(), Error>(out.flush()?)
    });
    written.map_err(|error| Failure::during(&format!("write {}", path.display()), error))
}
