//! What makes a short run short on Linux with glibc. Elsewhere this file is left out.
//!
//! It holds the project's only `unsafe`, and measurements demand it. `keypad 1000000` is under 5 ms,
//! and half of that goes to the kernel: on a virtual machine a fresh page costs 3 µs, and a shared
//! library 0.3 ms to load.
#![allow(unsafe_code)]

// The unwinder is linked in, so that libgcc_s need not be loaded.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

/// Rust's own versions of the few C functions that estimates and pictures call, so that libm need
/// not be loaded. No count depends on them.
mod without_libm {
    // SAFETY: each has the name, signature and meaning that C gives it.
    #[unsafe(no_mangle)]
    extern "C" fn exp2(x: f64) -> f64 {
        libm::exp2(x)
    }

    #[unsafe(no_mangle)]
    extern "C" fn log2(x: f64) -> f64 {
        libm::log2(x)
    }

    #[unsafe(no_mangle)]
    extern "C" fn log10(x: f64) -> f64 {
        libm::log10(x)
    }

    #[unsafe(no_mangle)]
    extern "C" fn pow(x: f64, y: f64) -> f64 {
        libm::pow(x, y)
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn sincos(x: f64, sin: *mut f64, cos: *mut f64) {
        let values = libm::sincos(x);
        // SAFETY: the caller gives two places to write to.
        unsafe {
            sin.write(values.0);
            cos.write(values.1);
        }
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
