// Strings, a table of dynamic programming, and counters in global variables.
#include <stdio.h>
#include <string.h>
int words, letters, table[32][32];
static void count(const char *s) {
  for (int i = 0; s[i]; i++) {
    if (s[i] >= 'a' && s[i] <= 'z') letters++;
    if (s[i] != ' ' && (s[i + 1] == ' ' || !s[i + 1])) words++;
  }
}
static int common(const char *s, const char *t) {
  int n = strlen(s), m = strlen(t);
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (s[i - 1] == t[j - 1]) table[i][j] = table[i - 1][j - 1] + 1;
      else table[i][j] = table[i - 1][j] > table[i][j - 1] ? table[i - 1][j] : table[i][j - 1];
  return table[n][m];
}
int main(void) {
  count("the retain is still here because a call may release the object");
  printf("%d %d %d\n", words, letters, common("reference counting at work", "a difference in accounting"));
}
