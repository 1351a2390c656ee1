package engine

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// inParallel calls f for each thread, and returns the first error, which also
// cancels the rest. A panic, as from a user's aggregator, resumes in the caller's
// goroutine, so that the query still cleans up and a server can recover.
func inParallel(ctx context.Context, threads int, f func(ctx context.Context, thread int) error) error {
	if threads == 1 {
		return f(ctx, 0)
	}
	workers, ctx := errgroup.WithContext(ctx)
	panics := make(chan error, threads)
	for thread := range threads {
		workers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
					panics <- err
				}
			}()
			return f(ctx, thread)
		})
	}
	err := workers.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
	return err
}
