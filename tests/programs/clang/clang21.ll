; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [5 x i8] c"why?\00", align 1
@.str.1 = private unnamed_addr constant [7 x i8] c"second\00", align 1
@table = dso_local global [2 x { i8, [3 x i8], float, ptr }] [{ i8, [3 x i8], float, ptr } { i8 97, [3 x i8] zeroinitializer, float 0x3FB99999A0000000, ptr @.str }, { i8, [3 x i8], float, ptr } { i8 98, [3 x i8] zeroinitializer, float 0x3FD5555560000000, ptr @.str.1 }], align 16
@odd = dso_local local_unnamed_addr global [4 x double] [double 0x3FD3333333333334, double 0xFFF0000000000000, double 0x7FF8000000000005, double 1.000000e-310], align 16
@inner = dso_local local_unnamed_addr global ptr getelementptr inbounds nuw (i8, ptr @table, i64 24), align 8
@.str.2 = private unnamed_addr constant [5 x i8] c"zero\00", align 1
@.str.3 = private unnamed_addr constant [4 x i8] c"one\00", align 1
@.str.4 = private unnamed_addr constant [4 x i8] c"two\00", align 1
@.str.5 = private unnamed_addr constant [6 x i8] c"three\00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"many\00", align 1
@__const.main.counts = private unnamed_addr constant [3 x i32] [i32 1, i32 2, i32 3], align 4
@.str.7 = private unnamed_addr constant [16 x i8] c"%s %.17g %d %d\0A\00", align 1
@.str.8 = private unnamed_addr constant [18 x i8] c"%s %.9f %.3f %ld\0A\00", align 1
@switch.table.word.rel = private unnamed_addr constant [4 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.2 to i64), i64 ptrtoint (ptr @switch.table.word.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.3 to i64), i64 ptrtoint (ptr @switch.table.word.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.4 to i64), i64 ptrtoint (ptr @switch.table.word.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.5 to i64), i64 ptrtoint (ptr @switch.table.word.rel to i64)) to i32)], align 4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef nonnull ptr @word(i32 noundef %0) local_unnamed_addr #0 {
  %2 = icmp ult i32 %0, 4
  br i1 %2, label %3, label %7

3:                                                ; preds = %1
  %4 = zext nneg i32 %0 to i64
  %5 = shl i64 %4, 2
  %6 = call ptr @llvm.load.relative.i64(ptr @switch.table.word.rel, i64 %5)
  br label %7

7:                                                ; preds = %1, %3
  %8 = phi ptr [ %6, %3 ], [ @.str.6, %1 ]
  ret ptr %8
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local range(i32 0, 4) i32 @unusual(double noundef %0) local_unnamed_addr #0 {
  %2 = fcmp uno double %0, 0.000000e+00
  %3 = zext i1 %2 to i32
  %4 = tail call double @llvm.fabs.f64(double %0)
  %5 = fcmp oeq double %4, 0x7FF0000000000000
  %6 = select i1 %5, i32 2, i32 0
  %7 = or disjoint i32 %6, %3
  ret i32 %7
}

; Function Attrs: nofree nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #1 {
  br label %12

1:                                                ; preds = %12
  %2 = load ptr, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), align 8, !tbaa !4
  %3 = load float, ptr getelementptr inbounds nuw (i8, ptr @table, i64 20), align 4, !tbaa !11
  %4 = fpext float %3 to double
  %5 = load float, ptr getelementptr inbounds nuw (i8, ptr @table, i64 4), align 4, !tbaa !11
  %6 = fpext float %5 to double
  %7 = tail call double @sqrt(double noundef %6) #6, !tbaa !12
  %8 = load ptr, ptr @inner, align 8, !tbaa !14
  %9 = ptrtoint ptr %8 to i64
  %10 = sub i64 %9, ptrtoint (ptr @table to i64)
  %11 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.8, ptr noundef %2, double noundef %4, double noundef %7, i64 noundef %10)
  ret i32 0

12:                                               ; preds = %0, %12
  %13 = phi i64 [ 0, %0 ], [ %27, %12 ]
  %14 = trunc nuw nsw i64 %13 to i32
  %15 = tail call ptr @word(i32 noundef %14)
  %16 = getelementptr inbounds nuw [4 x double], ptr @odd, i64 0, i64 %13
  %17 = load double, ptr %16, align 8, !tbaa !16
  %18 = tail call i32 @unusual(double noundef %17)
  %19 = trunc nuw nsw i64 %13 to i32
  %20 = urem i32 %19, 3
  %21 = zext nneg i32 %20 to i64
  %22 = getelementptr inbounds nuw [3 x i32], ptr @__const.main.counts, i64 0, i64 %21
  %23 = load i32, ptr %22, align 4, !tbaa !12
  %24 = trunc nuw nsw i64 %13 to i32
  %25 = shl i32 %23, %24
  %26 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.7, ptr noundef nonnull %15, double noundef %17, i32 noundef %18, i32 noundef %25)
  %27 = add nuw nsw i64 %13, 1
  %28 = icmp eq i64 %27, 4
  br i1 %28, label %1, label %12, !llvm.loop !18
}

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare double @sqrt(double noundef) local_unnamed_addr #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fabs.f64(double) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #5

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !9, i64 8}
!5 = !{!"entry", !6, i64 0, !8, i64 4, !9, i64 8}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!"float", !6, i64 0}
!9 = !{!"p1 omnipotent char", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{!5, !8, i64 4}
!12 = !{!13, !13, i64 0}
!13 = !{!"int", !6, i64 0}
!14 = !{!15, !15, i64 0}
!15 = !{!"p1 long", !10, i64 0}
!16 = !{!17, !17, i64 0}
!17 = !{!"double", !6, i64 0}
!18 = distinct !{!18, !19, !20}
!19 = !{!"llvm.loop.mustprogress"}
!20 = !{!"llvm.loop.unroll.disable"}
