// Fields of structs, and conditions that C turns into numbers and back.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { int head, tail, room, *items; } Queue;
static bool is_empty(Queue *q) { return q->head == q->tail; }
static void push(Queue *q, int x) { q->items[q->tail % q->room] = x; q->tail++; }
static int pop(Queue *q) { return q->items[q->head++ % q->room]; }
int main(void) {
  const int width = 12, height = 10;
  bool debug = false, seen[120] = {true};
  Queue q = {0, 0, 64, malloc(64 * sizeof(int))};
  int count = 0;
  for (push(&q, 0); !is_empty(&q); count++) {
    int cell = pop(&q), x = cell % width, y = cell / width;
    if (debug) printf("%d %d\n", x, y);
    bool right = x + 1 < width && !seen[y * width + x + 1], down = y + 1 < height && !seen[(y + 1) * width + x];
    if (right) { seen[y * width + x + 1] = true; push(&q, y * width + x + 1); }
    if (down) { seen[(y + 1) * width + x] = true; push(&q, (y + 1) * width + x); }
  }
  free(q.items);
  printf("%d\n", count);
}
