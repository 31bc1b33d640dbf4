// Random commands, enqueued without a pause and then with clFinish after each, must give the same
// bytes. WEFT_TEST_SEEDS=FIRST-LAST chooses the chains.
#include "chain_fixture.hpp"
#include "random_kernels.hpp"

#include <deque>
#include <map>
#include <optional>
#include <sstream>

namespace weft::test {
namespace {

using Frame = RandomKernel::Frame;
using Words = std::vector<cl_uint>;

constexpr unsigned chains_per_program = 40;
constexpr size_t kernel_count = 8, storage_count = 4;
constexpr size_t view_words = 1280, storage_words = view_words + 64;

struct Kernels {
  Kernels(const Session& session, uint64_t seed) {
    Dice dice(~seed);
    for (size_t index = 0; index < kernel_count; ++index)
      source += shapes.emplace_back(random_kernel(dice, "k" + std::to_string(index))).source;
    const Program program = session.build(source);
    for (const RandomKernel& shape : shapes)
      handles.emplace_back(clCreateKernel(program, shape.name.c_str(), Checked()));
  }

  std::string source;
  std::vector<RandomKernel> shapes;
  std::vector<Kernel> handles;
};

/// The whole of a storage, or one of two sub-buffers that overlap it and each other.
struct View {
  size_t storage = 0;
  size_t part = 0;

  bool operator==(const View&) const = default;
};

struct Launch {
  size_t kernel = 0;
  std::array<View, 3> buffers;
  int n = 1;
  int k = 0;
  Sizes global;
  Sizes local;
};

/// One run of the chain that a seed gives.
class Player {
public:
  Player(const Session& session, const Kernels& kernels, const std::array<Queue, 2>& queues,
         uint64_t seed, bool pauses)
      : session_(session), kernels_(kernels), queues_(queues), dice_(seed), pauses_(pauses),
        w_(dice_.pick({1, 8, 12})), n_(w_ * static_cast<int>(1 + dice_.below(600 / w_))) {
    for (size_t storage = 0; storage < storage_count; ++storage)
      renew(storage);
  }

  /// All that the host has read, with every buffer at the end.
  std::deque<Words> play() {
    for (unsigned steps = 3 + dice_.below(14); steps > 0; --steps)
      step();
    open_gates();
    for (size_t storage = 0; storage < storage_count; ++storage)
      read({storage, 0}, storage_words);
    for (const Queue& queue : queues_)
      check(clFinish(queue));
    return std::move(seen_);
  }

  std::string script() const { return script_.str(); }

private:
  void step() {
    switch (dice_.below(36)) {
    case 0:
      return copy();
    case 1:
      return fill();
    case 2:
      return map();
    case 3:
      return read(any_view(), 64);
    case 4:
      return close_gate();
    case 5:
      script_ << "change queues\n";
      current_ = 1 - current_;
      return;
    case 6:
      return check(clFlush(queues_[current_]));
    case 7:
    case 8:
      return renew(dice_.below(storage_count));
    case 9:
    case 10:
      for (size_t count = 2 * launches_.size(); count > 0; --count)
        launch(launches_[count % std::min<size_t>(launches_.size(), 2)]);
      return;
    default:
      launch(launches_.emplace_back(invent_launch()));
    }
  }

  View any_view() {
    return {dice_.below(storage_count), dice_.one_in(10) ? 1 + dice_.below(2) : 0};
  }
  cl_mem handle(View view) const { return views_[view.storage][view.part]; }

  /// The old buffer is released while commands may still need it.
  void renew(size_t storage) {
    script_ << "renew " << storage << '\n';
    const Memory whole = views_[storage][0] = session_.buffer(
        table<cl_uint>(storage_words, [&](size_t) { return dice_.below(UINT32_MAX); }));
    for (const size_t part : {1, 2}) {
      const cl_buffer_region region{128 * part, view_words * sizeof(cl_uint)};
      views_[storage][part] =
          Memory(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Checked()));
    }
  }

  Launch invent_launch() {
    Launch next{.kernel = dice_.below(kernel_count)};
    const RandomKernel& shape = kernels_.shapes[next.kernel];
    next.buffers[0] = any_view();
    for (size_t input = 0; input < 2; ++input) {
      View& view = next.buffers[input + 1];
      do
        view = any_view();
      while (view.storage == next.buffers[0].storage &&
             !(shape.may_replace[input] && view == next.buffers[0]));
    }
    next.n = n_ > w_ && dice_.one_in(8) ? n_ - w_ : n_;
    next.k = static_cast<int>(dice_.one_in(2) ? 0 : dice_.below(RandomKernel::most_shift));
    const size_t line = rounds_ ? (n_ + 31) / 32 * 32 : n_, rows = n_ / w_;
    if (shape.frame == Frame::plane)
      next.global = {rounds_ ? 16 : static_cast<size_t>(w_), rounds_ ? (rows + 1) / 2 * 2 : rows};
    else if (shape.frame == Frame::line)
      next.global = {line};
    else
      next.global = {shape.frame == Frame::stride ? 32 + 32 * dice_.below(3)
                                                  : (line + 31) / 32 * 32};
    if (shape.frame == Frame::group || (rounds_ && !dice_.one_in(3)))
      next.local = shape.frame == Frame::plane ? Sizes{8, 2} : Sizes{dice_.one_in(6) ? 8U : 32U};
    return next;
  }

