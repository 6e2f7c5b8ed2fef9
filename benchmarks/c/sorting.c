// Loads that repeat across branches, through a pointer.
#include <stdio.h>
static void bubble(int *v, int n) {
  for (int i = 0; i < n - 1; i++)
    for (int j = 0; j < n - 1 - i; j++)
      if (v[j] > v[j + 1]) { int t = v[j]; v[j] = v[j + 1]; v[j + 1] = t; }
}
static int search(const int *v, int n, int key) {
  int low = 0, high = n - 1;
  while (low <= high) {
    int middle = (low + high) / 2;
    if (v[middle] == key) return middle;
    if (v[middle] < key) low = middle + 1; else high = middle - 1;
  }
  return -1;
}
int main(void) {
  int v[40], found = 0;
  for (int i = 0; i < 40; i++) v[i] = (i * 37 + 11) % 101;
  bubble(v, 40);
  for (int key = 0; key < 101; key++) found += search(v, 40, key) >= 0;
  printf("%d %d %d\n", v[0], v[39], found);
}
