// flow.ll: clang-19 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -S -emit-llvm
int first_factor(int n) {
  int d = 2;
  while (d < n && n % d != 0) d = d + 1;
  return d;
}

int clamp(int n, int low, int high) {
  if (!(low <= n && n <= high)) return low;
  return n;
}
