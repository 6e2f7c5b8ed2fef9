// The corners of printf.
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

static void say(const char *format, ...) {
  va_list rest, again;
  va_start(rest, format);
  va_copy(again, rest);
  char line[12];
  int length = vsnprintf(line, sizeof line, format, rest);
  printf("%d [%s] ", length, line);
  vfprintf(stdout, format, again);
  va_end(again);
  va_end(rest);
}

int main(int argc, char **argv) {
  printf("%d %d\n", argc, argv[argc] == NULL);
  printf("[%5d][%-5d][%05d][%+d][% d][%.3d][%8.3d][%.0d][%+05d]\n", 42, 42, -42, 42, 42, 7, -7, 0, 3);
  printf("[%x][%#x][%#X][%#o][%#o][%#x][%#010x][%u]\n", 255, 255, 255, 8, 0, 0, 255, -1);
  printf("[%hhd][%hu][%ld][%llu][%zu][%jd]\n", 300, -1, LONG_MIN, ULLONG_MAX, sizeof(long), (long)-5);
  printf("[%*d][%-*d][%*d][%.*f][%.*s][%.*d]\n", 4, 1, 4, 2, -4, 3, 2, 3.14159, 2, "abc", -1, 9);
  printf("[%f][%.0f][%.0f][%#.0f][%e][%.2E][%10.4f][%-10.1f][%010.2f]\n", .1, .5, 1.5, 2., 12345.678, 1e-7, M_PI, -.25, -1.5);
  printf("[%g][%g][%g][%g][%#g][%.3g][%G][%.0g][%g]\n", 100000., 1e6, 1e-4, 1.5e-5, 1., 1234.5, 1e-10, 25., -0.);
  printf("[%f][%F][%5.1f][%05f][%+f][%a][%A][%a]\n", INFINITY, -INFINITY, NAN, INFINITY, NAN, 1., .1, 0.);
  printf("[%c][%3c][%-3c][%s][%8s][%-8s][%%][%p]\n", 'a', 'b', 'c', "", "é", "left", NULL);
  char unterminated[2] = {'o', 'k'};
  printf("%.2s %.20f %f\n", unterminated, 0.1, 1e22);
  say("%d %s %.1f %ld %d %d %d %d %c\n", 1, "two", 3.0, 4L, 5, 6, 7, 8, '9');
  say("%g %g %g %g %g %g %g %g %g %g %d\n", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11);
  int (*put)(FILE *, const char *, ...) = fprintf;
  put(stdout, "%d\n", putchar(0xc3) + putchar(0xa9));
  fputs("end", stdout);
  fputc('\n', stdout);
  fprintf(stderr, "not on standard output\n");
  for (wchar_t *p = L"h你"; *p; p++) printf("%04X ", (unsigned)*p);
  return 3;
}
