//! Knows a private key by its content, whatever the file is called.

use memchr::memmem::{find, find_iter};
use modpacker_core::Source;

/// Whether any key stands in `text`. One that is only spoken of does not count.
pub(crate) fn text_has_key(text: &[u8]) -> bool {
    // Notepad and PowerShell save as UTF-16.
    let is_utf16 = text.iter().take(4).any(|byte| *byte == 0);
    let decoded;
    let text = if is_utf16 {
        decoded = Source::decode(text).text;
        decoded.as_bytes()
    } else {
        text
    };

    FORMS.iter().any(|form| form.is_in(text)) || has_web_key(text)
}

/// A key as text: a mark, and soon after it a run of Base64.
struct Form {
    mark: &'static str,
    /// How many bytes may stand between the two.
    gap: usize,
    /// The least length of the run.
    run: usize,
}

const FORMS: [Form; 9] = [
    // minisign, with a password and without, and signify.
    Form { mark: "RWRTY0Iy", gap: 0, run: 204 },
    Form { mark: "RWQAAEIy", gap: 0, run: 204 },
    Form { mark: "RWRCSwAAA", gap: 0, run: 130 },
    // PEM, OpenSSH, ssh.com and OpenPGP, which may have headers.
    Form { mark: " PRIVATE KEY-----", gap: 300, run: 60 },
    Form { mark: " PRIVATE KEY ----", gap: 300, run: 60 },
    Form { mark: " PRIVATE KEY BLOCK-----", gap: 300, run: 60 },
    // PuTTY, age and .NET.
    Form { mark: "Private-Lines:", gap: 8, run: 40 },
    Form { mark: "AGE-SECRET-KEY-1", gap: 0, run: 58 },
    Form { mark: "</InverseQ><D>", gap: 0, run: 60 },
];

impl Form {
    fn is_in(&self, text: &[u8]) -> bool {
        find_iter(text, self.mark).any(|at| {
            let rest = &text[at + self.mark.len()..];
            has_base64(&rest[..rest.len().min(self.gap + self.run)], self.run)
        })
    }
}

fn has_base64(text: &[u8], length: usize) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    // A placeholder repeats one letter.
    let is_varied = |run: &[u8]| run.iter().any(|byte| *byte != run[0]);
    text.split(|byte| !is_base64(byte)).any(|run| run.len() >= length && is_varied(run))
}

/// A JSON Web Key is private if it has the member `d`.
fn has_web_key(text: &[u8]) -> bool {
    const SHORTEST: usize = 43;
    let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let is_long = |at: usize| {
        let value = text[at..].splitn(4, |byte| *byte == b'"').nth(3).unwrap_or_default();
        value.iter().take(SHORTEST).take_while(is_base64).count() == SHORTEST
    };
    find(text, b"\"kty\"").is_some() && find_iter(text, b"\"d\"").any(is_long)
}

/// Whether `bytes`, which are no text, are a key or a store of keys.
pub(crate) fn is_binary_key(bytes: &[u8]) -> bool {
    /// The object identifier of PKCS #12's bags, which ends in 1 or 2 for a key.
    const BAG: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01";
    /// The same for PKCS #5, which encrypts a key with a password.
    const PASSWORD: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x05";

    match der_sequence(bytes) {
        // PKCS #12: `.pfx`, `.p12`, and Android's `.keystore`.
        Some([2, 1, 3, 0x30, rest @ ..]) => {
            return find_iter(rest, BAG).any(|at| matches!(rest.get(at + BAG.len()), Some(1 | 2)));
        }
        // PKCS #8, PKCS #1, and a key on an elliptic curve.
        Some([2, 1, 0, 0x30 | 2, ..] | [2, 1, 1, 4, ..]) => return true,
        Some([0x30, _, 6, 9, rest @ ..]) => return rest.starts_with(PASSWORD),
        _ => {}
    }

    match bytes {
        // A Java key store that starts with a key, and not with a certificate.
        [0xfe, 0xed, 0xfe, 0xed, rest @ ..] | [0xce, 0xce, 0xce, 0xce, rest @ ..] => {
            matches!(rest, [0, 0, 0, 1 | 2, _, _, _, _, 0, 0, 0, 1, ..])
        }
        // .NET's `.snk`, and Windows' `.pvk`.
        [7, 2, 0, 0, _, _, _, _, b'R', b'S', b'A', b'2', ..] => true,
        [0x1e, 0xf1, 0xb5, 0xb0, 0, 0, 0, 0, ..] => true,
        // OpenPGP's secret packet of version 4, with RSA and with EdDSA.
        [0x95, _, _, 4, _, _, _, _, 1, 8 | 12 | 16, 0, ..] => true,
        [0x94, _, 4, _, _, _, _, 22, 9, 0x2b, ..] => true,
        _ => false,
    }
}

/// What is inside `bytes`, if all of them are one sequence in DER.
fn der_sequence(bytes: &[u8]) -> Option<&[u8]> {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        [0x30, 0x81, length, rest @ ..] | [0x30, length @ ..=0x7f, rest @ ..] => {
            (u16::from(*length), rest)
        }
        _ => return None,
    };
    if content.len() == usize::from(length) { Some(content) } else { None }
}
