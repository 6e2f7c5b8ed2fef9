// Plain C around objects: bridged casts, structs that hold objects, arrays, globals and ownership attributes.
#import "Kit.h"

typedef struct {
  NSString *name;
  __weak id owner;
  int uses;
} Record;

NSString *gCurrent;
static id gRing[4];
void Register(void *context, void (*callback)(void *));
void Swallow(__attribute__((ns_consumed)) id object);
CFTypeRef CopyName(void) __attribute__((cf_returns_retained));
int Write(const char *bytes);

static void Fired(void *context) {
  dispatch_block_t block = (__bridge_transfer dispatch_block_t)context;
  block();
}

void Schedule(dispatch_block_t block) {
  Register((__bridge_retained void *)[block copy], Fired);
}

void *Export(id object) {
  return (void *)CFBridgingRetain(object);
}

NSUInteger NameLength(void) {
  NSString *name = CFBridgingRelease(CopyName());
  return name.length;
}

void GiveAway(id thing) {
  Swallow(thing);
  NSLog(@"gave %@", thing);
}

__attribute__((ns_returns_retained)) NSString *CopyCurrent(void) {
  return gCurrent;
}

Record Renamed(Record record, NSString *name) {
  Record changed = record;
  changed.name = name;
  changed.uses++;
  return changed;
}

void Rotate(void) {
  id first = gRing[0];
  for (int i = 0; i < 3; i++) gRing[i] = gRing[i + 1];
  gRing[3] = first;
}

void Swap(__strong id *a, __strong id *b) {
  id held = *a;
  *a = *b;
  *b = held;
}

int Save(void) {
  __attribute__((objc_precise_lifetime)) NSString *text = gCurrent;
  Write("start");
  return Write(text.UTF8String);
}

int main(void) {
  @autoreleasepool {
    NSString *parts[2] = {gCurrent, [gCurrent lowercaseString]};
    for (int i = 0; i < 2; i++) NSLog(@"%@", parts[i]);
  }
  return 0;
}
