//! What the page can ask for. A file is a GET. All else is a POST of a line of JSON, which bytes may follow.

use super::board::Board;
use super::guard::Guard;
use super::jobs::{self, Job};
use super::{files, library};
use crate::program::shell::Shell;
use hyper::body::Bytes;
use hyper::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};

/// What the server's threads share.
pub struct Site {
    pub guard: Guard,
    pub board: Board,
    /// `None` tells the shell that the terminal has a line for it.
    pub jobs: Sender<Option<Job>>,
    pub rule_folders: Vec<PathBuf>,
}

pub struct Reply {
    pub status: StatusCode,
    pub kind: &'static str,
    pub body: Bytes,
}

impl Reply {
    pub fn refusal(status: StatusCode, why: &str) -> Self {
        Self { status, kind: "text/plain; charset=utf-8", body: why.to_owned().into() }
    }
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { status: StatusCode::OK, kind: "application/json", body: value.to_string().into() }
    }
}

/// Bytes, or else JSON with the `error`. The request itself was sound, so the status is the same.
impl From<Result<Vec<u8>, String>> for Reply {
    fn from(outcome: Result<Vec<u8>, String>) -> Self {
        match outcome {
            Ok(bytes) => Self { status: StatusCode::OK, kind: "application/octet-stream", body: bytes.into() },
            Err(error) => json!({ "error": error }).into(),
        }
    }
}

impl Site {
    pub fn answer(&self, method: &Method, path: &str, body: Bytes) -> Reply {
        let reply = match *method {
            Method::GET => {
                files::find(path).map(|(kind, text)| Ok(Reply { status: StatusCode::OK, kind, body: text.into() }))
            }
            Method::POST => self.answer_post(path, body).transpose(),
            _ => None,
        };
        reply
            .unwrap_or_else(|| Err(Reply::refusal(StatusCode::NOT_FOUND, "there is no such thing")))
            .unwrap_or_else(|refusal| refusal)
    }

    fn answer_post(&self, path: &str, mut line: Bytes) -> Result<Option<Reply>, Reply> {
        let bytes = line.split_off(line.iter().position(|&byte| byte == b'\n').map_or(line.len(), |end| end + 1));
        Ok(Some(match path {
            "status" => self.board.status(parsed(&line)?).into(),
            "frame" => self.board.frame(&line).into(),
            "populations" => self.board.populations().into(),
            "complete" => self.board.completions(&parsed::<String>(&line)?).into(),
            "library" => library::list(&self.rule_folders).into(),
            "stop" => {
                self.board.stop();
                Value::Null.into()
            }
            "run" => self.in_shell(parsed(&line)?, jobs::run),
            "open" => self.in_shell((parsed(&line)?, bytes), jobs::open),
            "clip" => self.in_shell(bytes, jobs::clip),
            "sketch" => self.in_shell(parsed(&line)?, jobs::sketch),
            "export" => self.in_shell(parsed(&line)?, jobs::export),
            _ => return Ok(None),
        }))
    }

    /// Waits until the shell has done a job.
    fn in_shell<R: Send + 'static, T: Into<Reply> + 'static>(
        &self,
        request: R,
        job: fn(&mut Shell, &Board, R) -> T,
    ) -> Reply {
        let ((sender, receiver), board) = (mpsc::channel(), self.board.clone());
        _ = self.jobs.send(Some(Box::new(move |shell| _ = sender.send(job(shell, &board, request).into()))));
        receiver.recv().unwrap_or_else(|_| Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "the program is ending"))
    }
}

fn parsed<T: DeserializeOwned>(line: &[u8]) -> Result<T, Reply> {
    serde_json::from_slice(line).map_err(|error| Reply::refusal(StatusCode::BAD_REQUEST, &error.to_string()))
}
