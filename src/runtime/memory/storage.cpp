#include "runtime/memory/storage.hpp"

#include "runtime/memory/host_memory.hpp"
#include "runtime/races/history.hpp"
#include "runtime/races/host_sources.hpp"

#include <algorithm>

namespace weft {

Storage::Storage(Context& context, uint64_t size, std::shared_ptr<void> host)
    : context_(context), size_(size), host_(std::move(host)), replicas_(context.locations()) {
  replicas_[host_location].address = reinterpret_cast<Address>(host_.get());
  if (context.order)
    history = std::make_unique<races::History>(size);
}

Storage::~Storage() {
  if (const Address host = replicas_[host_location].address; host && history)
    races::note_write_to_host(host, host + size_, races::Moment::before);
  for (Location location = host_location + 1; location < replicas_.size(); ++location)
    if (const Address address = replicas_[location].address;
        address && !replicas_[location].is_borrowed)
      context_.owner_of(location).free(address, size_);
}

Address Storage::address(Location location) {
  if (shared_)
    location = host_location;
  if (const Address address = replicas_[location].address)
    return address;
  const std::lock_guard lock(mutex_);
  // With no device on the host, its copy is only ever mapped and transferred.
  if (location == host_location && !host_ && context_.locations() > context_.devices().size()) {
    host_ = allocate_host(context_, size_, Device::HostMemory::fast_transfer);
    replicas_[location].address = reinterpret_cast<Address>(host_.get());
  }
  return allocate(location);
}

bool Storage::borrow(Location location, Address address) {
  const std::lock_guard lock(mutex_);
  Replica& replica = replicas_[location];
  if (replica.address && !replica.is_borrowed)
    return false;
  replica.address = address;
  return replica.is_borrowed = true;
}

Address Storage::allocate(Location location) {
  std::atomic<Address>& address = replicas_[location].address;
  if (address)
    return address;
  if (location != host_location)
    return address = context_.owner_of(location).allocate(size_);
  host_ = allocate_host_memory(size_);
  return address = reinterpret_cast<Address>(host_.get());
}

bool Storage::holds(Location location, Interval bytes) {
  if (!tracked())
    return true;
  const std::lock_guard lock(mutex_);
  return !is_stale(location, bytes);
}

bool Storage::ready_for(Location location, Interval bytes, Use use) {
  if (!tracked())
    return true;
  const std::lock_guard lock(mutex_);
  const auto overlaps = [&](const Courier::Shipment* arrival) {
    return arrival->bytes.overlaps(bytes);
  };
  return std::ranges::none_of(replicas_[location].arrivals, overlaps) &&
         (use == Use::overwrite || !is_stale(location, bytes));
}

bool Storage::is_stale(Location location, Interval bytes) const {
  const IntervalSet& current = replicas_[location].current;
  if (current.contains(bytes))
    return false;
  for (const Interval gap : current.gaps(bytes))
    for (const Replica& other : replicas_)
      if (!other.current.within(gap).empty())
        return true;
  return false;
}

void Storage::fetch(Location location, Interval bytes, Use use, Courier& courier) {
  if (!tracked())
    return;
  const std::lock_guard lock(mutex_);
  if (use != Use::overwrite && is_stale(location, bytes)) {
    allocate(host_location); // It may fail, so it comes before any record is changed.
    plan(location, bytes, courier);
  }
  Shipments awaited;
  add_arrivals(location, bytes, awaited);
  for (Courier::Shipment* shipment : awaited)
    courier.await(*shipment);
}

void Storage::arrived(const Courier::Shipment& shipment, bool whole) {
  const std::lock_guard lock(mutex_);
  Replica& replica = replicas_[shipment.to];
  std::erase(replica.arrivals, &shipment);
  if (!whole)
    replica.current.remove(shipment.bytes);
}

/// Bytes go from one device to another directly if it reaches them, and otherwise through the
/// host's copy, which then serves a third.
void Storage::plan(Location to, Interval bytes, Courier& courier) {
  for (Location from = host_location + 1; to != host_location && from < replicas_.size(); ++from)
    for (const Interval wanted : replicas_[to].current.gaps(bytes))
      for (const Interval part : replicas_[from].current.within(wanted))
        if (context_.owner_of(to).reaches(context_.owner_of(from)))
          plan_copy(to, from, part, courier);

  const IntervalSet& on_host = replicas_[host_location].current;
  for (const Interval wanted : replicas_[to].current.gaps(bytes)) {
    for (Location from = host_location + 1; from < replicas_.size(); ++from)
      for (const Interval gap : on_host.gaps(wanted))
        for (const Interval part : replicas_[from].current.within(gap))
          plan_copy(host_location, from, part, courier);
    if (to != host_location)
      for (const Interval part : on_host.within(wanted))
        plan_copy(to, host_location, part, courier);
  }
}

void Storage::plan_copy(Location to, Location from, Interval bytes, Courier& courier) {
  const auto place = [&](Location location) {
    return Place{allocate(location) + bytes.begin, location != host_location};
  };
  Shipments after;
  add_arrivals(from, bytes, after);
  add_arrivals(to, bytes, after);
  replicas_[to].arrivals.push_back(
      &courier.order(*this, {to, bytes}, context_.owner_of(to == host_location ? from : to),
                     Copy{place(to), place(from), {bytes.size(), 1, 1}}, after));
  replicas_[to].current.add(bytes);
}

void Storage::add_arrivals(Location location, Interval bytes, Shipments& found) const {
  for (Courier::Shipment* arrival : replicas_[location].arrivals)
    if (arrival->bytes.overlaps(bytes))
      found.push_back(arrival);
}

void Storage::written(Location location, Interval bytes) {
  changed_.store(true, std::memory_order_relaxed);
  if (!tracked())
    return;
  const std::lock_guard lock(mutex_);
  for (Location other = 0; other < replicas_.size(); ++other)
    if (other != location)
      replicas_[other].current.remove(bytes);
  replicas_[location].current.add(bytes);
}

} // namespace weft
