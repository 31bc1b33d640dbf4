#include "devices/cuda/form.hpp"

#include "devices/cuda/card_properties.hpp"

namespace weft::cuda {

Form::Form(const Card& card, const std::string& entry, const Bytes& image, ThreadMapping mapping,
           uint32_t local_memory, Assembling how)
    : card_(card), mapping_(std::move(mapping)), local_memory_(local_memory),
      entry_(load_entry(image, entry, how)) {
  // Without this, a block gets 48 KiB at most. It fails only if inline PTX declares shared memory.
  driver().cuFuncSetAttribute(entry_.function, FunctionAttribute::max_dynamic_shared_bytes,
                              card.info.local_memory + shared_memory_reserve);
}

uint64_t Form::shared_bytes(const Launch& launch) const {
  const auto [x, y, z] = mapping_.merge;
  return local_memory_ + local_argument_bytes(launch) * x * y * z;
}

uint64_t Form::stack_bytes() const {
  int bytes = 0;
  check(driver().cuFuncGetAttribute(&bytes, FunctionAttribute::local_bytes, entry_.function),
        "describe a kernel");
  return bytes;
}

} // namespace weft::cuda
