//! Checks a value against its field, whatever format it came from. The game file is the truth, so
//! each breach is an error.

use compact_str::ToCompactString;
use foldhash::HashSet;
use modpacker_core::draft::{bad_range, choice, out_of_range};
use modpacker_core::rules::{
    MISSING_FIELD, OUT_OF_RANGE, REPEATED_FIELD, UNCLEAR_VALUE, UNKNOWN_FIELD, WRONG_TYPE,
};
use modpacker_core::schema::{FieldSet, Severity, Type};
use modpacker_core::spelling::{made_plain, wrong_type};
use modpacker_core::{
    Context, FileId, FileUse, Finding, Findings, Key, Mentions, Name, Reading, Reference, Span,
    Spelling, a, nearest, plural, shown,
};
use modpacker_format::{Fields, Value};
use unicode_normalization::UnicodeNormalization;

use super::documents::{in_cell, is_annotation};
use super::node::{Kind, Member, Node, position_of};
use super::paths;
use super::scalars::{self, DIALECT, Fractions};

const AS_TEXT: &str = "format the column as text in the spreadsheet, and type the value again";

/// A value is wrong, and has its finding.
pub(super) struct Faulty;

/// `None` for a value that is left out.
pub(super) type Bound = Result<Option<Value>, Faulty>;

#[derive(Default)]
pub(super) struct Binder<'a> {
    /// `None` for the defaults in a game file, whose files cannot be looked up.
    pub context: Option<&'a Context<'a>>,
    pub findings: Findings,
    pub mentions: Mentions,
    pub files: Vec<FileUse>,
    pub fractions: Fractions,
    /// The position of the record that is being bound.
    pub owner: u32,
    /// The unknown keys that have a finding already.
    pub warned: HashSet<String>,
}

/// What the members of a map give each field.
pub(super) struct Members<'n, 'a> {
    pub values: Vec<Option<&'n Node<'a>>>,
    /// The fields whose name was misspelt, and which are therefore not also missing.
    pub misspelt: Vec<usize>,
}

