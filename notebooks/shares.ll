; ModuleID = 'shares.c'
source_filename = "shares.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @half(i32 noundef %cake) #0 {
entry:
  %cake.addr = alloca i32, align 4
  store i32 %cake, ptr %cake.addr, align 4, !tbaa !5
  %0 = load i32, ptr %cake.addr, align 4, !tbaa !5
  %call = call i32 @share(i32 noundef %0, i32 noundef 2)
  ret i32 %call
}

; Function Attrs: nounwind uwtable
define internal i32 @share(i32 noundef %cake, i32 noundef %guests) #0 {
entry:
  %retval = alloca i32, align 4
  %cake.addr = alloca i32, align 4
  %guests.addr = alloca i32, align 4
  store i32 %cake, ptr %cake.addr, align 4, !tbaa !5
  store i32 %guests, ptr %guests.addr, align 4, !tbaa !5
  %0 = load i32, ptr %guests.addr, align 4, !tbaa !5
  %cmp = icmp eq i32 %0, 0
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  store i32 0, ptr %retval, align 4
  br label %return

if.end:                                           ; preds = %entry
  %1 = load i32, ptr %cake.addr, align 4, !tbaa !5
  %2 = load i32, ptr %guests.addr, align 4, !tbaa !5
  %div = sdiv i32 %1, %2
  store i32 %div, ptr %retval, align 4
  br label %return

return:                                           ; preds = %if.end, %if.then
  %3 = load i32, ptr %retval, align 4
  ret i32 %3
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
