//! From a statement to the words of each parameter, and from those to their values.

use super::argument::{Phrase, Word, Words, not_one_of};
use super::command::Command;
use super::language::{Failure, Line, Parser, Statement};
use super::parameter::{Parameter, Slot};
use super::state::Shell;
use std::ops::Range;
use std::rc::Rc;

type Span = Range<usize>;

/// The words of a statement that no parameter has taken yet.
struct Unread<'a> {
    command: &'a Command,
    statement: &'a Statement,
    words: &'a [Span],
}

impl Shell {
    /// The values that a statement gives for each of its command's parameters.
    pub(super) fn arguments(&mut self, statement: &Statement, command: &Command) -> Result<Vec<Words>, Failure> {
        let words = words_of(statement, command);
        let mut unread = Unread { command, statement, words: &words };
        unread.check_commas()?;
        let written = unread.share_out(self)?;
        let values = command.parameters.iter().zip(written).map(|(parameter, words)| match parameter.is_written() {
            true => words
                .into_iter()
                .map(|(slot, span)| Ok((self.value_of(slot, &statement.line, span.clone())?, span)))
                .collect(),
            false => Ok([(Word::Number(self.output.items_listed().into()), 0..0)].into()),
        });
        values.collect()
    }

    fn value_of(&mut self, slot: Slot, whole_line: &Rc<Line>, mut span: Span) -> Result<Word, Failure> {
        let line = &*whole_line.text;
        Ok(match slot {
            Slot::Number => {
                if let [b'"', .., b'"'] = line.as_bytes()[span.clone()] {
                    span = span.start + 1..span.end - 1;
                }
                Word::Number(Parser::new(line, span).whole()?.integer(self)?)
            }
            Slot::Source => {
                let name = self.fill_in(line, span.clone())?;
                Word::Source(self.source(&name).map_err(|failure| failure.at(span))?)
            }
            Slot::Choice | Slot::Literal | Slot::Topic => Word::Text(line[span].replace('"', "")),
            Slot::Phrase => Word::Phrase(Phrase { line: whole_line.clone(), span }),
            Slot::Text | Slot::File | Slot::Pattern | Slot::Rule | Slot::Name => Word::Text(self.fill_in(line, span)?),
        })
    }

    /// A part of a line without its quotes, and with each `{EXPR}` filled in.
    pub(super) fn fill_in(&mut self, line: &str, span: Span) -> Result<String, Failure> {
        let Range { start: mut at, end } = span;
        let mut text = String::new();
        self.make_room_for_text(end - at)?;
        while let Some(character) = line[at..end].chars().next() {
            let rest = &line[at..end];
            at += character.len_utf8();
            match character {
                '"' => {}
                '{' | '}' if rest[1..].starts_with(character) => {
                    text.push(character);
                    at += 1;
                }
                '{' => {
                    let length = rest[1..].find('}').ok_or_else(|| {
                        Failure::new("this brace is never closed; write {{ for a brace itself").at(at - 1..at)
                    })?;
                    text += &Parser::new(line, at..at + length).whole()?.integer(self)?.to_string();
                    at += length + 1;
                    self.make_room_for_text(text.len() + (end - at))?;
                }
                _ => text.push(character),
            }
        }
        Ok(text)
    }

    /// Finds room for a text, and for the copies that a result, a path or a message makes of it.
    fn make_room_for_text(&mut self, length: usize) -> Result<(), Failure> {
        const COPIES: usize = 4;
        let made = self.text_room.resize(&mut self.universe, COPIES * length);
        made.map_err(|error| self.no_room_for("this text", error))
    }
}

/// The words after the command's name, up to one more than it can take.
fn words_of(statement: &Statement, command: &Command) -> Vec<Span> {
    let (all, most) = (statement.arguments(), command.most_words());
    // The one number that `watch` mostly has may have spaces too.
    let is_one_number = command.name() == "watch" && Parser::new(&statement.line.text, all.clone()).whole().is_ok();
    if (most == 1 || is_one_number) && !all.is_empty() {
        return vec![all];
    }
    // The name of a file may have spaces, and so may RLE. In a number, only a digit can follow a point.
    let ends_name = |word: &Span| {
        let word = &statement.line.text[word.clone()];
        word.ends_with('!') || word.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic))
    };
    let last_of_name = statement.words().filter(ends_name).last().map(|word| word.end);
    let name_end = match command.name() {
        "save" => last_of_name.unwrap_or(all.end),
        "find" | "remove" => last_of_name.unwrap_or(all.start),
        _ => all.start,
    };
    let name = Some(all.start..name_end).filter(|name| !name.is_empty());
    name.into_iter().chain(statement.words().skip_while(|word| word.start < name_end)).take(most + 1).collect()
}

