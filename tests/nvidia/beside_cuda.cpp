// The application uses CUDA too.
#include "card.hpp"

#include <dlfcn.h>

#include <thread>

namespace weft::test {
namespace {

template <class... Arguments>
int cuda(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

/// Records a graph in the default mode, which forbids much to every thread, while `body` runs.
template <class Body>
void expect_capture_to_survive(const Body& body) {
  constexpr int non_blocking = 1, global_mode = 0;
  void *context = nullptr, *stream = nullptr, *graph = nullptr;
  ASSERT_EQ(cuda("cuInit", 0), 0);
  ASSERT_EQ(cuda("cuDevicePrimaryCtxRetain", &context, 0), 0);
  ASSERT_EQ(cuda("cuCtxSetCurrent", context), 0);
  ASSERT_EQ(cuda("cuStreamCreate", &stream, non_blocking), 0);
  ASSERT_EQ(cuda("cuStreamBeginCapture_v2", stream, global_mode), 0);
  body();
  EXPECT_EQ(cuda("cuStreamEndCapture", stream, &graph), 0);
  int mode = global_mode;
  cuda("cuThreadExchangeStreamCaptureMode", &mode);
  EXPECT_EQ(mode, global_mode) << "the thread's own mode was changed";
}

void use_card_from_start_to_end() {
  const Session card(gpu());
  const auto data = card.filled<int>(8 << 20, 1);
  card.run(card.kernel("kernel void k(global int* p) { p[1] = 2; }"), {1}, {}, data);
  const int three = 3;
  check(clEnqueueFillBuffer(card.queue, data, &three, 4, 8, 4, 0, nullptr, nullptr));
  const Memory pinned(
      clCreateBuffer(card.context, CL_MEM_ALLOC_HOST_PTR, 4096, nullptr, Checked()));
  const std::vector<int> values = card.read(data);
  EXPECT_EQ(values[0], 1);
  EXPECT_EQ(values[2], 3);
}

TEST(GraphCapture, SurvivesWorkOnItsOwnThread) {
  IN_NEW_PROCESS({
    gpu();
    expect_capture_to_survive(use_card_from_start_to_end);
  });
}

TEST(GraphCapture, SurvivesWorkOnAnotherThread) {
  IN_NEW_PROCESS({
    use_card_from_start_to_end();
    expect_capture_to_survive([] { std::thread(use_card_from_start_to_end).join(); });
  });
}

} // namespace
} // namespace weft::test
