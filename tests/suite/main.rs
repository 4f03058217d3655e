//! The tests of the public API and of the program. They are one program, as each would be linked on its own.

mod analysis;
mod checkpoints;
mod collections;
mod common;
mod definitions;
mod dialects;
mod docs;
mod editing;
mod evolution;
mod families;
mod families_objects;
mod faults_analyses;
mod faults_files;
mod formats;
mod identify;
mod jumps;
mod layers;
mod limits;
mod long_runs;
mod machine;
mod marks;
mod multistate;
mod notations;
mod objects;
#[cfg(unix)]
mod process;
mod program;
mod python_answers;
mod released;
mod safeguards;
mod search;
mod shortcuts;
mod states;
mod terminal;
mod values;
mod workbench;
