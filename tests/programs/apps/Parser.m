// Recursive descent with error parameters, switch, goto and exceptions.
#import "Kit.h"

@interface Parser : NSObject
@end

static NSError *MakeError(NSInteger code, NSString *detail) {
  return [NSError errorWithDomain:@"parser" code:code userInfo:@{@"detail" : detail}];
}

@implementation Parser {
  NSString *text;
  NSUInteger position;
}

- (id)value:(NSError *__autoreleasing *)outError {
  id result = nil;
  switch ([text characterAtIndex:position++]) {
    case '[':
      result = [self list:outError];
      break;
    case 't':
      result = @YES;
      break;
    case '"': {
      NSMutableString *word = [NSMutableString string];
      while ([text characterAtIndex:position] != '"') [word appendFormat:@"%c", [text characterAtIndex:position++]];
      result = word;
      break;
    }
    default:
      if (outError) *outError = MakeError(1, text);
  }
  return result;
}

- (NSArray *)list:(NSError **)outError {
  NSMutableArray *items = [[NSMutableArray alloc] init];
  NSError *problem = nil;
  do {
    id item = [self value:&problem];
    if (!item) goto fail;
    [items addObject:item];
  } while ([text characterAtIndex:position++] == ',');
  return items;
fail:
  if (outError) *outError = problem;
  return nil;
}

- (id)parse:(NSString *)input {
  text = input;
  id parsed;
  @try {
    parsed = [self value:nil];
    if (!parsed) @throw [NSException exceptionWithName:@"Parse" reason:input];
  } @catch (NSException *exception) {
    NSLog(@"%@", exception.reason);
    parsed = @[];
  } @finally {
    text = nil;
  }
  return parsed;
}
@end
