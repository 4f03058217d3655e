//! The `@TABLE` section: three settings, variables, and transitions, of which the first to match wins.

use super::compile::{Compiler, SetId};
use super::symmetry::{NEIGHBOURHOODS, Neighbourhood, Orders};
use super::{Flaw, Line, number_of_states, quoted};
use crate::base::budget::Monitor;
use crate::rule::DecisionTree;
use hashbrown::HashMap;

/// A table with this comment may have entries after a transition's result, which are passed over
/// as in Golly. Patterns that were saved with such a table get it, so that they open.
pub(crate) const SURPLUS_ALLOWED: &str = "# Entries after a transition's result are ignored.";
/// How the error for such entries starts.
pub(crate) const SURPLUS_CAUSE: &str = "a transition has too many entries";

pub(super) fn read(lines: &[Line], allows_surplus: bool, monitor: &Monitor) -> Result<(u32, DecisionTree), Flaw> {
    let lines = lines.iter().map(|&(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    let lines = lines.filter(|(_, line)| !line.is_empty());
    // As in Golly, a setting may stand anywhere, and its last value holds for the whole table.
    let (states, neighbourhood, orders) = settings(lines.clone().filter(|(_, line)| is_setting(line)))?;
    let inputs = [&[(0, 0)], neighbourhood.ring].concat();
    let compiler = Compiler::new(states, inputs.len(), orders, monitor);
    let mut table = Table { states, inputs: inputs.len(), allows_surplus, variables: HashMap::new(), compiler };
    for (number, line) in lines.filter(|(_, line)| !is_setting(line)) {
        let is_variable = line.get(..4).is_some_and(|start| start.trim_end().eq_ignore_ascii_case("var"));
        let outcome = if is_variable { table.define(&line[4..]) } else { table.add(line) };
        outcome.map_err(|flaw| flaw.on(number))?;
    }
    let (entries, root) = table.compiler.finish()?;
    Ok((states, DecisionTree::new(inputs, entries, root)))
}

/// Whether a line is one word, a colon and a value.
fn is_setting(line: &str) -> bool {
    let is_key = |key: &str| key.starts_with(char::is_alphabetic) && words(key).count() == 1;
    line.split_once(':').is_some_and(|(key, _)| is_key(key))
}

fn settings<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<(u32, &'static Neighbourhood, Orders), Flaw> {
    let (mut states, mut neighbourhood, mut symmetry) = (None, None, None);
    for (number, line) in lines {
        let (key, value) = line.split_once(':').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        // Words may follow the value, as in `n_states:3 states`.
        let value = value.split([' ', '\t', ';']).next().unwrap_or(value);
        match key.to_ascii_lowercase().as_str() {
            "n_states" => states = Some(number_of_states(value, number)?),
            "neighborhood" => {
                let unknown = || Flaw::at(number, format!("the neighbourhood '{}' is unknown", quoted(value)));
                neighbourhood = Some(NEIGHBOURHOODS.iter().find(|known| known.name == value).ok_or_else(unknown)?);
            }
            "symmetries" => symmetry = Some((number, value)),
            _ => return Err(Flaw::at(number, format!("a table has no setting '{}'", quoted(key)))),
        }
    }
    let (Some(states), Some(neighbourhood), Some((number, symmetry))) = (states, neighbourhood, symmetry) else {
        return Err(Flaw::overall("a table must start with n_states:, neighborhood: and symmetries:"));
    };
    let lacking = || format!("the {} neighbourhood has no symmetry {}", neighbourhood.name, quoted(symmetry));
    Ok((states, neighbourhood, neighbourhood.orders(symmetry).ok_or_else(|| Flaw::at(number, lacking()))?))
}

/// States in the order in which they were listed, and as a set.
#[derive(Clone)]
struct Values {
    listed: Vec<u8>,
    set: SetId,
}

struct Table<'a> {
    states: u32,
    inputs: usize,
    allows_surplus: bool,
    variables: HashMap<&'a str, Values>,
    compiler: Compiler,
}

/// People also enclose or close a list with these.
const BRACKETS: [char; 4] = ['[', ']', '(', ')'];

/// Whether a comma stands before a word, which is a slice of `line` or of what follows it.
fn follows_comma(line: &str, word: &str) -> bool {
    let start = word.as_ptr().addr() - line.as_ptr().addr();
    line.get(..start).is_some_and(|before| before.trim_end().ends_with(','))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "={},".contains(c)).filter(|word| !word.is_empty())
}

/// The entries of a transition: words, and sets such as `{1,2}`.
fn entries_in(line: &str) -> Vec<&str> {
    let mut entries = Vec::new();
    let mut rest = line;
    while let Some((open, close)) = rest.find('{').and_then(|open| Some((open, open + rest[open..].find('}')?))) {
        entries.extend(words(&rest[..open]));
        entries.push(&rest[open..=close]);
        rest = &rest[close + 1..];
    }
    entries.extend(words(rest));
    // Braces around the whole line only enclose it.
    if entries.len() == 1 { words(line).collect() } else { entries }
}

