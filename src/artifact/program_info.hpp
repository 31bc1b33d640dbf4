#pragma once

#include "support/bytes.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft {

/// One parameter of a kernel, and its slot in the argument block (see launch.hpp).
struct ArgumentInfo {
  enum class Kind : uint8_t { value, global, constant, local, image, sampler };

  Kind kind = Kind::value;
  uint32_t offset = 0;
  uint32_t size = 0;
  bool may_write = false; ///< False only if the kernel cannot change the buffer or image
  bool is_integer = false;
  uint32_t image_type = 0;      ///< A cl_mem_object_type
  uint32_t access = 0;          ///< A cl_kernel_arg_access_qualifier
  uint64_t type_qualifiers = 0; ///< A cl_kernel_arg_type_qualifier
  std::string name;
  std::string type_name;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, offset, size, may_write, is_integer, image_type, access, type_qualifiers, name,
            type_name);
  }
};

/// What holds for a kernel in every variant.
struct KernelInfo {
  std::string name;
  std::string attributes;
  std::vector<ArgumentInfo> arguments;
  uint32_t argument_block_size = 0;
  std::array<uint32_t, 3> required_local_size{}; ///< Zeros if there is none
  uint64_t local_memory = 0;                     ///< Bytes, without local arguments
  uint64_t private_memory = 0;                   ///< Bytes for each work-item, an estimate
  uint32_t sub_group_size = 0; ///< The device's, unless the kernel requires another
  bool requires_sub_group_size = false;
  uint32_t required_sub_groups = 0; ///< In a work-group; zero if any number will do
  bool needs_uniform_groups = true;
  /// False if nothing in the kernel depends on how the range is cut into work-groups.
  bool observes_groups = true;
  bool uses_sub_groups = false;
  bool uses_printf = false;
  bool calls_host = false; ///< It calls into the program's HostLibrary
  bool flushes_denormals = false;
  bool verifies_facts = false; ///< Its code asserts what the compiler relies on (see claim.hpp)
  bool recurses = false;       ///< It can run out of stack, which it reports as a broken claim
  bool traps = false;          ///< It calls __builtin_trap(), which it reports in the same way

  bool may_break_claims() const { return verifies_facts || recurses || traps; }
  /// Broken claims are reported through the buffer of printf.
  bool uses_printf_buffer() const { return uses_printf || may_break_claims(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, attributes, arguments, argument_block_size, required_local_size, local_memory,
            private_memory, sub_group_size, requires_sub_group_size, required_sub_groups,
            needs_uniform_groups, observes_groups, uses_sub_groups, uses_printf, calls_host,
            flushes_denormals, verifies_facts, recurses, traps);
  }
};

/// The object files and libraries that a program calls, linked into one shared object.
struct HostLibrary {
  static constexpr const char* entry = "weft_host_entry";
  /// What a kernel that calls it is sure to have.
  static constexpr uint64_t stack_bytes = 1 << 20;

  Bytes image;               ///< Empty if there is none
  uint64_t entry_offset = 0; ///< Of the variable that is to hold the entry's address

  template <class Archive>
  void serialize(Archive& archive) {
    archive(image, entry_offset);
  }
};

/// A program-scope variable that the host can name.
struct NamedVariable {
  std::string name;
  uint64_t offset = 0; ///< In the program's block
  uint64_t size = 0;
  bool host_reads = true;
  bool host_writes = true;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, offset, size, host_reads, host_writes);
  }
};

/// The block that holds a program's global variables, one for each program and device.
struct ProgramVariables {
  static constexpr const char* constructor_name = "__weft_construct";

  uint64_t size = 0;
  Bytes initial; ///< The rest of the block is zero
  /// Offsets of 64-bit words to which the block's address is added.
  std::vector<uint64_t> relocations;
  /// A kernel without arguments that one work-item runs before any other; empty if there is none.
  std::string constructor;
  HostLibrary host;
  std::vector<NamedVariable> named; ///< Of two with one name, the first is meant

  template <class Archive>
  void serialize(Archive& archive) {
    archive(size, initial, relocations, constructor, host, named);
  }
};

struct ProgramInfo {
  std::vector<KernelInfo> kernels;
  ProgramVariables variables;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kernels, variables);
  }
};

} // namespace weft
