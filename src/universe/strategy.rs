//! Whether the next stride runs under Hashlife or StreamLife.

use super::Algorithm;
use crate::tree::Held;

pub(super) struct Strategy {
    algorithm: Algorithm,
    /// The present as StreamLife's two layers, while that is what runs.
    pub layers: Option<[Held; 2]>,
}

impl Strategy {
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, layers: None }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.algorithm);
    }

    pub fn is_paired(&self) -> bool {
        self.layers.is_some()
    }

    pub fn wants_pairs(&self) -> bool {
        self.algorithm == Algorithm::StreamLife
    }
}
