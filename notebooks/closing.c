// closing.ll: clang-19 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -S -emit-llvm
int printf(const char *format, ...);

void close_file(int *file) { printf("close %d\n", *file); }

void work(int early) {
  int log __attribute__((cleanup(close_file))) = 1;
  if (early) return;
  printf("working\n");
}
