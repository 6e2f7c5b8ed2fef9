// pointers.ll: clang-19 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -S -emit-llvm
void add_twice(int *total, int *step) {
  *total += *step;
  *total += *step;
}

void add_twice_apart(int *restrict total, int *step) {
  *total += *step;
  *total += *step;
}
