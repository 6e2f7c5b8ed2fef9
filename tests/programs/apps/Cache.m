// A cache that forgets what was used least recently: a linked list, instance variables and a lock.
#import "Kit.h"

@interface CacheNode : NSObject {
@public
  __unsafe_unretained CacheNode *_previous;
  CacheNode *_next;
  id _key, _value;
}
@end
@implementation CacheNode
@end

@interface Cache : NSObject
@property(nonatomic) NSUInteger limit;
@property(copy) void (^evicted)(id key, id value);
@end

@implementation Cache {
  NSMutableDictionary<id, CacheNode *> *_nodes;
  CacheNode *_head;
  CacheNode *_tail;
}

+ (instancetype)sharedCache {
  static Cache *shared;
  static long once;
  dispatch_once(&once, ^{
    shared = [[self alloc] init];
  });
  return shared;
}

- (instancetype)init {
  self = [super init];
  if (!self) return nil;
  _nodes = [NSMutableDictionary dictionary];
  _limit = 100;
  return self;
}

static void Unlink(Cache *cache, CacheNode *node) {
  if (node->_next) node->_next->_previous = node->_previous;
  if (node->_previous) node->_previous->_next = node->_next;
  if (cache->_head == node) cache->_head = node->_next;
  if (cache->_tail == node) cache->_tail = node->_previous;
}

- (id)objectForKey:(id)key {
  @synchronized(self) {
    CacheNode *node = _nodes[key];
    if (node == nil) return nil;
    Unlink(self, node);
    node->_next = _head;
    _head = node;
    return node->_value;
  }
}

- (void)trim {
  while (_nodes.count > _limit) {
    CacheNode *last = _tail;
    Unlink(self, last);
    [_nodes removeObjectForKey:last->_key];
    if (self.evicted)
      self.evicted(last->_key, last->_value);
  }
}

- (NSUInteger)length {
  NSUInteger count = 0;
  for (CacheNode *node = _head; node; node = node->_next) count++;
  return count;
}

- (void)dealloc {
  NSLog(@"dropping %@", _head);
}
@end
