//! What the shell leaves for the server's threads to read: the pattern, the console, and what is running.

use super::console::Console;
use crate::program::complete::Helper;
use crate::program::shell::{Listener, Shell};
use crate::program::supervisor::{Supervisor, progress};
use hashlife::answer::{self, Field};
use hashlife::picture::Scene;
use hashlife::{BigUint, Monitor, Revision};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// The page gets at most so many items of a list, lines of comment, and populations to plot.
const MOST_ITEMS: usize = 10_000;
const MOST_COMMENTS: usize = 2000;
const MOST_POPULATIONS: usize = 2000;

#[derive(Clone)]
pub struct Board {
    state: Arc<Mutex<State>>,
    console: Arc<Mutex<Console>>,
    supervisor: Supervisor,
    monitor: Monitor,
}

/// A value with the version that it has, so that a tab is sent only what it lacks.
#[derive(Default)]
struct Versioned(u64, Value);

struct State {
    /// That of the scene. `None` if the present could not be drawn.
    revision: Option<Revision>,
    scene: Option<Arc<Scene>>,
    /// The scene's facts, and what else holds for that revision.
    present: Versioned,
    /// The name and the comments.
    notes: Versioned,
    answer: Versioned,
    /// By generation, since the last load or edit.
    populations: BTreeMap<BigUint, String>,
    /// What is running, and since when.
    busy: Option<(String, Instant)>,
    helper: Arc<Helper>,
    job: JobNotes,
    /// The last gesture of the page, and the revision that it left.
    gesture: Option<(String, Revision)>,
}

/// What the shell has said during the running job.
#[derive(Default)]
pub struct JobNotes {
    /// Its answer is for the page's own use, and does not replace the one that is shown.
    pub is_aside: bool,
    pub answer: Option<Value>,
    pub error: Option<String>,
    pub warning: Option<String>,
}

/// The versions that a tab has.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Seen {
    present: u64,
    notes: u64,
    answer: u64,
    console: u64,
}

impl Versioned {
    fn set(&mut self, value: Value) {
        *self = Self(self.0 + 1, value);
    }

    fn unless(&self, seen: u64) -> Option<&Value> {
        Some(&self.1).filter(|_| self.0 != seen)
    }
}

