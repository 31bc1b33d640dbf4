#include "plants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

namespace weft::random {
namespace {

/// What it takes for a fault, beside a culprit that gets there.
enum class Needs : uint8_t {
  nothing,
  rival,          ///< Another culprit
  rival_in_group, ///< The same, in its group
  neighbour,      ///< Any other work-item in its group. It stands first, where all pass
  whole_group,    ///< It stands last, and also goes wrong if some have returned
};

struct Fault {
  const char* kind;
  const char* code; ///< `bad` is 1 in a culprit, and 0 elsewhere
  Needs needs = Needs::nothing;
};

constexpr const char *bounds = "out-of-bounds", *unwritten = "uninitialised-read",
                     *race = "data-race";

constexpr Fault faults[] = {
    {bounds, "spare[id] += spare[id + 2048 * bad];"},
    {bounds, "spare[bad ? -1 : (int)id] = id;"},
    {bounds, "vstore2((uint2)id, 0, spare + (bad ? 2047 : 2 * id));"},
    {bounds, "planted[bad ? 512 : lid] = id;"},
    {bounds, "uint a[5] = {0}; a[4 + bad] = id; spare[id] = a[id % 5];"},
    {bounds, "uint m[2][3] = {0}; m[0][2 + bad] = id; spare[id] = m[id % 2][0];"},
    {bounds, "struct { uint a[2], b; } s = {0}; spare[id] = s.a[1 + bad];"},
    {bounds, "atomic_inc(spare + 2047 + bad);"},
    {"misaligned", "spare[2 * id] += *(global uint*)((global uchar*)(spare + 2 * id) + 2 * bad);"},
    {unwritten, "fresh[2 * id] = 1; spare[id] = fresh[2 * id + bad];"},
    {unwritten, "((global ushort*)fresh)[2 * id] = 1; if (bad) spare[id] = fresh[id];"},
    {unwritten, "planted[2 * lid] = 1; spare[id] = planted[2 * lid + bad];"},
    {unwritten, "uint a[4]; a[id % 3] = 1; spare[id] = a[id % 3 + bad];"},
    {unwritten, "uint x; if (!bad) x = id; spare[id] = x;"},
    {"division-by-zero", "spare[id] = id / (1 - bad);"},
    {race, "spare[bad ? 2047 : id] = id;", Needs::rival},
    {race, "spare[bad ? 2047 : id] += 1;", Needs::rival},
    {race, "if (bad) ((global ushort*)spare)[4095] = id;", Needs::rival},
    {race, "planted[bad ? 511 : lid] = id;", Needs::rival_in_group},
    {race,
     "planted[lid] = id; barrier(CLK_GLOBAL_MEM_FENCE); spare[id] = planted[(lid + bad) % size];",
     Needs::neighbour},
    {race,
     "planted[lid] = id; barrier(CLK_LOCAL_MEM_FENCE); planted[lid] += planted[(lid + bad) % "
     "size];",
     Needs::neighbour},
    {race,
     "planted[lid] = id; spare[id] = 1; barrier(CLK_LOCAL_MEM_FENCE);"
     " fresh[id] = spare[planted[(lid + bad) % size]];",
     Needs::neighbour},
    {"barrier-divergence", "if (!bad) barrier(CLK_LOCAL_MEM_FENCE);", Needs::whole_group},
};

/// After such an atomic, the checker reports no race.
bool may_synchronise(Program program) {
  bool found = false;
  for_each_statement(program.body, [&](const Statement& statement) {
    found |= statement.action == Action::tickets ||
             (statement.action == Action::atomic &&
              static_cast<Atomic>(statement.form) == Atomic::add_by_swapping);
  });
  return found;
}

void insert(Program& program, Needs needs, std::mt19937& random) {
  std::vector<Block*> blocks{&program.body};
  for_each_statement(program.body, [&](Statement& statement) {
    if (!statement.blocks.empty())
      blocks.push_back(&statement.blocks.front());
  });
  Block& block = needs >= Needs::neighbour ? program.body : *blocks[random() % blocks.size()];
  const size_t place = needs == Needs::neighbour     ? 0
                       : needs == Needs::whole_group ? block.size()
                                                     : random() % (block.size() + 1);
  block.insert(block.begin() + static_cast<ptrdiff_t>(place), {Action::planted});
}

} // namespace

void plant_fault(Program& program) {
  std::mt19937 random(program.seed);
  for (Launch& launch : program.launches)
    launch.names_local_size = true;
  const bool is_faulty = program.seed % 2 == 1;
  for (;;) {
    Program planted = program;
    const unsigned period = std::array{1U, 2U, 7U, 37U, 101U}[random() % 5];
    const Plant& plant =
        planted.plant.emplace(Plant{static_cast<unsigned>(random() % std::size(faults)), period,
                                    is_faulty ? static_cast<unsigned>(random() % period) : period});
    insert(planted, faults[plant.fault].needs, random);
    try {
      const bool has_fault = std::ranges::count_if(planted.launches, [&](const Launch& launch) {
                               return !planted_verdict(planted, launch).empty();
                             }) != 0;
      if (is_faulty || !has_fault) {
        program = std::move(planted);
        return;
      }
    } catch (const Undefined&) { // NOLINT(bugprone-empty-catch): another try
    }
  }
}

std::string planted_line(const Plant& plant) {
  return fmt::format("{{ uint id = get_global_linear_id(), lid = get_local_linear_id(), size = "
                     "get_local_size(0) * get_local_size(1) * get_local_size(2), bad = id % {} == "
                     "culprit; {} }} {}",
                     plant.period, faults[plant.fault].code, planted_comment);
}

std::string planted_verdict(const Program& program, const Launch& launch) {
  if (!program.plant)
    return "";
  const Plant& plant = *program.plant;
  const Fault& fault = faults[plant.fault];
  std::vector<Passage> passages;
  evaluate(program, launch, &passages);

  bool found = false, perhaps = false;
  std::set<uint64_t> culprits;
  std::set<unsigned> groups;
  for (const Passage& passage : passages) {
    size_t here = 0;
    for (const uint64_t id : passage.ids)
      if (id % plant.period == plant.culprit) {
        ++here;
        // A barrier may lie between two passages of one group.
        perhaps |= culprits.insert(id).second && groups.contains(passage.group);
      }
    if (here != 0)
      groups.insert(passage.group);
    const size_t innocent = passage.ids.size() - here;
    found |= fault.needs == Needs::nothing       ? here != 0
             : fault.needs == Needs::neighbour   ? here != 0 && passage.group_size > 1
             : fault.needs == Needs::whole_group ? innocent != 0 && innocent != passage.group_size
                                                 : here > 1;
  }
  const bool needs_rival = fault.needs == Needs::rival || fault.needs == Needs::rival_in_group;
  found |= fault.needs == Needs::rival && groups.size() > 1;
  if (needs_rival && (found ? may_synchronise(program) : perhaps))
    throw Undefined{};
  return found ? fault.kind : "";
}

} // namespace weft::random
