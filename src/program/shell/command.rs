//! What a command is, and how one is looked up.

use super::args::{Args, Signature};
use super::language::{Failure, Keyword};
use super::state::Shell;

pub type Run = fn(&mut Shell, &mut Args) -> Result<(), Failure>;

pub struct Command {
    pub signature: Signature,
    pub aliases: &'static [&'static str],
    pub about: &'static str,
    pub example: &'static str,
    pub(super) action: Action,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// It leaves the universe as it is.
    Asks(Run),
    Changes(Run),
    /// The runner runs a command file.
    Source,
    /// It opens, divides, leaves or closes a block.
    Shapes(Keyword),
}

/// Commands, in groups. Each title is a topic of `help`: one word in lower case, and no command's name.
pub struct Table(pub &'static [(&'static str, &'static [Command])]);

impl Table {
    fn commands(&self) -> impl Iterator<Item = &'static Command> + use<> {
        self.0.iter().flat_map(|group| group.1)
    }

    /// The commands' own names, and then their aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let aliases = self.commands().flat_map(|command| command.aliases.iter().copied());
        self.commands().map(|command| command.signature.name).chain(aliases)
    }

    pub fn find(&self, name: &str) -> Option<&'static Command> {
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name);
        self.commands().find(|command| is_name(&command.signature.name) || command.aliases.iter().any(is_name))
    }
}
