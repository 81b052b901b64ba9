//! The inspector's rows and parts, and undo.

use super::*;

#[test]
fn an_edit_shows_is_undone_and_redone_and_saves_with_the_comments() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "life", "3,5");
    assert_eq!(studio.scene().emitters[0].life, 3.5.into());
    studio.press(Key::Z);
    assert_eq!(studio.scene().emitters[0].life, 2.0.into());
    assert!(!studio.ui.state().is_edited());
    studio.press(Key::Y);
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE.replace("2.0 ", "3.5 "));
    assert!(!studio.ui.state().is_edited());
    assert_eq!(studio.folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_key_that_is_turned_off_and_on_has_its_value() {
    let mut studio = Studio::new(FILE.replace("value = 0 }", "value = 0.25 }"));
    let before = studio.scene().clone();
    for label in ["count", "size over life", "rate", "size over life"] {
        studio.click(label);
        studio.ui.run_steps(20);
    }
    assert_eq!(studio.scene(), &before);
}

#[test]
fn a_whole_drag_is_one_step_of_undo() {
    let mut studio = Studio::new(FILE);
    let rail = studio.ui.get_by_role_and_label(Role::Slider, "spread").rect();
    studio.drag(rail.left_center() + vec2(2.0, 0.0), rail.right_center() + vec2(20.0, 0.0));
    assert_eq!(studio.scene().emitters[0].spread, 180.0);
    studio.press(Key::Z);
    assert!(!studio.ui.state().is_edited());
}

#[test]
fn parts_are_added_copied_renamed_muted_and_removed() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::TextInput, "name", "spray");
    assert_eq!(studio.scene().fields[0].only, Some(vec!["spray".into()]));
    studio.click("Copy");
    studio.click("spray is on");
    let emitters = &studio.scene().emitters;
    assert_eq!(emitters[1].name, "spray 2");
    assert_eq!((emitters[0].mute, emitters[1].mute), (true, false));
    assert_eq!(emitters[1].size_over_life, emitters[0].size_over_life);
    studio.click("Up");
    assert_eq!(studio.scene().emitters[0].name, "spray 2");
    studio.click("Down");
    studio.click("Remove");
    assert_eq!(studio.scene().emitters.len(), 1);

    ["Add", "Prop"].into_iter().for_each(|label| studio.click(label));
    // A height field and a grid have nothing to start from but a file.
    for (list, tagged) in
        [("Field", &format::FIELD), ("Collider", &format::COLLIDER), ("Light", &format::LIGHT)]
    {
        for variant in
            tagged.variants.iter().filter(|own| !["heightfield", "grid"].contains(&own.name))
        {
            ["Add", list, variant.name].into_iter().for_each(|label| studio.click(label));
        }
    }
    ["Add", "Emitter"].into_iter().for_each(|label| studio.click(label));
    let scene = studio.scene();
    let added = (2, format::FIELD.variants.len(), format::COLLIDER.variants.len() - 1);
    assert_eq!((scene.lights.len(), scene.props.len()), (2, 1));
    assert_eq!((scene.emitters.len(), scene.fields.len(), scene.colliders.len()), added);
    studio.click("Children of");
    studio.click("parent");
    let child = &studio.scene().emitters[1];
    assert_eq!(child.parent.as_ref().unwrap().name, "spray");
    assert_eq!(child.position, motes::glam::Vec3::ZERO.into());
    assert!(matches!(child.births, Births::Bursts { .. }) && !studio.ui.state().has_messages());
}

#[test]
fn every_key_has_a_row_and_turning_one_on_leaves_a_valid_scene() {
    let mut studio = Studio::new("[[emitter]]\nlife = 1\nrate = 9");
    format::emitter_groups().skip(1).for_each(|(heading, _)| studio.click(heading));
    let scene_keys = format::ROOT.iter().filter(|entry| {
        !matches!(entry.kind, Kind::List { .. } | Kind::Parameters)
            && !["format", "camera", "world"].contains(&entry.name)
    });
    for (selection, entries) in [
        (Selection::Part(List::Emitter, 0), format::EMITTER.iter().collect::<Vec<_>>()),
        (Selection::Scene, scene_keys.chain(format::WORLD).collect()),
        (Selection::Camera, format::CAMERA.iter().collect()),
    ] {
        studio.ui.state_mut().inspector.selection = selection;
        studio.settle();
        for entry in entries.into_iter().filter(|entry| entry.name != "mute") {
            let label = entry.name.replace('_', " ").replace("color", "colour");
            assert!(studio.ui.query_all_by_label(&label).next().is_some(), "{label}");
            let needs_more = [
                "rate",
                "points",
                "parent",
                "on",
                "max_events",
                "texture",
                "normal_map",
                "color_over_speed",
            ]
            .contains(&entry.name);
            if entry.presence == format::Presence::Optional && !needs_more {
                studio.click(&label);
                let editor = studio.ui.state();
                assert!(
                    editor.is_edited() && !editor.has_messages(),
                    "{label}: {:?}",
                    editor.document.problem
                );
                studio.press(Key::Z);
            }
        }
    }
}

