#include "runtime/graph/transfer.hpp"

#include "runtime/graph/command.hpp"

namespace weft {
namespace {

using Shipment = Courier::Shipment;

/// The commands that wait for it keep the storage alive.
class Transfer : public Command, public Shipment {
public:
  Transfer(Context& context, Device& device, Storage& storage, Shipment shipment, const Copy& copy,
           std::span<Shipment* const> after)
      : Command(context, device), Shipment(shipment), storage_(storage) {
    set_task(copy);
    for (Shipment* earlier : after)
      predecessors_.emplace_back(static_cast<Transfer*>(earlier));
  }

  void start() { schedule(std::exchange(predecessors_, {})); }

private:
  void conclude(cl_int status) noexcept override { storage_.arrived(*this, status == CL_COMPLETE); }

  Storage& storage_;
  std::vector<Ref<Event>> predecessors_;
};

struct CommandCourier final : Courier {
  explicit CommandCourier(Context& context) : context(context) {}

  Shipment& order(Storage& storage, Shipment shipment, Device& device, const Copy& copy,
                  std::span<Shipment* const> after) override {
    return *ordered.emplace_back(make<Transfer>(context, device, storage, shipment, copy, after));
  }

  void await(Shipment& shipment) override {
    awaited.emplace_back(&static_cast<Transfer&>(shipment));
  }

  Context& context;
  std::vector<Ref<Transfer>> ordered;
  std::vector<Ref<Event>> awaited;
};

} // namespace

std::vector<Ref<Event>> start_transfers(Context& context, Storage& storage, Location location,
                                        Interval bytes, Use use) {
  CommandCourier courier(context);
  storage.fetch(location, bytes, use, courier);
  for (const Ref<Transfer>& transfer : courier.ordered)
    transfer->start();
  return std::move(courier.awaited);
}

} // namespace weft
