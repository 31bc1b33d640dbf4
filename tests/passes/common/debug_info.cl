// RUN: weft-opt lower %s -g | FileCheck %s --implicit-check-not=DW_OP_xderef --implicit-check-not=__clang_ocl
// RUN: weft-opt lower %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=DILocation

// CHECK-DAG: DISubprogram(name: "k"
// CHECK-DAG: DILocalVariable(name: "id"
// CHECK-DAG: DIGlobalVariable(name: "tile"
// PLAIN: define spir_kernel void @k(
kernel void k(global int* out) {
  local int tile[4];
  const int id = get_global_id(0);
  out[id] = tile[id];
}
