//! How commands are written, and how a mistake in them is shown. Nothing here knows which
//! commands there are, or what they work on.

mod blocks;
mod expr;
mod failure;
mod line;
mod paste;
mod report;
mod statement;

pub use blocks::{Block, Blocks, Keyword, Node};
pub use expr::{Expr, Parser, Question, Scope, function_names};
pub use failure::{Failure, Problem, suggestion};
pub use line::{Line, Origin};
pub use paste::{Paste, Rle, Verdict};
pub use report::printable;
pub use statement::{Statement, statements};
