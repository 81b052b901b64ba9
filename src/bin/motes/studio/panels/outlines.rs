//! Outlines of the scene's parts, over the picture, and the places that a gizmo can hold.

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use motes::glam::Vec3;
use motes::scene::outline::{self, Track, Wire};
use motes::{Scene, Time};

use super::pane::{Pane, distance_to_line};
use super::steering::seen_height;
use crate::studio::editor::{Grip, List, Selection};

/// The size of what has no size of its own, as a share of the picture's height.
const MARK: f32 = 0.025;
/// In points: how near a click must come.
const CLICK_REACH: f32 = 6.0;

/// The scene at an instant.
#[derive(Clone, Copy)]
pub struct Outlines<'a> {
    pub scene: &'a Scene,
    pub time: Time,
    pub selection: Selection,
}

impl Outlines<'_> {
    /// Those that have an outline, from the back, and whether each is muted. A prop shows as it is.
    fn parts(&self) -> Vec<(Selection, bool)> {
        let Scene { props, lights, colliders, fields, emitters, domain, .. } = self.scene;
        let lists = [
            (List::Prop, Vec::from_iter(props.iter().map(|own| own.mute))),
            (List::Light, lights.iter().map(|own| own.mute).collect()),
            (List::Collider, colliders.iter().map(|own| own.mute).collect()),
            (List::Field, fields.iter().map(|own| own.mute).collect()),
            (List::Emitter, emitters.iter().map(|own| own.mute).collect()),
        ];
        let parts = lists.into_iter().flat_map(|(list, mutes)| {
            (0..).map(move |index| Selection::Part(list, index)).zip(mutes)
        });
        let is_shown = |&(part, _): &(Selection, bool)| {
            part == self.selection || !matches!(part, Selection::Part(List::Prop, _))
        };
        domain
            .map(|_| (Selection::Domain, false))
            .into_iter()
            .chain(parts)
            .filter(is_shown)
            .collect()
    }

    /// None if it has no place, as a child has none.
    pub fn track(&self, part: Selection, grip: Grip) -> Option<Track> {
        let (scene, seconds) = (self.scene, self.scene.seconds_in_loop(self.time));
        let whole = match part {
            Selection::Scene | Selection::Camera => return None,
            Selection::Domain => Track::at(scene.domain?.center),
            Selection::Part(List::Emitter, index) => match (scene.emitters.get(index)?, grip) {
                (emitter, Grip::Target) => return emitter.target.as_ref().map(Track::of_target),
                (emitter, Grip::Wrap) => return Some(Track::at(emitter.wrap?.center)),
                (emitter, _) if emitter.parent.is_some() => return None,
                (emitter, _) => Track::of_emitter(emitter, seconds),
            },
            Selection::Part(List::Field, index) => {
                Track::of_field(scene.fields.get(index)?, seconds)
            }
            Selection::Part(List::Collider, index) => {
                Track::of_collider(scene.colliders.get(index)?, seconds)
            }
            Selection::Part(List::Light, index) => Track::of_light(scene.lights.get(index)?),
            Selection::Part(List::Prop, index) => Track::of_prop(scene.props.get(index)?),
        };
        match grip {
            Grip::Whole => Some(whole),
            Grip::Key(index) => whole.keys.get(index).copied().map(Track::at),
            Grip::Target | Grip::Wrap => None,
        }
    }

    /// Its lines, with marks that look small from `pane`. A part of an edit that is refused has none.
    pub fn wire(&self, pane: &Pane, part: Selection) -> Wire {
        let (scene, time, camera) = (self.scene, self.time, &pane.camera);
        let place = self.track(part, Grip::Whole).map_or(camera.target, |track| track.now);
        // Nearer than the target, a mark of one length would fill the picture.
        let nearness = pane.lens.pixel_size(place) / pane.lens.pixel_size(camera.target);
        let mut lines = Wire::new(MARK * seen_height(camera) * nearness.min(1.0));
        let wire = &mut lines;
        match part {
            Selection::Scene | Selection::Camera => None,
            Selection::Domain => scene.domain.map(|own| outline::domain(wire, &own)),
            Selection::Part(List::Emitter, at) => {
                scene.emitters.get(at).map(|own| outline::emitter(wire, own, scene, time))
            }
            Selection::Part(List::Field, at) => {
                scene.fields.get(at).map(|own| outline::field(wire, own, scene, time))
            }
            Selection::Part(List::Collider, at) => {
                scene.colliders.get(at).map(|own| outline::collider(wire, own, scene, time))
            }
            Selection::Part(List::Light, at) => {
                scene.lights.get(at).map(|own| outline::light(wire, own))
            }
            Selection::Part(List::Prop, at) => {
                scene.props.get(at).map(|own| outline::prop(wire, own))
            }
        };
        lines
    }

    fn lines(&self, pane: &Pane, part: Selection) -> impl Iterator<Item = [Pos2; 2]> {
        self.wire(pane, part).lines.into_iter().filter_map(move |line| pane.project_line(line))
    }

    /// The ends of all lines of the selection, or of every part if it is the scene or the camera.
    pub fn extent(&self, pane: &Pane) -> Vec<Vec3> {
        let is_all = matches!(self.selection, Selection::Scene | Selection::Camera);
        let parts = self.parts().into_iter().filter(|&(part, _)| is_all || part == self.selection);
        parts.flat_map(|(part, _)| self.wire(pane, part).lines.into_flattened()).collect()
    }

    /// The selection's keys, target and wrap.
    fn knobs(&self, pane: &Pane) -> Vec<(Grip, Pos2)> {
        let keys = self.track(self.selection, Grip::Whole).map_or(0, |track| track.keys.len());
        let knob = |grip| Some((grip, pane.project(self.track(self.selection, grip)?.now)?));
        (0..keys).map(Grip::Key).chain([Grip::Target, Grip::Wrap]).filter_map(knob).collect()
    }

    pub fn paint(&self, painter: &Painter, pane: &Pane, shows_knobs: bool) {
        for (part, is_muted) in self.parts() {
            let (width, opacity) = if part == self.selection { (1.8, 1.0) } else { (1.0, 0.45) };
            let stroke = Stroke::new(
                width,
                color_of(part).gamma_multiply(if is_muted { 0.35 * opacity } else { opacity }),
            );
            painter.extend(self.lines(pane, part).map(|ends| Shape::line_segment(ends, stroke)));
        }
        for (_, point) in self.knobs(pane).into_iter().filter(|_| shows_knobs) {
            painter.circle(point, 4.0, color_of(self.selection), Stroke::new(1.0, Color32::BLACK));
        }
    }

    pub fn knob_at(&self, pane: &Pane, point: Pos2) -> Option<Grip> {
        nearest(
            self.knobs(pane).into_iter().map(|(grip, own)| (grip, own.distance(point))),
            CLICK_REACH,
        )
    }

    pub fn part_at(&self, pane: &Pane, point: Pos2) -> Option<Selection> {
        let distance = |part| {
            self.lines(pane, part)
                .map(|line| distance_to_line(point, line))
                .fold(f32::MAX, f32::min)
        };
        nearest(self.parts().into_iter().rev().map(|(part, _)| (part, distance(part))), CLICK_REACH)
    }

    /// The first prop along the line of sight, and how far away it is.
    pub fn prop_at(&self, pane: &Pane, point: Pos2) -> Option<(Selection, f32)> {
        let ((eye, way), props) = (pane.ray(point), self.scene.props.iter().enumerate());
        let met = props.filter(|(_, prop)| !prop.mute).filter_map(|(index, prop)| {
            Some((Selection::Part(List::Prop, index), outline::meeting(prop, eye, way)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The first of those whose distance is least, and within `reach`.
pub fn nearest<T>(all: impl Iterator<Item = (T, f32)>, reach: f32) -> Option<T> {
    all.filter(|own| own.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
}

pub fn color_of(part: Selection) -> Color32 {
    match part {
        Selection::Part(List::Emitter, _) => Color32::from_rgb(255, 200, 80),
        Selection::Part(List::Field, _) => Color32::from_rgb(200, 140, 255),
        Selection::Part(List::Collider, _) => Color32::from_rgb(90, 200, 255),
        Selection::Part(List::Light, _) => Color32::from_rgb(255, 250, 200),
        Selection::Part(List::Prop, _) => Color32::from_rgb(140, 230, 150),
        Selection::Scene | Selection::Camera | Selection::Domain => {
            Color32::from_rgb(200, 210, 220)
        }
    }
}
