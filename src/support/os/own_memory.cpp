#include "support/os/own_memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

namespace weft {

bool read_own_memory(uint64_t address, std::span<std::byte> into) {
  const iovec to{into.data(), into.size()};
  const iovec from{reinterpret_cast<void*>(address), into.size()};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == static_cast<ssize_t>(into.size());
}

} // namespace weft
