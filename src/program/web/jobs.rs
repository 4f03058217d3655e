//! What the shell does for the page. Only [`run`] and [`open`] change the universe.

use super::board::{Board, JobNotes, Seen};
use crate::program::shell::{Failure, Input, Origin, Shell, quoted};
use hashlife::{BigUint, Error, Format, Pattern, Rect, Space, Transform, Universe};
use hyper::body::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{self, Write};

/// A download has at most so many bytes, and the clipboard so many.
const LARGEST_DOWNLOAD: usize = 256 << 20;
const LARGEST_CLIP: usize = 3 << 20;

pub type Job = Box<dyn FnOnce(&mut Shell) + Send>;

#[derive(Deserialize)]
pub struct Run {
    text: String,
    /// All that one gesture does, such as a run or a stroke of the pen, is one change to undo.
    gesture: Option<String>,
    #[serde(default)]
    aside: bool,
    #[serde(default)]
    seen: Seen,
}

pub fn run(shell: &mut Shell, board: &Board, Run { text, gesture, aside, seen }: Run) -> Value {
    let before = shell.universe.revision();
    let continues = gesture.as_ref().is_some_and(|gesture| board.is_continued(gesture, before));
    board.console().add_command(&text, continues);
    let run_text = |shell: &mut Shell| {
        let mut input = Input::new(Origin::default());
        input.feed(shell, &text).and_then(|()| input.finish(shell))
    };
    change(shell, board, &text, aside, seen, |shell| {
        let Some(gesture) = gesture else { return run_text(shell) };
        // What was done before a failure stays, as it does at the prompt.
        let outcome =
            Universe::transaction_in(shell, |shell| &mut shell.universe, |shell| Ok::<_, Failure>(run_text(shell)))?;
        let now = shell.universe.revision();
        if continues && now != before {
            shell.universe.join_last_changes();
        }
        if continues || now != before {
            board.note_gesture(gesture, now);
        }
        outcome
    })
}

#[derive(Deserialize)]
pub struct Open {
    name: String,
    #[serde(default)]
    seen: Seen,
}

pub fn open(shell: &mut Shell, board: &Board, (Open { name, seen }, bytes): (Open, Bytes)) -> Value {
    let name = format!("{name:.255}").replace(char::is_control, " ");
    let text = format!("load {}", quoted(&name));
    board.console().add_command(&text, false);
    change(shell, board, &text, false, seen, |shell| shell.load_upload(&name, &bytes))
}

/// Runs commands, and tells how they went and where the universe then stands.
fn change(
    shell: &mut Shell,
    board: &Board,
    text: &str,
    is_aside: bool,
    seen: Seen,
    work: impl FnOnce(&mut Shell) -> Result<(), Failure>,
) -> Value {
    board.turn_notes(is_aside);
    let is_done = board.while_busy(shell, text, |shell| match work(shell) {
        Ok(()) => true,
        Err(Failure::Quit) => shell.report(Failure::new("the page cannot quit; the program ends at its terminal")) == 0,
        Err(failure) => shell.report(failure) == 0,
    });
    let JobNotes { answer, error, warning, .. } = board.turn_notes(false);
    json!({ "done": is_done, "answer": answer, "error": error, "warning": warning, "status": board.status(seen) })
}

/// Runs work that changes nothing, and that the console need not hear of.
fn quietly<T>(
    shell: &mut Shell,
    board: &Board,
    text: &str,
    work: impl FnOnce(&mut Shell) -> Result<T, Failure>,
) -> Result<T, String> {
    let listener = shell.output.listener.take();
    let outcome = board.while_busy(shell, text, |shell| shell.supervised("show", work));
    shell.output.listener = listener;
    outcome.map_err(
        |failure| if let Failure::Problem(problem) = failure { problem.message } else { "it was stopped".into() },
    )
}

/// A pattern in any format as one word of RLE, which `paste` takes.
pub fn clip(shell: &mut Shell, board: &Board, text: Bytes) -> Result<Vec<u8>, String> {
    quietly(shell, board, "reading the clipboard", |shell| {
        let source = shell.source_from(&text)?;
        let rle = written(shell, "paste that", LARGEST_CLIP, |space, out| space.write(&source, Format::Rle, out))?;
        let rle = String::from_utf8_lossy(&rle);
        let cells =
            rle.lines().skip_while(|line| !line.starts_with("x =")).skip(1).take_while(|line| !line.starts_with('#'));
        Ok(cells.flat_map(str::bytes).collect())
    })
}

