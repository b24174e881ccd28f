//! A key without a value counts as left out. Some were meant otherwise.

use modpacker_core::rules::UNCLEAR_VALUE;
use modpacker_core::schema::{Severity, Type};
use modpacker_core::tree::Node;

use super::{Binder, Slot};

impl Binder<'_> {
    /// `node` is null.
    pub(super) fn check_empty(&mut self, key: Slot, node: &Node) {
        let (why, help) = if self.has_elements {
            if !matches!(self.types.resolve(key.field).ty, Type::Bool) {
                return;
            }
            ("is empty", "write `true` or `false`, unless the game file gives it `flag = true`")
        } else if self.is_before_bare_colour(node) {
            ("is followed by `#`, which starts a comment", "put the colour in quotes")
        } else {
            return;
        };

        let message = format!("`{}` {why}, so it counts as left out", key.name);
        let finding = UNCLEAR_VALUE.at(node.span, message).severity(Severity::Warning);
        self.findings.push(finding.help(help));
    }

    /// As in YAML's `tint: #ff0000`.
    fn is_before_bare_colour(&self, node: &Node) -> bool {
        let is_colour = || {
            let source = self.context?.folder.source(node.span.file)?;
            let rest = source.text.get(node.span.range()?.start..)?.strip_prefix(':')?;
            let digits = rest.lines().next()?.trim().strip_prefix('#')?;
            Some(
                matches!(digits.len(), 3 | 6 | 8)
                    && digits.bytes().all(|it| it.is_ascii_hexdigit()),
            )
        };
        self.has_tags && is_colour() == Some(true)
    }
}
