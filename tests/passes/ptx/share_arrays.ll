; RUN: weft-opt ptx-share-arrays-of-64 %s | FileCheck %s
; RUN: sed 's/;asks//' %s | weft-opt ptx-share-arrays-of-64 - | FileCheck %s --check-prefix=KEPT

; KEPT-COUNT-2: alloca

; Twelve words become thirteen, for each of 64 threads.
; CHECK: @"$private" = external addrspace(3) global [3328 x i8]
; CHECK-NOT: alloca
; CHECK-COUNT-2: mul i32 %{{[0-9]+}}, 52
define ptx_kernel void @k(i32 %i) {
  %other = alloca [4 x i32]
  %array = alloca [8 x i32]
; CHECK-NOT: addrspace(5)
; CHECK: ret void
  %known = addrspacecast ptr %array to ptr addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %known, i32 %i
  call void @llvm.memset.p5.i64(ptr addrspace(5) %element, i8 0, i64 8, i1 false)
  store i32 1, ptr %other
  ;asks %is.private = call i1 @llvm.nvvm.isspacep.local(ptr %other)
  ret void
}
