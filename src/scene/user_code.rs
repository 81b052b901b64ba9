//! A function that the user writes in WGSL.
//!
//! It is compiled alone first, so that errors point at the user's own text and it can reach nothing
//! of the stage that it joins. There, its names get a prefix, so that they clash with none.

use std::sync::Arc;

use naga::valid::{Capabilities, FunctionError, ValidationError, ValidationFlags, Validator};

use super::keys::{Amount, Value, Written, find_parameter};
use crate::color::to_linear;
use crate::error::{InputError, Result};

/// The compiler recurses once for each, and would run out of stack.
const MOST_OPERATORS: usize = 1000;
const LONGEST: usize = 1 << 16;
/// In elements. Drivers compile an array that is indexed at run time in a time that grows with the
/// square of its length and more, and variables cost the most.
const LONGEST_ARRAY: u64 = 1024;
const MOST_IN_VARIABLES: u64 = 512;

/// What a function is for.
pub struct Role {
    /// As in "a force".
    pub name: &'static str,
    pub signature: &'static str,
    /// The struct that it takes, and a statement that calls it.
    pub argument: &'static str,
    pub call: &'static str,
    /// Further members of that struct, with their types. Code has one only if it reads it, so that
    /// older code can still build the struct.
    pub extras: &'static [[&'static str; 2]],
}

/// The parameters that some code reads.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Inputs(pub Vec<(String, Amount)>);

impl Inputs {
    /// Their values in a row, with no gaps, and with colours in linear light.
    pub fn numbers(&self) -> Vec<f32> {
        let numbers = |&(_, value): &(String, Amount)| {
            let channels = match value {
                Amount::Color(color) => to_linear(color.truncate()).extend(color.w),
                _ => value.channels().as_vec4(),
            };
            channels.to_array().into_iter().take(width(value))
        };
        self.0.iter().flat_map(numbers).collect()
    }

    /// WGSL for the value of each, from the expression of a `channel` of the one at an index.
    pub fn values(&self, mut channel: impl FnMut(usize, usize) -> String) -> String {
        let value = |(index, &(_, value)): (usize, &(String, Amount))| {
            let channels: Vec<String> = (0..width(value)).map(|own| channel(index, own)).collect();
            format!("{}({}),", wgsl_type(value), channels.join(","))
        };
        self.0.iter().enumerate().map(value).collect()
    }

    fn declarations(&self) -> String {
        let members: String =
            self.0.iter().map(|(name, value)| format!("{name}: {},", wgsl_type(*value))).collect();
        match self.0[..] {
            [] => String::new(),
            _ => format!(
                "struct MotesParameters {{ {members} }} var<private> parameters: MotesParameters;\n"
            ),
        }
    }
}

fn width(value: Amount) -> usize {
    match value {
        Amount::Number(_) => 1,
        Amount::Vector(_) => 3,
        Amount::Color(_) => 4,
    }
}

fn wgsl_type(value: Amount) -> &'static str {
    ["f32", "", "vec3<f32>", "vec4<f32>"][width(value) - 1]
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UserCode(Arc<str>);

impl UserCode {
    pub fn new(source: &str, role: &Role) -> Result<Self> {
        let code = Self(source.into());
        // Which parameters there are is known only in a scene.
        if code.parameter_names().is_empty() {
            code.compile(role, &[]).map_err(|(error, offset)| error.at(source, offset))?;
        }
        Ok(code)
    }

    /// Compiles it if that had to wait for the `parameters`.
    pub fn check(&self, role: &Role, parameters: &[(String, Amount)]) -> Result<(), InputError> {
        if self.parameter_names().is_empty() {
            return Ok(());
        }
        self.compile(role, parameters).map_err(|(error, _)| error)
    }

