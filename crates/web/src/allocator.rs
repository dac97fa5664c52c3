//! Keeps freed small blocks for the next request of their size.
//!
//! A small puzzle is thousands of short-lived lists, and WebAssembly's own allocator, which splits and merges blocks,
//! took a quarter of its time. `talc`, which does the same, took a fifth.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Sizes are rounded up to a multiple of this, which is also the blocks' alignment.
const GRAIN: usize = 16;
const SIZES: usize = 128;
/// Beyond this many bytes of one size, blocks go back to the system, where any size can use them.
const MOST_KEPT: usize = 1 << 16;

/// Free blocks of one size. Each holds the address of the next.
struct Shelf {
    first: Cell<*mut u8>,
    bytes: Cell<usize>,
}

thread_local! {
    static SHELVES: [Shelf; SIZES] = const { [const { Shelf { first: Cell::new(ptr::null_mut()), bytes: Cell::new(0) } }; SIZES] };
}

pub struct Recycling;

/// For a small block: its shelf, and the layout that the system knows it by.
fn rounded(layout: Layout) -> Option<(usize, Layout)> {
    let shelf = layout.size().wrapping_sub(1) / GRAIN;
    if shelf >= SIZES || layout.align() > GRAIN {
        return None;
    }
    Some((shelf, Layout::from_size_align((shelf + 1) * GRAIN, GRAIN).ok()?))
}

// SAFETY: a block on a shelf came from `System` with that shelf's layout and has no other owner. That layout has room
// and alignment for an address, and for every layout that is rounded to it.
unsafe impl GlobalAlloc for Recycling {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((shelf, layout)) = rounded(layout) else { return unsafe { System.alloc(layout) } };
        SHELVES.with(|shelves| {
            let Shelf { first, bytes } = &shelves[shelf];
            if first.get().is_null() {
                return unsafe { System.alloc(layout) };
            }
            bytes.set(bytes.get() - layout.size());
            first.replace(unsafe { first.get().cast::<*mut u8>().read() })
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((shelf, layout)) = rounded(layout) else { return unsafe { System.dealloc(block, layout) } };
        SHELVES.with(|shelves| {
            let Shelf { first, bytes } = &shelves[shelf];
            if bytes.get() >= MOST_KEPT {
                return unsafe { System.dealloc(block, layout) };
            }
            bytes.set(bytes.get() + layout.size());
            unsafe { block.cast::<*mut u8>().write(first.replace(block)) };
        })
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // The caller promises that the new size is valid with the old alignment.
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (rounded(old), rounded(new)) {
            (None, None) => unsafe { System.realloc(block, old, size) },
            (from, to) if from == to => block,
            _ => unsafe {
                let moved = self.alloc(new);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, old.size().min(size));
                    self.dealloc(block, old);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_blocks_are_aligned_and_keep_their_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut live = Vec::<(*mut u8, Layout, u8)>::new();
        // Blocks pile up and then drain, so that shelves both overflow and run empty.
        for turn in 0..200_000 {
            let largest = [40, 3 * GRAIN * SIZES / 2][random.usize(..2)];
            let size = random.usize(1..largest);
            let mark = random.u8(..);
            let (block, layout) = if live.is_empty() || turn % 50_000 < 20_000 {
                let layout = Layout::from_size_align(size, 1 << random.usize(..7)).unwrap();
                (unsafe { Recycling.alloc(layout) }, layout)
            } else {
                let (block, old, mark) = live.swap_remove(random.usize(..live.len()));
                let is_intact = |block, size| unsafe { std::slice::from_raw_parts(block, size) } == vec![mark; size];
                assert!(is_intact(block, old.size()));
                if random.usize(..3) > 0 {
                    unsafe { Recycling.dealloc(block, old) };
                    continue;
                }
                let moved = unsafe { Recycling.realloc(block, old, size) };
                assert!(is_intact(moved, size.min(old.size())));
                (moved, Layout::from_size_align(size, old.align()).unwrap())
            };
            assert_eq!(block.addr() % layout.align(), 0);
            unsafe { block.write_bytes(mark, size) };
            live.push((block, layout, mark));
        }
    }
}
