//! The prompt: it reports an error and carries on.

use crate::program::complete::Helper;
use crate::program::shell::{Failure, Input, Origin, Shell};
use crate::program::terminal;
use crate::program::web::Page;
use rustyline::config::Behavior;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

/// Runs until `quit`, the end of input, SIGTERM or a hangup. `earlier` is how the work asked for on the
/// command line went, and when it `began`.
pub fn run(
    shell: &mut Shell,
    page: &mut Page,
    earlier: Result<(), Failure>,
    mut began: Instant,
) -> Result<(), Failure> {
    let at_terminal = std::io::stdin().is_terminal();
    let broken = |error: ReadlineError| Failure::new(format!("cannot read from the terminal: {error}"));
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(10_000).map_err(broken)?;
    // With the results redirected, the prompt still belongs on the terminal.
    let behavior = if at_terminal { Behavior::PreferTerm } else { Behavior::Stdio };
    let mut editor: Editor<Helper, FileHistory> =
        Editor::with_config(config.behavior(behavior).build()).map_err(broken)?;
    let history = history_file().filter(|_| at_terminal);
    if let Some(path) = &history {
        // A history that cannot be read or written is no reason not to work.
        _ = editor.load_history(path);
    }
    if at_terminal {
        terminal::remember_modes();
        shell.output.note(&format!(
            "hashlife {}. Try 'load max; step 50; show', then 'web', 'watch' or 'help'.",
            env!("CARGO_PKG_VERSION")
        ));
    }

    let (mut input, mut outcome, mut ended) = (Input::new(Origin::default()), earlier, false);
    loop {
        if !shell.supervisor.carry_on() {
            return outcome.and(Err(hashlife::Error::Stopped.into()));
        }
        match std::mem::replace(&mut outcome, Ok(())) {
            Ok(()) => {}
            Err(Failure::Quit) => return Ok(()),
            Err(failure) => {
                shell.report(failure);
                input = Input::new(Origin::default());
            }
        }
        shell.status(began.elapsed());
        if std::mem::take(&mut shell.wants_page) {
            match page.serve(shell) {
                Ok(()) => page.open_browser(shell),
                Err(failure) => _ = shell.report(failure),
            }
        }
        if ended {
            return Ok(());
        }

        editor.set_helper(Some(Helper::new(shell)));
        let prompt = if input.is_waiting() { "      ... " } else { "hashlife> " };
        let is_stop =
            |line: &Result<String, ReadlineError>| matches!(line, Err(ReadlineError::Interrupted | ReadlineError::Eof));
        let line = page.serve_during(shell, || read_line(&mut editor, at_terminal.then_some(prompt)), is_stop);
        began = Instant::now();
        match line {
            Ok(line) => {
                if let (Ok(true), Some(path)) = (editor.add_history_entry(&line), &history) {
                    _ = editor.append_history(path);
                }
                outcome = page.attend(shell, &line, |shell| input.feed(shell, &line));
            }
            Err(ReadlineError::Interrupted) => input = Input::new(Origin::default()),
            Err(ReadlineError::Eof) => (outcome, ended) = (input.finish(shell), true),
            Err(ReadlineError::Signal(_)) => {}
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                outcome = Err(Failure::new("that line is not UTF-8"))
            }
            Err(error) => return Err(broken(error)),
        }
    }
}

fn read_line(editor: &mut Editor<Helper, FileHistory>, prompt: Option<&str>) -> Result<String, ReadlineError> {
    match prompt {
        // On a dumb terminal the editor would write the prompt among the results.
        Some(prompt) if terminal::is_dumb() => {
            _ = match File::options().write(true).open(if cfg!(windows) { "CONOUT$" } else { "/dev/tty" }) {
                Ok(mut terminal) => terminal.write_all(prompt.as_bytes()),
                Err(_) => std::io::stderr().write_all(prompt.as_bytes()),
            };
            editor.readline("")
        }
        prompt => editor.readline(prompt.unwrap_or_default()),
    }
}

/// `$XDG_STATE_HOME/hashlife/history`, by default under `~/.local/state`.
fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("hashlife");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}
