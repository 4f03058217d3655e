//! The `hashlife` program: a prompt, a page, and a runner of command files.
//!
//! Other front ends, such as the Python package, can run it with [`main`], call the commands of its
//! [`TABLE`] on patterns of their own, and borrow its wording and its defaults.

mod cli;
mod complete;
mod each;
mod outlet;
mod render;
mod repl;
mod shell;
mod signals;
mod stoppable;
mod supervisor;
mod terminal;
mod web;

pub use cli::{engine_share, size, widest_vectors};
pub use render::text::show;
pub use shell::{Answer, Call, Command, Parameter, Slot, TABLE, Table, Word, Work, inline_pattern, no_such_pattern};
pub use supervisor::progress;
pub use web::page_file;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use cli::{Cli, Script};
use hashlife::Universe;
use outlet::{Outlet, Results};
use shell::{Failure, Input, Origin, Output, Rules, Settings, Shell, quoted};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;
use supervisor::Supervisor;
use web::Page;

/// Runs the program, and returns its exit status. It takes over the process's signals for good.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let began = Instant::now();
    terminal::abort_on_panic();
    let matches = cli::parser(&arguments)
        .try_get_matches_from(&arguments)
        .unwrap_or_else(|error| wrong_usage(&error, &arguments));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| wrong_usage(&error, &arguments));
    if let Some(shell) = cli.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "hashlife", &mut script);
        _ = io::stdout().write_all(&script);
        return 0;
    }
    let invalid = |message| cli::parser(&arguments).error(ErrorKind::InvalidValue, message);
    let scripts = cli.scripts(&matches);
    let has_prompt = cli.interactive || ((cli.web || scripts.is_empty()) && io::stdin().is_terminal());
    let mut shell = start(&cli, has_prompt).unwrap_or_else(|message| wrong_usage(&invalid(message), &arguments));

    if !cli.each.is_empty() && (scripts.is_empty() || scripts.iter().any(|script| matches!(script, Script::Stdin))) {
        wrong_usage(&invalid("--each needs its commands from -e, or from a file by -f".into()), &arguments);
    }
    let outcome = match cli.each.is_empty() {
        true => run(&mut shell, &cli, &scripts, has_prompt, began).map(|()| 0),
        false => each::run(&mut shell, &cli, &scripts),
    };
    let status = outcome.unwrap_or_else(|failure| shell.report(failure));
    if let Some(signal) = shell.supervisor.signal() {
        signal.exit();
    }
    // Unmapping gigabytes of nodes one table at a time would only delay the exit.
    std::mem::forget(shell);
    status
}

fn run(shell: &mut Shell, cli: &Cli, scripts: &[Script], has_prompt: bool, began: Instant) -> Result<(), Failure> {
    let mut page = Page::new(cli.port.unwrap_or(0), !cli.no_open);
    shell.impose_rule()?;
    if cli.web {
        page.serve(shell)?;
    }
    if let Some(pattern) = &cli.pattern {
        page.attend(shell, &format!("load {}", quoted(&pattern.to_string_lossy())), |shell| shell.load(pattern))?;
    }
    page.open_browser(shell);
    let scripts = if scripts.is_empty() && !has_prompt && !cli.web { &[Script::Stdin] } else { scripts };
    let outcome = scripts
        .iter()
        .try_for_each(|script| page.attend(shell, &script.to_string(), |shell| run_script(shell, script)));
    match outcome {
        earlier if has_prompt => shell.check_imposed_rule().and_then(|()| repl::run(shell, &mut page, earlier, began)),
        Err(failure @ (Failure::Problem(_) | Failure::Engine(_))) if cli.web => {
            shell.report(failure);
            page.serve_for_ever(shell)
        }
        Ok(()) if cli.web => page.serve_for_ever(shell),
        outcome => outcome.and_then(|()| shell.check_imposed_rule()),
    }
}

/// Sets up the shell as the flags ask.
fn start(cli: &Cli, has_prompt: bool) -> Result<Shell, String> {
    let (options, memory) = cli.options()?;
    let universe = Universe::new(options);
    let to_terminal = terminal::shows_messages();
    let supervisor = Supervisor::start(universe.monitor(), cli.timeout, to_terminal)
        .map_err(|error| format!("cannot start a thread: {error}"))?;
    let output_to = |results: Box<dyn Write>| {
        let messages = Box::new(Outlet::new(io::stderr(), supervisor.clone()));
        Output::new(results, messages, supervisor.clone(), cli.json, cli.is_coloured(to_terminal))
    };
    let output = output_to(Box::new(Results::new(Outlet::new(io::stdout(), supervisor.clone()))));
    let checkpoint = |path| shell::checkpoint(path, cli.checkpoint_every, output_to(Box::new(io::sink())));
    let settings = Settings { checkpoint: cli.checkpoint.clone().map(checkpoint), has_prompt, ..settings(cli, memory) };
    with_definitions(Shell::new(universe, output, supervisor, settings), cli)
}

/// The settings of a shell that has no prompt and no checkpoint.
fn settings(cli: &Cli, memory: usize) -> Settings {
    Settings {
        rule: None,
        rule_text: cli.rule.clone(),
        rules: Rules::new(&cli.rules, cli.markings, cli.pattern.as_deref()),
        colour: !cli.json && cli.is_coloured(io::stdout().is_terminal() && !terminal::is_dumb()),
        checkpoint: None,
        memory,
        has_prompt: false,
    }
}

/// The shell, with the variables of `-D`.
fn with_definitions(mut shell: Shell, cli: &Cli) -> Result<Shell, String> {
    for definition in &cli.define {
        if let Err(Failure::Problem(problem)) = shell.assign(definition, 0..definition.len(), true) {
            let message = format!("invalid value '{definition}' for '--define <NAME=EXPR>': {}", problem.message);
            return Err(message.replace(char::is_control, " "));
        }
    }
    Ok(shell)
}

fn run_script(shell: &mut Shell, script: &Script) -> Result<(), Failure> {
    let named = |name: &str| Input::new(Origin { name: Some(name.into()) });
    match script {
        Script::Text(text) => named("<eval>").run(shell, text.as_bytes()),
        Script::File(path) => shell.run_file(path),
        // Not locked, as `load -` would then wait for ever.
        Script::Stdin => named("<stdin>").run(shell, io::BufReader::new(io::stdin())),
    }
}

/// Exits with status 2, or with 0 after `--help` and `--version`.
fn wrong_usage(error: &clap::Error, arguments: &[OsString]) -> ! {
    if error.use_stderr() && arguments.iter().any(|argument| argument == "--json") {
        let message = error.to_string();
        let first = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
        _ = writeln!(io::stderr(), "{}", serde_json::json!({ "error": first }));
        std::process::exit(error.exit_code());
    }
    error.exit()
}
