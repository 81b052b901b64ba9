//! A view for each camera, drawn after its transparent phase.

use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::camera::ExtractedCamera;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, ViewDepthStencilTexture, ViewTarget};
use motes::scene::Substance;
use motes::{HostDepth, Lighting, Simulation, Target, View, wgpu};

use super::complaints::Complaints;
use super::stage::Stage;
use crate::convert::layer_bits;
use crate::lights::Lights;
use crate::{EffectCamera, ToMotes};

const SUBJECT: &str = "drawing effects";

/// By the camera's entity in the render world.
#[derive(Resource, Default)]
pub struct Views {
    outlooks: EntityHashMap<Outlook>,
    views: EntityHashMap<CameraView>,
}

/// What the main world says of a camera.
struct Outlook {
    settings: EffectCamera,
    is_3d: bool,
    layers: u64,
    scale_factor: f32,
    lighting: Option<Lighting>,
}

impl Outlook {
    fn has_depth(&self) -> bool {
        self.is_3d || self.settings.depth_in_2d
    }
}

struct CameraView {
    view: View,
    target: Target,
    /// A copy of the picture, for liquids to refract.
    backdrop: Option<wgpu::Texture>,
}

impl Views {
    pub fn all(&self) -> impl Iterator<Item = &View> {
        self.views.values().map(|own| &own.view)
    }
}

type MainCamera<'a> = (
    RenderEntity,
    (&'a Camera, &'a GlobalTransform, Has<Camera3d>),
    Option<&'a EffectCamera>,
    Option<&'a RenderLayers>,
    Option<&'a Exposure>,
    Option<&'a AmbientLight>,
);

pub fn extract(
    mut views: ResMut<Views>,
    cameras: Extract<Query<MainCamera<'static>>>,
    lights: Extract<Lights>,
    mut complaints: ResMut<Complaints>,
) {
    let Views { outlooks, views } = &mut *views;
    outlooks.clear();
    for (entity, (camera, place, is_3d), settings, layers, exposure, ambient) in &cameras {
        let (settings, layers) = (settings.copied().unwrap_or_default(), layer_bits(layers));
        let exposure = exposure.copied().unwrap_or_default().exposure();
        let lighting = (camera.is_active && is_3d && settings.uses_lights)
            .then(|| lights.seen_from(place.translation(), layers, exposure, ambient))
            .and_then(|own| complaints.check("lighting effects", own));
        let scale_factor = camera.target_scaling_factor().unwrap_or(1.0);
        outlooks.insert(entity, Outlook { settings, is_3d, layers, scale_factor, lighting });
    }
    views.retain(|entity, _| outlooks.contains_key(entity));
}

pub fn prepare(
    mut views: ResMut<Views>,
    cameras: Query<(Entity, &ExtractedView, &ViewTarget, &ViewDepthStencilTexture)>,
    device: Res<RenderDevice>,
    mut complaints: ResMut<Complaints>,
) {
    let Views { outlooks, views } = &mut *views;
    for (entity, extracted, color, depth) in &cameras {
        let (Some(outlook), depth) = (outlooks.get_mut(&entity), depth.texture()) else { continue };
        let target =
            Target::new(color.main_texture_format()).samples(depth.sample_count()).reversed_z();
        let target = if outlook.has_depth() { target.depth(depth.format()) } else { target };
        if views.get(&entity).is_none_or(|own| own.target != target) {
            views.remove(&entity);
            let view = complaints.check(SUBJECT, View::new(device.wgpu_device(), target));
            views.extend(view.map(|view| (entity, CameraView { view, target, backdrop: None })));
        }
        let Some(CameraView { view, .. }) = views.get_mut(&entity) else { continue };
        let origin = extracted.viewport.xy().to_array();
        let is_readable = depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        let host_depth =
            || HostDepth::new(depth).softness(outlook.settings.softness).origin(origin);
        view.set_host_depth((outlook.is_3d && is_readable).then(host_depth));
        view.set_origin(origin);
        view.set_layers(outlook.layers);
        view.set_lighting(outlook.lighting.take());
    }
}

fn has_liquid(simulation: &&Simulation) -> bool {
    let mut all = simulation.scene().emitters.iter().filter_map(|own| own.matter);
    all.any(|own| !own.sprites && own.kind != Substance::Sand)
}

impl CameraView {
    fn copy_backdrop(&mut self, context: &mut RenderContext, picture: Option<&wgpu::Texture>) {
        let picture = picture.filter(|own| own.usage().contains(wgpu::TextureUsages::COPY_SRC));
        let kept = self.backdrop.take();
        self.backdrop = picture.map(|picture| {
            let copy = kept.filter(|own| own.size() == picture.size()).unwrap_or_else(|| {
                context.render_device().wgpu_device().create_texture(&wgpu::TextureDescriptor {
                    label: Some("motes backdrop"),
                    size: picture.size(),
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format: picture.format(),
                    usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
                    view_formats: &[],
                })
            });
            context.command_encoder().copy_texture_to_texture(
                picture.as_image_copy(),
                copy.as_image_copy(),
                copy.size(),
            );
            copy
        });
        self.view.set_host_color(self.backdrop.as_ref().map(|own| own.create_view(&default())));
    }
}

pub fn draw(
    current: ViewQuery<
        (&ExtractedView, &ViewTarget, &ViewDepthStencilTexture),
        With<ExtractedCamera>,
    >,
    stage: Res<Stage>,
    mut views: ResMut<Views>,
    mut complaints: ResMut<Complaints>,
    mut context: RenderContext,
) {
    let (Views { outlooks, views }, entity) = (&mut *views, current.entity());
    let Some((own, outlook)) = views.get_mut(&entity).zip(outlooks.get(&entity)) else { return };
    let (extracted, color, depth) = current.into_inner();
    let view_from_world = extracted.world_from_view.to_matrix().inverse().to_motes();
    let simulations = stage.back_to_front(view_from_world);
    if simulations.is_empty() {
        return;
    }
    let [x, y, width, height] = extracted.viewport.to_array();
    let size_scale =
        outlook.settings.reference_height.map_or(outlook.scale_factor, |own| height as f32 / own);
    let camera =
        motes::Camera::new(view_from_world, extracted.clip_from_view.to_motes(), [width, height])
            .with_size_scale(size_scale)
            .with_exposure(extracted.color_grading.global.exposure);
    own.copy_backdrop(
        &mut context,
        simulations.iter().any(has_liquid).then(|| &**color.main_texture()),
    );
    let encoder = context.command_encoder();
    complaints.check(SUBJECT, own.view.prepare(encoder, &simulations, &camera));
    for part in 0..own.view.parts() {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("motes"),
            color_attachments: &[Some(color.get_color_attachment())],
            depth_stencil_attachment: outlook
                .has_depth()
                .then(|| depth.get_attachment(wgpu::StoreOp::Store)),
            ..default()
        });
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        own.view.render_part(&mut pass, part);
    }
}
