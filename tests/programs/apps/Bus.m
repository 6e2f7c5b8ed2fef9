#import "Kit.h"

#define LOG(fmt, ...) NSLog((@"%s " fmt), __func__, ##__VA_ARGS__)
#define SAFE_CALL(block, ...) if (block) { block(__VA_ARGS__); }
#define LAZY(type, name) - (type *)name { return _##name ?: (_##name = [type new]); }

typedef void (^Handler)(id payload);

@interface Subscription : NSObject
@property (nonatomic, weak) id observer;
@property (nonatomic, copy) Handler handler;
@property (nonatomic) NSInteger priority;
@end
@implementation Subscription
@end

@interface Bus : NSObject
@property (nonatomic) NSMutableDictionary *topics;
@property (nonatomic) id lock;
@end

@implementation Bus
@synthesize lock = theLock;

LAZY(NSMutableDictionary, topics)

- (Subscription *)on:(NSString *)topic observer:(id)observer do:(Handler)handler {
  Subscription *s = [Subscription new];
  s.observer = observer; s.handler = handler;
  @synchronized (self.lock) {
    NSMutableArray *list = self.topics[topic];
    if (!list) self.topics[topic] = list = [NSMutableArray array];
    [list addObject:s];
  }
  return s;
}

- (void)post:(NSString *)topic payload:(id)payload {
  NSArray *sorted = [self.topics[topic] sortedArrayUsingComparator:^NSInteger(Subscription *a, Subscription *b) {
    return a.priority - b.priority;
  }];
  for (Subscription *s in sorted) {
    @autoreleasepool {
      id observer = s.observer;
      if (!observer) { LOG(@"stale %@", s.description); continue; }
      SAFE_CALL(s.handler, payload)
    }
  }
}

- (Bus *(^)(NSString *))emit {
  return ^(NSString *topic) { [self post:topic payload:nil]; return self; };
}

- (void)boot {
  self.emit(@"a").emit(@"b");
  __block Handler again = nil;
  again = ^(id payload) { if (payload) again(nil); else again = nil; };
  again(self);
}
@end
