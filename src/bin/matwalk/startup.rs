//! How the process uses memory on Linux with glibc. Elsewhere this file is left out.
//!
//! It holds the command line's only `unsafe`, and measurements demand it. `keypad 1000000` takes a few
//! milliseconds, and half of that goes to the kernel, since a fresh page costs 3 µs on a virtual machine.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

/// The system's allocator, except that running out of memory is a refusal and not an abort.
///
/// Estimates refuse nearly all such work before it starts. This catches the rest.
struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: each call goes to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Refusing {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

/// It allocates nothing, and waits for no lock that the failing thread might hold.
#[cold]
fn out_of_memory() -> ! {
    const MESSAGE: &str = "matwalk: the work was stopped, because the system has no more memory for it; \
        ask for fewer moves or a smaller graph, or for the answer modulo a number (--mod M)\n";
    crate::signals::remove_draft();
    // SAFETY: the pointer and the length are those of one string, and `_exit` takes any status.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(crate::LIMIT_STATUS.into())
    }
}

/// Tells the allocator to keep the calling thread's memory, and to keep it in huge pages.
///
/// Left alone, it hands each long number back to the kernel and takes the next a page at a time,
/// which is a fifth of `table board:8x8`. These are only hints, and refusals are ignored.
pub fn prepare_heap() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Just under the most that glibc will serve from a heap.
    const RESERVE: usize = 30 << 20;
    /// Small questions never get this far into the heap, and so never pay for a huge page.
    const SMALL_PAGES: usize = 64 << 10;
    /// The allocator writes a header after each block.
    const HEADER_ROOM: usize = 128;

    let mut address_space = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    let mut data = address_space;
    // SAFETY: `getrlimit` writes one `rlimit`, and any number of arenas is valid.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut address_space);
        libc::getrlimit(libc::RLIMIT_DATA, &mut data);
        if address_space.rlim_cur.min(data.rlim_cur) != libc::RLIM_INFINITY {
            // Under `ulimit -v` nothing can be spared for reserves, or for a heap for each thread.
            libc::mallopt(libc::M_ARENA_MAX, 1);
            return;
        }
    }
    // SAFETY: these two parameters are thresholds, for which any value is valid.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, (RESERVE + HUGE_PAGE) as i32 - 4096);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * RESERVE as i32);
    }
    let _small = black_box(Vec::<u8>::with_capacity(SMALL_PAGES));
    let mut reserve = Vec::<u8>::with_capacity(RESERVE);
    let skipped = reserve.as_ptr().align_offset(HUGE_PAGE);
    // SAFETY: the range lies within `reserve`, and this advice changes no contents.
    unsafe {
        let start = reserve.as_mut_ptr().add(skipped);
        libc::madvise(start.cast(), RESERVE - skipped, libc::MADV_HUGEPAGE);
    }
    // What is kept is never touched. It moves the rest of the heap to just before the first huge page.
    reserve.shrink_to(skipped.saturating_sub(HEADER_ROOM));
    black_box(reserve).leak();
}
