// Nested loops over global arrays, with bounds that are read from memory.
#include <stdio.h>
int size = 12;
double a[12][12], b[12][12], product[12][12];
int main(void) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++) { a[i][j] = i + j * 0.5; b[i][j] = i * size - j; }
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      for (int k = 0; k < size; k++) product[i][j] += a[i][k] * b[k][j];
  printf("%.1f %.1f\n", product[3][4], product[size - 1][size - 1]);
}
