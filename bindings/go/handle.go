package clouddns

// #include <stddef.h>
import "C"

import (
	"iter"
	"runtime"
	"sync"
	"unsafe"
)

type access bool

const (
	reads  access = false
	writes access = true
)

// cell is the state of one C object, shared with the children that live inside it.
type cell struct {
	mu          sync.Mutex
	users       int            // calls that are in C with it, and do not hold mu
	idle        sync.WaitGroup // counts the same, for the end of a loan
	writing     bool           // one of them changes it
	shared      bool           // C lets any number of threads use it
	closed      bool
	free        func()         // nil for a loan, and once it has run
	stickyError error          // why an addition was lost
	failure     error          // of the first getter that could not answer
	last        map[string]any // the getters' answers at Close
	backlog     *resultBacklog // of a controller, once Results has been called
}

type handle struct {
	pointer unsafe.Pointer
	cell    *cell
	may     access
	owned   bool
}

func own(pointer unsafe.Pointer, shared bool, free func()) handle {
	c := &cell{shared: shared, free: free}
	runtime.SetFinalizer(c, func(c *cell) {
		c.mu.Lock()
		c.closed = true
		c.unlock()
	})
	return handle{pointer, c, writes, true}
}

// unlock also frees an object that is closed and unused. That may call back, so it comes last.
func (c *cell) unlock() {
	var free func()
	if c.closed && c.users == 0 {
		free, c.free = c.free, nil
	}
	c.mu.Unlock()
	if free != nil {
		free()
	}
}

// obstacle tells why it cannot be used now. The caller holds mu.
func (c *cell) obstacle(wanted access) error {
	if c.closed {
		return ErrClosed
	}
	if !c.shared && (c.writing || wanted == writes && c.users > 0) {
		return ErrBusy
	}
	return nil
}

// claim keeps it alive until leave. The caller holds mu.
func (c *cell) claim(wanted access) {
	c.users++
	c.idle.Add(1)
	c.writing = wanted == writes
}

func (c *cell) leave() {
	c.mu.Lock()
	c.users--
	c.writing = false
	c.idle.Done()
	c.unlock()
}

// revoke ends a loan, once no other goroutine is in C with it, and returns its sticky error.
func (c *cell) revoke() error {
	c.mu.Lock()
	c.closed = true
	stickyError := c.stickyError
	c.mu.Unlock()
	c.idle.Wait()
	return stickyError
}

// close does nothing to a child or a loan, which are not the caller's to free.
func (h handle) close(answers func() map[string]any) error {
	if !h.owned {
		return nil
	}
	h.cell.mu.Lock()
	readable := h.cell.obstacle(reads) == nil
	h.cell.mu.Unlock()
	var last map[string]any
	if readable && answers != nil {
		last = answers()
	}
	h.cell.mu.Lock()
	defer h.cell.unlock()
	if !h.cell.closed {
		h.cell.closed, h.cell.last = true, last
		if h.cell.backlog != nil {
			close(h.cell.backlog.closed)
		}
	}
	return nil
}

func (h handle) err() error {
	if h.cell == nil {
		return misused("the object", ErrClosed)
	}
	h.cell.mu.Lock()
	defer h.cell.mu.Unlock()
	return h.cell.failure
}

// look reads from the object. Where it cannot, the answer from Close stands in if there is one.
// P is the pointer type, since an opaque struct cannot be a type argument.
func look[P, T any](h handle, name string, read func(P) T) (value T, ok bool) {
	if h.cell == nil {
		return value, false
	}
	h.cell.mu.Lock()
	defer h.cell.mu.Unlock()
	obstacle := h.cell.obstacle(reads)
	if obstacle == nil {
		return read(*(*P)(unsafe.Pointer(&h.pointer))), true
	}
	if h.owned {
		value, ok = h.cell.last[name].(T)
	}
	if !ok && h.cell.failure == nil {
		h.cell.failure = misused("the object", obstacle)
	}
	return value, ok
}

func get[P, T any](h handle, name string, read func(P) T) T {
	value, _ := look(h, name, read)
	return value
}

// child is nil inside if its parent could not be read, and then counts as closed.
func child[P any](parent handle, may access, read func(P) unsafe.Pointer) handle {
	pointer, ok := look(parent, "", read)
	if !ok {
		return handle{}
	}
	return handle{pointer, parent.cell, may, false}
}

// each holds no lock while the loop's body runs, which may therefore use the object.
func each[P, T any](h handle, count func(P) C.size_t, item func(P, C.size_t) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range get(h, "", count) {
			value, ok := look(h, "", func(p P) T { return item(p, i) })
			if !ok || !yield(value) {
				return
			}
		}
	}
}
