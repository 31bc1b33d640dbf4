#include "checked.hpp"

#include <bitset>
#include <future>
#include <random>
#include <set>

namespace weft::test {
namespace {

constexpr size_t count = 4096;
constexpr const char* kernels = R"(
kernel void put(global int* a, int first, int step) {
  a[first + step * get_global_id(0)] = 1;
}
kernel void get(global const int* a, global int* to) {
  to[get_global_id(0)] = a[get_global_id(0)];
}
kernel void add(global int* a) { atomic_inc(a); }
kernel void paint(write_only image2d_t image, int x) {
  write_imagef(image, (int2)(x, get_global_id(0)), 1);
})";

const char* const read_of_write = "command-race: read get:6, write put:3";

class Commands : public Checker {
protected:
  Kernel named(const char* name) const { return Kernel(clCreateKernel(program, name, Checked())); }

  Event put(cl_command_queue on, const After& after = {}, int first = 0, int step = 1,
            size_t items = count) const {
    set_arguments(writer, data, first, step);
    return start(on, writer, items, after);
  }
  Event get(cl_command_queue on, const After& after = {}) const {
    const Buffer<int> to = filled<int>(count);
    set_arguments(reader, data, to);
    return start(on, reader, count, after);
  }

  Texts faults() const {
    for (const Queue& each : {queue, other, unordered})
      check(clFinish(each));
    return take_faults();
  }

  const Program program = build(kernels);
  const Kernel writer = named("put"), reader = named("get");
  Queue other = make_queue(), unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Buffer<int> data = filled<int>(count);
};

TEST_F(Commands, RaceWhicheverRunsFirst) {
  for (const auto& [first, second] : {std::pair(queue, other), std::pair(unordered, unordered)})
    for (const bool writer_is_late : {false, true}) {
      const Event gate = user_event();
      put(first, writer_is_late ? After{gate} : After{});
      get(second, writer_is_late ? After{} : After{gate});
      pause();
      complete(gate);
      EXPECT_EQ(faults(), Texts{read_of_write});
    }
}

TEST_F(Commands, TheReportNamesTheBytesAndTheQueues) {
  fill(queue, data, 0, 4);
  fill(queue, data, 100, 50);
  put(other, {}, 140, 1, 256);
  check(clFinish(queue));
  check(clFinish(other));
  const std::vector<Finding> found = take_findings();
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].message, "write of 40 bytes at offset 560 of a buffer of 16384 bytes ('a'), "
                              "which is not ordered with another command's access");
  EXPECT_EQ(found[0].culprits[0].position, "command 1 of queue 2");
  EXPECT_EQ(found[0].culprits[1].position, "command 2 of queue 1");
}

TEST_F(Commands, EventsOrderThem) {
  get(other, {put(queue)});
  EXPECT_EQ(faults(), Texts());
  put(queue);
  get(other, {marker(unordered, {marker(queue)})});
  EXPECT_EQ(faults(), Texts());

  const Event early = marker(queue);
  put(queue);
  get(other, {early});
  EXPECT_EQ(faults(), Texts{read_of_write});
}

TEST_F(Commands, BarriersOrderThemButMarkersDoNot) {
  put(unordered);
  barrier(unordered);
  pause();
  get(unordered);
  EXPECT_EQ(faults(), Texts());

  put(unordered);
  pause();
  get(unordered, {marker(unordered)});
  EXPECT_EQ(faults(), Texts());

  put(unordered);
  marker(unordered);
  get(unordered);
  EXPECT_EQ(faults(), Texts{read_of_write});

  const Event unrelated = marker(queue);
  put(unordered);
  barrier(unordered, {unrelated});
  get(unordered);
  EXPECT_EQ(faults(), Texts{read_of_write});
}

