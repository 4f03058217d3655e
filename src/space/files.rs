//! Reading, writing and saving.

use super::Space;
use crate::base::atomic::replace_file;
use crate::base::error::{Error, Fault, Limit};
use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::tree;
use crate::format::{self, Document, Excerpt, Format, Loaded, Placement, ReadOptions};
use crate::rule::{Grid, Rule, RuleLibrary};
use crate::space::Pattern;
use flate2::{Compression, write::GzEncoder};
use num_bigint::BigInt;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

impl Space {
    /// As [`RuleLibrary::parse`], but compiling a rule table heeds this space's [`Monitor`](crate::Monitor)
    /// and its memory limit.
    pub fn parse_rule(&mut self, text: &str, library: &RuleLibrary) -> Result<Rule, Error> {
        Ok(self.with_room(|store| library.resolve_within(text, &store.monitor))??)
    }

    /// Reads a pattern. The format is told from the content:
    /// RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, an apgcode or a JSON board, gzipped or not;
    /// or a zip archive that holds one of them.
    pub fn read(&mut self, input: impl Read, options: &ReadOptions) -> Result<Pattern, Error> {
        self.prepare_for_stream()?;
        let loaded = format::read(&mut self.engine.store, input, options).map_err(|fault| self.explain(fault))?;
        self.place(loaded, options)
    }

    /// As [`read`](Self::read), but it gives up remembered results only if the pattern needs their room.
    pub fn read_bytes(&mut self, bytes: &[u8], options: &ReadOptions) -> Result<Pattern, Error> {
        let loaded = self.with_room(|store| format::read(store, bytes, options))?;
        self.place(loaded, options)
    }

    /// Reads one pattern of a [`Collection`](crate::Collection).
    pub fn read_excerpt(&mut self, excerpt: &Excerpt, options: &ReadOptions) -> Result<Pattern, Error> {
        let loaded = self.with_room(|store| excerpt.read(store, options))?;
        self.place(loaded, options)
    }

    /// Makes a pattern of what was just read.
    fn place(&mut self, loaded: Loaded, options: &ReadOptions) -> Result<Pattern, Error> {
        let Loaded { tree, rules, header, placement } = loaded;
        let (rule, file_rule) = (rules.in_force, rules.named);
        let mut pattern = Pattern {
            generation: header.generation,
            comments: header.comments.into(),
            ..Pattern::new(&mut self.engine.store, tree, rule.with_marks())
        };

        // A grid that the file names places RLE as Golly does. Otherwise the corner is (0, 0),
        // or the pattern is centred if it only fits that way.
        let file_grid = file_rule.as_ref().and_then(Rule::grid);
        let is_unplaced = matches!(placement, Placement::Sized(..) | Placement::Free);
        let corner = match (placement, rule.grid().or(file_grid), tree::bounds(&self.engine.store, tree)) {
            (Placement::At(x, y), ..) => Some((x, y)),
            (Placement::Sized(width, height), Some(grid), _) if file_grid.is_some() => {
                Some(golly_corner(grid, width, height))
            }
            (Placement::Sized(..) | Placement::Free, Some(grid), Some(bounds)) if grid.margin(&bounds).is_none() => {
                Some((-bounds.x - BigInt::from(bounds.width / 2u32), -bounds.y - BigInt::from(bounds.height / 2u32)))
            }
            _ => None,
        };
        let corner = corner.unwrap_or_default();
        let (x, y) = if is_unplaced { rule.corner_of_rle(&corner.0, &corner.1) } else { corner };
        if (&x, &y) != (&BigInt::ZERO, &BigInt::ZERO) {
            pattern.cells = self.build(|store| tree::shift(store, pattern.tree(), &x, &y))?;
        }
        let pattern = self.fold_marks(self.fitted(pattern)?, &rule)?;
        header.warnings.into_iter().for_each(|warning| self.warn(warning));
        if let Some(replaced) = options.replaced_rule.as_ref().filter(|&replaced| rules.is_default && *replaced != rule)
        {
            self.warn(Warning::RuleAssumed { from: replaced.to_string(), to: rule.to_string() });
        }
        Ok(pattern)
    }

    /// A stream cannot be read twice, so where memory may run short, room is made first.
    pub(crate) fn prepare_for_stream(&mut self) -> Result<(), Error> {
        self.engine.forget_last_step();
        if self.uses_more_than_one_in(2) { self.free_all() } else { Ok(()) }
    }

