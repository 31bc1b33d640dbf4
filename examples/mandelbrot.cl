#pragma OPENCL EXTENSION cl_khr_fp64 : enable
// With every fused operation written out, all devices draw the same picture.
#pragma OPENCL FP_CONTRACT OFF

// Rises from 0 to 255 and falls again over 512 steps.
uint wave(uint phase) { return abs((int)(phase % 512) * 2 - 511) / 2; }

// Draws one band of a frame that is get_global_size(0) pixels square. Row n of the frame's buffer
// holds the picture's row n * row_step, so that every band has a like share of the slow parts.
kernel void mandelbrot(global uint* band, int first_row, int row_step, double left, double top,
                       double pixel, int limit) {
  int size = get_global_size(0);
  int column = get_global_id(0);
  int row = get_global_id(1);
  double real = fma((double)column, pixel, left);
  double imaginary = fma((double)((first_row + row) * row_step % size), -pixel, top);

  double x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && fma(x, x, y * y) <= 4; ++steps) {
    double next_x = fma(x, x, fma(y, -y, real));
    y = fma(x + x, y, imaginary);
    x = next_x;
  }

  uint phase = steps * 5;
  uint colour = wave(phase + 256) | wave(phase + 296) << 8 | wave(phase + 376) << 16;
  band[row * size + column] = 0xff000000 | (steps < limit ? colour : 0);
}

// Puts the rows of a frame in order.
kernel void arrange(global uint* picture, global const uint* frame, int row_step) {
  int size = get_global_size(0);
  int column = get_global_id(0);
  int row = get_global_id(1);
  picture[row * row_step % size * size + column] = frame[row * size + column];
}
