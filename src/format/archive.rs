//! Reads a zip archive of patterns and the rule files that they need, sorting the members by
//! their names, or else by their content. Nothing is written to disk, and no script is run.

use super::detect::{self, Preview};
use super::text::{Text, error};
use super::{Loaded, ReadOptions, markup, no_such_number, read_text};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::{Error, Fault};
use crate::base::limits;
use crate::engine::store::Store;
use crate::rule::{PackedFile, decoded};
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

/// How an archive starts: with a member, or with the end of an empty list of them.
pub(super) const MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// How each entry in the list of members starts.
const ENTRY_MAGIC: &[u8] = b"PK\x01\x02";
/// More than the zip reader keeps for an entry, besides its name.
const ENTRY_BYTES: usize = 1024;
/// The most members that an error names.
const MOST_NAMED: usize = 12;

type Archive = ZipArchive<Cursor<Vec<u8>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Pattern,
    Rule,
    Script,
    /// Text for people. It is the pattern only if it holds one and no other member does.
    Document,
    /// Its name does not tell.
    Unknown,
    Other,
}

struct Member {
    index: usize,
    path: String,
    role: Role,
}

/// An archive whose members are sorted, and whose rule files are read.
pub(super) struct Opened {
    archive: Archive,
    members: Vec<Member>,
    pub rule_files: Vec<PackedFile>,
    _room: [Lease; 2],
}

impl Opened {
    pub fn new(input: impl Read, monitor: &Monitor) -> Result<Self, Fault> {
        let (mut packed_lease, mut lease) = (monitor.lease(), monitor.lease());
        let packed = read_whole(input, &mut packed_lease)?;
        lease.resize(ENTRY_BYTES * packed.windows(4).filter(|&bytes| bytes == ENTRY_MAGIC).count())?;
        let mut archive = Archive::new(Cursor::new(packed)).map_err(damaged)?;
        let mut members = members(&mut archive)?;
        find_patterns_among(Role::Unknown, &mut members, &mut archive, monitor)?;
        if !members.iter().any(|member| member.role == Role::Pattern) {
            find_patterns_among(Role::Document, &mut members, &mut archive, monitor)?;
        }
        let mut rule_files = Vec::new();
        let mut rule_bytes_left = limits::PACKED_RULE_BYTES as u64;
        for member in members.iter().filter(|member| member.role == Role::Rule) {
            let content = open(&mut archive, member, rule_bytes_left)?;
            rule_bytes_left -= content.left;
            lease.resize(lease.bytes() + 2 * content.left as usize)?;
            let text = io::read_to_string(decoded(content)).map_err(damaged)?;
            rule_files.push((file_name(&member.path).into(), text.into()));
            monitor.check()?;
        }
        Ok(Self { archive, members, rule_files, _room: [packed_lease, lease] })
    }

