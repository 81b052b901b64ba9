//! The pipelines that draw a group. Only projecting is particular to an emitter; the others depend
//! on little more than the kind of sprite, so a scene has few.

use wgpu::ShaderStages;

use super::Target;
use super::choice::{LayerKind, Options, Renderer, Setting};
use super::finish;
use super::full_screen::LIGHT;
use super::group::{Group, Member, Subject};
use super::workspace::{RECORDS_READER, RECORDS_WRITER};
use crate::gpu::bindings::{FILTERED, Layout, READ, SAMPLER, UNFILTERED, UNIFORM, WRITE};
use crate::gpu::flags::{DrawFlags, Flags};
use crate::gpu::meshes::{BASE_TEXTURE, MeshBuffers};
use crate::gpu::shader::{Attachments, Code, Recipe, Stage};
use crate::gpu::sprites::SPRITES;
use crate::particles::PARTICLES;
use crate::scene::{Blend, Emitter};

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
/// Those of `QUADS`, where a prop's own takes the place of the draw; then lighting and marks.
pub const SPATIAL: Layout = Layout(
    ShaderStages::VERTEX_FRAGMENT,
    &[UNIFORM, UNFILTERED, UNIFORM, RECORDS_READER, READ, UNIFORM, UNIFORM, READ],
);
/// The same four; then marks, and lighting twice, so that it has its usual place.
pub const SHADOWS: Layout =
    Layout::compute(&[UNIFORM, UNFILTERED, UNIFORM, RECORDS_READER, WRITE, UNIFORM, UNIFORM]);
pub const SHADOW_STAGES: [Stage; 3] =
    [Stage::MeasureShadows, Stage::DepositShadows, Stage::TransmitShadows];
/// One texture over the whole viewport.
pub const SOLIDS: Layout = Layout(ShaderStages::FRAGMENT, &[UNFILTERED]);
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

pub fn shadows(stage: Stage) -> Recipe {
    Recipe::compute(stage, Flags::default(), &[SHADOWS])
}

/// Starts the depth of the layer of solids as the host's.
pub fn seed_depth(target: Target) -> Recipe {
    let mut attachments = target.of_solids().attachments(false);
    attachments.depth.iter_mut().for_each(|depth| depth.depth_write_enabled = Some(true));
    Recipe::render(Stage::SeedDepth, Flags::default(), &[SOLIDS], attachments)
}

pub fn composite(target: Target) -> Recipe {
    Recipe::render(Stage::Composite, Flags::default(), &[SOLIDS], target.attachments(false))
}

/// For a solid `mesh` with the `shading` of a group or of a prop.
pub fn solid(target: Target, mesh: &MeshBuffers, shading: (DrawFlags, Code)) -> Recipe {
    let recipe = mesh_recipe(target, mesh, shading);
    let culls_backs = !recipe.flags.draw.two_sided;
    Recipe {
        attachments: Some(Attachments { culls_backs, ..target.solid_attachments() }),
        ..recipe
    }
}

