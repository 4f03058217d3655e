//! What the test files share.

pub use crate::shortcuts::Shortcuts;
use hashlife::reference::CellSet;
use hashlife::{BigUint, Universe};
use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub type Cell = (i64, i64);

pub fn loaded(text: &str) -> Universe {
    let mut universe = Universe::default();
    universe.load_from(text.as_bytes()).unwrap();
    universe
}

pub fn builtin(name: &str) -> Universe {
    loaded(&std::fs::read_to_string(format!("patterns/{name}.rle")).unwrap())
}

pub fn with_cells(cells: &[Cell]) -> Universe {
    loaded(&cells.iter().fold("#Life 1.06\n".into(), |text: String, (x, y)| text + &format!("{x} {y}\n")))
}

pub fn cells(universe: &mut Universe) -> Vec<Cell> {
    let mut cells = Vec::new();
    let now = universe.snapshot();
    let listed = universe.space().for_each_state(&now, |x, y, _| {
        cells.push((x.try_into().unwrap(), y.try_into().unwrap()));
        Ok(())
    });
    listed.map(|()| cells).unwrap()
}

/// What the set stepper makes of the universe's cells.
pub fn expected_after(universe: &mut Universe, generations: u64) -> Vec<Cell> {
    let mut set: CellSet = cells(universe).into_iter().collect();
    let first = u64::from(universe.generation().bit(0));
    (first..first + generations).for_each(|generation| set.step(universe.rule(), generation));
    set.cells()
}

pub fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

pub struct Run {
    pub out: String,
    pub err: String,
    pub status: i32,
}

/// The emulator that runs the program when the tests are built for another CPU, such as
/// `qemu-aarch64`.
pub fn runner() -> Option<std::ffi::OsString> {
    std::env::var_os("HASHLIFE_TEST_RUNNER")
}

/// The program, or a script that starts it under the emulator.
pub static HASHLIFE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    let built = env!("CARGO_BIN_EXE_hashlife");
    let Some(runner) = runner() else { return built.into() };
    let script = format!("{}/emulated-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let text = format!("#!/bin/sh\nexec {} {built} \"$@\"", runner.display());
    // A shell writes it, as a file that this process had open for writing could not be run at once.
    let write = ["-c", r#"printf '%s\n' "$1" > "$0" && chmod +x "$0""#, &script, &text];
    assert!(Command::new("sh").args(write).status().unwrap().success());
    script
});

pub fn program(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(&*HASHLIFE);
    command.current_dir(folder).args(arguments).env_remove("HASHLIFE_SIMD");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut child = program(folder, arguments).spawn().unwrap();
    // The program may have finished without reading.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { out, err, status: output.status.code().unwrap() }
}

pub fn run(arguments: &[&str]) -> Run {
    run_in(tempfile::tempdir().unwrap().path(), arguments, "")
}

/// The output of commands that must succeed.
pub fn eval(commands: &str) -> String {
    let Run { out, err, status } = run(&["-e", commands]);
    assert_eq!(status, 0, "{commands}: {err}");
    out.trim_end().into()
}

/// The values of some keys in the last answer, with spaces between them.
pub fn values(commands: &str, keys: &str) -> String {
    let answer = answer(commands);
    let text = |key: &str| answer[key].as_str().map_or(answer[key].to_string(), String::from);
    keys.split(' ').map(text).collect::<Vec<_>>().join(" ")
}

/// The last answer of commands that must succeed.
pub fn answer(commands: &str) -> Value {
    let run = run(&["--json", "-e", commands]);
    assert_eq!(run.status, 0, "{commands}: {}", run.err);
    serde_json::from_str(run.out.lines().last().unwrap()).unwrap()
}
