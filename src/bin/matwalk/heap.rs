//! Tells glibc's allocator to keep its memory, and to keep it in huge pages.
//!
//! This is the project's only `unsafe`, and a measurement demands it. Left alone, glibc hands each
//! long number back to the kernel and takes the next a page at a time. On a virtual machine a page
//! then costs 3 µs, and that was a fifth of `keypad 1000000` and of `table board:8x8`.
#![allow(unsafe_code)]

/// Prepares the calling thread's heap. It only gives hints, and ignores refusals.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn prepare() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Just under the most that glibc will serve from a heap.
    const RESERVE: usize = 30 << 20;
    /// Small questions never get this far into the heap, and so never pay for a huge page.
    const SMALL_PAGES: usize = 64 << 10;

    let mut address_space = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `getrlimit` writes one `rlimit`, and any number of arenas is valid.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut address_space);
        if address_space.rlim_cur != libc::RLIM_INFINITY {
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
    let small = std::hint::black_box(Vec::<u8>::with_capacity(SMALL_PAGES));
    let (mut filler, mut reserve) = (Vec::<u8>::new(), Vec::<u8>::new());
    // The filler is never touched. It moves the rest of the heap to the start of a huge page.
    let gap = small.as_ptr().wrapping_add(SMALL_PAGES).align_offset(HUGE_PAGE);
    if filler.try_reserve_exact(gap.saturating_sub(128)).is_err()
        || reserve.try_reserve_exact(RESERVE).is_err()
    {
        return;
    }
    std::hint::black_box(filler).leak();
    let skipped = reserve.as_ptr().align_offset(HUGE_PAGE);
    // SAFETY: the range lies within `reserve`, and this advice changes no contents.
    unsafe {
        let start = reserve.as_mut_ptr().add(skipped);
        libc::madvise(start.cast(), RESERVE - skipped, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn prepare() {}
