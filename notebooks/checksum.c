// checksum.ll: clang-19 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -S -emit-llvm
int printf(const char *format, ...);

int checksum(int width, int height) {
  int debug = 0;
  int sum = 0;
  for (int i = 0; i < width * height; i++) {
    if (debug) debug = printf("%d\n", i);
    sum += (i % width) * (i % width);
  }
  return sum;
}

int main(void) {
  printf("%d\n", checksum(8, 5));
  return 0;
}