impl Binder<'_> {
    pub(super) fn fault<T>(&mut self, finding: Finding) -> Result<T, Faulty> {
        self.findings.push(finding.severity(Severity::Error));
        Err(Faulty)
    }

    pub(super) fn field(&mut self, key: Key, node: &Node) -> Bound {
        let Key { name, field } = key;
        match &node.kind {
            Kind::Empty => return Ok(None),
            Kind::Text(text)
                if text.is_empty()
                    && (field.required || !matches!(field.ty, Type::Text | Type::Data)) =>
            {
                return Ok(None);
            }
            _ => {}
        }
        if field.list || matches!(field.ty, Type::Group | Type::Range | Type::Data) {
            match in_cell(node) {
                Some(Ok(parsed)) => return self.field(key, &parsed),
                Some(Err(finding)) if field.ty == Type::Group => return self.fault(*finding),
                _ => {}
            }
        }
        if !field.list {
            return self.one(key, node).map(Some);
        }
        let items = match node.members() {
            Some(columns) if field.ty != Type::Data => side_by_side(columns, node).into(),
            _ => node.split(),
        };
        let items = items.iter().filter(|item| !item.is_empty());
        let values: Vec<_> = items.map(|item| self.one(key, item)).collect();
        let (count, values) = (values.len(), values.into_iter().collect::<Result<Value, _>>()?);
        let wanted = match (field.len, field.min_len, field.max_len) {
            (Some(exact), ..) if count != exact => plural(exact, "value"),
            (_, Some(least), _) if count < least => format!("at least {}", plural(least, "value")),
            (.., Some(most)) if count > most => format!("at most {}", plural(most, "value")),
            _ => return Ok(Some(values)),
        };
        self.fault(OUT_OF_RANGE.at(node.span, format!("`{name}` takes {wanted}, not {count}")))
    }

    /// A value, or one item of a list.
    fn one(&mut self, key: Key, node: &Node) -> Result<Value, Faulty> {
        let (Key { name, field }, at) = (key, node.span);
        if let Kind::Faulty(why) = node.kind {
            let help = "open the workbook in a spreadsheet, correct the formula, and save it";
            return self
                .fault(UNCLEAR_VALUE.at(at, format!("`{name}` has no value: {why}")).help(help));
        }
        let written = match (field.ty, node.text()) {
            (_, Some(text)) if matches!(node.kind, Kind::Cell(_)) && scalars::is_failure(text) => {
                let message =
                    format!("`{name}` holds `{text}`, which is a formula that has failed");
                return self
                    .fault(UNCLEAR_VALUE.at(at, message).help("correct it in the spreadsheet"));
            }
            (Type::Data, _) => return Ok(node.value()),
            (Type::Group, _) => return self.group(key, node),
            (Type::Range, None) => return self.range(key, node),
            (Type::Text, Some(text)) => return Ok(text.into()),
            (_, Some(text)) => text.trim(),
            (_, None) => {
                let found = if node.items().is_some() { "a list" } else { "a map" };
                return self
                    .fault(WRONG_TYPE.at(at, format!("`{name}` takes one value, not {found}")));
            }
        };
        match field.ty {
            Type::Choice => Ok(choice(key, written.into(), at, &mut self.findings)),
            Type::File => paths::follow(self, key, written, at),
            Type::Ref => self.reference(key, written, node),
            _ => self.plain(key, written, node),
        }
    }

    /// A number, a range or a switch.
    fn plain(&mut self, key: Key, written: &str, node: &Node) -> Result<Value, Faulty> {
        let (ty, at, mut text) = (key.field.ty, node.span, made_plain(written));
        if !text.is_ascii() {
            text = String::from_iter(text.nfkc()).into();
        }
        let ungrouped =
            scalars::ungrouped(&text).filter(|_| matches!(ty, Type::Int | Type::Number));
        let value = match (ty, &node.kind) {
            (_, Kind::Cell(_)) if ungrouped.is_some() => {
                ungrouped.and_then(|it| DIALECT.read(ty, &it))
            }
            (_, Kind::Date(_)) => None,
            (Type::Number, Kind::Cell(_)) => self.fractions.read(&text, at).map(Value::from),
            (Type::Int, Kind::Number(_)) if !scalars::is_shortened(&text) => {
                DIALECT.read(ty, &text).or_else(|| Some(node.value().as_int()?.into()))
            }
            (Type::Range, _) => DIALECT.read(ty, &text.replace("..", "-")),
            _ => DIALECT.read(ty, &text),
        };
        let Some(value) = value else {
            self.intact(key, node, Severity::Error)?;
            let is_huge = ty == Type::Int && text.parse::<i128>().is_ok();
            let wanted =
                if is_huge { "a whole number that fits in 64 bits" } else { DIALECT.wanted(ty) };
            return self.fault(wrong_type(key.name, wanted, written, at));
        };
        let breach = if ty == Type::Range { bad_range } else { out_of_range };
        self.findings.extend(breach(key, &value, at));
        Ok(value)
    }

    /// Reports a value that a spreadsheet has rewritten. `if_date` is the severity for a text that
    /// only looks like a date.
    pub(super) fn intact(
        &mut self,
        key: Key,
        node: &Node,
        if_date: Severity,
    ) -> Result<(), Faulty> {
        let (what, severity) = match &node.kind {
            Kind::Date(_) => ("a date", Severity::Error),
            Kind::Cell(text) | Kind::Number(text) if scalars::is_shortened(text) => {
                ("a shortened number", Severity::Error)
            }
            Kind::Cell(text) if scalars::is_date(text) => ("a date", if_date),
            _ => return Ok(()),
        };
        let text = shown(node.text().unwrap_or_default());
        let message = format!(
            "`{}` holds `{text}`: a spreadsheet has probably turned it into {what}",
            key.name
        );
        self.findings.push(UNCLEAR_VALUE.at(node.span, message).severity(severity).help(AS_TEXT));
        if severity == Severity::Error { Err(Faulty) } else { Ok(()) }
    }

    fn reference(&mut self, key: Key, written: &str, node: &Node) -> Result<Value, Faulty> {
        let field = key.field;
        let number = field.names_numbers.then(|| scalars::int(written)).flatten();
        if number.is_none() {
            self.intact(key, node, Severity::Warning)?;
        }
        let is_canonical =
            written.starts_with(|c| matches!(c, '1'..='9')) && !written.contains(['.', ',']);
        let id = number
            .filter(|_| !is_canonical)
            .map_or_else(|| written.into(), |it| it.to_compact_string());
        if !field.values.iter().any(|word| *word == id) {
            self.mentions.add(field, id, node.span, self.owner);
        }
        Ok(number.map_or_else(|| written.into(), Value::from))
    }

    /// `[4, 9]`, or `{min, max}`.
    fn range(&mut self, key: Key, node: &Node) -> Result<Value, Faulty> {
        let ends = match (node.items(), node.members()) {
            (Some([min, max]), _) => Some((min, max)),
            (_, Some([_, _])) => node.get("min").zip(node.get("max")),
            _ => None,
        };
        let int = |end: &Node| (DIALECT.int)(end.text()?);
        let Some((min, max)) = ends.and_then(|(min, max)| int(min).zip(int(max))) else {
            let message = format!("`{}` needs two whole numbers, `min` and `max`", key.name);
            return self.fault(WRONG_TYPE.at(node.span, message));
        };
        let range = Fields::new().with("min", min).with("max", max).into();
        self.findings.extend(bad_range(key, &range, node.span));
        Ok(range)
    }

    fn group(&mut self, Key { name, field }: Key, node: &Node) -> Result<Value, Faulty> {
        let Some(members) = node.members() else {
            let part = field.fields.keys().next().map_or("", String::as_str);
            let finding = WRONG_TYPE.at(node.span, format!("`{name}` needs a map of its fields"));
            return self.fault(
                finding.help(format!("in a sheet, each has a column, such as `{name}.{part}`")),
            );
        };
        let whose = format!("`{name}`");
        let Members { values, misspelt } = self.members(&field.fields, &whose, members);
        let (mut fields, mut is_sound) = (Fields::new(), true);
        for (position, (name, field)) in field.fields.iter().enumerate() {
            let key = Key { name, field };
            match values[position].map_or(Ok(None), |node| self.field(key, node)) {
                Ok(Some(value)) => fields.insert(name.as_str(), value),
                Ok(None) if field.required && !misspelt.contains(&position) => {
                    is_sound = self.missing(key, &whose, node.span).is_ok();
                }
                Ok(None) => {
                    field.default.iter().for_each(|it| fields.insert(name.as_str(), it.clone()))
                }
                Err(Faulty) => is_sound = false,
            }
        }
        if is_sound { Ok(fields.into()) } else { Err(Faulty) }
    }

    pub(super) fn missing(&mut self, Key { name, field }: Key, whose: &str, at: Span) -> Bound {
        let help = format!("add `{name}`. {}", field.doc);
        self.fault(
            MISSING_FIELD
                .at(at, format!("{whose} has no `{name}`"))
                .help(help.trim_end_matches(['.', ' '])),
        )
    }

    /// Finds each member's field. `whose` is what messages call the map.
    pub(super) fn members<'n, 'a>(
        &mut self,
        fields: &FieldSet,
        whose: &str,
        members: &'n [Member<'a>],
    ) -> Members<'n, 'a> {
        let names = || fields.keys().map(String::as_str);
        let mut found = Members { values: vec![None; fields.len()], misspelt: Vec::new() };
        let mut unknown = Vec::new();
        for member in members.iter().filter(|member| !is_annotation(member)) {
            let Member { name, at, value } = member;
            let Some(position) =
                fields.get_index_of(&**name).or_else(|| position_of(name, names()))
            else {
                unknown.extend(Some(member).filter(|_| !name.starts_with(['#', '/'])));
                continue;
            };
            if let Some(earlier) = found.values[position].replace(value) {
                let finding = REPEATED_FIELD.at(*at, format!("`{}` is given twice", shown(name)));
                self.findings.push(
                    finding.related(earlier.span, "also given here").severity(Severity::Error),
                );
            }
        }
        for Member { name, at, .. } in unknown {
            let free = names().zip(&found.values).filter(|(_, value)| value.is_none());
            let meant = nearest(name, free.map(|(name, _)| name));
            let needed = meant
                .and_then(|meant| fields.get_index_of(meant))
                .filter(|at| fields[*at].required);
            let finding = UNKNOWN_FIELD.at(*at, format!("{whose} has no field `{}`", shown(name)));
            if needed.is_some() {
                found.misspelt.extend(needed);
                self.findings.push(finding.suggest(meant).severity(Severity::Error));
            } else if self.warned.insert(format!("{whose} {name}")) {
                self.findings.push(match meant {
                    Some(_) => finding.suggest(meant),
                    None => {
                        finding.help("it is not read: add the field to the game file, or remove it")
                    }
                });
            }
        }
        found
    }
}

