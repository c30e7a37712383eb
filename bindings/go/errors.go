package clouddns

// #include <clouddns/clouddns.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
)

var (
	// ErrClosed means that an object or its parent was closed, or that it was lent to a callback
	// which has returned.
	ErrClosed = errors.New("closed")
	// ErrBusy means that a blocking call is using an object which cannot serve two.
	ErrBusy = errors.New("in use by another call")
)

// Error is why a call failed. [errors.Is] matches it with its [Status], with what a callback
// returned, and with [context.Canceled] or [context.DeadlineExceeded] where the context ended.
type Error struct {
	Status Status
	// What went wrong and where. It never holds a secret.
	Message string
	cause   error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the status, and what stands behind it.
func (e *Error) Unwrap() []error {
	chain := []error{e.Status}
	switch e.Status {
	case ErrCancelled:
		chain = append(chain, context.Canceled)
	case ErrTimeout:
		chain = append(chain, context.DeadlineExceeded)
	}
	if e.cause != nil {
		chain = append(chain, e.cause)
	}
	return chain
}

// Retryable reports whether the same call may work later.
func (e *Error) Retryable() bool {
	var probe *C.clouddns_error
	C.clouddns_error_set(&probe, C.clouddns_status(e.Status), nil)
	defer C.clouddns_error_free(probe)
	return bool(C.clouddns_error_retryable(probe))
}

// Error makes a status an error, for [errors.Is] and for a callback to return or wrap.
func (v Status) Error() string { return v.String() }

// PanicError is a panic in a callback.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Unwrap returns the value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func invalid(format string, args ...any) *Error {
	return &Error{Status: ErrInvalid, Message: fmt.Sprintf(format, args...)}
}

func misused(what string, cause error) *Error {
	return &Error{ErrInvalid, fmt.Sprintf("%s is %v", what, cause), cause}
}

// takeError frees the cause, and leaves nil in its place.
func takeError(status C.clouddns_status, cause **C.clouddns_error) *Error {
	if *cause != nil {
		status = C.clouddns_error_status(*cause)
	}
	err := &Error{Status: Status(status), Message: C.GoString(C.clouddns_error_message(*cause))}
	C.clouddns_error_free(*cause)
	*cause = nil
	return err
}
