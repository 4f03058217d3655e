pub mod builtin;
pub mod picture;
pub(crate) mod series;
