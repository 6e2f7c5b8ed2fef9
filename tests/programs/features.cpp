// Makes Clang emit a wide range of LLVM IR: exceptions, virtual calls, atomics, vectors and varargs.
typedef float Four __attribute__((vector_size(16)));
struct Big { long fields[9]; };
struct Base { virtual ~Base(); virtual int size() const { return 1; } };
struct Leaf : virtual Base { int size() const override; unsigned flag : 3; };
template <class T> T twice(T x) { return x + x; }
Big pass(Big);
thread_local int counter = 3;

int Leaf::size() const { static int once = twice(counter); return once + flag; }
Four mix(Four a, Four b) { return __builtin_shufflevector(twice(a), b, 0, 5, 2, 7); }
long double wide(_Complex double z, __int128 n) { return __real__(z * z) + n; }
bool swap(int *p, int old) { return __atomic_compare_exchange_n(p, &old, 1, true, 5, 2); }

int sum(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  int total = 0;
  while (n--) total += __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return total;
}

int guarded(Base *base, Big big, int (Base::*method)() const) {
  try {
    Leaf leaf;
    if (!dynamic_cast<Leaf *>(base)) throw "no?";
    return (base->*method)() + pass(big).fields[2];
  } catch (const char *text) {
    return *text;
  } catch (...) {
    throw;
  }
}

int jump(int n) {
  static void *labels[] = {&&odd, &&even};
  goto *labels[n & 1];
odd: return twice(n);
even: switch (n) { case 1: return 4; case 2: return 9; case 3: return 2; default: return 0; }
}
