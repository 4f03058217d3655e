//! The workbench's commands that need the shell.

use super::{Failure, Outcome, Shell};
use crate::program::shell::argument::{Phrase, expand_home, locate};
use crate::program::shell::describe_bench;
use crate::program::shell::language::Parser;
use crate::rule::decoded;
use hashlife::answer::Data;
use hashlife::{BigUint, Error, Exploration, Pattern, Rect};
use std::io::{self, Read};
use std::ops::Range;
use std::time::Duration;

/// The most bytes in a file of gaps, and what each may come to cost as a number.
const LARGEST_RECIPE: u64 = 64 << 20;
const BYTES_PER_BYTE: usize = 32;

pub fn replace(shell: &mut Shell, old: Pattern, new: Option<Pattern>, within: Option<Rect>) -> Outcome {
    let mut count = BigUint::ZERO;
    shell.universe.edit(|space, now| {
        let (edited, copies) = space.replace(now, &old, new.as_ref(), within.as_ref())?;
        count = copies;
        Ok(edited)
    })?;
    let line = format!("{count} {}", if new.is_some() { "replaced" } else { "removed" });
    shell.answer_with(BigUint::fields(Some(&count), "count"), |text| text.line(line))
}

pub fn stream(shell: &mut Shell, Phrase { line, span }: Phrase) -> Outcome {
    let words = words_in(&line.text, span.clone());
    let (gaps, _room) = match &words[..] {
        [from, name, ..] if line.text[from.clone()].eq_ignore_ascii_case("from") => {
            let name = shell.fill_in(&line.text, name.start..span.end)?;
            let text = recipe(shell, &name).map_err(|cause| Failure::during(&format!("read {name}"), cause))?;
            let room = shell.universe.ask(|space, _| space.reserve(text.len() * BYTES_PER_BYTE))?;
            (gaps_in(&text, &name)?, Some(room))
        }
        _ => {
            let gap = |word: Range<usize>| {
                let gap = Parser::new(&line.text, word.clone()).whole()?.integer(shell)?;
                BigUint::try_from(gap).map_err(|_| Failure::new("a gap cannot be negative").at(word))
            };
            (words.into_iter().map(gap).collect::<Result<_, Failure>>()?, None)
        }
    };
    Ok(shell.universe.edit(|space, now| space.stream(now, &gaps))?)
}

fn recipe(shell: &Shell, name: &str) -> io::Result<String> {
    let file = std::fs::File::open(locate(&expand_home(name), shell.folder.as_deref()))?;
    let text = io::read_to_string(decoded(file).take(LARGEST_RECIPE + 1))?;
    if text.len() as u64 > LARGEST_RECIPE {
        return Err(io::Error::other(format!("it is larger than {} MiB", LARGEST_RECIPE >> 20)));
    }
    Ok(text)
}

/// The numbers of a file, outside its `#` comments.
fn gaps_in(text: &str, name: &str) -> Result<Vec<BigUint>, Failure> {
    let mut gaps = Vec::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        for word in words_in(line, 0..line.len()).into_iter().map(|word| &line[word]) {
            let gap = word
                .parse::<u128>()
                .map_err(|_| Failure::new(format!("line {number} of {name}: '{word:.40}' is no gap")));
            gaps.push(gap?.into());
        }
    }
    if gaps.is_empty() { Err(Failure::new(format!("{name} has no gaps"))) } else { Ok(gaps) }
}

/// The words of a list, as people write one: between blanks or commas, and perhaps in square brackets. Round
/// brackets keep an expression together, and so do the groups of `1,000`.
fn words_in(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let (mut words, mut start, mut depth) = (Vec::new(), span.start, 0);
    for (at, character) in text[span.clone()].char_indices().map(|(at, character)| (span.start + at, character)) {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let is_in_number = character == ',' && matches!(text.as_bytes()[at + 1..], [b'0', b'0'..=b'9', ..]);
        if depth == 0 && !is_in_number && (character.is_whitespace() || ",;[]".contains(character)) {
            words.push(start..at);
            start = at + character.len_utf8();
        }
    }
    words.push(start..span.end);
    words.retain(|word| !word.is_empty());
    words
}

pub fn explore(shell: &mut Shell, least: String, greatest: String, limit: u64) -> Outcome {
    let (least, greatest) = (shell.parse_rule(&least)?, shell.parse_rule(&greatest)?);
    let mut found = Exploration::default();
    let explored =
        shell.universe.ask(|space, now| space.explore(now, [&least, &greatest], limit, Duration::MAX, &mut found));
    // What a stopped search has found is still a result.
    if matches!(explored, Ok(()) | Err(Error::Stopped)) || !found.found.is_empty() {
        let fields = Exploration::fields(Some(&found), "");
        shell
            .supervisor
            .clone()
            .shielded(|| shell.answer_with(fields, |text| describe_bench::exploration(&found, text)))?;
    }
    Ok(explored?)
}
