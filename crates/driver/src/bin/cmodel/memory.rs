//! Keeping within the machine's memory.

use crate::output::Exit;
use cmodel::run::DEFAULT_MEMORY;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// A third of the tightest limit that Linux reports, where that is less than the default: vectors grow by doubling.
pub fn default_budget() -> usize {
    let number_after = |path: &str, label: &str| {
        let text = std::fs::read_to_string(path).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse::<usize>().ok()
    };
    let limits = [
        number_after("/proc/self/limits", "Max address space"),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes.saturating_mul(1024)),
    ];
    limits.into_iter().flatten().map(|limit| limit / 3).fold(DEFAULT_MEMORY, usize::min)
}

/// The system's allocator, except that running out ends the command as unknown instead of aborting it.
struct Honest;

#[global_allocator]
static ALLOCATOR: Honest = Honest;

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let _ = std::io::stderr().write_all(b"unknown: the machine's memory ran out\n");
        Exit::Unknown.now();
    }
    block
}

// SAFETY: every call is passed on to `System` as it came, and its result is returned as it is.
unsafe impl GlobalAlloc for Honest {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
