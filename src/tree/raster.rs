//! A tree as pixels.

use super::{Fold, Part, Tree, crop, expand, shift};
use crate::error::Halt;
use crate::geometry::Rect;
use crate::leaf::Leaf;
use crate::store::Store;
use num_bigint::BigUint;

/// The share of live cells in each pixel of 2^`zoom` cells a side, in reading order, from the
/// corner of `rect` and leaving out what is beyond it. Only an empty pixel is zero.
pub(crate) fn densities(
    store: &mut Store,
    tree: Tree,
    rect: &Rect,
    zoom: u32,
    (width, height): (usize, usize),
) -> Result<Vec<f32>, Halt> {
    let cropped = crop(store, tree, rect)?;
    let moved = shift(store, cropped, &-&rect.x, &(1 - &rect.y))?;
    let root = expand(store, moved, zoom + 1)?;
    debug_assert!(rect.width <= BigUint::from(width) << zoom && rect.height <= BigUint::from(height) << zoom);

    let mut pixels = vec![0.0; width * height];
    let mut fold = Fold::new(&store.monitor);
    let mut squares = vec![(store.children(root.id)[3], root.level - 1, 0, 0)];
    while let Some((square, level, x, y)) = squares.pop() {
        if square.is_empty() {
            continue;
        }
        if level == zoom {
            pixels[y * width + x] = fold.value(store, square, level, |part| {
                Ok::<f32, Halt>(match part {
                    Part::Leaf(leaf) => leaf.population() as f32 / 1024.0,
                    Part::Node(_, quadrants) => (quadrants.iter().sum::<f32>() / 4.0).max(f32::MIN_POSITIVE),
                })
            })?;
        } else if level == Leaf::LEVEL {
            store.monitor.check()?;
            for (dx, dy) in store.bitmap(square).cells() {
                pixels[(y + (dy >> zoom) as usize) * width + x + (dx >> zoom) as usize] +=
                    1.0 / (1 << (2 * zoom)) as f32;
            }
        } else {
            let half = 1usize << (level - 1 - zoom);
            let children = store.children(square).into_iter().enumerate();
            squares.extend(children.map(|(at, child)| (child, level - 1, x + at % 2 * half, y + at / 2 * half)));
        }
    }
    Ok(pixels)
}
