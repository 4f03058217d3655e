//! Turns a table's transitions into a decision tree.
//!
//! A node of the tree is the list of transitions that still match the cells asked about so far,
//! each cut down to what it *demands* of the other cells. Equal demands have equal numbers, so
//! paths that leave the same list meet in one node, and the work follows the size of the tree.
//! Under `permute` a demand is a bag, of which the next cell may meet any part.

use super::Flaw;
use super::symmetry::Orders;
use crate::base::budget::{Lease, Monitor};
use crate::base::limits;
use hashbrown::HashMap;

/// A set of states. That of one state alone has that state's number.
pub(super) type SetId = u32;

/// Sets for so many cells in a row.
type Demand = u32;
const NOTHING: Demand = 0;

/// A demand, and the result if it is met.
type Candidate = (Demand, u8);

/// Making a demand costs this much work, where handling a candidate costs one.
const DEMAND_WORK: usize = 16;
/// The work between two looks at the stop flag and the memory limit.
const WORK_BETWEEN_CHECKS: usize = 1 << 12;
/// A candidate in a list that is still growing, and so may be half empty.
const GROWING_CANDIDATE_BYTES: usize = 2 * size_of::<Candidate>();
/// What the allocator adds to each small vector.
const ALLOCATION_BYTES: usize = 16;

struct Link {
    first: SetId,
    rest: Demand,
    is_always_met: bool,
    /// The last list that had it.
    seen_in: usize,
}

pub(super) struct Compiler {
    states: usize,
    inputs: usize,
    orders: Orders,
    sets: Vec<Vec<u8>>,
    set_numbers: HashMap<Vec<u8>, SetId>,
    demands: Vec<Link>,
    demand_numbers: HashMap<(SetId, Demand), Demand>,
    /// For a bag, each set in it with what is left without that.
    choices: HashMap<Demand, Vec<(SetId, Demand)>>,
    /// From the first, which wins.
    transitions: Vec<Candidate>,
    entries: Vec<u32>,
    /// Where each node starts, by its list and by its entries.
    by_list: HashMap<Vec<Candidate>, u32>,
    by_entries: HashMap<Vec<u32>, u32>,
    work: usize,
    /// The work after which the next check is due.
    next_check: usize,
    /// The bytes of all the small vectors: sets, choices, lists of candidates and keys.
    vector_bytes: usize,
    lease: Lease,
}

impl Compiler {
    /// The first of the `inputs` is the cell itself.
    pub fn new(states: u32, inputs: usize, orders: Orders, monitor: &Monitor) -> Self {
        let sets: Vec<Vec<u8>> = (0..states).map(|state| vec![state as u8]).collect();
        Self {
            states: states as usize,
            inputs,
            orders,
            set_numbers: sets.iter().cloned().zip(0..).collect(),
            sets,
            demands: vec![Link { first: 0, rest: NOTHING, is_always_met: true, seen_in: 0 }],
            demand_numbers: HashMap::new(),
            choices: HashMap::new(),
            transitions: Vec::new(),
            entries: Vec::new(),
            by_list: HashMap::new(),
            by_entries: HashMap::new(),
            work: 0,
            next_check: 0,
            vector_bytes: 0,
            lease: monitor.lease(),
        }
    }

    /// Counts work against the limit on steps. Now and then it heeds a stop, and pays for memory.
    pub fn spend(&mut self, work: usize) -> Result<(), Flaw> {
        self.work += work;
        if self.work as u64 > limits::TABLE_STEPS {
            return Err(format!("the table is too large: it expands to more than {} steps", limits::TABLE_STEPS).into());
        }
        if self.work >= self.next_check {
            self.next_check = self.work + WORK_BETWEEN_CHECKS;
            self.lease.monitor().check().map_err(Flaw::Halted)?;
            self.lease.resize(self.bytes_needed()).map_err(Flaw::Halted)?;
        }
        Ok(())
    }