    /// What follows `parameters.`, unless the code has something of its own by that name.
    fn parameter_names(&self) -> Vec<Token<'_>> {
        let all: Vec<Token<'_>> = tokens(&self.0).collect();
        let is_own = |[before, name, after]: &[Token<'_>; 3]| {
            name.text == "parameters"
                && (["const", "let", "var", "fn"].contains(&before.text) || after.text == ":")
        };
        let is_read = |[before, name, dot, _]: &&[Token<'_>; 4]| {
            before.text != "." && name.text == "parameters" && dot.text == "."
        };
        match all.array_windows().any(is_own) {
            true => Vec::new(),
            false => all.array_windows().filter(is_read).map(|[.., member]| *member).collect(),
        }
    }

    /// Those of `parameters` that it reads.
    pub fn inputs(&self, parameters: &[(String, Amount)]) -> Inputs {
        let names = self.parameter_names();
        Inputs(
            parameters
                .iter()
                .filter(|(name, _)| names.iter().any(|own| own.text == name))
                .cloned()
                .collect(),
        )
    }

    /// Those of its role's extra members that it reads.
    pub fn extras(&self, role: &Role) -> impl Iterator<Item = [&'static str; 2]> {
        let all: Vec<&str> = tokens(&self.0).map(|own| own.text).collect();
        role.extras
            .iter()
            .copied()
            .filter(move |[name, _]| all.array_windows().any(|&pair| pair == [".", name]))
    }

    /// The struct that it takes, and its parameters.
    fn surroundings(&self, role: &Role, parameters: &[(String, Amount)]) -> String {
        let extras: String =
            self.extras(role).map(|[name, kind]| format!("{name}: {kind},")).collect();
        let open = role.argument.trim_end().trim_end_matches('}');
        format!("{open}{extras}}}\n{}", self.inputs(parameters).declarations())
    }

    pub fn unchecked(source: String) -> Self {
        Self(source.into())
    }

    pub fn read(written: Written<'_>, role: &Role) -> Option<Self> {
        let source = String::read(written)?;
        let code = Self(source.as_str().into());
        match code.compile(role, written.parameters()) {
            Ok(()) => Some(code),
            Err((error, offset)) => written.within(&source, offset).fault(error),
        }
    }

    /// A fault comes with its offset in `source`.
    fn compile(
        &self,
        role: &Role,
        parameters: &[(String, Amount)],
    ) -> Result<(), (InputError, usize)> {
        let source = self.source();
        if source.len() > LONGEST {
            return Err((
                InputError::new("the WGSL is too long", format!("keep it to {LONGEST} bytes")),
                0,
            ));
        }
        let barred = ["var", "override", "enable", "requires", "diagnostic", "@"];
        if let Some(token) =
            tokens(source).find(|token| token.depth == 0 && barred.contains(&token.text))
        {
            let problem = format!("{} cannot have `{}` outside a function", role.name, token.text);
            return Err((
                InputError::new(problem, "use only `fn`, `const`, `struct` and `alias`"),
                token.offset,
            ));
        }
        check_statements(source, role)?;
        for Token { text, offset, .. } in self.parameter_names() {
            let is_unreadable = |name: &str| match name == text {
                true => naga::keywords::wgsl::RESERVED.contains(&name),
                false => source[offset..].starts_with(name) && tokens(name).count() > 1,
            };
            let found = find_parameter(parameters, text);
            let meant = parameters
                .iter()
                .map(|(name, _)| name)
                .filter(|&own| found.is_err() || own == text);
            if let Some(name) = meant.into_iter().find(|own| is_unreadable(own)) {
                let cure =
                    "rename it, with letters, digits and `_`, to a word that WGSL does not reserve";
                return Err((
                    InputError::new(
                        format!("WGSL cannot read a parameter called \"{name}\""),
                        cure,
                    ),
                    offset,
                ));
            }
            found.map_err(|error| (error, offset))?;
        }
        let whole = format!(
            "{source}\n{}@compute @workgroup_size(1) fn motes_caller() {{ {} }}",
            self.surroundings(role, parameters),
            role.call
        );
        let fault = |message: String, spans: Vec<naga::Span>| {
            let starts: Vec<usize> =
                spans.iter().filter_map(|span| Some(span.to_range()?.start)).collect();
            let own = starts.iter().copied().filter(|&start| start < source.len()).max();
            // Some faults come with no place at all.
            match own.or(starts.is_empty().then_some(0)) {
                Some(offset) => (InputError::new(message, "mend the WGSL here"), offset),
                None => {
                    let problem = format!("the WGSL is unfinished, or lacks `{}`", role.signature);
                    (InputError::new(problem, "define that function, and close every bracket"), 0)
                }
            }
        };
        let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
            fault(
                error.message().into(),
                error
                    .labels()
                    .map(|(span, _)| span)
                    .filter(naga::Span::is_defined)
                    .take(1)
                    .collect(),
            )
        })?;
        check_sizes(&module).map_err(|(error, span)| {
            (error, span.to_range().map_or(0, |at| at.start.min(source.len())))
        })?;
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(
            |error| {
                let causes = std::iter::successors(
                    Some(error.as_inner() as &dyn std::error::Error),
                    |error| error.source(),
                );
                let message = causes.last().map(ToString::to_string).unwrap_or_default();
                let message = match error.as_inner() {
                    // naga's own words name its handles, and no types.
                    ValidationError::Function {
                        name,
                        source: FunctionError::InvalidReturnType { .. },
                        ..
                    } => {
                        format!("this is not of the type that `{name}` returns")
                    }
                    _ => message,
                };
                fault(message, error.spans().map(|(span, _)| *span).collect())
            },
        )?;
        Ok(())
    }

    pub fn source(&self) -> &str {
        &self.0
    }

    pub fn mentions(&self, name: &str) -> bool {
        tokens(&self.0).any(|token| token.text == name)
    }

    /// The source with its surroundings, and with `prefix` before every name that they define.
    pub fn prefixed(&self, prefix: &str, role: &Role, parameters: &[(String, Amount)]) -> String {
        let whole = format!("{}\n{}", self.0, self.surroundings(role, parameters));
        let all: Vec<Token<'_>> = tokens(&whole).collect();
        let defines = |pair: &&[Token<'_>]| {
            pair[0].depth == 0 && ["fn", "const", "struct", "alias"].contains(&pair[0].text)
        };
        let mut names: Vec<&str> =
            all.windows(2).filter(defines).map(|pair| pair[1].text).collect();
        names.push("parameters");
        let (mut text, mut copied, mut in_struct) = (String::new(), 0, false);
        for (index, token) in all.iter().enumerate() {
            if token.depth == 0 && ["fn", "const", "struct", "alias"].contains(&token.text) {
                in_struct = token.text == "struct";
            }
            in_struct &= token.text != "}";
            let neighbour = |index: usize| all.get(index).map(|token| token.text);
            let is_member = matches!(neighbour(index.wrapping_sub(1)), Some("." | "@"))
                || in_struct && neighbour(index + 1) == Some(":");
            if names.contains(&token.text) && !is_member {
                text.extend([&whole[copied..token.offset], prefix]);
                copied = token.offset;
            }
        }
        text + &whole[copied..] + "\n"
    }
}

