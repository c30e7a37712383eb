package clouddns

// #include <clouddns/clouddns.h>
// extern void goClouddnsCallLog(void *, clouddns_level, const char *);
import "C"

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

type (
	controlKey struct{}
	freshKey   struct{}
	loggerKey  struct{}
)

// WithControl returns a context whose calls also obey a [Control], and tell its observer. That is
// how to stop after the write in flight, and to follow progress.
func WithControl(ctx context.Context, control *Control) context.Context {
	return context.WithValue(ctx, controlKey{}, control)
}

// ControlOf returns the [Control] of a context, or nil. The context of a callback always has one.
func ControlOf(ctx context.Context) *Control {
	control, _ := ctx.Value(controlKey{}).(*Control)
	return control
}

// WithFresh returns a context whose syncs read again what they have cached. Use it in a finalizer,
// because another replica may have written a record.
func WithFresh(ctx context.Context) context.Context {
	return context.WithValue(ctx, freshKey{}, true)
}

// WithLogger returns a context whose calls log to logger, instead of to [slog.Default].
func WithLogger(ctx context.Context, logger *slog.Logger) context.Context {
	return context.WithValue(ctx, loggerKey{}, logger)
}

func (c *call) log(level Level, message string) {
	logger, _ := c.ctx.Value(loggerKey{}).(*slog.Logger)
	if logger == nil {
		logger = slog.Default()
	}
	levels := [...]slog.Level{slog.LevelDebug, slog.LevelInfo, slog.LevelWarn, slog.LevelError}
	logger.Log(c.ctx, levels[min(int(level), len(levels)-1)], message)
}

func statusOfEnded(ctx context.Context) Status {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return ErrTimeout
	}
	return ErrCancelled
}

// context gives the call a C context of its own, which follows ctx.
func (c *call) context(ctx context.Context) *C.clouddns_context {
	if ctx == nil {
		c.object(invalid("ctx is nil"))
		return nil
	}
	if err := ctx.Err(); err != nil {
		c.object(&Error{statusOfEnded(ctx), err.Error(), context.Cause(ctx)})
	}
	ops := (*C.clouddns_observer_ops)(c.allocate(C.sizeof_clouddns_observer_ops))
	ops.size = C.sizeof_clouddns_observer_ops
	ops.log = (*[0]byte)(C.goClouddnsCallLog)
	var parent, control *C.clouddns_context
	if given := ControlOf(ctx); given != nil {
		parent = (*C.clouddns_context)(c.use(given.handle(), "the context's Control", reads))
		if !given.h.owned {
			ops.log = nil // One that was lent to a callback logs already.
		}
	}
	if c.refusal != nil || !c.check(C.clouddns_context_derive(parent, ops, nil, &control, c.cause)) {
		return nil
	}
	c.ctx, c.control, c.controlled = ctx, control, parent != nil
	deadline, timed := ctx.Deadline()
	if timed {
		// Rounded up twice, as both clocks drop fractions, so that ctx has ended by then.
		C.clouddns_context_set_timeout(control, C.uint64_t(max(time.Until(deadline).Milliseconds(), 0)+2))
	}
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelled)
		if !timed || statusOfEnded(ctx) == ErrCancelled {
			C.clouddns_context_cancel(control)
		}
	})
	c.atEnd(func() {
		if !stop() {
			<-cancelled
		}
		C.clouddns_context_free(control)
	})
	if ctx.Value(freshKey{}) != nil {
		c.setBool("fresh", true)
		c.check(C.clouddns_context_configure(control, c.settings(nil), c.cause))
	}
	c.listen()
	return control
}

// watch cancels a callback's context when its Control ends, which C has no way to announce.
func watch(ctx context.Context, control *Control, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(25 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if err := control.Check(); err != nil {
				cancel(err)
			}
		}
	}
}
