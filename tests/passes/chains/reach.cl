// RUN: weft-opt reach %s -cl-std=CL3.0 | FileCheck %s

// CHECK-LABEL: guarded: join
// CHECK-NEXT: reads x at (0 + ((id + 1) * 4)) if id < n
// CHECK-NEXT: reads x at ? if id < n
// CHECK-NEXT: writes z at (0 + (id * 4)) if id < n
kernel void guarded(global int* z, global const int* x, int n, int step) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  z[i] = x[i + 1] + x[step];
}

// CHECK-LABEL: window: tile walks through memory in a loop
// CHECK-NEXT: reads x at (0 + ((id + count(0 <= n)) * 4))
kernel void window(global int* z, global const int* x, int n) {
  int i = get_global_id(0), sum = 0;
  for (int d = 0; d <= n; ++d)
    sum += x[i + d];
  z[i] = sum;
}

// After the loop, the counter has passed its bound.
// CHECK-LABEL: overshoots: join
// CHECK-NEXT: writes z at ?
kernel void overshoots(global int* z, int n) {
  int d = get_global_id(0);
  for (; d < n; d += 7)
    ;
  z[d] = 0;
}

// Each work-item gets past the loop, also one for which its test holds at first.
// CHECK-LABEL: after_a_loop:
// CHECK: writes z at (0 + (id * 4)){{$}}
kernel void after_a_loop(global int* z, global const int* x, int n) {
  int i = get_global_id(0), sum = 0;
  for (int d = i; d < n; d += 7)
    sum += x[d];
  z[i] = sum;
}

// CHECK-LABEL: either: join
// CHECK-DAG: writes a at ?
// CHECK-DAG: writes b at ?
kernel void either(global int* a, global int* b, int n) {
  (n ? a : b)[get_global_id(0)] = 0;
}

// CHECK-LABEL: strides: join
// CHECK-NEXT: strides if id < n, by size
// CHECK-NEXT: writes z at (0 + (element * 4)) if element < n
kernel void strides(global int* z, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    z[i] = i;
}

// CHECK-LABEL: knows_its_item: tile
// CHECK-NOT: strides
kernel void knows_its_item(global int* z, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    z[i] = get_global_id(0);
}

// CHECK-LABEL: follows: replay takes pointers from memory
kernel void follows(global ulong* z) {
  *(global int*)z[get_global_id(0)] = 0;
}

// CHECK-LABEL: waits: none may wait
kernel void waits(volatile global int* flag) {
  while (*flag == 0)
    ;
}
