// shares.ll: clang-19 -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm
static int share(int cake, int guests) {
  if (guests == 0) return 0;
  return cake / guests;
}

int half(int cake) { return share(cake, 2); }
