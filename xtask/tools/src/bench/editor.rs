//! The language server, as an editor meets it.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use modpacker_core::{Source, is_text, size};
use serde_json::{Value, json};
use wait4::Wait4;

use super::timing::{RUNS, against};
use crate::{Result, files, modpacker};

/// Edits are spread over this many of the files that name something, from small to large.
const FILES: usize = 10;

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// A file, and the position at the end of a name in it.
struct Sample {
    uri: String,
    text: String,
    position: Value,
}

impl Editor {
    fn start(root: &Path) -> Result<Self> {
        let mut command = Command::new(modpacker()?);
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
        let mut editor = Self { server, input, output: BufReader::new(output) };
        // Those of VS Code that bear on the times.
        let completion = json!({"completionList": {"itemDefaults": ["editRange"]}});
        let document = json!({
            "completion": completion,
            "hover": {"contentFormat": ["markdown"]},
            "publishDiagnostics": {"versionSupport": true, "relatedInformation": true, "codeDescriptionSupport": true},
        });
        let can = json!({"general": {"markdown": {}}, "textDocument": document});
        editor.request("initialize", json!({"rootUri": uri(root), "capabilities": can}))?;
        editor.notify("initialized", json!({}))?;
        Ok(editor)
    }

    /// Gives the server's peak memory.
    fn stop(mut self) -> Result<u64> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        Ok(self.server.wait4()?.rusage.maxrss)
    }
    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification { method: method.into(), params }).write(&mut self.input)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Ok(Message::read(&mut self.output)?.ok_or("the server has ended")?)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        Message::from(Request { id: 1.into(), method: method.into(), params })
            .write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return Ok(response.response_result.map_err(|error| error.message)?);
            }
        }
    }

    /// Sends a document's new `version`. Gives the time to its first findings, and to all of the mod's.
    fn time_findings(&mut self, method: &str, params: Value) -> Result<[Duration; 2]> {
        let (started, document) = (Instant::now(), params["textDocument"].clone());
        self.notify(method, params)?;
        let is_it =
            |it: &Value| it["uri"] == document["uri"] && it["version"] == document["version"];
        while !matches!(self.receive()?, Message::Notification(it) if is_it(&it.params)) {}
        let first = started.elapsed();

        // It is answered once the findings of the whole analysis are sent.
        let position = json!({"line": 0, "character": 0});
        self.request(
            "textDocument/definition",
            json!({"textDocument": document, "position": position}),
        )?;
        Ok([first, started.elapsed()])
    }
}

fn uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/").replace('%', "%25").replace(' ', "%20");
    format!("file:///{}", path.trim_start_matches('/'))
}

/// The hint of a record's name stands at the end of its id.
fn samples(root: &Path) -> Result<Vec<Sample>> {
    let (mut editor, mut all) = (Editor::start(root)?, Vec::new());
    let whole =
        json!({"start": {"line": 0, "character": 0}, "end": {"line": i32::MAX, "character": 0}});
    for path in files(root)?.into_iter().map(|file| root.join(file)) {
        let (uri, bytes) = (uri(&path), std::fs::read(&path)?);
        if !is_text(&bytes) {
            continue;
        }
        let params = json!({"textDocument": {"uri": uri}, "range": whole});
        let hints = editor.request("textDocument/inlayHint", params)?;
        let names =
            Vec::from_iter(hints.as_array().into_iter().flatten().filter(|it| it["kind"] == 1));
        if let Some(hint) = names.get(names.len() / 2) {
            all.push(Sample {
                uri,
                text: Source::decode(&bytes).text,
                position: hint["position"].clone(),
            });
        }
    }
    editor.stop()?;
    all.sort_by_key(|sample| std::cmp::Reverse(sample.text.len()));
    let step = all.len().div_ceil(FILES).max(1);
    Ok(all.into_iter().step_by(step).collect())
}

/// One session in which a digit is typed at the end of an id and taken back, `edits` times in all.
/// Gives the times by what they are of, and the server's peak memory.
fn session(root: &Path, samples: &[Sample], edits: usize) -> Result<([Vec<Duration>; 6], u64)> {
    let started = Instant::now();
    let mut editor = Editor::start(root)?;
    let mut times: [Vec<_>; 6] = Default::default();
    for Sample { uri, text, .. } in samples {
        let document = json!({"uri": uri, "version": 0, "languageId": "plaintext", "text": text});
        editor.time_findings("textDocument/didOpen", json!({"textDocument": document}))?;
        if times[0].is_empty() {
            times[0].push(started.elapsed());
        }
    }
    for (edit, Sample { uri, position, .. }) in samples.iter().cycle().take(edits / 2).enumerate() {
        let mut after = position.clone();
        after["character"] = (position["character"].as_u64().unwrap_or(0) + 1).into();
        for (step, (end, text)) in [(position, "9"), (&after, "")].into_iter().enumerate() {
            let change = json!({"range": {"start": position, "end": end}, "text": text});
            let document = json!({"uri": uri, "version": 2 * edit + step + 1});
            let params = json!({"textDocument": document, "contentChanges": [change]});
            let [of_file, all] = editor.time_findings("textDocument/didChange", params)?;
            times[1].push(of_file);
            times[2].push(all);
        }
        for (method, times) in ["hover", "definition", "completion"].iter().zip(&mut times[3..]) {
            let params = json!({"textDocument": {"uri": uri}, "position": position});
            let started = Instant::now();
            editor.request(&format!("textDocument/{method}"), params)?;
            times.push(started.elapsed());
        }
    }
    Ok((times, editor.stop()?))
}

/// Prints the rows for the mod in `folder`, if any of its files names a record.
pub(super) fn editor(folder: &Path, seven_zip: Option<f64>) -> Result<()> {
    let root = modpacker_pipeline::real_path(folder)?;
    let samples = samples(&root)?;
    if samples.is_empty() {
        return Ok(());
    }
    let (_, early_memory) = session(&root, &samples, 100)?;
    let (mut times, memory) = session(&root, &samples, 1000)?;
    for _ in 1..RUNS {
        times[0].append(&mut session(&root, &samples[..1], 0)?.0[0]);
    }
    let labels = [
        "first findings",
        "keystroke to the file's findings",
        "keystroke to all findings",
        "hover",
        "definition",
        "completion",
    ];
    for (label, mut times) in labels.into_iter().zip(times) {
        times.sort();
        let [median, high] =
            [50, 95].map(|percent| times[times.len() * percent / 100].as_secs_f64());
        let against = against(median, &[("7-Zip", seven_zip)]);
        println!(
            "| | `lsp`, {label} | {median:.4} s; 95th percentile {high:.4} s | {against} | | |"
        );
    }
    println!(
        "| | `lsp`, after 100 and 1,000 edits | | | {} and {} | |",
        size(early_memory),
        size(memory)
    );
    Ok(())
}