#[test]
fn a_loop_keeps_to_whole_ticks_and_a_visited_number_keeps_its_digits() {
    let mut studio = Studio::new(FILE.replace("2.0", "2.00001"));
    studio.ui.get_by_role_and_label(Role::SpinButton, "life").focus();
    studio.settle();
    studio.ui.key_press(Key::Enter);
    studio.settle();
    assert!(!studio.ui.state().is_edited());
    ["Scene", "loop"].into_iter().for_each(|label| studio.click(label));
    studio.enter(Role::SpinButton, "loop", "1.337");
    assert_eq!(studio.scene().loop_period, Some(1.35));
}

#[test]
fn looking_at_a_preset_changes_nothing() {
    for preset in Preset::ALL {
        let mut studio = Studio::of(Path::new(preset.name()), tempfile::tempdir().unwrap());
        let scene = studio.scene().clone();
        let lengths = [
            scene.emitters.len(),
            scene.fields.len(),
            scene.colliders.len(),
            scene.lights.len(),
            scene.props.len(),
        ];
        let parts = List::ALL.into_iter().zip(lengths);
        let parts =
            parts.flat_map(|(list, length)| (0..length).map(move |at| Selection::Part(list, at)));
        for selection in parts.chain([Selection::Scene, Selection::Camera]) {
            studio.ui.state_mut().inspector.selection = selection;
            studio.ui.run_steps(2);
            assert!(!studio.shows("(!)"), "{}", preset.name());
        }
        assert!(!studio.ui.state().is_edited(), "{}", preset.name());
    }
}

#[test]
fn a_value_becomes_a_range_whose_ends_push_each_other() {
    let mut studio = Studio::new(FILE);
    ["form of life", "A random range"].into_iter().for_each(|label| studio.click(label));
    studio.enter(Role::SpinButton, "max", "4");
    assert_eq!(studio.scene().emitters[0].life, (2.0..=4.0).into());
    studio.enter(Role::SpinButton, "min", "5");
    assert_eq!(studio.scene().emitters[0].life, 5.0.into());
}

#[test]
fn the_keys_of_curves_and_gradients_are_dragged_added_and_removed() {
    let mut studio = Studio::new(FILE);
    let key = |studio: &Studio, name: &str| studio.ui.get_by_label(name).rect().center();
    let [first, last] =
        ["size_over_life key 0", "size_over_life key 1"].map(|name| key(&studio, name));
    studio.drag(last, first.lerp(last, 0.5));
    let moved = studio.scene().emitters[0].size_over_life[1];
    assert_eq!((moved.time, moved.value), (0.5, 0.5.into()));
    studio.ui.get_by_label("size_over_life key 0").click_secondary();
    studio.settle();
    assert_eq!(studio.scene().emitters[0].size_over_life, [moved]);

    ["form of color", "A gradient"].into_iter().for_each(|label| studio.click(label));
    studio.ui.run_steps(20);
    (0..2).for_each(|_| studio.ui.get_by_label("gradient curve").click());
    studio.settle();
    let [first, added, last] = studio.scene().emitters[0].gradient[..] else {
        panic!("no key was added")
    };
    let between: Vec4 = first.value.midpoint(last.value);
    assert!(added.time == 0.5 && added.value.abs_diff_eq(between, 0.003));
}

#[test]
fn a_flipbooks_keys_start_with_values_that_work() {
    let mut studio = Studio::new("[[emitter]]\nlife = 1\nflipbook = { columns = 2, rows = 3 }");
    ["frames", "random_start"].into_iter().for_each(|label| studio.click(label));
    let book = studio.scene().emitters[0].flipbook.clone().unwrap();
    assert_eq!((book.frames, book.random_start, book.fps), (6, true, Some(0.0)));
}

#[test]
fn a_parameter_is_added_given_to_a_key_slid_and_renamed() {
    let mut studio = Studio::new(FILE);
    ["Scene", "Add a parameter", "A number"].into_iter().for_each(|label| studio.click(label));
    studio.ui.state_mut().inspector.selection = Selection::Part(List::Emitter, 0);
    studio.settle();
    ["form of rate", "A parameter"].into_iter().for_each(|label| studio.click(label));
    assert_eq!(studio.scene().peak().alive, 200);
    let rail = studio.ui.get_by_role_and_label(Role::Slider, "power").rect();
    studio.drag(rail.center(), rail.right_center() + vec2(20.0, 0.0));
    assert_eq!(studio.scene().peak().alive, 400);

    studio.click("Scene");
    studio.enter(Role::TextInput, "name of power", "flow");
    studio.click("remove flow");
    studio.press(Key::S);
    let text = studio.text("jet.toml");
    assert!(
        text.contains("flow = 2") && text.contains(r#"rate = { parameter = "flow", times = 100 }"#),
        "{text}"
    );
}
