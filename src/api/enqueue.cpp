#include "api/enqueue.hpp"

#include "runtime/graph/race_watch.hpp"

#include <bit>

namespace weft {
namespace {

/// Walks the rows of a region in the order of their addresses.
class Rows {
public:
  Rows(const Region& region, Size3 extent) : region_(region), extent_(extent) {}

  bool done() const { return slice_ == extent_[2]; }
  Interval bytes() const {
    const uint64_t start = region_.memory->offset() + region_.start + slice_ * region_.slice_pitch +
                           row_ * region_.row_pitch;
    return {start, start + extent_[0]};
  }
  void next() {
    if (++row_ == extent_[1]) {
      row_ = 0;
      ++slice_;
    }
  }

private:
  const Region& region_;
  Size3 extent_;
  uint64_t row_ = 0;
  uint64_t slice_ = 0;
};

} // namespace

Enqueue::Enqueue(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list,
                 cl_event* event)
    : queue(checked(queue)), event_(event) {
  require((wait_count == 0) == (wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "num_events_in_wait_list is {}, but event_wait_list is {}", wait_count,
          wait_list ? "not null" : "null");
  wait_list_ = {wait_list, wait_count};
  for (const cl_event handle : wait_list_) {
    const char* const argument = "an entry of event_wait_list";
    const auto& waited = checked<Event>(handle, CL_INVALID_EVENT_WAIT_LIST, argument, "event");
    require_same_context(waited.context(), this->queue.context(), argument);
  }
}

Memory& Enqueue::memory(cl_mem handle, const char* argument) const {
  Memory& memory = checked(handle, argument);
  require_same_context(memory.context(), queue.context(), argument);
  return memory;
}

Memory& Enqueue::buffer(cl_mem handle, const char* argument) const {
  Memory& buffer = memory(handle, argument);
  require(!buffer.image, CL_INVALID_MEM_OBJECT, "{} is an image, not a buffer", argument);
  return buffer;
}

Memory& Enqueue::image(cl_mem handle, const char* argument) const {
  Memory& image = memory(handle, argument);
  require(image.image.has_value(), CL_INVALID_MEM_OBJECT, "{} is a buffer, not an image", argument);
  return image;
}

void Enqueue::submit(Ref<Command> command, bool blocking) const {
  if (!blocking && !event_)
    command->leave_unwatched();
  if (checking()) [[unlikely]]
    command->check_mappings();
  queue.enqueue(*command, wait_list_);
  if (blocking) {
    const cl_int status = command->wait();
    for (const cl_event handle : wait_list_)
      require(static_cast<Event*>(handle)->status() >= 0,
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event of event_wait_list failed");
    queue.throw_fault();
    require(status == CL_COMPLETE, status, "an earlier command of the queue failed");
  } else if (const RaceWatch* const watch = command->race_watch()) [[unlikely]] {
    watch->watch_sources(queue.context());
  }
  if (event_)
    *event_ = hand_out(command.leak(), "an enqueue call");
}

void Enqueue::submit_in_order(std::vector<Ref<Command>> commands) const {
  for (const Ref<Command>& command : commands) {
    if (!event_ || &command != &commands.back())
      command->leave_unwatched();
    if (checking()) [[unlikely]]
      command->check_mappings();
  }
  queue.enqueue_in_order(commands, wait_list_);
  if (event_)
    *event_ = hand_out(commands.back().leak(), "an enqueue call");
}

void Enqueue::copy(cl_command_type type, const Region& to, const Region& from, Size3 extent,
                   bool blocking) const {
  submit(copy_command(queue, type, to, from, extent), blocking);
}

void Enqueue::fill(cl_command_type type, const Region& to, Size3 extent,
                   std::span<const std::byte> pattern) const {
  submit(fill_command(queue, type, to, extent, pattern));
}

void* Enqueue::map(cl_command_type type, const Region& region, Size3 extent, cl_map_flags flags,
                   bool blocking) const {
  check_map_flags(flags);
  if (flags & CL_MAP_READ)
    check_host_reads(*region.memory);
  if (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
    check_host_writes(*region.memory);
  void* pointer = nullptr;
  Ref<Command> command = map_command(queue, type, region, extent, flags, pointer);
  try {
    submit(std::move(command), blocking);
  } catch (...) {
    region.memory->take_mapping(pointer);
    throw;
  }
  return pointer;
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE)),
          CL_INVALID_VALUE, "map_flags {:#x} has unknown or conflicting bits", flags);
}

void check_migration_flags(cl_mem_migration_flags flags) {
  require(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
          CL_INVALID_VALUE, "flags {:#x} has unknown bits", flags);
}

void check_host_reads(const Memory& memory) {
  require(!(memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_OPERATION, "the memory object's flags forbid the host to read it");
}

void check_host_writes(const Memory& memory) {
  require(!(memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)), CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to write it");
}

void check_no_overlap(const Region& to, const Region& from, Size3 extent) {
  if (&to.memory->storage() != &from.memory->storage())
    return;
  for (Rows a(to, extent), b(from, extent); !a.done() && !b.done();) {
    require(!a.bytes().overlaps(b.bytes()), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    (a.bytes().begin < b.bytes().begin ? a : b).next();
  }
}

Region buffer_region(Memory& buffer, uint64_t offset, uint64_t size, const char* argument) {
  require(saturated_sum(offset, size) <= buffer.size(), CL_INVALID_VALUE,
          "{} is {}, so {} bytes reach past the buffer's {}", argument, offset, size,
          buffer.size());
  return {&buffer, offset};
}

std::span<const std::byte> checked_pattern(const void* pattern, size_t size) {
  require_pointer(pattern, "pattern");
  require(std::has_single_bit(size) && size <= 128, CL_INVALID_VALUE,
          "pattern_size is {}, not a power of two up to 128", size);
  return {static_cast<const std::byte*>(pattern), size};
}

} // namespace weft