fn check_statements(source: &str, role: &Role) -> Result<(), (InputError, usize)> {
    // For each open bracket, the operators of its present argument and of its longest earlier one.
    let mut open = vec![[0, 0]];
    for Token { text, offset, .. } in tokens(source) {
        let last = open.len() - 1;
        open[last][0] += usize::from("+-*/%&|^!~<>.[".contains(text));
        let [present, earlier] = open[last];
        match text {
            ";" => open = vec![[0, 0]],
            "(" => open.push([0, 0]),
            "," => open[last] = [0, present.max(earlier)],
            ")" if last > 0 => {
                open.pop();
                open[last - 1][0] += present.max(earlier);
            }
            _ => {}
        }
        let operators: usize = open.iter().map(|[present, _]| present).sum();
        let fault = if text.ends_with("Barrier") {
            InputError::new(
                format!("{} runs for each particle alone, and cannot wait for others", role.name),
                "remove the barrier",
            )
        } else if operators.max(open.len()) > MOST_OPERATORS {
            InputError::new(
                format!("a statement has over {MOST_OPERATORS} operators"),
                "split it with `let`",
            )
        } else {
            continue;
        };
        return Err((fault, offset));
    }
    Ok(())
}

/// The elements of all arrays in a value of the type `handle`.
fn elements(module: &naga::Module, handle: naga::Handle<naga::Type>, known: &[u64]) -> u64 {
    match &module.types[handle].inner {
        &naga::TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            known[base.index()].max(1).saturating_mul(length.get().into())
        }
        naga::TypeInner::Struct { members, .. } => {
            members.iter().map(|own| known[own.ty.index()]).fold(0, u64::saturating_add)
        }
        _ => 0,
    }
}

/// A fault comes with the place of its variable or its constant.
fn check_sizes(module: &naga::Module) -> Result<(), (InputError, naga::Span)> {
    let cure = "use a formula, or a shorter table: a driver would take minutes to compile this";
    // A type comes after those that it holds.
    let mut lengths = Vec::new();
    module.types.iter().for_each(|(handle, _)| lengths.push(elements(module, handle, &lengths)));
    let mut in_variables = 0_u64;
    for (_, function) in module.functions.iter() {
        for (handle, variable) in function.local_variables.iter() {
            in_variables = in_variables.saturating_add(lengths[variable.ty.index()]);
            if in_variables > MOST_IN_VARIABLES {
                let problem = format!(
                    "the variables' arrays have more than {MOST_IN_VARIABLES} elements in all, the limit"
                );
                return Err((
                    InputError::new(problem, cure),
                    function.local_variables.get_span(handle),
                ));
            }
        }
    }
    let Some(long) = lengths.iter().position(|&length| length > LONGEST_ARRAY) else {
        return Ok(());
    };
    let constant = module.constants.iter().find(|(_, constant)| constant.ty.index() == long);
    let span = constant.map(|(handle, _)| module.constants.get_span(handle)).unwrap_or_default();
    Err((
        InputError::new(
            format!("an array has more than {LONGEST_ARRAY} elements, the limit"),
            cure,
        ),
        span,
    ))
}

/// A word or a mark, and how many braces enclose it.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    offset: usize,
    depth: i32,
}

fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let is_word = |letter: char| letter == '_' || letter.is_alphanumeric();
    let (mut offset, mut depth, mut comments) = (0, 0, 0);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &source[offset..]);
            let first = rest.chars().next()?;
            offset += first.len_utf8();
            if rest.starts_with("/*") || comments > 0 && rest.starts_with("*/") {
                comments += if first == '/' { 1 } else { -1 };
                offset += 1;
            } else if comments == 0 && rest.starts_with("//") {
                offset = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if comments == 0 && !first.is_whitespace() {
                if is_word(first) {
                    offset = start + rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                }
                depth += i32::from(first == '{') - i32::from(first == '}');
                return Some(Token { text: &source[start..offset], offset: start, depth });
            }
        }
    })
}
