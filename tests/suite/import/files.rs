//! Untidy files, textures and limits.

use super::*;

#[test]
fn files_as_people_save_them_give_the_same_scene() {
    let keys = "speed=12.5 angle=90 gravityy=-3 radialAccelVariance=";
    let clean = plist(keys);
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [
        format!("\u{feff}\r\n{}", clean.replace('\n', "\r\n")),
        clean.replace("string>", "real>").replace("12.5", " 12,50 "),
        clean.replace("speed", "SPEED").replace("Lifespan", "LifeSpan"),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16, binary(keys)]) {
        assert_eq!(import(file).source(), import(&clean).source());
    }
}

#[test]
fn a_files_faults_come_together_and_a_slip_in_a_key_is_named() {
    let error =
        refusal(plist("speed=fast emitterType=2 maxParticles=1,000 angle=1e30 gravityx=NaN"));
    let found: Vec<_> = error
        .faults()
        .map(|fault| (fault.line().unwrap(), fault.problem().split('`').nth(1).unwrap().to_owned()))
        .collect();
    let expected =
        (4..).zip(["speed", "emitterType", "maxParticles", "angle", "gravityx"].map(String::from));
    assert_eq!(found, expected.collect::<Vec<_>>());
    assert_eq!(refusal(pex("speed=1 angle=<")).line(), Some(3));
    assert!(warns(&import(pex("speedVarience=3")), "did you mean `speedVariance`?"));
    for other in ["", "{}", "<svg/>", "<plist><dict><key>frames</key><dict/></dict></plist>"] {
        assert!(refusal(other).problem().contains("not a Particle Designer effect"), "{other}");
    }
}

#[test]
fn embedded_textures_are_told_by_their_bytes() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        let (sprite, bytes) = texture([4, 2], format);
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
        zlib.write_all(&bytes).unwrap();
        for packed in [gzip(&bytes), zlib.finish().unwrap(), bytes] {
            let effect = import(plist(&format!("textureFileName=a.jpg {}", embedding(&packed))));
            assert_eq!((&effect.scene().emitters[0].sprite, effect.warnings()), (&sprite, &[][..]));
        }
    }
    let damaged = embedding(&gzip(&texture([4, 4], ImageFormat::Png).1)[..30]);
    let effect = import(plist(&damaged));
    assert!(warns(&effect, "damaged") && effect.sprite().is_none());
    assert_eq!(effect.scene().emitters[0].sprite, Sprite::puff());
}

#[test]
fn a_pex_keeps_the_shape_of_its_texture() {
    let effect = import(pex(&embedding(&texture([2, 4], ImageFormat::Png).1)));
    let sprite = image::load_from_memory(effect.sprite().unwrap().1).unwrap().into_rgba8();
    assert_eq!([0, 1, 2, 3].map(|x| sprite[(x, 3)][3]), [0, 200, 200, 0]);
    assert_eq!(effect.scene().emitters[0].size, 20.0.into());
}

#[test]
fn a_named_texture_comes_first_and_is_sought_only_beside_the_effect() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("effects");
    let [(named, named_png), (embedded, embedded_png)] =
        [2, 3].map(|side| texture([side; 2], ImageFormat::Png));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(folder.path().join("far.png"), &named_png).unwrap();
    std::fs::write(inner.join("Near.PNG"), &named_png).unwrap();
    for (name, expected) in [
        ("near.png", &named),
        ("C:\\art\\Near.PNG", &named),
        ("../far.png", &embedded),
        ("..", &embedded),
    ] {
        let path = inner.join("a.plist");
        std::fs::write(
            &path,
            plist(&format!("textureFileName={name} {}", embedding(&embedded_png))),
        )
        .unwrap();
        let effect = Effect::load(path, &Options::default()).unwrap();
        assert_eq!(&effect.scene().emitters[0].sprite, expected, "{name}");
        assert_eq!(effect.sprite().unwrap().0, "sprite.png");
    }
}

#[test]
fn names_stay_in_their_strings_and_comments() {
    let name = "a\"'''\n[[emitter]]\u{7f}.png";
    let keys =
        format!("x&#10;seed&#61;7&#13;=1 {}", embedding(&texture([2, 2], ImageFormat::Png).1));
    let effect =
        Effect::from_memory(plist(&keys).as_bytes(), &[], &Options::default().sprite_name(name))
            .unwrap();
    assert_eq!(
        (effect.scene().emitters.len(), effect.scene().seed, effect.sprite().unwrap().0),
        (1, 0, name)
    );
    let missing = import(plist("textureFileName=a&#10;seed&#61;7&#10;#"));
    assert!(missing.scene().seed == 0 && warns(&missing, "neither beside"));
}

/// A binary plist of `levels` arrays, each of which holds the next one `width` times.
fn shared_arrays(levels: u8, width: u8) -> Vec<u8> {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for level in 0..=levels {
        offsets.extend((bytes.len() as u16).to_be_bytes());
        let width = if level == levels { 0 } else { width };
        bytes.push(0xa0 | width);
        bytes.extend(vec![level + 1; width.into()]);
    }
    let trailer = [0x0201, u64::from(levels) + 1, 0, bytes.len() as u64].map(u64::to_be_bytes);
    [bytes, offsets, trailer.concat()].concat()
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let attributes: String = (0..20_000).map(|index| format!(" a{index}=''")).collect();
    let cases = [
        (vec![b' '; 17 << 20], "larger than 16 MiB"),
        (shared_arrays(14, 14), "more than 10000 values"),
        (shared_arrays(200, 1), "nests more than 16"),
        (("<a>".repeat(9000) + &"</a>".repeat(9000)).into_bytes(), "nests more than 16"),
        (format!("<a>{}</a>", "<b/>".repeat(100_000)).into_bytes(), "more than 10000 values"),
        (format!("<a{attributes}/>").into_bytes(), "more than 10000 values"),
        (b"<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "entities"),
    ];
    for (file, words) in cases {
        let error = refusal(file);
        assert!(error.problem().contains(words), "{error}");
    }
    let inflating = plist(&embedding(&gzip(&vec![0; 65 << 20])));
    assert!(refusal(inflating).problem().contains("more than 64 MiB"));
}

#[test]
fn a_texture_past_the_limits_of_an_image_is_refused() {
    let mut png = Vec::new();
    RgbaImage::new(16_385, 1).write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    for keys in [embedding(&png), "textureFileName=wide.png".into()] {
        let outcome = Effect::from_memory(
            plist(&keys).as_bytes(),
            &[("wide.png", &png)],
            &Options::default(),
        );
        let error = crate::points_files::input_error(outcome);
        assert!(error.line() == Some(4) && error.problem().contains("16385x1"), "{error}");
    }
}

#[test]
fn what_no_scene_takes_is_refused_at_the_effects_key() {
    for (keys, key) in [
        ("particleLifespan=999999 speed=9999", "`particleLifespan`"),
        ("particleLifespanVariance=999999", "`particleLifespanVariance`"),
        ("maxParticles=1e7 particleLifespan=0.00001 duration=0.001", "`maxParticles`"),
    ] {
        let error = refusal(plist(keys));
        assert!(error.line() == Some(4) && error.problem().starts_with(key), "{error}");
    }
}
