//! An export that is under way: this program again, on a copy of the scene.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use motes::Scene;

use crate::output::interrupt::INTERRUPTED;
use crate::{supervision, terminal};

enum News {
    Progress(String, f32),
    End(String),
}

pub struct Job {
    /// The command stops when this closes, as it does if the studio crashes too.
    lifeline: Option<PipeWriter>,
    news: Receiver<News>,
    worker: Option<JoinHandle<()>>,
    pub progress: (String, f32),
}

impl Job {
    /// Runs `command` on `scene` with `options`, and has `context` repaint for each piece of news.
    pub fn start(
        command: &'static str,
        scene: Scene,
        options: Vec<OsString>,
        context: egui::Context,
    ) -> io::Result<Self> {
        let ((input, lifeline), (sender, news)) = (io::pipe()?, mpsc::channel());
        let worker = std::thread::spawn(move || {
            let outcome = run(command, &scene, &options, input, (&sender, &context));
            sender
                .send(News::End(
                    outcome.unwrap_or_else(|error| format!("The export could not start: {error}")),
                ))
                .ok();
            context.request_repaint();
        });
        Ok(Self {
            lifeline: Some(lifeline),
            news,
            worker: Some(worker),
            progress: ("starting".into(), 0.0),
        })
    }

    pub fn cancel(&mut self) {
        self.lifeline = None;
    }

    /// What it has to say, once it has ended.
    pub fn outcome(&mut self) -> Option<String> {
        for news in self.news.try_iter() {
            match news {
                News::Progress(doing, share) => self.progress = (doing, share),
                News::End(outcome) => return Some(outcome),
            }
        }
        None
    }
}

impl Drop for Job {
    /// It waits, so that no unfinished file and no copy of the scene is left.
    fn drop(&mut self) {
        self.cancel();
        self.worker.take().map(JoinHandle::join);
    }
}

fn run(
    command: &str,
    scene: &Scene,
    options: &[OsString],
    input: PipeReader,
    (news, context): (&Sender<News>, &egui::Context),
) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("scene.toml");
    scene.save(&copy).map_err(io::Error::other)?;
    let mut process = Command::new(std::env::current_exe()?);
    process.arg(command).arg(&copy).arg(supervision::FLAG).args(options);
    let mut child = process.stdin(input).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut said = Vec::new();
    for line in child
        .stderr
        .take()
        .into_iter()
        .flat_map(|own| BufReader::new(own).lines().map_while(Result::ok))
    {
        match terminal::progress_in(&line) {
            Some((doing, share)) => drop(news.send(News::Progress(doing, share))),
            None => said.push(line.replace(&*copy.to_string_lossy(), "the scene")),
        }
        context.request_repaint();
    }
    let (status, said) = (child.wait()?, said.join("\n"));
    Ok(match status.code() {
        Some(0) => format!("The export is done:\n{said}"),
        Some(INTERRUPTED) => "The export was cancelled. Only whole files are left.".into(),
        Some(_) => format!("The export failed:\n{said}"),
        None => format!("The export was ended from outside, perhaps for lack of memory: {status}"),
    })
}
