//! What the panels need to know of the scene in every frame.

use motes::Scene;
use motes::scene::{Amount, Camera, CameraKeys};

use super::bars::Span;
use crate::args::SceneArgs;
use crate::studio::editor::Editor;

/// What is worked out once for each revision of the scene.
pub struct Facts {
    pub opening: u64,
    pub revision: [u64; 2],
    /// The scene with the overridden parameters, if there are any.
    pub overridden: Option<Scene>,
    /// The parameters as the document has them.
    pub defaults: Vec<(String, Amount)>,
    /// By which a solo knows that its emitters are still those.
    pub emitters: Vec<String>,
    pub spans: Vec<Option<Span>>,
    pub peak: u64,
    pub is_scalable: bool,
    pub lack_of_closed_form: Option<String>,
    pub camera: (Camera, CameraKeys),
}

impl Facts {
    pub fn of(editor: &Editor, overrides: &SceneArgs) -> Self {
        let overridden = (!overrides.settings.is_empty()).then(|| editor.scene().clone()).and_then(
            |mut scene| {
                overrides.set_parameters(&mut scene, editor.name().as_ref()).ok().map(|()| scene)
            },
        );
        let scene = overridden.as_ref().unwrap_or(editor.scene());
        let lack_of_closed_form = (0..scene.emitters.len()).find_map(|index| {
            let reason = scene.lack_of_closed_form(index)?;
            Some(format!("{} has no closed form, because {reason}", scene.label(index)))
        });
        Self {
            opening: editor.openings,
            revision: editor.revision(),
            emitters: scene.emitters.iter().map(|own| own.name.clone()).collect(),
            spans: (0..scene.emitters.len()).map(|index| Span::of(scene, index)).collect(),
            peak: scene.peak().alive,
            is_scalable: scene.with_particles(1000).is_ok(),
            lack_of_closed_form,
            camera: (scene.camera, scene.camera_keys.clone()),
            defaults: editor.scene().parameters.clone(),
            overridden,
        }
    }
}
