// Memory that the host writes directly.
#include "checked.hpp"

#include <algorithm>
#include <random>

namespace weft::test {
namespace {

const char* const unwritten = "uninitialised-read: read k:3";

class SharedMemory : public Checker, public testing::WithParamInterface<cl_uint> {
protected:
  static constexpr size_t count = 40'000;

  template <class T = int>
  T* allocation(size_t size = count) {
    void* const block = GetParam() == 0 ? clSVMAlloc(context, 0, size * sizeof(T), 0)
                                        : allocate<T>(*this, GetParam(), size);
    return static_cast<T*>(block); // It goes with the context.
  }

  /// Copies `from[first + step * id]`, each a `type`.
  Texts faults_in_reading(const void* from, size_t items, int first = 0, int step = 1,
                          const std::string& type = "int") const {
    const Kernel reader = kernel(R"(typedef struct { int a, b, c; } Three;
      kernel void k(global T* from, global T* to, int first, int step) {
        to[get_global_id(0)] = from[first + step * get_global_id(0)];
      })",
                                 "-D T=" + type);
    const Buffer<int> to = filled<int>(3 * items);
    set_arguments(reader, to, to, first, step);
    set_pointer(reader, 0, from);
    launch(reader, {items});
    return take_faults();
  }
};

TEST_P(SharedMemory, WhatNothingWroteIsReported) {
  int* const memory = allocation();
  EXPECT_EQ(faults_in_reading(memory, 1), Texts{unwritten});
  EXPECT_EQ(faults_in_reading(memory, 1, 9, 1, "char"), Texts{unwritten});
  EXPECT_EQ(faults_in_reading(memory, 1, 9, 1, "Three"), Texts{unwritten});
  std::fill_n(memory, 5, 0);
  std::fill_n(memory + 6, count - 7, 0);
  EXPECT_EQ(faults_in_reading(memory, 5), Texts());
  EXPECT_EQ(faults_in_reading(memory, 6), Texts{unwritten});
  EXPECT_EQ(faults_in_reading(memory, count - 7, 6), Texts());
  EXPECT_EQ(faults_in_reading(memory, count - 6, 6), Texts{unwritten});
}

TEST_P(SharedMemory, TheHostMayWriteAtAnyTime) {
  int* const memory = allocation();
  for (int turn = 0; turn < 8; ++turn) {
    std::fill_n(memory + turn * count / 8, count / 8, turn);
    EXPECT_EQ(faults_in_reading(memory, (turn + 1) * count / 8), Texts());
  }
}

TEST_P(SharedMemory, CommandsAndKernelsWriteItToo) {
  int* const memory = allocation();
  const int zeros[2] = {};
  check(EXT(clEnqueueMemFillINTEL)(queue, memory, zeros, 4, 8, 0, nullptr, nullptr));
  check(copy(queue, memory + 2, zeros, sizeof zeros));
  const Kernel writer = kernel("kernel void k(global int* a) { a[4] = 0; }");
  set_pointer(writer, 0, memory);
  launch(writer, {1});
  EXPECT_EQ(faults_in_reading(memory, 5), Texts());
  EXPECT_EQ(faults_in_reading(memory, 6), Texts{unwritten});
}

TEST_P(SharedMemory, ScatteredBytesOfAnyValueCountAsWritten) {
  std::mt19937 random(GetParam());
  char* const memory = allocation<char>(count * 13);
  for (size_t index = 0; index < count; ++index)
    memory[index * 13] = static_cast<char>(random());
  EXPECT_EQ(faults_in_reading(memory, count, 0, 13, "char"), Texts());
}

TEST_P(SharedMemory, APartlyWrittenStructMayBeCopied) {
  int* const memory = allocation();
  for (int turn = 0; turn < 6; ++turn) {
    memory[3 * turn + 1] = 0;
    EXPECT_EQ(faults_in_reading(memory, turn + 1, 0, 1, "Three"), Texts());
  }
}

INSTANTIATE_TEST_SUITE_P(SvmHostAndShared, SharedMemory,
                         testing::Values(0, CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_SHARED_INTEL));

} // namespace
} // namespace weft::test
