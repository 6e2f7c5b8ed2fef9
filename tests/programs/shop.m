// The forms that a message can take, and code that later passes unroll, merge and inline.
__attribute__((objc_root_class)) @interface NSObject
+ (instancetype)alloc;
- (instancetype)init;
@end
@interface NSArray : NSObject
+ (instancetype)arrayWithObjects:(const id *)objects count:(unsigned long)count;
- (id)objectAtIndexedSubscript:(unsigned long)index;
@end
void show(id);
void tick(void);
int ask(void);
void later(void (^work)(void));
#define SHOW_NAME(shop) show([shop name])

@interface Shop : NSObject
@property(nonatomic) id name, stock, lazy;
- (void)open;
@end

@implementation Shop {
  id _owner;
}
- (instancetype)initWithOwner:(id)owner {
  if ((self = [super init])) _owner = owner;
  return self;
}
- (id)lazy {
  return _lazy ?: (_lazy = [[NSObject alloc] init]);
}
- (void)open {
  show(self.stock); /* self.stock } */ show(self.lazy);
}
- (void)greet {
  id owner = _owner;
  tick();
  show(owner);
}
- (void)swap:(id)item {
  tick();
  if (ask()) item = self.name;
  show(item);
}
- (void)keep:(id)item {
  if (ask()) _owner = item;
  tick();
}
- (id)either:(id)item {
  if (ask()) return item;
  tick();
  return 0;
}
- (void)reopen {
  __weak Shop *weakSelf = self;
  later(^{
    [weakSelf open];
    [weakSelf greet];
  });
}
@end

void forms(Shop *shop, NSArray *rows) {
  /* é */ show(rows[2]);
  SHOW_NAME(shop);
  show(@[ shop, rows ]);
}

void unrolled(Shop *shop) {
#pragma clang loop unroll_count(3)
  while (ask()) show(shop.stock);
}

void merged(Shop *shop) {
  if (ask()) { show(shop.name); tick(); show(shop.stock); }
  else show([[Shop alloc] init]);
}

static inline void twice(id thing) {
  tick();
  show(thing);
}
void inlined(Shop *shop) { twice(shop.name); }
