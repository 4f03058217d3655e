//! Drawing the pattern: in the terminal, as a PNG, as a GIF.

use super::{Failure, Outcome, Shell};
use crate::program::render::text;
use crate::program::shell::argument::Area;
use hashlife::{BigUint, Error, Rect, Space, picture, replace_file};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// The rectangle that an area stands for, which must have cells to draw.
pub fn rect_of(shell: &mut Shell, area: Option<Area>) -> Result<Option<Rect>, Failure> {
    match area {
        Some(Area::Rect(rect)) if rect.width == BigUint::ZERO || rect.height == BigUint::ZERO => {
            Err(Failure::new("the rectangle has no cells to draw"))
        }
        Some(Area::Rect(rect)) => Ok(Some(rect)),
        Some(Area::Core) => Ok(shell.universe.ask(Space::core)?),
        None => Ok(None),
    }
}

/// The same for a picture in a file, where the core has some space around it.
fn framed(shell: &mut Shell, area: Option<Area>) -> Result<Option<Rect>, Failure> {
    let has_margin = matches!(area, Some(Area::Core));
    Ok(rect_of(shell, area)?.map(|rect| if has_margin { picture::with_margin(rect) } else { rect }))
}

/// The name of a picture must not promise another kind of file.
pub fn check_extension(path: &Path, kind: &str) -> Outcome {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case(kind)) {
        return Err(Failure::new(format!("this writes {}, so the name must end in .{kind}", kind.to_uppercase())));
    }
    Ok(())
}

pub fn show(shell: &mut Shell, area: Option<Area>) -> Outcome {
    let (rect, may_colour) = (rect_of(shell, area)?, shell.has_colour());
    let drawn = shell.universe.ask(|space, now| text::show(space, now, rect.as_ref(), may_colour))?;
    shell.answer_text(drawn)
}

pub fn web(shell: &mut Shell) -> Outcome {
    if !shell.settings.has_prompt {
        return Err(Failure::new("'web' needs a terminal; --web serves the page without one"));
    }
    shell.wants_page = true;
    Ok(())
}

pub fn image(shell: &mut Shell, path: PathBuf, area: Option<Area>, scale: Option<usize>) -> Outcome {
    check_extension(&path, "png")?;
    let rect = framed(shell, area)?;
    write_file(&path, |file| {
        shell.universe.ask_for_output(file, |space, now, out| space.write_png(now, rect.as_ref(), scale, out))
    })
}

pub fn gif(
    shell: &mut Shell,
    path: PathBuf,
    frames: u64,
    stride: BigUint,
    area: Option<Area>,
    scale: Option<usize>,
) -> Outcome {
    check_extension(&path, "gif")?;
    let rect = framed(shell, area)?;
    shell.task_in_one_piece(&format!("gif {frames} {stride}"), |shell| {
        let mut last = shell.universe.snapshot();
        write_file(&path, |file| {
            last = shell.universe.ask_for_output(file, |space, now, out| {
                space.write_gif(now, frames, &stride, rect.as_ref(), scale, out)
            })?;
            Ok(())
        })?;
        Ok(shell.universe.advance(|_, _| Ok((last.clone(), ())))?)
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
