//! What crosses between C and Rust: arguments, results, and no panic.
//!
//! A C pointer that may be NULL arrives as `Option<&T>`, or as `Option<Box<T>>` to be freed. Both
//! have a pointer's layout.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, ErrorKind};

pub(crate) type Result<T> = std::result::Result<T, Box<Error>>;

/// Runs the body of a function that has no result.
pub(crate) fn guard(work: impl FnOnce() -> Result<()>) -> Option<Box<Error>> {
    // What a panic may leave half changed is behind a lock, which it poisons.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::internal())).err()
}

/// The same for one that has, which C then owns.
pub(crate) fn give<T>(
    result: Option<&mut MaybeUninit<Option<Box<T>>>>,
    work: impl FnOnce() -> Result<T>,
) -> Option<Box<Error>> {
    guard(|| {
        let result = required(result)?.write(None);
        *result = Some(Box::new(work()?));
        Ok(())
    })
}

pub(crate) fn required<T>(argument: Option<T>) -> Result<T> {
    argument.ok_or_else(|| Error::new(ErrorKind::Argument, "an argument is NULL"))
}

/// # Safety
/// `text` is NULL, or ends in a zero byte and stays as it is for `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char) -> Result<&'a str> {
    if text.is_null() {
        return required(None);
    }

    // SAFETY: it is not NULL, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Error::new(ErrorKind::Argument, "a text is not UTF-8"))
}

/// # Safety
/// `items` is NULL, or leads to `count` items that stay as they are for `'a`.
pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if items.is_null() {
        return required(None);
    }

    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_leaves_no_result() {
        let mut result = MaybeUninit::new(Some(Box::new(())));
        let error = give(Some(&mut result), || panic!("a fault of ours"));

        assert_eq!(error.map(|it| it.kind), Some(ErrorKind::Internal));
        // SAFETY: it has had a value from the start.
        assert!(unsafe { result.assume_init() }.is_none());
        assert!(guard(|| Ok(())).is_none());
    }
}
