// A stand-in for libcuda.so.1, for testing the host's side without a card.
//
// A stream does one step each time it is asked how far it has got, and no more, so work that
// was not ordered shows as wrong data. A kernel does nothing, unless its name starts with "fault",
// or MOCK_CUDA_RUNS_PTX is set: then it is simulated. MOCK_CUDA_VERSION and MOCK_CUDA_CARDS
// ("90,61") describe the machine, and MOCK_CUDA_START_ERROR is what cuInit returns. With
// MOCK_CUDA_MIG, the cards are instances of a single one. Cards of one kind can be peers. With
// MOCK_CUDA_THREAD_NS, the card's clock moves only by that much for each thread of a kernel.
// MOCK_CUDA_SLOW_LINK makes linking last, and a process that exits meanwhile abort.
#include "cards.hpp"
#include "devices/cuda/driver_api.hpp"
#include "devices/cuda/mover_kernel.hpp"
#include "devices/cuda/pixel_kernel.hpp"
#include "ptx/simulator.hpp"

#include <atomic>
#include <chrono>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unistd.h>
#include <utility>

namespace weft::cuda {

struct OpaqueContext {
  std::set<const OpaqueContext*> peers;
};
struct OpaqueModule {
  std::string ptx;
};
struct OpaqueLink {
  std::string ptx;
};
struct OpaqueFunction {
  std::string name;
  uint64_t element_size;
  std::shared_ptr<const ptx::Kernel> simulated;
};
struct OpaqueStream {
  std::deque<std::function<void()>> steps;
  uint64_t added = 0;
  uint64_t done = 0;
};
struct OpaqueEvent {
  OpaqueStream* stream = nullptr;
  uint64_t position = 0;
  std::chrono::steady_clock::time_point time;
};

namespace {

constexpr size_t card_memory = 256 << 20;

struct Card {
  std::mutex mutex;
  pid_t started_in = 0;
  bool is_capturing = false;
  bool capture_is_spoilt = false;
  Result fault = Result::success;
  std::string cause = "an illegal memory access";
  std::map<uint64_t, size_t> ranges;
  std::map<uint64_t, size_t> on_card;
  std::map<uint64_t, ContextHandle> owners; ///< Of the memory on cards
  std::map<int, OpaqueContext> primaries;
  size_t peer_bytes = 0;
  std::atomic<uint64_t> launches = 0;
  uint64_t threads = 0; ///< Of all grids that have run
  size_t used = 0;
  size_t allocations = 0;
  std::deque<OpaqueStream> streams;
  std::deque<OpaqueEvent> events;
  std::deque<OpaqueFunction> functions;
};

Card& card = *new Card;
std::atomic<bool> is_linking = false;
thread_local std::array<ContextHandle, 8> context_stack{};
thread_local int contexts = 0;
thread_local CaptureMode capture_mode = CaptureMode::global;

ContextHandle current_context() {
  return context_stack[contexts - 1];
}

std::chrono::steady_clock::time_point card_time() {
  if (const char* each = std::getenv("MOCK_CUDA_THREAD_NS"))
    return std::chrono::steady_clock::time_point(
        std::chrono::nanoseconds(card.threads * std::stoi(each)));
  return std::chrono::steady_clock::now();
}

/// Runs a call that needs a context and a card that has not failed.
template <class Action>
Result in_context(Action action) {
  const std::lock_guard lock(card.mutex);
  if (contexts == 0)
    return Result{201};
  if (card.started_in != getpid())
    return Result::not_initialised;
  // The driver forbids only some calls during a capture, and does not say which.
  if (card.is_capturing && capture_mode != CaptureMode::relaxed) {
    card.capture_is_spoilt = true;
    return Result{900};
  }
  const Result result = card.fault == Result::success ? action() : card.fault;
  return card.fault == Result::success ? result : card.fault;
}

void run_until(OpaqueStream& stream, uint64_t position) {
  for (; stream.done < position && card.fault == Result::success; ++stream.done) {
    stream.steps.front()();
    stream.steps.pop_front();
  }
}

Result step_towards(OpaqueStream& stream, uint64_t position) {
  run_until(stream, std::min(position, stream.done + 1));
  return stream.done >= position ? Result::success : Result::not_ready;
}

Result push(OpaqueStream& stream, std::function<void()> step) {
  stream.steps.push_back(std::move(step));
  ++stream.added;
  return Result::success;
}

Result enqueue(StreamHandle stream, std::function<void()> step) {
  return in_context([&] { return push(*stream, std::move(step)); });
}

std::pair<uint64_t, size_t> range_of(uint64_t address) {
  auto found = card.ranges.upper_bound(address);
  if (found == card.ranges.begin())
    return {};
  --found;
  if (address - found->first >= found->second)
    return {};
  return *found;
}

char* bytes_at(uint64_t address) {
  return reinterpret_cast<char*>(address);
}

Result allocate(uint64_t* address, size_t bytes, bool on_card) {
  return in_context([&] {
    if (on_card && bytes > card_memory - card.used)
      return Result::out_of_memory;
    *address = reinterpret_cast<uint64_t>(std::aligned_alloc(512, (bytes + 511) / 512 * 512));
    card.ranges[*address] = bytes;
    card.owners[*address] = on_card ? current_context() : nullptr;
    ++card.allocations;
    card.used += card.on_card[*address] = on_card ? bytes : 0;
    return Result::success;
  });
}

template <class Value>
Result set(uint64_t to, Value value, size_t count, StreamHandle stream) {
  if (to % sizeof value != 0)
    return Result::invalid_value;
  return enqueue(stream, [=] { std::fill_n(reinterpret_cast<Value*>(to), count, value); });
}

void move_box(const MoverParameters& box, uint64_t size) {
  for (uint64_t index = 0; index < box.elements; ++index) {
    const uint64_t x = index % box.row_elements * size, y = index / box.row_elements % box.rows,
                   z = index / box.row_elements / box.rows;
    const uint64_t to = box.to + x + y * box.to_row_pitch + z * box.to_slice_pitch;
    const uint64_t from = box.from + x + y * box.from_row_pitch + z * box.from_slice_pitch;
    if (to % size != 0 || from % size != 0)
      card.fault = Result::illegal_address;
    const void* source = &box.pattern[x % box.pattern.size()];
    std::memcpy(bytes_at(to), box.from ? bytes_at(from) : source, size);
  }
}

bool is_allocated(uint64_t address, uint64_t size) {
  const auto [start, bytes] = range_of(address);
  return address + size <= start + bytes;
}

Result simulate(const ptx::Kernel& kernel, ptx::Grid grid, void** parameters, StreamHandle stream) {
  for (const auto [offset, size] : kernel.parameters) {
    grid.parameters.resize(offset + size);
    std::memcpy(&grid.parameters[offset], *parameters++, size);
  }
  return enqueue(stream, [&kernel, grid] {
    try {
      ptx::run(kernel, grid);
    } catch (const std::exception& error) {
      card.fault = Result::illegal_address;
      card.cause = error.what();
    }
  });
}

template <class Value, class Given>
Result give(Value* place, Given value) {
  *place = std::move(value);
  return Result::success;
}

} // namespace

std::vector<size_t> parameter_sizes(FunctionHandle function) {
  std::vector<size_t> sizes;
  if (function->simulated)
    for (const auto [offset, size] : function->simulated->parameters)
      sizes.push_back(size);
  return sizes;
}

#pragma GCC visibility push(default)
extern "C" {

#define WEFT_DECLARE(name, ...) Result name(__VA_ARGS__);
WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)

bool mock_cuda_has_started() {
  return card.started_in != 0;
}

uint64_t mock_cuda_is_linking() {
  return is_linking;
}

size_t mock_cuda_allocations() {
  const std::lock_guard lock(card.mutex);
  return card.allocations;
}

size_t mock_cuda_used_bytes() {
  const std::lock_guard lock(card.mutex);
  return card.used;
}

size_t mock_cuda_peer_bytes() {
  const std::lock_guard lock(card.mutex);
  return card.peer_bytes;
}

uint64_t mock_cuda_launches() {
  return card.launches;
}

uint64_t mock_cuda_threads() {
  const std::lock_guard lock(card.mutex);
  return card.threads;
}

Result cuInit(unsigned) {
  const std::lock_guard lock(card.mutex);
  if (card.started_in == 0)
    card.started_in = getpid();
  if (card.started_in != getpid())
    return Result::not_initialised;
  if (const char* error = std::getenv("MOCK_CUDA_START_ERROR"))
    return Result{std::stoi(error)};
  return mock_cards().empty() ? Result::no_device : Result::success;
}
Result cuDriverGetVersion(int* version) {
  const char* given = std::getenv("MOCK_CUDA_VERSION");
  return give(version, given ? std::stoi(given) : 12080);
}
Result cuGetErrorString(Result result, const char** text) {
  return give(text, result == Result::illegal_address ? card.cause.c_str() : "an error");
}
Result cuDeviceGetCount(int* count) {
  return give(count, mock_cards().size());
}
Result cuDeviceGet(int* device, int ordinal) {
  return give(device, ordinal);
}
Result cuDeviceGetAttribute(int* value, Attribute attribute, int device) {
  std::map<Attribute, int> values{{Attribute::max_block_x, 1024},
                                  {Attribute::max_block_y, 1024},
                                  {Attribute::max_block_z, 64},
                                  {Attribute::warp_size, 32},
                                  {Attribute::multiprocessors, 2},
                                  {Attribute::capability_major, mock_cards()[device] / 10},
                                  {Attribute::capability_minor, mock_cards()[device] % 10},
                                  {Attribute::concurrent_managed_access, 1},
                                  {Attribute::max_shared_memory_opt_in, 96 << 10}};
  return give(value, values[attribute]);
}
Result cuDeviceGetName(char* name, int size, int device) {
  std::snprintf(name, size, "Mock sm_%d", mock_cards()[device]);
  return Result::success;
}
Result cuDeviceGetUuid(uint8_t* uuid, int device) {
  return give(uuid, std::getenv("MOCK_CUDA_MIG") ? 0 : device);
}
Result cuDeviceGetUuid_v2(uint8_t* uuid, int device) {
  return give(uuid, device);
}
Result cuDeviceTotalMem_v2(size_t* bytes, int) {
  return give(bytes, card_memory);
}

Result cuDevicePrimaryCtxRetain(ContextHandle* context, int device) {
  const std::lock_guard lock(card.mutex);
  return give(context, &card.primaries[device]);
}
Result cuCtxPushCurrent_v2(ContextHandle context) {
  return give(&context_stack.at(contexts++), context);
}
Result cuCtxPopCurrent_v2(ContextHandle*) {
  return give(&contexts, contexts - 1);
}
Result cuCtxSetCurrent(ContextHandle context) {
  context_stack[0] = context;
  return give(&contexts, context != nullptr);
}
Result cuDeviceCanAccessPeer(int* can, int device, int peer) {
  return give(can, device != peer && mock_cards()[device] == mock_cards()[peer]);
}
Result cuCtxEnablePeerAccess(ContextHandle peer, unsigned) {
  return in_context([&] {
    return current_context()->peers.insert(peer).second ? Result::success
                                                        : Result::peer_already_enabled;
  });
}

Result cuThreadExchangeStreamCaptureMode(CaptureMode* mode) {
  std::swap(*mode, capture_mode);
  return Result::success;
}
Result cuStreamBeginCapture_v2(StreamHandle, CaptureMode) {
  return in_context([] { return give(&card.is_capturing, true); });
}
Result cuStreamEndCapture(StreamHandle, void** graph) {
  const std::lock_guard lock(card.mutex);
  *graph = nullptr;
  card.is_capturing = false;
  return std::exchange(card.capture_is_spoilt, false) ? Result{901} : Result::success;
}

Result cuMemGetInfo_v2(size_t* available, size_t* total) {
  *total = card_memory;
  return in_context([&] { return give(available, card_memory - card.used); });
}
Result cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return allocate(address, bytes, true);
}
Result cuMemAllocManaged(uint64_t* address, size_t bytes, unsigned) {
  return allocate(address, bytes, false);
}
Result cuMemHostAlloc(void** pointer, size_t bytes, unsigned) {
  return allocate(reinterpret_cast<uint64_t*>(pointer), bytes, false);
}
Result cuMemFree_v2(uint64_t address) {
  return in_context([&] {
    card.used -= card.on_card.extract(address).mapped();
    card.ranges.erase(address);
    std::free(bytes_at(address));
    return Result::success;
  });
}
Result cuMemFreeHost(void* pointer) {
  return cuMemFree_v2(reinterpret_cast<uint64_t>(pointer));
}
Result cuPointerGetAttributes(unsigned count, PointerAttribute* attributes, void** values,
                              uint64_t address) {
  return in_context([&] {
    const auto [start, size] = range_of(address);
    for (unsigned index = 0; index < count; ++index)
      if (attributes[index] != PointerAttribute::memory_type)
        *static_cast<uint64_t*>(values[index]) =
            attributes[index] == PointerAttribute::range_start ? start : size;
      else if (size != 0)
        *static_cast<MemoryType*>(values[index]) =
            card.on_card.at(start) != 0 ? MemoryType::device : MemoryType::host;
    return Result::success;
  });
}
Result cuMemPrefetchAsync(uint64_t /*address*/, size_t /*bytes*/, int /*device*/,
                          StreamHandle stream) {
  return enqueue(stream, [] {});
}

