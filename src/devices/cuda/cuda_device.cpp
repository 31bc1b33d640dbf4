#include "devices/cuda/cuda_device.hpp"

#include "artifact/finding.hpp"
#include "devices/cuda/allocator.hpp"
#include "devices/cuda/assembler.hpp"
#include "devices/cuda/card_properties.hpp"
#include "devices/cuda/dispatcher.hpp"
#include "devices/cuda/gl_link.hpp"
#include "devices/cuda/loaded_kernel.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"

#include "devices/cuda/pointers.hpp"
#include <CL/cl.h>

namespace weft::cuda {
namespace {

/// All that needs a context on the card, which takes time and much of its memory to make.
struct Session {
  Session(ContextHandle context, bool shares_pages, const DeviceInfo& info)
      : context(context), shares_pages(shares_pages), dispatcher(context),
        allocator(dispatcher.releaser(), info.global_memory), textures(dispatcher.releaser()),
        card{context, info, dispatcher.releaser()} {
    start_assembler(context);
  }

  ContextHandle context;
  bool shares_pages; ///< The host may use managed memory while a kernel runs
  Dispatcher dispatcher;
  Allocator allocator;
  Textures textures;
  PixelMover pixel_mover;
  Card card;
};

class CudaDevice final : public Device {
public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {}

  uint64_t type() const override { return CL_DEVICE_TYPE_GPU; }

  const DeviceInfo& info() override {
    State& state = state_.get();
    const std::lock_guard lock(state.info_mutex);
    try {
      if (!state.info) {
        state.info = CardProperties(ordinal_).info();
        state.info->target.checked = checking_on_card();
      }
    } catch (const Error& error) {
      log(error.what());
      state.info = describe_missing_card(error.what());
    }
    return *state.info;
  }

  bool has_failed() override {
    State& state = state_.get();
    const std::lock_guard lock(state.info_mutex);
    return state.info ? !state.info->obstacle.empty() : was_started_before_fork();
  }

  Address allocate(uint64_t size) override {
    return on_card([&](Session& session) { return session.allocator.allocate(size); });
  }

  void free(Address address, uint64_t size) noexcept override {
    if (Session* session = state_.get().session) {
      session->textures.forget(address, size);
      session->allocator.free(address, size);
    }
  }

  std::shared_ptr<void> allocate_host(uint64_t size, HostMemory purpose) override {
    return on_card([&](Session& session) {
      if (purpose == HostMemory::shared && session.shares_pages)
        return session.allocator.allocate_managed(size + readable_slack);
      std::shared_ptr<void> memory = session.allocator.allocate_pinned(size + readable_slack);
      if (!memory && purpose != HostMemory::fast_transfer)
        throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system will pin no more memory");
      return memory;
    });
  }

  std::optional<DriverMemory> identify(Address address) override {
    return on_card([&](Session& /*session*/) { return cuda::identify(address); });
  }

  void migrate(Address address, uint64_t size, bool to_host) override {
    on_card([&](Session& /*session*/) {
      prefetch(address, size, to_host ? host_as_device : CardProperties(ordinal_).handle());
    });
  }

  bool reaches(Device& other) noexcept override {
    auto* const peer = dynamic_cast<CudaDevice*>(&other);
    if (!peer)
      return false;
    State& state = state_.get();
    const std::lock_guard lock(state.peers_mutex);
    try {
      const auto [known, is_new] = state.reaches.try_emplace(peer->ordinal_, false);
      if (is_new)
        known->second = open_way_to(*peer);
      return known->second;
    } catch (const std::exception& error) {
      log(error.what());
      return false;
    }
  }

  bool hosts_current_gl() override {
    return info().obstacle.empty() && draws_current_gl(CardProperties(ordinal_).handle());
  }

  std::unique_ptr<GlLink> link_gl_buffer(uint32_t name, uint64_t offset, uint64_t size) override {
    return on_card([&](Session& session) {
      return cuda::link_gl_buffer(session.context, name, offset, size);
    });
  }

  std::unique_ptr<GlLink> link_gl_plane(uint32_t name, uint32_t target,
                                        const GlPlane& plane) override {
    return on_card([&](Session& session) {
      return cuda::link_gl_plane(session.context, name, target, plane, session.pixel_mover);
    });
  }

  Size3 choose_local_size(const KernelInfo& /*kernel*/, const Range& range) override {
    return dividing_local_size(range);
  }

  void trim(const KernelInfo& kernel, Variant& variant) override {
    const auto [x, y, z] = variant.local_size;
    if (x && is_recut(kernel, {x, y, z}))
      variant.local_size = {};
  }

  std::unique_ptr<Executable> load(const KernelInfo& kernel, const KernelCode& code) override {
    return on_card([&](Session& session) {
      return std::make_unique<LoadedKernel>(kernel, code, session.card, session.textures);
    });
  }

  bool is_brief(const Launch& launch) override {
    return static_cast<const LoadedKernel&>(*launch.executable).is_brief(launch);
  }

  std::optional<Ticket> submit(Task& task, std::span<const Ticket> after) noexcept override {
    try {
      return session().dispatcher.submit(task, after);
    } catch (const std::exception& error) {
      task.finished({CL_OUT_OF_RESOURCES, error.what()});
      return std::nullopt;
    }
  }

  void assist(const std::atomic<int32_t>& status) noexcept override {
    if (Session* started = state_.get().session)
      started->dispatcher.assist(status);
  }

private:
  struct State {
    std::mutex info_mutex;
    std::optional<DeviceInfo> info;
    std::mutex session_mutex;
    std::atomic<Session*> session = nullptr; ///< Never destroyed, since its threads may run
    std::mutex peers_mutex;
    std::map<int, bool> reaches; ///< By ordinal
  };

  bool open_way_to(CudaDevice& peer) {
    int can = 0;
    check(driver().cuDeviceCanAccessPeer(&can, CardProperties(ordinal_).handle(),
                                         CardProperties(peer.ordinal_).handle()),
          "tell whether it reaches another");
    return can != 0 && on_card([far = peer.session().context](Session&) {
             const Result result = driver().cuCtxEnablePeerAccess(far, 0);
             return result == Result::success || result == Result::peer_already_enabled;
           });
  }

  Session& session() {
    State& state = state_.get();
    if (Session* started = state.session)
      return *started;
    const std::lock_guard lock(state.session_mutex);
    if (!state.session) {
      // The primary context is the one that CUDA's libraries use, so they can share memory.
      const CardProperties card(ordinal_);
      ContextHandle context = nullptr;
      check(driver().cuDevicePrimaryCtxRetain(&context, card.handle()), "make a context");
      const CurrentContext current(context);
      state.session = new Session(context, card[Attribute::concurrent_managed_access] != 0, info());
    }
    return *state.session;
  }

  template <class Action>
  std::invoke_result_t<Action, Session&> on_card(Action action) {
    Session& started = session();
    started.dispatcher.require_health();
    const CurrentContext current(started.context);
    return action(started);
  }

  int ordinal_;
  PerProcess<State> state_; ///< A forked child finds out for itself whether it can use the card
};

} // namespace

std::unique_ptr<Device> make_device(int ordinal) {
  return std::make_unique<CudaDevice>(ordinal);
}

} // namespace weft::cuda
