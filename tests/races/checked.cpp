#include "checked.hpp"

#include "artifact/finding_text.hpp"

#include <fstream>
#include <set>
#include <thread>
#include <unistd.h>

namespace weft::test {
namespace {

struct Record {
  Record() {
    std::ofstream(path).close();
    setenv("WEFT_CHECK", path.c_str(), 1);
    setenv("WEFT_DEVICES", "discrete:2", 1);
    unsetenv("WEFT_TEST_DEVICE");
    unsetenv("WEFT_TEST_SIMULATED_CARD");
  }
  Record(const Record&) = delete;
  ~Record() { unlink(path.c_str()); }

  std::filesystem::path path = testing::TempDir() + "weft-races-" + std::to_string(getpid());
  std::streamoff taken = 0;
} record; // NOLINT(bugprone-throwing-static-initialization): it must come before Weft is loaded

template <class Call, class... Arguments>
Event enqueue(Call call, const After& after, Arguments... arguments) {
  cl_event event = nullptr;
  check(call(arguments..., after.count(), after.list(), &event));
  return Event(event);
}

} // namespace

Checker::Checker() {
  EXPECT_TRUE(
      info<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME).starts_with("Weft checker"));
}

Checker::~Checker() {
  EXPECT_EQ(take_faults(), Texts());
}

std::vector<Finding> Checker::take_findings() {
  std::ifstream file(record.path, std::ios::binary);
  file.seekg(record.taken);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  record.taken += std::ssize(bytes);
  return read_findings(bytes);
}

Texts Checker::take_faults() {
  std::set<std::string> faults;
  for (const Finding& finding : take_findings()) {
    std::string text = kind_name(finding.kind);
    for (const Culprit& culprit : finding.culprits)
      text += (&culprit == finding.culprits.data() ? ": " : ", ") + culprit.action + " " +
              (culprit.command.empty() ? finding.kernel : culprit.command) +
              (culprit.line != 0 ? ":" + std::to_string(culprit.line) : "");
    faults.insert(finding.culprits.empty() ? text + ": " + finding.message : text);
  }
  return {faults.begin(), faults.end()};
}

void Checker::pause() {
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Event start(cl_command_queue queue, cl_kernel kernel, size_t items, const After& after) {
  return enqueue(clEnqueueNDRangeKernel, after, queue, kernel, 1, nullptr, &items, nullptr);
}

Event fill(cl_command_queue queue, cl_mem buffer, size_t first, size_t count, const After& after) {
  const int value = 7;
  return enqueue(clEnqueueFillBuffer, after, queue, buffer, &value, sizeof value,
                 first * sizeof value, count * sizeof value);
}

Event send(cl_command_queue queue, cl_mem buffer, const std::vector<int>& from,
           const After& after) {
  return enqueue(clEnqueueWriteBuffer, after, queue, buffer, CL_FALSE, 0, from.size() * sizeof(int),
                 from.data());
}

Event fetch(cl_command_queue queue, cl_mem buffer, std::vector<int>& to, const After& after) {
  return enqueue(clEnqueueReadBuffer, after, queue, buffer, CL_FALSE, 0, to.size() * sizeof(int),
                 to.data());
}

Event marker(cl_command_queue queue, const After& after) {
  return enqueue(clEnqueueMarkerWithWaitList, after, queue);
}

Event barrier(cl_command_queue queue, const After& after) {
  return enqueue(clEnqueueBarrierWithWaitList, after, queue);
}

} // namespace weft::test
