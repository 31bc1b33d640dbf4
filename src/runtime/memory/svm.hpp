// Memory that the application names by a pointer: SVM, Intel's unified shared memory, and the
// buffers whose addresses it may ask for.
#pragma once

#include "runtime/core/platform.hpp"
#include "runtime/memory/address_map.hpp"

#include <memory>

namespace weft {

class Context;
class Memory;

/// There is one copy of its bytes, so it needs no coherence.
struct Allocation {
  /// The host and every device reach all but the last.
  enum class Kind : uint8_t { svm, host, shared, device };

  Interval addresses;
  Kind kind = Kind::svm;
  Ref<DeviceHandle> device; ///< The one that the application named, if any
  cl_bitfield flags = 0;
  std::shared_ptr<void> block;

  /// The device in whose own memory it lies; null if the host reaches it.
  DeviceHandle* owner() const {
    return kind == Kind::device && !device->info().shares_host_memory ? device.get() : nullptr;
  }
};

/// One device's copy of a buffer with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT.
struct AddressedBuffer {
  Interval addresses;
  Memory* buffer;
};

/// Those of one context.
class SvmAllocations {
public:
  AddressMap<Allocation> allocations;
  AddressMap<AddressedBuffer> buffers;
};

/// Aligned to max_alignment, with undefined content. Throws
/// Error(CL_MEM_OBJECT_ALLOCATION_FAILURE).
std::shared_ptr<void> allocate_block(const Context& context, Allocation::Kind kind,
                                     DeviceHandle* device, uint64_t size);

} // namespace weft