impl Board {
    pub fn new(shell: &Shell) -> Self {
        let (revision, scene, present, notes, answer, populations, busy, job, gesture) = Default::default();
        let helper = Helper::new(shell).into();
        let state = State { revision, scene, present, notes, answer, populations, busy, helper, job, gesture };
        let (supervisor, monitor) = (shell.supervisor.clone(), shell.universe.monitor());
        Self { state: Arc::new(state.into()), console: Arc::default(), supervisor, monitor }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn console(&self) -> MutexGuard<'_, Console> {
        self.console.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work that the page can [stop](Self::stop), and then shows what it has left.
    pub fn while_busy<T>(&self, shell: &mut Shell, text: &str, work: impl FnOnce(&mut Shell) -> T) -> T {
        self.state().busy = Some((format!("{text:.80}"), Instant::now()));
        let outcome = work(shell);
        self.publish(shell);
        self.state().busy = None;
        self.supervisor.forget_cancel();
        outcome
    }

    pub fn stop(&self) {
        if let Some(_still_running) = &self.state().busy {
            self.supervisor.cancel();
        }
    }

    /// Gives the notes of the last job, and starts those of the next.
    pub fn turn_notes(&self, is_aside: bool) -> JobNotes {
        std::mem::replace(&mut self.state().job, JobNotes { is_aside, ..JobNotes::default() })
    }

    /// Whether this gesture made the present revision.
    pub fn is_continued(&self, gesture: &str, revision: Revision) -> bool {
        self.state().gesture.as_ref().is_some_and(|(last, left)| last == gesture && *left == revision)
    }

    pub fn note_gesture(&self, gesture: String, revision: Revision) {
        self.state().gesture = Some((gesture, revision));
    }

    /// Puts the present pattern up, unless it is there.
    pub fn publish(&self, shell: &mut Shell) {
        self.state().helper = Helper::new(shell).into();
        let (revision, pattern) = (shell.universe.revision(), shell.universe.snapshot());
        if self.state().revision == Some(revision) {
            return;
        }
        // A stop is meant for the command. Without this, it would leave no picture.
        let scene = self.supervisor.shielded(|| shell.universe.ask(|space, now| space.scene(now)));
        let [can_undo, can_redo] = shell.universe.can_undo_and_redo();
        let (facts, error) = (scene.as_ref().ok().map(Scene::facts), scene.as_ref().err().map(ToString::to_string));

        let mut state = self.state();
        state.present.set(json!({ "facts": facts, "error": error, "canUndo": can_undo, "canRedo": can_redo }));
        if state.revision.is_none_or(|shown| shown.last_edit != revision.last_edit) {
            let comments = Vec::from_iter(pattern.comments().take(MOST_COMMENTS));
            let (name, author) = (pattern.name(), pattern.author());
            state.notes.set(json!({ "name": name, "author": author, "comments": comments, "loads": shell.loads }));
            state.populations.clear();
        }
        if let Some(population) = facts.and_then(|facts| facts["population"].as_str()) {
            state.add_population(pattern.generation(), population.into());
        }
        state.revision = scene.is_ok().then_some(revision);
        state.scene = scene.ok().map(Arc::new);
    }

    /// What has changed since a tab last asked, and how far the running command has come.
    pub fn status(&self, seen: Seen) -> Value {
        let (state, console) = (self.state(), self.console());
        let busy = state.busy.as_ref().map(|(command, since)| {
            let time = since.elapsed();
            json!({ "command": command, "seconds": time.as_secs_f64(), "progress": progress(&self.monitor, time) })
        });
        json!({
            "seen": { "present": state.present.0, "notes": state.notes.0, "answer": state.answer.0, "console": console.version },
            "present": state.present.unless(seen.present),
            "notes": state.notes.unless(seen.notes),
            "answer": state.answer.unless(seen.answer),
            "console": console.since(seen.console),
            "busy": busy,
        })
    }

    pub fn frame(&self, view: &[u8]) -> Result<Vec<u8>, String> {
        let scene = self.state().scene.clone().ok_or("the pattern cannot be drawn")?;
        scene.frame(view).map_err(|error| error.to_string())
    }

    pub fn populations(&self) -> Value {
        self.state()
            .populations
            .iter()
            .map(|(generation, population)| json!([generation.to_string(), population]))
            .collect()
    }

    /// The text before the word that ends a line, and the ways to finish that word.
    pub fn completions(&self, line: &str) -> Value {
        let helper = self.state().helper.clone();
        let (start, pairs) = helper.candidates(line);
        let words = Vec::from_iter(pairs.into_iter().map(|pair| [pair.display, pair.replacement]));
        json!({ "before": line[..start], "words": words })
    }
}

impl State {
    /// Once there are too many, those that lie closest to the one before go.
    fn add_population(&mut self, generation: &BigUint, population: String) {
        self.populations.insert(generation.clone(), population);
        if self.populations.len() > MOST_POPULATIONS {
            let generations: Vec<BigUint> = self.populations.keys().cloned().collect();
            let mut crowded: Vec<&[BigUint]> = generations.windows(3).step_by(2).collect();
            crowded.sort_by_cached_key(|three| &three[2] - &three[0]);
            crowded[..MOST_POPULATIONS / 8].iter().for_each(|three| _ = self.populations.remove(&three[1]));
        }
    }
}

impl Listener for Board {
    fn text(&self, bytes: &[u8]) {
        if !self.state().job.is_aside {
            self.console().add_result(&String::from_utf8_lossy(bytes));
        }
    }

    fn answer(&self, command: &str, generation: &BigUint, fields: &[Field]) {
        let (fields, mut state) = (record(fields), self.state());
        if let ("series", Some(population)) = (command, fields["population"].as_str()) {
            return state.add_population(generation, population.into());
        }
        let answer = json!({ "command": command, "generation": generation.to_string(), "fields": fields });
        if state.job.is_aside {
            state.job.answer = Some(answer);
        } else if answer["fields"].get("text").is_none() {
            state.answer.set(answer);
        }
    }

    fn message(&self, kind: &'static str, sentence: &str, shown: &str) {
        self.console().add(kind, shown);
        match kind {
            "error" => self.state().job.error = Some(sentence.into()),
            "warning" => self.state().job.warning = Some(sentence.into()),
            _ => {}
        }
    }
}

fn record(fields: &[Field]) -> Value {
    Value::Object(Map::from_iter(fields.iter().map(|field| (field.key.into(), abridged(&field.value)))))
}

fn abridged(value: &answer::Value) -> Value {
    match value {
        answer::Value::List(items) => items().take(MOST_ITEMS).map(|item| abridged(&item)).collect(),
        answer::Value::Record(_, fields) => record(fields),
        plain => json!(plain),
    }
}
