// Races and reads of what nothing wrote, found from a record for each granule (see `record`).
//
// An access loads the record, claims that it allows this use, and stores the next one. Lanes that
// use one granule at once all find it free, but only one's stamp stays, so each loads it again:
//
//     old = *record;   claim(old is of an earlier epoch, or mine, or only read);
//     *record = mine;  if (*record != mine) *record = several;       for a read
//
// Records are loaded through ScreenHeader::zero, since LLVM and the back end, which assume that
// there is no race, would otherwise know them from the work-item's own stores. Two threads can
// still miss each other within those few instructions, as they can on the fibers.
#pragma once

#include "compiler/check/screen/sites.hpp"
#include "compiler/check/screen/stamps.hpp"

namespace weft::compiler::check {

/// How the accesses of one site to one object are recorded.
struct Recording {
  ObjectPlan::Watch watch = ObjectPlan::Watch::nothing;
  uint32_t granule = 1;
  llvm::Value* records = nullptr;
  llvm::Value* zero = nullptr;
  const Stamper* stamper = nullptr; ///< For races
  bool claims_written = true;
  bool atomics_count_as_reads = false; ///< A compare-and-swap loop may start from a plain read
  llvm::MDNode* scope = nullptr;       ///< An alias scope for all records
};

/// Emits at the builder's place, where the access is known to be inside the object and aligned.
void record_access(llvm::IRBuilder<>& builder, const Site& site, const Recording& recording);

} // namespace weft::compiler::check
