// The graph and coherence on devices that do their work only when the test says so.
#include "runtime/commands/memory_commands.hpp"
#include "runtime/memory/svm.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>

namespace weft {

struct DispatchTable {};
const DispatchTable dispatch_table;

std::vector<std::unique_ptr<Device>> discover_devices() {
  return {};
}

namespace {

/// Has memory of its own and gives tickets, as a graphics card does.
class ScriptedDevice : public Device {
public:
  uint64_t type() const override { return CL_DEVICE_TYPE_GPU; }
  const DeviceInfo& info() override { return info_; }
  Address allocate(uint64_t size) override {
    if (full)
      throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "no room");
    return reinterpret_cast<Address>(std::calloc(size, 1));
  }
  void free(Address address, uint64_t /*size*/) noexcept override {
    std::free(reinterpret_cast<void*>(address));
  }
  Size3 choose_local_size(const KernelInfo&, const Range&) override { return {1, 1, 1}; }
  void trim(const KernelInfo&, Variant&) override {}
  std::unique_ptr<Executable> load(const KernelInfo&, const KernelCode&) override { return {}; }
  void assist(const std::atomic<int32_t>&) noexcept override {}

  std::optional<Ticket> submit(Task& task, std::span<const Ticket> after) noexcept override {
    tasks.push_back(&task);
    tickets_seen += after.size();
    return Ticket{};
  }

  void finish_next(cl_int status = CL_COMPLETE) {
    Task* const task = tasks.front();
    tasks.pop_front();
    if (const auto* copy = std::get_if<Copy>(&task->operation); copy && status == CL_COMPLETE) {
      std::memcpy(reinterpret_cast<void*>(copy->to.address),
                  reinterpret_cast<void*>(copy->from.address), copy->extent[0]);
      bytes_in += copy->to.on_device && !copy->from.on_device ? copy->extent[0] : 0;
      bytes_out += !copy->to.on_device && copy->from.on_device ? copy->extent[0] : 0;
    }
    task->finished({.status = status, .message = "scripted fault"});
  }

  std::deque<Task*> tasks;
  size_t tickets_seen = 0;
  uint64_t bytes_in = 0;
  uint64_t bytes_out = 0;
  bool full = false;

private:
  DeviceInfo info_;
};

class Graph : public testing::Test {
protected:
  Graph() {
    std::vector<Ref<DeviceHandle>> handles;
    for (ScriptedDevice*& device : devices) {
      auto owned = std::make_unique<ScriptedDevice>();
      device = owned.get();
      handles.push_back(make<DeviceHandle>(std::move(owned)));
    }
    const auto keep = [](const char* text, const void*, size_t, void* log) {
      *static_cast<std::string*>(log) += text;
    };
    context = make<Context>(handles, std::vector<cl_context_properties>(), keep, &messages,
                            std::make_shared<SvmAllocations>());
    for (size_t index = 0; index < queues.size(); ++index)
      queues[index] = make<Queue>(*context, *handles[index], 0, std::vector<cl_queue_properties>());
    buffer = make<Memory>(*context, CL_MEM_USE_HOST_PTR, host.size(), host.data());
  }

  /// A task that stands for a kernel.
  Ref<Command> enqueue(Queue& queue, Interval bytes, Use use, std::vector<cl_event> after = {}) {
    Ref<Command> command = make<Command>(queue, CL_COMMAND_NDRANGE_KERNEL);
    command->use(*buffer, bytes, use, queue.location());
    command->set_task(Launch{});
    queue.enqueue(*command, after);
    return command;
  }

  void drain() {
    for (bool busy = true; std::exchange(busy, false);)
      for (ScriptedDevice* device : devices)
        for (; !device->tasks.empty(); busy = true)
          device->finish_next();
  }

