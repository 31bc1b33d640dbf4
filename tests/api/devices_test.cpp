// The platform, sub-devices, and many devices in one context.
#include "helpers.hpp"

#include <cstring>
#include <random>

namespace weft::test {
namespace {

// Set before main(), since Weft reads it once.
const int devices_chosen = setenv("WEFT_DEVICES", "cpu,gpu,discrete:4", 0);

std::vector<cl_device_id> all_devices() {
  cl_uint count = 0;
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
  std::vector<cl_device_id> devices(count);
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
  return devices;
}

TEST(Platform, BadQueriesGetTheirCodes) {
  cl_uint count = 0;
  char too_small = 0;
  EXPECT_EQ(clGetDeviceIDs(platform(), 0, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CUSTOM, 0, nullptr, &count),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(clGetDeviceInfo(test_device(), CL_DEVICE_NAME, 1, &too_small, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(test_device(), 1, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST(Platform, AnImageDoesNotReportThePaddingThatDevicesNeed) {
  const Context context = make_context(all_devices());
  const cl_image_format format{CL_R, CL_UNORM_INT8};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2};
  const Memory image(clCreateImage(context, 0, &format, &shape, nullptr, Checked()));
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_ROW_PITCH), 3U);
}

TEST(Platform, ASubDeviceRunsKernelsAfterItsRelease) {
  const cl_device_id parent = test_device();
  const auto units = info<cl_uint>(clGetDeviceInfo, parent, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  if (units == 0)
    GTEST_SKIP();
  cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, units + 1, 0, 0};
  cl_device_id part = nullptr;
  EXPECT_EQ(clCreateSubDevices(parent, counts, 1, &part, nullptr),
            CL_INVALID_DEVICE_PARTITION_COUNT);
  counts[1] = 1;
  check(clCreateSubDevices(parent, counts, 1, &part, nullptr));
  EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);

  const Session session(part);
  check(clReleaseDevice(part));
  const auto out = session.filled<int>(100'000);
  session.run(session.kernel("kernel void k(global int* p) { p[get_global_id(0)] = 3; }"),
              {out.count}, {}, out);
  EXPECT_EQ(session.read(out), std::vector(out.count, 3));
}

TEST(Platform, ASubDeviceUsesItsParentsBuild) {
  const cl_device_id parent = test_device();
  if (info<cl_uint>(clGetDeviceInfo, parent, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) == 0)
    GTEST_SKIP();
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  Session session;
  check(clCreateSubDevices(parent, counts, 1, &session.device, nullptr));
  session.context = make_context({parent, session.device});
  session.queue = session.make_queue();
  check(clReleaseDevice(session.device));

  const Program program = session.source("kernel void k(global int* p) { *p = 3; }");
  check(clBuildProgram(program, 1, &parent, "", nullptr, nullptr));
  const auto out = session.filled<int>(1);
  session.run(Kernel(clCreateKernel(program, "k", Checked())), {1}, {}, out);
  EXPECT_EQ(session.read(out)[0], 3);
}

/// Random commands on views of one buffer, on all devices, beside the same on a plain array. A
/// command waits only for earlier ones that it conflicts with, so the rest run at the same time.
class Model {
public:
  explicit Model(unsigned seed) : random_(seed) {
    const std::vector<cl_device_id> devices = all_devices();
    context_ = make_context(devices);
    for (const cl_device_id device : devices)
      queues_.emplace_back(clCreateCommandQueue(
          context_, device, below(2) * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, Checked()));
    const char* text = R"(kernel void k(global uchar* to, global const uchar* from, uint count) {
      size_t i = get_global_id(0);
      to[i] = 3 * to[i] + from[i % count];
    })";
    const Program program(clCreateProgramWithSource(context_, 1, &text, nullptr, Checked()));
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    mix_ = Kernel(clCreateKernel(program, "k", Checked()));

    host_ = expected_ = random_bytes(size);
    const cl_mem_flags flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR,
                                  CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR};
    whole_ = {Memory(clCreateBuffer(context_, flags[seed % 3], size, host_.data(), Checked())), 0,
              size};
  }

  void step() {
    constexpr std::array steps{&Model::read,    &Model::write, &Model::write_rows,
                               &Model::fill,    &Model::copy,  &Model::map,
                               &Model::migrate, &Model::mix,   &Model::mix};
    queue_ = queues_[below(queues_.size())];
    (this->*steps[below(steps.size())])(any_view());
  }

  void verify() {
    read(whole_);
    for (const Queue& queue : queues_)
      check(clFinish(queue));
    for (size_t index = 0; index < reads_.size(); ++index)
      ASSERT_EQ(reads_[index].got, reads_[index].expected) << "read " << index;
  }

private:
  using Bytes = std::vector<uint8_t>;
  static constexpr size_t size = 4096;

  struct View {
    Memory memory;
    size_t origin;
    size_t size;

    bool overlaps(const View& other) const {
      return origin < other.origin + other.size && other.origin < origin + size;
    }
  };
  struct Use {
    View view;
    bool writes;
    Event event;
  };
  struct Read {
    Bytes got;
    Bytes expected;
  };

  size_t below(size_t limit) { return random_() % limit; }
  Bytes random_bytes(size_t count) {
    return table<uint8_t>(count, [&](size_t) { return random_(); });
  }
  uint8_t* at(const View& view) { return &expected_[view.origin]; }

