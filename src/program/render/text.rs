//! A part of the universe, drawn in characters.

use super::braille;
use super::colour::{self, Colour};
use super::numbers::{brief, brief_signed};
use hashlife::picture::{pixel_size, zoom_to_fit};
use hashlife::{BigInt, BigUint, Error, Pattern, Rect, Rule, Space, limits};

/// The scales that show single cells, closer than Braille's one dot for each (scale 0). At a
/// scale above that, a dot is 2^scale cells a side. Braille's dots cannot each have a colour, so a
/// coloured view stays with half blocks, each 2^(scale + 1) cells a side.
const TWO_COLUMNS_A_CELL: i64 = -2;
const HALF_BLOCKS: i64 = -1;

/// How live cells are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// All alike.
    Plain,
    /// At the two closest scales, as their letters in RLE.
    Letters,
    /// In the colours of the rule.
    Coloured,
}

impl Style {
    pub fn of(rule: &Rule, may_colour: bool) -> Self {
        match rule.states() {
            2 => Self::Plain,
            _ if may_colour => Self::Coloured,
            _ => Self::Letters,
        }
    }

    /// The dots that a scale fits in so many columns and rows.
    fn dots(self, scale: i64, (columns, rows): (usize, usize)) -> (usize, usize) {
        match scale {
            TWO_COLUMNS_A_CELL => (columns / 2, rows),
            HALF_BLOCKS if self == Self::Letters => (columns, rows),
            _ if scale == HALF_BLOCKS || self == Self::Coloured => (columns, 2 * rows),
            _ => (2 * columns, 4 * rows),
        }
    }

    /// The farthest scale at which a dot is one cell.
    fn unit_scale(self) -> i64 {
        if self == Self::Coloured { HALF_BLOCKS } else { 0 }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct View {
    style: Style,
    rect: Rect,
    scale: i64,
}

impl View {
    /// Just `rect`, as large as fits in so many columns and rows.
    pub fn fitting(rect: Rect, size: (usize, usize), style: Style) -> Self {
        let close = [TWO_COLUMNS_A_CELL, HALF_BLOCKS]
            .into_iter()
            .find(|&scale| zoom_to_fit(&rect, style.dots(scale, size)) == 0);
        Self {
            scale: close.unwrap_or_else(|| style.unit_scale() + i64::from(zoom_to_fit(&rect, style.dots(0, size)))),
            rect,
            style,
        }
    }

    /// All the columns and rows, with `rect` in the middle and room for it to grow.
    pub fn filling(rect: Rect, size: (usize, usize), style: Style) -> Self {
        let mut view = Self::fitting(rect, ((size.0 * 3 / 4).max(2), (size.1 * 3 / 4).max(1)), style);
        view.resize(size);
        view
    }

    /// Fills so many columns and rows, about the same centre.
    pub fn resize(&mut self, size: (usize, usize)) {
        let (across, down) = self.style.dots(self.scale, size);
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
        (self.scale - self.style.unit_scale()).max(0) as u32
    }

    fn dots(&self) -> (usize, usize) {
        pixel_size(&self.rect, self.zoom_level()).expect("the zoom fits it")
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

    pub fn draw(&self, space: &mut Space, pattern: &Pattern) -> Result<Vec<String>, Error> {
        match self.style {
            Style::Coloured => self.draw_colours(space, pattern),
            Style::Letters if self.scale <= HALF_BLOCKS => self.draw_letters(space, pattern),
            _ => self.draw_dots(space, pattern),
        }
    }

    fn draw_colours(&self, space: &mut Space, pattern: &Pattern) -> Result<Vec<String>, Error> {
        let (width, height) = self.dots();
        let pixels = space.colours(pattern, &self.rect, self.zoom_level(), width, height)?;
        let (rows, background): (Vec<&[Colour]>, _) = (pixels.chunks(width).collect(), pattern.rule().colour(0));
        Ok(match self.scale {
            TWO_COLUMNS_A_CELL => rows.iter().map(|row| colour::wide_cells(row, background)).collect(),
            _ => rows.chunks(2).map(|pair| colour::half_blocks(pair[0], pair.get(1).copied(), background)).collect(),
        })
    }

    fn draw_letters(&self, space: &mut Space, pattern: &Pattern) -> Result<Vec<String>, Error> {
        let (width, height) = self.dots();
        let cell = |x: usize, y: usize| {
            Ok(match letters(space.state(pattern, &self.rect.x + x, &self.rect.y + y)?) {
                letters if self.scale == TWO_COLUMNS_A_CELL => format!("{letters:2}"),
                letters if letters.chars().count() > 1 => "#".into(),
                letter => letter,
            })
        };
        let line = |y: usize| (0..width).map(|x| cell(x, y)).collect::<Result<String, Error>>();
        (0..height).map(|y| Ok(line(y)?.trim_end().into())).collect()
    }

    fn draw_dots(&self, space: &mut Space, pattern: &Pattern) -> Result<Vec<String>, Error> {
        let (width, height) = self.dots();
        let pixels = space.densities(pattern, &self.rect, self.zoom_level(), width, height)?;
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
        Ok((0..height).step_by(self.style.dots(self.scale, (2, 1)).1).map(|y| line(y).trim_end().into()).collect())
    }
}

/// An area, by default the pattern's extent, under its heading and zoomed to fit the terminal.
pub fn show(space: &mut Space, pattern: &Pattern, area: Option<&Rect>, may_colour: bool) -> Result<String, Error> {
    let pattern = &space.with_marks(pattern)?;
    let Some(rect) = area.cloned().or(space.extent(pattern)?) else { return Ok("empty".into()) };
    let (columns, rows) = super::terminal_size();
    let view = View::fitting(rect, (columns, rows.saturating_sub(3).max(1)), Style::of(pattern.rule(), may_colour));
    Ok(format!("{}\n{}", view.heading(), view.draw(space, pattern)?.join("\n")))
}

/// A state as RLE spells it; 0 is a dot.
fn letters(state: u8) -> String {
    let Some(index) = state.checked_sub(1) else { return "·".into() };
    let letter = char::from(b'A' + index % 24);
    match index / 24 {
        0 => letter.into(),
        round => format!("{}{letter}", char::from(b'p' + round - 1)),
    }
}