    /// Calls `visit` with the bytes of each pattern, and with its number if there are several.
    pub fn for_each_pattern(
        &mut self,
        mut visit: impl FnMut(Result<&mut dyn Read, Fault>, Option<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        chosen_pattern(&self.members, &mut Some(1))?;
        let patterns: Vec<&Member> = self.members.iter().filter(|member| member.role == Role::Pattern).collect();
        for (member, number) in patterns.iter().zip(1..) {
            let number = (patterns.len() > 1).then_some(number);
            match open(&mut self.archive, member, limits::ARCHIVE_BYTES) {
                Ok(mut content) => visit(Ok(&mut content), number)?,
                Err(fault) => visit(Err(fault), number)?,
            }
        }
        Ok(())
    }
}

pub(super) fn read(store: &mut Store, input: impl Read, options: &ReadOptions) -> Result<Loaded, Fault> {
    let Opened { mut archive, members, rule_files, _room } = Opened::new(input, &store.monitor)?;
    let mut options = options.clone();
    let pattern = chosen_pattern(&members, &mut options.number)?;
    let mut content = open(&mut archive, pattern, limits::ARCHIVE_BYTES)?;
    read_text(store, &mut content, &options, &rule_files).map_err(|fault| match fault {
        Fault::Error(Error::Read(mut error)) => {
            error.cause = format!("{} (in {})", error.cause, pattern.shown());
            error.into()
        }
        Fault::Error(Error::Io(cause)) => damaged(cause),
        other => other,
    })
}

/// The list of members is at the end of an archive, so it cannot be read as a stream.
fn read_whole(mut input: impl Read, lease: &mut Lease) -> Result<Vec<u8>, Fault> {
    const CHUNK: usize = 1 << 16;
    let mut bytes = Vec::new();
    loop {
        lease.monitor().check()?;
        lease.reserve(&mut bytes, CHUNK)?;
        if input.by_ref().take(CHUNK as u64).read_to_end(&mut bytes)? < CHUNK {
            return Ok(bytes);
        }
        if bytes.len() as u64 > limits::ARCHIVE_BYTES {
            return Err(error(format!("the archive is larger than {} MiB", limits::ARCHIVE_BYTES >> 20)));
        }
    }
}

fn members(archive: &mut Archive) -> Result<Vec<Member>, Fault> {
    let indices = 0..archive.len();
    let member = |index| {
        let path = String::from_utf8_lossy(archive.by_index_raw(index).map_err(damaged)?.name_raw()).replace('\\', "/");
        Ok(Member { index, role: role(&path), path })
    };
    indices.map(member).collect()
}

/// Looks into each member of a role, and takes it for a pattern if some format claims it.
fn find_patterns_among(
    role: Role,
    members: &mut [Member],
    archive: &mut Archive,
    monitor: &Monitor,
) -> Result<(), Fault> {
    let is_alone = members.iter().filter(|member| matches!(member.role, Role::Pattern | Role::Unknown)).count() == 1;
    for member in members.iter_mut().filter(|member| member.role == role) {
        let mut is_claimed = || {
            let mut text = Text::open(open(archive, member, limits::ARCHIVE_BYTES)?, monitor)?;
            markup::unwrap(&mut text)?;
            Ok::<bool, Fault>(detect::claimant(Preview(text.preview()?))?.is_some())
        };
        // The only member that could be a pattern is read as one, so that any fault in it is named.
        let is_pattern = (role == Role::Unknown && is_alone)
            || match is_claimed() {
                Err(Fault::Halt(halt)) => return Err(halt.into()),
                claimed => claimed.unwrap_or(false),
            };
        if is_pattern {
            member.role = Role::Pattern;
        }
    }
    Ok(())
}

fn role(path: &str) -> Role {
    let name = file_name(path).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match extension {
        _ if name.is_empty() || path.starts_with("__MACOSX") || name.starts_with("._") => Role::Other,
        "rule" => Role::Rule,
        "lua" | "py" => Role::Script,
        "ds_store" | "table" | "tree" | "colors" | "icons" | "doc" | "htm" | "html" => Role::Other,
        "txt" | "md" => Role::Document,
        _ if name.contains("readme") => Role::Document,
        "rle" | "mc" | "cells" | "lif" | "life" | "mcl" => Role::Pattern,
        _ => Role::Unknown,
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Member {
    fn shown(&self) -> String {
        self.path.chars().take(120).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }
}

/// The member to read. Among several patterns it takes the `number`, which else counts within the member.
fn chosen_pattern<'m>(members: &'m [Member], number: &mut Option<usize>) -> Result<&'m Member, Fault> {
    let having = |role| members.iter().filter(|member| member.role == role).collect::<Vec<_>>();
    let cause = match (&having(Role::Pattern)[..], &having(Role::Script)[..], &having(Role::Rule)[..]) {
        ([pattern], ..) => return Ok(pattern),
        ([], [], []) => "the archive holds no pattern".into(),
        ([], [], rules) => format!("the archive holds no pattern, only rule files: {}", listed(rules)),
        ([], scripts, _) => format!("the archive holds no pattern, and scripts are not run: {}", listed(scripts)),
        (patterns, ..) => {
            if let Some(number) = number.take() {
                let chosen = number.checked_sub(1).and_then(|index| patterns.get(index));
                return chosen.copied().ok_or_else(|| no_such_number(number, patterns.len()));
            }
            let (count, names) = (patterns.len(), listed(patterns));
            format!("the archive holds {count} patterns, {names}; choose one by its number, as in FILE:2")
        }
    };
    Err(error(cause))
}

/// `a, b and c`.
fn listed(members: &[&Member]) -> String {
    let mut names: Vec<String> = members.iter().take(MOST_NAMED).map(|member| member.shown()).collect();
    if members.len() > MOST_NAMED {
        names.push(format!("{} more", members.len() - MOST_NAMED));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// A member's bytes, unless it has more than `most`.
fn open<'a>(archive: &'a mut Archive, member: &Member, most: u64) -> Result<Content<impl Read + 'a>, Fault> {
    let name = member.shown();
    let file = archive.by_index(member.index).map_err(|cause| error(format!("cannot unpack {name}: {cause}")))?;
    if file.size() > most {
        let (pattern, rules) = (limits::ARCHIVE_BYTES >> 20, limits::PACKED_RULE_BYTES >> 20);
        return Err(error(format!(
            "{name} is too large: an archive may unpack to {pattern} MiB of pattern and {rules} MiB of rule files"
        )));
    }
    Ok(Content { left: file.size(), file })
}

/// Holds a member to the size that the archive states.
struct Content<R> {
    file: R,
    left: u64,
}

impl<R: Read> Read for Content<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        let left = self.left.checked_sub(read as u64);
        self.left = left.ok_or_else(|| io::Error::other("a member is larger than its stated size"))?;
        Ok(read)
    }
}

fn damaged(cause: impl Display) -> Fault {
    error(format!("the zip archive is damaged or cut short: {cause}"))
}
