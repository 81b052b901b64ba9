//! Removes the branches that a shader's constants decide, and all that only they use.
//!
//! A driver would inline all of it first, which is most of the time that it takes to compile. What
//! is left also says exactly which emitters can share a pipeline.

use std::collections::HashMap;

use naga::{
    Arena, BinaryOperator, Block, Expression, Function, Handle, Literal, Module, Statement,
    UnaryOperator,
};

/// What the names in a user's WGSL start with, once it has joined a stage.
pub const USERS_PREFIX: &str = "user";

/// A `bool` or a `u32`, if it is known before the shader runs.
type Known = Option<u32>;

/// Leaves only the `entry_points`.
pub fn prune(module: &mut Module, entry_points: &[impl AsRef<str>]) {
    let mut kept = std::mem::take(&mut module.entry_points);
    kept.retain(|entry| entry_points.iter().any(|name| name.as_ref() == entry.name));
    let mut pruner = Pruner { module, functions: Arena::new(), copies: HashMap::new() };
    for entry in &mut kept {
        pruner.function(&mut entry.function, &[]);
    }
    (module.functions, module.entry_points) = (pruner.functions, kept);
    // A name would keep a flag that nothing reads, and with it a pipeline of its own.
    for (_, constant) in module.constants.iter_mut() {
        constant.name = None;
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

/// Copies each function that is still called, once for each set of constant arguments.
struct Pruner<'a> {
    module: &'a Module,
    functions: Arena<Function>,
    copies: HashMap<(Handle<Function>, Vec<Known>), Handle<Function>>,
}

impl Pruner<'_> {
    fn function(&mut self, function: &mut Function, arguments: &[Known]) {
        // A name would keep its expression alive.
        function.named_expressions.clear();
        // An expression comes after those that it uses.
        let mut known = Vec::new();
        for (_, expression) in function.expressions.iter() {
            known.push(self.evaluate(expression, &known, arguments));
        }
        self.block(&mut function.body, &mut function.expressions, &known);
    }

    /// Returns whether the block always leaves, so that nothing after it can run.
    fn block(
        &mut self,
        block: &mut Block,
        expressions: &mut Arena<Expression>,
        known: &[Known],
    ) -> bool {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            if let Statement::If { condition, accept, reject } = &mut statement
                && let Some(value) = known[condition.index()]
            {
                let taken = if value != 0 { accept } else { reject };
                let leaves = self.block(taken, expressions, known);
                block.append(taken);
                if leaves {
                    return true;
                }
                continue;
            }
            match &mut statement {
                Statement::Block(inner) => _ = self.block(inner, expressions, known),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.block(first, expressions, known);
                    self.block(second, expressions, known);
                }
                Statement::Switch { cases, .. } => {
                    for case in cases {
                        self.block(&mut case.body, expressions, known);
                    }
                }
                Statement::Call { function, arguments, result } => {
                    let values = arguments.iter().map(|argument| known[argument.index()]);
                    *function = self.copy(*function, values.collect());
                    if let Some(result) = result {
                        expressions[*result] = Expression::CallResult(*function);
                    }
                }
                _ => {}
            }
            let leaves = matches!(statement, Statement::Return { .. });
            block.push(statement, span);
            if leaves {
                return true;
            }
        }
        false
    }

    fn copy(&mut self, original: Handle<Function>, mut arguments: Vec<Known>) -> Handle<Function> {
        let source = &self.module.functions[original];
        // A user's calls could multiply the copies without bound.
        if source.name.as_ref().is_some_and(|name| name.starts_with(USERS_PREFIX)) {
            arguments.clear();
        }
        let key = (original, arguments);
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let mut function = source.clone();
        self.function(&mut function, &key.1);
        let copy = self.functions.append(function, self.module.functions.get_span(original));
        self.copies.insert(key, copy);
        copy
    }

    fn evaluate(&self, expression: &Expression, known: &[Known], arguments: &[Known]) -> Known {
        use BinaryOperator as Operator;
        match *expression {
            Expression::Literal(Literal::Bool(value)) => Some(value.into()),
            Expression::Literal(Literal::U32(value)) => Some(value),
            Expression::Constant(constant) => {
                let value = self.module.constants[constant].init;
                match &self.module.global_expressions[value] {
                    value @ (Expression::Literal(_) | Expression::Constant(_)) => {
                        self.evaluate(value, &[], &[])
                    }
                    _ => None,
                }
            }
            Expression::FunctionArgument(index) => *arguments.get(index as usize)?,
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => {
                Some(known[expr.index()]? ^ 1)
            }
            Expression::Binary { op, left, right } => {
                match (op, known[left.index()], known[right.index()]) {
                    (Operator::And, Some(0), _) | (Operator::And, _, Some(0)) => Some(0),
                    (Operator::And, Some(left), Some(right)) => Some(left & right),
                    (Operator::InclusiveOr, Some(left), Some(right)) => Some(left | right),
                    (Operator::ShiftRight, Some(left), Some(right)) => left.checked_shr(right),
                    (Operator::Equal, Some(left), Some(right)) => Some((left == right).into()),
                    (Operator::GreaterEqual, Some(left), Some(right)) => {
                        Some((left >= right).into())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_and_constant_arguments_decide_what_is_left() {
        let source = "
            const MASK = 5u;
            var<private> sum: u32;
            fn first() { sum += 1u; }
            fn second() { sum += 2u; }
            fn third() { sum += 3u; }
            fn pick(bit: u32) {
                if ((MASK >> bit) & 1u) == 1u { first(); return; }
                second();
            }
            @compute @workgroup_size(1) fn kept() { pick(2u); if (MASK > 9u) & (sum > 1u) { third(); } }
            @compute @workgroup_size(1) fn unknown() { pick(sum); }";
        let left = |entry_point| {
            let mut module = naga::front::wgsl::parse_str(source).unwrap();
            prune(&mut module, &[entry_point]);
            module.functions.iter().map(|(_, own)| own.name.clone().unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(left("kept"), ["first", "pick"]);
        assert_eq!(left("unknown"), ["first", "second", "pick"]);
    }

    #[test]
    fn a_constant_that_nothing_reads_is_dropped() {
        let source = "
            const IS_READ = 3u;
            const IS_IGNORED = true;
            var<private> sum: u32;
            @compute @workgroup_size(1) fn kept() { sum *= IS_READ; }";
        let mut module = naga::front::wgsl::parse_str(source).unwrap();
        prune(&mut module, &["kept"]);
        assert_eq!(module.constants.len(), 1);
    }
}
