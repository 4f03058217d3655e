#[allow(unsafe_code)]
pub(crate) mod kernel;
pub(crate) mod options;
pub(crate) mod step;
#[allow(unsafe_code)]
pub(crate) mod store;
pub(crate) mod tree;
