//! Decision trees: making one from a function, and telling which symmetries it has.

use super::Table;
use hashbrown::HashMap;
use std::hash::Hash;

/// A cell's place in a neighbourhood, at most 1 from the centre.
pub(super) type Offset = (i8, i8);

/// The 3x3 square with its centre last, which keeps most trees small.
pub(super) const SQUARE: [Offset; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)];
/// A test for a symmetry gives up once it has made so many entries.
const MOST_ENTRIES: usize = 1 << 22;

/// A cell's next state, found by asking for the state of one cell after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DecisionTree {
    /// The cells asked about, in order.
    pub inputs: Vec<Offset>,
    /// A node is one entry for each state of the rule. An entry is where the next node starts, or
    /// after the last input the new state.
    pub entries: Vec<u32>,
    /// Where the first node starts: in even and in odd generations, and for each cell of a 2x2 block in reading order.
    pub roots: [[u32; 4]; 2],
}

/// The bit that an offset has in a [`Table`]'s neighbourhood.
pub(super) fn bit_of((x, y): Offset) -> u16 {
    1 << (4 - 3 * y - x)
}

impl DecisionTree {
    /// One that is the same in every generation and at every place.
    pub fn new(inputs: Vec<Offset>, entries: Vec<u32>, root: u32) -> Self {
        Self { inputs, entries, roots: [[root; 4]; 2] }
    }

    /// The same, for what `read` gathers from one input after another, and `verdict` makes of that.
    pub(super) fn of<Gathered: Clone + Default + Eq + Hash>(
        states: u32,
        inputs: &[Offset],
        read: impl Fn(Gathered, Offset, u8) -> Gathered,
        verdict: impl Fn(Gathered) -> u8,
    ) -> Self {
        let mut nodes = Nodes::new(states);
        let root = nodes.tabulate(inputs, Gathered::default(), &mut HashMap::new(), &read, &verdict);
        Self::new(inputs.into(), nodes.entries, root)
    }

    /// The tree that acts as the one that `part` gives for each generation and place. All have the same inputs.
    pub(super) fn patched(states: u32, part: impl Fn(usize, usize) -> Self) -> Self {
        let (mut nodes, mut inputs) = (Nodes::new(states), Vec::new());
        let roots = [0, 1].map(|time| {
            [0, 1, 2, 3].map(|place| {
                let Self { inputs: own, entries, roots } = part(time, place);
                let descend = |node: u32, _, state: u8| entries[(node + u32::from(state)) as usize];
                inputs = own;
                nodes.tabulate(&inputs, roots[time][place], &mut HashMap::new(), &descend, &|state| state as u8)
            })
        });
        Self { inputs, entries: nodes.entries, roots }
    }

    /// A tree of two states, with a third for the cells that were once live.
    pub fn traced(&self) -> Self {
        Self::patched(3, |time, place| {
            let read = |(own, cells): (u8, u16), input, state: u8| {
                (if input == (0, 0) { state } else { own }, cells | if state == 1 { bit_of(input) } else { 0 })
            };
            let lives =
                |cells: u16| self.next(self.roots[time][place], |input| u8::from(cells & bit_of(input) != 0)) == 1;
            Self::of(3, &SQUARE, read, |(own, cells)| if lives(cells) { 1 } else { 2 * own.min(1) })
        })
    }

    pub fn root(&self, generation: u64, (x, y): (i64, i64)) -> u32 {
        self.roots[generation as usize % 2][(x & 1 | (y & 1) << 1) as usize]
    }

    /// The next state, from a root. `at` gives the state at an offset.
    pub fn next(&self, root: u32, at: impl Fn(Offset) -> u8) -> u8 {
        self.inputs.iter().fold(root, |node, &input| self.entries[node as usize + usize::from(at(input))]) as u8
    }

    pub fn depends_on_place(&self) -> bool {
        self.roots.iter().any(|roots| *roots != [roots[0]; 4])
    }

    pub(super) fn keeps_space_empty(&self) -> bool {
        self.roots.as_flattened().iter().all(|&root| self.next(root, |_| 0) == 0)
    }

    /// The same rule as a table, if it has two states and one root.
    pub(super) fn two_state_table(&self) -> Table {
        Table::from_fn(|cells| self.next(self.roots[0][0], |input| u8::from(cells & bit_of(input) != 0)) == 1)
    }

