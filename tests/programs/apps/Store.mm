#import "Kit.h"

template <class T> class Ref {
  T object_;
public:
  Ref(T object = nil) : object_(object) {}
  T get() const { return object_; }
  T operator->() const { return object_; }
  void reset(T object) { object_ = object; }
};

struct Row { NSString *key; id value; };
struct Visitor {
  virtual id visit(const Row &row) = 0;
  virtual ~Visitor();
};
Row Lookup(NSString *key);
void Take(Row row);

static Ref<NSMutableDictionary *> gTable([NSMutableDictionary new]);

id Visit(Visitor &visitor, NSArray<NSString *> *keys) {
  id last = nil;
  for (NSString *key in keys) {
    Row row = Lookup(key);
    if (id seen = visitor.visit(row)) last = seen;
    Take(row);
  }
  return last;
}

void Put(NSString *key, id value) {
  Ref<id> old(gTable.get()[key]);
  gTable.get()[key] = value;
  auto report = [&] { NSLog(@"%@ was %@", key, old.get()); };
  report();
  dispatch_block_t later = [key] { NSLog(@"%@", key); };
  dispatch_async(nil, later);
}

extern "C" NSString *Describe(id thing, bool brief) noexcept {
  static NSString *prefix = [@"item " copy];
  NSString *text = brief ? prefix : [prefix stringByAppendingString:[thing description]];
  return text;
}
