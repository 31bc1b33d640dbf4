// What the tests' kernels call, both as a .c file and compiled for the host.
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifndef VERSION
#define VERSION 1
#endif

typedef struct {
  float x;
  int32_t n;
} Small;

typedef struct {
  double values[5];
} Large;

typedef float Four __attribute__((vector_size(16)));

/// ARM passes these two in vector registers, although they are large.
typedef struct {
  double first, others[2];
} Triple;

typedef struct {
  Four rows[4];
} Matrix;

int version(void) {
  return VERSION;
}

int count_calls(void) {
  static int calls;
  return ++calls;
}

/// glibc has a function of this name too.
Small advance(Small from, signed char step) {
  return (Small){from.x * 2, from.n + step};
}

Large reverse(Large from) {
  Large to;
  for (int i = 0; i < 5; ++i)
    to.values[i] = from.values[4 - i];
  return to;
}

Four square(Four x) {
  return x * x;
}

Triple rotate_triple(Triple from) {
  return (Triple){from.others[1], {from.first, from.others[0]}};
}

Matrix add_last_row(Matrix to, Matrix from) {
  to.rows[1] += from.rows[3];
  return to;
}

/// More than the registers hold.
double weigh(char a, short b, int c, int64_t d, unsigned char e, unsigned short f, unsigned g,
             float h, double i) {
  return (double)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * (int64_t)g) + 8 * h + sqrt(i);
}

void copy(int* to, const int* from, int count) {
  memcpy(to, from, count * sizeof(int));
}

void mark(int* place) {
  *place += 7;
}
