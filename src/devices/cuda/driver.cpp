#include "devices/cuda/driver.hpp"

#include "support/error.hpp"
#include "support/os/libraries.hpp"
#include "support/os/limits.hpp"
#include "support/per_process.hpp"

#include <CL/cl.h>

namespace weft::cuda {
namespace {

/// The first fork_generation() in which CUDA was started.
std::atomic<uint32_t> started_in = UINT32_MAX;

Driver open_driver() {
  Driver api;
  const Library library("libcuda.so.1", Library::Load::now);
  if (!library)
    return api;
  api.complete = true;
#define WEFT_LOOK_UP(name, ...)                                                                    \
  api.name = library.find<decltype(api.name)>(#name);                                              \
  api.complete &= api.name != nullptr;
  WEFT_CUDA_FUNCTIONS(WEFT_LOOK_UP)
#undef WEFT_LOOK_UP
  if (api.cuDriverGetVersion)
    api.cuDriverGetVersion(&api.version);
  return api;
}

} // namespace

const Driver& driver() {
  static const Driver api = open_driver();
  return api;
}

void start_cuda() {
  if (was_started_before_fork())
    fail(Result::not_initialised, "start");
  started_in = fork_generation();
  if (const Result result = driver().cuInit(0); result == Result::out_of_memory)
    fail(result, ("start" + note_on_memory_limit()).c_str());
  else
    check(result, "start");
}

bool was_started_before_fork() {
  return started_in < fork_generation();
}

std::string describe(Result result) {
  const char* text = nullptr;
  driver().cuGetErrorString(result, &text);
  std::string words = text ? text : "unknown error";
  if (result == Result::not_initialised)
    words += ": CUDA cannot be used in a process that was forked after it had started";
  return words + " (CUDA error " + std::to_string(static_cast<int>(result)) + ")";
}

void fail(Result result, const char* action) {
  throw Error(CL_OUT_OF_RESOURCES,
              std::string("the GPU could not ") + action + ": " + describe(result));
}

StreamHandle create_stream() {
  StreamHandle stream = nullptr;
  check(driver().cuStreamCreate(&stream, stream_non_blocking), "create a stream");
  return stream;
}

EventHandle create_event(unsigned flags) {
  EventHandle event = nullptr;
  check(driver().cuEventCreate(&event, flags), "create an event");
  return event;
}

} // namespace weft::cuda
