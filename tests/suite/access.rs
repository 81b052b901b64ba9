//! Reading particles without waiting, and scenes that come from code or from memory.

use motes::glam::{Vec3, Vec4};
use motes::scene::{Blend, Ease, Emitter, Key, Space, Sprite, Varied};
use motes::{Error, Mode, Scene, Simulation, Snapshot, Spawn};

use crate::support::*;

#[test]
fn a_readback_arrives_later_with_the_particles_of_its_instant() {
    let tiny = wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..Default::default() };
    let gpu = Gpu::with_limits(tiny);
    let mut scene = emitter("rate = 1000; life = 1; velocity = [1, 0, 0]");
    scene.emitters.extend(emitter("count = 3; life = 9").emitters);
    for mode in MODES {
        let mut simulation = gpu.start(&scene, mode);
        let second = simulation.spawn(Spawn::at(Vec3::Y)).unwrap();
        seek(&mut simulation, 1.5);
        let (mut snapshot, mut encoder) = (Snapshot::new(&gpu.device).unwrap(), gpu.encoder());
        snapshot.capture(&mut encoder, &simulation).unwrap();
        // A binding of 65,536 bytes holds 1,024.
        let parts: Vec<_> =
            snapshot.parts().iter().map(|part| (part.emitter(), part.count())).collect();
        assert_eq!(parts, [(0, 1024), (0, 976), (1, 6)]);
        let readback = snapshot.read_back(&mut encoder).unwrap();
        simulation.advance(&mut encoder, std::time::Duration::from_secs(5)).unwrap();
        snapshot.capture(&mut encoder, &simulation).unwrap();
        assert!(readback.particles().unwrap().is_none());
        gpu.submit(encoder);

        let particles = readback.particles().unwrap().unwrap();
        assert_eq!(particles.len(), 2006);
        for (index, particle) in particles[..2000].iter().enumerate() {
            assert_eq!(
                (particle.instance == second, particle.id),
                (index >= 1000, 501 + index as u64 % 1000)
            );
            assert_at(
                particle.position,
                Vec3::new(1.5 - particle.id as f32 / 1000.0, (index / 1000) as f32, 0.0),
            );
        }
    }
}

#[test]
fn the_hosts_own_shader_reads_every_field() {
    let gpu = Gpu::new();
    let scene = emitter(
        "count = 2; life = 2; fade = 2; size = 7; velocity = [2, 0, 0]; color = [0.25, 0, 0, 1]",
    );
    let mut simulation = gpu.start(&scene, Mode::Compute);
    simulation.spawn(Spawn::at(Vec3::X * 10.0)).unwrap();
    seek(&mut simulation, 0.5);
    let source = Snapshot::wgsl(1)
        + "@group(0) @binding(0) var output: texture_storage_2d<rgba32float, write>;
        @compute @workgroup_size(1) fn main() {
            let p = motes_particle(motes_count() - 1u);
            let beyond = motes_particle(motes_count());
            textureStore(output, vec2(0, 0), vec4(p.position.x, p.velocity.x, p.size, f32(p.alive)));
            textureStore(output, vec2(1, 0), vec4(p.color.r, p.color.a, p.age, p.life));
            textureStore(output, vec2(2, 0), vec4<f32>(vec4(p.id.x, p.instance, motes_count(), u32(beyond.alive))));
        }";
    let (device, format) = (&gpu.device, wgpu::TextureFormat::Rgba32Float);
    let mut snapshot = Snapshot::new(device).unwrap();
    let output_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            count: None,
        }],
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&output_layout), Some(snapshot.layout())],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let output = gpu.texture(
        format,
        [3, 1],
        1,
        wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
    );
    let view = output.create_view(&Default::default());
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &output_layout,
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&view),
        }],
    });

    let mut encoder = gpu.encoder();
    snapshot.capture(&mut encoder, &simulation).unwrap();
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_bind_group(1, snapshot.parts()[0].bind_group(), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    let expected = [11.0, 2.0, 7.0, 1.0, 0.25, 0.75, 0.5, 2.0, 1.0, 1.0, 4.0, 0.0];
    for (bytes, expected) in gpu.read_texture(encoder, &output).chunks(4).zip(expected) {
        assert_near(bytemuck::pod_read_unaligned(bytes), expected, 2e-6 * expected.max(1.0));
    }
}

#[test]
fn a_scene_in_code_equals_its_file_and_obeys_the_same_rules() {
    let file = "seed = 3\n[world]\ngravity = [0, -1, 0]\n[[emitter]]\nname = 'e'\ncount = 9\nevery = 0.5\n\
        life = { min = 1, max = 2 }\nsize = { min = 1, max = 3, per = 'burst' }\nspace = 'local'\n\
        color = [1, 0, 0]\nsprite = 'glow'\nblend = 'add'\nsize_over_life = [{ time = 0, value = 2, ease = 'in' }]";
    let emitter = Emitter::bursts("e", 9, 0.5)
        .life(1.0..=2.0)
        .size(Varied::between(1.0, 3.0).per_burst())
        .space(Space::Local)
        .color(Vec4::new(1.0, 0.0, 0.0, 1.0))
        .sprite(Sprite::glow())
        .blend(Blend::Add)
        .size_over_life([Key::new(0.0, 2.0).ease(Ease::In)]);
    assert_eq!(
        Scene::new([emitter.clone()]).seed(3).gravity(Vec3::NEG_Y),
        Scene::parse(file).unwrap()
    );

    let gpu = Gpu::new();
    for (bad, problem) in [
        (emitter.clone().life(-1.0), "`life` cannot be -1"),
        (emitter.clone().rate_over_distance(1.0), "adds to a stream"),
        (emitter.inherit_velocity(1.0), "move with their instance"),
    ] {
        let Err(Error::Input(error)) = Simulation::new(&gpu.device, &gpu.queue, &Scene::new([bad]))
        else {
            panic!("no error for {problem}")
        };
        assert!(error.problem().contains(problem), "{error}");
    }
}

#[test]
fn a_scene_loads_from_memory_with_its_files() {
    let (sprite, rows) =
        (include_bytes!("../reference/quadrants.png"), include_bytes!("../reference/edges.csv"));
    let source = include_str!("../reference/edges.toml");
    let scene =
        Scene::from_memory(source, &[("quadrants.png", sprite), ("edges.csv", rows)]).unwrap();
    assert_eq!(scene, Scene::load("tests/reference/edges.toml").unwrap());

    let missing =
        Scene::from_memory("[[emitter]]\nlife = 1\nsprite = 'Cargo.toml'", &[]).unwrap_err();
    assert!(missing.to_string().starts_with("line 3: there is no file `Cargo.toml`"), "{missing}");
    let broken =
        Scene::from_memory(source, &[("quadrants.png", rows), ("edges.csv", rows)]).unwrap_err();
    assert!(broken.to_string().starts_with("quadrants.png: cannot read the sprite"), "{broken}");
    assert!(
        Sprite::from_rgba([2, 2], vec![0; 17]).is_err()
            && Sprite::from_rgba([0, 2], vec![]).is_err()
    );
}
