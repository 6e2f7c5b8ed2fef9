#import "Kit.h"
#pragma clang assume_nonnull begin
typedef enum { Idle, Busy, Done, Failed } State;
@interface Job : NSObject
@property (readonly) NSString *name;
- (BOOL)run:(NSError *_Nullable *_Nullable)error;
@end
@interface Machine : NSObject {
  State _state;
  Job *_job;
  NSMutableArray<Job *> *_backlog;
  NSError *_lastError;
  void (^_observer)(State);
}
@end
#pragma clang assume_nonnull end

@implementation Machine
- (NSString *)label {
  switch (_state) {
    case Idle: return @"idle";
    case Busy: return _job.name;
    case Done: return [_job.name stringByAppendingString:@" done"];
    case Failed: return _lastError.description;
  }
}
- (void)observe:(void (^)(State))observer { _observer = observer; }
- (void)step {
  Job *job = _job;
  void (^observer)(State) = _observer;
  NSError *error;
  if (_state == Idle && (job = _backlog.lastObject)) {
    [_backlog removeLastObject];
    _job = job;
    _state = Busy;
  } else if (![job run:&error]) {
    _lastError = error;
    _state = Failed;
  }
  if (observer) observer(_state);
}
- (void)runForever {
  Job *first = _job;
  for (;;) {
    [self step];
    NSLog(@"%@", first);
  }
}
- (void)unused:(id)a b:(id)b { [self step]; }
- (id)same:(id)a { id b = a; id c = b; return c; }
- (Job *)take { Job *job = _job; _job = nil; return job; }
- (void)retry:(Job *)job times:(int)times {
  KitAssert(job, @"no job");
  while (times-- > 0) {
    NSError *error = nil;
    if ([job run:&error]) break;
    NSLog(@"%@: %@", job.name, error);
  }
}
@end
