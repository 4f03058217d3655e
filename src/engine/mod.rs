//! Nodes in, nodes out. Nothing here knows of files, objects or people.
//!
//! Each folder uses only those listed before it:
//!
//! | Folder | Job |
//! |---|---|
//! | [`kernel`] | Steps small bitmaps. This is where each family of rules comes in |
//! | [`store`] | Interns squares, remembers their results, and collects |
//! | [`tree`] | Builds, combines, moves and measures quadtrees |
//! | [`step`] | The one memoised recursion |
//! | [`tiles`] | Steps cells without a tree, for young soups and near the edges of grids |
//! | [`lift`] | Makes a rule on whole tiles for a grid of metapixels, and proves each step of it |
//! | [`stride`] | Cuts a long step into strides, chooses how to take each, and jumps over cycles |

#[allow(unsafe_code)]
pub(crate) mod kernel;
pub(crate) mod lift;
pub(crate) mod options;
pub(crate) mod step;
#[allow(unsafe_code)]
pub(crate) mod store;
pub(crate) mod stride;
pub(crate) mod tiles;
pub(crate) mod tree;
