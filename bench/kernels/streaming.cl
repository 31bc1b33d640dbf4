kernel void vector_sum(global float4* out, global const float4* a, global const float4* b) {
  const size_t i = get_global_id(0);
  out[i] = a[i] + 2 * b[i];
}

kernel void grey(global uchar* out, global const uchar* rgb) {
  const uint i = get_global_id(0);
  out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

kernel void row_sums(global float* y, global const float* matrix, global const float* x, int n) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += matrix[row * n + i] * x[i];
  y[row] = sum;
}

kernel void plain_transpose(global float* out, global const float* in, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  out[x * side + y] = in[y * side + x];
}
