#include "runtime/commands/memory_commands.hpp"

#include "runtime/core/require.hpp"
#include "runtime/graph/race_watch.hpp"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

bool is_empty(Size3 extent) {
  return extent[0] == 0 || extent[1] == 0 || extent[2] == 0;
}

/// Bytes between the rows have to keep their value.
Use use_for_writing(const Region& region, Size3 extent) {
  const bool has_gaps = region.span(extent).size() != extent[0] * extent[1] * extent[2];
  return has_gaps ? Use::update : Use::overwrite;
}

Place place_of(Command& command, const Region& region, Size3 extent, Use use, Location location) {
  Place place{region.start, false, region.row_pitch, region.slice_pitch};
  if (region.memory) {
    place.address = command.use(*region.memory, region.span(extent), use, location);
    place.on_device = region.memory->storage().on_device(location);
  }
  return place;
}

/// A read on a device with memory of its own. Bytes that are stale there are not sent to it only
/// to be read back: they come from the host's copy.
class ReadCommand : public Command {
public:
  ReadCommand(Queue& queue, cl_command_type type, const Region& to, const Region& from,
              Size3 extent)
      : Command(queue, type) {
    const Interval bytes = from.span(extent);
    const uint64_t offset = from.memory->offset();
    accesses_.push_back({from.memory, {offset + bytes.begin, offset + bytes.end}, Use::read, {}});
    set_task(Copy{{to.start, false, to.row_pitch, to.slice_pitch},
                  {0, false, from.row_pitch, from.slice_pitch},
                  extent});
  }

private:
  void prepare() override {
    Access& access = accesses_.front();
    Storage& storage = access.memory->storage();
    const Location own = queue()->location();
    access.location = storage.holds(own, access.bytes) ? own : host_location;
    Place& from = std::get<Copy>(task()).from;
    from.address = storage.address(access.location) + access.bytes.begin;
    from.on_device = storage.on_device(access.location);
  }
};

class HostCommand : public Command {
public:
  HostCommand(Queue& queue, cl_command_type type, std::function<void()> action)
      : Command(queue, type), action_(std::move(action)) {
    forbid_chaining();
  }

private:
  void conclude(cl_int status) noexcept override try {
    if (status == CL_COMPLETE)
      action_();
  } catch (...) {
    const Error error = current_error();
    fault(error.code(), error.what());
  }

  std::function<void()> action_;
};

Ref<Command> make_copy(Queue& queue, cl_command_type type, const Region& to, const Region& from,
                       Size3 extent) {
  const Location location = queue.location();
  if (from.memory && !to.memory && location != host_location)
    return make<ReadCommand>(queue, type, to, from, extent);

  Ref<Command> command = make<Command>(queue, type);
  const Place source = place_of(*command, from, extent, Use::read, location);
  const Place target = place_of(*command, to, extent, use_for_writing(to, extent), location);
  // Applications read a CL_MEM_USE_HOST_PTR buffer into its own host memory.
  const bool onto_itself = target.address == source.address &&
                           target.on_device == source.on_device && to.row_pitch == from.row_pitch &&
                           to.slice_pitch == from.slice_pitch;
  if (!onto_itself)
    command->set_task(Copy{target, source, extent});
  return command;
}

} // namespace

void note_touch(Command& command, const Region& region, Size3 extent, TouchedBytes::Kind kind) {
  if (RaceWatch* const watch = command.race_watch(); watch && !is_empty(extent)) [[unlikely]]
    watch->touch(region.memory,
                 {{region.start, false, region.row_pitch, region.slice_pitch}, extent}, kind);
}

void initialise(Memory& memory, Place from, Size3 extent) {
  Context& context = memory.context();
  const std::optional<ImageLayout>& image = memory.image;
  // With one device, the bytes go straight to where they will be used.
  const bool direct = context.devices().size() == 1 && !(memory.flags() & CL_MEM_ALLOC_HOST_PTR);
  const Location location = direct ? context.location_of(*context.devices()[0]) : host_location;
  const Place to{memory.storage().address(location), location != host_location,
                 image ? image->row_pitch : 0, image ? image->slice_pitch : 0};
  if (to.on_device) {
    run_now(context, context.owner_of(location), Copy{to, from, extent});
  } else {
    const auto at = [](const Place& place, uint64_t row, uint64_t slice) {
      return reinterpret_cast<char*>(place.address + row * place.row_pitch +
                                     slice * place.slice_pitch);
    };
    for (uint64_t slice = 0; slice < extent[2]; ++slice)
      for (uint64_t row = 0; row < extent[1]; ++row)
        std::memcpy(at(to, row, slice), at(from, row, slice), extent[0]);
  }
  memory.storage().written(location, {0, memory.size()});
}

Ref<Command> copy_command(Queue& queue, cl_command_type type, const Region& to, const Region& from,
                          Size3 extent) {
  if (is_empty(extent))
    return make<Command>(queue, type);
  Ref<Command> command = make_copy(queue, type, to, from, extent);
  note_touch(*command, from, extent, TouchedBytes::Kind::read);
  note_touch(*command, to, extent, TouchedBytes::Kind::write);
  return command;
}

Ref<Command> fill_command(Queue& queue, cl_command_type type, const Region& to, Size3 extent,
                          std::span<const std::byte> pattern) {
  Ref<Command> command = make<Command>(queue, type);
  if (is_empty(extent))
    return command;
  Fill fill{.to = place_of(*command, to, extent, use_for_writing(to, extent), queue.location()),
            .extent = extent,
            .pattern_size = static_cast<uint32_t>(pattern.size())};
  std::ranges::copy(pattern, fill.pattern.begin());
  command->set_task(fill);
  note_touch(*command, to, extent, TouchedBytes::Kind::write);
  return command;
}

Ref<Command> map_command(Queue& queue, cl_command_type type, const Region& region, Size3 extent,
                         cl_map_flags flags, void*& pointer) {
  Ref<Command> command = make<Command>(queue, type);
  const Use use =
      flags & CL_MAP_WRITE_INVALIDATE_REGION ? use_for_writing(region, extent) : Use::read;
  pointer = reinterpret_cast<void*>(place_of(*command, region, extent, use, host_location).address);
  region.memory->add_mapping({pointer, region.span(extent), flags != CL_MAP_READ});
  note_touch(*command, region, extent,
             flags == CL_MAP_READ ? TouchedBytes::Kind::read : TouchedBytes::Kind::write);
  return command;
}

Ref<Command> unmap_command(Queue& queue, Memory& memory, const Memory::Mapping& mapping) {
  Ref<Command> command = make<Command>(queue, CL_COMMAND_UNMAP_MEM_OBJECT);
  if (mapping.writes)
    command->use(memory, mapping.bytes, Use::overwrite, host_location);
  // An image's mapping takes in the bytes between its rows.
  if (mapping.writes && !memory.image)
    note_touch(*command, {&memory, mapping.bytes.begin}, {mapping.bytes.size(), 1, 1},
               TouchedBytes::Kind::write);
  return command;
}

Ref<Command> host_command(Queue& queue, cl_command_type type, std::function<void()> action) {
  return make<HostCommand>(queue, type, std::move(action));
}

} // namespace weft
