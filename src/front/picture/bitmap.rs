//! A part of a pattern as a PNG, or as the frames of a GIF.

use super::painting::{Painting, shades};
use super::{pixel_size, zoom_to_fit};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::rule::{Rule, Tiling};
use crate::space::{Pattern, Space};
use std::io::{self, Write};

/// Small patterns are enlarged to at most this many pixels a cell.
const LARGEST_CELL: usize = 16;
/// Cells of at least so many pixels get a faint grid between them, or in a triangular rule their shape.
const LEAST_OUTLINED: usize = 6;
/// At a given scale, a picture has at most this many pixels along a side.
const LONGEST_SIDE: usize = 1 << 15;
/// Hundredths of a second.
const FRAME_TIME: u16 = 8;

pub(super) struct Picture {
    rect: Rect,
    zoom: u32,
    /// The squares of 2^`zoom` cells across and down.
    squares: (usize, usize),
    /// Pixels a cell, when not zoomed out.
    enlargement: usize,
}

impl Picture {
    /// `rect`, with no side longer than `longest` pixels.
    pub fn fitting(rect: Rect, longest: usize) -> Self {
        let zoom = zoom_to_fit(&rect, (longest, longest));
        let (width, height) = pixel_size(&rect, zoom).expect("the zoom fits it");
        Self { rect, zoom, squares: (width, height), enlargement: (longest / width.max(height)).min(LARGEST_CELL) }
    }

    /// `rect`, with `scale` pixels along each side of a cell.
    pub fn scaled(rect: Rect, scale: usize) -> Result<Self, Error> {
        let fits = |cells: usize| (1..=LONGEST_SIDE).contains(&cells.saturating_mul(scale));
        let squares = pixel_size(&rect, 0).filter(|&(across, down)| fits(across) && fits(down)).ok_or_else(|| {
            Error::Invalid(format!("at this scale a side would not be from 1 to {LONGEST_SIDE} pixels long"))
        })?;
        Ok(Self { rect, zoom: 0, squares, enlargement: scale })
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = self.squares;
        (width * self.enlargement, height * self.enlargement)
    }

    fn paint(&self, space: &mut Space, pattern: &Pattern) -> Result<Painting, Error> {
        let (across, down) = self.squares;
        if pattern.rule.states() > 2 {
            let colours = space.colours(pattern, &self.rect, self.zoom, across, down)?;
            return Ok(Painting::coloured(&colours, pattern.rule.colour(0)));
        }
        Ok(Painting::shaded(&space.densities(pattern, &self.rect, self.zoom, across, down)?))
    }

    /// The rows of pixels, each pixel as its place in the palette.
    fn rows<'a>(&self, painting: &'a Painting, rule: &Rule) -> impl Iterator<Item = Vec<u8>> + use<'a> {
        let (across, scale, (width, height)) = (self.squares.0, self.enlargement, self.size());
        let corner_is_odd = self.rect.x.bit(0) != self.rect.y.bit(0);
        let first_points_up = match rule.tiling() {
            Tiling::TrianglesDown => Some(corner_is_odd),
            Tiling::TrianglesUp => Some(!corner_is_odd),
            Tiling::Squares | Tiling::Hexagons => None,
        };
        let pixel = move |x: usize, y: usize| {
            let column = match first_points_up {
                _ if scale < LEAST_OUTLINED => Some(x / scale),
                _ if y % scale == scale - 1 => None,
                Some(first_points_up) => triangle_at(x, y, scale, first_points_up),
                None => (x % scale != scale - 1).then_some(x / scale),
            };
            let column = column.filter(|&column| column < across);
            column.map_or(painting.grid, |column| painting.squares[y / scale * across + column])
        };
        (0..height).map(move |y| (0..width).map(|x| pixel(x, y)).collect())
    }

    pub fn write_png(&self, space: &mut Space, pattern: &Pattern, out: &mut dyn Write) -> Result<(), Error> {
        let (painting, (width, height)) = (self.paint(space, pattern)?, self.size());
        let mut encoder = png::Encoder::new(out, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(painting.palette.as_flattened());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(io::Error::other)?;
        let mut pixels = writer.stream_writer().map_err(io::Error::other)?;
        for row in self.rows(&painting, &pattern.rule) {
            space.heed_stop()?;
            pixels.write_all(&row)?;
        }
        pixels.finish().map_err(io::Error::other)?;
        Ok(writer.finish().map_err(io::Error::other)?)
    }
}

/// The column of the triangle that a pixel lies in, unless it is on an edge. A triangle's base is two columns wide.
fn triangle_at(x: usize, y: usize, scale: usize, first_points_up: bool) -> Option<usize> {
    let (column, points_up) = (x / scale, first_points_up != ((x / scale + y / scale) % 2 == 1));
    // Both are in halves of a pixel.
    let from_middle = (2 * (x % scale) + 1).abs_diff(scale);
    let half_width = 2 * if points_up { y % scale } else { scale - 1 - y % scale } + 1;
    match () {
        _ if from_middle + 1 < half_width => Some(column),
        _ if from_middle <= half_width => None,
        _ if 2 * (x % scale) < scale => column.checked_sub(1),
        _ => Some(column + 1),
    }
}

/// A GIF that loops.
pub(super) struct Animation<'a> {
    picture: Picture,
    encoder: gif::Encoder<&'a mut dyn Write>,
}

impl<'a> Animation<'a> {
    pub fn new(picture: Picture, out: &'a mut dyn Write) -> io::Result<Self> {
        let (width, height) = picture.size();
        let mut encoder =
            gif::Encoder::new(out, width as u16, height as u16, shades().as_flattened()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { picture, encoder })
    }

    pub fn add_frame(&mut self, space: &mut Space, pattern: &Pattern) -> Result<(), Error> {
        let (width, height) = self.picture.size();
        let painting = self.picture.paint(space, pattern)?;
        let pixels: Vec<u8> = self.picture.rows(&painting, &pattern.rule).flatten().collect();
        let mut frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, pixels, None);
        frame.palette = (painting.palette != shades()).then(|| painting.palette.concat());
        frame.delay = FRAME_TIME;
        Ok(self.encoder.write_frame(&frame).map_err(io::Error::other)?)
    }

    pub fn finish(self) -> Result<(), Error> {
        Ok(self.encoder.into_inner().map(drop).map_err(io::Error::other)?)
    }
}
