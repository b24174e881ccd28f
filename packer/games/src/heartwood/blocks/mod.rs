//! Textures, sprites, music, paperdoll parts and scenarios: fields between braces.

pub(super) mod braces;

use modpacker_core::rules::{OUT_OF_RANGE, SYNTAX, UNKNOWN_VALUE};
use modpacker_core::schema::TypeName;
use modpacker_core::spelling::miscased;
use modpacker_core::{
    CascadeHint, Draft, Findings, Piece, Reading, Record, Span, nearest, one_of, shown,
};

use self::braces::Token;
use super::lines::{key_and_value, string_length};
use super::rules::UNDOCUMENTED_SPELLING;
use super::{checks, values};
use crate::aliases::{Context, Key};

/// The words that open a block.
pub(super) const WORDS: [&str; 8] =
    ["tex", "sprite", "music", "hair_back", "head", "mouth", "eyes", "hair_front"];
const ACTS: usize = 4;
/// In how many blocks of a file a missing or extra brace is searched for, which bounds the work.
const SEARCHES: usize = 20;

pub(super) fn table_of(word: &str) -> Option<&'static str> {
    match word {
        "tex" => Some("textures"),
        "sprite" => Some("sprites"),
        "music" => Some("music"),
        _ if WORDS.contains(&word) => Some("doll_parts"),
        _ => None,
    }
}

/// The kinds of id that a block may define.
const RESOURCES: [&str; 5] = ["textures", "sprites", "music", "backgrounds", "portraits"];

pub(super) fn read(text: Piece, context: &Context, reading: &mut Reading) {
    let tokens = braces::tokens(text);
    let (mut rest, mut searches) = (&tokens[..], 0);
    while !rest.is_empty() {
        let length = (1..rest.len()).find(|&at| surely_starts(&rest[at - 1..], context));
        let block = rest.split_off(..length.unwrap_or(rest.len())).unwrap_or_default();
        let parse = |tokens: &[Token]| Parser::read(tokens, rest.first(), context);
        let faults = |part: &Reading| part.findings.len();
        let mut best = parse(block);
        if faults(&best) > 1 && searches < SEARCHES {
            searches += 1;
            for (fixed, finding) in braces::fixes(block) {
                let mut part = parse(&fixed);
                part.findings.push(finding);
                if faults(&part) < faults(&best) {
                    best = part;
                }
            }
        }
        reading.findings.append(best.findings);
        for record in best.records {
            checks::add(record, context, reading);
        }
    }
}

/// Whether the second of `tokens` starts a resource or a scenario, whatever is wrong before it.
fn surely_starts(tokens: &[Token], context: &Context) -> bool {
    let [before, first, second, ..] = tokens else { return false };
    let (word, colon, id) = key_and_value(first.piece);
    // After a `{`, `music` is an act's setting.
    let is_header =
        table_of(word.text).is_some() && !colon && !id.is_empty() && before.piece.text != "{";
    let resource = is_header && second.piece.text == "{";
    let opens = (before.piece.text, first.piece.text) == ("}", "{");
    resource || opens && is_scenario_field(second, context)
}

fn is_scenario_field(token: &Token, context: &Context) -> bool {
    let (key, colon, _) = key_and_value(token.piece);
    colon && context.schema.tables["scenarios"].fields.contains_key(key.text)
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    /// Where the block after `tokens` starts.
    following: Option<Span>,
    context: &'a Context<'a>,
    findings: &'a mut Findings,
}

impl<'a> Parser<'a> {
    fn read(tokens: &[Token], following: Option<&Token>, context: &Context) -> Reading {
        let (mut reading, following) =
            (Reading::default(), following.map(|token| token.piece.span));
        let mut parser = Parser { tokens, following, context, findings: &mut reading.findings };
        while !parser.tokens.is_empty() {
            reading.records.extend(parser.block());
        }
        reading
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(ahead).map_or("", |token| token.piece.text)
    }

