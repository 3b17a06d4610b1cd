#pragma once

namespace perfcheck {

// `cudaMalloc` packs small buffers into blocks, so what an earlier case or a library left allocated
// would shift the next case's buffers, and with them the L2 slices that they fall on. This fills
// the open blocks for good, so that every case starts at the beginning of one.
void fill_allocator_gaps();

}  // namespace perfcheck
