//! The manual: the tutorial's scenes, commands and code work, and every link leads somewhere.

use std::path::{Path, PathBuf};

use motes::Scene;

use crate::commands::Shell;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const FIRE: &str = include_str!("../../examples/campfire/fire.toml");

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = TUTORIAL.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_tutorials_steps_are_valid_scenes_that_add_up_to_its_example() {
    let steps = blocks("toml");
    for done in 1..=steps.len() {
        assert!(Scene::parse(&steps[..done].join("\n")).unwrap().peak().alive > 1000);
    }
    assert_eq!(steps.join("\n"), FIRE);

    let trimmed = |code: &str| Vec::from_iter(code.lines().map(str::trim)).join("\n");
    let example = trimmed(include_str!("../../examples/campfire.rs"));
    assert_eq!(blocks("rust").iter().filter(|code| example.contains(&trimmed(code))).count(), 2);
}

#[test]
fn the_tutorials_commands_run() {
    let (shell, mut said) = (Shell::new(), String::new());
    for line in blocks("sh").into_iter().flat_map(str::lines) {
        match line.strip_prefix("motes ").unwrap() {
            "view fire.toml" => shell.write("fire.toml", FIRE),
            line => {
                let outcome = shell.run(&line.replace('\'', ""));
                assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
                said = outcome.stderr;
            }
        }
    }
    assert!(said.contains("cut off") && said.contains("top"), "{said}");
    assert_eq!(image::image_dimensions(shell.path("fire-sheet-motion.png")).unwrap(), (1024, 512));
}

/// The anchors that a page's headings get.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |line: &str| {
        let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(
            title
                .replace(|sign: char| !sign.is_alphanumeric() && !" -_".contains(sign), "")
                .replace(' ', "-"),
        )
    };
    std::fs::read_to_string(page).unwrap().lines().filter_map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|file| file.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|own| own == "md"));
    let mut broken: Vec<(PathBuf, String)> = Vec::new();
    for page in pages.chain([root.join("README.md")]) {
        for link in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = link.split(')').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_whole = target.exists()
                && (anchor.is_empty() || anchors(&target).iter().any(|own| own == anchor));
            broken.extend(
                (!is_whole && !link.starts_with("https://")).then(|| (page.clone(), link.into())),
            );
        }
    }
    assert_eq!(broken, []);
}
