// Structs by value, bit fields, unions, wide integers and Clang's builtins.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))
struct small { char tag; int n; };
struct mixed { double d; int i; };
struct point { float x, y, z; };
struct large { long a[5]; const char *name; };
struct three { char c[3]; };
struct flags { unsigned ready : 1; int level : 5; unsigned : 0; unsigned long long wide : 40; bool on : 1; };

APART struct small bump(struct small s) { s.n++; return s; }
APART struct point turn(struct point p) { struct point q = {p.z, p.x, p.y}; return q; }
APART struct large twice(struct large l) { l.a[4] *= 2; return l; }
APART struct three shout(struct three t) { t.c[1] -= 32; return t; }
APART int level(struct flags f) { return f.level; }

APART static void several(int count, ...) {
  va_list rest;
  va_start(rest, count);
  while (count--) {
    struct mixed m = va_arg(rest, struct mixed);
    struct large l = va_arg(rest, struct large);
    struct small s = va_arg(rest, struct small);
    printf("%g %d %s %c %g\n", m.d, m.i, l.name, s.tag, va_arg(rest, double));
  }
  va_end(rest);
}

APART static void bits(uint32_t n, int64_t big) {
  int sum;
  unsigned char product;
  bool over = __builtin_add_overflow((int)n, 0x7fffffff, &sum), under = __builtin_mul_overflow((unsigned char)n, (unsigned char)3, &product);
  printf("%d %d %d %d %d %d %d\n", over, sum, under, product, __builtin_popcount(n), __builtin_clz(n), __builtin_ctzll(big));
  printf("%x %x %x %x\n", __builtin_bswap32(n), n << 5 | n >> 27, __builtin_bitreverse32(n), n > 9 ? n - 9 : 0);
  unsigned __int128 square = (unsigned __int128)big * big;
  printf("%llx %llx %d\n", (unsigned long long)(square >> 64), (unsigned long long)(square % 1000003), (int)((_BitInt(13))n + 1));
  printf("%.1f %.1f %llu\n", (float)big, (double)(uint64_t)-big, (unsigned long long)(1e19 + n));
}

int main(void) {
  struct small s;
  s.tag = 't';
  s.n = 41;
  struct large l = {{1, 2, 3, 4, 5}, "large"};
  struct point p = turn((struct point){1.5f, 2.5f, 3.5f});
  printf("%d %ld %ld %g %g %c\n", bump(s).n, twice(l).a[4], l.a[4], p.x, p.y, shout((struct three){"abc"}).c[1]);
  struct mixed m = {0.5, 7};
  several(4, m, l, s, 1., m, l, s, 2., m, l, s, 3., m, l, s, 4.);

  struct flags f;  // Its other bits are never written.
  f.level = -3;
  f.wide = -1;
  f.wide >>= 3;
  printf("%d %llx %d\n", level(f), (unsigned long long)f.wide, f.level < 0);

  union { float f; uint32_t u; unsigned char b[4]; } pun = {.f = -1.5f};
  pun.b[0] = 1;
  printf("%x %.7f\n", pun.u, pun.f);
  bits(0x1234a6, 0x123456789abcde00);

  atomic_int counter = 5;
  int expected = 7;
  atomic_fetch_add(&counter, 2);
  bool swapped = atomic_compare_exchange_strong(&counter, &expected, 9);
  printf("%d %d\n", swapped, atomic_exchange(&counter, 0));
  return 0;
}
