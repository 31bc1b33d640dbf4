#pragma once

#include "compiler/check/screen/sites.hpp"

namespace weft::compiler::check {

/// Whether some barrier may order global memory.
bool fences_global_memory(llvm::Function& kernel);

/// For each site and each of its objects in local memory, the kinds of use that it can meet.
///
/// An interval is all the code that can run from the start, or from a barrier that is sure to fence
/// local memory, up to the next such barrier. Since the screen claims that a whole group passes the
/// same barriers, two accesses can only race if some interval holds both.
///
///     tile[l] = x;  barrier(CLK_LOCAL_MEM_FENCE);     the write meets only writes
///     y = tile[j];                                    the read meets only reads
class LocalCompany {
public:
  LocalCompany(llvm::Function& kernel, llvm::ArrayRef<Site> sites);

  /// Whether each access to the object that the site can meet is of its own kind.
  bool is_alike(const Site& site, uint32_t object) const {
    return !mixed_.contains({&site, object});
  }

private:
  llvm::DenseSet<std::pair<const Site*, uint32_t>> mixed_;
};

} // namespace weft::compiler::check