  View any_view() {
    const size_t origin = 128 * below(size / 128);
    const size_t length = 1 + below(std::min<size_t>(size - origin, 700));
    return below(20) == 0 ? whole_
                          : View{sub_buffer(whole_.memory, origin, length), origin, length};
  }

  std::vector<cl_event> conflicts(const std::vector<Use>& uses) const {
    std::vector<cl_event> events;
    for (const Use& earlier : history_)
      for (const Use& use : uses)
        if ((earlier.writes || use.writes) && earlier.view.overlaps(use.view))
          events.push_back(earlier.event);
    return events;
  }

  template <class Enqueue, class... Arguments>
  void issue(const std::vector<Use>& uses, Enqueue enqueue, const Arguments&... arguments) {
    const Event event = enqueue_after(conflicts(uses), enqueue, queue_, arguments...);
    for (const Use& use : uses)
      history_.push_back({use.view, use.writes, event});
  }

  void read(const View& view) {
    const size_t skip = view.size == size ? 0 : below(view.size), count = view.size - skip;
    reads_.push_back({Bytes(count), Bytes(at(view) + skip, at(view) + view.size)});
    issue({{view, false, {}}}, clEnqueueReadBuffer, view.memory, CL_FALSE, skip, count,
          reads_.back().got.data());
  }

  void write(const View& view) {
    const size_t skip = below(view.size);
    const Bytes& data = sources_.emplace_back(random_bytes(view.size - skip));
    std::ranges::copy(data, at(view) + skip);
    issue({{view, true, {}}}, clEnqueueWriteBuffer, view.memory, CL_FALSE, skip, data.size(),
          data.data());
  }

  void write_rows(const View& view) {
    const size_t pitch = 1 + below(view.size);
    const size_t zero[3] = {}, region[3] = {1 + below(pitch), view.size / pitch, 1};
    const Bytes& data = sources_.emplace_back(random_bytes(region[0] * region[1]));
    for (size_t row = 0; row < region[1]; ++row)
      std::memcpy(at(view) + row * pitch, &data[row * region[0]], region[0]);
    issue({{view, true, {}}}, clEnqueueWriteBufferRect, view.memory, CL_FALSE, zero, zero, region,
          pitch, 0, 0, 0, data.data());
  }

  void fill(const View& view) {
    const uint8_t value = random_();
    const size_t count = 1 + below(view.size);
    std::fill_n(at(view), count, value);
    issue({{view, true, {}}}, clEnqueueFillBuffer, view.memory, &value, 1, 0, count);
  }

  void copy(const View& to) {
    const View from = any_view();
    if (to.overlaps(from))
      return;
    const size_t count = std::min(to.size, from.size);
    std::copy_n(at(from), count, at(to));
    issue({{to, true, {}}, {from, false, {}}}, clEnqueueCopyBuffer, from.memory, to.memory, 0, 0,
          count);
  }

  void mix(const View& to) {
    const View from = any_view();
    if (to.overlaps(from))
      return;
    for (size_t index = 0; index < to.size; ++index)
      at(to)[index] = 3 * at(to)[index] + at(from)[index % from.size];
    set_arguments(mix_, to.memory, from.memory, static_cast<cl_uint>(from.size));
    issue({{to, true, {}}, {from, false, {}}}, clEnqueueNDRangeKernel, mix_, 1, nullptr, &to.size,
          nullptr);
  }

  void migrate(const View& view) {
    const cl_mem handle = view.memory;
    issue({{view, false, {}}}, clEnqueueMigrateMemObjects, 1, &handle,
          below(2) * CL_MIGRATE_MEM_OBJECT_HOST);
  }

  void map(const View& view) {
    const cl_map_flags flags = cl_map_flags{1} << below(3);
    const std::vector<Use> uses{{view, flags != CL_MAP_READ, {}}};
    const std::vector<cl_event> after = conflicts(uses);
    auto* const bytes = static_cast<uint8_t*>(
        clEnqueueMapBuffer(queue_, view.memory, CL_TRUE, flags, 0, view.size, after.size(),
                           after.empty() ? nullptr : after.data(), nullptr, Checked()));
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
      reads_.push_back({Bytes(bytes, bytes + view.size), Bytes(at(view), at(view) + view.size)});
    const size_t stride = flags == CL_MAP_WRITE ? 3 : 1;
    for (size_t index = 0; flags != CL_MAP_READ && index < view.size; index += stride)
      bytes[index] = at(view)[index] = random_();
    issue(uses, clEnqueueUnmapMemObject, view.memory, bytes);
  }

  std::mt19937 random_;
  Bytes host_;
  Bytes expected_;
  Context context_;
  std::vector<Queue> queues_;
  Queue queue_;
  Kernel mix_;
  View whole_;
  std::vector<Use> history_;
  std::vector<Read> reads_;
  std::vector<Bytes> sources_;
};

TEST(Coherence, RandomCommandsAgreeWithAHostModel) {
  ASSERT_GE(all_devices().size(), 2U);
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Model model(seed);
    for (int step = 0; step < 400; ++step)
      model.step();
    ASSERT_NO_FATAL_FAILURE(model.verify());
  }
}

} // namespace
} // namespace weft::test
