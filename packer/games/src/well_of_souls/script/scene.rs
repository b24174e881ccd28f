//! Reads the lines of one scene, with no knowledge of the others, so that the result can be kept.

use std::sync::Arc;

use modpacker_core::{Findings, Record, StoredRecord};
use modpacker_format::internal::RecordWriter;
use modpacker_script::flow::{Op, Script, Start, Step};

use super::labels::Labels;
use super::parse;
use super::program::HiddenUses;
use super::speakers::SceneTexts;
use super::stage::Stage;
use super::statement::{Command, ParsedLine, Pasted, Statement};
use crate::aliases::Context;
use crate::well_of_souls::reader::{Notes, Reader};
use crate::well_of_souls::rules::STRAY_WORLD_LINE;
use crate::well_of_souls::syntax::ValueNode;

/// A scene, or the lines above the first one.
#[derive(Default)]
pub(in crate::well_of_souls) struct Scene {
    /// `None` unless a `SCENE` line gives a number.
    pub(super) record: Option<StoredRecord>,
    pub(super) notes: Notes,
    pub(super) tokens: Vec<Record>,
    /// The ranges of each `OFFER2`.
    pub(super) offers: Vec<Vec<ValueNode>>,
    pub(super) labels: Arc<Labels>,
    pub(super) script: Option<Script>,
    pub(super) hints: HiddenUses,
}

struct SceneReader<'a> {
    context: &'a Context<'a>,
    scene: Scene,
    /// They join its notes at the end. Here their number has a limit.
    findings: Findings,
    record: Record,
    labels: Labels,
    has_header: bool,
    has_stray_line: bool,
    stage: Stage,
    texts: SceneTexts,
    steps: Vec<Step>,
    /// The CBOR of its steps, one after another.
    stored: Vec<u8>,
}

impl Scene {
    /// Only the first of `lines` may open a scene.
    pub(super) fn read(lines: &[Pasted], context: &Context) -> Self {
        let mut reader = SceneReader {
            context,
            scene: Self::default(),
            findings: Findings::default(),
            record: Record::new("scenes", "", lines[0].line.span),
            labels: Labels::default(),
            has_header: false,
            has_stray_line: false,
            stage: Stage::default(),
            texts: SceneTexts::default(),
            steps: Vec::with_capacity(lines.len() + 1),
            stored: Vec::new(),
        };
        for pasted in lines {
            let parse = |line| parse::line(line, context);
            // A line's tree is large, so it is kept only if the line is known to come again.
            if !pasted.is_first()
                && let Some(parsed) = pasted.line.kept_parse("scenes", parse)
            {
                reader.add(pasted, parsed);
            } else {
                reader.add(pasted, &parse(*pasted.line));
            }
        }
        reader.finish()
    }
}

impl SceneReader<'_> {
    fn add(&mut self, pasted: &Pasted, parsed: &ParsedLine) {
        let ParsedLine { statement, notes, step, hints, stored } = parsed;
        if pasted.is_first() {
            self.add_faults(notes);
            self.texts.add(statement, &notes.texts);
            self.scene.hints.unclear.extend_from_slice(&hints.unclear);
            self.scene.hints.outside.extend_from_slice(&hints.outside);
        }
        self.add_names(notes);
        self.labels.add(pasted, parsed);
        if !stored.is_empty() {
            self.stored.extend(stored);
            self.record.script.push(pasted.line.span);
        }
        match statement {
            Statement::Scene { number, at, header } => {
                let id = number.map(|it| it.to_string()).unwrap_or_default();
                self.record = Record::new("scenes", id, *at);
                self.record.fields = header.fields();
                self.has_header = true;
            }
            Statement::Label { .. } => self.stage.forget_actors(),
            Statement::Command(command) => self.run(command, pasted.is_first()),
            _ => {}
        }
        if self.has_header {
            self.steps.push(step.clone());
        } else {
            self.add_outside(pasted, parsed);
        }
    }

    fn add_faults(&mut self, notes: &Notes) {
        self.findings.extend(notes.findings.iter().cloned());
        self.scene.notes.checks.extend_from_slice(&notes.checks);
        self.scene.notes.computed_files.extend_from_slice(&notes.computed_files);
    }

    fn add_names(&mut self, notes: &Notes) {
        self.scene.notes.references.extend_from_slice(&notes.references);
        self.scene.notes.files.extend_from_slice(&notes.files);
        self.scene.notes.occurrences.extend_from_slice(&notes.occurrences);
    }

    /// A line above the first scene.
    fn add_outside(&mut self, pasted: &Pasted, ParsedLine { statement, notes, .. }: &ParsedLine) {
        let is_token = matches!(statement, Statement::Command(Command { name: "TOKEN", .. }));
        if !is_token && !self.has_stray_line {
            let message =
                "the lines from here to the first `SCENE` belong to no scene, so they never run";
            self.findings.push(STRAY_WORLD_LINE.at(pasted.line.span, message));
            self.has_stray_line = true;
        }
        let unclear = &mut self.scene.hints.unclear;
        unclear.extend(notes.occurrences.iter().map(|it| it.name.clone()));
        unclear.extend(notes.references.iter().map(|it| it.id.clone()));
    }

    /// What a command means for the lines after it, and for the rest of the world.
    fn run(&mut self, command: &Command, is_first_paste: bool) {
        let ((), notes) = Reader::run(self.context, |reader| self.stage.run(command, reader));
        let counts = is_first_paste && !command.is_doubtful;
        if counts {
            self.add_faults(&notes);
        }
        if command.name == "OFFER2" {
            let ranges = command.arguments.get("ranges");
            self.scene.offers.extend(ranges.map(|ranges| ranges.items().to_vec()));
        } else if command.name == "TOKEN"
            && counts
            && let Some((number, at)) =
                command.arguments.get("id").and_then(|id| Some((id.int()?, id.span)))
        {
            let mut token = Record::new("tokens", number.to_string(), at);
            token.fields = command.arguments.fields();
            self.scene.tokens.push(token);
        }
    }

    fn finish(self) -> Scene {
        let Self { mut scene, mut record, mut labels, has_header, mut steps, stored, .. } = self;
        if has_header {
            let (id, at) = (record.id.as_str().into(), record.span);
            steps.push(Step::unwritten(Op::RunOn, at));
            let start = if record.id.is_empty() { Start::ByItself } else { Start::WhenLedTo };
            scene.script = Some(Script { id, at, steps: steps.into(), start, is_uncertain: false });
        }
        let mut script = Vec::with_capacity(stored.len() + 5);
        let mut writer = RecordWriter::new(&mut script);
        writer.start_list(record.script.len());
        writer.encoded(&stored);
        record.encoded = Some(("script", script));
        if !record.id.is_empty() {
            scene.record = Some(record.stored());
        }

        scene.notes.texts = self.texts.finish(&record.id);
        scene.notes.findings = self.findings.into_sorted();
        scene.notes.references.shrink_to_fit();
        scene.notes.occurrences.shrink_to_fit();
        labels.follow_own_jumps();
        scene.labels = Arc::new(labels);
        scene
    }
}
