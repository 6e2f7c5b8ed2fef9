// Floats, flags, tables and addresses, whose spellings differ from one version of Clang to another.
int printf(const char *, ...);
double sqrt(double);

struct entry { char tag; float weight; const char *name; };
struct entry table[2] = {{'a', 0.1f, "why?"}, {'b', 1.0f / 3, "second"}};
double odd[] = {0.1 + 0.2, -__builtin_inf(), __builtin_nan("5"), 1e-310};
long *inner = (long *)&table[1].name;

__attribute__((noinline)) const char *word(unsigned n) {
  switch (n) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; }
  return "many";
}

__attribute__((noinline)) int unusual(double x) { return __builtin_isnan(x) + 2 * __builtin_isinf(x); }

int main(void) {
  int counts[3] = {1, 2, 3};
  for (unsigned i = 0; i < 4; i++) printf("%s %.17g %d %d\n", word(i), odd[i], unusual(odd[i]), counts[i % 3] << i);
  printf("%s %.9f %.3f %ld\n", table[0].name, table[1].weight, sqrt(table[0].weight), (char *)inner - (char *)table);
  return 0;
}
