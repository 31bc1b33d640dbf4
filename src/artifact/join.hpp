// The compiler's third job: one kernel whose work-items do the work of several launches in turn.
#pragma once

#include "artifact/code.hpp"
#include "artifact/program_info.hpp"

namespace weft {

/// Answered by a KernelCode. The sender vouches that no work-item needs another's results, and that
/// the arguments that are written overlap no others.
struct JoinRequest {
  struct Part {
    uint32_t module = 0;
    std::string kernel;
    std::vector<uint32_t> arguments; ///< For each of its own: the number of the joined kernel's
    bool by_element = false;         ///< Each work-item makes one trip of the kernel's StrideLoop

    template <class Archive>
    void serialize(Archive& archive) {
      archive(module, kernel, arguments, by_element);
    }
  };

  CodeRequest code; ///< It has no module
  /// Its last argument is a 32-bit zero, which belongs to no part.
  KernelInfo kernel;
  std::vector<Bytes> modules;
  std::vector<Part> parts;
  std::vector<uint32_t> discarded; ///< Buffers that nobody can read afterwards

  template <class Archive>
  void serialize(Archive& archive) {
    archive(code, kernel, modules, parts, discarded);
  }
};

} // namespace weft
