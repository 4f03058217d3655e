//! A line of commands, and where it came from.

use std::rc::Rc;

/// Where lines come from.
#[derive(Debug, Default)]
pub struct Origin {
    /// None at the prompt.
    pub name: Option<String>,
}

#[derive(Debug)]
pub struct Line {
    pub origin: Rc<Origin>,
    pub number: usize,
    pub text: Box<str>,
}
