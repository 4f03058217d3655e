//! The page: a second view of the shell's universe, in a browser.
//!
//! The shell stays on the program's own thread, which takes the page's [`jobs`] while it waits for the prompt.
//! After each command it puts a copy of the pattern on the [`board`]. The [`server`] draws from that, on other
//! threads, so the page pans and stops however busy the engine is. [`guard`] keeps everyone else out.

mod board;
mod console;
mod files;
mod guard;
mod jobs;
mod library;
mod routes;
mod server;

pub use files::page_file;

use super::shell::{Failure, Journal, Shell};
use board::Board;
use guard::Guard;
use jobs::Job;
use routes::Site;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// The page, whether or not it is served yet.
pub struct Page {
    /// 0 stands for any that is free.
    port: u16,
    may_open_browser: bool,
    served: Option<(Arc<Site>, Receiver<Option<Job>>)>,
}

impl Page {
    pub fn new(port: u16, may_open_browser: bool) -> Self {
        Self { port, may_open_browser, served: None }
    }

    /// Starts the server unless it runs, and prints its address.
    pub fn serve(&mut self, shell: &mut Shell) -> Result<(), Failure> {
        let site = match &self.served {
            Some((site, _)) => site.clone(),
            None => self
                .start(shell)
                .map_err(|cause| Failure::during(&format!("serve the page on port {}", self.port), cause))?,
        };
        // The program serves even if nobody reads this.
        _ = writeln!(io::stdout(), "http://127.0.0.1:{}{}", self.port, site.guard.root());
        Ok(())
    }

    fn start(&mut self, shell: &mut Shell) -> io::Result<Arc<Site>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port))?;
        self.port = listener.local_addr()?.port();
        let (board, (jobs, queue)) = (Board::new(shell), mpsc::channel());
        let site =
            Arc::new(Site { guard: Guard::new()?, board: board.clone(), jobs, rule_folders: shell.rule_folders() });
        server::start(listener, site.clone())?;
        shell.output.listener = Some(Box::new(board.clone()));
        shell.journal = Some(Journal::default());
        board.publish(shell);
        Ok(self.served.insert((site, queue)).0.clone())
    }

    /// Opens the page, if it is served.
    pub fn open_browser(&self, shell: &mut Shell) {
        let Some((site, _)) = self.served.as_ref().filter(|_| self.may_open_browser) else { return };
        let opened = site
            .guard
            .issue_ticket()
            .and_then(|path| open::that_detached(format!("http://127.0.0.1:{}{path}", self.port)));
        if opened.is_err() {
            shell.output.note("no browser could be started; open that address in one");
        }
    }

    /// Runs `work` for the terminal. The page shows it as this `text`, and can stop it.
    pub fn attend<T>(&self, shell: &mut Shell, text: &str, work: impl FnOnce(&mut Shell) -> T) -> T {
        let Some((site, _)) = &self.served else { return work(shell) };
        site.board.console().add_command(text, false);
        site.board.while_busy(shell, text, work)
    }

    /// Takes the page's jobs for as long as a `read` of the terminal lasts. What it reads may stop the job in hand.
    pub fn serve_during<T: Send>(
        &self,
        shell: &mut Shell,
        read: impl FnOnce() -> T + Send,
        is_stop: fn(&T) -> bool,
    ) -> T {
        let Some((site, _)) = &self.served else { return shell.supervisor.waiting(read) };
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| {
                let line = read();
                if is_stop(&line) {
                    site.board.stop();
                }
                _ = site.jobs.send(None);
                line
            });
            self.take_jobs(shell);
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Takes the page's jobs until a signal ends the program.
    pub fn serve_for_ever(&self, shell: &mut Shell) -> Result<(), Failure> {
        self.take_jobs(shell);
        Ok(())
    }

    fn take_jobs(&self, shell: &mut Shell) {
        let Some((_, queue)) = &self.served else { return };
        let json = std::mem::take(&mut shell.output.json);
        shell.output.is_for_page = true;
        shell.supervisor.set_quiet(true);
        while let Ok(Some(job)) = shell.supervisor.waiting(|| queue.recv()) {
            job(shell);
        }
        shell.supervisor.set_quiet(false);
        (shell.output.json, shell.output.is_for_page) = (json, false);
    }
}
