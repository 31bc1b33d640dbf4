; RUN: weft-opt cpu-widen %s | FileCheck %s

; Neighbouring loads are one stream, and local memory is in the cache already.
; CHECK: call void @llvm.prefetch.p1
; CHECK-NOT: call void @llvm.prefetch
; CHECK: ret void
define void @stream(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %buffer = load ptr addrspace(1), ptr %arguments
  %here = getelementptr float, ptr addrspace(1) %buffer, i32 %x
  %next = getelementptr i8, ptr addrspace(1) %here, i64 4
  %a = load float, ptr addrspace(1) %here
  %b = load float, ptr addrspace(1) %next
  %sum = fadd float %a, %b
  %result = getelementptr float, ptr %locals, i32 %x
  store float %sum, ptr %result
  ret void
}