Result cuMemcpyAsync(uint64_t to, uint64_t from, size_t bytes, StreamHandle stream) {
  return in_context([&] {
    if (const ContextHandle owner = card.owners[range_of(from).first];
        owner && owner != current_context()) {
      if (!current_context()->peers.contains(owner))
        return Result::invalid_value;
      card.peer_bytes += bytes;
    }
    if (range_of(from).second)
      return push(*stream, [=] { std::memcpy(bytes_at(to), bytes_at(from), bytes); });
    // Pageable memory is read during the call.
    return push(*stream, [to, data = std::string(bytes_at(from), bytes)] {
      data.copy(bytes_at(to), data.size());
    });
  });
}
Result cuMemcpy2DAsync_v2(const Copy2d* copy, StreamHandle stream) {
  const Copy2d plane = *copy;
  if (std::min(plane.to.pitch, plane.from.pitch) < plane.bytes)
    return Result::invalid_value;
  return enqueue(stream, [plane] {
    for (size_t row = 0; row < plane.rows; ++row)
      std::memcpy(bytes_at(plane.to.address + row * plane.to.pitch),
                  bytes_at(plane.from.address + row * plane.from.pitch), plane.bytes);
  });
}
Result cuMemsetD8Async(uint64_t to, uint8_t value, size_t count, StreamHandle stream) {
  return set(to, value, count, stream);
}
Result cuMemsetD16Async(uint64_t to, uint16_t value, size_t count, StreamHandle stream) {
  return set(to, value, count, stream);
}
Result cuMemsetD32Async(uint64_t to, uint32_t value, size_t count, StreamHandle stream) {
  return set(to, value, count, stream);
}

