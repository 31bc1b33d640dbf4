kernel void life(global uchar* next, global const uchar* cells, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  int around = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      around += cells[(y + dy + side) % side * side + (x + dx + side) % side] & 1;
  next[y * side + x] = around == 3 || (around == 4 && cells[y * side + x] & 1);
}

kernel void edges(global uchar* out, global const uchar* in, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1)
    return;
  global const uchar* p = in + y * side + x;
  const int across = p[1 - side] + 2 * p[1] + p[1 + side] - p[-1 - side] - 2 * p[-1] - p[side - 1];
  const int down = p[side - 1] + 2 * p[side] + p[side + 1] - p[-1 - side] - 2 * p[-side] - p[1 - side];
  out[y * side + x] = min(abs(across) + abs(down), 255u);
}

kernel void heat(global float* next, global const float* now, int side) {
  const int i = get_global_id(0), x = i % side, y = i / side;
  const float west = x > 0 ? now[i - 1] : 0, east = x < side - 1 ? now[i + 1] : 0;
  const float north = y > 0 ? now[i - side] : 0, south = y < side - 1 ? now[i + side] : 0;
  next[y * side + x] = now[i] + 0.2f * (west + east + north + south - 4 * now[i]);
}

kernel void row_filter(global float* out, global const float* in, constant float* taps, int radius) {
  const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float sum = 0;
  for (int i = -radius; i <= radius; ++i)
    sum += taps[i + radius] * in[y * width + clamp(x + i, 0, width - 1)];
  out[y * width + x] = sum;
}
