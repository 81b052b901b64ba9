//! Selecting on the stage, the gizmos, and framing.

use super::*;
use crate::studio::editor::{List, Selection};

/// With this camera, a unit is a tenth of the stage's height, and the grid's cells are half a unit.
const FLAT: &str = "camera = { projection = 'orthographic', height = 10 }\n";
const REACH: f32 = 80.0;

fn flat(parts: &str) -> Window {
    open("a.toml", &format!("{FLAT}{}", parts.replace("; ", "\n")), &[])
}

fn unit(window: &Window) -> f32 {
    window.get_by_label("Stage").rect().height() / 10.0
}

fn at(window: &Window, x: f32, y: f32) -> Pos2 {
    window.get_by_label("Stage").rect().center() + vec2(x, -y) * unit(window)
}

fn click_at(window: &mut Window, point: Pos2) {
    window.hover_at(point);
    window.drag_at(point);
    window.drop_at(point);
    // Or the next would be the second of two.
    window.run_steps(15);
}

/// Opens `parts` with snapping, and clicks at a place in the world.
fn picked(parts: &str, [x, y]: [f32; 2]) -> Window {
    let mut window = flat(parts);
    press(&mut window, Key::N);
    let point = at(&window, x, y);
    click_at(&mut window, point);
    window
}

/// With the gizmo at `origin`, moves by (1, -0.5), turns by 90° about z, or doubles x.
fn use_tool(window: &mut Window, tool: Key, origin: [f32; 2]) {
    press(window, tool);
    let (center, diagonal) = (at(window, origin[0], origin[1]), REACH / 2f32.sqrt());
    let [from, to] = match tool {
        Key::G => [vec2(0.0, 0.0), vec2(1.1, 0.4) * unit(window)],
        Key::T => [vec2(diagonal, -diagonal), vec2(-diagonal, -diagonal)],
        _ => [vec2(REACH, 0.0), vec2(2.0 * REACH, 0.0)],
    };
    drag(window, center + from, center + to);
}

#[test]
fn a_click_selects_an_outline_or_a_prop_and_elsewhere_lets_go() {
    let parts = "[[collider]]; kind = 'sphere'; center = [3, 0, 0]; radius = 1; [[prop]]; mesh = 'cube'; center = [-3, 2, -1]";
    let mut window = flat(&format!("{STREAM}{parts}"));
    for ([x, y], expected) in [
        ([3.7, 0.7], Some(Selection::Part(List::Collider, 0))),
        ([-3.2, 2.3], Some(Selection::Part(List::Prop, 0))),
        ([0.0, 0.0], Some(Selection::Part(List::Emitter, 0))),
        ([-3.0, -3.0], None),
    ] {
        let point = at(&window, x, y);
        click_at(&mut window, point);
        let editor = &window.state().panels.editor;
        assert_eq!(editor.grip().map(|_| editor.selection()), expected);
    }
}

#[test]
fn every_kind_of_part_is_moved_turned_and_sized_and_a_drag_is_one_undo() {
    let (emitter, other) = (
        "[[emitter]]; rate = 9; life = 1",
        "[[emitter]]; rate = 9; life = 1; position = [-4, -4, 0]",
    );
    let water =
        "[[emitter]]; rate = 9; life = 1; matter = { kind = 'water' }; position = [-1, -1, 0]";
    // The scene, where it is clicked, and what a move, a turn and a sizing each change.
    for (parts, place, changes) in [
        (
            format!(
                "{emitter}; velocity = [0, 2, 0]; position = {{ min = [-1, -1, 0], max = [1, 1, 0] }}"
            ),
            [1.0, 0.5],
            [
                ("/emitter/0/position/min", "[0,-1.5,0]"),
                ("/emitter/0/velocity", "[-2,0,0]"),
                ("/emitter/0/position/max", "[2,1,0]"),
            ],
        ),
        (
            format!("{emitter}; position = {{ shape = 'cone', radius = 1, height = 2 }}"),
            [0.5, 0.0],
            [
                ("/emitter/0/position/center", "[1,-0.5,0]"),
                ("/emitter/0/position/axis", "[-1,0,0]"),
                ("/emitter/0/position/radius", "2"),
            ],
        ),
        (
            format!("{emitter}; position = {{ shape = 'box', half_size = [1, 2, 0] }}"),
            [1.0, 1.0],
            [
                ("/emitter/0/position/center", "[1,-0.5,0]"),
                ("/emitter/0/position/rotation", "[0,0,90]"),
                ("/emitter/0/position/half_size", "[2,2,0]"),
            ],
        ),
        (
            format!("{other}; [[field]]; kind = 'vortex'"),
            [0.5, 0.0],
            [
                ("/field/0/center", "[1,-0.5,0]"),
                ("/field/0/axis", "[-1,0,0]"),
                ("/field/0/radius", "2"),
            ],
        ),
        (
            format!(
                "{other}; [[collider]]; kind = 'box'; half_size = [1, 2, 0.5]; rotation = [360, 0, 0]"
            ),
            [1.0, 1.0],
            [
                ("/collider/0/center", "[1,-0.5,0]"),
                ("/collider/0/rotation", "[360,0,90]"),
                ("/collider/0/half_size", "[2,2,0.5]"),
            ],
        ),
        (
            format!("{other}; [[prop]]; mesh = 'cube'; scale = 0.5"),
            [0.1, 0.1],
            [
                ("/prop/0/center", "[1,-0.5,0]"),
                ("/prop/0/rotation", "[0,0,90]"),
                ("/prop/0/scale", "[1,0.5,0.5]"),
            ],
        ),
        (
            format!("{other}; [[light]]; kind = 'point'; radius = 1"),
            [0.0, 0.0],
            [("/light/0/center", "[1,-0.5,0]"), ("", ""), ("/light/0/radius", "2")],
        ),
        (
            format!("domain = {{ half_size = [2, 2, 0], cell = 0.1 }}; {water}"),
            [2.0, 1.0],
            [("/domain/center", "[1,-0.5,0]"), ("", ""), ("/domain/half_size", "[4,2,0]")],
        ),
    ] {
        let mut window = picked(&parts, place);
        for (tool, (pointer, expected)) in [Key::G, Key::T, Key::S].into_iter().zip(changes) {
            use_tool(&mut window, tool, [0.0; 2]);
            if pointer.is_empty() {
                window.get_by_label("It has no turn of its own");
            } else {
                assert_eq!(written(&window, pointer), expected, "{parts}");
                assert_eq!(window.state().panels.editor.problem(), None);
                undo(&mut window);
            }
            assert!(!is_edited(&window) && window.state().panels.steered.is_none(), "{parts}");
        }
    }
}

