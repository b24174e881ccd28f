//! An editor with a sandbox open. In a snippet of text, `‸` stands for the cursor.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request, RequestId, ResponseError};
use modpacker_core::Source;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(super) struct Editor<'a> {
    pub sandbox: &'a Sandbox,
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    count: i32,
    /// The open documents. Here and below, paths lead from the sandbox.
    pub texts: BTreeMap<String, String>,
    pub diagnostics: BTreeMap<String, Vec<Value>>,
    /// The method of all that the server has sent unasked.
    pub heard: Vec<String>,
    /// The last that our extension has got.
    pub status: Value,
    /// The server's capabilities.
    pub offered: Value,
}

/// What a usual editor announces.
fn usual_capabilities() -> Value {
    let markdown = json!(["markdown", "plaintext"]);
    let kinds = json!({"valueSet": Vec::from_iter(1..=25)});
    json!({
        "workspace": {
            "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]},
            "symbol": {"symbolKind": kinds},
        },
        "textDocument": {
            "codeAction": {"codeActionLiteralSupport": {}, "isPreferredSupport": true},
            "completion": {"completionItem": {"documentationFormat": markdown}, "completionItemKind": kinds},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds},
            "hover": {"contentFormat": markdown},
            "publishDiagnostics": {
                "relatedInformation": true,
                "codeDescriptionSupport": true,
                "versionSupport": true,
                "tagSupport": {"valueSet": [1]},
            },
            "rename": {"prepareSupport": true},
            "signatureHelp": {"signatureInformation": {
                "documentationFormat": markdown,
                "parameterInformation": {"labelOffsetSupport": true},
            }},
        },
    })
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

pub(super) fn offset(text: &str, wanted: &Value) -> usize {
    let lines = text.split_inclusive('\n').take(wanted["line"].as_u64().unwrap() as usize);
    let mut later =
        (lines.map(str::len).sum()..=text.len()).filter(|at| text.is_char_boundary(*at));
    later
        .find(|at| position(text, *at) == *wanted)
        .unwrap_or_else(|| panic!("no {wanted} in {text}"))
}