#[derive(Deserialize)]
pub struct Sketch {
    source: String,
    /// The most pixels along a side.
    side: usize,
    transform: Option<String>,
    #[serde(default)]
    phase: u64,
}

/// A frame of a source as `paste` would make it, with its corner at that of a pixel.
pub fn sketch(
    shell: &mut Shell,
    board: &Board,
    Sketch { source, side, transform, phase }: Sketch,
) -> Result<Vec<u8>, String> {
    let named = Transform::NAMES.iter().find(|(name, _)| Some(*name) == transform.as_deref());
    let transform = named.map_or(Transform::Identity, |named| named.1);
    quietly(shell, board, "drawing a picture", |shell| {
        let source = shell.source(&source)?;
        let scene = shell.universe.ask(|space, now| {
            let later = if phase > 0 { space.phase(&source, now.rule(), phase)? } else { source.clone() };
            let on_plane = space.with_rule(&later, later.rule().without_grid())?;
            let turned = space.transform(&on_plane, transform)?;
            let (x, y) = space.bounding_box(&turned)?.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
            space.moved(&turned, -x, 1 - y).and_then(|placed| space.scene(&placed))
        })?;
        Ok(scene.whole_frame(side))
    })
}

#[derive(Deserialize)]
pub struct Export {
    /// An extension of a pattern file, `png`, `gif`, `hl` for a command file, or `clipboard`.
    format: String,
    rect: Option<[String; 4]>,
    /// For a GIF: its frames, and the generations between them.
    frames: Option<(u64, String)>,
}

/// The pattern or a part of it, as a file.
pub fn export(shell: &mut Shell, board: &Board, Export { format, rect, frames }: Export) -> Result<Vec<u8>, String> {
    let rect = rect.map(|[x, y, width, height]| {
        Ok(Rect { x: x.parse()?, y: y.parse()?, width: width.parse()?, height: height.parse()? })
    });
    let (frames, stride) = frames.unwrap_or((1, "1".into()));
    let numbers = rect.transpose().and_then(|rect| Ok((rect, stride.parse::<BigUint>()?)));
    let (rect, stride) = numbers.map_err(|error: num_bigint::ParseBigIntError| error.to_string())?;
    quietly(shell, board, "writing a file", |shell| {
        let whole = shell.universe.snapshot();
        let part =
            shell.universe.ask(|space, now| rect.as_ref().map_or(Ok(now.clone()), |rect| space.crop(now, rect)))?;
        match &*format {
            "clipboard" => written(shell, "copy that", LARGEST_CLIP, |space, out| space.write(&part, Format::Rle, out)),
            "png" => written(shell, "draw that", LARGEST_DOWNLOAD, |space, out| {
                space.write_png(&part, rect.as_ref(), None, out)
            }),
            "gif" => written(shell, "draw that", LARGEST_DOWNLOAD, |space, out| {
                space.write_gif(&whole, frames, &stride, rect.as_ref(), None, out).map(drop)
            }),
            "hl" => command_file(shell, &part),
            extension => saved(shell, &part, extension),
        }
    })
}

fn command_file(shell: &mut Shell, now: &Pattern) -> Result<Vec<u8>, Failure> {
    let (mut journal, revision) = (shell.journal.take().unwrap_or_default(), shell.universe.revision());
    let file = written(shell, "spell the pattern out", LARGEST_DOWNLOAD, |space, out| {
        journal.write(space, (revision, now), out)
    });
    shell.journal = Some(journal);
    file
}

/// The very file that `save` writes.
fn saved(shell: &mut Shell, pattern: &Pattern, extension: &str) -> Result<Vec<u8>, Failure> {
    let save = |space: &mut Space, out: &mut dyn Write| {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(format!("pattern.{}", extension.replace(['/', '\\'], "")));
        space.save(pattern, &path)?;
        Ok(io::copy(&mut std::fs::File::open(path)?, out).map(drop)?)
    };
    written(shell, "save that", LARGEST_DOWNLOAD, save)
}

/// What `write` writes, if that is at `most` so many bytes. A failure says that it was part of `action`.
fn written(
    shell: &mut Shell,
    action: &str,
    most: usize,
    mut write: impl FnMut(&mut Space, &mut dyn Write) -> Result<(), Error>,
) -> Result<Vec<u8>, Failure> {
    let mut out = Limited { bytes: Vec::new(), most };
    let outcome = shell.universe.ask_for_output(&mut out, |space, _, out| write(space, out));
    outcome.map(|()| out.bytes).map_err(|error| Failure::during(action, error))
}

struct Limited {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.most {
            return Err(io::Error::other(format!("it takes more than {} MiB; 'save' it as .mc", self.most >> 20)));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
