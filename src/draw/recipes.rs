//! The pipelines that draw a group. Only projecting is particular to an emitter; the others depend
//! on little more than the kind of sprite, so a scene has few.

use wgpu::ShaderStages;

use super::Target;
use super::choice::{LayerKind, Options, Renderer, Setting};
use super::full_screen::LIGHT;
use super::group::{Group, Subject};
use super::workspace::{RECORDS_READER, RECORDS_WRITER};
use crate::gpu::bindings::{FILTERED, Layout, READ, SAMPLER, UNFILTERED, UNIFORM, WRITE};
use crate::gpu::flags::{DrawFlags, Flags};
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::sprites::SPRITES;
use crate::particles::{PARTICLES, Particles};
use crate::scene::{Blend, Emitter, SizeUnit};

pub const SORT: Layout =
    Layout::compute(&[UNIFORM, READ, READ, WRITE, WRITE, WRITE, READ, RECORDS_READER]);
pub const SORT_STAGES: [Stage; 4] =
    [Stage::GatherKeys, Stage::CountKeys, Stage::ScanKeys, Stage::ScatterKeys];

/// Camera, depth, look and records; then marks.
pub const PROJECT: Layout = Layout::compute(&[UNIFORM, UNFILTERED, UNIFORM, RECORDS_WRITER, WRITE]);
/// The same four; then marks, band and sums.
pub const SPLAT: Layout =
    Layout::compute(&[UNIFORM, UNFILTERED, UNIFORM, RECORDS_READER, WRITE, UNIFORM, WRITE]);
/// The same four; then list and draw.
pub const QUADS: Layout = Layout(
    ShaderStages::VERTEX_FRAGMENT,
    &[UNIFORM, UNFILTERED, UNIFORM, RECORDS_READER, READ, UNIFORM],
);
/// A group's lists, marks, list, draws and records.
pub const LISTS: Layout = Layout::compute(&[UNIFORM, WRITE, WRITE, WRITE, RECORDS_READER]);
/// Band, marks and sums.
pub const RESOLVE: Layout = Layout(ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, READ, READ]);
/// Settings, marks, layer and sampler.
pub const UPSAMPLE: Layout =
    Layout(ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, READ, FILTERED, SAMPLER]);

/// A group as one view draws it.
#[derive(Clone, Copy)]
pub struct Recipes<'g, 'a> {
    pub setting: Setting,
    pub group: &'g Group<'a>,
    pub options: Options,
}

pub fn lists(stage: Stage) -> Recipe {
    Recipe::compute(stage, Flags::default(), &[LISTS])
}

pub fn upsample(target: Target) -> Recipe {
    Recipe::render(Stage::Upsample, Flags::default(), &[UPSAMPLE], target.attachments(false))
}

impl Recipes<'_, '_> {
    fn any(self, has: impl Fn(&Emitter) -> bool) -> bool {
        self.group.members.iter().any(|member| has(member.emitter()))
    }

    pub fn has_flipbook(self) -> bool {
        self.any(|emitter| emitter.flipbook.is_some())
    }

    pub fn is_stamped(self) -> bool {
        let sprites = self.group.first().sprites().0;
        self.setting.tuning.uses_stamps
            && self.setting.renderer != Renderer::Quads
            && sprites.has_stamps()
            && !sprites.is_blank()
            && !self.has_flipbook()
            && (self.any(Emitter::has_mipmaps) || sprites.sprites.len() > 1)
    }

    /// The flags of a stage that reads and projects `member`.
    fn projecting(self, member: Particles<'_>, has_spawn_data: bool, draw: DrawFlags) -> Flags {
        let emitter = member.emitter();
        let draw = DrawFlags {
            reads_particles: true,
            linear: self.setting.target.is_linear(),
            world_size: emitter.size_unit == SizeUnit::World,
            turned: emitter.is_turned(),
            stretched: emitter.stretch != 0.0,
            flipbook: self.has_flipbook(),
            ..draw
        };
        let mut flags = Flags { draw, ..member.flags(has_spawn_data) };
        flags.line.ignores_velocity = !draw.stretched;
        flags
    }

    pub fn project(self, member: Particles<'_>, has_spawn_data: bool) -> Recipe {
        let stage = match self.group.subject {
            Subject::Billboards => Stage::Project,
            Subject::Trails => Stage::ProjectTrails,
        };
        let draw = DrawFlags {
            splats: self.options.layer.is_some() && self.group.splats(member),
            shades: self.options.layer.is_some() && !self.group.splats(member),
            reduces: self.options.reduces,
            occluded: self.options.reduces && self.setting.is_occluded,
            sorted: self.group.is_sorted(),
            by_birth: self.group.sorts_by_birth(member),
            ..DrawFlags::default()
        };
        let layouts = [PARTICLES[0], PARTICLES[1], PROJECT];
        Recipe::compute(stage, self.projecting(member, has_spawn_data, draw), &layouts)
    }

