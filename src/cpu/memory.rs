//! Large zeroed allocations that cost nothing until they are touched.

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::AtomicU64;

/// `None` if the system refuses that much memory.
pub fn zeroed_words(count: usize) -> Option<Box<[AtomicU64]>> {
    let layout = Layout::array::<AtomicU64>(count).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the layout is not empty and is the one a box of `count` words frees; zero is a valid word.
    unsafe {
        let words = alloc_zeroed(layout).cast::<AtomicU64>();
        // Huge pages spare a table lookup its TLB miss. The advice changes no contents and may be ignored.
        #[cfg(target_os = "linux")]
        if !words.is_null() {
            let page_start = words.map_addr(|address| address & !4095);
            nix::libc::madvise(page_start.cast(), layout.size(), nix::libc::MADV_HUGEPAGE);
        }
        (!words.is_null()).then(|| Box::from_raw(std::ptr::slice_from_raw_parts_mut(words, count)))
    }
}