impl<'a> Table<'a> {
    /// `a={0,1,b}`.
    fn define(&mut self, text: &'a str) -> Result<(), Flaw> {
        let mut words = words(text.split(';').next().unwrap_or(text));
        let name = words.next().ok_or(Flaw::overall("a variable needs a name"))?;
        let values = self.union(words, &format!("the variable {}", quoted(name)))?;
        self.variables.insert(name, values);
        Ok(())
    }

    /// All the states that some words list. `what` names the list in an error.
    fn union<'w>(&mut self, words: impl Iterator<Item = &'w str>, what: &str) -> Result<Values, Flaw> {
        let (mut listed, mut is_listed) = (Vec::new(), [false; 256]);
        for word in words.filter(|word| !word.trim_matches(BRACKETS).is_empty()) {
            let values = self.values(word)?.listed.into_iter();
            listed.extend(values.filter(|&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)));
        }
        if listed.is_empty() {
            return Err(format!("{what} has no states").into());
        }
        self.compiler.spend(listed.len())?;
        Ok(Values { set: self.compiler.set(&listed), listed })
    }

    /// The states that a variable or a number stands for.
    fn values(&self, word: &str) -> Result<Values, String> {
        let bare = word.trim_matches(BRACKETS);
        if let Some(values) = self.variables.get(word).or_else(|| self.variables.get(bare)) {
            return Ok(values.clone());
        }
        match bare.parse::<u32>() {
            Ok(state) if state < self.states => Ok(Values { listed: vec![state as u8], set: state }),
            Ok(state) => Err(format!("state {state} does not exist in a rule of {} states", self.states)),
            Err(_) => Err(format!("'{}' is neither a state nor a variable", quoted(word))),
        }
    }

    fn is_entry(&self, word: &str) -> bool {
        word.starts_with('{') || word.parse::<u32>().is_ok() || self.variables.contains_key(word)
    }

    /// The inputs and the result of a transition. A remark may follow them, but no more entries.
    fn entries<'l>(&self, line: &'l str) -> Result<Vec<&'l str>, String> {
        let needed = self.inputs + 1;
        let (line, remark) = line.split_once(';').unwrap_or((line, ""));
        let is_spaced_out = words(line).take_while(|word| self.is_entry(word)).count() >= needed;
        let has_separators =
            is_spaced_out || line.split(char::is_alphabetic).next().is_some_and(|start| start.contains(','));
        let mut entries: Vec<&str> = if self.states <= 10 && self.variables.is_empty() && !has_separators {
            line.matches(|c: char| !c.is_whitespace()).collect()
        } else {
            entries_in(line)
        };
        if entries.len() < needed {
            return Err(format!("a transition needs {needed} entries, and this has {}", entries.len()));
        }
        let mut rest = entries.split_off(needed);
        rest.extend(words(remark));
        // A remark may start with a word that is also an entry, as in `a new cell`.
        let surplus = rest.iter().take_while(|word| self.is_entry(word)).count();
        let is_listed_on = surplus > 0 && (surplus == rest.len() || follows_comma(line, rest[0]));
        if is_listed_on && !self.allows_surplus {
            return Err(format!("{SURPLUS_CAUSE}: it needs {needed}, and this has {}", needed + surplus));
        }
        let result = &mut entries[self.inputs];
        if !self.is_entry(result) {
            *result = result.split(':').next().unwrap_or(result);
        }
        Ok(entries)
    }

    /// Adds a transition for each way to give its bound variables their values.
    fn add(&mut self, line: &str) -> Result<(), Flaw> {
        let entries = self.entries(line)?;
        let mut values_of = |entry: &str| match entry.starts_with('{') {
            true => self.union(words(entry), "a set"),
            false => Ok(self.values(entry)?),
        };
        let values = entries.iter().map(|entry| values_of(entry)).collect::<Result<Vec<Values>, Flaw>>()?;
        let places_of = |name: &str| (0..entries.len()).filter(|&place| entries[place] == name).collect::<Vec<usize>>();
        let mut bound: Vec<(&str, Vec<usize>)> = entries.iter().map(|&name| (name, places_of(name))).collect();
        // A set has no name, so two alike are not bound to each other.
        bound.retain(|(name, places)| places.len() > 1 && !name.starts_with('{'));
        bound.sort_unstable();
        bound.dedup();
        if values[self.inputs].listed.len() > 1 && !bound.iter().any(|(name, _)| *name == entries[self.inputs]) {
            return Err(format!(
                "the result {} has several states and is not among the inputs",
                quoted(entries[self.inputs])
            )
            .into());
        }

        let mut sets: Vec<SetId> = values.iter().map(|values| values.set).collect();
        let assignments: u64 = bound.iter().map(|(_, places)| values[places[0]].listed.len() as u64).product();
        for mut assignment in 0..assignments {
            for (_, places) in &bound {
                let listed = &values[places[0]].listed;
                let state = listed[(assignment % listed.len() as u64) as usize];
                places.iter().for_each(|&place| sets[place] = state.into());
                assignment /= listed.len() as u64;
            }
            self.compiler.add(&sets[..self.inputs], sets[self.inputs] as u8)?;
        }
        Ok(())
    }
}
