//! The render world's half: it takes the orders, advances the simulations, and draws them for each camera.

mod batch;
mod complaints;
mod player;
mod stage;
mod views;

use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::core_3d::main_transparent_pass_3d;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::{Render, RenderStartup, RenderSystems};

pub fn add_to(render_app: &mut SubApp) {
    // This runs again for a new device.
    let start = |mut stage: ResMut<stage::Stage>, mut views: ResMut<views::Views>| {
        stage.leave_device();
        *views = default();
    };
    render_app
        .init_resource::<stage::Stage>()
        .init_resource::<views::Views>()
        .init_resource::<complaints::Complaints>()
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, (stage::exchange, views::extract))
        .add_systems(
            Render,
            (views::prepare, stage::advance).chain().in_set(RenderSystems::PrepareBindGroups),
        )
        .add_systems(
            Core3d,
            views::draw.after(main_transparent_pass_3d).in_set(Core3dSystems::MainPass),
        )
        .add_systems(
            Core2d,
            views::draw.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass),
        );
}
