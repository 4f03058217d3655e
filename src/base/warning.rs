//! Things that a user should hear of, although the operation succeeded.

/// See [`Universe::take_warnings`](crate::Universe::take_warnings).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// A file holds so many RLE patterns, and the first was read. See
    /// [`ReadOptions::number`](crate::ReadOptions::number).
    #[error("the file holds {0} patterns, and the first was read; FILE:2 names the second")]
    SeveralPatterns(usize),
    /// A file that names no rule was read in another than
    /// [`ReadOptions::replaced_rule`](crate::ReadOptions::replaced_rule).
    #[error("the rule has changed from {from} to {to}, which is assumed for a pattern that names none")]
    #[non_exhaustive]
    RuleAssumed {
        /// The rule until now.
        from: String,
        /// The default rule.
        to: String,
    },
    /// RLE or Life 1.06 was written with coordinates beyond 10^9.
    #[error("Golly would misread this file, as it has coordinates beyond 10^9; it reads .mc at any size")]
    FarCoordinates,
    /// The generation was written in a line longer than Golly reads.
    #[error(
        "Golly would misread this file, as its generation is too long for a line: it reads 10,000 bytes in .mc and 20,000 in .rle"
    )]
    LongGeneration,
    /// Macrocell was written in a rule with B0 and without S8.
    #[error("Golly refuses macrocell in a rule with B0 and without S8; it reads .rle in such a rule")]
    StrobingMacrocell,
    /// Macrocell was written in a Larger than Life rule.
    #[error("Golly refuses macrocell in a Larger than Life rule; it reads .rle in such a rule")]
    LargerMacrocell,
    /// Life 1.06 was written with digits in a comment.
    #[error("LifeViewer would read the digits in this Life 1.06 file's comments as cells; it reads .rle correctly")]
    DigitsInComments,
    /// The format written has no place for the things named.
    #[error("this format does not keep the {0}; .rle and .mc do")]
    NotSaved(String),
    /// The object that was sought has no period.
    #[error("the object spreads or turns into something else, so only this phase was sought")]
    OnePhaseSought,
    /// Cells were moved or pasted to a place or a generation of the other parity, in a rule where that matters.
    #[error(
        "this rule tells odd places or generations from even ones, and the cells have changed sides, so they will run differently"
    )]
    OtherParity,
    /// The undo history gave way for memory.
    #[error("the undo history was dropped to free memory")]
    HistoryDropped,
    /// The pattern as it was loaded or last edited gave way for memory.
    #[error("the starting pattern was dropped to free memory, so there is no resetting or going back to it")]
    StartDropped,
}
