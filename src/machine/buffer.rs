//! Zeroed arrays that lie in huge pages when they are large.
//!
//! Touching fresh memory 4 kB at a time can cost as much as the arithmetic done in it.

use super::call::Charge;
use super::heartbeat::current_call;
use crate::machine::tuning::HUGE_PAGES_FROM_BYTES;
use bytemuck::Pod;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut, Range};

const HUGE_PAGE: usize = 2 << 20;

/// From this size on, an array counts toward the memory of the call that has made it.
const CHARGED_FROM_BYTES: usize = 1 << 12;

#[derive(Debug)]
pub(crate) struct Buffer<T> {
    storage: Storage<T>,
    _charge: Option<Charge>,
}

#[derive(Debug)]
enum Storage<T> {
    Heap(Vec<T>),
    Mapped(MmapMut, Range<usize>),
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        Self::reserving(len, len)
    }

    /// Room for `len` values, of which only so many are `used`. Pages that are never touched cost nothing.
    fn reserving(len: usize, used: usize) -> Self {
        let (bytes, used_bytes) = (len * size_of::<T>(), used * size_of::<T>());
        let mapped = (bytes >= HUGE_PAGES_FROM_BYTES).then(|| Self::mapped(bytes)).flatten();
        let call = if used_bytes >= CHARGED_FROM_BYTES { current_call() } else { None };
        Self {
            storage: mapped.unwrap_or_else(|| Storage::Heap(vec![T::zeroed(); len])),
            _charge: call.map(|call| Charge::new(call, used_bytes)),
        }
    }

    fn mapped(bytes: usize) -> Option<Storage<T>> {
        let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        #[cfg(target_os = "linux")]
        {
            // A tail of under half a huge page is left in small pages.
            let huge_pages = (bytes + HUGE_PAGE / 2) / HUGE_PAGE;
            // This is only a hint, so it may be refused.
            map.advise_range(memmap2::Advice::HugePage, start, huge_pages * HUGE_PAGE).ok();
        }
        Some(Storage::Mapped(map, start..start + bytes))
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { storage: Storage::Heap(Vec::new()), _charge: None }
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.storage {
            Storage::Heap(values) => values,
            Storage::Mapped(map, range) => bytemuck::cast_slice(&map[range.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap(values) => values,
            Storage::Mapped(map, range) => bytemuck::cast_slice_mut(&mut map[range.clone()]),
        }
    }
}

/// Doubles that start on a cache line, for use again and again.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Buffer<f64>);

impl Scratch {
    const LINE: usize = 8;

    pub(crate) fn capacity(&self) -> usize {
        self.0.len().saturating_sub(Self::LINE)
    }

    /// The first `len` values. If there are fewer, all is dropped and `room` zeros take its place.
    pub(crate) fn reuse(&mut self, len: usize, room: usize) -> &mut [f64] {
        if self.0.len() < len + Self::LINE {
            self.0 = Buffer::default();
            let is_spared = room > len && can_spare(room * size_of::<f64>());
            self.0 = Buffer::reserving(if is_spared { room } else { len } + Self::LINE, len);
        }
        let start = self.start();
        &mut self.0[start..][..len]
    }

    #[inline]
    pub(crate) fn values(&self) -> &[f64] {
        &self.0[self.start()..]
    }

    #[inline]
    fn start(&self) -> usize {
        self.0.as_ptr().align_offset(Self::LINE * size_of::<f64>())
    }
}

/// Whether a reserve would leave plenty of address space. No estimate counts reserves.
fn can_spare(bytes: usize) -> bool {
    const PLENTY: usize = 256 << 20;
    bytes < HUGE_PAGES_FROM_BYTES || MmapMut::map_anon(bytes + PLENTY).is_ok()
}
