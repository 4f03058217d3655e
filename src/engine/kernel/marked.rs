//! How the markings of History, Super and Investigator rules change, on whole windows at once.

use super::Window;

/// The slices of 26 states.
const DEPTH: usize = 6;

/// A window as it was before this generation.
pub(super) struct Cells {
    slices: [Window; DEPTH],
    /// The slices up to the last that is not empty.
    used: usize,
}

impl Cells {
    #[inline(always)]
    pub fn new(slices: &[Window]) -> Self {
        let mut cells = Self { slices: [Window::EMPTY; DEPTH], used: 1 };
        cells.slices[..slices.len()].copy_from_slice(slices);
        cells.used += slices.iter().rposition(|slice| !slice.is_empty()).unwrap_or(0);
        cells
    }

    /// No cell has a higher state than this.
    #[inline(always)]
    fn ceiling(&self) -> u8 {
        1 << (self.used - 1)
    }

    /// The cells in a state other than 0.
    #[inline(always)]
    fn of(&self, state: u8) -> Window {
        if state > self.ceiling() {
            return Window::EMPTY;
        }
        let mut cells = self.slices[0];
        for (place, &digit) in self.slices[1..self.used].iter().enumerate() {
            cells = cells & if (state - 1) >> place & 1 == 1 { digit } else { !digit };
        }
        cells
    }

    fn of_any(&self, states: &[u8]) -> Window {
        states.iter().fold(Window::EMPTY, |cells, &state| cells | self.of(state))
    }

    /// Under Investigator, the cells that count as live for births, and for survivals.
    pub fn investigated(&self) -> [Window; 2] {
        let always = self.of_any(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
        [always | self.of_any(&[17, 19]), always | self.of_any(&[18, 20])]
    }
}

/// Gives some cells a state.
#[inline(always)]
fn change(slices: &mut [Window], cells: Window, state: u8) {
    let digits = if state == 0 { 0 } else { 2 * u32::from(state - 1) + 1 };
    for (place, slice) in slices.iter_mut().enumerate() {
        *slice = if digits >> place & 1 == 1 { *slice | cells } else { *slice & !cells };
    }
}

/// What each odd state becomes when it dies. From 13 up, that is 0.
const DEATHS: [(u8, u8); 6] = [(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12)];
const FROM_13: [u8; 13] = [13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25];

/// A generation of History or Super. Later changes override earlier ones.
#[inline(always)]
pub(super) fn marked(slices: &mut [Window], called_live: Window, neighbours: u16) {
    let before = Cells::new(slices);
    let odd = before.slices[0] & !before.slices[1];
    let walls = before.of(6);
    let by_a_wall = if walls.is_empty() { walls } else { walls.surroundings(neighbours) };
    let (born, dying) = (called_live & !odd & !walls, odd & (!called_live | by_a_wall));

    change(slices, born, 1);
    for (state, dead) in DEATHS {
        if state <= before.ceiling() {
            change(slices, before.of(state) & dying, dead);
        }
    }
    if before.ceiling() > 6 && slices.len() == DEPTH {
        inherit(slices, &before, born, neighbours);
        fade(slices, &before, !called_live, odd, neighbours);
        change(slices, before.of(8) & born, 7);
        let high = before.of_any(&FROM_13);
        change(slices, (high & dying) | ((high | before.of_any(&[7, 8])) & by_a_wall), 0);
    }
    if before.ceiling() >= 4 {
        change(slices, before.of(4) & born, 3);
    }
}

/// Gives the cells that are `born` the state that their parents agree on, if they do.
#[inline(never)]
fn inherit(slices: &mut [Window], before: &Cells, born: Window, neighbours: u16) {
    let next_to = |states: &[u8]| before.of_any(states).surroundings(neighbours);
    let heirs = born & !next_to(&[1, 5]);
    let (by_3, by_7) = (next_to(&[3]), next_to(&[7]));
    let by_colour: [(u8, Window); 9] = [9, 11, 13, 15, 17, 19, 21, 23, 25].map(|state| (state, next_to(&[state])));
    let (mut by_one, mut by_several) = (Window::EMPTY, Window::EMPTY);
    for &(_, near) in &by_colour {
        by_several = by_several | (by_one & near);
        by_one = by_one | near;
    }
    change(slices, heirs & (by_7 | by_one) & !(by_3 | by_colour[0].1 | by_colour[1].1), 13);
    for &(state, near) in &by_colour {
        let rival = if state < 13 { by_3 } else { by_7 };
        change(slices, heirs & near & !by_several & !rival, state);
    }
}

/// The even states from 14 up, where they stay `dead`, pass signals to each other.
#[inline(never)]
fn fade(slices: &mut [Window], before: &Cells, dead: Window, odd: Window, neighbours: u16) {
    change(slices, before.of(14) & dead, 0);
    let none = Window::EMPTY;
    for (state, next, causes, more) in [
        (16, 14, &[14][..], odd),
        (18, 22, &[22], none),
        (20, 18, &[18], none),
        (22, 20, &[20], none),
        (24, 18, &[14, 18], odd),
    ] {
        change(slices, before.of(state) & dead & (before.of_any(causes) | more).surroundings(neighbours), next);
    }
}

/// A generation of Investigator, given what the two-state rule makes of [`Cells::investigated`].
#[inline(never)]
pub(super) fn investigator(slices: &mut [Window], [births, survivals]: [Window; 2], neighbours: u16) {
    let before = Cells::new(slices);
    let next_to = |states: &[u8]| before.of_any(states).surroundings(neighbours);
    change(slices, before.of(1) & (!survivals | next_to(&[2, 3, 6, 7, 14, 16])), 0);
    let barred = next_to(&[15, 16]) & !next_to(&[1]);
    change(slices, !before.slices[0] & ((births & !barred) | next_to(&[8, 9, 12, 13, 14])), 1);
    for (first, second) in [(6, 7), (10, 11), (12, 13), (19, 20)] {
        change(slices, before.of(first), second);
        change(slices, before.of(second), first);
    }
}
