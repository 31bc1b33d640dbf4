// A stand-in for libnvidia-ml.so.1. A card's handle is its index plus one.
#include "cards.hpp"

#include <cstdio>

#pragma GCC visibility push(default)
extern "C" {

int nvmlInit_v2() {
  return 0;
}

int nvmlShutdown() {
  return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = std::getenv("MOCK_CUDA_MIG") ? 1 : mock_cards().size();
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, size_t* card) {
  *card = index + 1;
  return 0;
}

int nvmlDeviceGetUUID(size_t card, char* uuid, unsigned size) {
  std::snprintf(uuid, size, "GPU-%zu", card);
  return 0;
}

int nvmlDeviceGetMigMode(size_t /*card*/, unsigned* current, unsigned* pending) {
  *current = *pending = std::getenv("MOCK_CUDA_MIG") != nullptr;
  return 0;
}

int nvmlDeviceGetCudaComputeCapability(size_t card, int* major, int* minor) {
  *major = mock_cards()[card - 1] / 10;
  *minor = mock_cards()[card - 1] % 10;
  return 0;
}

} // extern "C"
#pragma GCC visibility pop
