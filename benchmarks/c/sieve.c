// Plain integer loops, where there is little to find.
#include <stdio.h>
char composite[1000];
long total;
int main(void) {
  int limit = 1000, steps = 0;
  for (int i = 2; i * i < limit; i++)
    if (!composite[i])
      for (int j = i * i; j < limit; j += i) composite[j] = 1;
  for (int i = 2; i < limit; i++)
    if (!composite[i]) total += i;
  for (long n = 27; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  printf("%ld %d\n", total, steps);
}
