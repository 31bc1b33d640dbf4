#pragma once

#include "compiler/check/screen/parameters.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::check {

/// The stamps (see `record`) of a work-item at one place in the code, as i32s.
struct Stamps {
  /// The least of this epoch; all of the team's earlier ones are less.
  llvm::Value* epoch = nullptr;
  llvm::Value* own = nullptr;
  llvm::Value* several = nullptr; ///< For work-items of this team in this epoch

  /// Those that share epochs: a group, or for local memory, a sub-group.
  struct Team {
    llvm::Value* first = nullptr;
    llvm::Value* span = nullptr;
    /// The least stamp that a team can have left since all teams last met.
    llvm::Value* era = nullptr;
    llvm::Value* several = nullptr; ///< For several teams in this era
  };
  std::optional<Team> team{}; ///< None if there is only one
};

/// Numbers the work-items and epochs of one kind of memory. A group that runs out of stamps stays
/// in its last epoch, so its ordered accesses then look like races, and never the other way round.
class Stamper {
public:
  /// Without barriers that fence it, global memory has one epoch, and groups don't matter.
  static Stamper for_range(llvm::Function& kernel);
  static Stamper for_global_memory(llvm::Function& kernel, const Parameters& parameters);
  static Stamper for_local_memory(llvm::Function& kernel, uint32_t sub_group_size);

  Stamps at(llvm::IRBuilder<>& builder) const;

private:
  static Stamper for_sub_groups(llvm::Function& kernel, uint32_t size);
  void count_epochs(llvm::IRBuilder<>& builder, llvm::Value* first, llvm::Value* last,
                    uint32_t fences);

  llvm::Value* variable_ = nullptr; ///< Holds Stamps::epoch; null if there is one epoch
  llvm::Value* own_ = nullptr;      ///< This and the next are counted from that
  llvm::Value* several_ = nullptr;
  llvm::Value* era_variable_ = nullptr; ///< Null if there is one era
  std::optional<Stamps::Team> team_;    ///< With that variable, counted from the era
};

/// Claims at each barrier and return that the work-items before this one went there too. They leave
/// their choice in the first word of the local records.
void claim_same_barriers(llvm::Function& kernel, const Parameters& parameters);

/// Has each group clear its local records first. It adds a barrier, so it comes last.
void clear_local_records(llvm::Function& kernel, const Parameters& parameters);

} // namespace weft::compiler::check
