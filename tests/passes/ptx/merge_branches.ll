; RUN: weft-opt ptx-merge-two-groups %s | FileCheck %s

; What only some groups store differs between them, though the value does not.
; CHECK: @flag.1 = external
@flag = external addrspace(3) global i32

; Where both groups pass the bounds test, their loads come before either's store.
; CHECK: load float
; CHECK-NEXT: load float
; CHECK-NEXT: store float
; Each group's adjacent stores stay together.
; CHECK-NEXT: store i32 1, ptr addrspace(3) @flag,
; CHECK-NEXT: store float
; Otherwise each takes its turn.
; CHECK: load float
; CHECK-NEXT: store float
; CHECK: load float
; CHECK-NEXT: store float
; CHECK-NOT: call {{.*}}@weft
define ptx_kernel void @k(ptr addrspace(1) %data, i32 %count) {
entry:
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %inside = icmp ult i32 %group, %count
  br i1 %inside, label %body, label %end

body:
  %address = getelementptr float, ptr addrspace(1) %data, i32 %group
  %value = load float, ptr addrspace(1) %address
  store float %value, ptr addrspace(1) %address
  store i32 1, ptr addrspace(3) @flag
  br label %end

end:
  ret void
}
