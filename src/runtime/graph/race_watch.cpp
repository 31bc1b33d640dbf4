#include "runtime/graph/race_watch.hpp"

#include "runtime/memory/svm.hpp"

namespace weft {

void RaceWatch::watch_sources(Context& context) const noexcept try {
  for (const Transfer& transfer : transfers_) {
    if (transfer.memory || transfer.kind != TouchedBytes::Kind::read)
      continue;
    // Kernels and the host share an allocation, so a user event may hand it over.
    const std::optional<Allocation> found =
        context.svm->allocations.find(transfer.rows.place.address);
    if (!found || (!found->owner() && context.gates == 0))
      races::watch_source({context.order.get(), label, transfer.rows, found.has_value()});
  }
} catch (const std::exception&) {
  races::give_up();
}

void RaceWatch::report_races(Context& context) noexcept try {
  if (!may_race)
    return;
  Touches touches;
  sort_transfers(context, touches);
  sort_footprint(context, touches);
  for (auto& [history, list] : touches)
    for (const Finding& race : history->add(label, std::move(list), past))
      report(race);
} catch (const std::exception&) {
  races::give_up();
}

void RaceWatch::sort_transfers(Context& context, Touches& touches) const {
  for (auto [memory, rows, kind] : transfers_) {
    races::History* history = &context.order->pointers;
    if (memory && memory->storage().is_shared()) {
      rows.place.address += reinterpret_cast<Address>(memory->host_pointer());
    } else if (memory) {
      rows.place.address += memory->offset();
      history = memory->storage().history.get();
    }
    TouchedBytes& touch = touches[history].emplace_back(TouchedBytes{.kind = kind});
    for (uint64_t slice = 0; slice < rows.extent[2]; ++slice)
      for (uint64_t row = 0; row < rows.extent[1]; ++row)
        touch.bytes.append(rows.start_of(row, slice), rows.extent[0]);
  }
}

// A buffer has another address on each device, so its history has offsets.
void RaceWatch::sort_footprint(Context& context, Touches& touches) {
  for (TouchedBytes& touch : footprint.take()) {
    races::History* history = &context.order->pointers;
    for (const auto [storage, location] : buffers_)
      if (const Address start = storage->address(location);
          !storage->is_shared() && touch.base - start < storage->size()) {
        touch.bytes.rebase(start);
        history = storage->history.get();
        break;
      }
    touches[history].push_back(std::move(touch));
  }
}

void note_task(const Task& task, races::Moment moment) noexcept try {
  const auto note_write = [&](const Place& to, Size3 extent) {
    races::note_write_to_host(to.address, races::Rows{to, extent}.end(), moment);
  };
  if (const auto* const copy = std::get_if<Copy>(&task.operation))
    note_write(copy->to, copy->extent);
  else if (const auto* const fill = std::get_if<Fill>(&task.operation))
    note_write(fill->to, fill->extent);
  else
    races::note_launch(moment);
} catch (const std::exception&) {
  races::give_up();
}

const char* call_name(cl_command_type type) {
  constexpr std::pair<cl_command_type, const char*> names[] = {
      {CL_COMMAND_READ_BUFFER, "clEnqueueReadBuffer"},
      {CL_COMMAND_WRITE_BUFFER, "clEnqueueWriteBuffer"},
      {CL_COMMAND_COPY_BUFFER, "clEnqueueCopyBuffer"},
      {CL_COMMAND_FILL_BUFFER, "clEnqueueFillBuffer"},
      {CL_COMMAND_READ_BUFFER_RECT, "clEnqueueReadBufferRect"},
      {CL_COMMAND_WRITE_BUFFER_RECT, "clEnqueueWriteBufferRect"},
      {CL_COMMAND_COPY_BUFFER_RECT, "clEnqueueCopyBufferRect"},
      {CL_COMMAND_READ_IMAGE, "clEnqueueReadImage"},
      {CL_COMMAND_WRITE_IMAGE, "clEnqueueWriteImage"},
      {CL_COMMAND_COPY_IMAGE, "clEnqueueCopyImage"},
      {CL_COMMAND_FILL_IMAGE, "clEnqueueFillImage"},
      {CL_COMMAND_COPY_IMAGE_TO_BUFFER, "clEnqueueCopyImageToBuffer"},
      {CL_COMMAND_COPY_BUFFER_TO_IMAGE, "clEnqueueCopyBufferToImage"},
      {CL_COMMAND_MAP_BUFFER, "clEnqueueMapBuffer"},
      {CL_COMMAND_MAP_IMAGE, "clEnqueueMapImage"},
      {CL_COMMAND_UNMAP_MEM_OBJECT, "clEnqueueUnmapMemObject"},
      {CL_COMMAND_SVM_MEMCPY, "clEnqueueSVMMemcpy"},
      {CL_COMMAND_SVM_MEMFILL, "clEnqueueSVMMemFill"},
      {CL_COMMAND_SVM_MAP, "clEnqueueSVMMap"},
      {CL_COMMAND_MEMCPY_INTEL, "clEnqueueMemcpyINTEL"},
      {CL_COMMAND_MEMFILL_INTEL, "clEnqueueMemFillINTEL"},
  };
  for (const auto& [known, name] : names)
    if (known == type)
      return name;
  return "a transfer";
}

} // namespace weft
