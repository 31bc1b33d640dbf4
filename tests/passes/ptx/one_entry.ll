; RUN: weft-opt ptx-finish %s | FileCheck %s

; NVIDIA's assembler sees where lanes part only in loops with one entry.
; CHECK: entry:
; CHECK-NOT: label %first
; CHECK-NOT: label %second
; CHECK: {{^}}first:
; CHECK: {{^}}irr.guard:
define ptx_kernel void @k(ptr addrspace(1) %p, i1 %skips) {
entry:
  br i1 %skips, label %second, label %first

first:
  store volatile i32 1, ptr addrspace(1) %p
  br label %second

second:
  %more = load volatile i1, ptr addrspace(1) %p
  br i1 %more, label %first, label %end

end:
  ret void
}
