//! The way to the editor.

use std::cell::Cell;

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{MessageType, ShowMessageNotification, ShowMessageParams};
use serde::Serialize;

use crate::support::Support;

pub(crate) struct Client {
    sender: Sender<Message>,
    pub support: Support,
    requests: Cell<i32>,
}

impl Client {
    pub(crate) fn new(sender: Sender<Message>, support: Support) -> Self {
        Self { sender, support, requests: Cell::new(0) }
    }

    pub(crate) fn warn(&self, message: &str) {
        let params = ShowMessageParams { kind: MessageType::Warning, message: message.into() };
        self.notify::<ShowMessageNotification>(params);
    }

    pub(crate) fn notify<N: lsp_types::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    /// No answer is waited for.
    pub(crate) fn request<R: lsp_types::Request>(&self, params: R::Params) {
        self.requests.set(self.requests.get().wrapping_add(1));
        self.send(Request::new(self.requests.get().into(), R::METHOD.into(), params));
    }

    pub(crate) fn answer(&self, id: RequestId, result: impl Serialize) {
        self.send(Response::new_ok(id, result));
    }

    pub(crate) fn refuse(&self, id: RequestId, code: ErrorCode, why: impl Into<String>) {
        self.send(Response::new_err(id, code as i32, why.into()));
    }

    /// If the editor has gone, the main loop learns that from its input.
    fn send(&self, message: impl Into<Message>) {
        self.sender.send(message.into()).ok();
    }
}