    /// The flags and the layouts of a stage that shades pixels, and has `own` for its bindings.
    fn shading(self, own: Layout, has_spawn_data: bool, draw: DrawFlags) -> (Flags, Vec<Layout>) {
        let (sprites, stamped) = (self.group.first().sprites().0, self.is_stamped());
        let is_soft = |own: &Emitter| own.size_unit == SizeUnit::World || own.is_turned();
        let draw = DrawFlags {
            linear: self.setting.target.is_linear(),
            flipbook: self.has_flipbook(),
            has_soft: self.any(is_soft) || self.options.reduces,
            sprites: sprites.sprites.len() as u32,
            blank: sprites.is_blank(),
            white: sprites.is_white(),
            premultiplied: self.any(|emitter| emitter.blend == Blend::Premultiplied),
            has_mipmaps: stamped || self.any(Emitter::has_mipmaps),
            stamped,
            ..draw
        };
        if self.group.is_fused {
            let flags = self.projecting(self.group.first(), has_spawn_data, draw);
            return (flags, vec![PARTICLES[0], PARTICLES[1], own, SPRITES]);
        }
        (draw.into(), vec![own, SPRITES])
    }

    /// For the host's pass, or for a reduced layer.
    pub fn quads(self, has_spawn_data: bool, is_reduced: bool) -> Recipe {
        let occluded = self.setting.is_occluded && !is_reduced;
        let may_be_bright = self.setting.target.is_linear() || self.any(|own| own.intensity > 1.0);
        let has_formula = may_be_bright && self.group.subject == Subject::Billboards;
        let glows = if has_formula { self.group.first().sprites().0.glows() } else { 0 };
        let (flags, layouts) = self.shading(
            QUADS,
            has_spawn_data,
            DrawFlags { occluded, glows, ..DrawFlags::default() },
        );
        let stage = match self.group.subject {
            Subject::Trails => Stage::Trails,
            Subject::Billboards if flags.draw.blank => Stage::BlankQuads,
            Subject::Billboards => Stage::Quads,
        };
        let target = if is_reduced { LIGHT.into() } else { self.setting.target };
        Recipe::render(stage, flags, &layouts, target.attachments(true))
    }

    pub fn splat(self, kind: LayerKind, has_spawn_data: bool) -> Recipe {
        let draw = DrawFlags {
            occluded: self.setting.is_occluded,
            nearest: self.is_stamped(),
            // By the kind and not by its tint, so that another colour compiles nothing.
            skips_saturated: kind.saturation(self.setting.target) < f32::MAX,
            ..kind.flags(self.setting)
        };
        let (flags, layouts) = self.shading(SPLAT, has_spawn_data, draw);
        Recipe::compute(Stage::Splat, flags, &layouts)
    }

    /// All that it can need as the camera moves and instances come and go.
    pub fn all(self, has_spawn_data: bool) -> Vec<Recipe> {
        let (group, mut all) = (self.group, Vec::new());
        let own = |member: Particles<'_>| has_spawn_data || member.has_spawn_data();
        if !group.is_fused {
            // Those that were born before the host's calls are still there.
            for &member in &group.members {
                all.extend(
                    [member.has_spawn_data(), own(member)].map(|own| self.project(member, own)),
                );
            }
        }
        if let Some(kind) = self.options.layer {
            all.extend([self.splat(kind, own(group.first())), kind.resolve(self.setting)]);
        }
        all.push(self.quads(own(group.first()), false));
        if !group.is_fused || self.options.layer.is_some() {
            all.extend([Stage::CountMarks, Stage::ListMarks].map(lists));
        }
        if group.is_sorted() {
            all.extend(SORT_STAGES.map(sort));
        }
        if self.options.reduces {
            all.push(self.quads(false, true));
            all.extend([LIGHT.into(), self.setting.target].map(upsample));
            all.extend((!group.adds()).then(|| lists(Stage::Nest)));
        }
        all
    }
}

impl LayerKind {
    fn flags(self, setting: Setting) -> DrawFlags {
        let packed = self.is_packed(setting.tuning);
        DrawFlags { channels: self.channels(), covers: self.covers, packed, ..DrawFlags::default() }
    }

    pub fn resolve(self, setting: Setting) -> Recipe {
        let attachments = setting.target.attachments(false);
        Recipe::render(Stage::Resolve, self.flags(setting), &[RESOLVE], attachments)
    }
}

pub fn sort(stage: Stage) -> Recipe {
    Recipe::compute(stage, Flags::default(), &[SORT])
}
