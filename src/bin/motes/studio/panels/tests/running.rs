//! The clock, the camera, and the choices of how the scene runs.

use super::*;

#[test]
fn the_timeline_scrubs_both_ways_and_plays_within_its_range() {
    let mut window = open("a.toml", &format!("loop = 4\n{STREAM}"), &[]);
    assert_eq!(window.state().panels.clock.range().map(Time::seconds), [0.0, 4.0]);
    for (from, to) in [(1.0, 3.5), (3.5, 0.5)] {
        let [start, end] = [from, to].map(|seconds| on_ruler(&window, seconds));
        drag(&mut window, start, end);
        assert_eq!(request(&window).time, Time::from_seconds(to.into()));
    }
    for (handle, seconds) in [("Loop start", 1.0), ("Loop end", 1.5)] {
        let (start, end) =
            (window.get_by_label(handle).rect().center(), on_ruler(&window, seconds));
        drag(&mut window, start, end);
    }
    press(&mut window, Key::R);
    window.key_press(Key::Space);
    let play = |_| {
        window.step();
        request(&window).time.seconds()
    };
    let times: Vec<f64> = (0..30).map(play).collect();
    assert!(times.iter().all(|time| (1.0..1.5).contains(time)), "{times:?}");
    assert!(times.windows(2).any(|pair| pair[1] < pair[0]), "{times:?}");
}

#[test]
fn keys_do_not_fire_while_typing_or_under_the_help() {
    let mut window = open("a.toml", STREAM, &[]);
    click(&mut window, "Time");
    press(&mut window, Key::Num3);
    press(&mut window, Key::Q);
    window.get_by_label("Time").type_text("2.5");
    press(&mut window, Key::Enter);
    assert_eq!(request(&window).time, Time::from_seconds(2.5));

    window.key_press_modifiers(Modifiers::SHIFT, Key::Questionmark);
    window.run();
    window.get_by_label("Start the loop here");
    press(&mut window, Key::Num3);
    window.key_press_modifiers(Modifiers::COMMAND, Key::N);
    press(&mut window, Key::F1);
    assert_eq!(request(&window).setup.show, Show::One(Mode::Compute));
    assert_eq!(window.state().panels.title(), "a.toml - Motes");
    assert!(!window.state().panels.editor.may_close);
    press(&mut window, Key::Num3);
    assert_eq!(request(&window).setup.show, Show::Compare);
}

#[test]
fn overrides_are_named_and_end_with_the_document() {
    let mut window = open("a.toml", STREAM, &["--particles", "5k", "--seed", "7", "--time", "3"]);
    window.get_by_label("Count overridden: 5,000 particles, and the scene has 200");
    assert!(!window.state().panels.editor.is_edited());
    click(&mut window, "Use the scene's count");
    assert_eq!(request(&window).setup.particles, None);
    click(&mut window, "Engine");
    click(&mut window, "Override count");
    assert_eq!(request(&window).setup.particles, Some(200));
    press(&mut window, Key::B);
    let middle = window.get_by_label("Stage").rect().center();
    drag(&mut window, middle, middle + vec2(50.0, 0.0));
    assert_ne!(request(&window).look.camera.eye, Vec3::Z);

    window.key_press_modifiers(Modifiers::COMMAND, Key::N);
    window.run();
    let (Request { setup, time, look, .. }, panels) = (request(&window), &window.state().panels);
    assert_eq!((setup.particles, setup.seed), (None, None));
    assert_eq!(time, panels.editor.scene().peak().picture_time);
    assert!(look.camera == panels.editor.scene().camera && !panels.clock.repeats());
}

#[test]
fn an_edit_that_loses_the_closed_form_falls_back_and_is_asked_about() {
    let mut window = open("a.toml", STREAM, &["--compare", "--time", "1"]);
    let reading = Reading { distance: 0.1, share_of_bound: 250.0 };
    window.state_mut().report.errors.record(Integrator::Euler, Time::ZERO, reading);
    window.run();
    window.get_by_label("Drifting: 250 times the bound");

    click(&mut window, "Add");
    window.get_by_label_contains("Collider").click();
    window.run();
    click(&mut window, "sphere");
    window.get_by_label_contains("Showing compute: emitter 0 has no closed form");
    assert_eq!(request(&window).setup.show, Show::One(Mode::Compute));
    assert_eq!(request(&window).time, Time::from_seconds(1.0));
    assert_eq!(window.state().panels.title(), "a.toml * - Motes");
    press(&mut window, Key::M);
    window.get_by_label_contains("The edits are not saved");
    press(&mut window, Key::Escape);
    press(&mut window, Key::Q);
    assert!(!window.state().panels.editor.may_close);
    click(&mut window, "Cancel");
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.run();
    assert_eq!(request(&window).setup.show, Show::Compare);
}

