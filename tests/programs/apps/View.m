// A tree of views: setters written out, lazy getters, super, direct methods and class properties.
#import "Kit.h"

@interface View : NSObject
@property (nonatomic, weak) View *superview;
@property (nonatomic, strong) NSMutableArray<View *> *subviews;
@property (nonatomic, assign) CGRect frame;
@property (nonatomic, getter=isHidden) BOOL hidden;
@property (nonatomic, strong) NSString *title;
@property (atomic, strong) id tint;
@property (class, nonatomic, strong) View *focused;
- (void)layout;
- (View *)root __attribute__((objc_direct));
@end

@implementation View
static View *sFocused;
+ (View *)focused { return sFocused; }
+ (void)setFocused:(View *)view { sFocused = view; }

- (NSMutableArray<View *> *)subviews {
    if (_subviews == nil) {
        _subviews = [NSMutableArray array];
    }
    return _subviews;
}

- (void)setTitle:(NSString *)title {
    if (_title == title || [_title isEqualToString:title]) return;
    _title = title;
    [self layout];
}

- (View *)root {
    View *view = self;
    while (view.superview) view = view.superview;
    return view;
}

- (void)addSubview:(View *)child {
    [child.superview.subviews removeObject:child];
    child.superview = self;
    [self.subviews addObject:child];
    View.focused = [self root];
}

- (void)layout {
    double y = 0;
    for (View *child in self.subviews) {
        if (child.hidden) continue;
        CGRect frame = child.frame;
        frame.y = y;
        child.frame = frame;
        child.tint = self.tint;
        y += frame.height;
    }
}

- (View *)viewWithTitle:(NSString *)title {
    if ([self.title isEqual:title]) return self;
    for (View *child in _subviews) {
        View *found = [child viewWithTitle:title];
        if (found) return found;
    }
    return nil;
}
@end

@interface Button : View
@end
@implementation Button
- (NSString *)description {
    return [NSString stringWithFormat:@"<%@ %@>",
            [super description],
            self.title];
}
- (BOOL)isEqual:(id)object {
    if (![object isKindOfClass:[Button class]]) return NO;
    Button *other = (Button *)object;
    return KitEqual(self.title, other.title) && other.tint == self.tint;
}
@end
