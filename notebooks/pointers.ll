; ModuleID = 'pointers.c'
source_filename = "pointers.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: noinline nounwind uwtable
define dso_local void @add_twice(ptr noundef %total, ptr noundef %step) #0 {
entry:
  %total.addr = alloca ptr, align 8
  %step.addr = alloca ptr, align 8
  store ptr %total, ptr %total.addr, align 8
  store ptr %step, ptr %step.addr, align 8
  %0 = load ptr, ptr %step.addr, align 8
  %1 = load i32, ptr %0, align 4
  %2 = load ptr, ptr %total.addr, align 8
  %3 = load i32, ptr %2, align 4
  %add = add nsw i32 %3, %1
  store i32 %add, ptr %2, align 4
  %4 = load ptr, ptr %step.addr, align 8
  %5 = load i32, ptr %4, align 4
  %6 = load ptr, ptr %total.addr, align 8
  %7 = load i32, ptr %6, align 4
  %add1 = add nsw i32 %7, %5
  store i32 %add1, ptr %6, align 4
  ret void
}

; Function Attrs: noinline nounwind uwtable
define dso_local void @add_twice_apart(ptr noalias noundef %total, ptr noundef %step) #0 {
entry:
  %total.addr = alloca ptr, align 8
  %step.addr = alloca ptr, align 8
  store ptr %total, ptr %total.addr, align 8
  store ptr %step, ptr %step.addr, align 8
  %0 = load ptr, ptr %step.addr, align 8
  %1 = load i32, ptr %0, align 4
  %2 = load ptr, ptr %total.addr, align 8
  %3 = load i32, ptr %2, align 4
  %add = add nsw i32 %3, %1
  store i32 %add, ptr %2, align 4
  %4 = load ptr, ptr %step.addr, align 8
  %5 = load i32, ptr %4, align 4
  %6 = load ptr, ptr %total.addr, align 8
  %7 = load i32, ptr %6, align 4
  %add1 = add nsw i32 %7, %5
  store i32 %add1, ptr %6, align 4
  ret void
}

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
