// The arguments after n are the records, the count of ranges, and an offset and a size for `in` and
// for `out`.
// RUN: weft-opt bounds %s -g 64 1 1 4096 1 1 2=16 5=0 6=262144 7=0 8=16384 | FileCheck %s --check-prefix=FITS
// RUN: weft-opt bounds %s -g 64 1 1 4096 1 1 2=16 5=0 6=262144 7=0 8=16380 | FileCheck %s --check-prefix=SHORT

// Where the sizes and the range prove every access, a form has no checks, and loads whole vectors.
// FITS: form: 1x1x1 items
// FITS-NOT: st.global.v2.b64
// FITS: ld.global.nc.v4
// FITS-NOT: st.global.v2.b64

// With `out` one float short, its check alone stays.
// SHORT: form: 1x1x1 items
// SHORT: st.global.v2.b64
// SHORT-NOT: st.global.v2.b64
// SHORT: form:
kernel void k(global float* out, global const float* in, int n) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += in[row * n + i];
  out[row] = sum;
}
