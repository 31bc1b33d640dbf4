; RUN: weft-opt program-variables %s | FileCheck %s --implicit-check-not=@count --implicit-check-not=@tied

@flag = addrspace(1) global i8 0
@count = addrspace(1) global [2 x i32] [i32 1, i32 2]
@tied = addrspace(2) constant ptr addrspace(1) @count
; CHECK: @table = addrspace(1) constant
@table = addrspace(1) constant i32 3

; CHECK-DAG: [[TIED:%.*]] = getelementptr inbounds i8, ptr addrspace(1) %{{.*}}, i64 16
; CHECK-DAG: addrspacecast ptr addrspace(1) [[TIED]] to ptr addrspace(2)
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(1) %{{.*}}, i64 4
; CHECK: load i32, ptr addrspace(1) @table
define void @k() {
  %pointer = load ptr addrspace(1), ptr addrspace(2) @tied
  %value = load i32, ptr addrspace(1) @table
  store i32 %value, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @count, i64 1)
  ret void
}
