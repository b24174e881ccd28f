//! The rules that a game file states.

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{Schema, Severity, Table};
use modpacker_core::tree::Node;
use modpacker_core::{Finding, Findings, Rule};

use super::{get, members};
use crate::checks::{Condition, UserRule, acyclic_fields};

const LONGEST_NAME: usize = 60;

/// Also marks the tables whose finished records a check reads.
pub(super) fn load(root: &Node, schema: &mut Schema, findings: &mut Findings) -> Vec<UserRule> {
    let (mut rules, mut names) = (Vec::new(), HashMap::default());
    for member in members(root, "tables") {
        let table = &schema.tables[&*member.name];
        for node in member.value.get("rules").map_or(&[][..], Node::one_or_many) {
            let Some(name) = node.get("name") else { continue };
            if let Some(earlier) = names.insert((table.name, name.text()), name.span) {
                let finding =
                    BAD_GAME_FILE.at(name.span, "the table has another rule of this name");
                findings.push(finding.related(earlier, "the other one").help("rename one of them"));
            }
            match rule(node, name, table, schema) {
                Ok(rule) => rules.push(rule),
                Err(finding) => findings.push(*finding),
            }
        }
    }

    let mut read: HashSet<_> = rules.iter().flat_map(UserRule::tables).collect();
    read.extend(
        schema.tables.values().filter(|it| !acyclic_fields(it).is_empty()).map(|it| it.name),
    );
    for table in schema.tables.values_mut() {
        if let Some(source) = &mut table.source {
            source.is_read_back |= read.contains(table.name);
        }
    }

    if let Some(file) = &mut schema.game_file {
        file.named_ids.extend(rules.iter().flat_map(UserRule::named_ids));
    }
    rules
}

fn rule(
    node: &Node,
    name: &Node,
    table: &Table,
    schema: &Schema,
) -> Result<UserRule, Box<Finding>> {
    let (at, name) = (name.span, name.text().unwrap_or_default());
    let is_sign = |c: char| !c.is_alphanumeric() && c != '-' && c != '_';
    if name.is_empty() || name.len() > LONGEST_NAME || name.contains(is_sign) {
        let help = format!("use up to {LONGEST_NAME} letters, digits, `-` and `_`");
        return Err(BAD_GAME_FILE.at(at, "this cannot be the name of a rule").help(help).into());
    }

    let condition =
        |key| node.get(key).map(|text| Condition::compile(text, table, schema)).transpose();
    let (when, assert) =
        (condition("when")?, condition("assert")?.expect("a rule's keys have been checked"));
    let message = get(node, "message").unwrap_or_else(|| format!("this breaks the rule `{name}`"));

    let mut doc = format!("{message}\n");
    if let Some(own) = get::<String>(node, "doc") {
        doc += &format!("{own}\n");
    }
    doc += &format!("For each {}", table.noun);
    if let Some(when) = &when {
        doc += &format!(" where `{}`", when.written);
    }
    doc += &format!(", this must be true: `{}`.\n", assert.written);

    let rule = Rule::of_user(name, get(node, "severity").unwrap_or(Severity::Error), &doc);
    Ok(UserRule { rule, table: table.name, when, assert, message })
}
