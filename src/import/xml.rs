//! The two formats that are XML: a plist's dictionary, and a pex's elements.

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::entries::{DEEPEST, Entries, Entry, Format, MOST_VALUES, Value, not_an_effect, quoted};
use crate::error::{Faults, InputError};

pub fn read(text: String) -> Result<Entries, InputError> {
    // XML allows nothing before its declaration, and the players do.
    let start = text.len() - text.trim_start().len();
    let (format, list) = Xml { text: &text, start }.read()?;
    Ok(Entries::new(format, text, list))
}

#[derive(Clone, Copy)]
struct Xml<'a> {
    text: &'a str,
    /// The offset in `text` that the parser counts from.
    start: usize,
}

impl<'a> Xml<'a> {
    fn read(self) -> Result<(Format, Vec<Entry>), InputError> {
        let document = self.parse()?;
        if let Some(node) =
            document.descendants().find(|node| node.ancestors().nth(DEEPEST + 2).is_some())
        {
            return Err(self.at(not_an_effect(&format!("it nests more than {DEEPEST} deep")), node));
        }
        let root = document.root_element();
        if is(root, "particleEmitterConfig") {
            return Ok((
                Format::Pex,
                elements(root).flat_map(|node| self.pex_entries(node)).collect(),
            ));
        }
        let content = if is(root, "plist") { root.first_element_child() } else { Some(root) };
        match content.filter(|&node| is(node, "dict")) {
            Some(dictionary) => Ok((Format::Plist, self.plist_entries(dictionary)?)),
            None => {
                let reason =
                    "it starts with neither a <dict> in a <plist> nor a <particleEmitterConfig>";
                Err(self.at(not_an_effect(reason), root))
            }
        }
    }

    fn parse(self) -> Result<Document<'a>, InputError> {
        let xml = self.text[self.start..].trim_end_matches(['\0', ' ', '\r', '\n']);
        if !xml.starts_with('<') {
            return Err(not_an_effect("it is neither XML nor a binary plist"));
        }
        // Entities can multiply a file's size, and the parser compares every pair of attributes.
        if let Some(offset) = self.text.find("<!ENTITY") {
            return Err(not_an_effect("it defines XML entities").at(self.text, offset));
        }
        let too_many = || not_an_effect(&format!("it has more than {MOST_VALUES} values"));
        if xml.matches('=').nth(MOST_VALUES).is_some() {
            return Err(too_many());
        }
        // A plist's key and value are each an element, its text and the space after it.
        let nodes_limit = 6 * MOST_VALUES as u32;
        let options = ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
        Document::parse_with_options(xml, options).map_err(|error| {
            let offset = match error {
                Error::NodesLimitReached => return too_many(),
                Error::UnclosedRootNode | Error::UnexpectedEndOfStream => xml.len(),
                _ => offset_of(xml, error.pos()),
            };
            let problem = format!("the XML is damaged: {error}");
            InputError::new(problem, "mend it there, or export the effect again")
                .at(self.text, self.start + offset)
        })
    }

    fn at(self, error: InputError, node: Node<'_, '_>) -> InputError {
        error.at(self.text, self.start + node.range().start)
    }

    fn plist_entries(self, dictionary: Node<'_, '_>) -> Result<Vec<Entry>, InputError> {
        let (mut list, mut faults) = (Vec::new(), Faults::default());
        let mut nodes = elements(dictionary).peekable();
        while let Some(key) = nodes.next().filter(|_| !faults.is_full()) {
            let cure = "follow each <key> with one value";
            if !is(key, "key") {
                faults.add(self.at(InputError::new("this value has no key", cure), key));
            } else if let Some(node) = nodes.next_if(|&node| !is(node, "key")) {
                let value = match node.tag_name().name().to_lowercase().as_str() {
                    "dict" | "array" => Value::Collection,
                    truth @ ("true" | "false") => Value::Text(truth.into()),
                    _ => Value::Text(text_in(node)),
                };
                list.push(Entry {
                    key: text_in(key),
                    value,
                    offset: Some(self.start + node.range().start),
                });
            } else {
                let problem = format!("{} has no value", quoted(&text_in(key)));
                faults.add(self.at(InputError::new(problem, cure), key));
            }
        }
        faults.finish().map(|()| list)
    }

    /// A plist's keys are a pex's elements and attributes, joined: `gravity` and `x` are `gravityx`.
    fn pex_entries(self, node: Node<'_, '_>) -> Vec<Entry> {
        let element = node.tag_name().name();
        // Each attribute copies the name, so a long one is cut.
        let element = &element[..element.floor_char_boundary(100)];
        let entry = |key, text, offset| Entry {
            key,
            value: Value::Text(text),
            offset: Some(self.start + offset),
        };
        if node.attributes().len() == 0 {
            return vec![entry(element.into(), text_in(node), node.range().start)];
        }
        let entries = node.attributes().map(|attribute| {
            let key = match attribute.name().to_lowercase().as_str() {
                "value" => element.into(),
                "name" if is(node, "texture") => "textureFileName".into(),
                "data" if is(node, "texture") => "textureImageData".into(),
                part => format!("{element}{part}"),
            };
            entry(key, attribute.value().into(), attribute.range().start)
        });
        entries.collect()
    }
}

fn is(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn elements<'a, 'input>(node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(Node::is_element)
}

fn text_in(node: Node<'_, '_>) -> String {
    let pieces = node.children().filter(Node::is_text).filter_map(|piece| piece.text());
    pieces.collect::<String>().trim().into()
}

fn offset_of(xml: &str, place: roxmltree::TextPos) -> usize {
    let lines = xml.split_inclusive('\n').take(place.row.saturating_sub(1) as usize);
    let start: usize = lines.map(str::len).sum();
    let letters = xml[start..].chars().take(place.col.saturating_sub(1) as usize);
    start + letters.map(char::len_utf8).sum::<usize>()
}