/// The items of a list of groups whose fields each have a column: `fly|reed` beside `10|25`. Any
/// other map is a list of one.
fn side_by_side<'n>(columns: &'n [Member], whole: &Node<'n>) -> Vec<Node<'n>> {
    if !columns.iter().any(|column| matches!(column.value.kind, Kind::Cell(_))) {
        return vec![whole.clone()];
    }
    let cells: Vec<_> = columns.iter().map(|column| column.value.split()).collect();
    let item = |position: usize| {
        let parts = columns.iter().zip(&cells).filter_map(|(column, cells)| {
            let value = cells.get(position).filter(|cell| !cell.is_empty())?.clone();
            Some(Member { name: column.name.as_ref().into(), at: value.span, value })
        });
        let members: Vec<_> = parts.collect();
        Some(Node { span: members.first()?.at, kind: Kind::Map(members) })
    };
    (0..cells.iter().map(|cells| cells.len()).max().unwrap_or(0)).filter_map(item).collect()
}

/// Looks up the ids and the files that defaults name. They are reported at `file`, one of the table's.
pub(super) fn check_defaults(
    fields: &'static FieldSet,
    file: FileId,
    context: &Context,
    reading: &mut Reading,
) {
    for (name, field) in fields {
        check_defaults(&field.fields, file, context, reading);
        let values =
            field.default.iter().flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
        for value in values {
            let text = value.as_str().map_or_else(|| value.to_compact_string(), Name::from);
            if field.ty == Type::Ref && !field.values.iter().any(|word| *word == text) {
                reading.references.push(Reference {
                    severity: Some(Severity::Error),
                    spelling: Some(Spelling::Derived),
                    help: Some("the game file names it as a default"),
                    ..Reference::new(&field.to, text, file.whole())
                });
            } else if field.ty == Type::File && !field.may_be_absent {
                match context.folder.find(&text) {
                    Some(found) => {
                        reading.files.push(FileUse::at(found, found.whole(), field.media))
                    }
                    None if paths::of_base(context, &text).is_some() => {}
                    None => {
                        let help = format!(
                            "the game file names it as the default of {}",
                            a(&format!("`{name}`"))
                        );
                        reading
                            .findings
                            .push(context.folder.missing(&text, file.whole()).help(help));
                    }
                }
            }
        }
    }
}