TEST_F(Commands, TheHostOrdersThem) {
  const std::function<void(cl_event)> ways[] = {
      [&](cl_event) { check(clFinish(queue)); }, wait, [&](cl_event) { read(filled<int>(1)); },
      [](cl_event event) {
        while (info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0) {
        }
      },
      [](cl_event event) {
        std::promise<void> called;
        const auto tell = [](cl_event, cl_int, void* promise) {
          std::promise(std::move(*static_cast<std::promise<void>*>(promise))).set_value();
        };
        const std::future<void> call = called.get_future();
        check(clSetEventCallback(event, CL_COMPLETE, tell, &called));
        call.wait();
      }};
  for (const auto& learn : ways) {
    learn(put(queue));
    get(other);
    EXPECT_EQ(faults(), Texts());

    const Event gate = user_event();
    get(other, {gate});
    learn(put(queue));
    complete(gate);
    EXPECT_EQ(faults(), Texts());

    const Event written = put(queue);
    get(other);
    learn(written);
    EXPECT_EQ(faults(), Texts{read_of_write});
  }
}

TEST_F(Commands, AFlushOrdersNothing) {
  put(queue);
  check(clFlush(queue));
  pause();
  get(other);
  EXPECT_EQ(faults(), Texts{read_of_write});
}

TEST_F(Commands, ReadersAndDisjointWritersDoNotRace) {
  std::vector<int> copy(count);
  get(queue);
  get(other);
  fetch(unordered, data, copy);
  EXPECT_EQ(faults(), Texts());

  put(queue, {}, 0, 2, 1024);
  put(other, {}, 1, 2, 1024);
  fill(unordered, data, 2048, 1);
  put(unordered, {}, 2049, 1, 1024);
  EXPECT_EQ(faults(), Texts());

  put(queue, {}, 0, 2, 1024);
  put(other, {}, 2046, 1, 1024);
  EXPECT_EQ(faults(), Texts{"command-race: write put:3, write put:3"});
}

TEST_F(Commands, AtomicsRaceOnlyWithOthers) {
  const Kernel adder = named("add");
  set_arguments(adder, data);
  start(queue, adder, 64);
  start(other, adder, 64);
  EXPECT_EQ(faults(), Texts());
  start(queue, adder, 64);
  get(other);
  EXPECT_EQ(faults(), Texts{"command-race: read get:6, atomic add:8"});
}

TEST_F(Commands, SubBuffersAreTheirParentsBytes) {
  const cl_buffer_region region{1024, 1024};
  const Memory part(clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Checked()));
  for (const size_t first : {255, 256}) {
    set_arguments(writer, part, 0, 1);
    start(queue, writer, 256);
    fill(other, data, first, 1);
    EXPECT_EQ(faults().size(), first - 255);
    fill(queue, part, 0, 256);
    fill(other, data, first, 1);
    EXPECT_EQ(faults().size(), first - 255);
  }
}

TEST_F(Commands, RectanglesAndImagesRaceOnlyWhereTheyMeet) {
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
  const Memory image(clCreateImage(context, 0, &format, &shape, nullptr, Checked()));
  const Kernel painter = named("paint");
  const float colour[4] = {};
  const size_t origin[] = {0, 0, 0}, left_half[] = {4, 8, 1};
  for (const int x : {4, 3}) {
    set_arguments(painter, image, x);
    start(queue, painter, 8);
    check(clEnqueueFillImage(other, image, colour, origin, left_half, 0, nullptr, nullptr));
    EXPECT_EQ(faults(),
              x == 4 ? Texts() : Texts{"command-race: write clEnqueueFillImage, write paint:10"});
  }
}

TEST_F(Commands, AnUnmapWrites) {
  for (const bool waits : {true, false}) {
    void* const mapped = clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, nullptr,
                                            nullptr, Checked());
    check(clEnqueueUnmapMemObject(queue, data, mapped, 0, nullptr, nullptr));
    if (waits)
      marker(other, {marker(queue)});
    get(other);
    EXPECT_EQ(faults(),
              waits ? Texts() : Texts{"command-race: read get:6, write clEnqueueUnmapMemObject"});
  }
}

TEST_F(Commands, PointersRaceToo) {
  int* const memory = allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, count);
  set_arguments(writer, data, 0, 1);
  set_pointer(writer, 0, memory);
  std::vector<int> copy(count);
  for (const bool waits : {true, false}) {
    start(unordered, writer, count);
    if (waits)
      barrier(unordered);
    check(test::copy(unordered, copy.data(), memory + 5, sizeof(int)));
    EXPECT_EQ(faults(),
              waits ? Texts() : Texts{"command-race: read clEnqueueMemcpyINTEL, write put:3"});
  }
  check(EXT(clMemFreeINTEL)(context, memory));

  fetch(queue, data, copy);
  fetch(other, filled<int>(count), copy);
  EXPECT_EQ(faults(), Texts{"command-race: write clEnqueueReadBuffer, write clEnqueueReadBuffer"});
}

