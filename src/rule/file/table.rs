//! The `@TABLE` section: three settings, variables, and transitions, of which the first to match wins.

use super::compile::{Compiler, SetId};
use super::symmetry::{NEIGHBOURHOODS, Neighbourhood, Orders};
use super::{Flaw, Line, number_of_states, quoted};
use crate::monitor::Monitor;
use crate::rule::DecisionTree;
use hashbrown::HashMap;

pub(super) fn read(lines: &[Line], monitor: &Monitor) -> Result<(u32, DecisionTree), Flaw> {
    let lines = lines.iter().map(|&(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
    let (states, neighbourhood, orders) =
        settings(std::iter::from_fn(|| lines.next_if(|(_, line)| line.contains(':'))))?;
    let inputs = [&[(0, 0)], neighbourhood.ring].concat();
    let compiler = Compiler::new(states, inputs.len(), orders, monitor);
    let mut table = Table { states, inputs: inputs.len(), variables: HashMap::new(), compiler };
    for (number, line) in lines {
        let is_variable = line.get(..4).is_some_and(|start| start.trim_end().eq_ignore_ascii_case("var"));
        let outcome = if is_variable { table.define(&line[4..]) } else { table.add(line) };
        outcome.map_err(|flaw| flaw.on(number))?;
    }
    let (entries, root) = table.compiler.finish()?;
    Ok((states, DecisionTree { inputs, entries, root }))
}

fn settings<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<(u32, &'static Neighbourhood, Orders), Flaw> {
    let (mut states, mut neighbourhood, mut symmetry) = (None, None, None);
    for (number, line) in lines {
        let (key, value) = line.split_once(':').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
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
    variables: HashMap<&'a str, Values>,
    compiler: Compiler,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "={},".contains(c)).filter(|word| !word.is_empty())
}

impl<'a> Table<'a> {
    /// `a={0,1,b}`.
    fn define(&mut self, text: &'a str) -> Result<(), Flaw> {
        let mut words = words(text);
        let name = words.next().ok_or(Flaw::overall("a variable needs a name"))?;
        let (mut listed, mut is_listed) = (Vec::new(), [false; 256]);
        for word in words {
            let values = self.values(word)?.listed.into_iter();
            listed.extend(values.filter(|&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)));
        }
        if listed.is_empty() {
            return Err(format!("the variable {} has no states", quoted(name)).into());
        }
        self.compiler.spend(listed.len())?;
        self.variables.insert(name, Values { set: self.compiler.set(&listed), listed });
        Ok(())
    }

    /// The states that a variable or a number stands for.
    fn values(&self, word: &str) -> Result<Values, String> {
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        }
        match word.parse::<u32>() {
            Ok(state) if state < self.states => Ok(Values { listed: vec![state as u8], set: state }),
            Ok(state) => Err(format!("state {state} does not exist in a rule of {} states", self.states)),
            Err(_) => Err(format!("'{}' is neither a state nor a variable", quoted(word))),
        }
    }

    /// The inputs and the result of a transition.
    fn entries<'l>(&self, line: &'l str) -> Result<Vec<&'l str>, String> {
        let has_separators = line.contains(',') || words(line).count() > self.inputs;
        let entries: Vec<&str> = if self.states <= 10 && self.variables.is_empty() && !has_separators {
            line.matches(|c: char| !c.is_whitespace()).take(self.inputs + 1).collect()
        } else {
            words(line).take(self.inputs + 1).collect()
        };
        if entries.len() <= self.inputs {
            return Err(format!("a transition needs {} entries, and this has {}", self.inputs + 1, entries.len()));
        }
        Ok(entries)
    }

    /// Adds a transition for each way to give its bound variables their values.
    fn add(&mut self, line: &str) -> Result<(), Flaw> {
        let entries = self.entries(line)?;
        let values = entries.iter().map(|word| self.values(word)).collect::<Result<Vec<Values>, String>>()?;
        let places_of = |name: &str| (0..entries.len()).filter(|&place| entries[place] == name).collect::<Vec<usize>>();
        let mut bound: Vec<(&str, Vec<usize>)> = entries.iter().map(|&name| (name, places_of(name))).collect();
        bound.retain(|(_, places)| places.len() > 1);
        bound.sort_unstable();
        bound.dedup();
        if values[self.inputs].listed.len() > 1 && places_of(entries[self.inputs]).len() == 1 {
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
