// Pointers as numbers and as bytes, tables of addresses, and computed gotos.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct link { uintptr_t both; };  // The xor of the two neighbours.
struct item { int value; struct link link; };
struct text { int length; char letters[]; };

static int numbers[5] = {10, 20, [4] = 50}, *middle = &numbers[1] + 1;
static struct ring { struct ring *next; const char *name; } a, b = {&a, "bee" + 1}, a = {&b, "ay"};
static struct text *kept;

static const char *colour(int n) {
  switch (n) { case 0: return "red"; case 1: return "green"; case 2: return "blue"; case 3: return "grey"; }
  return "none";
}

static int interpret(const char *code) {
  static void *const actions[] = {&&increment, &&twice, &&stop};
  static const int distances[] = {&&increment - &&increment, &&twice - &&increment, &&stop - &&increment};
  int value = 0;
  goto *actions[*code++ - '0'];
increment: value++; goto *actions[*code++ - '0'];
twice: value *= 2; goto *(&&increment + distances[*code++ - '0']);
stop: return value;
}

static void copy_bytes(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
}

int main(void) {
  struct item items[3] = {{1}, {2}, {3}};
  for (int i = 0; i < 3; i++) items[i].link.both = (i ? (uintptr_t)&items[i - 1].link : 0) ^ (i < 2 ? (uintptr_t)&items[i + 1].link : 0);
  for (struct link *before = NULL, *at = &items[0].link, *next; at; before = at, at = next) {
    printf("%d ", ((struct item *)((char *)at - offsetof(struct item, link)))->value);
    next = (struct link *)(at->both ^ (uintptr_t)before);
  }
  int *copy, *tagged = (int *)((uintptr_t)middle | 1);
  copy_bytes(&copy, &middle, sizeof copy);
  printf("%d %d %d %d\n", copy[-1], *(int *)((uintptr_t)tagged & ~3ul), copy == middle, (int)(size_t)&((struct item *)0)->link);
  for (int *p = numbers + 5; p > numbers;) printf("%d ", *--p);
  printf("%s %s %d\n", a.next->name, a.next->next->name, interpret("00110102"));
  for (volatile int n = 0; n < 5; n++) puts(colour(n));

  for (int n = 1; n < 4; n++) {
    int grid[n][n + 1];
    for (int i = 0; i < n * (n + 1); i++) grid[i / (n + 1)][i % (n + 1)] = i;
    printf("%zu %d\n", sizeof grid, grid[n - 1][n]);
  }
  kept = malloc(sizeof *kept + 3);  // A global still points to it at the end, so it is no leak.
  kept->letters[2] = 'z';
  printf("%c %d %d\n", kept->letters[2], (int)((uintptr_t)kept % 16), (void *)kept != (void *)numbers);
  return 0;
}
