; RUN: weft-opt lower-printf %s | FileCheck %s

@format = addrspace(2) constant [14 x i8] c"%v3hd%% %s %p\00"
@text = addrspace(2) constant [2 x i8] c"a\00"

declare i32 @printf(ptr addrspace(2), ...)

; CHECK: @__weft_reserve_printf(i32 56)
; CHECK: store i32 56,
; CHECK: store i32 1,
; Three shorts.
; CHECK: store i32 6,
; CHECK: store i32 3,
; CHECK: store <3 x i16> %v
; The second string.
; CHECK: store i32 4,
; CHECK: store i32 131073,
; CHECK: store i32 2,
; The same string, as a pointer.
; CHECK: store i32 8,
; CHECK: store i32 196609,
; CHECK: store i64 ptrtoint
define i32 @k(<3 x i16> %v) {
  %status = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, <3 x i16> %v, ptr addrspace(2) @text, ptr addrspace(2) @text)
  ret i32 %status
}

@short = addrspace(2) constant [5 x i8] c"%.3s\00"

; Other text is measured up to its precision, and then copied.
; CHECK-LABEL: @from_buffer(
; CHECK: select i1 %{{.*}}, i32 0, i32 3
; CHECK: load i8, ptr addrspace(1)
; CHECK: @__weft_reserve_printf(i32 %
; CHECK: store i32 262145,
; CHECK: [[CHARACTER:%.*]] = load i8, ptr addrspace(1)
; CHECK: store i8 [[CHARACTER]],
define void @from_buffer(ptr addrspace(1) %text) {
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @short, ptr addrspace(1) %text)
  ret void
}
