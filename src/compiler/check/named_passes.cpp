#include "compiler/check/backend.hpp"
#include "compiler/check/mark_indices.hpp"
#include "compiler/check/track_private.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler::check {

std::vector<NamedPass> named_passes() {
  return {{"check-mark-indices", [](llvm::Module& module) { for_each(module, mark_indices); }},
          {"check-track-private", [](llvm::Module& module) {
             for (llvm::Function& function : module) {
               if (function.isDeclaration())
                 continue;
               choose_tracked_variables(function);
               for (const PrivateRead& read : track_private_memory(function, false))
                 read.is_written->setName("is_written");
             }
           }}};
}

} // namespace weft::compiler::check
