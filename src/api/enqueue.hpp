// What all clEnqueue calls share.
#pragma once

#include "api/entry.hpp"
#include "runtime/commands/memory_commands.hpp"

namespace weft {

/// The checked queue and wait list of a call.
class Enqueue {
public:
  Enqueue(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list, cl_event* event);
  Enqueue(const Enqueue&) = delete;
  virtual ~Enqueue() = default;

  /// A buffer or an image of the queue's context.
  Memory& memory(cl_mem handle, const char* argument) const;
  Memory& buffer(cl_mem handle, const char* argument) const;
  Memory& image(cl_mem handle, const char* argument) const;

  std::span<const cl_event> wait_list() const { return wait_list_; }
  void submit(Ref<Command> command, bool blocking = false) const;
  /// The event is the last command's.
  void submit_in_order(std::vector<Ref<Command>> commands) const;
  // A command buffer records these two in place of submitting them.
  virtual void copy(cl_command_type type, const Region& to, const Region& from, Size3 extent,
                    bool blocking) const;
  virtual void fill(cl_command_type type, const Region& to, Size3 extent,
                    std::span<const std::byte> pattern) const;
  /// Returns the mapped pointer.
  void* map(cl_command_type type, const Region& region, Size3 extent, cl_map_flags flags,
            bool blocking) const;

  Queue& queue;

private:
  std::span<const cl_event> wait_list_;
  cl_event* event_;
};

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
void check_host_reads(const Memory& memory);
void check_host_writes(const Memory& memory);
/// Throws Error(CL_MEM_COPY_OVERLAP) if the two regions share a byte.
void check_no_overlap(const Region& to, const Region& from, Size3 extent);
std::span<const std::byte> checked_pattern(const void* pattern, size_t size);

Region buffer_region(Memory& buffer, uint64_t offset, uint64_t size, const char* argument);

inline Region host_region(const void* pointer, uint64_t row_pitch = 0, uint64_t slice_pitch = 0) {
  return {nullptr, reinterpret_cast<Address>(pointer), row_pitch, slice_pitch};
}

/// Saturate, so that a check against a size fails where the arithmetic would wrap.
inline uint64_t saturated_sum(uint64_t a, uint64_t b) {
  return a + b < a ? UINT64_MAX : a + b;
}
inline uint64_t saturated_product(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

} // namespace weft
