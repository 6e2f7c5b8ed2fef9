// Queues, completion blocks, a weak delegate, and weak self by way of macros.
#import "Kit.h"

#define weakify(x) __weak __typeof__(x) x##_weak_ = (x)
#define strongify(x) __strong __typeof__(x) x = x##_weak_

@class Downloader;
@protocol DownloaderDelegate <NSObject>
@optional
- (void)downloader:(Downloader *)downloader didFail:(NSError *)error;
@end
typedef void (^Completion)(NSString *body, NSError *error);
void Fetch(NSString *address, Completion completion);

@interface Downloader : NSObject
@property (nonatomic, weak) id<DownloaderDelegate> delegate;
@property (nonatomic, strong, readonly) dispatch_queue_t queue;
@property (nonatomic, strong) NSMutableDictionary<NSString *, Completion> *waiting;
@property (nonatomic, copy) NSString *base;
@end

@implementation Downloader

- (instancetype)initWithBase:(NSString *)base {
	if (self = [super init]) {
		_base = [base copy];
		_queue = dispatch_queue_create("downloads");
		self.waiting = [NSMutableDictionary new];
	}
	return self;
}

- (void)get:(NSString *)path completion:(Completion)completion {
	NSString *address = [self.base stringByAppendingString:path];
	self.waiting[address] = completion;
	weakify(self);
	Fetch(address, ^(NSString *body, NSError *error) {
		strongify(self);
		if (!self) return;
		dispatch_async(self.queue, ^{
			[self finish:address body:body error:error];
		});
	});
}

- (void)finish:(NSString *)address body:(NSString *)body error:(NSError *)error {
	Completion done = self.waiting[address];
	[self.waiting removeObjectForKey:address];
	if (error && [_delegate respondsToSelector:@selector(downloader:didFail:)]) {
		[_delegate downloader:self didFail:error];
	}
	if (done) done(body, error);
}

- (NSUInteger)pending {
	__block NSUInteger count;
	__block NSString *seen = nil;
	dispatch_sync(_queue, ^{
		count = self->_waiting.count;
		seen = self->_base;
	});
	NSLog(@"%@", seen);
	return count;
}

- (dispatch_block_t)cancellerFor:(NSString *)address {
	__weak typeof(self) weakSelf = self;
	return ^{
		[weakSelf.waiting removeObjectForKey:address];
		[weakSelf.delegate downloader:weakSelf didFail:nil];
	};
}

@end
