//! What cells leave in a pixel: a density, or a density with a colour.

use crate::engine::kernel::{Leaf, joined};
use crate::engine::store::{Quad, Store};

pub(crate) trait Ink: Copy + Default {
    const NONE: Self;

    fn plus(self, other: Self) -> Self;

    /// The ink when it is spread over more room. Some is always left.
    fn thinned(self, share: f32) -> Self;
}

/// Turns cells into ink.
pub(crate) trait Brush {
    type Ink: Ink;

    /// Calls `visit` with the x, the y and the ink of each live cell.
    fn for_each_cell(&self, window: &Window, visit: impl FnMut(usize, usize, Self::Ink));

    fn total(&self, window: &Window) -> Self::Ink {
        let mut total = Self::Ink::NONE;
        self.for_each_cell(window, |_, _, ink| total = total.plus(ink));
        total
    }
}

/// The 32x32 cells at an offset within four leaves.
pub(crate) struct Window<'a> {
    pub store: &'a Store,
    pub leaves: Quad,
    pub x: u32,
    pub y: usize,
}

impl Window<'_> {
    /// Slice 0 is the live cells.
    fn slice(&self, number: usize) -> Leaf {
        Leaf::straddling(self.leaves.map(|leaf| self.store.slice(leaf, number)), self.x, self.y)
    }
}

/// Paints every live cell alike, so that its ink is the share of live cells.
pub(crate) struct Plain;

impl Ink for f32 {
    const NONE: Self = 0.0;

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn thinned(self, share: f32) -> Self {
        if self > 0.0 { (self * share).max(f32::MIN_POSITIVE) } else { 0.0 }
    }
}

impl Brush for Plain {
    type Ink = f32;

    fn for_each_cell(&self, window: &Window, mut visit: impl FnMut(usize, usize, f32)) {
        window.slice(0).cells().for_each(|(x, y)| visit(x as usize, y as usize, 1.0));
    }

    fn total(&self, window: &Window) -> f32 {
        window.slice(0).population() as f32
    }
}

/// The colour of each state.
pub(crate) struct Palette(pub [[u8; 3]; 256]);

#[derive(Clone, Copy, Default)]
pub(crate) struct Tint {
    pub density: f32,
    /// The mean over the live cells alone, so that it lasts however small the density gets.
    pub colour: [f32; 3],
}

impl Ink for Tint {
    const NONE: Self = Self { density: 0.0, colour: [0.0; 3] };

    fn plus(self, other: Self) -> Self {
        let density = self.density + other.density;
        if density == 0.0 {
            Self::NONE
        } else {
            Self { density, colour: mix(self.colour, other.colour, other.density / density) }
        }
    }

    fn thinned(self, share: f32) -> Self {
        Self { density: self.density.thinned(share), ..self }
    }
}

impl Tint {
    /// The colour as it shows over a background, with an opacity from 0 to 1.
    pub fn over(self, background: [u8; 3], opacity: f32) -> [u8; 3] {
        mix(background.map(f32::from), self.colour, opacity).map(|channel| channel.round() as u8)
    }
}

fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

impl Brush for Palette {
    type Ink = Tint;

    fn for_each_cell(&self, window: &Window, mut visit: impl FnMut(usize, usize, Tint)) {
        let depth = window.leaves.iter().fold(1, |depth, &leaf| depth.max(window.store.depth(leaf)));
        let slices: Vec<Leaf> = (0..depth).map(|number| window.slice(number)).collect();
        let states = joined(slices.iter());
        for (x, y) in slices[0].cells().map(|(x, y)| (x as usize, y as usize)) {
            visit(x, y, Tint { density: 1.0, colour: self.0[usize::from(states[y][x])].map(f32::from) });
        }
    }
}
