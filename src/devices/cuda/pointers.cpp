#include "devices/cuda/pointers.hpp"

#include "devices/cuda/driver.hpp"

namespace weft::cuda {

std::optional<DriverMemory> identify(Address address) {
  // For memory that CUDA does not know, the call succeeds and the size stays zero.
  uint64_t start = 0, size = 0;
  MemoryType type = MemoryType::host;
  std::array attributes{PointerAttribute::range_start, PointerAttribute::range_size,
                        PointerAttribute::memory_type};
  std::array<void*, 3> values{&start, &size, &type};
  driver().cuPointerGetAttributes(attributes.size(), attributes.data(), values.data(), address);
  if (size == 0)
    return std::nullopt;
  return DriverMemory{start + size, type == MemoryType::device};
}

void prefetch(Address address, uint64_t size, int device) {
  StreamHandle stream = create_stream();
  // The driver refuses memory that is not managed, and a card that cannot share pages.
  if (driver().cuMemPrefetchAsync(address, size, device, stream) == Result::success)
    driver().cuStreamSynchronize(stream);
  driver().cuStreamDestroy_v2(stream);
}

} // namespace weft::cuda