#[test]
fn a_turned_shape_is_sized_along_its_own_sides() {
    let shape = "position = { shape = 'box', half_size = [1, 2, 0], rotation = [0, 0, -90] }";
    let mut window = picked(&format!("{STREAM}{shape}"), [2.0, 0.5]);
    use_tool(&mut window, Key::S, [0.0; 2]);
    assert_eq!(written(&window, "/emitter/0/position/half_size"), "[1,4,0]");
}

#[test]
fn a_key_of_a_path_and_a_target_move_alone() {
    let keys = "[{ time = 0, value = [0, 0, 0] }, { time = 1, value = [2, 2, 0] }]";
    let target = "target = { shape = 'sphere', radius = 0.5, center = [-3, 0, 0] }";
    let mut window = picked(&format!("{STREAM}path = {keys}; {target}"), [0.0; 2]);
    for place in [[2.0, 2.0], [-3.0, 0.0]] {
        let point = at(&window, place[0], place[1]);
        click_at(&mut window, point);
        use_tool(&mut window, Key::G, place);
    }
    let all = ["path/0/value", "path/1/value", "target/center", "position"];
    let all = all.map(|key| written(&window, &format!("/emitter/0/{key}")));
    assert_eq!(all, ["[0,0,0]", "[3,1.5,0]", "[-2,-0.5,0]", ""]);
}

#[test]
fn in_perspective_an_arrow_keeps_to_its_axis_and_under_the_pointer() {
    let mut window =
        open("a.toml", &format!("camera = {{ eye = [0, 3, 4], fov = 90 }}\n{STREAM}"), &[]);
    press(&mut window, Key::G);
    // A place (0, y, 0) is 0.8 y up the picture, and 5 - 0.6 y deep.
    let stage = window.get_by_label("Stage").rect();
    let point =
        |y: f32| stage.center() - vec2(0.0, 0.5 * stage.height() * 0.8 * y / (5.0 - 0.6 * y));
    drag(&mut window, point(1.5), point(2.5) + vec2(30.0, 0.0));
    let moved = scene(&window).emitters[0].position.min;
    assert!(moved.abs_diff_eq(Vec3::Y, 0.011) && moved.x == 0.0 && moved.z == 0.0, "{moved}");
}

#[test]
fn escape_takes_a_drag_back_and_a_driven_key_says_why_it_stays() {
    let mut window = picked(STREAM, [0.0; 2]);
    let (from, to) = (at(&window, 0.0, 0.0), at(&window, 2.0, 1.0));
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(to);
    window.run();
    assert_eq!(written(&window, "/emitter/0/position"), "[2,1,0]");
    press(&mut window, Key::Escape);
    window.drop_at(to);
    window.run();
    assert!(!is_edited(&window) && window.state().panels.steered.is_none());

    let mut window = picked(
        &format!("parameters.aim = [0, 0, 0]; {STREAM}position = {{ parameter = 'aim' }}"),
        [0.0; 2],
    );
    window.get_by_label_contains("comes from the parameter \"aim\"");
    use_tool(&mut window, Key::G, [0.0; 2]);
    assert!(!is_edited(&window));
}

#[test]
fn framing_fills_the_picture_with_the_selection() {
    let mut window = picked(
        &format!("{STREAM}[[collider]]; kind = 'box'; center = [3, 1, 0]; half_size = [1, 2, 2]"),
        [4.0, 1.0],
    );
    press(&mut window, Key::Period);
    let (camera, stage) = (request(&window).look.camera, window.get_by_label("Stage").rect());
    // Its corners are 3 from its centre.
    assert!(camera.target.abs_diff_eq(Vec3::new(3.0, 1.0, 0.0), 1e-4), "{}", camera.target);
    assert!(
        (6.0..7.0).contains(&(camera.height * stage.aspect_ratio().min(1.0))),
        "{}",
        camera.height
    );
}

#[test]
fn drags_add_up_while_a_field_has_the_keys_and_a_stand_in_scene_edits_nothing() {
    let mut window = picked(STREAM, [0.0; 2]);
    for (from, to) in [([0.0, 0.0], [1.0, 0.0]), ([1.0, 0.0], [1.0, 2.0])] {
        window.get_by_label("Search the keys").focus();
        window.run();
        let [from, to] = [from, to].map(|[x, y]| at(&window, x, y));
        drag(&mut window, from, to);
    }
    assert_eq!(written(&window, "/emitter/0/position"), "[1,2,0]");
    undo(&mut window);
    assert_eq!(written(&window, "/emitter/0/position"), "[1,0,0]");

    let mut window = flat(&format!("{STREAM}rat = 5"));
    use_tool(&mut window, Key::G, [0.0; 2]);
    press(&mut window, Key::U);
    assert!(!is_edited(&window) && window.query_by_label_contains("row of").is_none());
}