Result cuModuleLoadDataEx(ModuleHandle* module, const void* image, unsigned, JitOption*, void**) {
  return in_context(
      [&] { return give(module, new OpaqueModule{static_cast<const char*>(image)}); });
}
Result cuLinkCreate_v2(unsigned, JitOption*, void**, LinkHandle* link) {
  return in_context([&] { return give(link, new OpaqueLink); });
}
Result cuLinkAddData_v2(LinkHandle link, int, const void* data, size_t bytes, const char*, unsigned,
                        JitOption*, void**) {
  return give(&link->ptx, std::string(static_cast<const char*>(data), bytes));
}
Result cuLinkComplete(LinkHandle link, void** cubin, size_t* bytes) {
  if (std::getenv("MOCK_CUDA_SLOW_LINK")) {
    // As the real assembler does when it is loaded, it adds a handler that pulls its floor away.
    std::ignore = std::atexit([] {
      if (is_linking)
        std::abort();
    });
    is_linking = true;
    usleep(200'000);
    is_linking = false;
  }
  *cubin = link->ptx.data();
  return give(bytes, link->ptx.size());
}
Result cuLinkDestroy(LinkHandle link) {
  delete link;
  return Result::success;
}
Result cuModuleUnload(ModuleHandle module) {
  delete module;
  return Result::success;
}
Result cuModuleGetFunction(FunctionHandle* function, ModuleHandle module, const char* name) {
  uint64_t size = 16;
  while (size && module->ptx != mover_ptx(size) && module->ptx != pixel_ptx(size))
    size /= 2;
  if (module->ptx.find(std::string(".entry ") + name + "(") == std::string::npos)
    return Result{500};
  std::shared_ptr<const ptx::Kernel> simulated;
  if (size == 0 && std::getenv("MOCK_CUDA_RUNS_PTX"))
    simulated = std::make_shared<ptx::Kernel>(ptx::parse(module->ptx));
  return in_context(
      [&] { return give(function, &card.functions.emplace_back(name, size, simulated)); });
}
Result cuFuncGetAttribute(int* value, FunctionAttribute attribute, FunctionHandle function) {
  const bool has_stack = attribute == FunctionAttribute::local_bytes && function->simulated;
  return give(value, has_stack ? function->simulated->stack_bytes : 0);
}
Result cuFuncSetAttribute(FunctionHandle, FunctionAttribute, int) {
  return Result::success;
}
/// A surface is the address of its packed rows.
static Result move_pixels(const PixelParameters& plane, uint64_t size, StreamHandle stream) {
  Copy2d copy{.from = {.address = plane.surface, .pitch = plane.width * size},
              .to = {.address = plane.rows, .pitch = plane.row_pitch},
              .bytes = plane.width * size,
              .rows = plane.height};
  if (plane.writes_surface)
    std::swap(copy.from, copy.to);
  return cuMemcpy2DAsync_v2(&copy, stream);
}
Result cuLaunchKernel(FunctionHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      StreamHandle stream, void** parameters, void**) {
  if (grid_x >> 31 || grid_y >> 16 || grid_z >> 16 || block_x * block_y * block_z > 1024)
    return Result::invalid_value;
  if (function->simulated && function->simulated->stack_bytes >= 512 << 10)
    return Result::invalid_value;
  if (function->name == pixel_entry)
    return move_pixels(*static_cast<PixelParameters*>(*parameters), function->element_size, stream);
  if (const uint64_t size = function->element_size)
    return enqueue(
        stream, [box = *static_cast<MoverParameters*>(*parameters), size] { move_box(box, size); });
  ++card.launches;
  const uint64_t threads = uint64_t{grid_x} * grid_y * grid_z * block_x * block_y * block_z;
  if (function->simulated)
    return simulate(
        *function->simulated,
        {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, {}, is_allocated},
        parameters, stream);
  return enqueue(stream, [function, threads] {
    card.threads += threads;
    if (function->name.starts_with("fault"))
      card.fault = Result::illegal_address;
  });
}

Result cuTexObjectCreate(uint64_t* texture, const TextureResource*, const TextureSampling*,
                         const void*) {
  return in_context([&] { return give(texture, 1); });
}
Result cuTexObjectDestroy(uint64_t) {
  return Result::success;
}

Result cuStreamCreate(StreamHandle* stream, unsigned) {
  return in_context([&] { return give(stream, &card.streams.emplace_back()); });
}
Result cuStreamDestroy_v2(StreamHandle) {
  return Result::success;
}
Result cuStreamQuery(StreamHandle stream) {
  return in_context([&] { return step_towards(*stream, stream->added); });
}
Result cuStreamSynchronize(StreamHandle stream) {
  return in_context([&] { return run_until(*stream, stream->added), Result::success; });
}
Result cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned) {
  return in_context(
      [&] { return push(*stream, [mark = *event] { run_until(*mark.stream, mark.position); }); });
}
Result cuEventCreate(EventHandle* event, unsigned) {
  return in_context([&] { return give(event, &card.events.emplace_back()); });
}
Result cuEventDestroy_v2(EventHandle) {
  return Result::success;
}
Result cuEventRecord(EventHandle event, StreamHandle stream) {
  return in_context([&] {
    *event = {.stream = stream, .position = stream->added + 1};
    return push(*stream, [event] { event->time = card_time(); });
  });
}
Result cuEventQuery(EventHandle event) {
  return in_context([&] { return step_towards(*event->stream, event->position); });
}
Result cuEventSynchronize(EventHandle event) {
  return in_context([&] { return run_until(*event->stream, event->position), Result::success; });
}
Result cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  return in_context([&] {
    return give(milliseconds,
                std::chrono::duration<float, std::milli>(end->time - start->time).count());
  });
}

} // extern "C"
#pragma GCC visibility pop

} // namespace weft::cuda
