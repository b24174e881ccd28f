//! The editor: what it can do, and the way to it.

use std::cell::Cell;

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

pub(crate) struct Client {
    sender: Sender<Message>,
    capabilities: Value,
    requests: Cell<i32>,
}

impl Client {
    pub(crate) fn new(sender: Sender<Message>, capabilities: Value) -> Self {
        Self { sender, capabilities, requests: Cell::new(0) }
    }

    /// `capability` is a JSON pointer.
    pub(crate) fn has(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability).is_some_and(|it| !it.is_null() && *it != false)
    }

    /// Our extension for VS Code takes more than the protocol has.
    pub(crate) fn is_our_extension(&self) -> bool {
        self.has("/experimental/modpackerStatus")
    }

    pub(crate) fn warn(&self, message: &str) {
        const WARNING: u8 = 2;
        self.notify("window/showMessage", json!({"type": WARNING, "message": message}));
    }

    /// Whether the list at `capability` has `word`.
    pub(crate) fn lists(&self, capability: &str, word: &str) -> bool {
        let list = self.capabilities.pointer(capability).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|it| it == word))
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        self.send(Notification { method: method.into(), params });
    }

    /// No answer is waited for.
    pub(crate) fn request(&self, method: &str, params: Value) {
        self.requests.set(self.requests.get().wrapping_add(1));
        self.send(Request { id: self.requests.get().into(), method: method.into(), params });
    }

    pub(crate) fn answer(&self, id: RequestId, result: Value) {
        self.send(Response { id, response_result: Ok(result) });
    }

    pub(crate) fn refuse(&self, id: RequestId, code: ErrorCode, why: impl Into<String>) {
        self.send(Response::new_err(id, code as i32, why.into()));
    }

    /// If the editor has gone, the main loop learns that from its input.
    fn send(&self, message: impl Into<Message>) {
        self.sender.send(message.into()).ok();
    }
}
