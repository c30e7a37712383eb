package clouddns

// #include <stdlib.h>
// #include <clouddns/clouddns.h>
import "C"

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// Ptr returns a pointer to a value, for the options where zero or false has a meaning of its own.
func Ptr[T any](value T) *T { return &value }

const scratchSize = 4096

// allocate gives zeroed C memory that lasts until the call ends.
func (c *call) allocate(size uintptr) unsafe.Pointer {
	size = (size + 15) &^ 15
	if size <= scratchSize-c.used {
		c.used += size
		return unsafe.Add(c.scratch, c.used-size)
	}
	block := C.malloc(C.size_t(size))
	clear(unsafe.Slice((*byte)(block), size))
	c.atEnd(func() { C.free(block) })
	return block
}

func (c *call) text(value, what string) *C.char {
	if strings.IndexByte(value, 0) >= 0 {
		c.object(invalid("%s holds a NUL character", what))
	}
	block := c.allocate(uintptr(len(value)) + 1)
	copy(unsafe.Slice((*byte)(block), len(value)), value)
	return (*C.char)(block)
}

func (c *call) textOrNil(value, what string) *C.char {
	if value == "" {
		return nil
	}
	return c.text(value, what)
}

func (c *call) array(length int) []*C.char {
	return unsafe.Slice((**C.char)(c.allocate(uintptr(length+1)*unsafe.Sizeof(c.scratch))), length+1)
}

func (c *call) strings(values []string, what string) **C.char {
	array := c.array(len(values))
	for i, value := range values {
		array[i] = c.text(value, what)
	}
	return &array[0]
}

func (c *call) member(value int, known bool, what string) int {
	if !known {
		c.object(invalid("%s is %d, which is none of its constants", what, value))
	}
	return value
}

func (c *call) setString(key, value string) {
	c.pending = append(c.pending, c.text(key+"="+value, key))
}

func (c *call) setStrings(key string, values []string) {
	for _, value := range values {
		c.setString(key, value)
	}
}

func (c *call) setBool(key string, value bool) { c.setString(key, strconv.FormatBool(value)) }

func (c *call) setInt(key string, value int) { c.setString(key, strconv.Itoa(value)) }

// setDuration rounds up, since zero often lifts a limit.
func (c *call) setDuration(key string, value time.Duration) {
	if value%time.Second == 0 {
		c.setInt(key, int(value/time.Second))
		return
	}
	c.setString(key, fmt.Sprintf("%.3f", (value+time.Millisecond-1).Truncate(time.Millisecond).Seconds()))
}

// settings gives all that was set since it was last called, and more.
func (c *call) settings(more []string) **C.char {
	for _, setting := range more {
		c.pending = append(c.pending, c.text(setting, "a setting"))
	}
	array := c.array(len(c.pending))
	copy(array, c.pending)
	c.pending = c.pending[:0]
	return &array[0]
}

func takeString(text *C.char) string {
	defer C.clouddns_string_free(text)
	return C.GoString(text)
}

func orCause(text string, err error) string {
	if err != nil {
		return err.Error()
	}
	return text
}

func nameOf[T ~int](value T, names map[T]string) string {
	if name, ok := names[value]; ok {
		return name
	}
	return strconv.Itoa(int(value))
}

func orNil[P comparable, T any](pointer P, convert func(P) T) *T {
	if pointer == *new(P) {
		return nil
	}
	return Ptr(convert(pointer))
}

func copyList[P, T any](pointer P, count C.size_t, item func(P, C.size_t) T) []T {
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range count {
		items[i] = item(pointer, i)
	}
	return items
}

func wrapAll[P, T any](array *P, count C.size_t, wrap func(P) T) []T {
	return copyList(array, count, func(array *P, i C.size_t) T {
		return wrap(unsafe.Slice(array, count)[i])
	})
}

type key struct {
	name string
	inC  *C.char
}

func newKeys(names ...string) (keys []key) {
	for _, name := range names {
		keys = append(keys, key{name, C.CString(name)})
	}
	return keys
}

func copySettings(keys []key, read func(*C.char) *C.char) (settings map[string]string) {
	for _, key := range keys {
		if value := read(key.inC); value != nil {
			if settings == nil {
				settings = map[string]string{}
			}
			settings[key.name] = C.GoString(value)
		}
	}
	return settings
}