    /// Whether it is proved that the second of two roots makes of each neighbourhood's `image` what the first makes
    /// of that neighbourhood.
    pub(super) fn is_mirrored(&self, states: u32, roots: [u32; 2], image: impl Fn(Offset) -> (i64, i64)) -> bool {
        let places: Vec<Option<usize>> = (self.inputs.iter())
            .map(|&input| self.inputs.iter().position(|&(x, y)| (x.into(), y.into()) == image(input)))
            .collect();
        // An input that has no image must not matter, and may then stand for itself.
        let order: Vec<usize> = places.iter().zip(0..).map(|(place, own)| place.unwrap_or(own)).collect();
        let mut sorter = Sorter::new(self, states);
        let mut compare = || {
            let own = sorter.sorted(roots[0], &vec![0; order.len()])?;
            for depth in (0..order.len()).filter(|&depth| places[depth].is_none()) {
                let raised = sorter.raised(own, depth)?;
                sorter.nodes.entries_of(raised).windows(2).all(|pair| pair[0] == pair[1]).then_some(())?;
            }
            let mut left = Vec::from_iter(0..order.len());
            let rank = |input: &usize| left.iter().position(|own| own == input).inspect(|&rank| _ = left.remove(rank));
            let ranks: Vec<usize> = order.iter().map(rank).collect::<Option<_>>()?;
            sorter.sorted.clear();
            Some(sorter.sorted(roots[1], &ranks)? == own)
        };
        compare() == Some(true)
    }
}

/// The entries of a tree in which no two nodes are alike, so that equal functions start at one place.
struct Nodes {
    states: u32,
    entries: Vec<u32>,
    starts: HashMap<Vec<u32>, u32>,
}

impl Nodes {
    fn new(states: u32) -> Self {
        Self { states, entries: Vec::new(), starts: HashMap::new() }
    }

    fn entries_of(&self, node: u32) -> &[u32] {
        &self.entries[node as usize..][..self.states as usize]
    }

    fn intern(&mut self, node: Vec<u32>) -> u32 {
        *self.starts.entry(node).or_insert_with_key(|node| {
            self.entries.extend(node);
            self.entries.len() as u32 - self.states
        })
    }

    /// The node that asks about the `inputs` that are left.
    fn tabulate<Gathered: Clone + Eq + Hash>(
        &mut self,
        inputs: &[Offset],
        gathered: Gathered,
        known: &mut HashMap<(usize, Gathered), u32>,
        read: &impl Fn(Gathered, Offset, u8) -> Gathered,
        verdict: &impl Fn(Gathered) -> u8,
    ) -> u32 {
        let [input, rest @ ..] = inputs else { return verdict(gathered).into() };
        let key = (inputs.len(), gathered);
        if let Some(&node) = known.get(&key) {
            return node;
        }
        let states = self.states;
        let below = |state| self.tabulate(rest, read(key.1.clone(), *input, state as u8), known, read, verdict);
        let entries = (0..states).map(below).collect();
        let node = self.intern(entries);
        known.insert(key, node);
        node
    }
}

/// Makes a tree ask about its inputs in another order. Each method gives `None` once that has cost too much.
struct Sorter {
    nodes: Nodes,
    most_entries: usize,
    raised: HashMap<(u32, usize), u32>,
    sorted: HashMap<(u32, usize), u32>,
}

impl Sorter {
    fn new(tree: &DecisionTree, states: u32) -> Self {
        let nodes = Nodes { entries: tree.entries.clone(), ..Nodes::new(states) };
        Self {
            most_entries: MOST_ENTRIES + 2 * nodes.entries.len(),
            nodes,
            raised: HashMap::new(),
            sorted: HashMap::new(),
        }
    }

    /// A node that asks its inputs as `ranks` say. Each is the depth of the next one, among those not yet asked.
    fn sorted(&mut self, node: u32, ranks: &[usize]) -> Option<u32> {
        let [depth, rest @ ..] = ranks else { return Some(node) };
        if let Some(&known) = self.sorted.get(&(node, rest.len())) {
            return Some(known);
        }
        let top = self.raised(node, *depth)?;
        let entries = self.nodes.entries_of(top).to_vec().into_iter().map(|below| self.sorted(below, rest));
        let entries = entries.collect::<Option<_>>()?;
        let sorted = self.nodes.intern(entries);
        self.sorted.insert((node, rest.len()), sorted);
        Some(sorted)
    }

    /// A node that first asks the input which it had at this depth.
    fn raised(&mut self, node: u32, depth: usize) -> Option<u32> {
        if let Some(&known) = self.raised.get(&(node, depth)).or((depth == 0).then_some(&node)) {
            return Some(known);
        }
        let below = self.nodes.entries_of(node).to_vec().into_iter().map(|below| self.raised(below, depth - 1));
        let below: Vec<u32> = below.collect::<Option<_>>()?;
        // The two upper levels change places. Most states act alike, so each distinct column is made once.
        let mut distinct = below.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let (nodes, mut columns) = (&mut self.nodes, HashMap::new());
        let mut entries = Vec::new();
        for state in 0..below.len() {
            let column = |rows: &[u32]| Vec::from_iter(rows.iter().map(|&row| nodes.entries_of(row)[state]));
            let key = column(&distinct);
            let whole = (!columns.contains_key(&key)).then(|| column(&below));
            entries.push(*columns.entry(key).or_insert_with(|| nodes.intern(whole.unwrap_or_default())));
        }
        let raised = nodes.intern(entries);
        self.raised.insert((node, depth), raised);
        (nodes.entries.len() <= self.most_entries).then_some(raised)
    }
}
