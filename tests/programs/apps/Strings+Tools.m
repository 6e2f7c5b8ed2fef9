// Categories, literals, associated objects and inline functions from a header.
#import "Kit.h"

static char kTagKey;

@implementation NSString (Tools)

- (NSString *)tools_tag
{
    return objc_getAssociatedObject(self, &kTagKey);
}

- (NSString *)tools_stringByDroppingPrefix:(NSString *)prefix
{
    if (![self hasPrefix:prefix]) {
        return self;
    }
    return [self substringFromIndex:prefix.length];
}

- (NSDictionary *)tools_summaryWithTitle:(NSString *)title
                                  author:(NSString *)author
{
    return @{ @"title": KitOrEmpty(title),
              @"author": author ?: @"nobody",
              @"length": @(self.length) };
}

@end

@implementation NSArray (Tools)

- (NSArray *)tools_map:(id (^)(id))transform
{
    KitAssert(transform != nil, @"no block");
    NSMutableArray *result = [NSMutableArray array];
    [self enumerateObjectsUsingBlock:^(id object, NSUInteger index, BOOL *stop) {
        id mapped = transform(object);
        if (mapped) [result addObject:mapped];
    }];
    return [result copy];
}

- (id)tools_reduce:(id)initial with:(id (^)(id, id))combine
{
    id total = initial;
    for (id object in self) {
        total = combine(total, object);
    }
    return total;
}

- (BOOL)tools_isSameAs:(NSArray *)other
{
    for (NSUInteger i = 0; i < self.count; i++) {
        if (!KitEqual(self[i], other[i])) return NO;
    }
    return YES;
}

@end
