//! What things are. Each folder uses only those listed before it:
//!
//! | Folder | Job |
//! |---|---|
//! | [`ash`] | Takes a list of cells apart into objects, and proves that they never meet |
//! | [`builtin`] | Well-known patterns and objects, by name |
//! | [`trend`] | Judges whether a pattern grows, to guide the effort of the others |
//! | [`analysis`] | Questions about a pattern: its period, its census, when it settles, where an object is |
//! | [`identify`] | Guns, puffers and the laws of growth |
//! | [`search`] | The census of many soups |
//! | [`workbench`] | Collisions, streams, circuits and ranges of rules |

pub(crate) mod analysis;
pub(crate) mod ash;
pub mod builtin;
pub(crate) mod identify;
pub(crate) mod search;
mod trend;
pub(crate) mod workbench;
