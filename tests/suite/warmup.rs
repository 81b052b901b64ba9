//! Compiling in advance, and sharing pipelines across a device.

use motes::glam::Vec3;
use motes::{Burst, Error, Mode, Options, SceneView, Snapshot, Warmup};

use crate::support::*;

const SCENE: &str = "name = 'sparks'; rate = 3000; life = 1; blend = 'add'; sprite = 'glow'; size = 0.1; size_unit = 'world'; \
    trail = { length = 0.1 }; [[emitter]]; parent = 'sparks'; count = 1; life = { min = 0.1, max = 1 }; sprite = 'glow'; \
    [[emitter]]; rate = 9; life = 1; sprite = 'square'; blend = 'add'; [hdr]";

#[test]
fn what_was_warmed_up_compiles_nothing_however_it_is_used() {
    let (gpu, scene) = (Gpu::unshared(), emitter(SCENE));
    let new_view = || SceneView::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let mut warmup = Warmup::new(&gpu.device, &gpu.queue, &scene, Options::default()).unwrap();
    warmup.include_host_calls();
    warmup.include_scene_view(&new_view()).unwrap();
    warmup.include_snapshots();
    let mut shares = Vec::new();
    warmup.wait(|progress| shares.push(progress.share)).unwrap();
    assert!(shares.is_sorted() && shares.last() == Some(&1.0) && warmup.progress().arrived);

    let compiled = gpu.tuned.compiled();
    for distance in [9.0, 0.3] {
        let (mut simulation, mut view) = (gpu.start(&scene, Mode::Compute), new_view());
        seek(&mut simulation, 1.5);
        simulation.first().unwrap().fire("sparks", Burst::of(9)).unwrap();
        advance(&mut simulation, 0.1);
        let mut camera = scene.camera;
        camera.eye = distance * Vec3::Z;
        view.set_camera(Some(camera));
        let mut encoder = gpu.encoder();
        view.prepare(&mut encoder, &simulation, [256, 256]).unwrap();
        Snapshot::new(&gpu.device).unwrap().capture(&mut encoder, &simulation).unwrap();
        gpu.submit(encoder);
    }
    assert_eq!(gpu.tuned.compiled(), compiled);
}

#[test]
fn it_gets_ready_with_nobody_waiting_and_refuses_what_a_simulation_would() {
    let (gpu, other, scene) = (
        Gpu::unshared(),
        Gpu::unshared(),
        emitter("rate = 9; life = 1; drag = 1; trail = { length = 1 }"),
    );
    let start = |options| Warmup::new(&gpu.device, &gpu.queue, &scene, options);
    let mut warmup = start(Options::default()).unwrap();
    let is_ready = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        warmup.progress().arrived
    });
    assert!(is_ready);
    let foreign = SceneView::new(&other.device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    assert!(matches!(warmup.include_scene_view(&foreign), Err(Error::Input(_))));
    assert!(matches!(start(Options::default().mode(Mode::ClosedForm)), Err(Error::Input(_))));
}

#[test]
fn emitters_that_differ_in_shape_and_look_share_the_pipelines_that_move_them() {
    let gpu = Gpu::unshared();
    let compiled_after = |keys: &str| {
        let mut simulation =
            gpu.start(&emitter(&format!("rate = 9; life = 1; {keys}")), Mode::Compute);
        seek(&mut simulation, 0.5);
        gpu.tuned.compiled()
    };
    let first = compiled_after("position = { shape = 'sphere', radius = 1 }");
    let others =
        "position = { shape = 'disc', radius = 1 }; fade = 0.5; size_unit = 'world'; blend = 'add'";
    assert_eq!(compiled_after(others), first);
}

#[test]
fn a_parent_shares_its_births_pipeline_with_an_emitter_that_has_no_children() {
    let (gpu, plain) = (Gpu::unshared(), "name = 'a'; rate = 9; life = 1");
    let [before, after] = ["", "[[emitter]]; parent = 'a'; count = 1; life = 1"].map(|child| {
        seek(&mut gpu.start(&emitter(&format!("{plain}; {child}")), Mode::Compute), 0.5);
        gpu.tuned.compiled()
    });
    // The parent's step, and the child's births, step and taking back.
    assert_eq!(after - before, 4);
}

#[test]
fn a_post_that_was_warmed_up_compiles_nothing() {
    let (gpu, scene) = (Gpu::unshared(), emitter("rate = 9; life = 1; [hdr]"));
    let mut post = motes::Post::new(&gpu.device, wgpu::TextureFormat::Bgra8Unorm).unwrap();
    let mut warmup = Warmup::new(&gpu.device, &gpu.queue, &scene, Options::default()).unwrap();
    warmup.include_post(&post);
    warmup.wait(|_| ()).unwrap();
    let (compiled, mut encoder) = (gpu.tuned.compiled(), gpu.encoder());
    post.texture([64, 64]).unwrap();
    post.prepare(&mut encoder, scene.hdr.as_ref().unwrap()).unwrap();
    gpu.submit(encoder);
    assert_eq!(gpu.tuned.compiled(), compiled);
}
