//! The parts of a `Moment`, as JSON.

use modpacker_analysis::{Analysis, Picture};
use modpacker_core::Span;
use modpacker_core::schema::Effect;
use modpacker_report::media_name;
use modpacker_script::play::{Beat, Prompt, PromptOption, Speaker};
use serde_json::{Value, json};

/// How many lines of source are shown on each side of the one that is running.
const AROUND: usize = 4;

pub(super) fn beat(analysis: &Analysis, beat: &Beat) -> Value {
    let speaker = beat.speaker.as_ref().and_then(|it| it.name.as_ref());
    let place = analysis.place(beat.at).brief();
    json!({"kind": beat.kind, "text": beat.text, "speaker": speaker, "place": place})
}

pub(super) fn options(analysis: &Analysis, prompt: &Prompt) -> Value {
    let option = |option: &PromptOption| {
        json!({
            "text": option.text,
            "caption": option.caption,
            "isUnlikely": option.is_unlikely,
            "needs": option.closed_by.map(|at| analysis.text(at).unwrap_or_default()),
        })
    };
    prompt.options.iter().map(option).collect()
}

/// What is seen and heard. What the mod does not have itself has a name and no file.
pub(super) fn stage(analysis: &Analysis, speaker: &Speaker, music: Option<&str>) -> Value {
    let asset = |effect, name: Option<&str>, frame: Option<u32>| {
        let name = name.filter(|name| !name.is_empty())?;
        let file = analysis.staged(effect, name);
        let strip = file.and_then(Picture::of).map(|it| it.width / it.height.max(1));
        let frame = frame.zip(strip).filter(|(_, frames)| *frames > 1);
        Some(json!({
            "name": name,
            "file": file.and_then(|file| media_name(file, &analysis.summary)),
            "frame": frame.map(|(frame, frames)| [frame.min(frames - 1), frames]),
        }))
    };
    json!({
        "portrait": asset(Effect::Portrait, speaker.portrait.as_deref(), speaker.frame),
        "background": asset(Effect::Background, speaker.background.as_deref(), None),
        "music": asset(Effect::Music, music, None),
    })
}

pub(super) fn source(analysis: &Analysis, at: Span) -> Option<Value> {
    let (source, place) = (analysis.source(at.file)?, analysis.place(at));
    let first = place.line.saturating_sub(AROUND).max(1);
    let numbers = first..=(place.line + AROUND).min(source.line_of(source.text.len()));
    let lines = Vec::from_iter(numbers.map(|number| &source.text[source.line(number)]));
    Some(json!({"path": place.path, "line": place.line, "first": first, "lines": lines}))
}
