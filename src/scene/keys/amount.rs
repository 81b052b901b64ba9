//! The values that a parameter can have, and can give to a key.

use std::str::FromStr;

use glam::{DVec4, Vec3, Vec4};
use toml_edit::Value as Toml;

use crate::error::{Error, InputError};
use crate::spelling;

/// A number, a vector or a colour. Each converts into it, and so does the TOML for one.
///
/// ```
/// use motes::scene::Amount;
///
/// assert_eq!("[0, 1, 0]".parse::<Amount>()?, motes::glam::Vec3::Y.into());
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Amount {
    /// One number.
    Number(f64),
    /// Three numbers, which a key that is a colour takes as an opaque one.
    Vector(Vec3),
    /// sRGB with straight alpha.
    Color(Vec4),
}

macro_rules! amounts {
    ($($type:ty: $make:expr;)+) => {$(
        impl From<$type> for Amount {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )+};
}

amounts! {
    f64: Self::Number;
    i32: |own: i32| Self::Number(own.into());
    // As it would be written, so that 0.1 is a tenth.
    f32: |own: f32| Self::Number(own.to_string().parse().unwrap_or(f64::NAN));
    Vec3: Self::Vector;
    Vec4: Self::Color;
}

impl Amount {
    pub(crate) fn from_toml(value: &Toml) -> Option<Self> {
        let number = |own: &Toml| own.as_float().or(own.as_integer().map(|whole| whole as f64));
        let channels = match value {
            Toml::String(text) => {
                let mut channels = hex_channels(text.value())?;
                channels.resize(4, 1.0);
                channels
            }
            Toml::Array(all) => {
                all.iter().map(|own| Some(number(own)? as f32)).collect::<Option<_>>()?
            }
            _ => return number(value).map(Self::Number),
        };
        match channels[..] {
            [x, y, z] => Some(Vec3::new(x, y, z).into()),
            [r, g, b, a] => Some(Vec4::new(r, g, b, a).into()),
            _ => None,
        }
    }

    /// Its four channels. A number or a vector leaves an alpha as it is.
    pub(crate) fn channels(self) -> DVec4 {
        match self {
            Self::Number(number) => DVec4::new(number, number, number, 1.0),
            Self::Vector(vector) => vector.extend(1.0).into(),
            Self::Color(color) => color.into(),
        }
    }

    /// `channels`, as the wider of the two kinds.
    pub(crate) fn like(self, other: Self, channels: DVec4) -> Self {
        match (self, other) {
            (Self::Color(_), _) | (_, Self::Color(_)) => channels.as_vec4().into(),
            (Self::Vector(_), _) | (_, Self::Vector(_)) => channels.truncate().as_vec3().into(),
            // Fifteen digits drop the noise of a product, so that round numbers stay round.
            _ => Self::Number(format!("{:.14e}", channels.x).parse().unwrap_or(f64::NAN)),
        }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        if other == Self::Number(1.0) {
            self
        } else {
            self.like(other, self.channels() * other.channels())
        }
    }

    /// As in "a number".
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::Color(_) => "a colour",
        }
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        // A shell has taken the quotes of a colour.
        let value = if text.starts_with('#') { Some(text.into()) } else { text.parse().ok() };
        value.as_ref().and_then(Self::from_toml).ok_or_else(|| {
            let problem = format!("`{text}` is no number, vector or colour");
            InputError::new(problem, "write it like 1.5, [0, 1, 0] or \"#ff8800\"").into()
        })
    }
}

/// What a parameter gives to a key: the ends of a range, which are equal for a constant.
#[derive(Debug, Clone, Copy)]
pub struct Driven {
    pub ends: [Amount; 2],
    pub is_per_burst: bool,
    pub clamp: bool,
}

impl Driven {
    pub fn constant(self) -> Option<Amount> {
        (self.ends[0] == self.ends[1]).then_some(self.ends[0])
    }

    pub fn of(amount: Amount) -> Self {
        Self { ends: [amount; 2], is_per_burst: false, clamp: false }
    }
}

pub(super) fn hex_channels(text: &str) -> Option<Vec<f32>> {
    let digits: Vec<u32> =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some(bytes.into_iter().map(|byte| byte as f32 / 255.0).collect())
}

/// All of `parameters` with their kinds, as the cure for a wrong one.
pub fn list_parameters(parameters: &[(String, Amount)]) -> String {
    let all = parameters.iter().map(|(name, value)| format!("`{name}` ({})", value.kind()));
    match parameters {
        [] => "declare it under [parameters], as in `power = 1`".into(),
        _ => format!("the parameters are {}", all.collect::<Vec<_>>().join(", ")),
    }
}

/// The place of the one called `name`.
pub fn find_parameter(parameters: &[(String, Amount)], name: &str) -> Result<usize, InputError> {
    parameters.iter().position(|(own, _)| own == name).ok_or_else(|| {
        let names: Vec<&str> = parameters.iter().map(|(own, _)| own.as_str()).collect();
        let hint = spelling::nearest(name, &names).map(|near| format!("did you mean `{near}`? "));
        let cure = hint.unwrap_or_default() + &list_parameters(parameters);
        InputError::new(format!("no parameter is called \"{name}\""), cure)
    })
}
