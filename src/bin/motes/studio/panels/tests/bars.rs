//! The timeline's bars.

use super::*;

const SHOW: &str = "\
[[emitter]]
name = 'sparks'
parent = 'rockets'
count = 5
life = 1

[[emitter]]
name = 'glow'
rate = 100
life = { min = 0.5, max = 1 }
start = 0.5
stop = 2
path = [{ time = 1, value = [0, 0, 0] }, { time = 1.5, value = [1, 0, 0] }]

[[emitter]]
name = 'rockets'
count = 1
every = 1
life = 1.5

[[field]]
kind = 'noise'
strength = [{ time = 1, value = 0 }, { time = 2, value = 1 }]
";

/// With a ruler of 5 s that snaps to half seconds.
fn timeline() -> Window {
    let mut window = open("a.toml", SHOW, &[]);
    window.state_mut().panels.clock.set_end(1, Time::from_seconds(4.0));
    press(&mut window, Key::N);
    window
}

fn slide(window: &mut Window, label: &str, seconds: f32) {
    let from = window.get_by_label(label).rect().center();
    let to = from + (on_ruler(window, seconds) - on_ruler(window, 0.0));
    drag(window, from, to);
}

#[test]
fn bars_are_dragged_and_trimmed_and_a_drag_is_one_undo() {
    let mut window = timeline();
    for (label, seconds, pointer, expected) in [
        ("start of glow", 0.5, "/emitter/1/start", "1"),
        ("stop of glow", 1.0, "/emitter/1/stop", "3"),
        ("stop of glow", 4.0, "/emitter/1/stop", ""),
        ("life of glow", 1.0, "/emitter/1/life", r#"{"min":1,"max":2}"#),
        ("path key 0 of glow", -0.4, "/emitter/1/path/0/time", "0.5"),
        ("path key 0 of glow", 2.0, "/emitter/1/path/0/time", "1.499"),
        ("every of rockets", -0.6, "/emitter/2/every", "0.5"),
        ("stop of rockets", -2.0, "/emitter/2/stop", "3"),
        ("life of rockets", 0.5, "/emitter/2/life", "2"),
        ("strength key 1 of noise", 1.0, "/field/0/strength/1/time", "3"),
    ] {
        slide(&mut window, label, seconds);
        assert_eq!(written(&window, pointer), expected, "{label}");
        undo(&mut window);
        assert!(!is_edited(&window), "{label}");
    }
    slide(&mut window, "bar of glow", 1.5);
    let times = ["start", "stop", "path/0/time", "path/1/time"];
    assert_eq!(
        times.map(|key| written(&window, &format!("/emitter/1/{key}"))),
        ["2", "3.5", "2.5", "3"]
    );
}

#[test]
fn a_child_is_under_its_parent_and_starts_when_that_first_dies() {
    let mut window = timeline();
    let [glow, rockets, sparks] = ["glow", "rockets", "sparks"]
        .map(|name| window.get_by_label(&format!("row of {name}")).rect());
    assert!(
        glow.top() < rockets.top()
            && rockets.top() < sparks.top()
            && sparks.left() > rockets.left()
    );
    assert!(
        (window.get_by_label("bar of sparks").rect().left() - on_ruler(&window, 1.5).x).abs() < 5.0
    );
    slide(&mut window, "bar of sparks", 1.0);
    assert!(!is_edited(&window));
}

#[test]
fn a_solo_hides_the_others_in_the_view_alone_and_a_mute_enters_the_file() {
    let mut window = timeline();
    let mutes = |window: &Window| {
        let shown = request(window).setup.adjusted(scene(window)).unwrap();
        Vec::from_iter(shown.emitters.iter().map(|own| own.mute))
    };
    click(&mut window, "Solo sparks");
    assert!(mutes(&window) == [false, true, true] && !is_edited(&window));
    click(&mut window, "Solo glow");
    assert_eq!(mutes(&window), [false, false, true]);
    ["Show all", "Mute glow"].into_iter().for_each(|label| click(&mut window, label));
    assert!(
        mutes(&window) == [false, true, false] && written(&window, "/emitter/1/mute") == "true"
    );
}

#[test]
fn a_fill_is_a_burst_whose_bar_stops_at_zero() {
    let water = "matter.kind = 'water'\nfill = true\nposition = { shape = 'sphere', radius = 0.2 }";
    let scene = format!(
        "domain = {{ half_size = [1, 1, 1], cell = 0.1 }}\n[[emitter]]\nlife = 2\nstart = 1\n{water}"
    );
    let mut window = open("a.toml", &scene, &[]);
    slide(&mut window, "bar of emitter 0", -3.0);
    assert_eq!(written(&window, "/emitter/0/start"), "0");
}
