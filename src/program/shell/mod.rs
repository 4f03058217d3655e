//! The command language. The prompt and command files share it, and differ only in what they
//! do about an error.
//!
//! Each layer uses only those listed before it:
//!
//! 1. `language`: lines, statements, blocks, expressions and failures. It knows no command.
//! 2. `journal`, `memory`, `output`, `rules`, `state`, `sources`, `tasks`, `variables`: what a command works on.
//! 3. `parameter`, `argument`, `describe`, `describe_bench`, `command`, `words`, `advice`, `recording`: what a command is, and how
//!    its arguments are read and its answer put into words.
//! 4. `commands`: what those do that need the shell.
//! 5. `table`: every command.
//! 6. `runner`: reads lines, looks their commands up, and steers blocks and command files.

mod advice;
mod argument;
mod command;
mod commands;
mod describe;
mod describe_bench;
mod journal;
mod language;
mod memory;
mod output;
mod parameter;
mod recording;
mod rules;
mod runner;
mod sources;
mod state;
mod table;
mod tasks;
mod variables;
mod words;

pub use argument::{Word, expand_home};
pub use command::{Answer, Call, Command, Table, Work};
pub use commands::help::topics;
pub use journal::Journal;
pub use language::{Failure, Origin, function_names};
pub use output::{Listener, Output};
pub use parameter::{Parameter, Slot};
pub use recording::quoted;
pub use rules::Rules;
pub use runner::Input;
pub use sources::{inline_pattern, no_such_pattern};
pub use state::{Settings, Shell};
pub use table::TABLE;
pub use tasks::checkpoint;
