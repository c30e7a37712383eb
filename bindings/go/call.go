package clouddns

// #include <stdlib.h>
// #include <clouddns/clouddns.h>
import "C"

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"unsafe"
)

// call is one call into C: its arguments, its claims on objects, and its outcome.
type call struct {
	scratch unsafe.Pointer // C memory for the arguments, which outlives the call
	used    uintptr
	pending []*C.char // settings that are being collected
	cause   **C.clouddns_error

	held     *cell // locked for the whole of a short call
	growing  *cell // the object that the call adds to
	claimed  []*cell
	cleanups []func()
	unsent   unsafe.Pointer // a closure that C has not been given yet
	refusal  error          // why the call is not made

	ctx        context.Context
	control    *C.clouddns_context
	controlled bool  // it can end although ctx goes on
	aborted    error // what broke in a callback
	answered   error // the last status that a callback answered with
}

var calls = sync.Pool{New: func() any {
	c := &call{scratch: C.malloc(scratchSize)}
	clear(unsafe.Slice((*byte)(c.scratch), scratchSize))
	runtime.SetFinalizer(c, func(c *call) { C.free(c.scratch) })
	return c
}}

func begin() *call {
	c := calls.Get().(*call)
	c.cause = (**C.clouddns_error)(c.allocate(unsafe.Sizeof(c.scratch)))
	return c
}

func (c *call) atEnd(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

func (c *call) end() {
	if c.held != nil {
		c.held.mu.Unlock()
	}
	for i := len(c.cleanups) - 1; i >= 0; i-- {
		c.cleanups[i]()
	}
	for _, cell := range c.claimed {
		cell.leave()
	}
	clear(c.claimed)
	clear(unsafe.Slice((*byte)(c.scratch), c.used))
	*c = call{scratch: c.scratch, pending: c.pending[:0], claimed: c.claimed[:0]}
	calls.Put(c)
}

// object notes a reason not to make the call.
func (c *call) object(reason error) {
	if c.refusal == nil {
		c.refusal = reason
	}
}

// admit checks a use of an object, whose lock the caller holds.
func (c *call) admit(h handle, what string, wanted access) bool {
	if obstacle := h.cell.obstacle(wanted); obstacle != nil {
		c.object(misused(what, obstacle))
	} else if wanted == writes && h.may == reads {
		c.object(invalid("%s may only be read", what))
	} else if h.cell.stickyError != nil && h.cell != c.growing {
		c.object(invalid("%s is incomplete: %v", what, h.cell.stickyError))
	} else {
		return true
	}
	return false
}

// hold locks the object of a short call, so that other goroutines wait for it.
func (c *call) hold(h handle, what string, wanted access) unsafe.Pointer {
	if h.cell == nil {
		return c.use(h, what, wanted)
	}
	h.cell.mu.Lock()
	c.held = h.cell
	if wanted == writes && h.may == writes {
		c.growing = h.cell
	}
	c.admit(h, what, wanted)
	return h.pointer
}

// replace is hold for a call whose loss leaves the object whole.
func (c *call) replace(h handle, what string, wanted access) unsafe.Pointer {
	pointer := c.hold(h, what, wanted)
	c.growing = nil
	return pointer
}

// use claims an object until the call ends.
func (c *call) use(h handle, what string, wanted access) unsafe.Pointer {
	if h.cell == nil {
		c.object(misused(what+" is nil, or", ErrClosed))
		return nil
	}
	h.cell.mu.Lock()
	defer h.cell.mu.Unlock()
	if c.admit(h, what, wanted) {
		h.cell.claim(wanted)
		c.claimed = append(c.claimed, h.cell)
	}
	return h.pointer
}

// useIf lets nil alone stand for none: a handle that is closed or was never made must not.
func (c *call) useIf(given bool, h handle, what string, wanted access) unsafe.Pointer {
	if !given {
		return nil
	}
	return c.use(h, what, wanted)
}

// refuse gives up before the call. An object that misses an addition refuses to be used from then
// on: a desired state that lacks a name would delete that name.
func (c *call) refuse() error {
	if c.growing != nil && c.growing.stickyError == nil {
		c.growing.stickyError = c.refusal
	}
	if c.unsent != nil {
		release(c.unsent)
	}
	return c.refusal
}

// check takes the status of a step that prepares the call.
func (c *call) check(status C.clouddns_status) bool {
	if status != C.CLOUDDNS_OK {
		c.object(takeError(status, c.cause))
	}
	return status == C.CLOUDDNS_OK
}

func (c *call) finish(status C.clouddns_status) error {
	if status == C.CLOUDDNS_OK && c.aborted == nil {
		return nil
	}
	err := takeError(status, c.cause)
	if c.aborted != nil {
		return &Error{ErrCallback, "a callback failed: " + c.aborted.Error(), c.aborted}
	}
	if errors.Is(c.answered, err.Status) {
		err.cause = c.answered
	} else if c.ctx != nil && (err.Status == ErrCancelled || err.Status == ErrTimeout) {
		err.cause = context.Cause(c.ctx)
	}
	return err
}
