// The forms that each kind of kernel gets, for 4096 x 4096 work-items and n = 4096.
// RUN: weft-opt forms %s -DSWAPPED 16 16 1 4096 4096 1 2=4096 | FileCheck %s --check-prefix=SWAPPED
// RUN: weft-opt forms %s -DCHUNKS 128 1 1 4096 1 1 2=4096 | FileCheck %s --check-prefix=CHUNKS
// RUN: weft-opt forms %s -DROWS 128 1 1 4096 1 1 2=20 | FileCheck %s --check-prefix=ROWS

#ifdef SWAPPED
// Eight work-items of a column share their loads, and four of a row load one vector.
// SWAPPED: form: 8x1x1 items, along dimension 1
// SWAPPED-COUNT-9: ld.global.nc
// SWAPPED-NOT: ld.global.nc
// SWAPPED: form: 4x4x1 items, along dimension 1
// SWAPPED: ld.global.nc.v4
// SWAPPED: st.global.v4
kernel void k(global float* out, global const float* in, int n) {
  const int i = get_global_id(0) * n + get_global_id(1);
  out[i] = in[i] + in[i + n];
}
#endif

#ifdef CHUNKS
// CHUNKS: form: 1x1x1 items, loops over 32 lanes
// CHUNKS-NOT: shfl
kernel void k(global float* out, global const float* in, uint n) {
  for (uint i = get_global_id(0) * n; i < (get_global_id(0) + 1) * n; ++i)
    out[i] = 2 * in[i];
}
#endif

#ifdef ROWS
// Once the length is known, both rows lie in registers.
// ROWS: form: 1x1x1 items, unrolled deeply
// ROWS-NOT: .local
void step(int* next, const int* row, int n) {
  next[0] = row[0] + 1;
  for (int i = 1; i < n; ++i)
    next[i] = min(row[i], next[i - 1]) + row[i - 1];
}

kernel void k(global int* out, global const int* in, int n) {
  int first[64], second[64], *row = first, *next = second;
  for (int i = 0; i < n; ++i)
    row[i] = in[i * 4096 + get_global_id(0)];
  for (int i = 0; i < n; ++i) {
    step(next, row, n);
    int* const done = row;
    row = next;
    next = done;
  }
  out[get_global_id(0)] = row[n - 1];
}
#endif