TEST_F(Commands, AnOldRaceOutlastsManyCommands) {
  put(queue, {}, 0, 1, 1);
  for (int turn = 0; turn < 3000; ++turn)
    fill(other, data, 1 + turn % 3, 1);
  get(other);
  EXPECT_EQ(faults(), Texts{read_of_write});
}

TEST_F(Checker, TwoDevicesRace) {
  std::vector<cl_device_id> devices(2);
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr));
  context = make_context(devices);
  queue = make_queue();
  device = devices[1];
  const Queue other = make_queue();
  const Buffer<int> data = filled<int>(count);
  const Kernel writer = kernel(kernels, "", "put");
  for (const int first : {64, 63}) {
    set_arguments(writer, data, 0, 1);
    const Event one = start(queue, writer, 64);
    set_arguments(writer, data, first, 1);
    wait(start(other, writer, 64));
    wait(one);
    EXPECT_EQ(take_faults().size(), 64 - first);
  }
}

TEST_F(Checker, AQueueThatComesLaterRaces) {
  const Buffer<int> data = filled<int>(count);
  const Kernel writer = kernel(kernels, "", "put");
  set_arguments(writer, data, 0, 1);
  const Event written = start(queue, writer, count);
  pause();
  wait(fill(make_queue(), data, 0, 1));
  wait(written);
  EXPECT_EQ(take_faults(), Texts{"command-race: write clEnqueueFillBuffer, write put:3"});
}

// Random programs, against the transitive closure of what the specification promises. Each pair of
// commands shares a buffer of its own size, so each unordered pair is one fault.
TEST_F(Commands, RandomGraphsRaceExactlyWhereNoPathLeads) {
  using Set = std::bitset<48>;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Queue queues[] = {queue, other, unordered,
                            make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    std::vector<Event> events;
    std::vector<Set> pasts;
    Set host, in_queue[4], before_barrier[4];
    std::set<uint64_t> expected;
    std::vector<std::pair<Buffer<int>, size_t>> first_sides;
    for (size_t turn = 0; turn < Set().size(); ++turn) {
      const size_t on = random() % 4;
      Set past = host | (on < 2 ? in_queue[on] : before_barrier[on]);
      After after;
      for (unsigned waits = random() % 3; waits > 0 && turn > 0; --waits) {
        const size_t awaited = random() % turn;
        after.events.push_back(events[awaited]);
        past |= pasts[awaited];
      }
      const unsigned kind = random() % 8;
      past.set(turn);
      if (kind < 2) {
        events.push_back((kind == 0 ? barrier : marker)(queues[on], after));
        past |= after.events.empty() ? in_queue[on] : Set();
        before_barrier[on] |= kind == 0 ? past : Set();
      } else if (kind < 5 || first_sides.empty()) {
        first_sides.emplace_back(filled<int>(turn + 1), turn);
        events.push_back(fill(queues[on], first_sides.back().first, 0, 1, after));
      } else {
        std::swap(first_sides[random() % first_sides.size()], first_sides.back());
        const auto [shared, rival] = first_sides.back();
        first_sides.pop_back();
        events.push_back(fill(queues[on], shared, 0, 1, after));
        if (!past[rival])
          expected.insert(shared.count * sizeof(int));
      }
      pasts.push_back(past);
      in_queue[on] |= past;
      if (const size_t awaited = random() % (turn + 1); random() % 8 == 0) {
        wait(events[awaited]);
        host |= pasts[awaited];
      }
    }
    for (const Queue& each : queues)
      check(clFinish(each));
    std::set<uint64_t> found;
    for (const Finding& finding : take_findings())
      found.insert(finding.extent.value_or(Extent()).object_size);
    ASSERT_EQ(found, expected) << "seed " << seed;
  }
}

} // namespace
} // namespace weft::test