impl<'a> Editor<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, folders: &[&str]) -> Self {
        Self::that_can(sandbox, folders, json!({}))
    }

    pub(super) fn with_our_extension(sandbox: &'a Sandbox, folders: &[&str]) -> Self {
        Self::that_can(sandbox, folders, json!({"experimental": {"modpackerStatus": true}}))
    }

    /// It has `more` than the usual capabilities.
    pub(super) fn that_can(sandbox: &'a Sandbox, folders: &[&str], more: Value) -> Self {
        let mut capabilities = usual_capabilities();
        capabilities.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        Self::that_can_only(sandbox, folders, capabilities)
    }

    pub(super) fn that_can_only(
        sandbox: &'a Sandbox,
        folders: &[&str],
        capabilities: Value,
    ) -> Self {
        let mut command = sandbox.command("lsp --stdio --clientProcessId=1");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        let (texts, diagnostics, heard, status, offered) = Default::default();
        let output = BufReader::new(output);
        let mut editor = Self {
            sandbox,
            server,
            input,
            output,
            count: 0,
            texts,
            diagnostics,
            heard,
            status,
            offered,
        };
        let folders = Value::from_iter(folders.iter().map(|it| json!({"uri": editor.uri(it)})));
        let params = json!({"workspaceFolders": folders, "capabilities": capabilities});
        editor.offered = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    /// As VS Code spells it.
    pub(super) fn uri(&self, path: &str) -> String {
        let path = self.sandbox.path(path).to_string_lossy().replace('\\', "/");
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(byte).into(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
            _ => format!("%{byte:02X}"),
        };
        format!("file:///{}", String::from_iter(path.trim_matches('/').bytes().map(escape)))
    }

    /// It is left escaped.
    pub(super) fn path(&self, uri: &Value) -> String {
        let path = uri.as_str().unwrap().strip_prefix(&format!("{}/", self.uri("")));
        path.unwrap_or_else(|| panic!("{uri} is not in the sandbox")).into()
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params })
            .write(&mut self.input)
            .unwrap();
    }

    /// Sends what no JSON library would write.
    pub(super) fn send_raw(&mut self, body: &[u8]) {
        write!(self.input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        self.input.write_all(body).unwrap();
    }

    pub(super) fn send(&mut self, method: &str, params: Value) -> RequestId {
        self.count += 1;
        let request = Request { id: self.count.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input).unwrap();
        self.count.into()
    }

    /// Takes one message, and gives it if it is an answer.
    pub(super) fn receive(&mut self) -> Option<lsp_server::Response> {
        match Message::read(&mut self.output).unwrap().expect("the server has ended") {
            Message::Response(response) => return Some(response),
            Message::Request(request) => self.heard.push(request.method),
            Message::Notification(Notification { method, params }) => {
                if method == "textDocument/publishDiagnostics" {
                    self.diagnostics
                        .insert(self.path(&params["uri"]), items(&params["diagnostics"]).into());
                }
                if method == "modpacker/status" {
                    self.status = params;
                }
                self.heard.push(method);
            }
        }
        None
    }

    pub(super) fn try_request(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<Value, ResponseError> {
        let id = self.send(method, params);
        loop {
            if let Some(response) = self.receive().filter(|response| response.id == id) {
                return response.response_result;
            }
        }
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    pub(super) fn text(&self, path: &str) -> String {
        self.texts
            .get(path)
            .cloned()
            .unwrap_or_else(|| Source::decode(&self.sandbox.read(path)).text)
    }

    pub(super) fn open_as(&mut self, path: &str, text: &str) {
        let document =
            json!({"uri": self.uri(path), "languageId": "plaintext", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.texts.insert(path.into(), text.into());
    }

    pub(super) fn open(&mut self, path: &str) {
        if !self.texts.contains_key(path) {
            self.open_as(path, &self.text(path));
        }
    }

    pub(super) fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
        self.texts.remove(path);
    }

    pub(super) fn splice(&mut self, path: &str, bytes: std::ops::Range<usize>, new: &str) {
        self.open(path);
        self.count += 1;
        let text = self.texts.get_mut(path).unwrap();
        let range = json!({"start": position(text, bytes.start), "end": position(text, bytes.end)});
        text.replace_range(bytes, new);
        let document = json!({"uri": self.uri(path), "version": self.count});
        let changes = [json!({"range": range, "text": new})];
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    /// Types `new` over `old`, and does not save.
    #[track_caller]
    pub(super) fn edit(&mut self, path: &str, old: &str, new: &str) {
        let start = self.text(path).find(old).unwrap_or_else(|| panic!("{path} lacks {old:?}"));
        self.splice(path, start..start + old.len(), &new.replace('‸', ""));
    }

    pub(super) fn disk_changed(&mut self, path: &str) {
        let changes = [json!({"uri": self.uri(path), "type": 2})];
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    }

    /// The parameters of a request about the cursor of `snippet`, and about all of its file.
    #[track_caller]
    pub(super) fn at(&self, path: &str, snippet: &str) -> Value {
        let text = self.text(path);
        let start = text
            .find(&snippet.replace('‸', ""))
            .unwrap_or_else(|| panic!("{path} lacks {snippet:?}"));
        json!({
            "textDocument": {"uri": self.uri(path)},
            "position": position(&text, start + snippet.find('‸').unwrap_or(0)),
            "range": {"start": position(&text, 0), "end": position(&text, text.len())},
            "context": {"includeDeclaration": true},
        })
    }

    #[track_caller]
    pub(super) fn ask(&mut self, method: &str, path: &str, snippet: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(path, snippet))
    }

    #[track_caller]
    pub(super) fn hover(&mut self, path: &str, snippet: &str) -> String {
        self.ask("hover", path, snippet)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Each record of the outline as `name (detail)`, and each of its fields after a dot.
    pub(super) fn outline(&mut self, path: &str) -> Vec<String> {
        let shown = |it: &Value| {
            format!("{} ({})", it["name"].as_str().unwrap(), it["detail"].as_str().unwrap_or(""))
        };
        let mut lines = Vec::new();
        for symbol in items(&self.ask("documentSymbol", path, "")) {
            lines.push(shown(symbol));
            lines.extend(items(&symbol["children"]).iter().map(|it| format!(".{}", shown(it))));
        }
        lines
    }

    /// Types `new` over `old`, and gives the text after each completion at its cursor, by label.
    #[track_caller]
    pub(super) fn completions(
        &mut self,
        path: &str,
        old: &str,
        new: &str,
    ) -> Vec<(String, String)> {
        self.findings();
        let cursor = self.text(path).find(old).unwrap() + new.find('‸').unwrap();
        self.edit(path, old, new);
        let (text, mut params) = (self.text(path), self.at(path, ""));
        params["position"] = position(&text, cursor);

        let list = self.request("textDocument/completion", params);
        self.close(path);
        Vec::from_iter(items(&list["items"]).iter().map(|item| {
            let (edit, mut after) = (&item["textEdit"], text.clone());
            let [start, end] = ["start", "end"].map(|it| offset(&text, &edit["range"][it]));
            after.replace_range(start..end, edit["newText"].as_str().unwrap());
            (item["label"].as_str().unwrap().into(), after)
        }))
    }

    /// The text in `range`.
    pub(super) fn marked(&self, path: &str, range: &Value) -> String {
        let text = self.text(path);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].into()
    }

    /// Makes a workspace edit's changes to texts.
    pub(super) fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "create" {
                let path = self.path(&change["uri"]);
                self.sandbox.write(&path, "");
                self.disk_changed(&path);
                continue;
            }
            let (path, edits) = (self.path(&change["textDocument"]["uri"]), &change["edits"]);
            let text = self.text(&path);
            let start = |edit: &Value| offset(&text, &edit["range"]["start"]);
            let mut edits = items(edits).to_vec();
            edits.sort_by_key(start);
            for edit in edits.iter().rev() {
                let bytes = start(edit)..offset(&text, &edit["range"]["end"]);
                self.splice(&path, bytes, edit["newText"].as_str().unwrap());
            }
        }
    }

    /// Waits for all that is under way. Gives each finding as `path:line severity[rule]`.
    pub(super) fn findings(&mut self) -> Vec<String> {
        self.request("workspace/symbol", json!({"query": "no such thing"}));
        let all =
            self.diagnostics.iter().flat_map(|(path, all)| all.iter().map(move |it| (path, it)));
        let shown = all.map(|(path, it)| {
            let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
            let severity =
                ["error", "warning", "note"][it["severity"].as_u64().unwrap() as usize - 1];
            format!("{path}:{line} {severity}[{}]", it["code"].as_str().unwrap())
        });
        shown.collect()
    }
}

/// Each test also shows that the server ends well.
impl Drop for Editor<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.server.kill().ok();
            self.server.wait().ok();
            return;
        }
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        std::io::copy(&mut self.output, &mut std::io::sink()).unwrap();
        assert!(self.server.wait().unwrap().success());
    }
}
