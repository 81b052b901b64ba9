//! The panel of errors and warnings, which shows while there are any.

use egui::{Panel, ScrollArea, Ui};

use super::Panels;
use crate::studio::request::Report;

impl Panels {
    pub(super) fn messages(&mut self, ui: &mut Ui, report: &Report, most_height: f32) {
        let has_warnings = self.shows_warnings && !self.editor.warnings().is_empty();
        if !self.editor.has_messages() && report.problem.is_none() && !has_warnings {
            return;
        }
        Panel::bottom("messages").resizable(false).exact_size(most_height.min(130.0)).show(
            ui,
            |ui| {
                ui.add_space(4.0);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    if let Some(problem) = &report.problem {
                        ui.label(
                            egui::RichText::new(problem)
                                .monospace()
                                .color(ui.visuals().error_fg_color),
                        );
                    }
                    if self.editor.has_messages() {
                        self.editor.messages(ui);
                    }
                    if has_warnings {
                        ui.horizontal(|ui| {
                            ui.label("The effect was imported with warnings.");
                            self.shows_warnings = !ui.button("Hide").clicked();
                        });
                        for warning in self.editor.warnings() {
                            ui.colored_label(ui.visuals().warn_fg_color, warning);
                        }
                    }
                });
            },
        );
    }
}
