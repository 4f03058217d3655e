//! A part of the universe, drawn in characters.

use super::braille;
use super::numbers::{brief, brief_signed};
use hashlife::picture::{pixel_size, zoom_to_fit};
use hashlife::{BigInt, BigUint, Error, Rect, Universe, limits};

/// The scales that show single cells, closer than Braille's one dot for each (scale 0). At a
/// scale above that, a dot is 2^scale cells a side.
const TWO_COLUMNS_A_CELL: i64 = -2;
const HALF_BLOCKS: i64 = -1;

#[derive(Clone, PartialEq, Eq)]
pub struct View {
    rect: Rect,
    scale: i64,
}

/// The dots that a scale fits in so many columns and rows.
fn dots(scale: i64, (columns, rows): (usize, usize)) -> (usize, usize) {
    match scale {
        TWO_COLUMNS_A_CELL => (columns / 2, rows),
        HALF_BLOCKS => (columns, 2 * rows),
        _ => (2 * columns, 4 * rows),
    }
}

impl View {
    /// Just `rect`, as large as fits in so many columns and rows.
    pub fn fitting(rect: Rect, size: (usize, usize)) -> Self {
        let close =
            [TWO_COLUMNS_A_CELL, HALF_BLOCKS].into_iter().find(|&scale| zoom_to_fit(&rect, dots(scale, size)) == 0);
        Self { scale: close.unwrap_or_else(|| zoom_to_fit(&rect, dots(0, size)).into()), rect }
    }

    /// All the columns and rows, with `rect` in the middle and room for it to grow.
    pub fn filling(rect: Rect, size: (usize, usize)) -> Self {
        let mut view = Self::fitting(rect, ((size.0 * 3 / 4).max(2), (size.1 * 3 / 4).max(1)));
        view.resize(size);
        view
    }

    /// Fills so many columns and rows, about the same centre.
    pub fn resize(&mut self, size: (usize, usize)) {
        let (across, down) = dots(self.scale, size);
        let [width, height] = [across, down].map(|dots| BigUint::from(dots) << self.zoom_level());
        let half = |side: &BigUint| BigInt::from(side / 2u32);
        self.rect = Rect::new(
            &self.rect.x + half(&self.rect.width) - half(&width),
            &self.rect.y + half(&self.rect.height) - half(&height),
            width,
            height,
        );
    }

    /// Moves by eighths of the view.
    pub fn pan(&mut self, right: i32, down: i32) {
        let eighth = |side: &BigUint| BigInt::from(side / 8u32 + 1u32);
        self.rect.x += eighth(&self.rect.width) * right;
        self.rect.y += eighth(&self.rect.height) * down;
    }

    pub fn zoom(&mut self, out: i64, size: (usize, usize)) {
        self.scale = (self.scale + out).clamp(TWO_COLUMNS_A_CELL, limits::BITS as i64 - 32);
        self.resize(size);
    }

    pub fn contains(&self, other: &Rect) -> bool {
        let along = |start: &BigInt, side: &BigUint, inner: &BigInt, inner_side: &BigUint| {
            (inner - start).to_biguint().is_some_and(|gap| gap + inner_side <= *side)
        };
        along(&self.rect.x, &self.rect.width, &other.x, &other.width)
            && along(&self.rect.y, &self.rect.height, &other.y, &other.height)
    }

    fn zoom_level(&self) -> u32 {
        self.scale.max(0) as u32
    }

    /// Where it is, and its scale.
    pub fn heading(&self) -> String {
        let Rect { x, y, width, height } = &self.rect;
        let scale = match self.zoom_level() {
            zoom @ ..20 => (1 << zoom).to_string(),
            zoom => format!("2^{zoom}"),
        };
        format!(
            "x {}  y {}  size {} x {}  scale 1:{scale}",
            brief_signed(x),
            brief_signed(y),
            brief(width),
            brief(height)
        )
    }

    pub fn draw(&self, universe: &mut Universe) -> Result<Vec<String>, Error> {
        let (width, height) = pixel_size(&self.rect, self.zoom_level()).expect("the zoom fits it");
        let pixels = universe.densities(&self.rect, self.zoom_level(), width, height)?;
        let dot = |x: usize, y: usize| x < width && y < height && pixels[y * width + x] > 0.0;
        let line = |y: usize| -> String {
            match self.scale {
                TWO_COLUMNS_A_CELL => (0..width).map(|x| if dot(x, y) { "██" } else { "· " }).collect(),
                HALF_BLOCKS => (0..width)
                    .map(|x| [' ', '▀', '▄', '█'][usize::from(dot(x, y)) + 2 * usize::from(dot(x, y + 1))])
                    .collect(),
                _ => (0..width).step_by(2).map(|x| braille(|dx, dy| dot(x + dx, y + dy))).collect(),
            }
        };
        Ok((0..height).step_by(dots(self.scale, (2, 1)).1).map(|y| line(y).trim_end().into()).collect())
    }
}
