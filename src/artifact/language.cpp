#include "artifact/language.hpp"

namespace weft {

const std::vector<std::string>& language_features() {
  // Never destroyed: other threads may still build programs while the process exits.
  static const auto& features = *new std::vector<std::string>{
      "cl_khr_byte_addressable_store",
      "cl_khr_fp64",
      "cl_khr_global_int32_base_atomics",
      "cl_khr_global_int32_extended_atomics",
      "cl_khr_int64_base_atomics",
      "cl_khr_int64_extended_atomics",
      "cl_khr_local_int32_base_atomics",
      "cl_khr_local_int32_extended_atomics",
      "__opencl_c_fp64",
      "__opencl_c_int64",
  };
  return features;
}

} // namespace weft
