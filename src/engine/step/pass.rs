//! The passes of the recursion, each on a small group of tasks from one batch.
//!
//! A square's result is its centre, some generations on. It comes from nine overlapping
//! sub-squares of half its size, whose results form four squares, whose results form its own:
//!
//! ```text
//! nw    north   ne
//! west  centre  east   ->   nw  ne   ->   result
//! sw    south   se          sw  se
//! ```
//!
//! A group keeps all its tasks' corners in a row, and then all their other five, so that each
//! step of a pass is one flat loop.

use super::base::Base;
use super::questions::{Questions, Wait};
use super::scale::Scale;
use super::span::{RuleNumber, Span};
use super::stack::{Job, SLOTS, Stage, Tasks};
use super::stream::Pairs;
use crate::base::error::Halt;
use crate::engine::kernel::{Leaf, Motion, Simd, bits};
use crate::engine::store::{Access, GROUP, Id, Interner, Key, Lookups, Memo, Quad, Records, Results, Store};

/// The most tasks in a group: five keys each.
pub(super) const TASKS: usize = GROUP / 5;

/// The sub-squares between the corners: north, west, centre, east and south.
pub(super) type Cross = [Id; 5];

/// One pass over one batch.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub base: &'a Base,
    pub rule: RuleNumber,
    /// Whether the nodes' own results are this rule's.
    pub is_resident: bool,
    pub level: u32,
    pub job: Job,
    pub stage: Stage,
    /// The generations that this pass runs, or asks of the level below.
    pub span: Span,
    /// For the results that it asks for.
    pub stamp: u8,
}

/// The working space of one thread.
pub(super) struct Scratch {
    pub quads: [Quad; GROUP],
    pub memos: [Memo; GROUP],
    pub ids: [Id; GROUP],
    pub pairs: Pairs,
    pub lookups: Lookups,
    pub leaves: [Leaf; TASKS],
    pub motions: [Motion; TASKS],
}

impl Scratch {
    pub fn new(simd: Simd) -> Box<Self> {
        Box::new(Self {
            quads: [Quad::BLANK; _],
            memos: [Memo::BLANK; _],
            ids: [Id::EMPTY; _],
            pairs: Pairs::EMPTY,
            lookups: Lookups::new(simd),
            leaves: [Leaf::EMPTY; _],
            motions: [Motion::EMPTY; _],
        })
    }
}

/// One thread's share of a pass.
pub(super) struct Worker<'a> {
    pub pass: Pass<'a>,
    pub access: Access<'a>,
    pub store: &'a Store,
    pub nodes: Interner<'a, Quad>,
    pub leaves: Interner<'a, Leaf>,
    pub memos: Interner<'a, Memo>,
}

impl Pass<'_> {
    /// Whether the futures that it asks for are in the nodes' own records, and not in memos.
    #[inline]
    fn asks_nodes(&self) -> bool {
        self.span == Span::FULL && self.is_resident
    }

    /// Whether its tasks can only run one after another, as those of a rule on tiles do.
    #[inline]
    pub fn takes_a_lock(&self) -> bool {
        self.stage == Stage::Base && matches!(self.base.scale, Scale::Tiles { .. })
    }

    /// Makes room for all that this pass can intern for `tasks` tasks.
    #[inline]
    pub fn reserve(&self, store: &mut Store, tasks: usize) -> Result<(), Halt> {
        if self.job == Job::Observe {
            store.motions.reserve(tasks)?;
        } else if !self.asks_nodes() || self.job == Job::Paired {
            store.memos.reserve(2 * SLOTS * tasks)?;
        }
        match self.stage {
            Stage::Base => self.base.reserve(store, self.stage, tasks),
            Stage::Join if self.span == Span::ZERO && self.level == self.base.above_leaves() => {
                self.base.reserve(store, self.stage, tasks)
            }
            _ => store.nodes.reserve(5 * tasks),
        }
    }

    /// The stage after this one, and the job of the plain claims that this one makes.
    #[inline]
    pub fn outcome(&self) -> (Stage, Job) {
        match (self.stage, self.job) {
            (Stage::Split, Job::Plain) | (Stage::AskNinePairs, _) => (Stage::Join, Job::Plain),
            (Stage::Split, Job::Paired) => (Stage::AskNinePairs, Job::Observe),
            (Stage::Split, Job::Observe) => (Stage::Finish, Job::Observe),
            (Stage::Join, Job::Paired) if self.span != Span::ZERO => (Stage::AskFourPairs, Job::Observe),
            (Stage::Join | Stage::AskFourPairs, _) => (Stage::Finish, Job::Plain),
            (Stage::Base | Stage::Finish | Stage::Done, _) => (Stage::Done, Job::Plain),
        }
    }
}

