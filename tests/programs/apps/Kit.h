// As much of Foundation and libdispatch as the files beside this one need.
#pragma once
#ifdef __cplusplus
#define KIT_EXTERN extern "C"
#define nil nullptr
typedef bool BOOL;
#else
#define KIT_EXTERN extern
#define nil ((void *)0)
typedef _Bool BOOL;
#endif
#define YES __objc_yes
#define NO __objc_no
typedef unsigned long NSUInteger;
typedef long NSInteger;
typedef const void *CFTypeRef;
typedef struct { NSUInteger location, length; } NSRange;
typedef struct { double x, y, width, height; } CGRect;
typedef struct {
  unsigned long state;
  id __unsafe_unretained *itemsPtr;
  unsigned long *mutationsPtr, extra[5];
} NSFastEnumerationState;

@class NSString;
@protocol NSObject
- (Class)class;
- (BOOL)isEqual:(id)other;
- (BOOL)isKindOfClass:(Class)kind;
- (BOOL)respondsToSelector:(SEL)selector;
@property(readonly) NSUInteger hash;
@property(readonly, copy) NSString *description;
@end
@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)length;
@end
__attribute__((objc_root_class)) @interface NSObject <NSObject> {
  Class isa;
}
+ (instancetype)alloc;
+ (instancetype)new;
+ (Class)class;
- (instancetype)init;
- (id)copy;
- (id)mutableCopy;
- (void)dealloc;
@end
@interface NSString : NSObject
@property(readonly) NSUInteger length;
@property(readonly) const char *UTF8String __attribute__((objc_returns_inner_pointer));
@property(readonly, copy) NSString *lowercaseString;
+ (instancetype)stringWithFormat:(NSString *)format, ...;
+ (instancetype)stringWithUTF8String:(const char *)bytes;
- (NSString *)stringByAppendingString:(NSString *)other;
- (NSString *)substringFromIndex:(NSUInteger)index;
- (NSRange)rangeOfString:(NSString *)part;
- (BOOL)hasPrefix:(NSString *)prefix;
- (BOOL)isEqualToString:(NSString *)other;
- (unsigned short)characterAtIndex:(NSUInteger)index;
@end
@interface NSMutableString : NSString
+ (instancetype)string;
- (void)appendString:(NSString *)more;
- (void)appendFormat:(NSString *)format, ...;
@end
@interface NSNumber : NSObject
+ (NSNumber *)numberWithInt:(int)value;
+ (NSNumber *)numberWithLong:(long)value;
+ (NSNumber *)numberWithUnsignedInteger:(NSUInteger)value;
+ (NSNumber *)numberWithDouble:(double)value;
+ (NSNumber *)numberWithBool:(BOOL)value;
@property(readonly) NSInteger integerValue;
@end
@interface NSArray<__covariant T> : NSObject <NSFastEnumeration>
@property(readonly) NSUInteger count;
@property(readonly) T firstObject, lastObject;
+ (instancetype)array;
+ (instancetype)arrayWithObjects:(const T[])objects count:(NSUInteger)count;
- (T)objectAtIndexedSubscript:(NSUInteger)index;
- (BOOL)containsObject:(T)object;
- (void)enumerateObjectsUsingBlock:(void(__attribute__((noescape)) ^)(T object, NSUInteger index, BOOL *stop))block;
- (NSArray<T> *)sortedArrayUsingComparator:(NSInteger(__attribute__((noescape)) ^)(id a, id b))comparator;
@end
@interface NSMutableArray<T> : NSArray <T>
- (void)addObject:(T)object;
- (void)removeObject:(T)object;
- (void)removeLastObject;
- (void)setObject:(T)object atIndexedSubscript:(NSUInteger)index;
@end
@interface NSDictionary<__covariant K, __covariant V> : NSObject <NSFastEnumeration>
@property(readonly) NSUInteger count;
+ (instancetype)dictionary;
+ (instancetype)dictionaryWithObjects:(const V[])objects forKeys:(const K[])keys count:(NSUInteger)count;
- (V)objectForKeyedSubscript:(K)key;
@end
@interface NSMutableDictionary<K, V> : NSDictionary <K, V>
- (void)setObject:(V)object forKeyedSubscript:(K)key;
- (void)removeObjectForKey:(K)key;
@end
@interface NSError : NSObject
+ (instancetype)errorWithDomain:(NSString *)domain code:(NSInteger)code userInfo:(NSDictionary *)info;
@end
@interface NSException : NSObject
+ (NSException *)exceptionWithName:(NSString *)name reason:(NSString *)reason;
@property(readonly, copy) NSString *reason;
@end

typedef void (^dispatch_block_t)(void);
typedef NSObject *dispatch_queue_t;
KIT_EXTERN void dispatch_async(dispatch_queue_t queue, dispatch_block_t block) __attribute__((nothrow));
KIT_EXTERN void dispatch_sync(dispatch_queue_t queue, __attribute__((noescape)) dispatch_block_t block);
KIT_EXTERN void dispatch_once(long *token, __attribute__((noescape)) dispatch_block_t block);
KIT_EXTERN __attribute__((ns_returns_retained)) dispatch_queue_t dispatch_queue_create(const char *label);
KIT_EXTERN void NSLog(NSString *format, ...);
KIT_EXTERN void CFRelease(CFTypeRef object);
KIT_EXTERN void KitFail(NSString *message) __attribute__((noreturn));
KIT_EXTERN id objc_getAssociatedObject(id object, const void *key);
KIT_EXTERN void objc_setAssociatedObject(id object, const void *key, id value, unsigned long policy);

#define KitAssert(condition, message) do { if (__builtin_expect(!(condition), 0)) KitFail(message); } while (0)
static inline __attribute__((always_inline)) CFTypeRef CFBridgingRetain(id object) {
  return (__bridge_retained CFTypeRef)object;
}
static inline __attribute__((always_inline)) id CFBridgingRelease(CFTypeRef __attribute__((cf_consumed)) object) {
  return (__bridge_transfer id)object;
}
static inline BOOL KitEqual(id left, id right) {
  return left == right || [left isEqual:right];
}
static inline NSString *KitOrEmpty(NSString *text) {
  return text.length ? text : @"";
}
