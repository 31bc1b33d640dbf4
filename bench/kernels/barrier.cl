kernel void dot_product(global float* sums, global const float* a, global const float* b, int n) {
  local float partial[128];
  const int id = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    sum += a[i] * b[i];
  partial[id] = sum;
  for (int half_size = 64; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < half_size)
      partial[id] += partial[id + half_size];
  }
  if (id == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel void tree_scan(global uint* out, global const uint* in) {
  local uint tree[512];
  const int id = get_local_id(0), base = get_group_id(0) * 512;
  tree[2 * id] = in[base + 2 * id];
  tree[2 * id + 1] = in[base + 2 * id + 1];
  int gap = 1;
  for (int active = 256; active > 0; active >>= 1, gap <<= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active)
      tree[gap * (2 * id + 2) - 1] += tree[gap * (2 * id + 1) - 1];
  }
  if (id == 0)
    tree[511] = 0;
  for (int active = 1; active < 512; active <<= 1) {
    gap >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) {
      const int left = gap * (2 * id + 1) - 1, right = gap * (2 * id + 2) - 1;
      const uint carried = tree[left];
      tree[left] = tree[right];
      tree[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + 2 * id] = tree[2 * id];
  out[base + 2 * id + 1] = tree[2 * id + 1];
}

kernel void tiled_potential(global float* potential, global const float4* charges, int count) {
  local float4 tile[64];
  const float4 here = charges[get_global_id(0)];
  float sum = 0;
  for (int first = 0; first < count; first += 64) {
    tile[get_local_id(0)] = charges[first + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 64; ++i) {
      const float3 apart = tile[i].xyz - here.xyz;
      sum += tile[i].w * rsqrt(dot(apart, apart) + 0.01f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  potential[get_global_id(0)] = sum;
}

kernel void tiled_blur(global float* out, global const float* in, int side) {
  local float tile[20][20];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * 16 - 2, top = get_group_id(1) * 16 - 2;
  for (int i = y * 16 + x; i < 400; i += 256) {
    const int row = top + i / 20, column = left + i % 20;
    const bool inside = row >= 0 && row < side && column >= 0 && column < side;
    tile[i / 20][i % 20] = inside ? in[row * side + column] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int dy = 0; dy < 5; ++dy)
    for (int dx = 0; dx < 5; ++dx)
      sum += tile[y + dy][x + dx];
  out[get_global_id(1) * side + get_global_id(0)] = sum / 25;
}

kernel void softmax(global float* out, global const float* in, int columns) {
  local float partial[64];
  const int id = get_local_id(0);
  global const float* row = in + get_group_id(0) * columns;
  float sum = 0;
  for (int i = id; i < columns; i += 64)
    sum += exp(row[i]);
  partial[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 1; step < 64; step *= 2) {
    if (id % (2 * step) == 0)
      partial[id] += partial[id + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = id; i < columns; i += 64)
    out[get_group_id(0) * columns + i] = exp(row[i]) / partial[0];
}
