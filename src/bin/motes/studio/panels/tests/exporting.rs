//! The export dialog. The suite's tests in a real window have its background process.

use clap::Parser;

use super::*;

fn type_in(window: &mut Window, label: &str, text: &str) {
    window.get_all_by_label(label).last().unwrap().focus();
    window.run();
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(egui::Event::Text(text.into()));
    press(window, Key::Enter);
}

/// Runs the dialog's command in this process.
fn run(window: &Window) {
    let State { panels, folder, .. } = window.state();
    let (command, options) = panels.export.words(&panels.export_subject(request(window).look));
    let start = ["motes".into(), command.into(), folder.path().join("a.toml").into_os_string()];
    crate::run(crate::cli::Cli::parse_from(start.into_iter().chain(options)).command.unwrap())
        .unwrap();
}

#[test]
fn the_dialog_lets_the_shortcut_for_quitting_through() {
    let mut window = open("a.toml", STREAM, &[]);
    click(&mut window, "Export…");
    window.key_press_modifiers(Modifiers::COMMAND, Key::Q);
    window.run();
    assert!(window.state().panels.editor.may_close);
}

#[test]
fn each_product_gets_its_files() {
    let mut window = open("a.toml", &format!("loop = 0.1\n{STREAM}"), &[]);
    let middle = window.get_by_label("Stage").rect().center();
    drag(&mut window, middle, middle + vec2(50.0, 0.0));
    click(&mut window, "Export…");
    ["Width", "Height"].into_iter().for_each(|label| type_in(&mut window, label, "32"));
    for clicks in [
        &["Picture"][..],
        &["Sequence", "EXR"],
        &["Video", "GIF"],
        &["Points"],
        &["Point sequence", "CSV"],
    ] {
        clicks.iter().for_each(|label| click(&mut window, label));
        run(&window);
    }
    ["Flipbook", "Premultiplied", "Motion vectors"]
        .into_iter()
        .for_each(|label| click(&mut window, label));
    for (label, text) in [("Width", "16"), ("Height", "8"), ("Columns", "2"), ("Rows", "3")] {
        type_in(&mut window, label, text);
    }
    run(&window);

    let folder = window.state().folder.path().join("export");
    let mut names = Vec::from_iter(
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()),
    );
    names.sort();
    let frames = "a-0000.csv a-0000.exr a-0001.csv a-0001.exr a-0002.csv a-0002.exr";
    assert_eq!(
        names.join(" "),
        format!("{frames} a-sheet-motion.png a-sheet.json a-sheet.png a.gif a.ply a.png")
    );
    assert_eq!(image::image_dimensions(folder.join("a-sheet.png")).unwrap(), (32, 24));
}

#[test]
fn it_asks_before_it_replaces_a_file_and_spares_those_that_the_scene_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    for name in ["dot.png", "old-0003.png"] {
        image::GrayImage::new(2, 2).save(path(name)).unwrap();
    }
    let mut window = open("a.toml", &format!("{STREAM}sprite = '{}'", path("dot.png")), &[]);
    window.key_press_modifiers(Modifiers::COMMAND, Key::E);
    window.run();
    type_in(&mut window, "File", &path("dot.png"));
    click(&mut window, "Start");
    window.get_by_label_contains("so it cannot be an output");
    click(&mut window, "Sequence");
    type_in(&mut window, "File", &path("old"));
    click(&mut window, "Start");
    window.get_by_label("old-0003.png exists already.");
    window.get_by_label("Replace");
    assert!(window.state().panels.export.progress().is_none());
}
