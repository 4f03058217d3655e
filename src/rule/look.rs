//! How the states of a rule are shown: Golly's default colours, or those of a rule file.

use super::{Family, Rule, blocks};

type Colour = [u8; 3];

const BACKGROUND: u32 = 0x303030;
const WHITE: u32 = 0xffffff;
const RED: u32 = 0xff0000;
const YELLOW: u32 = 0xffff00;

const HISTORY: [u32; 7] = [BACKGROUND, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER: [u32; 26] = [
    BACKGROUND, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80,
    0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR: [u32; 21] = [
    0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000, 0x82c800,
    0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8, 0x00987f, 0x00493b,
];

impl Rule {
    /// The red, green and blue of a state: from the rule's file, or else as Golly draws its family.
    pub fn colour(&self, state: u8) -> [u8; 3] {
        let from_file = self.0.file.as_ref().and_then(|file| file.colours.get(usize::from(state)));
        from_file.copied().unwrap_or_else(|| self.default_colour(state))
    }

    /// What the rule's file calls a state.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.0.file.as_ref()?.names.get(usize::from(state))?.as_deref()
    }

    fn default_colour(&self, state: u8) -> Colour {
        let listed = |colours: &[u32]| rgb(colours.get(usize::from(state)).copied().unwrap_or(WHITE));
        match self.family() {
            Family::Marked(_) if self.states() == 7 => listed(&HISTORY),
            Family::Marked(_) => listed(&SUPER),
            Family::Investigator(_) => listed(&INVESTIGATOR),
            _ if state == 0 => rgb(BACKGROUND),
            Family::Binary(_) if !self.has_state_leaves() => rgb(WHITE),
            Family::Decided(_) if self.states() == 2 => rgb(WHITE),
            Family::Decided(_) if blocks::looks_like(&self.0.name.to_ascii_lowercase()) => mixed(state),
            Family::Larger(_) => fade(rgb(YELLOW), rgb(RED), state, self.states()),
            _ => fade(rgb(RED), rgb(YELLOW), state, self.states()),
        }
    }
}

/// The light of each part that a partitioned cell has. All four together fill no channel.
fn mixed(state: u8) -> Colour {
    const PARTS: [u32; 4] = [0x880000, 0x008000, 0x0010c0, 0x554c10];
    let parts = (0..4).filter(|part| state >> part & 1 == 1).map(|part| rgb(PARTS[part]));
    parts.fold([0x20; 3], |all, part| std::array::from_fn(|channel| all[channel] + part[channel]))
}

fn rgb(packed: u32) -> Colour {
    let [_, red, green, blue] = packed.to_be_bytes();
    [red, green, blue]
}

/// A state's place on the gradient from state 1 to the last, rounded half up.
pub(super) fn fade(first: Colour, last: Colour, state: u8, states: u32) -> Colour {
    let steps = states.saturating_sub(2).max(1);
    let taken = u32::from(state.saturating_sub(1)).min(steps);
    std::array::from_fn(|channel| {
        let sum = u32::from(first[channel]) * (steps - taken) + u32::from(last[channel]) * taken;
        ((2 * sum + steps) / (2 * steps)) as u8
    })
}
