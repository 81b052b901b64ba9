//! Binary plists. Their objects can be shared, so a small file can stand for a vast tree: this walks
//! it on a budget, and keeps only the top.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::entries::{
    DEEPEST, Entries, Entry, Format, LARGEST_FILE, MOST_VALUES, Value, not_an_effect,
};
use crate::error::InputError;

pub fn read(bytes: &[u8]) -> Result<Entries, InputError> {
    match plist::from_bytes(bytes) {
        Ok(Top(Node::Dictionary(list))) => Ok(Entries::new(Format::Plist, String::new(), list)),
        Ok(_) => Err(not_an_effect("it holds no dictionary")),
        Err(error) => Err(InputError::new(
            format!("cannot read the binary plist: {error}"),
            "export the effect again",
        )),
    }
}

enum Node {
    Dictionary(Vec<Entry>),
    Other(Value),
}

struct Top(Node);

impl<'de> Deserialize<'de> for Top {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (values, bytes) = (&Cell::new(MOST_VALUES), &Cell::new(LARGEST_FILE as usize));
        Walk { depth: 0, values, bytes }.deserialize(deserializer).map(Self)
    }
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    depth: usize,
    /// What is left of the budget.
    values: &'a Cell<usize>,
    bytes: &'a Cell<usize>,
}

impl Walk<'_> {
    /// The walk of a collection's values, of which a binary plist always tells the `count`.
    fn enter<E: de::Error>(self, count: Option<usize>) -> Result<Self, E> {
        if self.depth == DEEPEST {
            return Err(E::custom(format!("it nests more than {DEEPEST} deep")));
        }
        let left = count.and_then(|count| self.values.get().checked_sub(count));
        self.values
            .set(left.ok_or_else(|| E::custom(format!("it has more than {MOST_VALUES} values")))?);
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn keep<E: de::Error>(self, length: usize, value: Value) -> Result<Node, E> {
        let too_large = || E::custom(format!("it unpacks to more than {} MiB", LARGEST_FILE >> 20));
        self.bytes.set(self.bytes.get().checked_sub(length).ok_or_else(too_large)?);
        Ok(Node::Other(value))
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Node, E> {
        self.visit_str(&truth.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Node, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Node, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Node, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.keep(text.len(), Value::Text(text.trim().into()))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Node, E> {
        self.keep(bytes.len(), Value::Bytes(bytes.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Node, A::Error> {
        let inner = self.enter(array.size_hint())?;
        while array.next_element_seed(inner)?.is_some() {}
        Ok(Node::Other(Value::Collection))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (inner, mut list) = (self.enter(map.size_hint())?, Vec::new());
        while let Some(pair) = map.next_entry_seed(inner, inner)? {
            let (key, value) = match pair {
                (Node::Other(Value::Text(key)), Node::Other(value)) => (key, value),
                (Node::Other(Value::Text(key)), Node::Dictionary(_)) => (key, Value::Collection),
                _ => return Err(de::Error::custom("a key is not text")),
            };
            list.push(Entry { key, value, offset: None });
        }
        Ok(Node::Dictionary(list))
    }
}
