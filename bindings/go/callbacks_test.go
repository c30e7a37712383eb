package clouddns_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"clouddns"
)

// service takes every batch and stores nothing, unless a hook says otherwise.
type service struct {
	read    func(context.Context, *clouddns.Page) error
	apply   func() error
	batches int
}

func (s *service) ListZones(_ context.Context, into *clouddns.Zones) error {
	return into.Add("Z", "example.com", nil)
}

func (s *service) ReadPage(ctx context.Context, page *clouddns.Page) error {
	if s.read != nil {
		return s.read(ctx, page)
	}
	return nil
}

func (s *service) Apply(context.Context, *clouddns.Batch) error {
	s.batches++
	if s.apply != nil {
		return s.apply()
	}
	return nil
}

func (s *service) sync() *clouddns.Sync {
	provider := must(clouddns.NewProvider("mine", clouddns.ProviderOps{DNS: s}, nil))
	defer provider.Close()
	return must(clouddns.NewSync(provider, "me", nil))
}

func wanting(name string) *clouddns.Endpoints {
	wanted := must(clouddns.NewEndpoints())
	must(0, wanted.Add(name, []string{"192.0.2.1"}, nil))
	return wanted
}

func expect(t *testing.T, err error, kinds ...error) {
	t.Helper()
	for _, kind := range kinds {
		if !errors.Is(err, kind) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
}

func expectProblem(t *testing.T, plan *clouddns.Plan, code string) {
	t.Helper()
	if found := slices.Collect(plan.Problems()); len(found) != 1 || found[0].Code != code {
		t.Errorf("got %v, want %s", found, code)
	}
}

var background = context.Background()

func TestAPanicBecomesAnError(t *testing.T) {
	s := &service{read: func(context.Context, *clouddns.Page) error { panic("mine") }}
	_, err := s.sync().Apply(background, wanting("www.example.com"))
	var panicked *clouddns.PanicError
	if !errors.As(err, &panicked) || panicked.Value != "mine" || s.batches != 0 {
		t.Errorf("got %v after %d batches", err, s.batches)
	}
}

func TestAnErrorComesBackToTheCaller(t *testing.T) {
	mine := errors.New("mine")
	s := &service{apply: func() error { return mine }}
	_, err := s.sync().Apply(background, wanting("www.example.com"))
	expect(t, err, mine, clouddns.ErrCallback)
}

func TestAStatusIsAnAnswer(t *testing.T) {
	s := &service{apply: func() error { return fmt.Errorf("no: %w", clouddns.ErrRejected) }}
	expectProblem(t, must(s.sync().Apply(background, wanting("www.example.com"))), "rejected")
}

func TestAPageThatLostARecordIsNotBelieved(t *testing.T) {
	s := &service{read: func(_ context.Context, page *clouddns.Page) error {
		expect(t, page.Records().Add("a\x00", "A", 300, nil, nil), clouddns.ErrInvalid)
		return nil
	}}
	expectProblem(t, must(s.sync().Apply(background, wanting("www.example.com"))), "zone-failed")
}

func TestAnArgumentEndsWithItsCallback(t *testing.T) {
	var kept *clouddns.Page
	s := &service{read: func(_ context.Context, page *clouddns.Page) error { kept = page; return nil }}
	must(s.sync().Plan(background, wanting("www.example.com")))
	expect(t, kept.SetNext("more"), clouddns.ErrClosed)
}

func TestACallbackMayCloseOrCallWhatIsRunning(t *testing.T) {
	s, wanted := &service{}, wanting("www.example.com")
	sync := s.sync()
	s.read = func(ctx context.Context, _ *clouddns.Page) error {
		expect(t, sync.Refresh(ctx), clouddns.ErrInvalid)
		return errors.Join(sync.Close(), wanted.Close())
	}
	if report := must(sync.Apply(background, wanted)); report.ChangeCount() != 1 {
		t.Error(report)
	}
}

func TestTheContextEndsACall(t *testing.T) {
	s := &service{read: func(ctx context.Context, _ *clouddns.Page) error { <-ctx.Done(); return ctx.Err() }}
	ctx, cancel := context.WithTimeout(background, 20*time.Millisecond)
	defer cancel()
	_, err := s.sync().Plan(ctx, wanting("www.example.com"))
	expect(t, err, context.DeadlineExceeded, clouddns.ErrTimeout)

	source := must(clouddns.NewSource(nil))
	must(0, source.AddText("in.yaml", "endpoints: []"))
	must(source.Read(background))
	ctx, cancel = context.WithCancel(background)
	time.AfterFunc(20*time.Millisecond, cancel)
	expect(t, source.Wait(ctx), context.Canceled, clouddns.ErrCancelled)
}

func TestLogsGoToSlog(t *testing.T) {
	var logged bytes.Buffer
	ctx := clouddns.WithLogger(background, slog.New(slog.NewTextHandler(&logged, nil)))
	source := must(clouddns.NewSource(nil))
	must(0, source.AddText("in.yaml", "endpoints: [{name: www.example.com, targets: [192.0.2.1]}]"))
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{Once: true}))
	if err := controller.Run(ctx, source, new(service).sync()); err != nil ||
		!strings.Contains(logged.String(), "www.example.com") {
		t.Errorf("got %v and the log %q", err, &logged)
	}
}
