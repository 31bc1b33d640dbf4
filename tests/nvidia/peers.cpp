// Copies between cards, on the mock driver. Its cards of one kind can reach each other.
#include "card.hpp"

namespace weft::test {
namespace {

/// Fills a half of a buffer on each card, and reads all of it on the second.
void exchange(const char* cards, uint64_t direct_bytes) {
  setenv("MOCK_CUDA_CARDS", cards, 1);
  use_mock_driver();
  std::vector<cl_device_id> devices(2);
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, 2, devices.data(), nullptr));
  Session first(devices[0]), second(devices[1]);
  first.context = second.context = make_context(devices);
  first.queue = first.make_queue();
  second.queue = second.make_queue();

  const Buffer<int> shared = first.filled<int>(2000), copy = first.filled<int>(2000);
  const auto fill = [&](const Session& card, int value, size_t start) {
    check(clEnqueueFillBuffer(card.queue, shared, &value, sizeof value, start * sizeof value,
                              1000 * sizeof value, 0, nullptr, nullptr));
    check(clFinish(card.queue));
  };
  fill(first, 1, 0);
  fill(second, 2, 1000);
  check(clEnqueueCopyBuffer(second.queue, shared, copy, 0, 0, 2000 * sizeof(int), 0, nullptr,
                            nullptr));
  EXPECT_EQ(second.read(copy), table<int>(2000, [](size_t index) { return 1 + index / 1000; }));
  EXPECT_EQ(ask_mock("mock_cuda_peer_bytes"), direct_bytes);
}

using TwoCards = MockOnly;

TEST_F(TwoCards, CopyDirectlyWhereOneReachesTheOther) {
  IN_NEW_PROCESS(exchange("90,90", 1000 * sizeof(int)));
}

TEST_F(TwoCards, CopyThroughTheHostElsewhere) {
  IN_NEW_PROCESS(exchange("90,80", 0));
}

} // namespace
} // namespace weft::test