  std::array<ScriptedDevice*, 2> devices{};
  std::string messages;
  std::array<char, 1000> host{};
  Ref<Context> context;
  std::array<Ref<Queue>, 2> queues;
  Ref<Memory> buffer;
};

TEST_F(Graph, InOrderWorkIsChainedByTickets) {
  for (int count = 0; count < 3; ++count)
    enqueue(*queues[0], {0, 10}, Use::overwrite);
  EXPECT_EQ(devices[0]->tasks.size(), 3U);
  EXPECT_EQ(devices[0]->tickets_seen, 2U);
  drain();
}

TEST_F(Graph, ACommandNeverSettlesBeforeItsPredecessor) {
  const Ref<Command> first = enqueue(*queues[0], {0, 10}, Use::overwrite);
  const Ref<Command> second = enqueue(*queues[0], {0, 10}, Use::update);
  std::swap(devices[0]->tasks[0], devices[0]->tasks[1]);
  devices[0]->finish_next();
  EXPECT_GT(second->status(), CL_COMPLETE);
  drain();
  EXPECT_EQ(second->status(), CL_COMPLETE);
}

TEST_F(Graph, ATicketIsNoUseToAnotherDevice) {
  const Ref<Command> first = enqueue(*queues[0], {0, 10}, Use::overwrite);
  enqueue(*queues[1], {10, 20}, Use::overwrite, {first.get()});
  EXPECT_TRUE(devices[1]->tasks.empty());
  devices[0]->finish_next();
  EXPECT_EQ(devices[1]->tasks.size(), 1U);
  drain();
}

TEST_F(Graph, OnlyStaleBytesThatAreNeededMove) {
  enqueue(*queues[0], {100, 300}, Use::read);
  enqueue(*queues[0], {200, 400}, Use::read);
  enqueue(*queues[0], {350, 600}, Use::overwrite);
  drain();
  EXPECT_EQ(devices[0]->bytes_in, 300U);

  enqueue(*queues[1], {0, 500}, Use::read);
  enqueue(*queues[1], {0, 500}, Use::update);
  drain();
  EXPECT_EQ(devices[0]->bytes_out, 150U);
  EXPECT_EQ(devices[1]->bytes_in, 500U);
  EXPECT_EQ(devices[1]->bytes_out, 0U);
}

TEST_F(Graph, AWriteWaitsForBytesThatAreStillArriving) {
  const Ref<Queue> other =
      make<Queue>(*context, queues[0]->device(), 0, std::vector<cl_queue_properties>());
  enqueue(*queues[0], {0, 1000}, Use::read);
  enqueue(*other, {500, 1000}, Use::overwrite);
  EXPECT_EQ(devices[0]->tasks.size(), 1U);
  devices[0]->finish_next();
  EXPECT_EQ(devices[0]->tasks.size(), 2U);
  drain();
}

TEST_F(Graph, AFaultFailsDependantsAndIsReportedOnce) {
  const Ref<Command> faulty = enqueue(*queues[0], {0, 10}, Use::overwrite);
  const Ref<Command> dependant = enqueue(*queues[1], {0, 10}, Use::read, {faulty.get()});
  devices[0]->finish_next(CL_OUT_OF_RESOURCES);
  EXPECT_EQ(faulty->status(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(dependant->status(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_NE(messages.find("scripted fault"), std::string::npos);
  EXPECT_THROW(queues[0]->throw_fault(), Error);
  EXPECT_NO_THROW(queues[0]->throw_fault());
}

TEST_F(Graph, AFailedTransferLosesNothing) {
  const Ref<Command> failed = enqueue(*queues[0], {0, 100}, Use::update);
  devices[0]->finish_next(CL_OUT_OF_RESOURCES);
  EXPECT_LT(failed->status(), 0);
  EXPECT_THROW(queues[0]->throw_fault(), Error);

  const Ref<Command> retried = enqueue(*queues[0], {0, 100}, Use::update);
  drain();
  EXPECT_EQ(retried->status(), CL_COMPLETE);
  EXPECT_EQ(devices[0]->bytes_in, 100U);
}

TEST_F(Graph, AFullDeviceRefusesTheCommandAtOnce) {
  devices[0]->full = true;
  EXPECT_THROW(enqueue(*queues[0], {0, 100}, Use::overwrite), Error);
  enqueue(*queues[1], {0, 100}, Use::read);
  drain();
  EXPECT_EQ(devices[1]->bytes_in, 100U);
}

} // namespace
} // namespace weft
