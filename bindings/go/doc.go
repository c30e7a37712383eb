// Package clouddns keeps DNS records up to date for controllers. It binds libclouddns,
// which it finds through pkg-config.
//
// Open a [Provider], make a [Sync] for it, fill [Endpoints], and call [Sync.Apply].
//
// # Objects and values
//
// A type that is used through a pointer is a handle to memory in C. Close frees it; the garbage
// collector does so for one that is forgotten. A handle that a callback gets is valid until that
// callback returns. [Record], [Zone], [Change], [Problem] and the like are plain copies.
//
// After Close a call fails with [ErrClosed], a getter gives its last answer, and an iterator yields
// nothing and sets the object's Err.
//
// # Goroutines
//
// Every method may be called from any goroutine. Calls on a [Sync], [Provider], [Controller] or
// [Control] take turns. Any other object answers [ErrBusy] if a blocking call is using it and one
// of the two would change it.
//
// # Callbacks
//
// A callback runs on the goroutine that made the call. It answers with a [Status] by returning an
// error that wraps one, such as [ErrStale]. Any other error, or a panic, ends the whole call, which
// returns it wrapped in [ErrCallback]. A callback must return: runtime.Goexit, as in t.Fatal, skips
// the C code below it, and leaves the calling object unusable.
package clouddns

// #cgo pkg-config: clouddns
import "C"
