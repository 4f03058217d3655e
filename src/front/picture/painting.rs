//! The squares of a picture in at most 256 colours, which is all that a GIF can have.

use hashbrown::HashMap;

type Colour = [u8; 3];

/// The colours of empty space and of the densest pixel; the shades run between them.
const ENDS: [Colour; 2] = [[255, 255, 255], [16, 32, 72]];
/// The faintest shade of a pixel with any live cell, so that a lone glider shows at any zoom.
const FAINTEST: f32 = 90.0;
/// The shade of the lines between large cells.
const GRID: u8 = 20;

pub(super) struct Painting {
    pub palette: Vec<Colour>,
    /// Each square's place in the palette, in reading order.
    pub squares: Vec<u8>,
    /// That of the lines between large cells.
    pub grid: u8,
}

impl Painting {
    pub fn shaded(densities: &[f32]) -> Self {
        let densest = densities.iter().copied().fold(0.0, f32::max);
        let shade = |&density: &f32| {
            if density == 0.0 { 0 } else { (FAINTEST + (255.0 - FAINTEST) * (density / densest).sqrt()) as u8 }
        };
        Self { palette: shades(), squares: densities.iter().map(shade).collect(), grid: GRID }
    }

    /// The colours stay exact if they are few enough, as a rule's own always are.
    pub fn coloured(colours: &[Colour], background: Colour) -> Self {
        (0..8).find_map(|bits| Self::ignoring(bits, colours, background)).expect("one bit a channel makes few colours")
    }

    /// With one colour for all that differ only in so many low bits, if the palette then has room.
    fn ignoring(bits: u32, colours: &[Colour], background: Colour) -> Option<Self> {
        let mut painting = Self { palette: vec![background], squares: Vec::with_capacity(colours.len()), grid: 0 };
        let mut places = HashMap::new();
        for &colour in colours {
            let key = colour.map(|channel| channel >> bits);
            let place = if colour == background {
                0
            } else if let Some(&place) = places.get(&key) {
                place
            } else {
                let place = u8::try_from(painting.palette.len()).ok()?;
                painting.palette.push(colour);
                places.insert(key, place);
                place
            };
            painting.squares.push(place);
        }
        Some(painting)
    }
}

/// The palette of two-state rules.
pub(super) fn shades() -> Vec<Colour> {
    let blend = |shade: u32, channel: usize| {
        ((u32::from(ENDS[0][channel]) * (255 - shade) + u32::from(ENDS[1][channel]) * shade) / 255) as u8
    };
    (0..=255).map(|shade| [0, 1, 2].map(|channel| blend(shade, channel))).collect()
}
