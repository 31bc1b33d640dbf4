kernel void nearest_centre(global uint* nearest, global const float* points,
                           global const float* centres, int count, int dimensions) {
  const int id = get_global_id(0);
  float best = INFINITY;
  for (int centre = 0; centre < count; ++centre) {
    float sum = 0;
    for (int d = 0; d < dimensions; ++d) {
      const float apart = points[id * dimensions + d] - centres[centre * dimensions + d];
      sum += apart * apart;
    }
    if (sum < best) {
      best = sum;
      nearest[id] = centre;
    }
  }
}

kernel void padded_sparse(global float* y, global const uint* columns, global const float* values,
                          global const float* x, int per_row) {
  const int row = get_global_id(0), rows = get_global_size(0);
  float sum = 0;
  for (int i = 0; i < per_row; ++i)
    sum += values[i * rows + row] * x[columns[i * rows + row] & 0xffff];
  y[row] = sum;
}

kernel void tree_walk(global uint* leaves, global const uint* keys, global const uint* tree) {
  const uint key = keys[get_global_id(0)];
  uint node = 1;
  while (node < 4096)
    node = 2 * node + (key > tree[node]);
  leaves[get_global_id(0)] = node;
}

kernel void insertion_sort(global uint* medians, global const uint* in) {
  uint sorted[15];
  for (int i = 0; i < 15; ++i) {
    const uint next = in[get_global_id(0) + i];
    int place = i;
    for (; place > 0 && sorted[place - 1] > next; --place)
      sorted[place] = sorted[place - 1];
    sorted[place] = next;
  }
  medians[get_global_id(0)] = sorted[7];
}