    fn next(&mut self) -> Option<Token<'a>> {
        self.tokens.split_off_first().copied()
    }

    fn eat(&mut self, brace: &str) -> Option<Span> {
        if self.peek(0) != brace {
            return None;
        }
        Some(self.next()?.piece.span)
    }

    /// Whether `KIND ID` comes next.
    fn at_header(&self) -> bool {
        let Some(token) = self.tokens.first() else { return false };
        let (word, colon, id) = key_and_value(token.piece);
        // `music ID` may also be a scenario's field that lacks its colon.
        let kind = table_of(word.text).is_some() && word.text != "music";
        !colon && !id.is_empty() && (self.peek(1) == "{" || kind)
    }

    fn block(&mut self) -> Option<Record> {
        if let Some(open) = self.eat("{") {
            return Some(self.scenario(open));
        }
        let first = self.tokens.first()?.piece;
        let (word, colon, id) = key_and_value(first);
        let has_field = |at: usize| {
            self.tokens.get(at).is_some_and(|token| is_scenario_field(token, self.context))
        };
        let titles_a_scenario = !colon
            && table_of(word.text).is_none()
            && first.text != "}"
            && self.peek(1) == "{"
            && has_field(2);
        if has_field(0) && self.peek(1) != "{" {
            self.findings.push(SYNTAX.at(word.span, "a scenario must start with `{`"));
            return Some(self.scenario(word.span));
        }
        self.next();
        if first.text.starts_with('[') && first.text.ends_with(']') {
            let message =
                format!("`{}` is a heading of the guide, not of a file", shown(first.text));
            let finding = UNDOCUMENTED_SPELLING.at(first.span, message);
            self.findings.push(finding.help("remove it, or make it a comment with `//`"));
        } else if titles_a_scenario {
            let finding = UNDOCUMENTED_SPELLING
                .at(first.span, "nothing may come before the `{` of a scenario");
            self.findings.push(finding.help("remove this: a scenario is known by its `name`"));
        } else if first.text == "}" {
            self.findings
                .push(SYNTAX.at(first.span, "this `}` closes nothing").hint(CascadeHint::Unopened));
        } else if self.peek(0) == "{" || table_of(word.text).is_some() {
            return self.resource(word, colon, id);
        } else {
            let message = format!(
                "expected a block such as `sprite ID {{`, and found `{}`",
                shown(first.text)
            );
            self.findings.push(
                SYNTAX
                    .at(first.span, message)
                    .help("a comment starts with `//`")
                    .may_lose_record(&RESOURCES),
            );
            if colon {
                self.skip_block();
            }
        }
        None
    }

    /// Passes over what is left of a block that cannot be read.
    fn skip_block(&mut self) {
        while !self.at_header() && self.next().is_some_and(|token| token.piece.text != "}") {}
    }

    fn resource(&mut self, word: Piece, colon: bool, id: Piece) -> Option<Record> {
        let open = self.eat("{");

        let begun = || WORDS.into_iter().find(|kind| word.text.starts_with(kind));
        let kind = nearest(word.text, WORDS).or_else(begun);
        match kind {
            Some(kind) if kind == word.text => {}
            Some(kind) if kind.eq_ignore_ascii_case(word.text) => {
                self.findings.push(miscased(word.text, kind, word.span))
            }
            _ => {
                let finding = UNKNOWN_VALUE
                    .at(word.span, format!("`{}` is not a kind of block", shown(word.text)));
                self.findings.push(if kind.is_some() {
                    finding.suggest(kind).may_lose_record(&[])
                } else {
                    finding.help(format!("use {}", one_of(WORDS))).may_lose_record(&RESOURCES)
                });
            }
        }

        let (id, extra) = id.first_word();
        let Some(kind) = kind else {
            self.skip_block();
            return None;
        };
        if id.is_empty() {
            let message = format!("`{kind}` needs an id before its `{{`");
            self.findings.push(SYNTAX.at(word.span, message).may_lose_record(&RESOURCES));
            self.skip_block();
            return None;
        }
        if colon || !matches!(extra.text, "" | "override") || open.is_none() {
            let finding = SYNTAX
                .at(word.span.to(id.span), "a block starts with its kind, a one-word id and `{`");
            let mut finding = finding.help(format!("write `{kind} {} {{`", shown(id.text)));
            if kind == word.text && extra.is_empty() {
                let brace = if open.is_none() { " {" } else { "" };
                finding = finding.fix(word.span.to(id.span), format!("{kind} {}{brace}", id.text));
            }
            self.findings.push(finding);
        }

        let mut draft =
            Draft::new(self.context.schema, table_of(kind)?, id.unquoted().text, id.span);
        if draft.record.table == "doll_parts" {
            draft.record.fields.insert("type", kind);
        }
        // Where the `{` is missing, the first field may stand on the header's line.
        if !extra.is_empty() {
            values::field(&mut draft, extra, &mut Findings::default());
        }
        self.fields(&mut draft, open.unwrap_or(id.span));
        let has_loop_end = !draft.is_faulty("loop_right");
        let mut record = draft.finish(self.findings);
        checks::measure(&mut record, self.context);
        if has_loop_end {
            checks::loop_lies_within_the_song(&record, self.findings);
        }
        Some(record)
    }

    fn scenario(&mut self, open: Span) -> Record {
        let mut draft = Draft::new(self.context.schema, "scenarios", "", open);
        self.fields(&mut draft, open);
        draft.record.id = draft.record.text("name").unwrap_or_default().to_owned();
        let mut record = draft.finish(self.findings);
        record.span = record.span_of("name");
        if record.id.is_empty() {
            record.id = self.context.folder.entry(open.file).path.to_string();
        }
        record
    }

    /// Reads fields up to and with the `}` that closes `open`. Tells whether there was one.
    fn fields(&mut self, draft: &mut Draft, open: Span) -> bool {
        while self.eat("}").is_none() {
            let Some(token) =
                self.tokens.first().copied().filter(|it| it.piece.text != "{" && !self.at_header())
            else {
                return self.unclosed(open);
            };
            self.next();
            let Some((key, value)) = values::field(draft, token.piece, self.findings) else {
                self.skip_braces();
                continue;
            };

            if value.is_empty() && self.peek(0) == "{" {
                if !self.braced(draft, key) {
                    return false;
                }
            } else if key.field.type_name() == TypeName::Group || key.field.repeats {
                let at = if value.is_empty() { token.piece.span } else { value.span };
                let message = format!("`{}` takes a block: `{{` must follow", key.name);
                self.findings.push(SYNTAX.at(at, message));
            } else {
                values::read(draft, key, value, token.line, self.context, self.findings);
                self.skip_rest_of_text(value);
            }
        }
        true
    }

    /// A text that runs on into the next lines has had its finding.
    fn skip_rest_of_text(&mut self, value: Piece) {
        if value.text.starts_with('"') && string_length(value.text).is_none() {
            let is_prose = |token: &&Token| {
                !matches!(token.piece.text, "{" | "}") && !key_and_value(token.piece).1
            };
            let mut prose = self.tokens.iter().take_while(is_prose);
            let last = prose.position(|token| token.piece.text.ends_with('"'));
            self.tokens = &self.tokens[last.map_or(0, |last| last + 1)..];
        }
    }

    fn unclosed(&mut self, open: Span) -> bool {
        let mut finding = SYNTAX
            .at(open, "this block is never closed")
            .hint(CascadeHint::Unclosed)
            .help("add a `}` after its last field");
        if let Some(next) = self.tokens.first().map(|next| next.piece.span).or(self.following) {
            finding = finding.related(next, "the next block starts here");
        }
        self.findings.push(finding);
        false
    }

    /// Passes over the braces of a field that is not known, if it has any.
    fn skip_braces(&mut self) {
        let mut depth = usize::from(self.eat("{").is_some());
        while depth > 0 {
            match self.next().map(|token| token.piece.text) {
                Some("{") => depth += 1,
                Some("}") => depth -= 1,
                Some(_) => {}
                None => break,
            }
        }
    }

    /// Reads a value that stands in braces. Tells whether they were closed.
    fn braced(&mut self, draft: &mut Draft, key: Key) -> bool {
        let Some(open) = self.eat("{") else { return false };
        if key.field.type_name() == TypeName::Group {
            let mut group = Draft::group(key.field.fields(), "block of map settings", open);
            let closed = self.fields(&mut group, open);
            let group = group.finish(self.findings);
            checks::regions_fill_the_board(&group, self.findings);
            let value = draft.record.absorb(group);
            draft.store(key, value, open, self.findings);
            return closed;
        }
        if !key.field.repeats {
            self.braced_list(draft, key, open);
            return true;
        }

        while let Some(act) = self.eat("{") {
            self.braced_list(draft, key, act);
        }
        let acts = draft.record.list(key.name).len();
        if self.eat("}").is_none() {
            let at = self.tokens.first().map_or(open, |token| token.piece.span);
            let message =
                "expected an act's settings in braces, or the `}` that ends `act_settings`";
            let finding = SYNTAX.at(at, message);
            self.findings.push(finding.related(open, "`act_settings` starts here"));
            if self.tokens.first().is_some_and(|token| !token.piece.text.contains(':')) {
                self.skip_block();
            }
        } else if acts != ACTS {
            let finding =
                OUT_OF_RANGE.at(open, format!("`{}` takes {ACTS} acts, not {acts}", key.name));
            self.findings.push(finding.help("write `{}` for an act with nothing switched on"));
        }
        true
    }

    fn braced_list(&mut self, draft: &mut Draft, key: Key, open: Span) {
        let is_word = |token: &&Token| !token.piece.text.contains(['{', '}', ':']);
        let count = self.tokens.iter().take_while(is_word).count();
        let words = self.tokens.split_off(..count).unwrap_or_default();
        let items = words.iter().flat_map(|it| values::items(it.piece));

        if !key.field.is_list() {
            let message = format!("`{}` takes one value, without braces", key.name);
            self.findings.push(SYNTAX.at(open, message));
        } else if let Some(list) = values::list(draft, key, items, self.findings) {
            draft.store(key, list, open, self.findings);
        }
        if self.eat("}").is_none() {
            self.findings.push(
                SYNTAX.at(open, "this list is never closed").help("add a `}` after its last item"),
            );
        }
    }
}
