//! Messages over standard input and output. The reader of `lsp-server` ends at the first one that is
//! not strict JSON, and editors do send such text: any open file may have half of a surrogate pair.

use std::io::{self, BufRead, Read};
use std::thread::JoinHandle;

use crossbeam_channel::{Sender, bounded};
use lsp_server::{Connection, Message};

/// The thread ends once the connection is dropped, and all that was sent is written.
pub(crate) fn stdio() -> (Connection, JoinHandle<io::Result<()>>) {
    let (sender, to_write) = bounded::<Message>(16);
    let writer = std::thread::spawn(move || {
        let mut out = io::stdout().lock();
        to_write.into_iter().try_for_each(|message| message.write(&mut out))
    });

    let (was_read, receiver) = bounded(0);
    std::thread::spawn(move || {
        if let Err(error) = read_all(&mut io::stdin().lock(), &was_read) {
            eprintln!("the editor did not follow the protocol: {error}");
        }
    });
    (Connection { sender, receiver }, writer)
}

fn read_all(input: &mut impl BufRead, messages: &Sender<Message>) -> io::Result<()> {
    while let Some(body) = read_body(input)? {
        let text = String::from_utf8_lossy(&body);
        let parsed = serde_json::from_str(&text)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)));
        match parsed {
            Ok(message) => messages.send(message).map_err(io::Error::other)?,
            Err(error) => eprintln!("a message was passed over: {error}"),
        }
    }
    Ok(())
}

/// `None` at the end of the input.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut header = String::new();
        if input.read_line(&mut header)? == 0 {
            return Ok(None);
        }
        let Some((name, value)) = header.split_once(':') else { break };
        if name.eq_ignore_ascii_case("Content-Length") {
            length = value.trim().parse().ok();
        }
    }

    let length = length.ok_or_else(|| io::Error::other("a message has no Content-Length"))?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(body))
}

/// Each becomes U+FFFD, which is one unit of UTF-16 too, so that all positions stay.
fn without_lone_surrogates(json: &str) -> String {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();

    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let next = escape.get(ESCAPE..).and_then(unit);
        let (length, is_lone) = match (unit(escape), next) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (2 * ESCAPE, false),
            (Some(0xd800..=0xdfff), _) => (ESCAPE, true),
            _ if escape.starts_with(r"\\") => (2, false),
            _ => (1, false),
        };

        whole += before;
        whole += if is_lone { "\u{fffd}" } else { &escape[..length] };
        rest = &escape[length..];
    }
    whole + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_surrogate_is_replaced() {
        let json = r#""\ud83d \udc38\ud83d\udc38 \\ud83d \ud83d\u00e9\n\ud83d""#;
        let text: String = serde_json::from_str(&without_lone_surrogates(json)).unwrap();
        assert_eq!(text, "\u{fffd} \u{fffd}🐸 \\ud83d \u{fffd}é\n\u{fffd}");
    }
}
