//! Keeping within the machine's memory.

use crate::output::Exit;
use cmodel::run::DEFAULT_MEMORY;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

fn number_after(path: &str, label: &str) -> Option<usize> {
    std::fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

fn address_space() -> Option<usize> {
    number_after("/proc/self/limits", "Max address space")
}

/// To be called before any thread starts.
pub fn prepare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const M_ARENA_MAX: i32 = -8;
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
            #[cfg(feature = "cadical")]
            #[link_name = "_ZSt15set_new_handlerPFvvE"]
            safe fn set_new_handler(handler: extern "C" fn() -> !) -> usize;
        }
        // Each thread's arena would reserve 64 MB or more of a limit that is set by `ulimit -v`.
        if address_space().is_some() {
            mallopt(M_ARENA_MAX, 1);
        }
        // C++ would throw, and that aborts.
        #[cfg(feature = "cadical")]
        set_new_handler(run_out);
    }
}

/// A third of the tightest limit that Linux reports, where that is less than the default: vectors grow by doubling.
pub fn default_budget() -> usize {
    let limits = [
        address_space(),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes.saturating_mul(1024)),
    ];
    limits.into_iter().flatten().map(|limit| limit / 3).fold(DEFAULT_MEMORY, usize::min)
}

/// The system's allocator, except that running out ends the command as unknown instead of aborting it.
struct Honest;

#[global_allocator]
static ALLOCATOR: Honest = Honest;

pub extern "C" fn run_out() -> ! {
    let _ = std::io::stderr().write_all(b"unknown: the machine's memory ran out\n");
    Exit::Unknown.now()
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { run_out() } else { block }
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
