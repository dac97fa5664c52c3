//! The engine for the web page: a request in JSON goes in, and an answer in JSON comes out.
//!
//! The page writes a request to the buffer that `reserve` gives it, calls `answer` with its length, and reads
//! `length` bytes from the address that it returns. It stops a long request by ending the worker.

mod allocator;
mod model;
mod news;
mod protocol;
mod requests;

use std::cell::RefCell;

#[global_allocator]
static ALLOCATOR: allocator::Recycling = allocator::Recycling;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize) -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = requests::answer(&buffer[..length]);
        buffer.as_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
