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
    /// RLE data did not end with `!`.
    #[error("the RLE does not end with '!', so the file may be cut short")]
    MissingEnd,
    /// Some nodes of a macrocell file are not part of its last one.
    #[error("some nodes are not part of the last one, so the file may be cut short")]
    UnusedNodes,
    /// A `#CXRLE` line stood below other lines.
    #[error("a #CXRLE line below the top of the file was ignored, as in Golly")]
    LateCxrle,
    /// A header held these words, which are neither a field, nor its rule, nor cells.
    #[error("'{0}' in the header was ignored")]
    HeaderIgnored(String),
    /// RLE had letters from `a` to `n` other than `b`, which Golly skips.
    #[error("letters other than b and o in the RLE were read as live cells")]
    LettersAsCells,
    /// A History or Super pattern was loaded as its live cells.
    #[error(
        "only the live cells of this History or Super pattern were loaded; its markings were dropped (--markings, or 'markings on', keeps them)"
    )]
    MarkingsDropped,
    /// See [`limits::COMMENT_BYTES`](crate::limits::COMMENT_BYTES).
    #[error("comments beyond the first {} KiB were dropped", crate::limits::COMMENT_BYTES >> 10)]
    CommentsDropped,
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
    /// See [`limits::SOUGHT_PERIOD`](crate::limits::SOUGHT_PERIOD).
    #[error(
        "the object does not return within {} generations, so only this phase was sought",
        crate::limits::SOUGHT_PERIOD
    )]
    OnePhaseSought,
    /// The undo history gave way for memory.
    #[error("the undo history was dropped to free memory")]
    HistoryDropped,
    /// The pattern as it was loaded or last edited gave way for memory.
    #[error("the starting pattern was dropped to free memory, so there is no resetting or going back to it")]
    StartDropped,
}