    /// Writes a pattern. If it is past a limit of the format, nothing is written.
    pub fn write(&mut self, pattern: &Pattern, format: Format, out: impl Write) -> Result<(), Error> {
        let pattern = self.prepare_to_write(pattern, format)?;
        // Output cannot be taken back, so where memory may run short a rehearsal makes room.
        if self.uses_more_than_one_in(4) {
            self.with_room(|store| pattern.document(store).write(format, &mut io::sink()))?;
        }
        let warning =
            write_buffered(&pattern.document(&self.engine.store), format, out).map_err(|fault| self.explain(fault))?;
        warning.into_iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// A pattern of any size, to be [read](Self::read_bytes) on any machine and in any later release.
    /// It is gzipped macrocell, and carries the rule's file if there is one.
    pub fn pack(&mut self, pattern: &Pattern) -> Result<Vec<u8>, Error> {
        let pattern = self.prepare_to_write(pattern, Format::Macrocell)?;
        self.with_room(|store| {
            let (document, mut packed) = (Document { is_self_contained: true, ..pattern.document(store) }, Vec::new());
            // The warnings are of what other programs would make of it.
            write_gzipped(&document, Format::Macrocell, &mut packed).map(|_| packed)
        })
    }

    /// Saves in the [`Format`] that the extension names, gzipped if `.gz` follows. The file is
    /// replaced atomically: whatever happens, it is the old one or the new one, whole.
    pub fn save(&mut self, pattern: &Pattern, path: impl AsRef<Path>) -> Result<(), Error> {
        let unknown =
            || Error::Invalid("the name must end in .rle, .mc, .cells, .lif or .json, with or without .gz".into());
        let (format, gzipped) = Format::of(path.as_ref()).ok_or_else(unknown)?;
        let is_life_on_plane = pattern.rule.is_life() && !pattern.rule.grid().is_some_and(Grid::wraps);
        if format == Format::Board && !is_life_on_plane {
            return Err(Error::Invalid(format!(
                "a .json board would load as Life on a plane, not as {}; .rle and .mc keep the rule, and 'board' gives the cells alone",
                pattern.rule
            )));
        }
        let pattern = self.prepare_to_write(pattern, format)?;
        self.replace_file(&pattern, path.as_ref(), format, gzipped)
    }

    /// Saves macrocell with a checkpoint's record, gzipped if the name ends in `.gz`.
    pub(crate) fn save_checkpoint(&mut self, pattern: &Pattern, path: &Path, record: &str) -> Result<(), Error> {
        let pattern = Written { record, ..self.prepare_to_write(pattern, Format::Macrocell)? };
        let gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        self.replace_file(&pattern, path, Format::Macrocell, gzipped)
    }

    /// A pattern with its marks, if the format can hold it.
    fn prepare_to_write(&mut self, pattern: &Pattern, format: Format) -> Result<Written<'static>, Error> {
        let mut marked = self.with_marks(pattern)?;
        if !format.holds_states() && marked.tree() == pattern.tree() {
            marked = pattern.without_marks();
        }
        self.check_listing(&marked, format)?;
        Ok(Written { pattern: marked, counts_marks: pattern.rule.counts_marks(), record: "" })
    }

    fn replace_file(&mut self, pattern: &Written, path: &Path, format: Format, gzipped: bool) -> Result<(), Error> {
        let warning = self.with_room(|store| {
            replace_file(path, |file| {
                let write = if gzipped { write_gzipped } else { write_buffered };
                write(&Document { is_saved: true, ..pattern.document(store) }, format, file)
            })
        })?;
        warning.into_iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// Checks that the cells, or for RLE their runs, are few enough for a format to list, and that
    /// it can hold their states.
    fn check_listing(&mut self, pattern: &Pattern, format: Format) -> Result<(), Error> {
        self.check_owner(pattern)?;
        let has_states =
            pattern.rule.states() > 2 && self.with_room(|store| tree::highest_state(store, pattern.tree()))? > 1;
        if has_states && !format.holds_states() {
            let what = if pattern.rule.counts_marks() { "the markings, so drop them first" } else { "states above 1" };
            return Err(Error::Invalid(format!("this format cannot hold {what}; .rle and .mc can hold them")));
        }
        let most = limits::LISTED_CELLS.into();
        if !matches!(format, Format::Rle | Format::Life106) || self.population(pattern)? <= most {
            return Ok(());
        }
        if format == Format::Rle
            && !has_states
            && self.bounding_box(pattern)?.is_some_and(|bounds| bounds.width.bits() <= 128)
        {
            let runs = self.with_room(|store| {
                let now = pattern.tree();
                let moved = tree::shift(store, now, &1.into(), &0.into())?;
                tree::combine(store, tree::Op::Minus, now, moved).and_then(|starts| tree::population(store, starts))
            })?;
            if runs <= most {
                return Ok(());
            }
        }
        Err(Limit::ListedCells.into())
    }
}

/// A pattern on its way to a file. See [`Document`].
struct Written<'a> {
    pattern: Pattern,
    counts_marks: bool,
    record: &'a str,
}

impl Written<'_> {
    fn document<'a>(&'a self, store: &'a crate::engine::store::Store) -> Document<'a> {
        let Self { pattern: pattern @ Pattern { rule, generation, comments, .. }, counts_marks, record } = self;
        Document {
            store,
            tree: pattern.tree(),
            rule,
            generation,
            comments,
            counts_marks: *counts_marks,
            record,
            is_self_contained: false,
            is_saved: false,
        }
    }
}

/// Where Golly puts the corner of RLE of a stated size: centred if that fits, else in the corner.
fn golly_corner(grid: &Grid, width: Option<u64>, height: Option<u64>) -> (BigInt, BigInt) {
    let fitting = |size: Option<u64>, side: u32| size.filter(|&size| size > 0 && (side == 0 || size <= side.into()));
    match fitting(width, grid.width).zip(fitting(height, grid.height)) {
        Some((width, height)) => (-BigInt::from(width / 2), -BigInt::from(height / 2)),
        None => (grid.left().into(), grid.top().into()),
    }
}

fn write_buffered(document: &Document, format: Format, out: impl Write) -> Result<Vec<Warning>, Fault> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let warning = document.write(format, &mut out)?;
    out.flush()?;
    Ok(warning)
}

fn write_gzipped(document: &Document, format: Format, out: impl Write) -> Result<Vec<Warning>, Fault> {
    let mut encoder = GzEncoder::new(out, Compression::new(3));
    let warnings = write_buffered(document, format, &mut encoder)?;
    encoder.finish()?;
    Ok(warnings)
}