/// The slots of a group, as each task's corners and each task's cross.
#[inline]
pub(super) fn nines(slots: &mut [Id]) -> (&mut [Quad], &mut [Cross]) {
    let (corners, crosses) = slots.split_at_mut(slots.len() / SLOTS * 4);
    (corners.as_chunks_mut().0, crosses.as_chunks_mut().0)
}

/// The four squares that nine results form.
#[inline(always)]
fn fours([nw, ne, sw, se]: Quad, [north, west, centre, east, south]: Cross) -> [Quad; 4] {
    [[nw, north, west, centre], [north, ne, centre, east], [west, centre, sw, south], [centre, east, south, se]]
}

impl<'a> Worker<'a> {
    #[inline]
    pub fn new(pass: Pass<'a>, access: Access<'a>) -> Self {
        let (nodes, leaves, memos) = (access.nodes(), access.leaves(), access.memos());
        Self { pass, store: access.store, access, nodes, leaves, memos }
    }

    /// Takes up to [`TASKS`] tasks through the pass.
    #[inline]
    pub fn run(&mut self, tasks: Tasks, questions: &mut Questions, scratch: &mut Scratch) {
        let Tasks { tickets, slots, first_slot } = tasks;
        let four_each = ..4 * tickets.len();
        match (self.pass.stage, self.pass.job) {
            (Stage::Base, Job::Plain) => self.evolve(tickets, scratch),
            (Stage::Base, Job::Paired) => self.evolve_pairs(tickets, scratch),
            (Stage::Base, Job::Observe) => self.observe(tickets, scratch),
            (Stage::Split, _) => {
                self.split(tickets, slots, scratch);
                self.ask(slots, first_slot, questions, scratch);
            }
            (Stage::Join, _) if self.pass.span == Span::ZERO => self.recentre(slots, scratch),
            (Stage::Join, _) => {
                self.join(slots, scratch, |square| square);
                self.ask(&mut slots[four_each], first_slot, questions, scratch);
            }
            (Stage::AskNinePairs, _) => self.ask_pairs(tickets.len(), slots, first_slot, questions, scratch),
            (Stage::AskFourPairs, _) => {
                self.ask_pairs(tickets.len(), &mut slots[four_each], first_slot, questions, scratch);
            }
            (Stage::Finish, Job::Observe) => self.meet_motions(tickets, slots, scratch),
            (Stage::Finish, _) => {
                self.nodes.intern_all(slots[four_each].as_chunks().0, &mut scratch.ids, &mut scratch.lookups);
                self.record(tickets, &scratch.ids);
            }
            (Stage::Done, _) => {}
        }
    }

    /// The layer of the task at `index` in its group.
    #[inline]
    fn layer(&self, index: usize) -> usize {
        if self.pass.job == Job::Paired { index % 2 } else { 0 }
    }

    /// Finds the quadrants of each task's square. A batch's tickets are all of one kind.
    #[inline]
    pub fn open(&self, tickets: &[Id], quadrants: &mut [Quad]) {
        let (nodes, memos) = (self.store.nodes.records(), self.store.memos.records());
        let tasks = tickets.iter().zip(quadrants);
        if tickets[0].is_memo() {
            for (index, (&memo, quadrants)) in tasks.enumerate() {
                *quadrants = nodes.get(memos.get(memo).key.layers[self.layer(index)]).key;
            }
        } else {
            tasks.for_each(|(&node, quadrants)| *quadrants = nodes.get(node).key);
        }
    }

    /// Fills the slots with the nine sub-squares.
    #[inline]
    fn split(&mut self, tickets: &[Id], slots: &mut [Id], scratch: &mut Scratch) {
        let nodes = self.store.nodes.records();
        let (corners, crosses) = nines(slots);
        self.open(tickets, corners);
        for (&[nw, ne, sw, se], keys) in corners.iter().zip(scratch.quads.as_chunks_mut().0) {
            let [nw, ne, sw, se] = [nodes.get(nw).key, nodes.get(ne).key, nodes.get(sw).key, nodes.get(se).key];
            *keys = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
        }
        let crosses = crosses.as_flattened_mut();
        self.nodes.intern_all(&scratch.quads[..crosses.len()], crosses, &mut scratch.lookups);
    }

