"""The errors and warnings, which the compiled module raises too."""

import errno
import os
import sys
import warnings


class Error(Exception):
    """The base of every error of this package."""


class InvalidError(Error, ValueError):
    """A malformed pattern or rule, an argument out of range, or a question that has no meaning here."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit in the memory that `configure` allows. Every pattern is still usable."""


class FileError(Error, OSError):
    """A file cannot be read or written. Where it applies, it is also a `FileNotFoundError` or the like."""


class InternalError(Error, RuntimeError):
    """A bug in this package. Every pattern is still usable."""


class PatternWarning(UserWarning):
    """A file was read in a doubtful way, or written without something that the pattern has."""


class NotFoundError(FileError, FileNotFoundError):
    pass


class ForbiddenError(FileError, PermissionError):
    pass


class IsAFolderError(FileError, IsADirectoryError):
    pass


class NotAFolderError(FileError, NotADirectoryError):
    pass


# Tracebacks then give the names that a user can catch.
for _public in (Error, InvalidError, OutOfMemoryError, FileError, InternalError, PatternWarning):
    _public.__module__ = "hashlife"

_FILE_ERRORS: dict[type[OSError], type[FileError]] = {
    FileNotFoundError: NotFoundError,
    PermissionError: ForbiddenError,
    IsADirectoryError: IsAFolderError,
    NotADirectoryError: NotAFolderError,
}


def as_file_error(error: OSError) -> FileError:
    """The same error, as one of this package's."""
    return _FILE_ERRORS.get(type(error), FileError)(error.errno, error.strerror, error.filename)


def file_error(code: int | None, message: str, path: str | None) -> FileError:
    """The error for one of the system's codes, which on Windows are not those of `errno`."""
    cause = message.partition(" (os error ")[0]
    if os.name == "nt":
        return as_file_error(OSError(errno.EIO, cause, path, code))
    return as_file_error(OSError(code or errno.EIO, cause, path))


def warn(message: str) -> None:
    """Issues a warning, at the nearest line outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, PatternWarning, stacklevel=level)
