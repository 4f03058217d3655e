//! The `@TREE` section: three settings, and then a decision tree, one node a line.

use super::{Flaw, Line, number_of_states, quoted};
use crate::rule::DecisionTree;

/// The cells that a tree asks about. With four neighbours, it starts at the north one.
const INPUTS: [(i8, i8); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub(super) fn read(lines: &[Line]) -> Result<(u32, DecisionTree), Flaw> {
    let (mut states, mut neighbours, mut nodes) = (None, None, None);
    let (mut entries, mut levels) = (Vec::new(), Vec::new());
    for &(number, line) in lines {
        let line = line.split('#').next().unwrap_or(line).trim();
        let flaw = |cause: &str| Flaw::at(number, cause);
        if let Some((key, value)) = line.split_once('=').filter(|_| levels.is_empty()) {
            let count = value.trim().parse::<usize>().ok();
            match key.trim() {
                "num_states" => states = Some(number_of_states(value.trim(), number)?),
                "num_neighbors" if matches!(count, Some(4 | 8)) => neighbours = count,
                "num_neighbors" => return Err(flaw("num_neighbors must be 4 or 8")),
                "num_nodes" => nodes = Some(count.ok_or_else(|| flaw("num_nodes must be a number"))?),
                other => return Err(flaw(&format!("a tree has no setting '{}'", quoted(other)))),
            }
        } else if !line.is_empty() {
            let settled = states.filter(|_| neighbours.is_some() && nodes.is_some());
            let states = settled.ok_or_else(|| flaw("num_states, num_neighbors and num_nodes must come first"))?;
            let level = read_node(line, states, &levels, &mut entries).map_err(|cause| flaw(&cause))?;
            levels.push(level);
        }
    }
    let (Some(states), Some(neighbours), Some(nodes), Some(&top)) = (states, neighbours, nodes, levels.last()) else {
        return Err(Flaw::overall("the tree has no nodes"));
    };
    if nodes != levels.len() {
        return Err(Flaw::overall(format!("the tree has {} nodes, but num_nodes is {nodes}", levels.len())));
    }
    if top as usize != neighbours + 1 {
        return Err(Flaw::overall(format!("the last node has level {top}, where the root needs {}", neighbours + 1)));
    }
    let root = entries.len() as u32 - states;
    Ok((states, DecisionTree::new(INPUTS[8 - neighbours..].into(), entries, root)))
}

/// Adds a node's entries, given the `levels` of the nodes before it, and returns its own.
fn read_node(line: &str, states: u32, levels: &[u32], entries: &mut Vec<u32>) -> Result<u32, String> {
    let numbers: Result<Vec<u32>, _> = line.split_whitespace().map(str::parse).collect();
    let numbers = numbers.ok().filter(|numbers| numbers.len() == states as usize + 1);
    let numbers = numbers.ok_or_else(|| format!("a node needs a level and {states} numbers"))?;
    let level = numbers[0];
    for &value in &numbers[1..] {
        entries.push(match (level, levels.get(value as usize)) {
            (1, _) if value < states => value,
            (1, _) => return Err(format!("state {value} does not exist in a rule of {states} states")),
            (_, None) => return Err(format!("node {value} is used before it is defined")),
            (_, Some(&found)) if found + 1 == level => value * states,
            (_, Some(found)) => {
                return Err(format!("node {value} has level {found}, and so cannot be under level {level}"));
            }
        });
    }
    Ok(level)
}
