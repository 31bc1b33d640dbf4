#include "compiler/common/call_graph.hpp"
#include "compiler/common/cut_long_code.hpp"
#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/passes.hpp"

namespace weft::compiler::ptx {

using namespace llvm;

void cut_long_functions(Function& entry) {
  // Both LLVM and the driver unroll even a loop whose length they do not know.
  constexpr size_t size_of_loop = 100;
  const std::vector<Function*> originals = reachable_definitions(entry);
  for (Function* function : originals)
    outline_stretches(*function, size_of_loop);
  for (const auto [number, function] : enumerate(reachable_definitions(entry))) {
    if (is_contained(originals, function))
      continue;
    function->setName(helper_name("stretch", originals.size() + number));
    describe_helper(*function);
  }
}

} // namespace weft::compiler::ptx
