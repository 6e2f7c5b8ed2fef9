#import "Kit.h"

@interface Tree : NSObject
@property (nonatomic, strong) Tree *left;
@property (nonatomic, strong) Tree *right;
@property (nonatomic, strong) NSNumber *key;
@end

static NSInteger Height(Tree *tree) {
  if (!tree) return 0;
  NSInteger l = Height(tree.left), r = Height(tree.right);
  return 1 + (l > r ? l : r);
}

static Tree *RotateLeft(Tree *top) {
  Tree *pivot = top.right;
  top.right = pivot.left;
  pivot.left = top;
  return pivot;
}

static inline Tree *Pick(BOOL first, Tree *a, Tree *b) { return first ? a : b; }

@implementation Tree

+ (Tree *)newLeaf:(NSNumber *)key {
  Tree *leaf = [[Tree alloc] init];
  leaf->_key = key;
  return leaf;
}

- (Tree *)insert:(NSNumber *)key {
  if (key.integerValue < _key.integerValue)
    _left = _left ? [_left insert:key] : [Tree newLeaf:key];
  else
    _right = _right ? [_right insert:key] : [Tree newLeaf:key];
  return Height(_right) > Height(_left) + 1 ? RotateLeft(self) : self;
}

- (BOOL)contains:(NSInteger)wanted {
  Tree *at = self;
  while (at != nil) {
    NSInteger here = at->_key.integerValue;
    if (here == wanted) return YES;
    at = Pick(wanted < here, at->_left, at->_right);
  }
  return NO;
}

- (void)mirror {
  Tree *was = _left;
  _left = _right;
  _right = was;
  [_left mirror];
  [_right mirror];
}

void Sort(NSMutableArray<NSNumber *> *numbers) {
  for (NSUInteger i = 1; i < numbers.count; i++) {
    NSNumber *moving = numbers[i];
    NSUInteger j = i;
    for (; j > 0 && numbers[j - 1].integerValue > moving.integerValue; j--)
      numbers[j] = numbers[j - 1];
    numbers[j] = moving;
  }
}
@end
