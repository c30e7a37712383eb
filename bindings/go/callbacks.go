package clouddns

/*
#include <stdlib.h>
#include <clouddns/clouddns.h>

// A callback runs on the thread of its call, which is locked to that thread meanwhile.
static _Thread_local uintptr_t running;
static uintptr_t running_call(void) { return running; }
static void set_running_call(uintptr_t call) { running = call; }
*/
import "C"

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"runtime/cgo"
	"runtime/debug"
	"strings"
	"unsafe"
)

// listen makes this the call that callbacks belong to.
func (c *call) listen() {
	runtime.LockOSThread()
	outer, mine := C.running_call(), cgo.NewHandle(c)
	C.set_running_call(C.uintptr_t(mine))
	c.atEnd(func() {
		C.set_running_call(outer)
		mine.Delete()
		runtime.UnlockOSThread()
	})
}

// closure gives C a pointer that stands for h, until it calls release.
func (c *call) closure(h *host, given bool) unsafe.Pointer {
	if given {
		c.unsent = C.malloc(C.sizeof_uintptr_t)
		*(*cgo.Handle)(c.unsent) = cgo.NewHandle(h)
	}
	return c.unsent
}

func hostOf(closure unsafe.Pointer) *host { return (*(*cgo.Handle)(closure)).Value().(*host) }

// release may run in the collector, which is no call's business, so a panic is only logged.
func release(closure unsafe.Pointer) {
	h := hostOf(closure)
	(*(*cgo.Handle)(closure)).Delete()
	C.free(closure)
	if h.destroy != nil {
		if err := guarded(func() error { h.destroy(); return nil }); err != nil {
			slog.Error("clouddns: Destroy failed", "error", err)
		}
	}
}

func guarded(body func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{value, debug.Stack()}
		}
	}()
	return body()
}

// loans are the arguments of one callback.
type loans struct {
	call   *call
	cells  []*cell
	ctx    context.Context
	cancel context.CancelCauseFunc
}

func newLoans() *loans { return &loans{call: cgo.Handle(C.running_call()).Value().(*call)} }

func (l *loans) lend(pointer unsafe.Pointer, shared bool, may access) handle {
	c := &cell{shared: shared}
	l.cells = append(l.cells, c)
	return handle{pointer, c, may, false}
}

func (l *loans) context(pointer *C.clouddns_context) context.Context {
	control := &Control{l.lend(unsafe.Pointer(pointer), true, writes)}
	l.ctx, l.cancel = context.WithCancelCause(WithControl(l.call.ctx, control))
	if l.call.controlled {
		go watch(l.ctx, control, l.cancel)
	}
	return l.ctx
}

// end takes the arguments back, and tells whether one of them missed an addition.
func (l *loans) end() (stickyError error) {
	if l.cancel != nil {
		l.cancel(nil)
	}
	for _, cell := range l.cells {
		stickyError = errors.Join(stickyError, cell.revoke())
	}
	return stickyError
}

// statusOf tells what a callback meant by an error; ErrCallback if it broke.
func (l *loans) statusOf(err error) Status {
	var status Status
	var panicked *PanicError
	switch {
	case errors.As(err, &panicked), errors.Is(err, ErrClosed), errors.Is(err, ErrBusy):
		return ErrCallback
	case errors.As(err, &status) && status != StatusOK && status.known():
		return status
	case l.ctx != nil && l.ctx.Err() != nil && errors.Is(err, l.ctx.Err()):
		if errors.Is(context.Cause(l.ctx), ErrTimeout) {
			return ErrTimeout
		}
		return statusOfEnded(l.ctx)
	}
	return ErrCallback
}

func (c *call) abort(err error) {
	if c.aborted == nil {
		c.aborted = err
	}
	C.clouddns_context_cancel(c.control)
}

func notify(body func(*loans)) {
	l := newLoans()
	defer l.end()
	if err := guarded(func() error { body(l); return nil }); err != nil {
		l.call.abort(err)
	}
}

func answer(cause **C.clouddns_error, body func(*loans) error) C.clouddns_status {
	l := newLoans()
	status, message := StatusOK, ""
	var err error
	// An error's own methods may panic too, as a nil pointer's do.
	if broken := guarded(func() error {
		if err = body(l); err != nil {
			status, message = l.statusOf(err), err.Error()
		}
		return nil
	}); broken != nil {
		err, status, message = broken, ErrCallback, broken.Error()
	}
	if stickyError := l.end(); stickyError != nil && err == nil {
		err = invalid("it went on after part of its answer was lost: %v", stickyError)
		status, message = ErrInvalid, err.Error()
	}
	if err == nil {
		return C.CLOUDDNS_OK
	}
	if status == ErrCallback {
		l.call.abort(err)
	} else {
		l.call.answered = err
	}
	text := C.CString(strings.ReplaceAll(message, "\x00", `\x00`))
	defer C.free(unsafe.Pointer(text))
	return C.clouddns_error_set(cause, C.clouddns_status(status), text)
}
