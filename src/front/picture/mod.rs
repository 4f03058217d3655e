//! Patterns and their populations, to look at. [`Space::write_png`] and [`Space::write_gif`] draw
//! patterns, and what is here serves front ends that draw in their own way.

mod bitmap;
mod numbers;
mod painting;
mod plot;
mod scene;
mod svg;

pub use numbers::brief;
pub use plot::Plot;
pub use scene::Scene;

use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::engine::tree::Palette;
use crate::space::{Pattern, Space};
use bitmap::{Animation, Picture};
use num_bigint::{BigInt, BigUint};
use std::io::Write;

/// A grid with no side longer than this is drawn whole.
const SMALL_GRID: u32 = 256;
/// The most pixels along a side of a PNG, and of a GIF.
const PNG_SIDE: usize = 1600;
const GIF_SIDE: usize = 800;
/// The least opacity of a pixel with any live cell, so that a lone ship shows at any zoom.
const FAINTEST: f32 = 0.5;

impl Space {
    /// What is drawn by default: a small grid whole, and otherwise the live cells, if any.
    pub fn extent(&self, pattern: &Pattern) -> Result<Option<Rect>, Error> {
        let is_small = |grid: &Rect| (&grid.width).max(&grid.height) <= &BigUint::from(SMALL_GRID);
        Ok(pattern.rule.bounds().filter(is_small).or(self.bounding_box(pattern)?))
    }

    /// As [`densities`](Self::densities), but each pixel is red, green and blue, from the
    /// [rule's colours](crate::Rule::colour). At zoom 0 they are exact. Further out, the mean colour
    /// of a pixel's live cells lies over that of state 0, and covers it where they are densest.
    pub fn colours(
        &mut self,
        pattern: &Pattern,
        rect: &Rect,
        zoom: u32,
        width: usize,
        height: usize,
    ) -> Result<Vec<[u8; 3]>, Error> {
        let palette = Palette(std::array::from_fn(|state| pattern.rule.colour(state as u8)));
        let tints = self.raster(pattern, &palette, rect, zoom, (width, height))?;
        let _room = self.reserve(tints.len() * size_of::<[u8; 3]>())?;
        let densest = tints.iter().map(|tint| tint.density).fold(0.0, f32::max);
        let opacity =
            |density: f32| if density == 0.0 { 0.0 } else { FAINTEST + (1.0 - FAINTEST) * (density / densest).sqrt() };
        Ok(tints.iter().map(|tint| tint.over(palette.0[0], opacity(tint.density))).collect())
    }

    /// Writes an area, by default the pattern's [extent](Self::extent), as a PNG of up to 1600
    /// pixels a side. Zoomed out, it is shaded by density. A rule of more than two states has its
    /// own [colours](Self::colours).
    ///
    /// With a `scale`, each side of a cell has that many pixels instead. It then fails if a side of
    /// the picture would have more than 32,768.
    pub fn write_png(
        &mut self,
        pattern: &Pattern,
        area: Option<&Rect>,
        scale: Option<usize>,
        mut out: impl Write,
    ) -> Result<(), Error> {
        let pattern = &self.with_marks(pattern)?;
        let area = area.cloned().unwrap_or(framed(pattern, self.extent(pattern)?));
        picture_of(area, scale, PNG_SIDE)?.write_png(self, pattern, &mut out)
    }

    /// Writes a GIF of up to 800 pixels a side, whose first frame is `first`, and whose others
    /// are `stride` generations apart. It returns the last. The `area` and the `scale` are as in a
    /// [PNG](Self::write_png), and the area is by default what holds every frame.
    pub fn write_gif(
        &mut self,
        first: &Pattern,
        frames: u64,
        stride: &BigUint,
        area: Option<&Rect>,
        scale: Option<usize>,
        mut out: impl Write,
    ) -> Result<Pattern, Error> {
        let mut all = None;
        if area.is_none() {
            for_each_frame(self, first, frames, stride, |space, frame| {
                all = all.take().into_iter().chain(space.extent(frame)?).reduce(|a, b| a.union(&b));
                Ok(())
            })?;
        }
        let area = area.cloned().unwrap_or(framed(first, all));
        let mut animation = Animation::new(picture_of(area, scale, GIF_SIDE)?, &mut out)?;
        let last = for_each_frame(self, first, frames, stride, |space, frame| animation.add_frame(space, frame))?;
        animation.finish().map(|()| last)
    }
}

fn picture_of(area: Rect, scale: Option<usize>, longest_side: usize) -> Result<Picture, Error> {
    if let Some(scale) = scale { Picture::scaled(area, scale) } else { Ok(Picture::fitting(area, longest_side)) }
}

fn for_each_frame(
    space: &mut Space,
    first: &Pattern,
    frames: u64,
    stride: &BigUint,
    mut visit: impl FnMut(&mut Space, &Pattern) -> Result<(), Error>,
) -> Result<Pattern, Error> {
    let mut frame = first.clone();
    for number in 0..frames.max(1) {
        if number > 0 {
            frame = space.step(&frame, stride.clone())?;
        }
        let marked = space.with_marks(&frame)?;
        visit(space, &marked)?;
    }
    Ok(frame)
}

/// An extent with some space around it, unless it is the grid.
fn framed(pattern: &Pattern, extent: Option<Rect>) -> Rect {
    let rect = extent.unwrap_or_else(|| Rect::new(0, 0, 1u32, 1u32));
    if pattern.rule.bounds().as_ref() == Some(&rect) { rect } else { with_margin(rect) }
}

/// A rectangle with the space around it that a picture leaves around the cells.
pub fn with_margin(rect: Rect) -> Rect {
    let margin = (&rect.width).max(&rect.height) / 40u32 + 1u32;
    let shift = BigInt::from(margin.clone());
    Rect::new(rect.x - &shift, rect.y - &shift, rect.width + &margin * 2u32, rect.height + &margin * 2u32)
}

/// The least zoom at which a rectangle fits in so many pixels, each 2^zoom cells a side.
pub fn zoom_to_fit(rect: &Rect, (width, height): (usize, usize)) -> u32 {
    let along = |cells: &BigUint, pixels: usize| (last_of(cells) / pixels.max(1)).bits();
    along(&rect.width, width).max(along(&rect.height, height)) as u32
}

/// The pixels across and down that a rectangle takes up at a zoom, unless they are too many to count.
pub fn pixel_size(rect: &Rect, zoom: u32) -> Option<(usize, usize)> {
    let along = |cells: &BigUint| usize::try_from(last_of(cells) >> zoom).ok()?.checked_add(1);
    along(&rect.width).zip(along(&rect.height))
}

/// The number of the last of so many cells, counted from 0. No cells are drawn as one.
fn last_of(cells: &BigUint) -> BigUint {
    cells.max(&BigUint::from(1u32)) - 1u32
}
