//! The order of the keys, the search, and thumbnails.

use super::*;

fn folded(text: &str) -> Studio {
    let mut studio = Studio::new(text);
    studio.ui.state_mut().inspector.listing.unfolded.clear();
    studio.settle();
    studio
}

fn top_of(studio: &Studio, label: &str) -> Option<f32> {
    studio.ui.query_all_by_label(label).map(|node| node.rect().top()).reduce(f32::min)
}

#[test]
fn what_is_set_comes_first_and_a_row_stays_where_it_is_edited() {
    let mut studio = folded("[[emitter]]\nrate = 9\nlife = 1\ndrag = 2\nlit = true");
    let tops = ["life", "drag", "lit", "Place"].map(|label| top_of(&studio, label).unwrap());
    assert!(tops.is_sorted() && top_of(&studio, "spread").is_none(), "{tops:?}");

    studio.click("more of Motion");
    let before = top_of(&studio, "spread").unwrap();
    assert!(top_of(&studio, "velocity").unwrap() > tops[1]);
    studio.enter(Role::SpinButton, "spread", "20");
    assert_eq!(top_of(&studio, "spread"), Some(before));
    studio.click("more of Motion");
    assert!(top_of(&studio, "spread").unwrap() < before && top_of(&studio, "velocity").is_none());
}

#[test]
fn the_search_finds_keys_by_name_by_help_and_by_what_they_hold() {
    let mut studio = folded(FILE);
    for (words, key) in
        [("Color life", "colour over life"), ("lifetime", "life"), ("viscosity", "matter")]
    {
        studio.type_in(Role::TextInput, "Search the keys", words);
        assert!(top_of(&studio, key).is_some() && top_of(&studio, "velocity").is_none(), "{words}");
    }
    studio.type_in(Role::TextInput, "Search the keys", "drag");
    studio.enter(Role::SpinButton, "drag", "3");
    assert_eq!(studio.scene().emitters[0].drag, 3.0.into());
}

#[test]
fn sprites_and_meshes_have_thumbnails_that_follow_their_files() {
    let mut studio = folded(
        "[[emitter]]\nrate = 9\nlife = 1\nsprite = 'glow'\nposition = { shape = 'mesh', file = 'cube' }",
    );
    let shape = |studio: &Studio, key: &str| {
        studio.ui.get_by_label(&format!("picture of {key}")).rect().aspect_ratio()
    };
    assert_eq!([shape(&studio, "sprite"), shape(&studio, "position file")], [1.0; 2]);
    image::GrayImage::new(8, 2).save(studio.path("wide.png")).unwrap();
    studio.drop_file("wide.png");
    assert_eq!(shape(&studio, "sprite"), 4.0);
}
