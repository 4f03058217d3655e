//! The command line.

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, ColorChoice, Command, CommandFactory, Parser, ValueHint};
use hashlife::{Algorithm, Options, Simd};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const EXAMPLES: &str = "\
Examples:
  hashlife                                         the prompt; 'help' lists its commands
  hashlife gosper-gun --web                        the same in the browser
  hashlife gosper-gun -e 'step 10^100; population'
  hashlife --each guns/ -e identify
  hashlife big.mc -f run.hl -D n=2^40 --memory 8G --checkpoint run.mc

Exit status: 0 done; 1 a command failed or a limit was hit; 2 wrong usage; 130 interrupted.";

/// What the program's code, stacks and buffers come to take, beyond what they do at the start.
const PROGRAM_GROWTH: usize = 6 << 20;
const LEAST_ENGINE_MEMORY: usize = 1 << 20;

/// Run Conway's Life, or another cellular automaton, exactly and far into the future.
#[derive(Parser)]
#[command(name = "hashlife", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Cli {
    /// A pattern file, - for standard input, or the name of a built-in pattern
    #[arg(value_hint = ValueHint::FilePath)]
    pub pattern: Option<PathBuf>,
    /// Run these commands, then exit; -e and -f repeat, and run in order
    #[arg(short, long, value_name = "TEXT")]
    eval: Vec<String>,
    /// Run a command file, then exit
    #[arg(short, long, value_hint = ValueHint::FilePath)]
    file: Vec<PathBuf>,
    /// Run -e and -f on every pattern of these files, folders and zips, or of - for standard input
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["pattern", "interactive", "web", "checkpoint"])]
    pub each: Vec<PathBuf>,
    /// Stay at the prompt after -e and -f
    #[arg(short, long)]
    pub interactive: bool,
    /// Show the universe in the browser, and stay at the prompt if there is a terminal
    #[arg(long)]
    pub web: bool,
    /// The page's port [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Print the page's address, but open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Set a variable first
    #[arg(short = 'D', long, value_name = "NAME=EXPR")]
    pub define: Vec<String>,
    /// The rule at the start and after every load, whatever the file says
    #[arg(long)]
    pub rule: Option<String>,
    /// A folder of rule files, sought after the pattern's own; it repeats
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder), value_hint = ValueHint::DirPath)]
    pub rules: Vec<PathBuf>,
    /// Count the markings of History and Super rules as states
    #[arg(long)]
    pub markings: bool,
    /// Print one JSON object for each result, one a line
    #[arg(long)]
    pub json: bool,
    /// A hard limit on memory, such as 512M or 1.5GiB [default: half of what is allowed]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<usize>,
    /// Threads for wide work [default: the cores available]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop any one command, or block of them, after this long, such as 30s or 2h
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Keep the progress of long commands in this macrocell file, and resume from it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,
    /// How often a running command writes the checkpoint
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "10m", requires = "checkpoint")]
    pub checkpoint_every: Duration,
    /// How to step Conway's Life
    #[arg(long, default_value_t, value_parser = algorithms())]
    algorithm: Algorithm,
    /// When to colour messages and states; NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<clap_complete::Shell>,
}

/// Commands given by `-e`, by `-f`, or on standard input.
pub enum Script {
    Text(String),
    File(PathBuf),
    Stdin,
}

/// As it would be typed.
impl std::fmt::Display for Script {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::File(path) => write!(f, "source {}", path.display()),
            Self::Stdin => f.write_str("source -"),
        }
    }
}

impl Cli {
    /// In the order given.
    pub fn scripts(&self, matches: &ArgMatches) -> Vec<Script> {
        let places = |flag: &str| matches.indices_of(flag).into_iter().flatten();
        let file = |path: &PathBuf| if path.as_os_str() == "-" { Script::Stdin } else { Script::File(path.clone()) };
        let texts = places("eval").zip(self.eval.iter().cloned().map(Script::Text));
        let mut scripts: Vec<_> = texts.chain(places("file").zip(self.file.iter().map(file))).collect();
        scripts.sort_by_key(|script| script.0);
        scripts.into_iter().map(|script| script.1).collect()
    }

    /// Whether a stream gets colours.
    pub fn is_coloured(&self, is_terminal: bool) -> bool {
        match self.color {
            ColorChoice::Auto => is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            choice => choice == ColorChoice::Always,
        }
    }

    /// The engine's options, and the limit on the whole process.
    pub fn options(&self) -> Result<(Options, usize), String> {
        let mut options = Options::default();
        let memory = self.memory.unwrap_or(options.memory);
        options.memory = self.memory.map_or(Ok(engine_share(memory)), share_beside_the_program)?;
        options.threads = self.threads.map_or(options.threads, usize::from);
        options.algorithm = self.algorithm;
        options.simd = widest_vectors()?;
        Ok((options, memory))
    }
}