#[test]
fn a_flat_scene_pans_and_its_command_survives_a_shell() {
    let name = "-it's $(a) ##.toml";
    let mut window =
        open(name, &format!("[camera]\nprojection = 'orthographic'\nheight = 10\n{STREAM}"), &[]);
    let stage = window.get_by_label("Stage").rect();
    assert!(stage.width() >= 450.0 && stage.height() >= 400.0, "{stage}");
    drag(&mut window, stage.center(), stage.center() + vec2(stage.height() / 5.0, 0.0));
    let look = request(&window).look;
    assert!(look.camera.eye.abs_diff_eq(Vec3::new(-2.0, 0.0, 1.0), 1e-4), "{}", look.camera.eye);

    press(&mut window, Key::M);
    let [_, range] = window.state().panels.commands(look).unwrap();
    window.get_by_label(&range);
    let (words, path) = (shlex::split(&range).unwrap(), window.state().folder.path().join(name));
    assert_eq!(words[2..7], [path.to_str().unwrap(), "-o", "it's $(a) __.mp4", "--from", "0"]);
    assert!(<crate::cli::Cli as clap::Parser>::try_parse_from(words).is_ok());
}

#[test]
fn a_click_within_one_frame_seeks() {
    let mut window = open("a.toml", &format!("loop = 4\n{STREAM}"), &[]);
    let pos = on_ruler(&window, 2.5);
    window.hover_at(pos);
    window.run();
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    let click =
        [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
    window.input_mut().events.extend(click);
    window.run();
    assert_eq!(request(&window).time, Time::from_seconds(2.5));
}

#[test]
fn a_steered_view_becomes_the_scenes_camera() {
    let mut window = open("a.toml", STREAM, &[]);
    let middle = window.get_by_label("Stage").rect().center();
    drag(&mut window, middle, middle + vec2(50.0, 0.0));
    let eye = request(&window).look.camera.eye;
    click(&mut window, "Use this view");
    let panels = &window.state().panels;
    assert!(eye != Vec3::Z && panels.editor.scene().camera.eye.abs_diff_eq(eye, 1e-6));
    assert!(panels.steered.is_none() && panels.editor.is_edited());
}

#[test]
fn a_parameter_that_is_set_shows_until_it_is_given_up() {
    let scene = "[parameters]\npower = 1\n[[emitter]]\nrate = { parameter = 'power', times = 100 }\nlife = 2";
    let mut window = open("a.toml", scene, &["--set", "power=3"]);
    window.get_by_label("Overridden: power = 3");
    let (panels, before) = (&window.state().panels, request(&window));
    assert_eq!(panels.scene().peak().alive, 600);
    assert!(panels.commands(before.look).unwrap()[0].contains("--set=power=3"));
    click(&mut window, "Use the scene's values");
    assert!(
        request(&window).setup != before.setup && window.state().panels.scene().peak().alive == 200
    );
}

#[test]
fn the_engines_choices_are_one_click_away() {
    let mut window = open("a.toml", STREAM, &[]);
    assert!(window.query_by_label("Closed form").is_none());
    ["Engine", "Closed form", "Euler"].into_iter().for_each(|label| click(&mut window, label));
    let setup = request(&window).setup;
    assert_eq!((setup.show, setup.integrator), (Show::One(Mode::ClosedForm), Integrator::Euler));
    open("a.toml", STREAM, &["--compare"]).get_by_label("Closed form");
}

#[test]
fn the_start_page_has_the_whole_gallery_and_opens_a_template() {
    let gallery = motes::scene::Preset::ALL.iter().skip_while(|preset| preset.name() != "nebula");
    let offered = super::super::start_page::TEMPLATES.iter().map(|(name, _)| *name);
    assert_eq!(
        std::collections::BTreeSet::from_iter(offered),
        gallery.map(|preset| preset.name()).collect()
    );

    let mut window = open("a.toml", STREAM, &[]);
    window.state_mut().panels = ViewArgs::of(&["--paused"]).panels().unwrap();
    window.run();
    click(&mut window, "template fountain");
    assert_eq!(scene(&window), &motes::Scene::preset("fountain").unwrap());
    assert!(window.query_by_label("template fountain").is_none());
    press(&mut window, Key::F2);
    click(&mut window, "New effect");
    assert_eq!(window.state().panels.title(), "untitled - Motes");
}