impl<'a> Unread<'a> {
    /// The words of each parameter. Those that are required come in order, and the others in any.
    fn share_out(&mut self, shell: &Shell) -> Result<Vec<Vec<(Slot, Span)>>, Failure> {
        let parameters = self.command.parameters;
        if let Some(extra) = self.words.get(self.command.most_words()) {
            return Err(self.too_many(extra));
        }
        let mut written = vec![Vec::new(); parameters.len()];
        for (parameter, words) in parameters.iter().zip(&mut written) {
            if parameter.is_written() && !parameter.is_optional {
                *words = self.take(parameter, shell)?;
            }
        }
        while let Some(word) = self.words.first() {
            let open = || {
                parameters.iter().enumerate().filter(|&(index, each)| each.is_written() && written[index].is_empty())
            };
            // Four numbers are a rectangle, even where one number may come before it.
            let is_keyword = |word: &Span| open().any(|(_, parameter)| self.is_among(word, &parameter.first_words()));
            let values = self.words.iter().take_while(|word| !is_keyword(word)).count();
            let positionals = || open().filter(|(_, parameter)| parameter.is_positional());
            let positional =
                positionals().find(|(_, parameter)| parameter.slots.len() == values).or(positionals().next());
            let named = open().find(|(_, parameter)| self.starts_with_word_of(parameter));
            // A few words left over at the end are no rectangle.
            let has_options = open().count() < parameters.iter().filter(|each| each.is_optional).count();
            let positional =
                positional.filter(|(_, parameter)| !has_options || self.words.len() >= parameter.slots.len());
            let is_value = positional.is_some_and(|(_, parameter)| self.starts_with_variable_for(parameter, shell));
            let Some((index, parameter)) = named.filter(|_| !is_value).or(positional) else {
                let named = open().filter(|(_, parameter)| !parameter.is_positional());
                let expected: Vec<&str> = named.flat_map(|(_, parameter)| parameter.first_words()).collect();
                return Err(match &expected[..] {
                    [] => self.too_many(word),
                    _ => Failure::new(not_one_of(self.text(word), &expected)).at(word.clone()),
                });
            };
            written[index] = self.take(parameter, shell)?;
        }
        Ok(written)
    }

    fn take(&mut self, parameter: &Parameter, shell: &Shell) -> Result<Vec<(Slot, Span)>, Failure> {
        let is_shorthand = parameter.shorthand.is_some()
            && self.starts_with_word_of(parameter)
            && !self.starts_with_variable_for(parameter, shell);
        let slots = if is_shorthand { parameter.shorthand_slots } else { parameter.slots };
        if parameter.keyword.is_some() {
            self.words.split_off_first();
        }
        let words = self.words.split_off(..slots.len()).ok_or_else(|| self.missing())?;
        let choices = if is_shorthand { parameter.first_words() } else { (parameter.choices)() };
        let is_choice = |word: &Span| self.is_among(word, &choices) || (parameter.is_unlisted)(self.text(word));
        if let Some(word) = words.first().filter(|word| slots[0] == Slot::Choice && !is_choice(word)) {
            return Err(Failure::new(not_one_of(self.text(word), &choices)).at(word.clone()));
        }
        Ok(slots.iter().copied().zip(words.iter().cloned()).collect())
    }

    fn text(&self, word: &Span) -> &'a str {
        self.statement.line.text[word.clone()].trim_matches('"')
    }

    fn is_among(&self, word: &Span, choices: &[&str]) -> bool {
        choices.iter().any(|choice| choice.eq_ignore_ascii_case(self.text(word)))
    }

    fn starts_with_word_of(&self, parameter: &Parameter) -> bool {
        let is_own = |word| self.is_among(word, &parameter.first_words()) || (parameter.is_unlisted)(self.text(word));
        self.words.first().is_some_and(is_own)
    }

    /// A variable may be called `core` or `scale`. It is taken for one if enough words follow it.
    fn starts_with_variable_for(&self, parameter: &Parameter, shell: &Shell) -> bool {
        self.words.len() >= parameter.slots.len() && shell.variables.get(self.text(&self.words[0])).is_some()
    }

    /// Refuses a number such as `100,200` if the command has room for its groups as separate numbers.
    fn check_commas(&self) -> Result<(), Failure> {
        let is_number = |word: &Span| !self.text(word).starts_with(char::is_alphabetic);
        for numbers in self.words.split(|word| !is_number(word)) {
            let parts: usize = numbers.iter().map(|word| comma_parts(self.text(word))).sum();
            let doubtful = numbers.iter().find(|word| comma_parts(self.text(word)) > 1);
            if let Some(word) = doubtful.filter(|_| parts <= self.command.most_numbers_in_a_row()) {
                let text = self.text(word);
                let (joined, parted) = (text.replace(',', ""), text.replace(',', " "));
                let message = format!("'{text}' could be one number or several; write '{joined}' or '{parted}'");
                return Err(Failure::new(message).at(word.clone()));
            }
        }
        Ok(())
    }

    fn too_many(&self, extra: &Span) -> Failure {
        let hint = if self.command.most_words() > 1 { "; here an expression with spaces needs brackets" } else { "" };
        Failure::new(format!("too many arguments for '{}'{hint}", self.command.synopsis()))
            .at(extra.start..self.statement.span().end)
    }

    fn missing(&self) -> Failure {
        let synopsis = self.command.synopsis();
        let hints = [("RECT", ", where RECT is X Y WIDTH HEIGHT"), ("PLACE", ", where PLACE is X Y, or 'here'")];
        let hint = hints.iter().find(|(name, _)| synopsis.contains(name)).map_or("", |(_, hint)| hint);
        Failure::new(format!("an argument is missing from '{synopsis}'{hint}"))
    }
}

/// How many numbers a word would be if its commas parted them. Nobody writes a number as `000` or
/// `024`, so such groups belong to the one before.
fn comma_parts(word: &str) -> usize {
    let is_parted = !word.contains('(') && word.split(',').skip(1).all(|group| group == "0" || !group.starts_with('0'));
    if is_parted { word.split(',').count() } else { 1 }
}