fn mesh_recipe(target: Target, mesh: &MeshBuffers, (draw, code): (DrawFlags, Code)) -> Recipe {
    let has_holes = mesh.has_holes || draw.has_eroded || draw.has_shaded;
    let stage = if has_holes || mesh.is_textured || draw.has_lit {
        Stage::ShadedMeshes
    } else {
        Stage::PlainMeshes
    };
    let draw = DrawFlags {
        linear: target.is_linear(),
        textured: mesh.is_textured,
        painted: mesh.is_painted,
        has_holes,
        two_sided: draw.two_sided || !mesh.is_closed || draw.has_eroded,
        ..draw
    };
    Recipe {
        code,
        ..Recipe::render(stage, draw, &[SPATIAL, BASE_TEXTURE], target.attachments(true))
    }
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
            && !self.group.is_spatial
            && sprites.has_stamps()
            && !sprites.is_blank()
            && !self.has_flipbook()
            && (self.any(Emitter::has_mipmaps) || sprites.sprites.len() > 1)
    }

    /// The flags of a stage that reads and projects `member`.
    fn projecting(self, member: Member<'_>, has_spawn_data: bool, draw: DrawFlags) -> Flags {
        let emitter = member.emitter();
        let draw = DrawFlags {
            reads_particles: true,
            linear: self.setting.target.is_linear(),
            world_size: emitter.is_world_sized(),
            turned: emitter.is_turned(),
            stretched: emitter.stretch != 0.0,
            scaled: emitter.is_scaled(),
            flipbook: self.has_flipbook(),
            ..draw
        };
        let mut flags = Flags { draw, ..member.flags(has_spawn_data) };
        flags.emitter.ignores_velocity = !flags.emitter.aligned && !flags.emitter.speed_curve;
        flags.emitter.ignores_fade = flags.emitter.drains && member.subject == Subject::Trails;
        flags
    }

    pub fn project(self, member: Member<'_>, has_spawn_data: bool) -> Recipe {
        let stage = match member.subject {
            Subject::Billboards => Stage::Project,
            Subject::Meshes => Stage::ProjectMeshes,
            _ if member.is_strip() => Stage::ProjectStrips,
            Subject::Trails | Subject::Ribbon => Stage::ProjectTrails,
        };
        let draw = DrawFlags {
            splats: self.options.layer.is_some() && self.group.splats(member),
            shades: self.options.layer.is_some() && !self.group.splats(member),
            reduces: self.options.reduces,
            occluded: self.options.reduces && self.setting.is_occluded,
            sorted: self.group.is_sorted(),
            by_birth: self.group.sorts_by_birth(member),
            spatial: self.group.is_spatial,
            posed: member.emitter().is_posed(),
            ribbon: member.subject == Subject::Ribbon,
            eroded: member.emitter().erodes(),
            mesh_traits: self.group.has_mesh_traits(),
            shade_inputs: self.group.has_shade_inputs(),
            ..DrawFlags::default()
        };
        let layouts = [PARTICLES[0], PARTICLES[1], PROJECT];
        Recipe::compute(stage, self.projecting(member, has_spawn_data, draw), &layouts)
    }

    /// The flags and the layouts of a stage that shades pixels, and has `own` for its bindings.
    fn shading(self, own: Layout, has_spawn_data: bool, draw: DrawFlags) -> (Flags, Vec<Layout>) {
        let (sprites, stamped) = (self.group.first().sprites().0, self.is_stamped());
        let is_soft = |own: &Emitter| own.is_world_sized() || own.is_turned();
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
        if let Some(mesh) = self.group.mesh() {
            // Added light shows the far side too.
            let (draw, code) = self.mesh_shading();
            return mesh_recipe(
                self.setting.target,
                mesh,
                (DrawFlags { occluded, two_sided: true, ..draw }, code),
            );
        }
        let may_be_bright = self.setting.target.is_linear() || self.any(|own| own.intensity > 1.0);
        let has_formula = may_be_bright && self.group.subject == Subject::Billboards;
        let glows = if has_formula { self.group.first().sprites().0.glows() } else { 0 };
        let target = if is_reduced { LIGHT.into() } else { self.setting.target };
        if self.group.is_spatial {
            let (flags, layouts) = self.shading(
                SPATIAL,
                false,
                DrawFlags { occluded, glows, ..finish::flags(self.group) },
            );
            return Recipe {
                code: finish::code(self.group),
                ..Recipe::render(Stage::Spatial, flags, &layouts, target.attachments(true))
            };
        }
        let (flags, layouts) = self.shading(
            QUADS,
            has_spawn_data,
            DrawFlags { occluded, glows, ..DrawFlags::default() },
        );
        let stage = match self.group.subject {
            Subject::Trails => Stage::Trails,
            _ if flags.draw.blank => Stage::BlankQuads,
            _ => Stage::Quads,
        };
        Recipe::render(stage, flags, &layouts, target.attachments(true))
    }

    pub fn mesh_shading(self) -> (DrawFlags, Code) {
        (
            DrawFlags { mesh_traits: self.group.has_mesh_traits(), ..finish::flags(self.group) },
            finish::code(self.group),
        )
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
        let own = |member: Member<'_>| has_spawn_data || member.has_spawn_data();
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
        match group.mesh().filter(|_| group.is_solid()) {
            Some(mesh) => all.extend(
                self.setting
                    .targets_of_solids()
                    .into_iter()
                    .flatten()
                    .map(|own| solid(own, mesh, self.mesh_shading())),
            ),
            None => all.push(self.quads(own(group.first()), false)),
        }
        if group.has_shadows() {
            all.extend(SHADOW_STAGES.map(shadows));
        }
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
