//! Keeping within `--memory` and the machine's memory.
//!
//! Diagrams and graphs of states keep their own accounts, and give way to other methods where they don't fit. Solvers
//! keep none, and some allocate in C++, so the supervisor also holds the whole process to a [`Ceiling`].

use crate::output::Exit;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const MOST_BY_DEFAULT: usize = cmodel::support::DEFAULT_MEMORY;
/// What the process may have beyond `--memory`, for its code, its stacks and the file.
const ALLOWANCE: usize = 32 << 20;

fn number_after(path: impl AsRef<Path>, label: &str) -> Option<usize> {
    std::fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

fn address_space() -> Option<usize> {
    number_after("/proc/self/limits", "Max address space")
}

/// To be called before any thread starts.
pub fn prepare() {
    let reserve = Vec::with_capacity(RESERVE_BYTES);
    if let Ok(mut held) = RESERVE.lock() {
        *held = reserve;
    }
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

/// The tightest limit that Linux reports on the memory in use.
fn physical_limit() -> Option<usize> {
    let membership = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let installed = number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes.saturating_mul(1024));
    cgroup_limit(Path::new("/sys/fs/cgroup"), &membership).into_iter().chain(installed).min()
}

/// A third of the tightest limit that Linux reports, where that is less than the default: vectors grow by doubling.
pub fn default_budget() -> usize {
    let limits = [address_space(), number_after("/proc/self/limits", "Max data size"), physical_limit()];
    limits.into_iter().flatten().map(|limit| limit / 3).fold(MOST_BY_DEFAULT, usize::min)
}

/// The budget for a diagram or a graph of states. `None` leaves it to the machine.
///
/// Their accounts can be a third too low, so they get only what lets them give way before the ceiling is met.
///
/// The budget also decides which method draws, and so what a seed gives. A seeded run therefore plans for the same
/// budget on every machine. With less memory than it needs it meets its ceiling, and never gives another draw.
pub fn budget(asked: Option<usize>, is_seeded: bool) -> Option<usize> {
    let budget = asked.map(|asked| asked.min(asked.saturating_add(ALLOWANCE) / 10 * 7));
    if is_seeded { budget.max(Some(MOST_BY_DEFAULT)) } else { budget }
}

/// The resident memory at which a run is stopped.
#[derive(Clone, Copy)]
pub struct Ceiling {
    bytes: usize,
    /// What is said once it has been passed.
    pub message: &'static str,
}

impl Ceiling {
    /// Without `--memory` it lies just under the machine's limit, at which the kernel would kill the process.
    pub fn new(asked: Option<usize>) -> Ceiling {
        let of_machine = physical_limit().map_or(usize::MAX, |limit| limit - limit / 8);
        match asked.map(|asked| asked.saturating_add(ALLOWANCE)) {
            Some(bytes) if bytes < of_machine => Ceiling { bytes, message: PAST_BUDGET },
            _ => Ceiling { bytes: of_machine, message: RAN_OUT },
        }
    }

    pub fn is_passed(&self) -> bool {
        resident() > self.bytes
    }

    /// Whether a run that was asked to stop has grown so much further that it can't be waited for.
    pub fn is_far_passed(&self) -> bool {
        resident() > self.bytes.saturating_add(self.bytes / 16)
    }
}

fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

/// The tightest limit on the control groups that `membership` lists, and on those above them.
fn cgroup_limit(root: &Path, membership: &str) -> Option<usize> {
    let mut limits = Vec::new();
    for line in membership.lines() {
        let (mount, files, group): (_, &[&str], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (root.to_owned(), &["memory.max", "memory.high"], group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), &["memory.limit_in_bytes"], group)
            }
            _ => continue,
        };
        for folder in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.extend(files.iter().filter_map(|file| number_after(mount.join(folder).join(file), "")));
        }
    }
    limits.into_iter().min()
}

/// The system's allocator, except that running out ends the command as unknown instead of aborting it.
struct Honest;

#[global_allocator]
static ALLOCATOR: Honest = Honest;

const PAST_BUDGET: &str = "unknown: the memory budget ran out; `--memory` raises it\n";
pub const RAN_OUT: &str = "unknown: the machine's memory ran out\n";

/// Given up when memory runs out, so that there is some to end the output with.
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
const RESERVE_BYTES: usize = 4 << 20;
static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Ordering::Relaxed)
}

/// Leaves it to the supervisor to end the command, and does so itself only if that does not happen.
extern "C" fn run_out() -> ! {
    if let Ok(mut reserve) = RESERVE.try_lock() {
        *reserve = Vec::new();
    }
    HAS_RUN_OUT.store(true, Ordering::Relaxed);
    std::thread::sleep(Duration::from_secs(1));
    let _ = std::io::stderr().write_all(RAN_OUT.as_bytes());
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

#[cfg(test)]
mod tests {
    use super::cgroup_limit;

    #[test]
    fn the_tightest_limit_of_either_kind_of_cgroup_counts() {
        let root = std::env::temp_dir().join(format!("cmodel-cgroups-{}", std::process::id()));
        for (file, limit) in [
            ("memory.max", "max"),
            ("user/memory.max", "700"),
            ("user/job/memory.max", "900"),
            ("memory/memory.limit_in_bytes", "600"),
            ("memory/batch/memory.limit_in_bytes", "500"),
        ] {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), limit).unwrap();
        }
        let limits = ["0::/", "0::/user/job", "3:cpu:/user\n4:memory:/batch/7", "4:memory:/seen/from/outside"];
        assert_eq!(limits.map(|groups| cgroup_limit(&root, groups)), [None, Some(700), Some(500), Some(600)]);
        std::fs::remove_dir_all(root).unwrap();
    }
}
