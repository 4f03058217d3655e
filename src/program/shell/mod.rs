//! The command language. The prompt and command files share it, and differ only in what they
//! do about an error.
//!
//! Each layer uses only those listed before it:
//!
//! 1. `language`: lines, statements, blocks, expressions and failures. It knows no command.
//! 2. `memory`, `output`, `rules`, `state`, `args`, `sources`, `variables`, `command`, `advice`:
//!    what a command works on, and what one is.
//! 3. `commands`: what each does.
//! 4. `table`: their names and usage.
//! 5. `runner`: reads lines, looks their commands up, and steers blocks and command files.

mod advice;
mod args;
mod command;
mod commands;
mod language;
mod memory;
mod output;
mod rules;
mod runner;
mod sources;
mod state;
mod table;
mod tasks;
mod variables;

pub use args::expand_home;
pub use commands::help::topics;
pub use commands::time::reach_limit;
pub use language::{Failure, Origin, function_names};
pub use output::Output;
pub use rules::Rules;
pub use runner::Input;
pub use sources::{inline_pattern, no_such_pattern};
pub use state::{Settings, Shell};
pub use table::TABLE;
pub use tasks::checkpoint;
