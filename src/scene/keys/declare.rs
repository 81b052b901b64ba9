//! The macros that declare keys, choices and kinds; `docs/extending.md` shows their use.

use super::amount::Driven;
use super::entry::{Entry, Kind};
use super::pairs::{Pairs, SavedFiles};
use super::rules::Rules;
use super::table::{Table, Written};
use super::value::Value;

/// A struct whose fields are keys. Each method passes over those that its table does not take.
pub trait Keys: Send + Sync {
    fn defaults() -> Self
    where
        Self: Sized;

    /// What cannot be read keeps its value.
    fn read_keys(&mut self, table: &Table<'_>);

    fn write_keys(&self, pairs: &mut Pairs<'_>);

    fn check_keys(&self, rules: &mut Rules);

    /// Overwrites the key at `path`, if it has one that suits `value`.
    fn drive_key(&mut self, path: &[&str], value: Driven) -> Option<()>;

    fn from_keys(table: &Table<'_>) -> Self
    where
        Self: Sized,
    {
        let mut own = Self::defaults();
        own.read_keys(table);
        own
    }
}

/// A table that is the value of a key. Its methods are for keys that depend on each other.
pub trait Subtable: Keys + PartialEq {
    const ENTRIES: &[Entry];

    fn after_reading(&mut self, _table: &Table<'_>) {}

    fn after_writing(&self, _pairs: &mut Pairs<'_>) {}

    fn after_checking(&self, _rules: &mut Rules) {}
}

impl<T: Subtable> Value for T {
    const KIND: Kind = Kind::Table(T::ENTRIES);

    fn read(written: Written<'_>) -> Option<Self> {
        let table = written.table(T::ENTRIES)?;
        let mut own = T::from_keys(&table);
        own.after_reading(&table);
        Some(own)
    }

    fn write(&self, files: &SavedFiles) -> String {
        let mut pairs = Pairs::new(T::ENTRIES, files);
        self.write_keys(&mut pairs);
        self.after_writing(&mut pairs);
        pairs.inline()
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        rules.inside(entry.name, T::ENTRIES, |rules| {
            self.check_keys(rules);
            self.after_checking(rules);
        });
    }

    fn drive(&mut self, path: &[&str], value: Driven, _: Kind) -> Option<()> {
        self.drive_key(path, value)
    }
}

pub fn text_of<T: Value>(value: T) -> String {
    value.write(&SavedFiles::default())
}

/// Declares a struct, and for each `in NAME` a list of entries by that name. A row is
///
/// ```text
/// /// Its help, for rustdoc, the schema, the inspector and the reference.
/// field: Type = default, method(..), method(..);
/// ```
///
/// where the methods are those of [`Entry`]. `field as "key"` gives the key another name, and
/// `+ ENTRY` adds a key that is no field. `besides` has the fields that are no key. The fields of a
/// `public` struct get setters, unless they are marked `@no_setter`.
macro_rules! keys {
    (
        $(#[$attribute:meta])*
        $scope:ident struct $name:ident
        $(in $table:ident {
            $(+ $first:ident)*
            $(
                $(#[doc = $help:literal])+
                $(@$mark:ident)? $field:ident $(as $key:literal)?: $($type:ident)<+ $(>>)? $(>)?
                    = $default:expr $(, $method:ident $arguments:tt)*;
                $(+ $next:ident)*
            )*
        })+
        $(besides {$(
            $(#[doc = $about:literal])+
            $(@$other_mark:ident)? $visibility:vis $other:ident: $($other_type:ident)<+ $(>>)? $(>)?
                = $other_default:expr;
        )+})?
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($($(#[doc = $help])+ pub $field: $crate::scene::keys::type_of!($($type)+),)*)+
            $($($(#[doc = $about])+ $visibility $other: $crate::scene::keys::type_of!($($other_type)+),)+)?
        }

        const _: () = {
            #[allow(unused_imports, reason = "a kind may have no keys")]
            use $crate::scene::keys::{Driven, Entry, Keys, Pairs, Rules, Table, Value, setter, text_of, type_of};

            impl $name {
                $(pub(crate) const $table: &[Entry] = &[$($first,)* $(
                    Entry::of_field(
                        keys!(@key $field $($key)?),
                        <type_of!($($type)+) as Value>::KIND,
                        || text_of::<type_of!($($type)+)>($default),
                    )
                    .tip(concat!($($help),+))$(.$method $arguments)*,
                    $($next,)*
                )*];)+

                $($(setter!($scope $($mark)?, $field: $($type)+);)*)+
                $($(setter!($scope $($other_mark)?, $other: $($other_type)+);)+)?
            }

            #[allow(unused_variables, reason = "a kind may have no keys")]
            impl Keys for $name {
                fn defaults() -> Self {
                    Self { $($($field: $default,)*)+ $($($other: $other_default,)+)? }
                }

                fn read_keys(&mut self, table: &Table<'_>) {
                    $($(table.read_field(keys!(@key $field $($key)?), &mut self.$field);)*)+
                }

                fn write_keys(&self, pairs: &mut Pairs<'_>) {
                    $($(pairs.write_field(keys!(@key $field $($key)?), &self.$field, &$default);)*)+
                }

                fn check_keys(&self, rules: &mut Rules) {
                    $($(rules.check_field(keys!(@key $field $($key)?), &self.$field);)*)+
                }

                fn drive_key(&mut self, path: &[&str], value: Driven) -> Option<()> {
                    let (&name, rest) = path.split_first()?;
                    let kind = [$(Self::$table),+].into_iter().flatten().find(|own| own.name == name)?.kind;
                    $($(if name == keys!(@key $field $($key)?) {
                        return self.$field.drive(rest, value, kind);
                    })*)+
                    None
                }
            }
        };
    };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}

/// `Option Varied f32` is `Option<Varied<f32>>`. Types travel as such words, so that `setter` can
/// look inside them.
macro_rules! type_of {
    ($type:ident) => { $type };
    ($outer:ident $($inner:ident)+) => { $outer<$crate::scene::keys::type_of!($($inner)+)> };
}

/// The method that sets a field, whose argument is whatever is handiest for its type.
macro_rules! setter {
    (private, $($rest:tt)+) => {};
    (public no_setter, $($rest:tt)+) => {};
    (public, $field:ident: Option $($type:ident)+) => { setter!(@take $field, Some: $($type)+); };
    (public, $field:ident: $($type:ident)+) => { setter!(@take $field, : $($type)+); };

    (@take $field:ident, $($wrap:ident)?: Vec Key Varied $type:ident) => {
        setter!(@write $field(keys: impl IntoIterator<Item = Key<impl Into<Varied<$type>>>>)
            $($wrap)?(keys.into_iter().map(|key| key.map(Into::into)).collect()));
    };
    (@take $field:ident, $($wrap:ident)?: Vec String) => {
        setter!(@write $field(names: impl IntoIterator<Item = impl Into<String>>)
            $($wrap)?(names.into_iter().map(Into::into).collect()));
    };
    (@take $field:ident, $($wrap:ident)?: Vec $($type:ident)+) => {
        setter!(@write $field(list: impl IntoIterator<Item = type_of!($($type)+)>)
            $($wrap)?(list.into_iter().collect()));
    };
    (@take $field:ident, $($wrap:ident)?: Varied $type:ident) => {
        setter!(@write $field($field: impl Into<Varied<$type>>) $($wrap)?($field.into()));
    };
    (@take $field:ident, $($wrap:ident)?: String) => {
        setter!(@write $field($field: impl Into<String>) $($wrap)?($field.into()));
    };
    (@take $field:ident, $($wrap:ident)?: $type:ident) => {
        setter!(@write $field($field: $type) $($wrap)?($field));
    };

    (@write $field:ident($argument:ident: $type:ty) $stored:expr) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        #[allow(unused_parens, reason = "they hold the value whether or not it is wrapped")]
        pub fn $field(mut self, $argument: $type) -> Self {
            self.$field = $stored;
            self
        }
    };
}

/// Declares the names by which a scene file spells an enum.
macro_rules! choices {
    ($type:ty: $($name:literal => $variant:ident),+) => {
        const _: () = {
            use $crate::scene::keys::{Kind, SavedFiles, Value, Written};

            impl $type {
                pub(crate) const CHOICES: &[(&str, Self)] = &[$(($name, Self::$variant)),+];
            }

            impl Value for $type {
                const KIND: Kind = Kind::Choice(&[$($name),+]);

                fn read(written: Written<'_>) -> Option<Self> {
                    written.choice(&[$($name),+]).map(|index| Self::CHOICES[index].1)
                }

                fn write(&self, _: &SavedFiles) -> String {
                    match self { $(Self::$variant => concat!('"', $name, '"').into()),+ }
                }
            }
        };
    };
}

/// Declares an enum of kinds, each of which has a struct of the same name with its [`Keys`] and its
/// `dyn` behaviour. A row is
///
/// ```text
/// /// Its help.
/// "name" => module::Variant by constructor { argument: Type, argument: Type; starts_as_its_default: Type },
/// ```
///
/// `besides` has the variants that hold one value.
macro_rules! kinds {
    (
        $(#[$attribute:meta])*
        pub enum $enum:ident: dyn $behaviour:ident {$(
            $(#[doc = $help:literal])+
            $name:literal => $module:ident::$variant:ident by $constructor:ident
                $({ $($field:ident: $type:ty),+ $(; $($extra:ident: $extra_type:ty),+)? })?,
        )+}
        $(besides {$(
            $(#[doc = $about:literal])+
            $other_name:literal => $other_module:ident::$other:ident($held:ident: $held_type:ty),
        )+})?
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the fields are named as the scene file's keys")]
        pub enum $enum {
            $(
                $(#[doc = $help])+
                #[non_exhaustive]
                $variant $({ $($field: $type,)+ $($($extra: $extra_type,)+)? })?,
            )+
            $($($(#[doc = $about])+ $other($held_type),)+)?
        }

        const _: () = {
            use $crate::scene::keys::{Driven, Entry, Keys, Kind, Table, Variant};

            const fn variant(name: &'static str, tip: &'static str, own: &'static [Entry]) -> Variant {
                Variant { name, tip: tip.trim_ascii(), own }
            }

            impl $enum {
                pub(crate) const CHOICE: Kind = Kind::Choice(&[$($name,)+ $($($other_name,)+)?]);
                pub(crate) const VARIANTS: &[Variant] = &[
                    $(variant($name, concat!($($help),+), $module::$variant::KEYS),)+
                    $($(variant($other_name, concat!($($about),+), $other_module::$other::KEYS),)+)?
                ];

                $(
                    #[doc = concat!("Makes a [`", stringify!($variant), "`](Self::", stringify!($variant), ").")]
                    pub fn $constructor($($($field: $type),+)?) -> Self {
                        Self::$variant { $($($field,)+ $($($extra: Default::default(),)+)?)? }
                    }
                )+

                pub(crate) fn variant(&self) -> &'static Variant {
                    let name = match self {
                        $(Self::$variant { .. } => $name,)+
                        $($(Self::$other(_) => $other_name,)+)?
                    };
                    Self::VARIANTS.iter().find(|own| own.name == name).expect("each has its row")
                }

                /// Its keys, and what it does.
                pub(crate) fn behaviour(&self) -> Box<dyn $behaviour> {
                    match self.clone() {
                        $(Self::$variant { $($($field,)+ $($($extra,)+)?)? } => {
                            Box::new($module::$variant { $($($field,)+ $($($extra,)+)?)? })
                        })+
                        $($(Self::$other($held) => Box::new($other_module::$other { $held }),)+)?
                    }
                }

                /// Like [`Keys::drive_key`].
                pub(crate) fn drive_key(&mut self, path: &[&str], value: Driven) -> Option<()> {
                    match self.clone() {
                        $(Self::$variant { $($($field,)+ $($($extra,)+)?)? } => {
                            let mut own = $module::$variant { $($($field,)+ $($($extra,)+)?)? };
                            own.drive_key(path, value)?;
                            let $module::$variant { $($($field,)+ $($($extra,)+)?)? } = own;
                            *self = Self::$variant { $($($field,)+ $($($extra,)+)?)? };
                        })+
                        $($(Self::$other(_) => return None,)+)?
                    }
                    Some(())
                }

                /// The kind that `table` has chosen, if that could be read.
                pub(crate) fn read(table: &Table<'_>) -> Option<Self> {
                    match table.variant?.name {
                        $($name => {
                            let $module::$variant { $($($field,)+ $($($extra,)+)?)? } = Keys::from_keys(table);
                            Some(Self::$variant { $($($field,)+ $($($extra,)+)?)? })
                        })+
                        $($($other_name => Some(Self::$other($other_module::$other::from_keys(table).$held)),)+)?
                        _ => None,
                    }
                }
            }
        };
    };
}

pub(crate) use {choices, keys, kinds, setter, type_of};
