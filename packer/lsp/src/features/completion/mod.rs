//! What may be typed at the cursor.

mod candidates;

use lsp_types::{
    CompletionItem, CompletionItemDefaults, CompletionItemKind as Icon, CompletionItemLabelDetails,
    CompletionList, Range, TextEdit,
};
use modpacker_core::fold;
use modpacker_core::syntax::Token;

use self::candidates::Candidate;
use super::typing::Typing;
use super::{Answer, Query, markdown, ready};
use crate::support::Support;

/// Of more, those are given that hold what is typed, and the editor asks again after each key.
const MAX_ITEMS: usize = 5000;

pub(super) fn complete(query: &Query) -> Option<Answer> {
    let (typing, schema) = (&Typing::of(query)?, query.view.schema()?);
    let token = typing.syntax.tokens.iter().rfind(|token| typing.has_cursor(&token.range))?;
    let mut items = candidates::of(&token.meaning, typing, query.view.analysis, schema);

    let is_incomplete = items.len() > MAX_ITEMS;
    if is_incomplete {
        let typed = fold(&typing.text[token.range.start..typing.cursor]);
        let holds_it = |text: &String| fold(text).contains(&typed);
        items.retain(|it| holds_it(&it.text) || it.detail.as_ref().is_some_and(holds_it));
        items.truncate(MAX_ITEMS);
    }

    let target = Target::of(token, typing);
    let items = items.into_iter().enumerate().map(|(position, candidate)| CompletionItem {
        sort_text: Some(format!("{position:04}")),
        ..item(candidate, &target, query.support)
    });
    let mut list = CompletionList { is_incomplete, items: items.collect(), ..Default::default() };
    if query.support.shared_edit_range {
        let edit_range = Some(target.range.into());
        list.item_defaults = Some(CompletionItemDefaults { edit_range, ..Default::default() });
    }
    ready(list)
}

/// The text that an item replaces, and what must be written round the item there.
struct Target {
    range: Range,
    needs_quotes: bool,
    /// The quote that ends a key, where `range` takes it in so that `separator` can follow it.
    closing_quote: &'static str,
    /// Empty, unless it is a key without one.
    separator: &'static str,
}

impl Target {
    fn of(token: &Token, typing: &Typing) -> Self {
        let rest = &typing.text[token.range.end..];
        let quote = ["\"", "'"].into_iter().find(|quote| rest.starts_with(quote)).unwrap_or("");
        let next = rest[quote.len()..].trim_start_matches([' ', '\t']);
        // In TOML a key may also stand in a header, or lead on to another.
        let needs_none = token.separator.is_empty()
            || next.starts_with(token.separator.trim())
            || next.starts_with(['.', ']']);
        let (closing_quote, separator) =
            if needs_none { ("", "") } else { (quote, token.separator) };

        // The editor's text lacks the placeholder.
        let end = token.range.end - 1 + closing_quote.len();
        let mut range = typing.lines.range(token.range.start..end);
        if range.start.line != range.end.line {
            range = typing.lines.range(typing.cursor..typing.cursor);
        }
        Self { range, needs_quotes: token.lacks_quotes, closing_quote, separator }
    }

    fn text_for(&self, Candidate { text, stands_alone, .. }: &Candidate) -> String {
        let is_bare = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        let quote =
            if self.needs_quotes && (!is_bare || !self.separator.is_empty()) { "\"" } else { "" };
        let separator = if *stands_alone { "" } else { self.separator };
        format!("{quote}{text}{quote}{}{separator}", self.closing_quote)
    }
}

fn item(candidate: Candidate, target: &Target, support: &Support) -> CompletionItem {
    let new_text = target.text_for(&candidate);
    let Candidate { text, icon, detail, doc, .. } = candidate;
    let kind = match icon {
        Icon::EnumMember if !support.newer_item_kinds => Icon::Enum,
        Icon::Operator if !support.newer_item_kinds => Icon::Keyword,
        icon => icon,
    };
    let mut item = CompletionItem {
        kind: Some(kind),
        documentation: doc.map(|doc| markdown::content(doc, support.markdown_in_completion).into()),
        ..CompletionItem::default()
    };

    if !support.shared_edit_range {
        item.text_edit = Some(TextEdit { range: target.range, new_text }.into());
    } else if new_text != text {
        item.text_edit_text = Some(new_text);
    }

    if let (Icon::Reference, Some(name)) = (icon, &detail) {
        item.filter_text = Some(format!("{text} {name}"));
    }
    if support.label_details && detail.is_some() {
        item.label_details = Some(CompletionItemLabelDetails { detail: None, description: detail });
    } else {
        item.detail = detail;
    }
    CompletionItem { label: text, ..item }
}