  /// Calls `enqueue` with a queue, a wait list and a place for the event.
  template <class Enqueue>
  void submit(Enqueue enqueue) {
    std::vector<cl_event> after;
    if ((dice_.one_in(2) || last_queue_ != current_) && last_)
      after.push_back(last_);
    const Event gate = std::exchange(next_gate_, {});
    if (gate)
      after.push_back(gate);
    cl_event event = nullptr;
    check(enqueue(queues_[current_], after.size(), after.empty() ? nullptr : after.data(), &event));
    last_ = Event(event);
    last_queue_ = current_;
    if (pauses_) {
      open_gates();
      check(clFinish(queues_[current_]));
    }
  }

  void launch(const Launch& call) {
    script_ << 'k' << call.kernel << " over " << testing::PrintToString(call.global) << " by "
            << testing::PrintToString(call.local) << " n=" << call.n << " w=" << w_
            << " k=" << call.k;
    for (const View view : call.buffers)
      script_ << ' ' << view.storage << '.' << view.part;
    script_ << '\n';
    const cl_kernel kernel = kernels_.handles[call.kernel];
    set_arguments(kernel, handle(call.buffers[0]), handle(call.buffers[1]), handle(call.buffers[2]),
                  call.n, w_, call.k, dice_.below(1000));
    submit([&](cl_command_queue queue, auto... events) {
      return clEnqueueNDRangeKernel(queue, kernel, call.global.size(), nullptr, call.global.data(),
                                    call.local.empty() ? nullptr : call.local.data(), events...);
    });
  }

  void copy() {
    script_ << "copy\n";
    const View from = any_view(), to{(from.storage + 1) % storage_count, dice_.below(3)};
    submit([&](cl_command_queue queue, auto... events) {
      return clEnqueueCopyBuffer(queue, handle(from), handle(to), 4, 0, 4 * size_t(n_), events...);
    });
  }

  void fill() {
    script_ << "fill\n";
    const cl_uint pattern = dice_.below(100);
    const View to = any_view();
    submit([&](cl_command_queue queue, auto... events) {
      return clEnqueueFillBuffer(queue, handle(to), &pattern, 4, 8, 4 * size_t(n_), events...);
    });
  }

  void read(View from, size_t words) {
    script_ << "read\n";
    Words& data = seen_.emplace_back(words);
    submit([&](cl_command_queue queue, auto... events) {
      return clEnqueueReadBuffer(queue, handle(from), CL_FALSE, 0, 4 * words, data.data(),
                                 events...);
    });
  }

  void map() {
    script_ << "map\n";
    open_gates();
    const cl_mem buffer = handle(any_view());
    cl_uint* words = nullptr;
    submit([&](cl_command_queue queue, auto... events) {
      cl_int code = CL_SUCCESS;
      words = static_cast<cl_uint*>(clEnqueueMapBuffer(
          queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 64, events..., &code));
      return code;
    });
    seen_.emplace_back(words, words + 16);
    ++words[dice_.below(16)];
    submit([&](cl_command_queue queue, auto... events) {
      return clEnqueueUnmapMemObject(queue, buffer, words, events...);
    });
  }

  void close_gate() {
    script_ << "user event\n";
    next_gate_ = gates_.emplace_back(clCreateUserEvent(session_.context, Checked()));
  }

  void open_gates() {
    for (const Event& gate : std::exchange(gates_, {}))
      check(clSetUserEventStatus(gate, CL_COMPLETE));
  }

  const Session& session_;
  const Kernels& kernels_;
  const std::array<Queue, 2>& queues_;
  Dice dice_;
  bool pauses_;
  int w_;
  int n_;
  bool rounds_ = dice_.one_in(2); ///< Ranges are rounded up to whole groups
  std::array<std::array<Memory, 3>, storage_count> views_;
  std::vector<Launch> launches_;
  size_t current_ = 0;
  size_t last_queue_ = 0;
  Event last_;
  Event next_gate_;
  std::vector<Event> gates_;
  std::deque<Words> seen_;
  std::ostringstream script_;
};

using RandomChains = ChainFixture;

TEST_F(RandomChains, GiveTheSameBytesFusedAndUnfused) {
  uint64_t first = 0, last = 199;
  char dash = 0;
  if (const char* seeds = std::getenv("WEFT_TEST_SEEDS"))
    ASSERT_TRUE(std::istringstream(seeds) >> first >> dash >> last) << "WEFT_TEST_SEEDS=FIRST-LAST";
  const std::array queues{queue, make_queue()};
  std::optional<Kernels> kernels;
  std::map<std::string, uint64_t> chains_with{{"joined", 0}, {"tiled", 0}, {"replayed", 0}};
  for (uint64_t seed = first; seed <= last; ++seed) {
    if (seed == first || seed % chains_per_program == 0)
      kernels.emplace(*this, seed / chains_per_program);
    const std::deque<Words> unfused = Player(*this, *kernels, queues, seed, true).play();
    ASSERT_EQ(take_story().find(" launches of "), std::string::npos);
    Player player(*this, *kernels, queues, seed, false);
    const bool is_same = player.play() == unfused;
    const std::string story = take_story();
    ASSERT_TRUE(is_same) << "seed " << seed << '\n' << kernels->source << player.script() << story;
    for (auto& [way, count] : chains_with)
      count += story.find(way + ":") != story.npos || story.find(way + " and") != story.npos;
  }
  std::cout << last - first + 1 << " chains: " << testing::PrintToString(chains_with) << '\n';
  EXPECT_GE(chains_with["joined"], (last - first) / 10);
  EXPECT_GE(chains_with[is_card() ? "replayed" : "tiled"], (last - first) / 10);
}

} // namespace
} // namespace weft::test
