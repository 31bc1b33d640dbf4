// Plain C, which the kernel of ccode.cpp calls. The host calls it too, to check the results.
#include <stdint.h>

uint32_t crc32_of(const uint8_t* bytes, uint32_t count) {
  uint32_t crc = ~0U;
  for (uint32_t i = 0; i < count; ++i) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; ++bit)
      crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}
