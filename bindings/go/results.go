//go:build cgo

package clouddns

import (
	"context"
	"os"
	"slices"
	"syscall"
)

// resultBacklog has the results that were taken from C, and that no channel has delivered yet.
type resultBacklog struct {
	lock    chan struct{} // A goroutine can wait for this and for its context at once.
	closed  chan struct{}
	results []ObjectResult
}

// Results returns a channel with each object's result. The channel is closed when ctx ends or the
// controller is closed. While nobody receives, the controller goes on, and keeps the newest result
// of each object. It needs the option QueueResults. Each result goes to only one channel, and a
// result that was not received goes to the next channel. Do not mix it with TakeResults.
func (o *Controller) Results(ctx context.Context) (<-chan ObjectResult, error) {
	if ctx == nil {
		return nil, invalid("ctx is nil")
	}
	backlog := o.backlog()
	file, err := o.resultFile()
	if err != nil {
		return nil, err
	}
	poller, err := file.SyscallConn()
	if err != nil {
		file.Close()
		return nil, err
	}
	channel := make(chan ObjectResult)
	stop := context.AfterFunc(ctx, func() { file.Close() })
	go func() {
		defer close(channel)
		defer file.Close()
		defer stop()
		for backlog.deliver(ctx, channel, func() []ObjectResult { return o.awaitResults(poller) }) {
		}
	}()
	return channel, nil
}

// backlog returns nil for a controller that was never opened.
func (o *Controller) backlog() *resultBacklog {
	cell := o.handle().cell
	if cell == nil {
		return nil
	}
	cell.mu.Lock()
	defer cell.mu.Unlock()
	if cell.backlog == nil {
		cell.backlog = &resultBacklog{lock: make(chan struct{}, 1), closed: make(chan struct{})}
	}
	return cell.backlog
}

// deliver sends one result. It returns false when the channel is to be closed.
func (b *resultBacklog) deliver(ctx context.Context, channel chan<- ObjectResult, await func() []ObjectResult) bool {
	select {
	case b.lock <- struct{}{}:
		defer func() { <-b.lock }()
	case <-ctx.Done():
		return false
	}
	if len(b.results) == 0 {
		b.results = await()
	}
	if len(b.results) == 0 || ctx.Err() != nil {
		return false
	}
	select {
	case channel <- b.results[0]:
		b.results = b.results[1:]
		return true
	case <-ctx.Done():
	case <-b.closed:
	}
	return false
}

// resultFile is a duplicate of the controller's descriptor, so that Go's poller can own it.
func (o *Controller) resultFile() (*os.File, error) {
	c := begin()
	defer c.end()
	if c.use(o.handle(), "controller", reads); c.refusal != nil {
		return nil, c.refuse()
	}
	original := o.ResultFD()
	if original < 0 {
		return nil, invalid("this controller keeps no results; create it with QueueResults")
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	descriptor, err := syscall.Dup(int(original))
	if err != nil {
		return nil, &Error{ErrIo, "cannot duplicate the result descriptor: " + err.Error(), err}
	}
	syscall.CloseOnExec(descriptor)
	return os.NewFile(uintptr(descriptor), "clouddns results"), nil
}

// awaitResults holds no thread while it waits. It returns nothing once no more can come.
func (o *Controller) awaitResults(poller syscall.RawConn) (batch []ObjectResult) {
	_ = poller.Read(func(uintptr) (done bool) {
		results, err := o.TakeResults()
		if err != nil {
			return true
		}
		defer results.Close()
		batch = slices.Collect(results.All())
		return len(batch) > 0
	})
	return batch
}