    /// The memory in use, with room for the largest table to double before the next check.
    fn bytes_needed(&self) -> usize {
        let tables = [
            self.demands.capacity() * size_of::<Link>(),
            self.entries.capacity() * size_of::<u32>(),
            self.set_numbers.allocation_size(),
            self.demand_numbers.allocation_size(),
            self.choices.allocation_size(),
            self.by_list.allocation_size(),
            self.by_entries.allocation_size(),
        ];
        let largest = tables.into_iter().max().unwrap_or(0);
        self.vector_bytes + tables.iter().sum::<usize>() + 2 * largest
    }

    /// The set of these states, which are distinct.
    pub fn set(&mut self, states: &[u8]) -> SetId {
        let mut states = states.to_vec();
        states.sort_unstable();
        *self.set_numbers.entry(states).or_insert_with_key(|states| {
            self.sets.push(states.clone());
            self.vector_bytes += 2 * (states.len() + ALLOCATION_BYTES + size_of::<Vec<u8>>());
            self.sets.len() as SetId - 1
        })
    }

    /// Adds a transition in all its orders.
    pub fn add(&mut self, sets: &[SetId], result: u8) -> Result<(), Flaw> {
        let ring = &sets[1..];
        let mut rings: Vec<Vec<SetId>> = match &self.orders {
            Orders::Any => vec![ring.to_vec()],
            Orders::These(orders) => {
                orders.iter().map(|order| order.iter().map(|&place| ring[place]).collect()).collect()
            }
        };
        for ring in &mut rings {
            if matches!(self.orders, Orders::Any) {
                ring.sort_unstable();
            }
            ring.insert(0, sets[0]);
            let demand = self.demand(ring);
            self.transitions.push((demand, result));
        }
        self.vector_bytes += rings.len() * GROWING_CANDIDATE_BYTES;
        self.spend(rings.len() * self.inputs)
    }

    fn demand(&mut self, sets: &[SetId]) -> Demand {
        sets.iter().rev().fold(NOTHING, |rest, &first| {
            *self.demand_numbers.entry((first, rest)).or_insert_with(|| {
                let is_always_met =
                    self.sets[first as usize].len() == self.states && self.demands[rest as usize].is_always_met;
                self.demands.push(Link { first, rest, is_always_met, seen_in: 0 });
                self.work += DEMAND_WORK;
                self.demands.len() as Demand - 1
            })
        })
    }

    /// The entries of the tree, and where its root starts.
    pub fn finish(mut self) -> Result<(Vec<u32>, u32), Flaw> {
        // With no other match, a cell keeps its state.
        let all: Vec<u8> = (0..self.states).map(|state| state as u8).collect();
        let mut sets = vec![self.set(&all); self.inputs];
        for state in all {
            sets[0] = state.into();
            self.add(&sets, state)?;
        }
        let transitions = std::mem::take(&mut self.transitions);
        let root = self.node(transitions, 0)?;
        Ok((self.entries, root))
    }

