//! The full-screen animation.

use super::{Failure, Outcome, Shell};
use crate::program::render::numbers::brief;
use crate::program::render::{
    self,
    text::{Style, View},
};
use crate::program::shell::argument::Area;
use crate::program::terminal::FullScreen;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use hashlife::{BigUint, Error, Monitor, Rect, Universe};
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(50);
const KEYS: &str = "arrows pan | + - zoom | f follow | ] [ speed | space pause | . step | q leave";

pub fn watch(shell: &mut Shell, stride: BigUint, area: Option<Area>) -> Outcome {
    if !io::stdout().is_terminal() || shell.output.json || shell.output.is_for_page {
        return Err(Failure::new("'watch' needs a terminal; 'gif' writes an animation to a file"));
    }
    let rect = super::pictures::rect_of(shell, area)?;
    shell.task_in_one_piece("watch", |shell| animate(shell, stride, rect))
}

fn animate(shell: &mut Shell, stride: BigUint, rect: Option<Rect>) -> Outcome {
    shell.supervisor.hide_progress();
    let screen = FullScreen::enter()?;
    let keyboard = Keyboard::listen(shell.universe.monitor())?;
    let following = rect.is_none();
    let view = View::filling(rect.unwrap_or(Rect::new(0, 0, 1u32, 1u32)), size(), shell.style());
    let mut player = Player { stride, paused: false, following, view, style: shell.style() };
    let watched = shell.universe.transaction(|universe| match player.play(universe, &keyboard.keys) {
        Err(Error::Stopped) if keyboard.leaving.load(Relaxed) => Ok(()),
        other => other,
    });
    drop(keyboard);
    drop(screen);
    Ok(watched?)
}

fn extent(universe: &mut Universe) -> Result<Option<Rect>, Error> {
    universe.ask(|space, now| space.with_marks(now).and_then(|marked| space.extent(&marked)))
}

/// The room for the picture, between the two lines of text above it and the one below.
fn size() -> (usize, usize) {
    let (columns, rows) = render::terminal_size();
    (columns, rows.saturating_sub(3).max(1))
}

/// Reads keys on a thread of its own, so that leaving can stop a slow frame.
struct Keyboard {
    keys: Receiver<KeyCode>,
    leaving: Arc<AtomicBool>,
}

impl Keyboard {
    fn listen(monitor: Monitor) -> io::Result<Self> {
        let (sender, keys) = mpsc::channel();
        let keyboard = Self { keys, leaving: Arc::default() };
        let leaving = keyboard.leaving.clone();
        std::thread::Builder::new().spawn(move || read_keys(sender, &leaving, &monitor))?;
        Ok(keyboard)
    }
}

impl Drop for Keyboard {
    /// Waits for the thread to end, lest it take keys meant for the prompt. The wait is bounded,
    /// because crossterm never returns from reading a terminal that has gone.
    fn drop(&mut self) {
        self.leaving.store(true, Relaxed);
        while self.keys.recv_timeout(Duration::from_secs(1)).is_ok() {}
    }
}

fn read_keys(keys: Sender<KeyCode>, leaving: &AtomicBool, monitor: &Monitor) {
    while !leaving.load(Relaxed) {
        match event::poll(FRAME).and_then(|ready| ready.then(event::read).transpose()) {
            Ok(Some(Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }))) => match code {
                KeyCode::Esc | KeyCode::Char('q' | 'Q') => break,
                KeyCode::Char('c' | 'd') if modifiers.contains(KeyModifiers::CONTROL) => break,
                _ => _ = keys.send(code),
            },
            Ok(_) => {}
            Err(_) => break,
        }
    }
    if !leaving.swap(true, Relaxed) {
        monitor.stop();
    }
}

struct Player {
    stride: BigUint,
    paused: bool,
    /// Whether the view moves to keep the whole pattern in sight.
    following: bool,
    view: View,
    style: Style,
}

impl Player {
    /// Runs until it is stopped.
    fn play(&mut self, universe: &mut Universe, keys: &Receiver<KeyCode>) -> Result<(), Error> {
        if self.following {
            self.fit(universe)?;
        }
        loop {
            let due = Instant::now() + FRAME;
            self.view.resize(size());
            if self.following && extent(universe)?.is_some_and(|extent| !self.view.contains(&extent)) {
                self.fit(universe)?;
            }
            self.draw(universe)?;
            while let Ok(key) = keys.recv_timeout(due.saturating_duration_since(Instant::now())) {
                self.press(key, universe)?;
            }
            if !self.paused {
                universe.step(self.stride.clone())?;
            }
        }
    }

    fn fit(&mut self, universe: &mut Universe) -> Result<(), Error> {
        self.following = true;
        if let Some(extent) = extent(universe)? {
            self.view = View::filling(extent, size(), self.style);
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode, universe: &mut Universe) -> Result<(), Error> {
        let before = self.view.clone();
        match key {
            KeyCode::Left | KeyCode::Char('h') => self.view.pan(-1, 0),
            KeyCode::Right | KeyCode::Char('l') => self.view.pan(1, 0),
            KeyCode::Up | KeyCode::Char('k') => self.view.pan(0, -1),
            KeyCode::Down | KeyCode::Char('j') => self.view.pan(0, 1),
            KeyCode::Char('+' | '=') => self.view.zoom(-1, size()),
            KeyCode::Char('-' | '_') => self.view.zoom(1, size()),
            KeyCode::Char(']') => self.stride = (&self.stride * 2u32).max(1u32.into()),
            KeyCode::Char('[') => self.stride = (&self.stride / 2u32).max(1u32.into()),
            KeyCode::Char(' ') => self.paused = !self.paused,
            KeyCode::Char('.') => {
                self.paused = true;
                universe.step(self.stride.clone())?;
            }
            _ => {}
        }
        self.following &= self.view == before;
        if key == KeyCode::Char('f') {
            self.fit(universe)?;
        }
        Ok(())
    }

    fn draw(&self, universe: &mut Universe) -> Result<(), Error> {
        let pace = if self.paused { "paused".into() } else { format!("{} a frame", brief(&self.stride)) };
        let population = brief(&universe.population()?);
        let status = format!("generation {} | population {population} | {pace}", brief(universe.generation()));
        let picture =
            universe.ask(|space, now| space.with_marks(now).and_then(|marked| self.view.draw(space, &marked)))?;
        let lines = [status, self.view.heading()].into_iter().chain(picture).chain([KEYS.into()]);
        let columns = size().0;
        // A coloured line must stay whole. It fills all but perhaps the last column, which is erased first.
        let fitted = |line: String| match line.starts_with('\x1b') {
            true => format!("\x1b[{columns}G\x1b[K\r{line}"),
            false => format!("{line:columns$.columns$}"),
        };
        let lines: Vec<String> = lines.map(fitted).collect();
        let mut out = io::stdout().lock();
        write!(out, "\x1b[H{}\x1b[J", lines.join("\r\n"))?;
        Ok(out.flush()?)
    }
}
