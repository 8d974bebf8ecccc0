//! Large allocations, on huge pages where the system has them.

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::AtomicU64;

/// Costs nothing until it is touched. `None` if the system refuses that much memory.
pub fn zeroed_words(count: usize) -> Option<Box<[AtomicU64]>> {
    let layout = Layout::array::<AtomicU64>(count).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the layout is not empty and is the one a box of `count` words frees; zero is a valid word.
    unsafe {
        let words = alloc_zeroed(layout).cast::<AtomicU64>();
        if !words.is_null() {
            advise_huge_pages(words.cast(), layout.size());
        }
        (!words.is_null()).then(|| Box::from_raw(std::ptr::slice_from_raw_parts_mut(words, count)))
    }
}

/// A cache of 2 MB that one huge page can hold.
#[repr(C)]
#[cfg_attr(target_os = "linux", repr(align(2097152)))]
pub struct HugePage<T, const N: usize>(pub [T; N]);

impl<T: Copy, const N: usize> HugePage<T, N> {
    #[cold]
    pub fn filled(value: T) -> Box<Self> {
        let mut page = Box::<Self>::new_uninit();
        let start = page.as_mut_ptr().cast::<T>();
        advise_huge_pages(start.cast(), size_of::<Self>());
        // SAFETY: the box starts with room for `N` values, and all are written before it counts as made.
        unsafe {
            (0..N).for_each(|index| start.add(index).write(value));
            page.assume_init()
        }
    }
}

/// Huge pages spare a lookup its TLB miss. The system may ignore the advice.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn advise_huge_pages(start: *mut u8, bytes: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: this advice changes no contents, whatever the address.
    unsafe {
        let page_start = start.map_addr(|address| address & !4095);
        nix::libc::madvise(page_start.cast(), bytes, nix::libc::MADV_HUGEPAGE);
    }
}
