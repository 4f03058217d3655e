pub mod picture;
pub(crate) mod series;
