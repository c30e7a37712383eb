//go:build cgo

package clouddns

import (
	"context"
	"os"
	"slices"
	"syscall"
)

// Results returns a channel with each object's result. The channel is closed when ctx ends or the
// controller is closed. While nobody receives, the controller goes on, and keeps the newest result
// of each object. It needs the option QueueResults. Each result goes to only one channel.
func (o *Controller) Results(ctx context.Context) (<-chan ObjectResult, error) {
	if ctx == nil {
		return nil, invalid("ctx is nil")
	}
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
		for batch := o.awaitResults(poller); len(batch) > 0; batch = o.awaitResults(poller) {
			for _, result := range batch {
				select {
				case channel <- result:
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return channel, nil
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
