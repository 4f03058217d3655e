//! What a command is, how one is declared, and how one is looked up.

use super::argument::{Refusal, Word, Words};
use super::describe::Text;
use super::language::{Failure, Keyword};
use super::parameter::{Parameter, Slot};
use super::state::Shell;
use hashlife::answer::{Data, Field, Type, Value};
use hashlife::{Error, Pattern, Space};
use std::io;

/// One entry of the command table.
pub struct Command {
    /// Its own name, and then its aliases.
    pub names: &'static [&'static str],
    /// What it takes.
    pub parameters: &'static [Parameter],
    pub(super) about: &'static str,
    pub(super) example: &'static str,
    pub(super) action: Action,
}

/// Work that needs only a space and a pattern, so any front end can run it. It may be run again,
/// as when it has run out of memory.
pub type Work<T> = Box<dyn FnMut(&mut Space, &Pattern) -> Result<T, Error> + Send>;
type Prepare<T> = fn(Vec<Words>) -> Result<Work<T>, Refusal>;
type Run = fn(&mut Shell, Vec<Words>) -> Result<(), Failure>;

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// It answers a question about a pattern, with an answer of this type.
    Asks(Prepare<Box<dyn Answer>>, fn() -> Type),
    /// It makes a pattern out of another.
    Edits(Prepare<Pattern>),
    /// It makes a new pattern in the rule of another.
    Makes(Prepare<Pattern>),
    /// It needs the shell, and leaves the universe as it is.
    Uses(Run),
    /// It needs the shell, and may change the universe.
    Changes(Run),
    /// The runner runs a command file.
    Source,
    /// It opens, divides, leaves or closes a block.
    Shapes(Keyword),
}

/// The answer to any question.
pub trait Answer: Send {
    /// As data. It is null if the question is undecided.
    fn value(&self) -> Value<'_>;

    /// As the fields of a record. An answer that is no struct is one field, under `key`.
    fn fields(&self, key: &'static str) -> Vec<Field<'_>>;

    /// As text for people.
    fn describe(&self, text: &mut Text) -> io::Result<()>;
}

/// Some data, with the function that puts it into words.
pub(super) struct Described<T>(pub T, pub fn(&T, &mut Text) -> io::Result<()>);

impl<T: Data + Send> Answer for Described<T> {
    fn value(&self) -> Value<'_> {
        self.0.value()
    }

    fn fields(&self, key: &'static str) -> Vec<Field<'_>> {
        T::fields(Some(&self.0), key)
    }

    fn describe(&self, text: &mut Text) -> io::Result<()> {
        self.1(&self.0, text)
    }
}

/// A command with its arguments, ready to run on any pattern.
pub enum Call {
    /// It gives an answer.
    Question(Work<Box<dyn Answer>>),
    /// It gives another pattern.
    Edit(Work<Pattern>),
}

/// The parameters and the action of a command that needs only a space and a pattern. Each
/// `name = PARAMETER` is an argument, of the parameter's type. A question names the type of its answer,
/// and may end with the function that describes it; the default lists its fields.
macro_rules! on_pattern {
    (Asks $answer:ty, ($space:tt, $now:tt $(, $name:ident = $parameter:expr)*) => $work:expr) => {
        on_pattern!(Asks $answer, ($space, $now $(, $name = $parameter)*) => $work, describe::fields)
    };
    (Asks $answer:ty, ($space:tt, $now:tt $(, $name:ident = $parameter:expr)*) => $work:expr, $describe:expr) => {
        (&[$($parameter.0),*], Action::Asks(
            on_pattern!(@prepare ($space, $now $(, $name = $parameter)*) => Ok(Box::new(Described::<$answer>($work, $describe)))),
            <$answer as hashlife::answer::Data>::kind,
        ))
    };
    ($action:ident, ($space:tt, $now:tt $(, $name:ident = $parameter:expr)*) => $work:expr) => {
        (&[$($parameter.0),*], Action::$action(on_pattern!(@prepare ($space, $now $(, $name = $parameter)*) => $work)))
    };
    (@prepare ($space:tt, $now:tt $(, $name:ident = $parameter:expr)*) => $work:expr) => {
        |arguments| {
            let mut _arguments = arguments.into_iter();
            $(let $name = $parameter.read(_arguments.next())?;)*
            Ok(Box::new(move |$space, $now| {
                $(let $name = Clone::clone(&$name);)*
                $work
            }))
        }
    };
}

/// The same for a command that needs the shell. Its function takes that, and then the arguments.
macro_rules! in_shell {
    ($action:ident, $function:expr $(, $parameter:expr)*) => {
        (&[$($parameter.0),*], Action::$action(|shell, arguments| {
            let mut _arguments = arguments.into_iter();
            ($function)(shell $(, $parameter.read(_arguments.next())?)*)
        }))
    };
}
pub(super) use {in_shell, on_pattern};

impl Command {
    /// Its own name.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The type of its answer, if it is a question.
    pub fn answer_type(&self) -> Option<Type> {
        if let Action::Asks(_, kind) = self.action { Some(kind()) } else { None }
    }

    /// Binds the words of each parameter, for a front end that has no shell.
    pub fn call(&self, arguments: Vec<Vec<Word>>) -> Result<Call, Error> {
        let unplaced = |words: Vec<Word>| words.into_iter().map(|word| (word, 0..0)).collect();
        let arguments = arguments.into_iter().map(unplaced).collect();
        let call = match self.action {
            Action::Asks(prepare, _) => prepare(arguments).map(Call::Question),
            Action::Edits(prepare) | Action::Makes(prepare) => prepare(arguments).map(Call::Edit),
            _ => return Err(Error::Invalid(format!("'{}' needs the shell", self.name()))),
        };
        call.map_err(|Refusal(message, _)| Error::Invalid(message))
    }

    /// The parameters that are typed as part of it.
    pub(crate) fn written(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().filter(|parameter| parameter.is_written())
    }

    pub(super) fn synopsis(&self) -> String {
        self.written().fold(self.name().into(), |text, Parameter { usage, is_optional, .. }| match is_optional {
            true => format!("{text} [{usage}]"),
            false => format!("{text} {usage}"),
        })
    }

    /// The slot of each word that it can take.
    fn slots(&self) -> Vec<Slot> {
        self.written().flat_map(|parameter| parameter.slots_from("")).collect()
    }

    pub(super) fn most_words(&self) -> usize {
        self.slots().len()
    }

    pub(super) fn most_numbers_in_a_row(&self) -> usize {
        self.slots().split(|&slot| slot != Slot::Number).map(<[Slot]>::len).max().unwrap_or(0)
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(message, place): Refusal) -> Self {
        Self::new(message).at(place)
    }
}

/// Commands, in groups. Each title is a topic of `help`: one word in lower case, and no command's name.
pub struct Table(pub(super) &'static [(&'static str, &'static [Command])]);

impl Table {
    /// Every command, group by group.
    pub fn commands(&self) -> impl Iterator<Item = &'static Command> + use<> {
        self.0.iter().flat_map(|(_, commands)| *commands)
    }

    /// The command that has this name or alias, in any letter case.
    pub fn find(&self, name: &str) -> Option<&'static Command> {
        self.commands().find(|command| command.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// The commands' own names, and then their aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.commands().map(Command::name).chain(self.commands().flat_map(|command| command.names[1..].iter().copied()))
    }
}
