//! How the members of a group are shaded: the bits that `shaders/draw/shading.wesl` describes, and their
//! users' functions.

use std::fmt::Write;

use super::group::{Group, Member, Subject};
use crate::gpu::flags::DrawFlags;
use crate::gpu::prune::USERS_PREFIX;
use crate::gpu::shader::Code;
use crate::scene::{Emitter, Facing, Parameter, RibbonTexture, ShadeCode};

pub const LIT: u32 = 1;

/// Each once.
fn functions<'a>(group: &Group<'a>) -> Vec<&'a ShadeCode> {
    let mut all = Vec::new();
    for code in group.members.iter().filter_map(|member| member.emitter().shade.as_ref()) {
        all.extend(Some(code).filter(|own| !all.contains(own)));
    }
    all
}

pub fn finish(group: &Group<'_>, member: Member<'_>) -> u32 {
    let emitter = member.emitter();
    let ribbon = emitter.ribbon.as_ref().filter(|_| member.subject == Subject::Ribbon);
    let (texture, facing) = (ribbon.map(|own| own.texture), ribbon.map(|_| emitter.facing));
    let lies = matches!(emitter.facing, Facing::Fixed | Facing::Surface)
        && member.subject != Subject::Trails;
    let map = member.appearance().numbers.1;
    let flags = [
        emitter.lit,
        map.is_some(),
        lies,
        emitter.self_shadow > 0.0,
        member.is_strip(),
        lies,
        facing == Some(Facing::Axis),
        texture == Some(RibbonTexture::Stretch),
        texture == Some(RibbonTexture::Tile),
    ];
    let flags: u32 = (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum();
    let function = functions(group).iter().position(|&own| Some(own) == emitter.shade.as_ref());
    let [roundness, translucency] = [emitter.normal_roundness(), emitter.translucency]
        .map(|share| (255.0 * share).round() as u32);
    flags
        | (map.unwrap_or(0) as u32) << 9
        | function.map_or(0, |own| own as u32 + 1) << 12
        | roundness << 16
        | translucency << 24
}

pub fn flags(group: &Group<'_>) -> DrawFlags {
    let any = |has: fn(&Emitter) -> bool| group.members.iter().any(|member| has(member.emitter()));
    DrawFlags {
        has_lit: any(|own| own.lit),
        has_eroded: any(Emitter::erodes),
        has_shaded: any(|own| own.shade.is_some()),
        has_maps: any(|own| own.normal_map.is_some()),
        shade_inputs: group.has_shade_inputs(),
        has_strips: group.has_strips(),
        has_shadows: group.has_shadows(),
        ..DrawFlags::default()
    }
}

pub fn code(group: &Group<'_>) -> Code {
    code_of(&functions(group), &group.first().scene().parameters)
}

pub fn code_of(functions: &[&ShadeCode], parameters: &[Parameter]) -> Code {
    let (mut text, mut calls) = (String::new(), String::new());
    for (number, function) in (1..).zip(functions) {
        let (prefix, mut numbers) = (format!("{USERS_PREFIX}{number}_"), 0..);
        text += &function.prefixed(&prefix, parameters);
        let input = |_, _| {
            numbers
                .next()
                .map(|own| format!("inputs[{}][{}]", own / 4, own % 4))
                .unwrap_or_default()
        };
        let values = function.inputs(parameters).values(input);
        let setting = if values.is_empty() {
            values
        } else {
            format!("{prefix}parameters = {prefix}MotesParameters({values});")
        };
        let _ = writeln!(
            calls,
            "if number == {number}u {{ {setting}
                return {prefix}shade({prefix}Fragment(f.color, f.uv, f.position, f.normal, f.to_eye, f.age, f.life, f.time, f.random));
            }}"
        );
    }
    let _ = writeln!(
        text,
        "fn shade_by_user(number: u32, f: Fragment, inputs: array<vec4<f32>, 2>) -> vec4<f32> {{ {calls} return f.color; }}"
    );
    Code { text, is_users: !functions.is_empty() }
}
