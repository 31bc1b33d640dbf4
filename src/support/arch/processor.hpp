// The processor that this code runs on. Each architecture defines all of this, and fiber.hpp, in
// one file.
#pragma once

#include "support/arch/cpu_family.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace weft {

struct InstructionSet {
  CpuFamily family;
  std::string processor; ///< LLVM's name
  std::string features;  ///< LLVM's list
};

/// No higher than WEFT_CPU allows.
InstructionSet detect_instruction_set();

struct ProcessorIdentity {
  std::string name;
  std::string vendor;
  uint32_t vendor_id; ///< PCI's
};

ProcessorIdentity identify_processor();

/// For each turn of a loop that waits for another thread.
void pause_spinning();

/// Kernels round to nearest and trap on nothing, whatever the thread's owner has chosen.
class KernelFloatModes {
public:
  explicit KernelFloatModes(bool flush_denormals);
  ~KernelFloatModes();
  KernelFloatModes(const KernelFloatModes&) = delete;
  KernelFloatModes& operator=(const KernelFloatModes&) = delete;

private:
  uint64_t saved_;
};

constexpr uint64_t streamed_line_bytes = 64;

/// Copies whole lines to the start of one, without reading what was there.
void stream_lines(std::byte* to, const std::byte* from, uint64_t bytes);

/// Makes a later release cover what this thread has written past the caches.
void order_streamed_stores();

} // namespace weft
