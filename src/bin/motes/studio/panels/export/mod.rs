//! The export dialog, and the export that it leaves running.

mod form;
mod job;
mod order;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::{Context, Ui};
use motes::{Scene, Time};

use self::job::Job;
use self::order::Order;
use crate::failure::{Failure, Outcome};
use crate::output::{self, Inputs};
use crate::studio::editor::{Choice, Chooser};
use crate::studio::request::Setup;

/// What the stage shows.
pub struct Subject {
    pub scene: Scene,
    pub setup: Setup,
    /// The text has an error, and `scene` is the last good one.
    pub is_outdated: bool,
    /// There has been a good one.
    pub has_scene: bool,
    /// The scene's folder and name.
    pub stem: PathBuf,
    pub inputs: Vec<PathBuf>,
    pub time: Time,
    pub range: [Time; 2],
    pub run_flags: Vec<String>,
    pub picture_flags: Vec<String>,
}

pub struct Export {
    gpu_options: Vec<String>,
    /// It lasts for as long as the document.
    order: Option<Order>,
    is_open: bool,
    chooser: Option<Chooser>,
    /// Why the last click did not start it.
    objection: Option<String>,
    /// The files that the user has been told would be replaced.
    replaceable: Vec<PathBuf>,
    job: Option<Job>,
    outcome: Option<String>,
}

impl Subject {
    fn folder(&self) -> &Path {
        output::folder_of(&self.stem)
    }

    /// The command's options for `order`.
    fn options(&self, order: &Order) -> Vec<OsString> {
        let picture = self.picture_flags.iter().filter(|_| order.product.is_drawn());
        let own = order.flags();
        let words =
            own.iter().chain(&self.run_flags).chain(picture).flat_map(|flag| flag.split(' '));
        ["-o".into(), order.path(self.folder()).into()]
            .into_iter()
            .chain(words.map(OsString::from))
            .collect()
    }
}

impl Export {
    pub fn new(gpu_options: Vec<String>) -> Self {
        Self {
            gpu_options,
            order: None,
            is_open: false,
            chooser: None,
            objection: None,
            replaceable: Vec::new(),
            job: None,
            outcome: None,
        }
    }

    pub fn forget_choices(&mut self) {
        self.order = None;
    }

    /// What the running export is doing, and the share of that which is done.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.job.as_ref().map(|job| job.progress.clone())
    }

    pub fn cancel(&mut self) {
        self.job.iter_mut().for_each(Job::cancel);
    }

    /// What the last export has to say, from its end until that is dismissed.
    pub fn outcome(&mut self) -> Option<&str> {
        if let Some(outcome) = self.job.as_mut().and_then(Job::outcome) {
            (self.job, self.outcome) = (None, Some(outcome));
        }
        self.outcome.as_deref()
    }

    pub fn dismiss(&mut self) {
        self.outcome = None;
    }

    /// The command that the dialog would run, but for its scene.
    #[cfg(test)]
    pub fn words(&self, subject: &Subject) -> (&'static str, Vec<OsString>) {
        let order = self.order.as_ref().unwrap();
        (order.command(), subject.options(order))
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, context: &Context, subject: &Subject) -> bool {
        let name = || format!("export/{}", subject.stem.file_name().unwrap_or_default().display());
        let mut order = self.order.take().unwrap_or_else(|| Order::new(name()));
        let has_opened = !std::mem::replace(&mut self.is_open, true);
        if has_opened {
            (order.time, order.range) = (subject.time.seconds(), subject.range.map(Time::seconds));
            (self.objection, self.replaceable) = (None, Vec::new());
        }
        let modal = egui::Modal::new(egui::Id::unique("export")).show(context, |ui| {
            ui.set_width(470.0);
            ui.heading("Export");
            if form::show(ui, &mut order) {
                let path = order.path(subject.folder());
                let name =
                    Path::new(&order.name).file_name().unwrap_or_default().to_string_lossy().into();
                let beside = Some(&*path)
                    .filter(|own| output::folder_of(own).is_dir())
                    .unwrap_or(&subject.stem);
                self.chooser =
                    Some(Chooser::new(Chooser::SAVE, &[order.format], Some(beside), name));
            }
            ui.separator();
            self.foot(ui, subject, &order, has_opened);
        });
        match self.chooser.as_mut().map(|chooser| chooser.show(context)) {
            Some(Choice::Pending) => {}
            Some(Choice::Cancelled) => self.chooser = None,
            Some(Choice::File(path)) => {
                let path = path.strip_prefix(subject.folder()).unwrap_or(&path).with_extension("");
                (order.name, self.chooser) = (path.to_string_lossy().into(), None);
            }
            None => self.is_open &= !modal.should_close(),
        }
        self.order = Some(order);
        self.is_open
    }

    /// What the user should know first, and the buttons.
    fn foot(&mut self, ui: &mut Ui, subject: &Subject, order: &Order, has_opened: bool) {
        ui.weak(order.path(subject.folder()).to_string_lossy());
        let warnings = [
            subject.is_outdated.then_some(match subject.has_scene {
                true => "The scene has an error, so this exports the last good one.",
                false => "The scene has an error. Mend that first.",
            }),
            subject.setup.solo.is_any().then_some("Only the solo emitters are exported."),
            subject.setup.particles.map(|_| "The overridden count is exported."),
            self.job.as_ref().map(|_| "Another export is still running."),
            self.objection.as_deref(),
        ];
        warnings
            .into_iter()
            .flatten()
            .for_each(|own| drop(ui.colored_label(ui.visuals().warn_fg_color, own)));
        ui.horizontal(|ui| {
            let can_start = self.job.is_none() && subject.has_scene;
            let start = ui.add_enabled(can_start, egui::Button::new("Start"));
            if has_opened {
                start.request_focus();
            }
            self.is_open &= !ui.button("Close").clicked();
            // Apart from Start, so that a second click there is no answer.
            let replaces = !self.replaceable.is_empty()
                && ui.add_enabled(can_start, egui::Button::new("Replace")).clicked();
            if start.clicked() {
                self.replaceable.clear();
            }
            if start.clicked() || replaces {
                self.objection =
                    self.start(ui.ctx(), subject, order).err().map(|failure| failure.message);
                self.is_open = self.objection.is_some();
            }
        });
    }

    fn start(&mut self, context: &Context, subject: &Subject, order: &Order) -> Outcome {
        if !order.product.is_instant() && order.range[0] >= order.range[1] {
            return Err(Failure::check("No time passes in that range."));
        }
        let mut files = order.files(&order.path(subject.folder()));
        Inputs::new(subject.inputs.iter().map(PathBuf::as_path)).spare(files.iter().cloned())?;
        files.retain(|file| output::is_taken(file));
        if std::mem::replace(&mut self.replaceable, files) != self.replaceable
            && !self.replaceable.is_empty()
        {
            let first = self.replaceable[0].file_name().unwrap_or_default().display();
            return Err(Failure::check(match self.replaceable.len() {
                1 => format!("{first} exists already."),
                count => format!("{first} and {} more exist already.", count - 1),
            }));
        }
        let options =
            subject.options(order).into_iter().chain(self.gpu_options.iter().map(OsString::from));
        let job = Job::start(
            order.command(),
            subject.setup.adjusted(&subject.scene)?,
            options.collect(),
            context.clone(),
        );
        self.job = Some(
            job.map_err(|error| Failure::check(format!("The export could not start: {error}")))?,
        );
        self.dismiss();
        Ok(())
    }
}
