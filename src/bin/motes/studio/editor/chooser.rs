//! A dialog for choosing a file.
//!
//! It is drawn in the window, because a Linux machine with no desktop portal has no dialog of its
//! own, and says nothing when asked for one. A button leads to the system's.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use egui::{Context, Key, Ui};

use crate::args::has_extension;

const MOST_LISTED: usize = 5000;

pub struct Chooser {
    /// What its button says: "Open" or "Save".
    verb: &'static str,
    extensions: Vec<&'static str>,
    folder: PathBuf,
    name: String,
    /// Folders first, each with whether it is a file.
    listed: Vec<(bool, String)>,
    is_new: bool,
    has_clicked_file: bool,
    /// The answer of the system's dialog, while that is open.
    system: Option<Receiver<Option<PathBuf>>>,
    /// The system's dialog gave no file: it was cancelled, or there is none.
    system_gave_none: bool,
}

pub enum Choice {
    Pending,
    Cancelled,
    File(PathBuf),
}

impl Chooser {
    pub const SAVE: &str = "Save";

    pub fn new(
        verb: &'static str,
        extensions: &[&'static str],
        beside: Option<&Path>,
        name: String,
    ) -> Self {
        let folder = beside.and_then(Path::parent).map(Path::to_owned);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let (extensions, listed) = (extensions.into(), Vec::new());
        let mut chooser = Self {
            verb,
            extensions,
            folder: PathBuf::new(),
            name,
            listed,
            is_new: true,
            has_clicked_file: false,
            system: None,
            system_gave_none: false,
        };
        chooser.enter(folder);
        chooser
    }

    fn enter(&mut self, folder: PathBuf) {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let listed = entries.filter_map(|entry| {
            let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
            let is_wanted = has_extension(&path, &self.extensions) || path.is_dir();
            (is_wanted && !name.starts_with('.')).then(|| (!path.is_dir(), name))
        });
        self.listed = listed.take(MOST_LISTED).collect();
        self.listed.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.listed.splice(..0, folder.parent().map(|_| (false, "..".into())));
        self.folder = folder;
    }

    pub fn show(&mut self, context: &Context) -> Choice {
        let modal = egui::Modal::new(egui::Id::unique("chooser")).show(context, |ui| {
            ui.set_width(480.0_f32.min(context.content_rect().width() - 40.0).max(100.0));
            self.contents(ui)
        });
        if modal.should_close() { Choice::Cancelled } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui) -> Choice {
        ui.heading(format!("{} a file", self.verb));
        ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
        let (mut is_chosen, mut entered) = (false, None);
        let height = ui.spacing().interact_size.y;
        egui::Frame::canvas(ui.style()).show(ui, |ui| {
            let area = egui::ScrollArea::vertical()
                .max_height(260.0)
                .min_scrolled_height(260.0)
                .auto_shrink(false);
            area.show_rows(ui, height, self.listed.len(), |ui, rows| {
                for (is_file, name) in &self.listed[rows] {
                    let label = if *is_file { name.clone() } else { format!("{name}/") };
                    let row = ui.selectable_label(*name == self.name, label);
                    // After a folder, the second click of two lands on another list.
                    if row.double_clicked() || row.triple_clicked() {
                        is_chosen = *is_file && *name == self.name && self.has_clicked_file;
                    } else if row.clicked() {
                        self.has_clicked_file = *is_file;
                        match is_file {
                            true => self.name.clone_from(name),
                            false => entered = Some(name.clone()),
                        }
                    }
                }
            });
        });
        if let Some(name) = entered {
            let up = self.folder.parent().filter(|_| name == "..");
            self.enter(up.map_or_else(|| self.folder.join(&name), Path::to_owned));
        }
        ui.horizontal(|ui| {
            let label = ui.label("File name");
            let mut field =
                egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
            is_chosen |=
                field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.is_new) {
                let all = [0, self.name.chars().count()].map(egui::text::CCursor::new);
                field
                    .state
                    .cursor
                    .set_char_range(Some(egui::text::CCursorRange::two(all[0], all[1])));
                field.state.store(ui.ctx(), field.response.id);
                field.response.request_focus();
            }
            field.response.response.labelled_by(label.id);
        });
        let mut choice = Choice::Pending;
        ui.horizontal(|ui| {
            is_chosen |=
                ui.add_enabled(!self.name.is_empty(), egui::Button::new(self.verb)).clicked();
            if ui.button("Cancel").clicked() {
                choice = Choice::Cancelled;
            }
            if ui.add_enabled(self.system.is_none(), egui::Button::new("System dialog…")).clicked()
            {
                self.system = Some(self.ask_system(ui.ctx().clone()));
            }
            if let Some(path) = self.system.as_ref().and_then(|answer| answer.try_recv().ok()) {
                self.system = None;
                self.system_gave_none = path.is_none();
                if let Some(path) = path {
                    (self.name, is_chosen) = (path.to_string_lossy().into(), true);
                }
            }
            if self.system_gave_none {
                ui.weak("Cancelled, or this desktop has none");
            }
        });
        if is_chosen && !self.name.is_empty() { self.choose() } else { choice }
    }

    /// A dialog that blocks would run an event loop inside ours, at which macOS can abort. This one
    /// is opened here, on the main thread, and waited for on another.
    fn ask_system(&self, context: Context) -> Receiver<Option<PathBuf>> {
        type Answer = std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>>;
        let dialog = rfd::AsyncFileDialog::new()
            .set_directory(&self.folder)
            .add_filter("Motes", &self.extensions);
        let answer: Answer = match self.verb {
            Self::SAVE => Box::pin(dialog.set_file_name(&self.name).save_file()),
            _ => Box::pin(dialog.pick_file()),
        };
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            sender.send(pollster::block_on(answer).map(PathBuf::from)).ok();
            context.request_repaint();
        });
        receiver
    }

    fn choose(&mut self) -> Choice {
        let home = self.name.strip_prefix("~/").zip(std::env::home_dir());
        let mut path =
            home.map_or_else(|| self.folder.join(&self.name), |(rest, home)| home.join(rest));
        if path.is_dir() {
            self.enter(path.canonicalize().unwrap_or(path));
            (self.name, self.is_new) = (String::new(), true);
            return Choice::Pending;
        }
        if self.verb == Self::SAVE && !has_extension(&path, &self.extensions) {
            path.add_extension(self.extensions[0]);
        }
        Choice::File(path)
    }
}