    /// Replaces the nine results by the four nodes that `key` makes of their squares.
    #[inline]
    fn join(&mut self, slots: &mut [Id], scratch: &mut Scratch, key: impl Fn(Quad) -> Quad) {
        let (corners, crosses) = nines(slots);
        for ((&corners, &cross), keys) in corners.iter().zip(&*crosses).zip(scratch.quads.as_chunks_mut().0) {
            *keys = fours(corners, cross).map(&key);
        }
        let corners = corners.as_flattened_mut();
        self.nodes.intern_all(&scratch.quads[..corners.len()], corners, &mut scratch.lookups);
    }

    /// A second half of no generations: the four results are the centres of the four squares.
    #[inline(never)]
    fn recentre(&mut self, slots: &mut [Id], scratch: &mut Scratch) {
        let store = self.store;
        if self.pass.level > self.pass.base.above_leaves() {
            return self.join(slots, scratch, |square| store.inner(square));
        }
        let (corners, crosses) = nines(slots);
        for (corners, crosses) in corners.chunks_mut(TASKS / 4).zip(crosses.chunks(TASKS / 4)) {
            let squares: [[Quad; 4]; TASKS / 4] = std::array::from_fn(|task| {
                crosses.get(task).map_or([Quad::BLANK; 4], |&cross| fours(corners[task], cross))
            });
            self.centres(squares[..crosses.len()].as_flattened(), corners.as_flattened_mut(), scratch);
        }
    }

    /// Asks what the job needs to know about the squares in `slots`.
    #[inline]
    fn ask(&mut self, slots: &mut [Id], first_slot: u32, questions: &mut Questions, scratch: &mut Scratch) {
        match self.pass.job {
            Job::Plain => self.ask_futures(slots, first_slot, questions, scratch),
            Job::Paired | Job::Observe => self.ask_motions(slots, questions),
        }
    }

    /// Exchanges each square for its result, or makes its slot wait for that.
    #[inline]
    pub fn ask_futures(&mut self, slots: &mut [Id], first_slot: u32, questions: &mut Questions, scratch: &mut Scratch) {
        if self.pass.asks_nodes() {
            return self.redeem(self.store.nodes.records(), slots, first_slot, questions);
        }
        let step = self.pass.span.memo_step(self.pass.rule, false);
        for slots in slots.chunks_mut(GROUP) {
            for (&square, memo) in slots.iter().zip(&mut scratch.memos) {
                // The blank memo answers for empty space.
                *memo = Memo { layers: [square, Id::EMPTY], step: if square.is_empty() { 0 } else { step } };
            }
            self.memos.intern_all(&scratch.memos[..slots.len()], slots, &mut scratch.lookups);
        }
        self.redeem(self.store.memos.records(), slots, first_slot, questions);
    }

    /// Exchanges tickets for results. Which of them are known cannot be predicted, nor which of
    /// the rest are claimed already, so there is no branch on either.
    #[inline(never)]
    fn redeem<const N: usize, K: Key<Value = Results<N>>>(
        &self,
        records: Records<K>,
        slots: &mut [Id],
        first_slot: u32,
        questions: &mut Questions,
    ) {
        if self.pass.stamp > 0 {
            slots.iter().for_each(|&ticket| records.get(ticket).value.touch(self.pass.stamp));
        }
        for (first_slot, slots) in (first_slot..).step_by(64).zip(slots.chunks_mut(64)) {
            let mut unknown = 0;
            for slot in slots.iter_mut().rev() {
                let result = records.get(*slot).value.result(0);
                *slot = std::hint::select_unpredictable(result.is_known(), result, *slot);
                unknown = 2 * unknown + u64::from(!result.is_known());
            }
            questions.waits.push(Wait { first_slot, slots: unknown, layer: 0 });
            for ticket in bits(unknown).map(|number| slots[number as usize]) {
                let kept = questions.claims.len() + usize::from(records.get(ticket).value.claim());
                questions.claims.push(ticket);
                questions.claims.truncate(kept);
            }
        }
    }

    /// The one place that writes results, each of them final.
    #[inline]
    pub fn record(&self, tickets: &[Id], results: &[Id]) {
        let (nodes, memos) = (self.store.nodes.records(), self.store.memos.records());
        let answers = tickets.iter().zip(results);
        if !tickets[0].is_memo() {
            return answers.for_each(|(&node, &result)| nodes.get(node).value.set_result(0, result));
        }
        for (index, (&memo, &result)) in answers.enumerate() {
            let results = &memos.get(memo).value;
            results.set_result(self.layer(index), result);
            if self.pass.job == Job::Plain {
                results.set_result(1, Id::EMPTY);
            }
        }
    }
}
