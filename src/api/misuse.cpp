#include "api/misuse.hpp"

#include "api/command_buffer_api.hpp"
#include "runtime/core/require.hpp"
#include "support/loaded_libraries.hpp"
#include "support/os/process.hpp"

#include <map>
#include <mutex>

namespace weft {
namespace {

/// How every message about a released object ends.
constexpr std::string_view released = "has been released";

#define WEFT_NAME(code) {code, #code}
constexpr std::pair<cl_int, const char*> error_names[] = {
    WEFT_NAME(CL_DEVICE_NOT_FOUND),
    WEFT_NAME(CL_DEVICE_NOT_AVAILABLE),
    WEFT_NAME(CL_COMPILER_NOT_AVAILABLE),
    WEFT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    WEFT_NAME(CL_OUT_OF_RESOURCES),
    WEFT_NAME(CL_OUT_OF_HOST_MEMORY),
    WEFT_NAME(CL_PROFILING_INFO_NOT_AVAILABLE),
    WEFT_NAME(CL_MEM_COPY_OVERLAP),
    WEFT_NAME(CL_IMAGE_FORMAT_MISMATCH),
    WEFT_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    WEFT_NAME(CL_BUILD_PROGRAM_FAILURE),
    WEFT_NAME(CL_MAP_FAILURE),
    WEFT_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    WEFT_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    WEFT_NAME(CL_COMPILE_PROGRAM_FAILURE),
    WEFT_NAME(CL_LINKER_NOT_AVAILABLE),
    WEFT_NAME(CL_LINK_PROGRAM_FAILURE),
    WEFT_NAME(CL_DEVICE_PARTITION_FAILED),
    WEFT_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    WEFT_NAME(CL_INVALID_VALUE),
    WEFT_NAME(CL_INVALID_DEVICE_TYPE),
    WEFT_NAME(CL_INVALID_PLATFORM),
    WEFT_NAME(CL_INVALID_DEVICE),
    WEFT_NAME(CL_INVALID_CONTEXT),
    WEFT_NAME(CL_INVALID_QUEUE_PROPERTIES),
    WEFT_NAME(CL_INVALID_COMMAND_QUEUE),
    WEFT_NAME(CL_INVALID_HOST_PTR),
    WEFT_NAME(CL_INVALID_MEM_OBJECT),
    WEFT_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    WEFT_NAME(CL_INVALID_IMAGE_SIZE),
    WEFT_NAME(CL_INVALID_SAMPLER),
    WEFT_NAME(CL_INVALID_BINARY),
    WEFT_NAME(CL_INVALID_BUILD_OPTIONS),
    WEFT_NAME(CL_INVALID_PROGRAM),
    WEFT_NAME(CL_INVALID_PROGRAM_EXECUTABLE),
    WEFT_NAME(CL_INVALID_KERNEL_NAME),
    WEFT_NAME(CL_INVALID_KERNEL_DEFINITION),
    WEFT_NAME(CL_INVALID_KERNEL),
    WEFT_NAME(CL_INVALID_ARG_INDEX),
    WEFT_NAME(CL_INVALID_ARG_VALUE),
    WEFT_NAME(CL_INVALID_ARG_SIZE),
    WEFT_NAME(CL_INVALID_KERNEL_ARGS),
    WEFT_NAME(CL_INVALID_WORK_DIMENSION),
    WEFT_NAME(CL_INVALID_WORK_GROUP_SIZE),
    WEFT_NAME(CL_INVALID_WORK_ITEM_SIZE),
    WEFT_NAME(CL_INVALID_GLOBAL_OFFSET),
    WEFT_NAME(CL_INVALID_EVENT_WAIT_LIST),
    WEFT_NAME(CL_INVALID_EVENT),
    WEFT_NAME(CL_INVALID_OPERATION),
    WEFT_NAME(CL_INVALID_GL_OBJECT),
    WEFT_NAME(CL_INVALID_BUFFER_SIZE),
    WEFT_NAME(CL_INVALID_MIP_LEVEL),
    WEFT_NAME(CL_INVALID_GLOBAL_WORK_SIZE),
    WEFT_NAME(CL_INVALID_PROPERTY),
    WEFT_NAME(CL_INVALID_IMAGE_DESCRIPTOR),
    WEFT_NAME(CL_INVALID_COMPILER_OPTIONS),
    WEFT_NAME(CL_INVALID_LINKER_OPTIONS),
    WEFT_NAME(CL_INVALID_DEVICE_PARTITION_COUNT),
    WEFT_NAME(CL_INVALID_PIPE_SIZE),
    WEFT_NAME(CL_INVALID_DEVICE_QUEUE),
    WEFT_NAME(CL_INVALID_SPEC_ID),
    WEFT_NAME(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    {khr::invalid_command_buffer, "CL_INVALID_COMMAND_BUFFER_KHR"},
    {khr::invalid_sync_point_wait_list, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR"},
    {khr::invalid_mutable_command, "CL_INVALID_MUTABLE_COMMAND_KHR"}};
#undef WEFT_NAME

std::string error_name(cl_int code) {
  for (const auto& [known, name] : error_names)
    if (known == code)
      return name;
  return fmt::format("error {}", code);
}

struct Kind {
  const char* name;
  cl_int invalid;
};

Kind kind_of(Tag tag) {
  switch (tag) {
  case Tag::context:
    return {"context", CL_INVALID_CONTEXT};
  case Tag::queue:
    return {"queue", CL_INVALID_COMMAND_QUEUE};
  case Tag::memory:
    return {"memory object", CL_INVALID_MEM_OBJECT};
  case Tag::sampler:
    return {"sampler", CL_INVALID_SAMPLER};
  case Tag::program:
    return {"program", CL_INVALID_PROGRAM};
  case Tag::kernel:
    return {"kernel", CL_INVALID_KERNEL};
  case Tag::command_buffer:
    return {"command buffer", khr::invalid_command_buffer};
  default:
    return {"event", CL_INVALID_EVENT};
  }
}

/// The references that the application holds, as opposed to those that objects hold of each other.
struct Ledger {
  struct Entry {
    Tag tag;
    const char* function; ///< That gave the first
    uint64_t references = 0;
  };

  static Ledger& instance() {
    static auto* const ledger = new Ledger;
    return *ledger;
  }

  Ledger() {
    const auto unlock = [] { instance().mutex.unlock(); };
    on_fork([] { instance().mutex.lock(); }, unlock, unlock);
  }

  std::mutex mutex;
  std::map<const Handle*, Entry> entries;
};

/// A forked child that exits has leaked nothing.
std::atomic<uint32_t> counting_process = 0;

/// This runs after the destructors of the application's static objects. A SYCL runtime keeps some
/// objects for good, which the program cannot help.
[[gnu::destructor]] void report_leaks() {
  if (counting_process != process_id() || has_sycl_runtime())
    return;
  const std::lock_guard lock(Ledger::instance().mutex);
  std::map<std::string, uint64_t> counts;
  for (const auto& [handle, entry] : Ledger::instance().entries)
    ++counts[fmt::format("the {} from {} is never released", kind_of(entry.tag).name,
                         entry.function)];
  for (const auto& [message, count] : counts)
    report({.kind = Finding::Kind::leak, .identity = message, .message = message, .count = count});
}

} // namespace

void report_failed_call(const char* function, const Error& error) {
  // These are answers to questions, not mistakes.
  if (!checking() || error.code() == CL_DEVICE_NOT_FOUND || error.answers_probe())
    return;
  const std::string_view rule = error.what();
  std::string identity = fmt::format("{} {} {}", function, error.code(), rule);
  std::erase_if(identity, [](char c) { return c >= '0' && c <= '9'; });
  report(
      {.kind = rule.ends_with(released) ? Finding::Kind::released_use : Finding::Kind::failed_call,
       .identity = identity,
       .message = fmt::format("{} returned {}: {}", function, error_name(error.code()), rule)});
}

void reject_handle(const Handle* handle, cl_int code, const char* argument, const char* kind) {
  if (handle && handle->dispatch == &dispatch_table && handle->tag == Tag::destroyed)
    fail(code, "{} {}", argument, released);
  fail(code, "{} is not a valid {}", argument, kind);
}

void count_reference(const Handle& handle, const char* function) noexcept {
  Ledger& ledger = Ledger::instance();
  const std::lock_guard lock(ledger.mutex);
  if (counting_process == 0)
    counting_process = process_id();
  ++ledger.entries.try_emplace(&handle, Tag(handle.tag), function).first->second.references;
}

void uncount_reference(const Handle& handle) {
  Ledger& ledger = Ledger::instance();
  const std::lock_guard lock(ledger.mutex);
  const auto entry = ledger.entries.find(&handle);
  const Kind kind = kind_of(handle.tag);
  require(entry != ledger.entries.end(), kind.invalid, "the {} {}", kind.name, released);
  if (--entry->second.references == 0)
    ledger.entries.erase(entry);
}

} // namespace weft
