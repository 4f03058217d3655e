//! What the page's canvas draws, in a browser or a notebook.

use super::zoom_to_fit;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::engine::tree::{PICTURE_BITS, Replica};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::Deserialize;
use serde_json::{Value, json};

/// A pattern that is ready to be drawn. It needs its [`Space`] no more, so it can be drawn while that is busy.
pub struct Scene {
    replica: Replica,
    /// With the marks.
    bounds: Option<Rect>,
    facts: Value,
}

/// So many pixels from one of them. A pixel is 2^`zoom` cells a side, and pixel (0, 0) has its corner at the cell (0, 1).
#[derive(Deserialize)]
struct View {
    zoom: u32,
    x: String,
    y: String,
    width: usize,
    height: usize,
}

impl Space {
    /// A pattern with its marks, ready to be drawn. That takes a copy of each of its distinct squares.
    pub fn scene(&mut self, pattern: &Pattern) -> Result<Scene, Error> {
        let marked = self.with_marks(pattern)?;
        let replica = self.with_room(|store| Replica::of(store, marked.tree()))?;
        let (rule, bounds) = (marked.rule(), self.bounding_box(&marked)?);
        let states = || (0..rule.states()).map(|state| state as u8);
        let numbers = |rect: &Rect| json!({ "x": rect.x.to_string(), "y": rect.y.to_string(), "width": rect.width.to_string(), "height": rect.height.to_string() });
        let facts = json!({
            "generation": pattern.generation().to_string(),
            "population": self.population(pattern)?.to_string(),
            "bounds": bounds.as_ref().map(numbers),
            "grid": rule.bounds().as_ref().map(numbers),
            "rule": rule.to_string(),
            "tiling": rule.tiling(),
            "colours": Vec::from_iter(states().map(|state| rule.colour(state))),
            "names": Vec::from_iter(states().map(|state| rule.state_name(state))),
        });
        Ok(Scene { replica, bounds, facts })
    }
}

impl Scene {
    /// Its generation, population and bounds, and how its rule is drawn.
    pub fn facts(&self) -> &Value {
        &self.facts
    }

    /// The *frame* for a view, which is JSON with the keys `zoom`, `x`, `y`, `width` and `height`. `page/frame.js`
    /// writes those, and reads a frame. That is a line of JSON, for the part of the view that has cells, and then two
    /// bytes for each pixel: its state and its density. A run of empty pixels is a state of 0, and their number.
    pub fn frame(&self, view: &[u8]) -> Result<Vec<u8>, Error> {
        let invalid =
            || Error::Invalid(format!("a view is up to {} pixels a side, at whole numbers", 1 << PICTURE_BITS));
        let View { zoom, x, y, width, height } = serde_json::from_slice(view).map_err(|_| invalid())?;
        if width.max(height) > 1 << PICTURE_BITS || u64::from(zoom).max(x.len().max(y.len()) as u64) > limits::BITS {
            return Err(invalid());
        }
        let (x, y) = x.parse::<BigInt>().ok().zip(y.parse::<BigInt>().ok()).ok_or_else(invalid)?;
        Ok(self.frame_of(zoom, Some(Rect::new(x, y, width, height))))
    }

    /// A frame of the whole pattern, within so many pixels a side.
    pub fn whole_frame(&self, side: usize) -> Vec<u8> {
        let side = side.clamp(2, 1 << PICTURE_BITS) - 1;
        self.frame_of(self.bounds.as_ref().map_or(0, |bounds| zoom_to_fit(bounds, (side, side))), None)
    }

    fn frame_of(&self, zoom: u32, view: Option<Rect>) -> Vec<u8> {
        let (first, [width, height]) = self.pixels_with_cells(zoom, view).unwrap_or_default();
        let mut pixels = vec![[0u8; 2]; width * height];
        if !pixels.is_empty() {
            self.replica.draw(zoom, &first, [width, height], |x, y, state, density| {
                pixels[y * width + x] = [state, (255.0 * density.sqrt()) as u8];
            });
        }
        let [x, y] = first.map(|pixel| pixel.to_string());
        let header = json!({ "zoom": zoom, "x": x, "y": y, "width": width, "height": height, "facts": self.facts });
        let mut frame = format!("{header}\n").into_bytes();
        for run in pixels.chunk_by(|a, b| (a[0] == 0) == (b[0] == 0)) {
            match run[0] {
                [0, _] => frame.extend(run.chunks(u8::MAX.into()).flat_map(|part| [0, part.len() as u8])),
                _ => frame.extend(run.as_flattened()),
            }
        }
        frame
    }

    /// The first pixel of a view that the pattern's box touches, and how many it does across and down.
    fn pixels_with_cells(&self, zoom: u32, view: Option<Rect>) -> Option<([BigInt; 2], [usize; 2])> {
        let along = |start: BigInt, length: &BigUint, seen: Option<(&BigInt, &BigUint)>| {
            let (mut first, mut end) = (&start >> zoom, ((start + BigInt::from(length.clone()) - 1u32) >> zoom) + 1u32);
            if let Some((start, length)) = seen {
                (first, end) = (first.max(start.clone()), end.min(start + BigInt::from(length.clone())));
            }
            (end - &first).to_usize().map(|count| (first, count))
        };
        let Rect { x, y, width, height } = self.bounds.as_ref()?;
        let (left, across) = along(x.clone(), width, view.as_ref().map(|view| (&view.x, &view.width)))?;
        let (top, down) = along(y - 1u32, height, view.as_ref().map(|view| (&view.y, &view.height)))?;
        Some(([left, top], [across, down]))
    }
}
