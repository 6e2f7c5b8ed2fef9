// Blocks on the stack and on the heap, their captures, and a `__block` variable that outlives its frame.
int printf(const char *, ...);
id make(void) __attribute__((ns_returns_retained));

typedef int (^Counter)(int);

__attribute__((noinline)) static Counter counter(int start) {
  __block int total = start;
  __block id last = make();
  Counter add = ^(int n) { if (n < 0) last = 0; return total += n; };
  add(1);
  total *= 10;
  return ^(int n) { return add(n); };
}

__attribute__((noinline)) static void each(int count, __attribute__((noescape)) void (^body)(int)) {
  for (int i = 0; i < count; i++) body(i);
}

int main(void) {
  __block int sum = 0;
  each(4, ^(int i) { sum += i; });
  printf("%d %d\n", sum, ^{ return 7; }());

  __weak id watched;
  @autoreleasepool {
    id captured = make();
    watched = captured;
    void (^show)(void) = ^{ printf("%d\n", captured == watched); };
    captured = 0;
    show();
    Counter first = counter(1), second = counter(2);
    int a = first(5), b = second(-1), c = first(1);
    printf("%d %d %d\n", a, b, c);
  }
  printf("%d\n", watched == 0);
  return 0;
}