    /// The node for the candidates left after so many cells were `asked`, or in the end the result.
    fn node(&mut self, mut list: Vec<Candidate>, asked: usize) -> Result<u32, Flaw> {
        self.vector_bytes -= list.len() * GROWING_CANDIDATE_BYTES;
        if asked == self.inputs {
            return Ok(list[0].1.into());
        }
        self.spend(1)?;
        self.simplify(&mut list);
        if let Some(&start) = self.by_list.get(&list) {
            return Ok(start);
        }
        list.shrink_to_fit();
        self.vector_bytes += size_of_val(&list[..]) + ALLOCATION_BYTES;
        let choices = self.choices_of(&list, asked > 0 && matches!(self.orders, Orders::Any))?;
        let (class_of, lists) = self.lists_by_class(&choices)?;
        self.vector_bytes -= 2 * size_of_val(&choices[..]);
        drop(choices);
        let below = lists.into_iter().map(|list| self.node(list, asked + 1)).collect::<Result<Vec<u32>, Flaw>>()?;
        let entries: Vec<u32> = class_of.into_iter().map(|class| below[class]).collect();
        let start = *self.by_entries.entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            self.vector_bytes += 2 * size_of_val(&entries[..]) + ALLOCATION_BYTES;
            (self.entries.len() - entries.len()) as u32
        });
        self.by_list.insert(list, start);
        Ok(start)
    }

    /// Drops the candidates that cannot win, and puts those whose order does not matter in one order.
    fn simplify(&mut self, list: &mut Vec<Candidate>) {
        if let Some(last) = list.iter().position(|&(demand, _)| self.demands[demand as usize].is_always_met) {
            let sure = list[last];
            let needed = list[..last].iter().rposition(|&(_, result)| result != sure.1).map_or(0, |place| place + 1);
            list.truncate(needed);
            list.push(sure);
        }
        // The work done so far is a number that no other list has had.
        list.retain(|&(demand, _)| {
            std::mem::replace(&mut self.demands[demand as usize].seen_in, self.work) != self.work
        });
        list.chunk_by_mut(|a, b| a.1 == b.1).for_each(<[Candidate]>::sort_unstable);
    }

    /// Each set that a candidate may want the next cell in, and what is then left of the candidate.
    fn choices_of(&mut self, list: &[Candidate], are_bags: bool) -> Result<Vec<(SetId, Candidate)>, Flaw> {
        let mut choices = Vec::with_capacity(list.len());
        for &(demand, result) in list {
            let known = choices.len();
            if are_bags {
                if !self.choices.contains_key(&demand) {
                    let own = self.choices_in(demand);
                    self.vector_bytes += own.capacity() * size_of::<(SetId, Demand)>() + ALLOCATION_BYTES;
                    self.choices.insert(demand, own);
                }
                choices.extend(self.choices[&demand].iter().map(|&(set, rest)| (set, (rest, result))));
            } else {
                let link = &self.demands[demand as usize];
                choices.push((link.first, (link.rest, result)));
            }
            // The vector may be half empty, and the new demands were work.
            self.vector_bytes += 2 * size_of_val(&choices[known..]);
            self.spend(0)?;
        }
        Ok(choices)
    }

    /// Sorts the states into classes that no choice tells apart. It returns each state's class, and
    /// each class's candidates.
    fn lists_by_class(&mut self, choices: &[(SetId, Candidate)]) -> Result<(Vec<usize>, Vec<Vec<Candidate>>), Flaw> {
        let mut sets: Vec<SetId> = choices.iter().map(|&(set, _)| set).collect();
        sets.sort_unstable();
        sets.dedup();
        // For each state, which of those sets have it.
        let mut memberships: Vec<Vec<usize>> = vec![Vec::new(); self.states];
        for (number, &set) in sets.iter().enumerate() {
            self.sets[set as usize].iter().for_each(|&state| memberships[usize::from(state)].push(number));
            self.spend(self.sets[set as usize].len())?;
        }
        let (mut classes, mut classes_in) = (HashMap::new(), vec![Vec::new(); sets.len()]);
        let mut classify = |membership: Vec<usize>| {
            let class = classes.len();
            *classes.entry(membership).or_insert_with_key(|sets| {
                sets.iter().for_each(|&number| classes_in[number].push(class));
                class
            })
        };
        let class_of: Vec<usize> = memberships.into_iter().map(&mut classify).collect();
        let mut lists = vec![Vec::new(); classes.len()];
        for (set, candidate) in choices {
            let classes = &classes_in[sets.partition_point(|other| other < set)];
            classes.iter().for_each(|&class| lists[class].push(*candidate));
            self.vector_bytes += classes.len() * GROWING_CANDIDATE_BYTES;
            self.spend(classes.len())?;
        }
        Ok((class_of, lists))
    }

    fn choices_in(&mut self, bag: Demand) -> Vec<(SetId, Demand)> {
        let links = std::iter::successors(Some(bag), |&demand| Some(self.demands[demand as usize].rest));
        let sets: Vec<SetId> =
            links.take_while(|&demand| demand != NOTHING).map(|demand| self.demands[demand as usize].first).collect();
        let distinct = (0..sets.len()).filter(|&place| place == 0 || sets[place] != sets[place - 1]);
        distinct.map(|place| (sets[place], self.demand(&[&sets[..place], &sets[place + 1..]].concat()))).collect()
    }
}
