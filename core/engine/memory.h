#pragma once

namespace outspan {

// Makes the process keep the memory of freed CPU tensors for the next ones. By default glibc gives each large block
// back to the kernel, and the next tensor pays a page fault for every 4 kB.
void keep_freed_memory();

}  // namespace outspan
