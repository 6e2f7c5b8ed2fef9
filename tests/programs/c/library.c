// string.h, ctype.h, stdlib.h and math.h.
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry { char word[7]; short count; };

static int by_word(const void *a, const void *b) { return strcmp(a, b); }
static void goodbye(void) { puts("at exit"); }
__attribute__((constructor)) static void hello(void) { puts("before main"); }
__attribute__((destructor)) static void last(void) { puts("after main"); }
static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
  atexit(goodbye);
  char text[] = "  the Cat, the hat;and THE bat";
  struct entry *entries = NULL;
  size_t used = 0;
  for (char *word = strtok(text, " ,;"); word; word = strtok(NULL, " ,;")) {
    for (char *p = word; *p; p++) *p = tolower(*p);
    struct entry *found = used ? bsearch(word, entries, used, sizeof *entries, by_word) : NULL;
    if (found) { found->count++; continue; }
    entries = realloc(entries, ++used * sizeof *entries);
    strcpy(entries[used - 1].word, word);
    entries[used - 1].count = 1;
    qsort(entries, used, sizeof *entries, by_word);
  }
  for (size_t i = 0; i < used; i++) printf("%s=%d ", entries[i].word, entries[i].count);

  char *s = strdup("hello world"), room[16];
  printf("\n%s %s %s %zu %zu %s\n", strchr(s, 'o'), strrchr(s, 'o'), strstr(s, "wo"), strspn(s, "hel"), strcspn(s, " "), strpbrk(s, "dw"));
  strncpy(room, s, 3); room[3] = 0; strcat(room, "-"); strncat(room, s + 6, 2);
  printf("%s %d %d %d %d\n", room, sign(strncmp(s, room, 3)), sign(memcmp(s, room, 4)), !strchr(s, 'z'), (int)((char *)memchr(s, 'w', 11) - s));
  for (int c = -1; c < 256; c += 8)
    printf("%d%d%d%d%d%d%d:%d ", !!isalpha(c), !!isdigit(c), !!isspace(c), !!ispunct(c), !!isupper(c), !!isprint(c), !!(isxdigit)(c), toupper(c));

  char *end, digits[] = " -0x1fz 077 99999999999999999999 2.5e2x";
  long a = strtol(digits, &end, 0), b = strtol(end + 1, &end, 0), c = strtol(end, &end, 10);
  printf("\n%ld %ld %ld %d %g %d\n", a, b, c, errno == ERANGE, strtod(end, &end), atoi(digits + 7));
  printf("%d ", rand());
  srand(2024);
  printf("%d\n", rand() % 1000);

  volatile double x = 2.5, minus = -1;
  printf("%.12f %.12f %.12f %.12f %.12f %f\n", sin(x), atan2(x, minus), exp(x), log10(x), pow(x, .5), sinf(x));
  printf("%g %g %g %g %g %g %ld %g\n", round(x), rint(x), floor(-x), ceil(-.5 / x), fmod(-7, x), fmax(x, NAN), lround(-x), hypot(x, 6));
  errno = 0;
  int invalid = !!isnan(sqrt(minus));
  printf("%d %d %g %g %g\n", invalid, errno == EDOM, log(x - x), exp(x * 1000), minus / (x - x));
  assert(used == 5);
  free(entries);
  free(s);
  exit(4);
}
