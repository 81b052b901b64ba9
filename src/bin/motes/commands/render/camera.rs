//! The options that stand in for keys of the scene's `[camera]`.

use clap::Args;
use motes::Scene;
use motes::glam::Vec3;
use motes::scene::Projection;

use crate::failure::{Failure, Outcome};
use crate::values;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Camera")]
pub struct CameraArgs {
    /// Look from here, in place of the scene's `eye` and its keys
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// Look at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    target: Option<Vec3>,
    /// The direction that is up in the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    up: Option<Vec3>,
    /// The vertical field of view of a perspective camera
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f32>,
    /// The world units that an orthographic camera shows, which is its `height`
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    view_height: Option<f32>,
    /// Draw nothing farther than this
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    far: Option<f32>,
    /// Scale sizes in pixels by the picture's height over this
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    reference_height: Option<f32>,
}

impl CameraArgs {
    pub fn apply(self, mut scene: Scene) -> Outcome<Scene> {
        let (camera, keys) = (&mut scene.camera, &mut scene.camera_keys);
        let is_placed = self.eye.or(self.target).or(self.up).is_some() || self.far.is_some();
        let idle = match camera.projection {
            Projection::Perspective => {
                self.view_height.map(|_| "--view-height is for an orthographic camera")
            }
            Projection::Orthographic => self.fov.map(|_| "--fov is for a perspective camera"),
            _ => (is_placed || self.fov.or(self.view_height).is_some())
                .then_some("a `clip` projection has no camera to move"),
        };
        if let Some(problem) = idle {
            return Err(Failure::input(
                problem,
                "leave the option out, or change the scene's `projection`",
            ));
        }
        replace(self.eye, &mut camera.eye, &mut keys.eye);
        replace(self.target, &mut camera.target, &mut keys.target);
        replace(self.fov, &mut camera.fov, &mut keys.fov);
        replace(self.view_height, &mut camera.height, &mut keys.height);
        camera.up = self.up.unwrap_or(camera.up);
        camera.far = self.far.unwrap_or(camera.far);
        camera.reference_height = self.reference_height.or(camera.reference_height);
        scene
            .validate()
            .map_err(|error| Failure::from(error).about("with the camera's options"))?;
        Ok(scene)
    }
}

fn replace<T, K>(option: Option<T>, value: &mut T, keys: &mut Vec<K>) {
    if let Some(new) = option {
        *value = new;
        keys.clear();
    }
}
