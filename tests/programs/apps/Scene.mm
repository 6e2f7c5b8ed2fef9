// Objective-C++: classes and templates that hold objects, lambdas and references.
#import "Kit.h"

namespace gfx {
template <typename T> struct Stack {
  T items[8];
  int size = 0;
  void push(const T &item) { items[size++] = item; }
  T pop() { return static_cast<T &&>(items[--size]); }
  T *begin() { return items; }
  T *end() { return items + size; }
};

class Sprite {
public:
  explicit Sprite(NSString *name);
  Sprite(const Sprite &other);
  ~Sprite();
  NSString *name() const { return name_; }
  void rename(NSString *name);
  bool operator==(const Sprite &other) const;

private:
  NSString *name_;
  __weak id owner_;
};

Sprite::Sprite(NSString *name) : name_(name) {}
Sprite::Sprite(const Sprite &other) = default;
Sprite::~Sprite() { NSLog(@"bye %@", name_); }
void Sprite::rename(NSString *name) {
  NSString *old = name_;
  name_ = [name copy];
  NSLog(@"%@ is now %@ for %@", old, name_, owner_);
}
bool Sprite::operator==(const Sprite &other) const { return [name() isEqualToString:other.name()]; }
}  // namespace gfx

struct Lock {
  Lock();
  ~Lock();
};
template <typename F> static void repeat(int times, F body) {
  for (int i = 0; i < times; ++i) body(i);
}

@interface Scene : NSObject
@end
@implementation Scene {
  gfx::Stack<NSString *> _names;
}
- (void)add:(NSString *)name times:(int)times {
  Lock lock;
  repeat(times, [=](int i) { _names.push([NSString stringWithFormat:@"%@%d", name, i]); });
}
- (NSString *)joined {
  auto all = [NSMutableString string];
  for (NSString *name : _names) [all appendString:name];
  return all;
}
- (void)drop {
  try {
    gfx::Sprite sprite(_names.pop());
    sprite.rename(@"gone");
  } catch (...) {
    NSLog(@"failed in %@", self.description);
  }
}
@end