/// What the engine may use of a limit on the whole process. Code, stacks and buffers take a few MiB,
/// and each arena ends in a huge page that is not full. A small limit does without huge pages.
pub fn engine_share(memory: usize) -> usize {
    let overhead = (memory / 16).max(memory.saturating_sub(64 << 20)).min(16 << 20);
    memory - overhead
}

/// The engine's share of a `--memory` that may be little more than the program itself takes.
fn share_beside_the_program(memory: usize) -> Result<usize, String> {
    let own_memory = resident_memory().next_multiple_of(1 << 20) + PROGRAM_GROWTH;
    if memory < own_memory + LEAST_ENGINE_MEMORY {
        let least = (own_memory + LEAST_ENGINE_MEMORY) >> 20;
        return Err(format!("--memory cannot be held below {least}M, as the program itself takes most of that"));
    }
    Ok(engine_share(memory).min(memory - own_memory))
}

/// The bytes that the process has in memory now. Started by Python, it has the interpreter's too.
fn resident_memory() -> usize {
    let (own, mut system) = (Pid::from_u32(std::process::id()), System::new());
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, only_memory);
    system.process(own).map_or(0, |process| process.memory() as usize)
}

/// The cap that `HASHLIFE_SIMD` sets, or else what the CPU has.
pub fn widest_vectors() -> Result<Simd, &'static str> {
    let Some(name) = std::env::var_os("HASHLIFE_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(Simd::detect());
    };
    let named = Simd::NAMES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known));
    named.map(|(_, simd)| *simd).ok_or("HASHLIFE_SIMD must be portable, avx2 or avx512")
}

/// The parser, with its own errors and help coloured as `--color` asks.
pub fn parser(arguments: &[OsString]) -> Command {
    Cli::command().color(colour_asked(arguments.iter().skip(1).cloned()))
}

/// The last `--color`. The parser cannot find it for us: it stops at the first mistake.
fn colour_asked(arguments: impl Iterator<Item = OsString>) -> ColorChoice {
    let mut flags = arguments.take_while(|argument| argument != "--");
    let mut choice = ColorChoice::Auto;
    while let Some(flag) = flags.next() {
        let value = match flag.to_str() {
            Some("--color") => flags.next(),
            flag => flag.and_then(|flag| flag.strip_prefix("--color=")).map(OsString::from),
        };
        choice = value.and_then(|value| value.to_str()?.parse().ok()).unwrap_or(choice);
    }
    choice
}

fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    let named = |text: String| Algorithm::NAMES.iter().find(|(name, _)| *name == text).map(|named| named.1).ok_or("");
    PossibleValuesParser::new(Algorithm::NAMES.iter().map(|(name, _)| name)).try_map(named)
}

fn folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path.is_dir() { Ok(path) } else { Err("there is no such folder") }
}

/// Bytes, or a multiple of 1024 of them: `512M`, `2G`, `1.5GiB`.
pub fn size(text: &str) -> Result<usize, String> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(lower.len()));
    let unit = unit.trim_start();
    let unit = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty()).or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|prefix| *prefix == unit);
    let (number, power) = number.parse::<f64>().ok().zip(power).ok_or("a size looks like 512M, 2G or 1.5GiB")?;
    let bytes = (number * 1024f64.powi(power as i32)).min(isize::MAX as f64 / 2.0) as usize;
    if bytes < 1 << 20 { Err("the least is 1M".into()) } else { Ok(bytes) }
}

/// `30s`, `2h`, `1h 30m`, or a number of seconds.
fn duration(text: &str) -> Result<Duration, String> {
    check_unambiguous(text)?;
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("a duration looks like 500ms, 30s, 10m or 2h")?;
    if time.is_zero() { Err("it must be more than 0".into()) } else { Ok(time) }
}

/// Refuses what `humantime` reads otherwise than its writer may have meant.
fn check_unambiguous(duration: &str) -> Result<(), String> {
    if duration.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err("'M' could be minutes or months; write 'm' or 'months'".into());
    }
    // `1 30s` would be 130 seconds.
    let words: Vec<&str> = duration.split_whitespace().collect();
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    if words.windows(2).any(|pair| pair[0].ends_with(is_numeric) && pair[1].starts_with(is_numeric)) {
        return Err("each number needs its unit, as in '1m 30s'".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ambiguous_duration_is_refused() {
        for text in ["1M", "1.5M", "1 M", "1h30M", "1M 5s", "1 30s", "1h 30", "1H", "1MS"] {
            assert!(duration(text).is_err(), "{text}");
        }
        for (text, seconds) in [("1m", 60), ("90", 90), ("1h 30m", 5400), ("2 min", 120), ("1month", 2_630_016)] {
            assert_eq!(duration(text), Ok(Duration::from_secs(seconds)));
        }
    }
}
