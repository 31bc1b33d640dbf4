// The second of the compiler's two jobs: from a portable module to one variant's machine code.
#pragma once

#include "artifact/card_bounds.hpp"
#include "artifact/check_launch.hpp"
#include "artifact/cpu_launch.hpp"
#include "artifact/ptx_form.hpp"
#include "artifact/reach.hpp"
#include "artifact/screen.hpp"
#include "artifact/target.hpp"
#include "artifact/variant.hpp"
#include "support/bytes.hpp"

#include <optional>

namespace weft {

struct CodeRequest {
  Target target;
  /// An executable from a BuildReply. It may be left out, since the compiler keeps recent ones.
  Bytes module;
  std::string kernel;
  Variant variant;
  bool listings = false; ///< Also fill KernelCode's ir, assembly and remarks
  std::string module_digest;
  std::optional<FormRequest> form;     ///< For PTX: in place of the plain code
  std::optional<ScreenRequest> screen; ///< For the checker: in place of the fibers' code
  /// For a CPU, unless it is 0: quick code will do, if it would soon finish so many work-items.
  uint32_t first_items = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(target, module, kernel, variant, listings, module_digest, form, screen, first_items);
  }
};

/// Something about the generated code that a person who tunes the kernel wants to know.
struct Remark {
  enum class Kind : uint8_t {
    gather,
    scatter,
    // Why a kernel that could have work-items in the lanes has none:
    own_vectors,
    own_loop,
    few_items,
    scalar_is_faster,
  };

  std::string file;
  uint32_t line = 0;
  Kind kind = Kind::gather;

  auto operator<=>(const Remark&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(file, line, kind);
  }
};

struct KernelCode {
  bool success = false;
  bool needs_module = false; ///< It was left out, and this compiler does not have it
  std::string log;           ///< Errors, or notes for the program's build log

  Bytes image; ///< A shared object, or PTX
  std::string entry;
  std::vector<std::string> strings; ///< For printf
  uint32_t width = 1;               ///< Work-items that one instruction serves
  uint32_t local_memory = 0;        ///< For PTX: bytes of shared memory before the local arguments
  ThreadMapping mapping;            ///< For PTX
  bool has_forms = false;           ///< A FormRequest or a ScreenRequest may be made
  bool uses_textures = false;       ///< For PTX
  bool has_lines = false;           ///< For PTX: it names source lines
  bool is_optimised = true;         ///< For PTX: false asks the driver not to optimise either
  CpuCodeInfo cpu;
  CheckCodeInfo check;
  BoundsInfo bounds; ///< For PTX, if the target is checked
  Survey survey;
  bool may_suspect = false; ///< For a screen: it has a claim left
  Reach reach;

  std::string ir;
  std::string assembly;
  std::vector<Remark> remarks;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(success, needs_module, log, image, entry, strings, width, local_memory, mapping,
            has_forms, uses_textures, has_lines, is_optimised, cpu, check, bounds, survey,
            may_suspect, reach, ir, assembly, remarks);
  }
};

} // namespace weft
