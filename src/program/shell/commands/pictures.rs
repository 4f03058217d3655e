//! Drawing the pattern: in the terminal, as a PNG, as a GIF.

use super::{Args, Failure, Outcome, Shell};
use crate::program::render::text;
use hashlife::{BigUint, Error, Rect, picture, replace_file};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// The most frames in an animation.
const FRAMES: u64 = 100_000;
/// The most pixels along a side of a cell.
const LARGEST_SCALE: u64 = 1024;

/// The RECT given, which must have cells to draw.
fn area(shell: &mut Shell, args: &mut Args) -> Result<Option<Rect>, Failure> {
    match args.optional(|args| args.rect(shell))? {
        Some(rect) if rect.width == BigUint::ZERO || rect.height == BigUint::ZERO => {
            Err(Failure::new("the rectangle has no cells to draw"))
        }
        rect => Ok(rect),
    }
}

/// Takes `core`, unless it starts a RECT, as a variable of that name can.
fn core(shell: &mut Shell, args: &mut Args) -> Result<Option<Rect>, Failure> {
    if args.left() >= 4 || !args.keyword("core") {
        return Ok(None);
    }
    Ok(shell.universe.ask(|space, now| space.core(now))?)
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
    let core = core(shell, args)?;
    let (area, may_colour) = (area(shell, args)?.or(core), shell.settings.colour);
    let drawn = shell.universe.ask(|space, now| text::show(space, now, area.as_ref(), may_colour))?;
    shell.answer_text(&drawn)
}

pub fn image(shell: &mut Shell, args: &mut Args) -> Outcome {
    let path = picture_path(shell, args, "png")?;
    let mut rect = core(shell, args)?.map(picture::with_margin);
    // A variable may be called `scale`, and start a RECT.
    let mut has_scale = args.left() < 4 && args.keyword("scale");
    if !has_scale {
        rect = area(shell, args)?.or(rect);
        has_scale = args.optional(|args| args.choice(&[("scale", ())]))?.is_some();
    }
    let scale = has_scale.then(|| args.small(shell, "the scale", 1..=LARGEST_SCALE)).transpose()?;
    args.finish()?;
    write_file(&path, |file| {
        shell.universe.ask(|space, now| match scale {
            Some(scale) => space.write_scaled_png(now, rect.as_ref(), scale as usize, &mut *file),
            None => space.write_png(now, rect.as_ref(), &mut *file),
        })
    })
}

pub fn gif(shell: &mut Shell, args: &mut Args) -> Outcome {
    let path = picture_path(shell, args, "gif")?;
    let frames = args.small(shell, "the number of frames", 1..=FRAMES)?;
    let stride = args.optional(|args| args.count(shell, "N"))?.unwrap_or(1u32.into());
    shell.task_in_one_piece(&format!("gif {frames} {stride}"), |shell| {
        shell.universe.transaction(|universe| write_file(&path, |file| universe.write_gif(frames, &stride, file)))
    })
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
