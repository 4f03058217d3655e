//! Replaces a file atomically: whenever the process or the machine dies, the name holds the whole
//! of the old contents or the whole of the new.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes a new file beside `path` and, once that is safely on disk, renames it over `path`.
pub fn replace_file<T, E: From<io::Error>>(path: &Path, write: impl FnOnce(&File) -> Result<T, E>) -> Result<T, E> {
    let Some(replacement) = Replacement::begin(path)? else {
        return write(&File::options().write(true).open(path)?);
    };
    let result = write(replacement.new.as_file())?;
    replacement.finish()?;
    Ok(result)
}

/// Fails as a save to `path` would for a missing folder or permission, and changes nothing.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    Replacement::begin(path).map(drop)
}

/// A new file on its way to a name. Dropped before it is finished, it leaves no trace.
struct Replacement {
    new: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Gives `None` for a device or a pipe, which can be written but not replaced.
    fn begin(path: &Path) -> io::Result<Option<Self>> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(is_a_folder()),
            Ok(old) if !old.is_file() => return Ok(None),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path)?;
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(is_a_folder());
        }
        let mut builder = tempfile::Builder::new();
        let new =
            builder.prefix(".hashlife-").suffix(".tmp").make_in(folder(&target), |path| File::create_new(path))?;
        if let Some(old) = old {
            check_permission(&target, &old)?;
            new.as_file().set_permissions(old.permissions())?;
        }
        Ok(Some(Self { new, target }))
    }

    /// Puts the contents on disk, and then the name.
    fn finish(self) -> io::Result<()> {
        self.new.as_file().sync_all()?;
        let renamed = self.new.persist(&self.target).map_err(|failure| failure.error)?;
        // Windows has no call to sync a folder; the nearest is to sync the file under its new name.
        if cfg!(windows) { renamed.sync_all() } else { sync_folder(folder(&self.target)) }
    }
}

fn is_a_folder() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "Is a directory")
}

/// The name at the end of a chain of symbolic links, whether or not a file has that name yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path = folder(&path).join(link);
    }
    Err(io::Error::other("too many symbolic links"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A rename asks only the folder's permission, so the file's own must be asked here.
fn check_permission(path: &Path, file: &Metadata) -> io::Result<()> {
    // An administrator could open even this, but its owner meant it to be kept.
    if file.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

/// Some folders can be written but not opened, and some file systems cannot sync one. The file
/// has been replaced all the same, so neither is an error.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => Ok(()),
        synced => synced,
    }
}
